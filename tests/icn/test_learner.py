import os
import random
import signal
import subprocess
import sys

import numpy as np
import pytest

import npcsmith
from npcsmith.analysis.accuracy import score
from npcsmith.brain.file import brain_text
from npcsmith.brain.inputs import Input
from npcsmith.formula.printing import formula_text
from npcsmith.formula.tree import Number, operands, reads, walk
from npcsmith.learners import icn as learner
from npcsmith.learners.choices import learner as decision
from npcsmith.learners.columns.extraction import propose_features
from npcsmith.logs.log import Log
from support.lessons import lesson_of, write_columns
from support.samples import run

USELESS = {"wind", "luck", "skin", "coin"}

# Each rule's size, and the rule.
RULES = {
    "thresholds": (3, lambda s: ([s["hp"] < 30, (s["range"] < 120) & s["seen"]], ["flee", "hit"])),
    "priorities": (
        5,
        lambda s: (
            [
                (s["hp"] < 30) & (s["range"] < 200),
                (s["range"] < 120) & (s["ammo"] > 5),
                s["stance"] == "air",
            ],
            ["flee", "hit", "dodge"],
        ),
    ),
    "three at once": (
        5,
        lambda s: (
            [
                (s["hp"] > 40) & (s["range"] < 250) & (s["stance"] == "air"),
                s["seen"] & (s["ammo"] < 10),
            ],
            ["uppercut", "reload"],
        ),
    ),
    "either": (
        4,
        lambda s: (
            [((s["range"] < 150) & (s["stance"] != "crouch")) | ((s["hp"] < 35) & s["seen"])],
            ["hit"],
        ),
    ),
}


def states(rng, rows):
    return {
        "hp": rng.integers(0, 101, rows),
        "range": rng.uniform(0, 500, rows).round(2),
        "ammo": rng.integers(0, 31, rows),
        "seen": rng.random(rows) < 0.5,
        "stance": rng.choice(["stand", "crouch", "air", "roll"], rows),
        "wind": rng.normal(size=rows).round(3),
        "luck": rng.uniform(0, 100, rows).round(1),
        "skin": rng.choice(["red", "green", "blue"], rows),
        "coin": rng.random(rows) < 0.3,
    }


def played(rng, rows, rule, slips=0.15):
    columns = states(rng, rows)
    actions, right = np.unique(np.select(*rule(columns), "walk"), return_inverse=True)
    wrong = (right + rng.integers(1, len(actions), rows)) % len(actions)
    return {**columns, "action": actions[np.where(rng.random(rows) < slips, wrong, right)]}


def chances(brain, log):
    odds = np.exp(brain.rate("action", brain.values(log), len(log)))
    return dict(zip(brain.decisions["action"], odds / odds.sum(axis=0), strict=True))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", RULES)
def test_a_planted_rule_comes_back_through_noise(name, seed):
    rng, (size, rule) = np.random.default_rng(seed), RULES[name]
    brain = learner.learn(lesson_of(played(rng, 3000, rule))).brain
    assert score(brain, Log.of(played(rng, 5000, rule, slips=0))).accuracy >= 0.98
    assert brain.size <= 1.5 * size
    assert not brain.used & USELESS


@pytest.mark.parametrize("rows", [60, 3000])
def test_pure_noise_teaches_nothing_and_it_says_so(rows):
    rng = np.random.default_rng(0)
    learned = learner.learn(lesson_of({**states(rng, rows), "action": rng.choice([*"abc"], rows)}))
    assert learned.brain.size == 0
    assert "next to nothing" in learned.warnings[0]


@pytest.mark.parametrize("balance", [False, True])
def test_of_many_actions_the_commonest_get_formulas(monkeypatch, balance):
    monkeypatch.setattr(decision, "MOST_ACTIONS", 3)
    rng, (_, rule) = np.random.default_rng(0), RULES["thresholds"]
    columns = played(rng, 3000, rule, slips=0)
    emotes = np.char.add("emote", rng.integers(40, size=3000).astype(str))
    columns["action"] = np.where(rng.random(3000) < 0.2, emotes, columns["action"])
    learned = learner.learn(lesson_of(columns), balance=balance)
    assert set(learned.brain.decisions["action"]) == set(columns["action"])
    assert score(learned.brain, Log.of(played(rng, 5000, rule, slips=0))).accuracy >= 0.98
    assert "43 actions. Formulas were learned for the 3 commonest" in learned.warnings[0]
    assert learned.trade_offs["action"][-1].accuracy == pytest.approx(0.8, abs=0.03)


