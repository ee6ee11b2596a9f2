"""The live source of an algorithm, alone or beside its pseudocode."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from rulemine.teaching.render import Shown, pseudocode


def source(*functions: Callable[..., Any]) -> Shown:
    """The highlighted source of functions, classes or Numba kernels, without their docstrings."""
    text = "\n\n".join(map(_without_docstrings, functions))
    marked = highlight(text, PythonLexer(), HtmlFormatter(nowrap=True))
    lines = ""
    for plain, line in zip(text.split("\n"), marked.split("\n"), strict=False):
        code, *numbers = re.split(r'(<span class="c1"># \d[\d, to]*</span>)$', line)  # kept apart, so as not to wrap
        hang = len(plain) - len(plain.lstrip()) + 6
        lines += f'<span class="rm-line" style="--hang:{hang}ch"><span>{code or " "}</span>{"".join(numbers)}\n</span>'
    return Shown(f'<pre class="rm-code rm-source">{lines}</pre>', text)


def listing(function: Callable[..., Any], *helpers: Callable[..., Any]) -> Shown:
    """The pseudocode of a function's module beside the source of the function, and of any helpers."""
    lines, code = pseudocode_of(function), source(function, *helpers)
    return Shown(f'<div class="rm-beside">{pseudocode(lines)}{code.html}</div>', f"{lines}\n\n{code.text}")


def pseudocode_of(function: Callable[..., Any]) -> str:
    """The `PSEUDOCODE` of the module that defines a function."""
    module = inspect.getmodule(inspect.unwrap(function))
    if module is None or not hasattr(module, "PSEUDOCODE"):
        raise ValueError(f"the module of {function.__name__} has no PSEUDOCODE; source() shows the code alone")
    return module.PSEUDOCODE.strip("\n")


def _without_docstrings(function: Callable[..., Any]) -> str:
    text = textwrap.dedent(inspect.getsource(inspect.unwrap(function)))
    hidden: set[int] = set()
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) and node.body[1:]:
            hidden.update(range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1))
    return "\n".join(line for number, line in enumerate(text.splitlines(), 1) if number not in hidden)
