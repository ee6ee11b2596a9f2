"""Give each point its record: the saved one while that is valid, and otherwise a new measurement."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from rulemine.experiments import store
from rulemine.experiments.panels import Panel, Place
from rulemine.experiments.points import Curve, fingerprint, point, short_hash
from rulemine.experiments.settings import Settings
from rulemine.experiments.store import Record
from rulemine.experiments.timing import REPEAT_UNDER
from rulemine.experiments.worker import Worker
from rulemine.readers import write_fimi

UNFINISHED = ("time limit", "memory limit")


class Mismatch(RuntimeError):
    """Two algorithms, or two variants of one, gave different results on the same input."""


class Runner:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings, self.folder = settings, folder
        self.environment = store.environment()
        self.fingerprint, self.origin = cache(fingerprint), cache(store.origin)
        self.scratch = TemporaryDirectory(prefix="rulemine-")
        self.worker: Worker | None = None
        self.measured = 0

    def close(self) -> None:
        if self.worker:
            self.worker.stop()
        self.scratch.cleanup()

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
        conditions = {"fingerprint": self.fingerprint(curve.algorithm), **self.environment}
        if saved and conditions.items() <= saved.items() and self._suffices(saved):
            return saved
        limits = {"time_limit": self.settings.time_limit, "memory_limit": self.settings.memory_limit}
        record = {"point": identity, **self._measure(identity, place), **limits, **conditions, **self.origin()}
        store.save(file, record)
        outcome = f"{record['runs'][-1]['total']:.3g} s" if record["runs"] else record["status"]
        print(f"{place.data.label}, count {place.count}, {curve.label}: {outcome}", file=sys.stderr)
        return record

    def _suffices(self, saved: Record) -> bool:
        if saved["status"] == "time limit":
            return saved["time_limit"] >= self.settings.time_limit
        if saved["status"] == "memory limit":
            return saved["memory_limit"] >= self.settings.memory_limit
        return len(saved["runs"]) >= self.settings.repeats or saved["runs"][-1]["total"] >= REPEAT_UNDER

    def _measure(self, identity: Record, place: Place) -> Record:
        path = Path(self.scratch.name, f"{place.data.content}.dat")
        if not path.exists() and place.data.db is not None:
            write_fimi(place.data.db, path)
        if self.worker and not self.worker.is_fit_for(str(path)):
            self.worker.stop()
            self.worker = None
        if not self.worker:
            self.worker = Worker()
            if self.worker.compiled:  # the compiler's memory would count in every peak
                self.worker.stop()
                self.worker = Worker()
        self.measured += 1
        request = {**identity, "path": str(path), "repeats": self.settings.repeats}
        return self.worker.measure(request, self.settings.time_limit, self.settings.memory_limit)


def _check_agreement(records: dict[str, Record], place: Place) -> None:
    first: dict[str, tuple[str, str]] = {}
    for label, record in records.items():
        for part, digest in record.get("digests", {}).items():
            other, expected = first.setdefault(part, (label, digest))
            if digest != expected:
                raise Mismatch(f"{label} and {other} differ in {part}: {place.data.label}, count {place.count}")
