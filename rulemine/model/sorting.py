"""Sorting many sets, and the items within one."""

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.progress import slices


def sort_sets(starts: ndarray, codes: ndarray, by_size: bool) -> tuple[ndarray, ndarray]:
    """The order of a dictionary, within each size if `by_size`; and along it, which sets differ from the last.

    NumPy sorts one number for each set, made of its size, its first items and its position. Sets that tie
    there are sorted on from the first item that the number had no room for.
    """
    n = len(starts) - 1
    used = np.zeros(codes.max(initial=0) + 1, np.int64)
    count_codes(codes, used)
    digit, position_bits, longest = np.cumsum(used > 0), n.bit_length(), int(np.diff(starts).max(initial=0))
    base, depth = int(digit[-1]) + 1, 0
    while depth < longest and (longest + 1 if by_size else 1) * base ** (depth + 1) < 1 << 63 - position_bits:
        depth += 1
    keys = np.empty(n, np.int64)
    for start, stop in slices(n):
        _keys(starts, codes, digit, depth, by_size, position_bits, keys, start, stop)
    keys.sort()
    order, differs = keys & (1 << position_bits) - 1, np.diff(keys >> position_bits, prepend=-1) != 0
    if depth < longest:
        ties = np.diff(~differs, append=False).nonzero()[0].reshape(-1, 2)
        stack, top = np.empty((n + 1, 3), np.int64), len(ties)
        stack[:top, :2], stack[:top, 2] = ties + [0, 1], depth
        while top:
            top = _sort_some(starts, codes, order, differs, stack, top)
    return order, differs


@inner
def sort_range(values: ndarray, start: int, stop: int) -> None:
    """Shell's sort of `values[start:stop]`: most of these are a few items long and nearly in order."""
    gap = 1
    while gap < (stop - start) // 9:
        gap = 3 * gap + 1
    while gap:
        for i in range(start + gap, stop):
            value, j = values[i], i
            while j >= start + gap and values[j - gap] > value:
                values[j] = values[j - gap]
                j -= gap
            values[j] = value
        gap //= 3


@inner
def sort_shuffled(values: ndarray, start: int, stop: int) -> None:
    """Like `sort_range`, for values in no order. A few are sorted sooner with no branch to guess."""
    if stop - start > 32:
        sort_range(values, start, stop)
        return
    for i in range(np.uint64(start + 1), np.uint64(stop)):
        value = values[i]
        for j in range(np.uint64(start), i):
            values[j], value = min(values[j], value), max(values[j], value)
        values[i] = value


@inner
def _keys(
    starts: ndarray,
    codes: ndarray,
    digit: ndarray,
    depth: int,
    by_size: bool,
    shift: int,
    keys: ndarray,
    start: int,
    stop: int,
) -> None:
    for i in range(start, stop):
        key = (starts[i + 1] - starts[i]) * by_size
        for j in range(starts[i], starts[i] + depth):
            key = key * (digit[-1] + 1) + (digit[codes[j]] if j < starts[i + 1] else 0)
        keys[i] = key << shift | i


@inner
def _sort_some(starts: ndarray, codes: ndarray, order: ndarray, differs: ndarray, stack: ndarray, top: int) -> int:
    """A moment of multikey quicksort (Bentley and Sedgewick, 1997). `stack` holds (low, high, depth)."""
    work = 0
    while top and work < 4_000_000:
        top -= 1
        low, high, depth = stack[top, 0], stack[top, 1], stack[top, 2]
        differs[low] = True
        if high - low == 1:
            continue
        work += high - low
        s = order[low + work * 40503 // 7 % (high - low)]  # a scattered choice of pivot
        pivot = codes[starts[s] + depth] if starts[s] + depth < starts[s + 1] else -1
        less, i, more = low, low, high
        while i < more:
            s = order[i]
            code = codes[starts[s] + depth] if starts[s] + depth < starts[s + 1] else -1
            if code > pivot:
                more -= 1
                order[i], order[more] = order[more], s
            else:
                if code < pivot:
                    order[i], order[less] = order[less], s
                    less += 1
                i += 1
        for a, b, d in ((more, high, depth), (less, more if pivot >= 0 else less, depth + 1), (low, less, depth)):
            if a < b:
                stack[top, 0], stack[top, 1], stack[top, 2] = a, b, d
                top += 1
    return top


@inner
def count_codes(codes: ndarray, counts: ndarray) -> None:
    """Add one to the count of each code."""
    for code in codes:
        counts[np.uint32(code)] += 1
