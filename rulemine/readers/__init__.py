"""Transactions from files."""

from os import PathLike
from pathlib import Path
from typing import Unpack

import pandas as pd

from rulemine.model import frames
from rulemine.model.columns import tidy
from rulemine.model.transactions import Transactions
from rulemine.readers.fimi import FimiFile, parse_fimi, write_fimi
from rulemine.readers.formats import read_arff, read_cxt
from rulemine.readers.grids import Grid, is_delimited
from rulemine.readers.text import kind_of, naming_errors

__all__ = ["FimiFile", "parse_fimi", "read", "write_fimi"]


def read(
    path: str | PathLike[str],
    layout: str | None = None,
    *,
    sep: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    sheet: str | int | None = None,
    blank_lines: str | None = None,
    encoding: str = "utf-8-sig",
    **columns: Unpack[frames.Columns],
) -> Transactions:
    """Read CSV, TSV, Excel, Parquet, FIMI (`.dat`), SPMF, ARFF or Burmeister (`.cxt`); text may be `.gz`.

    Parameters
    ----------
    layout, basket, item, bins, ignore
        As in `Transactions.from_frame`. With no layout, a file that could be read in two ways is refused.
    sep
        The character between cells. By default, whichever of comma, semicolon, tab and bar the file uses.
    header
        Whether a row names the columns. By default baskets have none and the other layouts have one.
        Without one, the columns are 0, 1, 2…
    skip_rows
        Rows to pass over at the top. A title above a header is passed over anyway.
    sheet
        The name or position of a sheet, in a workbook with several.
    blank_lines
        A blank line between baskets may be an empty basket, which lowers every support, or a slip. It is
        refused unless this is "keep" or "skip"; blank lines at either end count only with "keep".
    encoding
        For text that is not UTF-8, such as "cp1252" or "utf-16".
    """
    path = Path(path).expanduser()
    name, kind = kind_of(path)
    layout = frames.implied_layout(layout, columns)
    with naming_errors(path, encoding):
        plain = layout in (None, "baskets") and (sep, header, skip_rows, columns.get("ignore")) == (None, None, 0, None)
        if kind == ".cxt":
            return read_cxt(path, encoding, name)
        if plain and (kind in (".dat", ".spmf") or kind == ".txt" and not is_delimited(path, encoding)):
            return FimiFile(path, blank_lines, encoding).read()
        if kind == ".arff":
            encoded = frames.encode(read_arff(path, encoding), layout or "table", columns)
        elif kind in (".parquet", ".pq"):
            encoded = _parquet(path, layout, columns)
        elif kind in (".xlsx", ".xlsm"):
            encoded = Grid.of_workbook(path, sheet, skip_rows).encode(layout, columns, header, blank_lines)
        else:
            encoded = Grid.of_text(path, encoding, sep, skip_rows).encode(layout, columns, header, blank_lines)
        db = Transactions.from_codes(*encoded, name)
        if not db.items:
            raise ValueError("there are no items in it.")
    return db.checked()


def _parquet(path: Path, layout: str | None, columns: frames.Columns) -> frames.Encoded:
    frame = pd.read_parquet(path).rename(columns=lambda name: tidy(name) if isinstance(name, str) else name)
    try:
        return frames.encode(frame, layout, columns)
    except frames.UncertainLayout as doubt:
        rows = [list(frame.columns), *frame.head().to_numpy(object)]
        raise frames.UncertainLayout(doubt.cause, rows, f"rm.read({str(path)!r}") from None
