"""Arithmetic for an amount that goes round: an angle."""

from collections.abc import Mapping
from math import tau
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...formula.tree import Call, Formula, Name, Number, operands

UNITS = {"degrees": 360.0, "radians": tau}
_BEARINGS = {"atan2_deg": "degrees", "atan2": "radians"}


class Circle(NamedTuple):
    """An angle's unit and range. The game is given numbers from `low` to one full turn above."""

    unit: str
    low: float

    @staticmethod
    def signed(unit: str) -> "Circle":
        return Circle(unit, -UNITS[unit] / 2)

    @property
    def size(self) -> float:
        return UNITS[self.unit]

    @property
    def turn_function(self) -> str:
        return "turn_deg" if self.unit == "degrees" else "turn_rad"

    def turn(self, facing: Any, goal: Any) -> Any:
        """The short way round, as `turn_deg` and `turn_rad` give it."""
        return goal - facing - self.size * np.floor((goal - facing) / self.size + 0.5)

    def wrapped(self, angles: Any) -> Any:
        """The same directions within the range. Both of its ends stay as they are."""
        is_outside = (angles < self.low) | (angles > self.low + self.size)
        moved = angles - is_outside * self.size * np.floor((angles - self.low) / self.size)
        return np.minimum(np.maximum(moved, self.low), self.low + self.size)

    def mean(self, angles: Floats) -> float:
        return float(np.angle(np.exp(1j * tau / self.size * angles).sum())) * self.size / tau


def circle_of(formula: Formula, features: Mapping[str, Formula]) -> Circle | None:
    """The range of a formula that is plainly an angle: a bearing, perhaps turned or mirrored."""
    parts = operands(formula, "+")
    offset = sum(each.value for each in parts if isinstance(each, Number))
    match [each for each in parts if not isinstance(each, Number)]:
        case [Call(function)] if function in _BEARINGS:
            found: Circle | None = Circle.signed(_BEARINGS[function])
        case [Name(name)] if name in features:
            found = circle_of(features[name], features)
        case [Call("neg", (inner,))]:
            found = circle_of(inner, features)
            found = found and found._replace(low=-found.low - found.size)
        case _:
            found = None
    return found and found._replace(low=found.low + offset)


def near(angles: Floats, others: Floats, circle: Circle | None) -> Floats:
    """The same directions, each within half a turn of the other. Plain numbers stay as they are."""
    return angles if circle is None else np.asarray(others + circle.turn(others, angles))
