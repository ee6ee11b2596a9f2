"""Closed sets with their minimal generators."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Unpack

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.model.holders import Holders
from rulemine.model.items import are_letters, plural
from rulemine.model.itemsets import Itemsets
from rulemine.model.result import Origin, Result
from rulemine.model.rules import Rules
from rulemine.model.run import Controls, Mining
from rulemine.model.sets import Sets, offsets
from rulemine.model.stats import Stats


@dataclass(eq=False, repr=False)
class Classes(Result):
    """Equivalence classes: each is a closed set, its generators and their common count.

    Classes are ordered by the size of the closed set and then in item order, so the bottom class, whose
    generator is empty, is always number 0. Generators are ordered likewise.
    """

    closed: Sets
    counts: ndarray
    generators: Sets
    class_of: ndarray  #: for each generator, the number of its class
    origin: Origin
    stats: Stats

    def to_frame(self) -> pd.DataFrame:
        """Columns `support`, `itemsets` (closed sets), `count` and `generators` (tuples of frozensets)."""
        starts, members = self.members
        flat = self.generators.frozensets(self.origin.items)[members].tolist()
        return pd.DataFrame(
            {
                "support": self.counts / self.origin.n_rows,
                "itemsets": self.closed.frozensets(self.origin.items),
                "count": self.counts,
                "generators": [tuple(flat[a:b]) for a, b in pairwise(starts.tolist())],
            }
        )

    def closure(self, itemset: Iterable[Hashable]) -> frozenset:
        """The closed set of a frequent itemset, found without the data."""
        return frozenset(self.origin.items[code] for code in self.closed[self._class(itemset)])

    def count(self, itemset: Iterable[Hashable]) -> int:
        """The number of rows that hold a frequent itemset, found without the data."""
        return int(self.counts[self._class(itemset)])

    def support(self, itemset: Iterable[Hashable]) -> float:
        """The fraction of the rows that hold a frequent itemset, found without the data."""
        return self.count(itemset) / self.origin.n_rows

    def itemsets(self) -> Itemsets:
        """All the frequent itemsets with their counts, found without the data."""
        from rulemine.engine import expand

        return expand(self.closed, self.counts, self.origin)

    def rules(self, *, min_confidence: float, single_head: bool = False, **controls: Unpack[Controls]) -> Rules:
        """The ordinary rules that reach `min_confidence`, found without the data; see `rm.generate_rules`."""
        return self.itemsets().rules(min_confidence=min_confidence, single_head=single_head, **controls)

    @cached_property
    def members(self) -> tuple[ndarray, ndarray]:
        """(starts, numbers): class `c` has the generators `numbers[starts[c]:starts[c + 1]]`."""
        return offsets(np.bincount(self.class_of)), np.argsort(self.class_of, kind="stable")

    def counts_of(self, sets: Sets) -> ndarray:
        """The counts of some frequent sets."""
        return self.counts[self._holders.closures(sets)]

    def _class(self, itemset: Iterable[Hashable]) -> int:
        if isinstance(itemset, str) and not are_letters(self.origin.items):
            raise TypeError(f"A string is not an itemset: write {{{itemset!r}}}.")
        try:
            codes = {self._code_of[item] for item in itemset}
        except KeyError as error:
            raise ValueError(f"{error} is not an item of the data.") from None
        found = self._holders.closures(Sets.of([codes]))[0]
        if found < 0 or (codes and self.counts[found] < self.origin.min_count):
            raise ValueError(
                f"{self.origin.label(sorted(codes))} is not frequent: fewer than {self.origin.min_count} "
                "rows hold it, and the classes do not say how many."
            )
        return int(found)

    @cached_property
    def _code_of(self) -> dict[Hashable, int]:
        return {item: code for code, item in enumerate(self.origin.items)}

    @cached_property
    def _holders(self) -> Holders:
        return Holders(self.closed, self.counts, len(self.origin.items))

    def _title(self) -> str:
        return f"{plural(len(self), 'class')} with {plural(len(self.generators), 'generator')}, {self.origin}"

    def _written(self, rows: ndarray) -> dict[str, Iterable]:
        label, (starts, members) = self.origin.label, self.members
        return {
            "closed set": [label(self.closed[c]) for c in rows],
            "generators": [
                ", ".join(label(self.generators[g]) for g in members[starts[c] : starts[c + 1]]) for c in rows
            ],
            "count": self.counts[rows],
        }

    def _arrays(self) -> list[ndarray]:
        closed, generators = self.closed, self.generators
        return [closed.starts, closed.codes, self.counts, generators.starts, generators.codes, self.class_of]


def group_by_closure(
    generators: Sets, counts: ndarray, closures: Sets, run: Mining, which: ndarray | slice = slice(None)
) -> Classes:
    """The classes of some generators, whose closures are `closures[which]`."""
    closed, place = closures.distinct()
    class_of = place[which]
    class_counts = np.empty(len(closed), np.int64)
    class_counts[class_of] = counts
    run.expect(len(generators), "generators")
    return Classes(closed, class_counts, generators, class_of, run.origin, run.finish())
