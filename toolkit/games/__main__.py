"""Remake the bundled logs: python -m npcsmith.games FOLDER [NAME...]"""

from pathlib import Path

import click

from ..files import write_text
from .bundled import LOGS


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(LOGS)))
def remake(folder: Path, names: tuple[str, ...]) -> None:
    """Write the named simulated logs, or all of them, into FOLDER."""
    for name in names or LOGS:
        write_text(folder / f"{name}.csv", LOGS[name]())


if __name__ == "__main__":
    remake()
