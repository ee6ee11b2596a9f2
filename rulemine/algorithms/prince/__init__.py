"""PRINCE (Hamrouni, Ben Yahia and Slimani, DaWaK 2005; Hamrouni's dissertation, 2005).

The three steps and the optimisations are the dissertation's. The details of the steps are reconstructed.
"""

from typing import Unpack

from rulemine.algorithms.prince.base import Base, Source, load
from rulemine.algorithms.prince.gen_bgrs import gen_bgrs
from rulemine.algorithms.prince.gen_gms import gen_gms
from rulemine.algorithms.prince.gen_ordre import gen_ordre, order_of_subsets
from rulemine.model.lattice import Lattice
from rulemine.model.run import Mining, Options
from rulemine.model.thresholds import confidence_threshold

PSEUDOCODE = """\
1  GEN-GMS: find the frequent generators, level by level
2  if every generator is closed, their subset links are the order
3  else GEN-ORDRE: sort them into classes, and order the classes
4  GEN-BGRS: derive the closed sets and both bases of rules"""


def prince(
    data: Source,
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    min_confidence: float = 0,
    compact_base: bool = True,
    skip_order: bool = True,
    use_pairs: bool = True,
    prohibited_lists: bool = True,
    **options: Unpack[Options],
) -> Lattice:
    """The lattice of frequent closed sets and both bases of rules, with no closure computed from the data.

    The threshold and `options` are `apriori`'s. The four switches change the work and never the result.

    Parameters
    ----------
    data
        What `apriori` takes; or an `ITBDT`, to reuse it across thresholds; or the path of a FIMI file,
        whose reading is then timed.
    min_confidence
        The least confidence in the approximate basis.
    compact_base
        Scan the IT-BDT, filtered. Otherwise scan the rows as they are, from the file if there is one.
    skip_order
        Leave out GEN-ORDRE when every generator is closed.
    use_pairs
        Order the single items by the counts of the pairs, which step 1 has.
    prohibited_lists
        Never compare a class with the same list of successors twice.

    Examples
    --------
    >>> lattice = prince([list(row) for row in "ACD BCE ABCE BE ABCE".split()], min_count=2)
    >>> len(lattice), len(lattice.edges), len(lattice.exact_basis()), sorted(lattice.closure({"A"}))
    (6, 7, 7, ['A', 'C'])
    """
    check_switches(
        compact_base=compact_base, skip_order=skip_order, use_pairs=use_pairs, prohibited_lists=prohibited_lists
    )
    min_confidence = confidence_threshold(min_confidence)
    db, source, seconds = load(data)
    run = Mining("PRINCE", db, min_support, min_count, **options)
    run.stats.seconds.update(seconds)
    with run.step("GEN-GMS"):
        generators = gen_gms(run, Base(run, source, compact_base))  # 1
    with run.step("GEN-ORDRE"):
        if skip_order and generators.all_closed:  # 2
            order = order_of_subsets(run, generators)
        else:
            order = gen_ordre(run, generators, use_pairs, prohibited_lists)  # 3
    with run.step("GEN-BGRS"):
        return gen_bgrs(run, generators, order, min_confidence)  # 4


def check_switches(**switches: bool) -> None:
    """Refuse a switch such as the text "false", which Python would take for true."""
    for name, value in switches.items():
        if value not in (True, False):
            raise TypeError(f"{name} must be True or False, not {value!r}.")
