"""Weka's ARFF and Burmeister's formal contexts."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from rulemine.model.columns import tidy
from rulemine.model.transactions import Transactions
from rulemine.readers.text import open_text

WORD = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s,{}%]+"""
TOKEN = re.compile(rf"{WORD}|[{{}}]|%.*")


def read_arff(path: Path, encoding: str) -> pd.DataFrame:
    """The table of a dense or sparse ARFF file. `?` is missing; a sparse row omits first values and zeros."""
    omitted: list[str] = []
    names, rows, in_data = [], [], False
    with open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if not (words := [word for word in TOKEN.findall(line) if word[0] != "%"]):
                continue
            try:
                if in_data:
                    rows.append(_arff_row(words, omitted))
                elif words[0].lower() == "@attribute" and words[2].lower() != "relational":
                    names.append(_unquoted(words[1]))
                    omitted.append(words[3] if words[2] == "{" else "0")
                elif not (in_data := words[0].lower() == "@data") and words[0].lower() != "@relation":
                    raise ValueError
            except (ValueError, IndexError):
                expected = f"a row of {len(names)} values with no weight" if in_data else "a plain @attribute"
                raise ValueError(f"line {number} is not {expected}: {line.strip()!r:.60}") from None
    codes, words = pd.factorize(np.array(rows, object).ravel())
    values = np.array([None if word == "?" else _unquoted(word) for word in words], object)
    return pd.DataFrame(values[codes].reshape(len(rows), len(names)), columns=names, dtype=object)


def _arff_row(words: list[str], omitted: list[str]) -> list[str]:
    if words[0] == "{" and words[-1] == "}":
        pairs, words = words[1:-1], omitted.copy()
        for position, value in zip(pairs[::2], pairs[1::2], strict=True):
            words[range(len(words)).index(int(position))] = value
    if len(words) != len(omitted):
        raise ValueError
    return words


def _unquoted(word: str) -> str:
    return tidy(re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] in "'\"" else word)


def read_cxt(path: Path, encoding: str, name: str) -> Transactions:
    """A formal context: its objects are the rows, and its attributes the items."""
    with open_text(path, encoding) as file:
        text = file.read()
    if not (
        top := re.match(
            r"\s*B *\n(?:.*\n)?? *(\d+) *\n *(\d+) *\n(?= *\n)|\s*B *\n(?:.*\n)? *(\d+) *\n *(\d+) *\n", text
        )
    ):
        raise ValueError("a .cxt file begins with B, a name, and the numbers of objects and of attributes.")
    n_rows, n_items = (int(n) for n in top.groups() if n)
    lines = list(filter(None, map(tidy, text[top.end() :].split("\n"))))
    if len(lines) != 2 * n_rows + n_items:
        raise ValueError(
            f"{n_rows} objects and {n_items} attributes need {2 * n_rows + n_items} lines, not {len(lines)}."
        )
    items, crosses = lines[n_rows : n_rows + n_items], lines[n_rows + n_items :]
    for owner, row in zip(lines, crosses, strict=False):
        if len(row) != n_items or row.strip("Xx."):
            raise ValueError(f"the row of {owner!r} is not {n_items} crosses and dots: {row!r:.60}")
    frame = pd.DataFrame([[mark != "." for mark in row] for row in crosses], columns=items)
    return Transactions.from_frame(frame, "onehot", name=name)
