"""One column of a table: finding it by name, and reading its cells as names, quantities or ranges."""

import re
import unicodedata
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy import ndarray

from rulemine.model.items import narrow

Bins: TypeAlias = int | Mapping[Hashable, int | Sequence[float]]
FLAGS = {"true": 1, "yes": 1, "false": 0, "no": 0}
LETTERS = {"t": 1, "y": 1, "x": 1, "f": 0, "n": 0}
NO_KEY = {"-", "?", "NA", "NaN", "nan", "n/a", "N/A", "#N/A", "NULL", "null"}
NUMBER = re.compile(r"[-+$€£]*[\d.,\s]*\d([eE][-+]?\d+)?\s?[%€]?")


def tidy(text: str) -> str:
    """Text without the spaces around it, and with one spelling of accents and of no-break spaces."""
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def folded(name: Hashable) -> str:
    """A column's name without regard to case, spaces and underscores."""
    return re.sub(r"[\s_]", "", tidy(str(name))).casefold()


def listed(names: Any) -> list[Hashable]:
    """No name, one name or several, as a list."""
    return [] if names is None else list(names) if isinstance(names, list | tuple) else [names]


def find(columns: Iterable[Hashable], name: Hashable) -> Hashable:
    """The one column that `name` means."""
    columns = list(columns)
    matches = [name] if name in columns else [c for c in columns if folded(c) == folded(name)]
    if len(matches) != 1:
        raise ValueError(f"There is {'more than one' if matches else 'no'} column {name!r} in {columns!r:.300}.")
    return matches[0]


def distinct(cells: pd.Series | ndarray) -> tuple[ndarray, list[Any]]:
    """Each cell's code, and the different values: text is tidied, and an empty or missing cell is None."""
    codes, found = _factorize(cells)
    values = [(tidy(v) or None) if isinstance(v, str) else v for v in found]
    if values == found:
        return codes, values
    code_of: dict[Hashable, int] = {}
    return np.array([code_of.setdefault(v, len(code_of)) for v in values], int)[codes], list(code_of)


def _factorize(cells: pd.Series | ndarray) -> tuple[ndarray, list[Any]]:
    try:
        codes, values = pd.factorize(cells)
    except (TypeError, NotImplementedError) as error:
        raise TypeError(f"A cell must hold one value; explode a column of lists first ({error}).") from None
    values = np.asarray(values, object).tolist()
    return (np.where(codes < 0, len(values), codes), [*values, None]) if codes.min(initial=0) < 0 else (codes, values)


def key_codes(column: pd.Series) -> ndarray:
    """Number the different values of a column that says which basket a row belongs to."""
    if column.dtype == pd.ArrowDtype(pa.string()) and not column.hasnans:
        text = pa.array(column)
        short, long = pc.min_max(lengths := pc.binary_length(text)).as_py().values()
        if pc.all(pc.ascii_is_decimal(text)).as_py() and long < 19:  # integers hash much faster than text
            numbers = pc.cast(text, pa.int64()).to_numpy()
            if short < long:  # a 1 in front keeps 007 apart from 7
                numbers = numbers + (10 ** np.arange(19))[lengths.to_numpy()]
            return pd.factorize(numbers, size_hint=1000)[0]
        codes, keys = pd.factorize(column)
        if keys.str.fullmatch("[!-~]([ -~]*[!-~])?").all() and not keys.isin(NO_KEY).any():  # nothing to tidy
            return codes
    codes, values = distinct(column)
    if any(isinstance(value, str) and not value.isascii() for value in values):
        same, values = distinct(np.fromiter((narrow(v) if isinstance(v, str) else v for v in values), object))
        codes = same[codes]
    if missing := [code for code, value in enumerate(values) if value is None or value in NO_KEY]:
        row = np.isin(codes, missing).argmax()
        raise ValueError(
            f"Column {column.name!r} has missing values, first in data row {row + 1} ({values[codes[row]] or ''!r}), "
            "so some items belong to no basket. Fill or remove those rows."
        )
    return codes


def quantities(column: pd.Series, letters: bool) -> tuple[ndarray, list[Any], ndarray]:
    """Each cell's code, the different values, and those as numbers: true is 1, and NaN is no quantity."""
    if isinstance(column.dtype, pd.SparseDtype) and pd.isna(column.dtype.fill_value):
        column = column.sparse.to_dense().fillna(0)
    codes, values = _factorize(column)
    words = FLAGS | LETTERS if letters else FLAGS
    values = [tidy(v) if isinstance(v, str) else np.nan if v is None else v for v in values]
    return codes, values, _numbers([words.get(str(v).lower(), v) for v in values])


def _numbers(values: list[Any]) -> ndarray:
    numbers = pd.to_numeric(pd.Series(list(map(str, values)), dtype=object), errors="coerce").to_numpy(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def attribute(column: pd.Series, cuts: int | Sequence[float] | None, default: int | None) -> tuple[ndarray, list]:
    """Each cell's code and the values, as ranges if there are `cuts`, or a `default` and enough numbers."""
    codes, values = distinct(column)
    numeric = 2 * sum(bool(NUMBER.fullmatch(str(v))) for v in values) > len(values)
    if default is not None and not (isinstance(default, int | np.integer) and default > 1):
        raise ValueError(f"bins is a number of ranges, 2 or more, or a dict by column, not {default!r}.")
    if numeric and default is not None and len(values) - (None in values) > default:
        cuts = default
    if cuts is None:
        if numeric and len(values) > 50:
            warnings.warn(
                f"Each of the {len(values):,} numbers in column {column.name!r} is an item: see bins= and ignore=.",
                stacklevel=2,
            )
        return codes, [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
    numbers = _numbers(values)
    for value, number in zip(values, numbers, strict=True):
        if value is not None and np.isnan(number):
            raise ValueError(f"Column {column.name!r} cannot be binned: {value!r} is not a number such as 1234.5.")
    return codes, _ranges(column.name, numbers, numbers[codes], cuts)


def _ranges(name: Hashable, numbers: ndarray, cells: ndarray, cuts: int | Sequence[float]) -> list[str | None]:
    """The range of each number: `[low, high)`, or `[low, high]` for the last."""
    cells = np.sort(cells[~np.isnan(cells)])
    if not len(cells):
        return [None] * len(numbers)
    if isinstance(cuts, int | np.integer) and cuts > 1:
        lows = np.unique(cells[np.arange(cuts) * len(cells) // cuts])
        if len(lows) == 1:  # one value fills most of the column: part it from the rest
            lows = np.unique(cells)[:2]
        edges = np.append(lows, cells[-1])
    elif (edges := np.asarray(cuts, float)).ndim != 1 or len(edges) < 2 or not (edges[1:] > edges[:-1]).all():
        raise ValueError(f"bins for {name!r} is a number of ranges, 2 or more, or rising edges, not {cuts!r}.")
    if cells[0] < edges[0] or cells[-1] > edges[-1]:
        raise ValueError(f"Column {name!r} runs from {cells[0]:g} to {cells[-1]:g}, beyond the edges {cuts}.")
    labels = [f"[{low:.15g}, {high:.15g})" for low, high in pairwise(edges)]
    labels[-1] = labels[-1][:-1] + "]"
    places = np.searchsorted(edges[1:-1], numbers, side="right")
    return [None if np.isnan(number) else labels[i] for number, i in zip(numbers, places, strict=True)]
