"""From log files to a brain: read, hold out, call the learner, and score what it wrote."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any, Literal

import numpy as np

from .analysis import steadiness
from .analysis.accuracy import Score, score, with_baseline_from
from .analysis.advice import shortcomings
from .arrays import Ints
from .brain.file import reread
from .brain.inputs import Input
from .brain.model import Brain
from .brain.recording import Recording
from .brain.scores import ScoreBrain
from .brain.shared_parts import scope_of
from .brain.source import BrainError
from .brain.survey import gap_tests, survey
from .brain.table.model import TableBrain
from .editing.numbering import numbered_as, remarks
from .errors import NpcsmithError, OptionError, suggest
from .formula.checking import mistakes, own_past
from .formula.parser import FormulaError, parse
from .formula.timers import direct_reads, timers_in
from .formula.tree import Formula, reads
from .learners.dn.holdout import spare_rare_transitions
from .learners.dn.provenance import fingerprints, with_provenance
from .learners.lag import LAG_ROWS, reaction_lag
from .learners.lesson import Learned, Lesson
from .learners.moods.learner import opening_rows, with_memory
from .logs.finding import Finding, summarise
from .logs.holdout import hold_out
from .logs.lists import NO_LISTS, ListOptions
from .logs.sources import Paths
from .logs.study import Study, study
from .logs.timing import in_clock_units, is_in_time_order, paired_rows, stretches, usual_step
from .logs.wording import counted, flag, shown
from .progress import Progress, quietly

MODELS = ("icn", "icn-classic", "dn", "modular")
HOLDOUT = 0.2
_LONG_TEXT = 100

Lag = float | Literal["auto"]


@dataclass(frozen=True)
class Outcome:
    """`score` is measured on the held-out rows, or on the training rows if none was held out."""

    learned: Learned
    score: Score
    trained_rows: int
    held_out: bool


def learn(
    logs: Paths,
    action: str | Sequence[str] = (),
    *,
    analog: str | Sequence[str] = (),
    lists: str | Sequence[str] = (),
    pick: str | Sequence[str] = (),
    per: str | None = None,
    model: str = "icn",
    name: str = "npc",
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    features: Mapping[str, str] | None = None,
    episode: str | None = None,
    reward: str | None = None,
    lag: Lag = "auto",
    columns: Sequence[str] | None = None,
    encoding: str | None = None,
    clock: str | None = None,
    stateless: bool = False,
    holdout: float = HOLDOUT,
    seed: int = 0,
    **options: Any,
) -> Brain:
    """Learn a brain from logs. What may mislead in them comes as warnings.

    The arguments are the options of `npcsmith learn`. `options` are the model's own, such as
    `max_size` for `icn`.
    """

    def warn(findings: Sequence[Finding]) -> None:
        for line in summarise(findings):
            warnings.warn(line, stacklevel=4)

    outcome = run(
        logs,
        action=_sequence(action),
        analog=_sequence(analog),
        shape=ListOptions.of(_sequence(lists), _sequence(pick), per),
        model=model,
        name=name,
        ignore=_sequence(ignore),
        keep=_sequence(keep),
        features=features or {},
        recording=Recording(
            episode,
            reward,
            columns=None if columns is None else tuple(columns),
            encoding=encoding,
            clock=clock,
        ),
        lag=lag,
        stateless=stateless,
        holdout=holdout,
        seed=seed,
        options=options,
        on_findings=warn,
    )
    for warning in outcome.learned.warnings:
        warnings.warn(warning, stacklevel=2)
    return outcome.learned.brain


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
    learner = _learner(model, options)
    if not 0 <= holdout < 1:
        raise OptionError(f"--holdout is {holdout}. Give a share from 0 to below 1, such as 0.2.")
    if seed < 0:
        raise OptionError(f"--seed is {seed}. Give a whole number, 0 or more.")
    clock = recording.clock
    _check_lag(lag, clock)
    formulas = {title: _parse_feature(title, text) for title, text in features.items()}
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
    _check_amounts(prompt, model)
    if shape.lists:
        from .learners.picks.learner import with_lists

        learner = with_lists(learner, model, prompt.log, shape, keep)
    _check_timers(formulas, prompt, stateless, options)
    taught, _ = hold_out(prompt.log, () if model == "modular" else prompt.outputs, holdout, seed)

    def lesson_of(found: Study, rows: Ints, lag: float) -> Lesson:
        lesson = _lesson(found, rows, formulas, replace(recording, lag=lag))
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
        return _in_clock_units(learner(lesson, **options), lesson)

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
    brain = _as_written(_with_order(learned.brain, found), found.log.source)
    result = score(brain, found.log.take(held) if len(held) else log)
    result = with_baseline_from(log, result)
    steadying = None if model == "modular" else steadiness.suggest(brain, log)
    learned = replace(
        learned,
        brain=brain,
        notes=(*notes, *learned.notes, *filter(None, [steadying])),
        warnings=(*learned.warnings, *shortcomings(brain, log, result, model, options)),
    )
    return Outcome(learned, result, len(train), bool(len(held)))


def find_lag(
    found: Study,
    model: str = "icn",
    train: Ints | None = None,
    formulas: Mapping[str, Formula] | None = None,
    clock: str | None = None,
) -> float:
    """The lag on the training rows, which by default are those of a plain `learn`."""
    # A reward follows from the state as it really was, however late the player saw it.
    if model == "modular" or not found.outputs:
        return 0
    if train is None:
        train, _ = hold_out(found.log, found.outputs, HOLDOUT)
    # A long log has more to show, and more time to spare.
    sample = train[stretches(len(train), max(LAG_ROWS, len(train) // 40))]
    lesson = _lesson(found, sample, formulas or {}, Recording(clock=clock))
    return in_clock_units(reaction_lag(lesson, model == "dn"), usual_step(found.log, clock))


def at_found_lag(found: Study, lag: float) -> Study:
    """A column that foretells the action from several rows before is its cause, and no leak."""
    late = found.at_lag(lag)
    is_slight = len(found.log) - len(late.log) < 1.5 * found.log.starts.sum()
    return replace(late, findings=tuple(f for f in late.findings if is_slight or f.kind != "leak"))


def lag_note(lag: float, clock: str | None = None) -> str:
    late = counted(int(lag), "row") if clock is None else f"{lag:g} by {shown(clock)}"
    return (
        f"The player reacts {late} late, so each action is paired with the state "
        f"{late} earlier (lag = {lag:g}). The NPC reacts at once. --lag 0 turns this off."
    )


def _check_lag(lag: Lag, clock: str | None) -> None:
    kinds = int | np.integer if clock is None else int | float | np.number
    if lag != "auto" and not (isinstance(lag, kinds) and 0 <= lag < math.inf):
        unit = "a whole number of rows" if clock is None else "a time in the clock's units"
        raise OptionError(f"--lag is {lag!r}. Give {unit}, 0 or more, or auto.")


def _check_timers(
    formulas: Mapping[str, Formula], found: Study, stateless: bool, options: Mapping[str, Any]
) -> None:
    if stateless and options.get("memory"):
        raise OptionError("--memory remembers, and --stateless forbids that. Leave one out.")
    for name in (name for name, formula in formulas.items() if any(timers_in([formula]))):
        if stateless:
            raise OptionError(f"--feature {name} is a timer, which --stateless forbids.")
        if not is_in_time_order(found.log, found.outputs or found.inputs):
            raise NpcsmithError(
                f"{found.log.source}: --feature {name} is a timer, but the rows look shuffled or "
                "sorted, so no row follows from the one before. Use the log as it was recorded."
            )


def _in_clock_units(learned: Learned, lesson: Lesson) -> Learned:
    """A learner counts its cooldowns in rows, and a stateless brain may have none."""
    brain = learned.brain
    if not isinstance(brain, ScoreBrain) or not brain.controls:
        return learned
    step = usual_step(lesson.log, brain.clock)
    controls = {
        name: replace(
            each, cooldown={a: in_clock_units(float(n), step) for a, n in each.cooldown.items()}
        )
        for name, each in brain.controls.items()
    }
    return replace(learned, brain=replace(brain, controls={} if lesson.stateless else controls))


def _lesson(
    found: Study, rows: Ints, formulas: Mapping[str, Formula], recording: Recording
) -> Lesson:
    log = found.log.take(rows)
    needed = [each for formula in formulas.values() for each in reads(formula)]
    readable = {*found.inputs, *needed, recording.clock} - {*found.outputs}
    inputs = {n: survey(column) for n, column in log.columns.items() if n in readable}
    _check_features(formulas, inputs, {name: log.column(name).labels for name in found.outputs})
    offered = [inputs[each] for each in found.inputs]
    features = {**formulas, **gap_tests(offered, {*log.columns, *log.unread, *formulas})}
    return Lesson(
        name="npc",
        log=log,
        actions=found.actions,
        amounts=found.amounts,
        inputs=inputs,
        features=features,
        offered=(*features, *found.inputs),
        recording=recording,
    )


def _as_written(brain: Brain, source: str) -> Brain:
    """The user has no file yet, so a line of it would mean nothing to them."""
    try:
        return reread(brain)
    except BrainError as error:
        texts = [(len(v), n) for n, each in brain.used_inputs.items() for v in each.values]
        length, name = max(texts, default=(0, ""))
        advice = f"{error.problems[0].message} Leave out some columns with --ignore."
        if length > _LONG_TEXT:
            advice = (
                f"{shown(name)} has a value of {length:,} characters. "
                f"Shorten it in the log, or use {flag('--ignore', name)}."
            )
        raise NpcsmithError(
            f"{source}: what was learned does not fit in a brain file. {advice}"
        ) from None


def _with_order(brain: Brain, found: Study) -> Brain:
    """A state of numbers may reach the brain as a bare list, which only its order can name."""
    state = {*found.inputs, *(each.column for each in found.findings if each.kind == "constant")}
    order = tuple(name for name in found.log.columns if name in state or name in brain.inputs)
    if order == tuple(brain.used_inputs) or any(i.kind == "text" for i in brain.inputs.values()):
        return brain
    return replace(brain, recording=replace(brain.recording, order=order))


def _sequence(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _learner(model: str, options: Mapping[str, Any]) -> Callable[..., Learned]:
    """Each is imported only when asked for. Its keyword arguments are that model's options."""
    learner: Callable[..., Learned]
    match model:
        case "icn":
            from .learners.icn.learner import learn as learner
        case "icn-classic":
            from .learners.icn.classic import learn as learner
        case "dn":
            from .learners.dn.learner import learn as learner
        case "modular":
            from .learners.modular.learner import learn as learner
        case _:
            raise OptionError(f"There is no model `{model}`. {suggest(model, MODELS)}")
    for option in options:
        if option not in list(signature(learner).parameters)[1:]:
            typed = "--" + option.replace("_", "-")
            raise OptionError(f"{typed} does not apply to --model {model}. Leave it out.")
    return learner


