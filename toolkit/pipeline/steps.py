"""The steps of one `learn`, in their order."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis import steadiness
from ..analysis.accuracy import Score, score, with_baseline_from
from ..analysis.advice import shortcomings
from ..brain.model import Brain
from ..brain.recording import Recording
from ..brain.scores.model import ScoreBrain
from ..brain.table.model import TableBrain
from ..errors import NpcsmithError, OptionError
from ..formula.tree import reads
from ..learners.amounts.by_regime import with_amounts
from ..learners.dn.provenance import fingerprints, with_provenance
from ..learners.memory.learner import with_memory
from ..learners.picks.learner import learn_picks
from ..learners.training import Learned
from ..logs.finding import Finding
from ..logs.holdout import hold_out
from ..logs.lists import NO_LISTS, ListOptions
from ..logs.sources import Paths
from ..logs.study import Study, study
from ..progress import Progress, quietly
from ..rewrite.enum_order import numbered_as, remarks
from .clock import clock_note, with_time, without_idle_clock
from .features import check_timers, parse_feature
from .finish import as_written, with_order
from .lag import Lag, check_lag, lag_note, lag_of
from .models import Learner, check_outputs
from .split import Split

# The share of `--time` for the brain that is only measured.
_TRIAL_TIME = 0.25


@dataclass(frozen=True)
class Outcome:
    """The brain is learned from every row. If `held_out`, `score` is that of a second brain on rows
    that it never saw; otherwise it is the brain's own on its training rows."""

    learned: Learned
    score: Score
    trained_rows: int
    held_out: bool


def run(
    logs: Paths,
    *,
    action: Sequence[str],
    model: str,
    name: str,
    ignore: Sequence[str],
    keep: Sequence[str],
    features: Mapping[str, str],
    recording: Recording,
    lag: Lag,
    holdout: float,
    seed: int,
    options: Mapping[str, Any],
    on_findings: Callable[[Sequence[Finding]], None],
    analog: Sequence[str] = (),
    shape: ListOptions = NO_LISTS,
    stateless: bool = False,
    progress: Progress = quietly,
    earlier: Brain | None = None,
) -> Outcome:
    learner = Learner(model, options)
    if not 0 <= holdout < 1:
        raise OptionError(f"--holdout is {holdout}. Give a share from 0 to below 1, such as 0.2.")
    if seed < 0:
        raise OptionError(f"--seed is {seed}. Give a whole number, 0 or more.")
    check_lag(lag, recording.clock)
    formulas = {title: parse_feature(title, text) for title, text in features.items()}
    needed = [each for formula in formulas.values() for each in reads(formula)]
    progress("Reading", 0.0)
    how = replace(recording, lag=0).options
    prompt = study(
        logs,
        action=action,
        analog=analog,
        shape=shape,
        ignore=ignore,
        keep=keep,
        needed=needed,
        grades=model == "icn",
        **how,
    )
    shape = prompt.shape
    recording = with_time(recording, prompt, formulas)
    check_outputs(prompt, shape, model)
    check_timers(formulas, prompt, stateless, options)
    learner.outputs = len(prompt.outputs)
    at_once = Split(
        found=prompt,
        train=np.arange(len(prompt.log)),
        formulas=formulas,
        recording=replace(recording, lag=0, per=shape.per),
        name=name,
        stateless=stateless,
        seed=seed,
        progress=progress,
    )
    steps = _Steps(learner, keep)
    # What the player aims at shows the lag best, so picks are learned before it too.
    late = lag_of(steps.with_picks(at_once, prompt, True), model) if lag == "auto" else lag
    findings = at_once.at_lag(late).found.findings
    on_findings([each for each in findings if each.kind != "conflict"])
    learner.share_of_time = 1 - _TRIAL_TIME * bool(holdout)
    learned = steps.learned(at_once, late, finds_lag=lag == "auto")
    if learned.stuck and prompt.outputs == prompt.actions:
        raise NpcsmithError(f"{prompt.log.source}: no brain was written. {learned.stuck}")
    # Like states with unlike actions are no cap on a brain that remembers.
    if steps.is_forgetful and model != "dn":
        on_findings([each for each in findings if each.kind == "conflict"])

    late = learned.brain.recording.lag
    found = at_once.at_lag(late).found
    notes = [lag_note(late, prompt.lag_clock)] if late and lag == "auto" else []
    if prompt.lag_clock is None:
        learned = replace(learned, brain=without_idle_clock(learned.brain))
    notes += filter(None, [clock_note(learned.brain)])
    if earlier is not None:
        numbered = numbered_as(learned.brain, earlier)
        notes += remarks(learned.brain, numbered, earlier)
        learned = replace(learned, brain=numbered)
    if isinstance(learned.brain, TableBrain):
        learned = replace(learned, brain=with_provenance(learned.brain, fingerprints(logs)))
    brain = as_written(with_order(learned.brain, found), found.log.source)
    measured = steps.held_out_score(at_once, late, holdout)
    result = replace(measured or score(brain, found.log), size=brain.size)
    steadying = None if model == "modular" else steadiness.suggest(brain, found.log)
    advice = shortcomings(brain, found.log, result, model, options, learned.habits)
    learned = replace(
        learned,
        brain=brain,
        notes=(*notes, *learned.notes, *filter(None, [steadying])),
        warnings=(*learned.warnings, *advice),
    )
    return Outcome(learned, result, len(found.log), measured is not None)


