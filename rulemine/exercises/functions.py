"""In code: one function for each walkthrough. Each is a model solution on plain Python sets, and stands alone."""

from rulemine.exercises.baskets import Baskets
from rulemine.exercises.checking import in_code


@in_code(lambda t: [(z - {x}, frozenset(x), t.rows) for z in t.frequent(2, 3) for x in sorted(z)])
def lift(body: frozenset, head: frozenset, rows: list[frozenset]) -> float:
    """The lift of the rule body → head. At least one row holds both sides."""
    both, left, right = (sum(itemset <= row for row in rows) for itemset in (body | head, body, head))
    return (both / left) / (right / len(rows))


@in_code(lambda t: [(set(t.frequent(k)), row) for k in (1, 2) for row in t.rows])
def extensions(frequent: set[frozenset], row: frozenset) -> set[frozenset]:
    """The candidates that AIS forms from one row, given the frequent sets of the last level."""
    return {f | {item} for f in frequent if f <= row for item in row if item > max(f)}


@in_code(lambda t: [(set(t.frequent(k)),) for k in (1, 2, 3)])
def apriori_gen(frequent: set[frozenset]) -> set[frozenset]:
    """The candidates with one more item, given all the frequent sets of one size: join, then prune."""
    joined = {x | y for x in frequent for y in frequent if x != y and x - {max(x)} == y - {max(y)}}
    return {c for c in joined if all(c - {item} in frequent for item in c)}


def _insertions(t: Baskets) -> list[tuple[dict, list[str]]]:
    """The tree of all the rows but the last, and that row. The order is not alphabetical, so sorting is a fault."""

    def tree(paths: list[list[str]]) -> dict:
        below = {path[0]: [other[1:] for other in paths if other[:1] == path[:1]] for path in paths if path}
        return {item: [len(rest), tree(rest)] for item, rest in below.items()}

    paths = [sorted(row, key="abdce".index) for row in t.rows]
    return [(tree(paths[:i] + paths[i + 1 :]), path) for i, path in enumerate(paths)]


@in_code(_insertions)
def insert(tree: dict, path: list[str]) -> dict:
    """Add one basket, already in header order, to an FP-tree, and return the tree.

    A tree maps each child's item to [its count, its own tree]. The baskets ab and a give
    {"a": [2, {"b": [1, {}]}]}.
    """
    children = tree
    for item in path:
        node = children.setdefault(item, [0, {}])
        node[0] += 1
        children = node[1]
    return tree


@in_code(lambda t: [(z, {s: t.count(s) for s in t.sets() if s and s <= z}, 0.5) for z in t.frequent(2, 3, 4)])
def confident_heads(whole: frozenset, counts: dict[frozenset, int], min_confidence: float) -> set[frozenset]:
    """The heads h for which the rule (whole − h) → h reaches min_confidence. Neither side may be empty.

    `counts` has the count of every non-empty subset of `whole`.
    """
    passed, heads = set(), {frozenset({item}) for item in whole}
    while heads and whole not in heads:
        heads = {h for h in heads if counts[whole] / counts[whole - h] >= min_confidence}
        passed |= heads
        heads = {x | y for x in heads for y in heads if len(x | y) == len(x) + 1}
    return passed


@in_code(lambda t: [(t.rows, order) for order in (t.items, t.items[::-1], t.items[1:])])
def tree_size(rows: list[frozenset], order: list[str]) -> int:
    """The number of nodes, the root aside, of the FP-tree with items in this order. Other items are left out."""
    paths = [tuple(item for item in order if item in row) for row in rows]
    return len({path[: i + 1] for path in paths for i in range(len(path))})


@in_code(lambda t: [(s, t.rows) for s in t.frequent(0, 1, 2)])
def closure(itemset: frozenset, rows: list[frozenset]) -> frozenset:
    """The closure of a set that at least one row holds."""
    return frozenset.intersection(*(row for row in rows if itemset <= row))


def _comparisons(t: Baskets) -> list[tuple]:
    generators = t.generators(1, 2)
    known = {s: n for s, n in t.candidates().items() if not t.idle(s)}
    pairs = [(g, h) for g in generators for h in generators if g != h and generators[g] <= generators[h]]
    return [(g, h, known) for g, h in pairs[:: 1 + len(pairs) // 12]]


@in_code(_comparisons)
def compare(g: frozenset, h: frozenset, known: dict[frozenset, int]) -> str:
    """Whether generator g is in the "same" class as generator h, "above" it, or "apart" from it.

    `known` has the counts of the frequent generators and of the border. The count of g is at most that of h.
    """
    if min(n for itemset, n in known.items() if itemset <= g | h) < known[g]:
        return "apart"
    return "same" if known[g] == known[h] else "above"


@in_code(lambda t: [(t.rows, frozenset().union(*t.generators(1)), size) for size in (2, 3)])
def rows_to_scan(rows: list[frozenset], useful: frozenset, size: int) -> dict[frozenset, int]:
    """What a scan for candidates of `size` items reads from the compact base: each row, with its weight.

    Rows keep only the useful items, equal rows become one, and rows too short to hold a candidate are left out.
    """
    reduced = [row & useful for row in rows]
    return {row: reduced.count(row) for row in reduced if len(row) >= size}


@in_code(lambda t: [(set(sets), t.rows) for sets in (t.sets(1), t.sets(2), *zip(t.sets(1, 2)))])
def count_and_close(candidates: set[frozenset], rows: list[frozenset]) -> dict[frozenset, tuple[int, frozenset]]:
    """CLOSE's scan: (count, closure) for each candidate. Leave out a candidate that no row holds."""
    found: dict = {}
    for row in rows:
        for c in candidates:
            if c <= row:
                count, closed = found.get(c, (0, row))
                found[c] = (count + 1, closed & row)
    return found


@in_code(lambda t: [(t.candidates(k), t.generators(k - 1), t.min_count) for k in (1, 2, 3)])
def keep_generators(candidates: dict[frozenset, int], below: dict[frozenset, int], min_count: int) -> set[frozenset]:
    """The candidates that A-CLOSE keeps. Both dicts give counts; `below` has the last level's generators."""
    return {c for c, n in candidates.items() if n >= min_count and all(n < below[c - {item}] for item in c)}


@in_code(lambda t: [(g, t.candidates()) for g in t.generators(0, 1, 2)])
def closure_from_counts(generator: frozenset, counted: dict[frozenset, int]) -> frozenset:
    """TITANIC's closure of a frequent generator. `counted` has the empty set and every candidate, with its count."""
    closed = set()
    for item in frozenset().union(*counted):
        if min(n for c, n in counted.items() if c <= generator | {item}) == counted[generator]:
            closed.add(item)
    return frozenset(closed)


@in_code(lambda t: [({g: t.closure(g) for g in t.generators()},)])
def group_by_closure(closures: dict[frozenset, frozenset]) -> dict[frozenset, set[frozenset]]:
    """The answer that all four algorithms give: each closed set with its generators, from each generator's closure."""
    return {closed: {g for g in closures if closures[g] == closed} for closed in closures.values()}


def _nodes(t: Baskets) -> list[tuple[int, dict[str, int]]]:
    bits = {x: sum(1 << i for i, row in enumerate(t.rows) if x in row) for x in t.items}
    return [(bits[x], {y: bits[y] for y in bits if y > x}) for x in bits]


@in_code(_nodes)
def perfect_items(mask: int, tail: dict[str, int]) -> set[str]:
    """The items of the tail that are perfect for a node. `mask` is the node's bitset; `tail` has each item's."""
    return {item for item, bits in tail.items() if mask & bits == mask}
