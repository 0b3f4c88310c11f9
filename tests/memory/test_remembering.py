"""Simulated teachers who remember, and some who only seem to."""

import warnings
from functools import partial
from itertools import count
from math import inf
from random import Random

import gymnasium
import numpy as np
import pytest
from click.testing import CliRunner

import npcsmith
from npcsmith.commands import main
from npcsmith.formula.printing import formula_text
from npcsmith.games import arena_players, castle_players
from npcsmith.games.bundled import arena_log, recorded
from npcsmith.learners.memory.lapses import without_lapses
from npcsmith.simulate.playing import agreement, new_seeds, npc_player, play_games


def learned(tmp_path, text, action="action", **options):
    (tmp_path / "log.csv").write_text(text, encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):
        return npcsmith.learn(
            tmp_path / "log.csv", action, episode="episode", **{"holdout": 0} | options
        )


def agrees(brain, rules, player):
    return agreement(rules, player, play_games(rules, partial(npc_player, brain), new_seeds(0, 8)))


def log_of(new_script, games=8, steps=300, seed=0, fps=None, late=0, jitter=0.1, header="action"):
    """A foe drifts about, and a bell rings now and then."""
    random, lines = Random(seed), [f"episode,distance,bell,{'time,' * bool(fps)}{header}"]
    for game in range(games):
        script, distance, drift, now, meant = new_script(), 15.0, 0.0, 100.0 * game, []
        for step in range(steps):
            drift = random.uniform(-1, 1) if random.random() < 0.1 else drift
            distance, bell = round(min(max(distance + drift, 0), 20), 2), random.random() < 0.015
            meant.append(script(distance, bell, now if fps else step))
            time = f"{now:.4f}," if fps else ""
            lines.append(f"{game},{distance},{int(bell)},{time}{meant[max(step - late, 0)]}")
            now += random.uniform(1 - jitter, 1 + jitter) / (fps or 1)
    return "\n".join(lines) + "\n"


def ogre(wind_up=6, rest=15):
    mode, began = "walk", 0

    def script(distance, bell, now):
        nonlocal mode, began
        then, is_time = {
            "walk": ("wind_up", distance < 6),
            "wind_up": ("rest", now - began >= wind_up),
            "rest": ("walk", now - began >= rest),
        }[mode]
        if is_time:
            mode, began = then, now
        return mode

    return script


def waits(brain):
    return sorted(each.after for mode in brain.modes.values() for each in mode.go if each.after)


def accuracy_on(brain, tmp_path, text):
    (tmp_path / "new.csv").write_text(text, encoding="utf-8")
    return npcsmith.check(brain, tmp_path / "new.csv").accuracy


@pytest.mark.parametrize("model", ["icn", "dn"])
def test_a_late_sentry_is_learned_with_its_timers(tmp_path, model):
    rules = castle_players.RULES
    brain = learned(tmp_path, recorded(rules, "sentry", range(101, 111)), model=model)
    assert brain.recording.lag == castle_players.LATE
    assert f"since(sees_thief) < {castle_players.SEARCH}" in map(
        formula_text, brain.features.values()
    )
    assert agrees(brain, rules, "sentry") > 0.95


def test_the_hybrid_gets_two_modes_with_scores_of_their_own(tmp_path):
    brain = learned(tmp_path, arena_log("hybrid"))
    actions = [set(mode.scores["action"]) for mode in brain.modes.values()]
    assert actions == [{"move_forward", "punch"}, {"move_backward", "block"}]
    assert agrees(brain, arena_players.RULES, "hybrid") > 0.95


def test_one_long_episode_keeps_its_past_across_the_hold_out(tmp_path):
    assert waits(learned(tmp_path, log_of(ogre, games=1, steps=2500), holdout=0.2)) == [6, 15]


