"""Learning to move, from a simulated person who gathers berries among rocks."""

import math
import warnings
from itertools import pairwise
from random import Random

import numpy as np
import pytest

import npcsmith
from npcsmith.errors import NpcsmithError
from npcsmith.formula.printing import formula_text
from support.samples import run, words, write_log

SIDES = {"right": (1, 0), "down": (0, 1), "left": (-1, 0), "up": (0, -1)}
FOUR = list(SIDES.values())
EIGHT = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
ROCKS = {(x, y) for x in range(1, 14, 3) for y in range(1, 14, 3)}
NUMBERS = {(0, 0): "0", (0, 1): "1", (1, 0): "2", (-1, 0): "3", (0, -1): "4"}


def moments(rows, ways=FOUR, seed=0, rests=lambda me, berry, row: False):
    """Each is where they are, where the berry is, and their step. They hold keys, idle and slip."""
    rng, ways, me, berry, way, idle = Random(seed), list(ways), (0, 0), (8, 9), (0, 0), 3

    def after(step):
        return me[0] + step[0], me[1] + step[1]

    for row in range(rows):
        free = [each for each in ways if after(each) not in ROCKS]
        idle = 3 if rng.random() < 0.02 else idle - 1
        if idle > 0 or rests(me, berry, row):
            way = 0, 0
        elif rng.random() < 0.04:
            way = rng.choice(ways)
        elif way not in free or rng.random() < 0.7:
            way = min(free, key=lambda x: math.dist(after(x), berry) + 0.3 * rng.random())
        yield me, berry, way
        me = me if after(way) in ROCKS else after(way)
        while berry == me or berry in ROCKS:
            berry = rng.randrange(15), rng.randrange(15)


def state_of(me, berry, turn=((1, 0), (0, 1))):
    """The rocks keep their sides on the screen, however the axes are turned."""
    places = np.array([me, berry]) @ np.array(turn).T
    state = dict(zip(("x", "y", "berry_x", "berry_y"), places.ravel().tolist(), strict=True))
    return state | {f"rock_{n}": (me[0] + x, me[1] + y) in ROCKS for n, (x, y) in SIDES.items()}


def learned(tmp_path, rows, action, **options):
    with warnings.catch_warnings(action="ignore"):
        return npcsmith.learn(write_log(tmp_path / "play.csv", rows), action, holdout=0, **options)


CONTROLS = {
    "named": lambda x, y: {"key": {v: k.title() for k, v in SIDES.items()}.get((x, y), "Stop")},
    "numbered": lambda x, y: {"key": NUMBERS[x, y]},
    "wasd": lambda x, y: {"key": dict(zip(FOUR, "dsaw", strict=True)).get((x, y), "none")},
    "axes": lambda x, y: {"v": -y, "h": x},
    "buttons": lambda x, y: {"b1": y < 0, "b2": x > 0, "b3": y > 0, "b4": x < 0},
}


@pytest.mark.parametrize("kind", CONTROLS)
def test_the_game_gets_back_what_it_logged(tmp_path, kind):
    keys, ways = CONTROLS[kind], EIGHT if kind in ("axes", "buttons") else FOUR
    rows = [state_of(me, berry) | keys(*way) for me, berry, way in moments(500, ways)]
    brain = learned(tmp_path, rows, list(keys(1, 0)))

    def given(me, berry):
        found = brain.npc().decide(state_of(me, berry))
        return found if isinstance(found, dict) else {"key": found}

    assert brain.size < 6
    for x, y in ways:
        assert given((30, 30), (30 + 5 * x, 30 + 5 * y)) == keys(x, y)
    assert given((0, 1), (9, 1)) != keys(1, 0)


LOGS = {
    "joined names": lambda me, berry: dict(
        zip(("px", "py", "foodx", "foody"), (*me, *berry), strict=True)
    ),
    "rows": lambda me, berry: {
        "myCol": me[0],
        "myRow": me[1],
        "goalCol": berry[0],
        "goalRow": berry[1],
    },
    "offsets by another name": lambda me, berry: {"a_x": berry[0] - me[0], "a_y": berry[1] - me[1]},
    "a bare offset": lambda me, berry: {"dx": berry[0] - me[0], "dy": berry[1] - me[1]},
    "three dimensions": lambda me, berry: {
        "pos_x": me[0],
        "pos_y": 1,
        "pos_z": me[1],
        "a_x": berry[0],
        "a_y": me[0] % 2,
        "a_z": berry[1],
    },
}


