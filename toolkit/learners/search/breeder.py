"""The moves of the search: each changes one brain into a fitted relative."""

import math
import random
from collections.abc import Sequence
from itertools import product

import numpy as np
from deap import base

from ...fit.calibration import LOOSE_PLACE_PRICE, LOOSE_TERM_PRICE, PRODUCT_GAIN
from ...fit.loss import Loss
from ...fit.rates import chance_gain
from ..columns.readings import Readings
from .curve_tuner import CurveTuner
from .curves import SHAPES, STRAIGHT
from .examples import Examples, FittedTerms
from .proposer import Proposer
from .pruner import Pruner
from .ramps import levelled, resloped
from .shared_sums import sharings
from .terms import Owner, Term, Weights, is_shared, leaves, tidied, with_term

PRUNING_TRIES = 3


class FitAndSize(base.Fitness):  # type: ignore[misc]
    weights = (-1.0, -1.0)


class Candidate:
    """One fitted structure. `cost` is its loss and the price of its terms, in nats."""

    def __init__(self, fitted: FittedTerms, size: int, price: float) -> None:
        self.fit = fitted
        self.size = size
        self.cost = fitted.neglogp + price
        self.fitness = FitAndSize((self.cost, size))

    @property
    def is_smooth(self) -> bool:
        shapes = [SHAPES[term.path[-1].shape] for term in self.fit.weights if term.path]
        return 2 * sum(shape.is_placed for shape in shapes) < len(shapes)


