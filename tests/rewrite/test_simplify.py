import random

import numpy as np
import pytest

import npcsmith
from npcsmith.analysis.made_up_states import MadeUpStates
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.scores.model import ScoreBrain
from npcsmith.rewrite.simplify import simplify
from support.samples import INPUTS, random_formula, run

UNTIDY = '''
[scores.action]
idle  = "1.50*hp"   # short already
punch = "hp + 2*hp - distance + distance" # brave
block = """
    pin( 2.0*attacked )  # by design
    + hp*1 + hp"""
'''
TIDY = '''
[scores.action]
idle  = "1.50*hp"   # short already
punch = "3*hp" # brave
block = """
    # by design
    pin( 2.0*attacked ) + 2*hp"""
'''


def test_only_untidy_formulas_change_and_comments_and_pins_survive(brain_file):
    path = brain_file(UNTIDY)
    before = path.read_text()
    printed = run("simplify", path).stdout
    assert "before  hp + 2*hp - distance + distance\n    after   3*hp\n" in printed
    assert path.read_text() == brain_file(TIDY, "tidy.toml").read_text()
    assert path.with_name("brain.toml.1.bak").read_text() == before
    assert "is unchanged" in run("simplify", path).stdout


def test_the_stated_ranges_are_not_relied_on(brain_file):
    path = brain_file('[scores.action]\nidle = "abs(hp) + min(hp, 500)"')
    assert simplify(npcsmith.load(path)).scores == npcsmith.load(path).scores


def test_writing_simplifying_and_reading_a_brain_changes_no_score():
    rng = random.Random(5)
    scores = {"action": {f"a{at}": random_formula(rng) for at in range(120)}}
    brain = ScoreBrain(name="random", inputs=INPUTS, scores=scores)
    tidy = parse_brain(brain_text(simplify(brain)))
    states = MadeUpStates(brain).states(300, awkward=True)
    before, after = (each.rate("action", states, 300) for each in (brain, tidy))
    assert tidy.size < brain.size
    assert np.allclose(before, after, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize(
    "reader",
    [
        'go = "tenth <= 0.3"',
        'go = "later <= 0.3"',
        'go = 1\n[controls.action]\nwhen.go = "tenth <= 0.3"',
    ],
)
def test_a_feature_that_a_test_reads_keeps_its_last_digit(reader):
    brain = parse_brain(
        "format = 1\n[inputs]\nhp = { min = 0, max = 9 }\n"
        '[features]\ntenth = "hp*10/100"\nlater = "tenth"\n'
        f"[scores.action]\nidle = 0.5\n{reader}\n"
    )
    assert simplify(brain).npc().decide({"hp": 3}) == "go"


def test_saves_outlive_simplifying_a_network():
    brain = parse_brain(
        "format = 1\n[inputs]\nx = { min = 0, max = 9 }\n"
        '[features]\nlevel = "x + x"\n[scores.action]\nidle = 0\ngo = "level + level"\n'
        '[network]\nsenses = ["level"]\n'
    )
    tidy = simplify(brain)
    tidy.npc().restore(brain.npc().save())
    assert tidy.size == brain.size - 1
