"""Sliders and an item filter over mined rules, with a table and a plot that follow them."""

import io
from base64 import b64encode
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from rulemine.analysis.selection import overlap
from rulemine.model.rules import Rules
from rulemine.plots.canvas import ORANGE, expect, share
from rulemine.plots.rules import sample, scatter

ROWS, DOTS = 8, 5000


class Explorer(widgets.VBox):
    """Where widgets cannot run, as on an exported page, it shows its table and plot as they stand."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.screen = rules, widgets.HTML()
        lifts, live = rules.measure("lift"), {"style": {"description_width": "95px"}}
        least, top = rules.origin.min_count, int(rules.counts.max(initial=rules.origin.min_count))
        steps = np.unique(np.geomspace(least, top, 60).round().astype(int)).tolist()
        self.count = widgets.SelectionSlider(options=steps, description="Count ≥", **live)
        self.confidence = widgets.FloatSlider(max=1, step=0.01, description="Confidence ≥", **live)
        self.lift = widgets.FloatSlider(max=np.ceil(lifts.max(initial=1)), step=0.1, description="Lift ≥", **live)
        self.item = widgets.Text(description="Item", placeholder="part of a name", **live)
        self.side = widgets.Dropdown(options=["either side", "antecedent", "consequent"], description="In", **live)
        order = ["lift", "confidence", "count", *(name for name in rules.columns if "p_" not in name)]
        self.order = widgets.Dropdown(options=order, description="Highest", **live)
        controls = [self.count, self.confidence, self.lift, self.item, self.side, self.order]
        super().__init__([widgets.HBox(controls, layout={"flex_flow": "row wrap"}), self.screen])
        self.canvas = FigureCanvasAgg(Figure((7, 3.2), dpi=100, layout="constrained", facecolor="white"))
        self.ax = scatter(rules, most=DOTS, ax=self.canvas.figure.subplots())
        self.ax.title.set_color("none")
        self.ax.collections[0].set(visible=False, clim=(lifts.min(initial=1), lifts.max(initial=1)))
        self.ax.update_datalim(_places(rules))
        self.ax.autoscale_view()
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(self.canvas.figure.bbox)  # the axes are drawn only once
        for control in controls:
            control.observe(self.show, "value")
        self.show()

    @property
    def selected(self) -> Rules:
        """The rules that the controls let through, in the order of the table."""
        rules, text = self.rules, self.item.value.strip().casefold()
        if text:
            side = {"antecedent": rules.antecedent, "consequent": rules.consequent()}.get(self.side.value, rules.whole)
            codes = [code for code, item in enumerate(rules.origin.items) if text in str(item).casefold()]
            rules = rules[overlap(side, codes) > 0]
        confidence, lift = round(self.confidence.value, 2), round(self.lift.value, 1)  # as the sliders read
        return rules.filter(min_count=self.count.value, min_confidence=confidence, min_lift=lift).sort(self.order.value)

    def show(self, _: object = None) -> None:
        selected = self.selected
        table = selected.preview(ROWS)
        table.index += 1
        note = f"{len(selected):,} of {len(self.rules):,} rules pass."
        if len(selected):
            note += f" The table has the {len(table)} with the highest {escape(self.order.value)}, ringed in the plot."
        self.screen.value = (
            '<div class="jp-RenderedHTMLCommon tex2jax_ignore mathjax_ignore" style="line-height:1.3">'
            f'<p>{note}</p><img src="data:image/png;base64,{b64encode(self.picture(selected)).decode()}" '
            f'alt="Support against confidence">{table.to_html(border=0) if len(table) else ""}</div>'
        )

    def picture(self, selected: Rules) -> bytes:
        """The selected rules over the fixed axes, as a PNG."""
        ax, dots, shown = self.ax, self.ax.collections[0], sample(selected, "lift", DOTS)
        self.canvas.restore_region(self.background)
        dots.set(offsets=_places(shown), array=shown.measure("lift"), visible=True)
        ax.title.set(text=share(len(shown), len(selected), "rule", "a random sample"), color="black")
        rings = ax.plot(*_places(selected[:ROWS]).T, "o", ms=9, mec=ORANGE, mfc="none", scalex=False, scaley=False)
        for artist in (dots, ax.title, *rings):
            ax.draw_artist(artist)
        rings[0].remove()
        png = io.BytesIO()
        Image.fromarray(np.asarray(self.canvas.buffer_rgba())).quantize().save(png, "png", compress_level=3)
        return png.getvalue()

    def _repr_mimebundle_(self, **options: Any) -> dict:
        return super()._repr_mimebundle_(**options) | {"text/plain": repr(self), "text/html": self.screen.value}

    def __repr__(self) -> str:
        return repr(self.selected)


def explore(rules: Rules) -> Explorer:
    """A widget to browse `rules`; mine them at the lowest thresholds of interest. Its `.selected` is a `Rules`."""
    expect(rules, Rules, "itemsets.rules")
    return Explorer(rules)


def _places(rules: Rules) -> np.ndarray:
    return np.column_stack([rules.measure("support"), rules.measure("confidence")])
