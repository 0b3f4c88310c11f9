"""The directions that a log's columns can give: which way someone faces, and where things lie."""

from collections.abc import Iterator, Mapping
from itertools import combinations, islice
from math import tau
from typing import NamedTuple

import numpy as np

from ...brain.inputs import Input
from ...formula.tree import Formula, Name, Number, call, negated, operands, total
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

FACING_WORDS = {
    *("heading", "hdg", "facing", "face", "yaw", "angle", "ang", "rot", "rotation", "euler"),
    *("dir", "direction", "course", "bearing", "azimuth", "orientation", "theta", "phi", "psi"),
    *("aim", "look", "forward", "fwd", "deg", "degrees", "rad", "radians"),
}
_PLANES = ("xy", "xz")
_MOST_FACINGS = 12
_MOST_POINTS = 10

Point = tuple[Formula, Formula]
ORIGIN = (Number(0.0), Number(0.0))


class Facing(NamedTuple):
    """An angle, of which `circle` makes a full turn. `plane` is empty for a plain column."""

    words: Phrase
    angle: Formula
    circle: float
    plane: str = ""

    @property
    def is_named(self) -> bool:
        return bool(FACING_WORDS & {*self.words})


class Sight(NamedTuple):
    """The line from one point to another. `owners` are their names."""

    owners: tuple[Phrase, Phrase]
    start: Point
    end: Point
    plane: str

    @property
    def backwards(self) -> "Sight":
        return Sight((self.owners[1], self.owners[0]), self.end, self.start, self.plane)

    @property
    def offset(self) -> Point:
        x, y = (_less(end, start) for end, start in zip(self.end, self.start, strict=True))
        return x, y

    def to(self, spot: complex) -> "Sight":
        """The line from the same start to a fixed spot."""
        owners = self.owners[0], ("spot" if spot else "origin",)
        return self._replace(owners=owners, end=(Number(spot.real), Number(spot.imag)))

    def bearing(self, circle: float, mirrored: bool, quarters: int) -> Formula:
        """The line's angle, in a game whose axes are mirrored and then turned that far."""
        across, up = zip(self.end, self.start, strict=True)
        if mirrored:
            up = up[::-1]
        for _ in range(quarters):
            across, up = up[::-1], across
        y, x = (_less(*each) for each in (up, across))
        return call("atan2" if circle == tau else "atan2_deg", y, x)


def _less(plus: Formula, minus: Formula) -> Formula:
    return total([*operands(plus, "+"), *map(negated, operands(minus, "+"))])


def places_in(training: TrainingSet, inputs: Mapping[str, Input]) -> dict[str, Formula]:
    """The numbers among these inputs, and the log's constants, such as a turret's own position."""
    places: dict[str, Formula] = {n: Name(n) for n, x in inputs.items() if x.kind == "number"}
    for name, column in training.log.columns.items():
        if name not in places and column.kind == "number" and np.ptp(column.values) == 0:
            places[name] = Number(float(column.values[0]))
    return places


def velocity_of(
    owner: Phrase, plane: str, places: Mapping[str, Formula], is_sole: bool = False
) -> Point | None:
    """An owner's logged velocity. If it `is_sole`, as in a list, any velocity is its own."""
    for stem, where, point in _points(places):
        words = tuple(word for word in stem if word not in MOTION_WORDS)
        is_own = is_sole or words == owner or (_is_self(words) and _is_self(owner))
        if where == plane and words != stem and is_own:
            return point
    return None


def facings(numbers: Mapping[str, Input]) -> list[Facing]:
    """Columns that are named or range like an angle, and vectors that point somewhere."""
    words = words_of(numbers)
    named, ranging = [], []
    for name, each in words.items():
        low, high = numbers[name].min, numbers[name].max
        # Past a circle, radians may be a heading that the game never wraps.
        for circle in (tau,) if max(-low, high) < 1.02 * tau else (360.0, tau):
            if FACING_WORDS & {*each}:
                named.append(Facing(each, Name(name), circle))
            elif not axis_of(each) and 0.7 < (high - low) / circle < 1.02:
                ranging.append(Facing(each, Name(name), circle))
    arrows = [
        Facing(stem, call("atan2_deg", y, x), 360.0, plane)
        for stem, plane, (x, y) in _points({name: Name(name) for name in numbers})
        if {*stem} & (FACING_WORDS | MOTION_WORDS)
    ]
    return [*named, *arrows, *ranging][:_MOST_FACINGS]


def sights(places: Mapping[str, Formula]) -> Iterator[Sight]:
    """Lines between positions, and offsets that the game has worked out already."""
    for plane in _PLANES:
        points = [
            (stem, point)
            for stem, where, point in _points(places)
            if where == plane and not {*stem} & (FACING_WORDS | MOTION_WORDS)
        ]
        points.sort(key=lambda each: not _is_self(each[0]))
        for (first, start), (second, end) in combinations(islice(points, _MOST_POINTS), 2):
            if not OFFSET_WORDS & {*first, *second}:
                yield Sight((first, second), start, end, plane)
        for stem, point in islice(points, _MOST_POINTS):
            if not _is_self(stem):
                owner = tuple(word for word in stem if word not in OFFSET_WORDS)
                yield Sight(((), owner), ORIGIN, point, plane)


def own_place(places: Mapping[str, Formula], facing: Facing) -> Sight | None:
    """The line from whoever faces that way to the origin. In 3-D it is over the ground, y up."""
    found = [
        Sight((stem, ()), point, ORIGIN, plane)
        for stem, plane, point in _points(places)
        if not {*stem} & (FACING_WORDS | MOTION_WORDS | OFFSET_WORDS)
        and (_is_self(stem) or stem[0] in facing.words)
        and facing.plane in ("", plane)
    ]
    return max(found, key=lambda each: each.plane, default=None)


def _is_self(stem: Phrase) -> bool:
    return not stem or stem[0] in SELF_WORDS


def _points(places: Mapping[str, Formula]) -> Iterator[tuple[Phrase, str, Point]]:
    for stem, names in vectors_of(words_of(places)).items():
        for plane in _PLANES:
            if all(axis in names for axis in plane):
                yield stem, plane, (places[names[plane[0]]], places[names[plane[1]]])
