import random
from dataclasses import replace

import pytest

from npcsmith.brain.stepping import played
from npcsmith.formula.parser import parse
from npcsmith.logs.log import Log
from support.brains import some_controls
from support.controls import WORDS, controlled_brain, random_steps
from support.runtimes import RUNTIMES, decisions
from support.samples import random_state


def assert_runtimes_agree(rng, brain, runtime):
    steps = random_steps(rng, brain, 80)
    assert decisions(brain, runtime, steps) == decisions(brain, "library", steps)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_every_control_at_once(runtime):
    rng = random.Random(0)
    assert_runtimes_agree(rng, controlled_brain(rng, {"action": WORDS}), runtime)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_several_decisions_with_controls_of_their_own(runtime):
    rng = random.Random(1)
    words = {f"choice {index}": some_controls(rng) for index in range(70)}
    assert_runtimes_agree(rng, controlled_brain(rng, {**words, "plain": []}), runtime)


@pytest.mark.parametrize("seed", range(6))
def test_chance_alone_is_worked_out_for_all_rows_at_once_as_the_program_has_it(seed, monkeypatch):
    rng = random.Random(seed)
    timeless = [word for word in WORDS if word not in ("margin", "hold", "cooldown", "delay")]
    words = {f"choice {n}": rng.sample(timeless, len(timeless) - n % 3) for n in range(5)}
    brain = replace(controlled_brain(rng, words), memory={})
    brain = replace(brain, features={**brain.features, "again": parse("since(angry) < 2")})
    states = [random_state(rng, wild=False) for _ in range(300)]
    log = Log.of({name: [each[name] for each in states] for name in states[0]})
    stepped = played(brain, log)
    monkeypatch.delattr("npcsmith.brain.scores.model.played")
    for name, chosen in brain.choose(log).items():
        assert chosen.tolist() == stepped[name].codes.tolist()
