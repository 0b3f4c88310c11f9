"""The directions that a log's columns can give: which way someone faces, and where things lie."""

from collections.abc import Iterator, Mapping
from itertools import combinations, islice
from math import tau
from typing import NamedTuple

from ...brain.inputs import Input
from ...formula.tree import Formula, Name, Number, call, negated, total
from ..columns.naming import (
    MOTION_WORDS,
    OFFSET_WORDS,
    SELF_WORDS,
    Phrase,
    axis_of,
    vectors_of,
    words_of,
)

_FACING_WORDS = {
    *("heading", "hdg", "facing", "face", "yaw", "angle", "ang", "rot", "rotation", "euler"),
    *("dir", "direction", "course", "bearing", "azimuth", "orientation", "theta", "phi", "psi"),
    *("aim", "look", "forward", "fwd", "deg", "degrees", "rad", "radians"),
}
_PLANES = ("xy", "xz")
_MOST_FACINGS = 12
_MOST_POINTS = 10

Point = tuple[Formula, Formula]
_ORIGIN = (Number(0.0), Number(0.0))


class Facing(NamedTuple):
    """An angle, of which `circle` makes a full turn. `plane` is empty for a plain column."""

    words: Phrase
    angle: Formula
    circle: float
    plane: str = ""

    @property
    def is_named(self) -> bool:
        return bool(_FACING_WORDS & {*self.words})


class Sight(NamedTuple):
    """The line from one point to another. `owners` are their names."""

    owners: tuple[Phrase, Phrase]
    start: Point
    end: Point
    plane: str

    @property
    def backwards(self) -> "Sight":
        return Sight((self.owners[1], self.owners[0]), self.end, self.start, self.plane)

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
        y, x = (total([plus, negated(minus)]) for plus, minus in (up, across))
        return call("atan2" if circle == tau else "atan2_deg", y, x)


def facings(numbers: Mapping[str, Input]) -> list[Facing]:
    """Columns that are named or range like an angle, and vectors that point somewhere."""
    words = words_of(numbers)
    named, ranging = [], []
    for name, each in words.items():
        low, high = numbers[name].min, numbers[name].max
        # Past a circle, radians may be a heading that the game never wraps.
        for circle in (tau,) if max(-low, high) < 1.02 * tau else (360.0, tau):
            if _FACING_WORDS & {*each}:
                named.append(Facing(each, Name(name), circle))
            elif not axis_of(each) and 0.7 < (high - low) / circle < 1.02:
                ranging.append(Facing(each, Name(name), circle))
    arrows = [
        Facing(stem, call("atan2_deg", y, x), 360.0, plane)
        for stem, plane, (x, y) in _points({name: Name(name) for name in numbers})
        if {*stem} & (_FACING_WORDS | MOTION_WORDS)
    ]
    return [*named, *arrows, *ranging][:_MOST_FACINGS]


def sights(places: Mapping[str, Formula]) -> Iterator[Sight]:
    """Lines between positions, and offsets that the game has worked out already."""
    for plane in _PLANES:
        points = [
            (stem, point)
            for stem, where, point in _points(places)
            if where == plane and not {*stem} & (_FACING_WORDS | MOTION_WORDS)
        ]
        points.sort(key=lambda each: not _is_self(each[0]))
        for (first, start), (second, end) in combinations(islice(points, _MOST_POINTS), 2):
            if not OFFSET_WORDS & {*first, *second}:
                yield Sight((first, second), start, end, plane)
        for stem, point in islice(points, _MOST_POINTS):
            if not _is_self(stem):
                owner = tuple(word for word in stem if word not in OFFSET_WORDS)
                yield Sight(((), owner), _ORIGIN, point, plane)


def own_place(places: Mapping[str, Formula], facing: Facing) -> Sight | None:
    """The line from whoever faces that way to the origin. In 3-D it is over the ground, y up."""
    found = [
        Sight((stem, ()), point, _ORIGIN, plane)
        for stem, plane, point in _points(places)
        if not {*stem} & (_FACING_WORDS | MOTION_WORDS | OFFSET_WORDS)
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
