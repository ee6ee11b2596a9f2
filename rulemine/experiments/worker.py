"""Start the measuring process, watch its clock and its memory, and stop it at a limit."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

import psutil

from rulemine.experiments.settings import MB
from rulemine.experiments.store import Record, environment
from rulemine.model.transactions import Transactions
from rulemine.readers import write_fimi

POLL = 0.01  # seconds between two looks at the memory
GROWTH = 32 * MB  # a process that keeps more than this from earlier points would blur the next peak


class Bench:
    """This machine as a place to measure: the data as files, and a `Worker` that is replaced when it is spent."""

    size = 1  #: points at a time

    def __init__(self) -> None:
        self.environment = environment()
        self.scratch = TemporaryDirectory(prefix="rulemine-")
        self.worker: Worker | None = None

    def file(self, request: Record) -> Path:
        return Path(self.scratch.name, f"{request['data']}.dat")

    def measure(self, request: Record, db: Transactions | None, limits: Record) -> Record:
        path = self.file(request)
        if not path.exists() and db is not None:
            write_fimi(db, path)
        if self.worker and not self.worker.is_fit_for(str(path)):
            self.worker.stop()
            self.worker = None
        if not self.worker:
            self.worker = Worker()
            if self.worker.compiled:  # the compiler's memory would count in every peak
                self.worker.stop()
                self.worker = Worker()
        return self.worker.measure({**request, "path": str(path)}, **limits)

    def close(self) -> None:
        if self.worker:
            self.worker.stop()
        self.scratch.cleanup()


class Worker:
    """One process, with its kernels loaded, that measures point after point until it is stopped."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", "from rulemine.experiments.timing import serve; serve()"]
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        variables.pop("MALLOC_TRIM_THRESHOLD_", None)  # Dask sets it for its workers, and it slows allocation
        self.child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", env=variables
        )
        self.messages: queue.SimpleQueue[Record] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        ready = self.messages.get()
        if ready["event"] != "ready":
            raise RuntimeError("the measuring process did not start; its error is on standard error")
        self.process = psutil.Process(ready["pid"])  # on Windows the child is only a launcher
        self.empty = self.loaded = self.resting = ready["rss"]
        self.path, self.compiled = "", ready["compiled"]

    def _listen(self) -> None:
        with cast(IO[str], self.child.stdout) as lines:
            for line in lines:
                if line.endswith("\n"):
                    self.messages.put(json.loads(line))
        self.messages.put({"event": "died", "rss": 0})

    def is_fit_for(self, path: str) -> bool:
        allowed = (self.loaded if path == self.path else self.empty) + GROWTH
        return self.child.poll() is None and self.resting <= allowed

    def measure(self, request: Record, time_limit: float, memory_limit: float) -> Record:
        """Run one point. The limits apply to the timed calls, not to loading data or checking results."""
        print(json.dumps(request), file=self.child.stdin, flush=True)
        runs: list[Record] = []
        started, peak = None, 0
        while True:
            message = self._next_message()
            event = message["event"]
            if event == "started":
                started = time.monotonic()
                if request["path"] != self.path:
                    self.path, self.loaded = request["path"], message["rss"]
            elapsed = 0.0 if started is None else time.monotonic() - started
            if started is not None:
                peak = max(peak, message["rss"])
            if event == "finished":
                runs = [*runs, message["seconds"]][-request["repeats"] :]
                started, elapsed = None, runs[-1]["total"]
            if event == "done":
                self.resting = message["rss"]
                return {"status": "done", "runs": runs, "peak_mb": round(peak / MB), **message["outcome"]}
            # When the system runs short of memory before our limit, it kills the process that has swollen.
            killed = event == "died" and self.child.wait() == -9 and peak > 2 * self.loaded
            no_memory = killed or event == "memory limit" or peak > memory_limit * MB
            if no_memory or elapsed > time_limit:
                self.stop()
                status = "memory limit" if no_memory else "time limit"
                seconds = round(min(elapsed, time_limit), 7)
                return {"status": status, "runs": [], "stopped_after": seconds, "peak_mb": round(peak / MB)}
            if event in ("died", "failed"):
                cause = message.get("error") or f"its process ended with code {self.child.returncode}"
                raise RuntimeError(f"{request['algorithm']} failed at count {request['count']}: {cause}")

    def _next_message(self) -> Record:
        with contextlib.suppress(queue.Empty):
            return self.messages.get(timeout=POLL)
        with contextlib.suppress(psutil.NoSuchProcess):
            return {"event": "running", "rss": self.process.memory_info().rss}
        return {"event": "died", "rss": 0}

    def stop(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            self.process.kill()
        with contextlib.suppress(OSError):
            cast(IO[str], self.child.stdin).close()
        self.child.wait()
