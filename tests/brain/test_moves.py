"""Hand-written moves: what they mean, in every runtime, and in the commands."""

import re
from dataclasses import replace
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.errors import NpcsmithError
from support.moves import GRID, SHOOTER, grid_state, logged_play, shooter_state
from support.runtimes import RESET, RUNTIMES, decisions
from support.samples import run

PLAIN = """format = 1
[inputs]
x = { type = "number" }
y = { type = "number" }
food_x = { min = 0, max = 9, missing = -1 }
food_y = { min = 0, max = 9, missing = -1 }
wall_up = { type = "bool" }
wall_down = { type = "bool" }
wall_left = { type = "bool" }
wall_right = { type = "bool" }
[lists.rat]
dx = { type = "number" }
dy = { type = "number" }
tame = { type = "bool" }
[moves.walk]
"""
OPEN = {f"wall_{side}": False for side in ("up", "down", "left", "right")}
HERE = {"x": 4, "y": 4, "food_x": 8, "food_y": 1, "rat": [], **OPEN}
RATS = [{"dx": 0, "dy": 2, "tame": True}, {"dx": -5, "dy": 0, "tame": False}]


def scores(score, more="", **state):
    npc = parse_brain(f'{PLAIN}score = "{score}"\n{more}').npc()
    npc.decide(HERE | state)
    return npc._fields["scores"]


@pytest.mark.parametrize(
    ("score", "state", "expected"),
    [
        ("toward(food)", {}, {"right": 0.8, "up": 0.6, "up_right": 0.99, "still": 0}),
        ("2*away(food)*(food.distance < 6)", {}, {"left": 1.6, "up": -1.2}),
        ("2*away(food)*(food.distance < 5)", {}, {"left": 0, "up": 0}),
        ("around(food)", {}, {"right": 0.6, "left": 0.6, "up": 0.8, "down": 0.8}),
        ("toward(food) + (food.distance < 99)", {"food_x": None}, {"left": 0, "right": 0}),
        ("toward(3, -4)", {}, {"right": 0.6, "down": -0.8}),
        ("away(rat)", {"rat": RATS}, {"up": 1, "right": 1, "up_right": 1.414}),
        ("toward(rat)*nearest(rat)", {"rat": RATS}, {"down": 1, "left": 0}),
        ("toward(rat)*nearest(not rat.tame)", {"rat": RATS}, {"down": 0, "left": 1}),
        ("toward(rat)/rat.distance", {"rat": RATS}, {"down": 0.5, "left": 0.2}),
        ("sum(max(toward(rat), 0))", {"rat": RATS}, {"down": 1, "up": 0, "down_left": 1.414}),
        ("count(toward(rat) > -0.5)", {"rat": RATS}, {"down": 2, "up": 1, "still": 2}),
        ("-4*wall + still", {"wall_up": True}, {"up": -4, "up_left": -2, "left": 0, "still": 1}),
        ("not wall", {"wall_up": True}, {"up": 0, "down": 1, "still": 0}),
    ],
)
def test_what_a_score_means(score, state, expected):
    found = scores(score, **state)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("", "up_right"),
        ('columns = ["h", "v"]', {"h": 1, "v": -1}),
        ('columns = ["h", "-v"]', {"h": 1, "v": 1}),
        ('columns = ["h", "v"]\nstick = true', {"h": 0.7071, "v": -0.7071}),
        ('columns = ["a", "d", "w", "s"]', {"a": False, "d": True, "w": True, "s": False}),
        ('columns = ["a", "d", "w", "s"]\ny_up = true', {"a": 0, "d": 1, "w": 0, "s": 1}),
        ("directions = { 0 = [0, 1], 1 = [1, 0], 2 = [0, -1] }", "1"),
        ("at.food = [0, 4]", "left"),
        ('offset.food = [0, "x"]', "down"),
    ],
)
def test_the_game_gets_its_own_columns(lines, expected):
    assert parse_brain(f'{PLAIN}score = "toward(food)"\n{lines}').npc().decide(HERE) == expected


def test_ahead_keeps_its_way_until_a_wall_turns_it():
    npc = parse_brain(f'{PLAIN}score = "0.3*toward(food) + ahead - 9*wall"').npc()
    assert npc.decide(HERE | {"food_y": 4}) == "right"
    assert npc.decide(HERE | {"food_x": 0, "food_y": 3}) == "right"
    assert npc.decide(HERE | {"wall_right": True}) == "up"


