"""The numbers in a formula as a designer reads them: `a - 3*b` has the weights 1 and -3."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..brain.text.source import Key, Source
from ..formula.functions import FUNCTIONS
from ..formula.parser import FormulaError, parse
from ..formula.tree import COMPARISONS, LOGIC, Call, Formula, Number, Span, is_call
from .entries import entry, put
from .text_edits import new_numbers, spliced
from .written_terms import written_terms


class WrittenNumber(NamedTuple):
    """`value` is `sign` times what stands in `span`, which is empty for a weight of 1 left out.

    `role` is weight, base, threshold, the name of a function's argument, or number.
    """

    span: Span
    value: float
    sign: int
    role: str
    is_pinned: bool


def written_numbers(text: str) -> list[WrittenNumber]:
    """In reading order."""
    found = {x.span: x for x in _numbers(parse(text), "number", False) if _is_typed(text, x)}
    for term in written_terms(text):
        lead: Formula = term.formula
        scales, sign = False, 1
        while isinstance(lead, Call) and lead.function in ("*", "/", "neg", "pin") and lead.args:
            scales |= lead.function in ("*", "/")
            sign *= -1 if lead.function == "neg" else 1
            lead = lead.args[0]
        if lead.span in found:
            role, value = "weight" if scales else "base", sign * found[lead.span].value + 0.0
            found[lead.span] = found[lead.span]._replace(value=value, sign=sign, role=role)
        elif not (term.is_pinned or isinstance(lead, Number)) and _takes_weight(text, term.body):
            sign, span = -1 if term.is_minus else 1, (term.body, term.body)
            found[span] = WrittenNumber(span, sign, sign, "weight", False)
    return sorted(found.values())


def spelt_out(source: Source, key: Key, index: int) -> tuple[Source, WrittenNumber]:
    """The file with one of a formula's numbers written, although it is a weight of 1."""
    text = source.typed(key)
    number = written_numbers(text)[index]
    if number.span[0] == number.span[1]:
        text = f"{text[: number.span[0]]}1*{text[number.span[0] :]}"
        source = put(source, key, text)
    return source, written_numbers(text)[index]


def with_number(source: Source, key: Key, index: int, value: float) -> Source:
    """The file with one of a formula's numbers changed. The entry may also be a plain number."""
    if value == written_numbers(source.typed(key))[index].value:
        return source
    if not isinstance(entry(source, key), str):
        return put(source, key, value)
    source, number = spelt_out(source, key, index)
    return spliced(source, new_numbers(source, key, {number.span: number.sign * value}))


def _numbers(formula: Formula, role: str, is_pinned: bool) -> Iterator[WrittenNumber]:
    if isinstance(formula, Number):
        yield WrittenNumber(formula.span, formula.value, 1, role, is_pinned)
    elif isinstance(formula, Call):
        name = formula.function
        roles = FUNCTIONS[name].parameters if name in FUNCTIONS else ()
        for at, part in enumerate(formula.args):
            own = roles[at] if at < len(roles) and len(roles[at]) > 1 else "number"
            own = "threshold" if name in COMPARISONS else own
            yield from _numbers(part, own, is_pinned or name == "pin")


def _is_typed(text: str, number: WrittenNumber) -> bool:
    return text[slice(*number.span)] not in ("true", "false")


def _takes_weight(text: str, at: int) -> bool:
    """A test without brackets takes none: `2*a < b` doubles only `a`."""
    with suppress(FormulaError):
        return not is_call(parse(f"{text[:at]}1*{text[at:]}"), *COMPARISONS, *LOGIC)
    return False
