"""Picks are learned first. What they and their lists offer is then shown to the other learners."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Bools, Floats
from ...brain.inputs import Input
from ...brain.picks import Crowd, Pick
from ...brain.scores import ScoreBrain
from ...brain.survey import survey
from ...errors import NpcsmithError, OptionError
from ...fit.picks import Picks
from ...formula.checking import is_condition
from ...formula.evaluation import Values, Words, evaluate, take
from ...formula.tree import Formula, Name, Text, call, reads, substituted
from ...logs.audit.bookkeeping import bookkeeping
from ...logs.lists import ABSENT, ROW, ListOptions, gather, slot_columns
from ...logs.log import Column, Log
from ...logs.raw_log import matching
from ...logs.wording import listed, shown
from ..icn.readings import Readings
from ..lesson import Learned, Lesson
from .ideas import NAMED_VALUES, Pool
from .search import PickSearch

MAX_SIZE = 16
# A longer log is sampled down to about this many candidates.
_CANDIDATES = 40_000


def with_lists(
    learner: Callable[..., Learned], model: str, log: Log, shape: ListOptions, keep: Sequence[str]
) -> Callable[..., Learned]:
    """A learner that also knows lists. The given one learns the actions, if there are any."""
    if model != "icn":
        raise OptionError(f"--model {model} cannot read lists or pick. Leave --model out.")

    def learn(lesson: Lesson, **options: Any) -> Learned:
        lesson = replace(lesson, recording=replace(lesson.recording, per=shape.per))
        fields, notes = _fields(log, shape, keep)
        others = partial(learner, **options)
        learned = _learn(lesson, shape, Crowd(fields), others, options.get("max_size"))
        return replace(learned, notes=(*notes, *learned.notes))

    return learn


def _learn(
    lesson: Lesson,
    shape: ListOptions,
    crowd: Crowd,
    others: Callable[[Lesson], Learned],
    max_size: int | None,
) -> Learned:
    warnings = []
    for done, (name, among) in enumerate(shape.picks.items()):
        lesson.progress(f"Learning {name}", done / (len(shape.picks) + len(lesson.actions)))
        crowd = _with_pick(lesson, crowd, name, among, max_size or MAX_SIZE)
    if blank := [n for n, x in crowd.picks.items() if not any(map(reads, x.formulas.values()))]:
        warnings.append(
            f"Learned next to nothing about {listed(blank)}: no field tells who is picked. "
            "Log what the player looks at in each candidate, or record more play."
        )
    if not lesson.actions:
        return Learned(ScoreBrain(**lesson.shared(), scores={}, crowd=crowd), (), tuple(warnings))
    summaries = _summaries(lesson, crowd)
    learned = others(_shown(lesson, crowd, summaries))
    brain = learned.brain
    assert isinstance(brain, ScoreBrain)
    features = {n: each for n, each in summaries.items() if n in brain.used and each != Name(n)}
    brain = replace(
        brain, inputs=lesson.inputs, features=features | {**brain.features}, crowd=crowd
    )
    return replace(learned, brain=brain, warnings=(*warnings, *learned.warnings))


def _fields(
    log: Log, shape: ListOptions, keep: Sequence[str]
) -> tuple[dict[str, dict[str, Input]], list[str]]:
    """Each list's fields, and a note on each that is left out."""
    found, notes = {}, []
    for name in shape.lists:
        people = gather(log, name)
        if not len(people):
            raise NpcsmithError(
                f"{log.source}: every slot of {shown(name)} is empty. Check --list."
            )
        columns = {short: each for short, each in people.fields.items() if short != ROW}
        kept = [column for each in keep for column in matching(each, [*log.columns, *columns])]
        kept += [field for each in slot_columns(kept, name).values() for field in each]
        doubtful = [short for short in columns if short not in kept]
        left_out = bookkeeping(Log(columns, np.zeros(len(people), dtype=np.intp)), doubtful)
        notes += [f"In {shown(name)}, {each.message}" for each in left_out.values()]
        found[name] = {short: survey(columns[short]) for short in columns if short not in left_out}
    return found, notes


def _values(lesson: Lesson, crowd: Crowd, formulas: Mapping[str, Formula]) -> ScoreBrain:
    """A brain that works these formulas out."""
    return ScoreBrain(**lesson.shared(), scores={"\ud800": formulas}, crowd=crowd)


