"""The fast miner: bitsets over merged, projected rows, searched depth first on all cores."""

from rulemine.engine.expansion import expand, with_subsets
from rulemine.engine.lattice import mine_lattice
from rulemine.engine.miner import count, mine

__all__ = ["count", "expand", "mine", "mine_lattice", "with_subsets"]
