"""Rabbit: NPC logic exported by npcsmith. It needs only Python 3.9+.

npc = Brain()
action = npc.decide(state)
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

FULL_REWARD = 3.6  # a reward of this size or more is feedback of 1
LEARNING_RATE = 0.02  # how fast what is long familiar is learned anew
EMPATHY = 5.0  # how far away feedback of 1 is felt
AGES = 3  # the steps that share the credit for one feedback
FADING = 0.8  # each older step gets this much of the credit
FINGERPRINT = "92e1c3389d88"  # ties a save to these actions and senses
SENSE_COUNT = 17
ACTIONS = (
    "left",
    "up",
    "down",
    "eat",
    "right",
)


@dataclass
class Step:
    """A decision that later feedback may be put down to."""

    action: str
    senses: list[float]
    expected: list[float]


class State:
    """The game's inputs, as the logic reads them."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self.grass = flag(state["grass"])
        self.mushroom = flag(state["mushroom"])
        self.grass_up = finite(state["grass_up"], 0.0, 0.92)
        self.grass_down = finite(state["grass_down"], 0.0, 0.92)
        self.grass_left = finite(state["grass_left"], 0.0, 0.92)
        self.grass_right = finite(state["grass_right"], 0.0, 0.92)
        self.tree_up = finite(state["tree_up"], 0.0, 0.92)
        self.tree_left = finite(state["tree_left"], 0.0, 0.92)
        self.tree_right = finite(state["tree_right"], 0.0, 0.92)
        self.fox_up = finite(state["fox_up"], 0.0, 0.92)
        self.fox_down = finite(state["fox_down"], 0.0, 0.92)
        self.fox_left = finite(state["fox_left"], 0.0, 0.92)
        self.fox_right = finite(state["fox_right"], 0.0, 0.92)
        self.neuron_1 = neuron_1(self)
        self.neuron_2 = neuron_2(self)
        self.outlook_1 = outlook_1(self)


def neuron_1(s: State) -> float:
    return tanh(
        5.55 * s.fox_left
        + 4.15 * s.fox_down
        + 2.3 * s.fox_up
        + 1.15 * s.tree_up
        - 0.88 * s.grass_down
        - 0.85 * s.grass_right
        - 0.67 * s.grass_left
        - 0.56 * s.grass
        - 4.48
    )


def neuron_2(s: State) -> float:
    return tanh(
        5.23 * s.fox_right
        + 3.59 * s.fox_down
        + 3.16 * s.fox_up
        - 1.37 * s.tree_up
        + 1.17 * s.fox_left
        - 1.08 * s.tree_right
        - 0.24 * s.tree_left
        - 3.93
    )


def left_now(s: State) -> float:
    return -0.399 * s.neuron_1 + 0.056 * s.fox_down - 0.403


def up_now(s: State) -> float:
    return -0.423 * s.fox_up - 0.001


def up_in_1(s: State) -> float:
    return 0.027 * s.grass_down


def down_now(s: State) -> float:
    return -0.304 * s.fox_down - 0.002


def eat_now(s: State) -> float:
    return (
        -0.207 * s.neuron_2
        + 0.192 * s.mushroom
        - 0.18 * s.neuron_1
        + 0.166 * s.grass
        + 0.123 * s.fox_right
        + 0.084 * s.fox_left
        - 0.044 * s.fox_down
        - 0.418
    )


def eat_in_1(s: State) -> float:
    return -0.415 * s.mushroom


def right_now(s: State) -> float:
    return -0.345 * s.neuron_2 + 0.041 * s.fox_down - 0.347


def right_in_1(s: State) -> float:
    return -0.054 * s.fox_down - 0.048 * s.fox_up + 0.023 * s.tree_right


def outlook_1(s: State) -> float:
    return tanh(
        4.71 * s.grass_up
        + 3.6 * s.grass_left
        - 2.72 * s.fox_up
        + 1.88 * s.grass_right
        + 1.1 * s.grass_down
        - 0.84 * s.fox_down
        - 0.66 * s.fox_left
        - 2.18
    )


