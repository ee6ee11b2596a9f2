"""Every notebook runs under the smoke profile and gives the right results; the committed files are clean.

`-k NAME` runs only the notebooks that it selects.
"""

import ast
import html
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from urllib.parse import unquote, urlsplit

import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import rulemine as rm
from rulemine.collection.execution import execute
from rulemine.experiments.catalogue import EXPERIMENTS
from rulemine.experiments.claims import OUTCOMES
from rulemine.experiments.evidence import published
from rulemine.kernels import compile_all
from rulemine.paths import NOTEBOOKS

PATHS = {path.stem: path for path in sorted(NOTEBOOKS.rglob("*.ipynb")) if ".ipynb_checkpoints" not in path.parts}
FIGURES = [name for name in PATHS if name.startswith("figure-")]
CLAIMS = published()["claim"]

# The worked examples: what a notebook must show, with tags and runs of white space made into single spaces.
TWELVE = "a:6 ab:4 abc:4 ac:4 ad:2 ae:2 b:5 bc:4 bd:2 c:4 d:3 e:2"
SIX_CLASSES = "∅ ∅ 5 C C 4 AC A 3 BE B, E 4 BCE BC, CE 3 ABCE AB, AE 2"
NINE_GENERATORS = "agree with brute force (generators checked: 9)"
ANSWERS = {
    "01-support-confidence-lift": ["(1.4, 0.93)", "c → ab confidence 1.00, lift 1.75", "15 rules in at least 2 of 7"],
    "02-ais": ["C3 = abc:4 abd:1 abe:1 acd:1 ace:1 aef:1 bcd:1 bce:1", "Frequent itemsets: 12; candidates: 27."],
    "03-apriori": ["joined: 1234 1345 kept: 1234", "C3 = abc abd F3 = abc", "Frequent itemsets: 12; candidates: 18."],
    "04-fp-growth": [TWELVE, "d: abc × 1, a × 1, b × 1", "Frequent itemsets: 18; nodes in the tree: 11."],
    "05-rules": ["abc → d 3/5 = 0.60", "Possible rules: 50; tested: 35; passed: 19.", "15 rules have one item as head"],
    "06-three-compared": [
        "scans 4 3 2 items_read 84 55 42 candidates 27 18 6",
        "All three find the same itemsets and rules: always (8 of 8)",
        "Apriori scans k or k + 1 times: always (8 of 8)",
    ],
    "07-closed-sets": [
        "ABCE count 2: AB AE ABC ABE ACE ABCE",
        "ordinary rules: 50 exact basis: 7 approximate basis, whole: 14 approximate basis, reduced: 9",
        "Classes: 8; edges: 10.",
    ],
    "08-prince": [
        "generators: ∅:5 A:3 B:4 C:4 E:4 AB:2 AE:2 BC:3 CE:3 border: D:1",
        "6 classes: [∅] [B E] [C] [A] [BC CE] [AB AE] 7 edges:",
        "AC ∪ AB ∪ AE = ABCE",
        NINE_GENERATORS,
    ],
    "09-prince-optimisations": [
        "shorter than 2: 4 BE, skipping rows no longer than 2: 3",
        "All 16 versions agree. Comparisons: 11 with all off, 5 with all on.",
    ],
    "10-close": ["D: count 1, closure ACD", "BE is dropped: it is inside the closure of B", SIX_CLASSES],
    "11-a-close": ["redundant: AC BE", "a b c d abcd 1 3 ab ac ad bc bd cd 4", SIX_CLASSES],
    "12-titanic": ["BC starts from BCE asks about A closure BCE", "asks about BCE closure ABCE", NINE_GENERATORS],
    "13-four-side-by-side": ["CLOSE 2 27 9 22 0 A-CLOSE 3 38 11 17 0 TITANIC 2 27 11 0 14 PRINCE 2 27 11 0 5"],
    "14-twenty-years-later": [
        "8 nodes stand for 12 frequent itemsets",
        "count of ad: 1 × 1 + 1 × 2 + 1 × 4 = 7",
        "dense: all find the same",
        f"{2**40 - 1:,} frequent itemsets",
    ],
    "glossary": ["support (count) 2 fréquent (frequent) True fermeture (closure) ABCE fermé (closed) False"],
    "mushroom": ["8,124 rows, 119 items", "{odor=foul} → {class=poisonous} 1482 1.0", "edible rows, 0 got a false one"],
    "shopping": [
        "till: 3,991 rows",
        "FLUID MILK WHITE ONLY 973",
        "2,794 baskets to mine",
        "In 30 baskets, the hidden product was found",
    ],
    "report-template": ["4,000 rows", "{LAYER CAKE MIX} → {FROSTING} 32 0.593", "Mined 2,800 rows and held out 1,200."],
    "tables-4-1-to-4-3": ["PRINCE 2 6 9 7 7 9", "MUSHROOM dense 8,124 8,124 119 119 23 23", "Verdict: reproduced"],
    "1-frequent-itemsets": ["rule cd → a?", "Not answered yet. Solution 0.75", "Solution abc, abe, acd, ace, bce"],
    "2-trees-and-rules": ["Solution a: 4, d: 1, e: 1, ac: 1, ad: 1, ae: 2, ec: 1"],
    "3-closed-sets-and-prince": ["closure of af?", "Solution aef", "Solution ∅ -> a, b -> ac, c -> ab"],
    "4-the-rivals": ["Solution a: a, b: bde, d: de, e: de", "Solution ab, ad, ae, be, cd, de"],
    "count-distribution": [
        "the truth 4 4 2 2 4 2 filter, then add 3 3 0 2 3 0",
        "12 itemsets in at least 2 of 7 rows",
        "The table gives the same itemsets as the bag.",
    ],
    "index": [],
}


