"""Writing what a command has made, without costing the designer a file of their own."""

from collections.abc import Iterable
from pathlib import Path

import click

from ..errors import OptionError
from ..files import exists, keep_backup, read_bytes, write_text
from .options import refuse_to_overwrite

# What npcsmith's code, diagrams and pages say near their top. A sheet is for editing, and has none.
_MARKS = (
    b"exported by npcsmith",
    b"Records play for npcsmith",
    b"npcsmith report</title>",
    b"npcsmith replay",
)


def check_output(output: Path | None, sources: Iterable[Path], suffix: str) -> None:
    if output is None:
        return
    refuse_to_overwrite(output, sources)
    if output.suffix.lower() in {".toml", ".csv"} - {suffix}:
        raise OptionError(f"-o {output} names a brain or a log. End the name in {suffix}.")


def deliver(text: str, output: Path | None, then: str = "") -> None:
    """To stdout, or to a file. Any file there that npcsmith did not generate is kept."""
    if output is None:
        click.echo(text, nl=False)
        return
    old = read_bytes(output) if exists(output) and output.is_file() else b""
    if old and old != text.encode() and not any(mark in old[:1000] for mark in _MARKS):
        then += f" The previous file is kept as {keep_backup(output)}."
    write_text(output, text)
    click.echo(f"Wrote {output}.{then}")
