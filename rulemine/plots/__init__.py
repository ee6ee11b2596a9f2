"""Pictures of data and results. Each takes `ax=`, returns the axes, and says in its title what it left out."""

from rulemine.plots.data import frequencies, hasse, sizes
from rulemine.plots.explorer import explore
from rulemine.plots.rules import graph, matrix, scatter

__all__ = ["explore", "frequencies", "graph", "hasse", "matrix", "scatter", "sizes"]
