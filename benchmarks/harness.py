"""Timing one call in a process of its own, which can be stopped and whose peak memory is its own. Linux only."""

import gc
import json
import multiprocessing
import resource
import warnings
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import psutil

MEMORY = 14 << 30
COLD = 0.5  # seconds allowed to a first call for imports and fresh memory, and never counted in a bound


class Contender(NamedTuple):
    """`call()` is timed. `answer(result)` is not, and must be equal among the contenders of a cell."""

    name: str
    call: Callable[[], Any]
    answer: Callable[[Any], list[int]]


def measure(contender: Contender, limit: float) -> dict[str, Any]:
    """The best of up to 7 calls (fewer once they have taken 0.6 s), or why the first one did not end."""
    context = multiprocessing.get_context("fork")  # the inputs are prepared once, in the parent
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_child, args=(contender, theirs))
    process.start()
    theirs.close()
    try:
        if not ours.poll(limit + COLD):
            return {"seconds": limit, "stopped": "time"}
        ours.recv()
        return ours.recv()
    except EOFError:
        return {"seconds": None, "stopped": "memory or error"}
    finally:
        process.kill()
        process.join()


def _child(contender: Contender, pipe: Any) -> None:
    warnings.simplefilter("ignore")
    memory = psutil.Process().memory_info()
    resource.setrlimit(resource.RLIMIT_AS, (memory.vms + MEMORY, memory.vms + MEMORY))
    gc.freeze()  # the other contenders' inputs are not this one's to walk through
    times: list[float] = []
    while len(times) < 7 and sum(times) < 0.6:
        result = None
        began = perf_counter()
        try:
            result = contender.call()
        except MemoryError:
            return
        times.append(perf_counter() - began)
        if len(times) == 1:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - memory.rss
            pipe.send("in time")
    pipe.send({"seconds": min(times), "peak_mb": max(peak, 0) / 1e6, "answer": contender.answer(result)})


class Log:
    """Measurements in a file, one a line, so that a stopped benchmark goes on where it was."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self.path = path
        self.cells = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]

    def has(self, **key: Any) -> bool:
        return any(key.items() <= cell.items() for cell in self.cells)

    def add(self, cell: dict[str, Any]) -> None:
        self.cells.append(cell)
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(cell) + "\n")
