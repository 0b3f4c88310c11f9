from random import Random

import numpy as np
import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from support.crowds import slot_log
from support.samples import write_log

HUNTER = """format = 1

[lists.prey]
gap = {{ min = 0, max = 30 }}
kind = {{ values = ["boar", "deer", "hare", "wolf", "yeti"] }}

[picks.quarry]
from = "prey"
score = "{tier} - prey.gap"
above = {above}  # not worth the walk

[tiers."prey.kind"]
boar = {boar}
deer = {deer}  # venison
hare = 5
wolf = {wolf}
yeti = 99
"""
MEANT = {"tier": "tier(prey.kind)", "above": 2, "boar": 12, "deer": 20, "wolf": -3}
WRONG = {"above": -10, "boar": 30, "deer": 1, "wolf": 10}


def hunter(**changes):
    return parse_brain(HUNTER.format(**MEANT | changes))


@pytest.fixture(scope="module")
def hunts(tmp_path_factory):
    rng, npc, kinds = Random(0), hunter().npc(), ["boar", "deer", "hare", "wolf"]
    states = []
    for _ in range(1500):
        prey = [{"gap": round(rng.uniform(0, 30), 2), "kind": rng.choice(kinds)} for _ in range(4)]
        picked = npc.decide({"prey": prey}) if rng.random() > 0.03 else rng.randrange(4)
        states.append({"prey": prey, "quarry": picked})
    return slot_log(tmp_path_factory.mktemp("hunts") / "log.csv", states, first=0)


@pytest.mark.parametrize("tier", ["tier(prey.kind)", "0.5*tier(prey.kind)"])
@pytest.mark.parametrize(
    "wrong",
    [
        WRONG,
        {"above": -10},
    ],
)
def test_a_tier_list_and_above_are_tuned_but_not_a_value_that_no_row_has(hunts, tier, wrong):
    tuned = npcsmith.refit(hunter(tier=tier, **wrong), hunts)
    assert npcsmith.check(tuned, hunts).accuracy > npcsmith.check(hunter(), hunts).accuracy - 0.01
    assert all(each in brain_text(tuned) for each in ("# venison", "the walk", "yeti = 99"))


@pytest.mark.parametrize("wrong", [{"above": -10}, {"deer": 1}])
def test_one_wrong_number_is_mended_without_shifting_the_others(hunts, wrong):
    assert brain_text(npcsmith.refit(hunter(**wrong), hunts)) == brain_text(hunter())


def test_a_pinned_tier_list_or_above_stays(hunts):
    def kept(pin, **changes):
        old = hunter(**WRONG, **changes)
        new = npcsmith.refit(old, hunts, pin=pin).crowd
        return new.tiers == old.crowd.tiers, new.picks["quarry"].above == WRONG["above"]

    assert kept("prey.kind") == kept((), tier="pin(tier(prey.kind))") == (True, False)
    assert kept("above") == (False, True)
    assert kept("quarry") == (True, True)


@pytest.mark.parametrize("controls", ["smoothing = 12", "rate = 0.1", "smoothing = 4\nrate = 0.1"])
@pytest.mark.parametrize("wobble", [0, 0.01])
def test_an_eased_amount_is_tuned_to_the_goals_behind_the_log(tmp_path, controls, wobble):
    def driver(formula):
        amounts = f'[amounts]\nsteer = "clamp({formula}, -1, 1)"\n[controls.steer]\n{controls}'
        return parse_brain(f"format = 1\n[inputs]\nbend = {{}}\ngust = {{}}\n{amounts}")

    rng, meant = np.random.default_rng(0), driver("0.4*bend - 0.2*gust")
    bends, gusts = (np.repeat(rng.normal(size=2000 // n), n) for n in (10, 4))
    npc = meant.npc()
    rows = [{"bend": bend, "gust": gust} for bend, gust in zip(bends, gusts, strict=True)]
    rows = [{**row, "steer": npc.decide(row) + rng.normal(0, wobble)} for row in rows]
    log = write_log(tmp_path / "log.csv", rows)
    tuned = npcsmith.refit(driver("0.1*bend + 0.5*gust"), log)
    assert npcsmith.check(tuned, log).accuracy > npcsmith.check(meant, log).accuracy - 0.005
