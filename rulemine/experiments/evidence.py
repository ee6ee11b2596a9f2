"""The quantities that claims are about. Each is a frame indexed by x: a value, and its low and high ends.

A claim in data/dissertation.toml names one function here as its `measure`, with its arguments.
"""

import tomllib
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import rulemine as rm
from rulemine.experiments.panels import Panel
from rulemine.experiments.results import STEPS
from rulemine.paths import DATA

LEAST_SPREAD = 0.025  # no timing is trusted more closely than this, either way
ENDS = ["value", "low", "high"]


@cache
def published() -> dict[str, Any]:
    """The values and claims that the two texts publish."""
    return tomllib.loads((DATA / "dissertation.toml").read_text(encoding="utf-8"))


def quantity(points: pd.DataFrame, curve: str, of: str) -> pd.DataFrame:
    """`of` is "total", steps joined by " + ", or an expression in the counted columns (with no spread)."""
    rows, steps = points[points["curve"] == curve].set_index("x"), of.split(" + ")
    if of != "total" and not set(steps) <= set(STEPS):
        return _exact(rows[rows["status"] == "done"].eval(of))
    spans = {}
    for x, row in rows.iterrows():
        if row["status"] == "done" and not (of == "GEN-ORDRE" and row["exact"] == row["comparisons"] == 0):
            times = [sum(run.get(step, 0) for step in steps) for run in row["runs"]]
            middle = float(np.median(times))
            low, high = min(*times, middle * (1 - LEAST_SPREAD)), max(*times, middle * (1 + LEAST_SPREAD))
            spans[x] = (middle, low, high)
        elif of == "total" and pd.notna(row["stopped_after"]):
            spans[x] = (row["stopped_after"], row["stopped_after"], np.inf)
    return pd.DataFrame(list(spans.values()), list(spans), ENDS, dtype=float)


def ratio(points: pd.DataFrame, top: list[list[str]], bottom: list[list[str]]) -> pd.DataFrame:
    """The least of the `top` quantities over the greatest of the `bottom` ones; each is [curve, of]."""
    over = pd.concat([quantity(points, *pair) for pair in top]).groupby(level=0, sort=False).min()
    under = pd.concat([quantity(points, *pair) for pair in bottom]).groupby(level=0, sort=False).max()
    shared = over.index.intersection(under.index, sort=False)
    spans = over.loc[shared] / opposite(under.loc[shared])
    return spans[np.isfinite(over.loc[shared, "high"]) | np.isfinite(under.loc[shared, "high"])].dropna()


def share(points: pd.DataFrame, curve: str, of: str) -> pd.DataFrame:
    return 100 * ratio(points, [[curve, of]], [[curve, "total"]])


def saving(points: pd.DataFrame, fast: str, slow: str) -> pd.DataFrame:
    """The percentage of the `slow` curve's time that the `fast` one saves."""
    return 100 - 100 * opposite(ratio(points, [[fast, "total"]], [[slow, "total"]]))


def parting(points: pd.DataFrame, factor: float) -> pd.DataFrame:
    """The x from which the slowest curve stays clearly over `factor` times the fastest; 0 if never."""
    times = pd.concat([quantity(points, curve, "total") for curve in points["curve"].unique()]).groupby(level=0)
    apart = (times["low"].max() > factor * times["high"].min())[np.isfinite(times["high"].min())]
    for_good = apart.index[apart[::-1].cummin()[::-1]]
    return _exact(pd.Series(for_good.min() if len(for_good) else 0, apart.index[-1:]))


def distinct_results(points: pd.DataFrame) -> pd.DataFrame:
    done = points[points["status"] == "done"].groupby("x", sort=False)["digest"]
    return _exact(done.nunique()[done.size() == points["curve"].nunique()])


def curves_with_order_or_rules(points: pd.DataFrame) -> pd.DataFrame:
    done = points[points["status"] == "done"].set_index("x")
    return _exact(done[["edges", "exact", "approximate"]].notna().any(axis=1).groupby(level=0).sum())


def off_table_4_3(panel: Panel, column: str) -> pd.DataFrame:
    return _exact(pd.Series([getattr(panel.places[0].data, column) - published()["table_4_3"][panel.name][column]]))


def count_of_node_a(panel: Panel, structure: str) -> pd.DataFrame:
    nodes = trie_nodes(getattr(rm, structure), rm.datasets.load(panel.name))
    return _exact(nodes.loc[(nodes["parent"] == 0) & (nodes["items"] == "A"), "count"])


def trie_nodes(structure: Callable[..., Any], db: rm.Transactions) -> pd.DataFrame:
    """A row for each node. The root comes first, and has the parent -1."""
    trie = structure(db)
    items = [db.label(trie.codes(node)) for node in range(1, len(trie) + 1)]
    return pd.DataFrame({"parent": [-1, *trie.parent[1:]], "items": ["root", *items], "count": trie.counts})


def opposite(spans: pd.DataFrame) -> pd.DataFrame:
    """Low and high exchanged, as subtracting or dividing by a span requires."""
    return spans.assign(low=spans["high"], high=spans["low"])


def _exact(values: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(dict.fromkeys(ENDS, values), dtype=float).dropna()
