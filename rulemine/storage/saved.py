"""The saved format: a ZIP of one JSON header and NumPy arrays. docs/data.md describes it."""

import json
import zlib
from collections.abc import Callable, Hashable
from dataclasses import asdict
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.algorithms.prince.gen_bgrs import approximate_basis, exact_basis
from rulemine.algorithms.rules import find_without, tree_of
from rulemine.model.classes import Classes
from rulemine.model.itemsets import Itemsets
from rulemine.model.lattice import Lattice
from rulemine.model.result import Origin, Result
from rulemine.model.rules import Rules, Side
from rulemine.model.run import Run
from rulemine.model.sets import Sets
from rulemine.model.stats import Stats
from rulemine.storage.files import replacing

VERSION = 1
SIDES = ("antecedent", "whole", "consequent")
AS_TEXT: dict[type, Callable[[str], Hashable]] = {
    float: float,
    Decimal: Decimal,
    date: date.fromisoformat,
    datetime: datetime.fromisoformat,
    pd.Timestamp: pd.Timestamp,
}
DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, ArithmeticError, RuntimeError, OSError)


def save(result: Result, path: str | PathLike[str]) -> None:
    """Write a result so that `load` gives it back. A file already there is replaced only on success."""
    facts, parts = _parts(result)
    origin = result.origin
    header = {"format": "rulemine", "version": VERSION, "items": list(map(_to_json, origin.items))}
    header |= {"n_rows": origin.n_rows, "min_count": origin.min_count, "stats": asdict(result.stats), **facts}
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", json.dumps(header, default=lambda number: number.item()))
        for name, part in {"item_counts": origin.item_counts, **parts}.items():
            arrays = {".starts": part.starts, ".codes": part.codes} if isinstance(part, Sets) else {"": part}
            for ending, array in arrays.items():
                with archive.open(f"{name}{ending}.npy", "w", force_zip64=True) as file:
                    np.save(file, array, allow_pickle=False)


def load(path: str | PathLike[str]) -> Any:
    """The `Itemsets`, `Classes`, `Lattice` or `Rules` that `result.save(path)` wrote."""
    with Path(path).expanduser().open("rb") as file:
        try:
            archive = ZipFile(file)
            header = json.loads(archive.read("header.json"))
            _need(header["format"] == "rulemine" and header["version"] >= 1, "the header")
            if header["version"] <= VERSION:
                return _Saved(archive, header).result()
        except DAMAGE as error:
            raise ValueError(
                f"{path} is damaged, or is not a saved result ({error}). For a file of baskets, use rm.read."
            ) from None
    raise ValueError(f"{path} is in version {header['version']} of the format, newer than {VERSION}. Upgrade rulemine.")


def _parts(result: Result) -> tuple[dict[str, Any], dict[str, Sets | ndarray]]:
    """What a kind of result adds to the header, and its arrays."""
    parts: dict[str, Sets | ndarray] = {"counts": result.counts}
    if isinstance(result, Itemsets):
        facts = {"kind": "Itemsets", "target": result.target, "complete": result.complete}
        return facts, parts | {"sets": result.sets}
    if isinstance(result, Classes):
        parts |= {"closed": result.closed, "generators": result.generators, "class_of": result.class_of}
        if isinstance(result, Lattice):
            return {"kind": "Lattice", "min_confidence": result.min_confidence}, parts | {"edges": result.edges}
        return {"kind": "Classes"}, parts
    assert isinstance(result, Rules)
    parts = {f"column.{i}": values for i, values in enumerate(result.columns.values())}
    sides = result.antecedent.compact(), result.whole, result.consequent().compact()
    for name, side in zip(SIDES, sides, strict=True):
        parts |= {name: side.table, f"{name}.counts": side.table_counts, f"{name}.rows": side.rows}
    return {"kind": "Rules", "columns": list(result.columns), "n_mined": result.n_mined}, parts


