from pathlib import Path

import click

from .options import FILE, split_names
from .terminal import plain


@click.command()
@click.option(
    "--inputs",
    metavar="A:0..100,B:bool,C:near/far",
    required=True,
    callback=split_names,
    help="What the game will pass in: a number and its range, a boolean, or a text's values.",
)
@click.option(
    "--actions", metavar="A,B,C", required=True, callback=split_names, help="What the NPC can do."
)
@click.option("-o", "--output", type=FILE, required=True, help="The brain file to write.")
def new(inputs: tuple[str, ...], actions: tuple[str, ...], output: Path) -> None:
    """Write a small brain to fill in by hand, with no log."""
    from ..errors import OptionError
    from ..files import exists, write_text
    from ..rewrite.starter import starter_text

    text = starter_text(output.stem, inputs, actions)
    if exists(output):
        raise OptionError(f"{output} exists and may hold hand edits. Choose another name.")
    write_text(output, text)
    click.echo(plain(f"Wrote {output}. Its scores are only examples: npcsmith edit {output}"))