def test_every_mistake_is_told_with_its_line():
    lines = [
        'columns = ["x", "v"]',
        'position = ["x", "yy"]',
        "directions = { up = [0], down = [0, 1] }",
        'own.ray = { dwn = "x" }',
        'score = "toward(x) + nearest(food) + around(x + 1) + aheed"',
        "[features]",
        'f = "toward(food)"',
    ]
    with pytest.raises(NpcsmithError) as refusal:
        parse_brain(PLAIN + "\n".join(lines))
    advice = [
        *("`x` is taken", "`yy` is no input", "A direction is two numbers", "`down`"),
        *("Nothing tells where `x` is", "Name a list", "around(dx, dy)", "`ahead`"),
        "`toward` belongs in the score",
    ]
    assert [each for each in advice if each not in str(refusal.value)] == []
    first = PLAIN.count("\n") + 1
    assert all(f":{line}:" in str(refusal.value) for line in range(first, first + 5))


GAMES = {"shooter": (SHOOTER, shooter_state), "grid": (GRID, grid_state)}
WEAK = "[weakness]\nreaction = 2\nslips = 0.1\n"


def some_play(game, rows=120, more=""):
    text, state = GAMES[game]
    rng = Random(1)
    return parse_brain(text + more), [state(rng) for _ in range(rows)]


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize("game", GAMES)
def test_every_runtime_agrees_with_the_library(runtime, game):
    brain, states = some_play(game, more=WEAK)
    states.insert(60, RESET)
    expected = decisions(brain, "library", states)
    assert len({str(each) for each in expected}) > 4
    assert decisions(brain, runtime, states) == expected


@pytest.mark.parametrize("game", GAMES)
def test_a_brain_that_is_written_anew_moves_the_same(game):
    brain, states = some_play(game)
    anew = parse_brain(brain_text(replace(brain)))
    assert decisions(anew, "library", states) == decisions(brain, "library", states)


@pytest.mark.parametrize("game", GAMES)
def test_the_evaluator_of_whole_logs_agrees_with_the_library(tmp_path, game):
    brain, states = some_play(game)
    log = logged_play(tmp_path / "play.csv", brain, states)
    columns, given = npcsmith.predict(brain, log), decisions(brain, "library", states)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    assert [row if len(row) > 1 else row["action"] for row in rows] == given
    assert npcsmith.check(brain, log).accuracy == 1


@pytest.mark.parametrize("game", GAMES)
def test_the_commands_take_a_move(tmp_path, game):
    brain, states = some_play(game, 200)
    log = logged_play(tmp_path / "play.csv", brain, states)
    old, new = tmp_path / "old.toml", tmp_path / "new.toml"
    old.write_text(GAMES[game][0])
    new.write_text(GAMES[game][0].replace("2*toward", "0.3*toward"))
    assert "for a step toward" in run("show", old).output
    assert "2*toward(" in run("explain", old, log, "--row", 9).output
    assert "0.3*toward" in run("diff", old, new, log).output
    assert "never" not in run("check", old, log).output
    assert next(iter(brain.output_columns)) in run("recorder", old, "--to", "python").output
    run("simplify", old)
    run("report", old, log, "-o", tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text("utf-8").count('from above">') == 3
    edited = npcsmith.load(new)
    assert npcsmith.check(edited, log).accuracy < 0.9
    assert npcsmith.check(npcsmith.refit(edited, log), log).accuracy > 0.93


def test_an_export_names_each_shared_part_after_the_score():
    score = "away(rat)*fall(rat.distance, 0, 9) + toward(rat)*nearest(rat.tame) + around(rat)"
    code = npcsmith.export(parse_brain(f'{PLAIN}score = "{score} + around(food)"'), "python")
    assigned = set(re.findall(r"(\w+) [-+]?= ", code))
    assert assigned >= {"away_from_rat_x", "away_from_rat_weight", "toward_nearest_rat_y"}
    assert assigned >= {"around_rat_down_right", "food_way_x", "rat_tame", "pull_x"}
    assert [name for name in assigned if re.search(r"_\d|hypot", name)] == []
