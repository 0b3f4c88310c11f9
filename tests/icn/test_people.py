"""NPCs that are learned from simulated people, judged by what they then do."""

import numpy as np
import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.games.bundled import arena_log
from support.lessons import write_columns
from support.person import flights, fly, person, points
from support.samples import run, write_log


@pytest.mark.parametrize("seed", [0, 1])
def test_the_npc_flies_as_well_as_the_person(tmp_path, seed):
    log, path = write_log(tmp_path / "log.csv", flights(12 + seed)), tmp_path / "npc.toml"
    result = run(
        "learn", log, "--action", "action", "--episode", "episode", "--seed", seed, "-o", path
    )
    brain, games = npcsmith.load(path), range(100, 120)
    own = sum(points(fly(brain.npc().decide, game)) for game in games)
    assert own >= sum(points(fly(person(game), game)) for game in games)
    assert brain.size <= 6
    assert "takes `lift` in short presses" in result.stdout and "idles when" in result.stdout
    assert "Warning" not in result.stderr


def walks(rng, dawdles):
    """To a goal on either side. The walker's `pace` follows from the keys."""
    for game in range(40):
        goal, pace = rng.choice([-1, 1]) * rng.integers(20, 40), 0
        for key in ["stand"] * rng.integers(*dawdles) + ["right" if goal > 0 else "left"] * abs(
            goal
        ):
            yield {"episode": game, "goal": int(goal), "pace": pace, "action": key}
            step = {"stand": 0, "left": -1, "right": 1}[key]
            goal, pace = goal - step, round(0.7 * pace + 0.3 * step, 3)


def test_refit_does_not_take_a_held_key_for_a_wish(tmp_path):
    rng, rows, key = np.random.default_rng(0), [], "rest"
    for game in range(8):
        above, climb = rng.uniform(-8, 8), 0.0
        for _ in range(200):
            if rng.random() < 0.2:
                key = "lift" if above + 4 * climb + rng.normal(0, 2) < 0 else "rest"
            rows.append({"episode": game, "above": above, "climb": climb, "action": key})
            climb = 0.9 * climb + (0.3 if key == "lift" else -0.3)
            above += climb
    brain = parse_brain(
        'format = 1\nname = "drone"\n[log]\nepisode = "episode"\n[inputs]\nabove = {}\nclimb = {}\n'
        '[scores.action]\nrest = "0"\nlift = "-1*above - 4*climb"\n'
    )
    npc = npcsmith.refit(brain, write_log(tmp_path / "log.csv", rows)).npc()
    assert [npc.decide({"above": 0, "climb": x}) for x in (-2, 2)] == ["lift", "rest"]


def test_idling_at_the_start_is_not_copied(tmp_path):
    log = write_log(tmp_path / "log.csv", list(walks(np.random.default_rng(0), (10, 40))))
    npc = npcsmith.learn(log, "action", episode="episode").npc()
    assert [npc.decide({"goal": goal, "pace": 0}) for goal in (30, -30)] == ["right", "left"]


def test_nor_does_refit_copy_it(tmp_path):
    log = write_log(tmp_path / "log.csv", list(walks(np.random.default_rng(0), (10, 40))))
    brain = parse_brain(
        'format = 1\nname = "walker"\n[log]\nepisode = "episode"\n[inputs]\ngoal = {}\npace = {}\n'
        '[scores.action]\nstand = "0.1*(pace == 0)"\nright = "1*goal - 10"\nleft = "-1*goal"\n'
    )
    npc = npcsmith.refit(brain, log).npc()
    assert [npc.decide({"goal": goal, "pace": 0}) for goal in (30, -30)] == ["right", "left"]
    assert npc.decide({"goal": 2, "pace": 1}) == "right"


