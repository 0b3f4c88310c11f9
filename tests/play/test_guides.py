"""Follows each engine guide to the letter, with a stand-in for the engine."""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.programs import load_lua, run_csharp
from support.samples import run

GUIDES = Path(__file__).parents[2] / "docs" / "engines"
STAND_INS = Path(__file__).parent / "stand_ins"


def read(path):
    return Path(path).read_text(encoding="utf-8")


def meant(distance, attacking):
    return "block" if attacking else "attack" if distance < 50 else "chase"


def frames(count, slips):
    rng, lines = random.Random(count), []
    for _ in range(count):
        distance = rng.choice([rng.randint(1, 40), rng.randint(60, 99)])
        attacking = rng.random() < 0.3
        slip = rng.choice(["block", "attack", "chase"])
        key = slip if rng.random() < slips else meant(distance, attacking)
        lines.append(f"{distance} {attacking:d} {key}\n")
    return "".join(lines)


def perform(guide, language, script, shown):
    """The actions that the script takes on these frames."""
    if language == "csharp":
        sources = map(read, [STAND_INS / "engines.cs", *Path().rglob("*.cs")])
        return run_csharp(script, *sources, stdin=shown).split()
    if language == "python":
        command = [sys.executable, "-c", read(STAND_INS / "engines.py") + script]
        return subprocess.check_output(command, input=shown, encoding="utf-8").split()
    lua, _ = load_lua("", "luajit21" if guide == "love" else "lua51")
    stand_in = read(STAND_INS / "engines.lua")
    actions, printed = lua.execute(stand_in, script, shown, lambda name: Path(name).mkdir(), read)
    if printed:
        Path("logs").mkdir()
        Path("logs/play-1.csv").write_text(printed)
    return actions.split()


@pytest.mark.parametrize("guide", sorted(page.stem for page in GUIDES.glob("*.md")))
def test_record_learn_and_drop_in(guide, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(\w+)\n(.*?)```", read(GUIDES / f"{guide}.md"), re.DOTALL)
    write_recorder, recording, learn_and_export, playing = blocks

    def follow(block):
        for line in block[1].splitlines():
            run(*line.split()[1:])

    follow(write_recorder)
    played = frames(450, slips=0.2)
    assert perform(guide, *recording, played) == played.split()[2::3]
    follow(learn_and_export)
    unseen = frames(50, slips=0)
    assert perform(guide, *playing, unseen) == unseen.split()[2::3]
