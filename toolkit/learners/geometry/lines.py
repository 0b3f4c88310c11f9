"""What the names of a log's columns tell of space: headings, and lines between positions."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from math import tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...brain.inputs import Input
from ...formula.evaluation import Values, evaluate
from ...formula.rounding import significant
from ...formula.tree import (
    Formula,
    Name,
    Number,
    call,
    negated,
    operands,
    reads,
    substituted,
    total,
    weighted,
)
from ...logs.names import (
    MOTION_WORDS,
    OFFSET_WORDS,
    SELF_WORDS,
    Phrase,
    axis_of,
    vectors_of,
    words_of,
)
from ..training import TrainingSet

HEADING_WORDS = {
    *("heading", "hdg", "facing", "face", "yaw", "angle", "ang", "rot", "rotation", "euler"),
    *("dir", "direction", "course", "bearing", "azimuth", "orientation", "theta", "phi", "psi"),
    *("aim", "look", "forward", "fwd", "deg", "degrees", "rad", "radians"),
}
_MOST_HEADINGS, _MOST_POINTS = 12, 10

# Points in a plane, or directions as those of length 1.
Vectors = NDArray[np.complex128]
Point = tuple[Formula, Formula]
ORIGIN = (Number(0.0), Number(0.0))


class Heading(NamedTuple):
    """An angle, of which `circle` makes a full turn. `plane` is empty for a plain column."""

    words: Phrase
    angle: Formula
    circle: float
    plane: str = ""

    @property
    def is_named(self) -> bool:
        return not HEADING_WORDS.isdisjoint(self.words)

    def directions(self, values: Values, rows: int) -> Vectors:
        return np.asarray(np.exp(1j * tau / self.circle * evaluate(self.angle, values, rows)))

    def in_unit(self, circle: float, sign: int = 1) -> Formula:
        return weighted(sign * significant(circle / self.circle, 6), self.angle)

    def line(self, among: str = "") -> "Line":
        """A line of length 1 in this direction."""
        unit = "" if self.circle == tau else "_deg"
        end = call(f"cos{unit}", self.angle), call(f"sin{unit}", self.angle)
        return Line(((), self.words), ORIGIN, end, "", among, heading=self)


class Line(NamedTuple):
    """From one point to another, or to each member of the list `among`. `owners` name its ends."""

    owners: tuple[Phrase, Phrase]
    start: Point
    end: Point
    plane: str
    among: str = ""
    # That of its end, if the log has it.
    velocity: Point | None = None
    # The angle that it stands for, where the game logs that and no position.
    heading: Heading | None = None
    # In three dimensions, the offset along the axis that the plane leaves out.
    height: Formula | None = None

    @property
    def backwards(self) -> "Line":
        return self._replace(owners=self.owners[::-1], start=self.end, end=self.start)

    @property
    def offset(self) -> Point:
        x, y = map(_less, self.end, self.start)
        return x, y

    @property
    def distance(self) -> Formula:
        if self.height is None:
            return call("hypot", *self.offset)
        return call("hypot3", *self.offset, self.height)

    @property
    def approach(self) -> Formula | None:
        """Above 0 while the thing at its end is heading nearer."""
        if self.velocity is None:
            return None
        parts = zip(self.backwards.offset, self.velocity, strict=True)
        return total(call("*", speed, gap) for gap, speed in parts)

    @property
    def closing_speed(self) -> Formula | None:
        """How fast that thing's own motion shortens the distance."""
        return self.approach and call("/", self.approach, self.distance)

    def bearing(self, circle: float, mirrored: bool, quarters: int) -> Formula:
        """The line's angle, in a game whose axes are mirrored and then turned that far."""
        if self.heading:
            return self.heading.in_unit(circle, -1 if mirrored else 1)
        across, up = zip(self.end, self.start, strict=True)
        if mirrored:
            up = up[::-1]
        for _ in range(quarters % 4):
            across, up = up[::-1], across
        return call("atan2" if circle == tau else "atan2_deg", _less(*up), _less(*across))

    def of_pick(self, pick: str, formula: Formula) -> Formula:
        """A formula over the list, as it reads for the member who is picked."""
        fields = (name for name in reads(formula) if name.startswith(f"{self.among}."))
        return substituted(formula, {n: Name(pick + n.removeprefix(self.among)) for n in fields})


