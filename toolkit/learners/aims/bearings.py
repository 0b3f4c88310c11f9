"""Finding what an angle points at, how late it follows, and how far it leads."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from math import tau
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats
from ...brain.amounts.circle import Circle
from ...brain.picks.scene import Scene
from ...fit.calibration import BREVITY
from ...formula.rounding import roundest, significant
from ...formula.tree import Formula, Number, call, reads, size, total
from ...logs.lists import ABSENT
from ...logs.timing import paired_rows
from ..geometry.lines import Heading, Line, Point, Vectors
from ..geometry.scenes import places, steps
from ..player.lag import best_lag, longest_lag
from .mixture import Pointing, Sightings, commonest_turn, fit_pointing

# A longer log is thinned to about this many sightings.
_SIGHTINGS = 6000
_FINALISTS = 3
# A thing counts as the one that was meant from this chance up, if any has it.
_SURE = 0.8


class Bearing(NamedTuple):
    """What an angle may follow: a line's direction, perhaps mirrored, less a heading."""

    line: Line
    mirrored: bool = False
    heading: Heading | None = None

    def formula(self, fit: Pointing, circle: Circle, lead: "Lead | None") -> Formula:
        """The angle as it was fitted."""
        line, mirrored, heading = self
        if lead:
            x, y = map(total, zip(line.end, lead.ahead, strict=True))
            line = line._replace(end=(x, y))
        quarters = 0 if line.heading else round(fit.turn / tau * 4)
        terms = [line.bearing(circle.size, mirrored, quarters)]
        terms += [heading.in_unit(circle.size, -1)] if heading else []
        # A person's bias is no part of what they mean.
        rest = circle.turn(0, (fit.turn / tau - quarters / 4) * circle.size)
        slack = 0.3 * fit.wobble / tau * circle.size
        return total([*terms, Number(roundest(rest - slack, rest + slack))])

    def targets(self, scene: Scene, aims: Vectors) -> Floats:
        """On each row the slot of the line's list that the aim clearly points at, or ABSENT."""
        people = scene.lists[self.line.among]
        view = View(scene, self, most=len(people) + 1)
        shares = view.fit(aims).shares
        slots = np.full(len(aims), float(ABSENT))
        meant = view.kept[shares > min(_SURE, 0.9 * shares.max(initial=0))]
        slots[people.rows[meant]] = people.slots[meant]
        return slots


class Lead(NamedTuple):
    """The `time` by which the aim runs ahead: a constant, or the distance over a shot's speed."""

    velocity: Point
    time: Formula

    @property
    def ahead(self) -> Point:
        x, y = (call("*", self.time, each) for each in self.velocity)
        return x, y


class Reading(NamedTuple):
    """One way to write an angle. `worth` is its gain in nats, less the price of its lead."""

    worth: float
    bearing: Bearing
    fit: Pointing
    lead: Lead | None = None


