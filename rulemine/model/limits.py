"""Refusing work that would not fit, before it takes the interpreter down."""

from functools import lru_cache
from time import monotonic

import psutil

MAX_RESULTS = 20_000_000


class LimitExceeded(RuntimeError):
    """A result would pass `max_results`, or would not fit in memory. The message says what to change."""


def free_memory() -> int:
    """The bytes that are free, as of the last moment: asking takes longer than mining a small table."""
    return _free_at(int(20 * monotonic()))


@lru_cache(1)
def _free_at(moment: int) -> int:
    return psutil.virtual_memory().available


def check_memory(n_bytes: int, what: str) -> None:
    """Raise `LimitExceeded` unless `n_bytes` more would fit, with as much again to work in."""
    if n_bytes > 50_000_000 and 2 * n_bytes > (free := free_memory()):
        raise LimitExceeded(
            f"{what} would need over {2 * n_bytes // 10**6:,} MB of memory and {free // 10**6:,} are free. "
            "Raise the threshold, or use fewer items or rows."
        )
