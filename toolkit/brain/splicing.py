"""Changing parts of a brain file's text and leaving every other letter as it is."""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import NpcsmithError
from ..formula.tree import Span
from .file import parse_brain, reread
from .model import Brain, SomeBrain, require
from .source import Source


class Splice(NamedTuple):
    span: Span
    text: str


def as_written(
    brain: Brain, kind: type[SomeBrain], refusal: NpcsmithError
) -> tuple[SomeBrain, Source]:
    """A brain of one kind as read from its text, so that each part knows its place there."""
    found = require(brain, kind, refusal)
    return (found, found.source) if found.source else as_written(reread(found), kind, refusal)


def with_splices(source: Source, splices: Iterable[Splice]) -> Brain:
    """Splices at one place go in the order given."""
    pieces, done = [], 0
    for (start, end), text in sorted(splices, key=lambda each: each.span):
        pieces += [source.text[done:start], text]
        done = end
    return parse_brain("".join(pieces) + source.text[done:], source.path)


def line_end(source: Source) -> str:
    return "\r\n" if "\r\n" in source.text else "\n"
