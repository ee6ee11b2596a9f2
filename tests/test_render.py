"""Every step renders as well-formed HTML in which nothing overlaps, nothing jumps and text stays text."""

import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

import rulemine as rm
from rulemine.structures.levels import prune
from rulemine.teaching import Table, draw, listing, source, table
from rulemine.teaching.render import ask, panel, render
from rulemine.teaching.stepper import Stepper
from rulemine.teaching.typed import parse_baskets, show_baskets

ALGORITHMS = [rm.ais, rm.apriori, rm.fpgrowth, rm.generate_rules, rm.close, rm.aclose, rm.titanic, rm.prince]
MARKUP = ["<u>x</u>", "$x$", '"&amp;', "=1+1"]
DATA = {
    "closure": (rm.datasets.load("closure"), 2),
    "pruning": (rm.datasets.load("pruning"), 2),
    "han": (rm.datasets.load("han"), 3),
    "empty rows": ([["a", "b"], [], [], ["a"]], 1),
    "only empty rows": ([[], []], 1),
    "an item in every row": (rm.datasets.letters("ab a ac"), 1),
    "nothing frequent": (rm.datasets.letters("a b c"), 2),
    "more than all rows": (rm.datasets.letters("ab ab"), 3),
    "markup": ([MARKUP, MARKUP[:2], MARKUP[1:], MARKUP[::2]], 2),
    "mixed types": ([[1, "1", (2, 3)], [1, "抹茶"], ["抹茶", "1"]], 1),
}


def traced(algorithm, name):
    data, min_count = DATA[name]
    options = {"min_confidence": 0.7} if algorithm in (rm.generate_rules, rm.prince) else {}
    return rm.trace(algorithm, data, min_count=min_count, **options)


def parsed(html):
    return ElementTree.fromstring(html.replace("<br>", "<br/>"))


def rectangles(html):
    return [[float(rect.get(a)) for a in ("x", "y", "width", "height")] for rect in parsed(html).findall(".//{*}rect")]


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_step_renders(algorithm, name):
    trace = traced(algorithm, name)
    for step in trace:
        html = render(step)
        assert step.note in "".join(parsed(html).itertext()) and "<u>" not in html
        assert re.findall(r'rm-line rm-current"[^>]*>► (\d+)', html) == [str(step.line)]
        if question := step.question:
            right = [question.right] if isinstance(question.right, str) else question.right
            labels = parsed(ask(step)).findall(".//label[@class='rm-yes']")
            assert {"".join(label.itertext()) for label in labels} == set(right)
    assert "<u>" not in trace._repr_html_() and len(trace._repr_html_()) < 60_000


@pytest.mark.parametrize("name", ["closure", "han", "markup"])
@pytest.mark.parametrize("algorithm", [rm.fpgrowth, rm.prince])
def test_nodes_neither_move_nor_overlap(algorithm, name):
    places = {}
    for view in (view for step in traced(algorithm, name) for view in step.state if not isinstance(view, Table)):
        boxes = rectangles(panel(view))
        for node, box in zip(view.entries, boxes[-len(view.entries) :], strict=True):
            assert places.setdefault((view.title, node.key), box) == box
        for (x, y, w, h), (u, v, s, t) in combinations(boxes, 2):
            assert x + w <= u or u + s <= x or y + h <= v or v + t <= y
    assert places


@pytest.mark.parametrize(
    "algorithm, name, notes",
    [
        (rm.apriori, "pruning", ["is pruned"]),
        (rm.close, "closure", ["shrinks closure", "it lies inside"]),
        (rm.aclose, "closure", ["is no generator", "Intersecting"]),
    ],
)
def test_the_static_twin_shows_what_sets_the_algorithm_apart(algorithm, name, notes):
    twin = traced(algorithm, name)._repr_html_()
    assert all(note in twin for note in notes)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_predicting_puts_each_question_before_its_step(algorithm):
    stepper = Stepper(traced(algorithm, "closure"))
    stepper.predict.value = True
    assert any(step.question for step in stepper.trace)
    for step in stepper.trace[1:]:
        if step.question:
            stepper.forward.click()
            assert ask(step) in stepper.quiz.value and stepper.slider.value == step.number - 1
            assert "rm-revealed" not in stepper._dom_classes
        stepper.forward.click()
        assert render(step) in stepper.screen.value and ask(step) in stepper.quiz.value


