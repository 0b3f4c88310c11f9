"""Every printer and the library run one program. They and the numpy evaluator must agree."""

import copy
import json
import pickle
from functools import cache
from random import Random

import pytest

import npcsmith
from support.brains import KINDS
from support.controls import random_steps, ticking, timed
from support.runtimes import RESET, RUNTIMES, Step, Variant, decisions, nearly, with_hand_overs
from support.samples import random_state, write_log

every_kind = pytest.mark.parametrize("kind", KINDS)


@cache
def played(kind, seed):
    brain = KINDS[kind](seed)
    steps = random_steps(Random(seed), brain, 150)
    return brain, steps, decisions(brain, "library", steps)


@every_kind
@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize("seed", range(6))
def test_every_runtime_agrees_with_the_library_while_npcs_resume_each_other(kind, runtime, seed):
    brain, steps, expected = played(kind, seed)
    assert decisions(brain, runtime, with_hand_overs(steps, Random(seed))) == nearly(expected)


@every_kind
@pytest.mark.parametrize("seed", range(12))
def test_a_new_npc_of_the_library_resumes_a_snapshot_that_went_through_json(kind, seed):
    brain, rng = KINDS[kind](seed), Random(seed)
    states = [timed(brain, random_state(rng), times) for times in [ticking(rng)] * 40]
    npc, heir = brain.npc(), brain.npc()
    for state in states[:20]:
        npc.decide(state)
    heir.resume(json.loads(json.dumps(npc.snapshot(), allow_nan=False)))
    assert [*map(heir.decide, states[20:])] == [*map(npc.decide, states[20:])]


@every_kind
@pytest.mark.parametrize("seed", range(20))
def test_the_library_agrees_with_the_evaluator_of_whole_logs(tmp_path, kind, seed):
    brain, rng, series = KINDS[kind](seed), Random(seed), Random(0)
    times = ticking(Random(seed))
    episodes = [
        [timed(brain, random_state(rng, wild=False), times) for _ in range(rows)]
        for rows in (90, 20, 40)
    ]
    variant = "easy" if brain.variants else None
    steps = [Variant("2nd try"), Variant(variant)] if variant else []
    for states in episodes:
        steps.append(RESET)
        for state in states:
            state["angry"] = bool(state["angry"])
            steps.append(Step(state, series.random() if brain.needs_random else None))
    logs = [write_log(tmp_path / f"{i}.csv", states) for i, states in enumerate(episodes)]
    columns = npcsmith.predict(brain.tuned(variant), logs)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    assert decisions(brain, "library", steps) == nearly(
        r if len(r) > 1 else r.popitem()[1] for r in rows
    )


@every_kind
@pytest.mark.parametrize("twin", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_of_an_npc_goes_on_as_it_does(kind, twin):
    brain, rng = KINDS[kind](1), Random(1)
    states = [{**random_state(rng), "time": at} for at in range(60)]
    calls = [(state, *[rng.random()] * brain.needs_random) for state in states]
    npc = brain.npc()
    first = [npc.decide(*each) for each in calls[:30]]
    other, newborn = twin(npc), twin(brain).npc()
    assert [other.decide(*each) for each in calls] == [npc.decide(*each) for each in calls]
    assert [newborn.decide(*each) for each in calls[:30]] == first
