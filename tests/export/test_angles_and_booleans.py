"""A hand-written gunner: an angle, a target that the game is not told, and boolean buttons."""

from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from support.editor import Client
from support.runtimes import RUNTIMES, TYPED, decisions, nearly
from support.samples import run, words, write_log

GUNNER = """
format = 1
booleans = ["fire"]
[inputs]
x = {}
[lists.foe]
x = {}
y = {}
[picks.target]
from = "foe"
score = "-hypot(foe.x - x, foe.y)"
output = false
[scores.fire]
true = "target and not last(fire) == 'true'"
false = "0.5"
[amounts]
aim = "atan2_deg(target.y, target.x - x)"
[controls.aim]
from = 0
when = "target"
rate = 15
"""
BUTTON = 'format = 1\nbooleans = ["fire"]\n[inputs]\nx = {}\n[scores.fire]\nfalse = "0"\ntrue = "x"'
TURRET = 'format = 1\n[inputs]\nx = {}\ny = {}\n[amounts]\naim = "atan2_deg(y, x) + 2"\n'


def foes(*places):
    return {"x": 0, "foe": [{"x": x, "y": y} for x, y in places]}


@pytest.mark.parametrize("runtime", ["library", *RUNTIMES])
def test_the_aim_crosses_the_seam_and_waits_for_a_target(runtime):
    states = [foes((1, -1), (9, 9)), *[foes((0, 1))] * 4, foes(), foes((1, 0))]
    found = decisions(parse_brain(GUNNER), runtime, states)
    aims, fires = [315.0, 330.0, 345.0, 360.0, 15.0, 15.0, 0.0], [1, 0, 1, 0, 1, 0, 1]
    assert found == nearly({"fire": bool(a), "aim": b} for a, b in zip(fires, aims, strict=True))
    assert runtime in TYPED or type(found[0]["fire"]) is bool


@pytest.mark.parametrize("runtime", ["library", "python", "lua54", "csharp", "gdscript"])
def test_a_lone_button_is_a_boolean(runtime):
    assert decisions(parse_brain(BUTTON), runtime, [{"x": 1}, {"x": -1}]) == [True, False]


def test_typed_languages_get_a_bool_and_a_brain_without_the_line_keeps_its_strings():
    assert "public bool Fire;" in npcsmith.export(parse_brain(GUNNER), "csharp")
    assert "bool decide(" in npcsmith.export(parse_brain(BUTTON), "cpp")
    as_released = parse_brain(BUTTON.replace('booleans = ["fire"]', ""))
    assert as_released.npc().decide({"x": -1}) == "false"


def test_a_bearing_is_an_angle_without_being_told():
    states = [{"x": -100, "y": 1}, {"x": -100, "y": -1}]
    smoothed = TURRET + "[controls.aim]\nsmoothing = 3\n"
    first, second = decisions(parse_brain(smoothed), "library", states)
    assert 0 < second - first < 1
    assert decisions(parse_brain(smoothed + "angle = false"), "library", states)[1] < 90


def test_every_mistake_is_reported_with_its_fix():
    wrong = GUNNER.replace('["fire"]', '["fir"]').replace("from = 0", 'angle = "degree"')
    with pytest.raises(npcsmith.NpcsmithError) as error:
        parse_brain(wrong)
    assert "`fire`" in str(error.value) and "`degrees`" in str(error.value)


def test_errors_and_refit_go_round_the_circle(tmp_path):
    rng, brain = Random(0), tmp_path / "turret.toml"
    # Nearly every row lies by the seam, where the player aims 9 degrees further round.
    rows = [{"x": -1, "y": rng.uniform(-0.2, 0.2)} for _ in range(300)]
    exact = parse_brain(TURRET.replace("+ 2", "+ 9")).npc()
    log = write_log(tmp_path / "log.csv", [x | {"aim": exact.decide(x) % 360} for x in rows])
    brain.write_text(TURRET)
    assert npcsmith.check(npcsmith.load(brain), log).amounts["aim"].mae == pytest.approx(7)
    run("refit", brain, log)
    assert "atan2_deg(y, x) + 9" in brain.read_text()


def test_refit_tunes_a_lead_inside_the_bearing(tmp_path):
    rng, brain = Random(0), tmp_path / "turret.toml"
    leading = TURRET.replace("y = {}", "y = {}\nvy = {}").replace("(y, x) + 2", "(y + 3*vy, x)")
    rows = [{name: rng.uniform(-1, 1) for name in ("x", "y", "vy")} for _ in range(300)]
    exact = parse_brain(leading.replace("3*", "0.5*")).npc()
    brain.write_text(leading)
    run(
        "refit",
        brain,
        write_log(tmp_path / "log.csv", [x | {"aim": exact.decide(x)} for x in rows]),
    )
    assert "atan2_deg(y + 0.5*vy, x)" in brain.read_text()


@pytest.mark.parametrize("line", ["output = false", ""])
def test_a_log_need_not_name_a_target_that_formulas_read(tmp_path, line):
    brain = tmp_path / "gunner.toml"
    brain.write_text(GUNNER.replace("output = false", line))
    row = {"x": 0, "foe0_x": 5, "foe0_y": 5, "foe1_x": 0, "foe1_y": 2, "aim": 90}
    log = write_log(tmp_path / "log.csv", [row | {"fire": n % 2 == 0} for n in range(40)])
    assert "fire: accuracy 100.0%" in words(run("check", brain, log))
    assert "target: slot 1 is picked" in words(run("explain", brain, log, "--row", 3))
    assert "aim: an angle in degrees" in words(run("show", brain))
    editor = Client(brain, log)
    for group in editor.post("brain").json["outline"]:
        assert all(editor.ask("section", key=x["key"], opened={}, page=0) for x in group["items"])
    assert editor.ask("timeline", start=0, end=40, bins=20)["lanes"]
    assert "foe 1" in str(editor.ask("moment", at=2, what_if={}))
    assert editor.ask("figures", exact=True)["headline"]["after"] == "100.0%"
    run("refit", brain, log)
    run("report", brain, log, "-o", tmp_path / "page.html")
    assert "Who is picked as target" in (tmp_path / "page.html").read_text("utf-8")