def left_prospect(s: State) -> float:
    return (
        0.0797 * s.grass_left
        - 0.0369 * s.grass_up
        + 0.0247 * s.outlook_1
        + 0.0167 * s.grass_down
        + 0.0074
    )


def up_prospect(s: State) -> float:
    return (
        0.0511 * s.grass_up
        - 0.0308 * s.grass_left
        + 0.0306 * s.outlook_1
        + 0.016 * s.grass_down
        + 0.0063 * s.grass
        + 0.0143
    )


def down_prospect(s: State) -> float:
    return (
        0.124 * s.grass_down
        - 0.0102 * s.fox_right
        + 0.007 * s.grass
        + 0.0062 * s.outlook_1
        - 0.011
    )


def eat_prospect(s: State) -> float:
    return (
        0.053 * s.grass_down
        + 0.0366 * s.grass_right
        + 0.0236 * s.grass_left
        + 0.019 * s.grass_up
        + 0.0166 * s.outlook_1
        + 0.0083 * s.tree_right
        - 0.014
    )


def right_prospect(s: State) -> float:
    return (
        0.1072 * s.grass_right
        + 0.0272 * s.grass_down
        - 0.013 * s.fox_right
        + 0.0094 * s.outlook_1
        - 0.0105
    )


def left(s: State) -> float:
    return left_now(s) + left_prospect(s)


def up(s: State) -> float:
    return up_now(s) + up_in_1(s) + up_prospect(s)


def down(s: State) -> float:
    return down_now(s) + down_prospect(s)


def eat(s: State) -> float:
    return eat_now(s) + eat_in_1(s) + eat_prospect(s)


def right(s: State) -> float:
    return right_now(s) + right_in_1(s) + right_prospect(s)


