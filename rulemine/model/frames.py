"""The four layouts of a DataFrame, as arrays of codes."""

import re
from collections.abc import Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

import numpy as np
import pandas as pd
from numpy import ndarray
from pandas.api.types import is_list_like

from rulemine.kernels import kernel
from rulemine.model.columns import Bins, attribute, distinct, find, key_codes, listed, quantities
from rulemine.model.matrices import true_cells
from rulemine.model.sets import offsets

Encoded = tuple[ndarray, ndarray, list[Hashable]]  # starts, codes, items
READINGS = {
    "baskets": ('layout="baskets"', "a row is a basket, and a cell an item"),
    "long": ('basket="COLUMN", item="COLUMN"', 'a row is one item of a basket (layout="long")'),
    "onehot": ('layout="onehot"', "a column is an item, present or absent"),
    "table": ('layout="table"', "a column is an attribute, and the items are column=value"),
}
ID_NAME = re.compile(
    r"(?i:|unnamed: 0|index|row|order|basket|invoice|transaction|customer|(.*[\W_])?(t?id|no|nr|number))"
    r"|.*[a-z](ID|Id|No)"
)


class Columns(TypedDict, total=False):
    """What to do with a table's columns; see `Transactions.from_frame`."""

    basket: Hashable | list[Hashable] | None
    item: Hashable | None
    bins: Bins | None
    ignore: Hashable | list[Hashable] | None


class UncertainLayout(ValueError):
    """The data can be read in more than one way."""

    def __init__(self, cause: str, rows: Sequence[Sequence] = (), call: str = "") -> None:
        self.cause = cause
        shown = [f"  {' | '.join(map(str, row))!s:.100}" for row in rows[:5]]
        calls = [f"  {call}, {options})  # {meaning}" for options, meaning in READINGS.values()]
        lines = [f"The layout is not certain: {cause}", "The first rows:", *shown, "Choose a reading:", *calls]
        super().__init__("\n".join(lines) if call else cause)


def implied_layout(layout: str | None, columns: Columns) -> str | None:
    """The layout that the options state or imply."""
    if unknown := columns.keys() - Columns.__annotations__:
        raise TypeError(f"There is no option {min(unknown)!r}.")
    given = {name for name, value in columns.items() if value is not None}
    for implied, names in (("long", {"basket", "item"}), ("table", {"bins"})):
        if given & names and (layout := layout or implied) != implied:
            raise ValueError(f'{min(given & names)}= goes with layout="{implied}", not "{layout}".')
    if layout == "long" and not (given >= {"basket", "item"} and listed(columns["basket"])):
        raise ValueError("A long table needs both basket= and item=, each the name of a column.")
    if layout is not None and layout not in READINGS:
        raise ValueError(f"There is no layout {layout!r}. Choose from {', '.join(READINGS)}.")
    return layout


