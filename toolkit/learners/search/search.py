"""Evolving the structure on two objectives, fit and size.

The first population comes from two brains that are too big, pruned back: one of lines, and one
grown term by term. It then evolves under NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002).
"""

import math
import random
from collections.abc import Iterator, Sequence

from deap import tools

from ...fit.calibration import PARSIMONY
from ..columns.readings import Readings
from .breeder import Breeder, Candidate
from .curves import STRAIGHT
from .examples import Examples
from .terms import MAX_FACTORS, Owner, Term, Weights, flipped, leaves, rerouted, sole, with_term

DEFAULT_SIZE = 24
POPULATION = 24
BROOD = 4
GENERATIONS = 10
OVERGROWTH = 8
# Generations in a row that may bring nothing.
PATIENCE = 7


class Search(Breeder):
    """The search for a brain of each size. Each stage yields its progress, and may stop there."""

    def __init__(
        self,
        readings: Readings,
        examples: Examples,
        owners: Sequence[Owner] = (),
        limit: int = DEFAULT_SIZE,
        start: Weights | None = None,
    ) -> None:
        """By default each of the loss's outputs grows a score of its own, from 0."""
        count = examples.loss.outputs
        owners = owners or [sole(output, count) for output in range(count)]
        super().__init__(readings, examples, owners, limit)
        start = start or {Term(owner, ()): 0.0 for owner in owners}
        self._blank = self.rate(start, examples.loss.strict)
        # Whether starting from lines won clearly, and left few thresholds.
        self.is_smooth = False

    @property
    def front(self) -> list[Candidate]:
        """The best brain of every size so far."""
        kept: list[Candidate] = []
        for _, each in sorted(self.best.items()):
            gain = kept[-1].cost - each.cost if kept else math.inf
            if each.size <= self.limit and gain > self.term_price / (4 if len(kept) > 1 else 2):
                kept.append(each)
        return kept

    @property
    def cautious(self) -> Candidate:
        """The best brain at three times a term's price. The largest may fit streaks one by one."""
        return min(self.front, key=lambda each: each.cost + 2 * self.term_price * each.size)

    @property
    def is_settled(self) -> bool:
        """Whether the best brain leaves less in doubt, slips aside, than its own terms cost."""
        best = self.front[-1]
        doubt = self.examples.judge(best.fit.weights, best.fit.loss).doubt
        return doubt < self.term_price * best.size

    def explore(self) -> Iterator[float]:
        yield from (done / 2 for done in self.from_steps())
        yield from ((1 + done) / 2 for done in self.from_lines())

    def restart(self, known: Sequence[Candidate]) -> Iterator[float]:
        """Start from another search's brains, and from every line. This finds the faint ones."""
        for each in known:
            self.rate(each.fit.weights, self.examples.loss.like(each.fit.loss))
        yield from self.pruned_back(self.with_all_lines(self._blank))

    def from_steps(self) -> Iterator[float]:
        """Add the best term again and again. This finds thresholds."""
        current = self._blank
        top, stalls, lowest = self.limit + OVERGROWTH, 0, current.cost
        for step in range(2 * top):
            grown = self.grown(current, thorough=step % 5 == 0 or stalls > 0)
            stalls = 0 if grown.cost < lowest else stalls + 1
            current = self.tuned(grown) if step % 4 == 3 else grown
            lowest = min(lowest, current.cost)
            yield 0.7 * min(1.0, current.size / top)
            if current.size >= top or stalls == 3:
                break
        yield from (0.7 + 0.3 * done for done in self.pruned_back(self.with_slips(current)))

    def from_lines(self) -> Iterator[float]:
        """Start from every line at once, and bend and split those. This finds smooth rules."""
        stepped, is_settled = self.front[-1], self.is_settled
        # Small terms only patch what is not yet understood, and would hide the outline.
        self.parsimony = PARSIMONY
        current = self.with_all_lines(self._blank)
        current = current if is_settled else self.multiplied(current)
        changes = (
            self._paired,
            self.bent,
            self.explaining_slips,
            self.split,
            self._paired,
            self.explaining_slips,
        )
        for turn, change in enumerate(() if is_settled else changes, 1):
            current = min(current, change(current), key=self.penalised_cost)
            yield turn / 8
        self.parsimony = 0.0
        yield from ((3 + done) / 4 for done in self.pruned_back(current))
        top = self.front[-1]
        self.is_smooth = top.is_smooth and top.cost < stepped.cost - self.term_price

    def _paired(self, parent: Candidate, choices: int = 2) -> Candidate:
        """Share a sum between two actions, then bend it: each may have mended a bend alone."""
        child = self.shared(parent, choices)
        return parent if child is parent else min(child, self.bent(child), key=self.penalised_cost)

    def pruned_back(self, current: Candidate) -> Iterator[float]:
        """Drop one term after another, which gives a brain of each smaller size."""
        top = current.size
        while current.size:
            current = self.pruned(current)
            if current.size % 4 == 0:
                current = self.tuned(current)
            yield 1 - current.size / top

    def evolve(self, generations: int = GENERATIONS) -> Iterator[float]:
        """Evolve the front. This shortens exact rules, mends sizes that pruning passed badly, and
        finds a loose player's few curves."""
        if self.is_settled and self.front[-1].size <= MAX_FACTORS:
            return
        population, stalls = self.front, 0
        for generation in range(generations):
            children, record = [], min(each.cost for each in population)
            if self.is_smooth:
                self.parsimony = PARSIMONY * max(0.0, 1 - 1.5 * generation / generations)
                children.append(self._rebuilt(min(population, key=self.penalised_cost), generation))
            # A smooth brain is large and slow to fit, so it has fewer children, of better parents.
            brood, rivals = (1, 4) if self.is_smooth else (BROOD, 2)
            for turn, parent in enumerate(tools.selTournament(population, brood, rivals), 1):
                children.append(self._varied(parent, random.choice(population)))
                yield (generation + turn / brood) / generations
            pool = [*population, *children, *self.best.values()]
            distinct = {(c.size, round(c.cost)): c for c in pool if c.size <= self.limit}
            population = tools.selNSGA2(
                list(distinct.values()), min(POPULATION, len(self.front) + 2)
            )
            stalls = (
                0
                if min(each.cost for each in population) < record - self.term_price
                else stalls + 1
            )
            if stalls == PATIENCE:
                break

    def _rebuilt(self, parent: Candidate, turn: int) -> Candidate:
        """A child that differs in many terms at once."""
        changes = (
            self._paired,
            self.bent,
            self.explaining_slips,
            self.split,
            self.explaining_slips,
        )
        child = (
            changes[turn % 6 - 1](parent, 2 + turn // 6)
            if turn % 6
            else self.with_all_lines(parent)
        )
        while child.size > self.limit:
            child = self.pruned(child)
        return self.thinned(self.tuned(child))

    def _varied(self, parent: Candidate, mate: Candidate) -> Candidate:
        """A child of about the parent's size."""
        dice, (weights, loss, *_) = random.random(), parent.fit
        if dice < 0.05:
            child = self.explaining_slips(parent, choices=3)
        elif dice < 0.35:
            child = self.grown(parent if dice < 0.2 else self.grown(parent, 3), 3)
        elif dice < 0.6:
            child = self.grown(self.rate(_without_a_branch(weights), loss), choices=2)
            while child.size < parent.size and (more := self.grown(child)).size > child.size:
                child = more
        elif dice < 0.8:
            child = self.rate(_reshaped(weights), loss)
        else:
            child = self.rate(_crossed(weights, mate.fit.weights), loss)
        while child.size > parent.size:
            child = self.pruned(child)
        child = self.tuned(child)
        if child.size and child is self.best[child.size]:
            self.pruned(child)
        return child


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
    if random.random() < 0.3 or leaf.path[-1].shape in STRAIGHT:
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