def _check_amounts(found: Study, model: str) -> None:
    if found.amounts and model != "icn":
        raise NpcsmithError(
            f"{found.log.source}: `{found.amounts[0]}` is continuous, and --model {model} only "
            "chooses among named actions. Leave out --model to learn a formula for the number."
        )


def _parse_feature(name: str, text: str) -> Formula:
    try:
        return parse(text)
    except FormulaError as error:
        raise OptionError(f"--feature {name}, at character {error.span[0] + 1}: {error}") from None


def _check_features(
    formulas: Mapping[str, Formula],
    inputs: Mapping[str, Input],
    actions: Mapping[str, Sequence[str]],
) -> None:
    earlier: dict[str, Formula] = {}
    for name, formula in formulas.items():
        if name in inputs or name in actions:
            raise NpcsmithError(f"--feature {name}: a column has that name. Choose another.")
        if leaked := [each for each in direct_reads(formula) if each in actions]:
            raise NpcsmithError(
                f"--feature {name}: `{leaked[0]}` is the action. Read inputs only, or the action "
                f"before with last({leaked[0]})."
            )
        for error in mistakes(
            formula,
            {
                **own_past({n: each for n, each in actions.items() if each}),
                **scope_of(inputs, earlier),
            },
        ):
            raise NpcsmithError(f"--feature {name}: {error}")
        earlier[name] = formula
