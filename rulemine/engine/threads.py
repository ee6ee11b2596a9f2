"""Kernels on several threads, while the main one shows progress and listens for an interrupt."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from typing import Any

import numba

from rulemine.model.limits import LimitExceeded
from rulemine.model.progress import Progress
from rulemine.model.run import Run
from rulemine.model.thresholds import whole_number

CHUNK = 4096


class Crew:
    """The threads of one run."""

    def __init__(self, run: Run, threads: int | None) -> None:
        self.run = run
        self.threads = numba.config.NUMBA_NUM_THREADS if threads is None else whole_number("threads", threads)  # type: ignore[attr-defined]

    def gather(
        self, doing: str, calls: Sequence[Callable[[], Any]], total: int = 0, done: Callable[[], int] | None = None
    ) -> list[Any]:
        """The results of the calls. Progress is `done()` of `total`, or else the share of the calls that ended."""
        pool = ThreadPoolExecutor(self.threads)
        try:
            futures = [pool.submit(call) for call in calls]
            with closing(Progress(total or len(calls), self.run.label(doing), self.run.began)) as progress:
                while (state := wait(futures, 0.1, FIRST_EXCEPTION)).not_done:
                    for future in state.done:
                        future.result()
                    progress.reach(done() if done else len(state.done))
            return [future.result() for future in futures]
        except MemoryError:
            raise LimitExceeded(f"{self.run.name} ran out of memory while {doing}. Raise the threshold.") from None
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def over(self, doing: str, n: int, function: Callable[..., Any], *arguments: Any) -> list[Any]:
        """The results of `function(*arguments, start, stop)` for ranges that cover `range(n)`."""
        if n <= CHUNK // 8:
            return [function(*arguments, 0, n)]
        starts = range(0, n, CHUNK)
        return self.gather(doing, [partial(function, *arguments, start, min(start + CHUNK, n)) for start in starts])
