from pathlib import Path

import click

from .options import FILE, brain_argument
from .saving import open_to_edit, save_edit, saving_options
from .terminal import plain, warn, warn_of_each


@click.command("import")
@brain_argument
@click.argument("sheet", metavar="SHEET.csv", type=FILE)
@saving_options
def import_(brain_path: Path, sheet: Path, output: Path | None, dry_run: bool) -> None:
    """Read rows or transitions back from a spreadsheet made by `export --to csv`."""
    from ..analysis.mode_cautions import mode_cautions
    from ..brain.table.rewriting import written
    from ..editing.sheets import import_sheet
    from ..logs.wording import counted
    from .table_view import warn_if_saves_break

    brain = open_to_edit(brain_path, output, dry_run, [sheet])
    if brain.modes:
        edited = import_sheet(brain, sheet)
        for name, mode in edited.modes.items():
            if mode.go != brain.modes[name].go:
                click.echo(
                    plain(
                        f"{name}: "
                        + ("; ".join(f"to {x.to} {x.words}" for x in mode.go) or "is never left")
                    )
                )
        save_edit(brain, edited, brain_path, output, dry_run)
        warn_of_each([problem.message for problem in mode_cautions(edited)][:10])
        return
    old = written(brain, "import")
    new = written(import_sheet(old, sheet), "import")
    for name, table in new.tables.items():
        before, after = (
            {(frozenset(row.when.items()), row.next, row.pinned) for row in each.rows}
            for each in (old.tables[name], table)
        )
        click.echo(
            f"{plain(name)}: {counted(len(table.rows), 'row')}, {len(after - before):,} of them "
            f"new or changed; {len(before - after):,} of the old ones replaced or deleted."
        )
        kept = [(row.when, row.next, row.pinned) for row in table.rows]
        for index, row in enumerate(old.tables[name].rows, 1):
            if row.pinned and (row.when, row.next, True) not in kept:
                warn(plain(f"Row {index} of {name} was pinned, and the sheet changes or drops it."))
        for word in ("start", "fallback"):
            was, now = getattr(old.tables[name], word), getattr(table, word)
            if was != now:
                click.echo(plain(f"  Its {word} changes from {was} to {now}."))
    warn_if_saves_break(old, new)
    save_edit(old, new, brain_path, output, dry_run)
    for problem in new.cautions()[:10]:
        warn(problem.message)
