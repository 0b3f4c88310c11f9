"""Does an NPC learn what its teacher remembers? python benchmarks/moods.py

Each teacher reacts three steps late and lapses on 1% of steps. A log of 20 games gets a plain
`learn`, the NPC plays 50 new games, and the clean script says at each step what it would have done.
"""

import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import click
from characters import CHARACTERS, reacting
from measuring import print_table

import npcsmith
from npcsmith.formula.tree import Call, Number, walk
from npcsmith.games.bundled import recorded
from npcsmith.simulate.playing import agreement, new_seeds, npc_player, play_games

TAUGHT, PLAYED = 20, 50


def timers_of(brain):
    """Every length of time that the brain waits for."""
    found = [each.after for mode in brain.modes.values() for each in mode.go]
    for node in (node for formula in brain.formulas.values() for node in walk(formula)):
        match node:
            case Call("<" | ">=", (Call("since" | "held" | "lasted"), Number(time))):
                found.append(time)
    return found


def measure(name, character, model, numbers, folder, **options):
    agreed, errors, sizes, modes, lags, seconds = [], [], [], [], [], []
    for number in numbers:
        log = folder / f"{name}_{number}.csv"
        seeds = range(1000 * number + 1, 1000 * number + 1 + TAUGHT)
        log.write_text(recorded(character.rules, name, seeds), encoding="utf-8")
        before = time.process_time()
        with warnings.catch_warnings(action="ignore"):
            brain = npcsmith.learn(log, "action", episode="episode", model=model, **options)
        seconds.append(time.process_time() - before)
        npcsmith.save(brain, folder / f"{name}_{number}_{model}.toml", force=True)
        games = play_games(character.rules, partial(npc_player, brain), new_seeds(number, PLAYED))
        agreed.append(f"{100 * agreement(character.rules, name, games):.1f}")
        found = [0, *timers_of(brain)]
        errors += [min(abs(each / true - 1) for each in found) for true in character.timers]
        sizes.append(brain.size)
        modes.append(len(brain.modes))
        lags.append(brain.recording.lag)
    spelt = [" / ".join(map(str, each)) for each in (agreed, sizes, modes, lags)]
    worst = f"{max(errors, default=0):.0%}"
    return [name, f"`{model}`", spelt[0], worst, *spelt[1:], f"{sum(seconds) / len(seconds):.1f}"]


@click.command(help=__doc__)
@click.option("--character", "names", multiple=True)
@click.option("--model", "models", multiple=True, default=("icn", "dn"))
@click.option("--offset", default=0, help="The first log's number. Develop on 10 and above.")
@click.option("--logs", default=3, help="How many logs for each character.")
@click.option(
    "--reaction", type=(int, int), help="Each reaction takes from this many steps to that."
)
@click.option("--stateless", is_flag=True, help="Passed on to `learn`.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for the logs and brains.")
def main(names, models, offset, logs, reaction, stateless, keep):
    cast = CHARACTERS
    if reaction:
        cast = {n: reacting(x, range(reaction[0], reaction[1] + 1)) for n, x in cast.items()}
    header = ["Character", "Model", "Agrees with the script (%)", "Worst timer, off by"]
    with tempfile.TemporaryDirectory() as scratch:
        folder, numbers = keep or Path(scratch), range(offset, offset + logs)
        folder.mkdir(parents=True, exist_ok=True)
        rows = (
            measure(name, cast[name], model, numbers, folder, stateless=stateless)
            for name in names or CHARACTERS
            for model in models
        )
        print_table([*header, "Size", "Modes", "Lag", "CPU s to learn"], rows)


if __name__ == "__main__":
    main()
