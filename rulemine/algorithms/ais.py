"""AIS (Agrawal, Imieliński and Swami, SIGMOD 1993), in the form that Agrawal and Srikant give it in 1994."""

from typing import Unpack

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.itemsets import Itemsets
from rulemine.model.run import Mining, Options
from rulemine.model.transactions import Data
from rulemine.structures.counting import count_items, frequent, refuse_long_rows, working_space
from rulemine.structures.growing import with_room
from rulemine.structures.hashing import COUNT, ITEM, PARENT, slot_of, slots_for
from rulemine.structures.levels import Level, flatten
from rulemine.structures.prefix_tree import PrefixTree, subset, tree_leading_to
from rulemine.structures.rows import Rows

PSEUDOCODE = """\
1  count every item in one scan
2  F₁ = the items with count ≥ minsup
3  for k = 2, 3, … while Fₖ₋₁ ≠ ∅
4      Cₖ = ∅
5      for each transaction t
6          for each set f of Fₖ₋₁ inside t
7              for each item x of t after f's last item
8                  add f ∪ {x} to Cₖ if it is new, and count it
9      Fₖ = the sets of Cₖ with count ≥ minsup
10 return F₁ ∪ F₂ ∪ …"""


def ais(
    data: Data, *, min_support: float | None = None, min_count: int | None = None, **options: Unpack[Options]
) -> Itemsets:
    """The frequent itemsets, level by level, forming candidates from each row while it is scanned.

    The parameters are `apriori`'s. For AIS's own rules, call `.rules(single_head=True)` on the result.

    >>> ais([["a", "b", "c"], ["a", "b"]], min_count=2).stats.candidates_by_size
    {1: 3, 2: 3, 3: 1}
    """
    run = Mining("AIS", data, min_support, min_count, **options)
    levels = [frequent(run, count_items(run))]  # 1, 2
    refuse_long_rows(run)
    while len(levels[-1]):  # 3
        candidates = extend_and_count(run, levels[-1], Rows.of(run.db))  # 4 to 8
        levels.append(frequent(run, candidates))  # 9
    return Itemsets(*flatten(levels), run.origin, run.finish())  # 10


def extend_and_count(run: Mining, level: Level, rows: Rows) -> Level:
    """One scan, which forms the candidates and counts them."""
    tree = tree_leading_to(level.sets)
    scratch = working_space(run, tree)
    table, n = np.zeros((64, 3), np.int32), 1  # 4
    slots = slots_for(table, n)
    for start, stop in rows.scan(run, f"extending sets of {level.size}"):  # 5
        t = start
        while t < stop:
            t, n, needed, visits = extend_rows(
                tree, len(level), table, slots, n, rows.sets.starts, rows.sets.codes, t, stop, *scratch
            )
            run.stats.visits += visits
            if needed > len(table):
                table = with_room(table, needed, "AIS's candidates")
                slots = slots_for(table, n)
        if run.recorder:
            run.report("extended", level=level, candidates=as_level(level, table[1:n]), row=start)
    run.stats.add_candidates(level.size + 1, n - 1)
    return as_level(level, table[1:n])


def as_level(level: Level, table: ndarray) -> Level:
    """Candidates held as (item, set of `level`, count), sorted. AIS knows no subset but that one."""
    table = table.take(np.argsort(table[:, PARENT].astype(np.int64) << 32 | table[:, ITEM]), axis=0)
    sets = np.column_stack([level.sets.take(table[:, PARENT], axis=0), table[:, ITEM]])
    return Level(sets, table[:, [PARENT]], table[:, COUNT].astype(np.int64))


@inner
def extend_rows(
    tree: PrefixTree,
    n_frequent: int,
    table: ndarray,
    slots: ndarray,
    n: int,
    starts: ndarray,
    codes: ndarray,
    start: int,
    stop: int,
    present: ndarray,
    found: ndarray,
) -> tuple[int, int, int, int]:
    """Take rows until the table is full. Returns the next row, its size now and needed, and nodes visited."""
    first_frequent, visits = len(tree.item) - n_frequent, 0
    for t in range(start, stop):  # 5
        row = codes[starts[t] : starts[t + 1]]
        n_inside = subset(tree, row, present, found)
        if n + n_inside * len(row) > len(table):
            return t, n, n + n_inside * len(row), visits
        visits += n_inside
        for node in found[:n_inside]:
            f, i = node - first_frequent, len(row) - 1
            while f >= 0 and row[i] > tree.item[node]:  # 6, 7
                slot = slot_of(slots, table, f, row[i])
                if slots[slot] == 0:  # 8
                    slots[slot], table[n, PARENT], table[n, ITEM] = n, f, row[i]
                    n += 1
                table[slots[slot], COUNT] += 1
                i -= 1
    return stop, n, n, visits