class View:
    """The things at a bearing's end on every `stride`-th row, in the axes of the aim."""

    def __init__(self, scene: Scene, bearing: Bearing, most: int = _SIGHTINGS) -> None:
        self.scene, self.bearing, self.line = scene, bearing, bearing.line
        rows = scene.lists[self.line.among].rows if self.line.among else np.arange(len(scene.log))
        self.stride = 1 + len(rows) // most
        self.kept = np.flatnonzero((rows % self.stride == 0) & _in_sight(scene, self.line)[rows])
        self.rows = rows[self.kept]
        offsets = places(scene, self.line.among, self.line.offset)
        self.seen = Sightings.of(self.rows, self._framed(offsets))

    def _framed(self, vectors: Vectors) -> Vectors:
        _, mirrored, heading = self.bearing
        vectors = vectors[self.kept].conj() if mirrored else vectors[self.kept]
        if heading is None:
            return vectors
        return vectors / heading.directions(self.scene.values, len(self.scene.log))[self.rows]

    def _motion(self, point: Point) -> Vectors:
        """A point's steps, with leaps such as a respawn cut down to a usual length."""
        moves = self._framed(steps(self.scene, self.line.among, point))
        limit = np.quantile(np.abs(moves), 0.98)
        return np.asarray(moves * np.minimum(1, limit / np.abs(moves).clip(1e-300)))

    @cached_property
    def _drifts(self) -> list[Vectors]:
        theirs = self._motion(self.line.end)
        return [theirs, theirs * np.abs(self.seen.offsets), self._motion(self.line.start)]

    def fit(self, aims: Vectors, lag: int = 0) -> Pointing:
        """Fit the aims of `lag` rows later, with all that a player may allow for: the thing's
        motion, the shot's flight and their own motion."""
        return fit_pointing(_later(aims, self.scene, lag), self.seen, self._drifts)

    def lag(self, aims: Vectors) -> int:
        """How many rows late the aim follows. It shows best in a turn to another thing."""
        longest = longest_lag(self.scene.log)
        # Every lag is judged on the same states.
        lasts = _later(np.ones_like(aims), self.scene, longest)

        def cost(lag: int) -> float:
            return -self.fit(_later(aims, self.scene, lag) * lasts).gain

        return best_lag(cost, longest)

    def readings(self, aims: Vectors, lag: int, step: float | None) -> Iterator[Reading]:
        """Fit the plain bearing, and each kind of lead. Nobody means to aim behind a thing.

        A late player may make up for it by aiming ahead of what they saw. An NPC sees the present
        and must not copy that, so a lead is fitted with no lag. A plain bearing has the `lag`.
        """
        plain, late = (fit_pointing(_later(aims, self.scene, x), self.seen) for x in (0, lag))
        yield Reading(plain.gain, self.bearing, late)
        if not (found := self._velocity(step)):
            return
        formulas, velocity = found
        for is_flight in False, True:
            fit = fit_pointing(aims, self.seen, [velocity * np.abs(self.seen.offsets) ** is_flight])
            if fit.leads[0] > 0:
                flight = call("/", self.line.distance, significant(1 / fit.leads[0], 2))
                lead = Lead(formulas, flight if is_flight else Number(significant(fit.leads[0], 2)))
                price = BREVITY * size(total(lead.ahead)) * abs(fit.gain)
                yield Reading(fit.gain - price, self.bearing, fit, lead)

    def _velocity(self, step: float | None) -> tuple[Point, Vectors] | None:
        """The logged one, or else the change in position. That needs the time of a `step`."""
        line = self.line
        if line.velocity:
            return line.velocity, self._framed(places(self.scene, line.among, line.velocity))
        if line.heading or step is None or not (moves := self._drifts[0] / step).any():
            return None
        # The position leaps when another is picked.
        limit = significant(1.2 * np.abs(moves).max(), 2)
        x, y = (call("clamp", call("change", each), -limit, limit) for each in line.end)
        return (x, y), moves


def _in_sight(scene: Scene, line: Line) -> Bools:
    """The rows on which the log has no gap in a line's coordinates."""
    names = (name for name in reads(total(line.offset)) if name in scene.log.columns)
    gaps = [np.isnan(scene.log.column(name).values) for name in names]
    return np.asarray(~np.any([np.zeros(len(scene.log), dtype=bool), *gaps], axis=0))


def _later(aims: Vectors, scene: Scene, lag: int) -> Vectors:
    """Each row's aim from `lag` rows on, or 0 where the episode is over by then."""
    found, (seen, made) = np.zeros_like(aims), paired_rows(scene.log, lag)
    found[seen] = aims[made]
    return found


def best_view(
    scene: Scene, aims: Vectors, lines: Sequence[Line], headings: Sequence[Heading]
) -> tuple[View | None, float]:
    """What the aim follows best, and its gain over a fixed direction, in nats for each row."""

    def weight(view: View) -> float:
        """What each of its rows stands for. A heading must earn its read."""
        return view.stride * (1 - BREVITY if view.bearing.heading else 1)

    bearings = map(Bearing._make, product(lines, (False, True), (None, *headings)))
    if not (views := [view for each in bearings if len((view := View(scene, each)).rows)]):
        return None, 0.0
    views.sort(key=lambda each: -weight(each) * commonest_turn(aims, each.seen)[1])
    gains = [weight(each) * each.fit(aims).gain for each in views[:_FINALISTS]]
    best = views[int(np.argmax(gains))]
    # With nothing in sight, the aim may do anything.
    rows = np.unique(best.rows)
    fixed = fit_pointing(aims, Sightings.of(rows, np.ones_like(aims[rows]))).gain
    return best, (max(gains) - best.stride * fixed) / (int(np.count_nonzero(aims)) or 1)
