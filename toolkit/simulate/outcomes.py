"""What many games say of each outcome, and how surely."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from ..analysis.conduct import Conduct
from ..brain.model import Brain
from ..games.game import Episode
from .playing import conduct

_Z = 1.96


class Estimate(NamedTuple):
    """A mean, its standard error, and its 95% interval. One game gives only the mean."""

    mean: float
    error: float | None
    low: float | None
    high: float | None
    games: int


def estimate(values: Sequence[float]) -> Estimate:
    n, mean = len(values), fmean(values)
    if n == 1:
        return Estimate(mean, None, None, None, n)
    error = stdev(values) / sqrt(n)
    if set(values) <= {0, 1}:
        # Wilson's interval, since ten wins in ten games do not make the next one sure.
        middle = (n * mean + _Z**2 / 2) / (n + _Z**2)
        reach = _Z * sqrt(n * mean * (1 - mean) + _Z**2 / 4) / (n + _Z**2)
        return Estimate(mean, error, max(middle - reach, 0.0), min(middle + reach, 1.0), n)
    # A series for Student's t, within 1.5% of it.
    t = sum(x / (n - 1) ** power for power, x in enumerate((_Z, 2.37, 2.82, 2.56, 3.0)))
    return Estimate(mean, error, mean - t * error, mean + t * error, n)


def estimates(outcomes: Iterable[Mapping[str, float]]) -> dict[str, Estimate]:
    """Each outcome, over the games that report it."""
    values: dict[str, list[float]] = {}
    for outcome in outcomes:
        for name, value in outcome.items():
            values.setdefault(name, []).append(value)
    return {name: estimate(each) for name, each in values.items()}


def npc_conduct(brain: Brain, episodes: Sequence[Episode]) -> Conduct:
    """By the columns that the game is given, and without the outcomes."""
    actions = {
        name: brain.decisions.get(name, ("false", "true"))
        for name, value in episodes[0].choices[0].items()
        if isinstance(value, str | bool)
    }
    return conduct(actions, [replace(each, outcome={}) for each in episodes])
