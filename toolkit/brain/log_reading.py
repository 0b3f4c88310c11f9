"""Reading logs the way a brain needs them."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from ..arrays import Ints
from ..errors import NpcsmithError, suggest
from ..logs.actions import empty_amounts
from ..logs.audit.bookkeeping import is_named_like_an_episode
from ..logs.audit.pauses import find_waits
from ..logs.cells import has_words, joined
from ..logs.kinds import typed_column
from ..logs.labels import folded, text_meaning
from ..logs.lists import shaped, slot_columns
from ..logs.log import Column, Log
from ..logs.nested_values import PACKED
from ..logs.raw_log import RawLog, read_files
from ..logs.reading import build_log
from ..logs.request import Known, Request
from ..logs.sources import Paths
from ..logs.spelling import NULL
from ..logs.study import Study
from ..logs.timing import lagged, paired_rows
from ..logs.wording import counted, listed, shown
from .inputs import Input
from .model import Brain
from .moves.model import Move
from .picks.scene import logged_as
from .text.toml import string_text

# An option that stands after all of a user's quoted text.
_OPTION = re.compile(r"(?<= )--(columns|encoding|episode|keep|ignore .*)(?=[^`]*$)")
_IN_A_BRAIN = {"keep": "a line under [inputs] in the brain", "ignore": "take it out of the brain."}


def for_a_brain(message: str) -> str:
    """Advice on reading a log, with the brain's own settings in place of `learn`'s options."""

    def setting(option: re.Match[str]) -> str:
        return _IN_A_BRAIN.get(option[1].split()[0], f"`{option[1]}` under [log] in the brain")

    return _OPTION.sub(setting, message)


def known_names(brain: Brain) -> Known:
    """Every column that the brain names, each with its former names."""
    how = brain.recording
    others = filter(None, [*brain.output_columns, how.episode, how.reward, how.per])
    return {n: how.was.get(n, ()) for n in others} | {n: i.was for n, i in brain.inputs.items()}


def read_states(brain: Brain, logs: Paths, more: Collection[str] = ()) -> Log:
    """Every row, with the columns that the brain reads and any of `more` that the log has."""
    try:
        log = _read_states(brain, logs, more)
    except NpcsmithError as error:
        raise type(error)(for_a_brain(str(error))) from None
    return replace(log, warnings=tuple(map(for_a_brain, log.warnings)))


def _read_states(brain: Brain, logs: Paths, more: Collection[str]) -> Log:
    how, episode = brain.recording, brain.recording.episode
    shape = brain.crowd.shape(how.per)
    actions = [name for name in brain.decisions if name in more and name in brain.output_columns]
    moves = [
        x for n, x in brain.outputs_of(Move).items() if n in more and n not in brain.output_columns
    ]
    more = {*more, *(name for each in moves for name in each.given)} - {x.name for x in moves}
    texts = [name for name, each in brain.inputs.items() if each.kind == "text"]
    spelt = [name for name in (*actions, *texts, episode) if name]
    # A decision whose actions are spelt as lists takes them as they are spelt.
    whole = [n for n, each in brain.decisions.items() if any(map(PACKED.fullmatch, each))]
    outputs = [name for name in brain.output_columns if name not in whole]
    others, known = [*whole, *brain.used_inputs], known_names(brain)
    raw = read_files(logs, Request(outputs, others, how.columns, how.encoding, known, spelt))
    if episode is not None and episode not in raw.names:
        raw.warnings.append(
            f"{raw.source}: there is no column {shown(episode)}, which the brain names under "
            "[log], so each file counts as one episode."
        )
        episode = None
    if how.episode is None and raw.is_recorded:
        episode = "episode"
    elif how.episode is None and brain.remembers:
        raw.warnings.extend(islice(_unnamed_episodes(brain, raw), 1))
    for name, fields in brain.crowd.lists.items():
        raw.expect_list(name, fields)
    inputs = brain.used_inputs.values()
    for each in (each for each in inputs if each.name not in raw.names):
        if not each.has_gaps:
            others = [name for name in raw.names if name not in known]
            renamed = f' {suggest(each.name, others)} If it was renamed, give it was = ["OLD"].'
            raise NpcsmithError(
                f"{raw.source}: there is no column {shown(each.name)}, which the brain reads. "
                f"Record it, or edit the brain.{renamed if others else ''}"
            )
        raw.names.append(each.name)
    wanted = {*brain.used, *more, *shape.columns(raw.names)}
    wanted -= shape.picks.keys() - {*more}
    if how.per is not None:
        lists = brain.crowd.lists.items()
        wanted |= {logged_as(x, n, raw.names) or "" for n, fields in lists for x in fields.values()}
    _check_fields(brain, raw.names, raw.source)
    log = build_log(raw, actions, episode, wanted, verbatim=texts)
    log = shaped(log, shape, raw.place, shared={*brain.inputs, *brain.output_columns, *more})
    logged = with_directions(brain, log).columns
    log = replace(log, columns={n: _in_its_terms(brain, c) for n, c in logged.items()})
    misfits = [
        f"{log.source}: {misfit}"
        for each in inputs
        for misfit in _misfits(each, log.column(each.name), logged[each.name].labels)
    ]
    return replace(log, warnings=(*log.warnings, *misfits))


def with_directions(brain: Brain, log: Log) -> Log:
    """With a column of directions for each move whose axes or buttons the log has."""
    found = {
        name: Column(name, "text", each.movement.logged(log), each.actions)
        for name, each in brain.outputs_of(Move).items()
        if not log.columns.keys().isdisjoint(each.movement.axes)
    }
    return replace(log, columns={**log.columns, **found}) if found else log


def with_order(brain: Brain, found: Study) -> Brain:
    """Record the order of the state's numbers, so that a game may pass a bare list."""
    unread = (each.column for each in found.findings if each.kind in ("constant", "leak"))
    state = {*found.inputs, *unread}
    order = tuple(name for name in found.log.columns if name in state or name in brain.inputs)
    if order == tuple(brain.used_inputs) or any(i.kind == "text" for i in brain.inputs.values()):
        return brain
    return replace(brain, recording=replace(brain.recording, order=order))


