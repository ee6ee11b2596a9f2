"""One search for each frequent item, as first item, shared out among threads."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from rulemine.engine.bitsets import gather, occurrences, project, to_bitsets
from rulemine.engine.search import BEFORE, CLOSED, END, FIRST, MAXIMAL, NEXT, STOP, TOO_MANY, Goal, Space, search
from rulemine.engine.threads import Crew
from rulemine.instructions import fetch_add
from rulemine.kernels import kernel
from rulemine.model.sets import Sets, offsets

TAKEN, DONE, FOUND, HALT = range(4)  #: what the threads share


class Prepared(NamedTuple):
    """Merged rows of frequent items, numbered by rising count, with either their bitsets or their occurrences."""

    starts: ndarray
    codes: ndarray
    weights: ndarray
    names: ndarray
    counts: ndarray
    first: ndarray
    rows: ndarray
    bits: ndarray
    shifts: ndarray


def prepare(sets: Sets, names: ndarray, counts: ndarray) -> Prepared:
    """Make rows ready for a search over the items `names`, in that order."""
    rank = np.full(len(counts), -1, np.int32)
    rank[names] = np.arange(len(names))
    starts, codes, weights = project(
        sets.starts, sets.codes, np.ones(len(sets), np.int64), rank, np.empty_like(sets.codes)
    )
    first = offsets(Sets(starts, codes).tally(len(names)))
    if shares_bitsets(len(starts), len(names), len(codes)):
        rows, (bits, shifts) = codes[:0], to_bitsets(starts, codes, weights, len(names))
    else:
        rows, bits, shifts = np.empty_like(codes), np.empty((0, 0), np.int64), np.empty(0, np.int64)
        occurrences(starts, codes, first, rows)
    return Prepared(starts, codes, weights, names, counts[names], first, rows, bits, shifts)


def shares_bitsets(n_rows: int, n_items: int, n_codes: int) -> bool:
    """One set of bitsets serves every task if they are short, and pairing them costs less than projecting rows."""
    n_words = n_rows // 64 + 1
    return n_words <= 1024 and n_items**2 * n_words <= 16 * n_codes**2 / n_rows


def run_tasks(crew: Crew, data: Prepared, goal: Goal, n_tasks: int, limit: int) -> tuple[int, Sequence[ndarray]]:
    """The number of results and their tables of patterns. Stops early once there are more than `limit`."""
    if len(data.bits):  # a small search is over before threads could start: try for a third of a millisecond
        table, n = work(data, goal, n_tasks, limit, 4_000_000, shared := np.zeros(4, np.int64))
        if not shared[HALT]:
            return n, [table]
    shared = np.zeros(4, np.int64)
    calls = [partial(work, data, goal, n_tasks, limit, TOO_MANY, shared)] * max(1, min(crew.threads, n_tasks))
    try:
        tables, found = zip(*crew.gather("searching", calls, n_tasks, lambda: shared.item(DONE)), strict=True)
    finally:
        shared[HALT] = 1
    return sum(found), tables


@kernel
def work(data: Prepared, goal: Goal, n_tasks: int, limit: int, budget: int, shared: ndarray) -> tuple[ndarray, int]:
    """Take tasks until none is left or the `budget` of work is spent. Returns (patterns, number of results)."""
    n_items = len(data.names)
    table, tails = np.zeros((1024, 4), np.int32), np.empty((2 * n_items, 2), np.int32)
    tally, new_code = np.zeros(n_items, np.int64), np.full(n_items, -1, np.int32)
    touched, n, found = np.empty(n_items + 1, np.int32), np.int64(1), np.int64(0)
    while not fetch_add(shared, HALT, 0):
        task = fetch_add(shared, TAKEN, 1)
        if task >= n_tasks:
            break
        if len(data.bits):
            bits, shifts, names, at = data.bits, data.shifts, data.names, task
            for i in range(n_items):
                tails[i, 0], tails[i, 1] = i, data.counts[i]
        else:
            bits, shifts, names, at = projection(data, goal, task, tails, tally, new_code, touched)
        masks, frames = np.empty((len(names) - at + 2, len(shifts)), np.int64), np.zeros((len(names) + 1, 8), np.int64)
        for w in range(len(shifts)):
            masks[0, w] = -1
        frames[0, NEXT], frames[0, STOP], frames[0, END], frames[0, FIRST] = at, at + 1, len(names), n
        space, depth = Space(bits, shifts, names, masks, frames, np.empty(len(names), np.int32)), np.int64(0)
        frames[0, BEFORE] = found
        while depth >= 0 and not fetch_add(shared, HALT, 0):
            before = found
            depth, n, found, wanted, spent = search(goal, space, tails, table, depth, n, found)
            budget -= spent + 8 * wanted
            if fetch_add(shared, FOUND, found - before) + found - before > limit or found == TOO_MANY or budget < 0:
                shared[HALT] = 1
            elif wanted > len(table):
                table = longer(table, n, wanted)
            elif wanted:
                tails = longer(tails, len(tails), len(tails) + len(names))
        fetch_add(shared, DONE, 1)
    return table[:n], int(found)


@kernel
def projection(
    data: Prepared, goal: Goal, task: int, tails: ndarray, tally: ndarray, new_code: ndarray, touched: ndarray
) -> tuple[ndarray, ndarray, ndarray, int]:
    """The bitsets, over the rows of the task's item, of the items that are frequent there.

    Fills `tails` with the earlier ones (if the target needs them), the task's own, then the later ones.
    Returns (bits, shifts, names, the position of the task's item). The last three arguments are working space.
    """
    rows, closing = data.rows[data.first[task] : data.first[task + 1]], goal.target in (CLOSED, MAXIMAL)
    starts, codes, weights = gather(data.starts, data.codes, data.weights, rows, 0 if closing else task)
    n_touched = 0
    for r, weight in enumerate(weights):
        for j in range(np.uint64(starts[r]), np.uint64(starts[r + 1])):
            code = np.uint32(codes[j])
            touched[np.uint64(n_touched)] = code
            n_touched += tally[code] == 0
            tally[code] += weight
    names, n, at = np.empty(n_touched, np.int32), 0, 0
    for side in range(-1 if closing else 0, 2):
        for code in touched[:n_touched]:
            if tally[code] >= goal.min_count and int(code > task) - int(code < task) == side:
                names[n], new_code[code], at = data.names[code], n, n if side == 0 else at
                tails[n, 0], tails[n, 1] = n, data.counts[code] if side == 1 else tally[code]
                n += 1
    if at == n - 1 and (at == 0 or goal.target != MAXIMAL):  # with no tail, the counts decide alone
        weights = weights[:0]
    starts, codes, weights = project(starts, codes, weights, new_code, codes)
    for code in touched[:n_touched]:
        tally[code], new_code[code] = 0, -1
    bits, shifts = to_bitsets(starts, codes, weights, np.int64(n))
    return bits, shifts, names[:n], at


@kernel
def longer(array: ndarray, n: int, length: int) -> ndarray:
    """The first n rows in an array with room for `length`, and then some."""
    copy = np.empty((length + len(array), array.shape[1]), np.int32)
    source, target = array.reshape(-1), copy.reshape(-1)
    for i in range(n * array.shape[1]):
        target[i] = source[i]
    return copy
