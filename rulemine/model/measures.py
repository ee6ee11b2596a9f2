"""Measures of a rule's interest, from counts. The names and definitions are mlxtend's."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray

# Of n rows, a hold the antecedent, c the consequent and k both. Each measure ends in a single division of
# whole numbers, so that a rule exactly on a threshold passes it.
MEASURES: dict[str, Callable[[ndarray, ndarray, ndarray, float], ndarray]] = {
    "antecedent support": lambda k, a, c, n: a / n,
    "consequent support": lambda k, a, c, n: c / n,
    "support": lambda k, a, c, n: k / n,
    "confidence": lambda k, a, c, n: ratio(k, a, np.nan),
    "lift": lambda k, a, c, n: ratio(k * n, a * c, np.nan),
    "representativity": lambda k, a, c, n: np.ones(len(k)),
    "leverage": lambda k, a, c, n: (k * n - a * c) / n**2,
    "conviction": lambda k, a, c, n: ratio(a * (n - c), n * (a - k), np.inf),
    "zhangs_metric": lambda k, a, c, n: ratio(k * n - a * c, np.maximum(k * (n - a), a * (c - k)), 0),
    "jaccard": lambda k, a, c, n: k / (a + c - k),
    "certainty": lambda k, a, c, n: ratio(k * n - a * c, a * (n - c), 0),
    "kulczynski": lambda k, a, c, n: k * (a + c) / (2 * a * c),
}


def measure(name: str, both: ndarray, antecedent: ndarray, consequent: ndarray, n_rows: int) -> ndarray:
    """One measure of the rules whose two sides, together and apart, have these counts."""
    return MEASURES[name](both.astype(float), antecedent.astype(float), consequent.astype(float), n_rows)


def ratio(top: ndarray, bottom: ndarray, if_undefined: float) -> ndarray:
    return np.divide(top, bottom, out=np.full(len(top), if_undefined, float), where=bottom != 0)
