"""Strip from an executed notebook what a reader has no use for, and what differs between two runs."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from rulemine import paths
from rulemine.storage.files import replacing
from rulemine.teaching.player import PLAYER

WIDGET = "application/vnd.jupyter.widget-view+json"


def is_injected(cell: NotebookNode) -> bool:
    return "injected-parameters" in cell.metadata.get("tags", ())


def clean(notebook: NotebookNode) -> None:
    """Remove timings, stderr, progress bars and live widgets, whose static twins stay."""
    for key in ("papermill", "widgets"):
        notebook.metadata.pop(key, None)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        cell.metadata = {
            key: value for key, value in cell.metadata.items() if key not in ("papermill", "execution") and value != []
        }
        if cell.cell_type == "code":
            cell.outputs = _static(cell.outputs)


def as_source(notebook: NotebookNode, out: Path) -> None:
    """Make a clean notebook fit to commit: no injected cell, and no trace of this machine or this run."""
    notebook.cells = [cell for cell in notebook.cells if not is_injected(cell)]
    folders = {out: "build", paths.NOTEBOOKS.parent: ".", Path.home(): "~"}
    tables: dict[str, int] = {}  # pandas gives each styled table a random id

    def steady(text: str) -> str:
        for folder, name in folders.items():
            text = re.sub(rf"(?<!\w){re.escape(str(folder))}(?![\w-])", name, text)
        text = re.sub(r"\bT_[0-9a-f]{5}", lambda found: f"T_{tables.setdefault(found[0], len(tables))}", text)
        return re.sub(r" at 0x[0-9a-fA-F]+>", ">", text)

    for count, cell in enumerate([cell for cell in notebook.cells if cell.get("execution_count")], start=1):
        cell.execution_count = count
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = count
            texts = output.get("data", output)
            texts.update({kind: steady(texts[kind]) for kind in texts if kind.startswith("text")})


def save(notebook: NotebookNode, path: Path) -> None:
    """Write the notebook or, if stopped, leave the old one. A stepper's full steps go: they are for pages."""
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        output.get("data", {}).pop(PLAYER, None)
    with replacing(path) as draft:
        draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def _static(outputs: list[NotebookNode]) -> list[NotebookNode]:
    kept: list[NotebookNode] = []
    for output in outputs:
        data = output.get("data", {})
        if data.pop(WIDGET, None):
            if set(data) <= {"text/plain"}:  # no twin: a progress bar, say
                continue
            data.pop("text/plain", None)  # the widget's repr, which can hold its whole state
        if output.get("name") == "stdout" and kept and kept[-1].get("name") == "stdout":
            kept[-1].text += output.text  # where the kernel cuts a stream depends on timing
        elif output.get("name") != "stderr":
            kept.append(output)
    return kept
