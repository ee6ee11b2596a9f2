"""Worked examples, and small inputs that miners often get wrong."""

import tracemalloc

import numpy as np
import oracle
import pytest
from oracle import Oracle, rows_of, written

import rulemine as rm
from rulemine.model.run import Run
from rulemine.structures.levels import Level, apriori_gen

FREQUENT = [rm.ais, rm.apriori, rm.fpgrowth, rm.mine, rm.brute_force]
CLOSED = [rm.close, rm.aclose, rm.titanic, rm.prince, rm.mine_lattice]
MINERS = [miner for miner in FREQUENT + CLOSED if miner is not rm.brute_force]


@pytest.mark.parametrize("miner", FREQUENT + CLOSED)
@pytest.mark.parametrize(
    ("text", "min_support", "answer"),
    [
        ("ab×7 c×93", 0.07, {"a": 7, "b": 7, "ab": 7, "c": 93}),
        ("ab×7 c×93", np.float32(0.07), {"a": 7, "b": 7, "ab": 7, "c": 93}),
        ("a×7 b×6 c×6 d×6", 7 / 25, {"a": 7}),
        ("pq×3", 0.5, {"p": 3, "q": 3, "pq": 3}),
        ("ab a ac", 1 / 3, {"a": 3, "b": 1, "c": 1, "ab": 1, "ac": 1}),
        ("aab a b c", 0.25, {"a": 2, "b": 2, "c": 1, "ab": 1}),
        ("ab ∅ ∅ a", 0.25, {"a": 2, "b": 1, "ab": 1}),
        ("ab ∅ ∅ a", 0.26, {"a": 2}),
        ("∅ ∅", 1, {}),
    ],
)
def test_frequent_sets(miner, text, min_support, answer):
    found = miner(rows_of(text), min_support=min_support)
    assert written(found if miner in FREQUENT else found.itemsets()) == answer


def test_thresholds_given_as_a_division():
    from rulemine.model.thresholds import least_count

    assert all(least_count(k / n, n) == k for n in range(1, 300) for k in range(1, n + 1))


@pytest.mark.parametrize("miner", FREQUENT)
def test_no_length_cap_and_mixed_items(miner):
    assert len(miner([range(9)], min_count=1)) == 511
    assert oracle.counts(miner([[1, "a"], ["a"]], min_count=1)) == {
        frozenset({"a"}): 2,
        frozenset({1}): 1,
        frozenset({1, "a"}): 1,
    }


@pytest.mark.parametrize("miner", CLOSED)
def test_classes(miner):
    assert oracle.classes(miner(rows_of("pq×3"), min_support=0.5)) == {frozenset("pq"): (3, {frozenset()})}
    generators = miner(rows_of("ab a ac"), min_count=1).to_frame()["generators"].sum()
    assert generators == (frozenset(), frozenset("b"), frozenset("c"))
    assert len(miner(rows_of("be,ab,ade,h,cfh,ag,cdg,acdf,abcdefgh"), min_count=1)) == 19
    assert len(miner(rows_of("a b c d abcd"), min_count=1)) == 6
    assert len(miner([range(40)], min_count=1)) == 1


def test_rules_on_the_threshold_and_none_at_all():
    rules = rm.apriori(rows_of("ab,ab,ab,a,c"), min_count=1).rules(min_confidence=0.75)
    assert rules.labels() == ["b → a", "a → b"]
    assert rm.apriori(rows_of("abc,ab,ac,bc"), min_count=1).rules(min_confidence=0.9).to_frame().shape == (0, 15)


@pytest.mark.parametrize("miner", FREQUENT)
def test_an_empty_result_says_why_and_goes_on_working(miner):
    found = miner(rows_of("a,b,c"), min_support=0.5)
    assert "the commonest has support 1/3" in repr(found)
    assert found.to_frame().dtypes.tolist() == [float, object, np.int64]
    assert found.rules(min_confidence=0.5).to_frame().empty


@pytest.mark.parametrize("miner", FREQUENT + CLOSED)
@pytest.mark.parametrize(
    ("threshold", "error", "cause"),
    [
        ({"min_support": 2}, ValueError, "min_count"),
        ({"min_support": 0}, ValueError, "above 0"),
        ({"min_support": float("nan")}, ValueError, "above 0"),
        ({"min_support": "0.5"}, TypeError, "number"),
        ({"min_count": 0.5}, ValueError, "min_support"),
        ({"min_count": True}, TypeError, "number"),
        ({"min_count": 1, "min_support": 0.5}, ValueError, "exactly one"),
        ({}, ValueError, "exactly one"),
        ({"min_count": 1, "minsup": 1}, TypeError, "minsup"),
    ],
)
def test_bad_thresholds(miner, threshold, error, cause):
    with pytest.raises(error, match=cause):
        miner(rows_of("ab a"), **threshold)


def test_the_closure_example():
    db = rm.datasets.load("closure")
    lattice = rm.prince(db, min_count=2, min_confidence=0.5)
    assert lattice.preview()[["closed set", "generators"]].to_numpy().tolist() == [
        ["∅", "∅"], ["C", "C"], ["AC", "A"], ["BE", "B, E"], ["BCE", "BC, CE"], ["ABCE", "AB, AE"]
    ]  # fmt: skip
    assert (len(lattice.edges), len(lattice.exact_basis())) == (7, 7)
    assert (len(lattice.approximate_basis()), len(lattice.approximate_basis(reduced=False))) == (9, 14)
    assert lattice.stats.intersections == 0
    itemsets = rm.apriori(db, min_count=2)
    assert (len(itemsets), len(itemsets.rules(min_confidence=0.5)), itemsets.stats.pruned) == (15, 50, 0)
    assert rm.ItemsetTrie(db).outline() == "A:3(BCE:2, CD:1), B:2(CE:1, E:1)"


