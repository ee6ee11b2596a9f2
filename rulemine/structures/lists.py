"""Many growing lists of numbers in one array."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.structures.growing import with_room

OWNER, VALUE, NEXT = range(3)


class Lists(NamedTuple):
    """Linked lists. List i runs from entry `first[i]` to `last[i]` by way of NEXT; entry 0 is "none"."""

    first: ndarray
    last: ndarray
    entries: ndarray
    size: ndarray  #: one number: the entries in use

    def with_room(self, more: int) -> Lists:
        """These lists, with room for `more` entries."""
        return self._replace(entries=with_room(self.entries, int(self.size[0]) + more, "The lattice"))

    def pairs(self) -> ndarray:
        """Every (list, value), in the order of appending."""
        return self.entries[1 : self.size[0], : VALUE + 1]


def new_lists(n: int) -> Lists:
    """`n` empty lists."""
    return Lists(np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros((2 * n + 1, 3), np.int32), np.ones(1, np.int64))


@inner
def room(lists: Lists) -> int:
    """How many more entries fit."""
    return len(lists.entries) - lists.size[0]


@inner
def _attach(lists: Lists, i: int, first: int, last: int) -> None:
    if lists.first[i]:
        lists.entries[lists.last[i], NEXT] = first
    else:
        lists.first[i] = first
    lists.last[i] = last


@inner
def append(lists: Lists, i: int, value: int) -> None:
    """Put `value` at the end of list i."""
    entry = lists.size[0]
    lists.entries[entry, OWNER], lists.entries[entry, VALUE], lists.entries[entry, NEXT] = i, value, 0
    lists.size[0] += 1
    _attach(lists, i, entry, entry)


@inner
def concatenate(lists: Lists, i: int, j: int) -> None:
    """Put all of list j at the end of list i. List j must not be used again."""
    if lists.first[j]:
        _attach(lists, i, lists.first[j], lists.last[j])
