import re

import numpy as np
import pytest

from npcsmith.analysis.steadiness import suggest
from npcsmith.brain.file import parse_brain
from npcsmith.logs.log import Log

BRAIN = 'format = 1\n[inputs]\nx = {}\n[scores.action]\nleft = "0"\nright = "x"\n'


def log_of(noise, rows=6000):
    """A player who keeps to a side for 10 to 40 steps, seen through a noisy input."""
    random = np.random.default_rng(0)
    side = np.repeat(np.arange(rows) % 2, random.integers(10, 41, rows))[:rows]
    x = 2.0 * side - 1 + random.normal(0, noise, rows)
    return Log.of({"x": x, "action": np.array(["left", "right"])[side]}, np.arange(rows) // 1000)


def switching(actions):
    return np.mean(actions[1:] != actions[:-1])


@pytest.mark.parametrize(("noise", "rows"), [(0.5, 6000), (1.0, 6000), (2.0, 30_000)])
def test_the_suggestion_makes_the_npc_switch_as_often_as_the_player(noise, rows):
    log, brain = log_of(noise, rows), parse_brain(BRAIN)
    lines = re.findall(r"(?:margin|hold) = [\d.]+", suggest(brain, log))
    steadied = parse_brain("\n".join([BRAIN, "[controls.action]", *lines]))
    player = switching(log.column("action").values)
    assert switching(brain.choose(log)["action"]) > 1.8 * player
    assert switching(steadied.choose(log)["action"]) == pytest.approx(player, rel=0.15)


def test_a_steady_npc_needs_nothing():
    assert "If it flickers in play" in suggest(parse_brain(BRAIN), log_of(0.1))


@pytest.mark.parametrize("order", ["sorted", "shuffled"])
def test_a_log_that_is_not_in_time_order_gets_no_suggestion(order):
    log = log_of(1.0)
    x, codes = log.column("x").values, log.column("action").values
    rows = np.argsort(codes if order == "sorted" else np.random.default_rng(0).random(len(log)))
    mixed = Log.of({"x": x[rows], "action": np.array(["left", "right"])[codes[rows]]})
    assert suggest(parse_brain(BRAIN), mixed) is None


def test_a_flicker_that_no_control_mends_is_not_denied_beside_other_decisions():
    action = np.repeat(["right", "left"] * 100, [1, 1, 19, 19] * 50)
    x = np.random.default_rng(0).normal(size=2000)
    log = Log.of({"x": x, "action": action, "bark": ["no"] * 2000})
    wild = BRAIN.replace('"x"', '"1e9*x"') + '[scores.bark]\nno = "1"\nyes = "0"\n'
    assert "no margin or hold brings them closer" in suggest(parse_brain(wild), log)
