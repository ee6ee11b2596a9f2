"""Counts on the FIMI sets, from `expected-counts.csv` beside the folder that RULEMINE_DATA names."""

import csv
import os
from functools import cache
from pathlib import Path

import pytest

import rulemine as rm

TABLE = Path(os.environ.get("RULEMINE_DATA", "unset")).resolve().parent / "expected-counts.csv"
ROWS = list(csv.DictReader(TABLE.read_text().splitlines())) if TABLE.is_file() else []
each_row = pytest.mark.parametrize(
    "row",
    [pytest.param(row, id=f"{row['dataset']}-{row['percent']}") for row in ROWS]
    or [pytest.param(None, marks=pytest.mark.skip(reason="needs RULEMINE_DATA and expected-counts.csv beside it"))],
)


@cache
def load(name):
    return rm.read(rm.datasets.fimi_path(name, download=False))


@each_row
def test_lattices(row):
    db, min_count = load(row["dataset"]), int(row["min_count"])
    lattice = rm.prince(db, min_support=float(row["percent"]) / 100)
    assert lattice.origin.min_count == min_count
    found = {
        "classes": len(lattice),
        "generators": len(lattice.generators),
        "edges": len(lattice.edges),
        "exact_basis": len(lattice.exact_basis()),
        "approximate_basis": len(lattice.approximate_basis()),
        "approximate_basis_at_0.9": len(lattice.approximate_basis(min_confidence=0.9)),
    }
    assert found == {name: int(row[name]) for name in found}
    fast = rm.mine_lattice(db, min_count=min_count)
    assert fast == lattice
    assert (fast.edges == lattice.edges).all()
    if len(lattice) < 10_000:
        assert all(miner(db, min_count=min_count) == lattice for miner in (rm.close, rm.aclose, rm.titanic))


@each_row
def test_itemsets(row):
    db, min_count = load(row["dataset"]), int(row["min_count"])
    expected = {
        "frequent": int(row["frequent"]),
        "closed": int(row["classes"]) - (db.counts.max() < len(db)),
        "maximal": int(row["maximal"]),
        "generators": int(row["generators"]) - 1,
    }
    for target, n in expected.items():
        assert rm.count(db, min_count=min_count, target=target) == n
        if n < 1_000_000:
            one, many = (rm.mine(db, min_count=min_count, target=target, threads=t) for t in (1, 3))
            assert len(one.to_frame() if n < 10_000 else one) == n
            assert one == many
    if expected["frequent"] < 60_000:
        found = rm.mine(db, min_count=min_count)
        assert rm.apriori(db, min_count=min_count) == found == rm.fpgrowth(db, min_count=min_count)


def test_the_rules_of_chess():
    assert len(rm.mine(rm.datasets.load("chess"), min_support=0.8).rules(min_confidence=0.9)) == 349_298
