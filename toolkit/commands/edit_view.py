"""Showing and saving changes to a designer's brain file."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import NpcsmithError
from .options import FILE, Command
from .output import plain
from .results import check_suffix

if TYPE_CHECKING:
    from ..analysis.differences import Edit
    from ..brain.model import Brain


def saving_options(command: Command) -> Command:
    output = click.option("-o", "--output", type=FILE, help="Write here, and leave BRAIN as it is.")
    dry_run = click.option("--dry-run", is_flag=True, help="Show the changes, and write nothing.")
    return output(dry_run(command))


def print_edits(edits: Iterable[Edit]) -> None:
    for key, old, new in edits:
        click.echo(plain(f"  {key[-1]}  [{'.'.join(key[:-1])}]"))
        labels = ("before", "after ") if old and new else ("removed", "added")
        for label, text, colour in zip(labels, (old, new), ("yellow", "cyan"), strict=True):
            if text:
                click.echo(f"    {click.style(label, fg=colour)}  {plain(text)}")


def save_edit(old: Brain, new: Brain, path: Path, output: Path | None, dry_run: bool) -> None:
    """Whatever file is replaced is kept as a backup."""
    from codecs import BOM_UTF8

    from ..brain.file import brain_text
    from ..files import keep_backup, read_bytes, write_text
    from ..logs.decoding import decode

    if output is not None:
        check_suffix(output, ".toml")
    target, text = output or path, brain_text(new)
    if dry_run or (output is None and text == brain_text(old)):
        click.echo(f"{path} is unchanged.")
        return
    content = read_bytes(path)
    if output is None and decode(content, str(path)) != brain_text(old):
        raise NpcsmithError(
            f"{path} was saved again meanwhile, so it is left alone. Run this again."
        )
    backup = keep_backup(target) if target.is_file() else None
    write_text(target, "\ufeff" * content.startswith(BOM_UTF8) + text)
    click.echo(f"Wrote {target}." + f" The previous file is kept as {backup}." * bool(backup))
