"""Learning an angle, and whom it points at, from a simulated gunner among moving foes."""

import cmath
import json
import math
from dataclasses import replace
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.picks.model import Crowd
from npcsmith.formula.printing import formula_text
from npcsmith.learners.training import Learned
from npcsmith.logs.lists import ListOptions
from npcsmith.pipeline import Learner, Request
from npcsmith.pipeline.outputs import with_picks
from npcsmith.pipeline.reading import read
from npcsmith.progress import quietly
from support.samples import run, words, write_log

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def moments(seed, rows=1200):
    """The gunner's place, and foes who come and go. Places and velocities are complex numbers."""
    rng, foes = Random(seed), []
    for step in range(rows):
        if step % 15 == 0:
            at, way = (cmath.rect(size, rng.uniform(0, 7)) for size in (rng.uniform(30, 90), 1))
            foes = [*foes[-3:], {"id": step, "at": at, "v": way, "armed": rng.random() < 0.6}]
        foes = [each | {"at": each["at"] + each["v"]} for each in foes]
        yield cmath.rect(15, step / 20), foes


def state_of(here, foes, axes=complex, has_velocity=True):
    def parts(prefix, place):
        return {f"{prefix}x": axes(place).real, f"{prefix}y": axes(place).imag}

    listed = [
        {"id": x["id"], "armed": x["armed"], **parts("", x["at"])}
        | (parts("v", x["v"]) if has_velocity else {})
        for x in foes
    ]
    return {**parts("", here), "foe": listed}


def bearing(here, foes, lead=lambda distance: 0):
    """To the nearest foe who is armed or, failing that, the nearest."""
    foe = min(foes, key=lambda each: abs(each["at"] - here) + 1000 * (not each["armed"]))
    return cmath.phase(foe["at"] + lead(abs(foe["at"] - here)) * foe["v"] - here)


def learned(tmp_path, rows, action="aim", **options):
    log = tmp_path / "log.jsonl"
    log.write_text("\n".join(map(json.dumps, rows)))
    return npcsmith.learn(log, action, holdout=0, **{"lists": "foe", **options})


def misses(given, wanted):
    """The median and the 90th percentile, in degrees."""
    off = sorted(abs(math.remainder(a - b, math.tau)) for a, b in zip(given, wanted, strict=True))
    return [math.degrees(off[int(share * len(off))]) for share in (0.5, 0.9)]


@pytest.mark.parametrize("seed", range(5))
def test_turning_or_mirroring_the_axes_turns_the_aim_alike(tmp_path, seed):
    rng = Random(seed)
    spin, scale = cmath.rect(1, rng.uniform(0, 7)), 10 ** rng.uniform(-2, 2)
    circle, sense = (360, math.tau)[seed % 2], rng.choice([1, -1])
    zero, low = rng.choice([0, 0.25, 0.5, rng.random()]), rng.choice([0, -0.5])

    def axes(place):
        return (place.conjugate() if seed > 1 else place) * spin * scale

    def logged(angle):
        return ((sense * angle / math.tau + zero - low) % 1 + low) * circle

    rows = [
        state_of(*each, axes) | {"aim": logged(bearing(*each) + rng.gauss(0, 0.04))}
        for each in moments(0)
    ]
    npc, fresh = learned(tmp_path, rows).npc(), [*moments(1, 300)]
    given = [npc.decide(state_of(*each, axes)) for each in fresh]
    assert low * circle <= min(given) and max(given) <= (low + 1) * circle
    wanted = [logged(bearing(*each)) for each in fresh]
    assert misses(*([x / circle * math.tau for x in each] for each in (given, wanted)))[1] < 1


@pytest.mark.parametrize(
    ("lead", "has_velocity"), [(lambda _: 12, True), (lambda d: d / 3, True), (lambda _: 12, False)]
)
def test_a_moving_target_is_led(tmp_path, lead, has_velocity):
    def state(each):
        return state_of(*each, has_velocity=has_velocity)

    npc = learned(tmp_path, [state(x) | {"aim": bearing(*x, lead)} for x in moments(0)]).npc()
    fresh = [*moments(1, 300)]
    given = [npc.decide(state(each)) for each in fresh]
    assert misses(given, [bearing(*each, lead) for each in fresh])[0] < 0.5


