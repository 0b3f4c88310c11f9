"""Telling which row of a list is which after an edit."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..brain.text.source import Key, Source
from .entries import entry, without

_LISTS = {"modes": "go", "table": "rows"}
_RULE, _RECORD = ("state", "when", "next"), ("taught", "agreed", "contested")


def row_lists(source: Source) -> Iterator[tuple[Key, list[Any]]]:
    """The ways out of each mode and the rows of each table, of a file that loads."""
    yield ("transitions", "go"), entry(source, ("transitions", "go")) or []
    for section, word in _LISTS.items():
        for name, part in source.data.get(section, {}).items():
            yield (section, name, word), part.get(word, [])


def old_places(old: Sequence[Any], new: Sequence[Any]) -> list[int | None]:
    """Where each new item stood before. Changed items pair up in order, if they are as many."""
    found: list[int | None] = [
        at if len(old) == len(new) and old[at] == each else None for at, each in enumerate(new)
    ]
    free = sorted({*range(len(old))}.difference(found))
    for at in (at for at, place in enumerate(found) if place is None):
        if (place := next((x for x in free if old[x] == new[at]), None)) is not None:
            found[at] = place
            free.remove(place)
    if len(free) != found.count(None):
        return found
    return [free.pop(0) if place is None else place for place in found]


def without_stale_records(old: Source, new: Source) -> Source:
    """The new file, in which an edited table row has lost the count of lessons that it decided."""
    for key, before in (each for each in row_lists(old) if each[0][0] == "table"):
        rows = entry(new, key)
        if not (isinstance(rows, list) and all(isinstance(each, dict) for each in rows)):
            continue
        for at, place in enumerate(old_places(before, rows)):
            if place is not None and _is_stale(before[place], rows[at]):
                for word in _RECORD:
                    new = without(new, (*key, at, word))
    return new


def _is_stale(old: dict[str, Any], new: dict[str, Any]) -> bool:
    changed = {word for word in (*_RULE, *_RECORD) if old.get(word) != new.get(word)}
    return bool(changed) and changed.isdisjoint(_RECORD)
