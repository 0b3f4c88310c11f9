"""Classic: NPC logic exported by npcsmith. It needs only Python 3.9+.

To change it, edit the brain file and export again.

npc = Brain()
action = npc.decide(state)

The state is keyed by:
  "my_x": a number, 20 to 940
  "opp_x": a number, 20 to 940
  "opp_stance": text, such as "air", "crouch", "stand"
The result is one of "move_forward", "punch", "move_backward", "block"
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

SNAPSHOT_VERSION = 1.0  # of the layout that `snapshot` writes
SNAPSHOT_ID = 4022765355.0  # a hash of the name, actions and memory
GAPS = ("", "-", "na", "n/a", "#n/a", "null", "<null>", "none", "nil", "undefined")


class State:
    """The game's inputs, as the logic reads them."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self.my_x = finite(state["my_x"], 20.0, 940.0)
        self.opp_x = finite(state["opp_x"], 20.0, 940.0)
        self.opp_stance: str = text(state["opp_stance"])


def distance(s: State) -> float:
    return abs(s.my_x - s.opp_x)


def move_forward(s: State) -> float:
    return 0.0075 * distance(s) - 0.45


def punch(s: State) -> float:
    return 0.5 * exp((distance(s) - 60.0) / 650.0) + log_rise(distance(s), 60.0, 650.0)


def move_backward(s: State) -> float:
    return (
        0.003 * distance(s)
        - exp((distance(s) - 60.0) / 650.0)
        + 2.0 * logistic(distance(s), 385.0, 650.0)
        - 0.18
    )


def block(s: State) -> float:
    return 0.25 * (
        -0.0015 * (distance(s) - 60.0)
        - (s.opp_stance == "stand" or s.opp_stance == "air")
        + (s.opp_stance == "crouch")
        + 0.5
    )


class Brain:
    """One NPC. After a decision, `scores` holds every action's score."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Start a new episode."""
        self.scores: dict[str, float] = {}

    def decide(self, state: Mapping[str, Any]) -> str:
        """Choose what to do."""
        s = State(state)
        self.scores = {
            "move_forward": move_forward(s),
            "punch": punch(s),
            "move_backward": move_backward(s),
            "block": block(s),
        }
        return best(self.scores)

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


def exp(x: float) -> float:
    """The exponential, level past x = 60."""
    return math.exp(min(x, 60.0))


def log(x: float) -> float:
    """The natural logarithm, level below 1e-9."""
    return math.log(max(x, 1e-9))


def divide(a: float, b: float) -> float:
    """Dividing by zero gives zero."""
    return 0.0 if abs(b) < 1e-30 else a / b


def log_rise(x: float, start: float, scale: float) -> float:
    """0 up to start, then ever slower growth: log(1 + (x - start)/scale)."""
    return log(1.0 + divide(max(x - start, 0.0), scale))


def logistic(x: float, middle: float, width: float) -> float:
    """An S from 0 to 1 that passes 0.5 at middle."""
    return divide(1.0, 1.0 + exp(divide(middle - x, width)))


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


def text(value: object) -> str:
    """A value as a log spells it. None and NaN are gaps."""
    if not isinstance(value, str):
        value = "" if value is None or str(value) == "nan" else str(value)
    return value.strip()


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum ef655f00.
