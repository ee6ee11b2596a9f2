"""A table from (parent, item) to a node number, for trees that grow while the rows are read."""

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner, kernel

ITEM, PARENT, COUNT = range(3)  #: the first columns of a table of nodes
MIX = 0x2545F4914F6CDD1D  #: an odd multiplier that stirs the low bits of a number into its high ones


@kernel
def new_slots(n_nodes: int) -> ndarray:
    """Empty slots for up to `n_nodes` nodes. Node 0 is never stored, so 0 marks a free slot."""
    size = 4
    while size < 2 * n_nodes:
        size *= 2
    return np.zeros(size, np.int32)


@inner
def slot_of(slots: ndarray, nodes: ndarray, parent: int, item: int) -> int:
    """The slot that holds the node with this parent and item, or the free one where it belongs."""
    slot = ((parent * 0x9E3779B1 + item) * MIX >> 32) & (len(slots) - 1)
    while slots[slot] and (nodes[slots[slot], PARENT] != parent or nodes[slots[slot], ITEM] != item):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def slots_for(nodes: ndarray, n: int) -> ndarray:
    """Slots with room for all of `nodes`, holding those below `n`."""
    slots = new_slots(len(nodes))
    for node in range(1, n):
        slots[slot_of(slots, nodes, nodes[node, PARENT], nodes[node, ITEM])] = node
    return slots
