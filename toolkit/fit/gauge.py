"""What a column of numbers says about the control behind it: its ends, and its dead zone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..formula.rounding import roundest, significant
from ..formula.tree import Formula, Number, call, operands, total
from .amounts import NEAR, SPREAD, Amounts, Travel

# A value on this share of the rows is one that the control stops at.
_PILE = 0.01


@dataclass(frozen=True)
class Gauge:
    """Converts an amount between the game's units and those of its loss.

    The loss's units are `scale` times the distance from `origin`. `travel` is in the game's.
    """

    origin: float
    scale: float
    travel: Travel
    is_fixed: bool = False

    @staticmethod
    def of(logged: Floats) -> "Gauge":
        mean, spread = float(logged.mean()), float(logged.std()) or 1.0
        low, high = -_end(-logged), _end(logged)
        low, high = (low, high) if low < high else (low - spread, high + spread)
        dead = _dead_zone(logged) if low < 0 < high else (0.0, False)
        sags = _sag(-logged, -low, high - low), _sag(logged, high, high - low)
        is_far = abs(mean) > 2 * spread and not dead[0]
        origin = roundest(mean - spread, mean + spread) if is_far else 0.0
        return Gauge(origin, SPREAD / spread, Travel(low + 0.0, high, *dead, sags))

    @staticmethod
    def as_written(logged: Floats, around: Mapping[str, list[float]]) -> "Gauge":
        """Take the ends and dead zone from a designer's formula, by their functions' names."""
        spread = float(logged.std()) or 1.0
        reach = float(np.ptp(logged)) + spread
        low, high = sorted(around.get("clamp") or [logged.min() - reach, logged.max() + reach])
        (dead,) = around.get("dead_zone") or around.get("cut_off") or [0.0]
        travel = Travel(
            float(low), float(max(high, low + spread / 100)), max(dead, 0.0), "cut_off" in around
        )
        return Gauge(0.0, SPREAD / spread, travel, is_fixed=True)

    @staticmethod
    def of_turn(circle: float) -> "Gauge":
        """For the error of an angle, of which `circle` makes a full turn."""
        return Gauge(0.0, 8 * SPREAD / circle, Travel(-circle / 2, circle / 2), is_fixed=True)

    def loss(self, logged: Floats) -> Amounts:
        travel = self.travel.scaled(self.origin, self.scale)
        return Amounts.of((logged - self.origin) * self.scale, travel, self.is_fixed).for_its_use()

    def written(self, aim: Formula, fitted: Travel, tests: Sequence[Formula]) -> Formula:
        """The whole formula, from the sum that was fitted. It is 0 unless all `tests` hold."""
        low, high, _, snaps, _ = self.travel
        aim = total([*operands(aim, "+"), Number(self.origin)])
        if tests:
            aim, low, high = call("*", *tests, aim), min(low, 0.0), max(high, 0.0)
        if (dead := fitted.dead / self.scale) > (high - low) / 400:
            aim = call("cut_off" if snaps else "dead_zone", aim, significant(dead, 2))
        return call("clamp", aim, low, high)


def fenced(logged: Floats) -> Floats:
    """Clip any glitch that lies far outside all other values, since it would set the scale."""
    low, high = np.quantile(logged, [0.005, 0.995])
    is_glitch = np.abs(logged - logged.clip(low, high)) > 10 * (high - low)
    return np.where(is_glitch & (low < high), logged.clip(low, high), logged)


def wobble_of(logged: Floats) -> float:
    """Estimate the standard deviation of what changes too fast to be meant."""
    return float(np.median(np.abs(np.diff(logged, 2)))) / 1.65 if len(logged) > 2 else 0.0


def _end(logged: Floats) -> float:
    """The top of the travel: the greatest value if the control stops there, or else a bit more."""
    top, span = float(logged.max()), float(np.ptp(logged))
    if np.mean(logged == top) >= _PILE or len(logged) < 200:
        return roundest(top - span / 2000, top + span / 2000)
    return roundest(top, top + span / 20)


def _sag(logged: Floats, top: float, span: float) -> float:
    """How far short of the top the hand falls, on rows between two that are at the top."""
    short = top - logged
    at_top = np.abs(short) < span / 1000
    held = short[1:-1][at_top[:-2] & at_top[2:] & (short[1:-1] < NEAR * span)]
    return float(held.sum() / (len(held) + 20))


def _dead_zone(logged: Floats) -> tuple[float, bool]:
    """Guess a dead zone's width and whether it snaps. Only if it does is the width exact."""
    sizes = np.unique(np.abs(logged[logged != 0]))
    if np.mean(logged == 0) < 3 * _PILE or len(sizes) < 17:
        return 0.0, False
    # A stick that reports in steps has a gap around 0 too, but no wider than the next.
    if sizes[0] > 3 * (sizes[5] - sizes[0]) / 5 + np.ptp(logged) / 200:
        return float(sizes[0]), True
    return float(logged.std()) / 20, False
