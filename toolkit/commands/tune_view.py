"""Printing what `tune` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ..logs.wording import shown
from .terminal import heading, plain, print_table, warn

if TYPE_CHECKING:
    from ..brain.model import Brain
    from ..simulate.outcomes import Estimate
    from ..tuner.levels import LevelSearch
    from ..tuner.search import Search

_BAR_LENGTH = 30
_FAULTS = {
    "strong": "{name} is out of reach. With no weakness the mean is {mean}, and that is the "
    "variant. Improve the brain first, with --maximize or --minimize.",
    "weak": "{name} is out of reach. At its weakest the mean is {mean}, and that is the variant. "
    "Raise the knobs' max under [params], and run this again.",
    "missed": "{name} is out of reach so far: the nearest mean is {mean}. Try a larger --budget, "
    "or raise the max of slips and wobble under [params].",
}


def print_search(search: Search, tuned: Brain) -> None:
    from ..analysis.accuracy import score
    from ..analysis.changes import changes_in_words
    from ..analysis.differences import edits
    from ..simulate.outcomes import estimate
    from .accuracy_view import print_changes
    from .check_view import print_edits

    start, stages, outcome = search.start, search.stages, search.trials.outcome
    if stages:
        heading(f"Learning curve, on the same {len(stages[0].outcomes)} games")
        rows = [
            (
                f"{x.games:,}",
                str(x.brain.size),
                f"{x.outcomes.mean():.4g}",
                "█" * (1 + round(_BAR_LENGTH * h)),
            )
            for x, h in zip(stages, search.heights(), strict=True)
        ]
        print_table([("games", "size", outcome, ""), *rows], left=0, right=3)
        click.echo()
    if tuned is not start:
        heading("What changed")
        click.echo("".join(f"  {plain(line)}\n" for line in changes_in_words(start, tuned)))
        print_edits(edits(start, tuned))
        click.echo()
    if search.log:
        print_changes(score(start, search.log), score(tuned, search.log))
    if not search.fresh:
        click.echo(f"Stopped after {search.trials.played:,} games, before the test on fresh ones.")
    else:
        old, new = (_within(estimate(each.tolist())) for each in search.fresh)
        heading(f"{outcome}: {old} -> {new} on {len(search.fresh[0])} fresh games")
    if tuned is start:
        click.echo("Nothing clearly beat the brain, so it stays as it was. Try a larger --budget.")
    elif news := [name for name in tuned.used_inputs if name not in start.used]:
        click.echo(f"It now reads {', '.join(map(shown, news))} too, which the game must pass.")
    for name in search.broken:
        warn(f"{shown(name)} held the search back. A `when` under [controls] would free it.")
    if tuned.size > search.max_size:
        warn(f"Its size is {tuned.size}. Nothing within --max-size {search.max_size} did better.")


def print_levels(search: LevelSearch) -> None:
    levels, trials = search.found, search.trials
    if not levels:
        click.echo(f"Stopped after {trials.played:,} games, before any level was found.")
        return
    heading(f"Levels of {trials.outcome}, from {trials.played:,} games")
    rows = [
        (name, f"{x.asked:g}", _within(x.reached), *(f"{value:g}" for value in x.knobs.values()))
        for name, x in levels.items()
    ]
    print_table([("variant", "asked", "reached", *next(iter(levels.values())).knobs), *rows])
    for name, each in levels.items():
        if each.fault:
            warn(_FAULTS[each.fault].format(name=shown(name), mean=f"{each.reached.mean:.3g}"))


def _within(found: Estimate) -> str:
    return f"{found.mean:.4g} ± {((found.high or 0) - (found.low or 0)) / 2:.2g}"