def _with_pick(lesson: Lesson, crowd: Crowd, name: str, among: str, max_size: int) -> Crowd:
    own = {each.name: each for each in crowd.lists[among].values()}
    scene = _values(lesson, crowd, {n: Name(n) for n in lesson.offered}).scene(lesson.log)
    people, names = scene.lists[among], [*own, *lesson.offered]
    logged = people.named_by(lesson.log.column(name))
    luck = np.random.default_rng(lesson.seed).random(len(logged))
    kept = np.flatnonzero(((logged != ABSENT) & (luck < _CANDIDATES / len(people)))[people.rows])
    if not len(kept) or logged.max() < 0:
        raise NpcsmithError(
            f"{lesson.log.source}: {shown(name)} never names a candidate of {shown(among)}. "
            "It must hold the slot's number, as the column names spell it."
        )
    values = take(scene.for_each(among, [Name(each) for each in names]), kept)
    flags = {*lesson.conditions, *(n for n, each in own.items() if each.kind == "bool")}
    loss = Picks.of(people.rows[kept], logged[people.rows[kept]] == kept)
    readings = [*map(Name, names), *_extracted(lesson, own, values, loss.targets)]
    found = PickSearch(Pool(readings, values, flags, set(own), len(kept)), loss, max_size).run()
    pick = Pick(name, among, found.score, found.when, found.above)
    return Crowd(crowd.lists, {**crowd.tiers, **found.tiers}, {**crowd.picks, name: pick})


def _column(name: str, values: Floats | Words, is_flag: bool) -> Column:
    if isinstance(values, Words):
        return Column(name, "text", values.codes, values.labels)
    return Column(name, "bool" if is_flag else "number", values)


def _extracted(
    lesson: Lesson, own: Mapping[str, Input], values: Values, picked: Bools
) -> list[Formula]:
    """Distances, shares and the like, as for any log, written out since a field has no features."""
    inputs = {n: each for n, each in {**own, **lesson.inputs}.items() if n in values}
    columns = {n: _column(n, values[n], each.kind == "bool") for n, each in inputs.items()}
    taken = Column(ROW, "text", picked.astype(np.intp), ("passed", "picked"))
    log = Log({**columns, ROW: taken}, np.arange(len(picked)))
    flat = Lesson(name="", log=log, actions=(ROW,), inputs=inputs, offered=tuple(inputs))
    whole: dict[str, Formula] = {}
    for name, formula in Readings(flat).extracted.items():
        whole[name] = substituted(formula, whole)
    return [each for each in whole.values() if not own.keys().isdisjoint(reads(each))]


def _summaries(lesson: Lesson, crowd: Crowd) -> dict[str, Formula]:
    """What an action may depend on, by the name that it is offered under."""
    found: dict[str, Formula] = {}
    for name, (pick, field) in crowd.of_picked.items():
        if field is None or field.kind != "text":
            found[name] = Name(name)
        for value in field.values if field and len(field.values) <= NAMED_VALUES else ():
            found[f"{pick.name}_is_{value}"] = call("==", Name(name), Text(value))
    for among, fields in crowd.lists.items():
        is_ever_empty = not np.diff(gather(lesson.log, among).firsts).all()
        found[f"{among}_count"] = call("count", Name(among))
        for short, each in fields.items():
            if each.kind == "bool":
                found[f"{among}_{short}_count"] = call("count", Name(each.name))
            ends = (("least", "min", each.max), ("greatest", "max", each.min))
            for word, cap, end in ends * (each.kind == "number"):
                over = call(word, Name(each.name))
                # An empty list would give 1e30, which no curve can be fitted to.
                found[f"{word}_{among}_{short}"] = call(cap, over, end) if is_ever_empty else over
    taken = {*lesson.log.columns, *lesson.log.unread, *lesson.features} - crowd.picks.keys()
    return {name: each for name, each in found.items() if name not in taken}


def _shown(lesson: Lesson, crowd: Crowd, summaries: Mapping[str, Formula]) -> Lesson:
    """With the summaries as inputs, in the whole log that the lesson's rows were taken from."""
    whole, rows = lesson.log.origin or (lesson.log, np.arange(len(lesson.log)))
    values = _values(lesson, crowd, summaries).scene(whole).values
    columns = {}
    for name, formula in summaries.items():
        column = evaluate(formula, values, len(whole))
        is_flag = is_condition(formula, [n for n, x in crowd.inputs.items() if x.kind == "bool"])
        columns[name] = _column(name, column, is_flag)
    log = replace(whole, columns={**whole.columns, **columns}).take(rows)
    inputs = {name: survey(log.columns[name]) for name in columns}
    return replace(
        lesson, log=log, inputs={**lesson.inputs, **inputs}, offered=(*lesson.offered, *inputs)
    )
