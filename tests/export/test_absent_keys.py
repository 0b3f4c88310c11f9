"""A misspelt key is an error, unless its input may be missing."""

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from support.lessons import write_columns
from support.runtimes import LUAS, decisions

KEYED = ["library", "python", *LUAS, "luau", "gdscript", "typescript"]
BRAIN = parse_brain("""format = 1
[inputs]
hp = { min = 0, max = 100 }
angry = { type = "bool" }
stance = { values = ["air"] }
pos_x = { of = "pos" }
range = { missing = 60 }
seen = { type = "bool", missing = false }
held = { values = ["", "knife"] }
goal_x = { of = "goal", missing = 7 }
[scores.action]
wait = "0.5"
hit = '''hp + angry + (stance == 'air') + pos_x == 4
    and range == 60 and not seen and held == '' and goal_x == 7'''
""")
STATE = {"hp": 1, "angry": True, "stance": "air", "pos": [1, 2]}


@pytest.mark.parametrize("runtime", KEYED)
def test_an_input_that_may_be_missing_can_be_left_out(runtime):
    assert decisions(BRAIN, runtime, [STATE, STATE | {"angry": False}]) == ["hit", "wait"]


def refusal(brain, runtime, state):
    try:
        return str(decisions(brain, runtime, [state]))  # Node's driver returns the message
    except Exception as error:
        return str(error).split("stack traceback")[0]


@pytest.mark.parametrize("runtime", KEYED)
@pytest.mark.parametrize("key", STATE)
def test_a_misspelt_key_is_named(runtime, key):
    state = {name.upper() if name == key else name: value for name, value in STATE.items()}
    assert key in refusal(BRAIN, runtime, state)


@pytest.mark.parametrize("runtime", KEYED)
def test_so_is_that_of_a_list_or_of_a_field(runtime):
    brain = parse_brain("""format = 1
[lists.allies]
health = { min = 0, max = 9 }
[picks.patient]
from = "allies"
score = "-allies.health"
""")
    assert decisions(brain, runtime, [{"allies": [{"health": 2}, {"health": 1}]}]) == [1]
    assert "allies" in refusal(brain, runtime, {"alies": []})
    assert "health" in refusal(brain, runtime, {"allies": [{"helth": 2}]})


def test_a_boolean_that_was_recorded_as_nil_may_be_nil_in_the_game(tmp_path):
    seen = ["true" if at % 7 < 3 else "" if at % 2 else "false" for at in range(300)]
    columns = {"seen": seen, "action": ["hit" if x == "true" else "wait" for x in seen]}
    brain = npcsmith.learn(write_columns(tmp_path / "log.csv", columns), action="action")
    assert decisions(brain, "lua51", [{"unread": 1}, {"seen": True}]) == ["wait", "hit"]


@pytest.mark.parametrize(
    ("entry", "fix"),
    [('type = "bool", missing = true', "missing = false"), ('values = ["a"], missing = 0', '""')],
)
def test_a_stand_in_that_cannot_be_is_refused(entry, fix):
    with pytest.raises(npcsmith.NpcsmithError, match=fix):
        parse_brain(f'format = 1\n[inputs]\nx = {{ {entry} }}\n[scores.action]\nwait = "0"')


@pytest.mark.parametrize("runtime", ["library", "python", "lua51", "typescript"])
def test_text_for_a_number_or_a_boolean_reads_as_its_value(runtime):
    brain = parse_brain(
        'format = 1\n[inputs]\nhp = { missing = 7 }\nseen = { type = "bool" }\n'
        '[amounts]\nsum = "hp + 100*seen"'
    )
    states = [{"hp": "3", "seen": "yes"}, {"hp": "none", "seen": "False"}]
    assert decisions(brain, runtime, states) == [103, 7]
