"""Printing that several commands share."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from ..aligning import padded
from ..logs.wording import percent as percent
from ..logs.wording import plain as plain
from ..progress import Progress, quietly


def warn(message: object, label: str = "Warning") -> None:
    # Through sys.stderr itself, which a progress bar replaces in order to print above its line.
    click.echo(f"{click.style(f'{label}:', fg='yellow')} {message}", file=sys.stderr)


def warn_of_each(messages: Iterable[str]) -> None:
    for message in messages:
        warn(message)


def heading(text: str) -> None:
    click.secho(plain(text), bold=True)


def print_table(rows: Sequence[Sequence[str]], left: int = 1, right: int = sys.maxsize) -> None:
    """Indented columns. Those from place `left` up to place `right` are aligned right."""
    for row in padded([[plain(cell) for cell in row] for row in rows], range(left, right)):
        click.echo(("  " + "  ".join(row)).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield quietly
        return
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
        job = bar.add_task("", total=1.0)
        yield lambda task, done: bar.update(job, description=plain(task), completed=done)
