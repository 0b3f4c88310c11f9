"""Each sample's first two lines say what its message holds and what its caret points at."""

import json
import random
import re
from pathlib import Path

import pytest

import npcsmith
from npcsmith.brain.scores.model import ScoreBrain
from support.moods import OGRE, ogre_log
from support.samples import INPUTS, random_formula, random_state, run, write_log

HERE = Path(__file__).parent
SAMPLES = sorted(HERE.glob("*_brains/*.toml"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_each_rule_gives_one_message_with_a_line_a_caret_and_a_fix(sample):
    lines = sample.read_text(encoding="utf-8").splitlines()
    says, points_at = (line.partition(":")[2].strip() for line in lines[:2])
    printed = run("check", sample, status=int(sample.parent.name == "bad_brains")).stderr
    message, quoted, caret = printed.splitlines()
    assert says in message
    assert quoted[4:] == lines[int(re.search(r"\.toml:(\d+): ", message)[1]) - 1]
    assert quoted[caret.index("^") : len(caret)] == points_at


def test_a_brain_that_remembers_is_told_of_episodes_that_it_does_not_name(tmp_path):
    def warnings(text, games):
        (tmp_path / "ogre.toml").write_text(text)
        log = ogre_log(tmp_path / "log.csv", games=games, steps=20)
        return run("predict", tmp_path / "ogre.toml", log).stderr

    unnamed = OGRE.replace('log = { episode = "episode" }', "")
    assert 'add episode = "episode" under [log]' in warnings(unnamed, 2)
    assert warnings(unnamed, 1) == warnings(OGRE, 2) == ""


def test_every_mistake_comes_in_one_run_in_file_order(brain_file):
    path = brain_file(
        'a = "b"\nb = "a"\n[scores.action]\nx = "hpp + fal(hp)"\ny = "abs()"\n[lgo]\n'
    )
    found = json.loads(run("check", path, "--json", status=1).stdout)
    assert [error["line"] for error in found["errors"]] == [11, 14, 14, 15, 16]


@pytest.mark.parametrize(
    "score",
    [
        "(hp == 37)*(my_x == 412)*attacked - 0.5",
        "band(hp, 100, 100.5)*(distance < 2) - 0.5",
        "(hp > 390) + (my_x > 880) + (opp_x < 10) + attacked - 3.5",
        "(waited > 5000) + 0*(hp + distance + attacked) - 0.5",
    ],
)
def test_an_action_that_wins_in_a_narrow_corner_gets_no_warning(brain_file, score):
    path = brain_file(
        f'[memory]\nwaited = "waited + 1"\n[scores.action]\nidle = 0\nrare = "{score}"'
    )
    assert "never wins" not in run("check", path).stderr


@pytest.mark.parametrize(
    "formula",
    [
        "__import__('pathlib').Path('ran').touch()",
        "open('ran', 'w')",
        "hp.__class__.__mro__",
        "(lambda: 1)()",
        "[x for x in range(10)]",
        "9**9**9",
        "1e999999",
        "(" * 10_000 + "1" + ")" * 10_000,
        "-" * 10_000 + "1",
        "1+" * 100_000 + "1",
    ],
    ids=lambda formula: formula[:20],
)
def test_python_in_a_formula_is_refused_by_every_command(brain_file, played, monkeypatch, formula):
    path, log = brain_file(f'[scores.action]\nidle = "{formula}"'), played(rows=3)
    monkeypatch.chdir(path.parent)
    for command in (
        ["show", "--latex"],
        ["simplify"],
        ["explain"],
        ["check"],
        ["refit", log],
        ["report", log],
    ):
        assert "brain.toml:12: " in run(command[0], path, *command[1:], status=1).stderr
    assert sorted(each.name for each in path.parent.iterdir()) == ["brain.toml", "log.csv"]


@pytest.mark.parametrize(
    "formula",
    ["exp(exp(exp(hp)))/0", "1e30*" * 20 + "hp", "1e30*" * 20 + "(hp - 9) - 1e-320*log(-hp)"],
)
def test_a_formula_that_overflows_harms_no_command(brain_file, played, formula):
    path = brain_file(f'[scores.action]\nidle = "0"\npunch = "{formula}"\nblock = "distance - 99"')
    log, page = played(rows=100), path.with_suffix(".html")
    for command in (
        ["show"],
        ["simplify"],
        ["explain", "--row", 1, log],
        ["check", log],
        ["refit", log],
    ):
        run(command[0], path, *command[1:])
    run("report", path, log, "-o", page)
    assert not re.search(r'd="[^"]*(nan|inf)', page.read_text(encoding="utf-8"))


def test_a_name_cannot_send_codes_to_the_terminal(brain_file):
    path = brain_file('"\\u001b[2J" = "hp"\n[scores.action]\n"\\u001b[31m" = "distance"\nidle = 5')
    for command in ("check", "show"):
        assert "\x1b" not in run(command, path).output


@pytest.mark.parametrize("seed", range(6))
def test_every_command_must_pick_brain_and_refit_never_loses_accuracy(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "brain.toml"
    scores = {action: random_formula(rng, 3, ("hp", "gap", "angry", "mood")) for action in "abc"}
    features = {"mood": random_formula(rng, 2)}
    brain = ScoreBrain(name="any", inputs=INPUTS, features=features, scores={"action": scores})
    npcsmith.save(brain, path)
    states = [random_state(rng) for _ in range(60)]
    rows = [
        {**each, "angry": bool(each["angry"]), "action": rng.choice("aabcd")} for each in states
    ]
    log, before = write_log(tmp_path / "log.csv", rows), npcsmith.load(path)
    run("show", path)
    run("explain", path, "--row", 1 + seed, log)
    run("report", path, log, "-o", tmp_path / "report.html")
    run("refit", path, log)
    found = json.loads(run("check", path, log, "--json").stdout)
    assert found["accuracy"] >= npcsmith.check(before, log).accuracy
