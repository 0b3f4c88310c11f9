"""Changing one brain into a fitted relative, and keeping the best of every size."""

import math
import random
from collections.abc import Sequence
from typing import Any

from deap import base

from ...fit.loss import Loss
from .curves import SHAPES, STRAIGHT
from .examples import Examples, FittedTerms
from .proposing import Proposer
from .pruning import Pruner
from .readings import Readings
from .sharing import sharings
from .terms import Owner, Term, Weights, is_shared, tidied, with_term
from .tuning import Tuner

# A wrong decision costs this many nats beside its log loss: the game sees only the top score.
MISS = 1.0
TUNING_BINS = 256
PRUNING_TRIES = 3


class FitAndSize(base.Fitness):  # type: ignore[misc]
    weights = (-1.0, -1.0)


class Candidate:
    """One fitted structure. `doubt` is its loss with a charge for each term and ornate curve,
    and `cost` adds its wrong decisions."""

    def __init__(self, fitted: FittedTerms, size: int, doubt: float) -> None:
        self.fit = fitted
        self.size = size
        self.doubt = doubt
        self.cost = doubt + MISS * fitted.misses
        self.fitness = FitAndSize((self.cost, size))

    def __deepcopy__(self, memo: Any) -> "Candidate":
        return self


class Breeder:
    """`best` holds the cheapest brain of each size that has been rated."""

    def __init__(
        self, readings: Readings, examples: Examples, owners: Sequence[Owner], limit: int
    ) -> None:
        self.readings = readings
        self.examples = examples
        self.limit = limit
        self.proposer = Proposer(readings, examples, owners)
        self.tuner = Tuner(examples, TUNING_BINS)
        self.best: dict[int, Candidate] = {}

    @property
    def toll(self) -> float:
        """About what the best of many useless terms gains by chance."""
        tries = (len(self.readings.kinds) + 1) * min(len(self.examples), 2000)
        return 0.8 * math.log(tries) * self.examples.luck

    def rate(self, weights: Weights, loss: Loss) -> Candidate:
        candidate = self._priced(self.examples.fit(tidied(weights), loss))
        if candidate.size not in self.best or candidate.cost < self.best[candidate.size].cost:
            self.best[candidate.size] = candidate
        return candidate

    def add_luck(self, luck: float) -> None:
        self.examples.luck += luck
        self.best = {size: self._priced(each.fit) for size, each in self.best.items()}

    def _priced(self, fitted: FittedTerms) -> Candidate:
        curves = [term.path[-1] for term in fitted.weights if term.path]
        size = len(curves) + self.readings.definitions_size({curve.name for curve in curves})
        size += 2 * sum(map(is_shared, {term.owner for term in fitted.weights}))
        effort = sum(SHAPES[curve.shape].effort for curve in curves) * self.examples.luck
        return Candidate(fitted, size, fitted.surprise + effort + self.toll * len(curves))

    def strict(self, parent: Candidate) -> Candidate:
        """With no slips allowed for, since a rule that is still missing would pass for them."""
        return self.rate(parent.fit.weights, parent.fit.loss.strict)

    def forgiven(self, parent: Candidate) -> Candidate:
        return self.rate(parent.fit.weights, self.examples.loss)

    def grown(self, parent: Candidate, choices: int = 1, thorough: bool = False) -> Candidate:
        proposals = self.proposer.propose(parent.fit, thorough)[:choices]
        if not proposals:
            return parent
        _, weights, term = random.choice(proposals)
        return self.tuned(self.rate(weights, parent.fit.loss), [term])

    def tuned(self, parent: Candidate, terms: Sequence[Term] | None = None) -> Candidate:
        weights, loss, *_ = parent.fit
        tuned = self.tuner.tuned(weights, weights if terms is None else terms, loss)
        if tuned is weights:
            return parent
        return min(parent, self.rate(tuned, loss), key=lambda each: each.cost)

    def shared(self, parent: Candidate, choices: int = 1) -> Candidate:
        """With a sum that two actions hold together."""
        if options := sharings(parent.fit.weights, self.proposer.owners)[:choices]:
            return self.thinned(self.rate(random.choice(options), parent.fit.loss))
        return parent

    def split(self, parent: Candidate, choices: int = 1) -> Candidate:
        """With a test under which every line may take another weight."""
        lines = [t for t in parent.fit.weights if len(t.path) == 1 and t.path[0].shape in STRAIGHT]
        if not lines:
            return parent
        strict = self.strict(parent).fit
        gate, weights = random.choice(self.proposer.gates(strict, lines)[:choices]), strict.weights
        for line in lines:
            weights = with_term(weights, Term(line.owner, (gate, *line.path)))
        return self.thinned(self.tuned(self.forgiven(self.rate(weights, strict.loss))))

    def thinned(self, current: Candidate) -> Candidate:
        """Without the terms that do not pay their toll, dropped many at a time."""
        while current.size:
            pruner, count = Pruner(self.readings, self.examples, current.fit), 0
            # Far past the limit, even terms that pay must go.
            excess = current.size - self.limit - 8
            while count <= len(current.fit.weights) // 4 and (options := pruner.options()):
                if options[0][0] > self.toll / 2 and count >= excess / 2:
                    break
                pruner.drop(options[0][1])
                count += 1
            thinner = self.rate(pruner.weights, current.fit.loss) if count > 1 else current
            if thinner is current or (thinner.cost >= current.cost and excess <= 0):
                thinner = self.pruned(current)
            if thinner.cost > current.cost and excess <= 0:
                break
            current = thinner
        return current

    def pruned(self, parent: Candidate) -> Candidate:
        """Without the leaf that the others can best make up for."""
        pruner = Pruner(self.readings, self.examples, parent.fit)
        least, best = math.inf, parent
        for estimate, term, saved in pruner.options()[:PRUNING_TRIES]:
            if 3 * estimate + self.toll > least:
                break
            child = self.rate(pruner.without(term), parent.fit.loss)
            if (harm := (child.fit.surprise - parent.fit.surprise) / saved) < least:
                least, best = harm, child
        return best
