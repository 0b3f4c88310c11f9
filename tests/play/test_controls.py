"""What each control means, and what a designer is told about a wrong one."""

import math
from collections import Counter

import pytest

from npcsmith.brain.file import parse_brain
from npcsmith.errors import NpcsmithError
from support.runtimes import RESET, Step, decisions

START = """format = 1
[inputs]
a = {}
b = {}
c = {}
[scores.action]
a = "a"
b = "b"
c = "c"
[controls.action]
"""


def wanting(letters):
    """A state for each letter, in which that action scores 1, or 5 if it is a capital."""
    scores = [{x: 5 * (x.upper() == each) + (x == each) for x in "abc"} for each in letters]
    return [RESET if each == "|" else state for each, state in zip(letters, scores, strict=True)]


@pytest.mark.parametrize(
    ("controls", "wanted", "chosen"),
    [
        ('when.b = "b > 2"', "bBc", "aBc"),
        ("margin = 1", "baAb|b", "bbaab"),
        ("margin = 0.9", "bab", "bab"),
        ("hold = 3", "abbbccc|b", "aaabbbcb"),
        ("hold.b = 2", "abcc", "abbc"),
        ("hold = 2", "aaab", "aaab"),
        ('hold = 9\nwhen.a = "a"', "abc", "abb"),
        ("delay = 2", "abbbccccaaa|b", "aaabbbccccab"),
        ("delay = 2", "abbabbabcb", "aaaaaaaaab"),
        ("delay = 2\nhold = 4", "abbbbb", "aaaabb"),
        ("delay = 1\nmargin = 2", "abbBBb", "aaaabb"),
        ("delay = 9\nurgent.c = true", "abcab", "aaccc"),
        ('delay = 9\nwhen.a = "a"', "abc", "abb"),
        ("cooldown.b = 2", "bbbbb|b", "baabab"),
        ("cooldown.b = 1\nhold.b = 2", "bbbbb", "bbabb"),
        ("hold = 3\nmargin = 9\nurgent.c = true", "abcab", "aaccc"),
        ('hold = 9\nurgent.c = "c > 2"', "acC", "aac"),
        ("hold.a = 9\ncooldown.c = 2\nurgent.c = true", "acccc", "acaac"),
        ('when = { a = "a", b = "b", c = false }', "bc", "ba"),
        ('when = { a = "a", b = "b", c = false }\nfallback = "c"\nhold = 3', "acb", "acb"),
    ],
)
def test_meaning(controls, wanted, chosen):
    brain = parse_brain(START + controls)
    assert "".join(decisions(brain, "library", wanting(wanted))) == chosen.lower()


def test_the_game_masks_actions():
    npc = parse_brain(START + 'mask = true\nfallback = "c"').npc()
    state = {"a": 3, "b": 2, "c": 1}
    assert [npc.decide(state, allowed=each) for each in (None, {"c", "b"}, [])] == list("abc")


def test_weighted_odds_follow_the_scores_and_the_temperature():
    brain = parse_brain(START + 'select = "weighted"\ntemperature = 2')
    state = {"a": 0, "b": 2 * math.log(3), "c": 2 * math.log(6)}
    steps = [Step(state, (index + 0.5) / 200) for index in range(200)]
    assert Counter(decisions(brain, "library", steps)) == {"a": 20, "b": 60, "c": 120}


@pytest.mark.parametrize(
    ("controls", "mix"),
    [
        ("slips = 0.1", {"a": 180, "b": 10, "c": 10}),
        ("slips = 0.1\nwhen.b = false", {"a": 180, "c": 20}),
        ("slips = 1\nurgent.a = true", {"a": 200}),
        ('slips = 0.1\nselect = "weighted"', {"a": 144, "b": 28, "c": 28}),
    ],
)
def test_a_slip_must_pick_other_open_action(controls, mix):
    state = {"a": math.log(8), "b": 0, "c": 0}
    steps = [Step(state, (index + 0.5) / 200) for index in range(200)]
    assert Counter(decisions(parse_brain(START + controls), "library", steps)) == mix


