"""Measure points on the workers of a Dask cluster, each of which keeps a `Bench` like the local one."""

import json
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from rulemine.cluster import distributed
from rulemine.experiments import store
from rulemine.experiments.points import fingerprint
from rulemine.experiments.store import Record
from rulemine.experiments.worker import Bench
from rulemine.model.transactions import Transactions

PATIENCE = 60  # seconds to wait for a first worker


class Cluster:
    """Stands in for a `Bench`. Only the commonest kind of worker is used, so that all timings can be compared."""

    def __init__(self, address: str) -> None:
        self.client = distributed.Client(address, set_as_default=False)
        self.run_id, self.closed = uuid4().hex, False
        self.busy: list[str] = []
        self.choosing = threading.Lock()
        kinds = Counter(sorted(json.dumps(kind) for kind in self._workers().values()))
        kind, self.size = kinds.most_common(1)[0]
        self.environment: Record = json.loads(kind)
        if len(kinds) > 1:
            print(f"The workers differ, so {self.size} of {kinds.total()} are used: {kind}", file=sys.stderr)

    def measure(self, request: Record, db: Transactions | None, limits: Record) -> Record:
        """Measure on a free worker. Dask gives the point to another if that one dies."""
        job = (self.run_id, self.environment, fingerprint(request["algorithm"]), json.dumps(request), limits)
        record, sent = None, None
        while record is None:
            with self._free_worker() as address:
                where = {"workers": [address], "allow_other_workers": True}
                record = self.client.submit(_measure, *job, sent, pure=False, **where).result()
            sent = db
        if self.closed:  # which killed the measuring process: that must not pass for a memory limit
            raise RuntimeError("the run was stopped")
        return record

    def close(self) -> None:
        self.closed = True
        with self.client:
            self.client.run(_release, self.run_id, on_error="ignore")

    def _workers(self) -> dict[str, Record]:
        self.client.wait_for_workers(1, timeout=PATIENCE)
        answers = self.client.run(store.environment, on_error="return")
        if workers := {address: kind for address, kind in answers.items() if isinstance(kind, dict)}:
            return workers
        raise RuntimeError(f"No worker can run rulemine; is it installed there? {answers}")

    @contextmanager
    def _free_worker(self) -> Iterator[str]:
        with self.choosing:
            alike = [address for address, kind in self._workers().items() if kind == self.environment]
            if not alike or self.closed:
                raise RuntimeError(f"No worker is left of the kind that began this run: {self.environment}")
            self.busy.append(address := min(alike, key=self.busy.count))
        try:
            yield address
        finally:
            self.busy.remove(address)


# On a worker: the bench of the latest run, and a lock, since a worker may have several threads and several clients.
_benches: dict[str, Bench] = {}
_one_at_a_time = threading.Lock()


def _measure(
    run_id: str, kind: Record, source: str, text: str, limits: Record, db: Transactions | None
) -> Record | None:
    """None if this worker is of another kind, or has yet to be sent the data."""
    request = json.loads(text)
    if store.environment() != kind:
        return None
    if fingerprint(request["algorithm"]) != source:
        raise RuntimeError(f"A worker has other source code for {request['algorithm']}; install the same everywhere.")
    with _one_at_a_time:
        if run_id not in _benches:
            _release(*_benches)
            _benches[run_id] = Bench()
        bench = _benches[run_id]
        return bench.measure(request, db, limits) if db is not None or bench.file(request).exists() else None


def _release(*run_ids: str) -> None:
    for run_id in run_ids:
        if bench := _benches.pop(run_id, None):
            bench.close()
