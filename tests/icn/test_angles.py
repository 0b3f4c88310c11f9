from itertools import product
from math import tau

import numpy as np
import pytest

import npcsmith
from npcsmith.formula.evaluation import evaluate
from npcsmith.formula.printing import formula_text
from npcsmith.learners.columns.extraction import propose_features
from support.lessons import lesson_of, write_columns

ROWS = 1500
NAMES = "x y facing foe_x foe_y"


def gunner(moves=0.0, flees=False, rows=ROWS):
    """A simulated gunner and a foe who turns up here and there, as complex numbers."""
    rng = np.random.default_rng(1)
    steps, facing = [], 0.0
    for step in range(rows):
        if step % 30 == 0:
            me, foe = rng.uniform(0, 500, (2, 2)) @ [1, 1j]
        turn = np.angle((foe - me) / np.exp(1j * facing))
        aim = np.angle(-np.exp(1j * turn)) if flees else turn
        action = "fire" if abs(aim) < 0.2 else "left" if aim > 0 else "right"
        steps.append((me, facing, foe, turn, action))
        facing += {"fire": 0, "left": 0.12, "right": -0.12}[action]
        me += moves * np.exp(1j * facing)
        foe += rng.normal(0, 4, 2) @ [1, 1j]
    return [np.array(each) for each in zip(*steps, strict=True)]


def logged(play, names=NAMES, circle=360, mirrored=False, quarters=0, low=0.0):
    me, facing, foe, _, action = play
    me, foe = ((each.conj() if mirrored else each) * 1j**quarters for each in (me, foe))
    heading = ((facing / tau - low) % 1 + low) * circle
    cells = me.real, me.imag, heading, foe.real, foe.imag
    return {**dict(zip(names.split(), np.round(cells, 4), strict=True)), "action": action}


def turns_in(columns):
    """The proposed turns, and the values of the first in radians."""
    lesson = lesson_of(columns)
    inputs = {name: each for name, each in lesson.inputs.items() if each.min < each.max}
    proposed = propose_features(inputs, columns, lesson)
    turns = {name: each for name, each in proposed.items() if name.startswith("turn_")}
    units = {"turn_deg": tau / 360, "turn_rad": 1}
    values = [units[f.function] * evaluate(f, lesson.values, ROWS) for f in turns.values()]
    return {name: formula_text(each) for name, each in turns.items()}, next(iter(values), None)


@pytest.mark.parametrize(
    ("circle", "mirrored", "quarters"), list(product([360, tau], [False, True], range(4)))
)
@pytest.mark.parametrize("moves", [0, 2])
def test_whichever_way_the_axes_point(circle, mirrored, quarters, moves):
    play = gunner(moves)
    turns, values = turns_in(logged(play, NAMES, circle, mirrored, quarters, -0.5 * (quarters % 2)))
    assert next(iter(turns)) == "turn_to_foe"
    assert values == pytest.approx(play[3], abs=1e-3)


@pytest.mark.parametrize(
    ("names", "feature"),
    [
        ("playerPosX playerPosZ yaw enemyPosX enemyPosZ", "turn_to_enemy"),
        ("ship.x ship.y ship.rotation rock.x rock.y", "turn_to_rock"),
        ("px py a tx ty", "turn_to_t"),
        ("x_tank y_tank hull x_flag y_flag", "turn_to_flag"),
        ("pos_x pos_z rot_y goal_x goal_z", "turn_to_goal"),
        ("x1 y1 theta x2 y2", "turn_to2"),
    ],
)
def test_whatever_the_columns_are_called(names, feature):
    play = gunner()
    turns, values = turns_in(logged(play, names, mirrored=True, quarters=1))
    assert next(iter(turns)) == feature
    assert values == pytest.approx(play[3], abs=1e-3)


@pytest.mark.parametrize("form", ["offset", "vector", "bearing", "unwrapped", "fixed post"])
def test_other_forms_of_a_direction(form):
    me, facing, foe, turn, action = gunner()
    line, arrow, degrees = foe - me, np.exp(1j * facing), np.degrees(facing) % 360
    offset = {"foe_dx": line.real, "foe_dy": line.imag}
    post = {"x": np.full(ROWS, 70.0), "y": np.full(ROWS, 900.0)}
    post |= {"foe_x": line.real + 70, "foe_y": line.imag + 900}
    columns = {
        "offset": {"heading": degrees, **offset},
        "vector": {"forward_x": arrow.real, "forward_y": arrow.imag, **offset},
        "bearing": {"heading": degrees, "bearing": np.angle(line, deg=True)},
        "unwrapped": {"heading": facing + 5 * tau, **offset},
        "fixed post": {"heading": degrees, **post},
    }[form]
    assert turns_in({**columns, "action": action})[1] == pytest.approx(turn, abs=1e-3)


def test_two_columns_that_only_range_like_degrees_give_no_turn():
    mine, theirs = np.random.default_rng(0).uniform(0, 350, (2, ROWS))
    action = np.where(np.abs(mine - theirs) < 40, "fight", "flee")
    assert turns_in({"my_hp": mine, "opp_hp": theirs, "action": action})[0] == {}


def test_a_runaway_shows_which_way_is_ahead_by_moving():
    play = gunner(moves=2, flees=True)
    columns = logged(play, "b_x b_y angle a_x a_y", quarters=3)
    turns, values = turns_in(dict(sorted(columns.items())))
    assert next(iter(turns)) == "turn_to_a"
    assert values == pytest.approx(play[3], abs=1e-3)


def test_a_heading_that_has_no_bearing_on_play_gives_no_turn():
    columns = logged(gunner())
    columns["facing"] = np.random.default_rng(0).uniform(0, 360, ROWS)
    assert turns_in(columns)[0] == {}


def test_a_turret_is_learned_with_one_named_angle(tmp_path):
    columns = logged(gunner(rows=3000), mirrored=True, quarters=3)
    log = write_columns(tmp_path / "log.csv", columns)
    brain = npcsmith.learn(log, "action")
    used = {name: formula_text(f) for name, f in brain.features.items() if name in brain.used}
    assert [text.partition("(")[0] for text in used.values()] == ["turn_deg"]
    assert brain.size <= 8
    assert npcsmith.check(brain, log).accuracy > 0.98
