"""A reaction time, slips and wobble, against answers worked out by hand."""

from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pytest

import npcsmith
from npcsmith import NpcsmithError
from npcsmith.brain.file import parse_brain
from npcsmith.rewrite.weakening import with_weakness
from support.machines import guard
from support.moods import OGRE
from support.runtimes import Step, Turn, decisions
from support.samples import run, words, write_log

HEAD = "format = 1\n[inputs]\nx = { min = -1, max = 1 }\n"
SIDES = '[scores.side]\nleft = "-x"\nright = "x"\nrest = "0.5"\n'
ECHO = '[amounts]\necho = "x"\n'
TURRET = """format = 1
[lists.foe]
tag = {}
near = {}
[picks.target]
from = "foe"
score = "foe.near"
when = "foe.near > 0"
id = "foe.tag"
"""


def played(text, xs, **more):
    npc = parse_brain(text).npc()
    return [
        npc.decide({"x": x, **{n: each[at] for n, each in more.items()}}) for at, x in enumerate(xs)
    ]


def test_a_mode_and_its_action_come_late_together():
    states = [{"distance": 20 - 19 * (at == 2), "hurt": False} for at in range(16)]

    def story(text):
        npc = parse_brain(text).npc()
        return [(npc.decide(state), npc.current_mode()) for state in states]

    prompt = story(OGRE)
    assert ("slam", "slam") in prompt[:-3]
    assert story(OGRE + "[weakness]\nreaction = 3") == prompt[:1] * 3 + prompt[:-3]


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_a_reaction_by_the_clock_takes_as_long_at_any_frame_rate(rate):
    text = f'clock = "t"\n{HEAD}t = {{}}\n{ECHO}[weakness]\nreaction = 0.3'
    times = (np.arange(2 * rate) / rate).tolist()
    assert played(text, times, t=times) == pytest.approx([max(t - 0.3, 0) for t in times])


def test_a_reaction_follows_its_knob_at_once():
    brain = with_weakness(parse_brain(HEAD + ECHO))
    steps = [{"x": float(x)} for x in range(8)]
    steps[3:3], steps[7:7] = [Turn("reaction", 2.0)], [Turn("reaction", 0.0)]
    assert decisions(brain, "python", steps) == [0, 1, 2, 1, 2, 3, 6, 7]


def test_a_late_pick_is_found_again_in_a_list_that_has_changed():
    npc = parse_brain(TURRET + "[weakness]\nreaction = 1").npc()
    scenes = [{}, {7: 9, 8: 1}, {8: 9, 7: 1}, {9: 1, 7: 2}, {7: 0, 9: 1}, {}]
    found = [npc.decide({"foe": [{"tag": t, "near": n} for t, n in x.items()]}) for x in scenes]
    # Not seen yet; 7, who has moved; 8 is gone; 7 fails `when`; nobody is left.
    assert found == [None, None, 1, 1, 1, None]


def test_a_pick_that_a_control_relies_on_is_never_missing():
    text = TURRET + '[scores.gun]\nwait = 0\nfire = 1\n[controls.gun]\nwhen.fire = "target"\n'
    npc = parse_brain(text + "[weakness]\nreaction = 2\nslips = 0.5").npc()
    found = [npc.decide({"foe": [{"tag": 1, "near": at % 5}]}) for at in range(300)]
    assert {x["target"] for x in found if x["gun"] == "fire"} == {0}


def test_slips_take_their_share_of_the_time_and_last_for_a_reaction():
    found = played(HEAD + SIDES + "[weakness]\nreaction = 4\nslips = 0.3", [0] * 12_000)
    assert Counter(found) == pytest.approx({"rest": 9600, "left": 1200, "right": 1200}, abs=200)
    assert {len([*run]) % 4 for _, run in groupby(found)} == {0}


