import random

import pytest

from support.brains import some_controls
from support.controls import WORDS, controlled_brain, random_steps
from support.runtimes import RUNTIMES, decisions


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
