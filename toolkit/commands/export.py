from pathlib import Path

import click

from ..errors import NpcsmithError
from ..export import SUFFIXES, check_options
from ..export import export as export_brain
from ..export.sealing import is_current
from .options import FILE, Tuning, brain_argument, tuning_options
from .saving import check_output, deliver, namespace_option, target_of


@click.command()
@brain_argument
@click.option(
    "--to",
    type=click.Choice(list(SUFFIXES)),
    help="csv and dot are for tables and modes.  [default: by the ending of -o]",
)
@click.option("-o", "--output", type=FILE, help="The file to write.  [default: stdout]")
@click.option("--teachable", is_flag=True, help="Let a table or a network learn on in the game.")
@click.option("--link", is_flag=True, help="Write a stand-in, through which npcsmith plays.")
@namespace_option
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if -o is out of date.")
@tuning_options
def export(
    brain_path: Path,
    to: str | None,
    output: Path | None,
    teachable: bool,
    link: bool,
    namespace: str,
    check: bool,
    tuned: Tuning,
) -> None:
    """Write a brain as one standalone file of code for your game."""
    from ..brain.file import load

    to = target_of(to, output, SUFFIXES)
    check_options(to, namespace)
    if not check:
        check_output(output, [brain_path], SUFFIXES[to])
    elif output is None:
        raise click.UsageError("--check needs the exported file, as in -o guard.gd.")
    brain = tuned(load(brain_path))
    text = export_brain(brain, to, teachable=teachable, namespace=namespace, link=link)
    if not (check and output):
        deliver(text, output)
    elif is_current(output, text):
        click.echo(f"{output} is up to date.")
    else:
        raise NpcsmithError(f"{output} is out of date. Run this again without --check.")
