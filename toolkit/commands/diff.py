from pathlib import Path

import click

from .options import FILE, Tuning, optional_logs, tuning_options
from .terminal import warn_of_each


@click.command()
@click.argument("old", type=FILE)
@click.argument("new", type=FILE)
@optional_logs
@tuning_options
def diff(old: Path, new: Path, logs: tuple[Path, ...], tuned: Tuning) -> None:
    """Say how two brains differ; with logs, in which decisions.

    --variant and --set tune NEW alone, so one file given twice shows what they change.
    """
    from ..analysis.checkup import measure
    from ..brain.file import load
    from .check_view import print_differences

    checkup = measure(tuned(load(new)), logs, load(old))
    warn_of_each(checkup.log_warnings)
    print_differences(checkup, f"From {old} to {new}")
