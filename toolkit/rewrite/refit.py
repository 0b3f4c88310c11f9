"""The designer writes the formulas, and the logs tune their numbers."""

import math
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product, starmap
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from ..analysis.accuracy import DecisionScore, Score, score
from ..analysis.breaches import Hunter
from ..analysis.cautions import settled, unknown_actions
from ..brain.definitions import behind
from ..brain.log_reading import read_play
from ..brain.model import Brain
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..errors import NpcsmithError, OptionError, suggest
from ..formula.tree import Formula
from ..logs.actions import amounts_in
from ..logs.labels import empty_action, match_actions
from ..logs.log import Log
from ..logs.sources import Paths
from ..logs.wording import listed
from ..progress import Meter, Progress, quietly
from .meant import meant
from .refit_numbers import NumberTuner, temperature
from .refit_scope import EVERYTHING, Scope
from .refit_timers import retimed, timed_parameters
from .text_edits import loaded, source_of, spliced, without_zeros, written

if TYPE_CHECKING:
    from .new_terms import Grower

# An action on fewer rows may be a slip of the hand.
_FEWEST_ROWS = 5
# Each action that is tried takes a search, whether or not that finds a rule.
_MOST_TRIED = 8
# The fall in the sum of all actions' recalls that no gain in accuracy makes up for.
_NOTABLE_RECALL = 0.1
# The share of what an amount leaves unexplained that each new read must explain.
_LEAST_GAIN = 0.05


@dataclass(frozen=True)
class Refitted:
    brain: ScoreBrain
    before: Score
    after: Score
    warnings: tuple[str, ...]


def refit(
    brain: Brain,
    logs: Paths,
    *,
    pin: str | Sequence[str] = (),
    grow: int = 0,
    only: str | Sequence[str] = (),
    action: str | Sequence[str] = (),
    analog: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
) -> Brain:
    """The brain with its numbers tuned to the logs, or as it was if that is no better.

    The arguments are the options of `npcsmith refit`. Whatever stands in `pin(...)` and the actions
    and features named in `pin` stay as written, as do comments and order.
    """
    names = ([x] if isinstance(x, str) else x for x in (pin, only, action, analog, ignore, keep))
    pin, *scope = names
    result = run(brain, logs, pin, grow, quietly, Scope(*scope))
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=2)
    return result.brain


def run(
    brain: Brain,
    logs: Paths,
    pin: Collection[str],
    grow: int,
    progress: Progress = quietly,
    scope: Scope = EVERYTHING,
) -> Refitted:
    """`progress` is called many times a second once the logs are read."""
    if not brain.imitates:
        raise NpcsmithError(
            "`refit` tunes scores to a player's choices, but a network is fitted to rewards. "
            "Learn it again, or edit it by hand."
        )
    brain, meter = written(brain, "refit")[0], Meter(progress)
    pinned = pinned_keys(brain, pin)
    scope.check(brain, grow)
    progress("Reading", 0.0)
    grower = None
    if grow:
        # The learners take a while to import.
        from .new_columns import read_offer
        from .new_terms import Grower, pruned

        grower = Grower(read_offer(brain, logs, scope), meter)
    log = grower.offer.log if grower else read_play(brain, logs)
    before = score(brain.at_best, log, partly=True)
    # An empty column reads as 0, which must not flatten the designer's formula.
    amounts = [name for name in before.amounts if np.isfinite(log.column(name).values).any()]
    names = scope.among(brain, [*before.picks, *before.decisions, *amounts])
    offered = grower.offer.widened(brain) if grower else brain
    numbers = NumberTuner(log, pinned, meter, cache(partial(meant, offered, log)))
    tuner = _Tuner(brain, before, log, pinned, meter, numbers, Hunter(offered, logs), grower, grow)
    with threadpool_limits(1):
        tuner.tune_all(names, is_whole=not scope.only)
    tuned = _tidied(brain, pruned(brain, tuner.brain) if grow else tuner.brain)
    notes = [*log.warnings, *_untaught(brain, before), *unknown_actions(tuned, tuner.result)]
    advice = "Rule that out with a `when` under [controls], or pin what guards it, and refit again."
    notes += (f"Gains were left out, since they break `{x}`. {advice}" for x in tuner.broken)
    notes += _switched_off(offered, tuned)
    notes += grower.offer.remarks(brain, tuned) if grower else ()
    return Refitted(tuned, before, replace(tuner.result, size=tuned.size), tuple(notes))


