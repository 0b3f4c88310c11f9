"""Fitting a structure's weights by Newton steps, so that its scores are log-odds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from .examples import Examples, Singles
from .terms import Term, Weights

# A mild pull towards zero, which keeps weights finite when a rule is never broken.
RIDGE = 0.1
_CONSTANT_RIDGE = 0.001
_MAX_STEPS = 12


@dataclass(frozen=True)
class Fit:
    """`loss` is the log loss in nats, `misses` the rows decided wrongly, and `curvature` the
    loss's second derivatives, in the order of `weights`."""

    weights: Weights
    loss: float
    misses: float
    curvature: Floats


def design(examples: Examples, terms: list[Term]) -> tuple[Singles, Ints]:
    """Each term's column, and the action that it belongs to."""
    columns = np.array([examples.column(term.path) for term in terms])
    return columns, np.array([term.action for term in terms])


def scores_of(examples: Examples, weights: Weights) -> Singles:
    scores = examples.offsets.copy()
    for term, weight in weights.items():
        scores[term.action] += np.float32(weight) * examples.column(term.path)
    return scores


def softmax(examples: Examples, scores: Singles) -> tuple[Singles, float]:
    """Each action's chance in each state, and the log loss."""
    shifted = scores - scores.max(axis=0)
    chances = np.exp(np.maximum(shifted, -25))
    sums = chances.sum(axis=0)
    chances /= sums
    per_state = examples.totals * np.log(sums) - (examples.counts * shifted).sum(axis=0)
    return chances, float(per_state.sum(dtype=float))


def misses_of(examples: Examples, chances: Singles) -> float:
    """The rows decided wrongly. A close call shares the credit, so luck wins little."""
    sharp = np.square(np.square(np.maximum(chances, 1e-4)))
    hits = (examples.counts * sharp).sum(axis=0) / sharp.sum(axis=0)
    return float((examples.totals - hits).sum(dtype=float))


def slopes(examples: Examples, chances: Singles, columns: Singles, actions: Ints) -> Floats:
    """How fast the loss falls as each column's weight grows."""
    residuals = examples.counts - chances * examples.totals
    return np.asarray(np.einsum("tn,tn->t", residuals[actions], columns), dtype=float)


def curvatures(
    examples: Examples, chances: Singles, columns: Singles, actions: Ints, first: int = 0
) -> Any:
    """The loss's second derivatives between the columns from `first` on and all columns."""
    shared = columns * chances[actions]
    scaled = shared[first:] * examples.totals
    same = actions[first:, None] == actions
    return (same * (scaled @ columns.T) - scaled @ shared.T).astype(float)


def fit(examples: Examples, start: Weights, tolerance: float = 0.5) -> Fit:
    terms = list(start)
    columns, actions = design(examples, terms)
    owners = np.arange(len(examples.counts))[:, None] == actions
    ridge = np.array([RIDGE if term.path else _CONSTANT_RIDGE for term in terms])

    def measure(weights: Floats) -> tuple[Singles, float]:
        scores = (owners * weights).astype(np.float32) @ columns + examples.offsets
        chances, loss = softmax(examples, scores)
        return chances, loss + float(ridge @ weights**2) / 2

    weights = np.array(list(start.values()))
    chances, loss = measure(weights)
    moved = np.inf
    for _ in range(_MAX_STEPS):
        # The curvature is the costly part, and a short step hardly changes it.
        if moved > 1:
            curvature, moved = curvatures(examples, chances, columns, actions), 0.0
            # The last part outweighs the rounding of 32-bit sums, so the matrix stays invertible.
            curvature += np.diag(ridge + 1e-5 * np.abs(curvature.diagonal()))
        slope = slopes(examples, chances, columns, actions) - ridge * weights
        step = np.linalg.solve(curvature, slope)
        promised = float(slope @ step) / 2
        step *= min(1.0, 5 / max(1e-9, np.abs(step).max()))
        for _ in range(6):
            trial = measure(weights + step)
            if trial[1] <= loss:
                weights, (chances, loss) = weights + step, trial
                break
            step /= 3
        else:
            break
        moved += float(np.abs(step).max())
        if promised < 8 * tolerance:
            break
    fitted = dict(zip(terms, weights.tolist(), strict=True))
    return Fit(fitted, loss, misses_of(examples, chances), curvature)
