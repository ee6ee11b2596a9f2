import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import rulemine as rm

from_frame = rm.Transactions.from_frame
ROWS = [{"jam", "tea"}, {"tea"}, set()]


def counts(db):
    return dict(zip(db.items, db.counts.tolist(), strict=True))


def test_padding_is_no_item():
    baskets = [["a", np.nan], ["b", None]]
    assert counts(rm.Transactions(baskets)) == counts(from_frame(pd.DataFrame(baskets), "baskets")) == {"a": 1, "b": 1}


def test_items_of_mixed_types():
    frame = rm.apriori([[1, "a"], ["a"]], min_count=1).to_frame()
    found = dict(zip(frame["itemsets"], frame["count"], strict=True))
    assert found == {frozenset({"a"}): 2, frozenset({1}): 1, frozenset({1, "a"}): 1}


def test_a_string_is_not_a_basket():
    with pytest.raises(TypeError, match="a string is not a basket"):
        rm.Transactions(["milk", "bread"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 2}, "min_count"),
        ({"min_support": 0}, "min_support"),
        ({"min_support": np.nan}, "min_support"),
        ({"min_support": 0.5, "min_count": 1}, "min_support.*min_count"),
        ({}, "min_support.*min_count"),
    ],
)
def test_bad_thresholds(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rm.apriori([["a"]], **options)


@pytest.mark.parametrize("build", [rm.Transactions, from_frame])
@pytest.mark.parametrize(
    "columns",
    [
        {"first": ["milk", "tea"], "second": ["bread", "jam"]},
        {"product": ["milk", "tea", "jam"]},
        {"order": [1, 1, 2], "product": ["milk", "tea", "jam"]},
        {"order": [0, 0, 1], "product": [10, 20, 10]},
        {"order": [1, 2, 3], "product": [10, 20, 30]},
        {"x": ["y", "n"], "z": ["n", "y"]},
        {"height": [1.6, 1.7, 1.8, 1.9], "tall": [0, 0, 1, 1]},
    ],
)
def test_a_frame_that_may_not_be_onehot_is_refused_with_each_reading(build, columns):
    with pytest.raises(ValueError, match='(?s)first rows.*from_frame.*"baskets".*basket=.*"onehot".*"table"'):
        build(pd.DataFrame(columns))


@pytest.mark.parametrize("layout", [None, "onehot"])
@pytest.mark.parametrize(
    ("yes", "no", "dtype"),
    [
        (True, False, bool),
        (True, False, "boolean"),
        (True, False, object),
        (True, False, "Sparse[bool]"),
        (1, 0, "Sparse[int]"),
        (1, np.nan, "Sparse[float]"),
        (1, 0, "uint8"),
        (1, 0, float),
        ("TRUE", "false", str),
        ("Yes", " no", "category"),
    ],
)
def test_onehot_flags(layout, yes, no, dtype):
    frame = pd.DataFrame({"tea": [yes, yes, no], "jam": [yes, no, no]}).astype(dtype)
    assert list(from_frame(frame, layout)) == ROWS
    assert list(from_frame(frame.assign(OrderID=[7, 8, 9]), layout)) == ROWS
    assert list(from_frame(frame.assign(who=["Al", "Bo", "Cy"]), layout)) == ROWS


def test_a_dummy_column_is_not_an_id():
    assert rm.Transactions(pd.get_dummies(pd.DataFrame({"gift": ["no", "yes"]}), dtype=int)).items == (
        "gift_no",
        "gift_yes",
    )


def test_onehot_quantities():
    frame = pd.DataFrame({"tea": [2, 1, 0], "jam": [3, 0, 0]})
    assert list(rm.Transactions(frame)) == list(from_frame(frame, "onehot")) == ROWS


@pytest.mark.parametrize("bad", [-1, np.nan, "maybe"])
def test_a_bad_onehot_cell_is_refused_with_its_column(bad):
    frame = pd.DataFrame({"tea": [1, 0], "jam": [1, bad]})
    for build in (rm.Transactions, lambda frame: from_frame(frame, "onehot")):
        with pytest.raises(ValueError, match="'jam' holds .* row 2"):
            build(frame)


def test_sparse_onehot_with_integer_names():
    frame = pd.DataFrame.sparse.from_spmatrix(sparse.csr_array([[1, 0], [1, 1]]), columns=[10, 20])
    assert counts(rm.Transactions(frame)) == {10: 2, 20: 1}


@pytest.mark.parametrize("layout", [None, "onehot", "table"])
def test_duplicate_columns_are_named(layout):
    with pytest.raises(ValueError, match=r"Duplicate.*\['a'\]"):
        from_frame(pd.DataFrame([[1, 0, 1]], columns=list("aba")), layout)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array, sparse.csc_matrix, sparse.coo_array, sparse.lil_matrix])