def test_scores_are_log_odds_in_short_numbers_strongest_first():
    rng = np.random.default_rng(0)
    columns = states(rng, 8000)
    truth = 1 / (1 + np.exp(3 - 1.2 * columns["seen"] - 0.04 * columns["hp"]))
    columns["action"] = np.where(rng.random(8000) < truth, "hit", "walk")
    brain = learner.learn(lesson_of(columns), max_size=6).brain
    assert np.abs(chances(brain, Log.of(columns))["hit"] - truth).mean() < 0.03
    formula = max(brain.scores["action"].values(), key=lambda each: len(reads(each)))
    assert [reads(term) for term in operands(formula, "+")] == [["hp"], ["seen"], []]
    numbers = [node.value for node in walk(formula) if isinstance(node, Number)]
    assert all(float(f"{number:.3g}") == number for number in numbers)


def test_a_threshold_is_round_and_between_logged_values():
    hp = np.tile([3.7, 18.2, 27.9, 33.4, 61.5], 40)
    brain = learner.learn(lesson_of({"hp": hp, "action": np.where(hp < 30, "flee", "walk")})).brain
    assert "(hp > 30)" in formula_text(brain.scores["action"]["walk"])


@pytest.mark.parametrize(
    ("pattern", "axes", "feature"),
    [
        ("{who}_{axis}", "x", "abs(p1_x - p2_x)"),
        ("{who}Pos{axis}", "XY", "hypot(p1PosX - p2PosX, p1PosY - p2PosY)"),
        ("{who}.{axis}", "xyz", "hypot3(p1.x - p2.x, p1.y - p2.y, p1.z - p2.z)"),
    ],
)
def test_it_finds_the_distance_by_itself(pattern, axes, feature):
    places = np.random.default_rng(0).uniform(0, 100, (2, len(axes), 2500)).round(1)
    columns = {
        pattern.format(who=who, axis=axis): values
        for who, place in zip(("p1", "p2"), places, strict=True)
        for axis, values in zip(axes, place, strict=True)
    }
    near = np.linalg.norm(places[0] - places[1], axis=0) < 45
    brain = learner.learn(lesson_of({**columns, "action": np.where(near, "hit", "walk")})).brain
    used = {name: formula_text(f) for name, f in brain.features.items() if name in brain.used}
    assert used == {"distance": feature}


@pytest.mark.parametrize(
    ("rule", "feature"),
    [
        (lambda s: s["hp"] / s["max_hp"] < 0.3, "hp_share"),
        (lambda s: s["gold"] >= s["tower_cost"], "gold_to_spare"),
        (lambda s: s["my_element"] == s["foe_element"], "same_element"),
    ],
)
def test_it_holds_one_column_against_another(rule, feature):
    def play(rng, slips):
        most = rng.choice([50, 100, 400, 800], 4000)
        columns = {
            "hp": rng.integers(1, most + 1),
            "max_hp": most,
            "gold": rng.integers(0, 500, 4000),
            "tower_cost": rng.integers(20, 400, 4000),
            "my_element": rng.choice(["fire", "ice", "rock", "wind"], 4000),
            "foe_element": rng.choice(["fire", "ice", "rock", "void"], 4000),
        }
        return {**columns, "action": np.where(rule(columns) ^ (rng.random(4000) < slips), "a", "b")}

    rng = np.random.default_rng(0)
    brain = learner.learn(lesson_of(play(rng, 0.05))).brain
    assert brain.used & {*brain.features} == {feature}
    assert score(brain, Log.of(play(rng, 0))).accuracy > 0.99


def test_no_band_fences_off_the_value_that_stands_for_a_gap(tmp_path):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        pit = np.where(rng.random(3000) < 0.4, np.nan, rng.uniform(0, 12, 3000).round(2))
        action = np.where(np.isnan(pit) ^ (rng.random(3000) < 0.03), "run", "walk")
        with pytest.warns(UserWarning):
            brain = npcsmith.learn(
                write_columns(tmp_path / "a.csv", {"pit": pit, "action": action}), "action"
            )
        assert "pit_missing" in brain.used


def test_only_columns_that_belong_together_are_paired():
    names = ["ball_x", "ball_y", "paddle_x", "my_hp", "opp_hp", "ammo", "vx", "vy", "distance"]
    proposed = propose_features({name: Input(name, min=0, max=9) for name in names}, names)
    assert {name: formula_text(formula) for name, formula in proposed.items()} == {
        "ball_paddle_distance": "abs(ball_x - paddle_x)",
        "x_diff": "ball_x - paddle_x",
        "hp_diff": "my_hp - opp_hp",
        "hp_gap": "abs(my_hp - opp_hp)",
        "speed": "hypot(vx, vy)",
    }


@pytest.mark.parametrize("limit", [1, 2, 4])
def test_max_size_bounds_the_brain_and_the_trade_off(limit):
    columns = played(np.random.default_rng(0), 1500, RULES["priorities"][1])
    learned = learner.learn(lesson_of(columns), max_size=limit)
    steps = learned.trade_offs["action"]
    assert learned.brain.size == limit == steps[-1].size
    assert steps[-1].chosen and steps[-1].accuracy > steps[0].accuracy


