"""Rows as bits: merging equal rows, turning them into one bitset an item, and counting."""

from typing import Any

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner, intrinsic, kernel
from rulemine.structures.hashing import MIX, new_slots


@intrinsic
def popcount(context: Any, word: Any) -> Any:
    """The number of ones in a word. LLVM vectorises it."""
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])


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
def project(starts: ndarray, codes: ndarray, weights: ndarray, rows: ndarray, new_code: ndarray) -> tuple:
    """Some rows with their items renumbered, or dropped for -1, and merged if equal: (starts, codes, weights)."""
    size = 0
    for r in rows:
        size += starts[r + 1] - starts[r]
    ends, kept = np.zeros(len(rows) + 1, np.int64), np.empty(size, np.int32)
    merged, slots, n = np.empty(len(rows), np.int64), new_slots(len(rows)), 0
    for r in rows:
        first = end = ends[n]
        for j in range(np.uint64(starts[r]), np.uint64(starts[r + 1])):
            code = new_code[np.uint32(codes[j])]
            kept[np.uint64(end)] = code
            end += code >= 0
        digest = 0
        for j in range(np.uint64(first), np.uint64(end)):
            digest = digest * 1_000_003 + kept[j] + 1
        slot = (digest * MIX >> 32) & (len(slots) - 1)
        while slots[slot] and not same(kept, ends[slots[slot] - 1], ends[slots[slot]], kept, first, end):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot]:
            merged[slots[slot] - 1] += weights[r]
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
def occurrences(starts: ndarray, codes: ndarray, first: ndarray) -> ndarray:
    """The rows that hold each item: those of item i are at `first[i]` up to `first[i + 1]`."""
    rows, at = np.empty(len(codes), np.int32), first.copy()
    for r in range(len(starts) - 1):
        for code in codes[starts[r] : starts[r + 1]]:
            rows[at[code]] = r
            at[code] += 1
    return rows
