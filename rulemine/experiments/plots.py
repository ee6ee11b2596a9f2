"""The charts of measurements, in one style. Each is saved as PNG and PDF, and returned as a light image."""

import io
from functools import partial
from itertools import cycle
from math import floor, log10
from pathlib import Path
from textwrap import fill

import pandas as pd
from IPython.display import Image
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox
from PIL import Image as Bitmap

from rulemine.experiments.panels import MINSUP, Panel
from rulemine.experiments.results import Results, Table, number
from rulemine.experiments.runner import UNFINISHED

STYLE = {
    "font.size": 9, "axes.titlesize": 9.5, "figure.titlesize": 11, "legend.frameon": False,
    "axes.spines.top": False, "axes.spines.right": False, "grid.color": "0.9", "lines.linewidth": 1.2,
    "lines.markersize": 5, "pdf.fonttype": 42, "text.parse_math": False, "figure.constrained_layout.use": True,
}  # fmt: skip
# Dashes and markers tell the curves apart in black and white; the colours are colour-blind safe.
LOOKS = [("k", "-", "o"), ("#0072B2", "--", "s"), ("#D55E00", "-.", "^"), ("#009E73", ":", "D"), ("0.45", ":", "+")]
STOPPED = {"time limit": "X", "memory limit": "*"}
NAMES = {"peak_mb": "peak memory (MB)", "exact": "exact rules", "approximate": "approximate rules"}
Series = dict[str, tuple[str, str]]  # legend label: (curve, column)
styled = partial(style.context, ["default", STYLE])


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


def table(shown: Table, out_dir: Path, name: str, title: str) -> Table:
    """Save a table as CSV, and set in type as PNG and PDF."""
    texts = [list(shown.frame.columns), *shown.frame.map(number).to_numpy().tolist()]
    widths = [max(11, min(38, max(map(len, column[1:]), default=0))) for column in zip(*texts, strict=True)]
    cells = [[fill(text, width) for text, width in zip(row, widths, strict=True)] for row in texts]
    heights = [1.7 + max(text.count("\n") for text in row) for row in cells]
    with styled():
        figure = Figure((max(5, 0.09 * sum(widths)), 0.5 + 0.16 * sum(heights)))
        axes = figure.add_subplot(title=title)
        axes.set_axis_off()
        grid = axes.table(cells, cellLoc="center", colWidths=widths, edges="horizontal", bbox=Bbox.unit())
        grid.auto_set_font_size(False)
        for (row, _), cell in grid.get_celld().items():
            cell.set(height=heights[row], linewidth=0.4 if row else 1)
        save(figure, out_dir, name)
    return shown.save(out_dir, name)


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
    subtitle = "Counted work and peak memory" if "peak_mb" in columns else "Counted work"
    return _chart(results, cells, across, f"{results.experiment.title}\n{subtitle}", "-work")


def _chart(results: Results, cells: list[tuple[Panel, Series, str]], across: int, title: str, suffix: str) -> Image:
    down = -(-len(cells) // across)
    with styled():
        figure = Figure((max(6.6, min(3.7 * across, 10)), 1.2 + down * (2.8 if len(cells) < 5 else 1.8)))
        for position, (panel, series, unit) in enumerate(cells, 1):
            axes = figure.add_subplot(down, across, position)
            if position <= across or not suffix:  # the rows of a chart of work repeat the same panels
                axes.set_title(panel.title.replace(" (", "\n(") if across > 1 else panel.title)
            _panel(axes, results, panel, series, unit)
        keys = [
            Line2D([], [], color=colour, ls=dashes, marker=marker, mfc="none", label=label)
            for label, (colour, dashes, marker) in zip(cells[0][1], cycle(LOOKS))
        ]
        for status in UNFINISHED:
            if cells[0][2] == "seconds" and (results.points["status"] == status).any():
                keys.append(Line2D([], [], color="k", ls="", marker=STOPPED[status], label=f"unfinished: {status}"))
        columns = 2 if len(keys) == 4 and across < 3 else max(3, 1 + across)
        figure.legend(handles=keys, loc="outside lower center", ncols=columns, handlelength=3.2)
        other_data = {panel.name for panel in results.panels} - set(results.experiment.sets)
        figure.suptitle(title + "\nRepeated on other data" * bool(other_data))
        return save(figure, results.settings.out_dir, results.experiment.name + suffix)


def _panel(axes: Axes, results: Results, panel: Panel, series: Series, unit: str) -> None:
    points = results.points[results.points["set"] == panel.name]
    if not points["status"].isin(["done", *UNFINISHED]).any():
        axes.text(0.5, 0.5, results.absence, ha="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
        return
    lines = [(points[points["curve"] == curve], column) for curve, column in series.values()]
    drawn = pd.concat(_curve(axes, *line, *look) for line, look in zip(lines, cycle(LOOKS))).dropna()
    axes.update_datalim([(place.x, 1) for place in panel.places], updatey=False)
    axes.set(xlabel=panel.axis, ylabel=unit, axisbelow=True)
    axes.grid()
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=panel.axis != MINSUP, steps=[1, 2, 5, 10]))
    axes.xaxis.set_inverted(panel.axis == MINSUP)
    _scale(axes, drawn, unit)


def _scale(axes: Axes, drawn: pd.Series, unit: str) -> None:
    """Seconds get a log scale, and so do counts that spread widely, with a place for zero if they need one."""
    positive = drawn[drawn > 0]
    if len(positive) and (unit == "seconds" or positive.max() > 30 * positive.min()):
        low, high = positive.min() / 1.6, positive.max() * 1.6
        if len(positive) < len(drawn) and unit != "seconds":
            least = 10 ** floor(log10(positive.min()))
            axes.set_yscale("symlog", linthresh=least)
            powers = range(floor(log10(least)), floor(log10(high)) + 1)
            axes.set(ylim=(-least / 3, high), yticks=[0, *(10**p for p in powers[:: 1 + len(powers) // 5])])
        else:
            axes.set(yscale="log", ylim=(low, high))
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 400 * low else (1,), numticks=12))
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
