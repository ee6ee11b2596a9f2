"""One-hot matrices, as arrays of codes."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy import ndarray

from rulemine.instructions import popcount
from rulemine.kernels import inner
from rulemine.model.limits import check_memory


def is_matrix(data: object) -> bool:
    """Whether `data` is a SciPy sparse matrix, or a two-dimensional array of numbers or booleans."""
    return hasattr(data, "tocoo") or isinstance(data, ndarray) and data.ndim == 2 and data.dtype.kind in "biuf"


def encode_matrix(data: Any, items: Sequence[Hashable] | None) -> tuple[ndarray, ndarray, list[Hashable]]:
    """(starts, codes, items) for a matrix whose columns are the `items`."""
    if not is_matrix(data) or data.ndim != 2:
        raise TypeError("Expected a two-dimensional NumPy or SciPy matrix of numbers or booleans.")
    names = list(range(data.shape[1]) if items is None else items)
    if not len(names) == len(set(names)) == data.shape[1]:
        raise ValueError(f"items= must give {data.shape[1]} different names, one for each column.")
    data = np.asarray(data) if isinstance(data, ndarray) else data.tocsr()
    if data.size and data.dtype != bool and not data.min() >= 0:
        rows, codes = data.nonzero()
        bad = ~(np.asarray(data[rows, codes]).ravel() > 0)
        raise ValueError(f"One-hot column {names[codes[bad.argmax()]]!r} holds NaN or a negative number.")
    if isinstance(data, ndarray):
        return *true_cells(data.astype(bool, copy=False)), names
    present = data != 0
    return present.indptr, present.indices, names


def true_cells(matrix: ndarray) -> tuple[ndarray, ndarray]:
    """(starts, codes): the columns where each row is true. The matrix is read in the order that it is stored."""
    by_row = matrix.flags.c_contiguous
    packed = np.packbits(matrix if by_row else matrix.T, axis=1, bitorder="little")
    words = np.zeros((len(packed), packed.shape[1] // 8 + 1), np.int64)
    words.view(np.uint8)[:, : packed.shape[1]] = packed
    n = int(np.bitwise_count(words.view(np.uint64)).sum())
    check_memory(8 * n, "These rows")
    starts, codes = np.zeros(len(matrix) + 1, np.int64), np.empty(n, np.int32)
    if by_row:
        _from_rows(words, starts, codes)
    else:
        _from_columns(words, starts, codes, np.empty((64, len(words) | 1), np.int32), np.zeros(64, np.uint64))
    return starts, codes


@inner
def _from_rows(words: ndarray, starts: ndarray, codes: ndarray) -> None:
    n = 0
    for row in range(len(words)):
        for w in range(words.shape[1]):
            word = words[row, w]
            while word:
                codes[np.uint64(n)], n, word = 64 * w + popcount(~word & (word - 1)), n + 1, word & (word - 1)
        starts[row + 1] = n


@inner
def _from_columns(words: ndarray, starts: ndarray, codes: ndarray, block: ndarray, sizes: ndarray) -> None:
    """A word of each column is 64 rows, which are collected in `block`."""
    for w in range(words.shape[1]):
        for column in range(len(words)):
            word = words[column, w]
            while word:
                i, word = np.uint64(popcount(~word & (word - 1))), word & (word - 1)
                block[i, sizes[i]] = column
                sizes[i] += np.uint64(1)
        for row in range(64 * w, min(64 * w + 64, len(starts) - 1)):
            first, i = np.uint64(starts[row]), np.uint64(row - 64 * w)
            for j in range(sizes[i]):
                codes[first + j] = block[i, j]
            starts[row + 1], sizes[i] = first + sizes[i], 0
