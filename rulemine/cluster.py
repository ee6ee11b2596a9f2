"""Count Distribution (Agrawal and Shafer, "Parallel mining of association rules", IEEE TKDE 1996), on Dask."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from numbers import Number
from typing import Any, Unpack
from zlib import crc32

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.model import frames
from rulemine.model.columns import distinct, find, listed
from rulemine.model.itemsets import Itemsets
from rulemine.model.result import Origin
from rulemine.model.run import Mining, Options, Run
from rulemine.model.thresholds import support_threshold
from rulemine.model.transactions import Transactions
from rulemine.structures.counting import count, frequent
from rulemine.structures.levels import Level, apriori_gen, flatten
from rulemine.structures.rows import Rows

try:
    import dask
    import distributed  # noqa: F401
    from dask.bag import Bag, from_delayed
    from dask.sizeof import sizeof
except ImportError as error:
    raise ImportError(
        'Working on a cluster needs Dask, the extra "cluster": pip install "dask[distributed]"'
    ) from error

NAME = "Count Distribution"
BUCKET = "rulemine bucket"
PSEUDOCODE = """\
1  each partition counts its items; add the counts
2  F₁ = the items with count ≥ minsup
3  for k = 2, 3, … while Fₖ₋₁ ≠ ∅
4      Cₖ = apriori-gen(Fₖ₋₁)
5      each partition counts Cₖ in its own transactions
6      add the partitions' counts
7      Fₖ = the sets of Cₖ with count ≥ minsup
8  return F₁ ∪ F₂ ∪ …"""

# Dask moves partitions to disk when memory runs short, if it knows their size.
sizeof.register(Transactions, lambda db: sizeof([db.rows.starts, db.rows.codes, db.counts, db.items]))
sizeof.register(Rows, lambda rows: sizeof(rows.arrays))


def count_distribution(
    data: Any,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    basket: Hashable | list[Hashable] | None = None,
    item: Hashable | None = None,
    **options: Unpack[Options],
) -> Itemsets:
    """The frequent itemsets of data that stays on Dask's workers: Apriori, with each scan summed over partitions.

    It runs on the current `distributed.Client`, or without one on threads of this process.

    Parameters
    ----------
    data
        A Dask bag of baskets, or a Dask DataFrame with an item a row.
    basket, item
        The DataFrame's columns, as for `Transactions.from_frame`. A basket's rows may lie in any partitions.
    min_support, min_count, **options
        As for `apriori`.

    Examples
    --------
    >>> bag = dask.bag.from_sequence([["a", "b"], ["a", "b", "c"], ["a"]], npartitions=2)
    >>> count_distribution(bag, min_count=2)
    3 itemsets in at least 2 of 3 rows
    itemset  count  support
          a      3   1.0000
          b      2   0.6667
         ab      2   0.6667
    """
    run = Partitioned(encoded(data, basket, item), min_support, min_count, **options)  # 1
    levels = [frequent(run, run.items)]  # 2
    while len(levels[-1]):  # 3
        candidates = apriori_gen(run, levels[-1])  # 4
        run.count(candidates)  # 5, 6
        levels.append(frequent(run, candidates))  # 7
    return Itemsets(*flatten(levels), run.origin, run.finish())  # 8


class Partitioned(Mining):
    """A run whose rows are on the workers. Making one is the first scan, which counts the rows and the items."""

    def __init__(
        self,
        parts: Bag,
        min_support: float | None,
        min_count: int | None,
        item_order: Iterable[Hashable] | None = None,
        **controls: Any,
    ) -> None:
        Run.__init__(self, NAME, **controls)
        support_threshold(min_support, min_count, 1)  # a mistake should not cost a scan
        self.scheduler = dask.base.get_scheduler() or "threads"  # a bag's own default copies it at every step
        parts = parts.persist(scheduler=self.scheduler)
        n_rows, totals = parts.map(_item_counts).fold(_merged).compute(scheduler=self.scheduler)
        if not n_rows:
            raise ValueError("There are no transactions to mine.")
        items = Transactions([list(totals)], item_order=item_order).items
        self.items = replace(Level.single_items(len(items)), counts=np.array([totals[x] for x in items], np.int64))
        self.min_count = support_threshold(min_support, min_count, n_rows)
        self.origin = Origin(items, self.items.counts, n_rows, self.min_count)
        self.stats.scans = 1
        self.stats.add_candidates(1, len(items))
        code_of = {x: code for code, x in enumerate(items) if totals[x] >= self.min_count}
        self.rows = parts.map(_reduced, _shared(code_of), len(items)).persist(scheduler=self.scheduler)

    def count(self, candidates: Level) -> None:
        """Send the candidates to every partition. The workers add up the counts, and only the sum comes back."""
        self.stats.add_candidates(candidates.size, len(candidates))
        if len(candidates):
            self.stats.scans += 1
            counts = self.rows.map(count_partition, _shared(candidates.sets)).fold(np.add)
            candidates.counts[:] = counts.compute(scheduler=self.scheduler)


def count_partition(rows: Rows, sets: ndarray) -> ndarray:
    """On a worker: Apriori's own scan, of one partition."""
    every_item = range(max(sets.max(), rows.sets.codes.max(initial=0)) + 1)
    candidates = Level.of(sets, subsets=np.empty(0))
    count(Mining(NAME, [every_item], None, 1, progress=False), candidates, rows)
    return candidates.counts


