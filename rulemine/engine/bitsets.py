"""Rows as bits: merging equal rows, turning them into one bitset an item, and counting."""

import numpy as np
from numpy import ndarray

from rulemine.instructions import popcount, prefetch
from rulemine.kernels import inner, kernel
from rulemine.structures.hashing import MIX, new_slots


@inner
def weight(masks: ndarray, depth: int, bits: ndarray, item: int, shifts: ndarray) -> int:
    """The number of transactions in a mask that hold an item. A bit of word w stands for 2^shifts[w] of them."""
    total = 0
    for w in range(len(shifts)):
        total += popcount(masks[depth, w] & bits[item, w]) << (shifts[w] & 63)
    return total


@inner
def intersect(masks: ndarray, into: int, depth: int, bits: ndarray, item: int) -> None:
    """Make mask `into` the rows of mask `depth` that hold an item."""
    for w in range(masks.shape[1]):
        masks[into, w] = masks[depth, w] & bits[item, w]


@inner
def covers(masks: ndarray, depth: int, bits: ndarray, item: int) -> bool:
    """Whether every row of a mask holds an item."""
    w = 0
    while w < masks.shape[1] and not masks[depth, w] & ~bits[item, w]:
        w += 1
    return w == masks.shape[1]


@kernel
def gather(starts: ndarray, codes: ndarray, weights: ndarray, rows: ndarray, least: int) -> tuple:
    """Some rows side by side, without their items below `least`: (starts, codes, weights).

    The rows lie far apart in memory, so each is asked for a little before its turn.
    """
    ends, taken = np.zeros(len(rows) + 1, np.int64), np.empty(len(rows), np.int64)
    sources, size, end = np.empty((len(rows), 2), np.uint64), 0, 0
    for i, r in enumerate(rows):
        prefetch(starts, rows[min(i + 24, len(rows) - 1)])
        prefetch(weights, rows[min(i + 24, len(rows) - 1)])
        sources[i, 0], sources[i, 1], taken[i] = starts[r], starts[r + 1], weights[r]
        size += starts[r + 1] - starts[r]
    kept = np.empty(size, np.int32)
    for i in range(len(rows)):
        ahead = min(i + 12, len(rows) - 1)
        prefetch(codes, sources[ahead, 0])
        prefetch(codes, sources[ahead, 1])
        for j in range(sources[i, 0], sources[i, 1]):
            kept[np.uint64(end)] = code = codes[j]
            end += code >= least
        ends[i + 1] = end
    return ends, kept[:end], taken


@kernel
def project(starts: ndarray, codes: ndarray, weights: ndarray, new_code: ndarray, kept: ndarray) -> tuple:
    """Rows with their items renumbered, or dropped for -1, and equal ones merged: (starts, codes, weights).

    The new codes go into `kept`, which may be `codes`. Each slot remembers the last row that hashed to it, and
    there are no more slots than stay in the cache. So a few equal rows stay apart, which changes no count.
    """
    ends, merged = np.zeros(len(starts), np.int64), np.empty(len(weights), np.int64)
    slots, digests, n = new_slots(min(len(weights), 1 << 16)), np.empty(len(weights), np.int32), 0
    for r in range(len(weights)):
        first = end = ends[n]
        digest = 0
        for j in range(np.uint64(starts[r]), np.uint64(starts[r + 1])):
            kept[np.uint64(end)] = code = new_code[np.uint32(codes[j])]
            digest += (code + 1) * MIX ^ (code + 1) * MIX >> 29
            end += code >= 0
        slot = (digest * MIX >> 32) & (len(slots) - 1)
        twin, digests[n] = max(slots[slot] - 1, 0), digest
        if digests[twin] == digests[n] and n and same(kept, ends[twin], ends[twin + 1], kept, first, end):
            merged[twin] += weights[r]
        else:
            merged[n], ends[n + 1], slots[slot] = weights[r], end, n + 1
            n += 1
    return ends[: n + 1], kept[: ends[n]], merged[:n]


@inner
def same(a: ndarray, i: int, a_end: int, b: ndarray, j: int, b_end: int) -> bool:
    """Whether `a[i:a_end]` equals `b[j:b_end]`."""
    if a_end - i != b_end - j:
        return False
    different = 0
    for k in range(a_end - i):
        different |= a[np.uint64(i + k)] ^ b[np.uint64(j + k)]
    return different == 0


@kernel
def to_bitsets(starts: ndarray, codes: ndarray, weights: ndarray, n_items: int) -> tuple[ndarray, ndarray]:
    """(bits, shifts). A row of weight 5 gets a bit in a word of weight 1 and a bit in a word of weight 4."""
    at = np.zeros(65, np.int64)  # first how many rows have each power of two, then the next free bit for it
    for w in weights:
        while w:
            at[popcount((w & -w) - 1) + 1] += 1
            w &= w - 1
    for power in range(64):
        at[power + 1] = at[power] + (at[power + 1] + 63) // 64 * 64
    bits, shifts = np.zeros((n_items, at[64] // 64), np.int64), np.empty(at[64] // 64, np.int64)
    for r in range(len(weights)):
        w = weights[r]
        while w:
            power = popcount((w & -w) - 1)
            word, bit = np.uint64(at[power] >> 6), 1 << (at[power] & 63)
            shifts[word], at[power], w = power, at[power] + 1, w & (w - 1)
            for j in range(np.uint64(starts[r]), np.uint64(starts[r + 1])):
                bits[np.uint32(codes[j]), word] |= bit
    return bits, shifts


@kernel
def occurrences(starts: ndarray, codes: ndarray, first: ndarray, rows: ndarray) -> None:
    """List the `rows` that hold each item: those of item i go at `first[i]` up to `first[i + 1]`."""
    at = first.copy()
    for r in range(len(starts) - 1):
        for j in range(np.uint64(starts[r]), np.uint64(starts[r + 1])):
            code = np.uint32(codes[j])
            prefetch(rows, at[code] + 16)
            rows[np.uint64(at[code])] = r
            at[code] += 1
