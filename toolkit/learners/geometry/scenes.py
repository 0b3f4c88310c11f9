"""The lines from a character to the things around it, measured on a log that may have lists."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...arrays import Floats, Ints
from ...brain.picks.model import Crowd
from ...brain.picks.scene import Scene
from ...brain.scores.model import ScoreBrain
from ...fit.calibration import FIRED_SHARE, MUZZLE
from ...formula.tree import PRIVATE, Formula, Name, reads, total
from ...logs.log import Log
from ..training import TrainingSet
from .lines import Line, Point, Vectors, coordinates, evaluated, is_self, lines_between, velocity_at

_FEWEST_ARRIVALS = 20


def scene_of(
    training: TrainingSet,
    crowd: Crowd,
    log: Log | None = None,
    formulas: Mapping[str, Formula] | None = None,
) -> Scene:
    """Evaluate all that some formulas read: by default what is offered, on the training rows."""
    formulas = {name: Name(name) for name in training.offered} if formulas is None else formulas
    brain = ScoreBrain(**training.shared(), scores={PRIVATE: formulas}, crowd=crowd)
    return brain.scene(training.log if log is None else log)


def lines_from_here(training: TrainingSet, crowd: Crowd) -> Iterator[Line]:
    """Every line that the names suggest. Of those to one list, the likeliest comes first."""
    shared = coordinates(training, training.offered_inputs)
    for among, fields in {"": {}, **crowd.lists}.items():
        own = {x.name: Name(x.name) for x in fields.values() if x.kind == "number"}
        for line in lines_between({**own, **shared}):
            first, last = (bool(own.keys() & reads(total(x))) for x in (line.start, line.end))
            if not among or first != last:
                line = (line.backwards if first else line)._replace(among=among)
                yield line._replace(velocity=velocity_at(line, own or shared))


def other_way(training: TrainingSet, line: Line) -> Line | None:
    """A line from its other end, if names do not tell at which of them the character is."""
    if line.among or is_self(line.owners[0]):
        return None
    velocity = velocity_at(line.backwards, coordinates(training, training.offered_inputs))
    return line.backwards._replace(velocity=velocity)


def main_lines(training: TrainingSet, scene: Scene) -> dict[str, Line]:
    """For each list with positions, the line from the character to its members.

    Of two planes, the ground is the one in which they are most spread out.
    """

    def spread(line: Line) -> float:
        offsets = places(scene, line.among, line.offset)
        return float(np.minimum(offsets.real.std(), offsets.imag.std())) if len(offsets) else 0.0

    firsts: dict[tuple[str, str], Line] = {}
    for line in (each for each in lines_from_here(training, scene.crowd) if each.among):
        firsts.setdefault((line.among, line.plane), line)
    found: dict[str, Line] = {}
    for line in sorted(firsts.values(), key=spread):
        other = found.get(line.among)
        found[line.among] = line._replace(height=other and other.offset[1])
    return found


def places(scene: Scene, among: str, point: Point) -> Vectors:
    """A point for each member of a list or, without one, for each row."""
    if among:
        return evaluated(point, scene.for_each(among, point), len(scene.lists[among]))
    return evaluated(point, scene.values, len(scene.log))


def steps(scene: Scene, among: str, point: Point) -> Vectors:
    """How far each point has moved since the row before. It is 0 for a newcomer."""
    now, rows = places(scene, among, point), np.arange(len(scene.log))
    marks: Floats | Ints = 0 * rows
    if among:
        rows, marks = scene.lists[among].rows, scene.lists[among].marks
    order = np.lexsort((rows, marks))
    later, earlier = order[1:], order[:-1]
    follows = (marks[later] == marks[earlier]) & (rows[later] == rows[earlier] + 1)
    found = np.zeros_like(now)
    found[later] = (now[later] - now[earlier]) * (follows & ~scene.log.starts[rows[later]])
    return found


def is_fired(scene: Scene, line: Line) -> bool:
    """Whether a list holds the character's own shots, which echo its aim and its trigger."""
    people, gaps = scene.lists[line.among], np.abs(places(scene, line.among, line.offset))
    nearest = np.full(len(scene.log), np.inf)
    np.minimum.at(nearest, people.rows, gaps)
    arrivals = np.flatnonzero((np.diff(people.firsts, 2) > 0) & ~scene.log.starts[1:]) + 1
    if len(arrivals) < _FEWEST_ARRIVALS:
        return False
    bar = np.minimum(MUZZLE * np.median(gaps), 0.7 * nearest[arrivals - 1])
    return bool((nearest[arrivals] < bar).mean() > FIRED_SHARE)
