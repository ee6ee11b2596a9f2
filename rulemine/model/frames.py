"""The four layouts of a DataFrame, as arrays of codes."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from pandas.api.types import infer_dtype

from rulemine.model.sets import Sets

Encoded = tuple[ndarray, ndarray, list[Hashable]]  # starts, codes, items
NUMERIC = {"boolean", "integer", "floating", "mixed-integer-float", "empty"}
LAYOUTS = (
    'Use Transactions.from_frame(frame, layout=...): "baskets" for a basket a row, "long" (with basket= and '
    'item=) for an item a row, "onehot" for a column an item, or "table" for a column an attribute.'
)


def is_matrix(data: object) -> bool:
    """Whether `data` is a two-dimensional array of numbers or booleans."""
    return isinstance(data, ndarray) and data.ndim == 2 and data.dtype.kind in "biuf"


def certainly_onehot(frame: pd.DataFrame) -> Encoded:
    """Encode a frame that came with no layout, if it can only be one-hot."""
    for name, column in frame.items():
        if infer_dtype(column) not in NUMERIC:
            raise ValueError(f"This table is not one-hot: column {name!r} holds more than numbers. {LAYOUTS}")
    starts, codes, items = _onehot(frame)
    for code in np.flatnonzero(np.bincount(codes) >= 0.75 * len(frame)):
        if frame.iloc[:, code].nunique() > 3:
            raise ValueError(f"Column {items[code]!r} looks like ids or measurements, not an item. {LAYOUTS}")
    return starts, codes, items


def encode(frame: pd.DataFrame, layout: str, basket: Any, item: Hashable | None) -> Encoded:
    """Encode a frame in the stated layout."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"Expected a DataFrame, not {type(frame).__name__}.")
    if layout == "long":
        return _long(frame, basket, item)
    if basket is not None or item is not None:
        raise ValueError('basket= and item= go with layout="long".')
    if layout not in (readers := {"baskets": _baskets, "onehot": _onehot, "table": _table}):
        raise ValueError(f"There is no layout {layout!r}. {LAYOUTS}")
    return readers[layout](frame)


def _baskets(frame: pd.DataFrame) -> Encoded:
    codes, items = pd.factorize(frame.to_numpy(object).ravel(), use_na_sentinel=False)
    return np.arange(len(frame) + 1) * frame.shape[1], codes, list(items)


def _table(frame: pd.DataFrame) -> Encoded:
    _check_names(frame)
    items: dict[Hashable, int] = {}
    codes = np.empty(frame.shape, np.int64)
    for j, (name, column) in enumerate(frame.items()):
        local, values = pd.factorize(column)
        names = [*(f"{name}={value}" for value in values), None]  # a missing value has code -1
        codes[:, j] = np.array([items.setdefault(item, len(items)) for item in names])[local]
    return np.arange(len(frame) + 1) * frame.shape[1], codes.ravel(), list(items)


def _long(frame: pd.DataFrame, basket: Any, item: Hashable | None) -> Encoded:
    _check_names(frame)
    keys = basket if isinstance(basket, list) else [basket]
    for name in [*keys, item]:
        if name not in frame.columns:
            raise ValueError(
                f"basket= and item= must name columns, and {name!r} is not in {list(frame.columns)}."
            )
    for name in keys:
        if frame[name].isna().any():
            raise ValueError(f"Column {name!r} has missing values, so some items belong to no basket.")
    baskets = frame.groupby(keys, sort=False, observed=True)
    codes, items = pd.factorize(frame[item], use_na_sentinel=False)
    rows = Sets.of_pairs(baskets.ngroup().to_numpy(), codes, baskets.ngroups)
    return rows.starts, rows.codes, list(items)


def _onehot(frame: pd.DataFrame) -> Encoded:
    _check_names(frame)
    holders = [_holders(name, column) for name, column in frame.items()]
    codes = np.repeat(np.arange(len(holders)), [len(rows) for rows in holders])
    rows = Sets.of_pairs(np.concatenate([np.empty(0, int), *holders]), codes, len(frame))
    return rows.starts, rows.codes, list(frame.columns)


def _holders(name: Hashable, column: pd.Series) -> ndarray:
    """The rows in which a one-hot column is above 0."""
    if column.dtype == bool:
        return np.flatnonzero(column.to_numpy())
    if (
        infer_dtype(column) not in NUMERIC
        or column.isna().any()
        or ((values := column.to_numpy(float)) < 0).any()
    ):
        raise ValueError(
            f"One-hot column {name!r} must hold booleans or quantities: no text, NaN or negatives."
        )
    return np.flatnonzero(values)


def _check_names(frame: pd.DataFrame) -> None:
    if frame.columns.has_duplicates:
        raise ValueError(
            f"Duplicate column names: {list(frame.columns[frame.columns.duplicated()].unique())}."
        )
