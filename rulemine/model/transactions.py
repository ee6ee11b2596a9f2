"""The data that every miner takes."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from html import escape
from itertools import compress
from os import PathLike
from typing import Any, TypeAlias, Unpack

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.model import frames
from rulemine.model.baskets import encode_baskets
from rulemine.model.items import case_twins, label, natural_order, plural
from rulemine.model.matrices import encode_matrix, is_matrix
from rulemine.model.sets import Sets

Data: TypeAlias = "Transactions | Iterable[Iterable[Hashable]] | pd.DataFrame"


class Transactions:
    """Rows (baskets), each a set of hashable items.

    Parameters
    ----------
    baskets
        Collections of items, or a one-hot DataFrame or matrix. A repeated item counts once, an empty
        basket is still a row, and None and NaN are padding.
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

    def __init__(self, baskets: Data, *, item_order: Iterable[Hashable] | None = None, name: str | None = None):
        if isinstance(baskets, Transactions):
            vars(self).update(vars(baskets), name=name or baskets.name)
        elif hasattr(baskets, "tocoo"):
            self._fill(*encode_matrix(baskets, None), name)
        elif isinstance(baskets, pd.DataFrame) or is_matrix(baskets):
            self._fill(*frames.encode(pd.DataFrame(baskets), None, {}, amounts=True), name)
        else:
            self._fill(*encode_baskets(baskets), name)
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
        layout: str | None = None,
        *,
        name: str | None = None,
        **columns: Unpack[frames.Columns],
    ) -> Transactions:
        """From a DataFrame. Column names match regardless of case and spaces; text cells are trimmed.

        Parameters
        ----------
        layout
            - "baskets": a basket a row and an item a cell, padded with None or NaN; or one column of lists.
            - "long": an `item` a row; the `basket` column, or list of columns, says whose it is.
            - "onehot": a column an item; true, yes or a number above 0 means present. An id column is no item.
            - "table": a column an attribute; the items are `column=value`.
            - None: what the other options imply; without them, only lists or a plain one-hot table.
        bins
            For "table": into how many ranges of about equal frequency to cut each numeric column; or a dict
            that gives some columns each such a number, or a list of edges.
        ignore
            A column, or a list of columns, to leave out.

        Examples
        --------
        >>> frame = pd.DataFrame({"Order": [1, 1, 2], "Product": ["tea", "jam", "tea"]})
        >>> Transactions.from_frame(frame, basket="order", item="product")
        Transactions: 2 rows, 2 items, 1.5 a row, density 75%
        commonest: tea (2), jam (1)
        """
        return cls.from_codes(*frames.encode(frame, layout, columns), name).checked()

    @classmethod
    def from_matrix(
        cls, matrix: Any, items: Sequence[Hashable] | None = None, *, name: str | None = None
    ) -> Transactions:
        """From a one-hot NumPy or SciPy matrix whose columns are `items`, by default 0, 1, 2…"""
        return cls.from_codes(*encode_matrix(matrix, items), name)

    def checked(self) -> Transactions:
        """These transactions, after a warning if some items differ only by case."""
        if note := case_twins(self.items):
            warnings.warn(note, stacklevel=3)
        return self

    def to_fimi(self, path: str | PathLike[str]) -> dict[int, Hashable]:
        """Write a basket a line, as numbers, and return the item that each number stands for."""
        from rulemine.storage import exports

        return exports.write_text(self, path, spmf=False)

    def to_spmf(self, path: str | PathLike[str]) -> None:
        """Write a basket a line, as numbers, under SPMF's `@ITEM` lines that name them."""
        from rulemine.storage import exports

        exports.write_text(self, path, spmf=True)

    def _fill(self, starts: ndarray, codes: ndarray, items: Sequence[Hashable], name: str | None) -> None:
        if len(codes) and not 0 <= codes.min() <= codes.max() < len(items):
            raise ValueError("Every code must be the position of an item.")
        if not len(starts) or starts[0] != 0 or starts[-1] != len(codes) or (np.diff(starts) < 0).any():
            raise ValueError("The rows' starts must rise from 0 to the number of codes.")
        rows = Sets(np.require(starts, np.int64, ["C", "W"]), np.require(codes, np.int32, ["C", "W"]))
        counts = rows.tally(len(items))
        used = np.flatnonzero(counts)
        kept = [items[code] for code in used.tolist()]
        if not set(map(type, kept)) <= {int, str}:
            real = ~pd.isna(np.fromiter(kept, object, len(kept)))
            used = used[real]
            kept = [x.item() if isinstance(x, np.number | np.str_ | np.bool_) else x for x in compress(kept, real)]
        order = natural_order(kept)
        self.name = name
        self._recode(rows, counts, used[order], map(kept.__getitem__, order))

    def _reorder(self, item_order: Iterable[Hashable]) -> None:
        if isinstance(item_order, set | frozenset):
            raise TypeError("item_order must be a list or tuple: a set has no order.")
        code_of = {item: code for code, item in enumerate(self.items)}
        first = [code_of.pop(item) for item in item_order if item in code_of]
        order = [*first, *code_of.values()]
        self._recode(self.rows, self.counts, np.array(order, int), map(self.items.__getitem__, order))

    def _recode(self, rows: Sets, counts: ndarray, order: ndarray, items: Iterable[Hashable]) -> None:
        """Keep the codes that are in `order`, which stand for these `items`, and number them in that order."""
        new_code = np.full(len(counts), -1, np.int32)
        new_code[order] = np.arange(len(order))
        self.items = tuple(items)
        self.rows = rows.recoded(new_code)
        self.counts = counts[order]
        if self.counts.sum() > len(self.rows.codes):  # a row named an item twice
            self.counts = self.rows.tally(len(order))

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[frozenset]:
        return iter(self.rows.frozensets(self.items))

    def __getitem__(self, which: int | slice) -> Any:
        """One basket as a frozenset, or a slice of the rows as `Transactions`."""
        if not isinstance(which, slice):
            return frozenset(self.items[code] for code in self.rows[which])
        rows = self.rows.take(np.arange(len(self))[which])
        part = Transactions(self, name=self.name and self.name + " (part)" * (len(rows) < len(self)))
        used = np.flatnonzero(counts := rows.tally(len(self.items)))
        part._recode(rows, counts, used, map(self.items.__getitem__, used.tolist()))
        return part

    def label(self, codes: Iterable[int]) -> str:
        """A set of codes as people write it: `abc` or `{bread, milk}`."""
        return label(self.items, codes)

    @property
    def density(self) -> float:
        """The share of the cells that are filled, in a table of rows by items."""
        return len(self.rows.codes) / max(len(self) * len(self.items), 1)

    def _summary(self) -> tuple[str, list[tuple[Hashable, int]], str]:
        """A headline, the commonest items with their counts, and a note on items that may be one."""
        head = f"{self.name or 'Transactions'}: {plural(len(self), 'row')}"
        if empty := np.count_nonzero(self.rows.sizes == 0):
            head += f" ({empty:,} empty)"
        head += f", {plural(len(self.items), 'item')}"
        if self.items:
            head += f", {len(self.rows.codes) / len(self):.1f} a row, density {100 * self.density:.3g}%"
        top = np.argsort(-self.counts, kind="stable")[:5]
        return head, [(self.items[code], self.counts[code]) for code in top], case_twins(self.items)

    def __repr__(self) -> str:
        head, top, note = self._summary()
        commonest = ", ".join(f"{item} ({count:,})" for item, count in top)
        return "\n".join(filter(None, [head, commonest and f"commonest: {commonest}", note]))

    def _repr_html_(self) -> str:
        head, top, note = self._summary()
        rows = [(str(item), f"{count:,}", f"{count / len(self):.1%}") for item, count in top]
        table = pd.DataFrame(rows, columns=["commonest items", "rows", "support"])
        html = table.to_html(index=False, border=0) if top else ""
        html += note and f"<p>{escape(note)}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(head)}</p>{html}</div>'
