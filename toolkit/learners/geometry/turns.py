"""Candidate columns for "how far must I turn to face that".

Names cannot tell which way a game's axes point, or degrees from radians, but play can: under the
right reading, the rows of one action bunch around one turn.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, product
from math import tau
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...brain.inputs import Input
from ...fit.calibration import STEERING_ERROR, TURN_NATS, TURN_NATS_EACH
from ...formula.evaluation import evaluate, take
from ...formula.rounding import roundest
from ...formula.tree import Formula, Number, call, reads
from ...logs.timing import stretches
from ..columns.naming import Proposal, title
from ..robust_regression import closest_weights
from ..training import TrainingSet
from .lines import (
    Heading,
    Line,
    Vectors,
    coordinates,
    evaluated,
    headings,
    lines_between,
    own_place,
)

_ROWS, _STEERING_ROWS = 8_000, 1_000
_MOST_TURNS, _MOST_ACTIONS = 4, 24
_WAYS = ("to", "around", "away_from", "around")


class _Turn(NamedTuple):
    """From a heading to a line. The line's axes may be `mirrored` and turned by some `quarters`,
    and the player may steer some more quarter turns `aside` from it."""

    heading: Heading
    line: Line
    mirrored: bool = False
    quarters: int = 0
    aside: int = 0

    @property
    def formula(self) -> Formula:
        _, angle, circle, _ = self.heading
        bearing = self.line.bearing(circle, self.mirrored, self.quarters + self.aside)
        return call("turn_rad" if circle == tau else "turn_deg", angle, bearing)

    @property
    def proposal(self) -> Proposal:
        way, goal = _WAYS[self.aside], self.line.owners[1] or ("target",)
        full = title("turn_from", self.heading.words, way, goal)
        return title("turn", way, goal), full, self.formula


def turns(training: TrainingSet, numbers: Mapping[str, Input]) -> Iterator[Proposal]:
    """The turns that say most about the player's actions, one for each thing to face."""
    if not (faced := headings(numbers)):
        return
    play = _Play(training, numbers)
    tries = [
        _Turn(heading, line, mirrored)
        for line, heading in product(lines_between(play.coordinates), faced)
        for mirrored in _mirrorings(heading, line)
    ]
    for first, second in combinations((each for each in faced if not each.plane), 2):
        # Two columns that merely range like angles may as well be hit points.
        if first.circle == second.circle and (first.is_named or second.is_named):
            tries.append(_Turn(first, second.line()))
    gains = {each: play.gains(each).sum() for each in tries}
    best: dict[object, _Turn] = {}
    for turn in sorted(tries, key=lambda each: -gains[each]):
        if gains[turn] > max(TURN_NATS_EACH * play.rows, TURN_NATS):
            best.setdefault((turn.heading.words, turn.line.owners[1]), turn)
    found = [play.oriented(each) for each in [*best.values()][:_MOST_TURNS]]
    for name in training.amounts:
        found += _Steering(play, name).better_than(found, faced)
    yield from (turn.proposal for turn in dict.fromkeys(found))


def _mirrorings(heading: Heading, line: Line) -> list[bool]:
    """A vector shares the axes of the positions, and a plain angle may run either way."""
    if not heading.plane:
        return [False, True]
    return [False] if heading.plane == line.plane else []


def _unit(vectors: Vectors, mirrored: bool = False) -> Vectors:
    return np.asarray((vectors.conj() if mirrored else vectors) / np.abs(vectors).clip(1e-300))


