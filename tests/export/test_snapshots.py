"""Snapshots across languages and versions. test_random_brains.py resumes them within each."""

import math

import pytest

import npcsmith
from npcsmith import NpcsmithError
from npcsmith.brain.file import parse_brain
from support.moods import OGRE
from support.places import ROOT
from support.runtimes import RUNTIMES, results

SLOW = OGRE + "[params]\nslow = { value = 2, min = 0, max = 4 }\n"
SLOW += '[weakness]\nreaction = "slow"\nslips = 0.2\n'
STATES = [{"distance": float(at % 11), "hurt": at % 13 == 0} for at in range(40)]


def halfway(text):
    npc = parse_brain(text).npc()
    npc.params.slow = 3
    for state in STATES[:15]:
        npc.decide(state)
    return npc


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_every_language_resumes_the_same_numbers_and_refuses_any_others(runtime):
    npc = halfway(SLOW)
    saved, stranger = npc.snapshot(), halfway('name = "troll"\n' + SLOW).snapshot()
    wrong = [stranger, [2.0, *saved[1:]], [*stranger[:-1], math.nan], [*saved[:-1], math.inf]]
    wrong += [saved[:-1], []] * (runtime != "cpp")
    script = [(0, "resume", each) for each in (saved, *wrong)]
    script += [(0, "snapshot"), *((0, "decide", each) for each in STATES[15:])]
    found = results(parse_brain(SLOW), runtime, script, teachable=False)
    refusals, again, actions = found[: len(wrong)], found[len(wrong)], found[len(wrong) + 1 :]
    assert all("another brain" in each or each == "refused" for each in refusals)
    assert [*map(float, again.split())] == saved
    assert actions == [*map(npc.decide, STATES[15:])]


def test_a_snapshot_outlives_new_numbers_but_not_a_new_mode():
    saved = halfway(SLOW).snapshot()
    patched = parse_brain(SLOW.replace("distance < 4", "distance < 5")).npc()
    patched.resume(saved)
    assert patched.snapshot() == saved
    with pytest.raises(NpcsmithError, match="another brain"):
        parse_brain(SLOW + '[modes.sleep]\naction = "walk"').npc().resume(saved)
    with pytest.raises(NpcsmithError, match="list of numbers"):
        patched.resume(str(saved))


def test_feedback_after_a_rollback_is_not_credited_to_the_steps_that_were_undone():
    brain = npcsmith.load(ROOT / "generated" / "rabbit" / "rabbit.toml")
    state = {name: next(iter(each.values), 1.0) for name, each in brain.inputs.items()}
    npc, twin = brain.npc(), brain.npc()
    start = npc.snapshot()
    npc.decide(state)
    npc.resume(start)
    for each in (npc, twin):
        each.decide(state)
        each.learn(1.0)
    assert npc.save() == twin.save() != brain.npc().save()
    # What learns in the game and what does not share their snapshots.
    assert results(brain, "python", [(0, "resume", npc.snapshot())], teachable=False) == []


def test_no_finite_numbers_lead_outside_an_array():
    saved = halfway(SLOW).snapshot()
    script = []
    for number in (-1e200, -1.5, 77.5, 1e200):
        script += [(0, "resume", saved[:2] + [number] * len(saved[2:])), (0, "decide", STATES[0])]
    brain = parse_brain(SLOW)
    assert results(brain, "cpp -D_GLIBCXX_ASSERTIONS", script, False) == results(
        brain, "library", script
    )
