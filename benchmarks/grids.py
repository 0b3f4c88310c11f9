"""How well an NPC plays a grid game after 1,000 rows of a simulated person: 100 is that person.

0 is random play. Each of three logs gets a plain `learn`, and the NPC plays 100 new games. The peer
is the same learner with `--move none`, which gives each key a formula of its own.
"""

import csv
import tempfile
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import fmean

import click
from grid_games import GAMES, Person
from measuring import npcsmith, print_table

from npcsmith import load


def rows_of_play(kind: type, first_seed: int) -> Iterator[dict]:
    for seed in count(first_seed):
        game, goes_on = kind(seed), True
        person = Person(game, seed)
        while goes_on:
            key = person(state := game.state())
            yield {"episode": seed, **state, "action": key}
            goes_on = game.step(key)


def write_log(path: Path, kind: type, first_seed: int, rows: int) -> None:
    played = list(islice(rows_of_play(kind, first_seed), rows))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, played[0])
        writer.writeheader()
        writer.writerows(played)


def mean_score(kind: type, new_player: Callable, seeds: range) -> float:
    def score(seed: int) -> float:
        game = kind(seed)
        player = new_player(game, seed)
        while game.step(player(game.state())):
            pass
        return game.score

    return fmean(map(score, seeds))


def at_random(game, seed: int) -> Callable:
    rng = Random(seed)
    return lambda _: rng.choice(list(game.ways))


@click.command(help=__doc__)
@click.option("--game", "names", type=click.Choice([*GAMES]), multiple=True, default=[*GAMES])
@click.option("--rows", default=1000)
@click.option("--first-game", default=1000, help="The first game's seed. Develop on 2000 and up.")
@click.option("--peers/--no-peers", "with_peers", default=True)
def main(names, rows, first_game, with_peers):
    seeds = range(first_game, first_game + 100)

    def line(name: str, folder: Path) -> list[str]:
        kind, results = GAMES[name], []
        floor, person = (mean_score(kind, each, seeds) for each in (at_random, Person))
        for flags in [(), ("--move", "none")][: 1 + with_peers]:
            for at in range(3):
                log, file = folder / "play.csv", folder / f"{name}{len(results)}.toml"
                write_log(log, kind, 100 * first_game + 1000 * at, rows)
                npcsmith(
                    "learn", log, "--action", "action", "--episode", "episode", *flags, "-o", file
                )
                brain = load(file)
                score = mean_score(kind, lambda *_, brain=brain: brain.npc().decide, seeds)
                results.append((100 * (score - floor) / (person - floor), brain.size))
        runs = [zip(*results[at : at + 3], strict=True) for at in range(0, len(results), 3)]
        cells = (" / ".join(f"{x:.0f}" for x in each) for run in runs for each in run)
        return [name, f"{floor:.1f}", f"{person:.1f}", *cells]

    header = ["Game", "Random", "Person", "Skill by log", "Size"]
    header += ["Skill, `--move none`", "Size"] * with_peers
    with tempfile.TemporaryDirectory() as scratch:
        print_table(header, (line(name, Path(scratch)) for name in names))


if __name__ == "__main__":
    main()
