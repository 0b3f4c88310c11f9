from pathlib import Path

import click

from .options import FILE, brain_argument
from .saving import open_to_edit, save_edit, saving_options
from .terminal import plain, warn


@click.command("import")
@brain_argument
@click.argument("sheet", metavar="SHEET.csv", type=FILE)
@saving_options
def import_(brain_path: Path, sheet: Path, output: Path | None, dry_run: bool) -> None:
    """Read a table's rows back from a spreadsheet made by `export --to csv`."""
    from ..brain.table.rewriting import written
    from ..learners.dn.importing import import_sheet
    from ..logs.wording import counted
    from .table_view import warn_if_saves_break

    old = written(open_to_edit(brain_path, output, dry_run, [sheet]), "import")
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
