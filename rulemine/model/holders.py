"""Which closed set is the closure of an itemset: the commonest one that holds it."""

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.limits import check_memory
from rulemine.model.progress import slices
from rulemine.model.sets import Sets, inverse


class Holders:
    """For each item, a bitset of the closed sets that hold it, taken by falling count."""

    def __init__(self, closed: Sets, counts: ndarray, n_items: int) -> None:
        self.order = np.argsort(-counts, kind="stable")
        self.falling = counts[self.order]
        used = closed.tally(n_items) > 0
        self.row_of = np.cumsum(used) * used  # row 0, which stays empty, serves the other items
        shape = int(used.sum()) + 1, len(closed) // 64 + 1
        check_memory(8 * shape[0] * shape[1], "The index of the closed sets")
        self.bits, place = np.zeros(shape, np.int64), inverse(self.order)[closed.owners]
        np.add.at(self.bits.reshape(-1), self.row_of[closed.codes] * shape[1] + (place >> 6), 1 << (place & 63))

    def closures(self, sets: Sets, counts: ndarray | None = None) -> ndarray:
        """The number of each set's closure, or -1 if it has none. Knowing the sets' `counts` saves time."""
        found = np.zeros(len(sets), np.int64) if counts is None else np.searchsorted(-self.falling, -counts)
        for start, stop in slices(len(sets), "Looking up closures"):
            _first_holder(self.bits, self.row_of, self.order, sets.starts, sets.codes, found, start, stop)
        return found


@inner
def _first_holder(
    bits: ndarray,
    row_of: ndarray,
    order: ndarray,
    starts: ndarray,
    codes: ndarray,
    found: ndarray,
    start: int,
    stop: int,
) -> None:
    """Search from the place that `found` gives, and put the answer there."""
    for i in range(start, stop):
        first_word, found[i] = found[i] // 64, -1
        for word in range(first_word, bits.shape[1]):
            holders = -1
            for j in range(starts[i], starts[i + 1]):
                holders &= bits[row_of[codes[j]], word]
                if holders == 0:
                    break
            if holders:
                bit = 0
                while not holders >> bit & 1:
                    bit += 1
                found[i] = order[64 * word + bit]
                break
