"""What the player may have seen, as plain columns for a quick model."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Ints, Singles
from ...formula.evaluation import evaluate, take
from ..robust_regression import standardised
from ..training import TrainingSet
from .extraction import propose_features


def sights(training: TrainingSet, rows: Ints | None = None) -> Iterator[Singles]:
    """The inputs and extracted features on these rows, or on all, in standard units."""
    rows = np.arange(len(training.log)) if rows is None else rows
    values = take(training.values, rows)
    proposed = propose_features(training.offered_inputs, values, training).values()
    extracted = [evaluate(formula, values, len(rows)) for formula in proposed]
    return standardised([*(values[name] for name in training.offered), *extracted])
