"""Turning a number in a brain file into a knob."""

from contextlib import suppress

from ..brain.file import parse_brain, reread
from ..brain.model import Brain
from ..brain.params.file import NOTE
from ..brain.text.source import BrainError, Key, Source
from ..errors import OptionError
from ..formula.parser import MAX_NUMBER, FormulaError, parse
from ..formula.printing import name_text
from ..formula.rounding import significant
from ..formula.tree import Number, Span, walk
from .entries import entry, put
from .text_edits import blanked


def promote(
    brain: Brain,
    key: Key,
    span: Span | None,
    name: str,
    low: float | None = None,
    high: float | None = None,
    sign: int = 1,
) -> str:
    """The file's text with one number replaced by a new knob, which has that number as its value.

    `key` is a key of `brain.formulas`, and `span` that of a `Number` in the formula there. For a
    value that is a plain number, such as ("controls", "action", "hold"), `span` is ignored.
    With a `sign` of -1, the knob takes in the minus before the number.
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
    value, typed = _replaced(source, key, span, name, sign)
    usual = _usual_range(value, key)
    ends = {"min": usual[0] if low is None else low, "max": usual[1] if high is None else high}
    text = put(put(source, key, typed), ("params", name), {"value": value, **ends}, NOTE).text
    try:
        parse_brain(text, source.path)
    except BrainError as error:
        raise OptionError(error.problems[0].message) from None
    return text


def _usual_range(value: float, key: Key) -> tuple[float, float]:
    """From 0 to about twice the value, unless it is a control that 0 or more than 1 would break."""
    far = max(-MAX_NUMBER, min(significant(2 * value, 2), MAX_NUMBER)) or 1.0
    control = key[2:] if key[:1] == ("controls",) else key[1:] if key[:1] == ("weakness",) else ()
    if control in (("temperature",), ("rate",)):
        return significant(value / 10, 1), far
    return (0.0, min(far, 1.0)) if control == ("slips",) else (min(0.0, far), max(0.0, far))


def _replaced(
    source: Source, key: Key, span: Span | None, name: str, sign: int
) -> tuple[float, str]:
    """The number, and the entry's text with the name in its place."""
    typed = entry(source, key)
    if type(typed) in (int, float):
        return float(typed), name_text(name)
    with suppress(FormulaError):
        for node in walk(parse(typed)) if isinstance(typed, str) else ():
            if isinstance(node, Number) and node.span == span:
                before, after = typed[: node.span[0]], typed[node.span[1] :]
                before = _negating(before) if sign < 0 else before
                # `2or x` is a formula, and a name must not run into its neighbour.
                gaps = [" " * each.isalnum() for each in (before[-1:], after[:1])]
                return sign * node.value + 0.0, before + name_text(name).join(gaps) + after
    raise OptionError("There is no number there to make a knob of. Choose a number.")


def _negating(before: str) -> str:
    """The start of a formula, such that what follows it counts with the other sign."""
    code = blanked(before).rstrip()
    if not code.endswith("-"):
        return f"{before}-"
    follows_term = code[:-1].rstrip()[-1:] not in "(,*/+-"
    return before[: len(code) - 1] + "+" * follows_term + before[len(code) :]
