"""Rules for given consequents, found without listing the others."""

from typing import Any

import numpy as np

from rulemine.analysis.baskets import count_in
from rulemine.engine import mine
from rulemine.model.items import codes_of
from rulemine.model.rules import Rules, Side
from rulemine.model.sets import Sets
from rulemine.model.thresholds import confidence_threshold
from rulemine.model.transactions import Data, Transactions


def rules_for(data: Data, consequents: Any, *, min_confidence: float, **options: Any) -> Rules:
    """The rules X → Y for each Y of `consequents`: an item, a set of items together, or a list of those.

    Only sets that hold Y are mined, but supports are over all the rows. The `options` go to `rm.mine`:
    `min_support` or `min_count`, and if wanted `max_length` (of X and Y together) and `exclude`.

    >>> rules_for([["a", "b"], ["a", "b"], ["a"], ["c"]], "b", min_count=1, min_confidence=0.5)
    1 rule in at least 1 of 4 rows
     rule  count  confidence  lift
    a → b      2       0.667 1.333
    """
    db = Transactions(data, item_order=options.pop("item_order", None))
    min_confidence = confidence_threshold(min_confidence)
    listed = consequents if isinstance(consequents, list) else [consequents]
    heads = Sets.of(codes_of(db.items, wanted) for wanted in listed).distinct()[0]
    if not len(heads) or not heads.sizes.all():
        raise ValueError("Name at least one item for each consequent.")
    if "top_k" in options:
        raise TypeError("rules_for takes min_support or min_count. For the best k, use .sort(...).head(k).")
    found = [mine(db, include=[db.items[code] for code in heads[h]], **options) for h in range(len(heads))]
    wholes, counts = Sets.chain([part.sets for part in found]), np.concatenate([part.counts for part in found])
    head = np.repeat(np.arange(len(heads)), [len(part) for part in found])
    bodies, rows = wholes.minus(heads.take(head)), np.arange(len(head))
    left, right = Side(bodies, count_in(db, bodies, db.items), rows), Side(heads, count_in(db, heads, db.items), head)
    keep = (bodies.sizes > 0) & (counts / left.table_counts >= min_confidence)
    return Rules(left.take(keep), Side(wholes, counts, rows[keep]), right.take(keep), found[0].origin, found[0].stats)
