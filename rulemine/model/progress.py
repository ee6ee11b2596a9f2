"""Long loops in short slices, so that they show progress and stop on an interrupt."""

from collections.abc import Iterator
from time import perf_counter

QUIET_SECONDS = 2.0
SLICE_SECONDS = 0.04


def slices(n: int, label: str = "", *, since: float | None = None, most: int = 1 << 20) -> Iterator[tuple[int, int]]:
    """Cover `range(n)` with (start, stop) pairs, sized so that the caller spends a moment on each.

    A bar with the `label`, if there is one, appears once the work begun at `since` has become long.
    """
    start, size, bar = 0, min(16, most), None
    began = last = perf_counter()
    try:
        while start < n:
            stop = min(start + size, n)
            yield start, stop
            now = perf_counter()
            size = max(1, min(most, 4 * size, int(size * SLICE_SECONDS / max(now - last, 1e-9))))
            if bar is not None:
                bar.update(stop - start)
            elif label and now - (since or began) > QUIET_SECONDS and now - began > QUIET_SECONDS / 10:
                from tqdm import tqdm

                bar = tqdm(total=n, initial=stop, desc=label, leave=False, unit="", unit_scale=True)
            start, last = stop, now
    finally:
        if bar is not None:
            bar.close()
