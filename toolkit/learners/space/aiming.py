"""Finding what an angle points at: a position, another angle, or a member of a list."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import tau
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...brain.amounts.circle import Circle
from ...brain.picks.scene import Scene
from ...formula.evaluation import evaluate
from ...formula.rounding import roundest, significant
from ...formula.tree import Formula, Number, call, total, weighted
from ...logs.timing import paired_rows
from .directions import Facing, Point
from .lines import Line, arrows, steps
from .pointing import Pointing, Sightings, commonest_turn, fit_pointing
from .steering import Arrows

# A longer log is thinned to about this many sightings.
_SIGHTINGS = 6000
_FINALISTS = 3
# In nats for each row: what a lag must gain, a constant lead, and the longer one by distance.
_LAG_GAIN, _LEAD_GAIN, _FLIGHT_GAIN = 0.02, 0.01, 0.1
# A lead from a late state may only make up for the lateness, unless it fits this much better.
_LATE_LEAD_GAIN = 1.0
_LAG_STEP = 3
# A thing counts as the one that was meant from this chance up.
_SURE = 0.8


class Source(NamedTuple):
    """What an angle may follow: a line's bearing, in axes that may be mirrored, less a heading."""

    line: Line
    mirrored: bool = False
    heading: Facing | None = None


class Lead(NamedTuple):
    """The time by which the aim runs ahead: a constant, or the distance over a shot's speed."""

    velocity: Point
    time: float = 0.0
    shot_speed: float = 0.0


class View:
    """One source's sightings, in the axes of the aim."""

    def __init__(self, scene: Scene, source: Source, most: int = _SIGHTINGS) -> None:
        self.scene, self.source, among = scene, source, source.line.among
        rows = scene.lists[among].rows if among else np.arange(len(scene.log))
        self.stride = 1 + len(rows) // most
        self.kept = np.flatnonzero(rows % self.stride == 0)
        self._rows = rows[self.kept]
        offsets = arrows(scene, among, source.line.sight.offset)
        self.seen = Sightings.of(self._rows, self._framed(offsets))

    def _framed(self, vectors: Arrows) -> Arrows:
        _, mirrored, heading = self.source
        vectors = vectors[self.kept].conj() if mirrored else vectors[self.kept]
        if heading is None:
            return vectors
        angles = evaluate(heading.angle, self.scene.values, len(self.scene.log))[self._rows]
        return np.asarray(vectors * np.exp(-1j * tau / heading.circle * angles))

    def motion(self, point: Point) -> Arrows:
        """A point's steps, with leaps such as a respawn cut down to a usual length."""
        moves = self._framed(steps(self.scene, self.source.line.among, point))
        limit = np.quantile(np.abs(moves), 0.98)
        return np.asarray(moves * np.minimum(1, limit / np.abs(moves).clip(1e-300)))

    def drifts(self) -> list[Arrows]:
        """All that a player may allow for: the thing's motion, the shot's flight and their own."""
        sight = self.source.line.sight
        theirs = self.motion(sight.end)
        return [theirs, theirs * np.abs(self.seen.offsets), self.motion(sight.start)]

    def velocity(self, step: float | None) -> tuple[Point, Arrows] | None:
        """The logged one, or else the change in position. That needs the time of a `step`."""
        sight, among, logged, angle, _ = self.source.line
        if logged:
            return logged, self._framed(arrows(self.scene, among, logged))
        if angle or step is None or not (moves := self.motion(sight.end) / step).any():
            return None
        # The position leaps when another is picked.
        limit = significant(1.2 * np.abs(moves).max(), 2)
        x, y = (call("clamp", call("change", each), -limit, limit) for each in sight.end)
        return (x, y), moves

    def counted(self, aims: Arrows) -> int:
        return int(np.count_nonzero(aims[np.unique(self._rows)])) or 1

    def meant(self, fit: Pointing) -> Ints:
        """The sightings that were clearly aimed at or, if none was, the likeliest of each row."""
        if (fit.shares > _SURE).any():
            return np.flatnonzero(fit.shares > _SURE)
        return self.best_of_each_row(-fit.shares)

    def best_of_each_row(self, costs: Floats) -> Ints:
        order = np.lexsort((costs, self._rows))
        return order[np.unique(self._rows[order], return_index=True)[1]]


def later(aims: Arrows, scene: Scene, lag: int) -> Arrows:
    """Each row's aim from `lag` rows on, or 0 where the episode is over by then."""
    found, (seen, made) = np.zeros_like(aims), paired_rows(scene.log, lag)
    found[seen] = aims[made]
    return found


