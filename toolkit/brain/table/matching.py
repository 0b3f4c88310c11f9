"""Finding the first row that matches, without walking the table for every step of a log."""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from ...arrays import Ints

# A code for each column. -1 is a value that the brain does not list.
Context = tuple[int, ...]
Pick = Callable[[Any], object]


def numbered(keys: Ints) -> tuple[Ints, int]:
    """Each key's rank among the distinct keys, which are 0 or more, and how many those are."""
    if len(keys) and keys.max() < 8 * len(keys) + 1000:
        ranks = np.cumsum(np.bincount(keys) > 0, dtype=np.intp)
        return ranks[keys] - 1, int(ranks[-1])
    kinds, ranks = np.unique(keys, return_inverse=True)
    return ranks, len(kinds)


def distinct(columns: Sequence[Ints], rows: int) -> tuple[Ints, Ints]:
    """The distinct contexts, in order and one to a row, and which of them each step has."""
    which, count = np.zeros(rows, dtype=np.intp), min(rows, 1)
    for codes in columns:
        which, count = numbered(which * (codes.max(initial=0) + 2) + codes + 1)
    example = np.zeros(count, dtype=np.intp)
    example[which] = np.arange(rows)
    contexts = np.array([codes[example] for codes in columns], dtype=np.intp)
    return contexts.reshape(len(columns), count).T, which


def tally(groups: Ints, count: int, actions: Ints, kinds: int) -> Ints:
    """How often each of `kinds` actions occurs in each of `count` groups."""
    return np.bincount(groups * kinds + actions, minlength=count * kinds).reshape(count, kinds)


class Matcher:
    """Rows that ask about the same columns share one dictionary."""

    def __init__(self, rows: Sequence[Mapping[int, int]]) -> None:
        self._size = len(rows)
        shapes: dict[tuple[int, ...], tuple[int, Pick, dict[object, int]]] = {}
        for index, row in enumerate(rows):
            shape = tuple(sorted(row))
            if shape not in shapes:
                shapes[shape] = index, itemgetter(*shape) if shape else lambda _: (), {}
            _, pick, firsts = shapes[shape]
            firsts.setdefault(pick(row), index)
        self._shapes = list(shapes.values())

    def first(self, context: Sequence[int]) -> int:
        """The first matching row's index, or the number of rows if none matches."""
        first = self._size
        for earliest, pick, firsts in self._shapes:
            if earliest > first:
                break
            if (index := firsts.get(pick(context), first)) < first:
                first = index
        return first
