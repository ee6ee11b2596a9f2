"""Data made to order: the dissertation's worst case, and synthetic shopping baskets."""

import math
import random
from collections.abc import Iterator
from itertools import accumulate
from numbers import Integral, Real

import numpy as np

from rulemine.model.transactions import Transactions


def worst_case(n: int) -> Transactions:
    """The base in which all 2ⁿ itemsets are frequent, closed and generators at count 1.

    This is Algorithm 5 of Hamrouni (2005): n rows that each lack one item, then a full row.

    >>> [sorted(row) for row in worst_case(3)]
    [[2, 3], [1, 3], [1, 2], [1, 2, 3]]
    """
    _require_whole(1, n=n)
    items = list(range(1, n + 1))
    rows = [[item for item in items if item != missing] for missing in items]
    rows.append(items)
    return Transactions(rows, name=f"Worst case, n = {n}")


def quest(
    n_rows: int, mean_row: float, mean_pattern: float, n_items: int = 1000, n_patterns: int = 2000, seed: int = 0
) -> Transactions:
    """Synthetic baskets, each filled from a pool of patterns (Agrawal and Srikant, 1994).

    `mean_row`, `mean_pattern` and `n_rows` are the paper's T, I and D. Items are integers below
    `n_items`. IBM's program had other defaults, so the result is never one of the FIMI files.

    >>> quest(1000, 10, 4).name
    'Quest T10I4D1K (regenerated, seed 0)'
    """
    _require_whole(1, n_rows=n_rows, n_items=n_items, n_patterns=n_patterns)
    _require_whole(0, seed=seed)
    for label, mean in {"mean_row": mean_row, "mean_pattern": mean_pattern}.items():
        if not isinstance(mean, Real) or not 1 <= float(mean) <= n_items:
            raise ValueError(f"{label} must be a number from 1 to n_items ({n_items}), not {mean!r}.")
    rng = np.random.default_rng(seed)
    purchases = _purchases(_patterns(rng, n_patterns, mean_pattern, n_items), rng)
    rows = _fill(_poisson_sizes(rng, mean_row, n_rows, n_items), purchases, rng)
    shape = f"T{mean_row:g}I{mean_pattern:g}D" + (str(n_rows) if n_rows % 1000 else f"{n_rows // 1000}K")
    pool = "" if (n_items, n_patterns) == (1000, 2000) else f"N{n_items}L{n_patterns}"
    return Transactions(rows, name=f"Quest {shape}{pool} (regenerated, seed {seed})")


def _poisson_sizes(rng: np.random.Generator, mean: float, how_many: int, n_items: int) -> list[int]:
    return rng.poisson(mean, how_many).clip(1, n_items).tolist()


def _patterns(rng: np.random.Generator, n_patterns: int, mean: float, n_items: int) -> list[list[int]]:
    """Sets of items that sell together. Each borrows a share of its items from the one before."""
    patterns: list[list[int]] = [[]]
    for size in _poisson_sizes(rng, mean, n_patterns, n_items):
        share = min(1.0, rng.exponential(0.5))
        borrowed = rng.permutation(patterns[-1])[: round(share * size)].tolist()
        fresh = rng.choice(n_items, size, replace=False).tolist()
        patterns.append(list(dict.fromkeys(borrowed + fresh))[:size])
    return patterns[1:]


def _purchases(patterns: list[list[int]], rng: np.random.Generator) -> Iterator[list[int]]:
    """Draw patterns by weight, for ever. Each loses items while a uniform draw is below its corruption."""
    weights = list(accumulate(rng.exponential(1.0, len(patterns)).tolist()))
    corruptions = rng.normal(0.5, math.sqrt(0.1), len(patterns)).clip(0, 0.99)  # at 1, nothing is ever left
    pool = list(zip(patterns, corruptions.tolist(), strict=True))
    dice = random.Random(int(rng.integers(2**62)))  # quicker than NumPy for one draw at a time
    while True:
        for pattern, corruption in dice.choices(pool, cum_weights=weights, k=1000):
            bought = pattern.copy()
            while bought and dice.random() < corruption:
                del bought[int(dice.random() * len(bought))]
            if bought:
                yield bought


def _fill(sizes: list[int], purchases: Iterator[list[int]], rng: np.random.Generator) -> list[list[int]]:
    """Fill rows with purchases. One that does not fit goes in half the time, or else opens the next row."""
    rows, bought = [], next(purchases)
    for size, stretches in zip(sizes, (rng.random(len(sizes)) < 0.5).tolist(), strict=True):
        row: list[int] = []
        while len(row) < size and (not row or stretches or len(row) + len(bought) <= size):
            row += bought
            bought = next(purchases)
        rows.append(row)
    return rows


def _require_whole(least: int, **values: int) -> None:
    for label, value in values.items():
        if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
            raise ValueError(f"{label} must be a whole number of at least {least}, not {value!r}.")
