"""The twin-stick sample in Godot, with the README's brain and the guide's recorder."""

import json
import re
import shutil

import pytest

from support.places import ROOT
from support.programs import run_godot
from support.samples import run, words

RAYS = "".join(f"ray_{side} = {{}}\n" for side in ("e", "se", "s", "sw", "w", "nw", "n", "ne"))
HEAD = f"""format = 1
booleans = ["fire", "dash"]
log.episode = "episode"
lists.enemy = {{ x = {{}}, y = {{}}, vx = {{}}, vy = {{}} }}
lists.bullet = {{ x = {{}}, y = {{}} }}
[inputs]
x = {{}}
y = {{}}
dash_ready = {{ type = "bool" }}
{RAYS}"""


@pytest.fixture
def game(tmp_path):
    made = shutil.ignore_patterns("pilot.*", "recorder.*", "*.csv", ".godot")
    folder = shutil.copytree(ROOT / "examples/shooter", tmp_path / "shooter", ignore=made)
    guide = (ROOT / "docs/aiming.md").read_text(encoding="utf-8")
    (formulas,) = re.findall(r"```toml\n(\[features\].*?)```", guide, re.DOTALL)
    (folder / "pilot.toml").write_text(HEAD + formulas)
    return folder


def test_the_guides_brain_scores_as_the_simulated_person_does(game):
    run("export", game / "pilot.toml", "-o", game / "pilot.gd")
    person, npc = (
        json.loads(run_godot(game, "--script", "trial.gd", "--", who, "6"))
        for who in ("person", "pilot.gd")
    )
    assert npc["score"] > 0.8 * person["score"] > 150
    run_godot(game, "--quit-after", "20")


def test_the_game_records_what_the_brain_reads(game):
    guide = (ROOT / "docs/aiming.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"npcsmith (recorder .*) -o", guide)
    run(*command.split(), "-o", game / "recorder.gd")
    run_godot(game, "--fixed-fps", "60", "--quit-after", "120")
    assert re.search(
        r"aim: R2 \S+ on 1\d\d rows", words(run("check", game / "pilot.toml", game / "logs"))
    )
