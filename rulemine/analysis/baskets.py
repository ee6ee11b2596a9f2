"""Taking rules to baskets: which rows hold a set, how rules fare on new rows, what to suggest."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from rulemine.analysis.selection import overlap
from rulemine.analysis.significance import corrected, fisher
from rulemine.model.items import codes_of
from rulemine.model.limits import check_memory
from rulemine.model.measures import measure
from rulemine.model.progress import slices
from rulemine.model.rules import Rules
from rulemine.model.sets import Sets
from rulemine.model.thresholds import _number, whole_number
from rulemine.model.transactions import Data, Transactions


def rows_with(data: Data, itemset: Any) -> ndarray:
    """The numbers of the rows that hold every item of `itemset`.

    >>> rows_with([["tea", "milk"], ["tea"], ["milk", "tea", "jam"]], {"tea", "milk"})
    array([0, 2])
    """
    db = Transactions(data)
    codes = codes_of(db.items, itemset)
    return np.flatnonzero(db.rows.only(np.isin(np.arange(len(db.items)), codes)).sizes == len(codes))


def split(data: Data, *, held_out: float = 0.3, seed: int = 0) -> tuple[Transactions, Transactions]:
    """The rows, shuffled and cut in two: those to mine, and the fraction `held_out` to evaluate on."""
    db = Transactions(data)
    if not 0 < _number("held_out", held_out) < 1 or not 0 < (cut := round(len(db) * held_out)) < len(db):
        raise ValueError(f"held_out must be a fraction that leaves some of the {len(db):,} rows on each side.")
    rows = db.rows.take(np.random.default_rng(seed).permutation(len(db)))
    shuffled = Transactions.from_codes(rows.starts, rows.codes, db.items, db.name)
    return shuffled[cut:], shuffled[:cut]


def count_in(db: Transactions, sets: Sets, items: Sequence[Hashable]) -> ndarray:
    """How many rows of `db` hold each set, whose codes are positions in `items`."""
    used, bit_row = np.unique(sets.codes, return_inverse=True)
    row_of = {items[code]: row for row, code in enumerate(used.tolist())}
    entry_row = np.array([row_of.get(item, -1) for item in db.items], int)[db.rows.codes]
    owners, n_words = db.rows.owners[entry_row >= 0], len(db) // 64 + 1
    check_memory(8 * len(used) * n_words, "The index of the rows")
    bits = np.zeros((len(used), n_words), np.int64)
    np.add.at(bits.reshape(-1), entry_row[entry_row >= 0] * n_words + owners // 64, 1 << owners % 64)
    counts, sizes = np.full(len(sets), len(db)), sets.sizes
    for start, stop in slices(len(sets), "Counting sets", most=100_000 // n_words + 1):
        some = start + np.flatnonzero(sizes[start:stop])
        held = np.full((len(some), n_words), -1)
        for place in range(sizes[start:stop].max()):  # a short set repeats its last item
            held &= bits[bit_row[sets.starts[some] + np.minimum(place, sizes[some] - 1)]]
        counts[some] = np.bitwise_count(held.view(np.uint64)).sum(axis=1)
    return counts


def evaluate(rules: Rules, held_out: Data) -> Rules:
    """See `Rules.evaluate`. A rule that no basket matches has NaN for confidence and lift."""
    db, items = Transactions(held_out), rules.origin.items
    if set(items).isdisjoint(db.items):
        raise ValueError(
            f"The held-out baskets share no item with the mined ones: they have {list(db.items[:3])}, "
            f"and the rules have {list(items[:3])}."
        )
    sides = [side.compact() for side in (rules.whole, rules.antecedent, rules.consequent())]
    both, left, right = (count_in(db, side.table, items)[side.rows] for side in sides)
    return rules.with_columns(
        held_out_matches=left,
        held_out_count=both,
        held_out_confidence=measure("confidence", both, left, right, len(db)),
        held_out_lift=measure("lift", both, left, right, len(db)),
        held_out_p_holm=corrected(fisher(both, left, right, len(db)), len(rules))[0],
    )


def recommend(rules: Rules, basket: Iterable[Hashable], n: int, by: str) -> pd.DataFrame:
    """See `Rules.recommend`. Ties go to the larger count; items that the data never had match nothing."""
    if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
        raise TypeError(f"A basket is a list or set of items: write [{basket!r}].")
    items, held = rules.origin.items, set(basket)
    codes = [code for code, item in enumerate(items) if item in held]
    fired = rules[overlap(rules.antecedent, codes) == rules.measure("antecedent_length")]
    fired = fired.sort("count").sort(by, ascending=by.removeprefix("held_out_").startswith("p_"))
    offered = fired.consequent().sets().only(~np.isin(np.arange(len(items)), codes))
    first = np.sort(np.unique(offered.codes, return_index=True)[1])[: whole_number("n", n)]
    cited = fired[offered.owners[first]]
    values = {name: cited.measure(name) for name in (by, "confidence", "lift", "count")}
    suggested = pd.Series([items[code] for code in offered.codes[first]], dtype=object)
    return pd.DataFrame({"item": suggested, "rule": pd.Series(cited.labels(), dtype=str), **values})
