"""Steps, tables, drawings and pseudocode as files: SVG, a printable handout, or LaTeX."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from rulemine.storage.files import replacing
from rulemine.teaching.layout import LETTER, letters
from rulemine.teaching.render import Shown, drawing, page, panel, pseudocode, series
from rulemine.teaching.sources import pseudocode_of
from rulemine.teaching.views import SIGNS, Step, Table, View

WIDTH, ROW, ROWS = 900, 17, 30  # an SVG's width and its lines, in pixels; the rows of a LaTeX table
TINTS = {"current": "#f7dfaa", "new": "#c7e6f8", "changed": "#c7e6f8", "kept": "#cfede5", "dropped": "#f9e7d9"}
MATHS = {
    "∅": "emptyset", "→": "rightarrow", "∪": "cup", "∩": "cap", "∖": "setminus", "≥": "geq", "≠": "neq", "α": "alpha",
    "β": "beta", "×": "times", "·": "cdot", "►": "triangleright", "✓": "surd", "✗": "times", "•": "bullet",
}  # fmt: skip
LATEX = str.maketrans(
    {sign: f"$\\{name}$" for sign, name in MATHS.items()}
    | {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"\\texttt{{\\char{ord(sign)}}}" for sign in '\\~^"`<>|'}
    | {"−": "$-$", "–": "--", "…": r"\ldots{}", "-": "-{}", "\n": " "}
)


def export(thing: Step | Sequence[Step] | Shown | Callable[..., Any], path: str | PathLike[str]) -> None:
    """Write a step, a trace or a slice of one, a `table` or `draw`, or an algorithm's pseudocode.

    The ending of `path` picks the form: `.svg`, `.html` (a handout to print) or `.tex` (to `\\input`).
    """
    writer = {".svg": _svg, ".html": _handout, ".tex": _latex}.get(Path(path).suffix.lower())
    if writer is None:
        raise ValueError(f"export writes .svg, .html and .tex files, not {Path(path).name}.")
    if isinstance(thing, Shown) and thing.view:
        steps = [Step(0, "", (thing.view,))]
    elif callable(thing):
        steps = [Step(0, "", (), pseudocode=pseudocode_of(thing))]
    else:
        steps = list(thing) if isinstance(thing, Sequence) else [thing]  # type: ignore[list-item]
    if not steps or not all(isinstance(step, Step) for step in steps):
        raise TypeError("export takes one or more steps, the result of table or draw, or an algorithm.")
    with replacing(path) as draft:  # neither XML nor TeX allows control characters
        draft.write_text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", " ", writer(steps)), encoding="utf-8")


def _handout(steps: list[Step]) -> str:
    first = steps[0]
    body = series(steps) if first.note else panel(first.state[0]) if first.state else pseudocode(first.pseudocode)
    return (
        f'<!DOCTYPE html><meta charset="utf-8"><title>Handout</title><body style="font-family:sans-serif">{page(body)}'
    )


def _svg(steps: list[Step]) -> str:
    """The pieces of each step flow from left to right, as on the screen."""
    parts, right, bottom = [], 0.0, 0.0
    for step in steps:
        x, y = 0.0, bottom
        for shapes, width, height in _pieces(step):
            if x and x + width > WIDTH:
                x, y = 0, bottom
            parts.append(f'<g transform="translate({x + 10:.0f} {y + 10:.0f})">{shapes}</g>')
            x += width + 20
            right, bottom = max(right, x), max(bottom, y + height + 20)
    tints = "".join(f".rm-{mark}{{fill:{tint}}}" for mark, tint in TINTS.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{right:.0f}" height="{bottom:.0f}" color="black" '
        f'viewBox="0 0 {right:.0f} {bottom:.0f}" font-family="monospace" font-size="12"><style>{tints}</style>'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


def _pieces(step: Step) -> Iterator[tuple[str, float, float]]:
    if step.note:
        shapes, width, height = _text(step.place, [("", line) for line in textwrap.wrap(step.note, 120)])
        yield shapes, max(width, WIDTH), height
    if code := step.pseudocode.splitlines():
        marks = ["current" * line.startswith(f"{step.line} ") for line in code]
        yield _text("Pseudocode", [(mark, f"{SIGNS[mark]:2}{line}") for mark, line in zip(marks, code, strict=True)])
    for view in step.state:
        if isinstance(view, Table):
            rows = _rows(view)
            widths = [max(map(letters, column)) + 1 for column in zip(*rows, strict=True)]
            lines = (" ".join(c + " " * (w - letters(c)) for c, w in zip(row, widths, strict=True)) for row in rows)
            yield _text(view.title, list(zip(["", *(entry.mark for entry in view.entries)], lines, strict=True)))
        else:
            (title, least, _), svg = _text(view.title, []), drawing(view)
            width, height = map(float, re.findall(r' (?:width|height)="(\d+)"', svg)[:2])
            yield f'{title}<g transform="translate(0 {ROW})">{svg}</g>', max(width, least), height + ROW


def _text(title: str, lines: list[tuple[str, str]]) -> tuple[str, float, float]:
    """Lines of text, each on the tint of its mark, with their width and height."""
    width = LETTER * max([letters(title), *(letters(line) for _, line in lines)])
    shapes = f'<text y="12" font-weight="bold">{escape(title)}</text>'
    for row, (mark, line) in enumerate(lines, 1):
        if mark:
            shapes += f'<rect class="rm-{mark.split()[0]}" y="{row * ROW}" width="{width:.0f}" height="{ROW}"/>'
        shapes += f'<text y="{row * ROW + 12}" xml:space="preserve">{escape(line)}</text>'
    return shapes, width, ROW * (len(lines) + 1)


def _rows(view: View) -> list[tuple[str, ...]]:
    """A view as a table under its heads. A drawing lists each node with its parents."""
    if isinstance(view, Table):
        return [("", *view.columns), *((SIGNS[entry.mark], *entry.cells) for entry in view.entries)]
    numbers = {node.key: str(n) for n, node in enumerate(view.entries)}
    nodes = (
        (SIGNS[node.mark], numbers[node.key], "; ".join(node.cells), ", ".join(numbers[key] for key in node.parents))
        for node in view.entries
    )
    return [("", "node", "label", "parents"), *nodes]


def _latex(steps: list[Step]) -> str:
    """Plain LaTeX, which needs no package."""
    parts, code = [], ""
    for step in steps:
        if step.pseudocode != code:
            code = step.pseudocode
            lines = re.findall(r"(?m)^(\d*)( *)(.*)", code)
            rows = (rf"{n} & \hspace*{{{max(len(n + gap) - 3, 0) / 2}em}}{_tex(text)}" for n, gap, text in lines)
            parts.append(_tabular("rl", list(rows)))
        if step.note:
            parts.append(rf"\textbf{{{_tex(step.place)}}}\\* {{}}{_tex(step.note)}")
        tables = []
        for view in step.state:
            head, *body = (" & ".join(map(_tex, row)) for row in _rows(view))
            n = len(_rows(view)[0])
            top = [rf"\multicolumn{{{n}}}{{l}}{{\textbf{{{_tex(view.title)}}}}}", head, r"\hline"]
            tables += [_tabular("l" * n, top + body[i : i + ROWS]) for i in range(0, len(body) or 1, ROWS)]
        parts.append("\\quad\n".join(tables))
    return "".join(f"\\begin{{flushleft}}\n{part}\n\\end{{flushleft}}\n" for part in parts if part)


def _tabular(columns: str, rows: list[str]) -> str:
    body = "".join(row + ("\n" if row == r"\hline" else " \\\\\n") for row in rows)
    return f"\\begin{{tabular}}[t]{{{columns}}}\n{body}\\end{{tabular}}"


def _tex(text: str) -> str:
    lowered = r"[₀-₉₊₋ₖᵦ]+"
    plain = text.translate(LATEX)
    return re.sub(lowered, lambda s: rf"\textsubscript{{{_tex(unicodedata.normalize('NFKC', s[0]))}}}", plain)
