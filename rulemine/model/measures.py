"""Measures of a rule's interest, from counts. The names and definitions are mlxtend's."""

import numpy as np
from numpy import ndarray


def measures(both: ndarray, antecedent: ndarray, consequent: ndarray, n_rows: int) -> dict[str, ndarray]:
    """Every measure of the rules whose two sides, together and apart, have these counts."""
    both, a, c, n = both.astype(float), antecedent.astype(float), consequent.astype(float), float(n_rows)
    excess = both * n - a * c  # exactly 0 when the sides are independent
    return {
        "antecedent support": a / n,
        "consequent support": c / n,
        "support": both / n,
        "confidence": both / a,
        "lift": both * n / (a * c),
        "representativity": np.ones(len(both)),
        "leverage": excess / n**2,
        "conviction": _ratio(a * (n - c), n * (a - both), np.inf),
        "zhangs_metric": _ratio(excess, np.maximum(both * (n - a), a * (c - both)), 0),
        "jaccard": both / (a + c - both),
        "certainty": _ratio(excess, a * (n - c), 0),
        "kulczynski": (both / a + both / c) / 2,
    }


def _ratio(top: ndarray, bottom: ndarray, if_undefined: float) -> ndarray:
    return np.divide(top, bottom, out=np.full(len(top), if_undefined, float), where=bottom != 0)