@pytest.mark.parametrize("dawdles", [(0, 1), (10, 40)], ids=["script", "person"])
def test_the_npc_starts_a_game_that_waits_for_a_press(tmp_path, dawdles):
    rng, rows = np.random.default_rng(0), []
    for game in range(16):
        still = {"episode": game, "gap": rng.uniform(-20, 20), "speed": 0}
        rows += [{**still, "action": "stay"}] * rng.integers(*dawdles) + [
            {**still, "action": "serve"}
        ]
        for gap in 20 * np.sin(np.arange(300) / 20 + game) + rng.normal(size=300):
            action = "left" if gap < -5 else "right" if gap > 5 else "stay"
            rows.append({"episode": game, "gap": gap, "speed": 2 + game % 3, "action": action})
    npc = npcsmith.learn(write_log(tmp_path / "log.csv", rows), "action", episode="episode").npc()
    starts = [npc.decide({"gap": gap, "speed": 0}) for gap in range(-20, 20)]
    assert starts.count("serve") >= 32
    assert [npc.decide({"gap": gap, "speed": 3}) for gap in (-15, 0, 15)] == [
        "left",
        "stay",
        "right",
    ]


def test_a_key_that_stays_down_after_its_effect_is_pressed_when_ready(tmp_path):
    rng, rows, rest, held = np.random.default_rng(0), [], 0, 0
    for danger in np.repeat(rng.uniform(0, 100, 300), 20):
        is_ready = rest <= 0
        if is_ready and danger > 80:
            rest, held = 50, rng.integers(4, 9)
        rows.append({"danger": danger, "ready": is_ready, "action": "roll" if held > 0 else "walk"})
        rest, held = rest - 1, held - 1
    npc = npcsmith.learn(write_log(tmp_path / "log.csv", rows), "action", stateless=True).npc()
    assert [npc.decide({"danger": x, "ready": True}) for x in (60, 86)] == ["walk", "roll"]


def catches(rng, late=5):
    """Runs under what falls and blocks what is thrown, allowing for the steps not yet seen."""
    for game in range(12):
        gap, seen, keys, thrown = 0.0, [], ["stand"] * late, False
        for step in range(480):
            gap = rng.uniform(-250, 250) if step % 60 == 0 else gap
            thrown = step % 60 >= 45 and (thrown or (step % 60 == 45 and rng.random() < 0.5))
            seen.append((gap, thrown))
            felt, is_due = seen[max(step - late, 0)]
            felt -= 8 * (keys[-late:].count("right") - keys[-late:].count("left"))
            key = "stand" if abs(felt) < (20 if keys[-1] != "stand" else 55) else "right"
            key = "block" if is_due else "left" if key == "right" and felt < 0 else key
            keys.append(key if rng.random() < 0.5 else keys[-1])
            yield {"episode": game, "gap": round(gap, 1), "thrown": thrown, "action": keys[-1]}
            gap -= 8 * {"right": 1, "left": -1}.get(keys[-1], 0)


def test_the_npc_goes_as_far_as_a_person_who_allows_for_their_lag(tmp_path):
    log = write_log(tmp_path / "log.csv", list(catches(np.random.default_rng(0))))
    brain = npcsmith.learn(log, "action", episode="episode", holdout=0, stateless=True)
    for npc in brain.npc(), npcsmith.refit(brain, log).npc():
        taken = [npc.decide({"gap": gap, "thrown": False}) for gap in (-42, 0, 42)]
        assert taken == ["left", "stand", "right"]
        assert npc.decide({"gap": 0, "thrown": True}) == "block"


def test_a_faint_cue_does_not_make_a_rare_press_the_usual_action(tmp_path):
    rng, rows, left = np.random.default_rng(0), [], 0
    for near in np.repeat(rng.random(120) < 0.7, 50):
        left = 4 if left < 0 and rng.random() < 0.015 * near else left - 1
        rows.append({"near": near, "height": rng.normal(), "action": "hop" if left > 0 else "run"})
    log = write_log(tmp_path / "log.csv", rows)
    npc = npcsmith.learn(log, "action", holdout=0, stateless=True).npc()
    assert [*map(npc.decide, rows)].count("hop") < len(rows) / 4


