"""The solvers and tuners on simulated players whose best numbers are known."""

from dataclasses import replace

import numpy as np
import pytest

from npcsmith.fit.amounts import Amounts, Travel
from npcsmith.fit.choices import Choices
from npcsmith.fit.descent import Descent, inverse
from npcsmith.fit.gauge import Gauge, wobble_of
from npcsmith.fit.loss import Loss, LossValue
from npcsmith.fit.objective import Fit
from npcsmith.fit.parameters import Parameters
from npcsmith.fit.picks import Picks
from npcsmith.fit.thresholds import best_cut, pattern_search, zoom
from npcsmith.fit.tuning import polish, tune
from npcsmith.fit.weights import solve
from npcsmith.formula.parser import parse
from npcsmith.formula.printing import formula_text

ROWS = 4000
WIDE = Travel(-50, 50)


class Squares(Loss):
    def judge(self, scores):
        return SquaresValue(self, scores)


class SquaresValue(LossValue):
    neg_gradient = property(lambda self: self.loss.targets - self.scores)
    neglogps = property(lambda self: self.neg_gradient[0] ** 2 / 2)
    hessian_diag = property(lambda self: np.ones_like(self.scores))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def squares(targets):
    return Squares(1, targets, np.ones(len(targets)))


def solved(loss, columns, start=0.0):
    """Every column adds to a pick's score or else the last, with next to no pull towards zero."""
    columns = np.array(columns, dtype=float)
    signs = np.tile(np.eye(loss.outputs)[0 if isinstance(loss, Picks) else -1], (len(columns), 1))
    offsets, start = np.zeros((loss.outputs, 1)), np.full(len(columns), start)
    return solve(loss, columns, signs, offsets, start, 1e-6, ridge=1e-6)


def drawn(rng, log_odds):
    return (rng.logistic(size=len(log_odds)) < log_odds).astype(np.intp)


def fit_of(loss, *formulas, **values):
    scores = {(at,): parse(text) for at, text in enumerate(formulas)}
    return Fit.start(Parameters(scores, {}, ()), values, loss)


def text_of(fit):
    return formula_text(fit.parameters.filled(fit.parameters.scores[-1], fit.numbers))


@pytest.mark.parametrize("start", [0.0, 60.0, -60.0])
def test_flags_get_the_log_odds_of_their_rows_from_any_start(start):
    chosen, flag = np.repeat([1, 0, 1, 0], [300, 100, 50, 450]), np.arange(900) < 400
    found = solved(Choices.of(2, chosen, slips=0.0), [flag, ~flag], start)
    assert found.weights == pytest.approx(np.log([3, 1 / 9]), abs=1e-3)


def test_an_amount_gets_the_weights_and_wobble_of_least_squares(rng):
    columns = rng.normal(size=(3, ROWS))
    logged = [2, -1, 0.5] @ columns + rng.normal(0, 0.3, ROWS)
    found = solved(Amounts.of(logged, WIDE, True).strict, columns)
    weights, (error,), *_ = np.linalg.lstsq(columns.T, logged)
    assert found.weights == pytest.approx(weights, abs=1e-4)
    assert found.loss_value.loss.wobble == pytest.approx(np.sqrt(error / ROWS), rel=1e-3)


def test_an_amount_is_found_past_its_ends_dead_zone_and_lapses(rng):
    """A row at rest or on an end costs nothing once its score is there, which biases a little."""
    x, travel = rng.normal(size=ROWS), Travel(-2, 2, 0.5)
    logged = travel.given(2 * x + rng.normal(0, 0.1, ROWS))
    logged = np.where(rng.random(ROWS) < 0.1, rng.uniform(-2, 2, ROWS), logged)
    found = solved(Amounts.of(logged, travel._replace(dead=0.2), False), [x])
    player = found.loss_value.loss
    assert found.weights == pytest.approx([2], rel=0.04)
    assert (player.travel.dead, player.wobble) == pytest.approx((0.5, 0.1), rel=0.12)
    assert player.lapses == pytest.approx(0.1, abs=0.03)


def test_wants_slips_and_holds_are_found_together(rng):
    rows, holds = 5 * ROWS, 0.6
    x, before = 2 * rng.normal(size=rows), rng.integers(0, 2, rows)
    decided = np.where(rng.random(rows) < 0.1, rng.integers(0, 2, rows), drawn(rng, 2 * x))
    chosen = np.where(rng.random(rows) < holds, before, decided)
    found = solved(Choices.of(2, chosen, before, holds=0.4, most_holds=0.9), [x])
    assert found.weights == pytest.approx([2], abs=0.2)
    assert found.loss_value.loss.slips == pytest.approx(0.1, abs=0.02)
    assert found.loss_value.loss.holds == pytest.approx(holds, abs=0.02)


def test_a_pick_gets_its_weights_and_slips(rng):
    x = 2 * rng.normal(size=(ROWS, 4))
    wanted = (np.pad(2 * x - 1, ((0, 0), (0, 1))) + rng.gumbel(size=(ROWS, 5))).argmax(axis=1)
    chosen = np.where(rng.random(ROWS) < 0.1, rng.integers(0, 5, ROWS), wanted)
    loss = Picks.of(np.repeat(np.arange(ROWS), 4), (chosen[:, None] == np.arange(4)).ravel())
    found = solved(loss, [x.ravel(), np.ones(x.size)])
    assert found.weights == pytest.approx([2, -1], abs=0.2)
    assert found.loss_value.loss.slips == pytest.approx(0.1, abs=0.02)


def test_a_rule_that_is_never_broken_gets_a_finite_weight(rng):
    x = rng.choice([-1.0, 1.0], (1, ROWS))
    loss = Choices.of(2, (x[0] > 0).astype(np.intp), slips=0.0)
    found = solve(loss, x, np.array([[0.0, 1]]), np.zeros((2, 1)), np.zeros(1), 1e-3)
    assert 5 < found.weights[0] < 20


