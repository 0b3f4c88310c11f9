"""What is legal in a table but probably not meant: shadowed rows, unreachable states, dead ends."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...logs.wording import listed, shown
from ..diagram import steps_from
from ..text.source import Problem
from .choice import TableChoice
from .parts import UNKNOWN

Pattern = Mapping[int, int]

# Whether rows together cover a case is a hard question. Past this much work the answer is "no".
_EFFORT = 2_000_000


class Move(NamedTuple):
    """A transition that can happen. `row` is None for the fallback."""

    state: int
    action: int
    row: int | None


def moves(choice: TableChoice) -> list[Move]:
    """Every transition of a table, whatever the other columns may hold."""
    table, patterns = choice.table, choice.patterns(choice.columns)
    sizes = [choice.sizes[column] for column in choice.columns]
    by_state: dict[int | None, list[int]] = {}
    for index, pattern in enumerate(patterns):
        by_state.setdefault(pattern.get(0), []).append(index)
    found = []
    for state in range(sizes[0]):
        rows = sorted([*by_state.get(state, ()), *by_state.get(None, ())])
        asked = [(i, {at: code for at, code in patterns[i].items() if at}) for i in rows]
        for row in sorted(_winners([*asked, (len(patterns), {})], sizes, _EFFORT // sizes[0])):
            if row == len(patterns):
                found.append(Move(state, table.otherwise(state), None))
            else:
                found.append(Move(state, choice.codes[choice.name][table.rows[row].next], row))
    return found


def _winners(rows: list[tuple[int, Pattern]], sizes: Sequence[int], effort: int) -> set[int]:
    """The rows that come first in some case. The cases are split a column at a time."""
    winners: set[int] = set()
    pending = [rows]
    while pending:
        rows = pending.pop()
        effort -= len(rows)
        index, first = rows[0]
        if not first or effort < 0:
            winners.update([each for each, _ in rows] if first else [index])
            continue
        if all(each in winners for each, _ in rows):
            continue
        column = next(iter(first))
        open_rows = [row for row in rows if column not in row[1]]
        groups: dict[int, list[tuple[int, Pattern]]] = {}
        for each, pattern in rows:
            if pattern.get(column, sizes[column]) < sizes[column]:
                rest = {at: code for at, code in pattern.items() if at != column}
                groups.setdefault(pattern[column], []).append((each, rest))
        pending += [sorted(group + open_rows, key=lambda row: row[0]) for group in groups.values()]
        if len(groups) < sizes[column]:
            pending.append(open_rows)
    return winners


def table_cautions(choice: TableChoice) -> Iterator[Problem]:
    table, key, transitions = choice.table, ("table", choice.name), moves(choice)
    winners = {move.row for move in transitions}
    for index, row in enumerate(table.rows):
        if index in winners:
            continue
        unused = [
            name
            for name, value in row.when.items()
            if choice.codes[name][value] >= choice.sizes[name]
        ]
        yield Problem(
            (*key, "rows", index),
            f"Row {index + 1} never applies: {shown(unused[0])} starts in another state."
            " Change `start`, or delete the row."
            if unused
            else f"Row {index + 1} is shadowed: the rows above it match all that it matches."
            " Move it up, or delete it.",
        )
    reached = steps_from(choice.codes[choice.name][table.start], (m[:2] for m in transitions))
    leaving = {move.state for move in transitions if move.action != move.state}
    for code, action in enumerate(table.actions):
        if code not in reached:
            message = "is unreachable: no rows lead there from the start. Add one that does."
        elif code not in leaving and len(table.actions) > 1:
            message = "is a dead end: the NPC stays there until it is reset. Add a row that leaves."
        else:
            continue
        yield Problem((*key, "actions", code), f"The state {shown(action)} {message}")
    if stale := _stale_names(choice):
        yield Problem(
            ("lessons", choice.name),
            f"These lessons mention {listed(stale)}, which the brain no longer has, so `teach` "
            "will forget those. If you changed a name, change it here too.",
        )


def _stale_names(choice: TableChoice) -> list[str]:
    lessons = choice.table.lessons
    stale = [column for column in lessons.columns if column not in choice.codes]
    for context, votes in lessons.counts.items():
        pairs = [*zip(lessons.columns, context, strict=True), *((choice.name, a) for a in votes)]
        stale += [
            v for column, v in pairs if column in choice.codes and v not in choice.codes[column]
        ]
    return [name for name in dict.fromkeys(stale) if name != UNKNOWN]