def test_two_modes_may_have_one_action(tmp_path):
    def sentinel():
        def script(distance, bell, now):
            return "left" if now % 50 < 12 else "right" if 20 <= now % 50 < 32 else "wait"

        return script

    brain = learned(tmp_path, log_of(sentinel, games=4))
    assert [[*m.scores["action"]] for m in brain.modes.values()].count(["wait"]) == 2
    assert waits(brain) == [8, 12, 12, 18]


def test_shots_are_counted_until_a_reload(tmp_path):
    def rifle():
        shots, ready, busy = 0, 0, 0

        def script(distance, bell, now):
            nonlocal shots, ready, busy
            if shots == 3:
                shots, busy = 0, now + 12
            if now < busy or now < ready or distance >= 12:
                return "reload" if now < busy else "aim"
            shots, ready = shots + 1, now + 7
            return "fire"

        return script

    brain = learned(tmp_path, log_of(rifle))
    assert brain.memory
    assert accuracy_on(brain, tmp_path, log_of(rifle, seed=1)) > 0.95


def test_a_cooldown_is_learned_with_no_line_that_says_nothing(tmp_path):
    def archer():
        ready = 0

        def script(distance, bell, now):
            nonlocal ready
            if now < ready or distance >= 16:
                return "wait"
            ready = now + 31
            return "fire"

        return script

    brain = learned(tmp_path, log_of(archer, games=10))
    assert {len(mode.go) for mode in brain.modes.values()} == {1}
    assert accuracy_on(brain, tmp_path, log_of(archer, seed=1)) > 0.995


def test_several_action_columns_share_the_modes(tmp_path):
    def both():
        script = ogre()
        return lambda *seen: {"walk": "go,low", "wind_up": "stop,high", "rest": "stop,low"}[
            script(*seen)
        ]

    brain = learned(tmp_path, log_of(both, games=4, header="legs,club"), ["legs", "club"])
    assert waits(brain) == [6, 15]


def test_a_number_is_still_given_beside_the_modes(tmp_path):
    def both():
        script = ogre()
        return lambda distance, *rest: f"{script(distance, *rest)},{distance / 20:.4f}"

    brain = learned(tmp_path, log_of(both, games=4, header="action,pace"), ["action", "pace"])
    assert waits(brain) == [6, 15]
    assert brain.npc().decide({"distance": 10, "bell": False})["pace"] == pytest.approx(0.5, 0.05)


@pytest.mark.parametrize("jitter", [0, 0.1])
def test_with_a_clock_timers_and_the_lag_are_in_its_units(tmp_path, jitter):
    text = log_of(partial(ogre, 0.195, 0.495), games=10, fps=60, late=6, jitter=jitter)
    brain = learned(tmp_path, text, clock="time")
    assert brain.recording.lag == pytest.approx(0.1, abs=0.005)
    assert waits(brain) == pytest.approx([0.2, 0.5], rel=0.1)
    slower = log_of(partial(ogre, 0.195, 0.495), games=30, steps=50, fps=30, late=3, jitter=jitter)
    assert accuracy_on(brain, tmp_path, slower) > 0.9


def wary():
    rang = -inf

    def script(distance, bell, now):
        nonlocal rang
        rang = now if bell else rang
        return "hide" if now - rang < 20 else "bite" if distance < 6 else "roam"

    return script


@pytest.mark.parametrize("model", ["icn", "dn"])
def test_stateless_means_no_memory_at_all(tmp_path, model):
    text = log_of(wary, games=4)
    assert "since(bell) < 20" in map(
        formula_text, learned(tmp_path, text, model=model).features.values()
    )
    assert not learned(tmp_path, text, model=model, stateless=True).remembers


@pytest.mark.parametrize("model", ["icn", "dn"])
def test_a_player_who_only_holds_keys_gets_no_memory(tmp_path, model):
    random = Random(1)

    def sticky():
        action = "roam"

        def script(distance, bell, now):
            nonlocal action
            action = action if random.random() < 0.7 else "bite" if distance < 8 else "roam"
            return action

        return script

    assert not learned(tmp_path, log_of(sticky), model=model).remembers