@pytest.mark.parametrize("kind", LOGS)
def test_places_are_found_however_they_are_logged(tmp_path, kind):
    rows = [LOGS[kind](me, berry) | {"key": NUMBERS[way]} for me, berry, way in moments(300)]
    brain = learned(tmp_path, rows, "key", move="key")
    keys = [brain.npc().decide(LOGS[kind]((40, 40), (40 + 5 * x, 40 + 5 * y))) for x, y in FOUR]
    assert keys == [NUMBERS[each] for each in FOUR]


def test_a_state_that_is_logged_after_the_step_is_paired_with_the_next_key(tmp_path):
    pairs = pairwise(moments(400))
    rows = [state_of(me, berry) | {"key": NUMBERS[way]} for (_, _, way), (me, berry, _) in pairs]
    brain = learned(tmp_path, rows, "key")
    assert brain.recording.lag == 1
    assert brain.npc().decide(state_of((0, 1), (9, 1))) in (NUMBERS[0, 1], NUMBERS[0, -1])


def test_a_stick_moves_in_sixteen_directions(tmp_path):
    rng, me, berry, rows = Random(0), 0j, 9 + 9j, []
    for _ in range(500):
        push = (
            (berry - me) / abs(berry - me) * complex(1, rng.gauss(0, 0.2)) * rng.uniform(0.6, 0.85)
        )
        place = {"x": me.real, "y": me.imag, "berry_x": berry.real, "berry_y": berry.imag}
        rows.append(place | {"h": push.real, "v": push.imag})
        me += push
        berry = complex(rng.uniform(0, 20), rng.uniform(0, 20)) if abs(berry - me) < 1 else berry
    found = (
        learned(tmp_path, rows, ["h", "v"])
        .npc()
        .decide({"x": 0, "y": 0, "berry_x": -9, "berry_y": 4})
    )
    assert math.degrees(math.atan2(found["v"], found["h"])) == pytest.approx(157.5, abs=0.1)


TURNS = [((a, 0), (0, b)) for a in (1, -1) for b in (1, -1)]
TURNS += [(second, first) for first, second in TURNS]


def test_turning_or_mirroring_the_axes_turns_the_npc_alike(tmp_path):
    played, fresh = list(moments(400)), list(moments(150, seed=9))
    # A tie goes to the first direction, so the berry stands off the grid.
    fresh = [(me, (berry[0] + 0.31, berry[1] + 0.17)) for me, berry, _ in fresh]
    keys = []
    for turn in TURNS:
        rows = [state_of(me, berry, turn) | {"key": NUMBERS[way]} for me, berry, way in played]
        rows = [{name.replace("rock", "wall"): x for name, x in row.items()} for row in rows]
        npc = learned(tmp_path, rows, "key").npc()
        states = (state_of(*each, turn).items() for each in fresh)
        keys.append([npc.decide({n.replace("rock", "wall"): x for n, x in s}) for s in states])
    assert len(set(keys[0])) == 4
    assert all(each == keys[0] for each in keys)


def test_standing_and_other_actions_are_learned_where_they_are_meant(tmp_path):
    def is_dark(row):
        return row % 40 > 31

    rng, rows = Random(1), []
    for row, (me, berry, way) in enumerate(moments(900, rests=lambda *x: is_dark(x[-1]))):
        state = state_of(me, berry) | {"dark": is_dark(row), "wasp": False}
        if rng.random() < 0.06:
            rows.append(state | {"wasp": True, "key": "swat"})
        rows.append(state | CONTROLS["named"](*way))
    brain, state = learned(tmp_path, rows, "key"), state_of((0, 0), (9, 0))
    cases = [(False, False), (True, False), (False, True)]
    keys = [brain.npc().decide(state | {"dark": dark, "wasp": wasp}) for dark, wasp in cases]
    assert keys == ["Right", "Stop", "swat"]
    assert "toward(berry)" in formula_text(brain.movements["key"].score)


def test_a_rule_that_is_no_steering_stays_a_choice(tmp_path):
    rng, rows, me = Random(0), [], (0, 0)
    for _ in range(500):
        order = rng.random()
        side = list(SIDES)[int(4 * order)]
        rows.append(
            state_of(me, (rng.randrange(9), rng.randrange(9))) | {"order": order, "key": side}
        )
        me = me[0] + SIDES[side][0], me[1] + SIDES[side][1]
    brain = learned(tmp_path, rows, "key")
    assert not brain.movements
    assert npcsmith.check(brain, tmp_path / "play.csv").accuracy > 0.98


