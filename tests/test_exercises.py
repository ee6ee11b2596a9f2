"""Each exercise over 200 seeds: its key against the definitions, and what it says to the usual mistakes."""

import os
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest
from oracle import Oracle, subsets

import rulemine as rm
from rulemine.exercises import CATALOGUE, answers, exercise
from rulemine.exercises.answers import read
from rulemine.exercises.baskets import word
from rulemine.exercises.checking import ByHand

S = frozenset
SEEDS = range(200)


class Student(Oracle):
    """Reads a question, and works from the definitions alone.

    Each method named after an exercise yields the right answer, then wrong ones with what their feedback must say.
    """

    def __init__(self, task):
        super().__init__(task.baskets.rows, 2)
        self.text = repr(task)
        self.triples = [s for s in self.count if len(s) == 3]
        self.joined = [s for s in self.triples if all(s - {x} in self.frequent for x in sorted(s)[1:])]
        self.apriori = [s for s in self.joined if s - {min(s)} in self.frequent]
        self.ais = [s for s in self.triples if s - {max(s)} in self.frequent and self.count[s]]
        self.candidates = [s for s in self.count if s and all(s - {x} in self.generators for x in s)]

    def asked(self, pattern):
        return map(S, re.search(pattern, self.text).groups())

    def measures(self):
        x, y = self.asked(r"rule (\w+) → (\w+)")
        return self.count[x | y], self.count[x], self.count[y], len(self.rows)

    def tree(self, order):
        paths = [[x for x in order if x in row] for row in self.rows]
        return Counter(S(path[: i + 1]) for path in paths for i in range(len(path)))

    def header(self):
        return sorted((x for x in self.items if S(x) in self.frequent), key=lambda x: (-self.count[S(x)], x))

    def rule_confidence(self):
        both, left, right, n = self.measures()
        yield Fraction(both, left)
        yield both / right, "backwards"
        yield both / n, "support"
        yield 7, "over the count of the left side"

    def rule_lift(self):
        both, left, right, n = self.measures()
        yield round(both * n / left / right, 2)
        yield f"{both}/{left}", "the rule's confidence."
        yield both / left / right, "divided by a count"

    def ais_candidates(self):
        yield self.ais
        yield [s for s in self.ais if s in self.apriori], "AIS prunes nothing"
        yield [s for s in self.triples if s - {max(s)} in self.frequent], "no basket holds it"

    def apriori_candidates(self):
        yield self.apriori
        yield self.joined, "is not frequent"
        yield self.apriori[1:], "1 is missing"

    def apriori_pruned(self):
        pruned = [s for s in self.joined if s not in self.apriori]
        yield {s: s - {min(s)} for s in pruned}
        yield {s: s - {max(s)} for s in pruned}, "is frequent, so it prunes nothing"
        yield {s: s - {min(s)} for s in self.joined}, "so it is not pruned"
        yield {s: s - {min(s)} for s in self.triples if s not in self.joined}, "never joined"

    def fp_tree(self):
        yield self.tree(self.header())
        yield dict.fromkeys(self.tree(sorted(self.header())).keys() - self.tree(self.header()), 1), "falling count"
        yield self.tree([*self.header(), *self.items - set(self.header())]), "infrequent item"
        yield {path: n + 9 for path, n in self.tree(self.header()).items()}, "has another count"

    def conditional_base(self):
        (item,), header = self.asked(r"base of (\w)"), self.header()
        tree = self.tree(header)
        base = {path - item: n for path, n in tree.items() if {max(path, key=header.index)} == item}
        yield base
        yield {path: tree[path] for path in base}, "takes the count of the"
        yield {path | item: n for path, n in base.items()}, "leaves it out"

    def confident_rules(self):
        (z,) = self.asked(r"split (\w+)")
        yield [(x, y) for x, y, *_ in self.rules(0.75) if x | y == z]
        yield [(x, y) for x, y, *_ in self.rules(0) if x | y == z], "below 0.75"
        yield [(x, y) for x, y, *_ in self.rules(0.75) if x | y == z and len(y) == 1], "heads of two"

    def wasted_candidates(self):
        yield set(self.ais) - set(self.apriori)
        yield self.ais, "Apriori counts it too"

    def set_closure(self):
        (s,) = self.asked(r"closure of (\w+)")
        yield self.closure[s]
        yield S().union(*(row for row in self.rows if s <= row)), f"holds {word(s)} but not"
        yield self.closure[s] - s, "includes the set itself"

    def class_generators(self):
        (f,) = self.asked(r"set (\w+) is closed")
        yield self.classes[f][1]
        yield [s for s in self.closure if self.closure[s] == f], "is no generator"
        yield [s for s in self.generators if s <= f], "more baskets hold it"

    def lattice_edges(self):
        yield self.edges
        yield self.below, "lies between"
        yield [(a, b) for a, b in self.edges if len(b - a) == 1], "may add several items"

    def exact_basis(self):
        rules = [rule[:2] for rule in self.exact()]
        yield rules
        yield [(x, S(min(y))) for x, y in rules], "all the rest of the closure"
        yield [(x | {min(y)}, y - {min(y)}) for x, y in rules if len(y) > 1], "is no generator"
        yield [(x, x | y) for x, y in rules if x], "none of the left side's"

    def approximate_basis(self):
        rules = [rule[:2] for rule in self.approximate(0.6, True)]
        yield rules
        yield [rule[:2] for rule in self.approximate(0, True)], "below 0.6"
        yield list({(self.closure[x], x | y): (x, y) for x, y in rules}.values()), "for each generator"
        yield [rule[:2] for rule in self.exact()], "it is exact"
        yield [rule[:2] for rule in self.approximate(0, False) - self.approximate(0, True)], "lies between"

    def negative_border(self):
        yield [s for s in self.candidates if s not in self.frequent]
        yield [s for s in self.count if s and s not in self.frequent], "never counted"
        yield [s for s in self.candidates if s not in self.generators], "it is frequent"

    def it_bdt(self):
        through = self.tree(sorted(self.items))
        forks = [s for s in through if sum(t - {max(t)} == s for t in through) > 1]
        nodes = {s: self.rows.count(s) for s in [*self.rows, *forks]}
        yield nodes
        yield {s: through[s] for s in nodes}, "only the baskets that end at it"
        yield {s: self.rows.count(s) for s in through}, "does not fork"
        yield Counter(self.rows), "may be 0"

    def close_first_scan(self):
        items = [s for s in self.frequent if len(s) == 1]
        yield {s: self.closure[s] for s in items}
        yield {s: s for s in items}, "more than that in common"
        yield {x: self.closure.get(S(x), x) for x in self.items}, "is not frequent"
        yield dict.fromkeys(items, self.items), "but not"

    def aclose_generators(self):
        yield [s for s in self.generators if len(s) == 2]
        yield [s for s in self.frequent if len(s) == 2], "has its count"
        yield [s for s in self.count if len(s) == 2 and s not in self.frequent], "is not frequent"

    def titanic_closure(self):
        (s,) = self.asked(r"closure of (\w+)")
        yield self.closure[s]
        yield self.items, "is at most"
        yield s, "least count"

    def spared_by_close(self):
        yield [s for s in self.candidates if s in self.frequent and s not in self.generators]
        yield self.candidates, "CLOSE counts it too"
        yield [s for s in self.count if s and s not in self.candidates], "never counted"

    def merged_projection(self):
        (x,) = self.asked(r"Project on (\w)")
        holders = [row - x for row in self.rows if x <= row]
        kept = {y for y in self.items if x | {y} in self.frequent}
        yield Counter(row & kept for row in holders)
        yield Counter(row for row in holders if row - kept), "so it is dropped"
        yield Counter(row & kept | x for row in holders), "leaves it out"
        yield {row & kept: 1 for row in holders}, "its weight is"


