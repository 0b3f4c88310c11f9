"""The transformation layer of the published network (Chen, Richoux, Torres and Inoue, 2021)."""

from dataclasses import dataclass

import numpy as np

from ...formula.evaluation import Words
from ...formula.parser import MAX_NUMBER
from ...formula.rounding import significant
from ...formula.tree import Call, Formula, Name, Number, call, negated, total, weighted
from ..conditions import text_tests
from ..training import TrainingSet

# Rarer values of a text input get no units of their own.
MAX_TEXT_UNITS = 32


@dataclass(frozen=True)
class Layer:
    """The units' formulas and their inputs' ranges. Unit 2k + 1 is the opposite of unit 2k."""

    units: list[Formula]
    ranges: dict[str, tuple[float, float]]


def transformation_layer(training: TrainingSet) -> Layer:
    shapes: list[Formula] = []
    ranges = {}
    for name in training.offered:
        values = training.values[name]
        if isinstance(values, Words):
            tests = text_tests(name, values, MAX_TEXT_UNITS).values()
            shapes += [total([test, Number(-0.5)]) for test in tests]
        elif name in training.conditions:
            shapes.append(total([Name(name), Number(-0.5)]))
        elif 1 / MAX_NUMBER < np.ptp(values) < MAX_NUMBER / 2 > np.abs(values).max():
            each = training.inputs.get(name)
            ranges[name] = (each.min, each.max) if each else (values.min(), values.max())
            shapes += _curves(Name(name), *ranges[name])
    return Layer([unit for shape in shapes for unit in (shape, negated(shape))], ranges)


def _curves(x: Name, low: float, high: float) -> list[Formula]:
    """x, e^x/2, ln(1 + x) and logistic(x - 0.5) of the input scaled to 0..1, in game units."""
    span = significant(high - low, 3)
    digits = 3 + max(0, int(np.log10(max(abs(low), abs(high)) / span)))
    start, middle = significant(low, digits), significant(low + span / 2, digits)
    shifted = total([x, Number(-start)])
    return [
        weighted(significant(1 / span, 2), shifted),
        weighted(0.5, call("exp", Call("/", (shifted, Number(span))))),
        call("log_rise", x, start, span),
        call("logistic", x, middle, span),
    ]
