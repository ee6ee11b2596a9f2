"""Steps, tables and pseudocode as SVG, handouts and LaTeX."""

import shutil
import subprocess
from html import escape
from xml.etree import ElementTree

import pytest
from test_render import ALGORITHMS, traced

import rulemine as rm
from rulemine.teaching import draw, export, listing, table

NAMES = [r"\input{x}", "50% & $1", "a_b^c~#", "[<u>|]", "crème--\x07"]


def written(thing, path):
    export(thing, path)
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["closure", "markup"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_whole_trace_keeps_every_step(algorithm, name, tmp_path):
    trace = traced(algorithm, name)
    picture = "".join("".join(ElementTree.fromstring(written(trace, tmp_path / "a.svg")).itertext()).split())
    handout, latex = written(trace, tmp_path / "a.html"), written(trace, tmp_path / "a.tex")
    for step in trace:
        assert "".join(step.note.split()) in picture and escape(step.note) in handout
        assert f"Step {step.number} " in latex
    assert "<u>" not in handout and latex.isascii()


def test_one_step_a_table_and_pseudocode(tmp_path):
    trace = traced(rm.apriori, "pruning")
    picture = written(trace.find("abe is pruned"), tmp_path / "a.svg")
    assert "► 5      prune" in picture and "►✗  abe" in picture and picture.count("Step ") == 1
    assert r" & abc & 4 & 0.571 \\" in written(table(trace.result), tmp_path / "a.tex")
    assert r"F\textsubscript{k$-$1} $\neq$ $\emptyset$" in written(rm.apriori, tmp_path / "a.tex")
    latex = written(draw(rm.Transactions([NAMES])), tmp_path / "a.tex")
    assert r"50\% \& \$1" in latex and r"\input" not in latex and "\x07" not in latex


def test_a_mistake_leaves_the_old_file(tmp_path):
    old = tmp_path / "a.svg"
    old.write_text("mine", encoding="utf-8")
    for thing in ([], "abc", 3, listing(rm.apriori)):
        with pytest.raises(TypeError, match="export takes"):
            export(thing, old)
    with pytest.raises(ValueError, match="not a.pdf"):
        export(rm.apriori, tmp_path / "a.pdf")
    assert old.read_text(encoding="utf-8") == "mine" and list(tmp_path.iterdir()) == [old]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex on the PATH")
def test_the_latex_compiles(tmp_path):
    odd = rm.Transactions([NAMES, NAMES[:2], NAMES[1:3]])
    things = [*(traced(algorithm, "closure") for algorithm in ALGORITHMS), rm.trace(rm.apriori, odd, min_count=2)]
    body = "".join(written(thing, tmp_path / "part.tex") for thing in [*things, draw(odd[1:]), draw(rm.ITBDT(odd))])
    (tmp_path / "all.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "utf-8")
    run = subprocess.run(["pdflatex", "-interaction=nonstopmode", "all.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0 and b"Missing character" not in (tmp_path / "all.log").read_bytes()
