from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import NpcsmithError, OptionError
from ..files import exists
from .options import FILE, brain_argument, seed_option
from .saving import check_output, deliver
from .terminal import heading, percent, print_table, progress_bar

if TYPE_CHECKING:
    from ..simulate.playing import Conduct


@click.command()
@brain_argument
@click.option("--game", type=click.Choice(["arena", "garden"]), required=True)
@click.option(
    "--player",
    metavar="NAME",
    help="The scripted player to compare with.  [default: the one most like the NPC]",
)
@click.option(
    "--games",
    metavar="N",
    type=click.IntRange(1, 1000),
    default=20,
    help="How many.  [default: 20]",
)
@seed_option
@click.option("--log", metavar="FILE.csv", type=FILE, help="Write the NPC's games as a new log.")
@click.option("--replay", metavar="FILE.svg", type=FILE, help="Animate the first game of both.")
def play(
    brain_path: Path,
    game: str,
    player: str | None,
    games: int,
    seed: int,
    log: Path | None,
    replay: Path | None,
) -> None:
    """Let a brain play a bundled game, beside the player it learned from."""
    from ..brain.file import load
    from ..files import write_text
    from ..games.game import log_text
    from ..simulate import playing
    from ..simulate.replays import replay_svg

    if replay is not None and replay.suffix.lower() != ".svg":
        raise OptionError(f"--replay {replay}: a replay is an SVG picture. End the name in .svg.")
    if log is not None and (exists(log) or log == replay):
        raise NpcsmithError(f"--log {log} would replace a file. Choose another name.")
    check_output(replay, [brain_path], ".svg")
    brain = load(brain_path)
    rules, seeds = playing.rules_for(brain, game, player), playing.new_seeds(seed, games)

    played = []
    with progress_bar() as progress:
        for index, each in enumerate(seeds):
            progress("Playing", index / games)
            played += playing.play_games(rules, partial(playing.npc_player, brain), [each])
    agreements = {name: playing.agreement(rules, name, played) for name in rules.players}
    name = player or max(agreements, key=agreements.__getitem__)
    taught = playing.play_games(rules, lambda n: rules.players[name](n, rules.slips), seeds)
    columns = {"NPC": played, "player": taught}
    if rules.slips:
        columns["no slips"] = playing.play_games(rules, lambda n: rules.players[name](n, 0), seeds)
    conducts = {title: playing.conduct(rules, episodes) for title, episodes in columns.items()}

    heading(
        f"{games:,} new game{'s' * (games > 1)} in the {game}, beside the simulated `{name}` player"
    )
    _print_conduct(conducts)
    distance = playing.mix_distance(conducts["NPC"], conducts["player"])
    click.echo(f"\nThe NPC's mix of actions differs from the player's by {percent(distance)}.")
    click.echo(
        f"In its own games it does what the script would on {percent(agreements[name])} of steps."
    )
    if log is not None:
        write_text(log, log_text(played))
        click.echo(f"Wrote {log}.")
    if replay is not None:
        panels = {f"Simulated player: {name}": taught[0].choices, "NPC": played[0].choices}
        deliver(replay_svg(rules, seeds[0], panels), replay, " Open it in a browser.")


def _print_conduct(conducts: Mapping[str, Conduct]) -> None:
    npc, every = conducts["NPC"], conducts.values()
    rows = [["", *conducts]]
    rows += [[name, *(f"{each.outcome[name]:,.1f}" for each in every)] for name in npc.outcome]
    rows += [
        [action, *(percent(each.mix[name][action]) for each in every)]
        for name, mix in npc.mix.items()
        for action in mix
    ]
    rows.append(["steps that change action", *(percent(each.switching) for each in every)])
    rows.append(["longest stuck on one (steps)", *(f"{each.stuck:,}" for each in every)])
    print_table(rows)