def test_balance_brings_back_an_action_that_idling_drowns(tmp_path):
    rng = np.random.default_rng(0)
    columns = states(rng, 3000)
    jumps = (columns["range"] < 100) & (rng.random(3000) < 0.3)
    log = write_columns(
        tmp_path / "log.csv", {**columns, "action": np.where(jumps, "jump", "idle")}
    )
    plain = run("learn", log, "--action", "action", "-o", tmp_path / "plain.toml")
    assert "never picks `jump`. Try --balance" in plain.stderr
    brain = npcsmith.learn(log, "action", balance=True)
    assert npcsmith.check(brain, log).decisions["action"].recall["jump"] > 0.9


def test_a_long_log_is_sampled_without_losing_a_rare_action_or_the_mix(monkeypatch):
    monkeypatch.setattr(decision, "SEARCH_STATES", 2000)
    monkeypatch.setattr(decision, "FINAL_STATES", 4000)
    rng = np.random.default_rng(0)

    def rule(s):
        return [(s["hp"] < 3) & (s["range"] < 150), s["seen"]], ["pray", "hit"]

    log = Log.of(columns := played(rng, 60_000, rule, slips=0.002))
    brain = learner.learn(lesson_of(columns)).brain
    assert score(brain, log).decisions["action"].recall["pray"] > 0.8
    for action, chance in chances(brain, log).items():
        assert chance.mean() == pytest.approx(np.mean(columns["action"] == action), abs=0.005)


def test_ctrl_c_keeps_the_best_brain_so_far():
    columns, steps = played(np.random.default_rng(0), 2000, RULES["thresholds"][1]), []

    def press_on_the_fourth_step(task, done):
        steps.append(done)
        if len(steps) == 4:
            signal.raise_signal(signal.SIGINT)

    learned = learner.learn(lesson_of(columns, progress=press_on_the_fourth_step))
    assert len(steps) == 4 and "stopped early" in learned.warnings[0]
    assert score(learned.brain, Log.of(columns)).accuracy > 0.8
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_spent_time_limit_still_gives_a_brain():
    columns = played(np.random.default_rng(0), 2000, RULES["thresholds"][1])
    learned = learner.learn(lesson_of(columns), time=1e-9)
    assert learned.brain.size > 0 and "stopped early" in learned.warnings[0]


def test_gaps_and_infinities_can_carry_the_rule(tmp_path):
    rng = np.random.default_rng(0)
    reach = rng.choice([np.nan, np.inf, *range(10, 40)], 1500)
    action = np.select([~np.isfinite(reach), reach < 20], ["patrol", "hit"], "chase")
    log = write_columns(tmp_path / "log.csv", {"reach": reach, "action": action})
    with pytest.warns(UserWarning):
        npc = npcsmith.learn(log, "action").npc()
    chosen = [npc.decide({"reach": each}) for each in (None, np.inf, 12, 39)]
    assert chosen == ["patrol", "patrol", "hit", "chase"]


@pytest.mark.parametrize("seed", range(12))
def test_odd_columns_and_tiny_logs_give_a_brain(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([2, 5, 30, 450]))
    odd = {
        "huge": rng.normal(size=rows) * 1e25,
        "tiny": rng.normal(size=rows) * 1e-25,
        "offset": 1e9 + rng.integers(0, 3, rows),
        "spike": np.where(np.arange(rows) == 1, 1e12, 0.0),
        "close": 1 + rng.integers(0, 3, rows) * 2.0**-52,
        "same": np.ones(rows),
    }
    driver = odd[rng.choice(["huge", "tiny", "offset"])]
    columns = {**odd, "action": np.where(driver > driver.mean(), "a", "b")}
    result = score(learner.learn(lesson_of(columns)).brain, Log.of(columns))
    assert result.accuracy >= (0.95 if rows >= 30 else result.baseline)


@pytest.mark.parametrize("model", ["icn", "icn-classic"])
def test_a_seed_gives_the_same_bytes_whatever_the_hash_seed(tmp_path, model):
    columns = played(np.random.default_rng(0), 600, RULES["priorities"][1])
    log = write_columns(tmp_path / "log.csv", columns)
    random.seed(5)
    before = random.getstate()
    expected = brain_text(npcsmith.learn(log, "action", model=model, seed=3)).encode()
    assert random.getstate() == before
    for hash_seed in "12":
        brain = tmp_path / hash_seed / "npc.toml"
        options = ["--action", "action", "--model", model, "--seed", "3", "-o", brain]
        command = [sys.executable, "-m", "npcsmith", "learn", log, *options]
        subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": hash_seed})
        assert brain.read_bytes() == expected
