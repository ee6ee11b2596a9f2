"""The patterns that a depth-first search finds, kept as a tree of "this one plus an item"."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.itemsets import Itemsets, in_order
from rulemine.model.limits import check_memory
from rulemine.model.progress import slices
from rulemine.model.run import Mining
from rulemine.model.sets import Sets, offsets
from rulemine.model.sorting import sort_range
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
        return Itemsets(*in_order(*spell([self.table[: self.n]])), self.run.origin, self.run.finish())


def spell(tables: Sequence[ndarray], extra: Sequence[int] = ()) -> tuple[Sets, ndarray]:
    """The patterns whose count is not 0, each with the `extra` items, as sets in no order; and their counts."""
    listed = [table[:, COUNT] > 0 for table in tables]
    counts, sizes = (
        np.concatenate([t[:, column][rows] for t, rows in zip(tables, listed, strict=True)]) for column in (COUNT, SIZE)
    )
    starts, n = offsets(sizes + len(extra)), 0
    check_memory(8 * starts[-1] + 64 * len(counts), "Listing the itemsets")
    codes = np.empty(starts[-1], np.int32)
    for table in tables:
        number = np.empty(len(table), np.int32)
        for start, stop in slices(len(table), "Listing the itemsets"):
            n = _spell(table, np.array(extra, np.int32), number, starts, codes, n, start, stop)
    return Sets(starts, codes), counts.astype(np.int64)


@inner
def add_pattern(table: ndarray, n: int, parent: int, item: int, count: int) -> None:
    """Make row n the pattern `parent` with one more item."""
    table[n, ITEM], table[n, PARENT], table[n, COUNT], table[n, SIZE] = (item, parent, count, table[parent, SIZE] + 1)


@inner
def _add_each(table: ndarray, first: int, alpha: int, header: ndarray) -> None:
    for a in range(len(header)):
        add_pattern(table, first + a, alpha, header[a, ITEM], header[a, COUNT])


@inner
def _add_combinations(table: ndarray, first: int, alpha: int, header: ndarray) -> None:
    """Going down the path, each item extends alpha and every combination so far; its count is the least."""
    n = first
    for a in range(len(header)):
        earlier = n
        for parent in range(first - 1, earlier):
            add_pattern(table, n, parent if parent >= first else alpha, header[a, ITEM], header[a, COUNT])
            n += 1


@inner
def _spell(
    table: ndarray, extra: ndarray, number: ndarray, starts: ndarray, codes: ndarray, n: int, start: int, stop: int
) -> int:
    """Write patterns as sets n, n + 1…, each from its nearest ancestor that is written already. Returns the next n."""
    for row in range(start, stop):
        if table[row, COUNT] == 0:
            continue
        first, at, number[row] = starts[n], starts[n + 1] - 1, n
        item, above = table[row, ITEM], table[row, PARENT]
        while above and table[above, COUNT] == 0:
            codes[at], above, at = table[above, ITEM], table[above, PARENT], at - 1
        source, begin = (codes, starts[number[above]]) if above else (extra, 0)
        for j in range(at - first):  # the ancestor's items are in order: pass the new one along to its place
            code = source[np.uint64(begin + j)]
            codes[np.uint64(first + j)], item = min(code, item), max(code, item)
        codes[at], n = item, n + 1
        if at < starts[n] - 1:
            sort_range(codes, first, starts[n])
    return n
