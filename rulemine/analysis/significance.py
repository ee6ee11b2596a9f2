"""Could chance have made this rule? Fisher's exact test, and corrections for asking many times."""

import math
import sys

import numpy as np
from numpy import ndarray

from rulemine.kernels import kernel
from rulemine.model.progress import slices
from rulemine.model.rules import Rules
from rulemine.model.thresholds import whole_number


def tested(rules: Rules, family: int | str) -> Rules:
    """See `Rules.test`."""
    if isinstance(family, str):
        if family not in ("mined", "search"):
            raise ValueError(f"family must be 'mined', 'search' or a number of tests, not {family!r}.")
        family = max(rules.n_mined, search_space(rules) if family == "search" else 0)
    elif whole_number("family", family) < len(rules):
        raise ValueError(f"A family of {family:,} tests cannot hold these {len(rules):,} rules.")
    p = fisher(rules.counts, rules.antecedent.counts(), rules.consequent().counts(), rules.origin.n_rows)
    holm, bh = corrected(p, family)
    return rules.with_columns(p_value=p, p_holm=holm, p_bh=bh)


def search_space(rules: Rules) -> int:
    """How many rules the frequent items can form, up to the longest set that was mined (Webb, 2007)."""
    n_items = int((rules.origin.item_counts >= rules.origin.min_count).sum())
    longest = int(rules.whole.table.sizes.max(initial=0))
    return sum(math.comb(n_items, size) * (2**size - 2) for size in range(2, longest + 1))


def corrected(p: ndarray, family: int) -> tuple[ndarray, ndarray]:
    """The p-values adjusted by Holm and by Benjamini–Hochberg. The family's other tests count as p = 1."""
    order, rank, m = np.argsort(p), np.arange(1, len(p) + 1), float(min(family, sys.float_info.max))
    holm, bh = np.empty((2, len(p)))
    holm[order] = np.maximum.accumulate(p[order] * (m - rank + 1))
    bh[order[::-1]] = np.minimum.accumulate((p[order] * m / rank)[::-1])
    return np.minimum(holm, 1), np.minimum(bh, 1)


def fisher(both: ndarray, antecedent: ndarray, consequent: ndarray, n_rows: int) -> ndarray:
    """The chance that independent sides with these counts would meet in at least `both` rows."""
    p, counts = np.empty(len(both)), np.array([both, antecedent, consequent], np.int64)
    log_factorial = _log_factorials(n_rows)
    for start, stop in slices(len(p), "Testing rules"):
        _fisher(counts, n_rows, log_factorial, start, stop, p)
    return p


@kernel
def _log_factorials(n: int) -> ndarray:
    table = np.empty(n + 1)
    for i in range(n + 1):
        table[i] = math.lgamma(i + 1)
    return table


@kernel
def _fisher(counts: ndarray, n: int, log_factorial: ndarray, start: int, stop: int, p: ndarray) -> None:
    """Sum the hypergeometric tail that leads away from the mean, where the terms soon vanish."""
    for r in range(start, stop):
        k, a, c = counts[0, r], counts[1, r], counts[2, r]
        above_mean = k * n > a * c
        if not above_mean:  # "fewer than k with the consequent" is "more than a − k without it"
            k, c = a - k + 1, n - c
        tail = 0.0
        if k <= min(a, c):
            margins = log_factorial[a] + log_factorial[n - a] + log_factorial[c] + log_factorial[n - c]
            cells = log_factorial[k] + log_factorial[a - k] + log_factorial[c - k]
            first = math.exp(margins - cells - log_factorial[n - a - c + k] - log_factorial[n])
            term = 1.0
            while term > 1e-15 * tail:
                tail += term
                term *= (a - k) * (c - k) / ((k + 1) * (n - a - c + k + 1))
                k += 1
            tail *= first
        p[r] = tail if above_mean else 1 - tail
