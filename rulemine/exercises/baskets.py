"""The small tables that exercises are set on, and what the real algorithms do with them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from random import Random
from typing import Any, TypeVar

from rulemine.structures.levels import Level

T = TypeVar("T")


class Unfit(Exception):
    """This table would make a poor exercise."""


def need(*conditions: object) -> None:
    if not all(conditions):
        raise Unfit


def word(itemset: Iterable[str]) -> str:
    return "".join(sorted(itemset)) or "∅"


class Baskets:
    """A few rows of letters, with a threshold."""

    def __init__(self, rows: Iterable[frozenset], min_count: int = 2, luck: float = 0) -> None:
        self.rows, self.min_count, self.luck = list(rows), min_count, luck
        self.items = sorted(frozenset().union(*self.rows))

    @classmethod
    def drawn(cls, random: Random, n_rows: int, letters: str) -> "Baskets":
        """Only `random()` is called, since Python promises its sequence in every version."""
        chances, rows = {x: 0.25 + 0.6 * random.random() for x in letters}, list[frozenset]()
        while len(rows) < n_rows:
            rows += filter(None, [frozenset(x for x in letters if random.random() < chances[x])])
        return cls(rows, luck=random.random())

    def pick(self, choices: Sequence[T]) -> T:
        need(choices)
        return choices[int(self.luck * len(choices))]

    def count(self, itemset: Iterable[str]) -> int:
        return sum(map(frozenset(itemset).issubset, self.rows))

    def rare(self, itemset: Iterable[str]) -> bool:
        return self.count(itemset) < self.min_count

    def closure(self, itemset: frozenset) -> frozenset:
        return frozenset(self.items).intersection(*(row for row in self.rows if itemset <= row))

    def idle(self, itemset: frozenset) -> list[str]:
        """The items whose removal leaves the count as it is. A generator has none."""
        return [x for x in sorted(itemset) if self.count(itemset - {x}) == self.count(itemset)]

    def sets(self, *sizes: int) -> list[frozenset]:
        """All the sets of these sizes, or of any size."""
        return [frozenset(c) for k in sizes or range(len(self.items) + 1) for c in combinations(self.items, k)]

    def frequent(self, *sizes: int) -> dict[frozenset, int]:
        return {s: self.count(s) for s in self.sets(*sizes) if not self.rare(s)}

    def generators(self, *sizes: int) -> dict[frozenset, int]:
        return {s: n for s, n in self.frequent(*sizes).items() if not self.idle(s)}

    def candidates(self, *sizes: int) -> dict[frozenset, int]:
        """The sets whose direct subsets are all frequent generators."""
        generators = self.generators()
        return {s: self.count(s) for s in self.sets(*sizes) if all(s - {x} in generators for x in s)}

    def run(self, algorithm: Callable[..., Any], **options: Any) -> Any:
        return algorithm(self.rows, min_count=self.min_count, progress=False, **options)

    def events(self, algorithm: Callable[..., Any], *names: str) -> list[dict[str, Any]]:
        """The facts of each event with one of these names that a real run reports."""
        log: list[dict[str, Any]] = []
        self.run(algorithm, recorder=lambda event, **facts: log.extend([facts] * (event in names)))
        return log

    def counted(self, algorithm: Callable[..., Any], *sizes: int) -> dict[frozenset, int]:
        """The candidates that a real run counts, of these sizes or of any."""
        levels = [facts["candidates"] for facts in self.events(algorithm, "filtered", "classified")]
        return {s: n for level in levels if not sizes or level.size in sizes for s, n in self.level(level).items()}

    def level(self, level: Level) -> dict[frozenset, int]:
        return dict(zip(map(self.decode, level.sets), level.counts.tolist(), strict=True))

    def decode(self, codes: Iterable[int]) -> frozenset:
        return frozenset(self.items[code] for code in codes)
