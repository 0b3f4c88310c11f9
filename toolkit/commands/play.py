from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from math import floor, log10
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, TypeVar

import click

from ..errors import NpcsmithError, OptionError
from ..files import check_writable, exists, write_bytes
from ..logs.wording import counted, listed
from .conduct_view import conduct_json, print_conduct, print_mix_distance
from .options import FILE, Tuning, brain_argument, seed_option, tuning_options
from .places import Where, place_options
from .saving import check_output, deliver
from .terminal import heading, percent, plain, print_table, progress_bar, warn

if TYPE_CHECKING:
    from ..brain.model import Brain
    from ..games.game import Episode
    from ..simulate.cast import Played
    from ..simulate.outcomes import Estimate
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
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@tuning_options
def play(
    brain_path: Path,
    where: Where,
    games: int,
    seed: int,
    log: Path | None,
    replay: Path | None,
    as_json: bool,
    tuned: Tuning,
) -> None:
    """Let a brain play your game, a Gymnasium environment or a bundled game."""
    from ..brain.file import load
    from ..games.game import log_text
    from ..simulate.cast import Keep
    from ..simulate.outcomes import estimates, npc_conduct
    from ..simulate.playing import new_seeds

    if replay is not None and (as_json or where.option != "game"):
        raise OptionError(f"--replay does not go with --{'json' if as_json else where.option}.")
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
        results = playground.play([(brain, n) for n in seeds], keep, tuned.knobs(brain))
        played = _watched(results, games)
        episodes = [episode for each in played for episode in each.episodes]
        if not episodes:
            raise NpcsmithError(
                "No NPC decided anything. Call decide between next_game and end_game."
            )
        if log is not None:
            write_bytes(log, log_text(episodes).encode(errors="replace"))
        title = f"{counted(games, 'new game')} {where.place.title}"
        outcomes = estimates(each.outcome for each in played)
        if as_json:
            found = {
                "outcomes": {name: each._asdict() for name, each in outcomes.items()},
                "conduct": conduct_json(npc_conduct(brain, episodes)),
                "games": [{"seed": seeds[n], "outcomes": x.outcome} for n, x in enumerate(played)],
            }
            click.echo(json.dumps(found))
        elif where.option == "game":
            _beside_player(title, brain, seeds, episodes, where, replay)
        else:
            heading(title)
            _print_outcomes(outcomes, games)
            print_conduct({"NPC": npc_conduct(brain, episodes)})
        if where.option == "env":
            if not as_json:
                _beside_random_play(seeds, played, playground)
            _warn_of_environment(brain, played)
        if where.option == "run" and _are_one_game(played):
            warn(
                f"All {games} games went exactly alike, so they tell no more than one. "
                "Seed the game's random numbers with what next_game returns."
            )
    if log is not None:
        click.echo(f"Wrote {log}.", err=as_json)


def _watched(results: Iterable[Result], games: int) -> list[Result]:
    found = []
    with progress_bar() as progress:
        progress("Playing", 0)
        for each in results:
            found.append(each)
            progress("Playing", len(found) / games)
    return found


def _are_one_game(played: Sequence[Played]) -> bool:
    """Whether the NPC changed its choices at the same moments in several games, and fared alike."""
    first, *others = played
    varies = any(x != each.choices[0] for each in first.episodes for x in each.choices)
    return varies and bool(others) and all(each == first for each in others)


def _print_outcomes(outcomes: Mapping[str, Estimate], games: int) -> None:
    rows = [["", "mean", "95% interval"]]
    for name, (mean, _, low, high, count) in outcomes.items():
        size = max(abs(mean), abs(low or 0), abs(high or 0)) or 1
        form = f",.{min(max(1 - floor(log10(size)), 1 + (size < 10)), 9)}f"
        interval = "-" if low is None else f"{low:{form}} to {high:{form}}"
        rows.append([name, f"{mean:{form}}", interval + f", from {count}" * (count < games)])
    if outcomes:
        print_table(rows)
        click.echo()


def _beside_player(
    title: str,
    brain: Brain,
    seeds: Sequence[int],
    played: Sequence[Episode],
    where: Where,
    replay: Path | None,
) -> None:
    from ..simulate import playing
    from ..simulate.replays import replay_svg

    assert isinstance(where.place, playing.BundledGame)
    rules, player = playing.rules_for(brain, *where.place), where.place.player
    name, agreed, taught, conducts = playing.beside_player(rules, played, seeds, player)

    heading(f"{title}, beside the simulated `{name}` player")
    print_conduct(conducts)
    print_mix_distance(conducts["NPC"], conducts["player"])
    does = "does about" if rules.amounts else "does"
    click.echo(f"In its own games it {does} what the script would on {percent(agreed)} of steps.")
    if replay is not None:
        panels = {f"Simulated player: {name}": taught[0].choices, "NPC": played[0].choices}
        deliver(replay_svg(rules, seeds[0], panels), replay, " Open it in a browser.")


def _beside_random_play(
    seeds: Sequence[int], played: Sequence[Played], playground: Playground
) -> None:
    from ..simulate.environments import EnvironmentSession

    theirs = _watched(playground.each(EnvironmentSession.play_at_random, seeds), len(seeds))
    returns = [each.outcome["return"] for each in played]
    click.echo(
        f"\nIts returns run from {min(returns):,.1f} to {max(returns):,.1f}. "
        f"Random play has a mean of {fmean(theirs):,.1f} in the same games."
    )
    names = played[0].episodes[0].states[0]
    click.echo(plain(f"The observations were read as {listed(names, 30)}."))


def _warn_of_environment(brain: Brain, played: Sequence[Played]) -> None:
    from ..simulate.environments import misfits

    if far := misfits(brain, [each.episodes[0].states[0] for each in played]):
        warn(
            f"Most games start with {listed(far)} far outside the logged range. If the log's "
            "columns are in another order than the observations, name these with --observations."
        )
    if steps := [each.outcome["steps"] for each in played if each.cut_short]:
        warn(
            f"{len(steps)} of the games had not ended after {steps[0]:,} steps. "
            "Change that limit with --max-steps."
        )
