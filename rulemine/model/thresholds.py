"""Exact, inclusive thresholds: a count k of n passes t when `k / n >= t`."""

import math
from decimal import Decimal
from numbers import Real


def least_count(fraction: float, n: int) -> int:
    """The least count of `n` that passes `fraction`.

    >>> least_count(0.07, 100), math.ceil(0.07 * 100)
    (7, 8)
    """
    count = max(math.ceil(fraction * n) - 1, 0)
    while count / n < fraction:
        count += 1
    return count


def support_threshold(min_support: float | None, min_count: int | None, n_rows: int) -> int:
    """The count that a set needs, from exactly one of the two ways to give it."""
    if (min_support is None) == (min_count is None):
        raise ValueError("Give exactly one of min_support (a fraction of the rows) and min_count (a number of rows).")
    if min_count is not None:
        return whole_number("min_count", min_count, " For a fraction of the rows, use min_support.")
    fraction = _number("min_support", min_support)
    if not 0 < fraction <= 1:
        hint = f" For a number of rows use min_count; {fraction:g}% is {fraction / 100:g}." if fraction > 1 else ""
        raise ValueError(f"min_support must be a fraction above 0 and at most 1, not {min_support}.{hint}")
    return least_count(fraction, n_rows)


def confidence_threshold(min_confidence: float) -> float:
    """`min_confidence` as a float, if it is one from 0 to 1."""
    fraction = _number("min_confidence", min_confidence)
    if not 0 <= fraction <= 1:
        raise ValueError(f"min_confidence must be a fraction from 0 to 1, not {min_confidence}.")
    return fraction


def whole_number(name: str, value: object, hint: str = "") -> int:
    """`value` as an int, if it is a whole number of at least 1."""
    number = _number(name, value)
    if number < 1 or not number.is_integer():
        raise ValueError(f"{name} must be a whole number of at least 1, not {value}.{hint}")
    return int(min(number, 2**62))


def _number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    return float(str(value) if hasattr(value, "dtype") else value)  # a float32 0.07 means 0.07
