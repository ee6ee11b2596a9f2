"""The stepper and the explorer in a real JupyterLab, in Chromium, on loopback."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect, sync_playwright

import rulemine as rm
from rulemine import paths

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on the PATH")
CELL = 'import rulemine as rm\nrm.trace(rm.apriori, rm.datasets.load("pruning"), min_count=2)'


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A function that saves cells as a notebook and opens it, in a JupyterLab with settings of its own."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    folders = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += [f"--IdentityProvider.token={token}", "--expose-app-in-browser", "--LabApp.news_url=None"]
    command += [
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with open(home / "log", "wb") as log:
        server = subprocess.Popen(command, cwd=home, env=os.environ | folders, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not list(home.glob("RUNTIME/jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text(encoding="utf-8")
            time.sleep(0.2)
        port = json.loads(next(home.glob("RUNTIME/jpserver-*.json")).read_text(encoding="utf-8"))["port"]
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(
                viewport={"width": 1024, "height": 1100}
            )
            page.set_default_timeout(120_000)

            def open_notebook(name, *cells):
                kernel = {"name": "python3", "display_name": "Python 3"}
                nbformat.write(new_notebook(cells=list(cells), metadata={"kernelspec": kernel}), home / name)
                page.goto(f"http://127.0.0.1:{port}/lab/tree/{name}?reset&token={token}")
                page.get_by_text("| Idle").wait_for()
                return page

            yield open_notebook
    finally:
        server.terminate()
        server.wait(60)


def run_all(page):
    assert page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")  # false after a cell's error


def test_a_walkthrough_runs_and_its_stepper_moves_both_ways_and_takes_new_baskets(lab):
    cells = nbformat.read(paths.NOTEBOOKS / "walkthroughs/03-apriori.ipynb", as_version=4).cells
    page = lab("live.ipynb", *cells)
    run_all(page)
    at = next(n for n, cell in enumerate(cells) if cell.source.splitlines()[-1].startswith("rm.trace("))
    page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({at}, 'start')")
    note = page.locator(".jupyter-widgets .rm-note")
    note.wait_for()
    expect.set_options(timeout=60_000)

    def press(name):
        page.locator(".jp-OutputArea").get_by_role("button", name=name, exact=True).click()

    press("Forward")
    press("Forward")
    expect(note).to_contain_text("Basket 2 (abc)")
    press("Back")
    expect(note).to_contain_text("Basket 1 (abc)")
    page.get_by_label("Jump to").select_option("Level 3")
    expect(note).to_contain_text("That gives abc, abd and abe")
    expect(page.locator(".jupyter-widgets .rm-line.rm-current")).to_contain_text("join")

    page.get_by_label("Predict", exact=True).check()
    page.get_by_text("you will be asked").wait_for()
    press("Forward")
    page.get_by_label("counted").check()
    expect(note).to_contain_text("That gives abc")
    press("Forward")
    expect(page.get_by_text("You predicted it")).to_be_visible()
    expect(note).to_contain_text("abc will be counted")
    page.get_by_label("Predict", exact=True).uncheck()
    press("Back")

    page.get_by_label("Why").fill("abe")
    page.get_by_label("Why").press("Enter")
    expect(page.locator(".jupyter-widgets").get_by_text("abe is pruned: be is not frequent.")).to_be_visible()

    page.get_by_label("Threshold").fill("two")
    press("Run")
    expect(page.locator(".rm [role=alert]")).to_contain_text("The threshold is a count")
    expect(note).to_contain_text("That gives abc")

    page.get_by_label("Baskets", exact=True).fill("<b>tea</b>, $x$\n$x$")
    page.get_by_label("Threshold").fill("50%")
    press("Run")
    expect(note).to_contain_text("starts on 2 baskets")
    expect(page.locator(".rm [role=alert]")).to_have_count(0)
    page.locator(".widget-play button").first.click()
    expect(note).to_contain_text("Step 2")
    expect(page.locator(".jupyter-widgets .rm-state")).to_contain_text("{$x$, <b>tea</b>}")
    assert page.locator(".jupyter-widgets .rm-step").evaluate("step => step.scrollWidth <= step.clientWidth")


def test_the_explorer_filters(lab):
    mined = 'rm.mine(rm.datasets.load("pruning"), min_count=2).rules(min_confidence=0.1)'
    code = f"import rulemine as rm\nfrom rulemine.plots import explore\nexplore({mined})"
    page, rules = lab("rules.ipynb", new_code_cell(code)), eval(mined)
    run_all(page)
    page.get_by_text(f"{len(rules)} of {len(rules)} rules pass").wait_for()
    page.get_by_label("Item", exact=True).fill("d")
    passing = [label for label in rules.labels() if "d" in label]
    page.get_by_text(f"{len(passing)} of {len(rules)} rules pass").wait_for()
    assert sorted(page.locator(".jupyter-widgets td", has_text="→").all_inner_texts()) == sorted(passing)


def test_the_static_twin_reads_in_an_untrusted_notebook(lab):
    twin = rm.trace(rm.fpgrowth, rm.datasets.load("han"), min_count=3)._repr_html_()
    page = lab("saved.ipynb", new_code_cell(CELL, outputs=[new_output("display_data", {"text/html": twin})]))
    text = page.locator(".jp-OutputArea .rm").inner_text()
    assert "FP-Growth has found 18 frequent sets" in text and "grow(T, α)" in text
    assert "c:3 under f:4" in text and "--tint" not in text