def test_a_table_reads_a_timer_that_the_designer_offers(tmp_path):
    features = {"calm": "since(bell) >= 20"}
    brain = learned(tmp_path, log_of(wary, games=4), model="dn", features=features)
    assert "calm" in brain.senses
    assert accuracy_on(brain, tmp_path, log_of(wary, seed=1)) > 0.99


def test_a_regular_single_shot_is_no_lapse():
    meant = np.tile([0] * 19 + [1] + [0] * 10 + [2] * 30, 20)
    shown = meant.copy()
    shown[[5, 245, 640]] = 2, 2, 1
    assert (without_lapses(shown, np.arange(len(shown)) == 0, 3)[0] == meant).all()


def complaint(tmp_path, text, *flags):
    (tmp_path / "log.csv").write_text(text, encoding="utf-8")
    arguments = ["learn", tmp_path / "log.csv", "--action", "action", "-o", tmp_path / "npc.toml"]
    result = CliRunner().invoke(main, [*map(str, arguments), *flags])
    assert result.exit_code and not (tmp_path / "npc.toml").exists()
    return result.output


@pytest.mark.parametrize("order", [Random(0).shuffle, partial(list.sort, key=lambda r: r[-4:])])
def test_timers_are_refused_on_rows_out_of_order(tmp_path, order):
    header, *rows = log_of(wary, games=1, steps=900).splitlines()
    order(rows)
    text = "\n".join([header, *rows])
    assert "shuffled or sorted" in complaint(tmp_path, text, "--feature", "calm=since(bell)")
    assert not learned(tmp_path, text).remembers


def test_a_clock_must_run_forwards_and_a_timer_is_not_stateless(tmp_path):
    text = log_of(wary, games=1, fps=30)
    header, *rows = text.splitlines()
    back = "\n".join([header, *rows[:50], *rows[100:], *rows[50:100]])
    assert "runs backwards" in complaint(tmp_path, back, "--clock", "time")
    assert "Did you mean `time`" in complaint(tmp_path, text, "--clock", "tim")
    assert "--stateless" in complaint(tmp_path, text, "--stateless", "--feature", "x=ever(bell)")
    assert "whole number" in complaint(tmp_path, text, "--lag", "0.1")


def test_audit_names_the_clock(tmp_path):
    (tmp_path / "log.csv").write_text(log_of(wary, games=2, fps=30), encoding="utf-8")
    result = CliRunner().invoke(main, ["audit", str(tmp_path / "log.csv"), "--action", "action"])
    assert ["time", "clock"] in [line.split()[:2] for line in result.output.splitlines()]


def uneven(new_script, least, most):
    """Someone who makes each of a script's changes after a reaction time of its own."""
    random = Random(2)

    def new_player():
        script, due, held = new_script(), [], None

        def player(distance, bell, now):
            nonlocal held
            if (meant := script(distance, bell, now)) != (due[-1][1] if due else held):
                due.append((now + random.randint(least, most) * bool(held), meant))
            if due and due[0][0] <= now:
                held = due.pop(0)[1]
            return held

        return player

    return new_player


def startled(waits):
    """A bell makes it freeze for the first wait, and then hide for the second."""

    def new_script():
        mode, until = "roam", 0

        def script(distance, bell, now):
            nonlocal mode, until
            if (bell and mode == "roam") or (mode != "roam" and now >= until):
                mode = {"roam": "freeze", "freeze": "hide", "hide": "roam"}[mode]
                until = now + (0 if mode == "roam" else waits()[mode == "hide"])
            return mode

        return script

    return new_script


def test_waits_keep_their_length_when_the_reaction_time_varies(tmp_path):
    brain = learned(tmp_path, log_of(uneven(startled(lambda: (15, 30)), 4, 12), games=20))
    assert 6 <= brain.recording.lag <= 9
    assert waits(brain) == pytest.approx([15, 30], abs=1)
    assert not brain.needs_random
    npc = brain.npc()
    acts = [npc.decide({"distance": 9, "bell": step == 5}) for step in range(60)]
    assert acts.index("freeze") == 5