def test_weakness_breaks_no_rule_of_the_designer():
    rules = '[controls.side]\nmask = true\nwhen.right = "x > 0"\ncooldown.left = 50\n'
    brain = parse_brain(HEAD + SIDES + rules + "[weakness]\nreaction = 2\nslips = 0.5")
    masks = [["left", "right", "rest"], ["left", "rest"], ["right", "rest"]]
    steps = [Step({"x": at // 3 % 2}, None, {"side": masks[at % 7 % 3]}) for at in range(400)]
    found = list(zip(decisions(brain, "lua51", steps), steps, strict=True))
    assert {(x, step.state["x"]) for x, step in found} == {("right", 1), ("rest", 0), ("rest", 1)}
    assert all(x in step.allowed["side"] for x, step in found)


def test_wobble_drifts_within_its_size_and_the_clamp():
    text = HEAD + '[amounts]\nsteer = "clamp(x, -1, 1)"\n[weakness]\nreaction = 10\nwobble = 0.2'
    level = played(text, [0] * 3000)
    assert -0.2 <= min(level) < -0.19 and 0.19 < max(level) <= 0.2
    assert max(abs(a - b) for a, b in pairwise(level)) <= 0.04
    assert max(played(text, [0.9] * 300)) == 1


def test_an_angle_wobbles_round_the_circle():
    text = HEAD + '[amounts]\naim = "atan2_deg(x, -1)"\n[weakness]\nwobble = 10'
    found = np.array(played(text, [0] * 300))
    assert 170 <= np.abs(found).min() < np.abs(found).max() <= 180
    assert 100 < (found < 0).sum() < 200


def test_each_seed_gives_a_series_of_its_own_which_a_reset_does_not_repeat():
    brain = parse_brain(HEAD + ECHO + "[weakness]\nwobble = 1")

    def series(npc):
        npc.reset()
        return [npc.decide({"x": 0}) for _ in range(400)]

    npcs = [brain.npc() for _ in range(4)]
    for npc, seed in zip(npcs, (1, 1, 2, 3), strict=True):
        npc.set_seed(seed)
    first, twin, *others = map(series, npcs)
    assert first == twin
    assert np.abs(np.corrcoef([first, *others, series(npcs[0])]) - np.eye(4)).max() < 0.15


def test_added_knobs_change_nothing_until_they_are_turned_and_keep_what_was_written():
    text = (
        HEAD + "slips = {}  # a name in the way\n" + SIDES + ECHO + 'twice = "clamp(2*x, 0, 1)"\n'
    )
    weak, xs = with_weakness(parse_brain(text)), np.sin(np.arange(99)).tolist()
    ranges = {knob.name: knob.maximum for knob in weak.weakness.knobs}
    assert ranges == {"reaction": 30, "slips_knob": 0.5, "echo_wobble": 0.9, "twice_wobble": 0.5}
    assert played(weak.source.text, xs) == played(text, xs)
    assert played(weak.tuned(slips_knob=0.5).source.text, xs) != played(text, xs)
    assert with_weakness(weak).source.text == weak.source.text
    text += "[weakness]\nreaction = 2  # slow\nslips = 0.1\nwobble = 0.1\n"
    weak = with_weakness(parse_brain(text))
    assert played(weak.source.text, xs) == played(text, xs) and "# slow" in weak.source.text
    with pytest.raises(NpcsmithError, match="brain of formulas"):
        with_weakness(guard())


def test_a_formula_that_has_a_new_methods_name_keeps_it():
    brain = parse_brain(HEAD + SIDES.replace("rest", "set_seed") + "[weakness]\nslips = 0.1")
    code = npcsmith.export(brain, "lua")
    assert "function Brain.set_seed(" in code and "function Brain:set_seed_npc(" in code
    assert "def set_seed(self" in npcsmith.export(brain, "python")


def test_all_mistakes_are_told_with_their_lines():
    text = HEAD + ECHO + "[weakness]\nreaction = 0.3\nslips = 0.1\nwobble.eco = 1\nwoble = 1"
    with pytest.raises(NpcsmithError) as error:
        parse_brain(text)
    for said in (":7:", "not seconds", ":8:", "cannot slip", ":9:", "`echo`", ":10:", "`wobble`"):
        assert said in str(error.value)


def test_explain_says_why_the_game_got_something_else(tmp_path):
    (tmp_path / "b.toml").write_text(HEAD + SIDES + "[weakness]\nreaction = 2")
    log = write_log(tmp_path / "log.csv", [{"x": x, "side": "left"} for x in (-1, -1, 1, 1, 1)])
    said = words(run("explain", tmp_path / "b.toml", log, "--row", 4))
    assert "The game gets side left, not right: it acts on what it saw 2 ago." in said
    assert "reaction = 2" in words(run("show", tmp_path / "b.toml"))
