"""Setting and removing any entry of a brain file, and leaving every other letter as it is."""

import copy
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import getitem
from typing import Any

from ..brain.text.source import Key, Source
from ..brain.text.splice import Splice, line_end, relisted
from ..brain.text.toml import key_text, string_text
from ..errors import NpcsmithError
from ..formula.printing import number_text
from .text_edits import new_formula, spliced

# Each of these has a heading for each name under it, as in [controls.action].
_NAMED_SECTIONS = ("scores", "controls", "variants", "modes", "picks", "lists", "tiers", "table")
# The rest of a line, and the comments below it unless they lead straight into the next heading.
_REST = re.compile(r"[^\r\n]*+(?:(?:\r?\n[ \t]*\#[^\r\n]*+)++(?!\r?\n[ \t]*\[))?")


def entry(source: Source, key: Key) -> Any:
    """The value under a key, or None."""
    value: Any = source.data
    try:
        for part in key:
            value = None if isinstance(value, str) else value[part]
    except (LookupError, TypeError):
        return None
    return value


def put(source: Source, key: Key, value: Any, note: str = "") -> Source:
    """The file with a value under this key. `note` is a comment line for a new section."""
    if entry(source, key) == value:
        return source
    intended = partial(_set, key, value)
    if key not in source.places:
        return _checked(source, intended, [_added(source, key, value, note)])
    if isinstance(value, str) and isinstance(entry(source, key), str):
        with suppress(NpcsmithError):
            return _checked(source, intended, [_retyped(source, key, value)])
        return _checked(source, intended, [new_formula(source, key, value)])
    return _checked(source, intended, [Splice(source.places[key].value, value_text(value))])


def _set(key: Key, value: Any, data: Any) -> None:
    for part in key[:-1]:
        data = data[part] if isinstance(part, int) else data.setdefault(part, {})
    data[key[-1]] = value


def with_entries(source: Source, entries: Mapping[Key, Any]) -> Source:
    """`put` for several keys in turn."""
    for key, value in entries.items():
        source = put(source, key, value)
    return source


def without(source: Source, key: Key) -> Source:
    """The file without an entry, or a whole section. Comments stay."""
    if key not in source.places:
        return source
    if isinstance(key[-1], int):
        count = len(entry(source, key[:-1]))
        return with_items(source, key[:-1], [at for at in range(count) if at != key[-1]])

    def intended(data: Any) -> None:
        del reduce(getitem, key[:-1], data)[key[-1]]

    return _checked(source, intended, _cuts(source, key))


def _cuts(source: Source, key: Key) -> list[Splice]:
    owners = {place: each for each, place in sorted(source.places.items(), key=lambda x: len(x[0]))}
    written = {each for each in owners.values() if each[: len(key)] == key} - {*source.headings}
    outermost = [k for k in written if not any(k[:n] in written for n in range(len(k)))]
    cuts = [_cut(source, source.places[k].key[0], source.places[k].value[1]) for k in outermost]
    left = {each for each in owners.values() if each[: len(key)] != key}
    for each, start in source.headings.items():
        # A mode or a variant means something while it is empty.
        is_emptied = each == key[: len(each)] and key[0] not in ("modes", "variants")
        is_emptied &= not any(other[: len(each)] == each for other in left - {each})
        if each[: len(key)] == key or is_emptied:
            end = source.text.index("]", source.places[each].key[1]) + 1
            cuts.append(_cut(source, start, end + isinstance(each[-1], int)))
    return cuts


def with_items(source: Source, key: Key, items: Sequence[int | dict[str, Any]]) -> Source:
    """The file with another list under a key. A whole number names an item of the old one."""
    old = entry(source, key)
    new = [old[each] if isinstance(each, int) else each for each in items]
    if old is None:
        return put(source, key, new)
    has_headings = (*key, 0) in source.headings
    if has_headings and not items:
        return without(source, key)
    if has_headings:
        splices = _under_headings(source, key, items)
    else:
        pairs = [(x, None) if isinstance(x, int) else (None, value_text(x)) for x in items]
        span, text = relisted(source, key, pairs)
        splices = [Splice(span, re.sub(r"\r?\n", line_end(source), text))]
    return _checked(source, partial(_set, key, new), splices)


def _under_headings(
    source: Source, key: Key, items: Sequence[int | dict[str, Any]]
) -> list[Splice]:
    """For a list with a [[heading]] for each item. Each moves with the comments above it."""
    text, newline, spans = source.text, line_end(source), []
    for at in range(len(entry(source, key))):
        start = text.rfind("\n", 0, source.headings[*key, at]) + 1
        while start and text[(above := text.rfind("\n", 0, start - 1) + 1)] == "#":
            start = above
        end = max(x.value[1] for k, x in source.places.items() if k[: len(key) + 1] == (*key, at))
        spans.append((start, end + len(re.split("[\r\n]", text[end:], maxsplit=1)[0])))
    blocks = [
        text[slice(*spans[each])]
        if isinstance(each, int)
        else newline.join([f"[[{_dotted(key)}]]", *(_line((n,), x) for n, x in each.items())])
        for each in items
    ]
    if len(items) < len(spans):
        return [
            cut for at in range(len(spans)) if at not in items for cut in _cuts(source, (*key, at))
        ]
    blocks[len(spans) - 1 :] = [(2 * newline).join(blocks[len(spans) - 1 :])]
    return [*map(Splice, spans, blocks)]


