"""Which row of a transition table decides one state, and what would change the answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..brain.table.cells import meant
from ..brain.table.model import TableBrain
from ..brain.table.text import value_words
from ..errors import NpcsmithError, OptionError, suggest


class TableFlip(NamedTuple):
    """A change to one column, in words, and the action that the table then gives."""

    change: str
    action: str


@dataclass(frozen=True)
class TableExplanation:
    """One table in one state. `seen` has each of its columns in words.

    `row` is the index of the first row to match. With None, the fallback decides.
    """

    winner: str
    seen: list[str]
    row: int | None
    flips: list[TableFlip]


def explain(brain: TableBrain, state: Mapping[str, Any]) -> dict[str, TableExplanation]:
    """`state` may hold an action column's previous action; without it, the episode begins."""
    if typed := [name for name in state if name not in brain.settable]:
        raise OptionError(f"A table works out `{typed[0]}` itself. Give the inputs behind it.")
    now = context_at(brain, state)
    return {name: _explained(brain, name, now) for name in brain.tables}


def context_at(brain: TableBrain, state: Mapping[str, Any]) -> dict[str, int]:
    """The code of each column that a row may ask about."""
    return brain.sense(state) | {name: _previous(brain, name, state) for name in brain.tables}


def _explained(brain: TableBrain, name: str, now: Mapping[str, int]) -> TableExplanation:
    actions, columns = brain.tables[name].actions, brain.columns[name]
    context = [now[column] for column in columns]
    row, winner = brain.answer(name, context)
    flips = [
        TableFlip(_words(brain, column, code), actions[other])
        for at, column in enumerate(columns[1:], start=1)
        for code in range(len(brain.decisions.get(column) or brain.vocabulary[column]))
        if (other := brain.answer(name, [*context[:at], code, *context[at + 1 :]])[1]) != winner
    ]
    seen = [_words(brain, column, now[column]) for column in columns]
    return TableExplanation(actions[winner], seen, row, flips)


def _words(brain: TableBrain, column: str, code: int) -> str:
    return value_words(brain, column, brain.vocabulary[column][code] if code >= 0 else "(other)")


def _previous(brain: TableBrain, name: str, state: Mapping[str, Any]) -> int:
    table = brain.tables[name]
    text = table.start if state.get(name) is None else str(state[name])
    if (action := meant(text, table.states)) is None:
        raise NpcsmithError(f"`{name}` has no action `{text}`. {suggest(text, table.actions)}")
    return brain.codes[name][action]
