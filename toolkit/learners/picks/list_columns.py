"""Candidate columns that sum up a list or a pick, each with its name."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...arrays import Floats
from ...brain.inputs import Input
from ...brain.picks.model import Crowd
from ...formula.rounding import roundest
from ...formula.timers import NEVER
from ...formula.tree import Formula, Name, Text, call
from ...logs.names import axis_of, words_of
from ..geometry.lines import Line
from .columns import NAMED_VALUES

Named = Iterator[tuple[str, Formula]]

# A text with no more values than this has the distance to the nearest of each.
_KINDS = 4


def of_picks(crowd: Crowd) -> Named:
    """Whether somebody is picked, and their fields."""
    for name, (pick, field) in crowd.of_picked.items():
        if field is None or (field.kind != "text" and field.name != pick.id):
            yield name, Name(name)
        elif len(field.values) <= NAMED_VALUES:
            yield from (
                (f"{pick.name}_is_{x}", call("==", Name(name), Text(x))) for x in field.values
            )


def seen_from_here(line: Line, pick: str) -> Named:
    """Where the picked member is, and how fast it closes. Its distance and turn follow."""
    for axis, part in zip(line.plane, line.offset, strict=True):
        # A field of nobody is 0 already, but not so a difference from the player's own place.
        offset = line.of_pick(pick, part)
        if isinstance(offset, Name):
            yield offset.name, offset
        else:
            yield f"{pick}_d{axis}", call("*", Name(pick), offset)
    if line.closing_speed:
        yield f"{pick}_closing_speed", line.of_pick(pick, line.closing_speed)


def of_list(crowd: Crowd, among: str, line: Line | None) -> Named:
    """Its counts, and the ends of each number. Of a position, the distance to the nearest."""
    fields = crowd.lists[among]
    flags = {short: Name(each.name) for short, each in fields.items() if each.kind == "bool"}
    yield f"{among}_count", call("count", Name(among))
    yield from ((f"{among}_{short}_count", call("count", each)) for short, each in flags.items())
    if line:
        yield f"nearest_{among}_distance", call("least", line.distance)
        for word, test in _member_tests(fields):
            yield f"nearest_{word}_{among}_distance", call("least", line.distance, test)
        yield from nearest_closing(line)
    idle = {pick.id for pick in crowd.picks.values()} | (along_axes(fields) if line else set())
    for short, each in fields.items():
        for word in (
            ("least", "greatest") if each.kind == "number" and each.name not in idle else ()
        ):
            yield f"{word}_{among}_{short}", call(word, Name(each.name))


def nearest_closing(line: Line) -> Named:
    """The distance to the nearest who is heading nearer, as the character's own shots never are."""
    if line.approach:
        test = call(">", line.approach, 0)
        yield f"nearest_closing_{line.among}_distance", call("least", line.distance, test)


def _member_tests(fields: Mapping[str, Input]) -> Named:
    for short, each in fields.items():
        if each.kind == "bool":
            yield short, Name(each.name)
            yield f"not_{short}", call("not", Name(each.name))
        elif len(each.values) <= _KINDS:
            yield from ((value, call("==", Name(each.name), Text(value))) for value in each.values)


def along_axes(fields: Mapping[str, Input]) -> set[str]:
    """The full names of the fields that are one axis of a vector. Alone they mean little."""
    return {n for n, words in words_of([x.name for x in fields.values()]).items() if axis_of(words)}


def capped(formula: Formula, values: Floats) -> tuple[Formula, Floats]:
    """Cap the 1e30 that the least or greatest of nobody gives, which no curve can fit."""
    if len(seen := values[np.abs(values) < NEVER]) == len(values):
        return formula, values
    low, high = (float(seen.min()), float(seen.max())) if len(seen) else (0.0, 0.0)
    if values.max() >= NEVER:
        cap = roundest(high, high + (high - low) / 10)
        return call("min", formula, cap), np.minimum(values, cap)
    cap = roundest(low - (high - low) / 10, low)
    return call("max", formula, cap), np.maximum(values, cap)