# For each function: (right text of the model, a usual slip in its place, the smallest call that shows it).
SLIPS = {
    "lift": [("(right / len(rows))", "right", "lift(frozenset('a'), frozenset('b'), [frozenset(), frozenset('ab')])")],
    "extensions": [("item > max(f)", "item not in f", "extensions({frozenset('b')}, frozenset('ab'))")],
    "apriori_gen": [("if all(", "if any(", "apriori_gen({frozenset('ab'), frozenset('ac')})")],
    "insert": [
        ("node[0] += 1", "node[0] = 1", "insert({'a': [1, {}]}, ['a'])"),
        ("children = node[1]", "pass", "insert({}, ['a', 'b'])"),
        ("return tree", "pass", "Is a return statement missing?"),
    ],
    "confident_heads": [(">= min_confidence", "> min_confidence", "confident_heads(frozenset('ab'), {")],
    "tree_size": [("path[: i + 1] for", "(i, path[i]) for", "tree_size([")],
    "closure": [("frozenset.intersection", "frozenset.union", "closure(frozenset(), [frozenset(), frozenset('a')])")],
    "compare": [("min(n for itemset, n in known.items() if itemset <= g | h)", "known[g | h]", "raises KeyError")],
    "rows_to_scan": [(">= size", "> size", "Yours returns {}")],
    "count_and_close": [("closed & row", "closed", "count_and_close({frozenset('a')}, [frozenset('ab'), ")],
    "keep_generators": [("all(n <", "any(n <", "keep_generators({frozenset('ab'): 1}, ")],
    "closure_from_counts": [("if c <= generator | {item})", "if n and c <= generator | {item})", "Yours returns")],
    "group_by_closure": [("closures[g] == closed", "g <= closed", "It should return")],
    "perfect_items": [("mask & bits == mask", "mask == bits", "perfect_items(1, {'e': 3})")],
}
BY_HAND = [name for name in CATALOGUE if name not in SLIPS]


