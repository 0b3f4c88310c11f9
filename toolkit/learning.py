"""From log files to a brain: read, hold out, call the learner, and score what it wrote."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any

from .analysis import steadiness
from .analysis.accuracy import Score, score
from .analysis.advice import shortcomings
from .brain.file import reread
from .brain.inputs import Input
from .brain.model import Brain, Recording
from .brain.shared_parts import scope_of
from .brain.survey import gap_tests, survey
from .errors import NpcsmithError, OptionError, suggest
from .formula.checking import mistakes
from .formula.parser import FormulaError, parse
from .formula.tree import Formula, reads
from .learners.dn.holdout import spare_rare_transitions
from .learners.lesson import Learned, Lesson, Progress, quietly
from .logs.finding import Finding, summarise
from .logs.holdout import hold_out
from .logs.sources import Paths
from .logs.study import study

MODELS = ("icn", "icn-classic", "dn", "modular")


@dataclass(frozen=True)
class Outcome:
    """`score` is measured on the held-out rows, or on the training rows if none was held out."""

    learned: Learned
    score: Score
    trained_rows: int
    held_out: bool


def learn(
    logs: Paths,
    action: str | Sequence[str],
    *,
    model: str = "icn",
    name: str = "npc",
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    features: Mapping[str, str] | None = None,
    episode: str | None = None,
    reward: str | None = None,
    lag: int = 0,
    columns: Sequence[str] | None = None,
    holdout: float = 0.2,
    seed: int = 0,
    **options: Any,
) -> Brain:
    """Learn a brain from CSV logs. What may mislead in them comes as warnings.

    The arguments are the options of `npcsmith learn`. `options` are the model's own, such as
    `max_size` for `icn`.
    """

    def warn(findings: Sequence[Finding]) -> None:
        for line in summarise(findings):
            warnings.warn(line, stacklevel=4)

    outcome = run(
        logs,
        action=_sequence(action),
        model=model,
        name=name,
        ignore=_sequence(ignore),
        keep=_sequence(keep),
        features=features or {},
        recording=Recording(episode, reward, lag, None if columns is None else tuple(columns)),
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
    holdout: float,
    seed: int,
    options: Mapping[str, Any],
    on_findings: Callable[[Sequence[Finding]], None],
    progress: Progress = quietly,
) -> Outcome:
    learner = _learner(model, options)
    if not 0 <= holdout < 1:
        raise OptionError(f"--holdout is {holdout}. Give a share from 0 to below 1, such as 0.2.")
    if seed < 0:
        raise OptionError(f"--seed is {seed}. Give a whole number, 0 or more.")
    formulas = {title: _parse_feature(title, text) for title, text in features.items()}
    needed = [each for formula in formulas.values() for each in reads(formula)]
    progress("Reading", 0.0)
    found = study(logs, action=action, ignore=ignore, keep=keep, needed=needed, **vars(recording))
    # A table remembers its last action, so like states with unlike actions are no cap on it.
    on_findings([each for each in found.findings if (model, each.kind) != ("dn", "conflict")])

    train, held = hold_out(found.log, () if model == "modular" else found.actions, holdout, seed)
    if model == "dn":
        train, held = spare_rare_transitions(found.log, found.actions, found.inputs, train, held)
    log = found.log.take(train)
    readable = {*found.inputs, *needed} - {*found.actions}
    inputs = {n: survey(column) for n, column in log.columns.items() if n in readable}
    _check_features(formulas, inputs, found.actions)
    offered = [inputs[each] for each in found.inputs]
    formulas |= gap_tests(offered, {*log.columns, *log.unread, *formulas})
    lesson = Lesson(
        name=name,
        log=log,
        actions=found.actions,
        inputs=inputs,
        features=formulas,
        offered=(*formulas, *found.inputs),
        recording=recording,
        seed=seed,
        progress=progress,
    )
    learned: Learned = learner(lesson, **options)
    # Every figure comes from the file as it is written.
    brain = reread(learned.brain)
    result = score(brain, found.log.take(held) if len(held) else log)
    steadying = None if model == "modular" else steadiness.suggest(brain, log)
    learned = replace(
        learned,
        brain=brain,
        notes=(*learned.notes, *filter(None, [steadying])),
        warnings=(*learned.warnings, *shortcomings(brain, log, result, model, options)),
    )
    return Outcome(learned, result, len(train), bool(len(held)))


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
            flag = "--" + option.replace("_", "-")
            raise OptionError(f"{flag} does not apply to --model {model}. Leave it out.")
    return learner


def _parse_feature(name: str, text: str) -> Formula:
    try:
        return parse(text)
    except FormulaError as error:
        raise OptionError(f"--feature {name}, at character {error.span[0] + 1}: {error}") from None


def _check_features(
    formulas: Mapping[str, Formula], inputs: Mapping[str, Input], actions: Sequence[str]
) -> None:
    earlier: dict[str, Formula] = {}
    for name, formula in formulas.items():
        if name in inputs or name in actions:
            raise NpcsmithError(f"--feature {name}: a column has that name. Choose another.")
        if leaked := [each for each in reads(formula) if each in actions]:
            raise NpcsmithError(f"--feature {name}: `{leaked[0]}` is the action. Read inputs only.")
        for error in mistakes(formula, scope_of(inputs, earlier)):
            raise NpcsmithError(f"--feature {name}: {error}")
        earlier[name] = formula
