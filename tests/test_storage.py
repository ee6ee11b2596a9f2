import csv
import json
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import rulemine as rm

A, B, C, D, E = 'crème, "fraîche"', "=1+1", 7, ("x", 1.5), "<b>x</b>"
DB = rm.Transactions([[A, C, D], [B, C, E], [A, B, C, E], [B, E], [A, B, C, E]])
RESULTS = {
    "itemsets": lambda: rm.apriori(DB, min_count=1),
    "closed": lambda: rm.mine(DB, min_count=1, target="closed"),
    "capped": lambda: rm.mine(DB, min_count=1, max_length=2),
    "fast lattice": lambda: rm.mine_lattice(DB, min_count=1),
    "for a consequent": lambda: rm.rules_for(DB, B, min_count=1, min_confidence=0.5).evaluate(DB[:1]),
    "classes": lambda: rm.close(DB, min_count=1),
    "lattice": lambda: rm.prince(DB, min_count=1, min_confidence=0.5),
    "rules": lambda: rm.apriori(DB, min_count=2).rules(min_confidence=0.5).sort("lift").head(20).test(),
    "basis": lambda: rm.prince(DB, min_count=2).approximate_basis(),
    "no itemsets": lambda: rm.apriori(DB, min_count=5),
    "no edges": lambda: rm.prince(DB, min_count=5),
    "no rules": lambda: rm.apriori(DB, min_count=5).rules(min_confidence=0.5),
}
KINDS = ["itemsets", "classes", "lattice", "rules"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved"


def use(result):
    """What can be derived from a result, in a form that compares."""
    derived = [result]
    if isinstance(result, rm.Itemsets):
        derived += [result.rules(min_confidence=0.5)]
    if isinstance(result, rm.Lattice):
        derived += [result.exact_basis(), result.approximate_basis(), result.approximate_basis(reduced=False)]
    if isinstance(result, rm.Rules):
        derived += [result.filter(min_lift=1).test(family="search"), result.improving(DB), result.evaluate(DB)]
    extra = (
        [result.closure([]), getattr(result, "edges", np.empty(0)).tolist()] if isinstance(result, rm.Classes) else []
    )
    return [(repr(part), part.digest(), part.to_frame().fillna(-1).to_dict("list")) for part in derived] + extra


def rewrite(path, name, change):
    with ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    if name == "header.json":
        members[name] = json.dumps(json.loads(members[name]) | change)
    else:
        np.save(buffer := BytesIO(), change(np.load(BytesIO(members[name]))))
        members[name] = buffer.getvalue()
    with ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, data)


@pytest.mark.parametrize("kind", RESULTS)
def test_a_loaded_result_does_all_that_a_fresh_one_does(path, kind):
    (result := RESULTS[kind]()).save(path)
    loaded = rm.load(path)
    assert type(loaded) is type(result) and loaded == result and loaded.stats == result.stats
    assert use(loaded) == use(result)
    pd.testing.assert_frame_equal(loaded.to_frame(), result.to_frame())


@pytest.mark.parametrize("kind", KINDS)
def test_files_of_version_1_still_open(kind):
    assert use(rm.load(Path(__file__).parent / "fixtures" / f"{kind}-v1.rulemine")) == use(RESULTS[kind]())


def test_items_keep_their_types_and_order(path):
    items = ["2", 2, True, 2.5, float("inf"), 10**30, b"\xff", (1, ("a", None)), frozenset({3}), Decimal("1.10")]
    items += [date(2020, 1, 2), datetime(2020, 1, 3, 4), pd.Timestamp("2020-01-04 05:06:07.000000008")]
    rm.apriori([[item] for item in items], min_count=1, item_order=items).save(path)
    assert list(map(repr, rm.load(path).origin.items)) == list(map(repr, items))


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    (old := RESULTS["itemsets"]()).save(path)
    with pytest.raises(TypeError, match="is a range, which cannot be saved"):
        rm.apriori([[range(3)]], min_count=1).save(path)

    def interrupt(*args, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "save", interrupt)
    with pytest.raises(KeyboardInterrupt):
        RESULTS["rules"]().save(path)
    assert rm.load(path) == old and list(path.parent.iterdir()) == [path]


