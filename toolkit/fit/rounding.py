"""Rounding tuned numbers to what a person would write, at next to no cost in fit."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..formula.rounding import roundest, significant
from .descent import Descent, inverse
from .objective import Fit
from .thresholds import best_cut


def rounded(fit: Fit, descent: Descent, budget: float = 0.0, steps: int = 3) -> Fit:
    """Round every number. One that can goes back to what a designer wrote, or a learner's to 0.

    Rounding may cost what chance could, or `budget` nats if that is more. The numbers first
    take `steps` towards the best fit.
    """
    slack = fit.slack
    preferred = descent.written if fit.parameters.source else np.zeros(len(fit.numbers))
    for at, parameter in enumerate(fit.parameters.tunable):
        if parameter.role == "cut":
            loose = best_cut(fit, at, 3.0) if budget > 3 else None
            fit = loose if loose and _serves(loose, fit, 3.0) else best_cut(fit, at, slack)
        elif parameter.jumps:
            fit = _shortened(fit, at, slack)
    # A ramp that has shrunk to a step has no slope to judge by, so the second way tests each one.
    for free, singly in (
        (descent.curves + descent.weights, descent.curves),
        (descent.weights,) * 2,
    ):
        if free:
            fit = descent.settle(fit, free, steps)
            units = np.where(descent.is_weight[free], fit.sharpness, 1.0)
            covariance = inverse(descent.slopes(fit, free)[1] * np.outer(units, units))
            allowed = max(budget, slack * (2 + len(free) / 2))
            for share in (*((30, 10, 3) if budget else ()), 1, 0.3, 0.1, 0.02):
                numbers = _together(fit.numbers[free], preferred[free], covariance, slack * share)
                short = fit.moved(dict(zip(free, numbers, strict=True)))
                if _serves(short, fit, allowed):
                    return short
        for at in singly:
            fit = _shortened(fit, at, slack)
    return fit


def _serves(short: Fit, exact: Fit, slack: float) -> bool:
    """Whether a rounding costs at most `slack` nats, and tips next to no decisions."""
    if short.neglogp > exact.neglogp + slack:
        return False
    after, before = (replace(each, sharpness=1e6).loss_value.misses for each in (short, exact))
    return after - before <= 0.002 * float(exact.loss.sample_weight.sum())


def _shortened(fit: Fit, at: int, slack: float) -> Fit:
    """The number as written if that is about as good, or else the one with the fewest digits."""
    options = [fit.parameters.tunable[at].written] if fit.parameters.source else []
    options += [significant(fit.numbers[at], digits) for digits in range(1, 7)]
    tries = (fit.moved({at: value}) for value in options)
    return next((each for each in tries if _serves(each, fit, slack)), fit)


def _together(numbers: Floats, written: Floats, covariance: Floats, slack: float) -> Floats:
    """Round one number at a time within its doubt, and let the others make up for it.

    Numbers that can stay as written go first, zeros before all.
    """
    numbers, covariance, left = numbers.copy(), covariance.copy(), list(range(len(numbers)))
    while left:
        reach = np.sqrt(2 * slack * np.diag(covariance).clip(0)) + 1e-6 * np.abs(numbers)
        away = np.abs(numbers - written) / (1.5 * reach + 1e-300)
        at = min(
            left, key=lambda i: (away[i] > 1, away[i] <= 1 and written[i] != 0, min(away[i], 1))
        )
        value = (
            written[at]
            if away[at] <= 1
            else roundest(numbers[at] - reach[at], numbers[at] + reach[at])
        )
        left.remove(at)
        if covariance[at, at] > 0:
            follow = covariance[:, at] / covariance[at, at]
            numbers[left] += follow[left] * (value - numbers[at])
            covariance -= np.outer(follow, covariance[at])
        numbers[at] = value
    return numbers
