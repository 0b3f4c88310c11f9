"""How scores become an action when a designer wants more than "the highest wins"."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...formula.tree import Formula
from ..params.model import Setting


@dataclass(frozen=True)
class Controls:
    """One decision's controls. `hold`, `cooldown` and `delay` count decisions, or clock units.

    A `temperature` of 0 takes the highest score. `fallback` is None for the first action.
    """

    when: Mapping[str, Formula] = field(default_factory=dict)
    mask: bool = False
    margin: Setting = 0.0
    hold: Mapping[str, Setting] = field(default_factory=dict)
    cooldown: Mapping[str, Setting] = field(default_factory=dict)
    urgent: Mapping[str, Formula] = field(default_factory=dict)
    temperature: Setting = 0.0
    fallback: str | None = None
    delay: Setting = 0.0
    slips: Setting = 0.0

    @property
    def formulas(self) -> list[Formula]:
        return [*self.when.values(), *self.urgent.values()]

    @property
    def can_rule_out(self) -> bool:
        return bool(self.when or self.mask or self.cooldown)

    @property
    def is_sticky(self) -> bool:
        return bool(self.margin or self.hold or self.delay)

    @property
    def counts_time(self) -> bool:
        return bool(self.hold or self.cooldown or self.delay)

    @property
    def needs_random(self) -> bool:
        return bool(self.temperature or self.slips)

    def by_chance(self, meant: Ints, scores: Floats, is_open: Bools, random: Floats) -> Ints:
        """What slips and a weighted draw make of each row's `meant` action, as in lowering.py."""
        slips, drawn = float(self.slips), meant
        with np.errstate(all="ignore"):
            if self.temperature:
                gaps = scores - scores[meant, np.arange(len(meant))]
                odds = np.where(is_open & (gaps <= 0), np.exp(gaps / float(self.temperature)), 0)
                drawn = _drawn(odds, (random - slips) / (1 - slips), meant)
            others = is_open & (np.arange(len(scores))[:, None] != meant)
            return np.where(random < slips, _drawn(1.0 * others, random / slips, meant), drawn)

    def without_idle(self) -> "Controls":
        """Without an `urgent` that has nothing to break into, or a fallback that is never taken."""
        return replace(
            self,
            urgent=self.urgent if self.is_sticky or self.needs_random else {},
            fallback=self.fallback if self.can_rule_out else None,
        )


def best(scores: Floats) -> Ints:
    """The highest score's index. A tie goes to the first, and an overflowed score never wins."""
    return np.asarray(np.fmax(scores, -np.inf).argmax(axis=0))


def _drawn(odds: Floats, random: Floats, otherwise: Ints) -> Ints:
    running = np.cumsum(odds, axis=0)
    reached = running > random * running[-1]
    return np.where(reached[-1], reached.argmax(axis=0), otherwise)
