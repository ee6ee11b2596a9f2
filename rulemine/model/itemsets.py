"""Frequent itemsets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd
from numpy import ndarray

from rulemine.model.items import plural
from rulemine.model.result import Origin, Result
from rulemine.model.sets import Sets
from rulemine.model.sorting import sort_sets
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
    target: str = "frequent"  #: or "closed", "maximal" or "generators"
    complete: bool = True  #: False if `max_length`, `include` or `top_k` may have left some out

    @classmethod
    def unlisted(cls, n: int, listing: Callable[[], tuple[Sets, ndarray]], **fields: Any) -> Itemsets:
        """`n` itemsets that `listing` spells out, in any order, when they are first read."""
        itemsets = cls.__new__(cls)
        vars(itemsets).update(fields, _unlisted=(n, listing))
        return itemsets

    def __getattr__(self, name: str) -> Any:
        if name not in ("sets", "counts") or "_unlisted" not in vars(self):
            raise AttributeError(f"'Itemsets' object has no attribute {name!r}")
        spelled = self._unlisted[1]()
        vars(self)["_unlisted"] = len(self), lambda: spelled  # frees the compact form before the sort
        self.sets, self.counts = in_order(*spelled)
        del vars(self)["_unlisted"]
        return vars(self)[name]

    def __len__(self) -> int:
        return self._unlisted[0] if "_unlisted" in vars(self) else len(self.counts)

    def with_subsets(self) -> Itemsets:
        """Frequent itemsets among which every subset is counted too, as rules need; closed sets give them all."""
        from rulemine.engine import with_subsets

        return self if self.target == "frequent" and self.complete else with_subsets(self)

    def to_frame(self) -> pd.DataFrame:
        """Columns `support`, `itemsets` (frozensets) and `count`."""
        itemsets = self.sets.frozensets(self.origin.items)
        return pd.DataFrame({"support": self.counts / self.origin.n_rows, "itemsets": itemsets, "count": self.counts})

    def rules(self, *, min_confidence: float, single_head: bool = False, **controls: Unpack[Controls]) -> Rules:
        """The rules that reach `min_confidence`; see `rm.generate_rules`."""
        from rulemine.algorithms.rules import generate_rules

        return generate_rules(self, min_confidence=min_confidence, single_head=single_head, **controls)

    def _title(self) -> str:
        noun = {"frequent": "itemset", "generators": "generator"}.get(self.target, f"{self.target} itemset")
        return f"{plural(len(self), noun)} {self.origin}" + ("" if self.complete else ", within the limits given")

    def _written(self, rows: ndarray) -> dict[str, Iterable]:
        counts = self.counts[rows]
        itemsets = [self.origin.label(self.sets[i]) for i in rows]
        return {"itemset": itemsets, "count": counts, "support": (counts / self.origin.n_rows).round(4)}

    def _arrays(self) -> list[ndarray]:
        return [self.sets.starts, self.sets.codes, self.counts]


def in_order(sets: Sets, counts: ndarray) -> tuple[Sets, ndarray]:
    """Different sets and their counts, in the order of every result."""
    order = sort_sets(sets.starts, sets.codes, by_size=True)[0]
    return sets.take(order), counts[order]