def function(name, right="", slip=""):
    source, space = exercise(name).key, {}
    assert right in source
    exec(source.replace(right, slip), space)
    return space[name]


@pytest.mark.parametrize("name", BY_HAND)
def test_the_key_passes_and_usual_mistakes_are_explained(name):
    tables = set()
    for seed in SEEDS:
        task = exercise(name, seed)
        tables.add(tuple(task.baskets.rows))
        right, *mistakes = getattr(Student(task), name)()
        assert task.check(task.key) and task.check(right), (seed, task.check(right))
        for wrong, explanation in mistakes:
            feedback = task.check(wrong)
            assert not feedback and explanation in feedback.text, (seed, wrong, feedback)
        assert len(task.baskets.rows) <= 8 and task.key.count(",") < 9
    assert len(tables) >= 199


@pytest.mark.parametrize("name", [name for name in BY_HAND if not name.startswith("rule_")])
def test_any_entry_gets_a_reason_and_nothing_is_given_away(name):
    for seed in range(2):
        task = exercise(name, seed)
        sets, key = list(map(word, subsets(task.baskets.items))), read(task.key, task.form, task.baskets.items)
        seconds = {answers.COUNTS: "013", answers.SETS: [""], answers.ITEMS: [""]}.get(task.form, sets)
        for typed in map(task.form.link.join, product(sets, seconds)):
            said = task.check(typed).text
            assert ("is wrong: " in said) == bool(read(typed, task.form, task.baskets.items) - key)
        hint = task.check("none").text
        assert "missing" in hint and not {word(e[0]) for e in key if len(e[0]) > 2} & set(re.findall(r"\w+", hint))


@pytest.mark.parametrize(
    ("form", "meant", "ways"),
    [
        (
            answers.SETS,
            "ab, ac",
            ["CA BA", "{A, B}, {c,a}", "{ab, ac}", "{{a,b},{a,c}}", "a,b; a,c", "ab\nac", "ab and ac.", "(a b) [a c]"]
            + ["['ab', 'ac']", ["ab", "ac"], [{"a", "b"}, ("c", "a")], {S("ab"), S("ac")}],
        ),
        (answers.ITEMS, "abc", ["cab", "{A, B, C}", "a b c", {"a", "b", "c"}]),
        (
            answers.COUNTS,
            "a: 3, ab: 2",
            ["a:3 ab:2", "ab × 2; a x3", "a=3, a → b: 2", "({a},3) ({a,b},2)", {"a": 3, "ba": 2}],
        ),
        (
            answers.RULES,
            "∅ -> c, ab -> c",
            ["{}->c AB→C", "a, b => c; -> c", "{a,b} --> {c}, ø -> c", [("", "c"), ("ab", "c")]],
        ),
        (answers.PAIRS, "abc: bc", ["abc by bc", "{a,b,c}: {b,c}", {"abc": "bc"}]),
        (answers.EDGES, "∅ < a, a < ab", ["{}-a, ab-a", "∅ ⊂ a\nab > a"]),
        (answers.NUMBER, "0.75", ["3/4", "3 / 4", "75%", "0,75", "3/4 = 0.75", 0.75, Fraction(3, 4)]),
    ],
)
def test_answers_as_students_type_them(form, meant, ways):
    for typed in ways:
        assert answers.write(read(typed, form, list("abc")), form) == meant, typed


@pytest.mark.parametrize(
    ("name", "typed", "said"),
    [
        ("ais_candidates", " ", "Not answered yet"),
        ("ais_candidates", "abz", "“z” is not one of the items"),
        ("ais_candidates", "abc 12", "“1” is not one of the items"),
        ("ais_candidates", "<b>", "not in the form"),
        ("fp_tree", "a: 3, ab", "ab has no count"),
        ("exact_basis", "ab c", "not in the form"),
        ("lattice_edges", "a < ab < abc", "not in the form"),
        ("rule_lift", "1/0", "expected one number"),
        ("rule_lift", "nan", "expected one number"),
        ("closure", "abc", "Pass the function itself"),
    ],
)
def test_an_answer_that_cannot_be_read(name, typed, said):
    feedback = exercise(name).check(typed)
    assert not feedback and said in feedback.text and "<b>" not in feedback.html


