"""A formula's terms as the designer typed them. Each change gives the formula's new text.

A muted term stands in its place as a comment: `# off: 3*(hp < 50)`.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from ..formula.parser import FormulaError, parse
from ..formula.tree import COMPARISONS, LOGIC, Call, Formula, Span, is_call, operands
from .text_edits import blanked, comments

_OFF = "# off: "
_INDENT = "    "
_LIMITS = ("clamp", "dead_zone", "cut_off", "tanh")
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


def inner_sum(formula: Formula) -> Formula:
    """The sum inside the limits around it, or else the whole formula."""
    inner = formula
    while isinstance(inner, Call) and inner.function in _LIMITS and inner.args:
        inner = inner.args[0]
    return inner if is_call(inner, "+") else formula


def written_terms(text: str) -> list[WrittenTerm]:
    code, whole = blanked(text), inner_sum(parse(text))
    start, stop = whole.span
    if not is_call(whole, "+"):
        start, stop = len(code) - len(code.lstrip()), len(code.rstrip())
    found, parts = [], operands(whole, "+")
    for part in parts:
        gap = _TO_NEXT_SIGN.match(code, part.span[1])
        assert gap is not None
        end = stop if part is parts[-1] else len(code[: gap.end()].rstrip())
        has_sign = code[start] in "+-" and not (part is whole and _is_test(part))
        body = end - len(code[start + has_sign : end].lstrip())
        found.append(WrittenTerm((start, end), body, has_sign and code[start] == "-", part))
        start = gap.end()
    return found


def muted_terms(text: str) -> list[Span]:
    """Where each comment stands that holds a term."""
    found = []
    for start, end in comments(text):
        with suppress(FormulaError):
            if text.startswith(_OFF, start):
                parse(text[start + len(_OFF) : end])
                found.append((start, end))
    return found


def term_text(text: str, term: WrittenTerm) -> str:
    """On one line, as it would stand alone."""
    return "-" * term.is_minus + re.sub(r"\s*\n\s*", " ", blanked(text)[term.body : term.span[1]])


def muted_text(text: str, comment: Span) -> str:
    return text[comment[0] + len(_OFF) : comment[1]].strip()


def added(text: str, term: str) -> str:
    """Before a closing number, where a person would write it."""
    terms = written_terms(text)
    last = terms[-1]
    is_number = re.fullmatch(r"[\d.]+", text[last.body : last.span[1]]) and terms[1:]
    new = _inserted(text, last.span[0] if is_number else last.span[1], term)
    notes = "".join(f"  {term[slice(*each)]}" for each in comments(term))
    # They go at the end of the line that the term is on.
    end = f"{new}\n".index("\n", new.rfind(blanked(term).strip(" +-\n")) + 1)
    return new[:end] + notes + new[end:]


def removed(text: str, index: int) -> str:
    return _replaced(text, index, "")


def muted(text: str, index: int) -> str:
    return _replaced(text, index, _OFF + term_text(text, written_terms(text)[index]))


def unmuted(text: str, index: int, room: int) -> str:
    """It goes back on one line if it holds no comment and fits in `room`."""
    comment = muted_terms(text)[index]
    term, (start, end) = muted_text(text, comment), comment
    text = _tidied(_inserted(text[:start] + text[end:], start, term, on_its_line=True))
    line = re.sub(r"\s*\n\s*", " ", text).strip()
    return line if len(line) <= room and not comments(text) else text


def forgotten(text: str, index: int) -> str:
    """Without a muted term."""
    start, end = muted_terms(text)[index]
    return _tidied(text[:start] + text[end:])


def pin_toggled(text: str, index: int) -> str:
    term = written_terms(text)[index]
    start, end = term.body, term.span[1]
    if not term.is_pinned:
        return f"{text[:start]}pin({text[start:end]}){text[end:]}"
    pin = operands(term.formula, "neg")[0]
    assert isinstance(pin, Call)
    start, end = pin.span
    inside = text[text.index("(", start) + 1 : end - 1]
    needs_brackets = not _can_stand_in_sum(inside) or is_call(pin.args[0], "+")
    needs_brackets |= inside.lstrip().startswith("-") and term.body > term.span[0]
    is_alone = blanked(text).strip() == text[start:end]
    return (
        text[:start] + (f"({inside})" if needs_brackets and not is_alone else inside) + text[end:]
    )


def _is_test(formula: Formula) -> bool:
    return is_call(formula, *COMPARISONS, *LOGIC)


def _can_stand_in_sum(text: str) -> bool:
    with suppress(FormulaError):
        return is_call(parse(f"0 + {text}"), "+")
    return False


def _replaced(text: str, index: int, comment: str) -> str:
    """Comments inside the term stay."""
    terms = written_terms(text)
    start, end = terms[index].span
    notes = [text[a:b] for a, b in comments(text) if start < a < end] + [comment] * bool(comment)
    before, after = text[:start], text[end:]
    if not terms[1:]:
        after = "0" + after
    elif index == 0:
        following = terms[1]
        gap = text[end : following.span[0]] + _after_sign(text, following)
        after = (gap + "-" * following.is_minus + text[following.body :]).lstrip(" ")
    if not notes:
        if index and not _begins_line(before):
            return _tidied(before.rstrip(" ") + after)
        return _tidied(before + after.lstrip(" "))
    if "\n" not in text:
        before = _INDENT + before
    lines = "".join(f"{note}\n{_INDENT}" for note in notes)
    opening = before if _begins_line(before) else f"{before.rstrip(' ')}\n{_INDENT}"
    return _tidied(opening + lines + after.lstrip(" "))


def _inserted(text: str, at: int, term: str, on_its_line: bool = False) -> str:
    """`at` is a place between the terms, or else is moved to the nearest such place."""
    parse(term)
    term = blanked(term).strip()
    term = term if _can_stand_in_sum(term) else f"({term})"
    is_minus, body = term[0] == "-", term[term[0] in "+-" :].lstrip()
    terms = written_terms(text)
    first, last = terms[0], terms[-1]
    if not terms[1:] and text[slice(*first.span)] == "0":
        start, end = first.span
        if on_its_line and at <= start:
            return text[:at] + "-" * is_minus + body + text[at:start] + text[end:]
        return text[:start] + "-" * is_minus + body + text[end:]
    if not terms[1:] and not _can_stand_in_sum(text):
        start, end = first.span
        text = f"{text[:start]}({text[start:end]}){text[end:]}"
        return _inserted(text, at + 2 * (at >= end), term, on_its_line)
    code = blanked(text)
    if at <= first.span[0] and not code[at : first.span[0]].strip():
        joint = " " * (at == first.span[0]) + ("- " if first.is_minus else "+ ")
        return (
            text[:at]
            + "-" * is_minus
            + body
            + text[at : first.span[0]]
            + joint
            + _after_sign(text, first)
            + text[first.body :]
        )
    signed = f"{'-' if is_minus else '+'} {body}"
    is_between = first.span[0] < at and not any(a < at < b for (a, b), *_ in terms)
    if not is_between or code[last.span[1] : at].strip():
        at, on_its_line = last.span[1], False
    if on_its_line:
        return text[:at] + signed + text[at:]
    indent = re.findall(r"\n([ \t]*)\S", text[: last.span[1]])
    gap = f"\n{indent[-1]}" if indent else " "
    if at != last.span[1]:
        return text[:at] + signed + (gap if _begins_line(text[:at]) else " ") + text[at:]
    # A comment at the end of the line belongs to the term before it.
    if note := re.compile(r"[ \t]*#[^\n]*").match(text, at):
        at, gap = note.end(), gap if indent else f"\n{_INDENT}"
    return text[:at] + gap + signed + text[at:]


def _after_sign(text: str, term: WrittenTerm) -> str:
    """Comments between a term's sign and the rest of it, for when the sign is written anew."""
    gap = text[term.span[0] + 1 : term.body]
    return gap if "#" in gap else ""


def _begins_line(before: str) -> bool:
    return not before.rpartition("\n")[2].strip()


def _tidied(text: str) -> str:
    """Without the empty lines that an edit leaves."""
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())