class _Play:
    """A sample of the training rows. `marks` has a row for each action, true where it is taken."""

    def __init__(self, training: TrainingSet, numbers: Mapping[str, Input]) -> None:
        rows = stretches(len(training.log), _ROWS)
        self.log, self.rows = training.log.take(rows), len(rows)
        self.values = take({name: training.values[name] for name in numbers}, rows)
        self.coordinates = coordinates(training, numbers)
        outputs = (*training.actions, *training.amounts)
        chosen = [self.log.column(name).as_choice().values for name in outputs]
        marks = [each == code for each in chosen for code in np.unique(each)]
        self.marks = np.array(sorted(marks, key=np.sum)[-_MOST_ACTIONS:], dtype=float)
        self.counts = self.marks.sum(axis=1)
        self.facing = cache(lambda heading: heading.directions(self.values, self.rows))
        self._along = cache(lambda line: _unit(evaluated(line.offset, self.values, self.rows)))

    def _ends(self, turn: _Turn) -> tuple[Vectors, Vectors]:
        line = self._along(turn.line)
        return self.facing(turn.heading), line.conj() if turn.mirrored else line

    def _means(self, ways: Vectors) -> Vectors:
        return np.asarray((self.marks @ ways.real + 1j * (self.marks @ ways.imag)) / self.counts)

    def gains(self, turn: _Turn) -> Floats:
        """For each action, how much more tightly its turns bunch than the two directions do."""
        heading, line = self._ends(turn)
        own, *ends = (1.001 - np.abs(self._means(x)) ** 2 for x in (line / heading, heading, line))
        return np.asarray(self.counts * np.log(np.minimum(*ends) / own).clip(0))

    def oriented(self, turn: _Turn) -> _Turn:
        """With the line from whoever faces, and the quarter turns that make 0 straight ahead."""
        if turn.line.heading:
            return turn
        # Whoever keeps moving along the heading owns it, and shows which way is ahead.
        for line in turn.line, turn.line.backwards:
            steps = np.diff(evaluated(line.start, self.values, self.rows)) * ~self.log.starts[1:]
            if any(map(reads, line.start)) and np.count_nonzero(steps) > 50:
                drifts = _unit(steps, turn.mirrored) / self.facing(turn.heading)[1:]
                if abs(ahead := drifts[steps != 0].mean()) > 0.8:
                    return turn._replace(line=line, quarters=round(-np.angle(ahead) / tau * 4))
        if {*turn.line.owners[1]} & {*turn.heading.words} - {*turn.line.owners[0]}:
            turn = turn._replace(line=turn.line.backwards)
        heading, goal = self._ends(turn)
        ways = goal / heading
        sideways = not turn.heading.plane and self._error(1j * ways) < self._error(ways)
        bunch = self.gains(turn) @ self._means(ways * 1j**sideways)
        return turn._replace(quarters=sideways + 2 * bool(bunch.real < 0))

    def _error(self, ways: Vectors) -> float:
        """What the side and the size of a turn leave unexplained of the actions."""
        angle = np.angle(ways)
        size, side = np.abs(angle), np.sign(angle)
        terms = np.array([np.ones(self.rows), side, angle, size, np.sqrt(size)]).T
        weights = np.linalg.lstsq(terms, self.marks.T)[0]
        return float(np.square(terms @ weights - self.marks.T).sum())


class _Steering:
    """An amount, which may steer round a thing, away from it, or for a spot in no column."""

    def __init__(self, play: _Play, name: str) -> None:
        rows = np.arange(0, play.rows, 1 + play.rows // _STEERING_ROWS)
        logged = play.log.column(name).values
        self.play, self.values, self.rows = play, take(play.values, rows), len(rows)
        self.logged = logged[rows] / (logged.std() or 1.0)
        self.ends = float(self.logged.min()), float(self.logged.max())

    def better_than(self, found: Sequence[_Turn], faced: Sequence[Heading]) -> list[_Turn]:
        """A turn that the amount follows far better than any of those found, if there is one."""
        blind = np.abs(self.logged - np.median(self.logged)).mean()
        if (bar := min([blind, *map(self._error, found)])) < 0.25 * blind:
            return []
        for goals in (each for each in found if not each.line.heading), self._to_spots(faced):
            ways = (turn._replace(aside=aside) for turn in goals for aside in range(4))
            best = min(ways, key=self._error, default=None)
            if best and self._error(best) < STEERING_ERROR * bar:
                return [best]
        return []

    def _error(self, turn: _Turn) -> float:
        """The amount's mean error as a line in this turn, between its ends."""
        angles = evaluate(turn.formula, self.values, self.rows) * tau / turn.heading.circle
        basis = np.array([np.ones(self.rows), angles])
        aims = closest_weights(basis, self.logged, 5, self.ends) @ basis
        return float(np.abs(self.logged - aims.clip(*self.ends)).mean())

    def _to_spots(self, faced: Sequence[Heading]) -> Iterator[_Turn]:
        # Only someone who turns all the way round can be heading for a spot.
        roaming = [x for x in faced if abs(self.play.facing(x).mean()) < 0.8]
        for heading in [each for each in roaming if each.is_named or each.plane][:2]:
            if line := own_place(self.play.coordinates, heading):
                for mirrored in _mirrorings(heading, line):
                    yield self.play.oriented(self._to_spot(_Turn(heading, line, mirrored)))

    def _to_spot(self, turn: _Turn) -> _Turn:
        """Move a line's end to the spot that the amount steers by.

        Take the amount for the sine of the turn, in any phase: Im(b*(spot - place)/heading), over
        the distance. That is linear in b*spot and b, given the distances of the last round.
        """
        places = evaluated(turn.line.start, self.values, self.rows)
        middle, reach = places.mean(), np.abs(places - places.mean()).max() or 1.0
        places, distances = (places - middle) / reach, np.ones(self.rows)
        heading = turn.heading.directions(self.values, self.rows)
        heading = heading if turn.mirrored else heading.conj()
        for _ in range(4):
            parts = np.array([heading, -places * heading]) / distances
            weights = closest_weights(
                np.vstack([parts.imag, parts.real]), self.logged, 5, self.ends
            )
            spot = complex(*weights[::2]) / (complex(*weights[1::2]) or 1)
            distances = np.abs(spot - places).clip(0.02)
        spot, slack = middle + reach * spot, reach / 50
        x, y = (roundest(each - slack, each + slack) for each in (spot.real, spot.imag))
        owners = (turn.line.owners[0], ("spot",)) if x or y else turn.line.owners
        return turn._replace(line=turn.line._replace(owners=owners, end=(Number(x), Number(y))))
