"""The built pages and slides, opened from disk in Chromium with the network blocked."""

import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect, sync_playwright
from test_browser import CHROMIUM, pytestmark  # noqa: F401

import rulemine as rm
from rulemine import paths
from rulemine.cli import main
from rulemine.teaching.render import render

INDEX = r"""# Course
[Ahead](notes.ipynb), [Apriori](walkthroughs/03-apriori.ipynb), [unbuilt](absent.ipynb), [Notes](notes.ipynb)

$\frac{a}{b} \ge \text{<u>c</u>}$ and $x^$
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("site") / "notebooks"
    (top / "walkthroughs").mkdir(parents=True)
    shutil.copy(paths.NOTEBOOKS / "walkthroughs/03-apriori.ipynb", top / "walkthroughs")
    for name, text in [("index", INDEX), ("notes", "# Notes")]:
        nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), top / f"{name}.ipynb")
    for name in ("walkthroughs", "notes.ipynb"):  # the second run must link up the pages of the first
        assert main(["run", str(top / name), "--profile", "smoke", "--out", str(top.parent / "build")]) == 0
    return top.parent / "build"


@pytest.fixture
def page(site):
    faults = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(viewport={"width": 1024, "height": 768})
        page.route(re.compile("^(?!file:)"), lambda route: (faults.append(route.request.url), route.abort()))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.goto((site / "index.html").as_uri())
        yield page
    assert not faults


@pytest.fixture(scope="module")
def trace():
    return rm.trace(rm.apriori, rm.datasets.letters("abc abc abcd abce ad aef bd"), min_count=2)


def follow(page, name):
    page.locator("nav").get_by_role("link", name=name).first.click()


def test_navigation_and_formulas(page):
    expect(page.locator("math mfrac")).to_be_visible()
    expect(page.locator("main")).to_contain_text("≥<u>c</u> and $x^$")
    assert page.locator("main a[href]:visible").all_inner_texts() == ["Ahead", "Apriori", "Notes"]
    for link, title in [("Next", "Apriori"), ("Next", "Notes"), ("Previous", "Apriori"), ("Home", "Course")]:
        follow(page, link)
        expect(page.locator("h1")).to_contain_text(title)
    expect(page.locator("nav")).to_have_count(2)


def test_the_stepper_steps_by_mouse_and_keyboard(page, trace, site):
    follow(page, "Next")
    player, level = page.locator(".rm-player"), trace.phases

    def shows(number):
        expect(player.locator(".rm-note")).to_contain_text(trace[number].place)
        same = "(screen, html) => Object.assign(screen.cloneNode(), {innerHTML: html}).isEqualNode(screen)"
        assert player.locator("[data-part=screen]").evaluate(same, render(trace[number]))

    for button, number in [("Back", 0), ("Forward", 1), ("Forward", 2), ("Back", 1)]:
        player.get_by_role("button", name=button).click()
        shows(number)
    keys = {"ArrowRight": 2, "ArrowLeft": 1, "End": -1, "[": level["Level 4"], "Home": 0, "]": level["Level 1"]}
    for key, number in keys.items():
        page.keyboard.press(key)
        shows(number)
    player.get_by_label("Jump to").select_option("Level 3")
    shows(level["Level 3"])
    player.get_by_role("slider").fill(str(len(trace) - 2))
    shows(-2)
    player.get_by_role("button", name="Play").click()
    shows(-1)
    assert "data-part=" not in (site / "walkthroughs/03-apriori.ipynb").read_text(encoding="utf-8")


def test_a_prediction_comes_before_the_step(page, trace):
    follow(page, "Next")
    player, step = page.locator(".rm-player"), trace.find("abe is pruned")
    player.get_by_label("Predict").check()
    player.get_by_role("slider").fill(str(step.number - 1))
    for guess, verdict in [("counted", "Not quite. The answer: pruned"), ("pruned", "You predicted it")]:
        player.get_by_role("button", name="Forward").click()
        player.get_by_label(guess).check()
        assert step.note not in player.inner_text() and verdict not in player.inner_text()
        page.keyboard.press("ArrowRight")
        assert step.note in player.inner_text() and verdict in player.inner_text()
        page.keyboard.press("ArrowLeft")


def test_slides_turn_and_their_stepper_steps(page):
    follow(page, "Next")
    headings = page.locator("h1, h2, h3").all_inner_texts()
    follow(page, "Slides")
    seen = []
    for _ in range(page.locator("section").count()):
        slide = page.locator("section:visible")
        seen.append(slide.locator("h1, h2, h3").inner_text())
        if slide.locator(".rm-player").count():
            slide.get_by_role("button", name="Forward").click()
            page.keyboard.press("ArrowRight")
        page.keyboard.press("PageDown")
    assert list(dict.fromkeys(seen)) == headings
    expect(page.locator(".rm-player .rm-note")).to_contain_text("Step 2")