@dataclass
class _Tuner:
    """Tunes one part after another. `brain` is the best so far, and `result` its score."""

    brain: ScoreBrain
    result: Score
    log: Log
    pinned: set[Key]
    meter: Meter
    numbers: NumberTuner
    hunter: Hunter
    grower: "Grower | None"
    # The size that each output may gain.
    extra: int
    # The expectations that kept a better fit out.
    broken: dict[str, None] = field(default_factory=dict)

    def tune_all(self, names: Sequence[str], is_whole: bool) -> None:
        """Tune these outputs, and if the brain `is_whole`, the modes and memory that all share."""
        brain = self.brain
        # What the logs cannot judge, or `--only` leaves out, must go on as it is.
        for name in brain.outputs.keys() - {*names, *brain.crowd.picks}:
            self._hold(brain.outputs[name].formulas, *brain.outputs[name].guards)
        own = {key for name in names for key in brain.outputs[name].formulas}
        rest = {k: f for k, f in brain.formulas.items() if k not in own and k[0] != "features"}
        self._hold({} if is_whole else rest)
        meter, grower = self.meter, self.grower
        timed = list(timed_parameters(brain, self.pinned))
        timed = [each for each in timed if is_whole or each.key[-1] != "after"]
        parts = [*names, *(grower.offer.outputs if grower else ())]
        meter.task = "Tuning timers and modes"
        for numbers in meter.through([timed] if timed else [], 1 / (len(parts) + 1)):
            self._keep_if_more_accurate(retimed(brain, self.log, numbers, meter))
        meter.task = "Tuning"
        for name in meter.through(parts):
            meter.task = f"Tuning {name}"
            if name in brain.movements:
                self._tune_move(name)
            if name in brain.decisions:
                self._tune_choice(name)
            elif name in brain.analog:
                self._tune_amount(name)
            elif name in brain.crowd.picks:
                self._keep_if_more_accurate(self.numbers.pick(self.brain, name))
            elif grower:
                trial = grower.with_output(self.brain, name, self.extra)
                self._keep(trial, self._score(trial))

    def _tune_move(self, name: str) -> None:
        # `ahead` reads the NPC's own choices, which the first round brings nearer to the player's.
        for _ in range(2):
            self._keep_if_more_accurate(self.numbers.move(self.brain, name))
        # Any other actions in its column are tuned next, as a choice.
        self.pinned |= {("scores", name, each) for each in self.brain.movements[name].directions}

    def _tune_choice(self, decision: str) -> None:
        limit, grower = self.brain.size + self.extra, self.grower
        trial, log = self.brain, self.log
        for stage in self.meter.through(("tune", "add", "grow", "tune") if grower else ("tune",)):
            if grower and stage == "add":
                if self._add_actions(grower, decision, limit):
                    trial = self.brain
                continue
            if grower and stage == "grow":
                trial = grower.with_terms(trial, decision, self.pinned, limit - trial.size)
            else:
                trial = self.numbers.choice(trial, decision)
            if not temperature(trial, decision):
                self._keep_if_more_accurate(trial)
            elif _log_loss(trial, log, decision) < _log_loss(self.brain, log, decision) - 1:
                self._keep(trial, self._score(trial))
        self._hold(self.brain.outputs[decision].formulas)

    def _add_actions(self, grower: "Grower", decision: str, limit: int) -> bool:
        """Learn the actions that the player takes and the NPC never does, the commonest first.

        A rare press may cost accuracy, so each action counts alike, and its score is then held.
        """
        start, found = self.brain, self.result.decisions[decision]
        rows = dict(zip(found.actions, map(sum, found.confusion), strict=True))
        lacking = [a for a in rows if rows[a] >= _FEWEST_ROWS and not found.chosen_mix[a]]
        lacking = sorted(lacking, key=lambda action: -rows[action])[: max(self.extra, _MOST_TRIED)]
        for at, action in self.meter.through([*enumerate(lacking)]):
            if (share := math.ceil((limit - self.brain.size) / (len(lacking) - at))) < 1:
                break
            named = action or empty_action(found.actions)
            trial = grower.with_action(self.brain, decision, named, self.pinned, share)
            new, old = (result := self._score(trial)).decisions, self.result.decisions
            is_better = sum(new[decision].recall.values()) > sum(old[decision].recall.values())
            if is_better and self._keep(trial, result):
                self.pinned |= {x for x in trial.scored[decision].formulas if x[-1] == named}
        return self.brain is not start

    def _tune_amount(self, name: str) -> None:
        amount, logged = self.brain.analog[name], amounts_in(self.log, name)
        # A log of an eased hand shows its goals only once the easing is undone.
        goals = [logged]
        if amount.easing:
            goals.append(amount.easing.undone(logged, self.brain.timeline(self.log)))
        for grower in self.meter.through([None, self.grower] if self.grower else [None]):
            start = self.brain
            if grower:
                weights = self.numbers.meant(name).weights
                start = grower.with_amount_terms(start, name, self.pinned, self.extra, weights)
            for mode, aims in self.meter.through(list(product(amount.by_mode, goals))):
                trial = self.numbers.amount(start, name, mode, aims)
                result = self._score(trial)
                new, old = result.amounts[name], self.result.amounts[name]
                added = trial.size - self.brain.size
                is_closer = 1 - new.r2 < (1 - old.r2) * (1 - _LEAST_GAIN) ** added
                if (is_closer or (new.mae < old.mae and not added)) and self._keep(trial, result):
                    start = trial
        self._hold(self.brain.outputs[name].formulas)

    def _score(self, trial: ScoreBrain) -> Score:
        return score(trial.at_best, self.log, partly=True)

    def _keep_if_more_accurate(self, trial: ScoreBrain) -> None:
        result = self._score(trial)
        pairs = zip(self.result.decisions.values(), result.decisions.values(), strict=True)
        if result.accuracy > self.result.accuracy and not any(starmap(_gives_up, pairs)):
            self._keep(trial, result)

    def _keep(self, trial: ScoreBrain, result: Score) -> bool:
        if (name := self.hunter.broken(trial)) is None:
            self.brain, self.result = trial, result
        else:
            self.broken[name] = None
        return name is None

    def _hold(self, formulas: Mapping[Key, Formula], *guards: Formula) -> None:
        """Pin formulas, and the features that must go on serving them."""
        names = behind([*formulas.values(), *guards], self.brain.features)
        self.pinned |= {*formulas, *(("features", name) for name in names)}


