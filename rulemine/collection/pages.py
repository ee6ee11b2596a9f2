"""Turn an executed notebook into a page that needs no kernel and no network."""

import copy
import html
import re
from pathlib import Path
from urllib.parse import unquote

from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from rulemine.collection.cleaning import is_injected

TEMPLATE = (Path(__file__).parent / "page.html.j2").read_text(encoding="utf-8")
NOTEBOOK_LINK = re.compile(r'(<a\b[^>]*?)\bhref="(?!//)([^":#]+)\.ipynb(#[^"]*)?"')


def write_page(notebook: NotebookNode, page: Path, *, mark_missing: bool = False) -> None:
    """Links to notebooks lead to their pages. With `mark_missing`, one whose page is absent is greyed."""

    def relink(link: re.Match[str]) -> str:
        if mark_missing and not (page.parent / f"{unquote(link[2])}.html").exists():
            return f'{link[1]}class="missing" title="This notebook was not run, or failed"'
        return f'{link[1]}href="{link[2]}.html{link[3] or ""}"'

    shown = copy.copy(notebook)
    shown.cells = [_run_note(cell) if is_injected(cell) else cell for cell in notebook.cells]
    exporter = HTMLExporter(raw_template=TEMPLATE, exclude_input_prompt=True, exclude_output_prompt=True)
    exporter.log.setLevel("ERROR")  # it warns of every plot that has no alternative text
    text, _ = exporter.from_notebook_node(shown, {"metadata": {"name": _title(notebook) or page.stem}})
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(NOTEBOOK_LINK.sub(relink, text), encoding="utf-8")


def _run_note(injected: NotebookNode) -> NotebookNode:
    """One quiet line in place of papermill's cell."""
    lines = [line for line in injected.source.splitlines()[1:] if not line.startswith("out_dir =")]
    return new_markdown_cell(f'<p class="run-note">This page was run with {html.escape("; ".join(lines))}.</p>')


def _title(notebook: NotebookNode) -> str | None:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else None