def value_text(value: Any) -> str:
    match value:
        case bool():
            return str(value).lower()
        case str():
            return string_text(value)
        case list():
            return f"[{', '.join(map(value_text, value))}]"
        case dict():
            pairs = ", ".join(_line((name,), each) for name, each in value.items())
            return f"{{ {pairs} }}" if pairs else "{}"
    return number_text(value)


def _line(key: Key, value: Any) -> str:
    return f"{_dotted(key)} = {value_text(value)}"


def _dotted(key: Key) -> str:
    return ".".join(key_text(part) for part in key if isinstance(part, str))


def _retyped(source: Source, key: Key, new: str) -> Splice:
    """Only the letters that differ, within the quotes that the designer chose."""
    old, offsets = source.typed(key), source.offsets(key)
    head = len(os.path.commonprefix([old, new]))  # noqa: RUF071 (these are not paths)
    tail = len(os.path.commonprefix([old[head:][::-1], new[head:][::-1]]))  # noqa: RUF071
    lines = new[head : len(new) - tail].split("\n")
    if source.text[source.places[key].value[0]] == '"':
        lines = [string_text(line)[1:-1] for line in lines]
    if "\n" in old and "\n" not in new:
        return new_formula(source, key, new)
    return Splice((offsets[head], offsets[len(old) - tail]), line_end(source).join(lines))


def _added(source: Source, key: Key, value: Any, note: str) -> Splice:
    places, text, headings = source.places, source.text, source.headings
    parents = [key[:length] for length in range(len(key) - 1, 0, -1) if key[:length] in places]
    for parent in (each for each in parents if _is_in_braces(source, each)):
        start, end = places[parent].value
        last = len(text[: end - 1].rstrip())
        for part in reversed(key[len(parent) + 1 :]):
            value = {part: value}
        line = _line(key[len(parent) :][:1], value)
        if last == start + 1:
            return Splice((start, end), f"{{ {line} }}")
        return Splice((last, last), f", {line}")
    section = key[: 1 + (key[0] in _NAMED_SECTIONS)]
    is_whole = section == key and isinstance(value, dict)
    heading = next((each for each in parents if each in headings), ())
    is_dotted = section in places and not any(x[: len(section)] == section for x in headings)
    if not is_whole and (len(heading) >= len(section) or section == key or is_dotted):
        return _under(source, headings.get(heading, -1), [_line(key[len(heading) :], value)])
    pairs = [((n,), x) for n, x in value.items()] if is_whole else [(key[len(section) :], value)]
    lines = [_line(*each) for each in pairs]
    kin = [at for each, at in headings.items() if each[0] == key[0]]
    if key[0] in ("params", "features", "memory"):
        kin = [at for each, at in headings.items() if each[0] in ("inputs", "lists", "params")]
    opening = ["", *[note] * bool(note), f"[{_dotted(section)}]"]
    return _under(source, max(kin or headings.values(), default=-1), [*opening, *lines], False)


def _is_in_braces(source: Source, key: Key) -> bool:
    """A table that a dotted key only implies has the place of an entry inside it."""
    place = source.places[key]
    return source.text[place.value[0]] == "{" and not any(
        other == place and len(each) > len(key) for each, other in source.places.items()
    )


def _under(source: Source, heading: int, lines: list[str], is_entry: bool = True) -> Splice:
    """Lines after the entries of the heading that begins at this place."""
    text = source.text
    stop = min((at for at in source.headings.values() if at > heading), default=len(text))
    last = max((x.value[1] for x in source.places.values() if x.value[1] <= stop), default=0)
    rest = _REST.match(text, last)
    assert rest is not None
    end = last + len(re.split("[\r\n]", rest[0])[0]) if is_entry else rest.end()
    return Splice((end, end), "".join(line_end(source) + each for each in lines))


def _cut(source: Source, start: int, end: int) -> Splice:
    """An entry with its comma, or with its line unless a comment stands there."""
    text = source.text
    before, after = text[:start].rstrip(" \t"), re.compile(r"[ \t]*(,[ \t]*)?").match(text, end)
    assert after is not None
    if after[1]:
        return Splice((start, after.end()), "")
    if before.endswith(","):
        return Splice((len(before) - 1, end), "")
    if before.endswith("{") or text[after.end() : after.end() + 1] == "#":
        return Splice((start, after.end()), "")
    line_start = len(before.removesuffix("\n").removesuffix("\r"))
    if text[start] == "[":
        line_start = len(text[:line_start].removesuffix("\n").removesuffix("\r"))
    return Splice((line_start, after.end()), "")


def _checked(source: Source, intended: Callable[[Any], None], splices: Iterable[Splice]) -> Source:
    """TOML can be laid out in many ways, so the result must prove to hold what was meant."""
    new, wanted = spliced(source, splices), copy.deepcopy(source.data)
    with suppress(NpcsmithError, LookupError, TypeError, AttributeError):
        intended(wanted)
        if _filled(new.data) == _filled(wanted):
            return new
    raise NpcsmithError(
        f"{source.path}: this change does not fit into the file as it is laid out. "
        "Make it in the file's text."
    )


def _filled(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    return {name: kept for name, each in data.items() if (kept := _filled(each)) != {}}
