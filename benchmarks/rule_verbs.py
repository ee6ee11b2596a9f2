"""Time the verbs of Rules on over a million rules, and the explorer. Run: python benchmarks/rule_verbs.py"""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from statistics import median
from time import perf_counter

import rulemine as rm


def row(name: str, n_rules: int, call: Callable[[], object], repeats: int = 3) -> None:
    seconds = []
    for _ in range(repeats):
        began = perf_counter()
        call()
        seconds.append(perf_counter() - began)
    print(f"| {name} | {n_rules:,} | {1000 * median(seconds):,.0f} | {1000 * max(seconds):,.0f} |", flush=True)


def chain(rules: rm.Rules) -> rm.Rules:
    return rules.filter(min_lift=1).test().sort("lift")


def verbs(name: str, min_support: float, min_confidence: float) -> None:
    db = rm.datasets.load(name)
    fresh = rm.mine(db, min_support=min_support).rules(min_confidence=min_confidence, progress=False)
    chain(fresh.head())  # compiles or loads the kernels
    rules, n = replace(fresh), len(fresh)
    row(f"{name}: filter, test and sort, straight from mining", n, lambda: chain(replace(fresh)))
    rules.consequent()  # listed by the first verb that needs them, and kept
    row(f"{name}: filter by item and lift", n, lambda: rules.filter(without=db.items[0], min_lift=1))
    row(f"{name}: test", n, rules.test)
    row(f"{name}: sort", n, lambda: rules.sort("lift"))
    row(f"{name}: recommend", n, lambda: rules.recommend(db[0]))
    row(f"{name}: evaluate on {len(db):,} rows", n, lambda: rules.evaluate(db), 1)
    row(f"{name}: improving", n, lambda: rules.improving(db), 1)


def explorer(min_support: float) -> None:
    rules = rm.mine(rm.datasets.load("shopping"), min_support=min_support).rules(min_confidence=0.2)
    widget, values = rm.plots.explore(rules), cycle([0.21, 0.3, 0.5])
    row(
        "shopping: the explorer's answer to a slider",
        len(rules),
        lambda: widget.confidence.set_trait("value", next(values)),
        12,
    )


if __name__ == "__main__":
    print("| data and verb | rules | median (ms) | slowest (ms) |\n|---|---:|---:|---:|")
    verbs("chess", 0.77, 0.86)
    verbs("shopping", 0.0006, 0.02)
    explorer(0.002)
    explorer(0.001)
