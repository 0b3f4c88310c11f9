"""Unity keeps an enum's numbers in scenes, so `learn --force` must not change them."""

import re
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain, reread
from npcsmith.rewrite.enum_order import numbered_as
from support.samples import run, write_log


def learn(folder, answers, model):
    rng = Random(0)
    seen = [*answers, *rng.choices(list(answers), k=200)]
    chosen = [
        rng.choice(list(answers.values())) if model == "modular" else answers[x] for x in seen
    ]
    rows = [
        {"sees": x, "action": action, "reward": int(action == answers[x])}
        for x, action in zip(seen, chosen, strict=True)
    ]
    options = ["--model", model, "--reward" if model == "modular" else "--ignore", "reward"]
    log, path = write_log(folder / "log.csv", rows), folder / "npc.toml"
    said = run("learn", log, "--action", "action", *options, "-o", path, "--force").stdout
    brain = npcsmith.load(path)
    assert {x: brain.npc().decide({"sees": x}) for x in answers} == answers
    enums = re.findall(r"enum (\w+)\s+\{(.*?)\}", npcsmith.export(brain, "csharp"), re.DOTALL)
    return {name: re.findall(r"(?m)^ +(\w+),", members) for name, members in enums}, said


@pytest.mark.parametrize("model", ["icn", "dn", "modular"])
def test_old_members_keep_their_numbers_and_new_ones_come_last(tmp_path, model):
    before, _ = learn(tmp_path, {"food": "eat", "foe": "flee", "wall": "turn"}, model)
    after, said = learn(tmp_path, {"bed": "sleep", "wall": "turn", "food": "eat"}, model)
    assert after == {
        "NpcAction": [*before["NpcAction"], "Sleep"],
        "NpcSees": [*before["NpcSees"], "Bed"],
    }
    assert "no `flee` in `action`" in said


def test_another_game_leaves_nothing_behind_and_says_what_moved(tmp_path):
    learn(tmp_path, {"food": "eat", "foe": "flee", "green": "go"}, "icn")
    after, said = learn(tmp_path, {"red": "stop", "green": "go"}, "icn")
    assert after == {"NpcAction": ["Go", "Stop"], "NpcSees": ["Other", "Green", "Red"]}
    assert "stores `go`, set it again" in said


def test_actions_that_only_modes_name_keep_their_numbers_too():
    earlier = parse_brain('format = 1\n[scores.action]\nrest = "0"\nslam = "0"\nwalk = "0"\n')
    brain = parse_brain(
        'format = 1\n[modes.roam]\naction = "walk"\ngo = [{ to = "hit", after = 2 }]\n'
        '[modes.hit]\naction = "slam"\n'
    )
    numbered = reread(numbered_as(brain, earlier))
    assert numbered.decisions == earlier.decisions
    npc, other = numbered.npc(), brain.npc()
    assert [npc.decide({}) for _ in range(5)] == [other.decide({}) for _ in range(5)]
