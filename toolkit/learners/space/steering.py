"""Where a player steers: at something, away from it, or at a spot that no column holds."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...formula.rounding import roundest
from ..robust_regression import closest_weights

# Points, or directions as those of length 1.
Arrows = NDArray[np.complex128]

_ROWS = 1000
_GRID = np.array([complex(*each) for each in product(np.linspace(-1, 1, 7), repeat=2)])
_AROUND = np.exp(2j * np.pi * np.arange(6) / 6)


class Wheel:
    """Measures how well one amount follows a turn, on a sample of `rows`."""

    def __init__(self, logged: Floats) -> None:
        self.rows = slice(None, None, 1 + len(logged) // _ROWS)
        self.logged = logged[self.rows] / (logged.std() or 1.0)
        self.ends = float(self.logged.min()), float(self.logged.max())
        self.blind = float(np.abs(self.logged - np.median(self.logged)).mean())

    def error(self, turn: Arrows) -> float:
        """The amount's mean error as a line in this turn, between its ends."""
        basis = np.array([np.ones(len(turn)), np.angle(turn)])
        aims = closest_weights(basis, self.logged, 5, self.ends) @ basis
        return float(np.abs(self.logged - aims.clip(*self.ends)).mean())

    def rough_spot(self, places: Arrows, turn_to: Callable[[complex], Arrows]) -> complex:
        """The spot whose turn the amount follows best, in whatever phase."""
        spot, reach = complex(places.mean()), 2 * _reach(places)
        centred = self.logged - self.logged.mean()
        for _ in range(3):
            spot = max(spot + reach * _GRID, key=lambda each: abs(centred @ turn_to(each)))
            reach /= 3
        return spot

    def fine_spot(
        self, spot: complex, places: Arrows, turn_to: Callable[[complex], Arrows]
    ) -> complex:
        """Refine a rough spot by a pattern search, and round its numbers."""
        reach, least = _reach(places) / 4, self.error(turn_to(spot))
        while reach > _reach(places) / 300:
            errors = [self.error(turn_to(spot + reach * each)) for each in _AROUND]
            if min(errors) < 0.995 * least:
                spot, least = spot + reach * _AROUND[np.argmin(errors)], min(errors)
            else:
                reach /= 2
        for slack in _reach(places) / np.array([10, 30, 100]):
            near = complex(*(roundest(x - slack, x + slack) for x in (spot.real, spot.imag)))
            if self.error(turn_to(near)) < 1.02 * least:
                break
        return near


def _reach(places: Arrows) -> float:
    return float(np.abs(places - places.mean()).max()) or 1.0
