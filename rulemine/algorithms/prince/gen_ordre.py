"""PRINCE's second step: the generators' classes and their order, from counts alone."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from rulemine.algorithms.prince.gen_gms import Generators
from rulemine.kernels import inner
from rulemine.model.run import Mining
from rulemine.model.sets import Sets, inverse
from rulemine.structures.levels import counted_tree
from rulemine.structures.lists import NEXT, VALUE, Lists, append, concatenate, new_lists, room
from rulemine.structures.prefix_tree import PrefixTree, least_count, unite

PSEUDOCODE = """\
1  for each generator g, by falling count
2      visit the class of each direct subset of g
   visit(c):
3      if c is on g's prohibited list, return; else add it
4      for each immediate successor h of c
5          Z = g ∪ h; find count(Z) from the generators
6          if count(Z) = count(g) = count(h), g joins h's class
7          else if count(Z) = count(g), g is above h: visit(h)
8          else g and h are incomparable
9      if g joined none and is above none, link c → g's class"""

# What the log says of generator g and classes c and h, as rows (event, c, h, count of the union or 0).
VISIT, PROHIBITED, SAME, ABOVE, APART, KNOWN, LINK, PAIR = range(8)


class Order(NamedTuple):
    """For each generator, the one that represents its class; and (lower, upper) edges between those."""

    representative: ndarray
    edges: ndarray


class Known(NamedTuple):
    """What step 1 found, as arrays. `implied` lists, for a single item, the earlier ones in its closure."""

    starts: ndarray
    codes: ndarray
    subsets: ndarray
    counts: ndarray
    implied_starts: ndarray
    implied: ndarray
    tree: PrefixTree
    tree_counts: ndarray


class State(NamedTuple):
    """The lattice so far, and working space."""

    leader: ndarray  #: leads from a generator towards its class's representative
    successors: Lists  #: each class's immediate successors
    prohibited: Lists  #: for each class with the current count, the classes whose successors it has met
    met_by: ndarray  #: `met_by[c] == g` while c is on the prohibited list of g, the generator being placed
    stack: ndarray
    union: ndarray
    path: ndarray
    log: ndarray  #: empty unless the run is recorded
    work: ndarray  #: comparisons made, and events logged


def gen_ordre(run: Mining, generators: Generators, use_pairs: bool, prohibited_lists: bool) -> Order:
    """Place the generators one by one, each above the classes that are already there."""
    sets, counts, n = generators.sets, generators.counts, len(generators.sets)
    queue = np.argsort(-counts, kind="stable")  # 1
    implied = implied_items(generators, inverse(queue))
    tree = counted_tree(generators.with_border, len(run.db))
    known = Known(sets.starts, sets.codes, generators.subsets, counts, implied.starts, implied.codes, *tree)
    state = new_state(n, len(run.db.items), 2 * len(generators.levels), log_size=100_000 if run.recorder else 0)
    for start, stop in run.slices(n - 1, "ordering the generators"):
        i = start + 1
        while i <= stop:
            state = state._replace(successors=state.successors.with_room(n), prohibited=state.prohibited.with_room(n))
            i = place_some(known, state, queue, i, stop + 1, use_pairs, prohibited_lists)
        if run.recorder:
            run.report("placed", g=queue[stop], log=state.log[: state.work[1]], order=order_of(state))
    run.stats.comparisons = run.stats.lookups = int(state.work[0])
    return order_of(state)


def order_of_subsets(run: Mining, generators: Generators) -> Order:
    """When every generator is closed, each is a class, and lies just above its direct subsets."""
    order = Order(np.arange(len(generators.sets)), np.column_stack([generators.subsets, generators.sets.owners]))
    run.report("skipped", order=order)
    return order


def implied_items(generators: Generators, turn: ndarray) -> Sets:
    """For each one-item generator x, the earlier ones y with count(xy) = count(x)."""
    n = len(generators.sets)
    if len(generators.redundant) < 2:
        return Sets.of_pairs(np.empty(0, int), np.empty(0, int), n)
    a, b = generators.redundant[1].subsets.T + 1
    return Sets.of_pairs(np.where(turn[a] > turn[b], a, b), np.where(turn[a] > turn[b], b, a), n)


def new_state(n: int, n_items: int, longest: int, log_size: int) -> State:
    """Each of `n` generators alone in its class, with no edges."""
    stack, path = np.empty(n + longest * n_items, np.int64), np.empty((longest, 2), np.int64)
    union, log, work = np.empty(longest, np.int32), np.empty((log_size, 4), np.int64), np.zeros(2, np.int64)
    return State(np.arange(n), new_lists(n), new_lists(n), np.full(n, -1), stack, union, path, log, work)


