"""The designer writes the formulas, and the logs tune their numbers."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from ..analysis.accuracy import Score, score
from ..analysis.breaches import Hunter
from ..analysis.cautions import settled, unknown_actions
from ..arrays import Bools, Floats, Ints
from ..brain.amounts.circle import near
from ..brain.amounts.model import unwrapped
from ..brain.definitions import behind
from ..brain.log_reading import read_play
from ..brain.model import Brain
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..errors import NpcsmithError, OptionError, suggest
from ..fit.choices import Choices
from ..fit.gauge import Gauge
from ..fit.objective import Fit
from ..fit.parameters import Parameter, Parameters
from ..fit.tuning import tune
from ..formula.evaluation import evaluate, take
from ..formula.timers import as_names
from ..formula.tree import Formula
from ..logs.actions import amounts_in
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.sources import Paths
from ..logs.wording import listed
from ..progress import Meter, Progress, quietly
from .refit_moves import resteered
from .refit_picks import repicked
from .refit_timers import retimed, timed_dials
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
    """`progress` is called many times a second once the logs are read."""
    if not brain.imitates:
        raise NpcsmithError(
            "`refit` tunes scores to a player's choices, but a network is fitted to rewards. "
            "Learn it again, or edit it by hand."
        )
    if grow < 0:
        raise OptionError(f"--grow is {grow}. Give a size to add, 0 or more.")
    brain, source = written(brain, "refit")
    if grow and (brain.modes or brain.crowd or brain.movements):
        raise OptionError(
            "--grow cannot add terms to modes, lists or moves. Leave it out, or learn again."
        )
    if grow and not brain.decisions:
        raise OptionError("--grow adds terms to scores, not to amounts. Learn with --max-size.")
    pinned = pinned_keys(brain, pin)
    offered = switched_on(source)[0] if grow else brain
    progress("Reading", 0.0)
    log = read_play(offered, logs, offered.inputs if grow else ())
    before = score(brain.at_best, log)
    tuner = _Tuner(brain, before, log, pinned, Meter(progress), Hunter(brain, logs))
    with threadpool_limits(1):
        tuner.tune_all(grow)
    tuned = _tidied(brain, tuner.brain)
    notes = (*log.warnings, *_untaught(brain, before), *unknown_actions(brain, before))
    advice = "Rule that out with a `when` under [controls], or pin what guards it, and refit again."
    notes += tuple(
        f"Better numbers were left out, since they break `{x}`. {advice}" for x in tuner.broken
    )
    return Refitted(tuned, before, tuner.result, (*notes, *_switched_off(offered, tuned)))


@dataclass
class _Tuner:
    """Tunes one part after another. `brain` is the best so far, and `result` its score."""

    brain: ScoreBrain
    result: Score
    log: Log
    pinned: set[Key]
    meter: Meter
    hunter: Hunter
    # The expectations that kept better numbers out.
    broken: dict[str, None] = field(default_factory=dict)

    def tune_all(self, grow: int) -> None:
        brain = self.brain
        parts: list[tuple[str, Callable[[], None]]] = []
        if dials := list(timed_dials(brain, self.pinned)):
            parts.append(("timers and modes", partial(self._tune_timing, dials)))
        parts += [(name, partial(self._tune_pick, name)) for name in self.result.picks]
        parts += [(name, partial(self._tune_move, name)) for name in brain.movements]
        parts += [(name, partial(self._tune_choice, name, grow)) for name in brain.decisions]
        parts += [(name, partial(self._tune_amount, name)) for name in brain.analog]
        self.meter.task = "Tuning"
        for name, tune_part in self.meter.through(parts):
            self.meter.task = f"Tuning {name}"
            tune_part()

    def _tune_timing(self, dials: Sequence[Parameter]) -> None:
        self._keep_if_more_accurate(retimed(self.brain, self.log, dials, self.meter))

    def _tune_pick(self, name: str) -> None:
        self._keep_if_more_accurate(repicked(self.brain, self.log, name, self.pinned, self.meter))

    def _tune_move(self, name: str) -> None:
        # `ahead` reads the NPC's own choices, which the first round brings nearer to the player's.
        for _ in range(2):
            self._keep_if_more_accurate(
                resteered(self.brain, self.log, name, self.pinned, self.meter)
            )
        # Any other actions in its column are tuned next, as a choice.
        self.pinned |= {("scores", name, each) for each in self.brain.movements[name].directions}

    def _tune_choice(self, decision: str, grow: int) -> None:
        trial, log = self.brain, self.log
        for stage in self.meter.through(("tune", "grow", "tune") if grow else ("tune",)):
            if stage == "grow":
                from .new_terms import extended

                trial = extended(trial, log, decision, self.pinned, grow, self.meter)
            else:
                trial = self._with_scores_tuned(trial, decision)
            if not _temperature(trial, decision):
                self._keep_if_more_accurate(trial)
            elif _surprise(trial, log, decision) < _surprise(self.brain, log, decision) - 1:
                self._keep(trial, score(trial.at_best, log))
        self._pin_features_of(decision)

    def _tune_amount(self, name: str) -> None:
        amount, logged = self.brain.analog[name], amounts_in(self.log, name)
        # A log of an eased hand shows its goals only once the easing is undone.
        goals = [logged]
        if amount.easing:
            goals.append(amount.easing.undone(logged, self.brain.timeline(self.log)))
        for mode, aims in self.meter.through(list(product(amount.by_mode, goals))):
            trial = self._with_amount_tuned(name, mode, aims)
            result = score(trial.at_best, self.log)
            new, old = result.amounts[name], self.result.amounts[name]
            if new.r2 > old.r2 or new.mae < old.mae:
                self._keep(trial, result)
        self._pin_features_of(name)

    def _keep_if_more_accurate(self, trial: ScoreBrain) -> None:
        if (result := score(trial.at_best, self.log)).accuracy > self.result.accuracy:
            self._keep(trial, result)

    def _keep(self, trial: ScoreBrain, result: Score) -> None:
        if (name := self.hunter.broken(trial)) is None:
            self.brain, self.result = trial, result
        else:
            self.broken[name] = None

    def _pin_features_of(self, output: str) -> None:
        """A feature that an earlier output has tuned must go on serving it."""
        formulas = self.brain.outputs[output].formulas.values()
        names = behind(formulas, self.brain.features)
        self.pinned |= {("features", name) for name in names}

    def _with_scores_tuned(self, brain: ScoreBrain, decision: str) -> ScoreBrain:
        """Each set of scores on the rows where it counts, with timers and memory as they are."""
        choice, values = brain.scored[decision], brain.values(self.log)
        for mode in self.meter.through(choice.score_sets):
            counts = choice.in_force(mode, values, len(self.log))
            brain = self._with_set_tuned(brain, decision, mode, counts)
        return brain

    def _with_set_tuned(
        self, brain: ScoreBrain, decision: str, mode: str | None, counts: Bools
    ) -> ScoreBrain:
        choice = brain.scored[decision]
        formulas = choice.score_sets[mode]
        logged = match_actions(self.log.column(decision), list(formulas))
        rows = _some((logged >= 0) & counts)
        # An action that no row has takes no part, or the others would be raised to drown it.
        taught, chosen = np.unique(logged[rows], return_inverse=True)
        actions = [list(formulas)[index] for index in taught]
        scores = {(*choice.key(mode), action): as_names(formulas[action]) for action in actions}
        panel = _panel(brain, decision, scores, self.pinned)
        if len(actions) < 2 or not panel.tunable:
            return brain
        values, loss = take(brain.values(self.log), rows), Choices.of(len(actions), chosen)
        start = Fit.start(panel, values, loss, self.meter)
        keep_scale = len(actions) < len(formulas)
        return _with_numbers(tune(start, keep_scale, _temperature(brain, decision)))

    def _with_amount_tuned(self, name: str, mode: str | None, goals: Floats) -> ScoreBrain:
        """Its limits and its dead zone stay as written. `goals` is NaN where it is unknown."""
        brain, log = self.brain, self.log
        amount, values = brain.analog[name], brain.values(log)
        aim, around = unwrapped(amount.by_mode[mode])
        goals = near(goals, evaluate(aim, values, len(log)), amount.circle)
        is_known = ~np.isnan(goals) & ~amount.is_held(values, len(log))
        rows = _some(amount.in_force(mode, values, len(log)) & is_known)
        panel = _panel(brain, name, {amount.key(mode): as_names(aim)}, self.pinned)
        if not len(rows) or not panel.tunable:
            return brain
        gauge = Gauge.as_written(goals[rows], around)
        start = Fit.start(panel, take(values, rows), gauge.loss(goals[rows]), self.meter)
        return _with_numbers(tune(replace(start, sharpness=gauge.scale), keep_scale=True))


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
    return float(brain.controls[decision].temperature) if decision in brain.controls else 0.0


def _surprise(brain: ScoreBrain, log: Log, decision: str) -> float:
    """The log loss of a weighted decision. Its accuracy would reward drawing less at random."""
    logged = match_actions(log.column(decision), brain.decisions[decision])
    scores = brain.rate(decision, brain.values(log), len(log))
    scores = scores / _temperature(brain, decision)
    losses = np.logaddexp.reduce(scores, axis=0) - scores[logged, np.arange(len(log))]
    return float(losses[(logged >= 0) & np.isfinite(losses)].sum())


def pinned_keys(brain: ScoreBrain, names: Collection[str]) -> set[Key]:
    keys = [*brain.formulas, *(("modes", name) for name in brain.modes)]
    keys = [key for key in keys if key not in brain.way_guards]
    keys += [("picks", name, "above") for name in brain.crowd.picks]
    keys += [("tiers", name) for name in brain.crowd.tiers]
    known = {str(key[-1]) for key in keys}
    offered = dict.fromkeys([*(str(key[-1]) for key in keys if key[0] != "picks"), *brain.outputs])
    for name in (each for each in names if each not in known and each not in offered):
        advice = "A knob is never tuned: leave it out." * (name in brain.params)
        raise OptionError(
            f"--pin {name}: no action, feature or mode has that name. "
            f"{advice or suggest(name, offered)}"
        )
    return {key for key in keys if any(part in names for part in (key[1], *key[3:4], key[-1]))}


def _untaught(brain: ScoreBrain, result: Score) -> Iterator[str]:
    for decision, actions in brain.decisions.items():
        mix = result.decisions[decision].logged_mix
        if untaught := [action for action in actions if not mix[action]]:
            yield f"No row has the {decision} {listed(untaught)}, so that stays as written."


def _some(counts: Bools) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(np.flatnonzero(counts))[:_TUNING_ROWS])


def _panel(
    brain: ScoreBrain, output: str, formulas: Mapping[Key, Formula], pinned: Collection[Key]
) -> Parameters:
    source = written(brain, "refit")[1]
    panel = Parameters(
        formulas, {n: as_names(f) for n, f in brain.features.items()}, pinned, source
    )
    if len(panel.tunable) > MAX_NUMBERS:
        raise NpcsmithError(
            f"{source.path}: `{output}` has {len(panel.tunable):,} numbers, and `refit` tunes at "
            f"most {MAX_NUMBERS} at once. Hold some actions still with --pin."
        )
    return panel


def _with_numbers(fit: Fit) -> ScoreBrain:
    assert fit.parameters.source is not None
    return with_numbers(fit.parameters.source, fit.parameters.tunable, fit.numbers)
