"""Printing that several commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ..logs.wording import percent as percent
from ..logs.wording import plain as plain

if TYPE_CHECKING:
    from ..logs.finding import Finding


def warn(message: object, label: str = "Warning") -> None:
    # Through sys.stderr itself, which a progress bar replaces in order to print above its line.
    click.echo(f"{click.style(f'{label}:', fg='yellow')} {message}", file=sys.stderr)


def warn_about(findings: Sequence[Finding]) -> None:
    from ..logs.finding import summarise

    for line in summarise(findings):
        warn(line)


def heading(text: str) -> None:
    click.secho(plain(text), bold=True)


def print_table(rows: Sequence[Sequence[str]], left: int = 1) -> None:
    """Indented columns. The first `left` are aligned left, and the rest right."""
    from rich.cells import cell_len

    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [
            c + g if i < left else g + c for i, (c, g) in enumerate(zip(row, gaps, strict=True))
        ]
        click.echo(("  " + "  ".join(padded)).rstrip())


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A bar on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda task, done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        job = bar.add_task("", total=1.0)
        yield lambda task, done: bar.update(job, description=plain(task), completed=done)
