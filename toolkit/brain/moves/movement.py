"""What a brain file says of one move, and how directions are named."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ...arrays import Floats, Ints
from ...formula.tree import Formula
from ...logs.actions import amounts_in
from ...logs.labels import is_button, is_released
from ...logs.log import Log
from ...logs.names import words
from ...logs.spelling import read_number

Vector = tuple[float, float]
Place = tuple[Formula, Formula]

_KEYS = ["right", "down_right", "down", "down_left", "left", "up_left", "up", "up_right"]
_POINTS = "e ese se sse s ssw sw wsw w wnw nw nnw n nne ne ene"
_SIDES = {
    (1, 0): "right east e r",
    (-1, 0): "left west w l",
    (0, -1): "up north n u top above upper",
    (0, 1): "down south s d bottom below lower",
}
_ON_SCREEN = {word: side for side, names in _SIDES.items() for word in names.split()}
_ON_SCREEN |= {
    first + second: (x, y)
    for (first, (_, y)), (second, (x, _)) in product(_ON_SCREEN.items(), repeat=2)
    if x and y and (len(first) > 1) == (len(second) > 1)
}
# A stick that is pushed less than this share of the way is at rest.
_DEAD_ZONE = 0.25


@dataclass(frozen=True)
class Movement:
    """`directions` point in the coordinates of `position`. Without `columns`, they are the actions.

    `columns` are two axes, each with a minus if it is inverted, or four buttons: left, right, up
    and down. `at`, `offset` and `own` name the columns that their names do not give away.
    """

    score: Formula
    directions: Mapping[str, Vector]
    columns: tuple[str, ...] = ()
    position: tuple[str, ...] = ()
    y_up: bool = False
    at: Mapping[str, Place] = field(default_factory=dict)
    offset: Mapping[str, Place] = field(default_factory=dict)
    own: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def axes(self) -> dict[str, tuple[int, int]]:
        """Each column's axis, and which way along it the column points."""
        if len(self.columns) == 4:
            up = 1 if self.y_up else -1
            return dict(zip(self.columns, [(0, -1), (0, 1), (1, up), (1, -up)], strict=True))
        signs = [-1 if name.startswith("-") else 1 for name in self.columns]
        return {name.removeprefix("-"): (at, signs[at]) for at, name in enumerate(self.columns)}

    def held(self, log: Log) -> Floats:
        """The x and the y of what the columns hold on each row."""
        found = np.zeros((2, len(log)))
        for name, (axis, sign) in self.axes.items():
            found[axis] += sign * pushed(log, name)
        return found

    def logged(self, log: Log) -> Ints:
        """The direction that is nearest to that."""
        ways = list(self.directions.values())
        fits = np.array([unit(each) for each in ways]) @ self.held(log)
        fits[[not any(each) for each in ways]] = _DEAD_ZONE * max(math.hypot(*x) for x in ways)
        return np.asarray(fits.argmax(axis=0))

    @property
    def is_named(self) -> bool:
        """Whether the directions' names all tell their side. The `w` of `wasd` is not west."""
        named = (side_in(name) for name, way in self.directions.items() if any(way))
        return not self.columns and all(any(side) for side, _ in named)

    def on_screen(self, direction: str) -> Vector:
        """Where a direction points if y grows downwards: as its name says, or else its numbers."""
        x, y = self.directions[direction]
        return unit(side_in(direction)[0] if self.is_named else (x, -y if self.y_up else y))


def pushed(log: Log, name: str) -> Floats:
    """An axis as numbers, or a button as 0 and 1."""
    column = log.column(name)
    if column.kind == "text" and is_button(column.labels):
        return np.asarray(np.take([1.0 - is_released(x) for x in column.labels], column.values))
    if column.kind == "text" and None not in (
        read := [read_number(x or "0") for x in column.labels]
    ):
        numbers = np.nan_to_num(np.array(read, dtype=float), posinf=0, neginf=0)
        return np.asarray(numbers[column.values])
    return amounts_in(log, name)


def usual_directions(is_stick: bool, y_up: bool) -> dict[str, Vector]:
    """Standing still, and then the eight ways of four keys, or sixteen of length 1."""
    names = _POINTS.split() if is_stick else _KEYS
    turn, digits = (-1 if y_up else 1) * 2 * math.pi / len(names), 4 * is_stick
    return {"still": (0.0, 0.0)} | {
        name: (round(math.cos(at * turn), digits) + 0.0, round(math.sin(at * turn), digits) + 0.0)
        for at, name in enumerate(names)
    }


def unit(way: Vector) -> Vector:
    length = math.hypot(*way) or 1.0
    return round(way[0] / length, 4) + 0.0, round(way[1] / length, 4) + 0.0


def side_in(name: str) -> tuple[Vector, list[str]]:
    """The way on a screen that a name speaks of, or (0, 0), and its other words."""
    parts = words(name)
    # In `d_left` the letter is no direction.
    named = [x for x in parts if x in _ON_SCREEN and len(x) > 1] or parts
    sides = [_ON_SCREEN[each] for each in named if each in _ON_SCREEN]
    rest = [each for each in parts if each not in named or each not in _ON_SCREEN]
    return (sum(x for x, _ in sides), sum(y for _, y in sides)), rest
