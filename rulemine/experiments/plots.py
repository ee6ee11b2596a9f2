"""The charts of measurements, in one style. Each is saved as PNG and PDF, and returned as a light image."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import pandas as pd
from IPython.display import Image
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator
from PIL import Image as Bitmap

from rulemine.experiments.panels import MINSUP, Panel
from rulemine.experiments.results import Results
from rulemine.experiments.runner import UNFINISHED

STYLE = {
    "font.size": 9, "axes.titlesize": 9.5, "figure.titlesize": 11, "legend.frameon": False,
    "axes.spines.top": False, "axes.spines.right": False, "grid.color": "0.9", "lines.linewidth": 1.2,
    "lines.markersize": 5, "pdf.fonttype": 42, "text.parse_math": False,
    "figure.constrained_layout.use": True,
}  # fmt: skip
# Dashes and markers tell the curves apart in black and white; the colours are colour-blind safe.
LOOKS = [
    ("k", "-", "o"),
    ("#0072B2", "--", "s"),
    ("#D55E00", "-.", "^"),
    ("#009E73", ":", "D"),
    ("0.45", ":", "+"),
]
STOPPED = {"time limit": "X", "memory limit": "*"}
NAMES = {"peak_mb": "peak memory (MB)", "items_read": "items read", "visits": "tree nodes visited"}
Series = dict[str, tuple[str, str]]  # legend label: (curve, column)


@contextmanager
def styled() -> Iterator[None]:
    with style.context(["default", STYLE]):
        yield


def save(figure: Figure, out_dir: Path, name: str) -> Image:
    folder = out_dir / "figures"
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / f"{name}.png", dpi=200)
    figure.set_layout_engine("none")
    figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
    light = io.BytesIO()
    with Bitmap.open(folder / f"{name}.png") as full:
        full.convert("RGB").reduce(2).quantize(64, Bitmap.Quantize.MAXCOVERAGE).save(light, "png")
    return Image(light.getvalue(), alt=figure.get_suptitle())


def times(results: Results, steps: Series | None = None) -> Image:
    """Seconds on a log scale, with bars from the fastest to the slowest repeat. `steps` adds curves."""
    series = {curve.label: (curve.label, "seconds") for curve in results.experiment.curves} | (steps or {})
    cells = [(panel, series, "seconds") for panel in results.panels]
    return _chart(results, cells, 3 if len(cells) == 3 else min(len(cells), 2), results.experiment.title, "")


def work(results: Results, *columns: str) -> Image:
    """The given counted columns (or `peak_mb`), in a row of panels each."""
    curves = [curve.label for curve in results.experiment.curves]
    cells = [
        (panel, {curve: (curve, column) for curve in curves}, NAMES.get(column, column.replace("_", " ")))
        for column in columns
        for panel in results.panels
    ]
    across = len(results.panels) if len(results.panels) > 1 else 2 if len(columns) == 4 else len(columns)
    return _chart(results, cells, across, f"{results.experiment.title}\nCounted work", "-work")


def _chart(
    results: Results, cells: list[tuple[Panel, Series, str]], across: int, title: str, suffix: str
) -> Image:
    down = -(-len(cells) // across)
    with styled():
        figure = Figure((max(6, min(3.7 * across, 10)), 0.9 + down * (2.9 if len(cells) < 5 else 2.1)))
        for position, (panel, series, unit) in enumerate(cells, 1):
            axes = figure.add_subplot(down, across, position, title=panel.title)
            _panel(axes, results, panel, series, unit)
        keys = [
            Line2D([], [], color=colour, ls=dashes, marker=marker, mfc="none", label=label)
            for label, (colour, dashes, marker) in zip(cells[0][1], cycle(LOOKS))
        ]
        for status in UNFINISHED:
            if cells[0][2] == "seconds" and (results.points["status"] == status).any():
                keys.append(
                    Line2D([], [], color="k", ls="", marker=STOPPED[status], label=f"unfinished: {status}")
                )
        figure.legend(
            handles=keys, loc="outside lower center", ncols=min(len(keys), 1 + across), handlelength=3.2
        )
        figure.suptitle(title)
        return save(figure, results.settings.out_dir, results.experiment.name + suffix)


def _panel(axes: Axes, results: Results, panel: Panel, series: Series, unit: str) -> None:
    points = results.points[results.points["set"] == panel.name]
    if not points["status"].isin(["done", *UNFINISHED]).any():
        axes.text(0.5, 0.5, results.absence, ha="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
        return
    drawn = pd.concat(
        [
            _curve(axes, points[points["curve"] == curve], column, *look)
            for (curve, column), look in zip(series.values(), cycle(LOOKS))
        ]
    ).dropna()
    xs = [place.x for place in panel.places]
    axes.update_datalim([(x, 1) for x in xs], updatey=False)
    axes.set(xlabel=panel.axis, ylabel=unit, axisbelow=True)
    axes.grid()
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=panel.axis != MINSUP, steps=[1, 2, 5, 10]))
    axes.xaxis.set_inverted(panel.axis == MINSUP)
    positive = drawn[drawn > 0]
    if len(positive) and (unit == "seconds" or positive.max() > 30 * positive.min()):
        low, high = positive.min() / 1.6, positive.max() * 1.6
        if len(positive) < len(drawn) and unit != "seconds":
            axes.set_yscale("symlog", linthresh=positive.min(), linscale=0.5)
            axes.set_ylim(-positive.min() / 3, high)
        else:
            axes.set(yscale="log", ylim=(low, high))
            axes.yaxis.set_major_locator(
                LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,), numticks=12)
            )
        axes.yaxis.set_minor_locator(NullLocator())
    else:
        axes.set_ylim(-0.04 * (top := max([1, *drawn])), 1.1 * top)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.yaxis.set_major_formatter("{x:g}" if unit == "seconds" else EngFormatter(sep=""))


def _curve(axes: Axes, rows: pd.DataFrame, column: str, colour: str, dashes: str, marker: str) -> pd.Series:
    """Draw one curve and return the heights drawn. An unfinished point stands at the time it was stopped."""
    done, stopped = rows[rows["status"] == "done"], rows[rows["status"].isin(UNFINISHED)]
    axes.plot(done["x"], done[column], color=colour, ls=dashes, marker=marker, mfc="none")
    if column != "seconds":
        return done[column]
    axes.vlines(done["x"], done["fastest"], done["slowest"], color=colour, lw=0.8)
    for _, end in stopped.iterrows():
        xs, ys = [*done["x"][-1:], end["x"]], [*done["seconds"][-1:], end["stopped_after"]]
        axes.plot(xs, ys, color=colour, ls=dashes, alpha=0.5)
        axes.plot(xs[-1], ys[-1], color=colour, marker=STOPPED[end["status"]], ms=8, mec="w", mew=0.4)
    return pd.concat([done["fastest"], done["slowest"], stopped["stopped_after"]])
