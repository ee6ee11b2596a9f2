"""Counting candidates in one scan."""

import numpy as np
from numpy import ndarray

from rulemine.kernels import inner
from rulemine.model.run import Mining
from rulemine.model.sorting import count_codes
from rulemine.structures.levels import Level
from rulemine.structures.prefix_tree import PrefixTree, subset, tree_leading_to
from rulemine.structures.rows import Rows


def count_items(run: Mining) -> Level:
    """The first scan: every single item, counted."""
    items = Level.single_items(len(run.db.items))
    rows = Rows.of(run.db)
    for start, stop in rows.scan(run, "counting items"):
        count_codes(rows.sets.codes[rows.sets.starts[start] : rows.sets.starts[stop]], items.counts)
        run.report("scanned", candidates=items, rows=rows, row=start)
    run.stats.add_candidates(1, len(items))
    return items


def count(run: Mining, candidates: Level, rows: Rows) -> None:
    """One scan: each row adds its weight to every candidate that it holds. No candidates, no scan."""
    run.stats.add_candidates(candidates.size, len(candidates))
    if not len(candidates):
        return
    tree = tree_leading_to(candidates.sets)
    scratch = working_space(run, tree)
    for start, stop in rows.scan(run, f"counting {len(candidates):,} sets of {candidates.size}"):
        starts, weights = rows.sets.starts[start : stop + 1], rows.weights[start:stop]
        run.stats.visits += count_rows(tree, candidates.counts, starts, rows.sets.codes, weights, *scratch)
        run.report("scanned", candidates=candidates, rows=rows, row=start)


def frequent(run: Mining, candidates: Level, what: str = "itemsets") -> Level:
    """The counted candidates that reach the threshold."""
    keep = candidates.counts >= run.min_count
    run.report("filtered", candidates=candidates, keep=keep)
    run.tally(int(keep.sum()), what)
    return candidates.where(keep)


def generators_among(run: Mining, candidates: Level, below: Level) -> Level:
    """The counted candidates that are frequent, and rarer than each of their direct subsets."""
    estimates = candidates.estimates(below)
    keep = (candidates.counts >= run.min_count) & (candidates.counts < estimates)
    run.report("classified", candidates=candidates, below=below, estimates=estimates, keep=keep)
    run.tally(int(keep.sum()), "generators")
    return candidates.where(keep)


def working_space(run: Mining, tree: PrefixTree) -> tuple[ndarray, ndarray]:
    """The `present` and `found` arrays that `subset` needs."""
    return np.zeros(len(run.db.items), np.uint8), np.empty(len(tree.item) + 1, np.uint32)


def refuse_long_rows(run: Mining) -> None:
    """Stop at once if one frequent row has more subsets than `max_results` allows."""
    frequent_items = run.db.counts >= run.min_count
    if run.max_results and run.db.rows.sizes.max() >= run.max_results.bit_length() <= frequent_items.sum():
        rows = Rows.of(run.db).reduced(frequent_items)
        run.expect(2 ** int(rows.sets.sizes[rows.weights >= run.min_count].max(initial=0)) - 1, "itemsets")


@inner
def count_rows(
    tree: PrefixTree,
    counts: ndarray,
    starts: ndarray,
    codes: ndarray,
    weights: ndarray,
    present: ndarray,
    found: ndarray,
) -> int:
    """Count the candidates, which are the tree's last nodes, in some rows. Returns the nodes visited."""
    first_candidate, visits = len(tree.item) - len(counts), 0
    for t in range(len(weights)):
        n = subset(tree, codes[starts[t] : starts[t + 1]], present, found)
        visits += n
        while found[n - 1] >= first_candidate:
            n -= 1
            counts[found[n] - first_candidate] += weights[t]
    return visits
