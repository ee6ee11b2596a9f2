import gzip
import os
from pathlib import Path

import pandas as pd
import pytest

import rulemine as rm

ROWS = [{"green tea", "jam", "thé"}, {"jam"}, {"green tea", "jam"}]
LONG = {"basket": "order", "item": "product"}
SAMPLES = {
    "baskets": ("green tea,jam,thé\njam\njam,green tea\n", {}),
    "padded": ("green tea,jam,thé\njam,,\njam,green tea,\n", {}),
    "long": ("order,product\n1,green tea\n1,jam\n2,jam\n1,thé\n3,jam\n3,green tea\n", LONG),
    "onehot": ("Id,green tea,jam,thé\n1,TRUE,1,yes\n2,false,1,no\n3,True,1,No\n", {}),
}
CHANGES = {
    "none": str,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "blank ends": lambda text: f"\n{text}\n  \n",
    "spaces": lambda text: text.replace(",", " , "),
    "quotes": lambda text: text.replace("jam", '"jam"'),
    "spaced quotes": lambda text: text.replace("jam", ' "jam" '),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "other spellings": lambda text: text.replace("é", "e\u0301").replace(" ", "\xa0", 1),
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.csv", **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return rm.read(tmp_path / name, **options)

    return read


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("sample", SAMPLES)
def test_untidy_files_give_the_clean_result(read, sample, change):
    text, options = SAMPLES[sample]
    assert list(read(CHANGES[change](text), **options)) == ROWS


@pytest.mark.parametrize("title", ["Sales\n", "Sales,,\n\n", "# Exported: today\nShop,12\n"])
@pytest.mark.parametrize("sample", ["long", "onehot"])
def test_titles_and_empty_rows_around_a_table(read, sample, title):
    text, options = SAMPLES[sample]
    assert list(read(title + text.replace("\n2", "\n\n,\n2"), **options)) == ROWS


@pytest.mark.parametrize("title", ["March sales\n", "March sales,,\n"])
def test_a_title_above_baskets_is_never_a_basket_unasked(read, title):
    text = title + SAMPLES["baskets"][0]
    with pytest.raises(ValueError, match="a title, a header or a basket"):
        read(text, layout="baskets")
    assert list(read(text, layout="baskets", skip_rows=1)) == ROWS
    assert list(read(text, layout="baskets", header=False)) == [{"March sales"}, *ROWS]


@pytest.mark.parametrize("name", ["d.TSV", "d.txt", "d", "d.csv.gz", "d.CSV.GZ"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_endings(read, sample, name):
    text, options = SAMPLES[sample]
    data = text.replace(",", "\t").encode()
    db = read(gzip.compress(data) if name.lower().endswith("gz") else data, name, **options)
    assert (db.name, list(db)) == ("d", ROWS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_asked_for(read, encoding):
    data = SAMPLES["long"][0].encode(encoding)
    with pytest.raises(ValueError, match="not UTF-8 text.*encoding="):
        read(data, **LONG)
    assert list(read(data, encoding=encoding, **LONG)) == ROWS


def test_names_that_look_like_missing_values_or_numbers_stay(read):
    names = ("007", "NA", "null")
    assert read("NA,null,007\nNA\n", layout="baskets").items == names
    assert read("order,product\n1,NA\n1,null\n2,007\n", **LONG).items == names
    assert read("NA,null,007\n1,1,1\n0,1,0\n").items == read("NA null 007\n", "d.dat").items == names
    assert read("x\nNA\nnull\n007\n", layout="table").items == tuple(f"x={name}" for name in names)


def test_basket_keys(read):
    assert list(read("order,product\n7,a\n007,b\n7,c\n17,\n", **LONG)) == [{"a", "c"}, {"b"}, set()]
    assert list(read("ORDER ,Product\n7,a\nORDER,Product\n7 ,b\n", **LONG)) == [{"a", "b"}]
    assert list(read("7,a\n7,b\n", basket=0, item=1, header=False)) == [{"a", "b"}]
    with pytest.raises(ValueError, match=r"missing values, first in data row \d \('NA'\)"):
        read("order,product\nNA,a\nNA,b\n", **LONG)


def test_separators_and_line_ends_in_quotes(read):
    assert list(read('order,product\n1,"a, ""b"""\n1,"c\nd"\n', **LONG)) == [{'a, "b"', "c\nd"}]


@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
@pytest.mark.parametrize(
    "text",
    [
        SAMPLES["long"][0],
        "Sales\n" + SAMPLES["long"][0],
        "1,tea\n1,jam\n2,tea\n",
        "1,tea\n1,\n2,tea\n3,\n",
        "1\t2\n1\t3\n2\t1\n",
        "order,product\n1,2\n1,3\n2,1\n",
        "order,product,gift\n1,tea,0\n1,jam,1\n",
        "T1,tea,jam\nT2,tea\nT3,jam,tea,egg\n",
        "x,z\ny,n\nn,y\n",
        "1,0,1\n0,1,1\n1,1,0\n",
    ],
)
def test_an_uncertain_layout_is_refused_with_the_rows_and_the_calls(read, text, name):
    with pytest.raises(ValueError, match=r'(?s)not certain.*first rows.* \| .*rm.read\(.*"baskets".*item=.*"table"'):
        read(text, name)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no items"),
        ("Id,tea\n", {"layout": "onehot"}, "no items"),
        ("Id,tea\n", {}, "not certain"),
        ("order,product\n", LONG, "no items"),
        ("order,thing\n1,a\n", LONG, r"no column 'product' in \['order', 'thing'\]"),
        ("order,product\n1,a\n,b\n", LONG, "missing values, first in data row 2"),
        ("order,product\n1,a\n2,b,c\n", LONG, "column 3 has no name.*quotes"),
        ("order,product\n" + "1,a\n" * 1500 + "2,b,c\n", LONG, "column 3 has no name"),
        ("order,product\n" + "1,a\n" * 1500 + '2,"b\n3,c\n', LONG, "quote is left open"),
        ("order,product\n1,a\nTotal,1\n", LONG, "is a total"),
        ("order,product\n-,(name)\n1,a\n", LONG, "holds units"),
        ("a,b,a\n1,0,1\n", {"layout": "onehot"}, "Duplicate column names"),
        ("a,b\n1,0\n,1\n", {"layout": "onehot"}, "'a' has empty cells"),
        ("p,x\ne,x\np,y\n", {"layout": "table"}, "may not be a header"),
        ("a;b,c\nd;e,f\n", {"layout": "baskets"}, "sep="),
        ("Item 1,Item 2\na,b\n", {"layout": "baskets"}, "header or a basket"),
        ("0,1\na,b\n", {"layout": "baskets"}, "header or a basket"),
        ("# Exported today\na,b\n", {"layout": "baskets"}, "header or a basket"),
        ("a,b\n\na\n", {}, "line 2 is blank"),
        ("x;y\n1,5;a\n2,5;b\n3,5;c\n", {"bins": 2}, "'1,5' is not a number"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_the_file_and_the_cause(read, text, options, message):
    with pytest.raises(ValueError, match=f"data.csv: .*{message}"):
        read(text, **options)


def test_options_for_baskets(read):
    rows = [{"a", "b"}, {"a"}]
    assert list(read("Item 1,Item 2\na,b\na,\n", layout="baskets", header=True)) == rows
    assert list(read("Sales\n\na,b\na\n", skip_rows=1)) == list(read("a b\na\n", sep=" ")) == rows
    assert list(read("T1,a,b\nT2,a\n", layout="baskets", ignore=0)) == rows
    assert list(read("a,b\n\na\n", blank_lines="skip")) == rows
    assert list(read("a,b\n\na\n", blank_lines="keep")) == [{"a", "b"}, set(), {"a"}]


def test_onehot_with_marks_and_a_nameless_id(read):
    assert list(read(",a,b\n0,x,x\n1,X,\n", layout="onehot")) == [{"a", "b"}, {"a"}]


def test_excel(tmp_path):
    path, frame = tmp_path / "d.xlsx", pd.DataFrame({"Order": [1, 1, 2], "Product": ["007", 12, "NA"]})
    frame.to_excel(path, index=False, startrow=2, startcol=1)
    assert list(rm.read(path, **LONG)) == [{"007", "12"}, {"NA"}]
    with pd.ExcelWriter(path, mode="a") as book:
        pd.DataFrame({"a": [True, False], "b": [1, 1]}).to_excel(book, sheet_name="flags")
    assert list(rm.read(path, sheet="flags")) == [{"a", "b"}, {"b"}]
    with pytest.raises(ValueError, match="sheet=.*flags"):
        rm.read(path, **LONG)


def test_parquet(tmp_path):
    path = tmp_path / "d.parquet"
    pd.DataFrame({"Order": [1, 1, 2], "Product": [10, 20, 10]}).to_parquet(path)
    assert list(rm.read(path, **LONG)) == [{10, 20}, {10}]
    with pytest.raises(ValueError, match=r"(?s)not certain.*rm.read\("):
        rm.read(path)
    pd.DataFrame({"items": list(map(list, ROWS))}).to_parquet(path)
    assert list(rm.read(path)) == ROWS


def test_fimi_and_spmf(read):
    assert list(read("1 20 \r\n3\n", "d.dat")) == list(read(gzip.compress(b"1 20\n3"), "d.dat.gz")) == [{1, 20}, {3}]
    spmf = "@CONVERTED_FROM_TEXT\n@ITEM=1=green tea\n@ITEM=2=a=b, c\n# note\n1 2\n2\n"
    assert list(read(spmf, "d.txt")) == [{"green tea", "a=b, c"}, {"a=b, c"}]


ARFF = "% note\n@RELATION r\n@attribute 'the sky' {sunny, 'wet, cold'} % note\n@attribute n numeric\n@data\n"
CXT = "B\n{}2\n3\n\n1\n2\na\nb\nc\nX.x\n...\n"


def test_arff(read):
    db = read(ARFF + "sunny, 1\n'wet, cold',?\n{1 5}\n{0 \"wet, cold\"}\n", "d.arff")
    sunny, wet = "the sky=sunny", "the sky=wet, cold"
    assert list(db) == [{sunny, "n=1"}, {wet}, {sunny, "n=5"}, {wet, "n=0"}]


@pytest.mark.parametrize("name", ["", "\n", "a name\n", "2024\n"])
def test_cxt(read, name):
    assert list(read(CXT.format(name), "d.cxt")) == [{"a", "c"}, set()]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("d.dat", "1 2\n\n3\n", "line 2 is blank"),
        ("d.dat", "Sales\n1 2\n3\n", "line 1 is not a list of item numbers"),
        ("d.dat", "1,2\n", "only spaces separate"),
        ("d.dat.gz", "1 2\n", "gzip"),
        ("d.txt", "1 2 -1 3 -1 -2\n", "sequence or utilities"),
        ("d.txt", "1 2:9:4 5\n", "sequence or utilities"),
        ("d.txt", "@ITEM=1=a\n1 2\n", "names item 2"),
        ("d.txt", "@ITEM=1=a\n@ITEM=2=a\n1 2\n", "give the name 'a'"),
        ("d.arff", ARFF + "sunny\n", "line 6 is not a row of 2"),
        ("d.arff", ARFF + "sunny,1,{3}\n", "no weight"),
        ("d.arff", "a,b\n", "line 1"),
        ("d.cxt", CXT.format("\n")[:-4], "need 7 lines, not 6"),
        ("d.cxt", CXT.format("\n").replace("X.x", "X?x"), "not 3 crosses and dots"),
        ("d.xlsx", "a,b\n", "not a sound Excel workbook"),
        ("d.parquet", "a,b\n", "Parquet"),
        ("d.json", "[]", "from_frame"),
    ],
)
def test_bad_files_of_other_formats(read, name, text, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read(text, name)


def real_file(name):
    path = Path(os.environ.get("RULEMINE_DATA", "")).parent / "files" / name
    if "RULEMINE_DATA" not in os.environ or not path.exists():
        pytest.skip(f"needs {name} in a folder 'files' beside the one that RULEMINE_DATA names")
    return path


@pytest.mark.parametrize(
    ("name", "options", "support", "expected"),
    [
        ("groceries.csv", {}, 0.001, (9835, 169, 13492)),
        (
            "Groceries_dataset.csv",
            {"basket": ["Member_number", "Date"], "item": "itemDescription"},
            0.001,
            (14963, 167, 750),
        ),
        ("online_retail_2010-12-01.csv", {"basket": "InvoiceNo", "item": "Description"}, 0.06, (143, 1343, 27)),
        ("basket_analysis.csv", {}, 0.1, (999, 16, 169)),
        ("mushrooms.csv", {"layout": "table"}, 0.3, (8124, 119, 2735)),
        ("supermarket.arff", {}, 0.15, (4627, 124, 2066)),
        ("seasoningplanner_de.cxt", {}, 0.05, (56, 37, 2020)),
    ],
)
def test_real_files(name, options, support, expected):
    db = rm.read(real_file(name), **options)
    assert (len(db), len(db.items), len(rm.apriori(db, min_support=support))) == expected
    if options:
        with pytest.raises(ValueError, match="not certain"):
            rm.read(real_file(name))


def test_rules_of_the_groceries():
    itemsets = rm.apriori(rm.read(real_file("groceries.csv")), min_support=0.001)
    assert [len(itemsets.rules(min_confidence=c)) for c in (0.5, 0.8)] == [5829, 413]


def test_full_width_text(tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text("order,product\n１０１,tea\n101,jam\n102,ｔｅａ\n", encoding="utf-8")
    with pytest.warns(UserWarning, match="'tea' / 'ｔｅａ'"):
        assert list(rm.read(path, basket="order", item="product")) == [{"tea", "jam"}, {"ｔｅａ"}]
