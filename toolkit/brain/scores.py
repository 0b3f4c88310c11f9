"""A brain that scores every action with a formula and takes the highest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..formula.checking import is_condition
from ..formula.evaluation import Values, Words, evaluate
from ..formula.tree import Formula, reads, size
from ..logs.log import Log
from .model import Brain, Npc, conditions_among, reached
from .replay import Carried, replay


@dataclass(frozen=True, kw_only=True)
class ScoreBrain(Brain):
    """`scores` holds a formula for each action of each decision.

    Each name in `memory` starts an episode at 0. After every decision all of them take their
    formula's value at once; those formulas may also read the actions that were just chosen.
    """

    kind = "scores"

    scores: Mapping[str, Mapping[str, Formula]]
    memory: Mapping[str, Formula] = field(default_factory=dict)

    @property
    def decisions(self) -> dict[str, tuple[str, ...]]:
        return {decision: tuple(scores) for decision, scores in self.scores.items()}

    def reads(self) -> list[str]:
        formulas = [each for scores in self.scores.values() for each in scores.values()]
        return [name for each in (*formulas, *self.memory.values()) for name in reads(each)]

    def size_of(self, decision: str) -> int:
        """One decision's size, with the features that it needs."""
        names = [name for formula in self.scores[decision].values() for name in reads(formula)]
        needed = reached(names, self.features)
        return len(names) + sum(size(f) for name, f in self.features.items() if name in needed)

    @cached_property
    def conditions(self) -> frozenset[str]:
        known = conditions_among(self.inputs, self.features)
        flags = {name for name, formula in self.memory.items() if is_condition(formula, known)}
        return frozenset(conditions_among(self.inputs, self.features, flags))

    def rate(self, decision: str, values: Values, rows: int) -> Floats:
        """A row of scores for each action. `values` holds inputs, memory and features."""
        return np.array([evaluate(each, values, rows) for each in self.scores[decision].values()])

    def at_start(self) -> dict[str, float]:
        """What an NPC carries into the first step of an episode."""
        return dict.fromkeys(self.memory, 0.0)

    def step(self, inputs: Values, carried: Carried, rows: int) -> tuple[dict[str, Ints], Carried]:
        """One decision for each of several NPCs: their choices, and what they carry on."""
        values = self.with_features({**inputs, **carried}, rows)
        choices = {name: best(self.rate(name, values, rows)) for name in self.scores}
        chosen = {name: Words(choices[name], names) for name, names in self.decisions.items()}
        after = {**chosen, **values}
        return choices, {name: evaluate(each, after, rows) for name, each in self.memory.items()}

    def choose(self, log: Log) -> dict[str, Ints]:
        return replay(self.step, self.input_values(log), self.at_start(), log.starts)[0]

    def values(self, log: Log) -> dict[str, Floats | Words]:
        """Every used input, memory and feature on each row, as the NPC sees it."""
        inputs = self.input_values(log)
        if self.memory:
            carried = replay(self.step, inputs, self.at_start(), log.starts)[1]
            inputs |= {name: carried[name] for name in self.memory}
        return self.with_features(inputs, len(log))

    def npc(self) -> Npc:
        return ScoreNpc(self)


def best(scores: Floats) -> Ints:
    """The highest score's index. A tie goes to the first, and an overflowed score never wins."""
    return np.asarray(np.fmax(scores, -np.inf).argmax(axis=0))


class ScoreNpc(Npc):
    def __init__(self, brain: ScoreBrain) -> None:
        self._brain = brain
        self.reset()

    def reset(self) -> None:
        start = self._brain.at_start()
        self._carried: Carried = {name: np.full(1, value) for name, value in start.items()}

    def decide(self, state: Mapping[str, Any]) -> str | dict[str, str]:
        choices, self._carried = self._brain.step(self._brain.state_values(state), self._carried, 1)
        return self._brain.spelt({name: int(rows[0]) for name, rows in choices.items()})
