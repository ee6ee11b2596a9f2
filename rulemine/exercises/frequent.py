"""By hand: measures, candidates, FP-trees, projections and rules."""

from itertools import combinations

import numpy as np

from rulemine.algorithms.ais import ais
from rulemine.algorithms.apriori import apriori
from rulemine.algorithms.fpgrowth import fpgrowth
from rulemine.exercises.answers import COUNTS, NUMBER, PAIRS, RULES, SETS
from rulemine.exercises.baskets import Baskets, need, word
from rulemine.exercises.checking import Question, by_hand, listing, near
from rulemine.model.rules import Rules
from rulemine.model.sets import Sets
from rulemine.model.transactions import Transactions
from rulemine.structures.hashing import ITEM
from rulemine.structures.rows import Rows
from rulemine.teaching.render import Shown, panel
from rulemine.teaching.stories.fpgrowth import paths_of
from rulemine.teaching.views import Entry, Tree

FREQUENT = "A set is frequent if at least 2 baskets hold it."
THREE = "the candidates of this level have three items"


def counts(title: str, sets: dict[frozenset, int]) -> Shown:
    return listing(title, "set", "count", {word(s): n for s, n in sets.items()})


def sides(rules: Rules) -> list[tuple[frozenset, frozenset]]:
    frame = rules.to_frame()
    return list(zip(frame["antecedents"], frame["consequents"], strict=True))


def measure(t: Baskets, asked: str, hint: str) -> Question:
    """One measure of a rule, on a table where each usual slip gives another number."""
    whole, n = t.pick(list(t.frequent(3))), len(t.rows)
    y = frozenset(min(sorted(whole), key=t.count))
    x, both = whole - y, t.count(whole)
    values = {
        "confidence": both / t.count(x),
        "lift": both * n / t.count(x) / t.count(y),
        "support, a share of all the baskets": both / n,
        "confidence read backwards, from the right side to the left": both / t.count(y),
        "confidence divided by a count, where lift divides by a share of the baskets": both / t.count(x) / t.count(y),
    }
    need(both < t.count(x), *(abs(a - b) > 0.03 for a, b in combinations(values.values(), 2)))
    rules = t.run(apriori).rules(min_confidence=0, progress=False)
    return Question(
        f"What is the {asked} of the rule {word(x)} → {word(y)}?",
        [float(rules.measure(asked)[sides(rules).index((x, y))])],
        lambda v: {f"that is the rule's {name}": near(v, value) for name, value in values.items()} | {hint: True},
        f"Here, {hint}: count({word(whole)}) = {both}, count({word(x)}) = {t.count(x)}, "
        f"count({word(y)}) = {t.count(y)}, and there are {n} baskets.",
    )


@by_hand(NUMBER, 8, "abcd")
def rule_confidence(t: Baskets) -> Question:
    return measure(t, "confidence", "confidence is the count of both sides together over the count of the left side")


@by_hand(NUMBER, 8, "abcd")
def rule_lift(t: Baskets) -> Question:
    return measure(t, "lift", "lift is the confidence over the share of baskets that hold the right side")


def not_in_ais(t: Baskets, s: frozenset) -> dict[str, object]:
    start = sorted(s)[:2]
    return {
        THREE: len(s) != 3,
        f"AIS would have to extend {word(start)}, which is not frequent": t.rare(start),
        "no basket holds it, so AIS never forms it": not t.count(s),
    }


def rare_pairs(t: Baskets, s: frozenset) -> list[str]:
    return [word(pair) for pair in combinations(sorted(s), 2) if t.rare(pair)]


@by_hand(SETS, 6)
def ais_candidates(t: Baskets) -> Question:
    need(any(not t.count(s) and not t.rare(sorted(s)[:2]) for s in t.sets(3)))
    formed = t.counted(ais, 3)
    need(any(rare_pairs(t, s) for s in formed))
    return Question(
        f"{FREQUENT} Find the frequent pairs. Which candidates of three items does AIS then form?",
        formed,
        lambda s: not_in_ais(t, s),
        "In each basket, extend each frequent pair by each later item of that basket. AIS prunes nothing.",
    )


def join_and_prune(t: Baskets) -> tuple[list[frozenset], list[tuple[frozenset, frozenset]]]:
    """The triples that Apriori keeps, and those that it prunes, each with the pair that it lacks."""
    need(5 <= len(t.frequent(2)) <= 9)
    kept, pruned = [], []
    for facts in t.events(apriori, "joined"):
        for pair, keep in zip(facts["pairs"], facts["keep"], strict=True):
            a, b = map(t.decode, facts["level"].sets[pair])
            kept += [a | b] * bool(len(a) == 2 and keep)
            pruned += [(a | b, a ^ b)] * bool(len(a) == 2 and not keep)
    need(kept, pruned)
    return kept, pruned


@by_hand(SETS, 7, "abcdef")
def apriori_candidates(t: Baskets) -> Question:
    return Question(
        "These are all the frequent pairs. Which candidates of three items are left after the join and the prune?",
        join_and_prune(t)[0],
        lambda s: {THREE: len(s) != 3, f"its subset {word(rare_pairs(t, s)[:1])} is not frequent": True},
        "Join each two pairs that begin with the same item, and keep the triple if its third pair is frequent too.",
        counts("Frequent pairs", t.frequent(2)),
    )


