"""FIMI files: one basket a line, its items separated by spaces."""

import gzip
import re
import zlib
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.kernels import kernel
from rulemine.model.sets import offsets
from rulemine.model.transactions import Transactions

SPACE, TAB, NEWLINE, ZERO, NINE = b" \t\n09"
NUMBERS = re.compile(r"(\s*\b(0|[1-9][0-9]*)\b)+\s*")


def read(path: str | PathLike[str], *, blank_lines: str | None = None) -> Transactions:
    """Read a FIMI `.dat` or `.dat.gz` file.

    Items are integers. In a file of words, or of codes such as `007`, all items stay text.
    A blank line between baskets may be an empty basket, which lowers every support, or a slip. It is
    refused unless `blank_lines` is "keep" or "skip"; blank lines at either end count only with "keep".
    """
    return FimiFile(path, blank_lines).read()


@dataclass(frozen=True)
class FimiFile:
    """A file that has not been read yet, with the options of `read`."""

    path: str | PathLike[str]
    blank_lines: str | None = None

    def read(self) -> Transactions:
        path = Path(self.path).expanduser()
        if not (match := re.fullmatch(r"(.*)\.(?:dat|txt)(\.gz)?", path.name, re.IGNORECASE)):
            raise ValueError(f"{path}: rm.read takes FIMI files (.dat, .dat.gz). For tables see from_frame.")
        try:
            with (gzip.open if match[2] else open)(path, "rt", encoding="utf-8-sig") as file:
                return parse_fimi(file.read().encode(), self.blank_lines, name=match[1])
        except UnicodeDecodeError:
            raise ValueError(
                f"{path} is not UTF-8 text. Save it as UTF-8, or as .dat.gz if it is gzip."
            ) from None
        except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"{path}: {error}") from None


def write_fimi(db: Transactions, path: str | PathLike[str]) -> None:
    """Write the rows as item codes. An empty basket is a blank line: read it with `blank_lines="keep"`."""
    lines = (" ".join(map(str, db.rows[i].tolist())) + "\n" for i in range(len(db)))
    Path(path).write_text("".join(lines), encoding="utf-8", newline="\n")


def parse_fimi(text: bytes, blank_lines: str | None = None, name: str | None = None) -> Transactions:
    """The baskets of FIMI text whose lines end in a newline character."""
    if blank_lines not in (None, "keep", "skip"):
        raise ValueError(f'blank_lines is "keep" or "skip", not {blank_lines!r}.')
    text = text if text.endswith(b"\n") else text + b"\n"
    sizes, values, numeric = _parse_numbers(np.frombuffer(text, np.uint8), text.count(b"\n"))
    if not numeric:
        sizes, values = _parse_words(text.decode().split("\n")[:-1])
    if not len(values):
        raise ValueError("there are no items in it.")
    if blank_lines is None and not (inner := np.trim_zeros(sizes)).all():
        raise ValueError(
            f'line {(sizes > 0).argmax() + inner.argmin() + 1} is blank. Pass blank_lines="keep" if it is an '
            'empty basket, or blank_lines="skip" if it is not.'
        )
    codes, items = pd.factorize(values)
    return Transactions.from_codes(
        offsets(sizes if blank_lines == "keep" else sizes[sizes > 0]), codes, items.tolist(), name
    )


def _parse_words(lines: list[str]) -> tuple[ndarray, ndarray]:
    """Lines of names, unless something says that they are not: a stray title, or another separator."""
    odd = [(n, line) for n, line in enumerate(lines, 1) if line.strip() and not NUMBERS.fullmatch(line)]
    mostly_numbers = 2 * len(odd) <= sum(bool(line.strip()) for line in lines)
    for number, line in odd:
        if found := re.search(r'[,;|"\0]|\S\t+\S|^\s*[#@%]', line):
            raise ValueError(
                f"line {number} has {found[0]!r}, but only spaces separate the items: {line!r:.60}"
            )
        if mostly_numbers and not "".join(line.split()).isdigit():
            raise ValueError(f"line {number} is not a list of item numbers, as the others are: {line!r:.60}")
    rows = [line.split() for line in lines]
    words = [word if odd else int(word) for row in rows for word in row]
    return np.array([len(row) for row in rows]), np.array(words, object)


@kernel
def _parse_numbers(text: ndarray, n_lines: int) -> tuple[ndarray, ndarray, bool]:
    """How many numbers each line has, the numbers, and whether the text held nothing else."""
    sizes, values = np.zeros(n_lines, np.int64), np.empty(len(text) // 2, np.int64)
    line = n = value = digits = 0
    for byte in text:
        if ZERO <= byte <= NINE and digits < 18 and (value > 0 or digits == 0):
            value = 10 * value + (byte - ZERO)
            digits += 1
        elif byte in (SPACE, TAB, NEWLINE):
            if digits:
                values[n] = value
                sizes[line] += 1
                n, value, digits = n + 1, 0, 0
            line += byte == NEWLINE
        else:
            return sizes, values[:0], False
    return sizes, values[:n], True
