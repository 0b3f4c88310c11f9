from pathlib import Path

import click

from .options import FILE, brain_argument, logs_argument, refuse_to_overwrite


@click.command()
@brain_argument
@logs_argument
@click.option(
    "-o", "--output", type=FILE, default="report.html", show_default=True, help="The page to write."
)
def report(brain_path: Path, logs: tuple[Path, ...], output: Path) -> None:
    """Draw a brain beside the player, on one page that works offline."""
    from ..brain.file import load
    from ..report import report as write_report

    refuse_to_overwrite(output, (brain_path, *logs))
    write_report(load(brain_path), logs, output)
    click.echo(f"Wrote {output}. Open it in a browser.")
