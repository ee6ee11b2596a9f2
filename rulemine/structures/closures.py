"""Closures by intersecting the rows that hold a set."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.run import Mining
from rulemine.model.sets import Sets, offsets
from rulemine.structures.counting import working_space
from rulemine.structures.growing import with_room
from rulemine.structures.levels import Level
from rulemine.structures.prefix_tree import PrefixTree, prefix_tree, subset, tree_leading_to
from rulemine.structures.rows import Rows

AT, LENGTH, COUNT = range(3)


class Closures:
    """For each set of some levels: its count, and the items common to the rows that hold it.

    `below` are the earlier levels, from size 1, when there are several `levels` to find in one tree.
    """

    def __init__(self, levels: Sequence[Level], below: Sequence[Level] = ()) -> None:
        self.levels = levels
        matrices = [level.sets for level in [*below, *levels]]
        self.tree = tree_leading_to(matrices[0]) if len(matrices) == 1 else prefix_tree(matrices)
        self.entries = np.zeros((sum(map(len, levels)), 3), np.int64)
        self.pool = np.empty(1024, np.int32)  #: closure i is `pool[AT:AT + LENGTH]` of `entries[i]`

    def scan(self, run: Mining, rows: Rows) -> None:
        """One scan: each row is counted for, and intersected into, every set that it holds."""
        scratch, used = working_space(run, self.tree), 0
        for start, stop in rows.scan(run, f"closing {len(self.entries):,} sets"):
            t = start
            while t < stop:
                t, used, needed, visits = intersect_rows(
                    self.tree, self.entries, self.pool, used, *rows.arrays, t, stop, *scratch
                )
                self.pool = with_room(self.pool, needed, "The closures")
                run.stats.visits += visits[0]
                run.stats.intersections += visits[1]
            run.report("intersected", closures=self, rows=rows, row=start)

    @property
    def counts(self) -> ndarray:
        return self.entries[:, COUNT]

    def sets(self, which: ndarray | slice = slice(None)) -> Sets:
        """The closures of all the sets, or of those that a mask marks. A set in no row has an empty one."""
        at, length = self.entries[which, AT], self.entries[which, LENGTH]
        starts = offsets(length)
        return Sets(starts, self.pool[np.repeat(at - starts[:-1], length) + np.arange(starts[-1])])


def bottom_closure(run: Mining) -> Sets:
    """The closure of the empty set, which the first scan's counts give: the items that are in every row."""
    return Sets.of([np.flatnonzero(run.db.counts == len(run.db))])


@inner
def intersect_rows(
    tree: PrefixTree,
    entries: ndarray,
    pool: ndarray,
    used: int,
    starts: ndarray,
    codes: ndarray,
    weights: ndarray,
    start: int,
    stop: int,
    present: ndarray,
    found: ndarray,
) -> tuple[int, int, int, tuple[int, int]]:
    """Take rows until the pool is full. Returns the next row, the pool used and needed, and the work done."""
    first_set, visits, intersections = len(tree.item) - len(entries), 0, 0
    for t in range(start, stop):
        row = codes[starts[t] : starts[t + 1]]
        n = subset(tree, row, present, found)
        if used + n * len(row) > len(pool):
            return t, used, used + n * len(row), (visits, intersections)
        visits += n
        for x in row:
            present[x] = 1
        while found[n - 1] >= first_set:
            n -= 1
            c = found[n] - first_set
            if entries[c, COUNT] == 0:  # the first row that holds the set is its closure so far
                entries[c, AT], entries[c, LENGTH] = used, len(row)
                for x in row:
                    pool[used] = x
                    used += 1
            else:  # a later one removes the items that it lacks
                at = kept = entries[c, AT]
                for i in range(at, at + entries[c, LENGTH]):
                    pool[kept] = pool[i]
                    kept += present[pool[i]]
                entries[c, LENGTH] = kept - at
            entries[c, COUNT] += weights[t]
            intersections += 1
        for x in row:
            present[x] = 0
    return stop, used, used, (visits, intersections)
