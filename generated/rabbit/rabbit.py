"""Rabbit: NPC logic exported by npcsmith. It needs only Python 3.9+.

To change it, edit the brain file and export again.

npc = Brain()
action = npc.decide(state)

The state is keyed by:
  "grass": a boolean
  "mushroom": a boolean
  "tree": a boolean
  "grass_up": a number, 0 to 0.92
  "grass_down": a number, 0 to 0.92
  "grass_left": a number, 0 to 0.92
  "grass_right": a number, 0 to 0.92
  "tree_up": a number, 0 to 0.92
  "tree_left": a number, 0 to 0.92
  "tree_right": a number, 0 to 0.92
  "fox_up": a number, 0 to 0.92
  "fox_down": a number, 0 to 0.92
  "fox_left": a number, 0 to 0.92
  "fox_right": a number, 0 to 0.92
The result is one of "left", "up", "down", "eat", "right"
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

AGES = 3  # steps that share the credit for one feedback
SENSE_COUNT = 18  # with a constant last
LEARNING_RATE = 0.02  # for what is long familiar
FADING = 0.8  # each older step gets this much of the credit
FULL_REWARD = 3.6  # this much or more is feedback of 1
EMPATHY = 5.0  # how far away feedback of 1 is felt
SNAPSHOT_VERSION = 1.0  # of the layout that `snapshot` writes
SNAPSHOT_ID = 227567157.0  # a hash of the name, actions and memory
ACTIONS = ["left", "up", "down", "eat", "right"]
GAPS = ("", "-", "na", "n/a", "#n/a", "null", "<null>", "none", "nil", "undefined")


class State:
    """The game's inputs, as the logic reads them."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self.grass = flag(state["grass"])
        self.mushroom = flag(state["mushroom"])
        self.tree = flag(state["tree"])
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
        self.outlook_2 = outlook_2(self)


def neuron_1(s: State) -> float:
    return tanh(
        5.6 * s.fox_left
        + 4.62 * s.fox_down
        + 3.24 * s.fox_up
        - 1.14 * s.grass_left
        - 0.9 * s.grass_down
        - 0.85 * s.tree_left
        + 0.77 * s.tree_up
        - 0.36 * s.tree
        - 4.22
    )


def left_now(s: State) -> float:
    return -0.367 * s.neuron_1 + 0.114 * s.fox_down + 0.052 * s.fox_left - 0.371


def left_in_2(s: State) -> float:
    return 0.034 * s.fox_right


def up_now(s: State) -> float:
    return -0.397 * s.fox_up - 0.025 * s.tree - 0.021 * s.fox_left + 0.001


def down_now(s: State) -> float:
    return -0.315 * s.fox_down - 0.021 * s.neuron_1 - 0.022


def eat_now(s: State) -> float:
    return (
        -0.223 * s.neuron_1
        + 0.193 * s.mushroom
        + 0.173 * s.grass
        + 0.16 * s.fox_left
        - 0.14 * s.fox_right
        - 0.254
    )


def eat_in_1(s: State) -> float:
    return -0.413 * s.mushroom - 0.044 * s.fox_right


def right_now(s: State) -> float:
    return -0.395 * s.fox_right


def right_in_1(s: State) -> float:
    return -0.048 * s.fox_down - 0.035 * s.fox_up + 0.025 * s.tree_right


def outlook_1(s: State) -> float:
    return tanh(-4.6 * s.grass_right + 3.83 * s.fox_right - 2.46 * s.grass_down + 1.65)


def outlook_2(s: State) -> float:
    return tanh(
        4.37 * s.grass_up
        + 2.99 * s.fox_down
        - 2.79 * s.fox_up
        + 2.56 * s.grass_left
        + 1.99 * s.fox_right
        - 1.56 * s.fox_left
        + 1.13 * s.grass_down
        - 1.5
    )


def left_prospect(s: State) -> float:
    return (
        0.1078 * s.grass_left
        + 0.0115 * s.grass_down
        - 0.0099 * s.fox_left
        - 0.0097 * s.fox_right
        + 0.0086 * s.outlook_2
        - 0.0076 * outlook_1(s)
        - 0.0068
    )