@pytest.mark.parametrize("sharpness", [1.0, 2.5])
def test_the_descents_gradient_is_that_of_its_cost(rng, sharpness):
    x, y = rng.uniform(0, 10, (2, 300))
    loss = Choices.of(2, rng.integers(0, 2, 300), slips=0.1)
    start = fit_of(loss, "0.1*y + pin(0.1)*x", "2*logistic(x, 4, 1.5) - 0.5", x=x, y=y)
    descent = Descent(start, 1.0)
    free = [*range(len(start.numbers))]

    def fit_at(point):
        """The descent steps in sharpness times weight."""
        numbers = np.where(descent.is_weight, point[:-1] / point[-1], point[:-1])
        return replace(start.moved(dict(enumerate(numbers))), sharpness=point[-1])

    point = np.append(1.3 * start.numbers, sharpness)
    nudges = 1e-5 * np.eye(len(point))
    rises = [descent.cost(fit_at(point + x)) - descent.cost(fit_at(point - x)) for x in nudges]
    gradient = descent.slopes(fit_at(point), free, sharpen=True)[0]
    assert gradient == pytest.approx(np.array(rises) / 2e-5, rel=1e-4)


def test_the_descent_finds_a_curves_place_and_width(rng):
    x = rng.uniform(0, 100, ROWS)
    start = fit_of(squares(20 / (1 + np.exp((60 - x) / 8))), "10*logistic(x, 45, 15)", x=x)
    found = Descent(start, 1.0).settle(start, [0, 1, 2], 30)
    assert found.numbers == pytest.approx([20, 60, 8], rel=1e-3)


def test_a_curvature_in_unlike_units_is_inverted(rng):
    columns, units = rng.normal(size=(3, 50)), np.outer([1e-9, 1, 1e9], [1e-9, 1, 1e9])
    plain = columns @ columns.T
    assert inverse(plain * units) * units == pytest.approx(np.linalg.inv(plain))


@pytest.mark.parametrize("sign", ["<", "<=", ">", ">="])
@pytest.mark.parametrize("step", [1, 0.37])
def test_the_best_cut_is_as_good_as_trying_every_one(rng, sign, step):
    x = rng.integers(0, 40, 500) * step
    chosen = drawn(rng, 2.0 * ((x < 13 * step) == (sign[0] == "<")) - 1)
    start = fit_of(Choices.of(2, chosen), "pin(0)", f"2*(x {sign} 2) - 1", x=x)
    least = min(start.moved({1: cut}).neglogp for cut in (np.arange(41) - 0.5) * step)
    assert best_cut(start, 1).neglogp == pytest.approx(least)


def test_zooming_finds_a_number_inside_a_test(rng):
    hp, most = rng.uniform(1, 100, (2, ROWS))
    start = fit_of(squares(5.0 * (hp < 0.3 * most)), "5*(hp < 0.5*most)", hp=hp, most=most)
    assert zoom(start, 1, 0.25).numbers == pytest.approx([5, 0.3], abs=0.003)


@pytest.mark.parametrize("start", [0, 50, 1000])
@pytest.mark.parametrize(("best", "count"), [(0, 100), (37, 100), (99, 100), (1, 2), (3, 4)])
def test_a_pattern_search_finds_the_best_place_from_any_start(start, best, count):
    costs = pattern_search(lambda place: abs(place - best), start, count)
    assert min(costs, key=costs.get) == best
    assert len(costs) < 30


def test_polishing_gives_any_loss_thresholds_and_round_numbers(rng):
    x = rng.uniform(0, 10, 1000)
    start = fit_of(squares(3 * x + 5 * (x > 7)), "2.9137*x + 4.7711*(x > 6.6123)", x=x)
    assert text_of(polish(start)) == "3*x + 5*(x > 7)"


def test_tuning_finds_an_amounts_numbers_from_far_away(rng):
    x, y = rng.uniform(0, 100, (2, 1500))
    loss = squares(8 * np.clip((x - 20) / 30, 0, 1) - 5 * (y > 70))
    start = fit_of(loss, "1*rise(x, 80, 95) + 1*(y > 500)", x=x, y=y)
    tuned = tune(replace(start, loss=Amounts.of(loss.targets, WIDE, True)), keep_scale=False)
    assert text_of(tuned) == "8*rise(x, 20, 50) - 5*(y > 70)"


def test_tuning_finds_a_choices_thresholds_past_slips(rng):
    hp, distance = rng.integers(0, 100, (2, 1500)).astype(float)
    chosen = ((hp < 30) & (distance < 60)) ^ (rng.random(1500) < 0.05)
    loss, rule = Choices.of(2, chosen.astype(np.intp)), "2*(hp < 80)*(distance < 10) - 1"
    tuned = tune(fit_of(loss, "0", rule, hp=hp, distance=distance), keep_scale=True)
    assert [*tuned.numbers[1:3]] == [30, 60]
    assert (tuned.scores.argmax(axis=0) == ((hp < 30) & (distance < 60))).all()


def test_a_controls_ends_and_dead_zone_are_read_off_its_column(rng):
    logged = Travel(-1, 1, 0.25, snaps=True).given(rng.normal(size=ROWS))
    assert Gauge.of(logged).travel[:4] == pytest.approx((-1, 1, 0.25, True), abs=0.005)


def test_wobble_is_told_from_slow_movement(rng):
    logged = np.sin(np.arange(ROWS) / 50) + rng.normal(0, 0.1, ROWS)
    assert wobble_of(logged) == pytest.approx(0.1, rel=0.06)
