"""Association rules."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.model.items import plural
from rulemine.model.limits import check_memory
from rulemine.model.measures import MEASURES, measure
from rulemine.model.result import Origin, Result
from rulemine.model.sets import Sets
from rulemine.model.stats import Stats
from rulemine.model.thresholds import whole_number

if TYPE_CHECKING:
    from rulemine.model.transactions import Data

SHOWN_COLUMNS = ("improvement", "p_holm", "held_out_confidence")


class Side(NamedTuple):
    """One set for each rule, as a row number in a table of counted sets."""

    table: Sets
    table_counts: ndarray
    rows: ndarray

    def sets(self, which: ndarray | slice = slice(None)) -> Sets:
        return self.table.take(self.rows[which])

    def counts(self, which: ndarray | slice = slice(None)) -> ndarray:
        return self.table_counts[self.rows[which]]

    def take(self, which: ndarray | slice) -> Side:
        return self._replace(rows=self.rows[which])

    def compact(self) -> Side:
        """The same sets, with a table of only those in use."""
        used = np.bincount(self.rows, minlength=len(self.table)) > 0
        return Side(self.table.take(np.flatnonzero(used)), self.table_counts[used], (np.cumsum(used) - 1)[self.rows])

    def converted(self, convert: Callable[[Sets], Iterable]) -> ndarray:
        """An object for each rule's set. `convert` sees each different set once."""
        table, _, rows = self.compact()
        return np.fromiter(convert(table), object, len(table))[rows]


