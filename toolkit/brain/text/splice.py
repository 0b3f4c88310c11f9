"""Changing parts of a brain file's text and leaving every other letter as it is."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...errors import NpcsmithError
from ...formula.tree import Span
from ..file import parse_brain, reread
from ..model import Brain, SomeBrain, require
from .source import Key, Source

COMMENT = re.compile(r"#[^\r\n]*")


class Splice(NamedTuple):
    span: Span
    text: str


def as_written(
    brain: Brain, kind: type[SomeBrain], refusal: NpcsmithError
) -> tuple[SomeBrain, Source]:
    """A brain of one kind as read from its text, so that each part knows its place there."""
    found = require(brain, kind, refusal)
    return (found, found.source) if found.source else as_written(reread(found), kind, refusal)


def spliced_text(source: Source, splices: Iterable[Splice]) -> str:
    """Splices at one place go in the order given."""
    pieces, done = [], 0
    for (start, end), text in sorted(splices, key=lambda each: each.span):
        pieces += [source.text[done:start], text]
        done = end
    return "".join(pieces) + source.text[done:]


def line_end(source: Source) -> str:
    return "\r\n" if "\r\n" in source.text else "\n"


def fitted(source: Source, splices: Iterable[tuple[Span, str]], misfit: NpcsmithError) -> Brain:
    """With the file's own line ends. Raises `misfit` if its layout makes the result no brain."""
    newline = line_end(source)
    text = spliced_text(source, (Splice(at, re.sub(r"\r?\n", newline, x)) for at, x in splices))
    try:
        return parse_brain(text, source.path)
    except NpcsmithError:
        raise misfit from None


def list_items(source: Source, key: Key) -> tuple[Span, list[Span], list[str]]:
    """A list's place, each item's, and the commas, space and comments around the items."""
    start, end = source.places[key].value
    spans: list[Span] = []
    while (*key, len(spans)) in source.places:
        spans.append(source.places[*key, len(spans)].value)
    edges = pairwise([(start, start + 1), *spans, (end - 1, end)])
    return (start, end), spans, [source.text[left[1] : right[0]] for left, right in edges]


def relisted(source: Source, key: Key, items: Sequence[tuple[int | None, str | None]]) -> Splice:
    """A list with other items: each names the old one that it continues, if any, and has new text
    unless it is the same. Comments go with their items."""
    whole, spans, gaps = list_items(source, key)
    # What follows a row on its line, and the lines above the next one.
    tails, leads = [], []
    for gap in gaps:
        tail, found, lead = re.sub(r"(#[^\n]*)|,", r"\1", gap.replace("\r", "")).partition("\n")
        tails.append(tail if "#" in tail else "")
        leads.append(found + lead)
    # A deleted row leaves its comments to the next row that stays.
    kept = {origin for origin, _ in items}
    for index in range(len(spans)):
        if index not in kept:
            notes = COMMENT.findall(leads[index] + "\n" + tails[index + 1])
            left = "".join(f"\n  {note}" for note in notes)
            leads[index + 1] = left + (leads[index + 1] or "\n" * bool(left))
    text = ["[", tails[0]]
    for origin, fresh in items:
        if origin is None:
            text.append(f"\n  {fresh},")
            continue
        own = source.text[slice(*spans[origin])] if fresh is None else fresh
        text += [leads[origin] or "\n  ", own, ",", tails[origin + 1]]
    return Splice(whole, "".join([*text, leads[-1] or "\n", "]"]))
