"""Finding two actions that weigh the same things alike, or in opposite ways."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from .terms import Owner, Path, Term, Weights, leaves, with_term


def sharings(weights: Weights, owners: Sequence[Owner]) -> list[Weights]:
    """Nearly the same scores with a tree that two of `owners` hold together, the likeliest first.

    A term that only one of them has is offered to both, and pruning decides where it stays.
    """
    trees: dict[Owner, dict[Path, float]] = {owner: {} for owner in owners}
    for term, weight in weights.items():
        if term.path and term.owner in trees:
            trees[term.owner][term.path] = weight
    rated = []
    for first, second in combinations(owners, 2):
        pairs = [(path, w, trees[second].get(path, 0.0)) for path, w in trees[first].items()]
        for sign in (-1, 1):
            common = {path: (a + sign * b) / 2 for path, a, b in pairs if sign * a * b > 0}
            # Signs count most: a rare action's weights come out smaller than they are.
            likeness = sum(1 + abs(a * b) / (a * a + b * b) for p, a, b in pairs if p in common)
            if len(common) > 1:
                rated.append((likeness, first, second, sign, common))
    found, ends = [], set(leaves(weights))
    for _, first, second, sign, common in sorted(rated, key=lambda each: -each[0])[:3]:
        both, changed = tuple((np.array(first) + sign * np.array(second)).tolist()), weights
        for path in (*trees[first], *trees[second]):
            changed = with_term(changed, Term(both, path))
        for path, weight in common.items():
            changed[Term(both, path)] += weight
            for own, share in (Term(first, path), weight), (Term(second, path), sign * weight):
                changed[own] -= share
                if own in ends:
                    del changed[own]
        found.append(changed)
    return found
