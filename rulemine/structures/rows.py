"""The rows that a scan goes through."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from rulemine.model.run import Mining
from rulemine.model.sets import Sets
from rulemine.model.sorting import sort_sets
from rulemine.model.transactions import Transactions


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows with weights: row `i` stands for `weights[i]` equal transactions."""

    sets: Sets
    weights: ndarray
    row_of: ndarray  #: for each transaction, the row that stands for it, or -1

    @classmethod
    def of(cls, db: Transactions) -> Rows:
        """The transactions as they are."""
        return cls(db.rows, np.ones(len(db), np.int64), np.arange(len(db)))

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def arrays(self) -> tuple[ndarray, ndarray, ndarray]:
        """(starts, codes, weights), for a kernel."""
        return self.sets.starts, self.sets.codes, self.weights

    def reduced(self, wanted: ndarray) -> Rows:
        """Without the items that the mask leaves out; rows that have become equal are merged and sorted."""
        sets = self.sets.only(wanted)
        order, differs = sort_sets(sets.starts, sets.codes, by_size=False)
        merged = np.full(len(self) + 1, -1)
        merged[order] = np.cumsum(differs) - 1
        weights = np.add.reduceat(self.weights[order], np.flatnonzero(differs))
        return Rows(sets.take(order[differs]), weights, merged[self.row_of])

    def at_least(self, size: int) -> Rows:
        """Without the rows that are too short to hold a set of `size` items."""
        long = np.flatnonzero(self.sets.sizes >= size)
        renumbered = np.full(len(self) + 1, -1)
        renumbered[long] = np.arange(len(long))
        return Rows(self.sets.take(long), self.weights[long], renumbered[self.row_of])

    def scan(self, run: Mining, doing: str) -> Iterator[tuple[int, int]]:
        """One pass over the rows, as ranges."""
        run.stats.scans += 1
        run.stats.items_read += len(self.sets.codes)
        return run.slices(len(self), doing)