def _gives_up(old: DecisionScore, new: DecisionScore) -> bool:
    """Whether an action is losing ground. Never to press a rare button is often more accurate."""
    is_lost = any(new.recall.get(a, 0) < 0.8 * share for a, share in old.recall.items())
    return is_lost and sum(new.recall.values()) < sum(old.recall.values()) - _NOTABLE_RECALL


def _tidied(old: ScoreBrain, new: ScoreBrain) -> ScoreBrain:
    """Without the constants that tuning has brought to 0."""
    source, before = source_of(new), old.formulas
    tuned = {key: each for key, each in new.formulas.items() if each != before.get(key)}
    splices = [x for key, each in tuned.items() for x in without_zeros(source, key, each)]
    return loaded(spliced(source, splices)) if splices else new


def _switched_off(old: ScoreBrain, new: ScoreBrain) -> Iterator[str]:
    already = Counter(problem.key for problem in settled(old))
    for key in Counter(problem.key for problem in settled(new)) - already:
        yield (
            f"The logs speak against a test in `{key[-1]}`, and tuning has moved it where it has "
            "no effect. To keep such a rule, write it in pin(...) before you refit."
        )


def _log_loss(brain: ScoreBrain, log: Log, decision: str) -> float:
    """For a weighted decision, whose accuracy would reward drawing less at random."""
    logged = match_actions(log.column(decision), brain.decisions[decision])
    scores = brain.rate(decision, brain.values(log), len(log))
    scores = scores / temperature(brain, decision)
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
    for decision, found in result.decisions.items():
        if untaught := [a for a in brain.decisions[decision] if not found.logged_mix[a]]:
            yield f"No row has the {decision} {listed(untaught)}, so that stays as written."
