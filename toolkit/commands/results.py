"""Writing what a command has made, without costing the designer a file of their own."""

from collections.abc import Iterable
from pathlib import Path

import click

from ..errors import OptionError
from ..export import SUFFIXES
from ..export.sealing import replace_generated
from .options import refuse_to_overwrite


def check_output(output: Path | None, sources: Iterable[Path], suffix: str) -> None:
    if output is None:
        return
    refuse_to_overwrite(output, sources)
    check_suffix(output, suffix)


def check_suffix(output: Path, suffix: str) -> None:
    if output.suffix.lower() in {".toml", *SUFFIXES.values()} - {suffix}:
        raise OptionError(f"-o {output} names another kind of file. End the name in {suffix}.")


def deliver(text: str, output: Path | None, then: str = "") -> None:
    """To stdout, or to a file."""
    if output is None:
        click.echo(text, nl=False)
        return
    if backup := replace_generated(output, text):
        then += f" The previous file is kept as {backup}."
    click.echo(f"Wrote {output}.{then}")
