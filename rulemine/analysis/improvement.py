"""Improvement: a rule's confidence less that of its best simplification (Bayardo, Agrawal and Gunopulos, 1999)."""

import numpy as np
from numpy import ndarray

from rulemine.analysis.baskets import count_in
from rulemine.model.limits import check_memory
from rulemine.model.rules import Rules
from rulemine.model.sets import Sets, offsets
from rulemine.model.transactions import Data, Transactions


def improving(rules: Rules, data: Data) -> Rules:
    """See `Rules.improving`. The simplest rule of all is ∅ → Y, whose confidence is the support of Y."""
    db, origin = Transactions(data, item_order=rules.origin.items), rules.origin
    if (len(db), db.items, db.counts.tolist()) != (origin.n_rows, origin.items, origin.item_counts.tolist()):
        raise ValueError("improving needs the data that was mined. For other baskets, use evaluate.")
    top, bottom = best_simpler(rules, db)
    left = rules.antecedent.counts()
    improvement = (rules.counts * bottom - top * left) / (left * bottom)
    return rules.with_columns(improvement=improvement)[improvement > 0]


def best_simpler(rules: Rules, db: Transactions) -> ndarray:
    """For each rule X → Y, the best confidence of X′ → Y for X′ ⊂ X, as (numerators, denominators).

    Going down, each level lists the rules whose antecedents have one size: those given, and those of the
    level above with an item taken away. Going up, each rule learns the best from the level below.
    """
    sizes, right = rules.measure("antecedent_length"), rules.consequent()
    n_heads, levels = max(len(right.table), 1), []
    bodies, keys = Sets.of([]), np.empty(0, np.int64)  # a key is body number × n_heads + consequent number
    for size in range(sizes.max(initial=0), -1, -1):
        check_memory(100 * len(keys) * (size + 2), "The simpler rules")
        given = np.flatnonzero(sizes == size)
        own, shorter = rules.antecedent.take(given).compact(), one_fewer(bodies, size + 1)
        bodies, place = Sets.chain([shorter, own.table]).distinct()
        from_above = place[: len(shorter)].reshape(-1, size + 1)[keys // n_heads] * n_heads
        from_above += (keys % n_heads)[:, None]
        own_keys = place[len(shorter) + own.rows] * n_heads + right.rows[given]
        keys, at = np.unique(np.concatenate([from_above.ravel(), own_keys]), return_inverse=True)
        wholes, whole = union(bodies.take(keys // n_heads), right.table.take(keys % n_heads)).distinct()
        counts = [count_in(db, wholes, db.items)[whole], count_in(db, bodies, db.items)[keys // n_heads]]
        levels.append((np.array(counts), given, at[from_above.size :], at[: from_above.size], size + 1))
    result = np.empty((2, len(rules)), np.int64)
    simpler = np.repeat([[0], [1]], len(keys), axis=1)  # nothing is simpler than ∅ → Y
    for counts, given, given_at, above_at, width in reversed(levels):
        result[:, given] = simpler[:, given_at]
        best = np.where(counts[0] * simpler[1] > simpler[0] * counts[1], counts, simpler)
        choices = above_at.reshape(-1, width)
        simpler = best[:, choices[np.arange(len(choices)), (best[0] / best[1])[choices].argmax(axis=1)]]
    return result


def one_fewer(sets: Sets, size: int) -> Sets:
    """Each of some sets of one `size`, without its first item, then without its second, and so on."""
    others = np.nonzero(~np.eye(size, dtype=bool))[1]
    return Sets(offsets(np.full(len(sets) * size, size - 1)), sets.codes.reshape(-1, size)[:, others].ravel())


def union(left: Sets, right: Sets) -> Sets:
    owners, codes = np.concatenate([left.owners, right.owners]), np.concatenate([left.codes, right.codes])
    return Sets.of_pairs(owners, codes, len(left))
