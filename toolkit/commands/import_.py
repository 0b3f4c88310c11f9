from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..logs.wording import counted
from .options import FILE, brain_argument
from .saving import open_to_edit, save_edit, saving_options
from .terminal import plain, warn, warn_of_each

if TYPE_CHECKING:
    from ..brain.model import Brain
    from ..brain.table.parts import Table


@click.command("import")
@brain_argument
@click.argument("sheet", metavar="SHEET.csv", type=FILE)
@saving_options
def import_(brain_path: Path, sheet: Path, output: Path | None, dry_run: bool) -> None:
    """Read rows or transitions back from a spreadsheet made by `export --to csv`."""
    from ..analysis.mode_cautions import mode_cautions
    from ..brain.table.rewriting import written
    from ..rewrite.sheets import import_sheet
    from .table_view import warn_if_saves_break

    old = open_to_edit(brain_path, output, dry_run, [sheet])
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as kept:
        new = import_sheet(old, sheet)
    warn_of_each(str(each.message) for each in kept)
    if old.modes:
        _print_mode_changes(old, new)
        cautions = list(mode_cautions(new))
    else:
        old, new = written(old, "import"), written(new, "import")
        for name, table in new.tables.items():
            _print_table_changes(name, old.tables[name], table)
        warn_if_saves_break(old, new)
        cautions = new.cautions()
    save_edit(old, new, brain_path, output, dry_run)
    warn_of_each([problem.message for problem in cautions[:10]])


def _print_mode_changes(old: Brain, new: Brain) -> None:
    from ..brain.modes.model import mode_words

    for name, before in old.ways.items():
        if (go := new.ways.get(name, ())) != before:
            ways = "; ".join(f"to {each.to} {each.words}" for each in go)
            click.echo(plain(f"{mode_words(name)}: {ways or 'is never left'}"))


def _print_table_changes(name: str, old: Table, new: Table) -> None:
    from ..analysis.differences import row_changes

    added, removed, lost_pins = row_changes(old, new)
    click.echo(
        f"{plain(name)}: {counted(len(new.rows), 'row')}, {added:,} of them new or changed; "
        f"{removed:,} of the old ones replaced or deleted."
    )
    for at in lost_pins:
        warn(plain(f"Row {at + 1} of {name} was pinned, and the sheet changes or drops it."))
    for word, was, now in ("start", old.start, new.start), ("fallback", old.fallback, new.fallback):
        if was != now:
            click.echo(plain(f"  Its {word} changes from {was} to {now}."))
