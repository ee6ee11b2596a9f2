"""PRINCE's first step: the frequent minimal generators and the negative border."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import ndarray

from rulemine.algorithms.prince.base import Base
from rulemine.model.run import Mining
from rulemine.model.sets import Sets, offsets
from rulemine.structures.closures import bottom_closure
from rulemine.structures.counting import count, count_items, generators_among
from rulemine.structures.levels import Level, apriori_gen, flatten

PSEUDOCODE = """\
1  G₀ = {∅}; C₁ = all items, counted in one scan
2  for k = 1, 2, … while Cₖ ≠ ∅
3      estimate(c) = the least count of c's direct subsets
4      if count(c) = estimate(c), c is no generator
5      else if count(c) < minsup, c joins the border
6      else c joins Gₖ, with links to its direct subsets
7      Cₖ₊₁ = apriori_gen(Gₖ): join, then prune
8      count Cₖ₊₁ in one scan of the IT-BDT
9  closure(∅) = the items that are in every row"""


@dataclass(eq=False)
class Generators:
    """All that steps 2 and 3 know of the data. Generators are numbered through the levels; 0 is ∅."""

    levels: list[Level]  #: the frequent generators, from size 0
    with_border: list[Level]  #: those and the negative border, from size 1
    redundant: list[Level]  #: the frequent candidates that were no generators, from size 1
    bottom: Sets  #: the closure of ∅

    def __post_init__(self) -> None:
        self.sets, self.counts = flatten(self.levels)

    @property
    def all_closed(self) -> bool:
        """A generator that is not closed has a frequent superset with its count, and that was noticed."""
        return not any(map(len, self.redundant))

    @cached_property
    def subsets(self) -> ndarray:
        """Beside each entry of `sets.codes`, the number of the generator that is left without that item."""
        first = offsets(np.array([len(level) for level in self.levels])).tolist()
        return np.concatenate([level.subsets.reshape(-1) + first[k - 1] for k, level in enumerate(self.levels)])


def gen_gms(run: Mining, base: Base) -> Generators:
    """Find the generators level by level, as Apriori finds frequent sets."""
    levels, candidates = [Level.empty_set(len(run.db))], count_items(run)  # 1
    with_border, redundant = [], []
    while len(candidates):  # 2
        rarer = candidates.counts < candidates.estimates(levels[-1])  # 3
        redundant.append(candidates.where(~rarer & (candidates.counts >= run.min_count)))  # 4
        with_border.append(candidates.where(rarer))  # 5
        levels.append(generators_among(run, candidates, levels[-1]))  # 6
        candidates = apriori_gen(run, levels[-1])  # 7
        if len(candidates):
            count(run, candidates, base.rows(candidates.size))  # 8
    generators = Generators(levels, with_border, redundant, bottom_closure(run))  # 9
    run.expect(len(generators.sets), "generators")
    run.report("generators", generators=generators)
    return generators
