import numpy as np
import pytest

from npcsmith.errors import NpcsmithError, OptionError
from npcsmith.logs.holdout import hold_out
from npcsmith.logs.log import Log
from npcsmith.logs.timing import lagged


def play(rows, episodes=None, seed=0):
    return Log.of({"action": np.random.default_rng(seed).choice(list("abc"), rows)}, episodes)


def test_whole_episodes_are_held_out():
    log = play(3000, np.arange(3000) // 100)
    train, held = hold_out(log, ["action"], 0.2)
    assert sorted([*train, *held]) == list(range(3000))
    assert len(held) == 600
    assert set(log.episodes[train]).isdisjoint(log.episodes[held])
    assert hold_out(log, ["action"], 0.2)[1].tolist() == held.tolist()
    assert hold_out(log, ["action"], 0.2, seed=1)[1].tolist() != held.tolist()


@pytest.mark.parametrize("actions", [["action"], []])
def test_one_episode_is_held_out_in_runs(actions):
    _, held = hold_out(play(5000), actions, 0.2)
    assert len(held) == pytest.approx(1000, rel=0.1)
    assert np.count_nonzero(np.diff(held) > 1) < 12


@pytest.mark.parametrize("seed", range(60))
def test_both_sides_hold_every_action(seed):
    draw = np.random.default_rng(seed)
    counts = draw.choice([2, 3, 10, 200, 900], draw.integers(2, 7))
    actions = np.repeat(np.arange(len(counts)), counts)
    if seed % 2:
        draw.shuffle(actions)
    episodes = [None, np.arange(len(actions)) // 25, np.sort(actions)][seed % 3]
    log = Log.of({"action": actions.astype(str)}, episodes)
    train, held = hold_out(log, ["action"], draw.choice([0.1, 0.2, 0.5]), seed)
    assert set(actions[train]) == set(actions[held]) == set(actions)


def test_many_rare_actions_do_not_swell_the_hold_out():
    draw = np.random.default_rng(0)
    actions = np.where(draw.random(10_000) < 0.1, draw.integers(256, size=10_000), 0)
    train, held = hold_out(Log.of({"action": actions.astype(str)}), ["action"], 0.2)
    assert len(held) < 3_300
    assert set(actions[train]) == set(actions)


@pytest.mark.parametrize("seed", range(5))
def test_a_sorted_file_keeps_its_mix_of_actions(seed):
    actions = np.repeat([0, 1, 2], [3000, 1000, 6000])
    _, held = hold_out(Log.of({"action": actions.astype(str)}), ["action"], 0.2, seed)
    assert np.bincount(actions[held]) == pytest.approx([600, 200, 1200], rel=0.2)


@pytest.mark.parametrize("seed", range(10))
def test_an_action_seen_once_is_trained_on(seed):
    train, _ = hold_out(Log.of({"action": [*"ab" * 20, "c"]}), ["action"], 0.5, seed)
    assert 40 in train


def test_fractions():
    assert len(hold_out(play(50), ["action"], 0)[1]) == 0
    with pytest.raises(OptionError, match="--holdout"):
        hold_out(play(50), ["action"], 1)


def test_lag_stays_inside_each_episode():
    log = Log.of({"x": range(7), "action": range(7), "reward": range(7)}, [0, 0, 0, 1, 2, 2, 2])
    late = lagged(log, ["action", "reward"], 1)
    assert late.column("x").values.tolist() == [0, 1, 4, 5]
    assert late.column("action").values.tolist() == [1, 2, 5, 6]
    assert late.column("reward").values.tolist() == [1, 2, 5, 6]
    assert late.episodes.tolist() == [0, 0, 1, 1]
    for lag in (3, 99):
        with pytest.raises(NpcsmithError, match="leaves no rows"):
            lagged(log, ["action"], lag)
