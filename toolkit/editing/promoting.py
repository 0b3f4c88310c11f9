"""Turning a number in a brain file into a knob."""

import re

from ..brain.file import parse_brain, reread
from ..brain.model import Brain
from ..brain.params_file import HEADING
from ..brain.source import BrainError, Key, Source
from ..brain.splicing import Splice, spliced_text
from ..brain.toml_text import string_text
from ..errors import OptionError
from ..formula.parser import MAX_NUMBER, FormulaError, parse
from ..formula.printing import name_text
from ..formula.rounding import significant
from ..formula.tree import Number, Span, walk
from .entries import put


def promote(
    brain: Brain,
    key: Key,
    span: Span | None,
    name: str,
    low: float | None = None,
    high: float | None = None,
) -> str:
    """The file's text with one number replaced by a new knob, which has that number as its value.

    `key` is a key of `brain.formulas`, and `span` that of a `Number` in the formula there. For a
    value that is a plain number, such as ("controls", "action", "hold"), `span` is ignored.
    Raises OptionError if the name or the range will not do.
    """
    source = brain.source or reread(brain).source
    assert source is not None
    if not name or name in brain.params:
        raise OptionError(
            f"There is a knob `{name}` already. Choose another name."
            if name
            else "Give the knob a name."
        )
    value, replacement = _replacement(source, key, span, name)
    usual = usual_range(value, key)
    ends = {"min": usual[0] if low is None else low, "max": usual[1] if high is None else high}
    source = Source(source.path, spliced_text(source, [replacement]))
    text = put(source, ("params", name), {"value": value, **ends}, HEADING[0])
    try:
        parse_brain(text, source.path)
    except BrainError as error:
        raise OptionError(error.problems[0].message) from None
    return text


def usual_range(value: float, key: Key = ()) -> tuple[float, float]:
    """From 0 to about twice the value, unless it is a control that 0 or more than 1 would break."""
    far = max(-MAX_NUMBER, min(significant(2 * value, 2), MAX_NUMBER)) or 1.0
    control = key[2:] if key[:1] == ("controls",) else ()
    if control in (("temperature",), ("rate",)):
        return significant(value / 10, 1), far
    return (0.0, min(far, 1.0)) if control == ("slips",) else (min(0.0, far), max(0.0, far))


def _replacement(source: Source, key: Key, span: Span | None, name: str) -> tuple[float, Splice]:
    """The number, and the splice that puts the name in its place."""
    missing = OptionError("There is no number there to make a knob of. Choose a number.")
    if key not in source.places:
        raise missing
    typed, (start, end) = source.typed(key), source.places[key].value
    try:
        numbers = {x.span: x.value for x in walk(parse(typed)) if isinstance(x, Number)}
    except FormulaError:
        raise missing from None
    quote = source.text[start]
    if quote not in "\"'" and (0, len(typed)) in numbers:
        return float(typed), Splice((start, end), string_text(name_text(name)))
    if span is None or span not in numbers:
        raise missing
    # `2or x` is a formula, and a name must not run into its neighbour.
    before, after = (re.match(r"\w", typed[at : at + 1]) for at in (span[0] - 1, span[1]))
    word = " " * bool(before) + name_text(name) + " " * bool(after)
    offsets = source.offsets(key)
    place = offsets[span[0]], offsets[span[1] - 1] + 1
    return numbers[span], Splice(place, string_text(word)[1:-1] if quote == '"' else word)
