"""Rules from frequent itemsets: ap-genrules (Agrawal and Srikant, 1994)."""

from functools import partial
from typing import Unpack

import numpy as np
from numpy import ndarray

from rulemine.kernels import kernel
from rulemine.model.itemsets import Itemsets
from rulemine.model.limits import check_memory
from rulemine.model.rules import Rules, Side
from rulemine.model.run import Controls, Run
from rulemine.model.sets import Sets
from rulemine.model.thresholds import confidence_threshold
from rulemine.structures.levels import Level, apriori_gen
from rulemine.structures.prefix_tree import PrefixTree, child, prefix_tree

PSEUDOCODE = """\
1  for each frequent set Z of two or more items
2      H = the single items of Z, as heads
3      while H ≠ ∅ and its heads are smaller than Z
4          confidence of Z∖h → h = count(Z) / count(Z∖h)
5          keep in H, and output, those with confidence ≥ minconf
6          H = apriori_gen(H): join the heads, then prune"""


def generate_rules(
    itemsets: Itemsets, *, min_confidence: float, single_head: bool = False, **controls: Unpack[Controls]
) -> Rules:
    """The rules X → Y, with two non-empty sides, whose confidence is at least `min_confidence`.

    Moving an item from X to Y never raises the confidence, so a head Y is tried only if all its subsets
    passed. `single_head=True` stops at heads of one item, as AIS does.

    >>> import rulemine as rm
    >>> generate_rules(rm.apriori([["a", "b"], ["a", "b"], ["a"]], min_count=2), min_confidence=0.9)
    1 rule in at least 2 of 3 rows
     rule  count  confidence  lift
    b → a      2         1.0   1.0
    """
    if not isinstance(itemsets, Itemsets):
        raise TypeError(f"Rules come from Itemsets, such as rm.apriori returns, not {type(itemsets).__name__}.")
    run, min_confidence = Run("Rule generation", **controls), confidence_threshold(min_confidence)
    itemsets = itemsets.with_subsets()
    run.report("start", run=run, itemsets=itemsets, min_confidence=min_confidence)
    sets, counts, tree = itemsets.sets, itemsets.counts, tree_of(itemsets.sets)
    sizes, found = sets.sizes, [np.empty((2, 0), np.int64)]
    for start, stop in run.slices(len(sets), "itemsets", most=4096):  # 1
        wholes = start + np.flatnonzero(sizes[start:stop] > 1)
        heads, whole = single_heads(sets, wholes)  # 2
        batch = []
        while len(heads):  # 3
            body = find_without(tree, sets.starts, sets.codes, whole, heads.sets)
            confidence = counts[whole] / counts[body]  # 4
            keep = confidence >= min_confidence  # 5
            run.report("tested", heads=heads, whole=whole, body=body, confidence=confidence, keep=keep)
            batch.append(record(run, heads, body[keep], whole[keep]))
            keep &= (sizes[whole] > heads.size + 1) & (not single_head)
            heads = apriori_gen(run, heads.where(keep))  # 6
            whole = whole[keep][heads.subsets[:, -1]]
        found.append(by_whole(batch))
    body, whole = np.concatenate(found, axis=1)
    count_sets = partial(counts_of, tree, counts)
    return Rules(Side(sets, counts, body), Side(sets, counts, whole), count_sets, itemsets.origin, run.finish())


def single_heads(sets: Sets, wholes: ndarray) -> tuple[Level, ndarray]:
    """Every item of these itemsets as a head, and its itemset. Heads of different itemsets never join."""
    items = sets.take(wholes)
    return Level.of(items.codes.reshape(-1, 1), items.owners.reshape(-1, 1)), wholes[items.owners]


def record(run: Run, heads: Level, body: ndarray, whole: ndarray) -> ndarray:
    """Account for the tested `heads`, and for the rules that passed."""
    run.stats.add_candidates(heads.size, len(heads))
    run.tally(len(body), "rules")
    check_memory(24 * run.n_found, "The rules")
    return np.stack([body, whole])


def by_whole(batch: list[ndarray]) -> ndarray:
    """Rules found head size by head size, with those of each itemset together."""
    rules = np.concatenate([np.empty((2, 0), np.int64), *batch], axis=1)
    return rules.take(np.argsort(rules[1], kind="stable"), axis=1)


def tree_of(sets: Sets) -> PrefixTree:
    """All the frequent itemsets in one tree, where itemset i is node i + 1."""
    sizes = sets.sizes
    ends = sets.starts[np.searchsorted(sizes, np.arange(sizes.max(initial=0) + 1), side="right")]
    return prefix_tree([sets.codes[ends[k - 1] : ends[k]].reshape(-1, k) for k in range(1, len(ends))])


def counts_of(tree: PrefixTree, counts: ndarray, sets: Sets) -> ndarray:
    """The counts of some frequent sets."""
    nothing = np.empty((len(sets), 0), np.int32)
    return counts[find_without(tree, sets.starts, sets.codes, np.arange(len(sets)), nothing)]


@kernel
def find_without(tree: PrefixTree, starts: ndarray, codes: ndarray, whole: ndarray, heads: ndarray) -> ndarray:
    """The number of the itemset that is left of each `whole` without its head."""
    body = np.empty(len(whole), np.int64)
    for r in range(len(whole)):
        node = skipped = np.int64(0)
        for j in range(starts[whole[r]], starts[whole[r] + 1]):
            if skipped < heads.shape[1] and codes[j] == heads[r, skipped]:
                skipped += 1
            else:
                node = child(tree, node, codes[j])
        body[r] = node - 1
    return body
