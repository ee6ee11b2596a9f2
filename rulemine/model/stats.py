"""The work that a run did."""

from dataclasses import dataclass, field


@dataclass
class Stats:
    """Counted work, which is the same on any machine, and the seconds that each step took."""

    scans: int = 0  #: passes over the transactions
    items_read: int = 0  #: items met in those passes
    candidates: int = 0  #: sets that were counted; for rule generation, rules that were tested
    pruned: int = 0  #: sets that were formed, then dropped without being counted
    visits: int = 0  #: prefix-tree nodes found inside a row while counting
    tree_nodes: int = 0  #: nodes of the first FP-tree, or of the IT-BDT
    trees: int = 0  #: FP-trees built, conditional ones included
    comparisons: int = 0  #: comparisons of a generator with a class, in GEN-ORDRE
    lookups: int = 0  #: supports of unions worked out from the generators, without the data
    intersections: int = 0  #: rows intersected into a closure
    candidates_by_size: dict[int, int] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)

    def add_candidates(self, size: int, number: int) -> None:
        """Note that `number` more candidates of `size` items were counted."""
        self.candidates += number
        self.candidates_by_size[size] = self.candidates_by_size.get(size, 0) + number

    def work(self) -> dict[str, int]:
        """The counters, by name."""
        return {name: value for name, value in vars(self).items() if isinstance(value, int)}

    def __repr__(self) -> str:
        counters = [f"{name}={value:_}" for name, value in self.work().items() if value]
        seconds = {step: round(value, 4) for step, value in self.seconds.items()}
        return f"Stats({', '.join([*counters, f'{seconds=}'])})"
