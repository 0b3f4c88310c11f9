from pathlib import Path

import click

from ..export import SUFFIXES
from ..export import export as export_brain
from .options import FILE, brain_argument
from .saving import check_output, deliver


@click.command()
@brain_argument
@click.option(
    "--to", type=click.Choice(list(SUFFIXES)), required=True, help="csv and dot are for tables."
)
@click.option("-o", "--output", type=FILE, help="The file to write.  [default: stdout]")
@click.option("--teachable", is_flag=True, help="Let a table or a network learn on in the game.")
def export(brain_path: Path, to: str, output: Path | None, teachable: bool) -> None:
    """Write a brain as one standalone Python, C# or Lua file."""
    from ..brain.file import load

    check_output(output, [brain_path], SUFFIXES[to])
    deliver(export_brain(load(brain_path), to, teachable=teachable), output)
