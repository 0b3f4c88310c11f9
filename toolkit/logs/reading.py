"""From the cells of the files to a typed log."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..arrays import Ints, latest
from ..errors import NpcsmithError
from .cells import joined
from .kinds import typed_column
from .labels import merge_spellings, text_meaning
from .limits import MAX_ACTIONS, MAX_TEXT_VALUES
from .lists import ListOptions
from .log import AXES, Column, Log, no_such_column
from .raw_log import RawLog
from .spelling import GAPS, UNSAVED
from .wording import and_others, counted, listed, shown


def build_log(
    raw: RawLog,
    actions: Collection[str],
    episode: str | None,
    only: Collection[str] | None,
    verbatim: Collection[str] = (),
) -> Log:
    """Type the columns. Their cells are released on the way, to save memory.

    `actions` stay text, and spellings of one action are merged. `verbatim` columns stay text
    exactly as spelt. Both must have been read as text. `only` leaves all other columns unread.
    """
    names = raw.names
    if episode is not None and episode not in names:
        raise no_such_column(raw.source, episode, names)
    episodes = _episodes(raw, episode)
    columns: dict[str, Column] = {}
    for name in names:
        if only is None or name in only or name in actions:
            _check_formulas(raw, name)
        if name in verbatim:
            columns[name] = joined(name, raw.blocks(name))
        elif name in actions:
            columns[name] = _action_column(raw, name)
        elif only is None or name in only:
            try:
                columns[name] = _in_one_case(raw, typed_column(raw, name))
            except NpcsmithError:
                if name != episode:
                    raise
                columns[name] = joined(name, raw.blocks(name))  # any words will do
        for file in raw.files:
            file.columns.get(name, []).clear()
    for vector, axes in raw.vectors.items():
        for axis in (each for each in axes if each in columns and columns[each].kind != "text"):
            is_usual = axes == [vector + letter for letter in AXES[: len(axes)]]
            columns[axis] = replace(columns[axis], kind="number", vector=vector * is_usual)
    _warn_of_absent_columns(raw, columns, actions)
    unread = tuple(name for name in names if name not in columns)
    return Log(columns, episodes, raw.source, tuple(raw.warnings), unread)


def _check_formulas(raw: RawLog, name: str) -> None:
    for file in raw.files:
        if any(UNSAVED in block.labels for block in raw.blocks(name, file)):
            raise NpcsmithError(
                f"{file.source}: {shown(name)} holds formulas with no stored value. Open the "
                "workbook in a spreadsheet program and save it, which works them out."
            )


def _warn_of_absent_columns(raw: RawLog, read: Collection[str], actions: Collection[str]) -> None:
    lacking: dict[tuple[str, ...], list[str]] = {}
    slots = {*ListOptions(tuple(raw.lists)).columns(read)}  # a shorter list has fewer
    for file in raw.files:
        lacks = tuple(name for name in read if name not in file.columns and name not in slots)
        lacking.setdefault(lacks, []).append(file.source)
        for name in filter(actions.__contains__, lacks):
            raise no_such_column(file.source, name, file.columns)
    raw.warnings.extend(
        f"{and_others(sources)}: there is no column {listed(lacks)}, so it is a gap in those rows."
        for lacks, sources in lacking.items()
        if lacks
    )


def _action_column(raw: RawLog, name: str) -> Column:
    spelt = joined(name, raw.blocks(name))
    if len(spelt.labels) > 20 * MAX_ACTIONS:
        return spelt  # far past the limit, however it is spelt
    return _reported(raw, spelt, merge_spellings(spelt), "")


def _in_one_case(raw: RawLog, column: Column) -> Column:
    if len(column.labels) > 20 * MAX_TEXT_VALUES or column.kind != "text":
        return column
    if len({*map(text_meaning, column.labels)}) == len(column.labels):
        return column
    fix = " The game must give the NPC that spelling."
    return _reported(raw, column, merge_spellings(column, text_meaning), fix)


def _reported(raw: RawLog, spelt: Column, merged: Column, fix: str) -> Column:
    kept, used = set(merged.labels), np.flatnonzero(np.bincount(spelt.values))
    if dropped := [code for code in used if spelt.labels[code] not in kept]:
        meant = (merged.labels[merged.values[np.argmax(spelt.values == c)]] for c in dropped[:8])
        raw.warnings.append(
            f"{raw.source}: in {shown(spelt.name)}, {listed(spelt.labels[c] for c in dropped)} "
            f"{'are' if dropped[1:] else 'is'} read as {listed(meant)}.{fix}"
        )
    return merged


def _episodes(raw: RawLog, episode: str | None) -> Ints:
    games = np.concatenate([np.searchsorted(f.table.starts, f.lines, "right") for f in raw.files])
    firsts = np.diff(games, prepend=0) != 0
    firsts[np.cumsum([0, *(len(file.lines) for file in raw.files[:-1])])] = True
    files: Ints = np.cumsum(firsts) - 1
    if episode is None:
        return files
    column = joined(episode, [block.as_text() for block in raw.blocks(episode)])
    codes = column.values
    blank = np.array([label.lower() in GAPS for label in column.labels])[codes]
    if blank.any() and not blank.all():
        raw.warnings.append(
            f"{raw.place(int(blank.argmax()))}: {shown(episode)} is empty on "
            f"{counted(int(blank.sum()), 'row')}, where the episode of the row before goes on."
        )
        codes = codes[latest(~blank)]
    marks = files * len(column.labels) + codes
    starts = np.flatnonzero(np.diff(marks, prepend=-1))
    _, first_runs = np.unique(marks[starts], return_index=True)
    returns = np.delete(starts, first_runs)
    # Round numbers come back in every match, but only after a stretch of play.
    if len(returns) > len(first_runs) and len(marks) < 2 * len(starts):
        raw.warnings.append(
            f"{raw.place(returns[0])}: the episodes in {shown(episode)} are interleaved, as "
            "when several characters are logged each frame. An episode ends wherever the column "
            "changes, so memory, the lag and the hold-out see only scraps of play. Sort the rows "
            "by this column, or record a file for each character."
        )
    return np.repeat(np.arange(len(starts)), np.diff(starts, append=len(marks)))
