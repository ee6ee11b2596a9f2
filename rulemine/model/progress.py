"""Long loops in short slices, so that they show progress and stop on an interrupt."""

from collections.abc import Iterator
from contextlib import closing
from time import perf_counter
from typing import Any

QUIET_SECONDS = 2.0
SLICE_SECONDS = 0.04
BAR = "{l_bar}{bar}| {elapsed}"


class Progress:
    """A bar with the `label`, if there is one, that appears once the work begun at `since` has become long."""

    def __init__(self, total: int, label: str, since: float | None = None) -> None:
        now = perf_counter()
        self.total, self.label = total, label
        self.shown_from = max((since or now) + QUIET_SECONDS, now + QUIET_SECONDS / 10)
        self.bar: Any = None

    def reach(self, done: int) -> None:
        if self.bar is not None:
            self.bar.update(done - self.bar.n)
        elif self.label and perf_counter() > self.shown_from:
            from tqdm import tqdm

            self.bar = tqdm(
                total=self.total, initial=done, desc=self.label, leave=False, mininterval=0.5, bar_format=BAR
            )

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


def slices(n: int, label: str = "", *, since: float | None = None, most: int = 1 << 20) -> Iterator[tuple[int, int]]:
    """Cover `range(n)` with (start, stop) pairs, sized so that the caller spends a moment on each."""
    start, size, last = 0, min(16, most), perf_counter()
    with closing(Progress(n, label, since)) as progress:
        while start < n:
            stop = min(start + size, n)
            yield start, stop
            now = perf_counter()
            size = max(1, min(most, 4 * size, int(size * SLICE_SECONDS / max(now - last, 1e-9))))
            progress.reach(stop)
            start, last = stop, now
