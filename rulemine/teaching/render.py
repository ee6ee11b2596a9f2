"""Steps and views as HTML. The stepper and the static pages all go through `render`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from importlib.resources import files

from rulemine.teaching.layout import letters
from rulemine.teaching.svg import diagram_svg, tree_svg
from rulemine.teaching.views import SIGNS, Diagram, Entry, Step, Table, Tree, View

STYLE = "<style>" + files(__package__).joinpath("style.css").read_text(encoding="utf-8") + "</style>"
TALLEST_TABLE = 14  # rows; a longer table continues alongside
HINT = '<p class="rm-ask">Press Forward. Before each decision you will be asked to predict it.</p>'


@dataclass(frozen=True, repr=False)
class Shown:
    """Something to look at: HTML in a notebook, text in a terminal."""

    html: str
    text: str
    view: View | None = None

    def _repr_html_(self) -> str:
        return page(self.html)

    def __repr__(self) -> str:
        return self.text


def page(html: str) -> str:
    """Add the stylesheet, and keep MathJax away from items such as `$x$`."""
    return f'<div class="rm mathjax_ignore tex2jax_ignore">{STYLE}{html}</div>'


def render(step: Step, brief: bool = False) -> str:
    """A step as HTML with inline SVG. `brief` leaves the pseudocode out."""
    code = "" if brief else pseudocode(step.pseudocode, step.line)
    return (
        f'<div class="rm-step"><p class="rm-note"><small>{escape(step.place)}</small><br>{escape(step.note)}</p>'
        f'<div class="rm-beside">{code}<div class="rm-state">{"".join(map(panel, step.state))}</div></div></div>'
    )


def series(steps: Iterable[Step]) -> str:
    """Steps one below another, with the pseudocode wherever it changes."""
    html, code = "", ""
    for step in steps:
        html += "<hr>" + ("" if step.pseudocode == code else pseudocode(step.pseudocode)) + render(step, brief=True)
        code = step.pseudocode
    return f'<div class="rm-key">{html}</div>'


def ask(step: Step) -> str:
    """A step's question, if any. Inside an element of class `rm-revealed`, the stylesheet marks the ticks."""
    if step.question is None:
        return ""
    text, choices, right = step.question
    kind, right = ("radio", [right]) if isinstance(right, str) else ("checkbox", right)
    boxes = "".join(
        f'<label class="rm-{"yes" if choice in right else "no"}"><input type="{kind}" name="guess"/>'
        f"{escape(choice)}</label>"
        for choice in choices
    )
    return (
        f'<form class="rm-ask" method="dialog"><b>Step {step.number}: {escape(text)}</b><div>{boxes}</div>'
        f'<span class="rm-how">Tick {"one" if kind == "radio" else "all that apply, or none"}, then go forward.</span>'
        '<span class="rm-right">✓ You predicted it.</span>'
        f'<span class="rm-wrong">✗ Not quite. The answer: {escape(", ".join(right) or "none")}.</span></form>'
    )


def pseudocode(text: str, line: int | None = None) -> str:
    """Numbered pseudocode, with a sign on the given line. Long lines wrap under their own start."""
    rows = []
    for row in text.strip("\n").splitlines():
        start = re.match(r"\s*(\d*)[.:]?\s*", row)
        assert start is not None
        here = start[1] == str(line)
        hang = min(start.end(), 24) + 4
        rows.append(
            f'<span class="rm-line{" rm-current" if here else ""}" style="--hang:{hang}ch">'
            f"{SIGNS['current'] if here else ' '} {escape(row)}\n</span>"
        )
    return f'<pre class="rm-code">{"".join(rows)}</pre>'


def panel(view: View) -> str:
    """A view under its title."""
    body = _table(view) if isinstance(view, Table) else drawing(view)
    return f'<div class="rm-panel"><b>{escape(view.title)}</b><div class="rm-body">{body}</div></div>'


def drawing(view: View) -> str:
    """A tree or a diagram as SVG."""
    if not isinstance(view, Tree | Diagram):
        raise TypeError(f"a step shows a Table, a Tree or a Diagram, not {type(view).__name__}")
    return tree_svg(view) if isinstance(view, Tree) else diagram_svg(view)


def _table(table: Table) -> str:
    room = table.room or table.entries
    head = "<th></th>"
    for i, name in enumerate(table.columns):
        width = max([letters(name), *(letters(entry.cells[i]) for entry in room)])
        head += f'<th style="width:{width + 0.5}ch">{escape(name)}</th>'
    parts = -(-len(room) // TALLEST_TABLE) or 1
    height = -(-len(room) // parts) or 1
    html = ""
    for start in range(0, parts * height, height):
        entries = table.entries[start : start + height]
        rows = "".join(map(_row, entries))
        if not entries and not start:
            rows = f'<tr><td></td><td colspan="{len(table.columns)}"><i>none</i></td></tr>'
        html += f'<div style="--rows:{height}"><table><tr>{head}</tr>{rows}</table></div>'
    return html


def _row(entry: Entry) -> str:
    cells = "".join(f"<td>{escape(cell)}</td>" for cell in (SIGNS[entry.mark], *entry.cells))
    return f'<tr class="rm-{entry.mark}">{cells}</tr>' if entry.mark else f"<tr>{cells}</tr>"
