"""CLOSE (Pasquier, Bastide, Taouil and Lakhal, Information Systems 24(1), 1999)."""

from typing import Unpack

import numpy as np
from numpy import ndarray

from rulemine.kernels import kernel
from rulemine.model.classes import Classes, group_by_closure
from rulemine.model.run import Mining, Options
from rulemine.model.sets import Sets
from rulemine.model.transactions import Data
from rulemine.structures.closures import Closures, bottom_closure
from rulemine.structures.counting import frequent
from rulemine.structures.levels import Level, apriori_gen, flatten
from rulemine.structures.prefix_tree import search
from rulemine.structures.rows import Rows

PSEUDOCODE = """\
1  G₀ = {∅}, closed by the items that are in every row
2  C₁ = the other items
3  for k = 1, 2, … while Cₖ ≠ ∅
4      for each transaction t, and each c of Cₖ inside t
5          add 1 to c's count; closure(c) = closure(c) ∩ t
6      Gₖ = the sets of Cₖ with count ≥ minsup
7      Cₖ₊₁ = apriori_gen(Gₖ): join, then prune
8      drop from Cₖ₊₁ each set inside a subset's closure
9  return the generators, grouped by closure"""


def close(
    data: Data, *, min_support: float | None = None, min_count: int | None = None, **options: Unpack[Options]
) -> Classes:
    """The frequent closed sets and their generators, intersecting rows at every level.

    The parameters are `apriori`'s.

    >>> close([["a", "b"], ["a", "b"], ["c"]], min_count=2)
    2 classes with 3 generators, in at least 2 of 3 rows
    closed set generators  count
             ∅          ∅      3
            ab       a, b      2
    """
    run = Mining("CLOSE", data, min_support, min_count, **options)
    levels, closed = [Level.empty_set(len(run.db))], [bottom_closure(run)]  # 1
    candidates = outside_closures(run, Level.single_items(len(run.db.items)), closed[0])  # 2
    rows = Rows.of(run.db)
    while len(candidates):  # 3
        closures = count_and_close(run, candidates, rows)  # 4, 5
        levels.append(frequent(run, candidates, "generators"))  # 6
        closed.append(closures.sets(candidates.counts >= run.min_count))
        if candidates.size == 1:
            rows = rows.reduced(run.db.counts >= run.min_count)
        candidates = outside_closures(run, apriori_gen(run, levels[-1]), closed[-1])  # 7, 8
    return group_by_closure(*flatten(levels), Sets.chain(closed), run)  # 9


def count_and_close(run: Mining, candidates: Level, rows: Rows) -> Closures:
    """One scan, which gives each candidate its count and its closure."""
    closures = Closures([candidates])
    closures.scan(run, rows)
    candidates.counts[:] = closures.counts
    run.stats.add_candidates(candidates.size, len(candidates))
    return closures


def outside_closures(run: Mining, candidates: Level, closed: Sets) -> Level:
    """The candidates that lie inside the closure of none of their direct subsets."""
    implied = implied_item(candidates.sets, candidates.subsets, closed.starts, closed.codes)
    run.report("implied", candidates=candidates, closed=closed, implied=implied)
    run.stats.pruned += int((implied >= 0).sum())
    return candidates.where(implied < 0)


@kernel
def implied_item(sets: ndarray, subsets: ndarray, starts: ndarray, codes: ndarray) -> ndarray:
    """For each candidate, the position of an item that is in the closure of its other items, or -1."""
    implied = np.full(len(sets), -1, np.int32)
    for c in range(len(sets)):
        for j in range(sets.shape[1]):
            others = subsets[c, j]
            if search(codes, starts[others], starts[others + 1], sets[c, j]) >= 0:  # 8
                implied[c] = j
                break
    return implied
