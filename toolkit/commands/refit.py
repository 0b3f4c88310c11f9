from pathlib import Path

import click

from .edit_view import print_edits, save_edit, saving_options
from .options import brain_argument, logs_argument, refuse_to_overwrite
from .output import percent, progress_bar, warn
from .score_view import print_change


@click.command()
@brain_argument
@logs_argument
@click.option(
    "--pin",
    metavar="NAME",
    multiple=True,
    help="An action or feature to leave as written. Repeatable. In a formula, write pin(...).",
)
@click.option(
    "--grow",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    help="Also add terms, up to this much size.",
)
@saving_options
def refit(
    brain_path: Path,
    logs: tuple[Path, ...],
    pin: tuple[str, ...],
    grow: int,
    output: Path | None,
    dry_run: bool,
) -> None:
    """Tune the numbers in a brain's formulas to logs."""
    from ..analysis.differences import edits
    from ..brain.file import load
    from ..editing.refitting import run

    if not dry_run:
        refuse_to_overwrite(output or brain_path, logs)
    brain = load(brain_path)
    with progress_bar() as progress:
        result = run(brain, logs, pin, grow, progress)
    for warning in result.warnings:
        warn(warning)
    if changed := edits(brain, result.brain):
        print_edits(changed)
        click.echo()
        for decision in brain.decisions:
            print_change(decision, result.before, result.after)
    else:
        click.echo(
            f"Found no numbers that beat the present {percent(result.before.accuracy)} on these "
            "rows." + " --grow 4 would try new terms." * (not grow)
        )
    save_edit(brain, result.brain, brain_path, output, dry_run)
