"""Fighter: NPC logic exported by npcsmith. It needs only Python 3.9+.

npc = Brain()
action = npc.decide(state)
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any


class State:
    """The game's inputs, as the logic reads them."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self.my_hp = finite(state["my_hp"], 169.0, 400.0)
        self.my_x = finite(state["my_x"], 20.0, 940.0)
        self.opp_x = finite(state["opp_x"], 20.0, 940.0)
        self.opp_attacking = flag(state["opp_attacking"])
        self.opp_stance: str = state["opp_stance"]


def distance(s: State) -> float:
    return abs(s.my_x - s.opp_x)


def move_forward(_: State) -> float:
    return 0.0


def punch(s: State) -> float:
    return 3.0 * (distance(s) < 151.0) - 1.5


def move_backward(s: State) -> float:
    return 5.0 * (s.opp_stance == "air") - 1.3


def block(s: State) -> float:
    return 8.0 * (s.my_hp < 300.0) * s.opp_attacking - 2.0


class Brain:
    """One NPC. After a decision, `scores` holds every action's score."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Start a new episode."""
        self.scores: dict[str, float] = {}

    def decide(self, state: Mapping[str, Any]) -> str:
        s = State(state)
        self.scores = {
            "move_forward": move_forward(s),
            "punch": punch(s),
            "move_backward": move_backward(s),
            "block": block(s),
        }
        return best(self.scores)


def best(scores: Mapping[str, float]) -> str:
    """The highest score wins; a tie goes to the first."""
    winner, top = next(iter(scores)), -math.inf
    for action, score in scores.items():
        if score > top:
            winner, top = action, score
    return winner


def finite(value: float | None, low: float, high: float, missing: float = 0.0) -> float:
    """None and NaN read as `missing`, and an infinity as the end of the range."""
    if value is None or math.isnan(value):
        return missing
    return high if value > 1e30 else low if value < -1e30 else float(value)


def flag(value: float | None) -> bool:
    """None and NaN read as false."""
    return value is not None and value != 0 and not math.isnan(value)


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum aaa9c197.
