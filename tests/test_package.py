"""The package as a whole: its layers, interrupts, and the examples in the manual."""

import ast
import doctest
import os
import re
import subprocess
import sys
import threading
from _thread import interrupt_main
from pathlib import Path

import pytest

import rulemine as rm
from rulemine.kernels import compile_all
from rulemine.paths import PACKAGE

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"instructions", "kernels", "paths"},
    {"model"},
    {"structures"},
    {"readers", "datasets"},
    {"algorithms"},
    {"engine"},
    {"analysis", "storage", "cluster"},
    {"teaching", "plots", "experiments"},
    {"collection", "exercises", "cli", "__main__"},
]


def test_imports_point_down():
    layer = {name: i for i, names in enumerate(LAYERS) for name in names}
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("rulemine."):
                assert layer[node.module.split(".")[1]] <= layer[own], f"{path} imports {node.module}"


def test_importing_is_light_and_order_ignores_the_hash_seed():
    code = """
import sys, rulemine as rm
print(rm.mine([{"x", "y", ("t", 1), 2}, {"y", "x", frozenset("ab")}], min_count=1, progress=False).digest())
assert not {"matplotlib", "IPython", "ipywidgets", "papermill", "scipy.stats"} & set(sys.modules)
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("name", ["ais", "apriori", "fpgrowth", "close", "aclose", "titanic", "prince", "count"])
def test_an_interrupt_stops_a_long_call(name):
    compile_all()
    db, miner = rm.datasets.load("chess"), getattr(rm, name)
    before = miner(db, min_support=0.95)
    threading.Timer(0.2, interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        miner(db, min_support=0.02, max_results=None)
    assert miner(db, min_support=0.95) == before


def test_an_interrupt_between_kernels_is_a_keyboard_interrupt():
    db = rm.datasets.load("chess")
    rm.fpgrowth(db, min_support=0.9)
    for _ in range(60):  # FP-Growth calls a kernel every few microseconds
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.02, interrupt_main).start()
            rm.fpgrowth(db, min_support=0.3, max_results=None)


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_the_manuals_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(rm.teaching.Story, "registry", dict(rm.teaching.Story.registry))
    Path("orders.csv").write_text("order,product\n1,tea\n1,jam\n2,tea\n3,tea\n3,jam\n", encoding="utf-8")
    Path("eclat.py").write_text(blocks(ROOT / "docs/architecture.md", "python")[0], encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, page.name, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert tried and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
