"""Many sets of item codes in two flat arrays."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner, kernel
from rulemine.model.frozen import frozensets
from rulemine.model.limits import check_memory
from rulemine.model.progress import slices
from rulemine.model.sorting import count_codes, sort_sets, sort_shuffled


def offsets(sizes: ndarray) -> ndarray:
    """Where each of some consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


@dataclass(frozen=True, eq=False)
class Sets:
    """Set `i` is `codes[starts[i]:starts[i + 1]]`, in rising order. A code is a position in `db.items`."""

    starts: ndarray  # int64
    codes: ndarray  # int32

    @classmethod
    def of(cls, sets: Iterable[Iterable[int]]) -> Sets:
        """From Python collections of codes."""
        rows = [sorted(codes) for codes in sets]
        return cls(offsets(np.array([len(r) for r in rows], int)), np.array([c for r in rows for c in r], np.int32))

    @classmethod
    def of_matrix(cls, matrix: ndarray) -> Sets:
        """From a matrix with one set a row."""
        return cls(np.arange(len(matrix) + 1) * matrix.shape[1], matrix.reshape(-1))

    @classmethod
    def of_pairs(cls, rows: ndarray, codes: ndarray, n_sets: int) -> Sets:
        """From (set number, code) pairs in any order, repeats allowed."""
        keys = rows.astype(np.int64) << 32 | codes
        if not (keys[1:] > keys[:-1]).all():
            keys.sort()
            keys = keys[np.diff(keys, prepend=-1) > 0]
        return cls(np.searchsorted(keys, np.arange(n_sets + 1) << 32), keys.astype(np.int32))

    @classmethod
    def chain(cls, parts: Sequence[Sets]) -> Sets:
        """The sets of all the `parts`, one after another."""
        parts = parts or [cls.of([])]
        return cls(offsets(np.concatenate([p.sizes for p in parts])), np.concatenate([p.codes for p in parts]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, i: int) -> ndarray:
        i = range(len(self))[i]
        return self.codes[self.starts[i] : self.starts[i + 1]]

    @property
    def sizes(self) -> ndarray:
        return np.diff(self.starts)

    @property
    def owners(self) -> ndarray:
        """For each entry of `codes`, the number of its set."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def take(self, which: ndarray) -> Sets:
        """The sets with these numbers."""
        which = np.require(which, np.int64, ["C", "W"])  # one signature to compile
        starts = offsets(self.starts[which + 1] - self.starts[which])
        check_memory(4 * starts[-1], "These sets")
        return Sets(starts, _take(self.starts, self.codes, which, starts))

    def only(self, wanted: ndarray) -> Sets:
        """Each set cut down to the codes that the mask `wanted` marks."""
        return Sets(*_only(self.starts, self.codes, wanted))

    def minus(self, subsets: Sets) -> Sets:
        """Each set without the subset of the same number."""
        starts = self.starts - subsets.starts
        return Sets(starts, _minus(self.starts, self.codes, subsets.starts, subsets.codes))

    def recoded(self, new_code: ndarray) -> Sets:
        """With each code replaced, or dropped for -1. These sets may be unsorted and hold repeats; the result not."""
        starts, codes = np.zeros(len(self) + 1, np.int64), np.empty(len(self.codes), np.int32)
        for start, stop in slices(len(self)):
            _recode(self.starts, self.codes, new_code, starts, codes, start, stop)
        return Sets(starts, codes[: starts[-1]])

    def tally(self, n_items: int) -> ndarray:
        """For each code, the number of times that it occurs."""
        counts = np.zeros(n_items, np.int64)
        count_codes(self.codes, counts)
        return counts

    def distinct(self) -> tuple[Sets, ndarray]:
        """The different sets, by size and then as in a dictionary, and where each set stands among them."""
        order, differs = sort_sets(self.starts, self.codes, by_size=True)
        place = np.empty(len(self), np.int64)
        place[order] = np.cumsum(differs) - 1
        return self.take(order[differs]), place

    def frozensets(self, items: Sequence[Hashable]) -> ndarray:
        """An object array of frozensets of the user's own items."""
        return frozensets(self.starts, self.codes, items)


def inverse(order: ndarray) -> ndarray:
    """Where each of 0, 1, 2… stands in the permutation `order`."""
    place = np.empty(len(order), np.int64)
    place[order] = np.arange(len(order))
    return place


@kernel
def _take(starts: ndarray, codes: ndarray, which: ndarray, new_starts: ndarray) -> ndarray:
    taken = np.empty(new_starts[-1], np.int32)
    for i in range(len(which)):
        source = np.uint64(starts[which[i]] - new_starts[i])
        for j in range(np.uint64(new_starts[i]), np.uint64(new_starts[i + 1])):
            taken[j] = codes[source + j]
    return taken


@kernel
def _only(starts: ndarray, codes: ndarray, wanted: ndarray) -> tuple[ndarray, ndarray]:
    new_starts, kept, n = np.zeros(len(starts), np.int64), np.empty(len(codes), np.int32), 0
    for i in range(len(starts) - 1):
        for j in range(starts[i], starts[i + 1]):
            kept[n] = codes[j]
            n += wanted[codes[j]]
        new_starts[i + 1] = n
    return new_starts, kept[:n]


@kernel
def _minus(starts: ndarray, codes: ndarray, sub_starts: ndarray, sub_codes: ndarray) -> ndarray:
    kept, n = np.empty(len(codes) - len(sub_codes), np.int32), 0
    for i in range(len(starts) - 1):
        drop = sub_starts[i]
        for j in range(starts[i], starts[i + 1]):
            if drop < sub_starts[i + 1] and sub_codes[drop] == codes[j]:
                drop += 1
            else:
                kept[n] = codes[j]
                n += 1
    return kept


@inner
def _recode(
    starts: ndarray, codes: ndarray, new_code: ndarray, new_starts: ndarray, new: ndarray, start: int, stop: int
) -> None:
    for i in range(start, stop):
        first = n = new_starts[i]
        last, rising = -1, True
        for j in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            code = new_code[np.uint32(codes[j])]
            if code >= 0:
                new[np.uint64(n)] = code
                rising &= code > last
                last, n = code, n + 1
        if not rising:
            sort_shuffled(new, first, n)
            end, n = n, first + 1
            for j in range(first + 1, end):
                new[n] = new[j]
                n += new[j] != new[n - 1]
        new_starts[i + 1] = n