def order_of(state: State) -> Order:
    """The classes and edges so far."""
    leader = state.leader
    while not np.array_equal(leader, leader[leader]):
        leader = leader[leader]
    return Order(leader.copy(), leader[state.successors.pairs()])


@inner
def note(state: State, event: int, c: int, h: int, count: int) -> None:
    """Append an event to the log, if there is one."""
    log, n = state.log, state.work[1]
    if n < len(log):
        log[n, 0], log[n, 1], log[n, 2], log[n, 3] = event, c, h, count
        state.work[1] += 1


@inner
def representative(leader: ndarray, g: int) -> int:
    """The generator that stands for g's class."""
    while leader[g] != g:
        leader[g] = leader[leader[g]]
        g = leader[g]
    return g


@inner
def join_class(state: State, g: int, h: int) -> None:
    """Put g's class, which may have several members by now, into h's, and pool their prohibited lists."""
    own, entries = representative(state.leader, g), state.prohibited.entries
    state.leader[own] = h
    entry = state.prohibited.first[h]
    while entry:
        state.met_by[entries[entry, VALUE]] = g
        entry = entries[entry, NEXT]
    concatenate(state.prohibited, h, own)


@inner
def link(state: State, c: int, g: int) -> None:
    """Make g's class an immediate successor of c."""
    own = representative(state.leader, g)
    append(state.successors, c, own)
    note(state, LINK, c, own, 0)


@inner
def place(known: Known, state: State, g: int, n_waiting: int, prohibited_lists: bool) -> None:
    """Visit the classes that wait on the stack, all below g, and find g's class and predecessors."""
    starts, codes, counts = known.starts, known.codes, known.counts
    stack, leader, met_by = state.stack, state.leader, state.met_by
    entries, own = state.successors.entries, codes[starts[g] : starts[g + 1]]
    while n_waiting:
        n_waiting -= 1
        c = stack[n_waiting]
        if prohibited_lists:  # 3
            if met_by[c] == g:
                note(state, PROHIBITED, c, c, 0)
                continue
            met_by[c] = g
            append(state.prohibited, representative(leader, g), c)
        note(state, VISIT, c, c, 0)
        covered, entry = False, state.successors.first[c]
        while entry:  # 4
            h, entry = representative(leader, entries[entry, VALUE]), entries[entry, NEXT]
            if h == representative(leader, g) or met_by[h] == g:  # g's own class, or one known to be below it
                note(state, KNOWN, c, h, 0)
                covered = True
                continue
            size = unite(own, codes[starts[h] : starts[h + 1]], state.union)  # 5
            count = least_count(known.tree, known.tree_counts, state.union, size, counts[g], state.path)
            state.work[0] += 1
            if count < counts[g]:  # 8
                note(state, APART, c, h, count)
            elif counts[h] == counts[g]:  # 6
                note(state, SAME, c, h, count)
                join_class(state, g, h)
                covered = True
            else:  # 7
                note(state, ABOVE, c, h, count)
                stack[n_waiting] = h
                n_waiting += 1
                covered = True
        if not covered:  # 9
            link(state, c, g)


@inner
def start_from_pairs(known: Known, state: State, g: int) -> int:
    """For a single item, skip the successors of ∅: the pairs say which items are below or beside it."""
    n_waiting = 0
    for y in known.implied[known.implied_starts[g] : known.implied_starts[g + 1]]:
        h = representative(state.leader, y)
        note(state, PAIR, y, h, known.counts[g])
        if known.counts[h] == known.counts[g]:
            join_class(state, g, h)
            return 0
        state.stack[n_waiting] = h
        n_waiting += 1
    if n_waiting == 0:
        link(state, np.int64(0), g)
    return n_waiting


@inner
def place_some(
    known: Known, state: State, queue: ndarray, start: int, stop: int, use_pairs: bool, prohibited_lists: bool
) -> int:
    """Place generators of the queue while the lists have room. Returns the position of the next one."""
    for i in range(start, stop):  # 1
        g, state.work[1] = queue[i], 0
        if known.counts[g] < known.counts[queue[i - 1]]:  # the earlier classes are complete: drop their lists
            state.prohibited.size[0] = 1
        if min(room(state.successors), room(state.prohibited)) < len(queue):
            return i
        size = known.starts[g + 1] - known.starts[g]
        if use_pairs and size == 1:
            n_waiting = start_from_pairs(known, state, g)
        else:  # 2
            n_waiting = size
            for j in range(size):
                state.stack[j] = representative(state.leader, known.subsets[known.starts[g] + j])
        place(known, state, g, n_waiting, prohibited_lists)
    return stop
