"""Turning a formula's term into a comment where it stands, and back to the very same text."""

import re

from .text_edits import blanked, comments
from .written_terms import (
    GOES_ON,
    MORE,
    OFF,
    added,
    can_stand_in_sum,
    muted_terms,
    tidied,
    written_terms,
)

_REST_OF_LINE = re.compile(r"([ \t]*)([^\n]*)")


def muted(text: str, index: int) -> str:
    """The last term to go leaves a 0 behind."""
    terms, others = written_terms(text), muted_terms(text)
    start, end = terms[index].span
    term, before = text[start:end], text[:start]
    if term == "0" and not terms[1:]:
        return text
    if index or any(each.span[0] < start for each in others):
        term = re.sub(r"^\+ (?=[^\s#+-])", "", term)
    term = re.sub(r"\n[ \t]*", lambda found: found[0] + MORE, term)
    line = _REST_OF_LINE.match(text, end)
    assert line is not None
    gap, rest = line.groups()
    if rest.startswith(OFF) or rest[:1] not in ("", "#"):
        indent = re.findall(r"\n([ \t]*)", f"\n{before}")[-1] or "    "
        term, end = f"{term}{gap}{GOES_ON}\n{indent}", line.start(2)
    return f"{before}{'' if terms[1:] else '0 '}{OFF}{term}{text[end:]}"


def unmuted(text: str, index: int) -> str:
    every, live = muted_terms(text), written_terms(text)
    term, (start, end) = every[index].text, every[index].span
    first, last, code = live[0].span, live[-1].span, blanked(text)
    is_empty = code[first[0] : last[1]] == "0"
    is_in_place = not (
        any(low < start < high for (low, high), *_ in live)
        or code[start : first[0]].strip()
        or code[last[1] : start].strip()
    )
    parts = (term, code[first[0] : last[1]])
    if not (is_in_place and (is_empty or all(map(can_stand_in_sum, parts)))):
        return added(forgotten(text, index), term, is_inside=True)
    before, after = text[:start], text[end:]
    if is_empty and first[0] < start:
        before = text[: first[0]] + text[first[1] : start].removeprefix(" ")
    elif is_empty:
        after = text[end : first[0]] + text[first[1] :].removeprefix(" ")
        after = after if after.strip() else ""
    elif start < first[0] and code[first[0]] not in "+-":
        after = f"{text[end : first[0]]}+ {text[first[0] :]}"
    if term[0] not in "+-" and (index or (first[0] < start and not is_empty)):
        term = f"+ {term}"
    return before + term + _rejoined(after, every[index].goes_on)


def forgotten(text: str, index: int) -> str:
    """Without a muted term. The comments that it held stay."""
    term = muted_terms(text)[index]
    notes = "  ".join(term.text[slice(*each)] for each in comments(term.text))
    after = _rejoined(text[term.span[1] :], term.goes_on and not notes)
    return tidied(text[: term.span[0]] + notes + after)


def _rejoined(after: str, goes_on: bool) -> str:
    return re.sub(r"^\n[ \t]*", "", after) if goes_on else after
