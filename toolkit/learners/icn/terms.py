"""The structure that is searched: for each action, a tree of curves.

A term is the product of the curves on a path from the root, and has a weight of its own. The
empty path is the action's constant. Every prefix of a term is a term too, so that the formula can
be written factored, a*(1 + 2*b + 3*c), and each term adds just one read to the brain's size.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .curves import SHAPES, Curve

MAX_FACTORS = 3

Path = tuple[Curve, ...]


class Term(NamedTuple):
    action: int
    path: Path

    @property
    def parent(self) -> "Term":
        return Term(self.action, self.path[:-1])

    def then(self, curve: Curve) -> "Term":
        return Term(self.action, (*self.path, curve))

    def lineage(self) -> list["Term"]:
        """The terms from the root's child down to this one."""
        return [Term(self.action, self.path[: depth + 1]) for depth in range(len(self.path))]

    def descends_from(self, other: "Term") -> bool:
        return self.action == other.action and self.path[: len(other.path)] == other.path

    @property
    def can_branch(self) -> bool:
        return len(self.path) < MAX_FACTORS and all(SHAPES[c.shape].bounded for c in self.path)


Weights = dict[Term, float]


def leaves(terms: Iterable[Term]) -> list[Term]:
    terms = [term for term in terms if term.path]
    parents = {term.parent for term in terms}
    return [term for term in terms if term not in parents]


def with_term(weights: Weights, term: Term) -> Weights:
    return {**weights, **{each: weights.get(each, 0.0) for each in term.lineage()}}


def flipped(weights: Weights, leaf: Term) -> Weights:
    """The same scores with a leaf's curve turned over: w*c is w - w*(1 - c)."""
    opposite = leaf.path[-1].opposite
    assert opposite is not None
    changed = rerouted(weights, leaf, lambda path: (*path[:-1], opposite))
    changed[leaf.parent.then(opposite)] -= 2 * weights[leaf]
    changed[leaf.parent] += weights[leaf]
    return changed


def rerouted(weights: Weights, branch: Term, change: Callable[[Path], Path]) -> Weights:
    """The weights with `change` applied to the path of a branch and of all that it holds."""
    changed: Weights = {}
    for term, weight in weights.items():
        if term.descends_from(branch):
            term = Term(term.action, change(term.path))
            for each in term.lineage():
                changed.setdefault(each, 0.0)
        changed[term] = changed.get(term, 0.0) + weight
    return changed


def recurved(weights: Weights, branch: Term, curve: Curve) -> Weights:
    depth = len(branch.path)
    return rerouted(weights, branch, lambda path: (*path[: depth - 1], curve, *path[depth:]))
