"""Printing a transition table, and why it chose an action."""

from collections.abc import Mapping
from typing import Any

import click

from ..brain.table.cells import meant
from ..brain.table.model import TableBrain
from ..brain.table.text import close_calls, fallback_words, grid, row_words, value_words
from ..errors import NpcsmithError, OptionError, suggest
from ..formula.printing import formula_text
from .terminal import heading, percent, plain, print_table, warn


def show(brain: TableBrain) -> None:
    if brain.used_features:
        heading("features")
        for name, formula in brain.used_features.items():
            click.echo(plain(f"  {name} = {formula_text(formula)}"))
        click.echo()
    if banded := [name for name in brain.senses if name in brain.bands]:
        heading("bands")
        for name in banded:
            meanings = brain.bands[name].meanings().items()
            click.echo(plain(f"  {name}: " + "; ".join(f"{band} is {m}" for band, m in meanings)))
        click.echo()
    for name, table in brain.tables.items():
        heading(f"{name}: starts in {table.start}; the first matching row wins")
        rows = grid(brain, name)
        print_table(rows, left=len(rows[0]) - 3, right=len(rows[0]) - 1)
        click.echo(plain(f"  If no row matches, {fallback_words(table)}."))
        if calls := close_calls(brain, name):
            click.echo("  The closest calls among the lessons:")
            print_table([("", *call) for call in calls], left=3)
        click.echo()


def explain(brain: TableBrain, state: Mapping[str, Any]) -> None:
    """`state` may hold an action column's previous action; without it, the episode begins."""
    if typed := [name for name in state if name not in brain.settable]:
        raise OptionError(f"A table works out `{typed[0]}` itself. Give the inputs behind it.")
    now = brain.sense(state) | {name: _state(brain, name, state) for name in brain.tables}

    def words(column: str, code: int) -> str:
        return value_words(
            brain, column, brain.vocabulary[column][code] if code >= 0 else "(other)"
        )

    for name, table in brain.tables.items():
        columns = brain.columns[name]
        context = [now[column] for column in columns]
        index, action = brain.answer(name, context)
        heading(f"{name}: {table.actions[action]}")
        click.echo(plain(f"  Seen: {', '.join(words(each, now[each]) for each in columns)}"))
        if index is None:
            click.echo(plain(f"  No row matches, so {fallback_words(table)}."))
        else:
            row = table.rows[index]
            click.echo(
                plain(f"  Row {index + 1} is the first to match: {row_words(brain, name, row)}")
            )
            if row.taught:
                rival = "" if row.contested is None else f"; many chose {row.contested}"
                share = percent(row.agreed / row.taught)
                click.echo(plain(f"  Of its {row.taught:,} lessons, {share} agreed{rival}."))
        flips = [
            (f"if {words(column, code)}", table.actions[other])
            for at, column in enumerate(columns[1:], start=1)
            for code in range(len(brain.decisions.get(column) or brain.vocabulary[column]))
            if (other := brain.answer(name, [*context[:at], code, *context[at + 1 :]])[1]) != action
        ]
        click.echo("  One change that would flip it:" if flips else "  No one input would flip it.")
        print_table([("", *flip) for flip in flips[:12]], left=3)
        click.echo(f"    ... and {len(flips) - 12} more\n" if flips[12:] else "")


def _state(brain: TableBrain, name: str, state: Mapping[str, Any]) -> int:
    table = brain.tables[name]
    text = table.start if state.get(name) is None else str(state[name])
    if (action := meant(text, table.states)) is None:
        raise NpcsmithError(f"`{name}` has no action `{text}`. {suggest(text, table.actions)}")
    return brain.codes[name][action]


def warn_if_saves_break(old: TableBrain, new: TableBrain) -> None:
    if old.saving.fingerprint != new.saving.fingerprint:
        warn(
            "The tables now know other columns or values. If you ship this brain with "
            "--teachable, players' saves from the earlier one will be refused."
        )
