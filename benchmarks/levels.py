"""Levels of difficulty in the Godot shooter, found by `tune --run` and played by the plain export.

The brain is learned from five minutes of the simulated person. Godot's share of the CPU time is
"the game", and all of npcsmith's is outside it. It needs Godot 4 on the path.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import click
from measuring import print_table

from npcsmith.commands import main as command_line

ROOT = Path(__file__).parents[1]
GODOT = ["godot", "--headless", "--no-header", "--script"]
ASKED, NEW_GAMES = {"easy": 0.3, "normal": 0.5, "hard": 0.7}, 200


def npcsmith(*arguments: object) -> None:
    with redirect_stdout(StringIO()):
        command_line([*map(str, arguments)], standalone_mode=False)


def trial(*arguments: object) -> dict[str, float]:
    return json.loads(subprocess.check_output([*GODOT, "trial.gd", "--", *map(str, arguments)]))


def learn_pilot() -> None:
    guide = (ROOT / "docs/aiming.md").read_text(encoding="utf-8")
    (recorder,) = re.findall(r"npcsmith (recorder .*) -o", guide)
    npcsmith(*recorder.split(), "-o", "recorder.gd")
    trial("record", 18, 1000)
    actions = [
        x for name in ("move_x", "move_y", "aim", "fire", "dash") for x in ("--action", name)
    ]
    npcsmith("learn", "logs", *actions, "--episode", "episode", "-o", "pilot.toml")


def tune(budget: int, seed: int) -> tuple[float, float]:
    """The CPU seconds of npcsmith and of the game."""
    npcsmith("export", "pilot.toml", "--link", "-o", "pilot.gd")
    options = [x for name, mean in ASKED.items() for x in ("--level", f"{name}={mean}")]
    options += ["--run", " ".join([*GODOT, "linked.gd"]), "--budget", budget, "--seed", seed]
    before = os.times()
    npcsmith("tune", "pilot.toml", "--outcome", "won", *options, "--jobs", 1)
    spent = [now - then for now, then in zip(os.times(), before, strict=True)]
    return sum(spent[:2]), sum(spent[2:4])


def share_won(variant: str) -> float:
    npcsmith("export", "pilot.toml", "--variant", variant, "-o", f"{variant}.gd")
    return trial(f"{variant}.gd", NEW_GAMES)["won"]


@click.command(help=__doc__)
@click.option("--budget", default=1200)
@click.option("--seed", default=0)
def main(budget, seed):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        made = shutil.ignore_patterns("pilot.*", "recorder.*", "*.csv", ".godot")
        shutil.copytree(ROOT / "examples/shooter", folder, ignore=made, dirs_exist_ok=True)
        learn_pilot()
        own, game = tune(budget, seed)
        costs = [(f"{own + game:.0f}", f"{own / (own + game):.0%}")]
        print_table(["CPU seconds", "Outside the game"], costs)
        rows = ((name, f"{mean:.0%}", f"{share_won(name):.1%}") for name, mean in ASKED.items())
        print_table(["Level", "Asked", f"Won of {NEW_GAMES} new games"], rows)


if __name__ == "__main__":
    main()