def test_a_trace_shows_as_one_bundle_and_a_step_as_html():
    trace = traced(rm.apriori, "pruning")
    bundle = trace._repr_mimebundle_()
    assert set(bundle) == {"application/vnd.jupyter.widget-view+json", "text/html", "text/plain"}
    assert trace[-1].note in bundle["text/html"] and "✗" in bundle["text/html"]
    assert render(trace[12]) in trace[12]._repr_html_()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_stepper_stays_in_range_and_runs_again(algorithm):
    stepper = Stepper(traced(algorithm, "pruning"))
    stepper.back.click()
    assert render(stepper.trace[0]) in stepper.screen.value
    stepper.phase.value = "Result"
    stepper.forward.click()
    assert render(stepper.trace[-1]) in stepper.screen.value
    stepper.baskets.value, stepper.threshold.value = "xy xy z", "50%"
    stepper.run.click()
    assert (stepper.trace.result.origin.items, stepper.trace.min_count) == (("x", "y", "z"), 2)
    assert render(stepper.trace[0]) in stepper.screen.value and not stepper.message.value


@pytest.mark.parametrize(
    "baskets, threshold, message",
    [
        ("", "2", "no baskets"),
        ("ab, ac", "2", "single basket"),
        ("butter milk", "2", "butter is not a basket"),
        ("ab <u>", "2", "&lt;u&gt; is not a basket"),
        ("ab ac", "", "The threshold is"),
        ("ab ac", "0", "at least 1"),
        ("ab ac", "150%", "at most 1"),
        ("abcdefghijklmnop", "1", "too long"),
    ],
)
def test_a_typing_mistake_gets_a_message_and_loses_nothing(baskets, threshold, message):
    trace = traced(rm.apriori, "pruning")
    stepper = Stepper(trace)
    stepper.baskets.value, stepper.threshold.value = baskets, threshold
    stepper.run.click()
    assert message in stepper.message.value
    assert stepper.trace is trace and stepper.baskets.value == baskets


def test_rules_from_itemsets_run_again_at_another_confidence():
    itemsets = rm.apriori(DATA["pruning"][0], min_count=2)
    stepper = Stepper(rm.trace(rm.generate_rules, itemsets, min_confidence=0.8))
    stepper.confidence.value = "100%"
    stepper.run.click()
    assert stepper.trace.result == itemsets.rules(min_confidence=1)
    stepper.threshold.value = "3"
    stepper.run.click()
    assert "Give baskets" in stepper.message.value


@pytest.mark.parametrize(
    "baskets", [[["a", "b"], [], ["c"]], [["green tea", "milk"], [], ["milk"]], [["tea"], ["milk"]], [["tea", "jam"]]]
)
def test_shown_baskets_read_back(baskets):
    assert list(parse_baskets(show_baskets(rm.Transactions(baskets)))) == list(map(frozenset, baskets))


def test_source_is_live_and_hides_docstrings():
    assert repr(source(prune)).startswith("@kernel\ndef prune(") and '"""' not in repr(source(prune, rm.apriori))
    text = "".join(parsed(listing(rm.apriori).html).itertext())
    assert "prune from Cₖ" in text and "apriori_gen(run, levels[-1])" in text
    with pytest.raises(ValueError, match="no PSEUDOCODE"):
        listing(prune)


def test_drawings():
    db = DATA["closure"][0]
    lattice = draw(rm.prince(db, min_count=2)).html
    assert (lattice.count("<rect"), lattice.count("<path")) == (6, 7) and "BC, CE" in lattice
    assert draw(db).html.count("×") == 16
    assert ">A:0<" in draw(rm.ITBDT(db)).html and ">A:3<" in draw(rm.ItemsetTrie(db)).html
    marked = rm.Transactions(DATA["markup"][0])
    for thing in (marked, rm.ITBDT(marked), rm.prince(marked, min_count=1)):
        assert MARKUP[0] in "".join(parsed(draw(thing).html).itertext())
    with pytest.raises(rm.LimitExceeded, match=r"db\[:10\]"):
        draw(rm.datasets.load("mushroom"))


def test_tables():
    rules = rm.apriori(rm.datasets.letters("ab ab b c"), min_count=2).rules(min_confidence=1)
    assert " ".join(repr(table(rules, ["lift", "leverage"])).split()) == "rule lift leverage a → b 1.333 0.125"
    assert "{&lt;u&gt;x&lt;/u&gt;}" in table(rm.close(DATA["markup"][0], min_count=1)).html
    with pytest.raises(ValueError, match="no column 'lifts'.*lift"):
        table(rules, ["lifts"])