def test_a_late_gunner_is_not_copied_from_the_echoes_of_their_own_aim(tmp_path):
    seen, rows, shots, aim = [*moments(0)], [], [], 0.0
    for (here, foes), earlier in zip(seen[5:], seen, strict=False):
        shots = [(at + way, way) for at, way in shots[-9:]]
        shots += [(here + cmath.rect(2, aim), cmath.rect(8, aim))] * (len(rows) % 3 == 0)
        shots = [each for each in shots if abs(each[0] - here) < 70]
        echoes = {
            "facing": math.degrees(aim),
            "shot": [{"x": p.real, "y": p.imag} for p, _ in shots],
        }
        aim = bearing(*earlier)
        rows.append(state_of(here, foes) | echoes | {"aim": aim})
    brain = learned(tmp_path, rows, lists=())
    assert brain.recording.lag == 5 and [*brain.outputs] == ["aim"]
    assert formula_text(brain.amounts["aim"]) == "atan2(target.y - y, target.x - x)"
    assert {*brain.used} == {
        "x",
        "y",
        "foe.x",
        "foe.y",
        "foe.armed",
        "target",
        "target.x",
        "target.y",
    }


def test_trailing_a_foe_who_circles_is_not_taken_for_a_bias(tmp_path):
    rng, angle, places = Random(0), 0.0, []
    for step in range(600):
        angle += rng.uniform(0, 7) if step % 40 == 0 else 0.05
        places.append(cmath.rect(50, angle))
    rows = [
        {"foe_dx": now.real, "foe_dy": now.imag, "aim": cmath.phase(seen)}
        for now, seen in zip(places[6:], places, strict=False)
    ]
    brain = npcsmith.learn(write_log(tmp_path / "log.csv", rows), "aim", holdout=0)
    assert formula_text(brain.amounts["aim"]) == "atan2(foe_dy, foe_dx)"


def duel(rows=500):
    """The gunner's place, and that of one foe with its velocity."""
    for here, foes in moments(0, rows):
        yield here, foes[-1]["at"], foes[-1]["v"]


def parts(prefix, place):
    return {f"{prefix}x": place.real, f"{prefix}y": place.imag}


@pytest.mark.parametrize(
    ("angle", "formula"),
    [
        (cmath.phase, "atan2(foe_y + 10*foe_vy - ship_y, foe_x + 10*foe_vx - ship_x)"),
        (
            lambda way: math.atan2(way.real, way.imag),
            "atan2(foe_x + 10*foe_vx - ship_x, foe_y + 10*foe_vy - ship_y)",
        ),
    ],
)
def test_the_gunner_may_have_any_name_and_come_last(tmp_path, angle, formula):
    rows = [
        parts("foe_", at)
        | parts("foe_v", v)
        | parts("ship_", me)
        | {"aim": angle(at + 10 * v - me)}
        for me, at, v in duel()
    ]
    assert formula_text(learned(tmp_path, rows, lists=()).amounts["aim"]) == formula


def test_a_foe_who_is_mostly_out_of_sight_is_aimed_at_while_there(tmp_path):
    rows = [
        parts("", me) | parts("foe_", at) | {"aim": cmath.phase(at - me)} for me, at, _ in duel()
    ]
    gone = {"foe_x": None, "foe_y": None, "aim": 0}
    brain = learned(
        tmp_path, [x if n % 100 < 40 else x | gone for n, x in enumerate(rows)], lists=()
    )
    assert formula_text(brain.amounts["aim"]) == "atan2(foe_y - y, foe_x - x)"
    npc, here = brain.npc(), {"x": 0, "y": 0}
    given = [npc.decide(here | {"foe_x": x, "foe_y": x}) for x in (5, None)]
    assert given == pytest.approx([math.pi / 4] * 2)


def test_a_pattern_keeps_what_is_named_like_an_echo(tmp_path):
    rows = [
        parts("", me) | parts("mouse_", at) | {"aim": cmath.phase(at - me)} for me, at, _ in duel()
    ]
    brain = learned(tmp_path, rows, lists=(), keep="mouse*")
    assert formula_text(brain.amounts["aim"]) == "atan2(mouse_y - y, mouse_x - x)"


def test_a_stick_aims_too(tmp_path):
    sticks = [(state_of(*each), cmath.rect(1, bearing(*each))) for each in moments(0)]
    rows = [state | {"aim_x": way.real, "aim_y": way.imag} for state, way in sticks]
    npc = learned(tmp_path, rows, ["aim_x", "aim_y"]).npc()
    given = npc.decide(state_of(0, [{"id": 1, "at": 30 + 40j, "v": 1, "armed": True}]))
    assert given == pytest.approx({"aim_x": 0.6, "aim_y": 0.8})


def test_what_a_bearing_leaves_is_learned_like_any_amount(tmp_path):
    rng = Random(0)
    rows = [{name: rng.uniform(-9, 9) for name in ("foe_dx", "foe_dy", "wind")} for _ in range(500)]
    for row in rows:
        row["aim"] = (
            math.degrees(math.atan2(row["foe_dy"], row["foe_dx"])) - 2 * row["wind"]
        ) % 360
    brain = npcsmith.learn(write_log(tmp_path / "log.csv", rows), "aim", holdout=0)
    assert 'aim = "atan2_deg(foe_dy, foe_dx) - 2*wind"' in brain_text(brain)


