"""What all results share: where they came from, comparison and display."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.model.items import label, sort_key
from rulemine.model.stats import Stats

SHOWN = 20


@dataclass(frozen=True, eq=False)
class Origin:
    """The facts about the data and threshold that a result needs."""

    items: tuple[Hashable, ...]
    item_counts: ndarray
    n_rows: int
    min_count: int

    def label(self, codes: Iterable[int]) -> str:
        """A set of codes as people write it: `abc` or `{bread, milk}`."""
        return label(self.items, codes)

    def __str__(self) -> str:
        text = f"in at least {self.min_count:,} of {self.n_rows:,} rows"
        if (top := self.item_counts.max(initial=0)) < self.min_count:
            text += f"; no item is frequent, since the commonest has support {top}/{self.n_rows}"
        return text


class Result(ABC):
    """Arrays in a fixed order, which become Python sets only when asked."""

    origin: Origin
    counts: ndarray  #: for each row of `to_frame()`, the number of transactions that hold it
    stats: Stats

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The result as a table."""

    @abstractmethod
    def _title(self) -> str: ...

    @abstractmethod
    def _written(self, rows: ndarray) -> dict[str, Iterable]:
        """Some rows, by column, with their sets as text."""

    @abstractmethod
    def _arrays(self) -> list[ndarray]:
        """The arrays that define the result."""

    def __len__(self) -> int:
        return len(self.counts)

    def digest(self) -> str:
        """A fingerprint of the answer: the same whichever algorithm found it, given one item order."""
        digest = hashlib.sha256(repr((list(map(sort_key, self.origin.items)), self.origin.n_rows)).encode())
        for array in self._arrays():
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        mine, theirs = self._arrays(), other._arrays()
        same_data = (self.origin.items, self.origin.n_rows) == (other.origin.items, other.origin.n_rows)
        return same_data and len(mine) == len(theirs) and all(map(np.array_equal, mine, theirs))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the result, with nothing lost, for `rm.load`."""
        from rulemine.storage import save

        save(self, path)

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write `to_frame()` for a spreadsheet, with sets as `{bread, milk}`."""
        from rulemine.storage.exports import write_csv

        write_csv(self, path)

    def to_fimi(self, path: str | PathLike[str]) -> dict[int, Hashable]:
        """Write sets as `1 3 (count)`, and return the item that each number stands for."""
        from rulemine.storage.exports import write_text

        return write_text(self, path, spmf=False)

    def to_spmf(self, path: str | PathLike[str]) -> None:
        """Write sets or rules as SPMF does, under `@ITEM` lines that name the numbers."""
        from rulemine.storage.exports import write_text

        write_text(self, path, spmf=True)

    def preview(self, n: int = SHOWN) -> pd.DataFrame:
        """The first `n` rows for reading, with sets written as `abc` or `{bread, milk}`."""
        return pd.DataFrame(self._written(np.arange(min(n, len(self)))))

    def _shown(self) -> tuple[str, pd.DataFrame]:
        if len(self) <= SHOWN:
            return self._title(), self.preview()
        return f"{self._title()} (the first {SHOWN // 2}; .to_frame() has all)", self.preview(SHOWN // 2)

    def __repr__(self) -> str:
        title, table = self._shown()
        return f"{title}\n{table.to_string(index=False)}" if len(table) else title

    def _repr_html_(self) -> str:
        title, table = self._shown()
        html = table.to_html(index=False, border=0) if len(table) else ""
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{title}</p>{html}</div>'
