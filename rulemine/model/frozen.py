"""Sets of codes as Python frozensets. On a large result this takes longer than mining it."""

import gc
from collections.abc import Hashable, Sequence
from itertools import islice, repeat
from operator import or_

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.limits import check_memory
from rulemine.model.progress import slices


def frozensets(starts: ndarray, codes: ndarray, items: Sequence[Hashable]) -> ndarray:
    """An object array with a frozenset of items for each `codes[starts[i]:starts[i + 1]]`.

    Where every set is an earlier one plus an item, as frequent sets are, a union makes it sooner and smaller.
    """
    n = len(starts) - 1
    check_memory(220 * n + 50 * len(codes), f"{n:,} Python sets")
    names, prefix, made = np.fromiter(items, object, len(items)), np.zeros(n, np.int64), [frozenset[Hashable]()]
    if grows := n > len(items) and _find_prefixes(starts, codes, prefix):
        names = np.fromiter(map(frozenset, zip(items)), object, len(items))
    collecting = gc.isenabled()
    gc.disable()  # it would walk the new sets again and again, which takes longer than making them
    try:
        for start, stop in slices(n, "Making Python sets"):
            ends = starts[start : stop + 1]
            if grows:
                made += map(or_, map(made.__getitem__, prefix[start:stop].tolist()), names[codes[ends[1:] - 1]])
            else:
                flat = iter(names[codes[ends[0] : ends[-1]]].tolist())
                made += map(frozenset, map(islice, repeat(flat), np.diff(ends).tolist()))
        return np.fromiter(made, object, n + 1)[1:]
    finally:
        if collecting:
            gc.enable()


@inner
def _find_prefixes(starts: ndarray, codes: ndarray, prefix: ndarray) -> bool:
    """Note where each set stands without its last item, counting from 1, if those come earlier and in order."""
    at = 0
    for i in range(len(prefix)):
        size = starts[i + 1] - starts[i] - 1
        while size > 0 and not prefix[i]:
            if at == i:
                return False
            j = 0 if starts[at + 1] - starts[at] == size else size + 1
            while j < size and codes[starts[at] + j] == codes[starts[i] + j]:
                j += 1
            prefix[i], at = (at + 1, at) if j == size else (0, at + 1)
        if size < 0:
            return False
    return True
