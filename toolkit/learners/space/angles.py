"""Features for "how far must I turn to face that".

Names cannot tell which way a game's axes point, or degrees from radians, but play can: under the
right reading, the rows of one action bunch around one turn.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, product
from math import tau
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...brain.inputs import Input
from ...formula.evaluation import evaluate, take
from ...formula.tree import call, reads
from ...logs.timing import stretches
from ..columns.naming import Proposal, title
from ..training import TrainingSet
from .directions import Facing, Point, Sight, facings, own_place, places_in, sights
from .steering import Arrows, Wheel

_ROWS = 8_000
_MOST_TURNS = 4
_MOST_ACTIONS = 24
# How much tighter than its two ends a turn must bunch, in nats for each row and in all.
_LEAST_GAIN, _LEAST_EVIDENCE = 0.02, 30.0
# Of an amount's error, the share that another way to steer may leave, at first sight and at last.
_PROMISING, _BETTER = 0.85, 0.6
_WAYS = ("turn_to", "turn_around", "turn_away_from", "turn_around")


class _Match(NamedTuple):
    gain: float
    facing: Facing
    goal: Sight | Facing
    mirrored: bool = False
    # The quarter turns from facing the goal.
    aside: int = 0


def turns(training: TrainingSet, numbers: Mapping[str, Input]) -> Iterator[Proposal]:
    """The turns that say most about the player's choices, one for each thing to face."""
    if not (faced := facings(numbers)):
        return
    play = _Play(training, numbers)
    headings = [play.arrows(each) for each in faced]
    matches = []
    for sight in sights(play.places):
        line = _unit(play.position(sight.end) - play.position(sight.start))
        for (facing, heading), mirrored in product(
            zip(faced, headings, strict=True), (False, True)
        ):
            # A vector shares the axes of the positions.
            if not facing.plane or (facing.plane == sight.plane and not mirrored):
                gain = play.gain(heading, line.conj() if mirrored else line)
                matches.append(_Match(gain, facing, sight, mirrored))
    for (first, one), (second, other) in combinations(zip(faced, headings, strict=True), 2):
        # Two columns that merely range like angles may as well be hit points.
        is_angle = first.is_named or second.is_named
        if is_angle and first.circle == second.circle and not (first.plane or second.plane):
            matches.append(_Match(play.gain(one, other), first, second))

    least = max(_LEAST_GAIN * play.rows, _LEAST_EVIDENCE)
    best: dict[object, _Match] = {}
    for match in sorted(matches, key=lambda each: -each.gain):
        goal = match.goal.owners[1] if isinstance(match.goal, Sight) else match.goal.words
        if match.gain > least and len(best) < _MOST_TURNS:
            best.setdefault((match.facing.words, goal), match)
    found = list(best.values())
    for name in training.amounts:
        found += _steered(play, Wheel(play.log.column(name).values), faced, found)
    yield from (_proposal(play, match) for match in dict.fromkeys(found))


def _steered(
    play: "_Play", wheel: Wheel, faced: Sequence[Facing], found: Sequence[_Match]
) -> list[_Match]:
    """A turn that an amount follows far better than any of those found, if there is one."""

    def error(match: _Match) -> float:
        return wheel.error(play.angles(match)[wheel.rows])

    def best_way(match: _Match) -> _Match:
        return min((match._replace(aside=each) for each in (0, 2, 1, 3)), key=error)

    bar = min([wheel.blind, *map(error, found)])
    tries = [best_way(each) for each in found if isinstance(each.goal, Sight)]
    if bar < 0.25 * wheel.blind or (tries and min(map(error, tries)) < _BETTER * bar):
        return [each for each in sorted(tries, key=error)[:1] if error(each) < _BETTER * bar]
    # Only someone who turns all the way round can be heading for a spot.
    roaming = [x for x in faced if (x.is_named or x.plane) and abs(play.arrows(x).mean()) < 0.8]
    for facing, mirrored in product(roaming[:2], (False, True)):
        if not (sight := own_place(play.places, facing)) or (facing.plane and mirrored):
            continue
        places, heading = play.position(sight.start)[wheel.rows], play.arrows(facing)[wheel.rows]
        turn_to = partial(_turn_to, places, heading, mirrored)
        spot = wheel.rough_spot(places, turn_to)
        errors = [wheel.error(turn_to(spot) * 1j**quarters) for quarters in range(4)]
        if min(errors) < _PROMISING * bar:
            turn_to = partial(_turn_to, places, heading / 1j ** np.argmin(errors), mirrored)
            sight = sight.to(wheel.fine_spot(spot, places, turn_to))
            if error(match := best_way(_Match(0.0, facing, sight, mirrored))) < _BETTER * bar:
                return [match]
    return []


