"""Finding the angles among a log's amounts, and writing what each points at."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from math import tau

import numpy as np

from ...arrays import Floats
from ...brain.amounts.circle import Circle
from ...brain.picks.model import Crowd
from ...brain.survey import gap_tests
from ...errors import OptionError, suggest
from ...fit.calibration import ANGLE_NATS, ANY_AMOUNT_NATS, REST_ERROR, SAME_PICK
from ...formula.printing import number_text
from ...formula.rounding import significant
from ...formula.tree import Formula, Name, Number, reads, total
from ...logs.lists import ABSENT
from ...logs.names import vectors_of, words_of
from ...logs.request import matching
from ...logs.timing import stretches
from ...logs.wording import flag, listed, shown
from ..columns.naming import free_name
from ..conditions import denied
from ..geometry.lines import Vectors, headings
from ..geometry.scenes import is_fired, lines_from_here, other_way, scene_of
from ..robust_regression import closest_weights, standardised, telling
from ..training import TrainingSet
from .angles import NO_ANGLE, echoes, fills, goes_round, possible_circles
from .bearings import Reading, View, best_view
from .mixture import around
from .model import Aim, Aims

_ROWS = 20_000
_STICK_WORDS = {"aim", "look", "face", "facing", "shoot", "shot", "fire", "gun", "right", "r"}


def find_aims(
    training: TrainingSet,
    crowd: Crowd,
    logged: Mapping[str, str],
    stated: Mapping[str, str],
    keep: Collection[str],
) -> Aims:
    """`training` has no lag. `logged` has the list of each logged pick, `stated` the --angles."""
    for name in (each for each in stated if each not in training.amounts):
        raise OptionError(f"--angle {name}: it is no action. {suggest(name, training.amounts)}")
    sample = replace(training, log=training.log.take(stretches(len(training.log), _ROWS)))
    kept = {name for each in keep for name in matching(each, training.log.columns)}
    found = Aims(crowd=crowd)
    for ways in _possible_aims(sample, stated):
        for aim in ways:
            echoing = [n for n in echoes(sample, aim.directions(sample)) if n not in kept]
            wider = replace(found, echoes=[*dict.fromkeys([*found.echoes, *echoing])])
            name = aim.columns[0]
            is_angle = not aim.reach and (
                name in stated
                or goes_round(name, sample.log.column(name).values, sample.log.starts, aim.circle)
            )
            taken = {*sample.taken_names, *(n for x in found.found for n in (x.pick, *x.features))}
            if fitted := _fitted(aim, wider.without_echoes(sample), crowd, is_angle, logged, taken):
                found = replace(wider, found=[*found.found, fitted])
                break
    return found


def _possible_aims(training: TrainingSet, stated: Mapping[str, str]) -> Iterator[list[Aim]]:
    """For each column or stick, the ways in which it could be an angle."""
    log, paired = training.log, set[str]()
    unstated = [name for name in training.amounts if name not in stated]
    for stem, axes in vectors_of(words_of(unstated)).items():
        if len(axes) == 2 and not _STICK_WORDS.isdisjoint(stem):
            columns = tuple(axes[axis] for axis in sorted(axes))
            lengths = np.hypot(*(log.column(name).values for name in columns))
            pushed = lengths[lengths > lengths.max() / 2]
            paired |= {*columns}
            yield [Aim(columns, Circle.signed("radians"), significant(np.median(pushed), 2))]
    for name in (each for each in training.amounts if each not in paired):
        yield [Aim((name,), x) for x in possible_circles(log.column(name).values, stated.get(name))]


def _fitted(
    aim: Aim,
    training: TrainingSet,
    crowd: Crowd,
    is_angle: bool,
    logged: Mapping[str, str],
    taken: Collection[str],
) -> Aim | None:
    """The aim with its formula, or None if it turns out to be no angle."""
    name, aims, scene = aim.columns[0], aim.directions(training), scene_of(training, crowd)
    lines = [x for x in lines_from_here(training, crowd) if not (x.among and is_fired(scene, x))]
    own = []
    # A steering wheel follows a heading too, but does not go all the way round.
    if is_angle or (not aim.reach and fills(training.log.column(name).values, aim.circle)):
        for among, inputs in {"": training.offered_inputs, **crowd.lists}.items():
            lines += [each.line(among) for each in headings(inputs)]
        own = [x for x in headings(training.offered_inputs) if x.is_named and not x.plane][:2]
    view, gain = best_view(scene, aims, lines, own)
    what = f"{listed(aim.columns)} are one stick" if aim.reach else _in_words(name, aim.circle)
    correction = f"If it is a plain number, give {flag('--angle', f'{name}={NO_ANGLE}')}."
    if view is None or gain < (ANGLE_NATS if is_angle else ANY_AMOUNT_NATS):
        middle = _middle(np.angle(aims), aim.circle)
        return replace(aim, middle=middle, note=f"{what}. {correction}") if is_angle else None

    lag = view.lag(aims) if training.is_in_time_order else 0
    _, bearing, fit, lead = _best_reading(training, view, aims, lag)
    line, features = bearing.line, {}
    pick = _pick_for(view, aims, logged, taken) if line.among else ""
    if lead and not isinstance(lead.time, Number):
        features[title := free_name("flight_time", taken)] = line.of_pick(pick, lead.time)
        lead = lead._replace(time=Name(title))
    place = [*dict.fromkeys(reads(total(line.end)))]
    thing = f"one of {shown(line.among)}" if pick else listed(place) if place else "a fixed spot"
    note = f"{what}. It points at {thing}{' and leads it as it moves' if lead else ''}."
    if pick and pick not in logged:
        note += f" No column says which, so the pick {shown(pick)} is inferred from the aim."
    return replace(
        aim,
        bearing=bearing,
        pick=pick,
        when=Name(pick) if pick else _is_there(training, place),
        formula=line.of_pick(pick, bearing.formula(fit, aim.circle, lead)),
        features=features,
        middle=None if aim.reach else _rest(training, view, view.fit(aims, lag).errors, aim.circle),
        lag=lag,
        note=f"{note} {correction}",
    )


def _best_reading(training: TrainingSet, view: View, aims: Vectors, lag: int) -> Reading:
    """Choose the lead, and which end of the line is the character's if names do not tell.

    Without a lead both ends fit alike, so up to a nat goes to the one that needs no half turn.
    """
    is_timed = training.is_in_time_order and not training.stateless
    step = (training.recording.step or 1.0) if is_timed else None
    views = [view]
    if back := other_way(training, view.line):
        views.append(View(view.scene, view.bearing._replace(line=back)))
    readings = (each for view in views for each in view.readings(aims, lag, step))
    return max(readings, key=lambda each: each.worth + np.cos(each.fit.turn))


def _is_there(training: TrainingSet, place: Sequence[str]) -> Formula | None:
    """A test for a thing whose coordinates have gaps."""
    gaps = gap_tests([training.inputs[name] for name in place], ())
    return next((denied(Name(name)) for name in gaps if name in training.features), None)


def _in_words(name: str, circle: Circle) -> str:
    low, high = (number_text(significant(x, 3)) for x in (circle.low, circle.low + circle.size))
    return f"{shown(name)} is an angle in {circle.unit}, from {low} to {high}"


def _pick_for(view: View, aims: Vectors, logged: Mapping[str, str], taken: Collection[str]) -> str:
    """A logged pick that the aim follows, or else the name for a new one."""
    scene = view.scene
    for name in (each for each, among in logged.items() if among == view.line.among):
        slots = view.bearing.targets(scene, aims)
        if (slots == scene.log.column(name).values).sum() > SAME_PICK * (slots != ABSENT).sum():
            return name
    name = "target"
    while any(each.split(".")[0] == name for each in (*taken, *scene.lists)):
        name = f"aim_{name}"
    return name


def _rest(training: TrainingSet, view: View, errors: Floats, circle: Circle) -> float | None:
    """Where the rest of an angle lies, if a rough fit shows that the inputs tell some of it."""
    order = np.lexsort((np.abs(errors), view.rows))
    rows, closest = np.unique(view.rows[order], return_index=True)
    errors = errors[order[closest]]
    middle = _middle(errors, circle)
    rest = middle + circle.turn(middle, errors / tau * circle.size)
    columns = np.array([*standardised(training.values[name] for name in training.offered)])
    if not len(columns) or np.abs(rest).mean() < circle.size / 360:
        return None
    centred = (rest - rest.mean()).astype(np.float32)
    basis = np.vstack([np.ones(len(rows)), *telling(columns[:, rows], centred[None, None])])
    misses = np.abs(rest - closest_weights(basis, rest, 6) @ basis)
    blind = np.abs(rest - np.median(rest))
    is_told = any(typical(misses) < REST_ERROR * typical(blind) for typical in (np.mean, np.median))
    return middle if is_told else None


def _middle(angles: Floats, circle: Circle) -> float:
    """The direction opposite to the emptiest one, from which the angles can be told in a line."""
    counts = np.sum([np.roll(around(angles), by) for by in range(-3, 4)], axis=0)
    return float(circle.turn(0, (np.argmin(counts) / len(counts) + 0.5) * circle.size))
