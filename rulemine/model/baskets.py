"""Python collections of items, as arrays of codes."""

import marshal
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, count
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.sets import offsets

RECORD, INT_TAG, ROW_TAGS = np.dtype([("tag", "u1"), ("number", "<i4")]), ord("i"), (ord("["), ord("("))


def encode_baskets(baskets: Any) -> tuple[ndarray, ndarray, Sequence[Hashable]]:
    """(starts, codes, items): basket i holds `items[c]` for each c of `codes[starts[i]:starts[i + 1]]`."""
    if isinstance(baskets, str | bytes | PathLike):
        raise TypeError(f"Expected baskets, not the text or path {baskets!r:.60}. To read a file, use rm.read.")
    if isinstance(baskets, Mapping):
        raise TypeError("Expected baskets, not a dict. If its values are the baskets, pass its .values().")
    if not isinstance(baskets, Iterable):
        raise TypeError(f"Expected a list of baskets, not {type(baskets).__name__}.")
    rows = list(baskets)
    if not set(map(type, rows)) <= {list, tuple, set, frozenset}:
        rows = [_basket(row, number) for number, row in enumerate(rows)]
    starts = offsets(np.fromiter(map(len, rows), int, len(rows)))
    if (numbers := _integers(rows, starts)) is not None:
        return starts, *encode_numbers(numbers)
    code_of: dict[Hashable, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(map(code_of.__getitem__, chain.from_iterable(rows)), np.int32, starts[-1])
    except TypeError as error:
        raise TypeError(f"An item must be hashable, like a string, a number or a tuple: {error}.") from None
    return starts, codes, list(code_of)


def encode_numbers(numbers: ndarray) -> tuple[ndarray, Sequence[Hashable]]:
    """Codes and items for some integers. Small ones are their own codes."""
    if numbers.min(initial=0) >= 0 and (top := numbers.max(initial=0)) <= len(numbers):
        return numbers, range(top + 1)
    codes, items = pd.factorize(numbers)
    return codes, items.tolist()


def _integers(rows: list[Any], starts: ndarray) -> ndarray | None:
    """The items, if the rows are lists or tuples of nothing but 32-bit ints.

    `marshal` copies those out four times faster than any loop: each list and each int is a tag and four bytes.
    """
    if not starts[-1] or not isinstance(rows[0], list | tuple) or type(next(chain.from_iterable(rows))) is not int:
        return None
    try:
        records = np.frombuffer(marshal.dumps(rows, 2), RECORD)[1:]
    except ValueError:
        return None
    numbers = np.empty(starts[-1], np.int32)
    return numbers if len(records) == len(numbers) + len(rows) and _unpack(records, starts, numbers) else None


@inner
def _unpack(records: ndarray, starts: ndarray, numbers: ndarray) -> bool:
    """Copy the numbers, passing over the record that opens each row. Returns whether all were tagged as ints."""
    odd = 0
    for row in range(len(starts) - 1):
        for j in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            record = records[j + np.uint64(row + 1)]
            numbers[j] = record.number
            odd |= record.tag ^ INT_TAG
        odd |= records[starts[row] + row].tag not in ROW_TAGS
    return not odd


def _basket(row: Any, number: int) -> list[Hashable]:
    if isinstance(row, str | bytes):
        raise TypeError(f"Basket {number} is {row!r:.60}, and a string is not a basket. Make it a list of items.")
    if isinstance(row, Mapping) or not isinstance(row, Iterable):
        raise TypeError(f"Basket {number} is {row!r:.60}, which is not a list or set of items.")
    return list(row)
