from pathlib import Path

import click

from .accuracy_view import print_amount_changes, print_change
from .options import brain_argument, logs_argument, pin_option
from .saving import open_to_edit, save_edit, saving_options
from .terminal import percent, progress_bar, warn_of_each


@click.command()
@brain_argument
@logs_argument
@pin_option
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
    from ..rewrite.refit import run
    from .check_view import print_edits

    brain = open_to_edit(brain_path, output, dry_run, logs)
    with progress_bar() as progress:
        result = run(brain, logs, pin, grow, progress)
    warn_of_each(result.warnings)
    if changed := edits(brain, result.brain):
        print_edits(changed)
        click.echo()
        for decision in brain.decisions:
            print_change(decision, result.before, result.after)
        print_amount_changes(result.before, result.after)
    elif not brain.decisions:
        click.echo("Found no numbers that beat the present ones on these rows.")
    else:
        click.echo(
            f"Found no numbers that beat the present {percent(result.before.accuracy)} on these "
            "rows." + " --grow 4 would try new terms." * (not (grow or brain.modes or brain.crowd))
        )
    save_edit(brain, result.brain, brain_path, output, dry_run)
