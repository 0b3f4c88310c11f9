"""A sentry guards a castle wall against a thief, who hides and throws stones.

The state holds no timer: whatever the sentry waits for, it must count for itself.
"""

from collections.abc import Mapping, Sequence
from random import Random

from .game import Choice, Sprite, State

ACTIONS = ("patrol", "chase", "wind_up", "strike", "search", "take_cover")
PICTURE_SIZE = (960, 240)
STEPS = 600
WALL = 120.0
SIGHT = 35.0
REACH = 7.0
FULL_HP = 100
STONE = 4
PACES = {"patrol": 0.5, "chase": 1.1, "search": 0.3}
_COLOURS = ("#4493f8", "#f0883e", "#e3b341", "#e5534b", "#bc8cff", "#59636e")


class Castle:
    def __init__(self, seed: int) -> None:
        self._random = Random(f"castle {seed}").random
        self._me, self._thief = WALL * self._random(), WALL * self._random()
        self._heading, self._thief_pace = 1, 0.0
        self._hidden = True
        self._hp, self._steps, self._caught = FULL_HP, 0, 0
        self._action = ACTIONS[0]

    @property
    def over(self) -> bool:
        return self._steps >= STEPS or self._hp <= 0

    def state(self) -> State:
        return {
            "my_x": round(self._me, 1),
            "hp": self._hp,
            "distance": round(self._distance, 1),
            "sees_thief": self._distance < SIGHT and not self._hidden,
        }

    def act(self, choice: Choice) -> None:
        self._steps += 1
        self._action = choice["action"]
        if self._action == "chase":
            self._heading = 1 if self._thief > self._me else -1
        elif not 0 < self._me < WALL:
            self._heading = 1 if self._me <= 0 else -1
        self._me = _on_the_wall(self._me + self._heading * PACES.get(self._action, 0.0))
        if self._action == "strike" and self._distance < REACH and not self._hidden:
            self._caught += 1
            self._thief, self._hidden = WALL * self._random(), True
        self._sneak()

    def outcome(self) -> Mapping[str, float]:
        return {"thieves caught": self._caught, "hit points left": self._hp}

    def picture(self) -> Sequence[Sprite]:
        scale = (PICTURE_SIZE[0] - 40) / WALL
        return [
            Sprite("box", "#59636e", 0, 200, PICTURE_SIZE[0], 40),
            Sprite("box", "#4493f8", 20, 20, 3 * max(self._hp, 0), 14),
            Sprite(
                "disc", "#3d444d" if self._hidden else "#3fb950", self._thief * scale, 160, 40, 40
            ),
            Sprite("box", _COLOURS[ACTIONS.index(self._action)], self._me * scale, 110, 40, 90),
        ]

    @property
    def _distance(self) -> float:
        return abs(self._me - self._thief)

    def _sneak(self) -> None:
        if self._random() < 0.06:
            self._thief_pace = 1.6 * self._random() - 0.8
        self._thief = _on_the_wall(self._thief + self._thief_pace)
        self._hidden ^= self._random() < (0.03 if self._hidden else 0.02)
        if self._action != "take_cover" and self._random() < 0.006:
            self._hp -= STONE


def _on_the_wall(x: float) -> float:
    return min(max(x, 0.0), WALL)