class Breeder:
    """Varies and fits candidates. `best` holds the cheapest of each size that has been rated."""

    def __init__(
        self, readings: Readings, examples: Examples, owners: Sequence[Owner], limit: int
    ) -> None:
        self.readings = readings
        self.examples = examples
        self.limit = limit
        self.proposer = Proposer(readings, examples, owners)
        self.tuner = CurveTuner(examples)
        # The share of its cost that each term must save, beside its price, to survive thinning.
        self.parsimony = 0.0
        self.best: dict[int, Candidate] = {}
        self._chance_gain = chance_gain(len(readings.kinds), len(examples)) * examples.dispersion
        # The price of a plain term. Most weights of an exact rule are 0, and hardly any of a loose
        # player's, whose lines therefore pay only the nat of Akaike's criterion. Not so in a crowd,
        # where little of what can be measured matters.
        is_dense = examples.is_loose and not readings.training.measures
        self.term_price = examples.dispersion if is_dense else self._chance_gain

    def rate(self, weights: Weights, loss: Loss) -> Candidate:
        fitted = self.examples.fit(tidied(weights), loss)
        terms = [term for term in fitted.weights if term.path]
        names = [name for term in terms for name in term.path[-1].reads]
        size = self.readings.size(names)
        size += 2 * sum(map(is_shared, {term.owner for term in terms}))
        new = Candidate(fitted, size, sum(map(self._price, terms)))
        self.best[size] = min(self.best.get(size, new), new, key=_cost)
        return new

    def _price(self, term: Term) -> float:
        curve = term.path[-1]
        shape = SHAPES[curve.shape]
        price = self.term_price * len(curve.reads)
        if self._is_dear(term):
            price = self._chance_gain * (
                LOOSE_TERM_PRICE * len(curve.reads) + LOOSE_PLACE_PRICE * shape.is_placed
            )
        return price + shape.penalty * self.examples.dispersion

    def _is_dear(self, term: Term) -> bool:
        """Whether a term costs extra: for a loose player, all but a line or flag on a column."""
        curve, *gated = term.path
        is_plain = curve.shape in ("line", "true", "false") and not gated
        return self.examples.is_loose and not (is_plain and curve.name in self.readings.plain)

    def penalised_cost(self, candidate: Candidate) -> float:
        return candidate.cost * math.exp(self.parsimony * candidate.size)

    def without_slips(self, parent: Candidate) -> Candidate:
        """Refit with no slips allowed for, since a rule that is missing would pass for them."""
        return self.rate(parent.fit.weights, parent.fit.loss.strict)

    def with_slips(self, parent: Candidate) -> Candidate:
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
        if tuned is not weights:
            parent = min(parent, self.rate(tuned, loss), key=_cost)
        for term in leaves(weights) if terms is None else ():
            # An amount shows where a ramp ends, which a choice only does near its own edge.
            if term.path[-1].other or (term.path[-1].shape == "rise" and not loss.is_relative):
                parent = self._resloped(parent, term, term.path[-1].reads)[0]
        return parent

    def with_all_lines(self, parent: Candidate) -> Candidate:
        """Add every line at once and thin them, which finds terms that only help together."""
        strict = self.without_slips(parent).fit
        shared = [owner for owner in {t.owner: 0 for t in strict.weights} if is_shared(owner)]
        lines = self.proposer.smooth_terms(strict, [*self.proposer.owners, *shared], self._is_dear)
        together = self.rate(dict.fromkeys(lines, 0.0) | strict.weights, strict.loss)
        return self.thinned(self.with_slips(together))

    def explaining_slips(self, parent: Candidate, choices: int = 1) -> Candidate:
        """Add terms for what passed for slips."""
        child = self.grown(self.grown(self.without_slips(parent), choices), choices)
        return self.thinned(self.tuned(self.grown(self.with_slips(child))))

    def shared(self, parent: Candidate, choices: int = 2) -> Candidate:
        """Merge like terms of two actions into a sum that they hold together."""
        options = sharings(parent.fit.weights, self.proposer.owners)[:choices]
        children = (self.thinned(self.rate(each, parent.fit.loss)) for each in options)
        return min(children, key=self.penalised_cost, default=parent)

    def split(self, parent: Candidate, choices: int = 1) -> Candidate:
        """Add a test under which every line may take another weight."""
        if not (lines := _lines(parent, STRAIGHT)):
            return parent
        strict = self.without_slips(parent).fit
        gate, weights = random.choice(self.proposer.gates(strict, lines)[:choices]), strict.weights
        for line in lines:
            weights = with_term(weights, Term(line.owner, (gate, *line.path)))
        return self.thinned(self.tuned(self.with_slips(self.rate(weights, strict.loss))))

    def multiplied(self, parent: Candidate) -> Candidate:
        """Add products and squares of the lines, for as long as each saves a good share."""
        child = parent
        while terms := self.proposer.products(child.fit):
            weights, loss, *_ = child.fit
            more = min((self.rate(with_term(weights, term), loss) for term in terms), key=_cost)
            if more.cost > (1 - PRODUCT_GAIN) * child.cost:
                break
            child = more
        return parent if child is parent else self.thinned(child)

    def bent(self, parent: Candidate, choices: int = 1) -> Candidate:
        """Make a line level off, alone or summed with another input."""
        bends = self.proposer.bends(self.without_slips(parent).fit, _lines(parent, ["line"]))
        bends, tries = random.sample(bends[: choices + 2], min(3, len(bends))), []
        for (line, end), stretch in product(bends, (1, 2)):
            weights, ramp = levelled(self.examples, parent.fit.weights, line, end, stretch)
            tries.append((self.rate(weights, parent.fit.loss), ramp))
        tries = sorted(tries, key=lambda each: each[0].cost)[:1]
        plain = [ramp for ramp in _lines(parent, ["rise"]) if not ramp.path[0].other]
        tries += [(parent, ramp) for ramp in plain[:1]]
        children = (self.thinned(self._mixed(*each)) for each in tries)
        return min(children, key=self.penalised_cost, default=parent)

    def _mixed(self, parent: Candidate, ramp: Term) -> Candidate:
        """Add the best second input to a ramp, and drop the terms that only stood in for it."""
        name, (best, ramp) = ramp.path[0].name, self._resloped(parent, ramp, ramp.path[0].reads)
        strict = self.without_slips(best).fit
        for other in self.proposer.partners(strict, ramp):
            weights = {
                term: weight
                for term, weight in strict.weights.items()
                if not np.dot(term.owner, ramp.owner) or all(c.name != other for c in term.path)
            }
            child, moved = self._resloped(self.rate(weights, strict.loss), ramp, (name, other))
            child = self._resloped(self.with_slips(child), moved, (name, other))[0]
            best = min(best, child, key=self.penalised_cost)
        return best

    def _resloped(
        self, current: Candidate, ramp: Term, names: Sequence[str]
    ) -> tuple[Candidate, Term]:
        lines = [self.proposer.lines[name] for name in names]
        for _ in range(6):
            if ramp not in current.fit.weights:
                break
            weights, moved = resloped(self.examples, current.fit, ramp, lines)
            child = self.rate(weights, current.fit.loss)
            gain = current.fit.neglogp - child.fit.neglogp
            if gain > 0:
                current, ramp = child, moved
            if gain < self.term_price:
                break
        return current, ramp

    def thinned(self, current: Candidate) -> Candidate:
        """Drop the terms that do not pay their price, many at a time."""
        while current.size:
            pruner, count = Pruner(self.readings, self.examples, current.fit), 0
            # Far past the limit, even terms that pay must go.
            excess = current.size - self.limit - 8
            while count <= len(current.fit.weights) // 4 and (options := pruner.options()):
                if (
                    options[0][0] > (self.term_price + self.parsimony * current.cost) / 2
                    and count >= excess / 2
                ):
                    break
                pruner.drop(options[0][1])
                count += 1
            thinner = self.rate(pruner.weights, current.fit.loss) if count > 1 else current
            if thinner is current or (
                self.penalised_cost(thinner) >= self.penalised_cost(current) and excess <= 0
            ):
                thinner = self.pruned(current)
            if self.penalised_cost(thinner) > self.penalised_cost(current) and excess <= 0:
                break
            current = thinner
        return current

    def pruned(self, parent: Candidate) -> Candidate:
        """Drop the leaf that the others can best make up for."""
        pruner = Pruner(self.readings, self.examples, parent.fit)
        least, best = math.inf, parent
        for estimate, term, saved in pruner.options()[:PRUNING_TRIES]:
            if 3 * estimate + self.term_price > least:
                break
            child = self.rate(pruner.without(term), parent.fit.loss)
            if (harm := (child.fit.neglogp - parent.fit.neglogp) / saved) < least:
                least, best = harm, child
        return best


def _cost(candidate: Candidate) -> float:
    return candidate.cost


def _lines(parent: Candidate, shapes: Sequence[str]) -> list[Term]:
    return [t for t in leaves(parent.fit.weights) if len(t.path) == 1 and t.path[0].shape in shapes]
