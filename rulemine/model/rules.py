"""Association rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.model.items import plural
from rulemine.model.limits import check_memory
from rulemine.model.measures import measures
from rulemine.model.result import Origin, Result
from rulemine.model.sets import Sets
from rulemine.model.stats import Stats


class Side(NamedTuple):
    """One set for each rule, as a row number in a table of counted sets."""

    table: Sets
    table_counts: ndarray
    rows: ndarray

    def sets(self, which: ndarray | slice = slice(None)) -> Sets:
        return self.table.take(self.rows[which])

    def counts(self, which: ndarray | slice = slice(None)) -> ndarray:
        return self.table_counts[self.rows[which]]

    def frozensets(self, origin: Origin) -> ndarray:
        """Each different set is made once."""
        used = np.bincount(self.rows, minlength=len(self.table)) > 0
        return self.table.take(np.flatnonzero(used)).frozensets(origin.items)[
            (np.cumsum(used) - 1)[self.rows]
        ]


@dataclass(eq=False, repr=False)
class Rules(Result):
    """Rules X → Y, each held as its antecedent X and its whole X ∪ Y.

    Ordinary rules are ordered by whole, then by consequent; a basis by class, then by antecedent.
    """

    antecedent: Side
    whole: Side
    count_sets: Callable[[Sets], ndarray]  #: gives the counts of any frequent sets, for the consequents
    origin: Origin
    stats: Stats

    def __post_init__(self) -> None:
        self.counts = self.whole.counts()

    def consequent(self, which: ndarray | slice = slice(None)) -> Side:
        """The right-hand sides of all the rules, or of some."""
        table, rows = self.whole.sets(which).minus(self.antecedent.sets(which)).distinct()
        return Side(table, self.count_sets(table), rows)

    def to_frame(self) -> pd.DataFrame:
        """Columns `antecedents` and `consequents` (frozensets), `count`, and the measures."""
        check_memory(130 * len(self), f"A table of {len(self):,} rules")
        antecedent, consequent, origin = self.antecedent, self.consequent(), self.origin
        sides = {"antecedents": antecedent.frozensets(origin), "consequents": consequent.frozensets(origin)}
        values = measures(self.counts, antecedent.counts(), consequent.counts(), origin.n_rows)
        return pd.DataFrame({**sides, "count": self.counts.copy(), **values}, copy=False)

    def _title(self) -> str:
        return f"{plural(len(self), 'rule')} {self.origin}"

    def _written(self, rows: ndarray) -> dict[str, Iterable]:
        label, left, right = self.origin.label, self.antecedent.sets(rows), self.consequent(rows)
        values = measures(self.counts[rows], self.antecedent.counts(rows), right.counts(), self.origin.n_rows)
        return {
            "rule": [f"{label(left[i])} → {label(right.table[right.rows[i]])}" for i in range(len(rows))],
            "count": self.counts[rows],
            **{name: values[name].round(3) for name in ("confidence", "lift")},
        }

    def _arrays(self) -> list[ndarray]:
        left, whole = self.antecedent.sets(), self.whole.sets()
        return [left.starts, left.codes, whole.starts, whole.codes, self.counts]
