"""What the page can draw in a section. A field's key is its entry's place in the file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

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


def number(source: Source, key: Key, label: str, hint: str = "", **more: Any) -> Json:
    """An empty box removes the entry."""
    value = entry(source, key)
    ends = value if isinstance(value, list) else [value]
    text = " to ".join(number_text(x) if type(x) in (int, float) else x or "" for x in ends)
    return _field("number", key, label, hint, value=text, **more)


def setting(source: Source, key: Key, label: str, hint: str = "") -> Json:
    """A number for which a knob may stand."""
    return number(source, key, label, hint, canPromote=type(entry(source, key)) in (int, float))


def choice(key: Key, label: str, value: Any, options: Mapping[str, Any], hint: str = "") -> Json:
    """`options` are by their labels. The value None removes the entry."""
    return _field("choice", key, label, hint, value=value, options=list(options.items()))


def flag(source: Source, key: Key, label: str, hint: str = "") -> Json:
    return _field("flag", key, label, hint, value=bool(entry(source, key)))


def test(source: Source, key: Key, label: str, hint: str) -> Json:
    return _field("test", key, label, hint, value=str(entry(source, key) or ""))


def named(names: Iterable[str]) -> dict[str, str]:
    return {name or "(empty)": name for name in names}


def _field(kind: str, key: Key, label: str, hint: str, **more: Any) -> Json:
    return {"kind": kind, "key": key, "label": label, "hint": hint, **more}
