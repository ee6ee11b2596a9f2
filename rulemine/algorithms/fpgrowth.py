"""FP-Growth (Han, Pei and Yin, "Mining frequent patterns without candidate generation", SIGMOD 2000)."""

from collections.abc import Iterable
from typing import Unpack

from numpy import ndarray

from rulemine.model.itemsets import Itemsets
from rulemine.model.run import Mining, Options
from rulemine.model.transactions import Data
from rulemine.structures.counting import count_items
from rulemine.structures.fp_tree import build_tree, conditional_base, conditional_tree, is_single_path
from rulemine.structures.patterns import Patterns

PSEUDOCODE = """\
1  count every item in one scan
2  header = the frequent items, by falling count
3  for each transaction t
4      insert t's frequent items, in header order, into T
5  grow(T, ∅)

   grow(T, α):
6  if T is a single path
7      output α ∪ β for each combination β of its nodes
8  else output α ∪ {a} for each item a of T's header
9      for each such β = α ∪ {a}, from the bottom up
10         base = the paths above a's nodes
11         Tᵦ = the FP-tree of that base
12         if Tᵦ ≠ ∅, grow(Tᵦ, β)"""

DIRECTIONS = {"descending": -1, "ascending": 1, "fixed": 0}


def fpgrowth(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    tree_order: str = "descending",
    **options: Unpack[Options],
) -> Itemsets:
    """The frequent itemsets, from a prefix tree of the rows that two scans build.

    The parameters are `apriori`'s. `tree_order` sorts the items in each tree by "descending" or
    "ascending" count, with ties in item order, or leaves them "fixed" in item order. It changes the size of
    the trees and never the result.

    >>> fpgrowth([["a", "b", "c"], ["a", "b"]], min_count=1).stats.tree_nodes
    3
    """
    if tree_order not in DIRECTIONS:
        raise ValueError(f"tree_order is one of {', '.join(DIRECTIONS)}, not {tree_order!r}.")
    run = Mining("FP-Growth", data, min_support, min_count, **options)
    items = count_items(run)  # 1
    header, nodes = build_tree(run, items.counts, DIRECTIONS[tree_order])  # 2, 3, 4
    found = Patterns(run)
    grow(run, header, nodes, 0, found, DIRECTIONS[tree_order])  # 5
    return found.itemsets()


def grow(run: Mining, header: ndarray, nodes: ndarray, alpha: int, found: Patterns, direction: int) -> None:
    """Find every pattern that extends pattern number `alpha`, from its conditional tree."""
    run.stats.trees += 1
    if is_single_path(nodes):  # 6
        first = found.add_combinations(alpha, header)  # 7
        run.report("single_path", header=header, nodes=nodes, alpha=alpha, found=found, first=first)
        return
    first = found.add_each(alpha, header)  # 8
    run.report("branching", header=header, nodes=nodes, alpha=alpha, found=found, first=first)
    for a in bottom_up(run, len(header), alpha):  # 9
        base = conditional_base(header, nodes, a)  # 10
        new_header, new_nodes = conditional_tree(header, a, *base, run.min_count, direction)  # 11
        if run.recorder:
            tree, new_tree = (header, nodes), (new_header, new_nodes)
            run.report("conditional", tree=tree, entry=a, beta=first + a, base=base, new_tree=new_tree, found=found)
        if len(new_header):  # 12
            grow(run, new_header, new_nodes, first + a, found, direction)


def bottom_up(run: Mining, n: int, alpha: int) -> Iterable[int]:
    """A header's entries, last first. Those of the first tree show progress."""
    if alpha:
        return range(n - 1, -1, -1)
    return (n - 1 - i for i, _ in run.slices(n, "growing patterns", most=1))
