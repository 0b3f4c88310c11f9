from pathlib import Path

import click

from .options import FILE
from .terminal import warn_of_each


@click.command()
@click.argument("old", type=FILE)
@click.argument("new", type=FILE)
@click.argument("logs", metavar="[LOG]...", nargs=-1, type=FILE)
def diff(old: Path, new: Path, logs: tuple[Path, ...]) -> None:
    """Say how two brains differ; with logs, in which decisions."""
    from ..analysis.checkup import examine
    from ..brain.file import load
    from .check_view import print_differences

    checkup = examine(load(new), logs, load(old))
    warn_of_each(checkup.log_warnings)
    print_differences(checkup, f"From {old} to {new}")
