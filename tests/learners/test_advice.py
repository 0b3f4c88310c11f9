import pytest

from npcsmith.analysis.accuracy import score, with_baseline_from
from npcsmith.analysis.advice import shortcomings
from npcsmith.brain.file import parse_brain
from npcsmith.logs.log import Log

BRAIN = """
format = 1
name = "npc"
[inputs]
hp = { min = 0, max = 9 }
[scores.action]
walk = "0"
run = "hp - 1.5"
hide = "-9"
"""


@pytest.mark.parametrize("model", ["icn", "icn-classic", "dn"])
@pytest.mark.parametrize("options", [{}, {"balance": True}])
def test_losing_to_the_commonest_action_is_said_beside_an_unused_action(model, options):
    brain = parse_brain(BRAIN)
    log = Log.of({"hp": [1, 2, 3, 4, 5], "action": ["walk", "walk", "walk", "run", "hide"]})
    unused, losing = shortcomings(brain, log, score(brain, log), model, options)
    assert "never picks `hide`" in unused
    assert "commonest action: 40.0% against 60.0%" in losing


def test_the_baseline_has_no_hindsight():
    taught = Log.of({"action": ["run", "walk", "walk"]})
    held = Log.of({"hp": [1, 2, 3, 4], "action": ["run", "run", "run", "walk"]})
    assert with_baseline_from(taught, score(parse_brain(BRAIN), held)).baseline == 0.25
