import json
from random import Random

import pytest

from npcsmith import NpcsmithError
from npcsmith.brain.file import parse_brain
from npcsmith.rewrite.knobs import promote
from npcsmith.rewrite.written_numbers import spelt_out, written_numbers
from support.brains import WITHOUT_KNOBS
from support.controls import random_steps
from support.knobs import GUARD, knobbed
from support.moods import OGRE
from support.runtimes import decisions

STRIKE = ("scores", "action", "strike"), (14, 15)
REACH = "reach = { value = 4, min = 1, max = 9 }"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_number_and_one_new_line_change(line_end):
    expected = GUARD.replace("< 4", "< reach").replace("max = 6 }\n", f"max = 6 }}\n{REACH}\n")
    text = promote(parse_brain(GUARD.replace("\n", line_end)), *STRIKE, "reach", 1, 9)
    assert text == expected.replace("\n", line_end)


def test_the_first_knob_gets_a_section_and_a_range_around_its_value():
    text = promote(parse_brain(OGRE), ("modes", "wind_up", "go", 0, "after"), None, "wind up")
    assert '[params]\n"wind up" = { value = 6, min = 0, max = 12 }\n\n[modes.roam]' in text
    assert all(line in text for line in OGRE.splitlines() if "after = 6" not in line)


@pytest.mark.parametrize(
    "params",
    [
        "params = {}",
        "params = { a = { value = 0, min = 0, max = 1 } }",
        "params.a = { value = 0, min = 0, max = 1 }",
        "[params.a]\nvalue = 0\nmin = 0\nmax = 1",
    ],
)
def test_knobs_may_be_written_in_any_form(params):
    text = f"format = 1\n{params}\n[scores.action]\nwait = '0'\ngo = 3"
    brain = parse_brain(promote(parse_brain(text), ("scores", "action", "go"), None, "b"))
    assert brain.scores["action"]["go"] == brain.params["b"]
    assert brain.params["b"].value == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*STRIKE, "nerve"), "already"),
        ((*STRIKE, "hp"), "an input already"),
        ((*STRIKE, ""), "a name"),
        ((*STRIKE, "reach", 5, 9), "outside the range"),
        ((STRIKE[0], (3, 11), "reach"), "no number"),
        ((("controls", "action", "margin"), None, "reach"), "no number"),
    ],
)
def test_what_will_not_do_is_refused(arguments, message):
    with pytest.raises(NpcsmithError, match=message):
        promote(parse_brain(GUARD), *arguments)


@pytest.mark.parametrize("kind", WITHOUT_KNOBS)
@pytest.mark.parametrize("seed", range(4))
def test_promoting_changes_no_decision(kind, seed):
    brain = WITHOUT_KNOBS[kind](seed)
    steps, after = random_steps(Random(seed), brain, 100), knobbed(brain, Random(seed))
    assert decisions(after, "library", steps) == decisions(brain, "library", steps)
    assert after.size == brain.size


@pytest.mark.parametrize(
    "formula", ["x - 3*x", "-x", "-pin(3*x)", "x - -3", "x - # why\n 3", "clamp(-x - 2, -9, 9)"]
)
def test_a_knob_has_the_sign_that_its_number_was_shown_with(formula):
    key = ("amounts", "y")
    brain = parse_brain(f"format = 1\n[inputs]\nx = {{}}\n[amounts]\ny = {json.dumps(formula)}\n")
    for index in range(len(written_numbers(formula))):
        source, shown = spelt_out(brain.source, key, index)
        text = promote(parse_brain(source.text), key, shown.span, "k", sign=shown.sign)
        assert parse_brain(text).params["k"].value == shown.value
        assert parse_brain(text).npc().decide({"x": 2}) == brain.npc().decide({"x": 2})