def test_a_key_writes_its_paths_from_the_root_down():
    for seed in range(20):
        paths = re.findall(r"(\w+):", exercise("fp_tree", seed).key)
        assert {path[:-1] for path in paths} <= {"", *paths}


def test_a_wrong_name_or_seed():
    with pytest.raises(ValueError, match="apriori_gen"):
        exercise("apriori")
    with pytest.raises(TypeError, match="whole number"):
        exercise("fp_tree", "1")


def test_a_seed_gives_the_same_tables_in_any_process():
    code = (
        "from rulemine.exercises import *\n"
        "print(ascii([(exercise(n, s), exercise(n, s).key) for n in sorted(CATALOGUE) for s in range(5)]))"
    )
    here = ascii([(exercise(n, s), exercise(n, s).key) for n in sorted(CATALOGUE) for s in range(5)])
    there = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True)
    assert there.strip() == here


@pytest.mark.parametrize("name", SLIPS)
def test_a_function_passes_or_gets_its_smallest_failing_input(name, capsys):
    task = exercise(name)
    assert not isinstance(task, ByHand) and {exercise(name, seed).key for seed in SEEDS} == {task.key}
    assert task.check(lambda *args: print(args) or function(name)(*args)) and not capsys.readouterr().out
    assert task.check(function(name, task.key, task.stub)).text == "Not answered yet."
    for right, slip, smallest in SLIPS[name]:
        feedback = task.check(function(name, right, slip))
        assert not feedback and smallest in feedback.text


def test_a_fault_that_needs_four_items_is_shrunk_to_them():
    slip = function("apriori_gen", "for item in c)", "for item in sorted(c)[:1])")
    call = exercise("apriori_gen").check(slip).text.splitlines()[1]
    assert len(re.findall(r"'\w{3}'", call)) == call.count("frozenset") == 3


def test_a_list_will_do_for_a_set():
    assert exercise("apriori_gen").check(lambda sets: [set(c) for c in function("apriori_gen")(sets)])
    assert exercise("closure").check(lambda *args: set(function("closure")(*args)))


def test_the_model_solutions_agree_with_the_algorithms():
    f = {name: function(name) for name in SLIPS}
    for seed in SEEDS:
        t = exercise("aclose_generators", seed).baskets
        rows, oracle, pairs, itemsets = t.rows, Oracle(t.rows, 2), set(t.frequent(2)), t.run(rm.fpgrowth)
        assert f["apriori_gen"](pairs) == t.counted(rm.apriori, 3).keys()
        assert set().union(*(f["extensions"](pairs, row) for row in rows)) == t.counted(rm.ais, 3).keys()
        header, tree = sorted(t.items, key=lambda x: -t.count(x)), {}
        for row in rows:
            tree = f["insert"](tree, [x for x in header if x in row])
        assert f["tree_size"](rows, header) == itemsets.stats.tree_nodes == repr(tree).count("[")
        rules = itemsets.rules(min_confidence=0.5).to_frame()[["antecedents", "consequents", "lift"]].to_numpy()
        assert all(f["lift"](x, y, rows) == pytest.approx(lift) for x, y, lift in rules)
        heads = {(z - h, h) for z in oracle.frequent for h in f["confident_heads"](z, oracle.count, 0.5)}
        assert heads == {(x, y) for x, y, _ in rules}
        counted, closures = {S(): len(rows)} | t.counted(rm.titanic), {g: oracle.closure[g] for g in oracle.generators}
        assert counted == t.candidates()
        assert closures == {g: f["closure"](g, rows) for g in closures}
        assert closures == {g: f["closure_from_counts"](g, counted) for g in closures}
        assert f["count_and_close"](closures, rows) == {g: (counted[g], closures[g]) for g in closures}
        assert f["group_by_closure"](closures) == {closed: c[1] for closed, c in oracle.classes.items()}
        assert f["keep_generators"](t.candidates(2), t.generators(1), 2) == {g for g in closures if len(g) == 2}
        for h, g in combinations(sorted(closures, key=counted.get, reverse=True), 2):
            verdict = "same" if closures[g] == closures[h] else "above" if closures[g] > closures[h] else "apart"
            assert f["compare"](g, h, {s: n for s, n in counted.items() if not t.idle(s)}) == verdict
        read_rows = next(facts["rows"] for facts in t.events(rm.prince, "scanned") if facts["candidates"].size == 2)
        weights = {t.decode(read_rows.sets[r]): read_rows.weights[r] for r in range(len(read_rows))}
        assert f["rows_to_scan"](rows, S(t.items), 2) == weights
