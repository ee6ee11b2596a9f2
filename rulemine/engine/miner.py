"""`rm.mine` and `rm.count`."""

import warnings
from bisect import bisect_left
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Unpack

import numpy as np

from rulemine.engine.query import Query
from rulemine.engine.threads import Crew
from rulemine.model.itemsets import Itemsets, in_order
from rulemine.model.run import Mining, Options
from rulemine.model.sets import Sets
from rulemine.model.thresholds import whole_number
from rulemine.model.transactions import Data


def mine(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    top_k: int | None = None,
    target: str = "frequent",
    max_length: int | None = None,
    include: Iterable[Hashable] = (),
    exclude: Iterable[Hashable] = (),
    threads: int | None = None,
    **options: Unpack[Options],
) -> Itemsets:
    """Itemsets, as fast as we know how.

    Parameters
    ----------
    data, min_support, min_count, **options
        As for `apriori`.
    top_k
        In place of a threshold: the k sets with the highest counts. Ties go to the shorter set, then by item order.
    target
        "frequent"; "closed" (no superset has the same count); "maximal" (no superset is frequent); or
        "generators" (no subset has the same count).
    max_length, include
        Keep only the sets of the target that have at most so many items, or that hold all these items. A closed
        or maximal set that is too long is left out, never cut short.
    exclude
        Mine as if the rows did not hold these items.
    threads
        By default, one for each core. The result and its order do not depend on it.

    Examples
    --------
    >>> mine([["a", "b"], ["a", "b"], ["a"], ["c"]], min_count=2, target="closed")
    2 closed itemsets in at least 2 of 4 rows
    itemset  count  support
          a      3     0.75
         ab      2     0.50
    """
    if top_k is not None and (min_support is not None or min_count is not None):
        raise ValueError("Give top_k in place of min_support or min_count, not with them.")
    run = Mining("rm.mine", data, min_support, min_count if top_k is None else 1, **options)
    query = Query(Crew(run, threads), run.db, target, max_length, include, exclude)
    if top_k is not None:
        return top(run, query, whole_number("top_k", top_k), target)
    n, listing = query.answer(run.min_count, run.max_results)
    run.expect(n, "itemsets" if target == "frequent" else "sets")
    if not n and max_length and target in ("closed", "maximal") and query.counts.max(initial=0) >= run.min_count:
        warnings.warn(f"Every {target} set has over {max_length} items, so max_length left out all.", stacklevel=2)
    complete = max_length is None and not len(query.include)
    return Itemsets.unlisted(n, listing, origin=run.origin, stats=run.finish(), target=target, complete=complete)


def count(
    data: Data,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    target: str = "frequent",
    max_length: int | None = None,
    include: Iterable[Hashable] = (),
    exclude: Iterable[Hashable] = (),
    threads: int | None = None,
    **options: Unpack[Options],
) -> int:
    """How many sets `mine` would find. None is kept, so there is no cap; but generators are, while it runs.

    >>> count([range(40)], min_count=1)
    1099511627775
    """
    run = Mining("rm.count", data, min_support, min_count, **options)
    query = Query(Crew(run, threads), run.db, target, max_length, include, exclude)
    n = query.answer(run.min_count, limit := options.get("max_results"), keep=False).n
    if limit is not None:
        run.expect(n, "sets")
    return n


def top(run: Mining, query: Query, k: int, target: str) -> Itemsets:
    """Find the count of the k-th set by counting; then mine above it, and just enough of the ties at it."""
    if target == "maximal":
        raise ValueError("Which sets are maximal depends on the threshold, so top_k cannot stand in for one.")
    run.expect(k, "sets")
    longest = int(run.db.rows.sizes.max())

    def enough(min_count: int, max_length: int = longest) -> bool:
        return query.answer(min_count, k - 1, keep=False, max_length=max_length).n >= k

    shortest = max(len(query.include), 1)
    high = low = int(query.counts.max(initial=1))
    while low > 1 and not enough(low):
        high, low = low, low * 3 // 4
    floor = low + max(bisect_left(range(low, high + 1), True, key=lambda t: not enough(t)) - 1, 0)
    length = shortest + bisect_left(range(shortest, longest), True, key=lambda size: enough(floor, size))
    above, above_counts = query.answer(floor + 1, None).listing()
    near = query.answer(floor, run.max_results, max_length=length)
    run.expect(near.n, "sets")
    sets, counts = in_order(*near.listing())
    ties = np.flatnonzero(counts == floor)[: k - len(above)]
    best = in_order(Sets.chain([above, sets.take(ties)]), np.concatenate([above_counts, counts[ties]]))
    return Itemsets(*best, replace(run.origin, min_count=floor), run.finish(), target, complete=False)
