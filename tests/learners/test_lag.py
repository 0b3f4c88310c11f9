from dataclasses import replace

import numpy as np
import pytest

import npcsmith
from npcsmith.learners.choices.scripts import is_scripted
from npcsmith.learners.player.lag import reaction_lag
from support.lessons import lesson_of, write_columns
from support.samples import run

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def keeper(lag=0, slips=0.0, looks=lambda step, age, rng: True, rows=2400):
    """A simulated goalkeeper follows a wandering ball. Its `pace` echoes its last action."""
    rng = np.random.default_rng(3)
    gaps, paces, actions = [0.0], [0.0], []
    action, age = "stand", 0
    for step in range(rows):
        seen, last = gaps[max(step - lag, 0)], action
        if looks(step, age, rng):
            action = "up" if seen > 3 else "down" if seen < -3 else "stand"
        if rng.random() < slips:
            action = str(rng.choice(["up", "down", "stand"]))
        age = age + 1 if action == last else 1
        actions.append(action)
        paces.append(0.5 * paces[-1] + {"up": 0.3, "down": -0.3, "stand": 0}[action])
        gaps.append(0.97 * gaps[-1] - paces[-1] + rng.normal())
    return {"gap": np.round(gaps[:-1], 3), "pace": np.round(paces[:-1], 3), "action": actions}


@pytest.mark.parametrize("slips", [0, 0.1])
@pytest.mark.parametrize("lag", [0, 1, 2, 7, 20])
def test_the_lag_is_found(lag, slips):
    assert reaction_lag(lesson_of(keeper(lag, slips))) == lag


@pytest.mark.parametrize(
    "looks",
    [
        lambda step, age, rng: rng.random() < 0.15,
        lambda step, age, rng: step % 6 == 0,
        lambda step, age, rng: age >= 8,
    ],
    ids=["now and then", "on a beat", "after a long press"],
)
def test_holding_a_key_is_no_lag(looks):
    assert reaction_lag(lesson_of(keeper(looks=looks))) == 0


@pytest.mark.parametrize("order", ["shuffled", "by action", "by an input"])
def test_a_log_out_of_time_order_has_none(order):
    columns = {name: np.array(cells) for name, cells in keeper(5).items()}
    keys = {"by action": columns["action"], "by an input": columns["pace"] > 0}
    keys["shuffled"] = np.random.default_rng(0).random(2400)
    rows = np.lexsort([keys["shuffled"] * (order != "by action"), keys[order]])
    assert reaction_lag(lesson_of({name: cells[rows] for name, cells in columns.items()})) == 0


def test_nor_has_one_whose_rule_is_too_narrow_for_a_few_bends():
    rng = np.random.default_rng(0)
    gap = rng.uniform(0, 100, 2000).round(2)
    throttle = 0.8 * np.exp(-(((gap - 40) / 12) ** 2)) + rng.normal(0, 0.02, len(gap))
    training = lesson_of({"gap": gap, "action": throttle})
    assert reaction_lag(replace(training, actions=(), amounts=("action",))) == 0


def test_learn_says_the_lag_and_writes_it_and_audit_agrees(tmp_path):
    log, brain = write_columns(tmp_path / "log.csv", keeper(6)), tmp_path / "npc.toml"
    result = run("learn", log, "--action", "action", "-o", brain)
    assert "reacts 6 rows late" in result.stdout and "give the action away" not in result.stderr
    assert "lag = 6" in brain.read_text()
    assert npcsmith.check(npcsmith.load(brain), log).accuracy > 0.99
    assert "reacts 6 rows late" in run("audit", log, "--action", "action", "--lag", "auto").stdout
    assert "late" not in run("audit", log, "--action", "action", "--lag", 0).stdout


@pytest.mark.parametrize(
    ("options", "lag"),
    [
        ({"model": "dn"}, 4),
        ({"model": "icn-classic", "lag": "auto"}, 4),
        ({"lag": 0}, 0),
        ({"lag": 3}, 3),
        ({"model": "modular", "reward": "reward"}, 0),
    ],
)
def test_who_gets_a_lag(tmp_path, options, lag):
    columns = keeper(4, rows=600)
    if "reward" in options:
        columns["reward"] = -abs(columns["gap"])
    brain = npcsmith.learn(write_columns(tmp_path / "log.csv", columns), "action", **options)
    assert brain.recording.lag == lag


def test_a_table_gets_no_lag_for_what_its_last_action_explains(tmp_path):
    """A blow follows its wind-up, and so the signal of two rows before."""
    signals, actions = np.random.default_rng(0).random(1500) < 0.2, ["wait"]
    for signal in signals:
        follows = {"wind_up": "blow", "blow": "reel", "wait": "wind_up" if signal else "wait"}
        actions.append(follows.get(actions[-1], "wait"))
    log = write_columns(tmp_path / "log.csv", {"signal": signals, "action": actions[1:]})
    assert npcsmith.learn(log, "action", model="dn").recording.lag == 0


def test_buttons_share_one_lag(tmp_path):
    columns = keeper(3, rows=900)
    actions = np.array(columns.pop("action"))
    columns |= {"up": actions == "up", "down": actions == "down"}
    brain = npcsmith.learn(write_columns(tmp_path / "log.csv", columns), ["up", "down"])
    assert brain.recording.lag == 3


@pytest.mark.parametrize("lag", ["soon", "-1", "1.5"])
def test_a_bad_lag_is_refused(tmp_path, lag):
    result = run("learn", "x.csv", "--action", "a", "--lag", lag, "-o", tmp_path / "b", status=2)
    assert "or auto" in result.stderr
    with pytest.raises(npcsmith.NpcsmithError, match="or auto"):
        npcsmith.learn("x.csv", "a", lag=lag)


def test_a_script_whose_rule_flips_with_a_flag_is_told_from_a_late_player():
    rng, rows = np.random.default_rng(0), []
    for _ in range(90):
        gap, is_rotten = rng.integers(-300, 300), rng.random() < 0.3
        for _ in range(75):
            way = (
                -np.sign(gap + 0.5) * (abs(gap) <= 70)
                if is_rotten
                else np.sign(gap) * (abs(gap) > 9)
            )
            rows.append((gap, is_rotten, ["wait", "right", "left"][int(way)]))
            gap -= 6 * int(way)
    columns = dict(zip(("gap", "rotten", "action"), zip(*rows, strict=True), strict=True))
    assert is_scripted(lesson_of({name: np.array(each) for name, each in columns.items()}))
    assert not is_scripted(lesson_of(keeper(3)))
