"""Fighter: NPC logic exported by npcsmith. It needs only Python 3.9+.

To change it, edit the brain file and export again.

npc = Brain()
action = npc.decide(state)

The state is keyed by:
  "my_hp": a number, 169 to 400
  "my_x": a number, 20 to 940
  "opp_x": a number, 20 to 940
  "opp_attacking": a boolean
  "opp_stance": text, such as "air", "crouch", "stand"
The result is one of "move_forward", "punch", "move_backward", "block"
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

SNAPSHOT_VERSION = 1.0  # of the layout that `snapshot` writes
SNAPSHOT_ID = 2469654465.0  # a hash of the name, actions and memory
GAPS = ("", "-", "na", "n/a", "#n/a", "null", "<null>", "none", "nil", "undefined")


class State:
    """The game's inputs, as the logic reads them."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self.my_hp = finite(state["my_hp"], 169.0, 400.0)
        self.my_x = finite(state["my_x"], 20.0, 940.0)
        self.opp_x = finite(state["opp_x"], 20.0, 940.0)
        self.opp_attacking = flag(state["opp_attacking"])
        self.opp_stance: str = text(state["opp_stance"])


def distance(s: State) -> float:
    return abs(s.my_x - s.opp_x)


def move_forward(_: State) -> float:
    return 0.0


def punch(s: State) -> float:
    return 3.5 * (distance(s) < 151.0) - 2.0


def move_backward(s: State) -> float:
    return 4.5 * (s.opp_stance == "air") - 2.2


def block(s: State) -> float:
    return s.opp_attacking * (5.0 * (s.my_hp < 300.0) + 1.0) - 2.5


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


def text(value: object) -> str:
    """A value as a log spells it. None and NaN are gaps."""
    if not isinstance(value, str):
        value = "" if value is None or str(value) == "nan" else str(value)
    return value.strip()


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 679e6e69.
