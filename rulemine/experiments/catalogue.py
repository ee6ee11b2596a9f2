"""The experiments: for each, its data sets, thresholds and curves. Thresholds are written in percent."""

from dataclasses import dataclass, field

from rulemine.experiments.points import Curve

Grid = tuple[float, ...]

DENSE = ("pumsb", "connect", "chess", "mushroom")
SPARSE = ("T10I4D100K", "T40I10D100K", "retail", "accidents")
BENCHMARKS = DENSE + SPARSE
WORST = ("worst-case",)

# The sparse ranges follow the axes of Figure 4.12. The dense ranges are ours: the original's are unknown.
FULL: dict[str, Grid] = {
    "pumsb": (95, 90, 85, 80, 75, 70),
    "connect": (90, 80, 70, 60, 50),
    "chess": (90, 80, 70, 60, 50),
    "mushroom": (20, 10, 5, 2, 1, 0.1),
    "T10I4D100K": (0.55, 0.45, 0.35, 0.25, 0.15, 0.05),
    "T40I10D100K": (9.5, 7.5, 5.5, 3.5, 1.5, 0.5),
    "retail": (0.1, 0.08, 0.06, 0.04, 0.02, 0.01),
    "accidents": (90, 80, 70, 50, 40, 30),
}
QUICK: dict[str, Grid] = {
    "pumsb": (95, 94, 93, 92, 90),
    "connect": (97.5, 95, 92.5, 90, 85),
    "chess": (90, 87.5, 85, 82.5, 80),
    "mushroom": (20, 15, 10, 7.5, 5),
    "T10I4D100K": (3, 2.5, 2, 1.5, 1),
    "T40I10D100K": (9.5, 8.5, 7.5, 6.5, 5.5),
    "retail": (0.3, 0.2, 0.15, 0.12, 0.1),
    "accidents": (90, 85, 80, 75, 70),
}
# What `quick` and `smoke` use for a set that is not bundled: the arguments of `quest`, and thresholds.
SMALL: dict[str, tuple[tuple[int, ...], Grid]] = {
    "pumsb": ((2000, 30, 15, 60, 20), (40, 35, 30, 27.5, 25)),
    "connect": ((4000, 20, 12, 40, 10), (40, 35, 30, 25, 22.5)),
    "T10I4D100K": ((5000, 10, 4), (2, 1.5, 1, 0.75, 0.5)),
    "T40I10D100K": ((2000, 40, 10), (6, 5, 4, 3, 2)),
    "retail": ((5000, 10, 2, 5000, 2000), (0.8, 0.7, 0.6, 0.5, 0.4)),
    "accidents": ((5000, 30, 4, 100, 200), (25, 20, 15, 12.5, 10)),
}
# Series of generated sets, by size: the worst case at count 1, and Quest baskets at 1%.
SERIES: dict[str, dict[str, tuple[int, ...]]] = {
    "worst-case": {"smoke": (1, 4, 7), "quick": tuple(range(1, 17)), "full": tuple(range(1, 27))},
    "more-rows": {
        "smoke": (1000, 2000),
        "quick": (2500, 5000, 10_000, 20_000),
        "full": (5000, 10_000, 20_000, 40_000, 80_000),
    },
}


@dataclass(frozen=True)
class Experiment:
    """`name` also names its files. `grids` replaces the thresholds of some sets."""

    name: str
    title: str
    sets: tuple[str, ...]
    curves: tuple[Curve, ...]
    grids: dict[str, Grid] = field(default_factory=dict)


PRINCE = Curve("PRINCE", "prince")
FOUR = (PRINCE, Curve("CLOSE", "close"), Curve("A-CLOSE", "aclose"), Curve("TITANIC", "titanic"))
THREE = (
    Curve("AIS", "ais", rules_at=0.8),
    Curve("Apriori", "apriori", rules_at=0.8),
    Curve("FP-Growth", "fpgrowth", rules_at=0.8),
)
_CLOSURE: dict[str, Grid] = {"closure": (40,)}
_BASKETS: dict[str, Grid] = {"mushroom": (50, 45, 40, 35, 30), "shopping": (4, 3, 2, 1, 0.5)}


def _switch(option: str, on: str, off: str, from_file: bool = False) -> tuple[Curve, Curve]:
    return Curve(on, "prince", {}, from_file), Curve(off, "prince", {option: False}, from_file)


_ALL = (
    Experiment("outputs", "Table 4.1: what each program gives", ("closure",), FOUR, _CLOSURE),
    Experiment("table-4-3", "Table 4.3: the data sets", BENCHMARKS, ()),
    Experiment("figure-4-02", "Figure 4.2: the Itemset-Trie and the IT-BDT", ("closure",), (), _CLOSURE),
    Experiment("figure-4-01", "Figure 4.1 (inferred): the worst-case base", WORST, (PRINCE,)),
    Experiment("figure-4-03", "Figure 4.3: the compact base", ("pumsb", "connect", "accidents"),
               _switch("compact_base", "with the compact base", "rescanning the file", from_file=True)),
    Experiment("figure-4-04", "Figure 4.4: skipping GEN-ORDRE", ("accidents",),
               _switch("skip_order", "without GEN-ORDRE", "with GEN-ORDRE"),
               {"accidents": (90, 85, 80, 75, 70, 50, 40)}),
    Experiment("figure-4-05", "Figure 4.5: frequent pairs that are not generators", ("retail",),
               _switch("use_pairs", "with the pairs", "without the pairs")),
    Experiment("figure-4-06", "Figure 4.6: prohibited lists", ("mushroom",),
               _switch("prohibited_lists", "with the lists", "without the lists")),
    Experiment("figure-4-07", "Figure 4.7: the effect of minconf", ("chess", "T40I10D100K"),
               (Curve("minconf 1", "prince", {"min_confidence": 1}), Curve("minconf 0", "prince"))),
    Experiment("figure-4-08", "Figure 4.8: PRINCE's steps on the dense sets", DENSE, (PRINCE,)),
    Experiment("figure-4-09", "Figure 4.9 (inferred): PRINCE's steps on the sparse sets", SPARSE, (PRINCE,)),
    Experiment("figure-4-10", "Figure 4.10 (inferred): PRINCE's steps in the worst case", WORST, (PRINCE,)),
    Experiment("figure-4-11", "Figure 4.11 (inferred): four algorithms on the dense sets", DENSE, FOUR),
    Experiment("figure-4-12", "Figure 4.12: four algorithms on the sparse sets", SPARSE, FOUR),
    Experiment("figure-4-13", "Figure 4.13 (inferred): four algorithms in the worst case", WORST, FOUR),
    Experiment("all-steps", "PRINCE's steps on all eight sets", BENCHMARKS, (PRINCE,)),
    Experiment("classic-minsup", "AIS, Apriori and FP-Growth as minsup falls", tuple(_BASKETS), THREE,
               _BASKETS),
    Experiment("classic-rows", "AIS, Apriori and FP-Growth as the rows grow", ("more-rows",), THREE),
    Experiment("classic-tree", "The order of the items in the FP-tree", tuple(_BASKETS),
               (Curve("descending", "fpgrowth", rules_at=0.8),
                Curve("ascending", "fpgrowth", {"tree_order": "ascending"}),
                Curve("fixed", "fpgrowth", {"tree_order": "fixed"})),
               _BASKETS),
)  # fmt: skip
EXPERIMENTS = {experiment.name: experiment for experiment in _ALL}
