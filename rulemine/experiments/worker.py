"""Start the measuring process, watch its clock and its memory, and stop it at a limit."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
import time
from typing import IO, cast

import psutil

from rulemine.experiments.settings import MB
from rulemine.experiments.store import Record

POLL = 0.01  # seconds between two looks at the memory
GROWTH = 32 * MB  # a process that keeps more than this from earlier points would blur the next peak


class Worker:
    """One process, with its kernels loaded, that measures point after point until it is stopped."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", "from rulemine.experiments.timing import serve; serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self.child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", env=environment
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
