from pathlib import Path

import click

from ..errors import OptionError
from ..export import SUFFIXES
from ..export import export as export_brain
from .options import FILE, brain_argument, refuse_to_overwrite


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

    if output is not None:
        refuse_to_overwrite(output, [brain_path])
        if output.suffix.lower() == ".toml":
            raise OptionError(f"-o {output} names a brain file. End the name in {SUFFIXES[to]}.")
    text = export_brain(load(brain_path), to, output, teachable=teachable)
    if output is None:
        click.echo(text, nl=False)
    else:
        click.echo(f"Wrote {output}.")