def read_play(brain: Brain, logs: Paths, more: Collection[str] = ()) -> Log:
    """States paired with the logged actions and rewards, as they were when the brain learned."""
    return read_numbered_play(brain, logs, more)[0]


def read_numbered_play(
    brain: Brain, logs: Paths, more: Collection[str] = (), inputs: Mapping[str, Input] | None = None
) -> tuple[Log, Ints]:
    """With the row that each state stands on in the logs. The first is 1.

    `inputs` are another brain's, and say how to read the columns that this one does not name.
    """
    how = brain.recording
    outcomes = [*brain.output_names, *([how.reward] if how.reward else [])]
    reader = replace(brain, inputs={**inputs, **brain.inputs}) if inputs else brain
    log, rows = without_waits(brain, read_states(reader, logs, {*outcomes, *more, *watched(brain)}))
    present = [name for name in outcomes if name in log.columns]
    play = lagged(log, present, how.lag, how.lag_clock, brain.crowd.shape(how.per))
    if present:
        play = replace(play, warnings=(*play.warnings, *_unlogged(brain, log)))
    return play, rows[paired_rows(log, how.lag, how.lag_clock)[0]] + 1


def _unlogged(brain: Brain, log: Log) -> Iterator[str]:
    """Warnings of outputs whose columns are missing, or have empty cells."""
    absent = [n for n in (*brain.decisions, *brain.analog) if n not in log.columns]
    if absent and brain.kind == "scores":
        yield f"{log.source}: there is no column {listed(absent)}, so nothing there judges it."
    for column in (log.columns[name] for name in brain.analog if name not in absent):
        yield from map(str, empty_amounts(column))


def watched(brain: Brain) -> list[str]:
    """The columns that show whether the game stands still, those that it does not read included."""
    names = [*brain.inputs, *(brain.source.switched_off if brain.source else ())]
    return [name for name in names if brain.recording.skip_waits and name != brain.clock]


