"""The verbs of Rules, against mlxtend, SciPy and plain Python sets."""

import subprocess
import sys
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import association_rules
from scipy import stats

import rulemine as rm
from rulemine.analysis.significance import corrected, fisher
from rulemine.datasets import letters
from rulemine.model.measures import MEASURES

baskets = st.lists(st.frozensets(st.sampled_from("abcdef")), min_size=1, max_size=14).filter(any)
shares = st.sampled_from([0, 0.5, 0.75, 1])


def mined(db, min_count=1, min_confidence=0):
    return rm.fpgrowth(db, min_count=min_count).rules(min_confidence=min_confidence)


def table(rules, *names):
    frame = rules.to_frame()
    keys = list(zip(frame.antecedents, frame.consequents, strict=True))
    assert len(set(keys)) == len(keys)
    return dict(zip(keys, frame[list(names or ("count", "confidence", "lift"))].to_numpy().tolist(), strict=True))


def count(rows, itemset):
    return sum(frozenset(itemset) <= row for row in rows)


@pytest.fixture(scope="module", params=[("shopping", 0.004), ("mushroom", 0.45)], ids=lambda p: p[0])
def itemsets(request):
    return rm.fpgrowth(rm.datasets.load(request.param[0]), min_support=request.param[1])


@pytest.mark.filterwarnings("ignore::RuntimeWarning:mlxtend")
def test_mlxtend_takes_our_itemsets_and_finds_the_same_measures(itemsets):
    theirs = association_rules(itemsets.to_frame(), itemsets.origin.n_rows, min_threshold=0)
    ours = table(itemsets.rules(min_confidence=0), *MEASURES)
    assert list(theirs.columns[2:]) == list(MEASURES)
    assert len(ours) == len(theirs) > 1000
    aligned = [ours[key] for key in zip(theirs.antecedents, theirs.consequents, strict=True)]
    np.testing.assert_allclose(aligned, theirs[list(MEASURES)], rtol=1e-9, atol=1e-12)


