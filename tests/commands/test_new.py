import re

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from support.samples import run, words

INPUTS = "hp:0..100,seen:bool,weapon:knife/rifle,2nd gap"


@pytest.mark.parametrize("actions", ["patrol,attack", "idle,attack,flee,hide,call for help"])
def test_a_new_brain_decides_and_its_examples_can_be_switched_on(tmp_path, actions):
    path = tmp_path / "sentry.toml"
    run("new", "--inputs", INPUTS, "--actions", actions, "-o", path)
    assert words(run("check", path)).endswith(f"{path} is valid (size 4).")
    brain = npcsmith.load(path)
    assert brain.decisions == {"action": tuple(actions.split(","))}
    assert brain.npc().decide({"hp": 0, "seen": False, "weapon": "rifle", "2nd gap": 0}) == "attack"
    text = re.sub(r"(?m)^# (\[\w+]|\w+ = )", r"\1", path.read_text())
    assert parse_brain(text).weakness and parse_brain(text).expect
    assert npcsmith.breaches(parse_brain(text).at_best) == []
    assert "hand edits" in words(
        run("new", "--inputs", "a", "--actions", "b,c", "-o", path, status=2)
    )


@pytest.mark.parametrize(
    ("inputs", "actions", "said"),
    [
        ("hp:9..1", "a,b", "hp:0..100"),
        ("a,a", "a,b", "once"),
        ("a", "b", "two actions"),
        ("", "a,b", "hp:"),
    ],
)
def test_a_wrong_list_is_explained(tmp_path, inputs, actions, said):
    result = run(
        "new", "--inputs", inputs, "--actions", actions, "-o", tmp_path / "x.toml", status=2
    )
    assert said in words(result) and not list(tmp_path.iterdir())
