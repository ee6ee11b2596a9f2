"""Finding a set among many, by its hash and then item by item."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from rulemine.engine.bitsets import same
from rulemine.engine.threads import Crew
from rulemine.kernels import inner, kernel
from rulemine.model.progress import slices
from rulemine.model.sets import Sets
from rulemine.structures.hashing import MIX, new_slots


class Index(NamedTuple):
    """Different sets, and slots that hold their numbers plus one."""

    starts: ndarray
    codes: ndarray
    slots: ndarray


def index_of(sets: Sets) -> Index:
    """Index some sets."""
    index = Index(sets.starts, sets.codes, new_slots(len(sets)))
    for start, stop in slices(len(sets)):
        _insert(index, start, stop)
    return index


def least_subset_counts(crew: Crew, sets: Sets, counts: ndarray, n_rows: int) -> ndarray:
    """For each set, the least count among its direct subsets, or 0 if one of them is not among the sets."""
    return np.concatenate(crew.over("comparing subsets", len(sets), _least, index_of(sets), counts, n_rows))


@inner
def _slot(index: Index, codes: ndarray, start: int, stop: int) -> int:
    digest, slots = 0, index.slots
    for j in range(np.uint64(start), np.uint64(stop)):
        digest = digest * 1_000_003 + codes[j] + 1
    slot = (digest * MIX >> 32) & (len(slots) - 1)
    while slots[slot] and not same(
        index.codes, index.starts[slots[slot] - 1], index.starts[slots[slot]], codes, start, stop
    ):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inner
def find(index: Index, codes: ndarray, start: int, stop: int) -> int:
    """The number of the set `codes[start:stop]`, or -1."""
    return index.slots[_slot(index, codes, start, stop)] - 1


@kernel
def find_each(index: Index, starts: ndarray, codes: ndarray, start: int, stop: int) -> ndarray:
    """The numbers of a range of other sets."""
    found = np.empty(stop - start, np.int64)
    for i in range(start, stop):
        found[i - start] = find(index, codes, starts[i], starts[i + 1])
    return found


@inner
def _insert(index: Index, start: int, stop: int) -> None:
    for i in range(start, stop):
        index.slots[_slot(index, index.codes, index.starts[i], index.starts[i + 1])] = i + 1


@kernel
def _least(index: Index, counts: ndarray, n_rows: int, start: int, stop: int) -> ndarray:
    starts, codes = index.starts, index.codes
    least, subset = np.full(stop - start, n_rows), np.empty(starts[stop] - starts[start], np.int32)
    for i in range(start, stop):
        size = starts[i + 1] - starts[i] - 1
        for j in range(size):
            subset[j] = codes[starts[i] + j + 1]
        for j in range(size + 1 if size else 0):  # `subset` is the set without its item j
            found = find(index, subset, np.int64(0), size)
            least[i - start] = min(least[i - start], counts[found] if found >= 0 else 0)
            subset[j] = codes[starts[i] + j]
    return least
