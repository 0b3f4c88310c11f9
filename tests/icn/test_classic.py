import numpy as np
import pytest

from npcsmith.analysis.accuracy import score
from npcsmith.formula.evaluation import evaluate
from npcsmith.learners.classic import learner as classic
from npcsmith.learners.classic.learner import ActionNetwork, RankLoss, network_formula
from npcsmith.learners.classic.units import transformation_layer
from support.lessons import lesson_of


@pytest.fixture
def lesson():
    rng = np.random.default_rng(0)
    gap, stance = np.resize(np.arange(101), 800), rng.choice(["air", "stand", "crouch"], 800)
    action = np.select([stance == "air", gap < 40], ["block", "punch"], "walk")
    return lesson_of(
        {"gap": gap, "angry": rng.random(800) < 0.5, "stance": stance, "action": action}
    )


def outputs(lesson):
    units = transformation_layer(lesson).units
    return np.array([evaluate(unit, lesson.values, 800) for unit in units], dtype=np.float32)


def test_the_units_are_the_papers(lesson):
    x, found = lesson.values["gap"] / 100, outputs(lesson)
    curves = [x, np.exp(x) / 2, np.log1p(x), 1 / (1 + np.exp(0.5 - x))]
    assert len(found) == 8 + 2 + 2 * 3
    assert found[:8:2] == pytest.approx(np.array(curves), abs=1e-6)
    assert (found[8] == lesson.values["angry"] - 0.5).all()
    assert (found[1::2] == -found[::2]).all()


def test_the_loss_counts_actions_that_score_at_least_as_high(lesson):
    team = (
        ActionNetwork(frozenset({0, 8}), "mean", 2.0),
        ActionNetwork(frozenset({3, 10, 13}), "max", 0.5),
        ActionNetwork(frozenset({3, 10, 13}), "max", 0.5),
    )
    layer, logged = transformation_layer(lesson), lesson.log.column("action").values
    scores = np.array([evaluate(network_formula(n, layer), lesson.values, 800) for n in team])
    outranked = (scores >= scores[logged, np.arange(800)] - 1e-9).sum() - 800
    assert RankLoss(outputs(lesson), logged, 3).of(team) == pytest.approx(outranked + 8 / 48)


def test_it_learns_a_rule_from_numbers_and_text(lesson):
    assert score(classic.learn(lesson).brain, lesson.log).accuracy > 0.9
