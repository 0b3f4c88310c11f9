from pathlib import Path

import click

from .edit_view import print_edits, save_edit, saving_options
from .options import brain_argument


@click.command()
@brain_argument
@saving_options
def simplify(brain_path: Path, output: Path | None, dry_run: bool) -> None:
    """Shorten a brain's formulas without changing their values."""
    from ..brain.file import load
    from ..editing import comparing, tidying

    brain = load(brain_path)
    tidy = tidying.simplify(brain)
    if changed := comparing.edits(brain, tidy):
        print_edits(changed)
        click.echo(f"\nSize {brain.size} -> {tidy.size}.")
    else:
        click.echo("Found no shorter form of any formula.")
    save_edit(brain, tidy, brain_path, output, dry_run)
