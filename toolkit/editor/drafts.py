"""Text that is typed but not applied. Each draft knows its box, and so the edit that it makes."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..brain.text.source import Key, Source
from ..errors import NpcsmithError
from ..formula.printing import number_text
from ..rewrite.entries import entry
from ..rewrite.merge import merged
from ..rewrite.rows import old_places
from ..rewrite.written_numbers import written_numbers
from .changes import applied, typed_number

# For each list of rows, the place that each of its rows had before.
Orders = Mapping[Key, Sequence[int | None]]

# The edit that each kind of box makes, in the order in which several are applied.
_EDITS = {
    "number": "number",
    "setting": "setting",
    "field": "formula",
    "formula": "formula",
    "add": "add-term",
    "file": "text",
    "gone": "",
}


class ClashError(NpcsmithError):
    """The text under a draft has changed in the same lines."""


class TypedText(NamedTuple):
    """`base` is the text that it was typed over."""

    text: str
    base: str
    label: str

    @property
    def is_typed(self) -> bool:
        return self.text != self.base


class Box(NamedTuple):
    """A place to type. `place` tells the numbers of a formula apart."""

    kind: str
    key: Key
    place: int = 0

    @staticmethod
    def named(name: str) -> "Box":
        kind, key, index = json.loads(name)
        if kind not in _EDITS:
            raise ValueError(kind)
        return Box(kind, tuple(key), int(index))

    @property
    def name(self) -> str:
        """As the page spells it."""
        return json.dumps(self, ensure_ascii=False, separators=(",", ":"))

    @property
    def turn(self) -> int:
        return list(_EDITS).index(self.kind)

    def holds(self, source: Source) -> str:
        """What the box shows when nothing is typed."""
        if self.kind == "file":
            return source.text.replace("\r\n", "\n")
        value = entry(source, self.key)
        if self.kind == "gone" or (value is None and self.kind in ("add", "number")):
            raise NpcsmithError("The brain no longer has the place where this was typed.")
        if self.kind == "number" and isinstance(value, str):
            numbers = written_numbers(value)
            value = numbers[self.place].value if self.place < len(numbers) else None
        if value is None or self.kind == "add":
            return ""
        return value if isinstance(value, str) else number_text(value)

    def is_overtaken(self, source: Source, draft: TypedText) -> bool:
        now = self.holds(source)
        if self.kind in ("number", "setting") and typed_number(now) is not None:
            return typed_number(now) != typed_number(draft.base)
        return now != draft.base

    def caught_up(self, source: Source, draft: TypedText, insist: bool = False) -> str:
        """The typed text, with whatever has happened under it since."""
        if not self.is_overtaken(source, draft):
            return draft.text
        now = self.holds(source)
        both = merged(draft.base, draft.text, now, insist)
        if both is None:
            there = f" It now reads `{' '.join(now.split())}`." * bool(self.key and now)
            raise ClashError(f"The same text was changed while you were typing.{there}")
        return both

    def filled(self, source: Source, text: str) -> tuple[Source, str]:
        """The new file, which may not load, and what to call the edit."""
        details: dict[str, Any] = {"text": text}
        if self.kind == "number":
            details = {"index": self.place, "value": text}
        elif self.kind == "field" or (self.kind == "formula" and self.key[-1] == "when"):
            details["is_optional"] = True
        return applied(source, {"edit": _EDITS[self.kind], "key": self.key, **details})

    def followed(self, old: Source, new: Source, orders: Orders) -> "Box | None":
        """The box of the same item after an edit, if that is still there."""
        key, index = self.key, self.place
        if self.kind == "gone":
            return None
        if key[3:] and key[:3] in orders:
            if key[3] not in orders[key[:3]]:
                return None
            key = (*key[:3], orders[key[:3]].index(key[3]), *key[4:])
        texts = entry(old, self.key), entry(new, key)
        if self.kind == "number" and all(isinstance(each, str) for each in texts):
            order = old_places(*([(x.role, x.value) for x in written_numbers(t)] for t in texts))
            return Box(self.kind, key, order.index(index)) if index in order else None
        return Box(self.kind, key, index)


def followed(
    drafts: Mapping[Box, TypedText], old: Source, new: Source, orders: Orders
) -> dict[Box, TypedText]:
    """Typed text whose item is gone is kept, in a box of its own."""
    found: dict[Box, TypedText] = {}
    for box, draft in drafts.items():
        if (moved := box.followed(old, new, orders)) or draft.is_typed:
            found[moved or Box("gone", (), len(found))] = draft
    return found
