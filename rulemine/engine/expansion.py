"""From closed sets back to all the frequent sets, without the data."""

import numpy as np
from numpy import ndarray

from rulemine.engine.lookup import least_subset_counts
from rulemine.engine.miner import mine
from rulemine.engine.threads import Crew
from rulemine.model.holders import Holders
from rulemine.model.itemsets import Itemsets
from rulemine.model.result import Origin
from rulemine.model.run import Run
from rulemine.model.sets import Sets
from rulemine.model.transactions import Transactions


def expand(closed: Sets, counts: ndarray, origin: Origin) -> Itemsets:
    """Every subset of a frequent closed set, with the count of its closure."""
    rows = Sets.chain([Sets.of([[]]), closed.take(np.flatnonzero(counts >= origin.min_count))])
    found = mine(Transactions.from_codes(rows.starts, rows.codes, range(len(origin.items))), min_count=1)
    sets = found.sets.recoded(np.array(found.origin.items, np.int32))
    return Itemsets(sets, counts[Holders(closed, counts, len(origin.items)).closures(sets)], origin, found.stats)


def with_subsets(itemsets: Itemsets) -> Itemsets:
    """Itemsets that count every subset of their own, or an error that says why these cannot."""
    sets, counts, origin = itemsets.sets, itemsets.counts, itemsets.origin
    if itemsets.target == "closed" and itemsets.complete:
        return expand(sets, counts, origin)
    if itemsets.target == "frequent":
        if least_subset_counts(Crew(Run("Rules"), None), sets, counts, origin.n_rows).all():
            return itemsets
        reason = "include= left out the subsets without those items. Mine without it and filter the rules"
    elif itemsets.target == "closed":
        reason = "closed sets give them only if none was left out by max_length, include or top_k"
    else:
        reason = f'target="{itemsets.target}" does not give them all. Mine the "frequent" or "closed" sets'
    raise ValueError(f"A rule's confidence and lift need the counts of subsets, and {reason}.")
