import numpy as np

from npcsmith.brain.inputs import Input
from npcsmith.formula.evaluation import evaluate
from npcsmith.formula.parser import parse
from npcsmith.learners.choices.lone_line import levelled
from npcsmith.learners.training import TrainingSet
from npcsmith.logs.log import Log

LESSON = TrainingSet(
    name="npc",
    log=Log.of({"gap": np.linspace(-300, 300, 400), "afraid": np.arange(400) % 2 == 0}),
    actions=(),
    inputs={"gap": Input("gap"), "afraid": Input("afraid", "bool")},
    offered=("gap", "afraid"),
)


def test_a_line_does_not_overtake_a_test_beyond_the_log():
    scores = {"chase": parse("0"), "wait": parse("3*abs(gap) - 210 - 700*(not afraid)")}
    far = {"gap": np.array([900.0, 900.0, 10.0]), "afraid": np.array([0.0, 1.0, 1.0])}
    waits = evaluate(levelled(scores, LESSON, {})["wait"], far, 3) > 0
    assert waits.tolist() == [False, True, False]


def test_a_curve_that_levels_off_is_no_second_line():
    scores = {"chase": parse("logistic(hp, 5, 2)"), "wait": parse("gap - 700*(not afraid)")}
    far = {"gap": np.array([900.0]), "afraid": np.array([0.0])}
    assert evaluate(levelled(scores, LESSON, {"hp": parse("gap/9")})["wait"], far, 1) < 0


def test_a_line_that_does_no_harm_stays_as_it_is():
    scores = {"left": parse("-gap"), "right": parse("gap + 5*afraid")}
    assert levelled(scores, LESSON, {}) == scores
