"""Turning a number in a brain file into a knob."""

import re

from ..brain.file import parse_brain, reread
from ..brain.model import Brain
from ..brain.params_file import HEADING
from ..brain.source import BrainError, Key, Source
from ..brain.splicing import Splice, line_end, spliced_text
from ..brain.toml_text import param_entry, string_text
from ..errors import OptionError
from ..formula.parser import MAX_NUMBER, FormulaError, parse
from ..formula.printing import name_text
from ..formula.rounding import significant
from ..formula.tree import Number, Param, Span, walk

# The sections that [params] reads best after.
_OPENING = ("log", "inputs", "lists")
# The rest of a line, and the comments below it unless they lead straight into the next heading.
_REST = re.compile(r"[^\r\n]*+(?:(?:\r?\n[ \t]*\#[^\r\n]*+)++(?!\r?\n[ \t]*\[))?")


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
    knob = Param(name, value, usual[0] if low is None else low, usual[1] if high is None else high)
    text = spliced_text(source, [replacement, _entry(source, param_entry(knob))])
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


def _entry(source: Source, entry: str) -> Splice:
    """After the last knob; or in a new section, after the inputs."""
    headings = source.headings
    if ("params",) in headings:
        return _under(source, headings["params",], [entry])
    if "params" in source.data and not any(key[0] == "params" for key in headings):
        # They stand above every heading: in braces, or each as `params.NAME`.
        named, (start, _) = source.places["params",]
        if source.text[slice(*named)].strip("\"'") == "params":
            return Splice((start + 1, start + 1), f" {entry}{',' * bool(source.data['params'])}")
        return _under(source, 0, [f"params.{entry}"])
    opening = max((at for key, at in headings.items() if key[0] in _OPENING), default=0)
    return _under(source, opening, ["", *HEADING, entry])


def _under(source: Source, heading: int, lines: list[str]) -> Splice:
    """Lines after the entries of the heading at this place, and any comments that cling to them."""
    text = source.text
    stop = min((at for at in source.headings.values() if at > heading), default=len(text))
    ends = (each.value[1] for each in source.places.values() if each.value[1] <= stop)
    rest = _REST.match(text, max(ends, default=0))
    assert rest is not None
    return Splice((rest.end(),) * 2, "".join(line_end(source) + each for each in lines))
