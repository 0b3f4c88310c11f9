"""The angles among a log's amounts: what each points at, and what that means for the other steps.

An angle is learned as a bearing, plus whatever the ordinary search makes of the rest. Whom the
bearing is of becomes a column of the log, from which a pick is learned like any other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import tau

import numpy as np

from ...arrays import Floats, run_lengths
from ...brain.amounts.circle import Circle, near
from ...brain.amounts.model import Easing
from ...brain.picks.model import Crowd
from ...brain.scores.model import ScoreBrain
from ...formula.bounds import bounds
from ...formula.tree import PRIVATE, Call, Formula, Name, Number, call, operands, total, weighted
from ...logs.lists import ABSENT, ListOptions
from ...logs.log import Column
from ...logs.timing import stretches
from ...logs.wording import listed
from ..columns.naming import free_name
from ..geometry.lines import Vectors
from ..geometry.scenes import scene_of
from ..training import Learned, TrainingSet
from .bearings import Bearing

_LABELLED_ROWS, _FEWEST_TARGETS = 40_000, 100
_NOTHING = Number(0.0)
_WHEN = f"{PRIVATE}when"


@dataclass(frozen=True)
class Aim:
    """One angle, logged as a column or as the two axes of a stick of this `reach`.

    If its `formula` leaves something to learn, `middle` is where that rest lies. `when` tells
    whether there is anything to point at.
    """

    columns: tuple[str, ...]
    circle: Circle
    reach: float = 0.0
    bearing: Bearing | None = None
    pick: str = ""
    when: Formula | None = None
    formula: Formula = _NOTHING
    features: Mapping[str, Formula] = field(default_factory=dict)
    middle: float | None = None
    lag: int = 0
    note: str = ""

    def directions(self, training: TrainingSet) -> Vectors:
        """The logged direction on each row. It is 0 while a stick rests."""
        first, *second = (training.log.column(name).values for name in self.columns)
        if not second:
            return np.asarray(np.exp(1j * tau / self.circle.size * first))
        stick = first + 1j * second[0]
        return np.asarray(np.exp(1j * np.angle(stick)) * (np.abs(stick) > self.reach / 2))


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
            assert aim.bearing is not None
            rows = stretches(len(training.log), _LABELLED_ROWS)
            slots = np.full(len(training.log), float(ABSENT))
            sample = replace(training, log=training.log.take(rows))
            scene = scene_of(sample, self.crowd)
            slots[rows] = _thinned(aim.bearing.targets(scene, aim.directions(sample)))
            columns[aim.pick] = Column(aim.pick, "number", slots)
            picks[aim.pick] = aim.bearing.line.among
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
            own = {PRIVATE: aim.formula, _WHEN: aim.when or Number(1.0)}
            values = replace(training, features={**training.features, **aim.features, **own}).values
            column, middle = columns[aim.columns[0]], np.full(len(training.log), aim.middle)
            rest = near(column.values - np.asarray(values[PRIVATE]), middle, aim.circle)
            rest = np.where(np.asarray(values[_WHEN]), rest, middle)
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
    if aim.reach:
        title = free_name("aim_angle", {*brain.inputs, *features, *aim.columns})
        tests = [aim.when] if aim.when else []
        axes = (weighted(aim.reach, *tests, call(part, Name(title))) for part in ("cos", "sin"))
        return replace(
            brain,
            features={**features, title: aim.formula},
            amounts={**brain.amounts, **dict(zip(aim.columns, axes, strict=True))},
        )

    def turned(amounts: Mapping[str, Formula]) -> Mapping[str, Formula]:
        if name not in amounts:
            return amounts
        rest = operands(_unclamped(amounts[name], brain), "+")
        return {**amounts, name: total([*operands(aim.formula, "+"), *rest])}

    whole = {name: aim.formula} if aim.middle is None else {}
    return replace(
        brain,
        features=features,
        amounts={**turned(brain.amounts), **whole},
        modes={n: replace(mode, amounts=turned(mode.amounts)) for n, mode in brain.modes.items()},
        easing={**brain.easing, name: Easing(when=aim.when, circle=aim.circle)},
    )


def _unclamped(rest: Formula, brain: ScoreBrain) -> Formula:
    """Without the ends of travel that any amount is given, unless it leans on them."""
    match rest:
        case Call("clamp", (inner, Number(low), Number(high))):
            least, most = bounds(inner, {n: (x.min, x.max) for n, x in brain.inputs.items()})
            if max(low - least, most - high) < (high - low) / 50:
                return inner
    return rest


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