def up_prospect(s: State) -> float:
    return (
        0.0698 * s.grass_up
        + 0.0181 * s.outlook_2
        - 0.0169 * s.fox_down
        - 0.0091 * outlook_1(s)
        + 0.0044
    )


def down_prospect(s: State) -> float:
    return (
        0.0924 * s.grass_down
        - 0.0317 * s.grass_right
        - 0.016 * s.fox_down
        - 0.016 * outlook_1(s)
        + 0.006 * s.outlook_2
        + 0.0051
    )


def eat_prospect(s: State) -> float:
    return (
        -0.0355 * s.grass_right
        + 0.0353 * s.grass_left
        - 0.0282 * outlook_1(s)
        + 0.0234 * s.grass_up
        + 0.0214 * s.fox_right
        + 0.0124 * s.tree_right
        + 0.0088 * s.outlook_2
        + 0.0075
    )


def right_prospect(s: State) -> float:
    return (
        -0.0407 * outlook_1(s)
        - 0.0372 * s.grass_down
        + 0.0172 * s.fox_right
        + 0.006 * s.grass
        + 0.0054 * s.outlook_2
        + 0.0287
    )


def left(s: State) -> float:
    return left_now(s) + left_in_2(s) + left_prospect(s)


def up(s: State) -> float:
    return up_now(s) + up_prospect(s)


def down(s: State) -> float:
    return down_now(s) + down_prospect(s)


def eat(s: State) -> float:
    return eat_now(s) + eat_in_1(s) + eat_prospect(s)


def right(s: State) -> float:
    return right_now(s) + right_in_1(s) + right_prospect(s)


