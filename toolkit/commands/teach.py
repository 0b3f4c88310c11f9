from pathlib import Path

import click

from .options import brain_argument, logs_argument
from .saving import open_to_edit, save_edit, saving_options
from .terminal import percent, warn, warn_of_each


@click.command()
@brain_argument
@logs_argument
@saving_options
def teach(brain_path: Path, logs: tuple[Path, ...], output: Path | None, dry_run: bool) -> None:
    """Add the lessons in new logs to a table. Pinned rows and comments stay."""
    from ..analysis.accuracy import score
    from ..brain.table.rewriting import written
    from ..learners.dn.teaching import add_lessons, read_lessons
    from ..logs.wording import counted
    from .table_view import warn_if_saves_break

    brain = written(open_to_edit(brain_path, output, dry_run, logs), "teach")
    log = read_lessons(brain, logs)
    warn_of_each(log.warnings)
    taught = add_lessons(brain, log, logs)
    warn_of_each(taught.warnings)
    click.echo(
        f"{counted(len(log), 'lesson')}: {counted(taught.added, 'row')} added, "
        f"{taught.redirected:,} now lead elsewhere."
    )
    if taught.overruled:
        click.echo(f"Pinned rows overruled {counted(taught.overruled, 'lesson')}.")
    for name, row in taught.undone:
        place = "The fallback" if row is None else f"Row {row + 1}"
        warn(
            f"{place} of `{name}` went against its earlier lessons, as a hand edit does, and the "
            "new ones outweigh it. To keep an edit, give its row pinned = true before you teach."
        )
    before, after = (percent(score(each, log).accuracy) for each in (brain, taught.brain))
    click.echo(f"Accuracy on these lessons: {before} before, {after} after.")
    warn_if_saves_break(brain, taught.brain)
    save_edit(brain, taught.brain, brain_path, output, dry_run)
