"""The cheapest tree of rules for some votes, read out with exceptions before the general rule."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from .row_cost import Price

# Up to this many possible rules, every order of asking about the columns is tried.
_FEW_RULES = 6000


class Rule(NamedTuple):
    """A code for each column that matters, by its place, and the action."""

    when: dict[int, int]
    action: int


@dataclass(frozen=True)
class _Node:
    """The contexts that match `when`, and ways to split them.

    Each cost is in lessons, with an entry for every action that the node may inherit from above,
    and then for staying. `below` counts the best rules under the node, `best` its own too.
    """

    when: dict[int, int]
    splits: list[list["_Node"]]
    split_for: Ints
    below: Floats
    best: Floats


def find_rules(
    contexts: Ints, votes: Floats, price: Price, default: int | None = None
) -> tuple[list[Rule], int]:
    """The rules, and the action for what they leave: `default`, or else the best one.

    Column 0 is the state. As a default, the number of actions means staying in the state.
    """
    kinds = votes.shape[1]
    stayed = np.where(contexts[:, 0] < kinds, contexts[:, 0], 0)
    scores = np.column_stack([votes, votes[np.arange(len(votes)), stayed]])
    tries_all = math.prod(len(np.unique(codes)) + 1 for codes in contexts.T) <= _FEW_RULES
    grown: dict[frozenset[tuple[int, int]], _Node] = {}

    def grow(rows: Ints, when: dict[int, int]) -> _Node:
        here, sums = scores[rows], scores[rows].sum(axis=0)
        columns = []
        if here.max(axis=1).sum() - sums[:-1].max() > price.clear:
            columns = np.flatnonzero((contexts[rows] != contexts[rows[0]]).any(axis=0)).tolist()
        if len(columns) > 1 and not tries_all:
            columns = [_most_telling(contexts[rows], here[:, :-1], columns)]
        splits = [[], *(split(rows, when, column) for column in columns)]
        costs = np.array([sums[:-1].sum() - sums, *(sum(c.best for c in s) for s in splits[1:])])
        below = costs.min(axis=0)
        # Doubt raises the bar for a rule, but once over it, one row is as long as another.
        least = below[:-1].min()
        best = np.where(below > least + price.of(sums[:-1]), least + price.clear, below)
        return _Node(when, splits, (costs <= below + 1e-7).argmax(axis=0), below, best)

    def split(rows: Ints, when: dict[int, int], column: int) -> list[_Node]:
        order = rows[np.argsort(contexts[rows, column], kind="stable")]
        codes, firsts = np.unique(contexts[order, column], return_index=True)
        children = []
        for code, part in zip(codes.tolist(), np.split(order, firsts[1:]), strict=True):
            narrower = {**when, column: code}
            if (key := frozenset(narrower.items())) not in grown:
                grown[key] = grow(part, narrower)
            children.append(grown[key])
        return children

    root = grow(np.arange(len(votes)), {})
    if default is None:
        # Staying is the safer answer to a situation that was never taught.
        stays = root.below[-1] <= root.below.min() + 1e-7
        default = kinds if stays else int(root.below.argmin())
    return _collected(root, default), default


def _most_telling(contexts: Ints, votes: Floats, columns: list[int]) -> int:
    """The column that tells most about the winning action, for the rows that it may cost."""
    kinds, winners, weights = votes.shape[1], votes.argmax(axis=1), np.sqrt(votes.sum(axis=1))

    def disorder(counts: Floats | Ints) -> float:
        totals = counts.sum(axis=-1, keepdims=True)
        return float(-(counts * np.log((counts + 1e-12) / (totals + 1e-12))).sum())

    before = disorder(np.bincount(winners, weights, kinds))

    def worth(column: int) -> float:
        codes = contexts[:, column]
        counts = np.bincount(codes * kinds + winners, weights, (codes.max() + 1) * kinds)
        parts = counts.reshape(-1, kinds)
        return round((before - disorder(parts)) / math.log(1 + parts.any(axis=1).sum()), 6)

    return max(columns, key=worth)


def _collected(node: _Node, default: int) -> list[Rule]:
    own = []
    if node.best[default] < node.below[default] - 1e-7:
        default = int(node.below[:-1].argmin())
        own = [Rule(node.when, default)]
    children = node.splits[node.split_for[default]]
    return [*(rule for child in children for rule in _collected(child, default)), *own]
