"""The structure that is searched: for each action, a tree of curves.

A term is the product of the curves on a path from the root, and has a weight of its own. The
empty path is the action's constant. Every prefix of a term is a term too, so that the formula can
be written factored, a*(1 + 2*b + 3*c), and each term adds just one read to the brain's size.

Two actions may also own a tree together, as `left` and `right` share one urge to turn. It is
written once, as a feature, which each of them adds or subtracts.
"""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from .curves import Curve

MAX_FACTORS = 3

Path = tuple[Curve, ...]
# What each action takes of a tree: 1, -1 or 0.
Owner = tuple[int, ...]


def sole(action: int, actions: int) -> Owner:
    return tuple(int(each == action) for each in range(actions))


def is_shared(owner: Owner) -> bool:
    return owner.count(0) < len(owner) - 1


class Term(NamedTuple):
    owner: Owner
    path: Path

    @property
    def parent(self) -> "Term":
        return Term(self.owner, self.path[:-1])

    def then(self, curve: Curve) -> "Term":
        return Term(self.owner, (*self.path, curve))

    def lineage(self) -> list["Term"]:
        """The terms from the root's child down to this one."""
        return [Term(self.owner, self.path[: depth + 1]) for depth in range(len(self.path))]

    def descends_from(self, other: "Term") -> bool:
        return self.owner == other.owner and self.path[: len(other.path)] == other.path

    @property
    def can_branch(self) -> bool:
        return len(self.path) < MAX_FACTORS


Weights = dict[Term, float]


def leaves(terms: Iterable[Term]) -> list[Term]:
    terms = [term for term in terms if term.path]
    parents = {term.parent for term in terms}
    return [term for term in terms if term not in parents]


def with_term(weights: Weights, term: Term) -> Weights:
    return {**weights, **{each: weights.get(each, 0.0) for each in term.lineage()}}


def handed_out(weights: Weights, terms: Collection[Term]) -> Weights:
    """The same scores, with these shared terms written in each of their actions."""
    changed = {term: weight for term, weight in weights.items() if term not in terms}
    for term in terms:
        for action, sign in enumerate(term.owner):
            if sign:
                own = Term(sole(action, len(term.owner)), term.path)
                changed[own] = changed.get(own, 0.0) + sign * weights[term]
    return changed


def tidied(weights: Weights) -> Weights:
    """Give shared constants, and shared trees of one term, back to each of their actions."""
    shared = [term for term in weights if is_shared(term.owner)]
    owners = [term.owner for term in shared if term.path]
    return handed_out(weights, [t for t in shared if not t.path or owners.count(t.owner) == 1])


def flipped(weights: Weights, leaf: Term) -> Weights:
    """The same scores with a leaf's curve turned over: w*c is w - w*(1 - c)."""
    opposite = leaf.path[-1].opposite
    assert opposite is not None
    changed = rerouted(weights, leaf, lambda path: (*path[:-1], opposite))
    changed[leaf.parent.then(opposite)] -= 2 * weights[leaf]
    changed[leaf.parent] = changed.get(leaf.parent, 0.0) + weights[leaf]
    return changed


def rerouted(weights: Weights, branch: Term, change: Callable[[Path], Path]) -> Weights:
    """The weights with `change` applied to the path of a branch and of all that it holds."""
    changed: Weights = {}
    for term, weight in weights.items():
        if term.descends_from(branch):
            term = Term(term.owner, change(term.path))
            for each in term.lineage():
                changed.setdefault(each, 0.0)
        changed[term] = changed.get(term, 0.0) + weight
    return changed


def assuming(weights: Weights, test: Curve) -> Weights:
    """The same scores wherever a test holds, written without it."""
    changed: Weights = {}
    for term, weight in weights.items():
        if test.opposite not in term.path:
            rest = Term(term.owner, tuple(curve for curve in term.path if curve != test))
            changed = with_term(changed, rest)
            changed[rest] = changed.get(rest, 0.0) + weight
    return changed


def recurved(weights: Weights, branch: Term, curve: Curve) -> Weights:
    depth = len(branch.path)
    return rerouted(weights, branch, lambda path: (*path[: depth - 1], curve, *path[depth:]))
