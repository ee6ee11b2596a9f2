"""By hand: closed sets, the lattice, the bases, and the four algorithms that find them."""

from rulemine.algorithms.aclose import aclose
from rulemine.algorithms.close import close
from rulemine.algorithms.prince import prince
from rulemine.algorithms.titanic import titanic
from rulemine.exercises.answers import COUNTS, EDGES, ITEMS, PAIRS, RULES, SETS
from rulemine.exercises.baskets import Baskets, need, word
from rulemine.exercises.checking import Question, by_hand
from rulemine.exercises.frequent import FREQUENT, counts, sides
from rulemine.structures.tries import ITBDT
from rulemine.teaching.pictures import draw


def no_generator(t: Baskets, s: frozenset) -> dict[str, object]:
    same = word(s - set(t.idle(s)[:1]))
    return {f"{word(s)} is not frequent": t.rare(s), f"{word(s)} is no generator, as {same} has its count": t.idle(s)}


def no_candidate(t: Baskets, s: frozenset) -> dict[str, object]:
    lacking = [word(s - {x}) for x in sorted(s) if t.rare(s - {x}) or t.idle(s - {x})]
    return {f"it is never counted, as its subset {word(lacking[:1])} is no frequent generator": lacking}


def not_in_closure(t: Baskets, s: frozenset, more: frozenset) -> dict[str, object]:
    """Names a basket that holds the set, and lacks one of the other items."""
    rows = [(i, row) for i, row in enumerate(t.rows, 1) if s <= row and more - row]
    return {f"basket #{i} holds {word(s)} but not {min(more - row)}": True for i, row in rows}


def closed_sets(t: Baskets) -> dict[frozenset, int]:
    return {s: n for s, n in t.frequent().items() if t.closure(s) == s}


def no_edge(t: Baskets, low: frozenset, high: frozenset) -> dict[str, object]:
    closed = closed_sets(t)
    return {
        **{f"{word(s)} is not a frequent closed set": s not in closed for s in (low, high)},
        f"{word(high)} is not above {word(low)}, as it is no larger set that contains it": not low < high,
        **{f"{word(s)} lies between {word(low)} and {word(high)}": low < s < high for s in closed},
    }


@by_hand(ITEMS, 6, "abcdef")
def set_closure(t: Baskets) -> Question:
    s = t.pick([s for s, n in t.generators(2).items() if n < 5 and 3 <= len(t.closure(s)) <= 4])
    need(any(s <= row != t.closure(s) for row in t.rows))
    return Question(
        f"What is the closure of {word(s)}?",
        map(frozenset, t.run(close).closure(s)),
        lambda item: not_in_closure(t, s, item),
        "Intersect the baskets that hold the set. The closure includes the set itself.",
    )


@by_hand(SETS, 6)
def class_generators(t: Baskets) -> Question:
    f = t.pick([f for f in closed_sets(t) if sum(t.closure(g) == f for g in t.generators(1, 2)) > 1 and len(f) > 2])
    return Question(
        f"The set {word(f)} is closed. What are its minimal generators?",
        dict(t.run(close).to_frame()[["itemsets", "generators"]].to_numpy())[f],
        lambda s: (
            {f"it is not inside {word(f)}": not s <= f, f"more baskets hold it than hold {word(f)}": t.closure(s) != f}
            | no_generator(t, s)
        ),
        "Find the subsets with the closed set's count from which no item can be taken without raising it.",
    )


@by_hand(EDGES, 6)
def lattice_edges(t: Baskets) -> Question:
    need(6 <= len(closed_sets(t)) <= 7)
    lattice = t.run(prince)
    closed = [t.decode(lattice.closed[c]) for c in range(len(lattice))]
    edges = [(closed[low], closed[high]) for low, high in lattice.edges]
    need(len(edges) >= len(closed), any(len(high - low) > 1 for low, high in edges))
    return Question(
        "These are all the frequent closed sets. Which edges does their lattice have?",
        edges,
        lambda low, high: no_edge(t, low, high),
        "Link two closed sets if one contains the other and no third lies between. An edge may add several items.",
        counts("Closed sets", closed_sets(t)),
    )


@by_hand(RULES, 5, "abcd")
def exact_basis(t: Baskets) -> Question:
    need(any(len(t.closure(g) - g) > 1 for g in t.generators(1)))
    return Question(
        f"{FREQUENT} Which rules make up the exact basis?",
        sides(t.run(prince).exact_basis()),
        lambda x, y: (
            {"the right side must have items, and none of the left side's": x & y or not y}
            | no_generator(t, x)
            | not_in_closure(t, x, y)
            | {"the rule holds, but its right side must be all the rest of the closure": True}
        ),
        "Each frequent generator that is not closed gives one rule, to the rest of its closure. Try {} too.",
    )


@by_hand(RULES, 6, "abcd")
def approximate_basis(t: Baskets) -> Question:
    need(5 <= len(closed_sets(t)) < len(t.generators()), len(closed_sets(t)) <= 7)
    lattice = t.run(prince, min_confidence=0.6)
    rules = sides(lattice.approximate_basis())
    need(len(rules) < len(lattice.approximate_basis(min_confidence=0)))
    need(len({(t.closure(x), x | y) for x, y in rules}) < len(rules))  # some edge gives two rules
    return Question(
        "Which rules make up the approximate basis of this lattice, at a confidence of at least 0.6?",
        rules,
        lambda x, y: (
            {"the two sides must share no item": x & y}
            | no_generator(t, x)
            | {"it is exact, so it does not belong in this basis": y <= t.closure(x)}
            | no_edge(t, t.closure(x), x | y)
            | {f"its confidence is {t.count(x | y)}/{t.count(x)}, which is below 0.6": True}
        ),
        "An edge that is confident enough gives a rule for each generator of its lower end, {} included.",
        draw(lattice),
    )