def _less(plus: Formula, minus: Formula) -> Formula:
    return total([*operands(plus, "+"), *map(negated, operands(minus, "+"))])


def evaluated(point: Point, values: Values, rows: int) -> Vectors:
    x, y = (evaluate(each, values, rows).clip(-1e30, 1e30) for each in point)
    return np.asarray(x + 1j * y)


def coordinates(training: TrainingSet, inputs: Mapping[str, Input]) -> dict[str, Formula]:
    """The numbers among these inputs, and the log's constants, such as a turret's own position."""
    found: dict[str, Formula] = {n: Name(n) for n, x in inputs.items() if x.kind == "number"}
    for name, column in training.log.columns.items():
        if name not in found and column.kind == "number" and np.ptp(column.values) == 0:
            found[name] = Number(float(column.values[0]))
    return found


def headings(inputs: Mapping[str, Input]) -> list[Heading]:
    """The inputs that are named or range like an angle, and vectors that point somewhere."""
    numbers = {x.name: x for x in inputs.values() if x.kind == "number"}
    named, ranging = [], []
    for name, each in words_of(numbers).items():
        low, high = numbers[name].min, numbers[name].max
        # Past a circle, radians may be a heading that the game never wraps.
        for circle in (tau,) if max(-low, high) < 1.02 * tau else (360.0, tau):
            if (heading := Heading(each, Name(name), circle)).is_named:
                named.append(heading)
            elif not axis_of(each) and 0.7 < (high - low) / circle < 1.02:
                ranging.append(heading)
    vectors = [
        Heading(stem, call("atan2_deg", y, x), 360.0, plane)
        for stem, plane, (x, y) in _points({name: Name(name) for name in numbers})
        if not _is_place(stem)
    ]
    return [*named, *vectors, *ranging][:_MOST_HEADINGS]


def lines_between(coordinates: Mapping[str, Formula]) -> Iterator[Line]:
    """Lines between positions, and offsets that the game has worked out already."""
    places = sorted(_points(coordinates), key=lambda each: not is_self(each[0]))
    for plane in "xy", "xz":
        points = [(stem, x) for stem, where, x in places if where == plane and _is_place(stem)]
        for (first, start), (second, end) in combinations(points[:_MOST_POINTS], 2):
            if OFFSET_WORDS.isdisjoint(first + second):
                yield Line((first, second), start, end, plane)
        for stem, point in points[:_MOST_POINTS]:
            if not is_self(stem):
                owner = tuple(word for word in stem if word not in OFFSET_WORDS)
                yield Line(((), owner), ORIGIN, point, plane)


def velocity_at(line: Line, coordinates: Mapping[str, Formula]) -> Point | None:
    """The logged velocity of a line's end. In a list, any velocity is the member's own."""
    for stem, plane, point in _points(coordinates):
        owner = tuple(word for word in stem if word not in MOTION_WORDS)
        is_own = owner == line.owners[1] or (is_self(owner) and is_self(line.owners[1]))
        if plane == line.plane and owner != stem and (line.among or is_own):
            return point
    return None


def own_place(coordinates: Mapping[str, Formula], heading: Heading) -> Line | None:
    """The line from whoever has a heading to the origin. In 3-D it is over the ground, y up."""
    found = [
        Line((stem, ("origin",)), point, ORIGIN, plane)
        for stem, plane, point in _points(coordinates)
        if _is_place(stem)
        and OFFSET_WORDS.isdisjoint(stem)
        and (is_self(stem) or stem[0] in heading.words)
        and heading.plane in ("", plane)
    ]
    return max(found, key=lambda each: each.plane, default=None)


def is_self(stem: Phrase) -> bool:
    return not stem or stem[0] in SELF_WORDS


def _is_place(stem: Phrase) -> bool:
    return (HEADING_WORDS | MOTION_WORDS).isdisjoint(stem)


def _points(coordinates: Mapping[str, Formula]) -> Iterator[tuple[Phrase, str, Point]]:
    for stem, names in vectors_of(words_of(coordinates)).items():
        for other in "yz":
            if {"x", other} <= names.keys():
                yield stem, f"x{other}", (coordinates[names["x"]], coordinates[names[other]])
