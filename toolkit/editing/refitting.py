"""The designer writes the formulas, and the logs tune their numbers."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from ..analysis.accuracy import Score, score
from ..analysis.cautions import settled, unknown_actions
from ..arrays import Bools, Ints
from ..brain.amount import unwrapped
from ..brain.definitions import reached
from ..brain.log_reading import read_play
from ..brain.model import Brain
from ..brain.scores import ScoreBrain
from ..brain.source import Key
from ..errors import NpcsmithError, OptionError, suggest
from ..fit.choices import Choices
from ..fit.dials import Panel
from ..fit.gauging import Gauge
from ..fit.objective import Fit
from ..fit.tuning import tune
from ..formula.evaluation import take
from ..formula.timers import as_names
from ..formula.tree import Formula, reads
from ..learners.lesson import Progress, quietly
from ..logs.actions import amounts_in
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.sources import Paths
from ..logs.wording import listed
from .repicking import repicked
from .retiming import retimed
from .switched_off import switched_on
from .text_edits import spliced, with_numbers, without_zeros, written

MAX_NUMBERS = 400
# More rows than this hardly move a rounded number. Accuracy is still measured on all of them.
_TUNING_ROWS = 30_000


@dataclass(frozen=True)
class Refitted:
    brain: ScoreBrain
    before: Score
    after: Score
    warnings: tuple[str, ...]


def refit(brain: Brain, logs: Paths, *, pin: str | Sequence[str] = (), grow: int = 0) -> Brain:
    """The brain with its numbers tuned to the logs, or as it was if that matches no more rows.

    Whatever stands in `pin(...)` and the actions and features named in `pin` stay as written, as
    do comments and order. `grow` lets new terms add that much to each decision's size.
    """
    result = run(brain, logs, [pin] if isinstance(pin, str) else pin, grow)
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=2)
    return result.brain


def run(
    brain: Brain, logs: Paths, pin: Collection[str], grow: int, progress: Progress = quietly
) -> Refitted:
    if not brain.imitates:
        raise NpcsmithError(
            "`refit` tunes scores to a player's choices, but a network is fitted to rewards. "
            "Learn it again, or edit it by hand."
        )
    if grow < 0:
        raise OptionError(f"--grow is {grow}. Give a size to add, 0 or more.")
    brain, source = written(brain, "refit")
    if grow and (brain.modes or brain.crowd):
        raise OptionError(
            "--grow cannot add terms to a brain with modes or lists. Leave it out, or learn again."
        )
    if grow and not brain.decisions:
        raise OptionError("--grow adds terms to scores, not to amounts. Learn with --max-size.")
    pinned = _pinned_keys(brain, pin)
    offered = switched_on(source)[0] if grow else brain
    log = read_play(offered, logs, offered.inputs if grow else ())
    given, before = brain, score(brain, log)
    after = before
    notes = (*log.warnings, *_untaught(brain, before), *unknown_actions(brain, before))
    with threadpool_limits(1):
        if (timed := retimed(brain, log, pinned)) is not brain:
            result = score(timed, log)
            brain, after = (timed, result) if result.accuracy > after.accuracy else (brain, after)
        for name in brain.crowd.picks:
            result = score(trial := repicked(brain, log, name, pinned), log)
            brain, after = (trial, result) if result.accuracy > after.accuracy else (brain, after)
        for done, decision in enumerate(brain.decisions):
            progress(f"Tuning {decision}", done / len(brain.decisions))
            tries = [_tuned(brain, log, decision, pinned)]
            if grow:
                from .extending import extended

                grown = extended(tries[0], log, decision, pinned, grow)
                tries += [grown, _tuned(grown, log, decision, pinned)]
            for trial in tries:
                result = score(trial, log)
                if not _temperature(brain, decision):
                    is_better = result.accuracy > after.accuracy
                else:
                    is_better = (
                        _surprise(trial, log, decision) < _surprise(brain, log, decision) - 1
                    )
                if is_better:
                    brain, after = trial, result
            # A feature that an earlier decision has tuned must go on serving it.
            pinned |= {("features", name) for name in _features_of(brain, decision)}
        for done, name in enumerate(brain.analog):
            progress(f"Tuning {name}", done / len(brain.analog))
            for mode in brain.analog[name].by_mode:
                result = score(trial := _amount_tuned(brain, log, name, mode, pinned), log)
                new, old = result.amounts[name], after.amounts[name]
                if new.r2 > old.r2 or new.mae < old.mae:
                    brain, after = trial, result
            pinned |= {("features", each) for each in _features_of(brain, name)}
    brain = _tidied(given, brain)
    return Refitted(brain, before, after, (*notes, *_switched_off(offered, brain)))


def _tidied(old: ScoreBrain, new: ScoreBrain) -> ScoreBrain:
    """Without the constants that tuning has brought to 0."""
    source, before = written(new, "refit")[1], old.formulas
    tuned = {key: each for key, each in new.formulas.items() if each != before.get(key)}
    splices = [x for key, each in tuned.items() for x in without_zeros(source, key, each)]
    return spliced(source, splices)[0] if splices else new


def _switched_off(old: ScoreBrain, new: ScoreBrain) -> Iterator[str]:
    already = Counter(problem.key for problem in settled(old))
    for key in Counter(problem.key for problem in settled(new)) - already:
        yield (
            f"The logs speak against a test in `{key[-1]}`, and tuning has moved it where it has "
            "no effect. To keep such a rule, write it in pin(...) before you refit."
        )


def _temperature(brain: ScoreBrain, decision: str) -> float:
    return brain.controls[decision].temperature if decision in brain.controls else 0.0


def _surprise(brain: ScoreBrain, log: Log, decision: str) -> float:
    """The log loss of a weighted decision. Its accuracy would reward drawing less at random."""
    logged = match_actions(log.column(decision), brain.decisions[decision])
    scores = brain.rate(decision, brain.values(log), len(log))
    scores = scores / _temperature(brain, decision)
    losses = np.logaddexp.reduce(scores, axis=0) - scores[logged, np.arange(len(log))]
    return float(losses[(logged >= 0) & np.isfinite(losses)].sum())


def _features_of(brain: ScoreBrain, decision: str) -> set[str]:
    names = (
        name for formula in brain.outputs[decision].formulas.values() for name in reads(formula)
    )
    return reached(names, brain.features)


def _pinned_keys(brain: ScoreBrain, names: Collection[str]) -> set[Key]:
    keys = [*brain.formulas, *(("modes", name) for name in brain.modes)]
    keys = [key for key in keys if "go" not in key[2:3]]
    known = [*(str(key[-1]) for key in keys), *brain.outputs]
    for name in names:
        if name not in known:
            raise OptionError(
                f"--pin {name}: no action, feature or mode has that name. {suggest(name, known)}"
            )
    return {key for key in keys if any(part in names for part in (key[1], *key[3:4], key[-1]))}


def _untaught(brain: ScoreBrain, result: Score) -> Iterator[str]:
    for decision, actions in brain.decisions.items():
        mix = result.decisions[decision].logged_mix
        if untaught := [action for action in actions if not mix[action]]:
            yield f"No row has the {decision} {listed(untaught)}, so that stays as written."


def _tuned(brain: ScoreBrain, log: Log, decision: str, pinned: Collection[Key]) -> ScoreBrain:
    """Each set of scores on the rows where it counts, with timers and memory as they are now."""
    choice, values = brain.scored[decision], brain.values(log)
    for mode in choice.score_sets:
        brain = _tuned_in(
            brain, log, decision, mode, choice.in_force(mode, values, len(log)), pinned
        )
    return brain


def _tuned_in(
    brain: ScoreBrain,
    log: Log,
    decision: str,
    mode: str | None,
    counts: Bools,
    pinned: Collection[Key],
) -> ScoreBrain:
    choice = brain.scored[decision]
    formulas = choice.score_sets[mode]
    logged = match_actions(log.column(decision), list(formulas))
    rows = _some((logged >= 0) & counts)
    # An action that no row has takes no part, or the others would be raised to drown it.
    taught, chosen = np.unique(logged[rows], return_inverse=True)
    actions = [list(formulas)[index] for index in taught]
    scores = {(*choice.key(mode), action): as_names(formulas[action]) for action in actions}
    panel = _panel(brain, decision, scores, pinned)
    if len(actions) < 2 or not panel.dials:
        return brain
    start = Fit.start(panel, take(brain.values(log), rows), Choices.of(len(actions), chosen))
    return _with_numbers(tune(start, len(actions) < len(formulas), _temperature(brain, decision)))


def _amount_tuned(
    brain: ScoreBrain, log: Log, name: str, mode: str | None, pinned: Collection[Key]
) -> ScoreBrain:
    """Its limits and its dead zone stay as written."""
    amount, values = brain.analog[name], brain.values(log)
    aim, around = unwrapped(amount.by_mode[mode])
    rows = _some(amount.in_force(mode, values, len(log)))
    panel = _panel(brain, name, {amount.key(mode): as_names(aim)}, pinned)
    if not len(rows) or not panel.dials:
        return brain
    gauge = Gauge.as_written(logged := amounts_in(log, name)[rows], around)
    start = Fit.start(panel, take(values, rows), gauge.loss(logged))
    return _with_numbers(tune(replace(start, sharpness=gauge.scale), keep_scale=True))


def _some(counts: Bools) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(np.flatnonzero(counts))[:_TUNING_ROWS])


def _panel(
    brain: ScoreBrain, output: str, formulas: Mapping[Key, Formula], pinned: Collection[Key]
) -> Panel:
    source = written(brain, "refit")[1]
    panel = Panel(formulas, {n: as_names(f) for n, f in brain.features.items()}, pinned, source)
    if len(panel.dials) > MAX_NUMBERS:
        raise NpcsmithError(
            f"{source.path}: `{output}` has {len(panel.dials):,} numbers, and `refit` tunes at "
            f"most {MAX_NUMBERS} at once. Hold some actions still with --pin."
        )
    return panel


def _with_numbers(fit: Fit) -> ScoreBrain:
    assert fit.panel.source is not None
    return with_numbers(fit.panel.source, fit.panel.dials, fit.numbers)
