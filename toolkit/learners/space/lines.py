"""The lines from a character to the things around it, and what can be measured along them."""

from collections.abc import Iterator, Mapping
from math import tau
from typing import NamedTuple

import numpy as np

from ...brain.picks.model import Crowd
from ...brain.picks.scene import Scene
from ...formula.evaluation import evaluate
from ...formula.tree import Formula, Name, call, reads, substituted, total
from ...logs.lists import named_ids
from ..training import TrainingSet
from .directions import ORIGIN, Facing, Point, Sight, facings, places_in, sights, velocity_of
from .steering import Arrows

# A shot appears within this share of the usual distance, on at least this share of arrivals.
_MUZZLE, _FIRED = 0.2, 0.3


class Line(NamedTuple):
    """A sight of one thing, or of each member of the list `among`.

    Where the game logs an `angle` and no position, the sight has that direction.
    """

    sight: Sight
    among: str
    velocity: Point | None
    angle: Facing | None = None
    # In three dimensions, the offset along the axis that the sight leaves out.
    height: Formula | None = None

    @property
    def distance(self) -> Formula:
        if self.height is None:
            return call("hypot", *self.sight.offset)
        return call("hypot3", *self.sight.offset, self.height)

    @property
    def approach(self) -> Formula | None:
        """Above 0 while the thing itself is heading nearer."""
        if self.velocity is None:
            return None
        parts = zip(self.sight.backwards.offset, self.velocity, strict=True)
        return total(call("*", speed, gap) for gap, speed in parts)

    @property
    def closing_speed(self) -> Formula | None:
        """How fast the thing's own motion shortens the distance."""
        return self.approach and call("/", self.approach, self.distance)

    def of_pick(self, pick: str, formula: Formula) -> Formula:
        """A formula over the list, as it reads for the member who is picked."""
        fields = (name for name in reads(formula) if name.startswith(f"{self.among}."))
        return substituted(formula, {n: Name(pick + n.removeprefix(self.among)) for n in fields})


def lines(training: TrainingSet, crowd: Crowd) -> Iterator[Line]:
    """Every line that the names suggest. Of those to one list, the likeliest comes first."""
    shared = places_in(training, training.offered_inputs)
    for among, fields in {"": {}, **crowd.lists}.items():
        own = {x.name: Name(x.name) for x in fields.values() if x.kind == "number"}
        places: Mapping[str, Formula] = {**own, **shared}
        for sight in sights(places):
            ends = [own.keys() & reads(total(point)) for point in (sight.start, sight.end)]
            if not among or bool(ends[0]) != bool(ends[1]):
                sight = sight.backwards if ends[0] else sight
                theirs = velocity_of(sight.owners[1], sight.plane, own or shared, bool(among))
                yield Line(sight, among, theirs)


def angle_lines(training: TrainingSet, crowd: Crowd) -> Iterator[Line]:
    """A line for each input or field that is an angle."""
    for among, inputs in {"": training.offered_inputs, **crowd.lists}.items():
        numbers = {x.name: x for x in inputs.values() if x.kind == "number"}
        for facing in facings(numbers):
            unit = "" if facing.circle == tau else "_deg"
            end = call(f"cos{unit}", facing.angle), call(f"sin{unit}", facing.angle)
            yield Line(Sight(((), facing.words), ORIGIN, end, ""), among, None, facing)


def arrows(scene: Scene, among: str, point: Point) -> Arrows:
    """A point for each member of a list or, without one, for each row."""
    values = scene.for_each(among, point) if among else scene.values
    x, y = (
        evaluate(each, values, len(scene.lists[among] if among else scene.log)) for each in point
    )
    return np.asarray(x.clip(-1e30, 1e30) + 1j * y.clip(-1e30, 1e30))


def steps(scene: Scene, among: str, point: Point) -> Arrows:
    """How far each point has moved since the row before. It is 0 for a newcomer."""
    places, rows = arrows(scene, among, point), np.arange(len(scene.log))
    marks = 0 * rows
    if among:
        people = scene.lists[among]
        rows = people.rows
        marks = next((people.fields[name].values for name in named_ids(people)), people.slots)
    order = np.lexsort((rows, marks))
    later, earlier = order[1:], order[:-1]
    follows = (marks[later] == marks[earlier]) & (rows[later] == rows[earlier] + 1)
    found = np.zeros_like(places)
    found[later] = (places[later] - places[earlier]) * (follows & ~scene.log.starts[rows[later]])
    return found


def is_fired(scene: Scene, line: Line) -> bool:
    """Whether a list holds the character's own shots, which echo its aim and its trigger."""
    people, gaps = scene.lists[line.among], np.abs(arrows(scene, line.among, line.sight.offset))
    nearest = np.full(len(scene.log), np.inf)
    np.minimum.at(nearest, people.rows, gaps)
    arrivals = np.flatnonzero((np.diff(people.firsts, 2) > 0) & ~scene.log.starts[1:]) + 1
    if len(arrivals) < 20:
        return False
    bar = np.minimum(_MUZZLE * np.median(gaps), 0.7 * nearest[arrivals - 1])
    return bool((nearest[arrivals] < bar).mean() > _FIRED)
