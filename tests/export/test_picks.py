"""Picks in every runtime, and in the evaluator of whole logs, which shares no step with them."""

from dataclasses import replace
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from support.crowds import crowded_brain, crowded_state, slot_log
from support.knobs import some_turns, with_knobs
from support.runtimes import RESET, RUNTIMES, decisions, with_hand_overs

some_brain = with_knobs(crowded_brain)


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize("seed", range(6))
def test_every_runtime_agrees_with_the_library(runtime, seed):
    brain, rng = some_brain(seed), Random(seed)
    states = [RESET if rng.random() < 0.03 else crowded_state(rng) for _ in range(150)]
    states = [step for each in states for step in (*some_turns(brain, rng), each)]
    found = decisions(brain, runtime, with_hand_overs(states, rng))
    assert found == decisions(brain, "library", states)


@pytest.mark.parametrize("seed", range(30))
def test_the_library_agrees_with_the_evaluator_of_whole_logs(tmp_path, seed):
    brain, rng = some_brain(seed), Random(seed)
    episodes = [[crowded_state(rng) for _ in range(rows)] for rows in (80, 40)]
    logs = [slot_log(tmp_path / f"{n}.csv", x, first=0) for n, x in enumerate(episodes)]
    columns = npcsmith.predict(brain.tuned("easy") if brain.variants else brain, logs)
    found, series = [], Random(0)
    for states in episodes:
        npc = brain.npc()
        if brain.variants:
            npc.use_variant("easy")
        found += [npc.decide(state, series.random()) for state in states]
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    assert found == [row if len(row) > 1 else row["patient"] for row in rows]


@pytest.mark.parametrize("seed", range(6))
def test_a_brain_that_is_written_anew_picks_the_same(seed):
    brain, rng = some_brain(seed), Random(seed)
    states = [crowded_state(rng) for _ in range(60)]
    anew = parse_brain(brain_text(replace(brain)))
    assert decisions(anew, "library", states) == decisions(brain, "library", states)
