"""A formula's value on every row at once."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .functions import FUNCTIONS, LARGEST, PRIMITIVES
from .lists import LIST_FUNCTIONS, OF_DIRECTIONS
from .timers import NO_ACTION_YET, OF_ACTIONS, TIMERS, Moments, over_time, timer_name, timers_in
from .tree import Call, Formula, Name, Number, Param, Text

_MAY_OVERFLOW = {"+", "*", "/", *(name for name, each in FUNCTIONS.items() if each.definition)}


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


def with_timers(
    values: Values, formulas: Iterable[Formula], timeline: Moments
) -> dict[str, Floats | Words]:
    """With each timer of these formulas by its name. Rows must follow each other in time."""
    known = dict(values)
    with np.errstate(all="ignore"):
        for timer in timers_in(formulas):
            if timer_name(timer) not in known:
                known[timer_name(timer)] = _timer(timer, known, timeline)
    return known


def repeated(value: float | bool | str, rows: int) -> Floats | Words:
    if isinstance(value, str):
        return Words(np.zeros(rows, dtype=np.intp), (value,))
    return np.full(rows, float(value))


def take(values: Values, rows: Ints) -> dict[str, Floats | Words]:
    return {
        name: Words(value.codes[rows], value.labels) if isinstance(value, Words) else value[rows]
        for name, value in values.items()
    }


def _timer(timer: Call, values: Values, timeline: Moments) -> Any:
    watched = _value(timer.args[0], values)
    if not isinstance(watched, Words):
        found = over_time(timer.function, np.broadcast_to(watched, len(timeline.now)), timeline)
        return np.where(timeline.starts, 0.0, found) if timer.function == "last" else found
    found = over_time(timer.function, watched.codes, timeline)
    return Words(found + 1, (NO_ACTION_YET, *watched.labels)) if timer.function == "last" else found


def _at_first(timer: Call, values: Values) -> Any:
    """A timer that nobody has given a value is as on the first step of an episode."""
    if timer.function in OF_ACTIONS:
        return 0.0
    watched = np.asarray(_value(timer.args[0], values))
    found = over_time(timer.function, watched.ravel(), Moments.of_beginnings(watched.size))
    return found.reshape(watched.shape)


def _levelled(result: Any) -> Any:
    """Only 0 times a product that has overflowed can be NaN."""
    # The quickest way to see that nothing is anywhere near.
    if np.vdot(result, result) < LARGEST:
        return result
    return np.clip(np.nan_to_num(result), -LARGEST, LARGEST)


def _value(formula: Formula, values: Mapping[str, Any]) -> Any:
    result = _result(formula, values, _value)
    return (
        _levelled(result)
        if isinstance(formula, Call) and formula.function in _MAY_OVERFLOW
        else result
    )


def _in_definition(formula: Formula, values: Mapping[str, Any]) -> Any:
    """A function is levelled as a whole, and not at each of its steps."""
    return _result(formula, values, _in_definition)


def _result(formula: Formula, values: Mapping[str, Any], part: Callable[..., Any]) -> Any:
    match formula:
        case Number(value) | Text(value) | Param(value=value):
            return value
        case Name(name):
            return values[name]
        case Call(name) if name in LIST_FUNCTIONS or name in OF_DIRECTIONS:
            return values[timer_name(formula)]
        case Call(name) if name in TIMERS:
            known = values.get(timer_name(formula))
            return _at_first(formula, values) if known is None else known
        case Call("+", (first, *rest)):
            # One term at a time: a long sum must not hold all its terms in memory.
            result = part(first, values)
            for term in rest:
                result = result + part(term, values)
            return result
    args = [part(arg, values) for arg in formula.args]
    if formula.function in ("==", "!=") and any(isinstance(arg, str) for arg in args):
        text, words = args if isinstance(args[0], str) else args[::-1]
        # Before any action, `last` is a plain 0.
        is_known = isinstance(words, Words) and text in words.labels
        args = [getattr(words, "codes", 0), words.labels.index(text) if is_known else -1]
    if formula.function in PRIMITIVES:
        return np.asarray(PRIMITIVES[formula.function](*args), dtype=float)
    function = FUNCTIONS[formula.function]
    assert function.body is not None
    return _in_definition(function.body, dict(zip(function.parameters, args, strict=True)))
