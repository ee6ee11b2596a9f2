"""The definitions, on Python sets, with nothing from the package."""

from itertools import combinations


def rows_of(text):
    """`ab×2 c ∅` is ab, ab, c and an empty basket."""
    rows = []
    for word in text.replace(",", " ").split():
        items, _, times = word.partition("×")
        rows += [list(items.strip("∅"))] * int(times or 1)
    return rows


def subsets(items):
    return [frozenset(c) for k in range(len(items) + 1) for c in combinations(items, k)]


class Oracle:
    def __init__(self, rows, min_count):
        self.rows = [frozenset(row) for row in rows]
        self.items = frozenset().union(*self.rows)
        self.count = {s: sum(s <= row for row in self.rows) for s in subsets(self.items)}
        self.frequent = {s: n for s, n in self.count.items() if s and n >= min_count}
        self.closure = {
            s: frozenset.intersection(*(row for row in self.rows if s <= row)) for s in [frozenset(), *self.frequent]
        }
        self.generators = [s for s in self.closure if all(self.count[s - {x}] > self.count[s] for x in s)]
        closed = set(self.closure.values())
        self.classes = {f: (self.count[f], {g for g in self.generators if self.closure[g] == f}) for f in closed}
        self.below = {(a, b) for a in closed for b in closed if a < b}
        self.edges = {(a, b) for a, b in self.below if not any(a < c < b for c in closed)}

    def rule(self, body, whole):
        return (
            body,
            whole - body,
            self.count[whole],
            self.count[whole] / self.count[body],
            self.count[whole - body] / len(self.rows),
        )

    def rules(self, confidence):
        rules = {self.rule(x, z) for z in self.frequent for x in subsets(z) if x and x != z}
        return {rule for rule in rules if rule[3] >= confidence}

    def exact(self):
        return {self.rule(g, f) for g in self.generators if (f := self.closure[g]) != g and f in self.frequent}

    def approximate(self, confidence, reduced):
        rules = {self.rule(g, b) for a, b in (self.edges if reduced else self.below) for g in self.classes[a][1]}
        return {rule for rule in rules if rule[3] >= confidence}


def counts(result):
    frame = result.to_frame()
    found = dict(zip(frame["itemsets"], frame["count"], strict=True))
    assert len(found) == len(result)
    return found


def written(result):
    return {"".join(sorted(itemset)): n for itemset, n in counts(result).items()}


def classes(result):
    found = {row["itemsets"]: (row["count"], set(row["generators"])) for _, row in result.to_frame().iterrows()}
    assert len(found) == len(result)
    return found


def edges(lattice):
    closed = lattice.to_frame()["itemsets"]
    found = {(closed[lower], closed[upper]) for lower, upper in lattice.edges}
    assert len(found) == len(lattice.edges)
    return found


def rules(result):
    columns = ["antecedents", "consequents", "count", "confidence", "consequent support"]
    found = set(result.to_frame()[columns].itertuples(index=False, name=None))
    assert len(found) == len(result)
    return found