def _turn_to(places: Arrows, heading: Arrows, mirrored: bool, spot: complex) -> Arrows:
    return _unit((spot - places).conj() if mirrored else spot - places) / heading


def _proposal(play: "_Play", match: _Match) -> Proposal:
    _, facing, goal, mirrored, aside = match
    if isinstance(goal, Sight):
        goal, quarters = play.axes(facing, goal, mirrored)
        target, angle = goal.owners[1], goal.bearing(facing.circle, mirrored, quarters + aside)
    else:
        target, angle = goal.words, goal.angle
    turn = call("turn_rad" if facing.circle == tau else "turn_deg", facing.angle, angle)
    way, target = _WAYS[aside], target or ("target",)
    return title(way, target), title("turn_from", facing.words, way[5:], target), turn


def _unit(vectors: Arrows) -> Arrows:
    return np.asarray(vectors / np.abs(vectors).clip(1e-300))


class _Play:
    """A sample of the training rows. `marks` has a row for each action, true where it is taken."""

    def __init__(self, training: TrainingSet, numbers: Mapping[str, Input]) -> None:
        rows = stretches(len(training.log), _ROWS)
        self.log = log = training.log.take(rows)
        self.rows, self.starts = len(rows), log.starts
        self.values = take({name: training.values[name] for name in numbers}, rows)
        self.places = places_in(training, numbers)
        chosen = [
            log.column(name).as_choice().values for name in (*training.actions, *training.amounts)
        ]
        marks = [each == code for each in chosen for code in np.unique(each)]
        self.marks = np.array(sorted(marks, key=np.sum)[-_MOST_ACTIONS:], dtype=float)
        self.counts = self.marks.sum(axis=1)

    def position(self, point: Point) -> Arrows:
        x, y = (evaluate(each, self.values, self.rows) for each in point)
        return np.asarray(x + 1j * y)

    def arrows(self, facing: Facing) -> Arrows:
        angles = evaluate(facing.angle, self.values, self.rows)
        return np.asarray(np.exp(1j * tau / facing.circle * angles))

    def angles(self, match: _Match) -> Arrows:
        turn = evaluate(_proposal(self, match)[2], self.values, self.rows)
        return np.asarray(np.exp(1j * tau / match.facing.circle * turn))

    def _means(self, arrows: Arrows) -> Arrows:
        return np.asarray(
            (self.marks @ arrows.real + 1j * (self.marks @ arrows.imag)) / self.counts
        )

    def _gains(self, heading: Arrows, line: Arrows) -> Floats:
        turn, *ends = (
            1.001 - np.abs(self._means(each)) ** 2 for each in (line / heading, heading, line)
        )
        return np.asarray(self.counts * np.log(np.minimum(*ends) / turn).clip(0))

    def gain(self, heading: Arrows, line: Arrows) -> float:
        """How much more tightly each action's turns bunch than the two directions do alone."""
        return float(self._gains(heading, line).sum())

    def axes(self, facing: Facing, sight: Sight, mirrored: bool) -> tuple[Sight, int]:
        """The sight from whoever faces, and the quarter turns that make 0 mean straight ahead."""
        heading = self.arrows(facing)

        def seen(vectors: Arrows) -> Arrows:
            return _unit(vectors.conj() if mirrored else vectors)

        # Whoever keeps moving along the heading owns it, and shows which way is ahead.
        for each in (sight, sight.backwards):
            steps = np.diff(self.position(each.start)) * ~self.starts[1:]
            if any(map(reads, each.start)) and np.count_nonzero(steps) > 50:
                ahead = (seen(steps) / heading[1:])[steps != 0].mean()
                if abs(ahead) > 0.8:
                    return each, round(-np.angle(ahead) / tau * 4) % 4
        if {*sight.owners[1]} & {*facing.words} - {*sight.owners[0]}:
            sight = sight.backwards
        line = seen(self.position(sight.end) - self.position(sight.start))
        turn = line / heading
        sideways = not facing.plane and self._explained(1j * turn) > self._explained(turn)
        bunch = self._gains(heading, line) @ self._means(turn * 1j**sideways)
        return sight, sideways + 2 * bool(bunch.real < 0)

    def _explained(self, turn: Arrows) -> float:
        """How well the side and the size of a turn tell the actions apart."""
        angle = np.angle(turn)
        size, side = np.abs(angle), np.sign(angle)
        terms = np.array([np.ones(self.rows), side, angle, size, np.sqrt(size)]).T
        weights = np.linalg.lstsq(terms, self.marks.T)[0]
        return -float(np.square(terms @ weights - self.marks.T).sum())
