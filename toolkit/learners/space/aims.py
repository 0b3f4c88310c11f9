"""The angles among a log's amounts: what each points at, and what that means for the other steps.

An angle is learned as a bearing, plus whatever the ordinary search makes of the rest. Whom the
bearing is of becomes a column of the log, from which a pick is learned like any other.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import tau

import numpy as np

from ...arrays import Floats, run_lengths
from ...brain.amounts.circle import Circle, near
from ...brain.amounts.model import Easing, unwrapped
from ...brain.picks.model import Crowd
from ...brain.picks.scene import Scene
from ...brain.scores.model import ScoreBrain
from ...errors import OptionError, suggest
from ...formula.printing import number_text
from ...formula.rounding import significant
from ...formula.tree import PRIVATE, Formula, Name, Number, call, operands, reads, total, weighted
from ...logs.lists import ABSENT, ListOptions
from ...logs.log import Column
from ...logs.timing import stretches
from ...logs.wording import flag, listed, shown
from ..columns.naming import free_name, vectors_of, words_of
from ..picks.summaries import scene_of
from ..player.lag import longest_lag
from ..robust_regression import closest_weights, standardised, telling
from ..training import Learned, TrainingSet
from .aiming import Source, View, best_lead, best_source, lag_of, later, written
from .circles import NO_ANGLE, echoes, fills, goes_round, possible_circles
from .directions import facings
from .lines import angle_lines, is_fired, lines
from .pointing import around, fit_pointing
from .steering import Arrows

_ROWS, _LABELLED_ROWS = 20_000, 40_000
# In nats for each row: what pointing must gain in a column that goes round, and in any other.
_LIKELY, _PLAIN = 0.15, 0.8
# The share of its error that a rough fit must leave at most, for the rest to be searched.
_LEFT = 0.75
_FEWEST_TARGETS = 100
_NOTHING = Number(0.0)
_STICK_WORDS = {"aim", "look", "face", "facing", "shoot", "shot", "fire", "gun", "right", "r"}


@dataclass(frozen=True)
class Aim:
    """One angle, logged as a column or as the two axes of a stick of this `reach`.

    If its `formula` leaves something to learn, `middle` is where that rest lies.
    """

    columns: tuple[str, ...]
    circle: Circle
    reach: float = 0.0
    source: Source | None = None
    pick: str = ""
    formula: Formula = _NOTHING
    features: Mapping[str, Formula] = field(default_factory=dict)
    middle: float | None = None
    lag: int = 0
    note: str = ""

    def arrows(self, training: TrainingSet) -> Arrows:
        """The logged direction on each row. It is 0 while a stick rests."""
        first, *second = (training.log.column(name).values for name in self.columns)
        if not second:
            return np.asarray(np.exp(1j * tau / self.circle.size * first))
        stick = first + 1j * second[0]
        return np.asarray(np.exp(1j * np.angle(stick)) * (np.abs(stick) > self.reach / 2))

    @property
    def among(self) -> str:
        return self.source.line.among if self.source else ""


@dataclass(frozen=True)
class Aims:
    """`echoes` are inputs that no output may read. `crowd` has the lists, without picks."""

    found: Sequence[Aim] = ()
    echoes: Sequence[str] = ()
    crowd: Crowd = field(default_factory=Crowd)

    @property
    def lag(self) -> int:
        return max((each.lag for each in self.found), default=0)

    def with_targets(
        self, training: TrainingSet, shape: ListOptions
    ) -> tuple[TrainingSet, ListOptions]:
        """Add a column for each pick that the log lacks, as the aim shows it."""
        columns, picks = dict(training.log.columns), dict(shape.picks)
        for aim in (each for each in self.found if each.pick and each.pick not in picks):
            rows = stretches(len(training.log), _LABELLED_ROWS)
            slots = np.full(len(training.log), float(ABSENT))
            sample = replace(training, log=training.log.take(rows))
            slots[rows] = _thinned(_targets(aim, sample, _scene(sample, self.crowd)))
            columns[aim.pick], picks[aim.pick] = Column(aim.pick, "number", slots), aim.among
        log = replace(training.log, columns=columns)
        return replace(training, log=log), shape._replace(picks=picks)

    def without_echoes(self, training: TrainingSet) -> TrainingSet:
        offered = tuple(name for name in training.offered if name not in self.echoes)
        return replace(training, offered=offered) if self.echoes else training

    def shown_in(self, training: TrainingSet) -> TrainingSet:
        """Leave of each angle only what its formula does not explain, if that is worth a search."""
        if not self.found:
            return training
        columns, done = dict(training.log.columns), set[str]()
        for aim in self.found:
            if aim.middle is None or (aim.pick and aim.pick not in training.inputs):
                done |= {*aim.columns}
                continue
            features = {**training.features, **aim.features, PRIVATE: aim.formula}
            values, column = replace(training, features=features).values, columns[aim.columns[0]]
            middle = np.full(len(column.values), aim.middle)
            rest = near(column.values - np.asarray(values[PRIVATE]), middle, aim.circle)
            rest = np.where(np.asarray(values.get(aim.pick, 1)), rest, middle)
            columns[column.name] = replace(column, values=rest)
        amounts = tuple(name for name in training.amounts if name not in done)
        return replace(training, log=replace(training.log, columns=columns), amounts=amounts)

    def added_to(self, learned: Learned) -> Learned:
        """Give a brain its angles."""
        if not self.found:
            return learned
        brain = learned.brain
        assert isinstance(brain, ScoreBrain)
        for aim in self.found:
            brain = _with_aim(brain, aim)
        notes = [each.note for each in self.found]
        if self.echoes:
            notes.append(
                f"Left out, as echoes of the player's own aim: {listed(self.echoes)}. "
                "--keep brings one back."
            )
        names = {name for each in self.found for name in each.columns}
        return replace(
            learned,
            brain=brain,
            notes=(*notes, *learned.notes),
            trade_offs={n: each for n, each in learned.trade_offs.items() if n not in names},
        )


def _with_aim(brain: ScoreBrain, aim: Aim) -> ScoreBrain:
    name, features = aim.columns[0], {**brain.features, **aim.features}
    when = Name(aim.pick) if aim.pick else None
    if aim.reach:
        title = free_name("aim_angle", {*brain.inputs, *features, *aim.columns})
        tests = [when] if when else []
        axes = (weighted(aim.reach, *tests, call(part, Name(title))) for part in ("cos", "sin"))
        return replace(
            brain,
            features={**features, title: aim.formula},
            amounts={**brain.amounts, **dict(zip(aim.columns, axes, strict=True))},
        )

    def turned(amounts: Mapping[str, Formula]) -> Mapping[str, Formula]:
        if name not in amounts:
            return amounts
        rest = operands(unwrapped(amounts[name])[0], "+")
        return {**amounts, name: total([*operands(aim.formula, "+"), *rest])}

    return replace(
        brain,
        features=features,
        amounts={**brain.amounts, name: aim.formula}
        if aim.middle is None
        else turned(brain.amounts),
        modes={n: replace(mode, amounts=turned(mode.amounts)) for n, mode in brain.modes.items()},
        easing={**brain.easing, name: Easing(when=when, circle=aim.circle)},
    )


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
    for stem, axes in vectors_of(
        words_of([n for n in training.amounts if n not in stated])
    ).items():
        if len(axes) == 2 and not _STICK_WORDS.isdisjoint(stem):
            columns = tuple(axes[axis] for axis in sorted(axes))
            lengths = np.hypot(*(log.column(name).values for name in columns))
            pushed = lengths[lengths > lengths.max() / 2]
            paired |= {*columns}
            yield [Aim(columns, Circle.signed("radians"), significant(np.median(pushed), 2))]
    for name in (each for each in training.amounts if each not in paired):
        yield [Aim((name,), x) for x in possible_circles(log.column(name).values, stated.get(name))]


def _scene(training: TrainingSet, crowd: Crowd) -> Scene:
    return scene_of(training, crowd, {n: Name(n) for n in training.offered}, training.log)


def _fitted(
    aim: Aim,
    training: TrainingSet,
    crowd: Crowd,
    is_angle: bool,
    logged: Mapping[str, str],
    taken: Collection[str],
) -> Aim | None:
    """The aim with its formula, or None if it turns out to be no angle."""
    name, aims, scene = aim.columns[0], aim.arrows(training), _scene(training, crowd)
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
    thing = (
        f"one of {shown(line.among)}"
        if pick
        else listed([*dict.fromkeys(reads(total(line.sight.end)))])
    )
    how = " and leads it as it moves" * bool(lead)
    whom = f" No column says which, so the pick {shown(pick)} is inferred from the aim."
    note = f"{what}. It points at {thing}{how}.{whom * bool(pick and pick not in logged)}"
    return replace(aim, note=note + _correction(aim))


def _in_words(name: str, circle: Circle) -> str:
    low, high = (number_text(significant(x, 3)) for x in (circle.low, circle.low + circle.size))
    return f"{shown(name)} is an angle in {circle.unit}, from {low} to {high}"


def _correction(aim: Aim) -> str:
    return f" If it is a plain number, give {flag('--angle', f'{aim.columns[0]}={NO_ANGLE}')}."


def _targets(aim: Aim, training: TrainingSet, scene: Scene) -> Floats:
    """On each row the slot that the aim clearly points at, or else ABSENT."""
    assert aim.source is not None
    view = View(scene, aim.source, most=len(scene.lists[aim.among]) + 1)
    fit = fit_pointing(aim.arrows(training), view.seen, view.drifts())
    slots, meant = np.full(len(training.log), float(ABSENT)), view.meant(fit)
    slots[view.seen.rows[meant]] = scene.lists[aim.among].slots[meant]
    return slots


def _thinned(slots: Floats) -> Floats:
    """Keep one early row of each stretch on one target: later ones only show that it was kept.

    Far shorter stretches than usual are the aim sweeping past somebody.
    """
    known = np.flatnonzero(slots != ABSENT)
    is_first = np.diff(slots[known], prepend=ABSENT) != 0
    firsts, lengths = np.flatnonzero(is_first), run_lengths(is_first)
    kept = known[(firsts + lengths // 4)[lengths >= lengths.mean() / 4]] if len(known) else known
    if len(kept) < _FEWEST_TARGETS:
        kept = known[:: max(1, len(known) // _FEWEST_TARGETS)]
    return np.where(np.isin(np.arange(len(slots)), kept), slots, ABSENT)


def _pick_for(
    aim: Aim, training: TrainingSet, scene: Scene, logged: Mapping[str, str], taken: Collection[str]
) -> str:
    """A logged pick that the aim follows, or else the name for a new one."""
    for name in (each for each, among in logged.items() if among == aim.among):
        slots = _targets(aim, training, scene)
        if (slots == training.log.column(name).values).sum() > 0.7 * (slots != ABSENT).sum():
            return name
    name = "target"
    while any(each.split(".")[0] == name for each in (*taken, *scene.lists)):
        name = f"aim_{name}"
    return name


def _rest(aim: Aim, training: TrainingSet, view: View) -> float | None:
    """Where the rest of an angle lies, if a rough fit shows that the inputs tell some of it."""
    errors = fit_pointing(
        later(aim.arrows(training), view.scene, aim.lag), view.seen, view.drifts()
    ).errors
    order = np.lexsort((np.abs(errors), view.seen.rows))
    rows, firsts = np.unique(view.seen.rows[order], return_index=True)
    middle = _middle(errors[order[firsts]], aim.circle)
    rest = near(
        errors[order[firsts]] / tau * aim.circle.size, np.full(len(rows), middle), aim.circle
    )
    columns = np.array([*standardised(training.values[name] for name in training.offered)])
    if not len(columns) or np.abs(rest).mean() < aim.circle.size / 360:
        return None
    centred = (rest - rest.mean()).astype(np.float32)
    basis = np.vstack([np.ones(len(rows)), *telling(columns[:, rows], centred[None, None])])
    misses = np.abs(rest - closest_weights(basis, rest, 6) @ basis)
    blind = np.abs(rest - np.median(rest))
    return (
        middle
        if min(f(misses) / (f(blind) + 1e-12) for f in (np.mean, np.median)) < _LEFT
        else None
    )


def _middle(angles: Floats, circle: Circle) -> float:
    """The direction opposite to the emptiest one, from which the angles can be told in a line."""
    counts = np.sum([np.roll(around(angles), by) for by in range(-3, 4)], axis=0)
    return float(circle.turn(0, (np.argmin(counts) / len(counts) + 0.5) * circle.size))
