"""The search runs its machines by leaps. That must be how the brain that it writes runs too."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from npcsmith.formula.tree import Name, call
from npcsmith.learners import icn
from npcsmith.learners.memory.checks import AGE, Check, OwnPast
from npcsmith.learners.memory.episodes import episodes_of
from npcsmith.learners.memory.groups import singly
from npcsmith.learners.memory.machine import Exit, FreeRun, Machine
from npcsmith.learners.memory.writer import Writer
from support.lessons import lesson_of

ROWS = 600


def random_machine(random):
    def check(mode):
        other = random.choice([each for each in range(3) if each != mode])
        return random.choice(
            [
                Check(Name("gap"), random.random() < 0.5, round(random.uniform(-1, 1), 2) + 0.005),
                Check(call("since", Name("bell")), random.random() < 0.5, random.randint(2, 9)),
                Check(AGE, True, random.randint(2, 9)),
                Check(OwnPast("since", other), random.random() < 0.7, random.randint(2, 12)),
                Check(OwnPast("came", other), random.random() < 0.5, 1.0),
                Check(OwnPast("count", other, 3 - mode - other), True, random.randint(1, 5)),
            ]
        )

    def way(mode):
        to = random.choice([each for each in range(3) if each != mode])
        return Exit(to, tuple(check(mode) for _ in range(random.randint(1, 2))))

    return Machine(0, tuple((way(mode), way(mode)) for mode in range(3)))


@pytest.mark.parametrize("seed", range(25))
def test_a_machine_runs_as_the_brain_that_is_written_from_it(seed):
    rng = np.random.default_rng(0)
    acts = np.repeat(rng.choice(["a", "b", "c"], ROWS // 10), 10)
    gap, bell = np.sin(np.arange(ROWS) / 9).round(2), rng.random(ROWS) < 0.1
    training = lesson_of({"gap": gap, "bell": bell, "action": acts})
    episodes = episodes_of(training, np.ones(ROWS, dtype=bool))
    machine = random_machine(Random(seed))
    brain = Writer(episodes, None, singly(episodes)).with_modes(machine).brain
    written = [brain.decisions["action"][code] for code in brain.choose(training.log)["action"]]
    assert written == [episodes.acts[mode][0] for mode in FreeRun(episodes).modes(machine)]


def test_modes_say_so_if_the_search_for_their_scores_was_stopped():
    gap = np.sin(np.arange(ROWS) / 9).round(2)
    training = lesson_of({"gap": gap, "action": np.where(gap > 0, "a", "b")})
    episodes = episodes_of(training, np.ones(ROWS, dtype=bool))
    writer = Writer(episodes, lambda rows: replace(icn.learn(rows), cut_short=True), ((0, 1),))
    learned = writer.with_modes(Machine(0, ((),)))
    assert learned.cut_short and "stopped early" in learned.warnings[0]