class _Saved:
    """An open file. Kernels do not check their indices, so every array is checked here before it is used."""

    def __init__(self, archive: ZipFile, header: dict[str, Any]) -> None:
        self.archive, self.header, self.stats = archive, header, Stats(**header["stats"])
        self.stats.candidates_by_size = {int(k): n for k, n in dict(self.stats.candidates_by_size).items()}
        items, n_rows = tuple(map(_from_json, header["items"])), int(header["n_rows"])
        _need(len(set(items)) == len(items), "items")
        counts = self.integers("item_counts", 0, n_rows + 1, len(items))
        self.origin = Origin(items, counts, n_rows, int(header["min_count"]))

    def result(self) -> Result:
        kinds = {"Itemsets": self.itemsets, "Classes": self.classes, "Lattice": self.lattice, "Rules": self.rules}
        return kinds[self.header["kind"]]()

    def itemsets(self) -> Itemsets:
        sets, facts = self.sets("sets"), {name: self.header[name] for name in ("target", "complete")}
        _need(sets.sizes.all() and (np.diff(sets.sizes) >= 0).all(), "the order of the sets")
        _need(facts != {"target": "frequent", "complete": True} or _has_subsets(sets), "the subsets")
        return Itemsets(sets, self.counts("counts", sets), self.origin, self.stats, **facts)

    def classes(self) -> Classes:
        closed, generators = self.sets("closed"), self.sets("generators")
        class_of = self.integers("class_of", 0, len(closed), len(generators))
        _need(len(closed) and np.bincount(class_of, minlength=len(closed)).all(), "class_of")
        _need(_within(generators, closed.take(class_of)), "generators")
        return Classes(closed, self.counts("counts", closed), generators, class_of, self.origin, self.stats)

    def lattice(self) -> Lattice:
        classes, run = self.classes(), Run("Loading", max_results=None, progress=False)
        edges = self.integers("edges", 0, len(classes), ndim=2)
        lower, upper = edges.T
        _need((lower < upper).all() and (np.diff(lower) >= 0).all(), "the order of the edges")
        _need(_within(classes.closed.take(lower), classes.closed.take(upper)), "edges")
        lattice = Lattice(**vars(classes), edges=edges, min_confidence=float(self.header["min_confidence"]))
        lattice.exact = exact_basis(run, lattice)
        lattice.approximate = approximate_basis(run, lattice, lattice.min_confidence, reduced=True)
        lattice.exact.stats = lattice.approximate.stats = self.stats
        return lattice

    def rules(self) -> Rules:
        left, whole, right = map(self.side, SIDES)
        _need(len(left.rows) == len(whole.rows) == len(right.rows), "the number of rules")
        _need(_within(left.sets(), wholes := whole.sets()), "antecedent")
        rest, consequents = wholes.minus(left.sets()), right.sets()
        _need(np.array_equal(rest.starts, consequents.starts) and (rest.codes == consequents.codes).all(), "consequent")
        columns = {name: self.array(f"column.{i}") for i, name in enumerate(self.header["columns"])}
        _need(all(c.shape == left.rows.shape and c.dtype.kind in "biuf" for c in columns.values()), "columns")
        return Rules(left, whole, right, self.origin, self.stats, columns, int(self.header["n_mined"]))

    def side(self, name: str) -> Side:
        table = self.sets(name)
        return Side(table, self.counts(f"{name}.counts", table), self.integers(f"{name}.rows", 0, len(table)))

    def sets(self, name: str) -> Sets:
        codes = self.integers(f"{name}.codes", 0, len(self.origin.items)).astype(np.int32)
        sets = Sets(self.integers(f"{name}.starts", 0, len(codes) + 1), codes)
        _need(sets.starts[0] == 0 and sets.starts[-1] == len(codes) and (sets.sizes >= 0).all(), f"{name}.starts")
        _need((np.diff(_keys(sets)) > 0).all(), f"{name}.codes")
        return sets

    def counts(self, name: str, sets: Sets) -> ndarray:
        return self.integers(name, 1, self.origin.n_rows + 1, len(sets))

    def integers(self, name: str, low: int, stop: int, length: int | None = None, ndim: int = 1) -> ndarray:
        array = self.array(name)
        _need(array.dtype.kind in "iu" and array.ndim == ndim and length in (None, len(array)), name)
        _need(not array.size or low <= array.min() and array.max() < stop, name)
        return np.ascontiguousarray(array, np.int64)

    def array(self, name: str) -> ndarray:
        return np.lib.format.read_array(BytesIO(self.archive.read(f"{name}.npy")), allow_pickle=False)


def _need(sound: Any, what: str) -> None:
    if not sound:
        raise ValueError(f"it fails the check of {what}")


def _keys(sets: Sets) -> ndarray:
    return sets.owners << 32 | sets.codes


def _within(parts: Sets, wholes: Sets) -> bool:
    """Whether each set is inside the whole of the same number."""
    keys, wanted = np.append(_keys(wholes), -1), _keys(parts)
    return bool((keys[np.searchsorted(keys[:-1], wanted)] == wanted).all())


def _has_subsets(sets: Sets) -> bool:
    """Whether every subset of each set is there too, in its place: rule generation looks them up unchecked."""
    find, numbers = partial(find_without, tree_of(sets), sets.starts, sets.codes), np.arange(len(sets))
    if (find(numbers, np.empty((len(sets), 0), np.int32)) != numbers).any():
        return False
    several = np.repeat(sets.sizes > 1, sets.sizes)
    return bool((find(sets.owners[several], sets.codes[several].reshape(-1, 1)) >= 0).all())


def _to_json(item: Any) -> Any:
    """Text, integers and booleans as they are; any other item as `{type: value}`."""
    item = item.item() if isinstance(item, np.number | np.str_ | np.bool_) else item
    kind = type(item)
    if item is None or kind in (str, int, bool):
        return item
    if kind in (tuple, frozenset):
        return {kind.__name__: list(map(_to_json, item))}
    if kind in AS_TEXT or kind is bytes:
        return {kind.__name__: item.hex() if kind is bytes else str(item)}
    raise TypeError(
        f"Item {item!r:.60} is a {kind.__name__}, which cannot be saved. Use text, numbers, bytes, dates, or tuples "
        "or frozensets of those. .to_csv() writes any item as text."
    )


def _from_json(item: Any) -> Hashable:
    if not isinstance(item, dict):
        return item
    [(kind, value)] = item.items()
    if kind in ("tuple", "frozenset"):
        return (tuple if kind == "tuple" else frozenset)(map(_from_json, value))
    return ({"bytes": bytes.fromhex} | {t.__name__: parse for t, parse in AS_TEXT.items()})[kind](value)
