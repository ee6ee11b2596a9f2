"""Sets in a prefix tree: which of them a row holds, and what they say about a union's support."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner, kernel


class PrefixTree(NamedTuple):
    """A node is the set of items on its path. Node 0 is the empty set; the rest follow level by level."""

    item: ndarray  #: the last item of each node
    first: ndarray  #: the children of node v, in item order, are `first[v]` up to `first[v + 1]`


def prefix_tree(levels: Sequence[ndarray]) -> PrefixTree:
    """The tree of sorted matrices of 1, 2, 3… items a row. Each set's prefix must be in the level before."""
    item, first, above, base = [np.zeros(1, np.int32)], [], np.empty((1, 0), np.int32), 1
    for sets in levels:
        item.append(sets[:, -1])
        first.append(_first_children(above, sets, base))
        above, base = sets, base + len(sets)
    first.append(np.full(len(above) + 1, base, np.uint32))
    return PrefixTree(np.concatenate(item).view(np.uint32), np.concatenate(first))


def tree_leading_to(sets: ndarray) -> PrefixTree:
    """The tree of one sorted matrix of sets and their prefixes. The sets are its last nodes."""
    levels = [sets]
    while levels[-1].shape[1] > 1:
        levels.append(_prefixes(levels[-1]))
    return prefix_tree(levels[::-1])


@inner
def search(items: ndarray, low: int, high: int, item: int) -> int:
    """Where `item` is in the sorted `items[low:high]`, or -1."""
    end = high
    while low < high:
        middle = (low + high) // 2
        if items[middle] < item:
            low = middle + 1
        else:
            high = middle
    return low if low < end and items[low] == item else -1


@inner
def child(tree: PrefixTree, node: int, item: int) -> int:
    """The child of `node` that adds `item`, or -1."""
    return search(tree.item, np.int64(tree.first[node]), np.int64(tree.first[node + 1]), item)


@inner
def subset(tree: PrefixTree, row: ndarray, present: ndarray, found: ndarray) -> int:
    """List in `found`, in rising order, the nodes that lie inside `row`, and return how many there are.

    `present` is working space, one zero for each item.
    """
    item, first = tree
    for x in row:
        present[x] = 1
    found[0], n, done = 0, 1, 0
    while done < n and first[found[done]] < len(item):  # beyond that point there are only leaves
        node = np.int64(found[done])
        done += 1
        if first[node + 1] - first[node] <= 8 * len(row):  # few children: try each of them
            for c in range(first[node], first[node + 1]):
                found[n] = c
                n += present[item[c]]
        else:  # many children: look for each later item of the row
            for x in row:
                if node == 0 or x > item[node]:
                    match = child(tree, node, x)
                    if match >= 0:
                        found[n] = match
                        n += 1
    for x in row:
        present[x] = 0
    return n


@inner
def least_count(tree: PrefixTree, counts: ndarray, union: ndarray, size: int, floor: int, path: ndarray) -> int:
    """The least count among the nodes inside `union[:size]`, or the first one met that is below `floor`.

    If the tree holds the frequent generators and the negative border, that least count is the union's own
    when the union is frequent, and is below the threshold when it is not. `path` is working space.
    """
    least, node, i, depth = counts[0], np.int64(0), 0, 0
    while True:
        if i < size and tree.first[node] < tree.first[node + 1]:
            below = child(tree, node, union[i])
            i += 1
            if below >= 0:
                least = min(least, counts[below])
                if least < floor:
                    return least
                path[depth, 0], path[depth, 1] = node, i
                node, depth = below, depth + 1
        elif depth > 0:
            depth -= 1
            node, i = path[depth, 0], path[depth, 1]
        else:
            return least


@inner
def unite(a: ndarray, b: ndarray, union: ndarray) -> int:
    """Write the union of two sorted sets into `union`, and return its size."""
    i = j = n = 0
    while i < len(a) or j < len(b):
        union[n] = a[i] if j == len(b) or (i < len(a) and a[i] < b[j]) else b[j]
        i += i < len(a) and a[i] == union[n]
        j += j < len(b) and b[j] == union[n]
        n += 1
    return n


@inner
def _same_start(a: ndarray, i: int, b: ndarray, j: int, size: int) -> bool:
    """Whether `a[i]` and `b[j]` agree in their first `size` items."""
    while size > 0 and a[i, size - 1] == b[j, size - 1]:
        size -= 1
    return size == 0


@kernel
def _first_children(parents: ndarray, children: ndarray, base: int) -> ndarray:
    first, c = np.empty(len(parents), np.uint32), 0
    for p in range(len(parents)):
        first[p] = base + c
        while c < len(children) and _same_start(parents, p, children, c, parents.shape[1]):
            c += 1
    return first


@kernel
def _prefixes(sets: ndarray) -> ndarray:
    size, n = sets.shape[1] - 1, 0
    prefixes = np.empty((len(sets), size), np.int32)
    for i in range(len(sets)):
        if i == 0 or not _same_start(sets, i - 1, sets, i, size):
            for j in range(size):
                prefixes[n, j] = sets[i, j]
            n += 1
    return prefixes[:n]
