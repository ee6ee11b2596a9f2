"""What every algorithm carries along: its threshold, limits, counters and recorder."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, TypedDict

from rulemine.model.limits import MAX_RESULTS, LimitExceeded
from rulemine.model.progress import slices
from rulemine.model.result import Origin
from rulemine.model.stats import Stats
from rulemine.model.thresholds import support_threshold, whole_number
from rulemine.model.transactions import Data, Transactions

Recorder = Callable[..., None]
ADVICE = {
    "itemsets": "Raise the threshold, or mine closed sets, which lose nothing: rm.mine(..., target='closed')",
    "sets": "Raise the threshold, or give max_length",
    "generators": "Raise the threshold",
    "rules": "Raise min_confidence or the support threshold",
}


class Controls(TypedDict, total=False):
    """The options of every long call."""

    max_results: int | None  #: past this many results, raise LimitExceeded; None lifts the cap
    progress: bool  #: whether a long call shows a bar
    recorder: Recorder | None  #: called as `recorder(event, **facts)` at each step; `rm.trace` passes one


class Options(Controls, total=False):
    """The options of every miner."""

    item_order: Iterable[Hashable] | None  #: see `Transactions`


class Run:
    """One call of an algorithm."""

    def __init__(
        self,
        name: str,
        *,
        max_results: int | None = MAX_RESULTS,
        progress: bool = True,
        recorder: Recorder | None = None,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise TypeError(f"{name} has no option {', '.join(map(repr, unknown))}.")
        self.name, self.progress, self.recorder = name, progress, recorder
        self.max_results = None if max_results is None else whole_number("max_results", max_results)
        self.stats = Stats()
        self.began = perf_counter()
        self.n_found = 0

    def report(self, event: str, **facts: Any) -> None:
        """Tell the recorder, if there is one, what just happened."""
        if self.recorder:
            self.recorder(event, **facts)

    def slices(self, n: int, doing: str, most: int = 1 << 20) -> Iterator[tuple[int, int]]:
        """Ranges that cover `range(n)`: one number at a time for a recorder, otherwise a moment's worth."""
        return slices(n, self.label(doing), since=self.began, most=1 if self.recorder else most)

    def label(self, doing: str) -> str:
        """What a progress bar says; nothing if there is to be none."""
        return f"{self.name}: {doing}" if self.progress else ""

    def expect(self, number: int, what: str) -> None:
        """Refuse to go on if at least `number` results is too many."""
        if self.max_results is not None and number > self.max_results:
            raise LimitExceeded(
                f"{self.name} would find more than max_results={self.max_results:,} {what}. "
                f"{ADVICE[what]}; or raise max_results."
            )

    def tally(self, number: int, what: str) -> None:
        """Note that `number` more results were found, and refuse to go on if that is too many."""
        self.n_found += number
        self.expect(self.n_found, what)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Time a step of the algorithm. A step inside another is left out of the outer one's time."""
        seconds = self.stats.seconds
        began = perf_counter() - sum(seconds.values())
        yield
        seconds[name] = seconds.get(name, 0) + perf_counter() - sum(seconds.values()) - began

    def finish(self) -> Stats:
        """The counters. An algorithm that timed no step of its own is one step."""
        self.stats.seconds = self.stats.seconds or {self.name: perf_counter() - self.began}
        return self.stats


class Mining(Run):
    """One call of a miner, on `db` at `min_count`."""

    def __init__(
        self,
        name: str,
        data: Data,
        min_support: float | None,
        min_count: int | None,
        item_order: Iterable[Hashable] | None = None,
        **controls: Any,
    ) -> None:
        super().__init__(name, **controls)
        self.db = db = Transactions(data, item_order=item_order)
        if not len(db):
            raise ValueError("There are no transactions to mine.")
        self.min_count = support_threshold(min_support, min_count, len(db))
        self.origin = Origin(db.items, db.counts, len(db), self.min_count)
        self.report("start", run=self)
