"""The fast miner against the definitions, and against the algorithms that are checked there."""

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import Oracle, rows_of, written
from test_brute_force import baskets, cases

import rulemine as rm
from rulemine.engine import tasks

TARGETS = ["frequent", "closed", "maximal", "generators"]


def expected(rows, min_count, target):
    truth = Oracle(rows, min_count)
    keep = {
        "frequent": lambda s: True,
        "closed": lambda s: s in truth.classes,
        "maximal": lambda s: not any(s < other for other in truth.frequent),
        "generators": lambda s: s in truth.generators,
    }[target]
    return {s: n for s, n in truth.frequent.items() if keep(s)}


@pytest.fixture(scope="module", params=["shared bitsets", "projections"], autouse=True)
def both_ways(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "shares_bitsets", lambda *sizes: request.param == "shared bitsets")
        yield


@cases
def test_every_target(rows, min_count, order):
    for target in TARGETS:
        truth = expected(rows, min_count, target)
        found = rm.mine(rows, min_count=min_count, target=target, item_order=order)
        assert len(found) == len(truth) == rm.count(rows, min_count=min_count, target=target)
        assert oracle.counts(found) == truth
    assert rm.mine(rows, min_count=min_count) == rm.brute_force(rows, min_count=min_count)


@pytest.mark.filterwarnings("ignore:Every")
@given(rows=baskets, min_count=st.integers(1, 3), max_length=st.none() | st.integers(2, 4), data=st.data())
def test_constraints(rows, min_count, max_length, data):
    items = data.draw(st.permutations(rm.Transactions(rows).items))
    include, exclude = items[: data.draw(st.integers(0, 2))], items[2 : data.draw(st.integers(2, 3))]
    options = {"min_count": min_count, "max_length": max_length, "include": include, "exclude": exclude}
    for target in TARGETS:
        truth = expected([set(row) - set(exclude) for row in rows], min_count, target)
        truth = {s: n for s, n in truth.items() if s >= set(include) and len(s) <= (max_length or 99)}
        assert oracle.counts(rm.mine(rows, target=target, **options)) == truth
        assert rm.count(rows, target=target, **options) == len(truth)


@given(rows=baskets, k=st.integers(1, 30), target=st.sampled_from(["frequent", "closed", "generators"]))
def test_top_k(rows, k, target):
    ranked = sorted(expected(rows, 1, target).items(), key=lambda pair: (-pair[1], len(pair[0]), sorted(pair[0])))
    assert oracle.counts(rm.mine(rows, top_k=k, target=target)) == dict(ranked[:k])


@cases
def test_lattice_is_princes(rows, min_count, order):
    options = {"min_count": min_count, "item_order": order, "min_confidence": 0.4}
    assert_same_lattice(rm.mine_lattice(rows, **options), rm.prince(rows, **options))


def assert_same_lattice(ours, princes):
    assert ours == princes
    assert ours.edges.tolist() == princes.edges.tolist()
    assert ours.exact_basis() == princes.exact_basis()
    assert ours.approximate_basis() == princes.approximate_basis()


@cases
def test_rules_from_closed_sets(rows, min_count, order):
    closed = rm.mine(rows, min_count=min_count, target="closed", item_order=order)
    assert oracle.rules(closed.rules(min_confidence=0.5)) == Oracle(rows, min_count).rules(0.5)


@pytest.mark.parametrize(("n_rows", "n_items", "density", "min_count"), [(3000, 14, 0.6, 40), (400, 150, 0.06, 2)])
def test_many_words_and_weights_on_any_number_of_threads(n_rows, n_items, density, min_count):
    rng = np.random.default_rng(0)
    matrix = rng.random((n_rows, n_items)) < density
    matrix[:, 0] = matrix[:, 1] & matrix[:, 2]
    db = rm.Transactions(np.repeat(matrix, rng.geometric(0.8, n_rows), axis=0)[: n_rows + 50])
    min_count += 1
    frequent, lattice = rm.fpgrowth(db, min_count=min_count), rm.prince(db, min_count=min_count)
    tops = lattice.to_frame().drop(index=np.unique(lattice.edges[:, 0]))
    for threads in (1, 2, 5):
        assert rm.mine(db, min_count=min_count, threads=threads) == frequent
        maximal = rm.mine(db, min_count=min_count, threads=threads, target="maximal")
        assert list(maximal.to_frame()["itemsets"]) == list(tops["itemsets"])
        assert_same_lattice(rm.mine_lattice(db, min_count=min_count, threads=threads), lattice)


def test_one_long_basket():
    basket = [range(40)]
    with pytest.raises(rm.LimitExceeded, match="closed"):
        rm.mine(basket, min_count=1)
    for target in ("closed", "maximal"):
        assert oracle.counts(rm.mine([range(3000)], min_count=1, target=target)) == {frozenset(range(3000)): 1}
    assert list(rm.mine(basket, top_k=41).to_frame()["itemsets"]) == [{i} for i in range(40)] + [{0, 1}]
    with pytest.raises(rm.LimitExceeded, match="too many sets to count"):
        rm.count([range(100)], min_count=1)


def test_awkward_answers():
    assert written(rm.mine(rows_of("ab,ac,ac,c,c,c"), min_count=1, target="maximal")) == {"ab": 1, "ac": 2}
    assert written(rm.mine(rows_of("ab,ab,a,c"), top_k=2)) == {"a": 3, "b": 2}
    with pytest.warns(UserWarning, match="max_length left out all"):
        assert not rm.mine(rows_of("abc,abc"), min_count=1, target="closed", max_length=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "maximal"}, "maximal"),
        ({"target": "generators"}, "generators"),
        ({"target": "closed", "max_length": 2}, "max_length"),
        ({"include": ["b"]}, "include"),
    ],
)
def test_rules_are_refused_without_the_subsets(options, cause):
    with pytest.raises(ValueError, match=cause):
        rm.mine(rows_of("ab,ab,a"), min_count=2, **options).rules(min_confidence=0.5)


def test_rules_under_a_length_cap():
    rows = rows_of("abc,abc,ab,c")
    rules = rm.mine(rows, min_count=1, max_length=2).rules(min_confidence=0)
    assert oracle.rules(rules) == {rule for rule in Oracle(rows, 1).rules(0) if len(rule[0] | rule[1]) == 2}


@pytest.mark.parametrize(
    "options",
    [
        {"min_count": 1, "target": "close"},
        {"min_count": 1, "top_k": 1},
        {"min_count": 1, "threads": 0},
        {"min_count": 1, "include": ["z"]},
        {"min_count": 1, "include": ["a"], "exclude": ["a"]},
        {"min_count": 1, "include": ["a", "b"], "max_length": 1},
        {"top_k": 2, "target": "maximal"},
    ],
)
def test_bad_options(options):
    with pytest.raises(ValueError):
        rm.mine(rows_of("ab a"), **options)
