"""Writing what a command has made, without costing the designer a file of their own."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import NpcsmithError, OptionError
from ..export import SUFFIXES
from ..export.sealing import replace_generated
from ..files import keep_backup, read_bytes, write_text
from .options import FILE, Command, refuse_to_overwrite

if TYPE_CHECKING:
    from ..brain.model import Brain


namespace_option = click.option(
    "--namespace", metavar="NAME", default="", help="csharp and cpp: the namespace of the code."
)


def target_of(to: str | None, output: Path | None, targets: Mapping[str, str]) -> str:
    """What --to says, or else the ending of -o."""
    by_suffix = {suffix: name for name, suffix in targets.items()}
    by_suffix |= {".hpp": "cpp", ".luau": "lua", ".mts": "typescript"}
    if found := to or (output and by_suffix.get(output.suffix.lower())):
        return found
    choices = ", ".join(f"{name} ({suffix})" for name, suffix in targets.items())
    raise OptionError(f"Name the language with --to, or by the ending of -o: {choices}.")


def check_output(output: Path | None, sources: Iterable[Path], suffix: str) -> None:
    if output is None:
        return
    refuse_to_overwrite(output, sources)
    check_suffix(output, suffix)


def check_suffix(output: Path, suffix: str) -> None:
    if output.suffix.lower() in {".toml", *SUFFIXES.values()} - {suffix}:
        raise OptionError(f"-o {output} names another kind of file. End the name in {suffix}.")


def deliver(text: str, output: Path | None, then: str = "", err: bool = False) -> None:
    """To stdout, or to a file. With `err`, it is stderr that says so."""
    if output is None:
        click.echo(text, nl=False)
    else:
        click.echo(_wrote(output, replace_generated(output, text)) + then, err=err)


def _wrote(path: Path, backup: Path | None) -> str:
    return f"Wrote {path}." + (f" The previous file is kept as {backup}." if backup else "")


def saving_options(command: Command) -> Command:
    output = click.option("-o", "--output", type=FILE, help="Write here, and leave BRAIN as it is.")
    dry_run = click.option("--dry-run", is_flag=True, help="Show the changes, and write nothing.")
    return output(dry_run(command))


def open_to_edit(path: Path, output: Path | None, dry_run: bool, sources: Sequence[Path]) -> Brain:
    """The brain, once it is clear that the edit can be saved. `sources` are read to make it."""
    from ..brain.file import load

    if not dry_run and (output or sources):
        refuse_to_overwrite(output or path, sources)
    if output is not None:
        check_suffix(output, ".toml")
    return load(path)


def save_edit(old: Brain, new: Brain, path: Path, output: Path | None, dry_run: bool) -> None:
    """Whatever file is replaced is kept as a backup."""
    from ..brain.file import brain_text
    from ..logs.decoding import decode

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
    click.echo(_wrote(target, backup))
