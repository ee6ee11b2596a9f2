"""Text for other tools: CSV for spreadsheets, and the FIMI and SPMF formats."""

import gzip
import json
import re
from codecs import BOM_UTF8
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from os import PathLike
from typing import cast

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from rulemine.model.classes import Classes
from rulemine.model.itemsets import Itemsets
from rulemine.model.result import Result
from rulemine.model.rules import Rules
from rulemine.model.sets import Sets
from rulemine.model.transactions import Transactions
from rulemine.storage.files import replacing


def write_csv(result: Result, path: str | PathLike[str]) -> None:
    """`to_frame()`, with each set in braces: no spreadsheet takes that for a formula, a number or a date."""
    items, frame = result.origin.items, result.to_frame()
    code_of, names = {item: code for code, item in enumerate(items)}, [_quoted(str(item)) for item in items]

    @cache
    def written(cell: frozenset | tuple) -> str:
        if isinstance(cell, tuple):
            return " ".join(map(written, cell))
        return "{" + ", ".join(names[code] for code in sorted(map(code_of.__getitem__, cell))) + "}"

    for name in frame.columns[frame.dtypes.eq(object)]:
        frame[name] = list(map(written, frame[name]))
    with replacing(path) as draft, open(draft, "wb") as file:
        file.write(BOM_UTF8)  # tells Excel the encoding
        arrow_csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), file)


def write_text(data: Transactions | Result, path: str | PathLike[str], spmf: bool) -> dict[int, Hashable]:
    """Write baskets, sets or rules as item numbers, and return the item that each number stands for."""
    items = data.items if isinstance(data, Transactions) else data.origin.items
    own = all(type(item) is int and item >= 0 for item in items)
    numbers: Sequence = items if own else range(1, len(items) + 1)
    lines = _lines(data, numbers, spmf)
    if spmf and not own:
        if any("\n" in str(item) or "\r" in str(item) for item in items) or len(set(map(str, items))) < len(items):
            raise ValueError("SPMF needs a different name for each item, on one line. Use to_fimi.")
        lines = chain(["@CONVERTED_FROM_TEXT"], (f"@ITEM={n}={item}" for n, item in enumerate(items, 1)), lines)
    with replacing(path) as draft:
        opener = gzip.open if draft.suffix.lower() == ".gz" else open
        with opener(draft, "wt", encoding="utf-8", newline="\n") as file:
            file.writelines(line + "\n" for line in lines)
    return dict(zip(numbers, items, strict=True))


def _lines(data: Transactions | Result, numbers: Sequence[int], spmf: bool) -> Iterable[str]:
    if isinstance(data, Transactions):
        return _numbered(data.rows, numbers)
    if isinstance(data, Rules):
        if not spmf:
            raise TypeError("FIMI has no format for rules. Use to_spmf or to_csv.")
        sides = data.sides(lambda sets: _numbered(sets, numbers))
        line = "{} ==> {} #SUP: {} #CONF: {}"
        return map(line.format, *sides, data.counts.tolist(), data.measure("confidence").tolist())
    sets = data.sets if isinstance(data, Itemsets) else cast(Classes, data).closed
    return map(("{} #SUP: {}" if spmf else "{} ({})").format, _numbered(sets, numbers), data.counts.tolist())


def _numbered(sets: Sets, numbers: Sequence[int]) -> Iterator[str]:
    """Each set as rising numbers."""
    flat = np.array(numbers, object)[sets.codes].tolist()
    return (" ".join(map(str, sorted(flat[a:b]))) for a, b in pairwise(sets.starts.tolist()))


def _quoted(name: str) -> str:
    """A name in quotes, if it could be taken for several or for a formula."""
    return json.dumps(name, ensure_ascii=False) if re.search(r'[,;{}"\x00-\x1f]|^[=+@\s-]|\s$|^$', name) else name
