import csv

import pytest

import npcsmith
from npcsmith.analysis.explaining import explain
from npcsmith.brain.file import parse_brain
from support.samples import run


def test_scores_terms_margin_and_flips(brain_file):
    state = {"distance": 200, "hp": 90, "attacked": True}
    found = explain(npcsmith.load(brain_file()), state)["action"]
    assert (found.winner, found.margin) == ("block", 1.5)
    assert found.scores == {"idle": 0, "punch": 1, "block": 2.5}
    assert found.terms["block"] == [("2*attacked", 2), ("3*attacked*(hp < 100)", 3), ("-2.5", -2.5)]
    assert [flip[:4] for flip in found.flips] == [
        ("hp", 90, 100, "punch"),
        ("distance", 200, 162, "punch"),
        ("attacked", True, False, "punch"),
    ]


def test_every_flip_flips_the_npc_and_half_of_it_does_not(brain_file, played):
    brain, tried = npcsmith.load(brain_file()), 0
    for row in csv.DictReader(played(rows=25).read_text().splitlines()):
        state = {name: float(row[name]) for name in ("my_x", "opp_x", "hp")}
        state["attacked"] = row["attacked"] == "True"
        found = explain(brain, state)["action"]
        assert found.winner == row["action"]
        for name, old, new, action, _ in (flip for flip in found.flips if flip.name in state):
            assert brain.npc().decide({**state, name: new}) == action != found.winner
            if name != "attacked" and abs(new - old) > 5:
                assert brain.npc().decide({**state, name: (old + new) / 2}) == found.winner
            tried += 1
    assert tried > 30


def test_a_long_sum_flips_where_its_arithmetic_says():
    inputs = "\n".join(f"x{n} = {{ min = 0, max = 100 }}" for n in range(30))
    terms = " + ".join(f"x{n}" for n in range(30))
    brain = parse_brain(
        f'format = 1\n[inputs]\n{inputs}\n[features]\ntwice = "2*x0"\n'
        f'[scores.action]\nstay = "61.5"\ngo = "{terms} + twice"'
    )
    flips = explain(brain, {f"x{n}": 1 for n in range(30)})["action"].flips
    found = {flip.name: flip.new for flip in flips}
    assert found.pop("x0") == pytest.approx(1 + 29.5 / 3, abs=0.2)
    assert found.pop("twice") == pytest.approx(31.5, abs=0.5)
    assert found == {f"x{n}": 31 for n in range(1, 30)}


def test_a_row_brings_its_memory_and_can_be_changed(brain_file, played):
    path = brain_file(
        '[memory]\nsteps = "steps + 1"\n[scores.action]\nidle = 3.5\ngo = "steps*(hp > -1)"'
    )
    log = played(rows=9)
    assert "idle wins by 0.5" in run("explain", path, "--row", 4, log).stdout
    assert "go wins by 0.5" in run("explain", path, "--row", 5, log).stdout
    assert "idle wins by 3.5" in run("explain", path, "--row", 5, log, "hp=-2").stdout
    assert "Choose from 1 to 9" in run("explain", path, "--row", 10, log, status=1).stderr


def test_an_action_that_its_control_rules_out_does_not_win(brain_file):
    path = brain_file('[scores.action]\nidle = 0\ngo = 9\n[controls.action]\nwhen.go = "hp > 50"')
    printed = run("explain", path, "hp=20").stdout
    assert "idle wins" in printed
    assert "ruled out" in printed
    assert "gives go" in printed


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["distanse=1"], "Did you mean `distance`?"),
        (["distance=1"], "Give a value for `hp`, `attacked`"),
        (["hp=lots"], "write a number"),
        (["attacked=maybe"], "write true or false"),
        (["hp=1", "hp=2"], "given twice"),
        (["hp", "=", "1"], "without spaces"),
        (["--row", 1], "needs a log"),
    ],
)
def test_a_bad_state_is_named(brain_file, arguments, says):
    assert says in run("explain", brain_file(), *arguments, status=2).stderr


def test_flips_are_values_that_the_game_can_have():
    brain = parse_brain(
        "format = 1\n[inputs]\nammo = { min = 0, max = 30 }\n"
        "range = { min = 0, max = 12, missing = 6.001 }\n"
        '[features]\nrange_missing = "range == 6.001"\n'
        '[scores.action]\nfire = 1\nreload = "2*(ammo < 2.5)"\npatrol = "3*range_missing"\n'
    )
    flips = [flip[:4] for flip in explain(brain, {"ammo": 9, "range": 5})["action"].flips]
    assert flips[:2] == [("ammo", 9, 2, "reload"), ("range", 5, None, "patrol")]
    flips = explain(brain, {"ammo": 9, "range": None})["action"].flips
    assert flips[0].old is None and flips[0].action == "fire"
