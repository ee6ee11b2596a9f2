"""FIMI files, with one basket a line and spaces between its items; and SPMF's, which add names."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.baskets import encode_numbers
from rulemine.model.columns import tidy
from rulemine.model.sets import offsets
from rulemine.model.transactions import Transactions
from rulemine.readers.text import kept_lines, kind_of, naming_errors, open_text

SPACE, TAB, NEWLINE, ZERO, NINE = b" \t\n09"
NUMBERS = re.compile(r"(\s*\b(0|[1-9][0-9]*)\b)+\s*")


@dataclass(frozen=True)
class FimiFile:
    """A file that has not been read yet, with the options of `read`.

    Items are integers. In a file of words, or of codes such as `007`, all items stay text.
    """

    path: str | PathLike[str]
    blank_lines: str | None = None
    encoding: str = "utf-8-sig"

    def read(self) -> Transactions:
        path = Path(self.path).expanduser()
        name, kind = kind_of(path)
        if kind not in (".dat", ".txt", ".spmf"):
            raise ValueError(f"{path} is not a FIMI file (.dat, .dat.gz). Read it with rm.read first.")
        with naming_errors(path, self.encoding), open_text(path, self.encoding) as file:
            text = file.read()
            is_spmf = kind == ".spmf" or "@" in text and re.search(r"(?m)^@(ITEM=|CONVERTED)", text)
            if is_spmf:
                return _parse_spmf(text, self.blank_lines, name)
            return parse_fimi(text.encode(), self.blank_lines, name)


def write_fimi(db: Transactions, path: str | PathLike[str]) -> None:
    """Write the rows as item codes. An empty basket is a blank line: read it with `blank_lines="keep"`."""
    lines = (" ".join(map(str, db.rows[i].tolist())) + "\n" for i in range(len(db)))
    Path(path).write_text("".join(lines), encoding="utf-8", newline="\n")


def parse_fimi(text: bytes, blank_lines: str | None = None, name: str | None = None, first: int = 1) -> Transactions:
    """The baskets of FIMI text whose lines end in a newline character and are numbered from `first`."""
    text = text if text.endswith(b"\n") else text + b"\n"
    for dtype, most_digits in ((np.int32, 9), (np.int64, 18)):  # the smaller type saves a third of the memory
        sizes, values = np.zeros(text.count(b"\n"), np.int64), np.empty(len(text) // 2, dtype)
        if numeric := _parse_numbers(np.frombuffer(text, np.uint8), most_digits, sizes, values):
            values = values[: sizes.sum()]
            break
    else:
        sizes, values = _parse_words(text.decode().split("\n")[:-1], first)
    starts = offsets(sizes[kept_lines(sizes > 0, blank_lines, first)])
    codes, items = encode_numbers(values) if numeric else pd.factorize(values)
    return Transactions.from_codes(starts, codes, items, name)


def _parse_spmf(text: str, blank_lines: str | None, name: str) -> Transactions:
    """Lines that begin with @, # or % are not baskets, and `@ITEM=7=milk` names item 7."""
    names = {int(number): tidy(item) for number, item in re.findall(r"(?m)^ *@ITEM=(\d+)=(.*)", text)}
    baskets, n_notes = re.subn(r"(?m)^ *[@#%].*\n?", "", text)
    db = parse_fimi(baskets.encode(), blank_lines, first=n_notes + 1)
    if names and (nameless := [item for item in db.items if item not in names]):
        raise ValueError(f"no @ITEM line names item {nameless[0]!r}.")
    items = [names[item] for item in db.items] if names else list(db.items)  # type: ignore[index]
    if len(set(items)) < len(items):
        raise ValueError(f"two @ITEM lines give the name {pd.Series(items).mode()[0]!r}.")
    return Transactions.from_codes(db.rows.starts, db.rows.codes, items, name).checked()


def _parse_words(lines: list[str], first: int) -> tuple[ndarray, ndarray]:
    """Lines of names, unless something says that they are not: a stray title, or another separator."""
    odd = [(n, line) for n, line in enumerate(lines, first) if line.strip() and not NUMBERS.fullmatch(line)]
    mostly_numbers = 2 * len(odd) <= sum(bool(line.strip()) for line in lines)
    for number, line in odd:
        if found := re.search(r'[,;|"\0]|\S\t+\S|^\s*[#@%]', line):
            raise ValueError(f"line {number} has {found[0]!r}, but only spaces separate the items: {line!r:.60}")
        if re.search(r"\s-1\s+-2\s*$|^[\d ]+:[\d.]+:", line):
            raise ValueError(f"line {number} holds a sequence or utilities, not a basket: {line!r:.60}")
        if mostly_numbers and not "".join(line.split()).isdigit():
            raise ValueError(f"line {number} is not a list of item numbers, as the others are: {line!r:.60}")
    rows = [line.split() for line in lines]
    words = [word if odd else int(word) for row in rows for word in row]
    return np.array([len(row) for row in rows]), np.array(words, object)


@inner
def _parse_numbers(text: ndarray, most_digits: int, sizes: ndarray, values: ndarray) -> bool:
    """Fill in how many numbers each line has, and the numbers. Returns whether the text held nothing else."""
    line = n = value = digits = 0
    for byte in text:
        if ZERO <= byte <= NINE and digits < most_digits and (value > 0 or digits == 0):
            value = 10 * value + (byte - ZERO)
            digits += 1
        elif byte in (SPACE, TAB, NEWLINE):
            if digits:
                values[n] = value
                sizes[line] += 1
                n, value, digits = n + 1, 0, 0
            line += byte == NEWLINE
        else:
            return False
    return True
