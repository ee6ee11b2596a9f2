"""Choosing rules by their items and measures."""

from typing import Any

import numpy as np
from numpy import ndarray

from rulemine.model.items import codes_of
from rulemine.model.rules import Rules, Side
from rulemine.model.sets import offsets
from rulemine.model.thresholds import _number


def overlap(side: Side, codes: list[int]) -> ndarray:
    """For each rule, how many of these items its side holds."""
    return np.diff(offsets(np.isin(side.table.codes, codes))[side.table.starts])[side.rows]


def meeting(rules: Rules, **conditions: Any) -> ndarray:
    """A mask of the rules that meet the conditions of `Rules.filter`. None is no condition."""
    keep = np.ones(len(rules), bool)
    sides = {"antecedent": rules.antecedent, "consequent": rules.consequent()}
    sides |= {"items": rules.whole, "without": rules.whole}
    for name, value in conditions.items():
        if name not in sides and not name.startswith(("min_", "max_")):
            raise TypeError(
                f"filter has no condition {name!r}. It takes {', '.join(sides)}, and bounds such as min_lift."
            )
        if value is None:
            continue
        if name in sides:
            codes = codes_of(rules.origin.items, value)
            keep &= overlap(sides[name], codes) == (0 if name == "without" else len(codes))
        else:
            values, bound = rules.measure(name[4:]), _bound(name, value)
            keep &= values >= bound if name.startswith("min_") else values <= bound
    return keep


def _bound(name: str, value: object) -> float:
    bound, is_fraction = _number(name, value), name.endswith(("support", "confidence"))
    if np.isnan(bound) or (is_fraction and not 0 <= bound <= 1):
        raise ValueError(f"{name} must be a {'fraction from 0 to 1' if is_fraction else 'number'}, not {value}.")
    return bound
