"""Sets of one size, and how the next size is formed from them: join, then prune."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from rulemine.kernels import kernel
from rulemine.model.limits import check_memory
from rulemine.model.run import Run
from rulemine.model.sets import Sets, offsets
from rulemine.structures.prefix_tree import PrefixTree, prefix_tree, search


@dataclass(frozen=True, eq=False)
class Level:
    """Sets of k items in lexicographic order, one a row, with their counts."""

    sets: ndarray  #: int32, n × k
    subsets: ndarray  #: int32: `subsets[i, j]` is where set i without its item j stands in the level below
    counts: ndarray

    @classmethod
    def of(cls, sets: ndarray, subsets: ndarray) -> Level:
        """Candidates that have not been counted yet."""
        return cls(
            sets.astype(np.int32, copy=False), subsets.astype(np.int32, copy=False), np.zeros(len(sets), np.int64)
        )

    @classmethod
    def empty_set(cls, n_rows: int) -> Level:
        """Level 0: every row holds the empty set."""
        return cls(np.empty((1, 0), np.int32), np.empty((1, 0), np.int32), np.array([n_rows]))

    @classmethod
    def single_items(cls, n_items: int) -> Level:
        """Level 1, not yet counted."""
        return cls.of(np.arange(n_items).reshape(-1, 1), np.zeros((n_items, 1)))

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def size(self) -> int:
        return self.sets.shape[1]

    def where(self, keep: ndarray) -> Level:
        """The sets that the mask marks."""
        return Level(self.sets.compress(keep, axis=0), self.subsets.compress(keep, axis=0), self.counts[keep])

    def estimates(self, below: Level) -> ndarray:
        """For each set, the least count among its direct subsets: the most that it can have itself."""
        least = below.counts[self.subsets[:, 0]]
        for j in range(1, self.size):
            np.minimum(least, below.counts[self.subsets[:, j]], out=least)
        return least


def flatten(levels: Sequence[Level]) -> tuple[Sets, ndarray]:
    """The sets and counts of all the levels, in order."""
    return Sets.chain([Sets.of_matrix(level.sets) for level in levels]), np.concatenate(
        [level.counts for level in levels]
    )


def counted_tree(levels: Sequence[Level], n_rows: int) -> tuple[PrefixTree, ndarray]:
    """Levels 1, 2, 3… in one prefix tree, and the count of each node."""
    counts = np.concatenate([[n_rows], *(level.counts for level in levels)])
    return prefix_tree([level.sets for level in levels]), counts


def apriori_gen(run: Run, level: Level) -> Level:
    """The candidates with one more item: join the sets of a level, and prune by their subsets."""
    last, prefix = level.sets[:, -1].astype(np.uint32), level.subsets[:, -1].copy()
    first = offsets(np.bincount(prefix, minlength=level.subsets.max(initial=0) + 1))
    sets, subsets, n = [np.empty((0, level.size + 1), np.int32)], [np.empty((0, level.size + 1), np.int32)], 0
    for start, stop in run.slices(len(level), f"forming sets of {level.size + 1}"):
        pairs = join(prefix, first, start, stop)
        links, keep = prune(last, level.subsets, first, pairs)
        run.report("joined", level=level, pairs=pairs, links=links, keep=keep)
        a, b = pairs.compress(keep, axis=0).T
        sets.append(np.column_stack([level.sets.take(a, axis=0), level.sets[b, -1]]))
        subsets.append(links.compress(keep, axis=0))
        run.stats.pruned += len(pairs) - len(a)
        n += len(a)
        check_memory(n * (8 * level.size + 32), f"The candidates of {level.size + 1} items")
    candidates = Level.of(np.concatenate(sets), np.concatenate(subsets))
    run.report("candidates", candidates=candidates, level=level)
    return candidates


@kernel
def join(prefix: ndarray, first: ndarray, start: int, stop: int) -> ndarray:
    """Pair each set a of the range with each later set b that differs from it in the last item alone.

    Sets with the same prefix stand together: those with prefix p are `first[p]` up to `first[p + 1]`.
    """
    n = 0
    for a in range(start, stop):
        n += first[prefix[a] + 1] - (a + 1)
    pairs, n = np.empty((n, 2), np.int32), 0
    for a in range(start, stop):
        for b in range(a + 1, first[prefix[a] + 1]):
            pairs[n, 0], pairs[n, 1] = a, b
            n += 1
    return pairs


@kernel
def prune(last: ndarray, subsets: ndarray, first: ndarray, pairs: ndarray) -> tuple[ndarray, ndarray]:
    """Find the direct subsets of each union a ∪ b in the level, and keep it only if all are there.

    `links[i, j]` is the union without its item j; the first that is missing is -1, and ends the search.
    """
    k = subsets.shape[1]
    links, keep = np.zeros((len(pairs), k + 1), np.int32), np.ones(len(pairs), np.bool_)
    for i in range(len(pairs)):
        a, b = pairs[i, 0], pairs[i, 1]
        links[i, k - 1], links[i, k] = b, a  # the two subsets that were joined
        for j in range(k - 1):
            prefix = subsets[a, j]  # a without its item j; then add b's last item
            links[i, j] = search(last, first[prefix], first[prefix + 1], last[b])
            if links[i, j] < 0:
                keep[i] = False
                break
    return links, keep
