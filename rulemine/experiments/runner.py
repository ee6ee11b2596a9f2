"""Give each point its record: the saved one while that is valid, and otherwise a new measurement."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rulemine.experiments import store
from rulemine.experiments.panels import Panel, Place
from rulemine.experiments.points import Curve, fingerprint, point, short_hash
from rulemine.experiments.settings import Settings
from rulemine.experiments.store import Record
from rulemine.experiments.timing import REPEAT_UNDER
from rulemine.experiments.worker import Bench

if TYPE_CHECKING:
    from rulemine.experiments.remote import Cluster

UNFINISHED = ("time limit", "memory limit")


class Mismatch(RuntimeError):
    """Two algorithms, or two variants of one, gave different results on the same input."""


class Runner:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings, self.folder = settings, folder
        self.fingerprint, self.origin = cache(fingerprint), cache(store.origin)
        self.bench = _bench(settings)
        self.measured = 0

    def close(self) -> None:
        self.bench.close()

    def spread(self, panels: list[Panel], curves: tuple[Curve, ...]) -> None:
        """On a cluster, measure several curves at once. `run` then finds their points saved, and compares them."""
        if self.bench.size > 1:
            threads = ThreadPoolExecutor(self.bench.size)
            try:
                for job in as_completed([threads.submit(list, self.run(p, (c,))) for p in panels for c in curves]):
                    job.result()
            finally:
                threads.shutdown(wait=False, cancel_futures=True)

    def run(self, panel: Panel, curves: tuple[Curve, ...]) -> Iterator[tuple[Place, Curve, Record]]:
        """Go from easy to hard, the curves in turn. Each stops after its first unfinished point."""
        stopped: dict[str, Record] = {}
        for place in panel.places:
            records = {c.label: stopped.get(c.label) or self._record(c, place) for c in curves}
            _check_agreement(records, place)
            for curve in curves:
                record = records[curve.label]
                if record["status"] in UNFINISHED:
                    stopped[curve.label] = {"status": "not tried", "stopped_after": record["stopped_after"]}
                yield place, curve, record

    def _record(self, curve: Curve, place: Place) -> Record:
        identity = point(curve, place.data.content, place.count)
        file = self.folder / "points" / f"{curve.algorithm.rpartition(':')[2]}-{short_hash(identity)}.json"
        saved = store.load(file)
        if self.settings.profile == "recorded":
            return saved or {"status": "not recorded"}
        conditions = {"fingerprint": self.fingerprint(curve.algorithm), **self.bench.environment}
        if saved and conditions.items() <= saved.items() and self._suffices(saved):
            return saved
        limits = {"time_limit": self.settings.time_limit, "memory_limit": self.settings.memory_limit}
        measurement = self.bench.measure({**identity, "repeats": self.settings.repeats}, place.data.db, limits)
        record = {"point": identity, **measurement, **limits, **conditions, **self.origin()}
        self.measured += 1
        store.save(file, record)
        outcome = f"{record['runs'][-1]['total']:.3g} s" if record["runs"] else record["status"]
        print(f"{place.data.label}, count {place.count}, {curve.label}: {outcome}\n", end="", file=sys.stderr)
        return record

    def _suffices(self, saved: Record) -> bool:
        if saved["status"] == "time limit":
            return saved["time_limit"] >= self.settings.time_limit
        if saved["status"] == "memory limit":
            return saved["memory_limit"] >= self.settings.memory_limit
        return len(saved["runs"]) >= self.settings.repeats or saved["runs"][-1]["total"] >= REPEAT_UNDER


def _bench(settings: Settings) -> "Bench | Cluster":
    if settings.scheduler is None:
        return Bench()
    from rulemine.experiments.remote import Cluster  # Dask is optional

    return Cluster(settings.scheduler)


def _check_agreement(records: dict[str, Record], place: Place) -> None:
    first: dict[str, tuple[str, str]] = {}
    for label, record in records.items():
        for part, digest in record.get("digests", {}).items():
            other, expected = first.setdefault(part, (label, digest))
            if digest != expected:
                raise Mismatch(f"{label} and {other} differ in {part}: {place.data.label}, count {place.count}")
