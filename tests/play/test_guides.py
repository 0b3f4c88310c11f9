"""Follows each guide without a sample to the letter, with a stand-in for the engine."""

import random
import re
from pathlib import Path

import pytest

from support.places import DOCS, ROOT
from support.programs import (
    compile_typescript,
    load_lua,
    need,
    output_of,
    run_cpp,
    run_csharp,
    write_files,
)
from support.samples import read_times, run

GUIDES = DOCS / "engines"
STAND_INS = Path(__file__).parent / "stand_ins"
WITH_SAMPLES = {path.name for path in (ROOT / "examples").iterdir()}
ONE_SECOND_BLOCK = """format = 1
name = "guard"
clock = "recorded_time"
[inputs]
recorded_time = {}
distance = {}
enemy_attacking = { type = "bool" }
[scores.action]
chase = "1"
attack = "2*(distance < 50)"
block = "3*(since(enemy_attacking) < 1)"
"""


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


def perform(language, script, shown):
    """The actions that the script takes on these frames."""
    if language == "csharp":
        sources = map(read, [STAND_INS / "engines.cs", *Path().rglob("*.cs")])
        return run_csharp(script, *sources, stdin=shown).split()
    if language == "cpp":
        main = f'#include "driver.h"\n{read(STAND_INS / "engines.h")}{script}'
        return run_cpp(main, {path.name: read(path) for path in Path().glob("*.h")}, shown).split()
    if language == "typescript":
        files = {name: read(STAND_INS / name) for name in ("fighters.ts", "page.mjs")}
        write_files(".", files)
        compile_typescript(".", {"script.ts": script}, "es2020,dom")
        return output_of(need("node", "Node.js"), "page.mjs", stdin=shown).split()
    lua, _ = load_lua("", "lua51")
    stand_in = read(STAND_INS / "engines.lua")
    actions, printed = lua.execute(stand_in, script, shown, read)
    if printed:
        Path("logs").mkdir()
        Path("logs/play-1.csv").write_text(printed)
    return actions.split()


@pytest.mark.parametrize(
    "guide", sorted(page.stem for page in GUIDES.glob("*.md") if page.stem not in WITH_SAMPLES)
)
def test_record_learn_and_drop_in(guide, tmp_path, monkeypatch):
    """Each stand-in runs at 32 frames to a second of its own, far faster than real time."""
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(\w+)\n(.*?)```", read(GUIDES / f"{guide}.md"), re.DOTALL)
    write_recorder, recording, learn_and_export, playing = blocks[:4]

    def follow(block):
        for line in block[1].splitlines():
            run(*line.split()[1:])

    follow(write_recorder)
    played = frames(450, slips=0.2)
    assert perform(*recording, played) == played.split()[2::3]
    (log,) = Path().rglob("*.csv")
    assert read_times(log) == [pytest.approx(n / 32) for n in range(1, 451)]
    follow(learn_and_export)
    unseen = frames(50, slips=0)
    assert perform(*playing, unseen) == unseen.split()[2::3]

    Path("guard.toml").write_text(ONE_SECOND_BLOCK)
    run(*learn_and_export[1].splitlines()[-1].split()[1:])
    assert perform(*playing, "70 1 chase\n" + "70 0 chase\n" * 40).count("block") == 32


def test_no_guide_gives_a_command_or_a_folder_that_means_something_else():
    """`npx tsc` fetches a package that is not TypeScript, and git ignores Unity's folders."""
    assert not re.search(r"npx (?!--package typescript )", read(GUIDES / "web.md"))
    unity = read(GUIDES / "unity.md") + run("recorder", "--columns", "hp", "--to", "csharp").stdout
    assert not re.search(r'(learn |/|")(logs|recordings)\b', unity, re.IGNORECASE)
