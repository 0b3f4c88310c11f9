"""Printing a transition table, and why it chose an action."""

from collections.abc import Mapping
from typing import Any

import click

from ..analysis import table_explaining
from ..brain.table.model import TableBrain
from ..brain.table.text import close_calls, fallback_words, grid, row_words
from ..formula.printing import formula_text
from .terminal import heading, percent, plain, print_table, warn

_FLIPS_SHOWN = 12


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
    for name, found in table_explaining.explain(brain, state).items():
        heading(f"{name}: {found.winner}")
        click.echo(plain(f"  Seen: {', '.join(found.seen)}"))
        _print_deciding_row(brain, name, found.row)
        flips = [("", f"if {each.change}", each.action) for each in found.flips]
        click.echo("  One change that would flip it:" if flips else "  No one input would flip it.")
        print_table(flips[:_FLIPS_SHOWN], left=3)
        rest = flips[_FLIPS_SHOWN:]
        click.echo(f"    ... and {len(rest)} more\n" if rest else "")


def _print_deciding_row(brain: TableBrain, name: str, index: int | None) -> None:
    if index is None:
        click.echo(plain(f"  No row matches, so {fallback_words(brain.tables[name])}."))
        return
    row = brain.tables[name].rows[index]
    click.echo(plain(f"  Row {index + 1} is the first to match: {row_words(brain, name, row)}"))
    if row.taught:
        rival = "" if row.contested is None else f"; many chose {row.contested}"
        share = percent(row.agreed / row.taught)
        click.echo(plain(f"  Of its {row.taught:,} lessons, {share} agreed{rival}."))


def warn_if_saves_break(old: TableBrain, new: TableBrain) -> None:
    if old.saving.fingerprint != new.saving.fingerprint:
        warn(
            "The tables now know other columns or values. If you ship this brain with "
            "--teachable, players' saves from the earlier one will be refused."
        )
