"""Finding what an angle points at, how late it follows, and how far it leads."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import tau
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...brain.amounts.circle import Circle
from ...brain.picks.scene import Scene
from ...fit.calibration import AIM_LAG_NATS, FLIGHT_NATS, LEAD_NATS
from ...formula.rounding import roundest, significant
from ...formula.tree import Formula, Number, call, total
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

    def formula(self, fit: Pointing, circle: Circle, ahead: Point | None) -> Formula:
        """The angle as it was fitted. `ahead` is the lead along each axis."""
        line, mirrored, heading = self
        if ahead:
            x, y = map(total, zip(line.end, ahead, strict=True))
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
        meant = shares > min(_SURE, 0.9 * shares.max(initial=0))
        slots[people.rows[meant]] = people.slots[meant]
        return slots


class Lead(NamedTuple):
    """The time by which the aim runs ahead: a constant, or the distance over a shot's speed."""

    velocity: Point
    time: float = 0.0
    shot_speed: float = 0.0


class View:
    """The things at a bearing's end on every `stride`-th row, in the axes of the aim."""

    def __init__(self, scene: Scene, bearing: Bearing, most: int = _SIGHTINGS) -> None:
        self.scene, self.bearing, self.line = scene, bearing, bearing.line
        rows = scene.lists[self.line.among].rows if self.line.among else np.arange(len(scene.log))
        self.stride = 1 + len(rows) // most
        self._kept = np.flatnonzero(rows % self.stride == 0)
        self.rows = rows[self._kept]
        offsets = places(scene, self.line.among, self.line.offset)
        self.seen = Sightings.of(self.rows, self._framed(offsets))

    def _framed(self, vectors: Vectors) -> Vectors:
        _, mirrored, heading = self.bearing
        vectors = vectors[self._kept].conj() if mirrored else vectors[self._kept]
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

    def _counted(self, aims: Vectors) -> int:
        return int(np.count_nonzero(aims[np.unique(self.rows)]))

    def lag(self, aims: Vectors) -> int:
        """How many rows late the aim follows. It shows best in a turn to another thing."""
        longest = longest_lag(self.scene.log)
        # Every lag is judged on the same states.
        lasts = _later(np.ones_like(aims), self.scene, longest)

        def cost(lag: int) -> float:
            return -fit_pointing(
                _later(aims, self.scene, lag) * lasts, self.seen, self._drifts
            ).gain

        return best_lag(cost, longest, AIM_LAG_NATS * self._counted(aims * lasts))

    def lead(self, aims: Vectors, lag: int, step: float | None) -> tuple[Pointing, Lead | None]:
        """Fit how far ahead of a moving thing the player aims. Nobody means to aim behind it.

        A late player may make up for it by aiming ahead of what they saw. An NPC sees the present
        and must not copy that, so a lead is fitted with no lag. A plain bearing has the `lag`.
        """
        plain, late = (fit_pointing(_later(aims, self.scene, x), self.seen) for x in (0, lag))
        count = self._counted(aims)
        tries: list[tuple[float, Pointing, Lead | None]] = [(plain.gain, late, None)]
        if found := self._velocity(step):
            formulas, velocity = found
            fit = fit_pointing(aims, self.seen, [velocity])
            if fit.leads[0] > 0:
                lead = Lead(formulas, time=significant(fit.leads[0], 2))
                tries.append((fit.gain - LEAD_NATS * count, fit, lead))
            fit = fit_pointing(aims, self.seen, [velocity * np.abs(self.seen.offsets)])
            if fit.leads[0] > 0:
                lead = Lead(formulas, shot_speed=significant(1 / fit.leads[0], 2))
                tries.append((fit.gain - FLIGHT_NATS * count, fit, lead))
        return max(tries, key=lambda each: each[0])[1:]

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
        return view.stride * (0.9 if view.bearing.heading else 1)

    bearings = map(Bearing._make, product(lines, (False, True), (None, *headings)))
    if not (views := [view for each in bearings if len((view := View(scene, each)).rows)]):
        return None, 0.0
    views.sort(key=lambda each: -weight(each) * commonest_turn(aims, each.seen)[1])
    gains = [weight(each) * each.fit(aims).gain for each in views[:_FINALISTS]]
    fixed = fit_pointing(aims, Sightings.of(np.arange(len(aims)), np.ones_like(aims))).gain
    return views[int(np.argmax(gains))], (max(gains) - fixed) / (int(np.count_nonzero(aims)) or 1)
