"""The two figures that draw a structure instead of a measurement: Figures 4.1 and 4.2."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from IPython.display import Image
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import rulemine as rm
from rulemine.experiments.catalogue import EXPERIMENTS
from rulemine.experiments.evidence import trie_nodes
from rulemine.experiments.plots import save, styled
from rulemine.experiments.results import Table
from rulemine.experiments.sources import load
from rulemine.experiments.study import Study

MOST_ROWS = 12


def worst_case(n: int, out_dir: Path) -> Image:
    """The base as a table of crosses, beside its lattice."""
    if n not in range(1, 6):
        raise ValueError(f"n must be a whole number from 1 to 5 for the lattice to fit a page, not {n!r}")
    db = rm.datasets.worst_case(n)
    lattice = rm.prince(db, min_count=1)
    sets = lattice.to_frame()
    names = sets["itemsets"].map(lambda items: "".join(map(str, sorted(items))) or "∅").sort_values()
    levels = sets["itemsets"].map(len)[names.index].groupby(sets["itemsets"].map(len))
    nodes = pd.DataFrame({"label": names + ":" + sets["count"].astype(str), "y": levels.obj, "heavy": False})
    nodes["x"] = levels.cumcount() - (levels.transform("size") - 1) / 2
    with styled():
        figure = Figure((8, 3.8))
        left, right = figure.subplots(1, 2, width_ratios=(1, 2.4))
        crosses = [["×" if item in row else "" for item in db.items] for row in db]
        rows = [f"row {number}" for number in range(1, n + 2)]
        left.table(crosses, rowLabels=rows, colLabels=db.items, cellLoc="center", bbox=(0.25, 0.2, 0.7, 0.65))
        left.set_title(f"The base, n = {n}")
        left.set_axis_off()
        _graph(right, nodes, lattice.edges, "Its lattice at count 1 (closed set:count)")
        figure.suptitle(EXPERIMENTS["figure-4-01"].title)
        return save(figure, out_dir, "figure-4-01")


def context(study: Study) -> rm.Transactions:
    """The first of the study's data sets, or the dissertation's example."""
    db = load(next(iter(study.settings.datasets), "closure"))
    if len(set(db)) > MOST_ROWS:
        raise ValueError(f"A trie of over {MOST_ROWS} distinct rows does not fit a page; choose smaller `datasets`")
    return db


def trie_table(db: rm.Transactions, out_dir: Path) -> Table:
    nodes = trie_nodes(rm.ItemsetTrie, db).rename(columns={"count": "Itemset-Trie"})
    nodes["IT-BDT"] = trie_nodes(rm.ITBDT, db)["count"]
    return Table(nodes.reset_index(names="node")).save(out_dir, "figure-4-02")


def tries(db: rm.Transactions, out_dir: Path) -> Image:
    """The Itemset-Trie beside the IT-BDT."""
    ends = trie_nodes(rm.ITBDT, db)["count"] > 0
    with styled():
        figure = Figure((max(7, 1.6 * ends.sum()), 3))
        structures = {"Itemset-Trie: rows that pass through": rm.ItemsetTrie, "IT-BDT: rows that end": rm.ITBDT}
        for axes, (title, structure) in zip(figure.subplots(1, 2), structures.items(), strict=True):
            nodes = trie_nodes(structure, db).assign(heavy=ends, x=np.nan, y=0)
            nodes["label"] = nodes["items"] + ":" + nodes["count"].astype(str)
            _place(nodes, 0, 0)
            _graph(axes, nodes, zip(nodes["parent"][1:], nodes.index[1:], strict=True), title)
        figure.suptitle(EXPERIMENTS["figure-4-02"].title)
        return save(figure, out_dir, "figure-4-02")


def _place(nodes: pd.DataFrame, node: int, depth: int) -> float:
    """Leaves take the next free column, and a parent stands over the middle of its children."""
    xs = [_place(nodes, child, depth + 1) for child in nodes[nodes["parent"] == node].sort_values("items").index]
    nodes.loc[node, ["x", "y"]] = np.mean(xs) if xs else nodes["x"].fillna(-1).max() + 1, -depth
    return nodes.loc[node, "x"]


def _graph(axes: Axes, nodes: pd.DataFrame, edges: Iterable[tuple[int, int]], title: str) -> None:
    for edge in edges:
        axes.plot(nodes.loc[list(edge), "x"], nodes.loc[list(edge), "y"], color="0.5", lw=0.8)
    for _, node in nodes.iterrows():
        frame = {"boxstyle": "round,pad=0.35", "fc": "w", "lw": 2 if node["heavy"] else 0.7}
        axes.text(node["x"], node["y"], node["label"], ha="center", va="center", bbox=frame)
    axes.set(title=title, xmargin=0.18, ymargin=0.12)
    axes.set_axis_off()
