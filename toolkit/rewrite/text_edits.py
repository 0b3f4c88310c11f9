"""Changes to the formulas in a brain file's text."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ..brain.file import parse_brain
from ..brain.model import Brain
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key, Source
from ..brain.text.splice import Splice, as_written, line_end, spliced_text
from ..brain.text.toml import WIDTH, string_text
from ..errors import NpcsmithError
from ..fit.parameters import Parameter
from ..formula.parser import FormulaError, parse
from ..formula.printing import number_text
from ..formula.tree import Formula, Number, Span, is_call, operands, reads, walk

_QUOTED_OR_COMMENT = re.compile(r"""`[^`]*`|'[^']*'|"[^"]*"|(#[^\n]*)""")
_JOINT = re.compile(r" *([-+]) *")


def written(brain: Brain, command: str) -> tuple[ScoreBrain, Source]:
    refusal = NpcsmithError(
        f"`{command}` works on formulas, and this brain is a {brain.kind}. "
        "Edit its rows, or add lessons with `npcsmith teach`."
    )
    return as_written(brain, ScoreBrain, refusal)


def spliced(source: Source, splices: Iterable[Splice]) -> Source:
    return Source(source.path, spliced_text(source, splices))


def loaded(source: Source) -> ScoreBrain:
    return written(parse_brain(source.text, source.path), "edit")[0]


def source_of(brain: Brain) -> Source:
    return written(brain, "edit")[1]


def uncommented(source: Source, names: Iterable[str]) -> Source:
    """Without the # before these inputs and features, and before all that those read."""
    off = source.switched_off
    if not (wanted := off.keys() & {*names}):
        return source
    source = spliced(source, (Splice(off[name], "") for name in wanted))
    features = source.data.get("features", {})
    return uncommented(source, [x for name in wanted for x in names_in(features.get(name, "0"))])


def switched_on(source: Source) -> tuple[ScoreBrain, Source]:
    """The brain with all the inputs and features that stand in it as comments."""
    with suppress(NpcsmithError):
        return loaded(whole := uncommented(source, source.switched_off)), whole
    # Some comment only looks like a definition, or reads an input that is gone: try each alone.
    for name in source.switched_off:
        with suppress(NpcsmithError):
            source = source_of(loaded(uncommented(source, [name])))
    return loaded(source), source


def names_in(text: str) -> list[str]:
    """Those that a typed formula reads, or none if it has a mistake."""
    with suppress(FormulaError):
        return [*reads(parse(text))]
    return []


def comments(text: str) -> list[Span]:
    return [found.span() for found in _QUOTED_OR_COMMENT.finditer(text) if found[1]]


def blanked(text: str) -> str:
    """A formula with spaces in place of its comments."""
    return _QUOTED_OR_COMMENT.sub(lambda x: " " * len(x[0]) if x[1] else x[0], text)


def new_numbers(source: Source, key: Key, numbers: Mapping[Span, float]) -> list[Splice]:
    """Replace numbers in a formula. One that turns negative turns the + or - before it."""
    if (0, 0) in numbers:
        return [Splice(source.places[key].value, number_text(numbers[0, 0]))]
    offsets = source.offsets(key)
    code = blanked(source.typed(key))
    splices = []
    for (start, end), value in numbers.items():
        if code[start] == "-" and code[start + 1].isspace():
            # What stands between a minus and its digits may be a comment.
            minus = offsets[start], _end(source, offsets, start + 1)
            splices.append(Splice(minus, "-" * (value < 0)))
            start, value = end - len(code[start + 1 : end].lstrip()), abs(value)
        sign = len(code[:start].rstrip()) - 1
        if value < 0 and sign >= 0 and code[sign] in "+-":
            splices.append(
                Splice((offsets[sign], _end(source, offsets, sign + 1)), "+-"[code[sign] == "+"])
            )
            value = -value
        splices.append(Splice((offsets[start], _end(source, offsets, end)), number_text(value)))
    return splices


def with_numbers(
    source: Source, parameters: Iterable[Parameter], numbers: Iterable[float]
) -> ScoreBrain:
    """The brain with each parameter at its number. One that has not moved keeps its spelling."""
    changes: dict[Key, dict[Span, float]] = {}
    for parameter, number in zip(parameters, numbers, strict=True):
        if number != parameter.written:
            changes.setdefault(parameter.key, {})[parameter.span] = float(number)
    splices = [each for key in changes for each in new_numbers(source, key, changes[key])]
    return loaded(spliced(source, splices))


def without_zeros(source: Source, key: Key, formula: Formula) -> list[Splice]:
    """Take each `+ 0` and `- 0` out of a formula, outside `pin(...)`."""
    if isinstance(formula, Number):
        return []
    offsets, text, splices = source.offsets(key), source.typed(key), []
    pinned = {id(node) for pin in walk(formula) if is_call(pin, "pin") for node in walk(pin)}
    for node in (each for each in walk(formula) if is_call(each, "+") and id(each) not in pinned):
        first, *rest = operands(node, "+")
        zeros = [x for term in rest if (x := operands(term, "neg")[0]) == Number(0.0)]
        for start, end in (zero.span for zero in zeros):
            if (before := text[:start].rstrip(" ")).endswith(("+", "-")):
                start = len(before[:-1].rstrip(" "))
                splices.append(Splice((offsets[start], _end(source, offsets, end)), ""))
        start, end = first.span
        if first == Number(0.0) and not zeros and (sign := _JOINT.match(text, end)):
            splices.append(
                Splice((offsets[start], _end(source, offsets, sign.end())), sign[1].strip("+"))
            )
    return splices


def _end(source: Source, offsets: list[int], end: int) -> int:
    """Where a part of a formula ends, short of any line-ending backslash that follows it."""
    last = offsets[end - 1]
    return offsets[end] if source.text[last] == "\\" else last + 1


def new_formula(source: Source, key: Key, text: str) -> Splice:
    """Replace a whole formula. Text with line breaks goes in triple quotes."""
    span, newline = source.places[key].value, line_end(source)
    if source.text[span[0]] == "'" and "'" not in text and text.replace("\n", "").isprintable():
        return Splice(
            span, f"'''\n{text}'''".replace("\n", newline) if "\n" in text else f"'{text}'"
        )
    if "\n" not in text:
        return Splice(span, string_text(text))
    inside = newline.join(string_text(line)[1:-1] for line in text.split("\n"))
    return Splice(span, f'"""{newline}{inside}"""')


def room(source: Source, key: Key) -> int:
    """How long a formula can be and still stand beside its name."""
    start = source.places[key].value[0]
    return WIDTH - 2 - (start - source.text.rfind("\n", 0, start) - 1)
