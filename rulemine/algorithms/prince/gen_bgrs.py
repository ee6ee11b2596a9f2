"""PRINCE's third step: the closed sets and the two bases of rules, by walking up the order."""

import numpy as np
from numpy import ndarray

from rulemine.algorithms.prince.gen_gms import Generators
from rulemine.algorithms.prince.gen_ordre import Order
from rulemine.kernels import inner
from rulemine.model.classes import Classes, group_by_closure
from rulemine.model.lattice import Lattice
from rulemine.model.limits import check_memory
from rulemine.model.rules import Rules, Side
from rulemine.model.run import Mining, Run
from rulemine.model.sets import Sets, offsets
from rulemine.structures.growing import with_room
from rulemine.structures.prefix_tree import unite

PSEUDOCODE = """\
1  for each class, from the bottom up
2      f = a predecessor's closed set ∪ the class's generators
3  for each generator g of each closed set f ≠ g
4      exact rule g → f∖g
5  for each edge f₁ → f₂ with count(f₂) / count(f₁) ≥ minconf
6      for each generator g of f₁: approximate rule g → f₂∖g"""


def gen_bgrs(run: Mining, generators: Generators, order: Order, min_confidence: float) -> Lattice:
    """The finished lattice, with both its bases."""
    closed, closed_of = closed_sets(run, generators, order)  # 1, 2
    classes = group_by_closure(generators.sets, generators.counts, closed, run, closed_of)
    return with_bases(run, classes, classes.class_of[order.edges], min_confidence)  # 3 to 6


def with_bases(run: Run, classes: Classes, edges: ndarray, min_confidence: float) -> Lattice:
    """The lattice of some classes and their (lower, upper) edges, which may be in any order."""
    keys = edges[:, 0] << 32 | edges[:, 1]
    keys.sort()
    lattice = Lattice(**vars(classes), edges=pairs_of(keys), min_confidence=min_confidence)
    lattice.exact = exact_basis(run, lattice)  # 3, 4
    lattice.approximate = approximate_basis(run, lattice, min_confidence, reduced=True)  # 5, 6
    run.report("bases", lattice=lattice)
    return lattice


def pairs_of(keys: ndarray) -> ndarray:
    """The high and the low half of each number, side by side."""
    return keys.astype(">i8").view(">i4").reshape(-1, 2).astype(np.int64)


def closed_sets(run: Mining, generators: Generators, order: Order) -> tuple[Sets, ndarray]:
    """The closed sets by falling count, so each after its predecessors; and each generator's among them."""
    leaders = np.flatnonzero(order.representative == np.arange(len(order.representative)))
    number = np.empty(len(order.representative), np.int64)
    number[leaders[np.argsort(-generators.counts[leaders], kind="stable")]] = np.arange(len(leaders))
    closed_of = number[order.representative]
    predecessor = np.zeros(len(leaders), np.int64)
    predecessor[number[order.edges[:, 1]]] = number[order.edges[:, 0]]
    own = Sets.of_pairs(closed_of[generators.sets.owners], generators.sets.codes, len(leaders))
    starts, codes = np.zeros(len(leaders) + 1, np.int64), generators.bottom.codes
    starts[1], longest = len(codes), int(run.db.rows.sizes.max())
    for start, stop in run.slices(len(leaders) - 1, "deriving the closed sets", most=4_000_000 // (longest + 1) + 1):
        codes = with_room(codes, starts[start + 1] + (stop - start) * longest, "The closed sets")
        derive(starts, codes, predecessor, own.starts, own.codes, start + 1, stop + 1)
        closed = Sets(starts[: stop + 2], codes)
        run.report("derived", closed=closed, c=stop, predecessor=predecessor[stop], closed_of=closed_of)
    return Sets(starts, codes[: starts[-1]]), closed_of


def exact_basis(run: Run, lattice: Lattice) -> Rules:
    """Each generator implies the rest of its closed set."""
    g = lattice.members[1]
    f = lattice.class_of[g]
    frequent = lattice.counts[f] >= lattice.origin.min_count
    keep = frequent & (lattice.generators.sizes[g] < lattice.closed.sizes[f])  # 3
    return rules_of(run, lattice, g[keep], f[keep])  # 4


def approximate_basis(run: Run, lattice: Lattice, min_confidence: float, reduced: bool) -> Rules:
    """Each generator suggests the closed sets just above its own; or, if not `reduced`, all above it."""
    lower, upper = lattice.edges.T if reduced else comparable(run, lattice, min_confidence).T
    keep = lattice.counts[upper] / lattice.counts[lower] >= min_confidence  # 5
    lower, upper, (starts, members) = lower[keep], upper[keep], lattice.members
    per_edge = np.diff(starts)[lower]  # 6
    first = offsets(per_edge)
    run.expect(first[-1], "rules")
    check_memory(32 * first[-1], "The approximate basis")
    g = members[np.repeat(starts[lower] - first[:-1], per_edge) + np.arange(first[-1])]
    return rules_of(run, lattice, g, np.repeat(upper, per_edge))


def comparable(run: Run, lattice: Lattice, min_confidence: float) -> ndarray:
    """Every (lower, upper) pair of classes that a path of edges joins, with enough confidence."""
    n, upper = len(lattice), lattice.edges[:, 1].copy()
    first = offsets(np.bincount(lattice.edges[:, 0], minlength=n))
    seen_from, reached, pairs = np.full(n, -1), np.empty(n, np.int64), []
    for start, stop in run.slices(n, "following the edges"):
        for c in range(start, stop):
            above = np.sort(reached[1 : climb(first, upper, lattice.counts, min_confidence, c, seen_from, reached)])
            pairs.append(c << 32 | above)
            run.tally(len(above), "rules")
        check_memory(32 * run.n_found, "The approximate basis")
    return pairs_of(np.concatenate(pairs))


def rules_of(run: Run, lattice: Lattice, g: ndarray, f: ndarray) -> Rules:
    """The rules from generators number `g` to closed sets number `f`."""
    premises = Side(lattice.generators, lattice.counts[lattice.class_of], g)
    wholes = Side(lattice.closed, lattice.counts, f)
    classes = Classes(lattice.closed, lattice.counts, lattice.generators, lattice.class_of, lattice.origin, run.stats)
    return Rules(premises, wholes, classes.counts_of, lattice.origin, run.finish())


@inner
def derive(
    starts: ndarray, codes: ndarray, predecessor: ndarray, own_starts: ndarray, own: ndarray, start: int, stop: int
) -> None:
    """Append the closed sets of some classes. `own` holds the items of each class's generators."""
    for c in range(start, stop):  # 1
        below = codes[starts[predecessor[c]] : starts[predecessor[c] + 1]]
        starts[c + 1] = starts[c] + unite(below, own[own_starts[c] : own_starts[c + 1]], codes[starts[c] :])  # 2


@inner
def climb(
    first: ndarray, upper: ndarray, counts: ndarray, min_confidence: float, c: int, seen_from: ndarray, reached: ndarray
) -> int:
    """List c and the classes above it in `reached`, as far up as the confidence holds. Returns how many."""
    reached[0], n, done = c, 1, 0
    while done < n:
        for above in upper[first[reached[done]] : first[reached[done] + 1]]:
            if seen_from[above] != c and counts[above] / counts[c] >= min_confidence:
                seen_from[above], reached[n] = c, above
                n += 1
        done += 1
    return n
