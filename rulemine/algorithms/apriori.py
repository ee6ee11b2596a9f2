"""Apriori (Agrawal and Srikant, "Fast algorithms for mining association rules", VLDB 1994)."""

from typing import Unpack

from rulemine.model.itemsets import Itemsets
from rulemine.model.run import Mining, Options
from rulemine.model.transactions import Data
from rulemine.structures.counting import count, count_items, frequent, refuse_long_rows
from rulemine.structures.levels import apriori_gen, flatten
from rulemine.structures.rows import Rows

PSEUDOCODE = """\
1  count every item in one scan
2  F₁ = the items with count ≥ minsup
3  for k = 2, 3, … while Fₖ₋₁ ≠ ∅
4      Cₖ = join the sets of Fₖ₋₁ that differ in their last item
5      prune from Cₖ each set with a subset not in Fₖ₋₁
6      for each transaction t
7          add 1 to each candidate of Cₖ inside t
8      Fₖ = the sets of Cₖ with count ≥ minsup
9  return F₁ ∪ F₂ ∪ …"""


def apriori(
    data: Data, *, min_support: float | None = None, min_count: int | None = None, **options: Unpack[Options]
) -> Itemsets:
    """The frequent itemsets, level by level, counting only sets whose subsets are all frequent.

    After the first scan the rows lose their infrequent items, and equal rows are scanned as one.

    Parameters
    ----------
    data
        `Transactions`, or anything that its constructor takes.
    min_support, min_count
        The threshold, as a fraction of the rows or a number of rows. Give exactly one. It is inclusive.
    **options
        `item_order` (see `Transactions`); `max_results` (20 million, None for no cap); `progress`.

    Examples
    --------
    >>> apriori([["a", "b"], ["a", "b", "c"], ["a"]], min_count=2)
    3 itemsets in at least 2 of 3 rows
    itemset  count  support
          a      3   1.0000
          b      2   0.6667
         ab      2   0.6667
    """
    run = Mining("Apriori", data, min_support, min_count, **options)
    items = count_items(run)  # 1
    levels = [frequent(run, items)]  # 2
    refuse_long_rows(run)
    rows = Rows.of(run.db).reduced(items.counts >= run.min_count)
    while len(levels[-1]):  # 3
        candidates = apriori_gen(run, levels[-1])  # 4, 5
        count(run, candidates, rows)  # 6, 7
        levels.append(frequent(run, candidates))  # 8
    return Itemsets(*flatten(levels), run.origin, run.finish())  # 9