def test_p_values_are_scipys(itemsets):
    rules, n = itemsets.rules(min_confidence=0).test(), itemsets.origin.n_rows
    k, a, c, p = rules.counts, rules.antecedent.counts(), rules.consequent().counts(), rules.measure("p_value")
    np.testing.assert_allclose(p, stats.hypergeom.sf(k - 1, n, a, c), rtol=1e-8, atol=1e-290)
    for r in range(0, len(rules), len(rules) // 40):
        cells = [[k[r], a[r] - k[r]], [c[r] - k[r], n - a[r] - c[r] + k[r]]]
        assert p[r] == pytest.approx(stats.fisher_exact(cells, alternative="greater").pvalue, rel=1e-8, abs=1e-290)
    np.testing.assert_allclose(rules.measure("p_bh"), stats.false_discovery_control(p), rtol=1e-12, atol=1e-290)


@pytest.mark.parametrize("n", [1, 2, 13])
def test_fisher_on_every_small_table(n):
    every = [(k, a, c) for a in range(n + 1) for c in range(n + 1) for k in range(max(0, a + c - n), min(a, c) + 1)]
    k, a, c = np.array(every).T
    np.testing.assert_allclose(fisher(k, a, c, n), stats.hypergeom.sf(k - 1, n, a, c), rtol=1e-10)


def test_corrections_count_unseen_tests_as_failures():
    p = np.array([0.04, 0.01, 0.03, 0.005])
    np.testing.assert_allclose(corrected(p, 4), [[0.06, 0.03, 0.06, 0.02], [0.04, 0.02, 0.04, 0.02]])
    np.testing.assert_allclose(corrected(p, 9), np.array(corrected(np.r_[p, np.ones(5)], 9))[:, :4])
    assert corrected(np.array([0, 0.5]), 10**400)[0].tolist() == [0, 1]


def test_filtering_first_does_not_ease_the_correction(itemsets):
    rules = itemsets.rules(min_confidence=0)
    before, after = rules.test().sort("lift").head(50), rules.sort("lift").head(50).test()
    assert after.n_mined == len(rules)
    assert (after.measure("p_holm") >= before.measure("p_holm")).all()


def test_the_search_family_holds_noise_back():
    noise = np.random.default_rng(0).random((400, 60)) < 0.1
    rules = mined(noise, min_count=4, min_confidence=0.8)
    assert len(rules.test().filter(max_p_holm=0.05)) > 0
    assert len(rules.test(family="search").filter(max_p_holm=0.05)) == 0


def test_measures_of_a_worked_rule():
    rules = mined(letters("ab ab b c")).filter(antecedent="a")
    names = ("lift", "leverage", "conviction", "zhangs_metric", "jaccard", "certainty", "kulczynski")
    assert [rules.measure(name).item() for name in names] == [4 / 3, 0.125, np.inf, 0.5, 2 / 3, 1, 5 / 6]
    assert not mined(letters("ab ab b")).test().to_frame().isna().any(axis=None)  # b is in every row


@given(baskets)
def test_filters_equal_set_logic(rows):
    rules, item = mined(rows), min(frozenset.union(*rows))
    every = table(rules, "count", "lift")
    for conditions, passes in [
        ({"antecedent": item}, lambda x, y, k, lift: item in x),
        ({"consequent": [item], "max_consequent_length": 1}, lambda x, y, k, lift: y == {item}),
        ({"items": max(rows, key=len)}, lambda x, y, k, lift: max(rows, key=len) <= x | y),
        ({"without": {item}, "min_length": 3}, lambda x, y, k, lift: item not in x | y and len(x | y) > 2),
        ({"min_lift": 1, "max_count": 2, "min_support": None}, lambda x, y, k, lift: lift >= 1 and k <= 2),
    ]:
        assert set(table(rules.filter(**conditions))) == {key for key in every if passes(*key, *every[key])}


def test_sort_is_stable_and_carries_the_columns():
    rules = mined(rm.datasets.load("han"), 2).test()
    frame = rules.to_frame()
    for ascending in (False, True):
        expected = frame.sort_values(["confidence", "p_value"], ascending=ascending, kind="stable", ignore_index=True)
        assert rules.sort("confidence", "p_value", ascending=ascending).head(30).to_frame().equals(expected[:30])
    assert rules[-1].labels() == rules.labels()[-1:] and rules.to_frame().equals(frame)


def test_improvement_worked_case():
    db = letters("abc ac b d")
    assert mined(db).filter(consequent="c", max_consequent_length=1).improving(db).labels() == ["a → c"]
    assert mined(db).filter(antecedent=["a", "b"]).improving(db).labels() == []  # without a → c in sight


@given(baskets, shares, st.sampled_from(["ordinary", "long", "basis"]))
def test_improvement_equals_its_definition(rows, min_confidence, kind):
    rules = mined(rows, 1, min_confidence).filter(min_antecedent_length=3 if kind == "long" else None)
    if kind == "basis":
        rules = rm.prince(rows, min_count=1).approximate_basis(min_confidence=min_confidence)

    def confidence(x, y):
        return Fraction(count(rows, {*x, *y}), count(rows, x))

    def improvement(x, y):
        simpler = [confidence(part, y) for size in range(len(x)) for part in combinations(x, size)]
        return confidence(x, y) - max(simpler, default=0)

    expected = {key: [float(gain)] for key in table(rules) if (gain := improvement(*key)) > 0}
    assert table(rules.improving(rows), "improvement") == expected


@given(baskets, shares, st.integers(1, 3), st.data())
def test_given_consequents_equal_filtering_everything(rows, min_confidence, min_count, data):
    items = st.sampled_from(sorted(frozenset.union(*rows)))
    heads = data.draw(st.lists(st.frozensets(items, min_size=1, max_size=2), min_size=1, max_size=3))
    expected = {key: row for key, row in table(mined(rows, min_count, min_confidence)).items() if key[1] in heads}
    assert table(rm.rules_for(rows, heads, min_count=min_count, min_confidence=min_confidence)) == expected


def test_given_consequent_never_lists_the_rest():
    rows = [["a", "b"], ["a", "b"], ["a"], list(range(40))]
    rules = rm.rules_for(rows, "b", min_count=1, min_confidence=0)
    assert table(rules, "support", "confidence") == {(frozenset("a"), frozenset("b")): [2 / 4, 2 / 3]}


@given(baskets, shares, st.integers(1, 3), st.sampled_from([rm.close, rm.prince]))
def test_classes_give_the_ordinary_rules(rows, min_confidence, min_count, miner):
    classes = miner(rows, min_count=min_count)
    assert classes.itemsets() == rm.brute_force(rows, min_count=min_count)
    assert classes.rules(min_confidence=min_confidence) == mined(rows, min_count, min_confidence)


def test_rules_from_closed_sets_worked_case():
    db = letters("ab ab a")
    expected = {(frozenset("b"), frozenset("a")): [1], (frozenset("a"), frozenset("b")): [2 / 3]}
    for closed in (rm.close(db, min_count=2), rm.mine(db, min_count=2, target="closed")):
        assert table(closed.rules(min_confidence=0.5), "confidence") == expected
    with pytest.raises(ValueError, match="(?i)maximal"):
        rm.mine(db, min_count=2, target="maximal").rules(min_confidence=0.5)


def test_rows_with():
    db = rm.datasets.load("mushroom")
    wanted = {"odor=none", "class=poisonous"}
    assert rm.rows_with(db, wanted).tolist() == [i for i, row in enumerate(db) if wanted <= row]
    assert rm.rows_with([[(1, 2)], [1, 2], []], (1, 2)).tolist() == [0]
    assert rm.rows_with([[1], []], []).tolist() == [0, 1]


def test_split_shuffles_and_loses_no_row():
    rows = [frozenset([i]) for i in range(100)]
    mine, held = map(list, rm.split(rows, held_out=0.25))
    assert (len(mine), len(held), {*mine, *held}) == (75, 25, set(rows)) and held not in (rows[:25], rows[75:])
    assert held == list(rm.split(rows, held_out=0.25)[1]) != list(rm.split(rows, held_out=0.25, seed=1)[1])
    with pytest.raises(ValueError, match="each side"):
        rm.split(rows, held_out=0.001)


@given(baskets, baskets, st.sampled_from([1, 32]))
def test_evaluate_counts_in_the_new_baskets(rows, new, copies):
    new = [*new, frozenset(["A", min(frozenset.union(*rows))])] * copies  # A shifts every code
    for rules in (mined(rows), rm.prince(rows, min_count=1).approximate_basis()):
        names = ("held_out_matches", "held_out_count", "held_out_confidence", "held_out_lift")
        for (x, y), found in table(rules.evaluate(new), *names).items():
            a, k, c = count(new, x), count(new, x | y), count(new, y)
            np.testing.assert_equal(found, [a, k, k / a if a else np.nan, k * len(new) / (a * c) if a * c else np.nan])


def test_held_out_correction_is_over_the_rules_evaluated():
    db = rm.datasets.load("mushroom")
    rules = mined(db[:300], 200).sort("lift").head(20)
    expected = rules.test(family=20).measure("p_holm")
    assert rules.evaluate(db[:300]).measure("held_out_p_holm").tolist() == expected.tolist()


@given(baskets, st.frozensets(st.sampled_from("abcz")), st.sampled_from(["confidence", "lift"]))
def test_recommend_cites_the_best_rule_for_each_item(rows, basket, by):
    rules, best = mined(rows), {}
    scores = table(rules, by)
    for (x, y), (score,) in scores.items():
        best |= {item: max(score, best.get(item, 0)) for item in y - basket if x <= basket}
    found = rules.recommend(basket, 10, by=by)
    assert sorted(zip(found["item"], found[by], strict=True)) == sorted(best.items())
    assert found[by].is_monotonic_decreasing and rules.recommend(basket, 1, by=by).equals(found[:1])
    for item, rule, score in found[["item", "rule", by]].to_numpy():
        x, y = map(frozenset, rule.split(" → "))
        assert item in y and x <= basket and scores[x, y] == [score]


def test_no_rules_go_through_every_verb():
    db = letters("a b c")
    rules = mined(db, 2).filter(min_lift=1).improving(db).test(family="search").evaluate(db).sort("lift").head()
    assert rules.to_frame().empty and rules.recommend(["a"]).empty and "0 rules" in repr(rules[[]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda r: r.filter(consequent="Milk"), ValueError, "Did you mean 'milk'"),
        (lambda r: r.filter(lift=2), TypeError, "min_lift"),
        (lambda r: r.filter(min_confidence=80), ValueError, "fraction"),
        (lambda r: r.filter(min_lift=float("nan")), ValueError, "min_lift"),
        (lambda r: r.filter(min_lift="2"), TypeError, "number"),
        (lambda r: r.filter(max_p_holm=0.05), ValueError, r"\.test\(\)"),
        (lambda r: r.sort(), TypeError, "Name a measure"),
        (lambda r: r["lift"], TypeError, "measure"),
        (lambda r: r.head(-1), ValueError, "whole number"),
        (lambda r: r.test(family=1), ValueError, "cannot hold"),
        (lambda r: r.test(family="holm"), ValueError, "'search'"),
        (lambda r: r.improving([["milk", "tea"]]), ValueError, "data that was mined"),
        (lambda r: r.evaluate([[1, 2]]), ValueError, "share no item"),
        (lambda r: r.recommend("milk"), TypeError, r"\['milk'\]"),
        (lambda r: rm.rules_for([["a"]], [], min_count=1, min_confidence=0), ValueError, "at least one"),
    ],
)
def test_mistakes_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call(mined([["milk", "tea"], ["milk"]]))


def test_importing_the_package_stays_light():
    code = "import sys, rulemine; assert not {'matplotlib', 'ipywidgets', 'scipy.stats'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