@pytest.mark.parametrize(("controls", "chosen"), [("hold = 3", "aaabbb"), ("delay = 1", "aaabba")])
def test_a_slip_waits_for_a_hold_and_takes_a_delay_to_notice(controls, chosen):
    randoms = [0.9, 0.9, 0.9 * ("delay" in controls), 0, 0.9, 0.9]
    steps = [Step(*wanting("a"), random) for random in randoms]
    brain = parse_brain(START + f"slips = 0.1\n{controls}")
    assert "".join(decisions(brain, "library", steps)) == chosen


def test_a_delay_counts_in_the_clock_s_units():
    brain = parse_brain(
        'clock = "t"\n' + START.replace("[scores", "t = {}\n[scores") + "delay = 0.5"
    )
    times = [0, 1, 1.25, 1.375, 1.5, 9]
    steps = [{**state, "t": t} for state, t in zip(wanting("abbbbc"), times, strict=True)]
    assert "".join(decisions(brain, "library", steps)) == "aaaabb"


def test_one_random_number_serves_several_decisions_independently():
    coin = '[scores.{0}]\nheads = 0\ntails = 0\n[controls.{0}]\nselect = "weighted"\n'
    brain = parse_brain("format = 1\n" + "".join(map(coin.format, "xyz")))
    steps = [Step({}, index * 0.6180339887 % 1) for index in range(1600)]
    tosses = Counter(tuple(each.values()) for each in decisions(brain, "python", steps))
    assert len(tosses) == 8 and 150 < min(tosses.values()) <= max(tosses.values()) < 250


@pytest.mark.parametrize(
    ("controls", "arguments", "message"),
    [
        ('select = "weighted"', {"random": 7}, "a random number from 0 to 1"),
        ("hold = 2", {"allowed": {"a"}}, "needs mask = true"),
        ("mask = true", {"allowed": "a"}, "a set of actions"),
    ],
)
def test_a_wrong_call_is_explained(controls, arguments, message):
    with pytest.raises(NpcsmithError, match=message):
        parse_brain(START + controls).npc().decide({"a": 0, "b": 0, "c": 0}, **arguments)


@pytest.mark.parametrize(
    ("line", "pointed_at", "message"),
    [
        ("margn = 1", "margn", "Did you mean `margin`?"),
        ("margin = -1", "margin", "0 or more"),
        ('margin = "a"', "margin", "plain number"),
        ("hold = 0.5", "hold", "not seconds"),
        ("delay = 0.2", "delay", "not seconds"),
        ("slips = 5", "slips", "write 0.05"),
        ("hold = true", "hold", "whole number"),
        ("cooldown.b = -2", "cooldown.b", "whole number"),
        ("cooldown = 5", "cooldown", "as in cooldown.a = "),
        ('when.bb = "a"', "when.bb", "Did you mean `b`?"),
        ('when.b = "a > cc"', "cc", "Did you mean `c`?"),
        ('urgent = ["b"]', "urgent", "as in urgent.a = "),
        ('select = "weigthed"', "select", "Did you mean `weighted`?"),
        ("temperature = 2", "temperature", 'Add select = "weighted"'),
        ("temperature = 0", "temperature", "above 0"),
        ('fallback = "d"', "fallback", "not an action"),
        ('mask = ["a"]', "mask", "true or false"),
        ("[controls.acton]", "controls.acton", "Did you mean `action`?"),
        ("[controls.hold]", "controls.hold", "as in [controls.action]"),
    ],
)
def test_a_mistake_is_pointed_at(line, pointed_at, message):
    with pytest.raises(NpcsmithError) as caught:
        parse_brain(START + line)
    said, quoted, carets = str(caught.value).splitlines()
    assert said.startswith("brain.toml:11: ") and message in said
    assert quoted[carets.index("^") : len(carets)] == pointed_at


@pytest.mark.parametrize("line", ["urgent.a = true", 'fallback = "b"'])
def test_a_control_that_does_nothing_gets_a_warning(line):
    assert len(parse_brain(START + line).cautions()) == 1
    assert not parse_brain(f"{START}{line}\nhold = 2\nmask = true").cautions()