def best_source(
    scene: Scene, aims: Arrows, lines: Sequence[Line], headings: Sequence[Facing]
) -> tuple[View, float] | None:
    """What the aim follows best, and its gain over a fixed direction, in nats for each row."""
    views = [
        View(scene, Source(*each)) for each in product(lines, (False, True), (None, *headings))
    ]

    def share(view: View) -> float:
        """What each of its rows stands for. A heading must earn its read."""
        return view.stride * (0.9 if view.source.heading else 1)

    views = [each for each in views if len(each.kept)]
    views.sort(key=lambda each: -share(each) * commonest_turn(aims, each.seen)[1])
    gains = [share(x) * fit_pointing(aims, x.seen, x.drifts()).gain for x in views[:_FINALISTS]]
    if not gains:
        return None
    rows = np.arange(len(aims))
    fixed = fit_pointing(aims, Sightings.of(rows, np.ones_like(aims))).gain
    return views[int(np.argmax(gains))], (max(gains) - fixed) / (int(np.count_nonzero(aims)) or 1)


def lag_of(view: View, aims: Arrows, longest: int) -> int:
    """How many rows late the aim follows. It shows best when the player turns to another thing."""
    drifts, lasts = view.drifts(), later(np.ones_like(aims), view.scene, longest)

    @cache
    def gain(lag: int) -> float:
        return fit_pointing(later(aims, view.scene, lag) * lasts, view.seen, drifts).gain

    rough = max(range(0, longest + 1, _LAG_STEP), key=gain)
    best = max(range(max(rough - _LAG_STEP + 1, 0), min(rough + _LAG_STEP, longest + 1)), key=gain)
    return best if gain(best) - gain(0) > _LAG_GAIN * view.counted(aims * lasts) else 0


def best_lead(
    view: View, aims: Arrows, lag: int, step: float | None
) -> tuple[Pointing, Lead | None]:
    """Fit where the player aims once they have settled on a thing.

    A late player may make up for it by aiming ahead of what they saw. An NPC sees the present and
    must not copy that, so the aim is fitted to the present state unless it does trail by `lag`.
    """
    settled = np.zeros(len(aims), dtype=int)
    for each in (0, lag):
        fit = fit_pointing(later(aims, view.scene, each), view.seen, view.drifts())
        # Rows are thinned, so each stands for those up to the next.
        is_on = np.bincount(view.seen.rows, fit.shares, len(aims)) > 0.5
        settled += np.roll(is_on[:: view.stride].repeat(view.stride)[: len(aims)], each)
    aims = aims * (settled == 2)
    tries = []
    for each in sorted({0, lag}):
        late = later(aims, view.scene, each)
        for fit, lead, price in _leads(view, late, step):
            price += _LATE_LEAD_GAIN * bool(each and lead)
            tries.append((fit.gain / view.counted(late) - price, fit, lead))
    return max(tries, key=lambda each: each[0])[1:]


def _leads(
    view: View, aims: Arrows, step: float | None
) -> Iterator[tuple[Pointing, Lead | None, float]]:
    """Each way to lead, with its price. Nobody means to aim behind a thing."""
    yield fit_pointing(aims, view.seen), None, 0.0
    if found := view.velocity(step):
        formulas, velocity = found
        fit = fit_pointing(aims, view.seen, [velocity])
        if fit.leads[0] > 0:
            yield fit, Lead(formulas, time=significant(fit.leads[0], 2)), _LEAD_GAIN
        fit = fit_pointing(aims, view.seen, [velocity * np.abs(view.seen.offsets)])
        if fit.leads[0] > 0:
            yield fit, Lead(formulas, shot_speed=significant(1 / fit.leads[0], 2)), _FLIGHT_GAIN


def written(source: Source, fit: Pointing, ahead: Point | None, circle: Circle) -> Formula:
    """The angle's formula. `ahead` is the lead along each axis."""
    line, mirrored, heading = source
    sight, quarters = line.sight, round(fit.turn / tau * 4)
    if ahead:
        x, y = (total([place, lead]) for place, lead in zip(sight.end, ahead, strict=True))
        sight = sight._replace(end=(x, y))
    if line.angle:
        terms, quarters = [_in_unit(line.angle, circle, -1 if mirrored else 1)], 0
    else:
        terms = [sight.bearing(circle.size, mirrored, quarters % 4)]
    terms += [_in_unit(heading, circle, -1)] if heading else []
    # A person's bias is no part of what they mean.
    rest = circle.turn(0, (fit.turn / tau - quarters / 4) * circle.size)
    slack = 0.3 * fit.wobble / tau * circle.size
    return total([*terms, Number(roundest(rest - slack, rest + slack))])


def _in_unit(facing: Facing, circle: Circle, sign: int) -> Formula:
    return weighted(sign * significant(circle.size / facing.circle, 6), facing.angle)
