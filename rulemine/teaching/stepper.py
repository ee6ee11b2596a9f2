"""The widget: controls around one HTML panel that shows `render(step)`."""

from html import escape

import ipywidgets as widgets

from rulemine.model.limits import LimitExceeded
from rulemine.model.transactions import Transactions
from rulemine.teaching.render import HINT, ask, page, render
from rulemine.teaching.tracing import Trace
from rulemine.teaching.typed import parse_baskets, parse_share, parse_threshold, show_baskets


class Stepper(widgets.VBox):
    """Steps through a trace, and records it again on baskets that the reader types."""

    def __init__(self, trace: Trace) -> None:
        self.shown = show_baskets(trace.data) if isinstance(trace.data, Transactions) else ""
        self.baskets = widgets.Textarea(
            self.shown,
            description="Baskets",
            placeholder="abc abd bc, or one basket a line: bread, milk",
            rows=min(4, self.shown.count("\n") + 1),
        )
        self.threshold = widgets.Text(str(trace.min_count), description="Threshold", placeholder="2 or 40%")
        self.confidence = widgets.Text(str(trace.options.get("min_confidence", "")), description="Confidence")
        self.question = widgets.Text(description="Why", placeholder="a set of items, then Enter")
        self.question.continuous_update = False
        self.slider = widgets.IntSlider(description="Step")
        self.play = widgets.Play(interval=1500, show_repeat=False, layout={"width": "80px"})
        self.phase = widgets.Dropdown(description="Jump to")
        self.predict = widgets.Checkbox(description="Predict", indent=False, layout={"width": "auto"})
        self.message, self.answer, self.quiz, self.screen = (widgets.HTML() for _ in range(4))
        self.run, self.back, self.forward = (
            widgets.Button(description=name, layout={"width": "auto"}) for name in ("Run", "Back", "Forward")
        )
        for control, flex in [
            (self.baskets, "1 1 200px"),
            (self.threshold, "0 0 150px"),
            (self.confidence, "0 0 140px"),
            (self.question, "0 0 240px"),
            (self.answer, "1 1 300px"),
            (self.slider, "1 1 150px"),
            (self.phase, "0 1 290px"),
        ]:
            control.layout = {"flex": flex, "width": "auto", "min_width": "0"}
            control.style.description_width = "initial"
        rows = [
            [self.baskets, self.threshold, *[self.confidence] * ("min_confidence" in trace.options), self.run],
            [self.message],
            [self.question, self.answer, self.predict],
            [self.back, self.forward, self.play, self.slider, self.phase],
        ]
        boxes = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        super().__init__([*boxes, self.quiz, self.screen])
        self.load(trace)
        widgets.link((self.play, "value"), (self.slider, "value"))
        self.slider.observe(self.show, "value")
        self.phase.observe(self.jump, "value")
        self.question.observe(self.explain, "value")
        self.back.on_click(lambda _: self.slider.set_trait("value", self.slider.value - 1))
        self.forward.on_click(self.advance)
        self.predict.observe(self.show, "value")
        self.run.on_click(self.record)

    def load(self, trace: Trace) -> None:
        self.play.playing = False
        self.asked: int | None = None  # the step whose question is on show
        self.slider.value = 0
        self.trace = trace
        self.slider.max = self.play.max = len(trace) - 1
        self.phase.options = list(trace.phases)
        self.show()
        self.explain()

    def show(self, _: object = None) -> None:
        step = self.trace[self.slider.value]
        self.screen.value = page(render(step))
        self.phase.value, self.play.disabled = step.phase, self.predict.value
        if self.predict.value:
            self.play.playing = False
        if self.predict.value and self.asked == step.number:
            self.add_class("rm-revealed")  # any change to the quiz itself would redraw it and lose the ticks
        else:
            self.asked, self.quiz.value = None, page(HINT) if self.predict.value else ""

    def advance(self, _: object) -> None:
        """Go to the next step or, when predicting, first put its question."""
        ahead = self.trace[min(self.slider.value + 1, self.slider.max)]
        if self.predict.value and ahead.question and self.asked != ahead.number:
            self.remove_class("rm-revealed")
            self.asked, self.quiz.value = ahead.number, page(ask(ahead))
        else:
            self.slider.value = ahead.number

    def jump(self, _: object) -> None:
        if self.phase.value not in (None, self.trace[self.slider.value].phase):
            self.slider.value = self.trace.phases[self.phase.value]

    def explain(self, _: object = None) -> None:
        asked = self.question.value.strip()
        self.answer.value = page(escape(self.trace.why(asked))) if asked else ""

    def record(self, _: object) -> None:
        """Run on what was typed. After a mistake, the text and the last trace both stay."""
        try:
            data = self.trace.data if self.baskets.value == self.shown else parse_baskets(self.baskets.value)
            options = parse_threshold(self.threshold.value)
            if "min_confidence" in self.trace.options:
                options["min_confidence"] = parse_share(self.confidence.value, "The confidence is a share such as 0.8")
            trace = self.trace.again(data, **options)
        except (ValueError, TypeError, LimitExceeded) as error:
            self.message.value = page(f'<b role="alert">✗ {escape(str(error))}</b>')
        else:
            self.message.value, self.shown = "", self.baskets.value
            self.load(trace)
