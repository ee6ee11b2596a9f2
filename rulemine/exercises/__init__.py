"""Exercises that are set from a seed and check themselves."""

from functools import lru_cache

from rulemine.exercises import closed, frequent, functions  # noqa: F401
from rulemine.exercises.checking import CATALOGUE, Exercise

__all__ = ["CATALOGUE", "exercise"]


@lru_cache(maxsize=64, typed=True)
def exercise(name: str, seed: int = 0) -> Exercise:
    """The exercise of this name. The same seed gives the same table on any machine.

    >>> task = exercise("apriori_candidates", seed=1)
    >>> task.check(task.key.upper())
    ✓ Right.
    >>> task.check("ab")
    ✗ “ab” is wrong: the candidates of this level have three items.
    """
    if name not in CATALOGUE:
        raise ValueError(f"There is no exercise {name!r}. Choose among {', '.join(sorted(CATALOGUE))}.")
    if type(seed) is not int:
        raise TypeError(f"The seed is a whole number, not {seed!r}.")
    return CATALOGUE[name](seed)
