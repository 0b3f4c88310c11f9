from dataclasses import replace
from pathlib import Path

import click

from .options import brain_argument, column_option, logs_argument, pin_option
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
    help="Also learn new terms, inputs and actions, up to this much size for each decision.",
)
@column_option("--only", "Change only this decision.")
@column_option("--action", "With --grow: a new column with what the player did.")
@column_option("--analog", "With --grow: the same, for an amount that has few values.")
@column_option("--ignore", "With --grow: a new column that is no input.")
@column_option("--keep", "With --grow: an input, although it looks like a counter or a leak.")
@saving_options
def refit(
    brain_path: Path,
    logs: tuple[Path, ...],
    pin: tuple[str, ...],
    grow: int,
    output: Path | None,
    dry_run: bool,
    **scope: tuple[str, ...],
) -> None:
    """Tune the numbers in a brain's formulas to logs, or let it learn more."""
    from ..analysis.accuracy import Score
    from ..analysis.differences import edits
    from ..rewrite.refit import run
    from ..rewrite.refit_scope import Scope
    from .accuracy_view import print_changes, print_score
    from .check_view import print_edits

    brain = open_to_edit(brain_path, output, dry_run, logs)
    with progress_bar() as progress:
        result = run(brain, logs, pin, grow, progress, Scope(**scope))
    warn_of_each(result.warnings)
    if changed := edits(brain, result.brain):
        print_edits(changed)
        click.echo()
        moved = {n: x for n, x in result.before.decisions.items() if x != result.after.decisions[n]}
        print_changes(replace(result.before, decisions=moved), result.after)
        new = {n: x for n, x in result.after.decisions.items() if n not in brain.outputs}
        amounts = {n: x for n, x in result.after.amounts.items() if n not in brain.outputs}
        print_score(Score(result.after.rows, result.after.size, new, amounts=amounts))
    elif result.before.decisions:
        advice = "" if grow else " --grow 4 would try new terms."
        accuracy = percent(result.before.accuracy)
        click.echo(f"Found no numbers that beat the present {accuracy} on these rows.{advice}")
    else:
        click.echo("Found no numbers that beat the present ones on these rows.")
    save_edit(brain, result.brain, brain_path, output, dry_run)
