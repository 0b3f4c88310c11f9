"""A network that moves and shoots at once. The logs are simulated."""

import random
import warnings
from dataclasses import replace

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from support.samples import run, write_log

STEPS = {"left": -1, "stay": 0, "right": 1}


def learn(tmp_path, rows, **options):
    log = write_log(tmp_path / "log.csv", rows)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        brain = npcsmith.learn(
            log, ["legs", "gun"], model="modular", reward="reward", episode="game", **options
        )
    return brain, " ".join(str(each.message) for each in caught)


def skirmish(reward, coupled=0.0):
    """A `coupled` player mostly fires while going right."""
    rng = random.Random(0)
    for index in range(1500):
        row = {"coin": rng.uniform(-1, 1), "foe": rng.randint(0, 1), "legs": rng.choice([*STEPS])}
        fires = row["legs"] == "right" if rng.random() < coupled else rng.random() < 0.5
        row["gun"] = "fire" if fires else "hold"
        yield {"game": index // 50, **row, "reward": reward(**row) + rng.gauss(0, 0.1)}


def apart(coin, foe, legs, gun):
    return coin * STEPS[legs] + (gun == "fire") * (0.6 * foe - 0.3)


@pytest.mark.parametrize(("coupled", "options"), [(0, {}), (0.85, {"memory": 1})])
def test_each_column_gets_the_credit_that_is_its_own(tmp_path, coupled, options):
    brain, warned = learn(tmp_path, list(skirmish(apart, coupled)), **options)
    for coin, legs in (-0.8, "left"), (-0.3, "left"), (0.3, "right"), (0.8, "right"):
        for foe, gun in enumerate(["hold", "fire"]):
            assert brain.npc().decide({"coin": coin, "foe": foe}) == {"legs": legs, "gun": gun}
    assert "depends on" not in warned


def test_actions_that_pay_only_together_are_reported(tmp_path):
    def together(coin, foe, legs, gun):
        return coin * STEPS[legs] + (gun == "fire") * (1 if legs == "stay" else -1)

    assert "`legs` pays depends on the one in `gun`" in learn(tmp_path, list(skirmish(together)))[1]


def test_a_column_whose_best_action_never_changes_is_distilled_too(tmp_path):
    rows = skirmish(lambda coin, foe, legs, gun: coin * STEPS[legs] - (gun == "fire"))
    brain, _ = learn(tmp_path, list(rows), distill=True)
    assert brain.npc().decide({"coin": 0.5, "foe": 1}) == {"legs": "right", "gun": "hold"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Walking and firing both raise the heat, and each shot is from the other hand."""
    rng, rows, folder = random.Random(0), [], tmp_path_factory.mktemp("range")
    for game in range(300):
        x, heat, hand = rng.randint(-9, 9), rng.randint(0, 20), rng.choice("LR")
        for _ in range(5):
            legs, gun = rng.choice([*STEPS]), rng.choice(["fire", "hold"])
            state = {"game": game, "x": x, "heat": heat, "hand": hand}
            rows.append({**state, "legs": legs, "gun": gun, "reward": x / 9 - (gun == "fire") / 4})
            x, heat = x + STEPS[legs], heat + (legs != "stay") + 2 * (gun == "fire")
            hand = "LR"[(hand == "R") != (gun == "fire")]
    npcsmith.save(learn(folder, rows, look_ahead=2)[0], folder / "brain.toml")
    return folder


def test_changes_add_up_and_a_plan_names_an_action_for_each_column(folder):
    brain, start = npcsmith.load(folder / "brain.toml"), {"x": 0, "heat": 5, "hand": "L"}
    assert parse_brain(brain_text(replace(brain))) == brain
    assert brain.npc().decide(start) == {"legs": "right", "gun": "hold"}
    steps = npcsmith.plan(brain, start, {"x": -2, "heat": 11, "hand": "L"})
    assert [each.action for each in steps] == [{"legs": "left", "gun": "fire"}] * 2 + [None]
    assert steps[1].state == {"x": -1, "heat": 8, "hand": "R"}


def test_the_designers_commands_take_several_columns(folder):
    brain, log = folder / "brain.toml", folder / "log.csv"
    assert "Mean reward error" in run("check", brain, log).output
    assert "-> gun" in run("plan", brain, "--row", 3, log).output
    assert "look-ahead" in run("explain", brain, "--row", 3, log).output
    assert "fire" in run("show", brain).output
    assert "gun fire" in npcsmith.report(npcsmith.load(brain), log)


def test_two_columns_may_not_change_one_text(folder):
    text = (folder / "brain.toml").read_text()
    text = text.replace("[network.after.legs.left]", '[network.after.legs.left]\nhand.L = "1"')
    with pytest.raises(npcsmith.NpcsmithError, match="only one column may change it"):
        parse_brain(text)


def test_a_blank_npc_learns_in_the_game_which_column_earned_the_reward():
    npc = parse_brain(
        'format = 1\n[inputs]\nfoe = { type = "bool" }\n'
        '[scores]\nlegs = { left = "0", right = "0" }\ngun = { hold = "0", fire = "0" }\n'
        '[controls]\nlegs.select = "weighted"\ngun.select = "weighted"\n'
        'legs.temperature = 0.1\ngun.temperature = 0.1\n[network]\nsenses = ["foe"]\n'
    ).npc()
    rng, wins = random.Random(0), []
    for _ in range(400):
        foe = rng.random() < 0.5
        done = npc.decide({"foe": foe}, rng.random())
        goals = done["legs"] == "right", (done["gun"] == "fire") == foe
        npc.learn(sum(goals) / 2)
        wins.append(all(goals))
    assert sum(wins[-100:]) >= 90