def encode(frame: pd.DataFrame, layout: str | None, columns: Columns, amounts: bool = False) -> Encoded:
    """Encode a frame. With no layout it must be lists, or one-hot: flags, or with `amounts` quantities too."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"Expected a DataFrame, not {type(frame).__name__}.")
    layout = implied_layout(layout, columns)
    if layout != "baskets" and frame.columns.has_duplicates:
        raise ValueError(f"Duplicate column names: {list(frame.columns[frame.columns.duplicated()].unique())}.")
    if ignored := listed(columns.get("ignore")):
        frame = frame.drop(columns=[find(frame.columns, name) for name in ignored])
    if layout == "long":
        return _long(frame, listed(columns["basket"]), columns["item"])
    if layout == "table":
        return _table(frame, columns.get("bins"))
    if layout == "onehot":
        return _onehot(frame, stated=True, amounts=True)
    if frame.shape[1] == 1 and len(frame) and frame.iloc[:, 0].dropna().map(is_list_like).all():
        cells = frame.iloc[:, 0].reset_index(drop=True).explode()
        return _pairs(cells.index.to_numpy(), *distinct(cells), len(frame))
    if layout == "baskets":
        return ragged(np.full(len(frame), frame.shape[1]), frame.to_numpy(object).ravel())
    try:
        return _onehot(frame, stated=False, amounts=amounts)
    except ValueError as error:
        rows = [list(frame.columns), *frame.head().to_numpy(object)]
        raise UncertainLayout(str(error), rows, "rm.Transactions.from_frame(frame") from None


def ragged(sizes: ndarray, cells: ndarray) -> Encoded:
    """Encode baskets of the given sizes whose cells follow one another."""
    return offsets(sizes), *distinct(cells)


def _pairs(rows: ndarray, codes: ndarray, items: list[Hashable], n_rows: int) -> Encoded:
    """Row `rows[i]` holds item `codes[i]`."""
    starts = offsets(np.bincount(rows, minlength=n_rows))
    return (
        starts,
        _by_row(np.require(rows, np.int64, ["C", "W"]), np.require(codes, np.int64, ["C", "W"]), starts.copy()),
        items,
    )


@kernel
def _by_row(rows: ndarray, codes: ndarray, next_place: ndarray) -> ndarray:
    grouped = np.empty(len(codes), np.int32)
    for i in range(len(codes)):
        grouped[next_place[rows[i]]] = codes[i]
        next_place[rows[i]] += 1
    return grouped


def _long(frame: pd.DataFrame, keys: list[Hashable], item: Hashable) -> Encoded:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    *keys, item = (find(frame.columns, name) for name in [*keys, item])
    if item in keys:
        raise ValueError(f"Column {item!r} cannot be both the basket and the item.")
    with ThreadPoolExecutor(1) as pool:  # hashing takes most of the time, and needs no GIL
        items = pool.submit(distinct, frame[item])
        rows = key_codes(frame[keys[0]])
        for name in keys[1:]:
            rows = pd.factorize(rows * len(frame) + key_codes(frame[name]))[0]
    return _pairs(rows, *items.result(), rows.max(initial=-1) + 1)


def _table(frame: pd.DataFrame, bins: Bins | None) -> Encoded:
    chosen = {find(frame.columns, name): cuts for name, cuts in bins.items()} if isinstance(bins, Mapping) else {}
    items: dict[Hashable, int] = {}
    codes = np.empty(frame.shape, np.int64)
    for j, (name, column) in enumerate(frame.items()):
        local, values = attribute(column, chosen.get(name), None if isinstance(bins, Mapping) else bins)
        names = [None if value is None else f"{name}={value}" for value in values]
        codes[:, j] = np.array([items.setdefault(item, len(items)) for item in names], int)[local]
    return np.arange(len(frame) + 1) * frame.shape[1], codes.ravel(), list(items)


def _onehot(frame: pd.DataFrame, stated: bool, amounts: bool) -> Encoded:
    """Unless the layout was `stated`, refuse whatever might be another one."""
    if frame.size and set(frame.dtypes.tolist()) == {np.dtype(bool)}:
        return *true_cells(frame.to_numpy()), frame.columns.tolist()
    holders: dict[Hashable, ndarray] = {}
    ids, counted, blank, zeros = [], [], [], False
    for name, column in frame.items():
        if column.dtype == bool or column.dtype == pd.SparseDtype(bool, False):
            holders[name], zeros = np.flatnonzero(column.to_numpy()), True
            continue
        codes, values, numbers = quantities(column, letters=stated)
        if _is_id(name, values, numbers, len(frame), stated) and frame.shape[1] > 1:
            ids.append(name)
            continue
        unmarked = np.array([value == "" for value in values], bool) & stated
        if (bad := ~(numbers >= 0) & ~unmarked).any():
            raise ValueError(
                f"column {name!r} holds {values[bad.argmax()]!r} in data row {np.argmax(codes == bad.argmax()) + 1}"
                ", and a one-hot column takes only 0/1, true/false, yes/no or quantities, with no NaN or "
                "negatives. ignore= leaves a column out."
            )
        holders[name], zeros = np.flatnonzero((numbers > 0)[codes]), zeros or (numbers == 0).any()
        blank += [name] * bool(unmarked.any())
        if not stated and (not np.isin(numbers, (0, 1)).all() or ID_NAME.fullmatch(str(name)) and numbers.all()):
            counted.append(name)
            share = len(holders[name]) / max(len(frame), 1)
            amounts &= not (share >= 0.75 and len(numbers) > 3 or share == 1 and (numbers > 1).sum() > 1)
    if counted and (ids or not amounts):
        raise ValueError(f"column {counted[0]!r} may hold ids, item numbers, measurements or quantities.")
    if ids and (not holders or not stated and (len(ids) > 1 or not zeros)):
        raise ValueError(f"column {ids[-1]!r} holds ids or names, and no one-hot columns go with it.")
    if blank and zeros:
        raise ValueError(f"One-hot column {blank[0]!r} has empty cells, though absence is written out elsewhere.")
    codes = np.repeat(np.arange(len(holders)), [len(rows) for rows in holders.values()])
    return _pairs(np.concatenate([np.empty(0, int), *holders.values()]), codes, list(holders), len(frame))


def _is_id(name: Hashable, values: list, numbers: ndarray, n_rows: int, stated: bool) -> bool:
    """Whether a column names the rows: by its own name, or by having another value in every row."""
    different = len(values) == n_rows > 1
    flags = np.isin(numbers, (0, 1))
    if isinstance(name, str) and ID_NAME.fullmatch(name) and not (flags.all() and name.lower().endswith("no")):
        return different or stated and (not flags.any() or len(values) > 3)
    text = all(isinstance(value, str) and value for value in values) and np.isnan(numbers).all()
    return different and (text or n_rows >= 10 and bool((numbers % 1 == 0).all()))