@dataclass
class _Steps:
    """Learns picks, choices, memory and amounts, in that order."""

    learner: Learner
    keep: Sequence[str]
    # Whether the choices have been found to need no memory.
    is_forgetful: bool = False

    def with_picks(self, split: Split, prompt: Study, is_rough: bool = False) -> Split:
        if not prompt.shape.lists:
            return split
        training, max_size = split.training(), self.learner.options.get("max_size")
        picks = learn_picks(
            training, prompt.log, prompt.shape, self.keep, max_size, is_rough=is_rough
        )
        return replace(split, summaries=picks)

    def learned(self, at_once: Split, lag: float, finds_lag: bool) -> Learned:
        learner, split = self.learner, self.with_picks(at_once.at_lag(lag), at_once.found)
        at_once = replace(at_once, summaries=split.summaries)
        training = replace(split.training(), amounts=())
        blank = Learned(ScoreBrain(**training.shared(), scores={}))
        learned = plain = learner(training) if training.actions else blank
        may_remember = (
            learner.model in ("icn", "dn") and training.actions and not training.stateless
        )
        if may_remember and not (plain.cut_short or self.is_forgetful):
            learned = with_memory(plain, *at_once.opening(), learner, finds_lag, learner.max_size)
            split = at_once.at_lag(learned.brain.recording.lag)
        self.is_forgetful = learned is plain
        if at_once.found.amounts:
            opening = split.opening()
            learned = with_amounts(learned, split.training(), *opening, learner, learner.max_size)
        return learned if split.summaries is None else split.summaries.added_to(learned)

    def held_out_score(self, at_once: Split, lag: float, share: float) -> Score | None:
        """Of a second brain, learned in the same way without a `share` of the rows."""
        prompt, learner = at_once.found, self.learner
        outputs = () if learner.model == "modular" else prompt.outputs
        trial = replace(
            at_once,
            train=hold_out(prompt.log, outputs, share, at_once.seed)[0],
            is_trial=True,
            progress=lambda _, done: at_once.progress("Measuring on held-out rows", done),
        )
        split, learner.share_of_time = trial.at_lag(lag), _TRIAL_TIME
        if learner.is_hurried or not len(split.held) or not len(split.train):
            return None
        # Ctrl-C here must not cost the designer a brain that is finished.
        with suppress(KeyboardInterrupt):
            brain = as_written(self.learned(trial, lag, finds_lag=False).brain, prompt.log.source)
            taught, held = map(split.found.log.take, (split.train, split.held))
            return None if learner.is_hurried else with_baseline_from(taught, score(brain, held))
        return None
