"""Simulated players with rules that are smooth, and with human habits: slips, taps, held keys."""

import numpy as np
import pytest

from npcsmith.analysis.accuracy import score
from npcsmith.formula.printing import formula_text
from npcsmith.formula.tree import Number, walk
from npcsmith.learners import icn as learner
from npcsmith.logs.log import Log
from support.lessons import lesson_of, write_columns
from support.samples import run


def numbers(brain):
    formulas = (*brain.features.values(), *brain.scores["action"].values())
    return [node.value for each in formulas for node in walk(each) if isinstance(node, Number)]


def steering(rng, rows, reach=1.0, slips=0.0, most=np.inf):
    """The inputs move together, so that no one of them says much alone."""
    common = 2 * rng.normal(size=rows)
    s = {n: reach * (common + rng.normal(size=rows)) for n in ("offset", "drift", "tilt", "wind")}
    urge = np.clip(s["offset"] + 0.5 * s["drift"], -most, most) - 1.5 * s["tilt"]
    action = np.select([urge > 0.5, urge < -0.5], ["left", "right"], "straight")
    wrong = rng.choice(["left", "right", "straight"], rows)
    return {**s, "action": np.where(rng.random(rows) < slips, wrong, action)}


@pytest.mark.parametrize("slips", [0, 0.15])
def test_a_shared_sum_is_named_and_holds_far_outside_the_log(slips):
    rng = np.random.default_rng(1)
    learned = learner.learn(lesson_of(steering(rng, 2000, slips=slips)))
    brain = learned.brain
    assert score(brain, Log.of(steering(rng, 3000, reach=8))).accuracy > 0.98
    assert brain.size == 5
    assert {*brain.features} in ({"left_vs_right"}, {"right_vs_left"})
    assert all(float(f"{number:.3g}") == number for number in numbers(brain))
    told = [note for note in learned.notes if "slips" in note]
    assert len(told) == bool(slips)
    assert all(any(f"about {share}%" in note for share in (9, 10, 11)) for note in told)


def test_a_sum_that_levels_off_is_found():
    rng = np.random.default_rng(0)
    brain = learner.learn(lesson_of(steering(rng, 2500, most=3))).brain
    assert score(brain, Log.of(steering(rng, 3000, reach=4, most=3))).accuracy > 0.98
    assert brain.size <= 7


def test_a_threshold_is_written_as_the_player_would_say_it():
    rng = np.random.default_rng(0)
    heat, armed = rng.uniform(0, 1, 3000), rng.random(3000) < 0.5
    action = np.where(((heat < 0.17) | (heat > 0.8)) & armed, "vent", "wait")
    brain = learner.learn(lesson_of({"heat": heat, "armed": armed, "action": action})).brain
    assert "0.17, 0.8)" in formula_text(brain.scores["action"]["vent"])


def test_a_tap_is_taken_at_about_the_right_moment():
    rng, rows = np.random.default_rng(0), []
    for _ in range(70):
        pace, due = rng.uniform(1, 3), round(rng.normal(20, 3))
        rows += [
            (left * pace, pace, left >= due, "duck" if left == due else "ride")
            for left in range(rng.integers(80, 120), 0, -1)
        ]
    columns = dict(
        zip(("branch", "pace", "upright", "action"), zip(*rows, strict=True), strict=True)
    )
    npc = learner.learn(lesson_of({n: np.array(c) for n, c in columns.items()})).brain.npc()
    for pace in (1.3, 2, 2.8):
        states = [{"branch": left * pace, "pace": pace} for left in range(100)]
        ducks = [npc.decide({**state, "upright": True}) == "duck" for state in states]
        assert 16 <= np.flatnonzero(ducks).max() <= 23
        assert all(npc.decide({**state, "upright": False}) == "ride" for state in states)


def test_a_tap_with_no_one_moment_comes_at_about_the_right_rate():
    rng = np.random.default_rng(0)
    seen = np.repeat(rng.random(100) < 0.25, 60)
    columns = {"seen": seen, "action": np.where(seen & (rng.random(6000) < 0.06), "shoot", "aim")}
    npc = learner.learn(lesson_of(columns)).brain.npc()
    shots = np.array([npc.decide({"seen": bool(each)}) == "shoot" for each in seen])
    assert shots[seen].mean() == pytest.approx(0.06, abs=0.02)
    assert not shots[~seen].any()


def test_an_action_that_is_only_ever_a_slip_is_no_tap():
    rng = np.random.default_rng(0)
    hp = rng.uniform(0, 100, 3000)
    action = np.where(rng.random(3000) < 0.02, "taunt", np.where(hp < 40, "flee", "fight"))
    columns = {"hp": hp, "action": action}
    found = score(learner.learn(lesson_of(columns)).brain, Log.of(columns)).decisions["action"]
    assert found.chosen_mix["taunt"] < 0.002


def test_a_rare_correction_is_not_made_all_the_time():
    """It comes at random on the straights, so all that foretells it is that no bend is near."""
    rng = np.random.default_rng(0)
    bend = np.repeat(rng.random(100) < 0.5, 30)
    corrects = np.repeat(rng.random(1500) < 0.04, 2)
    action = np.select([bend, corrects], ["turn", "correct"], "drive")
    npc = learner.learn(lesson_of({"bend": bend, "action": action})).brain.npc()
    assert [npc.decide({"bend": True}) for _ in range(20)] == ["turn"] * 20
    assert [npc.decide({"bend": False}) for _ in range(20)] == ["drive"] * 20


def lift_rider(rng):
    """Heads for a floor, but looks up only now and then. `climb` follows from the keys."""
    rows, key, above, climb = [], "stay", 40.0, 0.0
    for _ in range(5000):
        if rng.random() < 0.08:
            key = "up" if above > 4 else "down" if above < -4 else "stay"
        rows.append((above, climb, key))
        climb += 0.6 * ({"up": 1, "down": -1, "stay": 0}[key] - climb)
        above = rng.uniform(-60, 60) if rng.random() < 0.02 else above - climb
    return {
        n: np.array(c)
        for n, c in zip(("above", "climb", "action"), zip(*rows, strict=True), strict=True)
    }


def test_the_cause_is_preferred_to_an_echo_of_the_last_action():
    learned = learner.learn(lesson_of(lift_rider(np.random.default_rng(0))))
    npc = learned.brain.npc()
    for climb in (-1, 0, 1):
        assert [npc.decide({"above": a, "climb": climb}) for a in (25, -25)] == ["up", "down"]
    assert not learned.warnings


def test_no_brain_is_written_when_the_echo_is_all_that_the_log_has(tmp_path):
    columns = lift_rider(np.random.default_rng(0))
    del columns["above"]
    log, brain = write_columns(tmp_path / "log.csv", columns), tmp_path / "b.toml"
    result = run("learn", log, "--action", "action", "--keep", "climb", "-o", brain, status=1)
    assert "would never stop" in result.stderr and "only by `climb`" in result.stderr
    assert not brain.exists()


def test_the_size_table_says_why(tmp_path):
    log = write_columns(tmp_path / "log.csv", steering(np.random.default_rng(0), 600))
    printed = run("learn", log, "--action", "action", "-o", tmp_path / "b.toml").stdout
    assert "<- chosen: the " in printed
