from pathlib import Path

import click

from .options import brain_argument
from .saving import open_to_edit, save_edit, saving_options
from .terminal import progress_bar


@click.command()
@brain_argument
@saving_options
def simplify(brain_path: Path, output: Path | None, dry_run: bool) -> None:
    """Shorten a brain's formulas without changing their values."""
    from ..analysis import differences
    from ..rewrite import simplify as simplifying
    from .check_view import print_edits

    brain = open_to_edit(brain_path, output, dry_run, ())
    with progress_bar() as progress:
        tidy = simplifying.simplify(brain, progress=progress)
    if changed := differences.edits(brain, tidy):
        print_edits(changed)
        click.echo(f"\nSize {brain.size} -> {tidy.size}.")
    else:
        click.echo("Found no shorter form of any formula.")
    save_edit(brain, tidy, brain_path, output, dry_run)
