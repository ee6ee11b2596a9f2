import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rulemine import kernels, paths
from rulemine.cli import main
from rulemine.collection.files import choose

NOISY = """
import sys, time
import ipywidgets, pandas
from tqdm.auto import tqdm

class Stepper(ipywidgets.HTML):
    def _repr_mimebundle_(self, **kwargs):
        return super()._repr_mimebundle_(**kwargs) | {"text/html": "<p>static " + "twin</p>"}

print("first", flush=True)
print("point", 1, "measured", file=sys.stderr, flush=True)
for _ in tqdm(range(2)):
    pass
print(profile, out_dir, set("abcdefgh"), object())
display(pandas.DataFrame({"a": [1]}).style)
Stepper("live")
"""


def write(path, *code, parameters="", prose="# A title"):
    cells = [
        new_markdown_cell(prose),
        new_code_cell(f'profile = "recorded"\n{parameters}', metadata={"tags": ["parameters"]}),
        *map(new_code_cell, code),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    return path


def read(path):
    return Path(path).read_text(encoding="utf-8")


def printed(path):
    return nbformat.read(path, as_version=4).cells[-1].outputs[0].text.strip()


@pytest.fixture(autouse=True)
def collection(tmp_path, monkeypatch):
    """A small collection in place of the real one, and an empty working folder."""
    top = tmp_path / "project" / "notebooks"
    links = "[A](walkthroughs/03-apriori.ipynb#Top) [F](chapter-4/figure-4-06.ipynb) [W](https://x.invalid/w.ipynb)"
    write(top / "index.ipynb", prose=f"# Index\n{links}")
    write(
        top / "walkthroughs/03-apriori.ipynb",
        "print(profile, dir().count('repeats'))",
        prose="[Up](../index.ipynb)\n\n<details><summary>Answer</summary>\n\nFolded\n\n</details>",
    )
    write(top / "chapter-4/figure-4-06.ipynb", NOISY, parameters='out_dir = "build"')
    write(top / "chapter-4/report.ipynb")
    write(top / "chapter-4/.ipynb_checkpoints/report-checkpoint.ipynb")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(paths, "NOTEBOOKS", top)
    monkeypatch.setattr(kernels, "compile_all", lambda: print("compiled"))
    return top


@pytest.mark.parametrize(
    "names, expected",
    [
        ([], "chapter-4/figure-4-06 index walkthroughs/03-apriori chapter-4/report"),
        (["chapter-4"], "chapter-4/figure-4-06 chapter-4/report"),
        (["report", "03-apriori", "report.ipynb"], "walkthroughs/03-apriori chapter-4/report"),
        (["chapter-4/figure-4-06"], "chapter-4/figure-4-06"),
        (["../project/notebooks/chapter-4/report.ipynb"], "chapter-4/report"),
        (["."], "mine/own"),
    ],
)
def test_notebooks_are_chosen_by_name_folder_or_path(names, expected):
    out = Path("build").resolve()
    write(Path("mine/own.ipynb"))
    write(out / "earlier.ipynb")
    assert list(choose(names, out).values()) == [out / f"{name}.ipynb" for name in expected.split()]


@pytest.mark.parametrize(
    "command, cause",
    [
        ("run figure-4-6", "did you mean figure-4-06"),
        ("run -p repeets 3", "unknown parameter repeets; the chosen notebooks have: out_dir, profile"),
        ("run 03-apriori -p out_dir x", "unknown parameter out_dir"),
        ("run --refresh --profile full", "recorded"),
        ("run --out ../project/notebooks", "would overwrite"),
        ("run a/own.ipynb b/own.ipynb", "both be written"),
        ("run --out a/own.ipynb", "own.ipynb"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(command, cause, capsys):
    write(Path("a/own.ipynb"))
    write(Path("b/own.ipynb"))
    assert main(command.split()) == 2
    said = capsys.readouterr()
    assert cause in said.err and said.out == "" and not Path("build").exists()


def test_a_run_writes_clean_notebooks_and_offline_pages(capsys):
    assert main(["run"]) == 0
    said = capsys.readouterr()
    assert said.out.count("compiled") == 1 and "[4/4] chapter-4/report" in said.out
    assert "point 1 measured" in said.err
    assert f"first\nquick {Path('build').resolve()} " in printed("build/chapter-4/figure-4-06.ipynb")
    notebook, page = read("build/chapter-4/figure-4-06.ipynb"), read("build/chapter-4/figure-4-06.html")
    for text in (notebook, page):
        assert "static twin" in text and not re.search(r"point 1 measured|widget-view|widget-state|it/s", text)
    assert not re.search(r"<script|<link(?! href=.data:)|url\(.?http|# Parameters", page)
    assert "<title>A title</title>" in page and 'This page was run with profile = "quick".' in page
    walkthrough = read("build/walkthroughs/03-apriori.html")
    assert 'href="../index.html"' in walkthrough and re.search(r"Folded</p>\s*</details>", walkthrough)
    links = ["walkthroughs/03-apriori.html#Top", "chapter-4/figure-4-06.html", "https://x.invalid/w.ipynb"]
    assert all(f'href="{link}"' in read("build/index.html") for link in links)


def test_each_notebook_gets_its_own_parameters_in_this_interpreter(tmp_path, monkeypatch, caplog):
    foreign = tmp_path / "jupyter/kernels/python3/kernel.json"
    foreign.parent.mkdir(parents=True)
    foreign.write_text('{"argv": ["no-such-python"], "language": "python"}', encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    Path("my.dat").write_text("1 2", encoding="utf-8")
    code = "import sys; print([repeats, limit, flag, shares, open(datasets).read()], sys.prefix)"
    write(Path("{a}/own.ipynb"), code, parameters='repeats = limit = flag = shares = 1\ndatasets = "x=y"')
    values = "-p repeats 3 -p limit 1e-3 -p flag False -p shares 0.5,0.4 -p datasets my.dat"
    assert main(f"run 03-apriori {{a}}/own.ipynb --profile smoke --out site {values}".split()) == 0
    assert printed("site/own.ipynb") == f"[3, 0.001, False, '0.5,0.4', '1 2'] {sys.prefix}"
    assert printed("site/walkthroughs/03-apriori.ipynb") == "smoke 0" and not caplog.records
    index = read("site/index.html")
    assert 'href="walkthroughs/03-apriori.html' in index and 'href="chapter-4/' not in index


def test_failures_leave_no_output_and_do_not_stop_the_rest(capsys):
    write(Path("mine/a-raises.ipynb"), "raise ValueError('no such threshold')")
    write(Path("mine/b-dies.ipynb"), "import os; os._exit(1)")
    Path("mine/c-damaged.ipynb").write_text("{", encoding="utf-8")
    write(Path("mine/d-works.ipynb"))
    write(Path("build/a-raises.ipynb")).with_suffix(".html").touch()
    assert main(["run", "mine"]) == 1
    errors = capsys.readouterr().err
    assert "FAILED a-raises: ValueError: no such threshold" in errors
    assert errors.endswith("FAILED: a-raises, b-dies, c-damaged\n")
    assert sorted(os.listdir("build")) == ["d-works.html", "d-works.ipynb"]


def test_refresh_is_clean_and_repeatable(collection, tmp_path):
    source = collection / "chapter-4/figure-4-06.ipynb"
    before = nbformat.read(source, as_version=4)
    assert main(["run", "--refresh", "figure-4-06"]) == 0
    first, after = read(source), nbformat.read(source, as_version=4)
    assert main(["run", "--refresh", "figure-4-06", "--out", "elsewhere"]) == 0
    assert read(source) == first
    nbformat.validate(after)
    assert [(c.id, c.source, c.metadata) for c in after.cells] == [(c.id, c.source, c.metadata) for c in before.cells]
    assert [cell.execution_count for cell in after.cells[1:]] == [1, 2]
    assert printed(source).startswith("first\nrecorded build {")
    assert after.cells[-1].outputs[-1].data == {"text/html": "<p>static twin</p>"}
    assert not re.search("papermill|widget-|point 1 measured|it/s", first) and tmp_path.name not in first


def test_refresh_never_loses_an_edit():
    source = write(Path("own.ipynb"), "import pathlib; pathlib.Path('own.ipynb').write_text('edited')")
    assert main(["run", "--refresh", "own.ipynb"]) == 1
    assert read(source) == "edited"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_the_kernel_and_the_run():
    write(Path("mine/a.ipynb"), "import os, sys, time; print('pid', os.getpid(), file=sys.stderr); time.sleep(90)")
    write(Path("mine/b.ipynb"))
    launch = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from rulemine import cli, kernels; kernels.compile_all = bool; raise SystemExit(cli.main())"
    )
    with subprocess.Popen([sys.executable, "-c", launch, "run", "mine"], stderr=subprocess.PIPE, text=True) as run:
        kernel = int(next(line for line in run.stderr if line.startswith("pid")).split()[1])
        run.send_signal(signal.SIGINT)
        errors = run.stderr.read()
    assert run.returncode == 130 and "Stopped" in errors and "Traceback" not in errors
    assert not psutil.pid_exists(kernel) and os.listdir("build") == []


def test_a_copy_never_overwrites_a_changed_file(collection, capsys):
    assert main(["notebooks", "course"]) == 0
    assert len(list(Path("course").rglob("*.ipynb"))) == 4
    Path("course/index.ipynb").write_text("my notes", encoding="utf-8")
    Path("course/chapter-4/report.ipynb").unlink()
    assert main(["notebooks", "course"]) == 0
    assert read("course/index.ipynb") == "my notes" and "Kept your changed" in capsys.readouterr().out
    assert read("course/chapter-4/report.ipynb") == read(collection / "chapter-4/report.ipynb")
