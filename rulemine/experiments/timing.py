"""The measuring process: it reads requests from stdin and reports on stdout, one JSON object a line."""

import gc
import json
import os
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import psutil
from numba.core.event import install_recorder

import rulemine as rm
from rulemine.experiments.catalogue import FOUR, THREE
from rulemine.experiments.points import hash_arrays, miner
from rulemine.experiments.store import Record
from rulemine.readers import FimiFile, parse_fimi

REPEAT_UNDER = 5.0  # seconds; a slower point is run once
WARM_UP_UNDER = 1.0  # seconds; a faster point is run once more, and its first, cold run is dropped

_read = lru_cache(maxsize=1)(FimiFile.read)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # an interrupt is the parent's to handle
    channel, sys.stdout = sys.stdout, sys.stderr

    def report(event: str, **fields: Any) -> None:
        message = {"event": event, "rss": psutil.Process().memory_info().rss, **fields}
        print(json.dumps(message), file=channel, flush=True)

    with install_recorder("numba:compile") as compilations:
        small = rm.datasets.load("mushroom")[:400]
        parse_fimi(b"1 2")
        for curve in FOUR + THREE:  # loads every kernel that the experiments time
            miner(curve.algorithm)(small, min_count=240)
    gc.freeze()  # collections between repeats then pass over the libraries' objects
    requests: queue.SimpleQueue[Record] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    report("ready", pid=os.getpid(), compiled=bool(compilations.buffer))
    while True:
        try:
            outcome = _measure(requests.get(), report)
        except (MemoryError, rm.LimitExceeded):
            report("memory limit")
        except Exception:
            report("failed", error=traceback.format_exc())
        else:
            report("done", outcome=outcome)


def _listen(requests: queue.SimpleQueue[Record]) -> None:
    """Pass requests on. stdin closes when the parent ends, however it ends, and this process goes with it."""
    for line in sys.stdin:
        requests.put(json.loads(line))
    os._exit(0)


def _measure(request: Record, report: Callable[..., None]) -> Record:
    mine, options = miner(request["algorithm"]), request["options"]
    file = FimiFile(request["path"], blank_lines="keep")
    data = file if request["from_file"] else _read(file)
    for number in range(request["repeats"] + (request["repeats"] > 1)):  # the parent keeps the last `repeats`
        result: Any = None
        gc.collect()
        report("started")
        start = time.perf_counter()
        result = mine(data, min_count=request["count"], max_results=None, progress=False, **options)
        seconds = {"total": time.perf_counter() - start, **result.stats.seconds}
        report("finished", seconds={step: round(value, 7) for step, value in seconds.items()})
        if seconds["total"] >= (REPEAT_UNDER if number + 1 < request["repeats"] else WARM_UP_UNDER):
            break
    return {"work": result.stats.work(), **_describe(result, request)}


def _describe(result: Any, request: Record) -> Record:
    """The result's sizes, and a digest of each part that another algorithm or variant must agree on."""
    if isinstance(result, rm.Itemsets):
        sizes = {"itemsets": len(result), "longest": int(result.sets.sizes.max(initial=0))}
        digests = {"itemsets": result.digest()}
    else:
        sizes = {"classes": len(result), "generators": len(result.generators)}
        digests = {"classes": result.digest()}
    if isinstance(result, rm.Lattice):
        exact, approximate = result.exact_basis(), result.approximate_basis()
        sizes |= {"edges": len(result.edges), "exact": len(exact), "approximate": len(approximate)}
        digests["edges"] = hash_arrays(result.edges)
        # A basis is pairs of rows of the classes, digested above; spelling it out can take gigabytes.
        for name, basis in {"exact": exact, f"approximate at {result.min_confidence:g}": approximate}.items():
            digests[name] = hash_arrays(basis.antecedent.rows, basis.whole.rows)
    if request["rules_at"] is not None:
        rules = result.rules(min_confidence=request["rules_at"])
        sizes["rules"], digests[f"rules at {request['rules_at']:g}"] = len(rules), rules.digest()
    return {"sizes": sizes, "digests": {part: digest[:16] for part, digest in digests.items()}}
