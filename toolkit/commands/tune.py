import math
from pathlib import Path
from typing import Any

import click

from ..errors import NpcsmithError, OptionError
from ..files import check_writable
from ..tuner import USUAL_SIZE
from .options import FILE, brain_argument, pin_option, seed_option
from .places import Where, place_options
from .saving import open_to_edit, save_edit, saving_options
from .terminal import progress_bar, warn_of_each
from .tune_view import print_levels, print_search

_GAMES_A_LEVEL = 30


def _levels(context: click.Context, option: click.Parameter, given: Any) -> dict[str, float]:
    found: dict[str, float] = {}
    for each in given:
        name, _, mean = (part.strip() for part in each.rpartition("="))
        try:
            if not name or name in found or not math.isfinite(found.setdefault(name, float(mean))):
                raise ValueError
        except ValueError:
            raise click.BadParameter(
                f"{each}. Give each a name of its own and a plain number, as in easy=0.3."
            ) from None
    return found


@click.command()
@brain_argument
@click.argument("logs", metavar="[LOG]...", nargs=-1, type=FILE)
@click.option("--maximize", metavar="OUTCOME", help="Raise this outcome. In Gymnasium: return.")
@click.option("--minimize", metavar="OUTCOME", help="Lower this outcome.")
@click.option("--outcome", metavar="OUTCOME", help="The outcome that each --level is a mean of.")
@click.option(
    "--level",
    "levels",
    metavar="NAME=MEAN",
    multiple=True,
    callback=_levels,
    help="Write a variant that is just weak enough to have this mean. Repeatable.",
)
@click.option(
    "--budget",
    metavar="GAMES",
    type=click.IntRange(50, 500_000),
    default=2000,
    help="How many games to play in all.  [default: 2000]",
)
@click.option(
    "--max-size",
    metavar="N",
    type=click.IntRange(min=0),
    help=f"The size that new terms may bring it to.  [default: {USUAL_SIZE}, or its own if more]",
)
@pin_option
@place_options
@seed_option
@saving_options
def tune(
    brain_path: Path,
    logs: tuple[Path, ...],
    maximize: str | None,
    minimize: str | None,
    outcome: str | None,
    levels: dict[str, float],
    budget: int,
    max_size: int | None,
    pin: tuple[str, ...],
    where: Where,
    seed: int,
    output: Path | None,
    dry_run: bool,
) -> None:
    """Improve a brain by letting it play, or make levels of difficulty.

    Given logs, it stays as like their player as it can.
    """
    from ..rewrite.refit import pinned_keys
    from ..tuner.levels import LevelSearch
    from ..tuner.search import Search
    from ..tuner.start import starting_point
    from ..tuner.trials import Trials

    aims = [each for each in (maximize, minimize, outcome) if each]
    if len(aims) != 1 or bool(outcome) != bool(levels):
        raise OptionError(
            "Give either --maximize OUTCOME, or --minimize OUTCOME, or --outcome OUTCOME with "
            "levels such as --level easy=0.3."
        )
    if levels and (logs or pin or max_size is not None):
        raise OptionError("--level changes no formula, so it takes no logs, --pin or --max-size.")
    if budget < _GAMES_A_LEVEL * len(levels):
        raise OptionError(
            f"--budget {budget} is too few. Allow a few hundred games for each level."
        )
    start = open_to_edit(brain_path, output, dry_run, logs)
    if not dry_run:
        check_writable(output or brain_path)
    brain, log, hunter = starting_point(start, logs)
    warn_of_each(log.warnings if log else ())
    search: LevelSearch | Search | None = None
    failure = None
    try:
        with progress_bar() as progress, where.open(brain) as playground:
            trials = Trials(playground, aims[0], budget, seed, progress)
            if levels:
                search = LevelSearch(brain, trials, levels)
            else:
                sign, pinned = 1 if maximize else -1, pinned_keys(brain, pin)
                search = Search(brain, trials, sign, hunter, max_size, pinned, log)
            tuned = search.run()
    except (KeyboardInterrupt, NpcsmithError) as stop:
        failure = stop if isinstance(stop, NpcsmithError) else None
        tuned = search.best_so_far() if search else brain
        if search is None or (failure and tuned is brain):
            raise
    if isinstance(search, LevelSearch):
        print_levels(search)
    else:
        print_search(search, tuned)
    save_edit(start, tuned, brain_path, output, dry_run)
    if failure:
        raise failure
