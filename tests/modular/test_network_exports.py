"""Exports decide, imagine, learn and save as the library does."""

import random
import re
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.brain.network.saves import REFUSALS
from support.programs import need
from support.runtimes import RUNTIMES, decisions, results
from support.samples import random_state

# Its names collide on purpose with those that the templates declare.
BRAIN = """
format = 1
name = "critter"
[inputs]
hp = { min = 0, max = 100, missing = 50 }
gap = { min = -10, max = 10 }
angry = { type = "bool" }
stance = { values = ["air", "stand", ""] }
[features]
sense = "rise(hp, 0, 100)"
row = "clamp(gap/10, -1, 1)"
whole = "stance == 'air'"
imagine = "tanh(1.3*sense - 0.8*row + 0.7*angry - 0.4*whole + 0.3*sense*row - 0.2)"
save_now = "0.41*imagine - 0.13*row"
[scores.action]
save = "save_now - 0.21*whole"
"learn from" = "0.33*row + 0.07*angry"
end = "0.19 - 0.27*sense"
[network]
full_reward = 2
senses = ["sense", "row", "angry", "whole", "imagine"]
whole = ["hp"]
SETTINGS
[network.feedback]
save = ["save_now", "-0.21*whole", 0]
end = ["0.19 - 0.27*sense"]
[network.after.save]
hp = "hp + 12.3*imagine"
angry = "0.9 - angry + 0.1*row"
stance.air = "0.4*row"
stance.stand = "0.13*imagine"
stance."" = "0.1*angry - 0.017"
[network.after.end]
gap = "0.6*gap - 3.1"
stance.air = "1"
"""
CONTROLS = '\n[controls.action]\nmargin = 0.03\nwhen.end = "hp > 20"\n'


# A second column, with an action of the same name, and a share in the changes to two inputs.
HAND = """
[scores."2nd hand"]
end = "0.23*row"
wave = "0.11*imagine"
[network.feedback."2nd hand"]
wave = ["0.11*imagine", "0.07*row"]
[network.after."2nd hand"]
wave = { hp = "0.9*hp - 3.3", angry = "angry + 0.3*row" }
"""


def brain_with(settings="", more=""):
    text = BRAIN.replace("SETTINGS", settings)
    if HAND in more:
        text = re.sub(r"\[network\.(feedback|after)", r"\g<0>.action", text)
    return parse_brain(text + more)


def perform(brain, runtime, script):
    """Two NPCs follow a script of (who, method, argument): their actions, saves and refusals."""
    found = results(brain, runtime, [call[: 2 + (call[2] is not None)] for call in script])
    return [next((why for why in REFUSALS.values() if why in each), each) for each in found]


def life(seed, steps=120):
    rng, script = random.Random(seed), [(0, "learn", 1.0), (1, "learn_from", 0.0)]
    for _ in range(steps):
        who = rng.randrange(2)
        script.append((who, "decide", random_state(rng)))
        if rng.random() < 0.9:
            script.append(
                (who, "learn", rng.choice([rng.gauss(0, 1), rng.gauss(0, 1), 0, 50, np.nan]))
            )
        script.append((1 - who, "learn_from", rng.uniform(0, 4)))
        if rng.random() < 0.05:
            script.append((who, "reset", None))
    return [*script, (0, "save", None), (1, "save", None)]


def numbers(saved):
    return [float(word) for word in saved.split()[3:-1]]


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize(
    ("settings", "more"),
    [("", ""), *(("curiosity = 0.2\nlook_ahead = 2", x) for x in (CONTROLS, CONTROLS + HAND))],
    ids=["plain", "settings", "two columns"],
)
def test_exports_match_the_library_while_learning(runtime, settings, more):
    brain, script = brain_with(settings, more), life(len(settings))
    expected, found = perform(brain, "library", script), perform(brain, runtime, script)
    assert found[:-2] == expected[:-2]
    assert len(set(map(str, expected[:-2]))) >= 3 + 2 * (HAND in more)
    for theirs, ours in zip(found[-2:], expected[-2:], strict=True):
        assert theirs.split()[:3] == ours.split()[:3]
        assert numbers(theirs) == pytest.approx(numbers(ours), abs=1e-9)
        assert any(numbers(ours))