class Brain:
    """One NPC. After a decision, `scores` holds every action's score."""

    def __init__(self) -> None:
        self._taken = ["left"] * AGES
        self._senses = [[0.0] * SENSE_COUNT for _ in range(AGES)]
        self._weights = [  # what the game has taught beyond the formulas
            {key: [0.0] * SENSE_COUNT for key in ACTIONS} for _ in range(AGES)
        ]
        self._familiar = [  # how much of each sense has been studied
            {key: [0.0] * SENSE_COUNT for key in ACTIONS} for _ in range(AGES)
        ]
        self._felt = 0.0  # the feedback on the last decision, once it has come
        self.reset()

    def reset(self) -> None:
        """Start a new episode. Lessons are kept."""
        self.scores: dict[str, float] = {}
        self._expected = [0.0] * AGES
        self._step_count = 0
        self._has_felt = False

    def decide(self, state: Mapping[str, Any]) -> str:
        """Choose what to do."""
        s = State(state)
        self.scores = {
            "left": left(s),
            "up": up(s),
            "down": down(s),
            "eat": eat(s),
            "right": right(s),
        }
        self._sense(s)
        self._add_bonuses()
        action = best(self.scores)
        self._expect(s, action)
        return action

    def learn(self, feedback: float) -> None:
        """Learn from the reward that followed the last decision. Pass 0 for none."""
        if feedback >= -1e30 and feedback <= 1e30:
            self._felt = min(max(feedback / FULL_REWARD, -1.0), 1.0)
            self._has_felt = True
            self._study(self)

    def learn_from(self, other: Brain, distance: float = 0.0) -> None:
        """Learn what another NPC has just learned, if it carries this far."""
        if not isinstance(other, Brain):
            raise TypeError("An NPC learns only from one with the same brain.")
        if other != self and other._has_felt and distance <= EMPATHY * abs(other._felt):
            self._study(other)

    def snapshot(self) -> list[float]:
        """Only a header, as this NPC has no memory, for a saved game or a rollback."""
        saved = [0.0] * 2
        saved[0] = SNAPSHOT_VERSION
        saved[1] = SNAPSHOT_ID
        return saved

    def resume(self, saved: list[float]) -> None:
        """Go on from a snapshot. One that is refused changes nothing."""
        if len(saved) != 2 or saved[0] != SNAPSHOT_VERSION or saved[1] != SNAPSHOT_ID:
            raise ValueError(
                "This snapshot is damaged, or from another brain or version.",
            )
        for i in range(AGES):
            self._expected[i] = 0.0
        self._step_count = 0
        self._has_felt = False

    def _sense(self, s: State) -> None:
        """Each step grows older, and the newest holds what the NPC learns from."""
        for age in reversed(range(1, AGES)):
            self._taken[age] = self._taken[age - 1]
            for i in range(SENSE_COUNT):
                self._senses[age][i] = self._senses[age - 1][i]
        self._senses[0] = [
            s.grass,
            s.mushroom,
            s.tree,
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
            outlook_1(s),
            s.outlook_2,
            1.0,
        ]

    def _add_bonuses(self) -> None:
        for action in self.scores:
            self.scores[action] += self._taught(action)

    def _expect(self, s: State, action: str) -> None:
        """Notes an action's part in the feedback now and at each later step."""
        self._expected[0] = self._expected[1]
        self._expected[1] = self._expected[2]
        self._expected[2] = 0.0
        if action == "left":
            self._expected[0] += left_now(s)
            self._expected[2] += left_in_2(s)
        elif action == "up":
            self._expected[0] += up_now(s)
        elif action == "down":
            self._expected[0] += down_now(s)
        elif action == "eat":
            self._expected[0] += eat_now(s)
            self._expected[1] += eat_in_1(s)
        elif action == "right":
            self._expected[0] += right_now(s)
            self._expected[1] += right_in_1(s)
        self._taken[0] = action
        self._step_count = min(self._step_count + 1, AGES)
        self._has_felt = False

    def _study(self, source: Brain) -> None:
        """The surprise is put down mostly to what is recent and unfamiliar."""
        surprise = source._felt - source._expected[0]
        blame = 1.0
        credit = 1.0
        for age in range(source._step_count):
            action = source._taken[age]
            for i in range(SENSE_COUNT):
                sense = source._senses[age][i]
                share = credit * (
                    LEARNING_RATE + 1.0 / (1.0 + self._familiar[age][action][i])
                ) * sense
                surprise -= self._weights[age][action][i] * sense
                blame += share * sense
            credit = credit * FADING
        credit = 1.0
        for age in range(source._step_count):
            action = source._taken[age]
            for i in range(SENSE_COUNT):
                sense = source._senses[age][i]
                share = credit * (
                    LEARNING_RATE + 1.0 / (1.0 + self._familiar[age][action][i])
                ) * sense
                self._weights[age][action][i] += surprise / blame * share
                self._familiar[age][action][i] += sense * sense
            credit = credit * FADING

    def _taught(self, action: str) -> float:
        total = 0.0
        for age in range(AGES):
            for i in range(SENSE_COUNT):
                total += self._weights[age][action][i] * self._senses[0][i]
        return total

    def save(self) -> str:
        """All that was learned, as one line of text."""
        numbers = " ".join(repr(number) for row in self._rows() for number in row)
        return f"npcsmith-network 1 20ef344d340d {numbers} end"

    def restore(self, saved: str) -> None:
        """Take up what `save` returned, or raise ValueError and change nothing."""
        words = saved.split()
        if len(words) < 3 or words[0] != "npcsmith-network":
            raise ValueError("This is not a save from a network NPC.")
        if words[1] != "1":
            raise ValueError("This save is newer. Export with a newer npcsmith.")
        if words[2] != "20ef344d340d":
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


def divide(a: float, b: float) -> float:
    """Dividing by zero gives zero."""
    return 0.0 if abs(b) < 1e-30 else a / b


def exp(x: float) -> float:
    """The exponential, level past x = 60."""
    return math.exp(min(x, 60.0))


def tanh(x: float) -> float:
    """An S from -1 to 1."""
    return divide(2.0, 1.0 + exp(-2.0 * x)) - 1.0


def best(scores: Mapping[str, float]) -> str:
    """The highest score wins; a tie goes to the first."""
    winner, top = next(iter(scores)), -math.inf
    for action, score in scores.items():
        if score > top:
            winner, top = action, score
    return winner


def finite(value: Any, low: float, high: float, missing: float = 0.0) -> float:
    """A gap reads as `missing`, and an infinity as the end of the range."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        if str(value).strip().lower() in GAPS:
            return missing
        raise
    if -1e30 <= number <= 1e30:
        return number
    return high if number > 0 else low if number < 0 else missing


def flag(value: Any) -> bool:
    """A gap and 0 read as false."""
    if isinstance(value, str):
        return value.strip().lower() in ("true", "yes", "1", "1.0")
    return value is not None and abs(float(value)) > 0


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 298564e2.
