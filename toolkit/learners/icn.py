"""The default learner: log-odds formulas from extracted features and fitted curves."""

from ..brain.controls.model import Controls
from ..brain.scores.model import ScoreBrain
from ..errors import OptionError
from ..formula.tree import size
from ..logs.timing import in_clock_units
from ..logs.wording import listed
from .amounts.learner import LearnedAmount, learn_amount
from .choices.learner import LearnedScores, learn_decision
from .choices.lone_line import levelled
from .columns.lookups import cut_short
from .columns.readings import Readings
from .search.clock import STOPPED_EARLY, Clock
from .search.search import DEFAULT_SIZE
from .seeding import seeded
from .training import Learned, TrainingSet

MAX_SIZE = 200


def learn(
    training: TrainingSet,
    *,
    max_size: int | None = None,
    time: float | None = None,
    balance: bool = False,
) -> Learned:
    """Learn a score for each action and a formula for each amount."""
    if max_size is not None and not 0 < max_size <= MAX_SIZE:
        raise OptionError(f"--max-size is {max_size}. Give a size from 1 to {MAX_SIZE}.")
    clock = Clock(time, training.progress)
    readings = Readings(training, max_size)
    found, numbers = {}, {}
    turns = len(training.actions) + len(training.amounts)
    with clock.stopping_on_interrupt():
        for index, decision in enumerate(training.actions):
            clock.start_turn(f"Learning {decision}", index, turns)
            with seeded(training.seed):
                found[decision] = learn_decision(readings, decision, clock, max_size, balance)
        for index, name in enumerate(training.amounts, len(found)):
            clock.start_turn(f"Learning {name}", index, turns)
            with seeded(training.seed):
                numbers[name] = learn_amount(readings, name, clock, max_size)
    amounts = {name: each.formula for name, each in numbers.items()}
    scores = {name: each.formulas for name, each in found.items()}
    every: dict[str, LearnedScores | LearnedAmount] = {**found, **numbers}
    warnings = [warning for each in every.values() for warning in each.warnings]
    stuck = {name: each.stuck for name, each in found.items() if each.stuck}
    warnings += stuck.values()
    blank = [
        n for n, each in scores.items() if n not in stuck and not any(map(size, each.values()))
    ]
    if clock.cut_short:
        warnings.append(STOPPED_EARLY)
    elif blank:
        warnings.append(
            f"Learned next to nothing about {listed(blank)}: no formula beats always taking the "
            "commonest action. Log what the player reacts to, or record more play."
        )
    features = readings.used_features(f for x in (amounts, *scores.values()) for f in x.values())
    notes = [note for each in every.values() for note in each.notes]
    if lists := [name for name in readings.free_lists if name in features]:
        notes.append(f"The size table counts each list as 1, however long: {listed(lists)}.")
    for name, each in every.items():
        formulas = scores[name].values() if name in scores else [amounts[name]]
        warnings += cut_short(name, formulas, each.trade_offs, max_size or DEFAULT_SIZE)
    scores = {name: levelled(each, training, features) for name, each in scores.items()}
    controls = {n: _timed(each.cooldowns, training) for n, each in found.items() if each.cooldowns}
    return Learned(
        ScoreBrain(**training.shared(features), scores=scores, amounts=amounts, controls=controls),
        tuple(notes),
        tuple(warnings),
        {name: each.trade_offs for name, each in every.items()},
        clock.cut_short,
        {name: each.habits for name, each in found.items()},
        next(iter(stuck.values()), "") if len(stuck) + len(blank) == len(every) else "",
    )


def _timed(cooldowns: dict[str, int], training: TrainingSet) -> Controls:
    """By a clock, a cooldown of some rows ends midway between two frames, clear of jitter."""
    step, half = (training.recording.step, 0.5) if training.recording.step else (1, 0)
    return Controls(cooldown={a: in_clock_units(n + half, step) for a, n in cooldowns.items()})
