"""An input as a field of what the game passes in, and its value with gaps mended."""

from ...formula.parser import MAX_NUMBER
from ...formula.printing import number_text
from ...formula.tree import Formula, call
from ...program.expressions import Cast, member
from ...program.types import FLAG, NUMBER, Field, Options
from ..inputs import Input


def input_field(each: Input, name: str) -> Field:
    if each.kind == "text":
        options = Options(each.name, {v: v for v in each.values}, "value", has_other=True)
        return Field(name, options, role="input")
    known = each.kind == "number" and each.min > -MAX_NUMBER and each.max < MAX_NUMBER
    notes = [f"{number_text(each.min)} to {number_text(each.max)}"] * known
    notes += ["NaN if there is none"] * (each.kind == "number" and each.has_gaps)
    notes += ["the time since the last decision"] * each.is_delta
    kind = FLAG if each.kind == "bool" else NUMBER
    return Field(name, kind, ", ".join(notes), "input", vector=each.vector)


def reading(each: Input, owner: Formula, field: Field) -> Formula:
    given = member(owner, field, maybe=each.has_gaps)
    if each.kind == "number":
        return call(each.reader, given, each.min, each.max, *filter(None, [each.missing]))
    if each.kind == "bool":
        return call(each.reader, given)
    return Cast(each.reader, type=given.type, args=(given,))
