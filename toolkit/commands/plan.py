from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import NpcsmithError, OptionError
from .options import Tuning, brain_argument, logs_and_pairs, tuning_options
from .terminal import heading, percent, print_table, warn, warn_of_each

if TYPE_CHECKING:
    from ..learners.modular.planning import Forecast, PlanStep


@click.command()
@brain_argument
@click.argument("arguments", metavar="[NAME=VALUE | LOG]...", nargs=-1, required=True)
@click.option("--row", metavar="N", type=click.IntRange(min=1), help="Start from row N of LOG.")
@click.option(
    "--goal", "goals", metavar="NAME=VALUE", multiple=True, help="A state to reach. Repeatable."
)
@click.option("--steps", metavar="N", default=5, show_default=True, help="How far to imagine.")
@tuning_options
def plan(
    brain_path: Path,
    arguments: tuple[str, ...],
    row: int | None,
    goals: tuple[str, ...],
    steps: int,
    tuned: Tuning,
) -> None:
    """Imagine a network's next steps, or find the actions that reach a goal.

    Give the start as NAME=VALUE or with --row. With a log, it also says how far ahead the
    network's predictions beat "nothing changes".
    """
    import numpy as np

    from ..analysis.states import logged_state, typed_state
    from ..brain.file import load
    from ..brain.log_reading import read_play
    from ..learners.modular import planning

    logs, pairs = logs_and_pairs("plan", arguments, row)
    for goal in (each for each in goals if "=" not in each):
        raise OptionError(f"--goal {goal}: write NAME=VALUE, without spaces.")
    brain = planning.imagining(tuned(load(brain_path)), steps)
    state: dict[str, Any] = logged_state(brain, logs, row)[0] if row else {}
    state |= typed_state(brain, pairs)
    if state or goals:
        wanted = typed_state(brain, goals)
        if None in wanted.values():
            raise OptionError("Give each --goal a value, as in --goal x=3.")
        found = planning.plan(brain, state, wanted or None, steps)
        if not found:
            raise NpcsmithError(
                f"No way to the goal was found within {steps} steps. Raise --steps, or give more "
                "of the goal's inputs: the others are taken to be as at the start."
            )
        heading(f"Steps to the goal: {len(found) - 1}" if goals else "What the NPC imagines")
        _print_steps(found)
    if logs:
        log = read_play(brain, logs)
        warn_of_each(log.warnings)
        if strange := int((np.min([*brain.logged(log).values()], axis=0) < 0).sum()):
            warn(f"rows left out, because the brain does not have their action: {strange:,}")
        _print_forecasts(planning.forecasts(brain, log, steps))
    else:
        click.echo("Add a log to see how far ahead this can be trusted.")


def _print_steps(steps: list[PlanStep]) -> None:
    """A column for each step, as a brain may have many inputs."""
    from ..analysis.states import spelt
    from ..formula.rounding import significant

    def cell(value: float | bool | str) -> str:
        return spelt(significant(round(value, 4), 4) if isinstance(value, float) else value)

    rows = [["step", *map(str, range(len(steps)))]]
    rows += [[name, *(cell(each.state[name]) for each in steps)] for name in steps[0].state]
    taken = [e.action if isinstance(e.action, dict) else {"action": e.action or ""} for e in steps]
    rows += [[f"-> {name}", *(each.get(name, "") for each in taken)] for name in taken[0]]
    rows += [["-> rating", *("" if e.rating is None else f"{e.rating:+.2f}" for e in steps)]]
    print_table(rows)
    click.echo()


def _print_forecasts(forecasts: list[Forecast]) -> None:
    if not forecasts:
        raise NpcsmithError("No episode of the log has two rows, so no prediction can be tested.")
    lost = [each.steps - 1 for each in forecasts if each.error >= each.unchanged_error]
    reach = f"for {lost[0]} of" if lost else "for all"
    heading(f'Predictions beat "nothing changes" {reach} the {len(forecasts)} steps tested')
    rows = [(str(e.steps), percent(e.error), percent(e.unchanged_error)) for e in forecasts]
    print_table([("steps ahead", "network", "nothing changes"), *rows], left=0)
    click.echo("Each figure is a typical error, as a share of an input's range.")
