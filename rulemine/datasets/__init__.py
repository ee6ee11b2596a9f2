"""Data to mine: worked examples, bundled sets, generated sets and the FIMI benchmarks."""

from rulemine.datasets.catalogue import NAMES, letters, load
from rulemine.datasets.fimi import FIMI, Unavailable, fimi_path
from rulemine.datasets.generated import quest, worst_case

__all__ = ["FIMI", "NAMES", "Unavailable", "fimi_path", "letters", "load", "quest", "worst_case"]
