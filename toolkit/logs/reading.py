"""From a sheet of cells to a typed log."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..errors import NpcsmithError
from .kinds import text_column, typed_column
from .labels import merge_spellings
from .limits import MAX_ACTIONS
from .log import Column, Log, no_such_column
from .numbers import decimal_mark
from .sheet import Sheet
from .spelling import GAPS
from .wording import counted, listed, shown


def build_log(
    sheet: Sheet,
    actions: Collection[str],
    episode: str | None,
    only: Collection[str] | None,
    verbatim: Collection[str] = (),
) -> Log:
    """Type the sheet's columns. Its cells are released on the way, to save memory.

    `actions` stay text, and spellings of one action are merged. `verbatim` columns stay text
    exactly as spelt, even if they look like numbers. `only` leaves all other columns unread.
    """
    names = sheet.names
    if episode is not None and episode not in names:
        raise no_such_column(sheet.source, episode, names)
    episodes = _episodes(sheet, episode)
    marks = [decimal_mark(table) for table in sheet.tables]
    columns: dict[str, Column] = {}
    for name in names:
        if name in verbatim:
            columns[name] = text_column(sheet, name)
        elif name in actions:
            columns[name] = _action_column(sheet, name)
        elif only is None or name in only:
            try:
                columns[name] = typed_column(sheet, name, marks)
            except NpcsmithError:
                if name != episode:
                    raise
                columns[name] = text_column(sheet, name)  # any mix of words and numbers will do
        for table in sheet.tables:
            table.columns[name].clear()
    for axis in (axis for axes in sheet.vectors.values() for axis in axes if axis in columns):
        if columns[axis].kind == "bool":
            columns[axis] = replace(columns[axis], kind="number")
    unread = tuple(name for name in names if name not in columns)
    return Log(columns, episodes, sheet.source, tuple(sheet.warnings), unread)


def _action_column(sheet: Sheet, name: str) -> Column:
    spelt = text_column(sheet, name)
    if len(spelt.labels) > 20 * MAX_ACTIONS:
        return spelt  # far past the limit, however it is spelt
    merged = merge_spellings(spelt)
    kept = set(merged.labels)
    if dropped := [code for code, label in enumerate(spelt.labels) if label not in kept]:
        meant = (merged.labels[merged.values[np.argmax(spelt.values == c)]] for c in dropped[:8])
        sheet.warnings.append(
            f"{sheet.source}: in {shown(name)}, {listed(spelt.labels[c] for c in dropped)} "
            f"{'are' if dropped[1:] else 'is'} read as {listed(meant)}."
        )
    return merged


def _episodes(sheet: Sheet, episode: str | None) -> Ints:
    files = sheet.files()
    if episode is None:
        return files
    column = text_column(sheet, episode)
    codes = column.values
    blank = np.array([label.lower() in GAPS for label in column.labels])[codes]
    if blank.any() and not blank.all():
        sheet.warnings.append(
            f"{sheet.place(int(blank.argmax()))}: {shown(episode)} is empty on "
            f"{counted(int(blank.sum()), 'row')}, where the episode of the row before goes on."
        )
        codes = codes[np.maximum.accumulate(np.where(blank, 0, np.arange(len(codes))))]
    marks = files * len(column.labels) + codes
    starts = np.flatnonzero(np.diff(marks, prepend=-1))
    _, first_runs = np.unique(marks[starts], return_index=True)
    returns = np.delete(starts, first_runs)
    # Round numbers come back in every match, but only after a stretch of play.
    if len(returns) > len(first_runs) and len(marks) < 2 * len(starts):
        sheet.warnings.append(
            f"{sheet.place(returns[0])}: the episodes in {shown(episode)} are interleaved, as when "
            "several characters are logged each frame. An episode ends wherever the column "
            "changes, so memory, --lag and the hold-out see only scraps of play. Sort the rows by "
            "this column, or record a file for each character."
        )
    return np.repeat(np.arange(len(starts)), np.diff(starts, append=len(marks)))
