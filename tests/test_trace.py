"""Traces tell the truth: their notes, tables and answers are checked against counts made here by brute force."""

import re
import subprocess
import sys
from itertools import combinations, product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import rulemine as rm
from rulemine.model.run import Mining
from rulemine.teaching import Diagram, Story, Table, Tree

letters = rm.datasets.letters
FREQUENT, CLOSED = [rm.ais, rm.apriori, rm.fpgrowth], [rm.close, rm.aclose, rm.titanic, rm.prince]
SWITCHES = ("compact_base", "skip_order", "use_pairs", "prohibited_lists")
PSEUDOCODE = "1  count the single items"
SET = r"([a-f]+|∅)"

baskets = st.lists(st.sets(st.sampled_from("abcde")).map("".join), min_size=1, max_size=7)


def on_small_tables(test):
    for text, min_count in [
        ("acd bce abce be abce", 2),
        ("abc abc abcd abce ad aef bd", 2),
        ("a b c d abcd", 1),
        ("ab  a ", 1),
        ("ab ab ac", 2),
        ("a b c", 2),
        ("ab ab", 3),
    ]:
        test = example(rows=text.split(" "), min_count=min_count)(test)
    return settings(max_examples=25, deadline=None, derandomize=True)(
        given(rows=baskets, min_count=st.integers(1, 3))(test)
    )


class Truth:
    def __init__(self, rows, min_count):
        self.rows, self.min_count = [set(row) for row in rows], min_count
        self.db = rm.Transactions(self.rows)
        self.sets = ["".join(s) for k in range(len(self.db.items)) for s in combinations(self.db.items, k + 1)]

    def holders(self, text):
        return [row for row in self.rows if set(text) - {"∅"} <= row]

    def count(self, text):
        return len(self.holders(text))

    def frequent(self, text):
        return self.count(text) >= self.min_count

    def generator(self, text):
        return self.frequent(text) and all(self.count(text.replace(x, "")) > self.count(text) for x in text)

    def closure(self, text):
        return "".join(sorted(set.intersection(*self.holders(text)))) or "∅"

    def check(self, text):
        """Every statement of a known form in the text must hold."""
        count, closure = self.count, self.closure
        claims = {
            rf"{SET} is (?:kept|dropped)[^:]*: its count, (\d+)": lambda s, n: count(s) == int(n),
            rf"{SET} is not frequent": lambda s: not self.frequent(s),
            rf"{SET} is not a frequent generator": lambda s: not self.generator(s),
            rf"{SET} is (?:pruned|dropped): [^.]* no generator": lambda s: not self.generator(s),
            rf"{SET},? (?:which )?has count (\d+)": lambda s, n: count(s) == int(n),
            rf"{SET} has the closure {SET}": lambda s, f: closure(s) == f,
            rf"so the closure of {SET} is {SET}": lambda s, f: closure(s) == f,
            rf"inside {SET}, the closure of {SET}": lambda f, s: closure(s) == f,
            rf"In the result, {SET} is closed": lambda s: closure(s) == s,
            rf"closed set is {SET}": lambda s: closure(s) == s,
            rf"No basket holds {SET}\.": lambda s: count(s) == 0,
            rf"{SET} is frequent, but no basket holds it with {SET}": lambda s, x: count(s + x) == 0,
            rf"{SET} joins the class of {SET}": lambda g, h: closure(g) == closure(h),
            rf"{SET} lies above {SET}": lambda g, h: set(closure(g)) > set(closure(h)),
            rf"{SET} and {SET} are incomparable": lambda g, h: count(g + h) < min(count(g), count(h)),
            rf"count\({SET}\) / count\({SET}\) = (\d+/\d+)": lambda z, x, r: r == f"{count(z)}/{count(x)}",
        }
        for pattern, holds in claims.items():
            for found in re.finditer(rf"(?<!\w){pattern}(?!\w)", text):
                assert holds(*found.groups()), text


@pytest.mark.parametrize("algorithm", FREQUENT + CLOSED)
@on_small_tables
def test_notes_and_why_agree_with_brute_force(algorithm, rows, min_count):
    truth = Truth(rows, min_count)
    trace = rm.trace(algorithm, truth.db, min_count=min_count)
    assert trace.result == algorithm(truth.db, min_count=min_count)
    for step in trace:
        truth.check(step.note)
        assert re.search(rf"(?m)^{step.line} ", step.pseudocode)
    for text in truth.sets:
        answer = trace.why(text)
        truth.check(answer)
        assert re.match(rf"{text} is (kept|dropped|pruned|never formed)", answer)
        wanted = truth.frequent(text) if algorithm in FREQUENT else truth.generator(text)
        assert answer.startswith(f"{text} is kept") == wanted


@pytest.mark.parametrize("switches", list(product([True, False], repeat=4)))
@pytest.mark.parametrize("text", ["acd bce abce be abce", "a b c d abcd", "ab ac bc abc", "ab a ac abcd"])
def test_prince_draws_its_lattice_with_any_switches(text, switches):
    truth = Truth(text.split(), 1)
    trace = rm.trace(rm.prince, truth.db, min_count=1, **dict(zip(SWITCHES, switches, strict=True)))
    for step in trace:
        truth.check(step.note)
    nodes = trace[-1].state[0].entries
    closed = {node.key: node.cells[-2].removeprefix("closed ") for node in nodes}
    names = trace.result.preview(100)["closed set"]
    drawn = sorted((closed[lower], closed[node.key]) for node in nodes for lower in node.parents)
    assert drawn == sorted((names[a], names[b]) for a, b in trace.result.edges)
    assert [len(view.entries) for view in trace[-1].state[1:]] == [
        len(trace.result.exact_basis()),
        len(trace.result.approximate_basis()),
    ]