def encoded(data: Any, basket: Hashable | list[Hashable] | None, item: Hashable | None) -> Bag:
    """A bag with one `Transactions` in each partition, and each basket whole in one of them."""
    if isinstance(data, Bag):
        if basket is not None or item is not None:
            raise ValueError("basket= and item= name the columns of a DataFrame; a bag holds whole baskets.")
        return data.map_partitions(lambda baskets: [Transactions(list(baskets))])
    if not (dask.is_dask_collection(data) and hasattr(data, "columns")):
        raise TypeError(
            f"Expected a Dask bag or DataFrame, not {type(data).__name__}. For data in memory, use rm.mine."
        )
    if data.index.name is not None and data.index.name not in data.columns:
        data = data.reset_index()
    columns = frames.Columns(basket=basket, item=item)
    frames.encode(pd.DataFrame(columns=data.columns), "long", columns)  # refuses a wrong choice of columns
    *keys, item = (find(data.columns, name) for name in [*listed(basket), item])
    whole = data[[*keys, item]].map_partitions(_bucketed, keys).shuffle(BUCKET, ignore_index=True)
    encode = dask.delayed(lambda part: [Transactions.from_codes(*frames.encode(part, "long", columns))])
    return from_delayed(dask.persist(*map(encode, whole.to_delayed())))  # a bag's optimiser breaks a frame's graph


def _bucketed(lines: pd.DataFrame, keys: list[Hashable]) -> pd.DataFrame:
    """With a hash of each line's basket, the same on any worker. Dask's would part "7" from " 7", or 7 from 7.0."""
    buckets = np.zeros(len(lines), np.int64)
    for key in keys:
        codes, values = distinct(lines[key])
        hashes = [hash(v) if isinstance(v, Number) else crc32(ascii(v).encode()) for v in values]
        buckets = 31 * buckets + np.array(hashes, np.int64)[codes]
    return lines.assign(**{BUCKET: buckets})


def _item_counts(db: Transactions) -> tuple[int, Counter]:
    return len(db), Counter(dict(zip(db.items, db.counts.tolist(), strict=True)))


def _merged(a: tuple[int, Counter], b: tuple[int, Counter]) -> tuple[int, Counter]:
    return a[0] + b[0], a[1] + b[1]


def _reduced(db: Transactions, code_of: dict[Hashable, int], n_items: int) -> Rows:
    """A partition's frequent items, under the codes that all partitions share, with equal rows merged."""
    sets = db.rows.recoded(np.array([code_of.get(x, -1) for x in db.items], np.int32))
    return Rows(sets, np.ones(len(db), np.int64), row_of=np.empty(0, int)).reduced(np.ones(n_items, bool))


def _shared(value: Any) -> Any:
    """A value that travels once to each worker. It is wrapped, or Dask might take a tuple in it for a task."""
    return dask.delayed(lambda: value)()
