"""The patterns that a depth-first search finds, kept as a tree of "this one plus an item"."""

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.itemsets import Itemsets
from rulemine.model.limits import check_memory
from rulemine.model.run import Mining
from rulemine.model.sets import Sets, offsets
from rulemine.structures.growing import with_room
from rulemine.structures.hashing import COUNT, ITEM, PARENT

SIZE = 3  #: a pattern's fourth column


class Patterns:
    """Numbered patterns with their counts. Number 0 is the empty one."""

    def __init__(self, run: Mining) -> None:
        self.run, self.table, self.n = run, np.zeros((64, 4), np.int32), 1

    def add_each(self, alpha: int, header: ndarray) -> int:
        """Add alpha ∪ {a} for each entry a of a header table, in its order. Returns the first's number."""
        first = self._reserve(len(header), alpha)
        _add_each(self.table, first, alpha, header)
        return first

    def add_combinations(self, alpha: int, header: ndarray) -> int:
        """Add alpha ∪ β for each non-empty combination β of a single path's items, and return likewise."""
        first = self._reserve(2 ** len(header) - 1, alpha)
        _add_combinations(self.table, first, alpha, header)
        return first

    def _reserve(self, number: int, alpha: int) -> int:
        first, self.n = self.n, self.n + number
        # Every subset of a pattern is frequent too, so one long pattern is enough to pass the cap.
        self.run.expect(max(self.n, 2 ** self.table.item(alpha, SIZE)) - 1, "itemsets")
        self.table = with_room(self.table, self.n, "The itemsets")
        return first

    def codes(self, pattern: int) -> list[int]:
        """A pattern's items, the last added first."""
        return [self.table[pattern, ITEM], *self.codes(self.table[pattern, PARENT])] if pattern else []

    def itemsets(self) -> Itemsets:
        """All the patterns but the empty one, in the order of every result."""
        starts = offsets(self.table[: self.n, SIZE])
        check_memory(8 * starts[-1] + 64 * self.n, "The itemsets")
        codes = np.empty(starts[-1], np.int32)
        for start, stop in self.run.slices(self.n, "listing the itemsets"):
            _spell(self.table, starts, codes, start, stop)
        sets, place = Sets(starts[1:], codes).distinct()
        counts = np.empty(len(sets), np.int64)
        counts[place] = self.table[1 : self.n, COUNT]
        return Itemsets(sets, counts, self.run.origin, self.run.finish())


@inner
def _add(table: ndarray, n: int, parent: int, item: int, count: int) -> None:
    table[n, ITEM], table[n, PARENT], table[n, COUNT], table[n, SIZE] = (item, parent, count, table[parent, SIZE] + 1)


@inner
def _add_each(table: ndarray, first: int, alpha: int, header: ndarray) -> None:
    for a in range(len(header)):
        _add(table, first + a, alpha, header[a, ITEM], header[a, COUNT])


@inner
def _add_combinations(table: ndarray, first: int, alpha: int, header: ndarray) -> None:
    """Going down the path, each item extends alpha and every combination so far; its count is the least."""
    n = first
    for a in range(len(header)):
        earlier = n
        for parent in range(first - 1, earlier):
            _add(table, n, parent if parent >= first else alpha, header[a, ITEM], header[a, COUNT])
            n += 1


@inner
def _spell(table: ndarray, starts: ndarray, codes: ndarray, start: int, stop: int) -> None:
    """Write out each pattern: its parent's items, which are already there, with its own in its place."""
    for p in range(max(start, 1), stop):
        item, parent, at = table[p, ITEM], table[p, PARENT], starts[p]
        for j in range(starts[parent], starts[parent + 1]):
            codes[at], item = min(codes[j], item), max(codes[j], item)
            at += 1
        codes[at] = item
