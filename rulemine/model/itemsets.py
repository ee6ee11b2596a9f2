"""Frequent itemsets."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import pandas as pd
from numpy import ndarray

from rulemine.model.items import plural
from rulemine.model.result import Origin, Result
from rulemine.model.sets import Sets
from rulemine.model.stats import Stats

if TYPE_CHECKING:
    from rulemine.model.rules import Rules
    from rulemine.model.run import Controls


@dataclass(eq=False, repr=False)
class Itemsets(Result):
    """Itemsets with their counts, by size and then in item order. The empty set is never listed."""

    sets: Sets
    counts: ndarray
    origin: Origin
    stats: Stats

    def to_frame(self) -> pd.DataFrame:
        """Columns `support`, `itemsets` (frozensets) and `count`."""
        itemsets = self.sets.frozensets(self.origin.items)
        return pd.DataFrame({"support": self.counts / self.origin.n_rows, "itemsets": itemsets, "count": self.counts})

    def rules(self, *, min_confidence: float, single_head: bool = False, **controls: Unpack[Controls]) -> Rules:
        """The rules that reach `min_confidence`; see `rm.generate_rules`."""
        from rulemine.algorithms.rules import generate_rules

        return generate_rules(self, min_confidence=min_confidence, single_head=single_head, **controls)

    def _title(self) -> str:
        return f"{plural(len(self), 'itemset')} {self.origin}"

    def _written(self, rows: ndarray) -> dict[str, Iterable]:
        counts = self.counts[rows]
        itemsets = [self.origin.label(self.sets[i]) for i in rows]
        return {"itemset": itemsets, "count": counts, "support": (counts / self.origin.n_rows).round(4)}

    def _arrays(self) -> list[ndarray]:
        return [self.sets.starts, self.sets.codes, self.counts]
