"""The classes in their order, and the two bases of rules that follow from it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Unpack

from numpy import ndarray

from rulemine.model.classes import Classes
from rulemine.model.items import plural
from rulemine.model.rules import Rules
from rulemine.model.run import Controls, Run
from rulemine.model.thresholds import confidence_threshold


@dataclass(eq=False, repr=False)
class Lattice(Classes):
    """`Classes` with `edges`: sorted (lower, upper) row numbers of `to_frame()`, for immediate successors."""

    edges: ndarray
    min_confidence: float  #: the confidence at which the approximate basis was built
    exact: Rules = field(init=False)
    approximate: Rules = field(init=False)

    def exact_basis(self) -> Rules:
        """The rule g → f∖g for each generator g of each closed set f ≠ g. All have confidence 1."""
        return self.exact

    def approximate_basis(
        self, *, min_confidence: float | None = None, reduced: bool = True, **controls: Unpack[Controls]
    ) -> Rules:
        """The rule g → f∖g for each generator g and each closed set f just above g's class.

        `min_confidence` defaults to the one given to the miner. With `reduced=False`, f is any closed set
        above g's class: the whole informative basis.
        """
        from rulemine.algorithms.prince.gen_bgrs import approximate_basis

        threshold = self.min_confidence if min_confidence is None else confidence_threshold(min_confidence)
        if reduced and threshold == self.min_confidence and not controls:
            return self.approximate
        return approximate_basis(Run("The approximate basis", **controls), self, threshold, reduced)

    def _title(self) -> str:
        return f"A lattice of {plural(len(self.edges), 'edge')} between {super()._title()}"
