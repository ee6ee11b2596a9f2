"""Compiling the inner loops with Numba."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import pandas as pd
from numba.core import event, serialize
from numba.extending import is_jitted


class Announcer(event.Listener):
    """Explains the wait, the first time that a process has to compile one of our kernels."""

    said = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.said and compiling.data["dispatcher"].py_func.__module__.startswith("rulemine."):
            self.said = True
            print("rulemine is compiling its inner loops. This takes some seconds, once.", file=sys.stderr)

    def on_end(self, compiling: event.Event) -> None:
        """There is nothing more to say."""


event.register("numba:compile", Announcer())

# Numba calls this Python function whenever a kernel returns an array, and an interrupt that lands inside it comes
# out as a SystemError. A cache answers without running any Python, so the interrupt waits until the kernel is back.
serialize._numba_unpickle = cache(serialize._numba_unpickle)


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile `function` on first use and keep the machine code on disk.

    Numba recompiles a kernel when its own file changes, but not when a kernel that it calls from another
    file does. Naming the cached code after those files too means that edited code is the code that runs.
    """
    imported = [k.py_func for k in function.__globals__.values() if is_jitted(k)]
    digest = hashlib.sha256()
    for callee in imported:
        if callee.__module__ != function.__module__:
            digest.update(Path(callee.__code__.co_filename).read_bytes() + callee.__qualname__.encode())
    function.__qualname__ += "_" + digest.hexdigest()[:8]
    compiled = numba.njit(nogil=True, **options)(function)
    with suppress(RuntimeError):  # no folder is writable: compile in each process
        compiled.enable_caching()
    return compiled


def inner(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that makes no arrays. It is inlined, and spared the reference counting that would double its time."""
    return kernel(function, _nrt=False, forceinline=True)


def compile_all() -> None:
    """Compile every kernel, or load it from disk, by running each algorithm on a tiny input."""
    import rulemine as rm
    from rulemine.model.sets import Sets
    from rulemine.readers import parse_fimi

    db = parse_fimi(b"1 3 4\n2 3 5\n1 2 3 5\n2 5\n1 2 3 5\n")
    for miner in (rm.ais, rm.fpgrowth, rm.close, rm.aclose, rm.titanic):
        miner(db, min_count=2, progress=False)
    rm.apriori(db, min_count=2, progress=False).rules(min_confidence=0.5, progress=False).test().to_frame()
    rm.prince(db, min_count=2, progress=False).approximate_basis(reduced=False, progress=False).to_frame()
    rm.mine_lattice(db, min_count=2, progress=False)
    rm.mine([[item] for item in range(99)], min_count=1, progress=False)  # too sparse to share bitsets
    Sets.of([range(99)] * 2).distinct()  # too long for one sort key
    parse_fimi(b"words")
    for order in ("C", "F"):
        rm.Transactions.from_matrix(np.ones((2, 2), order=order))
    rm.Transactions.from_frame(pd.DataFrame([[1, 2]]), basket=0, item=1)
