"""Where PRINCE's scans get their rows: the IT-BDT, the transactions as they are, or the file."""

from functools import cached_property
from os import PathLike
from time import perf_counter
from typing import TypeAlias

import numpy as np

from rulemine.model.run import Mining
from rulemine.model.transactions import Data, Transactions
from rulemine.readers import FimiFile
from rulemine.structures.rows import Rows
from rulemine.structures.tries import ITBDT

Source: TypeAlias = "Data | ITBDT | FimiFile | str | PathLike[str]"


def load(source: Source) -> tuple[Transactions, ITBDT | FimiFile | None, dict[str, float]]:
    """The transactions, the tree or file that they came from, and the seconds spent reading them."""
    if isinstance(source, str | PathLike):
        source = FimiFile(source)
    if isinstance(source, FimiFile):
        began = perf_counter()
        return source.read(), source, {"read": perf_counter() - began}
    return (source.db, source, {}) if isinstance(source, ITBDT) else (Transactions(source), None, {})


class Base:
    """The rows for each scan after the first."""

    def __init__(self, run: Mining, source: ITBDT | FimiFile | None, compact: bool) -> None:
        self.run, self.source, self.compact = run, source, compact

    def rows(self, size: int) -> Rows:
        """The rows in which to count candidates of `size` items."""
        if self.compact:
            return self._filtered.at_least(size)
        return Rows.of(self._read_again(self.source) if isinstance(self.source, FimiFile) else self.run.db)

    @cached_property
    def _filtered(self) -> Rows:
        """The IT-BDT's paths without the items that are no generators. The IT-BDT itself keeps them."""
        db, source = self.run.db, self.source
        tree = source if isinstance(source, ITBDT) and source.db.items == db.items else ITBDT(db)
        self.run.stats.tree_nodes = len(tree)
        return tree.rows.reduced((db.counts >= self.run.min_count) & (db.counts < len(db)))

    def _read_again(self, file: FimiFile) -> Transactions:
        first = self.run.db
        with self.run.step("read"):
            db = file.read()
            if db.items != first.items:
                db = Transactions(db, item_order=first.items)
        if db.items != first.items or not np.array_equal(db.rows.codes, first.rows.codes):
            raise ValueError(f"{file.path} changed while it was being mined.")
        return db
