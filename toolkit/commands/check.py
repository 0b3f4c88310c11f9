import json
from pathlib import Path

import click

from .options import FILE, brain_argument
from .score_view import print_score


@click.command()
@brain_argument
@click.argument("logs", metavar="[LOG]...", nargs=-1, type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def check(brain_path: Path, logs: tuple[Path, ...], as_json: bool) -> None:
    """Find the mistakes in a brain; with logs, score it."""
    from .. import using
    from ..brain.file import load

    brain = load(brain_path)
    result = using.check(brain, logs) if logs else None
    if as_json:
        click.echo(json.dumps({"accuracy": result and result.accuracy, "size": brain.size}))
    elif result:
        print_score(result)
    else:
        click.echo(f"{brain_path} is valid (size {brain.size}).")
