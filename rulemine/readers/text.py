"""What the readers share: opening text, blank lines, and errors that name the file."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np
from numpy import ndarray

UNREAD = {".xls", ".xlsb", ".ods", ".json", ".jsonl", ".xml", ".html", ".zip", ".pkl", ".npz", ".npy", ".pdf"}


def kind_of(path: Path) -> tuple[str, str]:
    """A file's name and its lower-case ending, both without `.gz`."""
    inner = Path(path.stem) if path.suffix.lower() == ".gz" else path
    if inner.suffix.lower() in UNREAD:
        raise ValueError(
            f"{path}: rm.read takes no {inner.suffix} files. Save it as .csv or .xlsx, or read it with pandas "
            "and use Transactions.from_frame. For a saved result, use rm.load."
        )
    return inner.stem, inner.suffix.lower()


def open_text(path: Path, encoding: str) -> TextIO:
    """The file as text whose lines end in a newline character."""
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding=encoding)
    return open(path, encoding=encoding)


@contextmanager
def naming_errors(path: Path, encoding: str) -> Iterator[None]:
    """Turn what can be wrong with a file's content into a ValueError that names the file."""
    try:
        yield
    except UnicodeError:
        raise ValueError(
            f"{path} is not {encoding.removesuffix('-sig').upper()} text. Pass its encoding, such as "
            'encoding="cp1252" or "utf-16"; if it is not text, give it the right ending, such as .gz or .xlsx.'
        ) from None
    except (ValueError, EOFError, csv.Error, gzip.BadGzipFile, zlib.error) as error:
        message = str(error).strip()
        raise ValueError(message if message.startswith(str(path)) else f"{path}: {message}") from None


def kept_lines(filled: ndarray, blank_lines: str | None, first: int = 1) -> ndarray:
    """Which lines are baskets, given which hold anything. The first is line number `first`."""
    if blank_lines not in (None, "keep", "skip"):
        raise ValueError(f'blank_lines is "keep" or "skip", not {blank_lines!r}.')
    if not filled.any():
        raise ValueError("there are no items in it.")
    if blank_lines is None and not (inner := np.trim_zeros(filled)).all():
        raise ValueError(
            f'line {filled.argmax() + inner.argmin() + first} is blank. Pass blank_lines="keep" if it is an '
            'empty basket, blank_lines="skip" if it is not, or skip_rows= if a title stands above it.'
        )
    return filled | (blank_lines == "keep")
