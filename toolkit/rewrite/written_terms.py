"""A formula's terms as the designer typed them. Each change gives the formula's new text.

A muted term stands in its place as a comment: `# off: 3*(hp < 50)`. Its further lines begin with
`# ... `, and it ends in `...` if its line went on after it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..formula.parser import FormulaError, parse
from ..formula.tree import COMPARISONS, LOGIC, Call, Formula, Span, is_call, operands
from .text_edits import blanked, comments

OFF, MORE, GOES_ON = "# off: ", "# ... ", "..."
_INDENT = "    "
_LIMITS = ("clamp", "dead_zone", "cut_off", "tanh")
_MUTED = re.compile(rf"{OFF}([^\n]*(?:\n[ \t]*{re.escape(MORE)}[^\n]*)*)")
_TO_NEXT_SIGN = re.compile(r"[\s)]*")


class WrittenTerm(NamedTuple):
    """`span` takes in its sign, and `body` is where it goes on after that."""

    span: Span
    body: int
    is_minus: bool
    formula: Formula

    @property
    def is_pinned(self) -> bool:
        return is_call(operands(self.formula, "neg")[0], "pin")


class MutedTerm(NamedTuple):
    """`span` is that of its comment, and `text` what stood there before."""

    span: Span
    text: str
    goes_on: bool


def _layers(code: str, formula: Formula, start: int, stop: int) -> Iterator[tuple[Formula, Span]]:
    """The formula, and then what stands inside each limit or bracket around it, with its room."""
    yield formula, (start, stop)
    start, stop = _trimmed(code, start, stop)
    if code[start] == "(" and start < formula.span[0]:
        yield from _layers(code, formula, start + 1, stop - 1)
    elif isinstance(formula, Call) and formula.function in _LIMITS and code[start] != "+":
        for inner in formula.args[:1]:
            end = code.index(",", inner.span[1]) if formula.args[1:] else stop - 1
            yield from _layers(code, inner, code.index("(", start) + 1, end)


def _trimmed(code: str, start: int, stop: int) -> Span:
    return stop - len(code[start:stop].lstrip()), start + len(code[start:stop].rstrip())


def _sum(text: str, is_inside: bool) -> tuple[Formula, Span]:
    """What the terms add up to: that inside the limits, unless it is only ever one term."""
    code = blanked(text)
    layers = list(_layers(code, parse(text), 0, len(code)))
    places = [each.span[0] for each in muted_terms(text)]
    is_limited = code.lstrip().startswith(_LIMITS)
    # `simplify` gathers all comments above the formula.
    held = [at for at in places if code[:at].strip() or not is_limited]
    layers = [each for each in layers if all(each[1][0] <= at <= each[1][1] for at in held)]
    goes_in = places or is_call(layers[-1][0], "+") or (is_inside and is_limited)
    formula, room = layers[-1 if goes_in else 0]
    return formula, _trimmed(code, *room)


def written_terms(text: str, is_inside: bool = False) -> list[WrittenTerm]:
    """With `is_inside`, even a lone term is looked for inside the limits."""
    code, (whole, (start, stop)) = blanked(text), _sum(text, is_inside)
    found, parts = [], [whole] if whole.span[0] > start else operands(whole, "+")
    for part in parts:
        gap = _TO_NEXT_SIGN.match(code, part.span[1])
        assert gap is not None
        end = stop if part is parts[-1] else len(code[: gap.end()].rstrip())
        has_sign = code[start] in "+-" and not (part is whole and _is_test(part))
        body = end - len(code[start + has_sign : end].lstrip())
        found.append(WrittenTerm((start, end), body, has_sign and code[start] == "-", part))
        start = gap.end()
    return found


def muted_terms(text: str) -> list[MutedTerm]:
    found = []
    for comment in filter(None, (_MUTED.match(text, start) for start, _ in comments(text))):
        term = re.sub(rf"(\n[ \t]*){re.escape(MORE)}", r"\1", comment[1])
        goes_on = blanked(term).endswith(GOES_ON)
        term = term.removesuffix(GOES_ON) if goes_on else term
        with suppress(FormulaError):
            parse(term)
            found.append(MutedTerm(comment.span(), term, goes_on))
    return found


def on_one_line(term: str) -> str:
    return re.sub(r"\s*\n\s*", " ", blanked(term)).strip()


def added(text: str, term: str, is_inside: bool = False) -> str:
    """Before a closing number, where a person would write it."""
    new = _inserted(text, term, is_inside)
    notes = "".join(f"  {term[slice(*each)]}" for each in comments(term))
    # They go at the end of the line that the term is on.
    end = f"{new}\n".index("\n", new.rfind(blanked(term).strip(" +-\n")) + 1)
    return new[:end] + notes + new[end:]


def removed(text: str, index: int, is_inside: bool = False) -> str:
    """Comments inside the term stay."""
    terms = written_terms(text, is_inside)
    start, end = terms[index].span
    notes = [text[a:b] for a, b in comments(text) if start < a < end]
    before, after = text[:start], text[end:]
    if not terms[1:]:
        after = "0" + after
    elif index == 0:
        following = terms[1]
        gap = text[end : following.span[0]] + _after_sign(text, following)
        after = (gap + "-" * following.is_minus + text[following.body :]).lstrip(" ")
    if not notes:
        if index and not _begins_line(before):
            return tidied(before.rstrip(" ") + after)
        return tidied(before + after.lstrip(" "))
    lines = "".join(f"{note}\n{_INDENT}" for note in notes)
    opening = before if _begins_line(before) else f"{before.rstrip(' ')}\n{_INDENT}"
    return tidied(opening + lines + after.lstrip(" "))


def pin_toggled(text: str, index: int) -> str:
    term = written_terms(text)[index]
    start, end = term.body, term.span[1]
    if not term.is_pinned:
        return f"{text[:start]}pin({text[start:end]}){text[end:]}"
    pin = operands(term.formula, "neg")[0]
    assert isinstance(pin, Call)
    start, end = pin.span
    inside = text[text.index("(", start) + 1 : end - 1]
    needs_brackets = not can_stand_in_sum(inside) or is_call(pin.args[0], "+")
    needs_brackets |= inside.lstrip().startswith("-") and term.body > term.span[0]
    is_alone = blanked(text).strip() == text[start:end]
    return (
        text[:start] + (f"({inside})" if needs_brackets and not is_alone else inside) + text[end:]
    )


def _is_test(formula: Formula) -> bool:
    return is_call(formula, *COMPARISONS, *LOGIC)


def can_stand_in_sum(text: str) -> bool:
    with suppress(FormulaError):
        return is_call(parse(f"0 + {text}"), "+")
    return False


def _inserted(text: str, term: str, is_inside: bool) -> str:
    parse(term)
    term = blanked(term).strip()
    term = term if can_stand_in_sum(term) else f"({term})"
    is_minus, body = term[0] == "-", term[term[0] in "+-" :].lstrip()
    *others, last = written_terms(text, is_inside)
    start, end = last.span
    if not others and text[start:end] == "0":
        return text[:start] + "-" * is_minus + body + text[end:]
    if not others and not can_stand_in_sum(text[start:end]):
        text, end = f"{text[:start]}({text[start:end]}){text[end:]}", end + 2
    signed = f"{'-' if is_minus else '+'} {body}"
    indent = re.findall(r"\n([ \t]*)\S", text[:end])
    gap = f"\n{indent[-1]}" if indent else " "
    if others and re.fullmatch(r"[\d.]+", text[last.body : end]):
        return text[:start] + signed + (gap if _begins_line(text[:start]) else " ") + text[start:]
    # A comment at the end of the line belongs to the term before it.
    note = re.compile(r"[ \t]*(#[^\n]*)").match(text, end)
    if note and not note[1].startswith(OFF):
        end, gap = note.end(), gap if indent else f"\n{_INDENT}"
    return text[:end] + gap + signed + text[end:]


def _after_sign(text: str, term: WrittenTerm) -> str:
    """Comments between a term's sign and the rest of it, for when the sign is written anew."""
    gap = text[term.span[0] + 1 : term.body]
    return gap if "#" in gap else ""


def _begins_line(before: str) -> bool:
    return not before.rpartition("\n")[2].strip()


def tidied(text: str) -> str:
    """Without the empty lines that an edit leaves."""
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())
