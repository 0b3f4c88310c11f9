"""Each loss's derivatives against finite differences, and its shortcuts against the long way."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from npcsmith.fit.amounts import Amounts, Travel
from npcsmith.fit.choices import Choices
from npcsmith.fit.picks import PASSES, Picks

ROWS, COLUMNS = 240, 4


def choices(rng, **habits):
    loss = Choices.of(3, rng.integers(0, 3, ROWS), rng.integers(-1, 3, ROWS), **habits)
    return replace(loss, sample_weight=rng.uniform(0.2, 3, ROWS))


def amounts(rng, travel=(-9, 9), **noise):
    travel = Travel(*travel)
    loss = Amounts.of(travel.given(rng.normal(size=ROWS) * 1.5), travel, is_fixed=False)
    return replace(loss, sample_weight=rng.uniform(0.2, 3, ROWS), **noise).for_its_use()


def picks(rng, **habits):
    rows = np.sort(rng.integers(0, ROWS // 3, ROWS))
    picked, was = np.zeros((2, ROWS), dtype=bool)
    for row, marks in product(np.unique(rows), (picked, was)):
        marks[rng.choice(np.flatnonzero(rows == row))] = rng.random() < 0.8
    loss = Picks.of(rows, picked, was, **habits)
    return replace(loss, sample_weight=rng.uniform(0.2, 3, ROWS)[rows])


STRICT = {
    "choices": lambda rng: choices(rng, slips=0.0),
    "amounts": lambda rng: amounts(rng, lapses=0.0),
    "amounts with ends": lambda rng: amounts(rng, (-1, 1), lapses=0.0),
    "amounts that sag": lambda rng: amounts(rng, (-1, 1, 0, False, (0.05, 0.1)), lapses=0.0),
    "amounts with a dead zone": lambda rng: amounts(rng, (-2, 2, 0.4), lapses=0.0),
    "amounts that snap": lambda rng: amounts(rng, (-2, 2, 0.4, True), lapses=0.0),
    "picks": lambda rng: picks(rng, slips=0.0),
    "picks of anyone": lambda rng: picks(rng, slips=0.0, must_pick=True),
}
NOISY = {
    "choices with slips": lambda rng: choices(rng, slips=0.2),
    "choices with holds": lambda rng: choices(rng, holds=0.7, most_holds=0.9),
    "choices with emphasis": lambda rng: choices(rng, slips=0.1, emphasis=(1, 4, 2)),
    "amounts with lapses": lambda rng: amounts(rng, wobble=0.7, lapses=0.1),
    "amounts with everything": lambda rng: amounts(rng, (-2, 2, 0.4), wobble=0.7, lapses=0.1),
    "picks with slips": lambda rng: picks(rng, slips=0.2),
    "picks with holds": lambda rng: picks(rng, holds=0.7, most_holds=0.9),
}
EVERY = STRICT | NOISY


class Case:
    """A loss as a function of the weights of a few random columns."""

    def __init__(self, name):
        rng = np.random.default_rng(0)
        self.loss = EVERY[name](rng)
        self.scores = rng.normal(size=(self.loss.outputs, ROWS))
        self.columns = rng.normal(size=(COLUMNS, ROWS))
        signs = np.array([[1.0, 0, 0], [-1, 0, 1], [1, 1, 0], [-1, 0, 0]])
        self.signs = signs[:, : self.loss.outputs]
        if isinstance(self.loss, Picks):
            # One in six is ruled out, and no weight changes who.
            self.scores[PASSES] += 1
            self.signs[:, PASSES] = 0
        self.value = self.loss.judge(self.scores)

    def at(self, weights):
        return self.loss.judge(self.scores + self.signs.T * weights @ self.columns)

    def derivatives(self, function, step=1e-5):
        nudges = step * np.eye(COLUMNS)
        return np.array([function(self.at(x)) - function(self.at(-x)) for x in nudges]) / (2 * step)

    def hessian(self):
        return -self.derivatives(lambda value: value.slopes(self.columns, self.signs))

    def curvatures(self, first=0):
        return self.value.curvatures(self.columns, self.signs, first)


@pytest.mark.parametrize("name", EVERY)
def test_the_slopes_are_the_negative_gradient(name):
    case = Case(name)
    gradient = case.derivatives(lambda value: value.total)
    assert case.value.slopes(case.columns, case.signs) == pytest.approx(-gradient, rel=1e-3)


@pytest.mark.parametrize("name", STRICT)
def test_without_noise_the_curvature_is_the_hessian(name):
    case = Case(name)
    assert case.curvatures() == pytest.approx(case.hessian(), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("name", NOISY)
def test_with_noise_the_curvature_is_positive_and_bounds_the_hessian(name):
    """A mixture is not convex, so its steps use the curvature of the bound that EM minimises."""
    case = Case(name)
    assert np.linalg.eigvalsh(case.curvatures()).min() > 0
    assert np.linalg.eigvalsh(case.curvatures() - case.hessian()).min() > -1e-3


@pytest.mark.parametrize("name", EVERY)
def test_the_curvatures_of_later_columns_are_rows_of_the_whole(name):
    case = Case(name)
    assert case.curvatures(first=2) == pytest.approx(case.curvatures()[2:])


def test_leaving_out_the_rows_in_no_doubt_keeps_the_curvature():
    case = Case("choices")
    case.scores[0, : ROWS // 2] += 16
    case.value = case.loss.judge(case.scores)
    assert case.curvatures() == pytest.approx(case.hessian(), abs=1e-3)


@pytest.mark.parametrize("name", [name for name in EVERY if "picks" in name])
def test_the_shortcut_gives_a_decisions_loss_if_one_candidate_changes(name):
    case = Case(name)
    quick = case.value.neglogps_if(case.signs[2], case.columns[2])
    for at, alone in enumerate(np.eye(ROWS)):
        changed = case.loss.judge(case.scores + np.outer(case.signs[2], alone * case.columns[2]))
        exact = changed.neglogps[case.loss.groups[at]]
        assert quick[at] == pytest.approx(exact, rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("name", [name for name in EVERY if "picks" not in name])
def test_the_shortcut_for_one_change_gives_each_rows_loss(name):
    case = Case(name)
    for at, weights in enumerate(np.eye(COLUMNS)):
        quick = case.value.neglogps_if(case.signs[at], case.columns[at])
        assert quick == pytest.approx(case.at(weights).neglogps)


@pytest.mark.parametrize("name", NOISY)
def test_fitting_the_noise_lowers_the_loss_and_leaves_nothing_stale(name):
    case = Case(name)
    case.curvatures()
    fitted = case.value.with_noise_fitted()
    afresh = replace(fitted.loss).judge(case.scores)
    assert fitted.total < case.value.total
    assert fitted.total == pytest.approx(afresh.total)
    assert fitted.neg_gradient == pytest.approx(afresh.neg_gradient)
    assert fitted.hessian_diag == pytest.approx(afresh.hessian_diag)
    assert fitted.hessian_outer == pytest.approx(afresh.hessian_outer)


@pytest.mark.parametrize("before", [-1, 0, 2])
def test_the_chances_of_all_actions_add_up_to_one(before):
    habits = {"slips": 0.1, "holds": 0.7, "emphasis": (1, 4, 2)}
    value = Choices.of(3, np.arange(3), before, **habits).judge(np.tile([[0.3], [-1], [2]], 3))
    assert np.exp(-value.neglogps).sum() == pytest.approx(1)


def test_a_player_who_always_picks_somebody_does_not_slip_to_nobody():
    loss = Picks.of(np.repeat(np.arange(3), 3), np.eye(3, dtype=bool).ravel(), must_pick=True)
    value = replace(loss, slips=0.2).judge(np.tile([[0.3, -1, 2], [0, 0, 0], [0, 0, 0]], 3))
    assert np.exp(-value.neglogps).sum() == pytest.approx(1)


def test_the_chances_of_all_candidates_and_of_nobody_add_up_to_one():
    loss = Picks.of(np.repeat(np.arange(4), 3), np.eye(4, 3, dtype=bool).ravel())
    value = loss.judge(np.tile([[0.3, -1, 2], [0, 0, 0], [0, 0, 0]], 4))
    assert np.exp(-value.neglogps).sum() == pytest.approx(1)
