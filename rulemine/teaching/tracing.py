"""Recording a run, and showing the record."""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from html import escape
from typing import Any

from rulemine.model.items import plural
from rulemine.model.limits import LimitExceeded
from rulemine.teaching.player import PLAYER, WANTED, player
from rulemine.teaching.render import page, series
from rulemine.teaching.story import MAX_BASKETS, MAX_ITEMS, Story, codes_of, listed
from rulemine.teaching.typed import parse_itemset
from rulemine.teaching.views import Step, reserve_room

KEY_STEPS, STATIC_LETTERS = 4, 40_000  # the most that the static twin shows
MAX_RESULTS = 10_000  # far more than a trace can hold; stops a run that lists many sets in one step


def trace(algorithm: Callable[..., Any], data: Any, **options: Any) -> "Trace":
    """Run an algorithm on a few baskets and record each step. In a notebook, the result is the stepper.

    `options` go to the algorithm. `rm.generate_rules` takes `Itemsets`, or baskets and a threshold.

    >>> import rulemine as rm
    >>> steps = trace(rm.apriori, [["a", "b"], ["a", "b", "c"], ["a", "c"]], min_count=2)
    >>> steps.why("abc")
    'abc is pruned: bc is not frequent.'
    >>> steps.find("abc is pruned").line, len(steps.result)
    (5, 5)
    """
    if not callable(algorithm) or algorithm not in Story.registry:
        known = listed((known.__name__ for known in Story.registry), most=20)
        name = getattr(algorithm, "__name__", repr(algorithm))
        raise TypeError(f"{name} cannot be traced. Pass one of the functions {known}.")
    story = Story.registry[algorithm](algorithm, {"max_results": MAX_RESULTS, "progress": False, **options})
    try:
        result = story.run(data)
        story.finish(result)
    except LimitExceeded as error:
        reason = "it finds too many sets" if "max_results" in str(error) else error
        raise LimitExceeded(
            f"This run is too long to step through: {reason}. Raise the threshold, or take a few short baskets "
            f"(at most {MAX_BASKETS}, with {MAX_ITEMS} items in all). For the result alone, call "
            f"{algorithm.__name__} itself."
        ) from None
    return Trace(story, data, result)


class Trace(Sequence[Step]):
    """The steps of one run, and its `result`."""

    def __init__(self, story: Story, data: Any, result: Any) -> None:
        self._story, self._steps, self.result = story, reserve_room(story.steps), result
        self.data = getattr(story, "db", data)
        self.options, self.min_count = story.options, story.origin.min_count
        self.phases: dict[str, int] = {}  #: the first step of each level or phase
        for step in self._steps:
            self.phases.setdefault(step.phase, step.number)

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, which: Any) -> Any:
        return self._steps[which]

    def find(self, text: str) -> Step:
        """The first step whose note holds the text."""
        for step in self._steps:
            if text in step.note:
                return step
        raise ValueError(f"No step's note holds {text!r}.")

    def why(self, itemset: str | Iterable[Hashable]) -> str:
        """Where and why a set was kept, dropped, pruned or never formed. Text such as "abe" will do."""
        items = self._story.origin.items
        asked = parse_itemset(itemset, items)
        if unknown := sorted({repr(item) for item in asked if item not in items}):
            return f"No basket holds {' or '.join(unknown)}. The items are {listed(map(str, items), MAX_ITEMS)}."
        return self._story.why(codes_of(map(items.index, asked)))

    def again(self, data: Any, **options: Any) -> "Trace":
        """The same algorithm and switches, on other data and at another threshold."""
        kept = {name: value for name, value in self.options.items() if name not in ("min_support", "min_count")}
        return trace(self._story.algorithm, data, **kept | options)

    def __repr__(self) -> str:
        return f"{self._story.name} in {plural(len(self), 'step')}"

    def _repr_html_(self) -> str:
        """The static twin of the stepper: the pseudocode and a few key steps, the last one among them."""
        by_line: dict[tuple[str, int], list[Step]] = {}
        for step in (step for step in self._steps[:-1] if step.key):
            by_line.setdefault((step.pseudocode, step.line), []).append(step)
        keys = sorted((steps[(len(steps) - 1) // 2] for steps in by_line.values()), key=lambda step: step.number)
        for n in range(min(KEY_STEPS, len(keys)), -1, -1):
            html = series([*(keys[(2 * i + 1) * len(keys) // (2 * n)] for i in range(n)), self._steps[-1]])
            if len(html) < STATIC_LETTERS:
                break
        title = f"<p><b>{escape(repr(self))}</b>, of which a few follow. Run the cell to step through them all.</p>"
        return page(title + html)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from rulemine.teaching.stepper import Stepper

        live = {PLAYER: player(self, self.phases)} if WANTED in os.environ else Stepper(self)._repr_mimebundle_()
        return {**live, "text/html": self._repr_html_(), "text/plain": repr(self)}