def test_the_pruning_example():
    db = rm.datasets.load("pruning")
    ais, apriori = rm.ais(db, min_count=2), rm.apriori(db, min_count=2)
    assert ais.stats.candidates_by_size == {1: 6, 2: 11, 3: 8, 4: 2}
    assert apriori.stats.candidates_by_size == {1: 6, 2: 10, 3: 2, 4: 0}
    assert (len(apriori), apriori.stats.pruned) == (12, 5)
    assert (len(apriori.rules(min_confidence=0)), len(apriori.rules(min_confidence=0.8))) == (18, 10)
    assert first_tree(db, 2) == "a6(b4(c4(d1, e1)), d1, e1), b1(d1)"


def test_hans_example():
    db = rm.Transactions(rows_of("facdgimp abcflmo bfhjo bcksp afcelpmn"), item_order="fcabmp")
    assert first_tree(db, 3) == "f4(c3(a3(m2(p2), b1(m1))), b1), c1(b1(p1))"
    found = rm.fpgrowth(db, min_count=3)
    assert (len(found), found.stats.scans) == (18, 2)


def first_tree(db, min_count):
    trees = []
    rm.fpgrowth(db, min_count=min_count, recorder=lambda event, **facts: trees.append((event, facts)))
    header, nodes = [facts["tree"] for event, facts in trees if event == "inserted"][-1]

    def below(parent):
        children = [v for v in range(1, len(nodes)) if nodes[v, 1] == parent]
        texts = [(f"{db.items[header[nodes[v, 0], 0]]}{nodes[v, 2]}", below(v)) for v in children]
        return ", ".join(f"{text}({rest})" if rest else text for text, rest in texts)

    return below(0)


def test_the_join_of_1994():
    triples = [(1, 2, 3), (1, 2, 4), (1, 3, 4), (1, 3, 5), (2, 3, 4)]
    pairs = sorted({t[:j] + t[j + 1 :] for t in triples for j in range(3)})
    subsets = [[pairs.index(t[:j] + t[j + 1 :]) for j in range(3)] for t in triples]
    run = Run("join")
    assert apriori_gen(run, Level.of(np.array(triples), np.array(subsets))).sets.tolist() == [[1, 2, 3, 4]]
    assert run.stats.pruned == 1


def test_each_switch_changes_the_work():
    db = rm.datasets.load("mushroom")
    stats = rm.prince(db, min_support=0.3).stats
    assert rm.prince(db, min_support=0.3, compact_base=False).stats.items_read > stats.items_read
    assert rm.prince(db, min_support=0.3, use_pairs=False).stats.comparisons > stats.comparisons
    assert rm.prince(db, min_support=0.3, prohibited_lists=False).stats.comparisons > stats.comparisons
    worst = rm.datasets.worst_case(6)
    skipped, ordered = (rm.prince(worst, min_count=1, skip_order=skip) for skip in (True, False))
    assert skipped.stats.comparisons == 0 < ordered.stats.comparisons
    assert (len(skipped), len(skipped.edges), len(ordered.edges)) == (2**6, 6 * 2**5, 6 * 2**5)
    with pytest.raises(TypeError, match="use_pairs"):
        rm.prince(worst, min_count=1, use_pairs="false")


def test_prince_from_a_tree_or_a_file(tmp_path):
    rows = [[1, 3, 4], [2, 3, 5], [1, 2, 3, 5], [2, 5], [1, 2, 3, 5]]
    path = tmp_path / "rows.dat"
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    base = rm.ITBDT(rows)
    for min_count in (3, 1, 2):
        for data, compact in [(base, True), (path, True), (path, False)]:
            lattice = rm.prince(data, min_count=min_count, compact_base=compact, item_order=[5, 3][: min_count - 1])
            assert oracle.classes(lattice) == Oracle(rows, min_count).classes
            assert ("read" in lattice.stats.seconds) == (data is path)


@pytest.mark.parametrize("miner", [rm.ais, rm.apriori, rm.fpgrowth, rm.mine])
def test_a_long_basket_points_at_closed_sets(miner):
    with pytest.raises(rm.LimitExceeded, match="closed"):
        miner([range(40)], min_count=1)


@pytest.mark.parametrize("miner", MINERS)
def test_max_results_is_exact(miner):
    db = rm.datasets.worst_case(5)
    n = 32 if miner in CLOSED else 31
    options = {"min_confidence": 1} if miner in (rm.prince, rm.mine_lattice) else {}
    assert len(miner(db, min_count=1, max_results=n, **options)) == n
    with pytest.raises(rm.LimitExceeded, match="max_results"):
        miner(db, min_count=1, max_results=n - 1, **options)


def test_rules_and_frames_past_their_limits(monkeypatch):
    itemsets = rm.mine([range(19)], min_count=1)
    with pytest.raises(rm.LimitExceeded, match="min_confidence"):
        itemsets.rules(min_confidence=0.5, max_results=1000)
    monkeypatch.setattr("rulemine.model.limits.free_memory", lambda: 200_000_000)
    with pytest.raises(rm.LimitExceeded, match="memory"):
        itemsets.to_frame()


@pytest.mark.parametrize("miner", [rm.apriori, rm.prince, rm.close])
def test_memory_is_not_rows_times_candidates(miner):
    db = rm.Transactions(np.random.default_rng(0).integers(1000, size=(10_000, 10)).tolist())
    miner(db[:10], min_count=1)
    tracemalloc.start()
    found = miner(db, min_count=20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.stats.candidates_by_size[2] == 499_500
    assert peak < 100e6  # one bit for each row and candidate would be 624 MB
