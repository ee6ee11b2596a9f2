"""Rows of text cells, from delimited text or a workbook: the separator, the header and the layout."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from sys import intern
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from rulemine.model import frames
from rulemine.model.columns import NUMBER, folded, listed, tidy
from rulemine.readers.text import kept_lines, open_text

HEAD = 1000  #: the rows from which the separator, the header and the layout are told
HEADING = re.compile(
    r"(?i)((item|product|basket|order|transaction|value|column)s?|item\(s\)|t?id|v(?=\d))[\W_]*(\d*|id|name)"
)
Row = list[str]


@dataclass
class Grid:
    """A file's cells. `rows()` yields every row; `quick()` gives them all at once, if they are regular."""

    path: Path
    rows: Callable[[], Iterator[Row]]
    skipped: int
    quick: Callable[[int], pd.DataFrame | None] = lambda width: None

    @classmethod
    def of_text(cls, path: Path, encoding: str, sep: str | None, skip: int) -> Grid:
        lines = _first_lines(path, encoding, skip)
        if lines and (told := re.fullmatch(r"sep=(.)\s*", lines[0])):
            sep, skip = sep or told[1], skip + 1
        if len(sep := sep or _separator(lines)) != 1:
            raise ValueError(f"sep is one character, not {sep!r}.")

        def rows() -> Iterator[Row]:
            with open_text(path, encoding) as file:
                reader = csv.reader(
                    map(_closed, islice(file, skip, None)), delimiter=sep, skipinitialspace=True, strict=True
                )
                try:
                    yield from reader
                except csv.Error as error:
                    raise ValueError(
                        f"a quote is left open at or before line {skip + reader.line_num} ({error})."
                    ) from None

        spaced_quotes = f'{sep} "' in "".join(lines)
        return (
            cls(path, rows, skip)
            if spaced_quotes
            else cls(path, rows, skip, partial(_regular, path, encoding, sep, skip))
        )

    @classmethod
    def of_workbook(cls, path: Path, sheet: str | int | None, skip: int) -> Grid:
        try:
            book = pd.read_excel(path, sheet, header=None, dtype=str, na_filter=False, engine="openpyxl")
        except (BadZipFile, KeyError, SyntaxError) as error:
            raise ValueError(f"it is not a sound Excel workbook ({error}).") from None
        sheets = {name: cells for name, cells in book.items() if cells.size} if sheet is None else {sheet: book}
        if len(sheets) > 1:
            raise ValueError(f"it has several sheets. Choose one with sheet=, from {list(sheets)}.")
        cells = next(iter(sheets.values()), pd.DataFrame()).iloc[skip:].astype(object).fillna("")
        return cls(path, lambda: iter(cells.to_numpy().tolist()), skip)

    def encode(
        self, layout: str | None, columns: frames.Columns, header: bool | None, blank_lines: str | None
    ) -> frames.Encoded:
        """The baskets, in the stated layout or in the only one possible."""
        head = [list(map(tidy, row)) for row in islice(self.rows(), HEAD)]
        if not (filled := [row for row in head if any(row)]):
            raise ValueError("there are no items in it.")
        if any("\0" in cell for cell in filled[0]):
            raise UnicodeError
        doubt = "" if layout else _doubt_of_baskets(filled)
        if layout == "baskets" or not (layout or doubt):
            return self._baskets(head, columns, header, blank_lines)
        try:
            return frames.encode(self._table(head, columns, header), layout, columns)
        except ValueError as error:
            if layout or isinstance(error, UnicodeError):
                raise
            cause = error.cause if isinstance(error, frames.UncertainLayout) else str(error)
            cause = f"as baskets, {doubt}; as a one-hot table, {cause}"
            raise frames.UncertainLayout(cause, filled, f"rm.read({str(self.path)!r}") from None

    def _baskets(
        self, head: list[Row], columns: frames.Columns, header: bool | None, blank_lines: str | None
    ) -> frames.Encoded:
        first, *rest = (row for row in head if any(row))
        unique = set(chain(*rest)).isdisjoint(filter(None, first))
        if header is None and unique and (_is_heading(first) or _is_title(first, rest)):
            raise ValueError(
                f"is {first!r:.80} a title, a header or a basket? Pass skip_rows=, header=True or header=False."
            )
        top = head.index(first) + 1 if header else 0
        rows = [tuple(map(intern, row)) for row in islice(self.rows(), top, None)]  # each name is held once
        filled = np.array([bool("".join(row).strip()) for row in rows], bool)
        rows = [rows[i] for i in np.flatnonzero(kept_lines(filled, blank_lines, self.skipped + top + 1))]
        if listed(columns.get("ignore")):
            frame = _padded(rows).rename(columns=dict(enumerate(first if header else [])))
            return frames.encode(frame, "baskets", columns)
        return frames.ragged(np.array(list(map(len, rows))), np.fromiter(chain.from_iterable(rows), object))

    def _table(self, head: list[Row], columns: frames.Columns, header: bool | None) -> pd.DataFrame:
        """The rows under the header, without empty rows and columns."""
        wanted = listed(columns.get("basket")) + listed(columns.get("item"))
        top = -1 if header is False else _header_row(head, set(map(folded, wanted)))
        if top > 0 or (cells := self.quick(max(map(len, head)))) is None:
            cells = _padded(list(self.rows()))
        cells = cells.iloc[top + 1 :]
        cells = _without(cells, [""] * cells.shape[1])
        if top < 0:
            return cells
        names = head[top] + [""] * (cells.shape[1] - len(head[top]))
        if wanted:  # exports that were joined end to end repeat their header
            cells = _without(cells, names)
        elif header is None:
            _check_header(names, cells, self.skipped + top + 1)
        _check_ends(cells)
        used = [j for j, name in enumerate(names) if name or any(map(tidy, cells[j].unique()))]
        if nameless := [j for j in used[1:] if not names[j]]:
            row = cells[cells[nameless[0]].map(tidy) != ""].iloc[0].tolist()
            raise ValueError(
                f"column {nameless[0] + 1} has no name in line {self.skipped + top + 1}, but a value in "
                f"{row!r:.100}. Name it, or put quotes around cells that hold the separator."
            )
        return cells[used].set_axis([names[j] for j in used], axis=1)