@on_small_tables
def test_why_lists_the_rules_of_each_set(rows, min_count):
    truth = Truth(rows, min_count)
    trace = rm.trace(rm.generate_rules, rm.apriori(truth.db, min_count=min_count), min_confidence=0.7)
    for step in trace:
        truth.check(step.note)
    for text in truth.sets:
        bodies = ["".join(s) for k in range(1, len(text)) for s in combinations(text, k)] * truth.frequent(text)
        kept = re.search(r"Kept: [^.]*|$", trace.why(text))[0]
        assert set(re.findall(r"(\w+) →", kept)) == {b for b in bodies if truth.count(text) / truth.count(b) >= 0.7}


def test_the_pruning_example():
    trace = rm.trace(rm.apriori, rm.datasets.load("pruning"), min_count=2)
    step = trace.find("abe is pruned: be is not frequent")
    assert step is trace[step.number] and step.phase == "Level 3"
    assert re.search(rf"(?m)^{step.line} +prune", step.pseudocode)
    assert [(row.cells[0], row.mark) for row in step.state[-1].entries] == [
        ("abc", ""),
        ("abd", ""),
        ("abe", "current dropped"),
    ]
    assert sum("is pruned" in step.note for step in trace) == 5
    assert trace.why({"e", "b", "a"}) == trace.why("{a, b, e}") == "abe is pruned: be is not frequent."
    assert trace.why("az").startswith("No basket holds 'z'")
    with pytest.raises(ValueError, match="No step"):
        trace.find("abc is pruned")


def test_the_tree_of_han_pei_and_yin():
    trace = rm.trace(rm.fpgrowth, rm.datasets.load("han"), min_count=3, item_order="fcabmp")
    tree = trace.find("has branches").state[0]
    assert isinstance(tree, Tree)
    assert [head.cells[0] for head in tree.header] == ["f 4", "c 4", "a 3", "b 3", "m 3", "p 3"]
    assert " ".join(node.cells[0] for node in tree.entries) == "root f:4 c:3 a:3 m:2 p:2 b:1 m:1 b:1 c:1 b:1 p:1"
    base = trace.find("conditional base of p").state[1]
    assert isinstance(base, Table)
    assert {row.cells for row in base.entries} == {("f → c → a → m", "2"), ("c → b", "1")}


def test_the_generator_lattice_grows():
    trace = rm.trace(rm.prince, rm.datasets.load("closure"), min_count=2)
    views = [view for step in trace for view in step.state if view.title.startswith("Generators and")]
    sizes = [len(view.entries) for view in views if isinstance(view, Diagram)]
    assert sizes == sorted(sizes) and set(sizes) == set(range(1, 10))


def test_why_takes_words_and_numbers():
    trace = rm.trace(rm.apriori, [["green tea", "milk", 7], ["green tea", "milk"]], min_count=2)
    assert trace.why("milk, green tea").startswith("{green tea, milk} is kept")
    assert trace.why("green tea").startswith("{green tea} is kept")
    assert trace.why("7") == trace.why({7}) == trace.why(7)
    assert "'mlik'" in trace.why("mlik")


@pytest.mark.parametrize("algorithm", FREQUENT + CLOSED)
@pytest.mark.parametrize("data", [lambda: rm.datasets.load("mushroom"), lambda: rm.datasets.worst_case(24)])
def test_a_long_run_is_refused_with_advice(algorithm, data):
    with pytest.raises(rm.LimitExceeded, match="too long to step through.*Raise the threshold"):
        rm.trace(algorithm, data(), min_count=1)


def test_an_algorithm_without_a_story_is_refused():
    with pytest.raises(TypeError, match="brute_force cannot be traced.*apriori"):
        rm.trace(rm.brute_force, letters("ab"), min_count=1)


def test_a_new_algorithm_needs_only_its_story(monkeypatch):
    monkeypatch.setattr(Story, "registry", {})

    def singles(data, *, min_count, **options):
        run = Mining("Singles", data, None, min_count, **options)
        for code, count in enumerate(run.db.counts):
            run.report("counted", code=code, count=count)

    class SinglesStory(Story, of=singles):
        def counted(self, code, count):
            self.say(1, self.settle((code,), f"is counted: {self.versus(count)}."), self.baskets.view())

    trace = rm.trace(singles, letters("ab a"), min_count=2)
    assert trace.why("b") == "b is counted: its count, 1, is below the threshold of 2."
    assert trace.why("b") in trace._repr_html_()


def test_tracing_loads_no_plotting_or_jupyter_package():
    code = (
        "import sys, rulemine as rm; rm.trace(rm.apriori, [['a']], min_count=1);"
        "print(*sorted({'matplotlib', 'IPython', 'ipywidgets', 'ipykernel'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
