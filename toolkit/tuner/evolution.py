"""An evolution strategy for noisy games: mirrored candidates meet the same seed, and the parent
moves toward the better of each pair by how much better it did."""

import numpy as np
from deap import cma

from ..arrays import Floats

POPULATION = 16
# Candidates are compared only within a heat, which meets one seed. Several keep a lucky game from
# leading the search, and the parent plays in the last.
_HEAT = 4
HEATS = [*(at // _HEAT for at in range(POPULATION)), POPULATION // _HEAT - 1]
# The step size starts here, and adapts so that this share of the candidates beat their parent.
_FIRST_STEP, _SUCCESS_RATE, _ADAPTATION = 0.7, 0.3, 0.2
# Its limit; and that while every game has ended alike, so that only a leap can find anything.
_LONGEST_STEP, _LONGEST_LEAP = 1.0, 30.0
# Good games count for more than bad ones, or an NPC learns to run no risk, and hovers.
_OPTIMISM = 0.7
# The weight of a second aim, beside 1 for the outcome.
_SECOND_AIM = 0.3


class _Individual(list[float]):
    fitness = 0.0


class Evolution:
    """The search among one group of numbers. Its step size outlasts a change of `spread`."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._sigma, self.generations = rng, _FIRST_STEP, 0
        self._worst, self._best = np.inf, -np.inf

    @property
    def step(self) -> float:
        return min(self._sigma, _LONGEST_STEP)

    def restart(self, numbers: Floats, spread: Floats) -> None:
        """Too few generations pass to learn a covariance, so it is given."""
        self._origin, self._axes, self._sigma = numbers, np.linalg.cholesky(spread), self.step
        fixed = {"ccov1": 0, "ccovmu": 0, "damps": np.inf}
        self._strategy = cma.Strategy(0 * numbers, 1, lambda_=POPULATION, mu=POPULATION, **fixed)

    @property
    def parent(self) -> Floats:
        return np.asarray(self._origin + self._axes @ self._strategy.centroid)

    def ask(self) -> Floats:
        """A row for each candidate, and a last one for the parent."""
        # DEAP draws on numpy's global generator, which a game may be using too.
        saved = np.random.get_state()
        np.random.seed(self._rng.integers(2**32))
        self._strategy.sigma = self._sigma
        self._points = np.array(self._strategy.generate(list))
        np.random.set_state(saved)
        self._points[1::2] = 2 * self._strategy.centroid - self._points[::2]
        return np.vstack([self._origin + self._points @ self._axes.T, self.parent])

    def tell(self, outcomes: Floats, second: Floats, rate: float) -> None:
        """Higher is better. `second` rates the candidates, without the parent, by a lesser aim."""
        heats = outcomes[:-1].reshape(-1, _HEAT)
        leads = (heats - heats.mean(axis=1, keepdims=True)).ravel() / (heats.std() or 1)
        gains = _contrasts(np.exp(_OPTIMISM * leads)) + _SECOND_AIM * _contrasts(second)
        population = [_Individual(each) for each in self._points]
        for each, gain in zip(population, gains, strict=True):
            each.fitness = gain
        self._strategy.weights = 1 / POPULATION + rate * np.sort(gains)[::-1]
        self._strategy.update(population)
        self._worst, self._best = min(self._worst, *outcomes), max(self._best, *outcomes)
        self._adapt(outcomes[-_HEAT - 1 : -1], outcomes[-1])

    def widen(self) -> None:
        self._sigma = max(self._sigma, _LONGEST_STEP)

    def _adapt(self, outcomes: Floats, parent: float) -> None:
        """Rechenberg's success rule. Ties show too short a step, unless they won or lost all."""
        is_flat = self._worst == self._best
        wins, losses = (outcomes > parent).mean(), (outcomes < parent).mean()
        ties = 1 - wins - losses
        if is_flat or (ties > 0.5 and self._worst < parent < self._best):
            wins += ties
        self.generations += 1
        pace = _ADAPTATION * max(1, 3 / self.generations**0.5)
        self._sigma *= np.exp(pace * (wins * (1 - _SUCCESS_RATE) - losses * _SUCCESS_RATE))
        self._sigma = min(self._sigma, _LONGEST_LEAP if is_flat else _LONGEST_STEP)


def _contrasts(values: Floats) -> Floats:
    """Each less the mean of its mirrored pair, scaled so that the pairs' gaps have length 1."""
    gaps = values[::2] - values[1::2]
    return np.outer(gaps / (np.linalg.norm(gaps) or 1), [0.5, -0.5]).ravel()
