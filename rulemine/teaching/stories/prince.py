"""PRINCE's three steps."""

from typing import Any

from numpy import ndarray

from rulemine.algorithms.prince import prince
from rulemine.algorithms.prince.gen_bgrs import gen_bgrs
from rulemine.algorithms.prince.gen_gms import Generators, gen_gms
from rulemine.algorithms.prince.gen_ordre import ABOVE, APART, KNOWN, LINK, PAIR, PROHIBITED, VISIT, Order, gen_ordre
from rulemine.model.items import plural
from rulemine.model.lattice import Lattice
from rulemine.model.rules import Rules
from rulemine.model.run import Mining
from rulemine.model.sets import Sets
from rulemine.structures.rows import Rows
from rulemine.structures.tries import ITBDT
from rulemine.teaching.pictures import class_cells, trie_view
from rulemine.teaching.sources import pseudocode_of
from rulemine.teaching.stories.closed import GeneratorStory
from rulemine.teaching.stories.levelwise import without
from rulemine.teaching.story import Sheet, codes_of, listed
from rulemine.teaching.views import Diagram, Entry, Question, View


class PrinceStory(GeneratorStory, of=prince):
    """From GEN-ORDRE on, generators go by their numbers, and classes by their representatives'."""

    lines = {"items": 1, "estimate": 3, "redundant": 4, "border": 5, "generator": 6, "join": 7, "prune": 7, "scan": 8}
    columns = ("set", "count", "estimate")
    stage = "GEN-GMS: level"

    def start(self, run: Mining) -> None:
        super().start(run)
        self.pseudocode = pseudocode_of(gen_gms)

    def extra_views(self) -> list[View]:
        nodes = (
            Entry(s, (f"{self.label(s)}:{self.counts[s]}",), parents=tuple(without(s, j) for j in range(len(s))))
            for s in self.fates
            if s not in self.rejected
        )
        return [Diagram("Generators and their subsets", tuple(nodes))]

    def open_rows(self, kind: str, rows: Rows) -> None:
        if self.size == 2 and self.options.get("compact_base", True):
            note = "From now on the baskets are read from the IT-BDT. A node counts the baskets that end at it."
            self.say(8, note, self.baskets.view(), trie_view(ITBDT(self.db)))
        super().open_rows(kind, rows)

    def generators(self, generators: Generators) -> None:
        self.sets = [codes_of(generators.sets[g]) for g in range(len(generators.sets))]
        self.names, self.count = list(map(self.label, self.sets)), generators.counts.tolist()
        self.leader, self.closed = {0: 0}, {0: self.label(generators.bottom[0])}
        self.edges: list[tuple[int, int]] = []
        self.queue = Sheet("Generators by count", "set", "count", "visited")
        for g in sorted(range(len(self.sets)), key=lambda g: -self.count[g]):
            self.queue.put(g, "" if g else "kept", set=self.names[g], count=self.count[g])
        note = (
            f"GEN-GMS has found {plural(len(self.sets), 'generator')}, and the baskets are never read again. "
            f"The closure of ∅ is the set of the items in every basket: {self.closed[0]}."
        )
        self.say(9, note, self.baskets.view(), *self.extra_views(), key=True)

    def lattice(self, **marked: list[int]) -> Diagram:
        marks = {self.leader.get(g): mark for mark, numbers in marked.items() for g in numbers}
        nodes = []
        for c in dict.fromkeys(self.leader.values()):
            cells = class_cells(", ".join(self.members(c)), self.closed.get(c, "?"), self.count[c])
            below = dict.fromkeys(self.leader[lower] for lower, upper in self.edges if self.leader[upper] == c)
            nodes.append(Entry(c, cells, marks.get(c, ""), tuple(below)))
        return Diagram("Classes of generators", tuple(nodes))

    def members(self, c: int) -> list[str]:
        return [self.names[g] for g in sorted(self.leader) if self.leader[g] == c]

    def adopt(self, order: Order, placed: list[int]) -> None:
        self.leader = {g: int(order.representative[g]) for g in placed}
        self.edges = list(map(tuple, order.edges.tolist()))

    def skipped(self, order: Order) -> None:
        self.phase, self.pseudocode = "GEN-ORDRE", pseudocode_of(prince)
        self.adopt(order, list(range(len(self.sets))))
        note = (
            "No frequent candidate had the count of one of its subsets, so every generator is closed and is a class "
            "of its own. The links to subsets are already the order, and GEN-ORDRE is skipped."
        )
        self.say(2, note, self.lattice(), key=True)

    def placed(self, g: int, log: ndarray, order: Order) -> None:
        g, visited = int(g), list[str]()
        self.phase, self.pseudocode = f"GEN-ORDRE: count {self.count[g]}", pseudocode_of(gen_ordre)
        codes, note = self.sets[g], f"Next by falling count is {self.names[g]}, with count {self.count[g]}. "
        subsets = sorted(self.sets.index(without(codes, j)) for j in range(len(codes)))
        if len(codes) == 1 and self.options.get("use_pairs", True):
            note += "It is a single item, so the pairs counted in GEN-GMS say how it compares with the earlier items."
        else:
            note += f"The search starts from the class of each direct subset: {listed(self.names[s] for s in subsets)}."
        self.say(2, note, self.queue.view(current=[g]), self.lattice(changed=subsets))
        for event, c, h, count in log.tolist():
            line, note = self.logged(g, event, c, h, count, paired=not visited)
            visited += [self.names[c]] * (event == VISIT)
            self.queue.put(g, visited=listed(dict.fromkeys(visited), 3) if visited else "")
            view = self.lattice(changed=[c], current=[h], new=[g])
            outcomes = {6: "in the same class", 7: "above it", 8: "incomparable"}
            asked = f"How does {self.names[g]} stand to {self.names[h]}?"
            ask = Question(asked, list(outcomes.values()), outcomes[line]) if line in outcomes else None
            self.say(line, note, self.queue.view(current=[g]), view, key=line == 6, ask=ask)
        self.queue.put(g, "kept")
        self.adopt(order, [*self.leader, g])

    def logged(self, g: int, event: int, c: int, h: int, count: int, paired: bool) -> tuple[int, str]:
        """Carry one event of GEN-ORDRE's log into the drawing; return its line and its note."""
        x, lower, other = self.names[g], self.names[c], self.names[h]
        union = codes_of(self.sets[g] + self.sets[c if event == PAIR else h])
        if event == VISIT:
            above = dict.fromkeys(self.names[self.leader[b]] for a, b in self.edges if self.leader[a] == c)
            return 4, f"Visit the class of {lower}, which is below {x}. Just above it so far: {listed(above)}."
        if event == PROHIBITED:
            return 3, f"The class of {lower} is on the prohibited list of {x}: it was visited already, so skip it."
        if event == KNOWN:
            known = f"is the class of {x} itself" if self.leader.get(g) == h else f"is known to lie below {x}"
            return 4, f"The successor {other} {known}, so there is nothing to compare."
        if event == LINK:
            self.leader.setdefault(g, h)
            self.edges.append((c, h))
            why = f"No class just above {lower} lies below {x} or is its own"
            why = f"No earlier item is in every basket that holds {x}" if paired else why
            return 9, f"{why}, so the class of {x} goes just above the class of {lower}."
        z = f"The pair {self.label(union)}" if event == PAIR else f"{x} ∪ {other} = {self.label(union)}"
        if event == APART:
            cause = next(s for s in self.counts if self.counts[s] == count and set(s) <= set(union))
            z += f" has count {count}" if cause == union else f" holds {self.label(cause)}, which has count {count}"
            return 8, f"{z}, less than the {self.count[g]} of {x}. So {x} and {other} are incomparable."
        z += f" has count {count}, the same as"
        if event == ABOVE or self.count[h] != count:
            return 7, f"{z} {x}, while {other} has {self.count[h]}. So {x} lies above {other}, which is to be visited."
        own = self.leader.get(g, g)
        self.leader = {member: h if leader == own else leader for member, leader in self.leader.items()} | {g: h}
        return 6, f"{z} both {x} and {other}. They are in the same baskets, so {x} joins the class of {other}."

    def derived(self, closed: Sets, c: int, predecessor: int, closed_of: ndarray) -> None:
        self.phase, self.pseudocode = "GEN-BGRS: closed sets", pseudocode_of(gen_bgrs)
        upper, lower = (self.leader[closed_of.tolist().index(number)] for number in (c, predecessor))
        self.closed[upper] = self.label(closed[c])
        note = (
            f"Take {self.closed[lower]}, the closed set of a class just below, and add the items of "
            f"{listed(self.members(upper))}: this class's closed set is {self.closed[upper]}."
        )
        asked = f"Which items make up the closed set of the class of {listed(self.members(upper))}?"
        ask = self.which(asked, zip(range(len(self.db.items))), zip(closed[c]))
        self.say(2, note, self.lattice(changed=[lower], current=[upper]), ask=ask)

    def bases(self, lattice: Lattice) -> None:
        self.pseudocode = pseudocode_of(gen_bgrs)
        self.exact, self.approximate = Sheet("Exact basis", "rule"), Sheet("Approximate basis", "rule", "confidence")
        leaders = [self.leader[lattice.class_of.tolist().index(c)] for c in range(len(lattice))]
        self.phase = "GEN-BGRS: exact basis"
        for rule, g, f in self.rules(lattice.exact):
            self.exact.put(rule, rule=rule)
            note = f"The generator {self.names[g]} has the closure {self.closed[leaders[f]]}: the rule {rule} is exact."
            self.say(4, note, self.lattice(current=[g]), self.exact.view(new=[rule]))
        self.phase, rules = "GEN-BGRS: approximate basis", self.rules(lattice.approximate)
        for edge in lattice.edges.tolist():
            lower, upper = (leaders[c] for c in edge)
            ratio = f"{self.count[upper]}/{self.count[lower]}"
            new = [rule for rule, g, f in rules if (self.leader[g], f) == (lower, edge[1])]
            for rule in new:
                self.approximate.put(rule, rule=rule, confidence=ratio)
            note = f"The edge from {self.closed[lower]} up to {self.closed[upper]} has confidence {ratio}"
            if new:
                note += f". Each generator of its lower end gives a rule: {listed(new)}."
            else:
                note += f", below {lattice.min_confidence:g}, so it gives no rule."
            view = self.lattice(changed=[lower], current=[upper])
            self.say(6 if new else 5, note, view, self.approximate.view(new=new))

    def rules(self, basis: Rules) -> list[tuple[str, int, int]]:
        """Each rule as text, with the numbers of its generator and its closed set."""
        texts = basis.preview(len(basis))["rule"]
        return list(zip(texts, basis.antecedent.rows.tolist(), basis.whole.rows.tolist(), strict=True))

    def finish(self, result: Any) -> None:
        self.result, self.phase, self.pseudocode = result, "Result", pseudocode_of(prince)
        note = (
            f"PRINCE has found {self.found(result)} and {plural(len(result.edges), 'edge')}, "
            "without intersecting any baskets. "
            f"Its bases hold {len(result.exact)} exact and {len(result.approximate)} approximate rules."
        )
        self.say(4, note, self.lattice(), self.exact.view(), self.approximate.view())
