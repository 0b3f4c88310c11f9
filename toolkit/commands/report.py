from pathlib import Path

import click

from .options import FILE, Tuning, brain_argument, logs_argument, tuning_options
from .saving import check_output, deliver


@click.command()
@brain_argument
@logs_argument
@click.option(
    "-o", "--output", type=FILE, default="report.html", show_default=True, help="The page to write."
)
@tuning_options
def report(brain_path: Path, logs: tuple[Path, ...], output: Path, tuned: Tuning) -> None:
    """Draw a brain beside the player, on one page that works offline."""
    from ..brain.file import load
    from ..report import report as page

    check_output(output, (brain_path, *logs), ".html")
    deliver(page(tuned(load(brain_path)), logs), output, " Open it in a browser.")
