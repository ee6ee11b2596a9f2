"""TITANIC (Stumme, Taouil, Bastide, Pasquier and Lakhal, Data & Knowledge Engineering 42(2), 2002)."""

from typing import Unpack

import numpy as np
from numpy import ndarray

from rulemine.kernels import kernel
from rulemine.model.classes import Classes, group_by_closure
from rulemine.model.run import Mining, Options
from rulemine.model.sets import Sets
from rulemine.model.transactions import Data
from rulemine.structures.closures import bottom_closure
from rulemine.structures.counting import count, count_items, generators_among
from rulemine.structures.levels import Level, apriori_gen, counted_tree, flatten
from rulemine.structures.prefix_tree import PrefixTree, least_count, unite
from rulemine.structures.rows import Rows

PSEUDOCODE = """\
1  G₀ = {∅}; C₁ = all items, counted in one scan
2  closure(∅) = the items that are in every row
3  for k = 1, 2, … while Cₖ ≠ ∅
4      Gₖ = the frequent sets of Cₖ with count < estimate
5      Cₖ₊₁ = apriori_gen(Gₖ): join, then prune
6      count Cₖ₊₁ in one scan, and keep every count
7      for each X of Gₖ
8          Y = X ∪ the closures of X's direct subsets
9          add to Y each item m with count(X ∪ {m}) = count(X)
10 return the generators, grouped by closure"""


def titanic(
    data: Data, *, min_support: float | None = None, min_count: int | None = None, **options: Unpack[Options]
) -> Classes:
    """The frequent closed sets and their generators, with closures worked out from counts alone.

    The parameters are `apriori`'s.

    >>> titanic([["a", "b"], ["a", "b"], ["c"]], min_count=2).stats.intersections
    0
    """
    run = Mining("TITANIC", data, min_support, min_count, **options)
    levels, counted = [Level.empty_set(len(run.db))], [count_items(run)]  # 1
    closed = [bottom_closure(run)]  # 2
    rows = Rows.of(run.db).reduced(counted[0].counts >= run.min_count)
    while len(counted[-1]):  # 3
        levels.append(generators_among(run, counted[-1], levels[-1]))  # 4
        counted.append(apriori_gen(run, levels[-1]))  # 5
        count(run, counted[-1], rows)  # 6
        closed.append(closures(run, levels[-1], closed[-1], counted))  # 7, 8, 9
    return group_by_closure(*flatten(levels), Sets.chain(closed), run)  # 10


def closures(run: Mining, level: Level, below: Sets, counted: list[Level]) -> Sets:
    """The closures of one level's generators, from those of the level `below` and all counts so far."""
    tree, counts = counted_tree(counted, len(run.db))
    items = np.flatnonzero(counted[0].counts >= run.min_count).astype(np.int32)
    parts = []
    for start, stop in run.slices(len(level), f"closing sets of {level.size}", most=4_000_000 // (len(items) + 1) + 1):
        some = slice(start, stop)
        starts, codes, lookups = close_sets(
            level.sets[some], level.subsets[some], level.counts[some], below.starts, below.codes, items, tree, counts
        )
        parts.append(Sets(starts, codes.copy()))
        run.stats.lookups += lookups
        run.report("closed", level=level, row=start, closure=parts[-1], below=below, lookups=lookups)
    return Sets.chain(parts)


@kernel
def close_sets(
    sets: ndarray,
    subsets: ndarray,
    own_counts: ndarray,
    below_starts: ndarray,
    below_codes: ndarray,
    items: ndarray,
    tree: PrefixTree,
    counts: ndarray,
) -> tuple[ndarray, ndarray, int]:
    """Close some generators. Returns the closures as (starts, codes), and how many counts were looked up."""
    starts, codes = np.zeros(len(sets) + 1, np.int64), np.empty(len(sets) * len(items), np.int32)
    union, path = np.empty(sets.shape[1] + 1, np.int32), np.empty((sets.shape[1] + 1, 2), np.int64)
    known_for, n, lookups = np.full(items[-1] + 1, -1, np.int64), 0, 0
    for x in range(len(sets)):  # 7
        generator = sets[x]
        for j in range(len(generator)):  # 8
            known_for[generator[j]] = x
            for m in below_codes[below_starts[subsets[x, j]] : below_starts[subsets[x, j] + 1]]:
                known_for[m] = x
        for i in range(len(items)):  # 9
            if known_for[items[i]] != x:
                size = unite(generator, items[i : i + 1], union)
                lookups += 1
                if least_count(tree, counts, union, size, own_counts[x], path) < own_counts[x]:
                    continue
            codes[n] = items[i]
            n += 1
        starts[x + 1] = n
    return starts, codes[:n], lookups
