from __future__ import annotations

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import NpcsmithError, OptionError
from ..files import stamp
from .options import FILE, Tuning, brain_argument, optional_logs, tuning_options
from .terminal import warn

if TYPE_CHECKING:
    from ..analysis.checkup import Checkup
    from ..brain.model import Brain

_POLL_SECONDS = 0.15


@click.command()
@brain_argument
@optional_logs
@click.option("--against", metavar="OLD", type=FILE, help="Say what changed since this copy.")
@click.option("--watch", is_flag=True, help="Check again on every save, until Ctrl+C.")
@click.option(
    "--min-accuracy",
    metavar="SHARE",
    type=click.FloatRange(0, 1),
    help="Exit with status 1 below this accuracy, from 0 to 1.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@tuning_options
def check(
    brain_path: Path,
    logs: tuple[Path, ...],
    against: Path | None,
    watch: bool,
    min_accuracy: float | None,
    as_json: bool,
    tuned: Tuning,
) -> None:
    """Find mistakes and broken expectations; with logs, score a brain."""
    from ..analysis.checkup import examine
    from ..brain.file import load
    from ..logs.wording import listed
    from .check_view import checkup_json, failure_json, print_checkup

    if min_accuracy is not None and not (logs and min_accuracy >= 0):
        raise OptionError("--min-accuracy needs a share from 0 to 1, and a log to measure it on.")

    def once(previous: Brain | None = None) -> Checkup:
        try:
            brain = tuned(load(brain_path))
            if previous and previous.outputs.keys() != brain.outputs.keys():
                previous = None
            checkup = examine(brain, logs, load(against) if against else previous)
        except NpcsmithError as error:
            if as_json:
                click.echo(json.dumps(failure_json(error)))
            raise
        if as_json:
            click.echo(json.dumps(checkup_json(checkup)))
        else:
            print_checkup(checkup, str(against or "the last save"))
        return checkup

    def gate(checkup: Checkup) -> None:
        if checkup.breaches:
            names = listed([each.name for each in checkup.breaches])
            raise NpcsmithError(
                f"{brain_path} breaks {names}. Change its scores, or rule the action out with a "
                "`when` under [controls]."
            )
        accuracy = checkup.score.accuracy if checkup.score else None
        if accuracy is not None and min_accuracy is not None and accuracy < min_accuracy:
            raise NpcsmithError(
                f"{brain_path}: accuracy {accuracy:.2%} is below the required {min_accuracy:.2%}."
            )

    if not watch:
        gate(once())
        return
    watched, seen, last = [brain_path, *logs, *filter(None, [against])], None, None
    try:
        while True:
            seen = _next_save(watched, seen)
            if not as_json:
                click.clear()
            try:
                checkup = once(last)
                last = checkup.brain
                gate(checkup)
            except NpcsmithError as error:
                warn(error, "Error")
            click.echo(f"\n{time.strftime('%X')} Watching {brain_path}. Ctrl+C stops.", err=True)
    except KeyboardInterrupt:
        pass


def _next_save(paths: list[Path], seen: object) -> object:
    """Wait for the files to change and then hold still, since editors save in several steps."""
    stamps = list(map(stamp, paths))
    while seen is not None:
        time.sleep(_POLL_SECONDS)
        before, stamps = stamps, list(map(stamp, paths))
        if seen != stamps == before:
            break
    return stamps
