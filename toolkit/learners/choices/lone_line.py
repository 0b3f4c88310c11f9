"""Keeping a lone line from changing the choice out where the log says nothing."""

from collections.abc import Callable, Mapping

import numpy as np

from ...arrays import Ints
from ...brain.definitions import behind, with_features
from ...formula.checking import is_condition
from ...formula.evaluation import Values, Words, evaluate, take
from ...formula.rounding import roundest
from ...formula.timers import NEVER
from ...formula.tree import Call, Formula, Name, call
from ..training import TrainingSet

_ROWS = 300
_SPARED = 2
_LEVELLING = "rise", "fall", "logistic", "decay"


def levelled(
    scores: Mapping[str, Formula], training: TrainingSet, features: Mapping[str, Formula]
) -> dict[str, Formula]:
    """Clamp a lone line to its logged range, if it would change the choice beyond that.

    A steep line can stand in for a threshold, and then overtakes the tests beside it just past the
    logged range. Where several inputs have lines, they are left to weigh against each other.
    """
    lines: set[str] = set()

    def noted(name: Name) -> Formula:
        lines.add(name.name)
        return name

    for formula in scores.values():
        _outside_tests(formula, noted)
    lines -= training.conditions
    if len(lines) != 1:
        return dict(scores)
    (name,), rows = lines, np.linspace(0, len(training.log) - 1, _ROWS).astype(np.intp)
    needed = behind(scores.values(), features)
    own = {n: each for n, each in features.items() if n in needed and n not in training.values}
    values = with_features(training.values, own, len(training.log))
    if isinstance(column := values[name], Words) or np.abs(column).max() >= NEVER:
        return dict(scores)
    # The very last rows may be overtaken already, once the numbers are rounded.
    ends = np.sort(column)[[0, -1] if len(column) < 100 * _SPARED else [_SPARED, -1 - _SPARED]]
    (low, high), sample = ends.tolist(), take(values, rows)

    def winners(value: float) -> Ints:
        state: Values = {**sample, name: np.full(_ROWS, value)}
        return np.asarray(np.argmax([evaluate(f, state, _ROWS) for f in scores.values()], axis=0))

    span = high - low
    if all((winners(x) == winners(x + way * span)).all() for x, way in ((low, -1), (high, 1))):
        return dict(scores)
    kept = call(
        "clamp", Name(name), roundest(low, low + span / 500), roundest(high - span / 500, high)
    )
    return {
        a: _outside_tests(f, lambda x: kept if x.name == name else x) for a, f in scores.items()
    }


def _outside_tests(formula: Formula, change: Callable[[Name], Formula]) -> Formula:
    if isinstance(formula, Name):
        return change(formula)
    if not isinstance(formula, Call) or is_condition(formula) or formula.function in _LEVELLING:
        return formula
    return Call(formula.function, tuple(_outside_tests(arg, change) for arg in formula.args))
