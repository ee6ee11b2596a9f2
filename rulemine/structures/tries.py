"""The transactions as a trie with compressed paths: the Itemset-Trie and PRINCE's IT-BDT."""

from abc import ABC, abstractmethod

import numpy as np
from numpy import ndarray

from rulemine.kernels import kernel
from rulemine.model.sets import Sets, offsets
from rulemine.model.transactions import Data, Transactions
from rulemine.structures.rows import Rows


class Trie(ABC):
    """Transactions that begin alike share a path, and a path with no branch or end on it is one node.

    Node 0 is the root. The items on the way down to node v are `paths[path_of[v]][:depth[v]]`.
    """

    def __init__(self, data: Data) -> None:
        self.db = db = Transactions(data)
        self.rows = Rows.of(db).reduced(np.ones(len(db.items), bool))  #: the paths at which transactions end
        self.paths: Sets = self.rows.sets
        self.parent, self.depth, self.path_of, self._stop = _branch(self.paths.starts, self.paths.codes)

    def __len__(self) -> int:
        """The number of nodes, the root aside."""
        return len(self.parent) - 1

    def codes(self, node: int) -> ndarray:
        """The items in one node."""
        return self.paths[self.path_of[node]][self.depth[self.parent[node]] : self.depth[node]]

    @property
    @abstractmethod
    def counts(self) -> ndarray:
        """Each node's counter."""

    def __repr__(self) -> str:
        return f"{type(self).__name__} of {len(self.db):,} rows in {len(self):,} nodes"

    def outline(self, node: int = 0) -> str:
        """The nodes under `node` on one line, as `A:3(BCE:2, CD:1)`."""
        children = sorted((np.flatnonzero(self.parent[1:] == node) + 1).tolist(), key=lambda v: self.path_of[v])
        texts = [(f"{self.db.label(self.codes(v))}:{self.counts[v]}", self.outline(v)) for v in children]
        return ", ".join(f"{text}({below})" if below else text for text, below in texts)


class ItemsetTrie(Trie):
    """A node counts the transactions that pass through it."""

    @property
    def counts(self) -> ndarray:
        before = offsets(self.rows.weights)
        return before[self._stop] - before[self.path_of]


class ITBDT(Trie):
    """A node counts the transactions that end at it. It keeps every item, so one serves any threshold.

    >>> ITBDT([list(row) for row in "ACD BCE ABCE BE ABCE".split()]).outline()
    'A:0(BCE:2, CD:1), B:0(CE:1, E:1)'
    """

    @property
    def counts(self) -> ndarray:
        return np.where(self.paths.sizes[self.path_of] == self.depth, self.rows.weights[self.path_of], 0)


@kernel
def _branch(starts: ndarray, codes: ndarray) -> tuple[ndarray, ndarray, ndarray, ndarray]:
    """The nodes for sorted, distinct paths: parent, depth, and the first and after-last path through each."""
    n_paths = len(starts) - 1
    nodes = np.zeros((4, 2 * n_paths + 1), np.int64)
    parent, depth, first, stop = nodes[0], nodes[1], nodes[2], nodes[3]
    node, n = 0, 1
    for p in range(n_paths + 1):
        size = starts[p + 1] - starts[p] if p < n_paths else 0
        shared = 0
        while shared < min(size, depth[node]) and codes[starts[p] + shared] == codes[starts[p - 1] + shared]:
            shared += 1
        while depth[node] > shared:  # climb to where this path leaves the last one
            stop[node] = p
            if depth[parent[node]] < shared:  # that is inside a node: split it
                parent[n], depth[n], first[n] = parent[node], shared, first[node]
                parent[node] = n
                n += 1
            node = parent[node]
        if size > shared:
            parent[n], depth[n], first[n] = node, size, p
            node, n = n, n + 1
    stop[0] = n_paths
    return parent[:n], depth[:n], first[:n], stop[:n]