def is_delimited(path: Path, encoding: str) -> bool:
    """Whether anything but spaces separates the cells of a text file."""
    lines = _first_lines(path, encoding, 0)
    return any(re.search(r"[,;|]|\S\t+\S", line) for line in lines if not line.startswith(("@", "#", "%")))


def _first_lines(path: Path, encoding: str, skip: int) -> list[str]:
    with open_text(path, encoding) as file:
        return list(islice(file, skip, skip + HEAD))


def _regular(path: Path, encoding: str, sep: str, skip: int, width: int) -> pd.DataFrame | None:
    """The cells, several times sooner than from `csv.reader`, if each line is one row of `width` of them."""
    names = list(map(str, range(width)))
    try:
        table = arrow_csv.read_csv(
            path,
            arrow_csv.ReadOptions(skip_rows=skip, column_names=names, encoding=encoding.removesuffix("-sig")),
            arrow_csv.ParseOptions(delimiter=sep),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except (pa.ArrowInvalid, OSError):
        return None
    if any(b"\n" in bytes(chunk.buffers()[2] or b"") for column in table for chunk in column.chunks):
        return None  # a quote may have been left open, and swallowed the lines after it
    return table.to_pandas(types_mapper=pd.ArrowDtype).rename(columns=int)


def _padded(rows: Sequence[Sequence[str]]) -> pd.DataFrame:
    return pd.DataFrame(dict(enumerate(zip_longest(*rows, fillvalue=""))), dtype=object)


def _closed(line: str) -> str:
    """A line without spaces after a closing quote, which strict parsing would refuse."""
    return re.sub(r'(?<=[^\s,;|"])" +(?=[,;|\t]|$)', '"', line) if '" ' in line else line


def _separator(lines: list[str]) -> str:
    """The separator that the most lines hold outside quotes, unless another is as likely."""
    bare = [line for line in re.sub(r'"[^"]*"', "x", "".join(lines)).split("\n") if line.strip()]
    counts = {sep: [line.count(sep) for line in bare] for sep in ",;\t|"}
    score = {sep: (np.count_nonzero(n), len(set(n)) == 1) for sep, n in counts.items()}
    best, second, *_ = sorted(score, key=score.__getitem__, reverse=True)
    (most, even), (next_most, _) = score[best], score[second]
    if next_most and (score[best] == score[second] or not even and 2 * next_most > most):
        raise ValueError(f"either {best!r} or {second!r} may separate the cells. Say which with sep=.")
    return best


def _doubt_of_baskets(rows: list[Row]) -> str:
    """Why these rows may be something other than baskets, or "" if there is no such reason."""
    sizes, firsts = [sum(map(bool, row)) for row in rows], [row[0] for row in rows]
    items_move = not set(firsts).isdisjoint(chain(*(row[1:] for row in rows)))
    is_ragged = len(set(map(len, rows))) > 1
    all_numbers = all(NUMBER.fullmatch(cell) for cell in set(chain(*rows[1:])) if cell)
    if max(Counter(sizes).values()) > 0.8 * len(rows):
        return "the rows are much of one length, like a table's"
    if not all(all(row[:size]) for row, size in zip(rows, sizes, strict=True)):
        return "the rows have gaps, like a table's"
    if set(filter(None, rows[0])).isdisjoint(chain(*rows[1:])):
        return "the first row may be a header or a title, since nothing in it occurs again"
    if not (items_move and not all_numbers or is_ragged and (items_move or len(set(firsts)) < len(firsts))):
        return "the first column may hold ids"
    return ""


def _is_heading(row: Row) -> bool:
    """Whether a row reads like `Item 1, Item 2`, `0, 1, 2`, `order, product` or `# Exported: today`."""
    cells = list(filter(None, row))
    numbered = cells == list(map(str, range(max(len(cells), 2))))
    return numbered or all(map(HEADING.fullmatch, cells)) or bool(re.match(r"#|```|\w+: ", cells[0]))


def _is_title(row: Row, rest: list[Row]) -> bool:
    """Whether a row is one lone cell above wider rows: a phrase, or anything if there are many of them."""
    lone, *others = filter(None, row)
    return not others and sum(any(below[1:]) for below in rest) > (0 if " " in lone else 10)


def _header_row(head: list[Row], wanted: set[str]) -> int:
    """The first row that has the wanted names; or else the first that spans most of the table."""
    for i, row in enumerate(head if wanted else []):
        if wanted <= set(map(folded, row)):
            return i
    spans = [{j for j, cell in enumerate(row) if cell} for row in head]
    filled = [span for span in spans if span]
    used = set().union(*filled[len(filled) // 2 :])
    return next(
        (i for i, span in enumerate(spans) if span and (span | {0} >= used or len(span) > max(2, len(used) / 2))),
        spans.index(filled[0]),
    )


def _without(cells: pd.DataFrame, row: Row) -> pd.DataFrame:
    """The table without the rows that equal `row`."""
    same = cells
    for j, text in enumerate(row):
        if not (equal := same[j] == text).any():
            return cells
        same = same[equal]
    return cells.drop(index=same.index)


def _check_header(names: Row, cells: pd.DataFrame, line: int) -> None:
    again = [name for j, name in enumerate(names) if name and name in set(map(tidy, cells[j].unique()))]
    if 2 * len(again) > sum(map(bool, names)):
        raise ValueError(
            f"line {line} may not be a header, since {again[0]!r} occurs again below it. Pass header=True "
            "or header=False, or remove a header that is repeated."
        )


def _check_ends(cells: pd.DataFrame) -> None:
    """Refuse a row of units at the top, and a total or a remark at the bottom."""
    if len(cells) > 1 and cells.shape[1] > 1:
        if (
            all(re.fullmatch(r"[-–$€£%]?|[(\[].*[)\]]", cell) for cell in map(tidy, cells.iloc[0]))
            and (cells[0] == cells.iat[0, 0]).sum() < 2
        ):
            raise ValueError(f"the row under the header, {cells.iloc[0].tolist()!r:.80}, holds units. Remove it.")
        first, *rest = last = list(map(tidy, cells.iloc[-1]))
        remark = not any(rest) and not re.fullmatch(r"[\w.-]*", first)
        if (remark or re.fullmatch(r"(?i)(grand )?(totals?|sum):?", first)) and (cells[0] == first).sum() < 2:
            raise ValueError(f"the last row, {last!r:.80}, is a total or a remark, not data. Remove it.")