def test_one_wait_does_not_make_up_for_another_when_the_reaction_time_varies(tmp_path):
    text = log_of(uneven(partial(ogre, 14, 25), 2, 6), games=14, steps=400)
    npc = learned(tmp_path, text).npc()
    acts = [npc.decide({"distance": 3 if step == 0 else 15, "bell": False}) for step in range(60)]
    assert [*map(acts.count, ["wind_up", "rest"])] == pytest.approx([14, 25], abs=1)


def test_a_threshold_keeps_its_place_when_the_reaction_time_varies(tmp_path):
    brain = learned(tmp_path, log_of(uneven(wary, 2, 8), games=16))
    acts = [brain.npc().decide({"distance": x, "bell": False}) for x in (5.4, 6.6)]
    assert acts == ["bite", "roam"]


def test_a_patrol_gets_modes_and_not_a_lag_that_would_see_the_past(tmp_path):
    def patrol():
        way = "east"

        def script(x, bell, now):
            nonlocal way
            return (way := "west" if x > 16 else "east" if x < 4 else way)

        return script

    lines, new_player = ["episode,x,action"], uneven(patrol, 2, 5)
    for game in range(5):
        player, x = new_player(), 5.0 + 2 * game
        for step in range(300):
            lines.append(f"{game},{x:.2f},{(way := player(x, False, step))}")
            x += (0.4 + 0.02 * (step % 7)) * (1 if way == "east" else -1)
    npc = learned(tmp_path, "\n".join(lines)).npc()
    assert [npc.decide({"x": x}) for x in (0, 10, 20, 10)] == ["east", "east", "west", "west"]


def test_waits_of_whole_frames_are_found_by_an_uneven_clock(tmp_path):
    def by_frames():
        script, frames = ogre(4, 4), count()
        return lambda distance, bell, now: script(distance, bell, next(frames))

    brain = learned(tmp_path, log_of(by_frames, games=5, fps=20), clock="time")
    # Three frames take 0.15 and four 0.2, each give or take 0.015.
    assert waits(brain) == pytest.approx([0.175, 0.175], abs=0.012)


def test_the_hybrid_gets_its_modes_where_a_longer_brain_fits_nearly_as_well(tmp_path):
    brain = learned(tmp_path, recorded(arena_players.RULES, "hybrid", range(101, 121)))
    assert (len(brain.modes), brain.size) == (2, 7)


def test_a_wait_that_varies_is_learned_with_its_range(tmp_path):
    random = Random(0)
    brain = learned(tmp_path, log_of(startled(lambda: (10, random.randint(20, 50))), games=20))
    ways = [way for mode in brain.modes.values() for way in mode.go if way.after]
    assert [(way.after, way.latest) for way in ways] == [
        (10, None),
        (pytest.approx(20, abs=4), pytest.approx(50, abs=4)),
    ]


def test_a_brain_with_modes_is_learned_with_no_scores_thrown_away(tmp_path, monkeypatch):
    monkeypatch.setattr("npcsmith.learners.icn.learn_decision", None)
    assert waits(learned(tmp_path, log_of(ogre, games=4), holdout=0.2)) == [6, 15]


def test_a_line_that_a_sketch_follows_badly_is_no_reason_for_modes(tmp_path):
    lines = ["episode,cos1,sin1,cos2,sin2,spin1,spin2,action"]
    with gymnasium.make("Acrobot-v1") as game:
        for seed in range(20):
            seen, endings = game.reset(seed=seed)[0], []
            while not any(endings):
                pushes = bool(seen[5] > 0.5 * seen[4])
                cells = [seed, *(f"{x:.6g}" for x in seen.tolist()), "forth" if pushes else "back"]
                lines.append(",".join(map(str, cells)))
                seen, _, *endings, _ = game.step(2 * pushes)
    brain = learned(tmp_path, "\n".join(lines))
    assert (brain.remembers, brain.size) == (False, 2)