def test_a_score_gets_no_line_from_a_player_who_tires(tmp_path):
    rng, rows, mood = np.random.default_rng(0), [], 0.0
    for game, step in np.ndindex(8, 500):
        mood, gap = 0.95 * mood + rng.normal(0, 0.5), 3 * np.sin(step / 15 + game)
        action = "right" if gap + mood + rng.logistic() / 2 > step / 800 else "left"
        rows.append({"episode": game, "gap": gap, "score": step // 40, "action": action})
    log = write_log(tmp_path / "log.csv", rows)
    brain = npcsmith.learn(log, "action", episode="episode", holdout=0, keep="score")
    assert [*brain.used_inputs] == ["gap"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_release_that_the_game_calls_for_is_not_taken_for_foreseen(tmp_path):
    rng, rows, key = np.random.default_rng(0), [], "stand"
    blows = np.repeat(np.arange(240) % 2 == 1, rng.integers([22, 2] * 120, [30, 22] * 120))
    for blow, seen in zip(blows[12:], blows, strict=False):
        key = key if rng.random() < 0.4 else "block" if seen else "stand"
        rows.append({"blow": blow, "action": key})
    log = write_log(tmp_path / "log.csv", rows)
    npc = npcsmith.learn(log, "action", lag=12, holdout=0, stateless=True).npc()
    assert [npc.decide({"blow": each}) for each in (False, True)] == ["stand", "block"]


def test_waiting_for_a_signal_is_copied(tmp_path):
    rng = np.random.default_rng(0)
    rows = [
        {"episode": game, "green": step >= wait, "action": "drive" if step >= wait else "wait"}
        for game, wait in enumerate(rng.integers(5, 30, 30))
        for step in range(80)
    ]
    npc = npcsmith.learn(write_log(tmp_path / "log.csv", rows), "action", episode="episode").npc()
    assert [npc.decide({"green": each}) for each in (False, True)] == ["wait", "drive"]


def test_a_guard_who_waits_for_blows_is_not_stuck_and_gets_no_term_for_lapses(tmp_path):
    rng, rows = np.random.default_rng(0), []
    for game in range(30):
        blows, lapses = np.repeat(rng.random(40) < 0.2, 5), np.repeat(rng.random(50) < 0.15, 4)
        wrong, place = np.repeat(rng.choice(["hop", "jab"], 50), 4), rng.normal(size=200).cumsum()
        blows[:30] = lapses[0] = False
        keys = np.where(lapses, wrong, np.where(blows, "block", "stand"))
        rows += [
            {"episode": game, "blow": blow, "place": x, "action": key}
            for blow, x, key in zip(blows, place, keys, strict=True)
        ]
    with pytest.warns(UserWarning, match="never picks"):
        brain = npcsmith.learn(write_log(tmp_path / "log.csv", rows), "action", episode="episode")
    assert brain.size == 1
    assert [brain.npc().decide({"blow": each}) for each in (False, True)] == ["stand", "block"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("style", "size"), [("aggressive", 3), ("defensive", 1)])
def test_an_action_that_is_only_ever_a_lapse_gets_no_formula(tmp_path, style, size):
    (tmp_path / "log.csv").write_text(arena_log(style), encoding="utf-8")
    assert npcsmith.learn(tmp_path / "log.csv", "action", episode="episode").size == size


@pytest.mark.parametrize("boss_game", range(3))
def test_the_written_brain_has_seen_the_held_out_games(tmp_path, boss_game):
    rng, game = np.random.default_rng(0), np.arange(450) // 150
    is_boss, near = (game == boss_game) & (rng.random(450) < 0.5), rng.random(450) < 0.5
    action = np.select([is_boss, near], ["flee", "hit"], "walk")
    columns = {"episode": game, "is_boss": is_boss, "near": near, "action": action}
    log = write_columns(tmp_path / "log.csv", columns)
    npc = npcsmith.learn(log, "action", episode="episode", holdout=0.33).npc()
    assert npc.decide({"is_boss": True, "near": True}) == "flee"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_reward_leans_on_the_better_games(tmp_path):
    rng, game = np.random.default_rng(0), np.arange(3000) // 100
    is_good, ahead = game % 5 < 2, rng.random(3000) < 0.5
    action = np.where(ahead == is_good, "jump", "duck")
    columns = {"episode": game, "ahead": ahead, "score": 1.0 * is_good, "action": action}
    log = write_columns(tmp_path / "log.csv", columns)
    options = {"ignore": ["score"]}, {"reward": "score"}
    brains = (npcsmith.learn(log, "action", episode="episode", **each) for each in options)
    assert [each.npc().decide({"ahead": True}) for each in brains] == ["duck", "jump"]
