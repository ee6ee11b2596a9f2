"""The FP-tree (Han, Pei and Yin, 2000)."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner, kernel
from rulemine.model.limits import check_memory
from rulemine.model.run import Mining
from rulemine.model.sorting import sort_range
from rulemine.structures.hashing import COUNT, ITEM, PARENT, new_slots, slot_of
from rulemine.structures.rows import Rows

LINK = 3  #: a node's fourth column: the next node with the same item, or 0
HEAD, TAIL = (1, 3)  #: a header entry is (ITEM, HEAD, COUNT, TAIL): HEAD and TAIL are the ends of its node links


class FPTree(NamedTuple):
    """A header table and nodes, one a row. A node's ITEM is a row of the header; node 0 is the root."""

    header: ndarray
    nodes: ndarray


def build_tree(run: Mining, counts: ndarray, direction: int) -> FPTree:
    """The second scan: insert every transaction, given the items' counts."""
    header, rank = header_table(np.arange(len(counts), dtype=np.int32), counts, run.min_count, direction)
    room = int(counts[rank >= 0].sum()) + 1
    check_memory(32 * room, "The FP-tree")
    nodes, slots, n, rows = np.zeros((room, 4), np.int32), new_slots(room), 1, Rows.of(run.db)
    run.report("header", header=header)
    for start, stop in rows.scan(run, "building the tree"):
        starts, weights = rows.sets.starts[start : stop + 1], rows.weights[start:stop]
        n = insert_rows(header, nodes, slots, n, rank, starts, rows.sets.codes, weights)
        run.report("inserted", tree=FPTree(header, nodes[:n]), row=start)
    run.stats.tree_nodes = n - 1
    return FPTree(header, nodes[:n])


@kernel
def header_table(items: ndarray, counts: ndarray, min_count: int, direction: int) -> tuple[ndarray, ndarray]:
    """The frequent items by falling count (`direction` -1), and each item's rank there, or -1.

    Ties keep the order of `items`.
    """
    keys, n = np.empty(len(items), np.int64), 0
    for i in range(len(items)):
        if counts[i] >= min_count:
            keys[n] = direction * counts[i] * len(items) + i
            n += 1
    sort_range(keys, np.int64(0), n)
    header, rank = np.zeros((n, 4), np.int32), np.full(len(items), -1, np.int32)
    for r in range(n):
        i = keys[r] % len(items)
        header[r, ITEM], header[r, COUNT], rank[i] = items[i], counts[i], r
    return header, rank


@kernel
def insert_rows(
    header: ndarray,
    nodes: ndarray,
    slots: ndarray,
    n: int,
    rank: ndarray,
    starts: ndarray,
    codes: ndarray,
    weights: ndarray,
) -> int:
    """Insert each row's frequent items, in header order, into a tree of `n` nodes. Returns the new `n`."""
    path = np.empty(len(header), np.int64)
    for t in range(len(weights)):
        size = 0
        for code in codes[starts[t] : starts[t + 1]]:
            if rank[code] >= 0:
                path[size] = rank[code]
                size += 1
        sort_range(path, np.int64(0), size)
        node = 0
        for item in path[:size]:
            slot = slot_of(slots, nodes, node, item)
            if slots[slot] == 0:  # no child with this item: make one, and link it after its namesakes
                slots[slot], nodes[n, ITEM], nodes[n, PARENT] = n, item, node
                if header[item, HEAD] == 0:
                    header[item, HEAD] = n
                else:
                    nodes[header[item, TAIL], LINK] = n
                header[item, TAIL] = n
                n += 1
            node = slots[slot]
            nodes[node, COUNT] += weights[t]
    return n


@kernel
def conditional_base(header: ndarray, nodes: ndarray, item: int) -> tuple[ndarray, ndarray, ndarray]:
    """The path above each node of an item, weighted by that node's count, as (starts, items, weights)."""
    n_paths, size, node = 0, 0, header[item, HEAD]
    while node:  # follow the node links once to measure
        above = nodes[node, PARENT]
        while above:
            size, above = size + 1, nodes[above, PARENT]
        n_paths, node = n_paths + 1, nodes[node, LINK]
    starts, items, weights = (np.empty(n_paths + 1, np.int64), np.empty(size, np.int32), np.empty(n_paths, np.int64))
    starts[n_paths], node = size, header[item, HEAD]
    for p in range(n_paths - 1, -1, -1):  # and once to copy, filling the arrays from the end
        above = nodes[node, PARENT]
        while above:
            size -= 1
            items[size], above = nodes[above, ITEM], nodes[above, PARENT]
        starts[p], weights[p], node = size, nodes[node, COUNT], nodes[node, LINK]
    return starts, items, weights


@kernel
def conditional_tree(
    header: ndarray, item: int, starts: ndarray, items: ndarray, weights: ndarray, min_count: int, direction: int
) -> tuple[ndarray, ndarray]:
    """The FP-tree of an item's conditional base, as (header, nodes)."""
    counts, room = np.zeros(item, np.int64), 1
    for p in range(len(weights)):
        for above in items[starts[p] : starts[p + 1]]:
            counts[above] += weights[p]
    new_header, rank = header_table(header[:item, ITEM].copy(), counts, min_count, direction)
    for above in items:
        room += rank[above] >= 0
    nodes = np.zeros((room, 4), np.int32)
    n = insert_rows(new_header, nodes, new_slots(room), np.int64(1), rank, starts, items, weights)
    return new_header, nodes[:n]


@inner
def is_single_path(nodes: ndarray) -> bool:
    """Whether the tree has no branch: then each node hangs from the one made before it."""
    node = 1
    while node < len(nodes) and nodes[node, PARENT] == node - 1:
        node += 1
    return node == len(nodes)
