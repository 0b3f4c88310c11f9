"""An evolution strategy for noisy games: mirrored candidates meet the same seed, and the parent
moves toward the better of each pair by how much better it did."""

import numpy as np
from deap import cma

from ..arrays import Floats

# Candidates are compared only within a heat, which meets one seed. Several heats keep a lucky game
# from leading the search.
POPULATION, HEAT = 16, 4
# Good games count for more than bad ones, or an NPC learns to run no risk, and hovers.
_OPTIMISM = 0.7


class _Individual(list[float]):
    fitness = 0.0


class Generation:
    """Candidates around a parent. Too few games are played to learn their covariance."""

    def __init__(self, parent: Floats, covariance: Floats, rng: np.random.Generator) -> None:
        self._parent, self._axes = parent, np.linalg.cholesky(covariance)
        self._strategy = cma.Strategy(0 * parent, 1, lambda_=POPULATION, mu=POPULATION, ccovmu=0)
        # DEAP draws on numpy's global generator, which a game may be using too.
        saved = np.random.get_state()
        np.random.seed(rng.integers(2**32))
        self._points = np.array(self._strategy.generate(list))
        np.random.set_state(saved)
        self._points[1::2] = -self._points[::2]
        self.candidates = parent + self._points @ self._axes.T

    def next_parent(self, gains: Floats, rate: float) -> Floats:
        """`gains` is a weighted sum of `contrasts`, in which higher is better."""
        population = [_Individual(each) for each in self._points]
        for each, gain in zip(population, gains, strict=True):
            each.fitness = gain
        self._strategy.weights = rate * np.sort(gains)[::-1]
        self._strategy.update(population)
        return np.asarray(self._parent + self._axes @ self._strategy.centroid)


def utilities(outcomes: Floats) -> Floats:
    """What each candidate's outcome is worth, beside the others in its heat."""
    heats = outcomes.reshape(-1, HEAT)
    leads = (heats - heats.mean(axis=1, keepdims=True)).ravel() / (heats.std() or 1)
    return np.asarray(np.exp(_OPTIMISM * leads))


def contrasts(values: Floats) -> Floats:
    """Each less the mean of its mirrored pair, scaled so that the pairs' gaps have length 1."""
    gaps = values[::2] - values[1::2]
    return np.outer(gaps / (np.linalg.norm(gaps) or 1), [0.5, -0.5]).ravel()
