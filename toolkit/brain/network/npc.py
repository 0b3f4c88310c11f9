"""A character that goes on learning in the game, as a teachable export does.

The brain's formulas stay as written. What the NPC learns is a correction to each of its feedback
formulas, in proportion to each sense, so teaching follows any hand edit.
"""

import hashlib
import json
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import NpcsmithError
from ...formula.evaluation import evaluate
from ...formula.printing import formula_text
from ...logs.log import HUGE
from ..model import Allowed, reached
from ..scores import ScoreNpc
from .model import FADING, NetworkBrain

SAVE_MARK = "npcsmith-network"
SAVE_VERSION = 1
# Why a save or another NPC is refused. Every export says the same.
REFUSALS = {
    "foreign": "This is not a save from a network NPC.",
    "newer": "This save is newer. Export with a newer npcsmith.",
    "other_brain": "This save is for another brain, or other senses.",
    "damaged": "This save is cut short or damaged.",
    "stranger": "An NPC learns only from one with the same brain.",
}


def fingerprint(brain: NetworkBrain) -> str:
    """What gives saved weights their meaning. Tuning scores or settings leaves it as it is."""
    network = brain.network
    behind = sorted(reached(network.senses, brain.features) & set(brain.features))
    formulas = {name: "".join(formula_text(brain.features[name]).split()) for name in behind}
    layout = [brain.name, brain.actions, network.ages, network.senses, formulas]
    return hashlib.sha256(json.dumps(layout).encode()).hexdigest()[:12]


class _Step(NamedTuple):
    action: int
    senses: Floats
    expected: list[float]


class NetworkNpc(ScoreNpc):
    def __init__(self, brain: NetworkBrain) -> None:
        network = brain.network
        # For each age, action and sense: a weight, and how much of that sense has been studied.
        self._lessons = np.zeros((2, network.ages, len(brain.actions), len(network.senses) + 1))
        self._weights, self._familiar = self._lessons
        self._mind = replace(brain, taught=self._weights)
        self._fingerprint = fingerprint(brain)
        super().__init__(self._mind)

    def reset(self) -> None:
        """Start a new episode. What was learned is kept."""
        super().reset()
        self._steps: deque[_Step] = deque(maxlen=self._mind.network.ages)
        self._feedback: float | None = None

    def decide(
        self,
        state: Mapping[str, Any],
        random: float | None = None,
        *,
        allowed: Allowed | None = None,
    ) -> str | dict[str, str]:
        mind = self._mind
        values = mind.with_features({**mind.state_values(state), **self._carried}, 1)
        action = super().decide(state, random, allowed=allowed)
        assert isinstance(action, str)
        expected = [float(evaluate(f, values, 1)[0]) for f in mind.network.feedback_of(action)]
        senses = mind.sensed(values, 1)[:, 0]
        self._steps.appendleft(_Step(mind.actions.index(action), senses, expected))
        self._feedback = None
        return action

    def learn(self, feedback: float) -> None:
        """Learn from what followed the last decision, in the units of the log's reward."""
        if abs(feedback) <= HUGE:
            self._feedback = min(max(feedback / self._mind.network.full_reward, -1.0), 1.0)
            self._study(self._steps, self._feedback)

    def learn_from(self, other: "NetworkNpc", distance: float = 0.0) -> None:
        """Learn what `other` has just learned, if that was strong enough to carry this far."""
        if not isinstance(other, NetworkNpc) or other._fingerprint != self._fingerprint:
            raise NpcsmithError(REFUSALS["stranger"])
        felt = other._feedback
        if other is self or felt is None:
            return
        if distance <= self._mind.network.empathy * abs(felt):
            self._study(other._steps, felt)

    def _study(self, steps: deque[_Step], feedback: float) -> None:
        """The surprise is put down mostly to what is recent and unfamiliar.

        Otherwise the sickness after a first mushroom would put the NPC off the grass as well.
        """
        rate = self._mind.network.learning_rate
        surprise, blame, shares = feedback, 1.0, []
        for age, step in enumerate(steps):
            surprise -= step.expected[age] + float(self._weights[age, step.action] @ step.senses)
            novelty = 1 / (1 + self._familiar[age, step.action])
            shares.append(FADING**age * (rate + novelty) * step.senses)
            blame += float(shares[age] @ step.senses)
        for age, step in enumerate(steps):
            self._weights[age, step.action] += surprise / blame * shares[age]
            self._familiar[age, step.action] += step.senses**2

    def save(self) -> str:
        """All that was learned, as one line of text that every export can restore."""
        numbers = map(repr, self._lessons.ravel().tolist())
        return " ".join([SAVE_MARK, str(SAVE_VERSION), self._fingerprint, *numbers, "end"])

    def restore(self, saved: str) -> None:
        """Take up what `save` returned. A refused save changes nothing."""
        words = saved.split()
        if len(words) < 3 or words[0] != SAVE_MARK:
            raise NpcsmithError(REFUSALS["foreign"])
        if words[1] != str(SAVE_VERSION):
            raise NpcsmithError(REFUSALS["newer"])
        if words[2] != self._fingerprint:
            raise NpcsmithError(REFUSALS["other_brain"])
        try:
            lessons = np.array(words[3:-1], dtype=float).reshape(self._lessons.shape)
        except ValueError:
            raise NpcsmithError(REFUSALS["damaged"]) from None
        if words[-1] != "end" or not (np.abs(lessons) <= HUGE).all() or (lessons[1] < 0).any():
            raise NpcsmithError(REFUSALS["damaged"])
        self._lessons[:] = lessons
