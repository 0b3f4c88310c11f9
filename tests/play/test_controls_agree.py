import random

import pytest

import npcsmith
from support.controls import WORDS, controlled_brain, random_steps
from support.runtimes import RESET, RUNTIMES, Step, decisions
from support.samples import random_state, write_log


def some_words(rng):
    return rng.sample(WORDS, rng.randint(0, len(WORDS)))


def assert_runtimes_agree(rng, brain, runtime):
    steps = random_steps(rng, brain, 80)
    assert decisions(brain, runtime, steps) == decisions(brain, "library", steps)


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize("seed", range(8))
def test_one_decision(runtime, seed):
    rng = random.Random(seed)
    words = some_words(rng) if seed else WORDS
    assert_runtimes_agree(rng, controlled_brain(rng, {"action": words}), runtime)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_several_decisions_with_controls_of_their_own(runtime):
    rng = random.Random(1)
    words = {f"choice {index}": some_words(rng) for index in range(14)}
    assert_runtimes_agree(rng, controlled_brain(rng, {**words, "plain": []}), runtime)


@pytest.mark.parametrize("seed", range(6))
def test_predict_on_a_log_matches_the_export(tmp_path, seed):
    rng = random.Random(seed)
    brain = controlled_brain(rng, {"action": some_words(rng) if seed else WORDS})
    episodes = [[random_state(rng, wild=False) for _ in range(rows)] for rows in (150, 20, 70)]
    series, steps = random.Random(0), []
    for states in episodes:
        steps.append(RESET)
        for state in states:
            state["angry"] = bool(state["angry"])
            steps.append(Step(state, series.random() if brain.needs_random else None))
    logs = [write_log(tmp_path / f"{i}.csv", states) for i, states in enumerate(episodes)]
    assert npcsmith.predict(brain, logs)["action"] == decisions(brain, "python", steps)
