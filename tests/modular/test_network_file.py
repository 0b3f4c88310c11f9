"""Hand-written networks: their file, their figures, their picture and `plan`."""

from dataclasses import replace

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.learners.modular.planning import plan
from npcsmith.logs.log import Log
from npcsmith.report.network import pictures
from support.samples import run, write_log

CORRIDOR = """
format = 1
[log]
episode = "episode"
reward = "reward"
[inputs]
x = { min = 0, max = 9 }
door = { values = ["shut", "open"] }
[features]
on_now = "0.1*x - 0.2*(door == 'shut')"
[scores.action]
on = "on_now - 0.05"
back = "0"
knock = "0.1*(door == 'shut')"
[network]
full_reward = 10
mean_reward = 1
whole = ["x"]
[network.feedback]
on = ["on_now", "-0.05"]
[network.after]
on.x = "x + (door == 'open')"
back.x = "x - 1"
knock.door = { shut = "0", open = "1" }
[network.before]
on.x = "x - 1"
back.x = "x + 1"
knock.door = { shut = "1", open = "0" }
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "corridor.toml").write_text(CORRIDOR)
    return tmp_path / "corridor.toml"


def walk(tmp_path, stride=1):
    rows = [
        {"episode": 1, "x": x * stride, "door": "open", "action": "on", "reward": 0}
        for x in range(4)
    ]
    return write_log(tmp_path / "log.csv", rows)


def test_writing_then_reading_changes_nothing():
    brain = parse_brain(CORRIDOR)
    assert parse_brain(brain_text(replace(brain))) == brain


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mean_reward", "curiousity", "Did you mean `curiosity`?"),
        ("mean_reward = 1", "curiosity = -1", "`curiosity` must be 0 or more"),
        ("mean_reward = 1", "look_ahead = 1.5", "must be a whole number"),
        ("mean_reward = 1", "look_ahead = 99", "must be from 0 to 20"),
        ("full_reward = 10", "full_reward = 0", "must be above 0"),
        ("mean_reward = 1", 'senses = ["door"]', "`door` is not a number"),
        ('"-0.05"]', '"on_nw"]', "Did you mean `on_now`?"),
        ('["on_now", "-0.05"]', '"on_now"', "must be a list"),
        ('back = "0"', "", "`back` has no score"),
        ('back.x = "x - 1"', 'back.y = "x - 1"', "`y` means nothing here"),
        ('{ shut = "0", open = "1" }', "{}", "a formula for each of its values"),
        ("[network]", '[scores.mood]\ncalm = "0"\n[network]', "Write action.on."),
        ("[network]", '[amounts]\nsteer = "0"\n[network]', "`amounts` means nothing here"),
        ("[network]", '[memory]\nlast = "x"\n[network]', "cannot imagine what it will remember"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message):
    with pytest.raises(npcsmith.NpcsmithError, match=r"brain\.toml\W+(line )?\d+") as error:
        parse_brain(CORRIDOR.replace(old, new))
    assert message in str(error.value)


def test_look_ahead_needs_something_to_imagine_with():
    text = CORRIDOR.partition("[network.after]")[0].replace("mean_reward", "look_ahead")
    with pytest.raises(npcsmith.NpcsmithError, match="--look-ahead"):
        parse_brain(text)


def test_the_reward_error_adds_up_this_step_and_earlier_ones(tmp_path):
    rows = [
        (1, 2, "on", 2),
        (1, 3, "back", -0.5),
        (1, 2, "on", 4),
        (2, 5, "back", 0),
        (2, 5, "on", ""),
    ]
    names = "episode", "x", "action", "reward"
    log = write_log(
        tmp_path / "log.csv", [dict(zip(names, row, strict=True), door="open") for row in rows]
    )
    figures = {each.key: each.value for each in npcsmith.check(parse_brain(CORRIDOR), log).figures}
    assert figures == pytest.approx({"reward_error": 2 / 4, "mean_reward_error": 6.5 / 4})


def test_unfolding_writes_the_parts_out_and_keeps_the_scores():
    brain, log = parse_brain(CORRIDOR), Log.of({"x": [0, 4], "door": ["shut", "open"]})
    assert "on_now" not in brain.readable().reads()
    before, after = (each.ratings(each.values(log), 2) for each in (brain, brain.readable()))
    assert after["action"] == pytest.approx(before["action"])


def test_the_picture_follows_the_formulas_and_keeps_names_as_text():
    brain = parse_brain(CORRIDOR.replace("shut", "<b>").replace("{ <b>", '{ "<b>"'))
    [(_, picture)] = pictures(brain)
    lines = {line.partition("<title>")[2].partition("<")[0]: line for line in picture.split("\n")}
    assert "#0072b2" in lines["x to on_now: 0.1"]
    assert "#d5400a" in lines["door == &#39;&lt;b&gt;&#39; to on_now: -0.2"]


def test_a_plan_imagines_the_next_steps():
    steps = plan(parse_brain(CORRIDOR), {"x": 1, "door": "shut"}, steps=3)
    assert [(each.state["x"], each.action) for each in steps] == [
        (1, "knock"),
        (1, "on"),
        (2, "on"),
        (3, "on"),
    ]
    assert [each.rating for each in steps] == pytest.approx([0.1, 0.05, 0.15, 0.25])


@pytest.mark.parametrize(
    ("goal", "actions"),
    [
        ({"x": 4, "door": "open"}, ["knock", "on", "on", None]),
        ({"x": 0}, ["back", "back", None]),
        ({"x": 2}, [None]),
        ({"x": 9, "door": "open"}, []),
    ],
)
def test_a_plan_works_back_from_a_goal(goal, actions):
    steps = plan(parse_brain(CORRIDOR), {"x": 2, "door": "shut"}, goal)
    assert [each.action for each in steps] == actions


def test_the_command_says_how_far_ahead_it_beats_no_change(path, tmp_path):
    assert "for all the 3 steps" in run("plan", path, "--row", 1, walk(tmp_path)).output
    assert "for 0 of the 3 steps" in run("plan", path, walk(tmp_path, stride=0)).output
    assert "Steps to the goal: 2" in run("plan", path, "x=2", "door=open", "--goal", "x=4").output


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("x=1", 2, "`door`"),
        ("x=1 door=open --goal x=9", 1, "No way to the goal"),
        ("x=1 door=open --goal y=2", 2, "no input `y`"),
        ("x=1 door=open --goal x", 2, "NAME=VALUE"),
        ("x=1 door=open --goal on_now=1", 2, "not an input"),
        ("x=1 door=open on_now=1", 2, "not an input"),
        ("x=1 door=open --steps 1000", 2, "from 1 to 50"),
        ("x=1 --row 2", 2, "--row needs a log"),
    ],
)
def test_a_bad_plan_call_gets_a_clear_error(path, arguments, status, message):
    assert message in run("plan", path, *arguments.split(), status=status).output


def test_rows_with_an_unknown_action_are_left_out_with_a_warning(path, tmp_path):
    log = walk(tmp_path)
    log.write_text(log.read_text().replace(",on,", ",skip,", 1))
    result = run("plan", path, log)
    assert "their action: 1" in result.stderr
    assert "for all the 2 steps" in result.stdout
