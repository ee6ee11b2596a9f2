"""Every miner against the definitions."""

from itertools import permutations, product

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import Oracle, rows_of

import rulemine as rm

ITEMS = "abcdefg"
dense_row = st.lists(st.booleans(), min_size=7, max_size=7).map(
    lambda bits: [x for x, b in zip(ITEMS, bits, strict=True) if b]
)
baskets = st.lists(dense_row | st.lists(st.sampled_from(ITEMS), max_size=9), min_size=1, max_size=12)
cases = given(rows=baskets, min_count=st.integers(1, 4), order=st.permutations(ITEMS))
confidences = (0, 1 / 3, 0.5, 0.75, 1)
SWITCHES = [
    dict(zip(["compact_base", "skip_order", "use_pairs", "prohibited_lists"], values, strict=True))
    for values in product([True, False], repeat=4)
]


@cases
def test_itemsets(rows, min_count, order):
    db = rm.Transactions(rows, item_order=order)
    expected = rm.brute_force(db, min_count=min_count)
    assert oracle.counts(expected) == Oracle(rows, min_count).frequent
    for miner in (rm.ais, rm.apriori, rm.fpgrowth):
        found = miner(rows, min_count=min_count, item_order=order)
        assert found == expected
        assert found.digest() == expected.digest()
    for tree_order in ("ascending", "fixed"):
        assert rm.fpgrowth(db, min_count=min_count, tree_order=tree_order) == expected


@cases
def test_rules(rows, min_count, order):
    truth, itemsets = Oracle(rows, min_count), rm.apriori(rows, min_count=min_count, item_order=order)
    for confidence in confidences:
        expected = truth.rules(confidence)
        assert oracle.rules(itemsets.rules(min_confidence=confidence)) == expected
        single = itemsets.rules(min_confidence=confidence, single_head=True)
        assert oracle.rules(single) == {rule for rule in expected if len(rule[1]) == 1}


@cases
def test_classes(rows, min_count, order):
    lattice = rm.prince(rows, min_count=min_count, item_order=order)
    assert oracle.classes(lattice) == Oracle(rows, min_count).classes
    for miner in (rm.close, rm.aclose, rm.titanic):
        found = miner(rows, min_count=min_count, item_order=order)
        assert found == lattice
        assert found.digest() == lattice.digest()


@cases
def test_prince_with_every_combination_of_switches(rows, min_count, order):
    truth, db = Oracle(rows, min_count), rm.Transactions(rows, item_order=order)
    first = rm.prince(db, min_count=min_count)
    assert oracle.classes(first) == truth.classes
    assert oracle.edges(first) == truth.edges
    for switches in SWITCHES:
        lattice = rm.prince(db, min_count=min_count, **switches)
        assert lattice == first
        assert lattice.edges.tolist() == first.edges.tolist()
        assert lattice.exact_basis() == first.exact_basis()
        assert lattice.approximate_basis() == first.approximate_basis()


@cases
def test_bases(rows, min_count, order):
    truth = Oracle(rows, min_count)
    lattice = rm.prince(rows, min_count=min_count, item_order=order, min_confidence=0.5)
    assert oracle.rules(lattice.exact_basis()) == truth.exact()
    assert oracle.rules(lattice.approximate_basis()) == truth.approximate(0.5, True)
    for confidence, reduced in product(confidences, [True, False]):
        basis = lattice.approximate_basis(min_confidence=confidence, reduced=reduced)
        assert oracle.rules(basis) == truth.approximate(confidence, reduced)


@cases
def test_support_and_closure_from_the_lattice(rows, min_count, order):
    truth, lattice = Oracle(rows, min_count), rm.prince(rows, min_count=min_count, item_order=order)
    for itemset, count in truth.count.items():
        if itemset in truth.closure:
            assert (lattice.count(itemset), lattice.support(itemset)) == (count, count / len(rows))
            assert lattice.closure(itemset) == truth.closure[itemset]
        else:
            with pytest.raises(ValueError, match="not frequent"):
                lattice.support(itemset)


@pytest.mark.parametrize("text", ["a b c d abcd", "a b c d e abcde", "ab cd ac e abcde", "ab bc cd de ae abcde"])
def test_ties_in_any_order_never_split_a_class(text):
    rows = rows_of(text)
    truth = Oracle(rows, 1)
    for order, switches in product(permutations(sorted(truth.items)), SWITCHES[:4]):
        lattice = rm.prince(rows, min_count=1, item_order=order, **switches)
        assert (len(lattice), len(lattice.edges)) == (len(truth.classes), len(truth.edges))


@given(rows=baskets)
def test_trie_counters(rows):
    sorted_rows = [sorted(set(row)) for row in rows]
    through, ending = rm.ItemsetTrie(rows), rm.ITBDT(rows)
    for node in range(1, len(ending) + 1):
        path, above = [], node
        while above:
            path, above = [ending.db.items[c] for c in ending.codes(above)] + path, ending.parent[above]
        assert ending.counts[node] == sorted_rows.count(path)
        assert through.counts[node] == sum(row[: len(path)] == path for row in sorted_rows)
        assert ending.counts[node] or (ending.parent[1:] == node).sum() > 1, "a path was not compressed"
    assert ending.counts.sum() == len(rows)
