"""A brain that scores every action with a formula and takes the highest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

import numpy as np

from ..arrays import Floats, Ints
from ..formula.evaluation import Values, Words, evaluate
from ..formula.tree import Formula
from ..logs.log import Log
from .controls import STIR, Chooser, Controls, best
from .lowering.draft import Draft
from .model import Brain
from .replay import Carried, replay
from .scored_choice import ScoredChoice

# The caller's random number travels with the inputs, under a name that no brain file can hold.
_RANDOM = "\ud800"


@dataclass(frozen=True, kw_only=True)
class ScoreBrain(Brain):
    """`scores` holds a formula for each action of each decision.

    `controls` holds the decisions that do more than take the highest score.
    """

    kind = "scores"

    scores: Mapping[str, Mapping[str, Formula]]
    controls: Mapping[str, Controls] = field(default_factory=dict)

    @cached_property
    def outputs(self) -> Mapping[str, ScoredChoice]:
        return {
            name: ScoredChoice(name, tuple(scores), scores, self.controls.get(name, Controls()))
            for name, scores in self.scores.items()
        }

    def rate(self, decision: str, values: Values, rows: int) -> Floats:
        """A row of scores for each action. `values` holds inputs, memory and features."""
        return self.outputs[decision].rate(values, rows)

    def at_start(self) -> dict[str, float]:
        """What an NPC carries into the first step of an episode."""
        start = dict.fromkeys(self.memory, 0.0)
        for chooser in self._choosers.values():
            start |= chooser.at_start()
        return start

    def step(self, inputs: Values, carried: Carried, rows: int) -> tuple[dict[str, Ints], Carried]:
        """One decision for each of several NPCs: their choices, and what they carry on."""
        values = self.with_features({**inputs, **carried}, rows)
        random = np.asarray(inputs.get(_RANDOM, 0.0))
        choices: dict[str, Ints] = {}
        handed: Carried = {}
        for name in self.scores:
            scores = self.rate(name, values, rows)
            if name not in self.controls:
                choices[name] = best(scores)
                continue
            choices[name], kept = self._choosers[name].choose(scores, values, carried, random)
            handed |= kept
            if self.controls[name].temperature:
                random = random * STIR % 1.0
        chosen = {name: Words(choices[name], names) for name, names in self.decisions.items()}
        after = {**chosen, **values}
        return choices, handed | {n: evaluate(each, after, rows) for n, each in self.memory.items()}

    def choose(self, log: Log) -> dict[str, Ints]:
        return self._replay(log)[0]

    def values(self, log: Log) -> dict[str, Floats | Words]:
        inputs = self.input_values(log)
        if self.memory:
            carried = self._replay(log)[1]
            inputs |= {name: carried[name] for name in self.memory}
        return self.with_features(inputs, len(log))

    def lower(self, draft: Draft) -> None:
        for output in self.outputs.values():
            output.lower(draft)

    @cached_property
    def _choosers(self) -> dict[str, Chooser]:
        return {n: Chooser(n, self.decisions[n], each) for n, each in self.controls.items()}

    def _replay(self, log: Log) -> tuple[dict[str, Ints], Carried]:
        inputs = self.input_values(log)
        if self.needs_random:
            # A log holds no random numbers, so every run on it takes the same fixed series.
            inputs[_RANDOM] = np.fromiter(iter(Random(0).random, None), float, len(log))
        return replay(self.step, inputs, self.at_start(), log.starts)