def read(name):
    return nbformat.read(PATHS[name], as_version=4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def shown(notebook):
    """The text of a notebook's outputs."""
    parts = []
    for output in outputs(notebook):
        data = output.get("data", {})
        page = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]+>", " ", data.get("text/html", ""))
        parts.append(output.get("text") or html.unescape(page) or data.get("text/plain", ""))
    return " ".join(" ".join(parts).split())


def linked(name):
    """The files that a notebook's prose links to."""
    prose = "\n".join(cell.source for cell in read(name).cells if cell.cell_type == "markdown")
    urls = map(urlsplit, re.findall(r"\]\(([^)\s]+)\)", prose))
    return {(PATHS[name].parent / unquote(url.path)).resolve() for url in urls if url.path and not url.scheme}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebooks")


@pytest.fixture(scope="module")
def runs(request, folder):
    """The notebooks that the selected tests need, run two at a time."""
    tests = [item for item in request.session.items if item.path == request.path and "executed" in item.fixturenames]
    names = dict.fromkeys(test.callspec.params["name"] for test in tests)
    compile_all()
    with chdir(folder), ThreadPoolExecutor(2) as pool:
        return {n: pool.submit(execute, PATHS[n], {"profile": "smoke", "out_dir": str(folder / n)}) for n in names}


@pytest.fixture
def out(folder, name):
    return folder / name


@pytest.fixture
def executed(runs, name):
    notebook = runs[name].result()
    stderr = "".join(output.text for output in outputs(notebook) if output.get("name") == "stderr")
    assert "Warning" not in stderr  # progress goes there too
    return notebook


