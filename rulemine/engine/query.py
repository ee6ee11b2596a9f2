"""A question to the fast miner: a target and constraints, to be answered at any threshold."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from rulemine.engine.lookup import least_subset_counts
from rulemine.engine.search import GENERATORS, TARGETS, TOO_MANY, Goal
from rulemine.engine.tasks import prepare, run_tasks
from rulemine.engine.threads import Crew
from rulemine.model.items import codes_of
from rulemine.model.limits import MAX_RESULTS, LimitExceeded, free_memory
from rulemine.model.sets import Sets
from rulemine.model.thresholds import whole_number
from rulemine.model.transactions import Transactions
from rulemine.structures.patterns import spell


class Answer(NamedTuple):
    """How many sets there are, and a call that spells them out, in no order, with their counts."""

    n: int
    listing: Callable[[], tuple[Sets, ndarray]]


class Query:
    """See `rm.mine` for the arguments."""

    def __init__(
        self,
        crew: Crew,
        db: Transactions,
        target: str,
        max_length: int | None = None,
        include: Iterable[Hashable] = (),
        exclude: Iterable[Hashable] = (),
    ) -> None:
        if target not in TARGETS:
            raise ValueError(f"target is one of {', '.join(TARGETS)}, not {target!r}.")
        self.crew, self.db, self.target = crew, db, TARGETS.index(target)
        self.max_length = TOO_MANY if max_length is None else whole_number("max_length", max_length)
        self.include, excluded = np.array(codes_of(db.items, include), int), codes_of(db.items, exclude)
        if both := set(self.include.tolist()).intersection(excluded):
            raise ValueError(f"{db.label(sorted(both))} cannot be both included and excluded.")
        if len(self.include) > self.max_length:
            raise ValueError(f"include names {len(self.include)} items, and max_length is only {max_length}.")
        self.rows, self.counts = db.rows, db.counts.copy()
        if self.target == GENERATORS:
            self.counts[db.counts == len(db)] = 0  # an item in every row adds nothing to any set
        elif len(self.include):
            self.rows = db.rows.take(self._with_included(db.rows))
            self.counts = self.rows.tally(len(db.items))
        self.counts[excluded] = 0

    def answer(self, min_count: int, limit: int | None, *, keep: bool = True, max_length: int = TOO_MANY) -> Answer:
        """Search at a threshold. Past `limit` results it gives up, and the answer's `n` only says so."""
        max_length, limit = min(max_length, self.max_length), TOO_MANY if limit is None else limit
        if self.target != GENERATORS:
            return self._search(Goal(self.target, min_count, max_length, keep), self.include, limit)
        # The search skips most sets that are no generators; the rest show by a subset with the same count.
        most = min(2 * max(limit, MAX_RESULTS), TOO_MANY)
        tried = self._search(Goal(GENERATORS, min_count, max_length, True), self.include[:0], most)
        if tried.n > most:
            raise LimitExceeded(f"There are over {most:,} candidate generators. Raise the threshold or max_results.")
        sets, counts = tried.listing()
        kept = np.flatnonzero(counts < least_subset_counts(self.crew, sets, counts, len(self.db)))
        if len(self.include):
            kept = np.intersect1d(kept, self._with_included(sets))
        return Answer(len(kept), partial(_chosen, sets, counts, kept))

    def _search(self, goal: Goal, include: ndarray, limit: int) -> Answer:
        """Included items are in every row here. One is the only first item; the others are added afterwards."""
        frequent = self.counts >= goal.min_count
        frequent[include] = False
        names = np.flatnonzero(frequent)
        names = np.concatenate([include[:1], names[np.argsort(self.counts[names], kind="stable")]]).astype(np.int32)
        n_tasks = int(len(self.rows) >= goal.min_count) if len(include) else len(names)
        if goal.max_length < TOO_MANY:
            goal = goal._replace(max_length=goal.max_length - len(include[1:]))
        job = partial(prepare, self.rows, names, self.counts)
        data = self.crew.gather("merging rows", [job])[0] if len(self.rows.codes) > 5_000_000 else job()
        n, tables = run_tasks(self.crew, data, goal, n_tasks, min(limit, fitting := _fitting(goal)))
        if fitting < n <= limit or n >= TOO_MANY:
            raise LimitExceeded(f"There are too many sets to {'hold' if goal.keep else 'count'}. Raise the threshold.")
        return Answer(n, partial(spell, tables, include[1:].tolist()))

    def _with_included(self, sets: Sets) -> ndarray:
        """The numbers of the sets that hold every included item."""
        wanted = np.isin(np.arange(len(self.db.items)), self.include)
        return np.flatnonzero(sets.only(wanted).sizes == len(self.include))


def _fitting(goal: Goal) -> int:
    """How many results there is memory for, while their tables grow by doubling."""
    return min(free_memory() // 200, 1 << 29) if goal.keep else TOO_MANY


def _chosen(sets: Sets, counts: ndarray, which: ndarray) -> tuple[Sets, ndarray]:
    return sets.take(which), counts[which]
