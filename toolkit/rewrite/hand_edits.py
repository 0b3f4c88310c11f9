"""Telling what has been written into a brain file since it was learned."""

import re
from base64 import b32encode
from collections.abc import Iterator
from dataclasses import replace
from textwrap import wrap
from typing import Any

from ..brain.file import brain_text, parse_brain
from ..brain.model import Brain
from ..brain.text.source import Key, Source
from ..brain.text.splice import COMMENT
from ..program.program import fingerprint

_STAMP = "# To tell your edits by: "
_MARK_LENGTH = 3
# Each of these sections counts as one entry, which keeps the stamp short.
_WHOLE = ("log", "inputs", "lists", "tiers")
# An entry of these counts as one, whatever it holds.
_FLAT = (("params",), ("variants",))
# Comments of `learn`'s that turn on what a brain does not keep, such as unread inputs.
_NOTES = (
    _STAMP,
    "#   ",
    "# Also:",
    "# Logged but",
    "# An empty cell",
    "# Values worked out",
    "# What the game passes",
)
_UNREAD_FIELD = re.compile(r"# .+ = \{")
# Without a stamp, only what no learner writes is known to be the designer's.
_BY_HAND = re.compile(r"^(params|variants|expect|weakness|controls)\b|pin\(|'pinned': True")


def stamped(brain: Brain) -> Brain:
    """A brain of formulas that has just been learned, with a last line that says how it was."""
    if brain.kind != "scores" or brain.source is None:
        return brain
    marks = "".join(map(_mark, _entries(brain.source.data)))
    return parse_brain(f"{brain.source.text}{_STAMP}{marks}\n", brain.source.path)


def hand_edits(brain: Brain) -> list[str]:
    """The entries that were added or changed, by their dotted keys, and then new comments."""
    source = brain.source
    assert source is not None
    marks = wrap(source.text.partition(_STAMP)[2].partition("\n")[0], _MARK_LENGTH)
    found = [
        ".".join(map(str, key))
        for key, value in _entries(source.data)
        if (_mark((key, value)) not in marks if marks else _BY_HAND.search(f"{key[0]} {value}"))
    ]
    usual = {*_comments(Source("", brain_text(replace(brain))))}
    return found + [each for each in _comments(source) if each not in usual]


def _mark(entry: tuple[Key, str]) -> str:
    return b32encode(bytes.fromhex(fingerprint(entry))).decode()[:_MARK_LENGTH].lower()


def _entries(data: dict[str, Any], key: Key = ()) -> Iterator[tuple[Key, str]]:
    for name, value in data.items():
        if isinstance(value, dict) and key not in _FLAT and (key or name not in _WHOLE):
            yield from _entries(value, (*key, name))
        else:
            yield (*key, name), repr(value)


def _comments(source: Source) -> list[str]:
    unread = {start for start, _ in source.switched_off.values()}
    found = (x[0].rstrip() for x in COMMENT.finditer(source.text) if x.start() not in unread)
    return [x for x in found if not x.startswith(_NOTES) and not _UNREAD_FIELD.match(x)]