class Brain:
    """One NPC. After a decision, `scores` holds every action's score."""

    def __init__(self) -> None:
        self._weights = blank()  # what the game has taught on top of the formulas
        self._familiar = blank()  # how much of each sense has been studied
        self.reset()

    def reset(self) -> None:
        """Start a new episode."""
        self.scores: dict[str, float] = {}
        self._steps: list[Step] = []  # the newest first
        self._feedback: float | None = None

    def decide(self, state: Mapping[str, Any]) -> str:
        s = State(state)
        self.scores = {
            "left": left(s),
            "up": up(s),
            "down": down(s),
            "eat": eat(s),
            "right": right(s),
        }
        self._add_bonuses(s)
        action = best(self.scores)
        self._steps.insert(0, Step(action, sense(s), expect(s, action)))
        del self._steps[AGES:]
        self._feedback = None
        return action

    def learn(self, feedback: float) -> None:
        """Learn from the reward that followed the last decision. Pass 0 for none."""
        if abs(feedback) <= 1e30:
            self._feedback = min(max(feedback / FULL_REWARD, -1.0), 1.0)
            self._study(self._steps, self._feedback)

    def learn_from(self, other: Brain, distance: float = 0.0) -> None:
        """Learn what `other` has just learned, if it was strong enough to carry."""
        if not isinstance(other, Brain):
            raise TypeError("An NPC learns only from one with the same brain.")
        felt = other._feedback
        if other is not self and felt is not None and distance <= EMPATHY * abs(felt):
            self._study(other._steps, felt)

    def save(self) -> str:
        """All that was learned, as one line of text."""
        numbers = " ".join(repr(number) for row in self._rows() for number in row)
        return f"npcsmith-network 1 {FINGERPRINT} {numbers} end"

    def restore(self, saved: str) -> None:
        """Take up what `save` returned, or raise ValueError and change nothing."""
        words = saved.split()
        if len(words) < 3 or words[0] != "npcsmith-network":
            raise ValueError("This is not a save from a network NPC.")
        if words[1] != "1":
            raise ValueError("This save is newer. Export with a newer npcsmith.")
        if words[2] != FINGERPRINT:
            raise ValueError("This save is for another brain, or other senses.")
        try:
            numbers = [float(word) for word in words[3:-1]]
        except ValueError:
            numbers = []
        if (
            words[-1] != "end"
            or len(numbers) != len(self._rows()) * SENSE_COUNT
            or not all(abs(number) <= 1e30 for number in numbers)
            or min(numbers[len(numbers) // 2 :]) < 0
        ):
            raise ValueError("This save is cut short or damaged.")
        for index, row in enumerate(self._rows()):
            row[:] = numbers[index * SENSE_COUNT : (index + 1) * SENSE_COUNT]

    def _rows(self) -> list[list[float]]:
        return [row for age in self._weights + self._familiar for row in age.values()]

    def _study(self, steps: list[Step], feedback: float) -> None:
        """The surprise is put down mostly to what is recent and unfamiliar."""
        surprise, blame = feedback, 1.0
        for age, step in enumerate(steps):
            taught = dot(self._weights[age][step.action], step.senses)
            surprise -= step.expected[age] + taught
            for index, seen in enumerate(self._familiar[age][step.action]):
                blame += openness(age, seen) * step.senses[index] ** 2
        for age, step in enumerate(steps):
            weights = self._weights[age][step.action]
            seen_of = self._familiar[age][step.action]
            for index, value in enumerate(step.senses):
                share = openness(age, seen_of[index]) * value / blame
                weights[index] += surprise * share
                seen_of[index] += value * value

    def _add_bonuses(self, s: State) -> None:
        senses = sense(s)
        for action, score in self.scores.items():
            score += sum(dot(age[action], senses) for age in self._weights)
            self.scores[action] = score


def best(scores: Mapping[str, float]) -> str:
    """The highest score wins; a tie goes to the first."""
    winner, top = next(iter(scores)), -math.inf
    for action, score in scores.items():
        if score > top:
            winner, top = action, score
    return winner


def sense(s: State) -> list[float]:
    """What the NPC learns from."""
    return [
        s.grass,
        s.mushroom,
        s.grass_up,
        s.grass_down,
        s.grass_left,
        s.grass_right,
        s.tree_up,
        s.tree_left,
        s.tree_right,
        s.fox_up,
        s.fox_down,
        s.fox_left,
        s.fox_right,
        s.neuron_1,
        s.neuron_2,
        s.outlook_1,
        1.0,
    ]


def expect(s: State, action: str) -> list[float]:
    """An action's part in the feedback now and at each later step, untaught."""
    if action == "left":
        return [left_now(s), 0.0, 0.0]
    if action == "up":
        return [up_now(s), up_in_1(s), 0.0]
    if action == "down":
        return [down_now(s), 0.0, 0.0]
    if action == "eat":
        return [eat_now(s), eat_in_1(s), 0.0]
    return [right_now(s), right_in_1(s), 0.0]


def blank() -> list[dict[str, list[float]]]:
    """A zero for each age, action and sense."""
    return [{action: [0.0] * SENSE_COUNT for action in ACTIONS} for _ in range(AGES)]


def openness(age: int, seen: float) -> float:
    return FADING**age * (LEARNING_RATE + 1.0 / (1.0 + seen))


def dot(weights: list[float], senses: list[float]) -> float:
    return sum(weight * senses[index] for index, weight in enumerate(weights))


def exp(x: float) -> float:
    """The exponential, level past x = 60."""
    return math.exp(min(x, 60.0))


def tanh(x: float) -> float:
    """An S from -1 to 1."""
    return divide(2.0, 1.0 + exp(-2.0 * x)) - 1.0


def divide(a: float, b: float) -> float:
    """Dividing by zero gives zero."""
    return 0.0 if -1e-30 < b < 1e-30 else a / b


def finite(value: float | None, low: float, high: float, missing: float = 0.0) -> float:
    """None and NaN read as `missing`, and an infinity as the end of the range."""
    if value is None or math.isnan(value):
        return missing
    return high if value > 1e30 else low if value < -1e30 else float(value)


def flag(value: float | None) -> bool:
    """None and NaN read as false."""
    return value is not None and value != 0 and not math.isnan(value)


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum ca60c398.