def test_learn_says_what_it_found_and_a_flag_corrects_it(tmp_path):
    rows = [{"tide": n % 97 - 48, "heading": (3.7 * (n % 97)) % 360} for n in range(400)]
    command = "learn", write_log(tmp_path / "log.csv", rows), "--holdout", 0, "--stateless"
    said = words(run(*command, "--action", "heading", "-o", tmp_path / "a.toml"))
    assert "`heading` is an angle in degrees, from 0 to 360" in said
    run(*command, "--angle", "heading=no", "-o", tmp_path / "b.toml")
    assert npcsmith.load(tmp_path / "b.toml").analog["heading"].circle is None
    refusal = run(*command, "--angle", "heading=degree", "-o", tmp_path / "c.toml", status=2)
    assert "`degrees`" in refusal.output


def test_a_button_comes_back_as_it_was_logged_unless_the_game_expects_names(tmp_path):
    rows = [{"gap": n * 37 % 100, "fire": n * 37 % 100 < 40} for n in range(300)]
    log, path = write_log(tmp_path / "log.csv", rows), tmp_path / "npc.toml"
    command = "learn", log, "--action", "fire", "--holdout", 0, "--lag", 0, "-o", path, "--force"
    run(*command)
    assert npcsmith.load(path).npc().decide({"gap": 70}) is False
    path.write_text(path.read_text().replace("booleans", "# booleans"))
    run(*command)
    assert npcsmith.load(path).npc().decide({"gap": 70}) == "False"


def test_a_turret_aims_from_the_heading_of_its_hull(tmp_path):
    rows = []
    for step, each in enumerate(moments(0, 600)):
        hull = (300 * math.sin(step / 70) + step) % 360
        aim = math.remainder(math.degrees(bearing(*each)) - hull, 360)
        rows.append(state_of(*each) | {"hull_angle": hull, "aim": aim})
    formula = learned(tmp_path, rows).amounts["aim"]
    assert formula_text(formula) == "atan2_deg(target.y - y, target.x - x) - hull_angle"


def test_keys_turn_toward_the_nearest_of_a_list(tmp_path):
    rows, heading = [], 0.0
    for here, foes in moments(0):
        nearest = min((each["at"] - here for each in foes), key=abs)
        turn = math.remainder(cmath.phase(nearest) - heading, math.tau)
        key = "left" if turn > 0.15 else "right" if turn < -0.15 else "fire"
        rows.append(state_of(here, foes) | {"heading": heading, "key": key})
        heading = math.remainder(heading + math.copysign(0.2, turn) * (key != "fire"), math.tau)
    brain = learned(tmp_path, rows, "key", lag=0, stateless=True)
    assert [*brain.outputs] == ["key"] and "turn_to_nearest_foe" in brain.used
    assert npcsmith.check(brain, tmp_path / "log.jsonl").accuracy > 0.99


@pytest.mark.parametrize("most", [4, 5])
def test_the_distance_to_the_nearest_counts_in_full_against_a_size(tmp_path, most):
    rows = [
        state_of(here, foes) | {"fire": min(abs(each["at"] - here) for each in foes) < 40}
        for here, foes in moments(0, 400)
    ]
    brain = learned(tmp_path, rows, "fire", lag=0, stateless=True, max_size=most)
    assert brain.size <= most and ("nearest_foe_distance" in brain.used) == (most == 5)


def test_a_lone_term_of_a_pick_has_no_weight(tmp_path):
    rng, rows = Random(0), []
    for here, foes in moments(0, 600):
        gaps = [abs(each["at"] - here) + rng.gauss(0, 15) for each in foes]
        rows.append(state_of(here, foes) | {"target": gaps.index(min(gaps))})
    pick = learned(tmp_path, rows, (), pick="target=foe", lag=0).crowd.picks["target"]
    assert formula_text(pick.score) == "-hypot(foe.x - x, foe.y - y)"


def test_a_move_that_reads_a_list_joins_the_brain_of_the_buttons(tmp_path):
    rows = []
    for here, foes in moments(0, 900):
        gap = min((each["at"] - here for each in foes), key=abs)
        rows.append(state_of(here, foes) | {"fire": abs(gap) < 40})
    log = tmp_path / "log.jsonl"
    log.write_text("\n".join(map(json.dumps, rows)))
    request = Request(logs=log, action=["fire"], shape=ListOptions(("foe",)))
    learner = Learner("icn", {})
    split = with_picks(read(request, learner, quietly), learner)
    written = "format = 1\ninputs = { x = {}, y = {} }\nlists.foe = { x = {}, y = {} }\n"
    mover = parse_brain(written + '[moves.go]\nscore = "away(foe)*(least(foe.distance) < 9)"')
    joined = split.summaries.added_to(Learned(replace(mover, crowd=Crowd()))).brain
    assert {"foe.x", "foe.y"} <= joined.used and not joined.crowd.picks