@pytest.mark.parametrize("settings", ["curiosity = 0.3", "look_ahead = 3"])
def test_a_setting_changes_the_choices_alike_everywhere(settings):
    rng = random.Random(0)
    states = [random_state(rng) for _ in range(80)]
    expected = decisions(brain_with(settings), "library", states)
    assert expected != decisions(brain_with(), "library", states)
    for runtime in RUNTIMES:
        assert decisions(brain_with(settings), runtime, states) == expected, runtime


def test_a_plain_export_holds_nothing_but_the_scores():
    plain = parse_brain(BRAIN.partition("[network]")[0])
    for target in ("python", "csharp", "lua"):
        assert npcsmith.export(brain_with(), target) == npcsmith.export(plain, target)


@pytest.mark.parametrize("runtime", ["library", *RUNTIMES])
@pytest.mark.parametrize("more", ["", HAND], ids=["one column", "two columns"])
def test_a_save_moves_between_runtimes_and_a_bad_one_changes_nothing(runtime, more):
    brain = brain_with("", more)
    saved = perform(brain, "library", life(1, 20))[-1]
    words = saved.split()
    stranger = parse_brain(brain.source.text.replace("1.3*sense", "1.4*sense")).npc().save()
    bad = [
        ("foreign", ""),
        ("foreign", "os.exit(1) -- __import__('os') x"),
        ("newer", saved.replace(" 1 ", " 2 ", 1)),
        ("other_brain", stranger),
        ("damaged", saved[:-5]),
        ("damaged", " ".join(words[:3])),
        ("damaged", " ".join([*words[:-1], "0", "end"])),
        *(("damaged", " ".join([*words[:-2], x, "end"])) for x in ("nan", "1e999", "1+1", "-1")),
    ]
    script = [(0, "restore", saved), *((0, "restore", text) for _, text in bad)]
    *refusals, kept = perform(brain, runtime, [*script, (0, "reset", None), (0, "save", None)])
    assert refusals == [REFUSALS[why] for why, _ in bad]
    # Godot does not round the last digit of a number that it reads.
    last_digit = 1e-14 * (runtime == "gdscript")
    assert numbers(kept) == pytest.approx(numbers(saved), rel=last_digit, abs=0)


def test_a_save_outlives_tuning_and_its_format_is_fixed():
    text = 'format = 1\nname = "pup"\n[scores.action]\nsit = "0.5"\nbeg = "0"\n[network]\n'
    saved = "npcsmith-network 1 6f9cf3d07d6a -0.25 0.5 1.0 3.0 end"
    for brain in text, text.replace("0.5", "0.6") + "curiosity = 0.01":
        npc = parse_brain(brain).npc()
        assert npc.decide({}) == "sit"
        npc.restore(saved)
        assert (npc.decide({}), npc.save()) == ("beg", saved)


def test_the_fingerprint_of_a_brain_never_changes():
    assert brain_with().npc().save().startswith("npcsmith-network 1 2c748512403e ")


def test_an_npc_learns_only_from_its_own_kind():
    other = parse_brain(brain_with().source.text.replace("critter", "wolf"))
    with pytest.raises(npcsmith.NpcsmithError, match="same brain"):
        brain_with().npc().learn_from(other.npc())


def test_exports_pass_the_linters(tmp_path):
    bare = parse_brain('format = 1\n[scores.action]\nsit = "0.5"\nbeg = "0"\n[network]\n')
    cases = [(brain_with("curiosity = 0.2\nlook_ahead = 2", CONTROLS), True), (bare, True)]
    cases += [(brain_with("curiosity = 0.2"), False), (brain_with("look_ahead = 1"), False)]
    cases += [(brain_with("curiosity = 0.2\nlook_ahead = 2", HAND), True)]
    for index, (brain, teachable) in enumerate(cases):
        for target, suffix in ("python", "py"), ("lua", "lua"):
            npcsmith.export(brain, target, tmp_path / f"npc{index}.{suffix}", teachable=teachable)
    commands = [[need("luacheck", "lua-check"), "."]]
    for tool in ("ruff", "check", "--isolated", "--select", "B,E,F,I,UP"), ("mypy", "--strict"):
        commands += [[sys.executable, "-m", *tool, "."]] * bool(find_spec(tool[0]))
    for command in commands:
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
