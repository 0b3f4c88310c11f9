"""Short names for the numpy array types, and what every part does with a whole column."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Of either width: a search works in 32 bits, for speed.
Reals = NDArray[np.floating[Any]]
Singles = NDArray[np.float32]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def latest(marks: Bools) -> Ints:
    """For each row, the last marked one up to it, or else the first row."""
    return np.maximum.accumulate(np.where(marks, np.arange(len(marks)), 0))


def run_lengths(firsts: Bools) -> Ints:
    """The rows from each marked one to the next, or to the end."""
    return np.diff(np.flatnonzero(firsts), append=len(firsts))


def commonest(codes: Ints, most: int) -> Ints:
    """Up to `most` of the codes that occur, the commonest first; of a tie, the lower."""
    counts = np.bincount(codes)
    return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]