@dataclass(eq=False, repr=False)
class Rules(Result):
    """Rules X → Y, each held as its antecedent X and its whole X ∪ Y.

    Ordinary rules are ordered by whole, then by consequent; a basis by class, then by antecedent.
    Every verb returns new rules and leaves these as they are.

    >>> import rulemine as rm
    >>> rules = rm.apriori(rm.datasets.letters("ab ab ab ac c"), min_count=1).rules(min_confidence=0.5)
    >>> rules.filter(min_lift=1).sort("confidence")
    2 rules (of 3 mined) in at least 1 of 5 rows
     rule  count  confidence  lift
    b → a      3        1.00  1.25
    a → b      3        0.75  1.25
    """

    antecedent: Side
    whole: Side
    right: Side | Callable[[Sets], ndarray]  #: the consequents; until they are needed, a way to count them
    origin: Origin
    stats: Stats
    columns: dict[str, ndarray] = field(default_factory=dict)  #: what `test` and its kin have added
    n_mined: int = 0  #: how many rules there were before any was filtered out

    def __post_init__(self) -> None:
        self.counts = self.whole.counts()
        self.n_mined = max(self.n_mined, len(self))

    def consequent(self) -> Side:
        """The right-hand sides."""
        if not isinstance(self.right, Side):
            table, rows = self.whole.sets().minus(self.antecedent.sets()).distinct()
            self.right = Side(table, self.right(table), rows)
        return self.right

    def sides(self, convert: Callable[[Sets], Iterable]) -> tuple[ndarray, ndarray]:
        """The antecedents and the consequents, as the objects that `convert` makes of sets."""
        return self.antecedent.converted(convert), self.consequent().converted(convert)

    def to_frame(self) -> pd.DataFrame:
        """Columns `antecedents` and `consequents` (frozensets), `count`, the measures and any added."""
        check_memory(130 * len(self), f"A table of {len(self):,} rules")
        left, right = self.sides(lambda sets: sets.frozensets(self.origin.items))
        values = {name: self.measure(name) for name in ("count", *MEASURES, *self.columns)}
        return pd.DataFrame({"antecedents": left, "consequents": right, **values}, copy=False)

    def measure(self, name: str) -> ndarray:
        """One number a rule: a numeric column of `to_frame()`, or the `length` of the rule or of a side."""
        stored = {"count": self.counts, **self.columns}
        if name in stored:
            return stored[name].copy()
        if (spaced := str(name).replace("_support", " support")) in MEASURES:
            left, right = self.antecedent.counts(), self.consequent().counts()
            return measure(spaced, self.counts, left, right, self.origin.n_rows)
        sides = {"length": self.whole, "antecedent_length": self.antecedent}
        sides["consequent_length"] = self.consequent()
        if name in sides:
            return sides[name].table.sizes[sides[name].rows]
        raise ValueError(
            f"These rules have no measure {name!r}. They have {', '.join([*stored, *MEASURES, *sides])}. "
            ".test() adds the p-values, .improving(db) the improvement and .evaluate(db) the held_out ones."
        )

    def __getitem__(self, which: Any) -> Rules:
        """The rules at a position, a slice, a list of positions or a mask."""
        if isinstance(which, str):
            raise TypeError(f"For one column, write rules.measure({which!r}) or rules.to_frame()[{which!r}].")
        if not isinstance(which, slice):
            which = np.atleast_1d(which) if np.size(which) else np.empty(0, int)
        right = self.right.take(which) if isinstance(self.right, Side) else self.right
        left, whole = self.antecedent.take(which), self.whole.take(which)
        columns = {name: values[which] for name, values in self.columns.items()}
        return replace(self, antecedent=left, whole=whole, right=right, columns=columns)

    def with_columns(self, **columns: ndarray) -> Rules:
        """The same rules with more columns, of one number a rule."""
        return replace(self, columns=self.columns | columns)

    def head(self, n: int = 10) -> Rules:
        """The first `n` rules."""
        return self[: whole_number("n", n)]

    def sort(self, *by: str, ascending: bool = False) -> Rules:
        """Largest first by a measure, with further ones to break ties. Remaining ties keep their order."""
        if not by:
            raise TypeError("Name a measure to sort by, as in rules.sort('lift').")
        return self[np.lexsort([self.measure(name) * (1.0 if ascending else -1.0) for name in by[::-1]])]

    def filter(self, **conditions: Any) -> Rules:
        """The rules that meet every condition.

        `antecedent=`, `consequent=` and `items=` (either side) name an item or items that must all be there,
        and `without=` items that must not. `min_NAME=` and `max_NAME=` bound any measure, inclusively.
        """
        from rulemine.analysis.selection import meeting

        return self[meeting(self, **conditions)]

    def test(self, *, family: int | str = "mined") -> Rules:
        """Add `p_value` (Fisher's exact test, one-sided), and its corrections `p_holm` and `p_bh`.

        `family` is the number of tests to correct for. "mined" counts the rules before any filter; "search"
        counts every rule that the search might have returned, and so also answers for the thresholds.
        """
        from rulemine.analysis.significance import tested

        return tested(self, family)

    def improving(self, db: Data) -> Rules:
        """The rules more confident than every simpler rule with their consequent; adds `improvement`.

        `db` is the data that was mined: a simpler rule counts whether or not it is among these.
        """
        from rulemine.analysis.improvement import improving

        return improving(self, db)

    def evaluate(self, held_out: Data) -> Rules:
        """Add `held_out_matches`, `_count`, `_confidence`, `_lift` and `_p_holm`, from unmined baskets."""
        from rulemine.analysis.baskets import evaluate

        return evaluate(self, held_out)

    def recommend(self, basket: Iterable[Hashable], n: int = 5, *, by: str = "confidence") -> pd.DataFrame:
        """Up to `n` items that the basket lacks, each with the best rule that suggests it, best first."""
        from rulemine.analysis.baskets import recommend

        return recommend(self, basket, n, by)

    def labels(self) -> list[str]:
        """Each rule as text."""
        left, right = self.sides(lambda sets: (self.origin.label(sets[i]) for i in range(len(sets))))
        return (left + " → " + right).tolist()

    def _title(self) -> str:
        part = f" (of {self.n_mined:,} mined)" if self.n_mined > len(self) else ""
        return f"{plural(len(self), 'rule')}{part} {self.origin}"

    def _written(self, rows: ndarray) -> dict[str, Iterable]:
        some, added = self[rows], [name for name in SHOWN_COLUMNS if name in self.columns]
        values = {
            name: [f"{p:.2g}" for p in some.measure(name)] if name == "p_holm" else some.measure(name).round(3)
            for name in ("count", "confidence", "lift", *added)
        }
        return {"rule": some.labels(), **values}

    def _arrays(self) -> list[ndarray]:
        left, whole = self.antecedent.sets(), self.whole.sets()
        return [left.starts, left.codes, whole.starts, whole.codes, self.counts]
