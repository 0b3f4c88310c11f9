from importlib.resources import as_file, files
from pathlib import Path

import click

from ..export import SUFFIXES
from .export import export
from .learn import learn
from .options import FILE
from .show import show


@click.command()
@click.option(
    "-o", "--output", type=FILE, default="npcsmith-demo", show_default=True, help="The folder."
)
@click.pass_context
def demo(ctx: click.Context, output: Path) -> None:
    """Learn a fighter from a bundled log, show it and export it."""
    from ..files import exists, read_bytes, write_text

    brain, log = output / "fighter.toml", output / "simulated_play.csv"
    if not exists(log):
        with as_file(files("npcsmith.datasets") / "arena_veteran.csv") as bundled:
            write_text(log, read_bytes(bundled).decode())
    if exists(brain):
        click.echo(f"{brain} exists and may hold your edits, so it is used as it is.\n")
    else:
        click.echo(f"Learning from {log}, a simulated player of a small fighting game.\n")
        ctx.invoke(learn, logs=(log,), output=brain, action=("action",), episode="episode")
        click.echo()
    ctx.invoke(show, brain_path=brain)
    click.echo()
    for target in ("python", "csharp", "lua"):
        ctx.invoke(export, brain_path=brain, to=target, output=brain.with_suffix(SUFFIXES[target]))
    click.echo(f"\nNow shape it, and see at once what changes: npcsmith edit {brain} {log}")
