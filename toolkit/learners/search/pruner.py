"""What dropping a term would cost once the others have made up for it.

This is the Optimal Brain Surgeon of Hassibi and Stork (1993).
"""

import numpy as np

from ..columns.readings import Readings
from .examples import Examples, FittedTerms
from .terms import Term, Weights, leaves


class Pruner:
    """Estimates what dropping each leaf would cost, and adjusts the other weights for it."""

    def __init__(self, readings: Readings, examples: Examples, fitted: FittedTerms) -> None:
        self.readings = readings
        self.terms = {term: at for at, term in enumerate(fitted.weights)}
        self._numbers = np.array(list(fitted.weights.values()))
        # A rule that is never broken has no curvature, and would pass for an idle one. So the
        # curvature of a blurred copy of the brain is added, in which every state is a close call.
        scores = examples.scores(fitted.weights)
        blur = 1 + examples.loss.like(fitted.loss).spread(scores)
        blurred = fitted.loss.strict.judge(scores / blur).curvatures(*examples.design(self.terms))
        self._freedom = np.linalg.inv(fitted.curvature + blurred / blur**2)

    @property
    def weights(self) -> Weights:
        return {term: float(self._numbers[at]) for term, at in self.terms.items()}

    def options(self) -> list[tuple[float, Term, int]]:
        """Each leaf's cost for each unit of size, the leaf, and the size; the cheapest first."""
        names = [term.path[-1].name for term in self.terms if term.path]
        whole, found = self.readings.size(names), []
        for leaf in leaves(self.terms):
            at, name, saved = self.terms[leaf], leaf.path[-1].name, 1
            if name in self.readings.features:
                place = names.index(name)
                saved = whole - self.readings.size(names[:place] + names[place + 1 :])
            found.append((self._numbers[at] ** 2 / self._freedom[at, at] / 2 / saved, leaf, saved))
        return sorted(found)

    def without(self, leaf: Term) -> Weights:
        at = self.terms[leaf]
        numbers = self._numbers - self._freedom[at] * self._numbers[at] / self._freedom[at, at]
        return {term: float(numbers[i]) for term, i in self.terms.items() if i != at}

    def drop(self, leaf: Term) -> None:
        at = self.terms.pop(leaf)
        follow = self._freedom[at] / self._freedom[at, at]
        self._numbers = self._numbers - follow * self._numbers[at]
        self._freedom = self._freedom - np.outer(follow, self._freedom[at])
