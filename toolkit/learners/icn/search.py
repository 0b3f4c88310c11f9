"""Evolving the structure on two objectives, fit and size.

The first population comes from growing one brain too big and pruning it back. It then evolves
under NSGA-II selection (Deb, Pratap, Agarwal and Meyarivan, 2002).
"""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from deap import base, tools

from .curves import SHAPES
from .examples import Examples
from .fitting import Fit, fit, scores_of, softmax
from .proposing import Proposer
from .readings import Readings
from .terms import Term, Weights, flipped, leaves, rerouted, with_term
from .tuning import Tuner

POPULATION = 24
BROOD = 4
# A wrong decision costs this many nats beside its log loss: the game sees only the top score.
MISS = 1.0
TUNING_BINS = 256


class FitAndSize(base.Fitness):  # type: ignore[misc]
    weights = (-1.0, -1.0)


class Candidate:
    """One fitted structure. `doubt` is its log loss with a charge for each term and ornate
    curve, and `cost` adds its wrong decisions."""

    def __init__(self, fitted: Fit, size: int, doubt: float) -> None:
        self.fit = fitted
        self.size = size
        self.doubt = doubt
        self.cost = doubt + MISS * fitted.misses
        self.fitness = FitAndSize((self.cost, size))

    def __deepcopy__(self, memo: Any) -> "Candidate":
        return self