def without_waits(brain: Brain, log: Log) -> tuple[Log, Ints]:
    """Less any pauses and thinking time that the brain skips, and the rows that are left."""
    state = [*watched(brain), *brain.crowd.shape(brain.recording.per).columns(log.columns)]
    acts = [name for name in (*brain.decisions, *brain.analog) if name in log.columns]
    state = [name for name in state if name in log.columns]
    if brain.recording.skip_waits and (waits := find_waits(log, state, acts)):
        return waits.cut_from(log), waits.kept
    return log, np.arange(len(log))


def _unnamed_episodes(brain: Brain, raw: RawLog) -> Iterator[str]:
    """A brain that is written by hand seldom has a [log], and would never be reset."""
    known, files = known_names(brain), len(raw.files)
    for name in (n for n in raw.names if n not in known and is_named_like_an_episode(n)):
        with suppress(NpcsmithError):
            marks = np.nan_to_num(typed_column(raw, name).values)
            # It changes within some file, and comes back to no value there, as a button would.
            if files <= np.count_nonzero(np.diff(marks)) < files * len(np.unique(marks)):
                yield (
                    f"{raw.source}: the NPC remembers through the whole of each file. If "
                    f"{shown(name)} tells games apart, add episode = {string_text(name)} under "
                    "[log] in the brain."
                )


def _check_fields(brain: Brain, names: Collection[str], source: str) -> None:
    for name, fields in brain.crowd.lists.items():
        slots = slot_columns(names, name).values()
        logged = names if brain.recording.per else {field for each in slots for field in each}
        for field, each in fields.items():
            is_needed = each.name in brain.used_fields and not each.has_gaps
            if logged and is_needed and not logged_as(each, name, logged):
                raise NpcsmithError(
                    f"{source}: no column holds the {shown(field)} of {shown(name)}, which the "
                    f"brain reads. {suggest(field, logged)}"
                )


def _in_its_terms(brain: Brain, column: Column) -> Column:
    """Actions under their present names, and gap words as gaps where the brain expects numbers."""
    expected = brain.inputs.get(column.name)
    if expected and expected.kind != "text" and column.labels and not has_words(column):
        return Column(column.name, expected.kind, np.full(len(column.values), np.nan))
    listed_here = expected.values if expected else brain.decisions.get(column.name, ())
    was = {} if expected else brain.recording.was
    now = {folded(old): name for name in listed_here for old in was.get(name, ())}
    if NULL in listed_here and "" not in listed_here:
        now[""] = NULL  # an older brain took it for a word
    spelt = {text_meaning(value): value for value in reversed(listed_here)} if expected else {}
    labels = tuple(
        label
        if label in listed_here
        else now.get(folded(label), spelt.get(text_meaning(label), label))
        for label in column.labels
    )
    return (
        column if labels == column.labels else joined(column.name, [replace(column, labels=labels)])
    )


def _misfits(expected: Input, column: Column, spelt: Collection[str]) -> Iterator[str]:
    """Cells that have a meaning, but probably not the one that the designer has in mind."""
    name = shown(expected.name)
    if column.kind == "text":
        if others := sorted({*spelt} - {*column.labels, ""}):
            yield (
                f"{name} holds {listed(others)}, which the brain spells in another case. That is "
                "read as the same value here, but the game must give the NPC the brain's spelling."
            )
        strangers = [label for label in column.labels if label not in expected.values]
        if strangers and expected.kind == "text":
            yield (
                f"{name} holds {listed(strangers)}, which the brain does not list under [inputs]. "
                + suggest(strangers[0], expected.values)
            )
    elif expected.kind == "bool" and column.kind == "number":
        yield f"{name} holds numbers, but the brain reads it as a boolean: all but 0 are true."
    elif not expected.has_gaps and (gaps := int(np.isnan(column.values).sum())):
        meaning = "false" if expected.kind == "bool" else "0. Set its `missing` to change that"
        yield f"{name} is empty on {counted(gaps, 'row')}, which the brain reads as {meaning}."
