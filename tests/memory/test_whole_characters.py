"""Simulated teachers who steer, pick and remember. Each NPC is judged on voyages of its own."""

from collections import deque
from math import hypot, inf

import pytest

from npcsmith.brain.file import brain_text
from support.harbour import agreement, gap, learned, nearest, turn_to, wheel


def timid(says_so=False):
    """Heads for the buoy, but away from it for 25 steps after a hit."""
    since_hit = inf

    def script(state):
        nonlocal since_hit
        since_hit = 0 if state["hit"] else since_hit + 1
        away = {**state, "heading": state["heading"] + 180 * (since_hit < 25)}
        steer = {"steer": wheel(turn_to(away, state["buoy_x"], state["buoy_y"]))}
        return steer | ({"action": "flee" if since_hit < 25 else "patrol"} if says_so else {})

    return script


def gunner():
    """Steers for the nearest raider, and fires at a close one with 12 steps between shots."""
    since_shot = inf

    def script(state):
        nonlocal since_shot
        raider = state["raider"][target := nearest(state)]
        fires = gap(state, raider) < 20 and since_shot >= 12
        since_shot = 0 if fires else since_shot + 1
        steer = wheel(turn_to(state, raider["x"], raider["y"]))
        return {"target": target, "steer": steer, "action": "fire" if fires else "wait"}

    return script


def loyal():
    """Changes target only for one that is nearer by 15."""
    locked = None

    def script(state):
        nonlocal locked
        gaps = [gap(state, each) - 15 * (each["id"] == locked) for each in state["raider"]]
        target = gaps.index(min(gaps))
        locked = state["raider"][target]["id"]
        return {"target": target}

    return script


def fickle():
    return lambda state: {"target": nearest(state)}


def test_a_wheel_gets_a_formula_for_each_mood(tmp_path):
    brain = learned(tmp_path, timid)
    assert [each.after for mode in brain.modes.values() for each in mode.go if each.after] == [25]
    assert brain.size <= 16
    assert agreement(brain, timid) > 0.97


def test_a_wheel_follows_the_moods_that_the_actions_show(tmp_path):
    brain = learned(tmp_path, lambda: timid(says_so=True))
    assert brain.size <= 18
    assert agreement(brain, lambda: timid(says_so=True)) > 0.97


def test_a_rare_flag_is_seen_among_many_columns_and_its_mood_serves_two_controls(tmp_path):
    def teacher(is_logged=False):
        steering = timid(says_so=True)

        def script(state):
            answer = steering(state)
            far = hypot(state["buoy_x"] - state["x"], state["buoy_y"] - state["y"])
            pedal = 1.0 if answer.pop("action") == "flee" else round(min(far / 60, 1.0), 3)
            rounds = {f"dial{n}": round(far % (n + 7), 2) for n in range(36) if is_logged}
            return {**rounds, **answer, "throttle": pedal}

        return script

    brain = learned(tmp_path, lambda: teacher(is_logged=True))
    assert [len(mode.amounts) for mode in brain.modes.values()] == [2, 2]
    assert agreement(brain, teacher) > 0.95


def test_a_wheel_may_have_three_rules(tmp_path):
    def teacher():
        steering = timid(says_so=True)

        def script(state):
            answer = steering(state)
            if answer["action"] == "patrol" and state["buoy_x"] > 60:
                answer["steer"] = wheel(turn_to(state, 20, 50))
            return answer

        return script

    assert agreement(learned(tmp_path, teacher), teacher) > 0.93


def test_a_stateless_wheel_has_no_moods(tmp_path):
    assert not learned(tmp_path, timid, games=4, stateless=True, max_size=8).remembers


@pytest.mark.parametrize(
    "turn",
    [
        lambda state: turn_to(state, 70, 30),
        lambda state: turn_to(
            {**state, "heading": state["heading"] + 90}, state["buoy_x"], state["buoy_y"]
        ),
    ],
    ids=["for a spot that no column holds", "round the buoy"],
)
def test_other_ways_to_steer_are_found(tmp_path, turn):
    def teacher():
        return lambda state: {"steer": wheel(turn(state))}

    brain = learned(tmp_path, teacher, games=6)
    assert brain.size <= 7
    assert agreement(brain, teacher) > 0.95


def test_a_gunner_steers_for_its_target_and_waits_between_shots(tmp_path):
    brain = learned(tmp_path, gunner, raiders=3)
    assert brain.remembers
    assert agreement(brain, gunner, raiders=5) > 0.95


def test_an_action_may_go_by_the_nearest_of_a_list(tmp_path):
    def teacher():
        return lambda s: {"action": "alarm" if gap(s, s["raider"][nearest(s)]) < 25 else "calm"}

    brain = learned(tmp_path, teacher, raiders=3, games=5)
    assert "least(hypot(" in brain_text(brain)
    assert agreement(brain, teacher, raiders=5) > 0.99


def test_a_player_who_keeps_to_a_target_gets_a_margin(tmp_path):
    brain = learned(tmp_path, loyal, raiders=3)
    assert brain.crowd.picks["target"].id == "raider.id"
    assert agreement(brain, loyal, raiders=5) > 0.95


def test_a_player_who_takes_the_best_target_gets_no_margin_and_no_lag(tmp_path):
    brain = learned(tmp_path, fickle, raiders=3, games=5)
    assert (brain.remembers, brain.recording.lag) == (False, 0)
    assert agreement(brain, fickle, raiders=5) > 0.99


def test_a_late_pick_is_paired_with_what_the_player_saw(tmp_path):
    def late():
        meant = deque(maxlen=4)

        def script(state):
            ids = [each["id"] for each in state["raider"]]
            meant.append(ids[nearest(state)])
            return {"target": ids.index(meant[0])}

        return script

    brain = learned(tmp_path, late, raiders=3)
    assert brain.recording.lag == 3
    assert agreement(brain, fickle, raiders=5) > 0.99
