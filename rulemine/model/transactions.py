"""The data that every miner takes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.model import frames
from rulemine.model.items import label, natural_order
from rulemine.model.sets import Sets, offsets

Data: TypeAlias = "Transactions | Iterable[Iterable[Hashable]] | pd.DataFrame"


class Transactions:
    """Rows (baskets), each a set of hashable items.

    Parameters
    ----------
    baskets
        Collections of items, or a one-hot DataFrame. A repeated item counts once, an empty basket is
        still a row, and None and NaN are padding.
    item_order
        Items to put first, in this order. The rest follow: numbers by value, then text, then others.
        The order breaks every tie and sorts every result.
    name
        What displays and figures call the data.

    Examples
    --------
    >>> db = Transactions([["milk", "bread"], ["bread"], []])
    >>> len(db), db.items
    (3, ('bread', 'milk'))
    """

    items: tuple[Hashable, ...]  #: the items that occur; an item's code is its position here
    rows: Sets  #: the baskets, as codes
    counts: ndarray  #: for each code, the number of rows that hold it
    name: str | None

    def __init__(
        self, baskets: Data, *, item_order: Iterable[Hashable] | None = None, name: str | None = None
    ):
        if isinstance(baskets, Transactions):
            vars(self).update(vars(baskets), name=name or baskets.name)
        elif isinstance(baskets, pd.DataFrame) or frames.is_matrix(baskets):
            self._fill(*frames.certainly_onehot(pd.DataFrame(baskets)), name)
        else:
            self._fill(*_encode(baskets), name)
        if item_order is not None:
            self._reorder(item_order)

    @classmethod
    def from_codes(
        cls, starts: ndarray, codes: ndarray, items: Sequence[Hashable], name: str | None = None
    ) -> Transactions:
        """From arrays: row `i` holds `items[c]` for each `c` of `codes[starts[i]:starts[i + 1]]`."""
        db = cls.__new__(cls)
        db._fill(np.asarray(starts), np.asarray(codes), items, name)
        return db

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        *,
        layout: str,
        basket: Hashable | list[Hashable] | None = None,
        item: Hashable | None = None,
        name: str | None = None,
    ) -> Transactions:
        """From a DataFrame whose `layout` is one of these.

        - "baskets": a basket a row and an item a cell, padded with None or NaN.
        - "long": an `item` a row; the `basket` column, or list of columns, says whose it is.
        - "onehot": a column an item; a cell above 0 means present.
        - "table": a column an attribute; the items are `column=value`.
        """
        return cls.from_codes(*frames.encode(frame, layout, basket, item), name)

    def _fill(self, starts: ndarray, codes: ndarray, items: Sequence[Hashable], name: str | None) -> None:
        items = [item.item() if isinstance(item, np.number | np.str_ | np.bool_) else item for item in items]
        real = np.bincount(codes, minlength=len(items)) > 0
        real &= ~pd.isna(np.fromiter(items, object, len(items)))
        used = np.flatnonzero(real)
        self.name = name
        self._recode(Sets(starts, codes), items, used[natural_order([items[code] for code in used.tolist()])])

    def _reorder(self, item_order: Iterable[Hashable]) -> None:
        if isinstance(item_order, set | frozenset):
            raise TypeError("item_order must be a list or tuple: a set has no order.")
        code_of = {item: code for code, item in enumerate(self.items)}
        first = [code_of.pop(item) for item in item_order if item in code_of]
        self._recode(self.rows, self.items, np.array([*first, *code_of.values()], int))

    def _recode(self, rows: Sets, items: Sequence[Hashable], order: ndarray) -> None:
        """Keep the items whose codes are in `order`, and number them in that order."""
        new_code = np.full(len(items), -1, np.int32)
        new_code[order] = np.arange(len(order))
        owners, codes = rows.owners, new_code[rows.codes]
        if codes.min(initial=0) < 0:
            owners, codes = owners[codes >= 0], codes[codes >= 0]
        self.items = tuple(items[code] for code in order.tolist())
        self.rows = Sets.of_pairs(owners, codes, len(rows))
        self.counts = np.bincount(self.rows.codes, minlength=len(order))

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[frozenset]:
        return iter(self.rows.frozensets(self.items))

    def __getitem__(self, which: int | slice) -> Any:
        """One basket as a frozenset, or a slice of the rows as `Transactions`."""
        if not isinstance(which, slice):
            return frozenset(self.items[code] for code in self.rows[which])
        rows = self.rows.take(np.arange(len(self))[which])
        part = Transactions(self, name=self.name and f"{self.name}, {len(rows):,} rows")
        part._recode(rows, self.items, np.unique(rows.codes))
        return part

    def label(self, codes: Iterable[int]) -> str:
        """A set of codes as people write it: `abc` or `{bread, milk}`."""
        return label(self.items, codes)

    def __repr__(self) -> str:
        head = f"{self.name or 'Transactions'}: {len(self):,} rows, {len(self.items):,} items"
        top = np.argsort(-self.counts, kind="stable")[:5]
        commonest = ", ".join(f"{self.items[code]} ({self.counts[code]:,})" for code in top)
        return (
            f"{head}, {len(self.rows.codes) / len(self):.1f} a row\ncommonest: {commonest}"
            if len(top)
            else head
        )


def _encode(baskets: Any) -> frames.Encoded:
    if isinstance(baskets, str | bytes | PathLike):
        raise TypeError(
            f"Expected baskets, not the text or path {baskets!r:.60}. To read a file, use rm.read."
        )
    if isinstance(baskets, Mapping):
        raise TypeError("Expected baskets, not a dict. If its values are the baskets, pass its .values().")
    if not isinstance(baskets, Iterable):
        raise TypeError(f"Expected a list of baskets, not {type(baskets).__name__}.")
    rows = list(baskets)
    if not set(map(type, rows)) <= {list, tuple, set, frozenset}:
        rows = [_basket(row, number) for number, row in enumerate(rows)]
    flat = list(chain.from_iterable(rows))
    try:
        code_of = {item: code for code, item in enumerate(dict.fromkeys(flat))}
    except TypeError as error:
        raise TypeError(f"An item must be hashable, like a string, a number or a tuple: {error}.") from None
    codes = np.fromiter(map(code_of.__getitem__, flat), np.int32, len(flat))
    return offsets(np.fromiter(map(len, rows), int, len(rows))), codes, list(code_of)


def _basket(row: Any, number: int) -> list[Hashable]:
    if isinstance(row, str | bytes):
        raise TypeError(
            f"Basket {number} is {row!r:.60}, and a string is not a basket. Make it a list of items."
        )
    if isinstance(row, Mapping) or not isinstance(row, Iterable):
        raise TypeError(f"Basket {number} is {row!r:.60}, which is not a list or set of items.")
    return list(row)