def test_matrices(kind):
    matrix = kind(np.array([[2, 1], [1, 0], [0, 0]]))
    assert list(rm.Transactions(matrix)) == [{0, 1}, {0}, set()]
    assert list(rm.Transactions.from_matrix(matrix, ["tea", "jam"])) == ROWS
    with pytest.raises(ValueError, match="2 different names"):
        rm.Transactions.from_matrix(matrix, ["tea"])
    for bad in (-1, np.nan):
        with pytest.raises(ValueError, match="'jam' holds NaN or a negative"):
            rm.Transactions.from_matrix(kind(np.array([[1, bad]])), ["tea", "jam"])


def test_long_table():
    frame = pd.DataFrame(
        {"Shop No": [1, 2, 1, 2, 1], "Day": list("aaaba"), "what ": ["tea", "tea", "jam ", None, "tea"]}
    )
    assert list(from_frame(frame, basket=["shop no", "DAY"], item="What")) == ROWS
    assert list(from_frame(frame.set_index("Day"), "long", basket=["shop_no", "day"], item="what")) == ROWS


def test_a_column_of_lists():
    assert list(from_frame(pd.DataFrame({"items": [["tea", "jam"], ["tea"], []]}, index=[5, 5, 1]))) == ROWS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"basket": "order"}, "both basket= and item="),
        ({"basket": "ordre", "item": "what"}, "no column 'ordre'"),
        ({"basket": "order", "item": "what"}, "'order' has missing values, first in data row 2"),
        ({"basket": "what", "item": "what"}, "both the basket and the item"),
        ({"layout": "table", "item": "what"}, 'goes with layout="long"'),
        ({"layout": "wide"}, "no layout 'wide'"),
        ({"bins": 1}, "2 or more"),
        ({"bins": {"order": [3, 2]}}, "rising edges"),
        ({"bins": {"order": [2, 3]}}, "beyond the edges"),
        ({"bins": {"what": 2}}, "'tea' is not a number"),
        ({"baskte": "order"}, "no option 'baskte'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        from_frame(pd.DataFrame({"order": [1, None], "what": ["tea", "jam"]}), **options)


def test_an_attribute_table_keeps_its_columns_apart():
    db = from_frame(pd.DataFrame({"x": ["y", "n"], "z": ["n", "y"], "k": [3, None]}), "table")
    assert list(db) == [{"x=y", "z=n", "k=3"}, {"x=n", "z=y"}]


def test_bins():
    frame = pd.DataFrame({"Age": [10, 20, 30, 40, None], "cars": [0, 1, 0, 1, 0]})
    assert counts(from_frame(frame, bins=2)) == {"Age=[10, 30)": 2, "Age=[30, 40]": 2, "cars=0": 3, "cars=1": 2}
    by_edges = from_frame(frame, bins={"age": [0, 20, np.inf]}, ignore="cars")
    assert counts(by_edges) == {"Age=[0, 20)": 1, "Age=[20, inf]": 3}
    mostly_zero = from_frame(pd.DataFrame({"gain": [0] * 20 + [5, 6, 7, 8]}), bins=3)
    assert counts(mostly_zero) == {"gain=[0, 5)": 20, "gain=[5, 8]": 4}


def test_many_numbers_without_bins_are_reported():
    with pytest.warns(UserWarning, match="'age'.*bins="):
        from_frame(pd.DataFrame({"age": range(60)}), "table")


def test_items_that_differ_only_by_case_are_reported():
    with pytest.warns(UserWarning, match="'Tea' / 'tea'"):
        db = from_frame(pd.DataFrame([["tea"], ["Tea"]]), "baskets")
    assert db.items == ("Tea", "tea") and "'Tea' / 'tea'" in repr(db)


def test_summary():
    text = "shop: 3 rows (1 empty), 2 items, 1.0 a row, density 50%\ncommonest: tea (2), jam (1)"
    assert repr(rm.Transactions(ROWS, name="shop")) == text
    html = rm.Transactions([["<b>x</b>", "<B>x</B>"]], name="<i>")._repr_html_()
    assert "&lt;b&gt;x" in html and "<b>" not in html and "<i>" not in html
    assert "0 rows, 0 items" in rm.Transactions([])._repr_html_()


@pytest.mark.parametrize("shape", [(1, 1), (63, 65), (64, 64), (130, 7), (5, 200), (3, 0)])
def test_a_matrix_gives_its_rows_however_it_is_stored(shape):
    cells = np.random.default_rng(0).random(shape) < 0.4
    expected = [frozenset(np.flatnonzero(row).tolist()) for row in cells]
    strided = np.repeat(cells, 2, axis=1)[:, ::2]
    for matrix in (cells, np.asfortranarray(cells), strided, 3 * cells, sparse.coo_array(cells), pd.DataFrame(cells)):
        db = rm.Transactions(matrix)
        assert list(db) == expected
        assert db.counts.tolist() == [n for n in cells.sum(axis=0) if n]
