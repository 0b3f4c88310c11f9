"""The steps of one `learn`, in their order."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis import steadiness
from ..analysis.accuracy import Score, score, with_baseline_from
from ..analysis.advice import shortcomings
from ..arrays import Ints
from ..brain.model import Brain
from ..brain.recording import Recording
from ..brain.table.model import TableBrain
from ..editing.numbering import numbered_as, remarks
from ..errors import OptionError
from ..formula.tree import reads
from ..learners.dn.holdout import spare_rare_transitions
from ..learners.dn.provenance import fingerprints, with_provenance
from ..learners.lesson import Learned, Lesson
from ..learners.moods.learner import opening_rows, with_memory
from ..logs.finding import Finding
from ..logs.holdout import hold_out
from ..logs.lists import NO_LISTS, ListOptions
from ..logs.sources import Paths
from ..logs.study import Study, study
from ..logs.timing import paired_rows
from ..progress import Progress, quietly
from .finishing import as_written, with_order
from .lateness import Lag, at_found_lag, check_lag, find_lag, lag_note
from .lessons import check_timers, lesson_from, parse_feature
from .models import check_amounts, learner_of, with_timed_controls


@dataclass(frozen=True)
class Outcome:
    """`score` is measured on the held-out rows, or on the training rows if none was held out."""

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
    learner = learner_of(model, options)
    if not 0 <= holdout < 1:
        raise OptionError(f"--holdout is {holdout}. Give a share from 0 to below 1, such as 0.2.")
    if seed < 0:
        raise OptionError(f"--seed is {seed}. Give a whole number, 0 or more.")
    clock = recording.clock
    check_lag(lag, clock)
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
        **how,
    )
    check_amounts(prompt, model)
    if shape.lists:
        from ..learners.picks.learner import with_lists

        learner = with_lists(learner, model, prompt.log, shape, keep)
    check_timers(formulas, prompt, stateless, options)
    taught, _ = hold_out(prompt.log, () if model == "modular" else prompt.outputs, holdout, seed)

    def lesson_of(found: Study, rows: Ints, lag: float) -> Lesson:
        lesson = lesson_from(found, rows, formulas, replace(recording, lag=lag))
        return replace(lesson, name=name, stateless=stateless, seed=seed, progress=progress)

    def divided(late: float) -> tuple[Study, Ints, Ints]:
        """Each action stays on its side, so the lag owes nothing to the held-out ones."""
        found = prompt
        if late:
            found = at_found_lag(prompt, late) if lag == "auto" else prompt.at_lag(late)
        is_taught = np.isin(paired_rows(prompt.log, late, clock)[1], taught)
        return found, np.flatnonzero(is_taught), np.flatnonzero(~is_taught)

    late = find_lag(prompt, model, taught, formulas, clock) if lag == "auto" else lag
    found, train, held = divided(late)
    # Like states with unlike actions are no cap on a brain that remembers.
    on_findings([each for each in found.findings if each.kind != "conflict"])
    if model == "dn":
        train, held = spare_rare_transitions(found.log, found.actions, found.inputs, train, held)

    def learn_from(lesson: Lesson) -> Learned:
        return with_timed_controls(learner(lesson, **options), lesson)

    learned = plain = learn_from(lesson_of(found, train, late))
    may_remember = model in ("icn", "dn") and found.actions and not (stateless or shape.lists)
    if may_remember and not plain.cut_short:
        rows = opening_rows(prompt.log.starts, taught)
        learned = with_memory(
            plain,
            lesson_of(prompt, rows, 0),
            np.isin(rows, taught),
            learn_from,
            finds_lag=lag == "auto",
            max_size=options.get("max_size", math.inf),
        )
    if learned is not plain:
        found, train, held = divided(late := learned.brain.recording.lag)
    elif model != "dn":
        on_findings([each for each in found.findings if each.kind == "conflict"])
    notes = [lag_note(late, clock)] if late and lag == "auto" else []
    log = found.log.take(train)
    if earlier is not None:
        numbered = numbered_as(learned.brain, earlier)
        notes += remarks(learned.brain, numbered, earlier)
        learned = replace(learned, brain=numbered)
    if isinstance(learned.brain, TableBrain):
        learned = replace(learned, brain=with_provenance(learned.brain, fingerprints(logs)))
    # Every figure comes from the file as it is written.
    brain = as_written(with_order(learned.brain, found), found.log.source)
    result = score(brain, found.log.take(held) if len(held) else log)
    result = with_baseline_from(log, result)
    steadying = None if model == "modular" else steadiness.suggest(brain, log)
    advice = shortcomings(brain, log, result, model, options, learned.taps)
    learned = replace(
        learned,
        brain=brain,
        notes=(*notes, *learned.notes, *filter(None, [steadying])),
        warnings=(*learned.warnings, *advice),
    )
    return Outcome(learned, result, len(train), bool(len(held)))