@pytest.mark.parametrize("name", [name for name in PATHS if name not in [*FIGURES, "report"]])
def test_a_notebook_shows_its_known_answers(name, executed):
    text = shown(executed)
    assert [answer for answer in ANSWERS[name] if answer not in text] == []


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_is_drawn_and_judged(name, executed, out):
    with Image.open(out / "figures" / f"{name}.png") as picture:
        assert picture.width > 1000
        assert 0.005 < (np.asarray(picture.convert("L")) < 200).mean() < 0.5  # the share that is ink
    pdf = (out / "figures" / f"{name}.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and pdf.rstrip().endswith(b"%%EOF") and b"/Font" in pdf
    assert any("image/png" in output.get("data", {}) for output in outputs(executed))

    text, claims = shown(executed), [claim for claim in CLAIMS if claim["experiment"] == name]
    assert all(claim["says"] in text for claim in claims)
    verdicts = re.findall(f"Verdict: ({'|'.join(OUTCOMES)})", text)
    assert len(verdicts) >= len(claims) and (verdicts or "there is no verdict" in text)
    if name in ("figure-4-01", "figure-4-02"):  # these claims are about counts, and hold on any machine
        assert set(verdicts) == {"reproduced"}


@pytest.mark.parametrize("name", [name for name in FIGURES if name != "figure-4-02"])
def test_a_figure_measures_the_right_lattices(name, executed, out):
    points = pd.read_csv(out / "measurements" / f"{name}.csv")
    assert set(points["status"]) == {"done"} and (points["seconds"] > 0).all()
    assert set(points["set"]) == set(EXPERIMENTS[name].sets)
    for (data, _, count), point in points.groupby(["set", "x", "count"]):
        assert list(point["curve"]) == [curve.label for curve in EXPERIMENTS[name].curves]
        (classes,) = set(point["classes"])
        if data == "worst-case":
            assert classes == 2 ** point["x"].iloc[0]
        elif data in ("mushroom", "chess"):
            assert classes == len(rm.mine_lattice(rm.datasets.load(data), min_count=int(count)))
        else:
            assert 1 <= classes <= point["generators"].min()


@pytest.mark.parametrize("name", ["figure-4-02"])
def test_node_a_counts_three_in_one_trie_and_none_in_the_other(name, executed, out):
    nodes = pd.read_csv(out / "measurements" / f"{name}.csv", index_col="items")
    assert nodes.loc["A", ["Itemset-Trie", "IT-BDT"]].tolist() == [3, 0]
    assert nodes["IT-BDT"].sum() == 5


@pytest.mark.parametrize("name", ["report"])
def test_the_report_judges_every_claim(name, executed, out):
    claims, tally = (pd.read_csv(out / "measurements" / f"{table}.csv") for table in ("claims", "tally"))
    assert sorted(claims["id"]) == sorted(claim["id"] for claim in CLAIMS)
    assert list(tally["claims"]) == [(claims["verdict"] == outcome).sum() for outcome in OUTCOMES]
    assert set(claims.query("experiment in ['outputs', 'figure-4-01', 'figure-4-02']")["verdict"]) == {"reproduced"}
    assert shown(executed).count("Verdict: ") == len(CLAIMS) == tally["claims"].sum()


def test_the_report_template_takes_a_basket_of_two_columns_as_text(tmp_path):
    lines = ["1;mon;tea", "1;mon;jam", "1;tue;tea", "1;tue;jam", "2;mon;tea", "2;tue;egg"]
    (tmp_path / "till.csv").write_text("\n".join(["Till 4", "card;day, local;product", *lines]), encoding="utf-8")
    given = {"path": str(tmp_path / "till.csv"), "basket": 'card, "day, local"', "item": "product"}
    given |= {"read_options": '{"sep": ";", "skip_rows": 1}', "rules_csv": str(tmp_path / "rules.csv")}
    assert "4 rows, 3 items" in shown(execute(PATHS["report-template"], given | {"min_support": 0.5}))
    rules = pd.read_csv(tmp_path / "rules.csv")
    assert sorted(rules["confidence"]) == pytest.approx([2 / 3, 1])  # tea → jam, and jam → tea


@pytest.mark.parametrize("name", PATHS)
def test_one_parameters_cell_sets_profile_and_holds_only_literals(name):
    (cell,) = [cell for cell in read(name).cells if "parameters" in cell.metadata.get("tags", ())]
    values = {line.targets[0].id: ast.literal_eval(line.value) for line in ast.parse(cell.source).body}
    assert values["profile"] in ("quick", "recorded")


@pytest.mark.parametrize("name", PATHS)
def test_a_committed_notebook_is_clean(name):
    notebook, text = read(name), PATHS[name].read_text(encoding="utf-8")
    nbformat.validate(notebook)
    assert PATHS[name].stat().st_size < 1_000_000
    assert not [o for o in outputs(notebook) if o.output_type == "error" or o.get("name") == "stderr"]
    assert not re.findall(r'vnd\.jupyter\.widget|injected-parameters|"papermill": ', text)
    assert not re.findall(r"(?<![\w/+.])/(?:home|Users|root|tmp|work|opt|var)/|site-packages|\b[A-Z]:\\\\Users", text)


@pytest.mark.parametrize("name", PATHS)
def test_every_relative_link_resolves(name):
    assert [path for path in linked(name) if not path.exists()] == []


def test_the_index_links_to_every_notebook():
    assert {path.resolve() for name, path in PATHS.items() if name != "index"} <= linked("index")
