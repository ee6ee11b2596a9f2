"""The depth-first search under one first item, for all four targets.

A node is an itemset: its rows are a mask, and its tail is the items that may still join it, rarest first. An
item in every row of a node is *perfect*: it is set aside and never searched. The items before a node's own in
its ancestors' tails are *earlier*: sets that hold one of them are found elsewhere.
"""

from typing import NamedTuple

from numpy import ndarray

from rulemine.engine.bitsets import covers, intersect, weight
from rulemine.kernels import inner
from rulemine.structures.patterns import COUNT, SIZE, add_pattern

TARGETS = ("frequent", "closed", "maximal", "generators")
FREQUENT, CLOSED, MAXIMAL, GENERATORS = range(4)
TOO_MANY = 1 << 61  #: a count of results that stands for any larger one

# A frame holds the node of one depth: its tail's START and END in `tails`, the NEXT child and where to STOP,
# its FIRST and own (NODE) rows in the table, how many PERFECT items its path has, and the results found BEFORE it.
START, END, NEXT, STOP, FIRST, NODE, PERFECT, BEFORE = range(8)


class Goal(NamedTuple):
    """What to look for."""

    target: int
    min_count: int
    max_length: int
    keep: bool  #: False to count the results only


class Space(NamedTuple):
    """The bitsets of one search, and its stack."""

    bits: ndarray
    shifts: ndarray
    names: ndarray  #: the code of each bitset's item
    masks: ndarray
    frames: ndarray
    perfect: ndarray


@inner
def search(goal: Goal, space: Space, tails: ndarray, table: ndarray, depth: int, n: int, found: int) -> tuple:
    """Go on from `depth` for a moment, or until the `table` of n patterns or `tails` may overflow.

    Returns (depth, n, found, rows wanted in the table, work done). The depth is -1 at the end.
    """
    target, min_count, max_length, keep = goal
    bits, shifts, names, masks, frames, perfect = space
    closing, work = target in (CLOSED, MAXIMAL), 0
    sets_aside = target != FREQUENT or keep or max_length >= TOO_MANY
    while depth >= 0 and work < 2_000_000:
        if frames[depth, NEXT] == frames[depth, STOP]:  # leave the node
            first = frames[depth, FIRST]
            while keep and target == FREQUENT and depth and frames[depth, PERFECT] > frames[depth - 1, PERFECT]:
                if 2 * n - first > len(table):
                    return depth, n, found, 2 * n - first, work
                frames[depth, PERFECT] -= 1
                for pattern in range(first, n):  # a perfect item goes with every set found under the node
                    if table[pattern, SIZE] < max_length:
                        add_pattern(table, n, pattern, names[perfect[frames[depth, PERFECT]]], table[pattern, COUNT])
                        n, found = n + 1, found + 1
            if not keep or found == frames[depth, BEFORE]:
                n = first
            depth -= 1
            continue
        at, end = frames[depth, NEXT], frames[depth, END]
        n_perfect, parent = frames[depth, PERFECT], frames[depth, NODE]
        if n + len(names) > len(table) or end + len(names) > len(tails):
            return depth, n, found, n + len(names), work
        frames[depth, NEXT] += 1
        item, count, size, top = tails[at, 0], tails[at, 1], table[parent, SIZE] + 1, end
        work += (end - at + 8) * (len(shifts) + 8)
        intersect(masks, depth + 1, depth, bits, item)
        if closing and has_earlier(space, tails, depth, count, True):
            continue
        for q in range(at + 1, end if closing or size < max_length else 0):  # the new tail
            other, both = tails[q, 0], weight(masks, depth + 1, bits, tails[q, 0], shifts)
            if both == count and sets_aside:
                perfect[n_perfect] = other
                n_perfect += 1
            elif both >= min_count and (target != GENERATORS or both < tails[q, 1]):
                j, top = top, top + 1
                while j > end and tails[j - 1, 1] > both:
                    tails[j, 0], tails[j, 1] = tails[j - 1, 0], tails[j - 1, 1]
                    j -= 1
                tails[j, 0], tails[j, 1] = other, both
        whole = with_whole_tail(space, tails, depth, end, top) if target == MAXIMAL and top > end else 0
        if whole >= min_count:
            for q in range(end, top):  # the node and all its tail are frequent together: no other set here is maximal
                intersect(masks, depth + 1, depth + 1, bits, tails[q, 0])
                perfect[n_perfect] = tails[q, 0]
                n_perfect += 1
            count, top = whole, end
        n_own = n_perfect - frames[depth, PERFECT] if closing else 0
        if size + n_own > max_length:
            continue
        is_result = target != MAXIMAL or (top == end and not has_earlier(space, tails, depth, min_count, False))
        depth += 1
        frames[depth, FIRST], frames[depth, BEFORE], frames[depth, PERFECT] = n, found, n_perfect
        for p in range(n_perfect - n_own, n_perfect):  # a closed set takes in its perfect items
            add_pattern(table, n, parent, names[perfect[p]], 0)
            parent, n = n, n + 1
        add_pattern(table, n, parent, names[item], count * is_result)
        frames[depth, NODE], n = n, n + 1
        frames[depth, START], frames[depth, NEXT], frames[depth, STOP], frames[depth, END] = end, end, top, top
        found = min(found + (is_result << (min(n_perfect, 61) if target == FREQUENT and not keep else 0)), TOO_MANY)
    return depth, n, found, 0, work


@inner
def has_earlier(space: Space, tails: ndarray, depth: int, count: int, in_all: bool) -> bool:
    """Whether an earlier item is in `count` rows of the child being made; `in_all` if that is all its rows."""
    for d in range(depth, -1, -1):
        for q in range(space.frames[d, START], space.frames[d, NEXT] - 1):
            if tails[q, 1] < count:
                continue
            if in_all:
                if covers(space.masks, depth + 1, space.bits, tails[q, 0]):
                    return True
            elif weight(space.masks, depth + 1, space.bits, tails[q, 0], space.shifts) >= count:
                return True
    return False


@inner
def with_whole_tail(space: Space, tails: ndarray, depth: int, start: int, stop: int) -> int:
    """The count of the child being made together with all the items of its tail."""
    for q in range(start, stop):
        intersect(space.masks, depth + 2, depth + 1 + (q > start), space.bits, tails[q, 0])
    return weight(space.masks, depth + 2, space.bits, tails[start, 0], space.shifts)
