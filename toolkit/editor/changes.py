"""The edits that the page may ask for. Each gives the new file, which may not load."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from ..brain.file import brain_text, parse_brain
from ..brain.text.source import BrainError, Key, Source
from ..brain.text.splice import line_end
from ..errors import NpcsmithError
from ..logs.spelling import read_number
from ..rewrite import mute as muting
from ..rewrite import written_terms as terms
from ..rewrite.entries import entry, put, with_items, without
from ..rewrite.knobs import promote
from ..rewrite.rows import without_stale_records
from ..rewrite.suggested_edits import place_words
from ..rewrite.text_edits import names_in, uncommented
from ..rewrite.written_numbers import spelt_out, with_number


def applied(source: Source, change: Mapping[str, Any]) -> tuple[Source, str]:
    """The new file, and what to call the edit."""
    details = dict(change)
    edit, label = _EDITS[details.pop("edit")]
    key = tuple(details.pop("key", ()))
    edited = without_stale_records(source, edit(source, key, **details))
    return edited, label.format(place_words(key) if key else "")


def reordered(source: Source, change: Mapping[str, Any]) -> dict[Key, list[int]]:
    """The old place of each row, if the edit moves or removes one."""
    key = tuple(change.get("key", ()))
    if change["edit"] not in ("move-row", "remove") or not isinstance(key[-1], int):
        return {}
    return {key[:-1]: _order(source, key, change.get("to"))}


def _order(source: Source, key: Key, to: int | None) -> list[int]:
    rows = [at for at in range(len(entry(source, key[:-1]))) if at != key[-1]]
    return rows if to is None else [*rows[:to], int(key[-1]), *rows[to:]]


def number_in(text: str) -> float:
    number = typed_number(text)
    if number is None:
        what = f"`{text}` is not a number" if text.strip() else "A number is missing"
        raise NpcsmithError(f"{what}. Write one such as 12 or -0.5.")
    return number


def typed_number(text: str) -> float | None:
    """A comma is taken for a decimal point, unless it may part thousands."""
    number = read_number(re.sub(r",(?!\d{3}$)", ".", text.strip().replace("\N{MINUS SIGN}", "-")))
    return number if number is not None and math.isfinite(number) else None


def _number(source: Source, key: Key, index: int, value: float | str) -> Source:
    # The page numbers a knob after the numbers of the formula that shows it.
    return with_number(source, key, index * (key[0] != "params"), number_in(str(value)))


def _value(source: Source, key: Key, value: Any) -> Source:
    if value is not None:
        return put(source, key, value)
    if key[-1] == "select":
        source = without(source, (*key[:-1], "temperature"))
    return without(source, key)


def _setting(source: Source, key: Key, text: str) -> Source:
    """A number or the name of a knob, or for a random wait two of them."""

    def meant(word: str) -> float | str | None:
        is_number = word and entry(source, ("params", word)) is None
        return number_in(word) if is_number else word or None

    is_range = key[-1] == "after" and " to " in text.strip()
    ends = [meant(each.strip()) for each in (text.split(" to ") if is_range else [text])]
    return _value(source, key, ends if is_range else ends[0])


def _formula(source: Source, key: Key, text: str, is_optional: bool = False) -> Source:
    if is_optional and not text.strip():
        return without(source, key)
    return uncommented(put(source, key, text), names_in(text))


def _to_a_term(edit: Callable[[str, int], str]) -> Callable[..., Source]:
    return lambda source, key, index: _formula(source, key, edit(source.typed(key), index))


def _add_term(source: Source, key: Key, text: str) -> Source:
    return _formula(source, key, terms.added(source.typed(key), text, "amounts" in key))


def _create(source: Source, key: Key, value: Any) -> Source:
    if not str(key[-1]).strip():
        raise NpcsmithError("Give it a name first.")
    if entry(source, key) is not None:
        raise NpcsmithError(f"There is a `{key[-1]}` already. Choose another name.")
    return put(source, key, value)


def _remove(source: Source, key: Key) -> Source:
    edited = without(source, key)
    try:
        parse_brain(edited.text, source.path)
    except BrainError as error:
        users = [place_words(x.key) for x in error.problems if x.key and x.key != key[:-1]]
        if isinstance(key[-1], str) and users:
            where = ", ".join(dict.fromkeys(users))
            raise NpcsmithError(f"`{key[-1]}` is still used in {where}. Change that.") from None
    return edited


def _add_row(source: Source, key: Key, row: dict[str, Any], index: int) -> Source:
    rows: list[int | dict[str, Any]] = [*range(len(entry(source, key) or ()))]
    return with_items(source, key, [*rows[:index], row, *rows[index:]])


def _move_row(source: Source, key: Key, to: int) -> Source:
    return with_items(source, key[:-1], _order(source, key, to))


def _promote(source: Source, key: Key, index: int, name: str, low: str, high: str) -> Source:
    source, number = spelt_out(source, key, index)
    least, most = (number_in(each) if each.strip() else None for each in (low, high))
    brain = parse_brain(source.text, source.path)
    text = promote(brain, key, number.span, name.strip(), least, most, number.sign)
    return Source(source.path, text)


def _variant(source: Source, key: Key) -> Source:
    tuned = parse_brain(source.text, source.path).tuned(str(key[-1]))
    return Source(source.path, brain_text(tuned))


def _text(source: Source, key: Key, text: str) -> Source:
    """A browser ends every line in LF."""
    is_same = text == source.text.replace("\r\n", "\n")
    return source if is_same else Source(source.path, text.replace("\n", line_end(source)))


_EDITS: dict[str, tuple[Callable[..., Source], str]] = {
    "number": (_number, "a number in {}"),
    "value": (_value, "the change to {}"),
    "setting": (_setting, "the change to {}"),
    "formula": (_formula, "the formula of {}"),
    "add-term": (_add_term, "adding a term to {}"),
    "remove-term": (_to_a_term(terms.removed), "removing a term of {}"),
    "mute": (_to_a_term(muting.muted), "muting a term of {}"),
    "unmute": (_to_a_term(muting.unmuted), "unmuting a term of {}"),
    "forget": (_to_a_term(muting.forgotten), "removing a term of {}"),
    "pin": (_to_a_term(terms.pin_toggled), "the pin in {}"),
    "create": (_create, "adding {}"),
    "remove": (_remove, "removing {}"),
    "add-row": (_add_row, "adding a row"),
    "move-row": (_move_row, "moving {}"),
    "promote": (_promote, "making a knob in {}"),
    "variant": (_variant, "setting the knobs to {}"),
    "text": (_text, "the change to the text"),
}
