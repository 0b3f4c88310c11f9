from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import OptionError
from .options import brain_argument, logs_and_pairs
from .output import heading, plain, print_table, warn

if TYPE_CHECKING:
    from ..analysis.explaining import Explanation

_FLIPS_SHOWN = 4


@click.command()
@brain_argument
@click.argument("arguments", metavar="[NAME=VALUE | LOG]...", nargs=-1)
@click.option(
    "--row", metavar="N", type=click.IntRange(min=1), help="Row N of LOG; the first is 1."
)
def explain(brain_path: Path, arguments: tuple[str, ...], row: int | None) -> None:
    """Say why a brain chooses as it does in one state.

    Give the state as NAME=VALUE, or take it from a log with --row, or do both to ask "what if".
    """
    from ..analysis import explaining
    from ..analysis.states import logged_state, typed_state
    from ..brain.file import load
    from ..brain.scores import ScoreBrain

    logs, pairs = logs_and_pairs("explain", arguments, row)
    if logs and row is None:
        raise OptionError(
            f"`{logs[0]}`: write NAME=VALUE without spaces, or add --row N for a log."
        )
    brain = load(brain_path)
    state: dict[str, Any] = {}
    logged: dict[str, str] = {}
    if row is not None:
        state, logged, log = logged_state(brain, logs, row)
        for warning in log.warnings:
            warn(warning)
    state |= typed_state(brain, pairs)
    if isinstance(brain, ScoreBrain):
        for at, (decision, found) in enumerate(explaining.explain(brain, state).items()):
            if not at:
                _print_state(found)
            _print_scores(decision, found)
            _print_flips(found)
            if decision in brain.controls:
                click.echo(
                    plain(f"In play, [controls.{decision}] may hold or pick another action.")
                )
    else:
        import_module(f".{brain.kind}_view", __package__).explain(brain, state)
    for decision, action in logged.items():
        lag = brain.recording.lag
        when = f"row {(row or 0) + lag}" + f" (lag {lag})" * bool(lag)
        click.echo(plain(f"On {when} the player's {decision} was {action}."))


def _print_state(found: Explanation) -> None:
    from textwrap import fill

    from ..analysis.states import spelt

    pairs = (plain(f"{name}={spelt(value)}") for name, value in found.state.items())
    click.echo(fill("  ".join(pairs), 98, break_on_hyphens=False))


def _print_scores(decision: str, found: Explanation) -> None:
    from ..analysis.words import short

    lead = f" by {short(found.margin, 3)}" if 0 < found.margin < float("inf") else ""
    click.echo()
    heading(f"{decision}: {found.winner} wins{lead}" + " a tie, being first" * (found.margin == 0))
    # Scores that lie close together, as a network's do, need more decimals to tell them apart.
    decimals = 2 if max(found.scores.values()) - min(found.scores.values()) > 0.5 else 4
    for action in sorted(found.scores, key=lambda a: (a != found.winner, -found.scores[a])):
        note = "  (ruled out by its `when`)" * (action in found.ruled_out)
        click.secho(
            plain(f"  {action} = {_signed(found.scores[action], decimals)}{note}"), bold=True
        )
        for text, part in sorted(found.terms[action], key=lambda each: -abs(each[1])):
            if text != "0":
                click.secho(f"  {_signed(part, decimals):>9}  {plain(text)}", dim=not part)
    click.echo()


def _signed(value: float, decimals: int) -> str:
    return f"{value:+.{decimals}{'f' if abs(value) < 1e9 else 'e'}}" if value else "0"


def _print_flips(found: Explanation) -> None:
    from ..analysis.states import spelt

    if not found.flips:
        click.echo("No change to one input alone, within its range, flips this choice.")
        return
    click.echo("The smallest changes to one input that flip the choice:")
    rows = [
        (each.name, f"{spelt(each.old)} -> {spelt(each.new)}", f"gives {each.action}")
        for each in found.flips[:_FLIPS_SHOWN]
    ]
    print_table(rows, left=3)
