"""Newton steps on the weights of a sum of fixed columns."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Reals
from .calibration import LARGE_WEIGHT, RIDGE
from .loss import Loss, LossValue

_MAX_STEPS = 25


class Solution(NamedTuple):
    """Fitted weights. `cost` is the loss with the pull towards zero, `curvature` its Hessian."""

    weights: Floats
    loss_value: LossValue
    cost: float
    curvature: Floats


def pull_cost(weights: Floats, ridge: float = RIDGE) -> float:
    return float(np.log1p((weights / LARGE_WEIGHT) ** 2).sum()) * ridge * LARGE_WEIGHT**2 / 2


def solve(
    loss: Loss,
    columns: Reals,
    signs: Reals,
    offsets: Reals,
    start: Floats,
    tolerance: float,
    ridge: float = RIDGE,
) -> Solution:
    """Find the weights that minimise the loss and the pull towards zero.

    Columns of about size 1 add to the scores by their `signs`, on top of `offsets`.
    """

    def measure(weights: Floats) -> tuple[float, Floats, LossValue]:
        loss_value = loss.judge((signs.T * weights).astype(columns.dtype) @ columns + offsets)
        return loss_value.total + pull_cost(weights, ridge), weights, loss_value

    cost, weights, loss_value = measure(start)
    # Scores that are sure and wrong have no curvature to steer by.
    while (
        np.abs(weights).max() > 4 * LARGE_WEIGHT and (softer := measure(weights / 3))[0] < cost - 1
    ):
        cost, weights, loss_value = softer
    moved = np.inf
    for _ in range(_MAX_STEPS):
        before, loss_value = cost, loss_value.with_noise_fitted()
        loss, cost = loss_value.loss, loss_value.total + pull_cost(weights, ridge)
        faded = ridge / (1 + (weights / LARGE_WEIGHT) ** 2)
        # The curvature is the costly part, and a short step hardly changes it.
        if moved > 1:
            curvature, moved = loss_value.curvatures(columns, signs), 0.0
            # The last part outweighs the rounding of 32-bit sums, so the matrix stays invertible.
            curvature += np.diag(faded + 3e-6 * np.abs(curvature.diagonal()))
        slope = loss_value.slopes(columns, signs) - faded * weights
        step = np.linalg.solve(curvature, slope)
        step *= min(1.0, max(5.0, np.abs(weights).max()) / max(1e-9, np.abs(step).max()))
        for _ in range(6):
            if (trial := measure(weights + step))[0] <= cost:
                break
            step /= 3
        else:
            break
        # A rule that is still sharpening gains more than the curvature foretold.
        if cost - trial[0] > max(0.6 * float(slope @ step), tolerance):
            trial = min(trial, measure(weights + 2.5 * step), key=lambda each: each[0])
        moved += float(np.abs(trial[1] - weights).max())
        cost, weights, loss_value = trial
        if before - cost < tolerance:
            break
    return Solution(weights, loss_value, cost, curvature)