def test_a_newer_file_is_refused(path):
    RESULTS["rules"]().save(path)
    rewrite(path, "header.json", {"version": 2})
    with pytest.raises(ValueError, match="version 2.*Upgrade"):
        rm.load(path)


def test_damaged_bytes_are_refused_or_harmless(path):
    (result := RESULTS["lattice"]()).save(path)
    data, refused = path.read_bytes(), 0
    for i in range(0, len(data), 11):
        for damaged in (data[:i], data[:i] + bytes([data[i] ^ 0x55]) + data[i + 1 :]):
            path.write_bytes(damaged)
            try:
                assert rm.load(path) == result
            except ValueError as error:
                refused += "damaged" in str(error)
    assert refused > len(data) // 11


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "change", [lambda a: a + 10**6, lambda a: -1 - a, lambda a: a[:-1], lambda a: a.astype(object)]
)
def test_bad_indices_never_reach_a_kernel(path, kind, change):
    (result := RESULTS[kind]()).save(path)
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith(("header", "column", "edges"))]
    for name in names:
        result.save(path)
        rewrite(path, name, change)
        with pytest.raises(ValueError, match="damaged"):
            rm.load(path)


@pytest.mark.parametrize(
    ("kind", "name", "change"),
    [
        ("lattice", "edges.npy", np.fliplr),
        ("lattice", "edges.npy", lambda a: a + 10**6),
        ("lattice", "class_of.npy", np.flip),
        ("lattice", "counts.npy", np.zeros_like),
        ("rules", "antecedent.rows.npy", np.flip),
        ("rules", "consequent.rows.npy", np.flip),
        ("itemsets", "sets.codes.npy", np.flip),
        ("itemsets", "header.json", {"items": ["a"]}),
        ("closed", "header.json", {"target": "frequent"}),
        ("itemsets", "header.json", {"kind": "Other"}),
    ],
)
def test_arrays_that_disagree_are_refused(path, kind, name, change):
    RESULTS[kind]().save(path)
    rewrite(path, name, change)
    with pytest.raises(ValueError, match="damaged"):
        rm.load(path)


@pytest.mark.parametrize("kind", RESULTS)
def test_csv_has_the_frames_columns_and_numbers(path, kind):
    (result := RESULTS[kind]()).to_csv(path)
    written, frame = pd.read_csv(path), result.to_frame()
    assert list(written) == list(frame) and len(written) == len(frame)
    numbers = frame.select_dtypes("number")
    np.testing.assert_allclose(written[numbers.columns].to_numpy(float), numbers.to_numpy(float))


def test_csv_keeps_items_as_text(path):
    rm.apriori([["=1+1"], ["007", "é, b"]], min_count=1).to_csv(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [row["itemsets"] for row in csv.DictReader(file)]
    assert cells == ["{007}", '{"=1+1"}', '{"é, b"}', '{007, "é, b"}']


@pytest.mark.parametrize("name", ["d.txt", "d.dat.gz"])
def test_baskets_for_other_tools(tmp_path, name):
    path, db = tmp_path / name, rm.Transactions([["green tea", "a=b, c"], [], ["green tea"]])
    db.to_spmf(path)
    assert list(rm.read(path, blank_lines="keep")) == list(db)
    assert db.to_fimi(path) == {1: "a=b, c", 2: "green tea"}
    assert list(rm.read(path, blank_lines="keep")) == [{1, 2}, set(), {2}]
    with pytest.raises(ValueError, match="a different name for each item"):
        rm.Transactions([[1, "1"]]).to_spmf(path)


def test_results_for_other_tools(path):
    db = rm.Transactions([[10, 9], [9]], item_order=[10, 9])
    itemsets = rm.apriori(db, min_count=1)
    rules = itemsets.rules(min_confidence=0.5)
    for write, text in [
        (itemsets.to_fimi, "10 (1)\n9 (2)\n9 10 (1)\n"),
        (rm.close(db, min_count=1).to_spmf, "9 #SUP: 2\n9 10 #SUP: 1\n"),
        (rules.to_spmf, "9 ==> 10 #SUP: 1 #CONF: 0.5\n10 ==> 9 #SUP: 1 #CONF: 1.0\n"),
    ]:
        write(path)
        assert path.read_text(encoding="utf-8") == text
    with pytest.raises(TypeError, match="no format for rules"):
        rules.to_fimi(path)
