"""Finding the angles among a log's amounts, and writing what each points at."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from math import tau

import numpy as np

from ...arrays import Floats
from ...brain.amounts.circle import Circle
from ...brain.picks.model import Crowd
from ...brain.picks.scene import Scene
from ...errors import OptionError, suggest
from ...formula.printing import number_text
from ...formula.rounding import significant
from ...formula.tree import Formula, Name, Number, call, reads, total
from ...logs.lists import ABSENT
from ...logs.names import vectors_of, words_of
from ...logs.timing import stretches
from ...logs.wording import flag, listed, shown
from ..columns.naming import free_name
from ..player.lag import longest_lag
from ..robust_regression import closest_weights, standardised, telling
from ..training import TrainingSet
from .aiming import View, best_lead, best_source, lag_of, later, written
from .aims import Aim, Aims, targets, whole_scene
from .circles import NO_ANGLE, echoes, fills, goes_round, possible_circles
from .directions import facings
from .lines import angle_lines, is_fired, lines
from .pointing import around, fit_pointing

_ROWS = 20_000
# In nats for each row: what pointing must gain in a column that goes round, and in any other.
_LIKELY, _PLAIN = 0.15, 0.8
# The share of its error that a rough fit must leave at most, for the rest to be searched.
_LEFT = 0.75
# The share of the aim's targets that a logged pick must name, to be what is aimed at.
_SAME_PICK = 0.7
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
    found = Aims(crowd=crowd)
    for ways in _readings(sample, stated):
        for aim in ways:
            echoing = [n for n in echoes(sample, aim.arrows(sample)) if n not in keep]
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


def _readings(training: TrainingSet, stated: Mapping[str, str]) -> Iterator[list[Aim]]:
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
    name, aims, scene = aim.columns[0], aim.arrows(training), whole_scene(training, crowd)
    candidates = [x for x in lines(training, crowd) if not (x.among and is_fired(scene, x))]
    headings = []
    # A steering wheel follows a heading too, but does not go all the way round.
    if is_angle or (not aim.reach and fills(training.log.column(name).values, aim.circle)):
        candidates += angle_lines(training, crowd)
        numbers = {n: x for n, x in training.offered_inputs.items() if x.kind == "number"}
        headings = [x for x in facings(numbers) if x.is_named and not x.plane][:2]
    view, gain = best_source(scene, aims, candidates, headings) or (None, 0.0)
    what = f"{listed(aim.columns)} are one stick" if aim.reach else _in_words(name, aim.circle)
    if view is None or gain < (_LIKELY if is_angle else _PLAIN):
        middle = _middle(np.angle(aims), aim.circle)
        return replace(aim, middle=middle, note=f"{what}.{_correction(aim)}") if is_angle else None

    is_timed = training.is_in_time_order
    lag = lag_of(view, aims, longest_lag(training.log)) if is_timed else 0
    step = (training.recording.step or 1.0) if is_timed and not training.stateless else None
    fit, lead = best_lead(view, aims, lag, step)
    aim, line = replace(aim, source=view.source, lag=lag), view.source.line
    pick = _pick_for(aim, training, scene, logged, taken) if line.among else ""
    features, ahead = {}, None
    if lead:
        time: Formula = Number(lead.time)
        if lead.shot_speed:
            time = Name(free_name("flight_time", taken))
            features[time.name] = line.of_pick(pick, call("/", line.distance, lead.shot_speed))
        ahead = call("*", time, lead.velocity[0]), call("*", time, lead.velocity[1])
    aim = replace(
        aim,
        pick=pick,
        formula=line.of_pick(pick, written(view.source, fit, ahead, aim.circle)),
        features=features,
        middle=None if aim.reach else _rest(aim, training, view),
    )
    place = [*dict.fromkeys(reads(total(line.sight.end)))]
    thing = f"one of {shown(line.among)}" if pick else listed(place) if place else "a fixed spot"
    how = " and leads it as it moves" * bool(lead)
    whom = f" No column says which, so the pick {shown(pick)} is inferred from the aim."
    note = f"{what}. It points at {thing}{how}.{whom * bool(pick and pick not in logged)}"
    return replace(aim, note=note + _correction(aim))


def _in_words(name: str, circle: Circle) -> str:
    low, high = (number_text(significant(x, 3)) for x in (circle.low, circle.low + circle.size))
    return f"{shown(name)} is an angle in {circle.unit}, from {low} to {high}"


def _correction(aim: Aim) -> str:
    return f" If it is a plain number, give {flag('--angle', f'{aim.columns[0]}={NO_ANGLE}')}."


def _pick_for(
    aim: Aim, training: TrainingSet, scene: Scene, logged: Mapping[str, str], taken: Collection[str]
) -> str:
    """A logged pick that the aim follows, or else the name for a new one."""
    for name in (each for each, among in logged.items() if among == aim.among):
        slots = targets(aim, training, scene)
        if (slots == training.log.column(name).values).sum() > _SAME_PICK * (slots != ABSENT).sum():
            return name
    name = "target"
    while any(each.split(".")[0] == name for each in (*taken, *scene.lists)):
        name = f"aim_{name}"
    return name


def _rest(aim: Aim, training: TrainingSet, view: View) -> float | None:
    """Where the rest of an angle lies, if a rough fit shows that the inputs tell some of it."""
    aims = later(aim.arrows(training), view.scene, aim.lag)
    errors = fit_pointing(aims, view.seen, view.drifts()).errors
    closest = view.best_of_each_row(np.abs(errors))
    rows, middle = view.seen.rows[closest], _middle(errors[closest], aim.circle)
    rest = middle + aim.circle.turn(middle, errors[closest] / tau * aim.circle.size)
    columns = np.array([*standardised(training.values[name] for name in training.offered)])
    if not len(columns) or np.abs(rest).mean() < aim.circle.size / 360:
        return None
    centred = (rest - rest.mean()).astype(np.float32)
    basis = np.vstack([np.ones(len(rows)), *telling(columns[:, rows], centred[None, None])])
    misses = np.abs(rest - closest_weights(basis, rest, 6) @ basis)
    blind = np.abs(rest - np.median(rest))
    is_told = any(typical(misses) < _LEFT * typical(blind) for typical in (np.mean, np.median))
    return middle if is_told else None


def _middle(angles: Floats, circle: Circle) -> float:
    """The direction opposite to the emptiest one, from which the angles can be told in a line."""
    counts = np.sum([np.roll(around(angles), by) for by in range(-3, 4)], axis=0)
    return float(circle.turn(0, (np.argmin(counts) / len(counts) + 0.5) * circle.size))
