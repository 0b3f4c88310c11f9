"""How well an NPC shoots, from five minutes of a simulated person: in the Godot sample and in an
unlike game. Each of three logs gets a plain `learn`, and the export plays 100 new games.

It needs Godot 4 on the path.
"""

import json
import re
import runpy
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import fmean

import shooting_game
from measuring import npcsmith, print_table

from npcsmith import load

ROOT = Path(__file__).parents[1]
GAMES, FIRST_SEEDS = 100, (1000, 2000, 3000)
RANDOM_PLAY = """extends RefCounted
var controls := {}
func reset() -> void:
	seed(0)
func decide(_state: Dictionary) -> Dictionary:
	if controls.is_empty() or randf() < 0.07:
		controls = {"move_x": randi_range(-1, 1), "move_y": randi_range(-1, 1)}
		controls.merge({"aim": randf() * TAU, "fire": randf() < 0.5, "dash": randf() < 0.1})
	return controls
"""


def learned(log: Path, episode: str, actions: tuple[str, ...], code: Path) -> tuple[int, float]:
    """The brain's size and the CPU seconds of `learn`. Its export is left in `code`."""
    brain = code.with_suffix(".toml")
    options = [word for name in actions for word in ("--action", name)]
    cost = npcsmith("learn", log, *options, "--episode", episode, "-o", brain)
    npcsmith("export", brain, "-o", code)
    return load(brain).size, cost.cpu_seconds


def in_godot(folder: Path) -> Iterator[tuple]:
    game = Path(shutil.copytree(ROOT / "examples/shooter", folder / "shooter"))
    guide = (ROOT / "docs/aiming.md").read_text(encoding="utf-8")
    (options,) = re.findall(r"npcsmith (recorder .*) -o", guide)
    npcsmith(*options.split(), "-o", game / "recorder.gd")

    def score(*arguments: object) -> float:
        command = ["godot", "--headless", "--no-header", "--script", "trial.gd", "--"]
        printed = subprocess.check_output([*command, *map(str, arguments)], cwd=game)
        return json.loads(printed)["score"]

    (game / "random.gd").write_text(RANDOM_PLAY, encoding="utf-8")
    peers = score("person", GAMES), score("random.gd", GAMES)
    for seed in FIRST_SEEDS:
        shutil.rmtree(game / "logs")
        score("record", 18, seed)
        code, actions = game / f"pilot{seed}.gd", ("move_x", "move_y", "aim", "fire", "dash")
        cost = learned(game / "logs", "episode", actions, code)
        yield "Godot sample", *peers, score(code.name, GAMES), *cost


def _with_dotted_keys(decide: Callable) -> Callable:
    """An export reads a nested log's values by their paths."""

    def flat(value: dict, path: str = "") -> Iterator[tuple]:
        for key, each in value.items():
            if isinstance(each, dict):
                yield from flat(each, f"{path}{key}.")
            else:
                yield path + key, [dict(flat(x)) for x in each] if isinstance(each, list) else each

    return lambda state: decide(dict(flat(state)))


def in_python(folder: Path) -> Iterator[tuple]:
    def score(new_player: Callable[[int], Callable]) -> float:
        return fmean(shooting_game.play(new_player(seed), seed) for seed in range(GAMES))

    def at_random(seed: int) -> Callable:
        rng = Random(seed)
        return lambda _: {n: rng.random() < 0.5 for n in actions} | {"yaw": rng.uniform(0, 360)}

    actions = shooting_game.ACTIONS
    peers = score(lambda seed: shooting_game.Person(seed).decide), score(at_random)
    for seed in FIRST_SEEDS:
        log, code = folder / f"play{seed}.jsonl", folder / f"hero{seed}.py"
        shooting_game.record(log, seed)
        cost = learned(log, "match", actions, code)
        brain = runpy.run_path(str(code))["Brain"]
        yield (
            "Zombies",
            *peers,
            score(lambda _, brain=brain: _with_dotted_keys(brain().decide)),
            *cost,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        print_table(
            ["Game", "Person", "Random", "NPC", "Of the person's", "Size", "CPU seconds"],
            (
                (game, *(f"{x:.0f}" for x in (own, luck, npc)), f"{npc / own:.0%}", n, f"{cpu:.1f}")
                for each in (in_godot, in_python)
                for game, own, luck, npc, n, cpu in each(Path(temporary))
            ),
        )
