"""A game's use of the Python exports and recorders."""

from contextlib import closing, suppress
from math import isclose

import awkward
import duelist
import forager
import guard
import pilot
import puppet
import sentry
from forager_recorder import Recorder as ForagerRecorder
from recorder import Recorder


def refuses(npc, text):
    before = npc.save()
    with suppress(ValueError):
        npc.restore(text)
        return False
    return npc.save() == before


def scores():
    state = {"distance": 100, "opp_attacking": False, "stamina": 4}
    npc = duelist.Brain()
    assert npc.decide(state, 0.5) == "punch"
    assert isclose(npc.scores["punch"], 2)
    assert isclose(duelist.punch(duelist.State(state)), 2)
    npc.reset()
    assert npc.decide(state, 0.5, allowed={"walk"}) == "walk"
    assert npc.decide(state, random=0.5, allowed=[]) == "idle"

    del state["stamina"]
    npc.decide(state, 0.5)
    assert isclose(npc.scores["taunt"], 5 / 8)
    with suppress(KeyError):
        npc.decide({"opp_attacking": False}, 0.5)
        raise AssertionError("an input without `missing` may not be left out")

    state = {"hp": 90, "noise": 0, "alarm": True, "weapon": "rifle", "enemy_distance": 9}
    assert sentry.Brain().decide(state) == "attack"
    assert isclose(sentry.attack(sentry.State(state, sentry.Memory())), 2.25)

    npc = pilot.Brain()
    chosen = npc.decide({"altitude": 9, "tilt": 0.8}, 0.5, allowed={"fire": {"1"}})
    assert chosen == {"move": "left", "fire": "1", "boost": "True"}
    assert isclose(npc.scores["move"]["right"], -0.8)
    assert all(map(callable, [pilot.move_left, pilot.fire_off, pilot.boost_on]))

    state = dict.fromkeys(["p1.hp", "体力", "end", "self", "myHp", "my_hp", "2nd gear"], 0)
    s = awkward.State(state)
    assert isclose(awkward.action_2nd_gear(s), 0.2)
    assert isclose(awkward.say_hi(s), 0.8)
    assert isclose(awkward.go_left_2(s), -0.3)
    assert awkward.return_action(s) == 0


def tables():
    calm = {"sees": "nobody", "alarm": False, "hp": 50}
    npc, other = guard.Brain(), guard.Brain()
    assert npc.decide(calm) == "patrol"
    npc.reset()
    npc.teach(calm, "chase")
    saved = npc.save()
    assert saved.split()[:2] == ["npcsmith-lessons", "1"]
    other.restore(saved)
    assert other.decide(calm) == "chase"

    doll, still = puppet.Brain(), {"order": "sit", "x": 4, "since": 0}
    doll.teach(still, {"body": "any", "tail": "0"})
    doll.reset()
    assert doll.decide(still) == {"body": "any", "tail": "0"}
    newer = saved.replace("lessons 1", "lessons 999")
    assert all(refuses(npc, text) for text in ["", saved[:-5], newer, doll.save()])


def networks():
    state = {"x": 3, "hunger": 0.5, "food": False, "ground": "grass"}
    npc, near, other = forager.Brain(), forager.Brain(), forager.Brain()
    first, blank = npc.decide(state), npc.save()
    npc.learn(float("nan"))
    assert npc.save() == blank
    for _ in range(20):
        npc.reset()
        npc.learn(-2 if npc.decide(state) == first else 0)
        near.learn_from(npc, 1.0)
        other.learn_from(npc, distance=1000)
    assert other.save() == blank
    saved = npc.save()
    assert saved.split()[:2] == ["npcsmith-network", "1"]
    other.restore(saved)
    assert first not in (near.decide(state), other.decide(state))
    newer = saved.replace("network 1", "network 999")
    assert all(refuses(npc, text) for text in ["", saved[:-5], newer, guard.Brain().save()])


def recorders():
    for _ in range(2):
        with closing(Recorder("played")) as recorder:
            recorder.observe({"hp": 1.5, "on_ground": True, "stance": "low, wide"})
            recorder.act("jump", 0.25)
            recorder.new_episode()
            recorder.observe({"hp": 2, "on_ground": False, "stance": "air"})
            recorder.act("wait", -1)
    recorder = ForagerRecorder("foraged")
    recorder.observe({"x": 3, "hunger": 0.5, "food": True, "ground": "mud"})
    recorder.act("eat", 1)
    recorder.close()


scores()
tables()
networks()
recorders()
