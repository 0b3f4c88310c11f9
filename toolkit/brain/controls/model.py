"""How scores become an action when a designer wants more than "the highest wins".

This runs a whole log at once. lowering.py says the same for one NPC, as a program.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...formula.evaluation import Values, evaluate
from ...formula.functions import TINY
from ...formula.tree import Formula
from ..params.model import Setting
from ..replay import Carried

# Multiplying by this and keeping the fraction gives a further decision a random number of its own.
STIR = 9973.0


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


@dataclass(frozen=True)
class Chooser:
    """Applies one decision's controls for many NPCs at once: arrays have a column for each."""

    decision: str
    actions: Sequence[str]
    controls: Controls

    def at_start(self) -> dict[str, float]:
        start = {self._key("wait", action): 0.0 for action in self.controls.cooldown}
        if self.controls.is_sticky:
            start |= {self._key("current"): -1.0, self._key("held"): 0.0}
        return start | ({self._key("waited"): 0.0} if self.controls.delay else {})

    def choose(
        self, scores: Floats, values: Values, carried: Carried, random: Floats
    ) -> tuple[Ints, Carried]:
        """The choices, and what is carried to the next step."""
        controls, rows = self.controls, scores.shape[1]
        each = np.arange(rows)
        current = carried.get(self._key("current"), np.full(rows, -1)).astype(np.intp)
        held = carried.get(self._key("held"), np.zeros(rows))
        is_current = np.arange(len(self.actions))[:, None] == current

        is_open = self._truths(controls.when, values, rows, True)
        for action in controls.cooldown:
            at = self.actions.index(action)
            is_open[at] &= (carried[self._key("wait", action)] == 0) | (is_current[at] & (held > 0))
        can_stay = (is_open & is_current).any(axis=0)

        leader = best(np.where(is_open, scores, -np.inf))
        leader = np.where(is_open[leader, each], leader, is_open.argmax(axis=0))
        choice = leader
        if controls.margin:
            margin = float(controls.margin)
            stays = can_stay & (scores[current, each] + margin >= scores[leader, each])
            choice = np.where(stays, current, leader)
            scores = scores + margin * is_current
        meant, slips = choice, float(controls.slips)
        if controls.temperature:
            rest = (random - slips) / (1 - slips) if 1 - slips >= TINY else 0 * random
            choice = _draw(scores, is_open, meant, float(controls.temperature), rest)
        if slips:
            choice = np.where(random < slips, _slip(is_open, meant, random / slips), choice)
        tempted, waited = can_stay & (meant != current), carried.get(self._key("waited"), 0.0)
        is_late = tempted & (waited < float(controls.delay))
        choice = np.where(is_late | (can_stay & (held > 0)), current, choice)
        breaks_in = self._truths(controls.urgent, values, rows, False)[leader, each]
        choice = np.where(is_open.any(axis=0), np.where(breaks_in, leader, choice), -1)

        after = self._carry(carried, choice, current, held)
        if controls.delay:
            after[self._key("waited")] = np.where(tempted & (choice == current), waited + 1, 0.0)
        fallback = 0 if controls.fallback is None else self.actions.index(controls.fallback)
        return np.where(choice < 0, fallback, choice), after

    def _carry(self, carried: Carried, choice: Ints, current: Ints, held: Floats) -> Carried:
        after = {}
        for action, steps in self.controls.cooldown.items():
            key = self._key("wait", action)
            chosen = choice == self.actions.index(action)
            after[key] = np.where(chosen, float(steps) // 1, np.maximum(carried[key] - 1, 0))
        if self.controls.is_sticky:
            holds = np.array([*(float(self.controls.hold.get(a, 1)) for a in self.actions), 1])
            after[self._key("current")] = choice.astype(float)
            after[self._key("held")] = np.maximum(
                np.where(choice == current, held, holds[choice]) - 1, 0
            )
        return after

    def _truths(
        self, conditions: Mapping[str, Formula], values: Values, rows: int, unstated: bool
    ) -> Bools:
        truths = np.full((len(self.actions), rows), unstated)
        for action, condition in conditions.items():
            truths[self.actions.index(action)] = evaluate(condition, values, rows) != 0
        return truths

    def _key(self, *parts: str) -> str:
        """A name that no memory of the designer's has: a brain file cannot hold a surrogate."""
        return "\ud800".join([self.decision, *parts])


def _slip(is_open: Bools, meant: Ints, random: Floats) -> Ints:
    """Any open action but the one that was meant, all with the same odds."""
    others = np.cumsum(is_open & (np.arange(len(is_open))[:, None] != meant), axis=0)
    reached = others > random * others[-1]
    return np.where(reached[-1], reached.argmax(axis=0), meant)


def _draw(scores: Floats, is_open: Bools, leader: Ints, temperature: float, random: Floats) -> Ints:
    """An open action, with odds that grow by a factor e for each `temperature` of score."""
    with np.errstate(all="ignore"):
        gaps = scores - scores[leader, np.arange(len(leader))]
        weights = np.where(is_open & (gaps <= 0), np.exp(gaps / temperature), 0.0)
    running = np.cumsum(weights, axis=0)
    reached = running > random * running[-1]
    return np.where(reached[-1], reached.argmax(axis=0), leader)
