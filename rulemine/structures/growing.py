"""Arrays that kernels fill and Python enlarges."""

import numpy as np
from numpy import ndarray

from rulemine.model.limits import check_memory


def with_room(array: ndarray, length: int, what: str) -> ndarray:
    """`array` itself if it has `length` rows, otherwise a longer copy that ends in zeros."""
    if length <= len(array):
        return array
    length = max(length, 2 * len(array))
    check_memory(length * array.itemsize * int(np.prod(array.shape[1:])), what)
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
