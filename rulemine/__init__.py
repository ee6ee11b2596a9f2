"""Association-rule mining, to learn, teach and re-run."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rulemine.algorithms.aclose import aclose
from rulemine.algorithms.ais import ais
from rulemine.algorithms.apriori import apriori
from rulemine.algorithms.brute_force import brute_force
from rulemine.algorithms.close import close
from rulemine.algorithms.fpgrowth import fpgrowth
from rulemine.algorithms.prince import prince
from rulemine.algorithms.rules import generate_rules
from rulemine.algorithms.titanic import titanic
from rulemine.analysis.baskets import rows_with, split
from rulemine.analysis.consequents import rules_for
from rulemine.engine import count, mine, mine_lattice
from rulemine.model.classes import Classes
from rulemine.model.itemsets import Itemsets
from rulemine.model.lattice import Lattice
from rulemine.model.limits import LimitExceeded
from rulemine.model.rules import Rules
from rulemine.model.stats import Stats
from rulemine.model.transactions import Transactions
from rulemine.readers import read
from rulemine.storage import load
from rulemine.structures.tries import ITBDT, ItemsetTrie

if TYPE_CHECKING:
    from rulemine import datasets, plots, teaching
    from rulemine.teaching import trace

__version__ = "0.1.0"
__all__ = [
    "ITBDT", "Classes", "ItemsetTrie", "Itemsets", "Lattice", "LimitExceeded", "Rules", "Stats",
    "Transactions", "aclose", "ais", "apriori", "brute_force", "close", "datasets", "fpgrowth",
    "generate_rules", "load", "prince", "read", "rows_with", "split", "titanic", "trace",
    "count", "mine", "mine_lattice", "plots", "rules_for", "teaching",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """Load the data sets, the plots and the stepper when they are first used."""
    if name in ("datasets", "plots", "teaching"):
        return import_module(f"rulemine.{name}")
    if name == "trace":
        return import_module("rulemine.teaching").trace
    raise AttributeError(f"module 'rulemine' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