@by_hand(SETS, 6)
def negative_border(t: Baskets) -> Question:
    need(any(map(t.idle, t.frequent(2))), any(map(t.rare, t.candidates(2))), any(map(t.rare, t.candidates(1, 3))))
    levels = t.events(prince, "generators")[0]["generators"].with_border
    return Question(
        f"{FREQUENT} Which sets does PRINCE's first step put in the negative border?",
        [s for level in levels for s in t.level(level) if t.rare(s)],
        lambda s: {"it is frequent": not t.rare(s)} | no_candidate(t, s),
        "The border holds the infrequent sets whose direct subsets are all frequent generators, single items too.",
    )


@by_hand(COUNTS, 7, "abcd")
def it_bdt(t: Baskets) -> Question:
    need(len(set(t.rows)) < len(t.rows))
    tree = ITBDT(t.rows)
    nodes = {t.decode(tree.paths[tree.path_of[v]][: tree.depth[v]]): tree.counts[v] for v in range(1, len(tree) + 1)}
    need(
        0 in nodes.values(), any(tree.counts[tree.parent[1:]]), max(map(len, map(tree.codes, range(1, len(tree))))) > 1
    )
    return Question(
        "Build the IT-BDT, with items in alphabetical order. "
        "List each node but the root, naming it by the whole path down to it.",
        [(path, int(n)) for path, n in nodes.items()],
        lambda path, n: {
            "no basket begins that way": not any(word(row).startswith(word(path)) for row in t.rows),
            "no basket ends there and the path does not fork, so the node runs on": path not in nodes,
            "the node exists, but it counts only the baskets that end at it": True,
        },
        "There is a node wherever a basket ends or a path forks. Its count may be 0.",
    )


@by_hand(PAIRS, 6)
def close_first_scan(t: Baskets) -> Question:
    need(not t.closure(frozenset()), any(map(t.rare, t.items)), sum(t.closure(s) != s for s in t.frequent(1)) > 1)
    facts = t.events(close, "implied")[1]
    return Question(
        f"{FREQUENT} Which generators does CLOSE keep after its first scan, and what is the closure of each?",
        [(s, t.decode(facts["closed"][i])) for i, s in enumerate(t.frequent(1))],
        lambda s, f: (
            {"the first scan counts single items": len(s) != 1, "a closure includes the set itself": not s <= f}
            | no_generator(t, s)
            | not_in_closure(t, s, f)
            | {f"the baskets that hold {word(s)} have more than that in common": True}
        ),
        "Each frequent item is listed, even one that is its own closure.",
    )


@by_hand(SETS)
def aclose_generators(t: Baskets) -> Question:
    need(len(t.generators(1)) == 5, any(map(t.idle, t.frequent(2))), any(map(t.rare, t.sets(2))))
    facts = t.events(aclose, "compared")[1]
    return Question(
        f"{FREQUENT} A-CLOSE has made two scans, and has these counts. Which pairs does it keep as generators?",
        t.level(facts["level"].where(facts["keep"])),
        lambda s: {"it is not a pair": len(s) != 2} | no_generator(t, s),
        "Keep each frequent pair that is rarer than both of its items.",
        counts("Counts", t.counted(aclose, 1, 2)),
    )


@by_hand(ITEMS)
def titanic_closure(t: Baskets) -> Question:
    s = t.pick([s for s in t.generators(2) if s != t.closure(s) != frozenset(t.items)])
    closures = {t.decode(f["level"].sets[f["row"]]): t.decode(f["closure"][0]) for f in t.events(titanic, "closed")}
    known = {frozenset[str](): len(t.rows)} | t.counted(titanic)
    need(len(known) <= 20, any(s | {x} not in known for x in t.items))
    return Question(
        f"These are all the counts that TITANIC has made. From them alone, what is the closure of {word(s)}?",
        map(frozenset, closures[s]),
        lambda item: {
            f"count({word(c)}) = {n}, so the count of {word(s | item)} is at most {n}, below that of {word(s)}": True
            for c, n in reversed(known.items())
            if c <= s | item and n < known[s]
        },
        "Keep the set's own items, and each that leaves its count as it is. "
        "A set that was never counted takes the least count among its listed subsets.",
        counts("Counts", known),
    )


@by_hand(SETS, 6)
def spared_by_close(t: Baskets) -> Question:
    need(not t.closure(frozenset()), sum(not t.rare(s) and bool(t.idle(s)) for s in t.candidates()) > 1)
    return Question(
        f"{FREQUENT} A-CLOSE, TITANIC and PRINCE count the same candidates. Which of them does CLOSE never count?",
        t.counted(prince).keys() - t.counted(close).keys(),
        lambda s: (
            {"the empty set is never a candidate": not s}
            | no_candidate(t, s)
            | {"CLOSE counts it too, as it lies inside the closure of none of its subsets": True}
        ),
        "CLOSE knows the closures of a level before it counts the next, and drops a candidate that lies inside one "
        "of its subsets' closures. Try triples too.",
    )