class Search:
    """`front` holds the best brain of every size so far, whenever the search is stopped."""

    def __init__(
        self,
        readings: Readings,
        examples: Examples,
        actions: Sequence[int],
        limit: int,
        start: Weights,
    ) -> None:
        self.readings = readings
        self.examples = examples
        self.limit = limit
        self.proposer = Proposer(readings, examples, actions)
        self.tuner = Tuner(examples, TUNING_BINS)
        # About what the best of many useless terms gains by chance. A sampled state stands for
        # several rows, and its luck is multiplied with it.
        tries = (len(readings.kinds) + 1) * min(len(examples), 2000)
        self.toll = 0.8 * math.log(tries) * examples.luck
        self.best: dict[int, Candidate] = {}
        self.rate(start)

    @property
    def front(self) -> list[Candidate]:
        front = tools.ParetoFront(similar=lambda a, b: a is b)
        front.update([each for each in self.best.values() if each.size <= self.limit])
        # Misses are won by luck too easily, so the log loss alone must pay for every added term.
        kept: list[Candidate] = []
        for each in sorted(front, key=lambda each: each.size):
            if not kept or each.doubt < kept[-1].doubt - self.toll / (4 if kept[-1].size else 2):
                kept.append(each)
        return kept

    def rate(self, weights: Weights) -> Candidate:
        fitted = fit(self.examples, weights, self.examples.luck / 2)
        curves = [term.path[-1] for term in weights if term.path]
        size = len(curves) + self.readings.definitions_size({curve.name for curve in curves})
        effort = sum(SHAPES[curve.shape].effort for curve in curves) * self.examples.luck
        candidate = Candidate(fitted, size, fitted.loss + effort + self.toll * len(curves))
        if size not in self.best or candidate.cost < self.best[size].cost:
            self.best[size] = candidate
        return candidate

    def explore(self, overgrowth: int) -> Iterator[float]:
        """Overgrow and prune back, yielding the share that is done."""
        current = self.best[0]
        top, stalls = self.limit + overgrowth, 0
        for step in range(2 * top):
            grown = self.grown(current, thorough=step % 5 == 0 or stalls > 0)
            stalls = 0 if grown.cost < min(current.cost, self._lowest(grown)) else stalls + 1
            current = self.tuned(grown) if step % 4 == 3 else grown
            yield 0.7 * min(1.0, current.size / top)
            if current.size >= top or stalls == 3:
                break
        while current.size:
            current = self.pruned(current)
            if current.size % 4 == 0:
                current = self.tuned(current)
            yield 1 - 0.3 * min(1.0, current.size / top)

    def _lowest(self, newest: Candidate) -> float:
        return min((c.cost for c in self.best.values() if c is not newest), default=math.inf)

    def adopt(self, strangers: Sequence[Candidate]) -> None:
        """Try another search's brains on these examples."""
        for stranger in strangers:
            self.rate(stranger.fit.weights)

    def evolve(self, generations: int) -> Iterator[float]:
        population = self.front
        for generation in range(generations):
            children = []
            for parent in tools.selTournament(population, BROOD, 2):
                children.append(self.varied(parent, random.choice(population)))
                yield (generation + len(children) / BROOD) / generations
            pool = [*population, *children, *self.best.values()]
            distinct = {(c.size, round(c.cost)): c for c in pool if c.size <= self.limit}
            population = tools.selNSGA2(
                list(distinct.values()), min(POPULATION, len(self.front) + 2)
            )

    def varied(self, parent: Candidate, mate: Candidate) -> Candidate:
        """A child of about the parent's size."""
        dice, child = random.random(), parent
        if dice < 0.35:
            for _ in range(random.randint(1, 2)):
                child = self.grown(child, choices=3)
        elif dice < 0.6:
            child = self.grown(self.rate(_without_a_branch(parent.fit.weights)), choices=2)
            while child.size < parent.size and (more := self.grown(child)).size > child.size:
                child = more
        elif dice < 0.8:
            child = self.rate(_reshaped(parent.fit.weights))
        else:
            child = self.rate(_crossed(parent.fit.weights, mate.fit.weights))
        while child.size > parent.size:
            child = self.pruned(child)
        child = self.tuned(child)
        if child.size and child is self.best[child.size]:
            self.pruned(child)
        return child

    def grown(self, parent: Candidate, choices: int = 1, thorough: bool = False) -> Candidate:
        proposals = self.proposer.propose(parent.fit, thorough)[:choices]
        if not proposals:
            return parent
        _, weights, term = random.choice(proposals)
        return self.tuned(self.rate(weights), [term])

    def tuned(self, parent: Candidate, terms: Sequence[Term] | None = None) -> Candidate:
        weights = parent.fit.weights
        tuned = self.tuner.tuned(weights, weights if terms is None else terms)
        return parent if tuned is weights else min(parent, self.rate(tuned), key=lambda c: c.cost)

    def pruned(self, parent: Candidate) -> Candidate:
        """Without the leaf that the others can best make up for."""
        terms, weights = list(parent.fit.weights), np.array(list(parent.fit.weights.values()))
        freedom = np.linalg.inv(parent.fit.curvature)
        names = {at: term.path[-1].name for at, term in enumerate(terms) if term.path}
        options = []
        for at in map(terms.index, leaves(terms)):
            others = {name for i, name in names.items() if i != at}
            saved = parent.size - (len(names) - 1) - self.readings.definitions_size(others)
            options.append((weights[at] ** 2 / freedom[at, at] / 2 / saved, at, saved))
        # The estimate takes a rule that is never broken for an idle one, so it is checked.
        least, best = math.inf, parent.fit.weights
        for estimate, at, saved in sorted(options):
            if 3 * estimate + self.toll > least:
                break
            shifted = weights - freedom[at] * weights[at] / freedom[at, at]
            rest = dict(zip(terms, shifted.tolist(), strict=True))
            del rest[terms[at]]
            loss = softmax(self.examples, scores_of(self.examples, rest))[1]
            if (harm := (loss - parent.fit.loss) / saved) < least:
                least, best = harm, rest
        return self.rate(best)


def _without_a_branch(weights: Weights) -> Weights:
    branches = [term for term in weights if term.path]
    if not branches:
        return weights
    branch = random.choice(branches)
    return {term: w for term, w in weights.items() if not term.descends_from(branch)}


def _reshaped(weights: Weights) -> Weights:
    """One product with its factors in another order, or without its outer gate."""
    products = [term for term in leaves(weights) if len(term.path) > 1]
    if not products:
        return weights
    leaf = random.choice(products)
    if random.random() < 0.3 or not SHAPES[leaf.path[-1].shape].bounded:
        return rerouted(weights, leaf, lambda path: path[1:])
    if (opposite := leaf.path[-1].opposite) is not None and random.random() < 0.5:
        weights, leaf = flipped(weights, leaf), leaf.parent.then(opposite)
    return rerouted(weights, leaf, lambda path: (path[-1], *path[:-1]))


def _crossed(weights: Weights, other: Weights) -> Weights:
    """With a few of another brain's terms grafted on."""
    foreign = [term for term in leaves(other) if term not in weights]
    for term in random.sample(foreign, min(2, len(foreign))):
        weights = with_term(weights, term)
    return weights
