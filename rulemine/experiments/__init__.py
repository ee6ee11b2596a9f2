"""Re-run the experiments of the two source texts. docs/reproduction.md describes the method.

The figures are drawn by `rulemine.experiments.plots` and `.diagrams`, which are imported apart so that a
measuring process never loads matplotlib.
"""

from rulemine.experiments.catalogue import EXPERIMENTS, Experiment
from rulemine.experiments.evidence import published
from rulemine.experiments.points import Curve
from rulemine.experiments.runner import Mismatch
from rulemine.experiments.study import Study

__all__ = ["EXPERIMENTS", "Curve", "Experiment", "Mismatch", "Study", "published"]
