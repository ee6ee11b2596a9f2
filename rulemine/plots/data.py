"""Pictures of the data and of its sets."""

from collections.abc import Iterable
from itertools import chain
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rulemine.engine import count
from rulemine.model.items import are_letters
from rulemine.model.lattice import Lattice
from rulemine.model.thresholds import whole_number
from rulemine.model.transactions import Data, Transactions
from rulemine.plots.canvas import BLUE, expect, share, short, start
from rulemine.teaching.layout import diagram_boxes
from rulemine.teaching.views import Entry


def frequencies(data: Data, *, most: int = 20, ax: Axes | None = None) -> Axes:
    """The supports of the `most` commonest items, with their counts."""
    db = Transactions(data)
    top = np.argsort(-db.counts, kind="stable")[: whole_number("most", most)]
    ax = start(ax, share(len(top), len(db.items), "item", "the commonest"), height=1 + 0.2 * len(top))
    bars = ax.barh(-np.arange(len(top)), db.counts[top] / len(db), color=BLUE)
    ax.bar_label(bars, [f"{n:,}" for n in db.counts[top]], padding=2, fontsize=8)
    ax.set_yticks(-np.arange(len(top)), short(db.items[code] for code in top), fontsize=8, parse_math=False)
    ax.set_xlabel(f"support, in {len(db):,} rows")
    ax.margins(x=0.1, y=0.01)
    return ax


def sizes(
    data: Data,
    supports: Iterable[float],
    *,
    targets: Iterable[str] = ("frequent", "closed", "maximal"),
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """How many sets `rm.mine` would return at each `min_support`. They are counted, and never held."""
    db, supports = Transactions(data), sorted(supports)
    curves = {name: [count(db, min_support=s, target=name, **options) for s in supports] for name in targets}
    ax = start(ax, "Itemsets at each threshold", height=3.5)
    for (name, numbers), look in zip(curves.items(), ("o-", "s--", "^:", "D-."), strict=False):
        ax.plot(supports, numbers, look, label=name, markerfacecolor="none")
    ax.set_xscale("log")
    ax.set_yscale("symlog", linthresh=1)  # a logarithm that has room for 0
    ax.set_xticks(supports, [f"{100 * s:.3g}%" for s in supports])
    ax.set(xlabel="min_support", ylabel="itemsets", ylim=(0, 3 * max([1, *chain(*curves.values())])))
    ax.minorticks_off()
    ax.legend(frameon=False)
    return ax


def hasse(lattice: Lattice, *, most: int = 16, ax: Axes | None = None) -> Axes:
    """The `most` commonest classes with their counts, each above those that it contains.

    One-letter items are written in full. Otherwise a class shows only the items that none below it has.
    """
    expect(lattice, Lattice, "rm.prince")
    shown = np.argsort(-lattice.counts, kind="stable")[: whole_number("most", most)]  # with all that is below them
    edges, items, nodes = lattice.edges[np.isin(lattice.edges[:, 1], shown)], lattice.origin.items, []
    for c in sorted(shown.tolist()):
        below = edges[edges[:, 1] == c, 0]
        new = [f"+ {items[code]}" for code in np.setdiff1d(lattice.closed[c], lattice.closed.take(below).codes)]
        names = [lattice.origin.label(lattice.closed[c])] if are_letters(items) else new
        names = names if len(names) < 5 else [*names[:3], f"and {len(names) - 3:,} more"]
        lines = [line for name in short(names, 42) for line in wrap(name, 14, break_long_words=False)]
        nodes.append(Entry(c, (*lines, f"{lattice.counts[c]:,}"), parents=tuple(below.tolist())))
    boxes = diagram_boxes(tuple(nodes))
    x, y, widths, heights = np.array(list(boxes.values())).T
    left, right, low, high = (
        min(x - widths / 2),
        max(x + widths / 2),
        max(y + heights / 2) + 9,
        min(y - heights / 2) - 9,
    )
    title = share(len(shown), len(lattice), "class", "the commonest")
    title += "" if are_letters(items) else "\nEach also holds the items of those below it"
    ax = start(ax, title, np.clip((right - left) / 100, 4, 12), min(0.6 + (low - high) / 100, 12))
    ax.set(xlim=(left, right), ylim=(low, high))
    ax.set_axis_off()
    points = (
        72 * min(ax.bbox.width / (right - left), ax.bbox.height / (low - high)) / ax.figure.dpi
    )  # to a layout pixel
    font = min(10, 14 * points)
    frame = {"boxstyle": "round", "facecolor": "white", "edgecolor": BLUE}
    for node in nodes:
        for lower in node.parents:
            bends = [boxes[key] for rank in range(len(nodes)) if (key := (lower, node.key, rank)) in boxes]
            path = [boxes[lower], *bends, boxes[node.key]]
            ax.plot([box.x for box in path], [box.y for box in path], color="0.5", linewidth=0.8)
        box, text = boxes[node.key], "\n".join(node.cells)
        ax.text(box.x, box.y, text, size=font, ha="center", va="center", bbox=frame, parse_math=False)
    return ax
