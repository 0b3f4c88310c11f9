from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, TypeVar

import click

from ..errors import NpcsmithError, OptionError
from ..files import check_writable, exists
from ..logs.wording import counted, listed
from .conduct_view import print_conduct, print_mix_distance
from .options import FILE, Tuning, brain_argument, seed_option, tuning_options
from .places import Where, place_options
from .saving import check_output, deliver
from .terminal import heading, percent, plain, progress_bar, warn

if TYPE_CHECKING:
    from ..brain.model import Brain
    from ..games.game import Episode
    from ..simulate.cast import Played
    from ..simulate.playground import Playground

Result = TypeVar("Result")


@click.command()
@brain_argument
@place_options
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(1, 1000),
    default=20,
    help="How many.  [default: 20]",
)
@seed_option
@click.option("--log", metavar="FILE.csv", type=FILE, help="Write the NPC's games as a new log.")
@click.option(
    "--replay", metavar="FILE.svg", type=FILE, help="--game: animate the first game of both."
)
@tuning_options
def play(
    brain_path: Path,
    where: Where,
    games: int,
    seed: int,
    log: Path | None,
    replay: Path | None,
    tuned: Tuning,
) -> None:
    """Let a brain play a bundled game, or a Gymnasium environment."""
    from ..brain.file import load
    from ..files import write_text
    from ..games.game import log_text
    from ..simulate.cast import Keep
    from ..simulate.playing import new_seeds

    if replay is not None and where.option != "game":
        raise OptionError(f"--replay does not go with --{where.option}.")
    if replay is not None and replay.suffix.lower() != ".svg":
        raise OptionError(f"--replay {replay}: a replay is an SVG picture. End the name in .svg.")
    if log is not None and (exists(log) or log == replay):
        raise NpcsmithError(f"--log {log} would replace a file. Choose another name.")
    if log is not None:
        check_writable(log)
    check_output(replay, [brain_path], ".svg")
    brain, seeds = tuned(load(brain_path)), new_seeds(seed, games)
    keep = Keep.STATES if log or where.option == "game" else Keep.CHOICES
    with where.open(brain) as playground:
        played = _watched(playground.play([(brain, n) for n in seeds], keep), games)
        episodes = [episode for each in played for episode in each.episodes]
        if where.option == "game":
            _in_game(brain, seeds, episodes, playground, replay)
        else:
            _in_environment(brain, seeds, played, playground)
    if log is not None:
        write_text(log, log_text(episodes))
        click.echo(f"Wrote {log}.")


def _watched(results: Iterable[Result], games: int) -> list[Result]:
    found = []
    with progress_bar() as progress:
        progress("Playing", 0)
        for each in results:
            found.append(each)
            progress("Playing", len(found) / games)
    return found


def _in_game(
    brain: Brain,
    seeds: Sequence[int],
    played: Sequence[Episode],
    playground: Playground,
    replay: Path | None,
) -> None:
    from ..simulate import playing
    from ..simulate.replays import replay_svg

    place = playground.place
    assert isinstance(place, playing.BundledGame)
    rules = playing.rules_for(brain, *place)
    name, agreed, taught, conducts = playing.beside_player(rules, played, seeds, place.player)

    heading(
        f"{counted(len(seeds), 'new game')} {place.title}, beside the simulated `{name}` player"
    )
    print_conduct(conducts)
    print_mix_distance(conducts["NPC"], conducts["player"])
    does = "does about" if rules.amounts else "does"
    click.echo(f"In its own games it {does} what the script would on {percent(agreed)} of steps.")
    if replay is not None:
        panels = {f"Simulated player: {name}": taught[0].choices, "NPC": played[0].choices}
        deliver(replay_svg(rules, seeds[0], panels), replay, " Open it in a browser.")


def _in_environment(
    brain: Brain, seeds: Sequence[int], played: Sequence[Played], playground: Playground
) -> None:
    from ..simulate.environments import EnvironmentSession, misfits
    from ..simulate.playing import conduct

    floor = fmean(_watched(playground.each(EnvironmentSession.play_at_random, seeds), len(seeds)))
    episodes = [each.episodes[0] for each in played]
    heading(f"{counted(len(seeds), 'new game')} {playground.place.title}")
    print_conduct({"NPC": conduct(brain.decisions, episodes)})
    returns = [each.outcome["return"] for each in played]
    click.echo(
        f"\nIts returns run from {min(returns):,.1f} to {max(returns):,.1f}. "
        f"Random play has a mean of {floor:,.1f} in the same games."
    )
    openings = [each.states[0] for each in episodes]
    click.echo(plain(f"The observations were read as {listed(list(openings[0]), 30)}."))
    if far := misfits(brain, openings):
        warn(
            f"Most games start with {listed(far)} far outside the logged range. If the log's "
            "columns are in another order than the observations, name these with --observations."
        )
    if steps := [each.outcome["steps"] for each in played if each.cut_short]:
        warn(
            f"{len(steps)} of the games had not ended after {steps[0]:,} steps. "
            "Change that limit with --max-steps."
        )
