"""What `decide` takes and gives, in words, for the header of a file whose types do not say."""

from collections.abc import Iterator
from textwrap import TextWrapper

from ..program.types import FLAG, PICK, Items, Options, Record, Type
from .expressions import CodePrinter

_WRAPPER = TextWrapper(80, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def interface(code: CodePrinter) -> str:
    program = code.program
    assert program.decide.returns is not None
    lines = [
        *_described(code, "The state is ", program.state),
        *_described(code, "The result is ", program.decide.returns),
    ]
    if program.pressed:
        pressed = code.string(program.pressed)
        lines.append(f"Every action is a string, so test a button with == {pressed}.")
    return "\n".join(lines)


def _described(code: CodePrinter, lead: str, kind: Type, *notes: str) -> Iterator[str]:
    yield from _WRAPPER.wrap(lead + ", ".join(filter(None, [_words(code, kind), *notes])))
    record = kind.item if isinstance(kind, Items) else kind
    for field in record.fields if isinstance(record, Record) else ():
        vector = field.vector and f"or else pass the vector {code.string(field.vector)}"
        lead = f"{code.string(field.name)}: "
        yield from (f"  {x}" for x in _described(code, lead, field.type, field.note, vector))


def _words(code: CodePrinter, kind: Type) -> str:
    match kind:
        case Record(fields=fields):
            return "keyed by:" if fields else "not read"
        case Items():
            return "a list, with each item keyed by:"
        case Options(words=values, has_other=has_other):
            listed = ", ".join(map(code.string, values))
            return f"text, such as {listed}" if has_other else f"one of {listed}"
    if kind is PICK:
        return f"a place in its list, from {code.first_place}, or {code.no_one} for no one"
    return "a boolean" if kind is FLAG else "a number"
