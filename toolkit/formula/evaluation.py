"""A formula's value on every row at once."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .functions import FUNCTIONS, PRIMITIVES
from .tree import Call, Formula, Name, Number, Text


class Words(NamedTuple):
    """A text input's rows, each an index into `labels`."""

    codes: Ints
    labels: tuple[str, ...]


Values = Mapping[str, Floats | Words]


def evaluate(formula: Formula, values: Values, rows: int) -> Floats:
    """A checked formula's value on each row. True is 1 and false is 0."""
    with np.errstate(all="ignore"):
        result = _value(formula, values)
    return np.full(rows, result, dtype=float) if np.ndim(result) == 0 else np.asarray(result)


def take(values: Values, rows: Ints) -> dict[str, Floats | Words]:
    return {
        name: Words(value.codes[rows], value.labels) if isinstance(value, Words) else value[rows]
        for name, value in values.items()
    }


def _value(formula: Formula, values: Mapping[str, Any]) -> Any:
    match formula:
        case Number(value) | Text(value):
            return value
        case Name(name):
            return values[name]
        case Call("+", (first, *rest)):
            # One term at a time: a long sum must not hold all its terms in memory.
            result = _value(first, values)
            for term in rest:
                result = result + _value(term, values)
            return result
    args = [_value(arg, values) for arg in formula.args]
    if formula.function in ("==", "!=") and any(isinstance(arg, str) for arg in args):
        text, words = args if isinstance(args[0], str) else args[::-1]
        args = [words.codes, words.labels.index(text) if text in words.labels else -1]
    if formula.function in PRIMITIVES:
        return np.asarray(PRIMITIVES[formula.function](*args), dtype=float)
    function = FUNCTIONS[formula.function]
    assert function.body is not None
    return _value(function.body, dict(zip(function.parameters, args, strict=True)))
