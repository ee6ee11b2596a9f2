"""Turn executed notebooks into pages and slides that need no kernel and no network, and link the pages."""

import copy
import html
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote
from xml.etree.ElementTree import tostring

from jinja2 import pass_context
from latex2mathml.converter import convert_to_element
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from rulemine.collection.cleaning import is_injected
from rulemine.teaching.player import PLAYER

TEMPLATE = (Path(__file__).parent / "page.html.j2").read_text(encoding="utf-8")
SLIDES = (Path(__file__).parent / "slides.js").read_text(encoding="utf-8")
NOTEBOOK_LINK = re.compile(r'(<a\b[^>]*?)\bhref="(?!//)([^":#]+)\.ipynb(#[^"]*)?"')
PAGE_LINK = re.compile(r'(data-page="(([^"#]+)[^"]*)")(?: href="[^"]*")?')


class _Formulas(IPythonRenderer):
    """Markdown with its formulas as MathML, which browsers set by themselves."""

    def inline_math(self, body: str, display: str = "inline") -> str:
        try:
            return tostring(convert_to_element(body, display=display), encoding="unicode").replace("&amp;#x", "&#x")
        except Exception:  # its errors have no common base; text between two dollar signs need not be a formula
            return super().inline_math(body)

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


class _Exporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        renderer = _Formulas(escape=False, attachments=context.get("cell", {}).get("attachments"))
        return MarkdownWithMath(renderer=renderer).render(source)


def slides_of(page: Path) -> Path:
    return page.with_suffix(".slides.html")


def write_page(notebook: NotebookNode, page: Path) -> None:
    """Write a notebook's page and, for a walkthrough, its slides: the same document, with a script to deal it out."""
    shown = copy.deepcopy(notebook)
    shown.cells = [_run_note(cell) if is_injected(cell) else cell for cell in shown.cells]
    for data in (output.get("data", {}) for cell in shown.cells for output in cell.get("outputs", ())):
        if PLAYER in data:
            data["text/html"] = data.pop(PLAYER)
    exporter = _Exporter(raw_template=TEMPLATE, exclude_input_prompt=True, exclude_output_prompt=True)
    exporter.log.setLevel("ERROR")  # it warns of every plot that has no alternative text
    text, _ = exporter.from_notebook_node(shown, {"metadata": {"name": _title(notebook) or page.stem}})
    text = NOTEBOOK_LINK.sub(r'\1data-page="\2.html\3" href="\2.html\3"', text)
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(text, encoding="utf-8")
    if page.parent.name == "walkthroughs":
        buttons = '<button value="-1">Previous</button><output></output><button value="1">Next</button>'
        nav = f"<nav>{_link(page, page, 'Read as a page')}{buttons}</nav><script>{SLIDES}</script>"
        deck = _around(text, "", nav).replace('<body class="', '<body class="slides ', 1)
        slides_of(page).write_text(deck, encoding="utf-8")


def link_pages(home: Path, others: list[Path]) -> None:
    """Give the pages that exist their navigation, and grey their links to those that do not.

    They follow one another in the order of their last links in the index; any that it leaves out come last.
    """
    linked = [home.parent / unquote(link[3]) for link in PAGE_LINK.finditer(home.read_text(encoding="utf-8"))]
    order = [home, *reversed(dict.fromkeys(linked[::-1])), *others]
    pages = [page for page in dict.fromkeys(order) if page in (home, *others) and page.exists()]
    texts = [page.read_text(encoding="utf-8") for page in pages]
    titles = ["".join(re.findall("<title>(.*?)</title>", text)[:1]).split(":")[0] for text in texts]
    for n, (page, text) in enumerate(zip(pages, texts, strict=True)):
        links = [_link(page, home, "Home")]
        links += [_link(page, slides_of(page), "Slides")] * slides_of(page).exists()
        links += [_link(page, pages[n - 1], f"Previous: {titles[n - 1]}", "prev")] * (n > 0)
        links += [_link(page, pages[n + 1], f"Next: {titles[n + 1]}", "next")] if pages[n + 1 :] else []
        nav = f"<nav>{''.join(links)}</nav>"
        bare = re.sub(r"<nav>.*?</nav>(?=<main>)|(?<=</main>)<nav>.*?</nav>", "", text)
        page.write_text(_around(_relink(bare, page.parent), nav, nav), encoding="utf-8")


def _relink(text: str, folder: Path) -> str:
    return PAGE_LINK.sub(lambda link: link[1] + f' href="{link[2]}"' * (folder / unquote(link[3])).exists(), text)


def _around(text: str, above: str, below: str) -> str:
    head, _, foot = text.replace("<main>", f"{above}<main>", 1).rpartition("</main>")
    return f"{head}</main>{below}{foot}"


def _link(page: Path, target: Path, text: str, rel: str = "") -> str:
    return f'<a href="{quote(Path(os.path.relpath(target, page.parent)).as_posix())}" rel="{rel}">{text}</a>'


def _run_note(injected: NotebookNode) -> NotebookNode:
    """One quiet line in place of papermill's cell."""
    lines = [line for line in injected.source.splitlines()[1:] if not line.startswith("out_dir =")]
    return new_markdown_cell(f'<p class="run-note">This page was run with {html.escape("; ".join(lines))}.</p>')


def _title(notebook: NotebookNode) -> str | None:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else None
