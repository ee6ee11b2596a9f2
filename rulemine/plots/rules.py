"""Pictures of rules. `by` names the measure that gives the colour, and that chooses when not all fit."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.ticker import LogLocator
from numpy import ndarray

from rulemine.model.rules import Rules
from rulemine.model.thresholds import whole_number
from rulemine.plots.canvas import expect, share, short, start

COLOURS = ListedColormap(colormaps["viridis"](np.linspace(0.85, 0, 64))).with_extremes(bad="0.6")


def scatter(rules: Rules, *, by: str = "lift", most: int = 5000, ax: Axes | None = None) -> Axes:
    """Support against confidence. Past `most` rules it draws a random sample, which keeps the cloud's shape."""
    expect(rules, Rules, "itemsets.rules")
    shown = sample(rules, by, most)
    ax = start(ax, share(len(shown), len(rules), "rule", "a random sample"))
    _dots(ax, shown.measure("support"), shown.measure("confidence"), shown, by, s=12)
    if len(shown) and shown.counts.max() > 5 * shown.counts.min():
        ax.set_xscale("log")
        ax.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}")
        ax.minorticks_off()
    ax.set(xlabel="support", ylabel="confidence")
    return ax


def matrix(rules: Rules, *, by: str = "lift", most: int = 15, ax: Axes | None = None) -> Axes:
    """Antecedents against consequents: the `most` of each with the best rules, and every rule between them."""
    expect(rules, Rules, "itemsets.rules")
    shown, most = rules.sort(by), whole_number("most", most)
    shown = shown[pd.factorize(shown.antecedent.rows)[0] < most]
    shown = shown[pd.factorize(shown.consequent().rows)[0] < most]
    title = share(len(shown), len(rules), "rule", f"the sides with the highest {by}")
    left, right, label = shown.antecedent, shown.consequent(), rules.origin.label
    (y, lefts), (x, rights) = pd.factorize(left.rows), pd.factorize(right.rows)
    ax = start(ax, title, 9, 2.8 + 0.22 * len(lefts))
    _dots(ax, x, -y, shown, by, s=110, marker="s", zorder=2)
    names = short((label(left.table[row]) for row in lefts), 56)
    ax.set_yticks(-np.arange(len(lefts)), names, size=8, parse_math=False)
    names = short((label(right.table[row]) for row in rights), 40)
    ax.set_xticks(range(len(rights)), names, size=8, rotation=45, ha="right", rotation_mode="anchor", parse_math=False)
    ax.set(xlabel="consequent", ylabel="antecedent", xlim=(-1, len(rights)), ylim=(-len(lefts), 1))
    ax.grid(color="0.9")
    return ax


def graph(rules: Rules, *, by: str = "lift", most: int = 15, ax: Axes | None = None) -> Axes:
    """The `most` best rules as dots, each joined to its antecedent on the left and its consequent on the right."""
    expect(rules, Rules, "itemsets.rules")
    shown = rules.sort(by)[: whole_number("most", most)]
    shown = shown[np.argsort(pd.factorize(shown.consequent().rows)[0], kind="stable")]
    sides, heights = (shown.antecedent.sets(), shown.consequent().sets()), _spread(len(shown))
    tallest = max(len(shown), *(len(set(side.codes)) for side in sides))
    ax = start(ax, share(len(shown), len(rules), "rule", f"the highest {by}"), 9, 1.2 + 0.24 * tallest)
    for x, side, align in zip((-1, 1), sides, ("right", "left"), strict=True):
        order = pd.Series(-heights[side.owners]).groupby(side.codes).mean().sort_values(kind="stable").index
        y = dict(zip(order, _spread(len(order)), strict=True))  # each item near its own rules
        lines = [[(x, y[code]), (0, heights[rule])] for code, rule in zip(side.codes, side.owners, strict=True)]
        ax.add_collection(LineCollection(lines, colors="0.6", linewidths=0.8, zorder=0))
        for code, name in zip(order, short(rules.origin.items[code] for code in order), strict=True):
            ax.text(1.04 * x, y[code], name, size=8, ha=align, va="center", parse_math=False)
    _dots(ax, np.zeros(len(shown)), heights, shown, by, s=110)
    ax.set_xticks([-1, 0, 1], ["if all of these", "rule", "then these"])
    ax.set(xlim=(-3, 3), ylim=(0, 1), yticks=[], frame_on=False)
    return ax


def sample(rules: Rules, by: str, most: int) -> Rules:
    """At most `most` rules, always the same ones, with the highest last so that they are drawn on top."""
    chosen = np.random.default_rng(0).choice(len(rules), min(len(rules), whole_number("most", most)), replace=False)
    return rules[chosen].sort(by, ascending=True)


def _spread(n: int) -> ndarray:
    return 1 - (np.arange(n) + 0.5) / max(n, 1)


def _dots(ax: Axes, x: ndarray, y: ndarray, rules: Rules, by: str, **look: Any) -> None:
    """A mark for each rule, and the key to the colours. A measure that is infinite or undefined is grey."""
    values = rules.measure(by)
    dots = ax.scatter(x, y, c=values, cmap=COLOURS, plotnonfinite=True, linewidths=0, **look)
    if len(rules):
        ax.figure.colorbar(dots, ax=ax, label=by if np.isfinite(values).all() else f"{by} (grey: not finite)")
