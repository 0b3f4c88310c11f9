"""What the page can draw in a section. A field's key is its entry's place in the file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..brain.text.source import Key, Source
from ..formula.printing import number_text
from ..rewrite.entries import entry
from .figures import Json


def formula(key: Key, title: str, **more: Any) -> Json:
    """`more` may hold `code`, its colour, and `isRemovable`."""
    return {"type": "formula", "key": key, "title": title, **more}


def fields(title: str, *items: Json) -> Json:
    return {"type": "fields", "title": title, "fields": items}


def grid(title: str, columns: Sequence[str], rows: Iterable[Json], **more: Any) -> Json:
    return {"type": "grid", "title": title, "columns": columns, "rows": list(rows), **more}


def row(title: str, cells: Iterable[Json | str], **more: Any) -> Json:
    """With `key` it can be removed, and with `count`, the length of its list, moved too."""
    return {"title": title, "cells": list(cells), **more}


def picture(title: str, markup: str) -> Json:
    return {"type": "picture", "title": title, "markup": markup}


def adding(what: str, key: Key, value: Any) -> Json:
    return {"type": "add", "title": what, "key": key, "value": value}


def button(label: str, edit: str, key: Key, **details: Any) -> Json:
    return {"kind": "button", "label": label, "change": {"edit": edit, "key": key, **details}}


def named(names: Iterable[str]) -> dict[str, str]:
    return {name or "(empty)": name for name in names}


class Entry(NamedTuple):
    """A place in the file, and the fields that can show what stands there."""

    source: Source
    key: Key = ()

    def at(self, *key: str | int) -> "Entry":
        return Entry(self.source, (*self.key, *key))

    @property
    def value(self) -> Any:
        return entry(self.source, self.key)

    def number(self, label: str, hint: str = "") -> Json:
        """An empty box removes the entry."""
        ends = self.value if isinstance(self.value, list) else [self.value]
        text = " to ".join(number_text(x) if type(x) in (int, float) else x or "" for x in ends)
        return self._field("number", label, hint, text)

    def setting(self, label: str, hint: str = "") -> Json:
        """A number for which a knob may stand."""
        return self.number(label, hint) | {"canPromote": type(self.value) in (int, float)}

    def choice(self, label: str, options: Mapping[str, Any], hint: str = "", **more: Any) -> Json:
        """`options` are by their labels. The value None removes the entry.

        `more` may hold the `value`, where the file can spell that in other ways.
        """
        field = self._field("choice", label, hint, self.value)
        return field | {"options": [*options.items()], **more}

    def flag(self, label: str, hint: str = "") -> Json:
        return self._field("flag", label, hint, bool(self.value))

    def test(self, label: str, hint: str = "") -> Json:
        return self._field("test", label, hint, str(self.value or ""))

    def _field(self, kind: str, label: str, hint: str, value: Any) -> Json:
        return {"kind": kind, "key": self.key, "label": label, "hint": hint, "value": value}
