"""The definition of a frequent itemset, run as it stands. Slow, and hard to get wrong."""

from itertools import combinations

import numpy as np

from rulemine.model.itemsets import Itemsets
from rulemine.model.limits import LimitExceeded
from rulemine.model.run import Mining
from rulemine.model.sets import Sets
from rulemine.model.transactions import Data

MAX_TESTS = 100_000_000


def brute_force(data: Data, *, min_support: float | None = None, min_count: int | None = None) -> Itemsets:
    """Count every set of items in every row. Refuses more than 100 million such tests.

    >>> len(brute_force([["a", "b"], ["a"]], min_count=1))
    3
    """
    run = Mining("Brute force", data, min_support, min_count)
    n_items, n_rows = len(run.db.items), len(run.db)
    if 2**n_items * max(n_rows, 20) > MAX_TESTS:
        raise LimitExceeded(f"Brute force would test 2^{n_items} sets on {n_rows:,} rows. Use rm.fpgrowth.")
    rows = [set(run.db.rows[t].tolist()) for t in range(n_rows)]
    frequent = {}
    for size in range(1, n_items + 1):
        for itemset in combinations(range(n_items), size):
            count = sum(row.issuperset(itemset) for row in rows)
            run.stats.add_candidates(size, 1)
            run.stats.scans += 1
            if count >= run.min_count:
                frequent[itemset] = count
    return Itemsets(Sets.of(frequent), np.array(list(frequent.values()), np.int64), run.origin, run.finish())
