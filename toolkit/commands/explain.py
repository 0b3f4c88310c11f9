from pathlib import Path
from typing import Any

import click

from ..errors import OptionError
from .options import Tuning, brain_argument, logs_and_pairs, tuning_options
from .terminal import plain, warn_of_each


@click.command()
@brain_argument
@click.argument("arguments", metavar="[NAME=VALUE | LOG]...", nargs=-1)
@click.option(
    "--row", metavar="N", type=click.IntRange(min=1), help="Row N of LOG; the first is 1."
)
@tuning_options
def explain(brain_path: Path, arguments: tuple[str, ...], row: int | None, tuned: Tuning) -> None:
    """Say why a brain chooses as it does in one state.

    Give the state as NAME=VALUE, or take it from a log with --row, or do both to ask "what if".
    """
    from ..analysis.in_play import story, timer_readings
    from ..analysis.playthrough import Playthrough
    from ..analysis.states import logged_state, spelt, typed_state
    from ..brain.file import load
    from ..brain.scores.model import ScoreBrain
    from ..brain.table.model import TableBrain
    from . import formula_view, table_view
    from .pick_view import print_ratings

    logs, pairs = logs_and_pairs("explain", arguments, row)
    if logs and row is None:
        raise OptionError(
            f"`{logs[0]}`: write NAME=VALUE without spaces, or add --row N for a log."
        )
    brain = tuned(load(brain_path))
    state: dict[str, Any] = {}
    logged: dict[str, str] = {}
    if row is not None:
        state, logged, log = logged_state(brain, logs, row)
        warn_of_each(log.warnings)
        play = Playthrough(brain, log)
    state |= typed_state(brain, pairs)
    if row is not None and brain.crowd.picks:
        print_ratings(play, row - 1)
    elif brain.crowd.picks.keys() == brain.outputs.keys():
        raise OptionError("A pick needs its candidates. Give a log, and --row N.")
    if brain.params:
        values = (f"{name}={spelt(each.value)}" for name, each in brain.params.items())
        click.echo(plain(f"Knobs: {'  '.join(values)}"))
    if isinstance(brain, TableBrain):
        table_view.explain(brain, state)
    elif isinstance(brain, ScoreBrain):
        formula_view.explain(brain, state)
    if row is not None and not pairs:
        if brain.modes and brain.timers:
            click.echo(plain(f"Its timers: {timer_readings(play, row - 1)}"))
        for sentence in story(play, row - 1):
            click.echo(plain(sentence))
    for decision, action in logged.items():
        lag = brain.recording.lag
        when = f"row {(row or 0) + lag}" if brain.recording.lag_clock is None else f"row {row}"
        when += f" (lag {lag:g})" if lag else ""
        click.echo(plain(f"On {when} the player's {decision} was {action}."))