@by_hand(PAIRS, 7, "abcdef")
def apriori_pruned(t: Baskets) -> Question:
    return Question(
        "These are all the frequent pairs. Which triples does Apriori join and then prune, and by which subset?",
        join_and_prune(t)[1],
        lambda s, by: {
            THREE: len(s) != 3,
            "it is never joined, as two frequent pairs would have to begin with its first item": any(
                pair[0] == min(s) for pair in rare_pairs(t, s)
            ),
            "all its pairs are frequent, so it is not pruned": not rare_pairs(t, s),
            f"{word(by)} is not one of its pairs": not (by < s and len(by) == 2),
            f"{word(by)} is frequent, so it prunes nothing": True,
        },
        "Join each two pairs that begin with the same item, and look for the third pair of each triple.",
        counts("Frequent pairs", t.frequent(2)),
    )


def header_order(t: Baskets) -> str:
    return "".join(sorted(t.items, key=lambda x: -t.count(x)))


@by_hand(COUNTS, 6)
def fp_tree(t: Baskets) -> Question:
    need(len(t.frequent(1)) == 4)
    nodes = {t.decode(path): n for path, n in paths_of(*t.events(fpgrowth, "inserted")[-1]["tree"]).items()}
    need(len(nodes) > 5, any(frozenset(min(path)) not in nodes for path in nodes))  # alphabetical order fails
    return Question(
        f"{FREQUENT} Build the FP-tree, with items by falling count and ties in alphabetical order. "
        "List each node but the root, naming it by the whole path down to it.",
        nodes.items(),
        lambda path, n: {
            "an infrequent item never enters the tree": any(map(t.rare, path)),
            "no basket begins that way once its frequent items are sorted by falling count": path not in nodes,
            "that many baskets hold these items, but a node counts only those that begin so": n == t.count(path),
            "the node exists, but has another count: add 1 for each basket that passes through it": True,
        },
        "Each beginning of a sorted basket is a node, and counts the baskets that begin so.",
        order=header_order(t),
    )


@by_hand(COUNTS)
def conditional_base(t: Baskets) -> Question:
    facts = t.pick([f for f in t.events(fpgrowth, "conditional") if len(f["found"].codes(f["beta"])) == 1][:2])
    (header, _), above, nodes = facts["tree"], Sets(*facts["base"][:2]), paths_of(*facts["tree"])
    item, by_set = t.items[header[facts["entry"], ITEM]], {t.decode(path): n for path, n in nodes.items()}
    base = {t.decode(header[above[p], ITEM]): n for p, n in enumerate(facts["base"][2].tolist())}
    need(len(nodes) <= 12, all(base) and any(by_set[path] != n for path, n in base.items()))
    entries = [Entry(path, (f"{t.items[path[-1]]}:{n}",), parents=(path[:-1],)) for path, n in nodes.items()]
    outline = ", ".join(f"{''.join(t.items[code] for code in path)} {n}" for path, n in nodes.items())
    return Question(
        f"Which paths make up the conditional pattern base of {item} in this FP-tree?",
        base.items(),
        lambda path, n: {
            f"a path of the base stops above {item}, and leaves it out": item in path,
            f"that is not the whole path from the root to just above a node of {item}": path not in base,
            f"the path is right, but it takes the count of the {item} node under it": True,
        },
        f"Each node of {item} gives one path: the items above it, with that node's own count.",
        Shown(panel(Tree("FP-tree", (Entry((), ("root",)), *entries))), f"FP-tree: {outline}"),
        header_order(t),
    )


@by_hand(RULES, 8, "abcd")
def confident_rules(t: Baskets) -> Question:
    z = t.pick([z for z, n in t.frequent(3).items() if any(n / t.count(x) >= 0.75 for x in z)])
    rules = [(x, y) for x, y in sides(t.run(apriori).rules(min_confidence=0.75, progress=False)) if x | y == z]
    need(len(rules) < 6)
    return Question(
        f"Which of the rules that split {word(z)} in two have a confidence of at least 0.75?",
        rules,
        lambda x, y: {
            f"the two sides must share out {word(z)}, and neither may be empty": x & y or x | y != z or not (x and y),
            f"its confidence is {t.count(z)}/{t.count(x)}, which is below 0.75": True,
        },
        "Try the heads of one item, then join those that pass into heads of two. Exactly 0.75 passes.",
    )


@by_hand(SETS, 6)
def wasted_candidates(t: Baskets) -> Question:
    need(any(t.count(s) and not rare_pairs(t, s) for s in t.sets(3)))
    return Question(
        f"{FREQUENT} Which candidates of three items does AIS count, and Apriori not?",
        t.counted(ais, 3).keys() - t.counted(apriori, 3).keys(),
        lambda s: not_in_ais(t, s) | {"all its pairs are frequent, so Apriori counts it too": True},
        "Look for triples in a basket that begin with a frequent pair but hold an infrequent one.",
    )


@by_hand(COUNTS, 8)
def merged_projection(t: Baskets) -> Question:
    x = min(t.items, key=t.count)
    holders = Transactions([row for row in t.rows if x in row])
    kept = frozenset(y for y in t.items if y != x and not t.rare({x, y}))
    merged = Rows.of(holders).reduced(np.array([y in kept for y in holders.items]))
    weights = dict(zip(merged.sets.frozensets(holders.items), merged.weights.tolist(), strict=True))
    need(all(weights), len(weights) < len(set(holders)), len(kept) < len(holders.items) - 1)
    return Question(
        f"{FREQUENT} The search begins with {x}. Project on {x}, and merge the equal rows: which are left, with "
        "what weights?",
        weights.items(),
        lambda row, _: {
            f"{x} is in every row of its projection, which leaves it out": x in row,
            f"too few baskets hold {word(row - kept)} together with {x}, so it is dropped": row - kept,
            f"no basket with {x} is cut down to just that": row not in weights,
            "the row is there, but its weight is the number of baskets that are cut down to exactly it": True,
        },
        f"Take the baskets that hold {x}, and keep the other items that are frequent among them.",
    )
