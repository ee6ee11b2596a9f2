"""A-CLOSE (Pasquier, Bastide, Taouil and Lakhal, ICDT 1999)."""

from typing import Unpack

from rulemine.model.classes import Classes, group_by_closure
from rulemine.model.run import Mining, Options
from rulemine.model.sets import Sets
from rulemine.model.transactions import Data
from rulemine.structures.closures import Closures, bottom_closure
from rulemine.structures.counting import count, count_items, frequent
from rulemine.structures.levels import Level, apriori_gen, flatten
from rulemine.structures.rows import Rows

PSEUDOCODE = """\
1  G₀ = {∅}; C₁ = all items, counted in one scan
2  for k = 1, 2, … while Cₖ ≠ ∅
3      Fₖ = the sets of Cₖ with count ≥ minsup
4      Gₖ = the sets of Fₖ whose count is no subset's
5      if Gₖ ≠ Fₖ for the first time, level = k
6      Cₖ₊₁ = apriori_gen(Gₖ): join, then prune
7      count Cₖ₊₁ in one scan
8  a generator smaller than level − 1 is its own closure
9  close the others in one scan, intersecting their rows
10 return the generators, grouped by closure"""


def aclose(
    data: Data, *, min_support: float | None = None, min_count: int | None = None, **options: Unpack[Options]
) -> Classes:
    """The frequent closed sets and their generators: generators by counting alone, then one closing scan.

    The parameters are `apriori`'s.

    >>> len(aclose([["a", "b"], ["a", "b"], ["c"]], min_count=2))
    2
    """
    run = Mining("A-CLOSE", data, min_support, min_count, **options)
    levels, candidates, level = [Level.empty_set(len(run.db))], count_items(run), None  # 1
    rows = Rows.of(run.db).reduced(candidates.counts >= run.min_count)
    while len(candidates):  # 2
        kept = frequent(run, candidates, "generators")  # 3
        levels.append(without_redundant(run, kept, levels[-1]))  # 4
        if level is None and len(levels[-1]) < len(kept):  # 5
            level = kept.size
        candidates = apriori_gen(run, levels[-1])  # 6
        count(run, candidates, rows)  # 7
    closed = close_generators(run, levels, level, rows)  # 8, 9
    return group_by_closure(*flatten(levels), closed, run)  # 10


def without_redundant(run: Mining, level: Level, below: Level) -> Level:
    """A pass of its own: drop each frequent set that has the count of one of its direct subsets."""
    keep = level.counts < level.estimates(below)
    run.report("compared", level=level, below=below, keep=keep)
    run.tally(-int((~keep).sum()), "generators")
    return level.where(keep)


def close_generators(run: Mining, levels: list[Level], level: int | None, rows: Rows) -> Sets:
    """The closures of all the generators. With no `level`, all are closed and there is no scan."""
    size = len(levels) if level is None else max(level - 1, 1)
    run.report("closing", levels=levels, level=level)
    closed = [bottom_closure(run), *(Sets.of_matrix(small.sets) for small in levels[1:size])]  # 8
    if any(map(len, levels[size:])):
        closures = Closures(levels[size:], below=levels[1:size])
        closures.scan(run, rows)  # 9
        closed.append(closures.sets())
    return Sets.chain(closed)
