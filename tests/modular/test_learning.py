import json
import random
from itertools import product

import network_experiments as experiments
import numpy as np
import pytest

import npcsmith
from npcsmith.brain.file import brain_text
from npcsmith.formula.printing import formula_text
from npcsmith.learners.modular.encoding import usual_full_reward
from npcsmith.learners.modular.net import Nets, TrainingRows
from npcsmith.learners.modular.pruning import echo_in, fit_outputs
from support.samples import run, write_log

MODULAR = ("--model", "modular", "--action", "action")


def log_of(row, count=1500, seed=0):
    rng = random.Random(seed)
    return [{"episode": index // 50, **row(rng)} for index in range(count)]


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    nets = Nets(rng.normal(size=(2, 4, 3)), rng.normal(size=(2, 7, 6)), np.ones(1), np.ones(1))
    inputs, targets = rng.normal(size=(9, 4)), rng.normal(size=(9, 2))
    taken, weight = rng.random((9, 3, 1)) < 0.6, rng.random((9, 2))
    counts = taken * weight[:, None]

    def loss():
        given = ((nets.layer(inputs) @ nets.output).reshape(2, 9, 3, 2) * taken).sum(axis=2)
        return (weight * (given - targets) ** 2).sum() / 2 / 9

    slopes = nets.gradients(inputs, targets, counts)
    for weights, slope in zip((nets.hidden, nets.output), slopes, strict=True):
        for at in np.ndindex(weights.shape):
            weights[at] += 1e-6
            above = loss()
            weights[at] -= 2e-6
            below = loss()
            weights[at] += 1e-6
            assert slope[at] == pytest.approx((above - below) / 2e-6, abs=1e-6)


def test_pruned_outputs_are_the_least_squares_fit_of_the_signals_that_matter():
    rng = np.random.default_rng(1)
    signals = np.column_stack([rng.normal(size=(500, 5)), np.ones(500)])
    # The likeliest first pick, which is idle once the two true signals are in.
    signals[:, 4] = signals[:, 0] - signals[:, 2] + 0.4 * signals[:, 4]
    targets = (signals[:, 0] - signals[:, 2] + rng.normal(3, 0.2, 500))[:, None]
    examples = TrainingRows(signals, np.zeros((500, 1), int), (1,), targets, np.ones_like(targets))
    weights = fit_outputs(signals, examples).weights[0, 0]
    assert np.flatnonzero(weights).tolist() == [0, 2, 5]
    exact = np.linalg.lstsq(signals[:, [0, 2, 5]], targets[:, 0])[0]
    assert weights[[0, 2, 5]] == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_xor_is_learned_by_a_small_network_that_ignores_noise(seed):
    def row(rng):
        a, b, action = rng.randint(0, 1), rng.randint(0, 1), rng.choice(["go", "wait"])
        reward = (1 if a != b else -1) * (action == "go")
        return {"a": a, "b": b, "noise": rng.random(), "action": action, "reward": reward}

    brain = experiments.learn(log_of(row, 600, seed), seed)
    choices = [brain.npc().decide({"a": a, "b": b}) for a, b in product((0, 1), repeat=2)]
    assert choices == ["wait", "go", "go", "wait"]
    assert 1 <= sum(name.startswith("neuron") for name in brain.features) <= 3


def test_inputs_are_encoded_as_ranges_presence_and_opposites():
    def row(rng):
        hp, wind, lit = rng.randint(0, 100), rng.randint(-20, 20), rng.randint(0, 1)
        side, ground = rng.choice(["friend", "foe"]), rng.choice(["mud", "ice", "sand"])
        reward = hp / 100 + wind / 20 + lit + (side == "foe") + (ground == "mud")
        state = {"hp": hp, "wind": wind, "lit": lit, "side": side, "ground": ground}
        return {**state, "action": rng.choice("ab"), "reward": reward}

    brain = experiments.learn(log_of(row), 0)
    written = {name: formula_text(each) for name, each in brain.features.items()}
    assert written["hp_level"] == "rise(hp, 0, 100)"
    assert written["wind_level"] == "clamp(wind/20, -1, 1)"
    assert written["side_foe"] == "(side == 'foe') - (side == 'friend')"
    assert written["ground_mud"] == "ground == 'mud'"
    assert "lit" in brain.network.senses


def test_a_few_huge_rewards_do_not_flatten_the_rest():
    def row(rng):
        hungry, action = rng.randint(0, 1), rng.choice(["eat", "rest"])
        reward = (
            rng.choice([-1e6, 1e6]) if rng.random() < 0.01 else (action == "eat") * (2 * hungry - 1)
        )
        return {"hungry": hungry, "action": action, "reward": reward}

    brain = experiments.learn(log_of(row), 0)
    assert brain.network.full_reward == 4
    assert [brain.npc().decide({"hungry": h}) for h in (0, 1)] == ["rest", "eat"]


def test_a_cost_on_most_steps_does_not_cap_the_rewards_that_matter():
    assert usual_full_reward(np.array([-0.01] * 960 + [1] * 30 + [-3] * 10)) == 3


def test_an_action_does_not_win_where_it_was_hardly_tried():
    def row(rng):
        gap, armed = rng.uniform(0, 100), rng.randint(0, 1)
        action = rng.choice(["leap", "walk"]) if gap < 50 or armed else "walk"
        action = "fly" if rng.random() < 0.002 else action
        reward = {"leap": gap / 100, "walk": 0.3, "fly": 1}[action] + rng.gauss(0, 0.02)
        return {"gap": gap, "armed": armed, "action": action, "reward": reward}

    brain = experiments.learn(log_of(row, 2000), 0)
    assert "fly" in brain.decisions["action"]
    states = [(10, 0), (45, 0), (60, 0), (95, 0), (95, 1)]
    choices = [brain.npc().decide({"gap": gap, "armed": armed}) for gap, armed in states]
    assert choices == ["walk", "leap", "walk", "walk", "leap"]


def test_feedback_is_traced_to_its_step_and_never_across_episodes():
    rows = log_of(lambda rng: {"ripe": rng.randint(0, 1), "action": rng.choice(["eat", "pass"])})
    for index, row in enumerate(rows):
        cause = rows[index - 2]
        ate = cause["episode"] == row["episode"] and cause["action"] == "eat"
        row["reward"] = ate * (1 if cause["ripe"] else -1)
    brain = experiments.learn(rows, 0, memory=3)
    assert formula_text(brain.features["eat_in_2"]).startswith(("2*ripe", "1.9"))
    assert [brain.npc().decide({"ripe": ripe}) for ripe in (0, 1)] == ["pass", "eat"]


def test_the_same_seed_writes_the_same_brain():
    log = experiments.lawn_log(experiments.LAWN, random.Random(0), walks=15)
    assert brain_text(experiments.learn(log, 3, memory=1)) == brain_text(
        experiments.learn(log, 3, memory=1)
    )


@pytest.mark.parametrize(
    ("reward", "options", "status", "message"),
    [
        (lambda i: i % 3, (), 2, "Name its column with --reward"),
        (lambda i: i % 3, ("--reward", "rewad"), 1, "Did you mean `reward`?"),
        (lambda i: 5, ("--reward", "reward"), 1, "`reward` is 5 on every training row"),
        (lambda i: "", ("--reward", "reward"), 1, "`reward`"),
        (lambda i: "good" if i % 2 else "bad", ("--reward", "reward"), 1, "a reward is a number"),
        (lambda i: i % 3, ("--reward", "reward", "--memory", "21"), 2, "from 0 to 20"),
    ],
)
def test_a_bad_call_gets_a_clear_error(tmp_path, reward, options, status, message):
    rows = [
        {"hp": i * 7 % 11, "mood": "xy"[i % 5 > 2], "action": "ab"[i % 2], "reward": reward(i)}
        for i in range(60)
    ]
    log, brain = write_log(tmp_path / "log.csv", rows), tmp_path / "brain.toml"
    assert message in run("learn", log, *MODULAR, *options, "-o", brain, status=status).output
    assert not brain.exists()


@pytest.mark.parametrize("count", [3, 5, 12, 40])
def test_tiny_logs_with_gaps_and_odd_names_still_give_a_brain(tmp_path, count):
    def row(rng):
        state = {"neuron_1": rng.choice([0, 5, "", "inf"]), "1 now": rng.choice(["a'b", "", "c"])}
        return {
            **state,
            "action": rng.choice(["1", "a b"]),
            "reward": rng.choice([rng.random()] * 9 + [""]),
        }

    rows = log_of(row, count)
    rows[0]["action"], rows[1]["action"] = "1", "a b"
    log, brain = write_log(tmp_path / "log.csv", rows), tmp_path / "brain.toml"
    options = "--reward", "reward", "--memory", 6, "--look-ahead", 1, "--holdout", 0
    run("learn", log, *MODULAR, *options, "-o", brain)
    assert len(npcsmith.predict(npcsmith.load(brain), log)["action"]) == count


def test_the_designers_commands_work_on_the_bundled_log(tmp_path, garden_log):
    brain, page = tmp_path / "rabbit.toml", tmp_path / "report.html"
    options = "--reward", "reward", "--episode", "episode", "--memory", 1
    assert "Mean reward error" in run("learn", garden_log, *MODULAR, *options, "-o", brain).output
    figures = json.loads(run("check", brain, garden_log, "--json").stdout)
    assert figures["reward_error"] < 0.6 * figures["mean_reward_error"]
    assert "*mushroom" in run("show", brain).output
    assert "wins" in run("explain", brain, "--row", 30, garden_log).output
    run("report", brain, garden_log, "-o", page)
    assert "mushroom to eat_in_1: -0.4" in page.read_text(encoding="utf-8")
    assert "--look-ahead" in run("plan", brain, "--row", 30, garden_log, status=1).output


def test_distilling_gives_formulas_and_says_how_often_they_agree(tmp_path):
    def row(rng):
        hp, action = rng.randint(0, 100), rng.choice(["fight", "flee"])
        return {"hp": hp, "action": action, "reward": (action == "fight") * (hp - 40)}

    log, path = write_log(tmp_path / "log.csv", log_of(row, 600)), tmp_path / "brain.toml"
    printed = run("learn", log, *MODULAR, "--reward", "reward", "--distill", "-o", path).output
    assert float(printed.partition("does on ")[2].partition("%")[0]) >= 95
    brain = npcsmith.load(path)
    assert brain.kind == "scores"
    assert [brain.npc().decide({"hp": hp}) for hp in (30, 50)] == ["flee", "fight"]


def test_frames_of_one_moment_do_not_count_as_separate_evidence():
    rng = np.random.default_rng(0)
    signals = np.column_stack([rng.normal(size=400), np.ones(400)])
    targets = rng.normal(size=(400, 1))
    for repeats in (1, 4):
        inputs, wanted = signals.repeat(repeats, axis=0), targets.repeat(repeats, axis=0)
        examples = TrainingRows(
            inputs, np.zeros((len(inputs), 1), int), (1,), wanted, np.ones_like(wanted)
        )
        assert echo_in(examples) == (1 if repeats == 1 else 5)


def test_a_rare_disaster_that_the_cap_hides_is_reported_and_can_be_weighed(tmp_path):
    def row(rng):
        lava, action = rng.random() < 0.3, rng.choice(["grab", "wait"])
        gain = -100 if lava and rng.random() < 0.1 else 1
        return {"lava": lava, "action": action, "reward": gain * (action == "grab")}

    log = write_log(tmp_path / "log.csv", log_of(row, 4000))
    learn = "learn", log, *MODULAR, "--reward", "reward", "--episode", "episode", "-o"
    assert "--full-reward 100" in run(*learn, tmp_path / "a.toml").stderr
    assert "--full-reward" not in run(*learn, tmp_path / "b.toml", "--full-reward", 100).stderr
    npc = npcsmith.load(tmp_path / "b.toml").npc()
    assert [npc.decide({"lava": lava}) for lava in (True, False)] == ["wait", "grab"]


def test_an_action_whose_reward_is_never_logged_does_not_win(tmp_path):
    def row(rng):
        action = rng.choice(["walk", "run", "jump"])
        reward = {"walk": -0.5, "run": -1, "jump": ""}[action]
        return {"x": rng.random(), "action": action, "reward": reward}

    log = write_log(tmp_path / "log.csv", log_of(row))
    with pytest.warns(UserWarning):
        brain = npcsmith.learn(log, "action", model="modular", reward="reward", episode="episode")
    assert brain.npc().decide({"x": 0.5}) == "walk"


@pytest.mark.parametrize("is_total", [False, True])
def test_a_running_total_is_told_from_a_reward(tmp_path, is_total):
    rows = log_of(lambda rng: {"x": rng.random(), "action": rng.choice("ab")})
    gains = np.array([int(row["action"] == "a") for row in rows]).reshape(-1, 50)
    for row, reward in zip(rows, (gains.cumsum(axis=1) if is_total else gains).flat, strict=True):
        row["reward"] = reward
    log = write_log(tmp_path / "log.csv", rows)
    options = "--reward", "reward", "--episode", "episode", "-o", tmp_path / "a.toml"
    assert ("running total" in run("learn", log, *MODULAR, *options).stderr) == is_total