def test_learn_says_what_it_found_and_a_flag_corrects_it(tmp_path):
    rows = [state_of(me, berry) | {"h": x, "v": y} for me, berry, (x, y) in moments(300, EIGHT)]
    log = write_log(tmp_path / "play.csv", rows)
    learn = "learn", log, "--action", "h", "--action", "v", "--stateless", "--force"
    said = words(run(*learn, "-o", tmp_path / "npc.toml"))
    assert "`h`, `v` are the x and y of one decision" in said
    assert "held-out" in said and "never picks" not in said
    run(*learn, "--move", "none", "--holdout", 0, "--max-size", 2, "-o", tmp_path / "npc.toml")
    assert list(npcsmith.load(tmp_path / "npc.toml").decisions) == ["h", "v"]
    with pytest.raises(NpcsmithError, match="nothing tells where `h`"):
        learned(tmp_path, rows, ["h", "v"], move="h")


@pytest.mark.parametrize("first", [0, 3])
def test_numbered_sensors_are_placed_by_where_the_player_never_goes(tmp_path, first):
    def sensed(me, berry):
        ring = enumerate([*SIDES][first:] + [*SIDES][:first])
        state = state_of(me, berry)
        return {f"sensor{at}": not state.pop(f"rock_{side}") for at, side in ring} | state

    rows = [sensed(me, berry) | {"key": NUMBERS[way]} for me, berry, way in moments(500)]
    npc = learned(tmp_path, rows, "key").npc()
    assert npc.decide(sensed((0, 0), (9, 0))) == NUMBERS[1, 0]
    assert npc.decide(sensed((0, 1), (9, 1))) in (NUMBERS[0, 1], NUMBERS[0, -1])


def test_a_script_with_a_threshold_comes_back(tmp_path):
    def step(berry, wolf):
        goal = -wolf if abs(wolf) < 6 else berry
        return max(FOUR, key=lambda way: (goal / complex(*way)).real)

    rng, rows, me = Random(0), [], 0j
    for row in range(1200):
        if row % 8 == 0:
            berry, wolf = (me + complex(rng.gauss(0, 6), rng.gauss(0, 6)) for _ in "12")
        places = {"": me, "berry_": berry, "wolf_": wolf}
        state = {f"{n}x": x.real for n, x in places.items()}
        state |= {f"{n}y": x.imag for n, x in places.items()}
        way = step(berry - me, wolf - me)
        rows.append(state | {"key": NUMBERS[way]})
        me += complex(*way) / 2
    brain = learned(tmp_path, rows, "key")
    assert brain.movements and npcsmith.check(brain, tmp_path / "play.csv").accuracy > 0.97


@pytest.mark.parametrize("ripe", [lambda _: True, lambda rng: rng.randint(1, 9)])
def test_numbered_things_serve_as_a_list_whose_flags_or_timers_tell_who_matters(tmp_path, ripe):
    rng, rows = Random(0), []
    for row, (me, berry, way) in enumerate(moments(300)):
        other = (rng.randrange(15), rng.randrange(15)) if row % 9 else (None, None)
        places = [(*berry, ripe(rng)), (*other, type(ripe(rng))(0))]
        rng.shuffle(places)
        rows.append({"x": me[0], "y": me[1], "key": NUMBERS[way]})
        for n, (x, y, ripeness) in enumerate(places):
            rows[-1] |= {f"berry{n}_x": x, f"berry{n}_y": y, f"berry{n}_ripe": ripeness}
    npc = learned(tmp_path, rows, "key").npc()
    state = {"x": 5, "y": 5, "berry0_x": 4, "berry0_y": 5, "berry1_x": 9, "berry1_y": 5}
    assert npc.decide(state | {"berry0_ripe": False, "berry1_ripe": True}) == NUMBERS[1, 0]


def test_a_wall_outweighs_every_pull(tmp_path):
    rows = [state_of(me, berry) | {"key": NUMBERS[way]} for me, berry, way in moments(300)]
    npc = learned(tmp_path, rows, "key").npc()
    walled = state_of((0, 0), (9, 0)) | {f"rock_{side}": side != "left" for side in SIDES}
    assert npc.decide(walled) != NUMBERS[1, 0]
