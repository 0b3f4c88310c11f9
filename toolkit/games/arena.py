"""A one-on-one fighting game against a sparring partner. A step is about a sixth of a second.

It uses whole numbers and `Random.random` alone, so a seed gives the same game on every platform.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from .game import Choice, Sprite, State

ACTIONS = ("move_forward", "move_backward", "punch", "block")
STANCES = ("stand", "stand", "stand", "crouch", "air")
PICTURE_SIZE = (960, 300)
STEPS = 360
FULL_HP = 400
LEFT_WALL, RIGHT_WALL = 20, 940
# Fighters cannot come closer than this, except in a jump.
BODY = 60
REACH = 150
PUNCH_DAMAGE = {"stand": 6, "crouch": 3, "air": 0}
# The sparring partner winds up for this many steps, and its blow lands on the last.
WIND_UP = 4
BLOW_REACH = 190
# Its strength is drawn for each game, from this range.
BLOW_DAMAGE = (9, 24)
# A blocked blow hurts the attacker, so a player who only defends can draw level again.
RECOIL = 4


@dataclass
class Fighter:
    x: int
    hp: int = FULL_HP

    def move(self, by: int) -> None:
        self.x = min(max(self.x + by, LEFT_WALL), RIGHT_WALL)

    def hurt(self, damage: int) -> None:
        self.hp = max(self.hp - damage, 0)


class Arena:
    def __init__(self, seed: int) -> None:
        self._random = Random(f"arena {seed}").random
        left, right = Fighter(self._roll(80, 320)), Fighter(self._roll(640, 880))
        self._me, self._opp = (left, right) if seed % 2 else (right, left)
        self._strength = self._roll(*BLOW_DAMAGE)
        self._steps = 0
        self._action = ACTIONS[0]
        self._stance = "stand"
        self._wind_up = 0
        self._retreat = 0

    @property
    def over(self) -> bool:
        return self._steps >= STEPS or not self._me.hp or not self._opp.hp

    def state(self) -> State:
        return {
            "my_hp": self._me.hp,
            "opp_hp": self._opp.hp,
            "my_x": self._me.x,
            "opp_x": self._opp.x,
            "opp_attacking": self._wind_up > 0,
            "opp_stance": self._stance,
        }

    def act(self, choice: Choice) -> None:
        self._steps += 1
        self._action = choice["action"]
        if self._action == "move_forward":
            self._me.move(self._facing * min(self._roll(11, 17), self._room))
        elif self._action == "move_backward":
            self._me.move(-self._facing * self._roll(8, 12))
        elif self._action == "punch" and self._distance <= REACH:
            self._opp.hurt(PUNCH_DAMAGE[self._stance])
        self._spar()

    def outcome(self) -> Mapping[str, float]:
        lead = self._me.hp - self._opp.hp
        return {"games won (%)": 100.0 * (lead > 0), "final lead (hit points)": lead}

    def picture(self) -> Sequence[Sprite]:
        my_arm = {"punch": REACH - 25}.get(self._action, 0)
        opp_arm = (BLOW_REACH - 25) // self._wind_up if self._wind_up else 0
        guard = 12 * (self._action == "block")
        return [
            Sprite("box", "#59636e", 0, 280, 960, 6),
            *_figure(self._opp, "#e5534b", 540, self._stance, -self._facing * opp_arm),
            *_figure(self._me, "#4493f8", 20, "stand", self._facing * my_arm),
            Sprite("box", "#e3b341", self._me.x + 32 * self._facing - 6, 140, guard, 110),
        ]

    @property
    def _facing(self) -> int:
        return 1 if self._opp.x >= self._me.x else -1

    @property
    def _distance(self) -> int:
        return abs(self._me.x - self._opp.x)

    @property
    def _room(self) -> int:
        return max(self._distance - BODY, 0)

    def _roll(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def _spar(self) -> None:
        if self._wind_up:
            self._wind_up -= 1
            if not self._wind_up:
                self._land_blow()
            return
        if self._random() < 0.15:
            self._stance = STANCES[self._roll(0, len(STANCES) - 1)]
        if self._retreat:
            self._retreat -= 1
            self._give_ground()
        elif self._distance <= BLOW_REACH and self._random() < 0.4:
            self._wind_up = WIND_UP
        else:
            self._opp.move(-self._facing * min(self._roll(12, 22), self._room))

    def _land_blow(self) -> None:
        if self._distance <= BLOW_REACH:
            if self._action == "block":
                self._opp.hurt(RECOIL)
            else:
                self._me.hurt(self._strength)
                self._me.move(-self._facing * self._roll(40, 110))
        if self._random() < 0.5:
            self._retreat = self._roll(3, 10)

    def _give_ground(self) -> None:
        if LEFT_WALL < self._opp.x < RIGHT_WALL:
            self._opp.move(self._facing * self._roll(16, 28))
        elif self._distance <= REACH:
            # Cornered, it jumps over the player.
            self._stance = "air"
            self._opp.move(-self._facing * (self._distance + self._roll(120, 220)))


def _figure(fighter: Fighter, colour: str, bar_x: int, stance: str, arm: int) -> list[Sprite]:
    top, height = {"stand": (170, 110), "crouch": (215, 65), "air": (115, 90)}[stance]
    return [
        Sprite("box", "#3d444d", bar_x, 20, FULL_HP, 18),
        Sprite("box", colour, bar_x, 20, fighter.hp, 18),
        Sprite("disc", colour, fighter.x - 19, top - 42, 38, 38),
        Sprite("box", colour, fighter.x - 20, top, 40, height),
        Sprite("box", colour, fighter.x + min(arm, 0), top + 12, abs(arm), 14),
    ]
