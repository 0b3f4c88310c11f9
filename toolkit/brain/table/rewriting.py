"""Writing changed tables into a brain file's text, and leaving every other letter as it is."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ...errors import NpcsmithError
from ...formula.tree import Span
from ..model import Brain, require
from ..source import Key, Source
from ..splicing import Splice, as_written, line_end, with_splices
from ..toml_text import string_text
from .model import TableBrain
from .text import counts_text, lessons_section, names_text, row_texts

_Change = tuple[Span, str]
# For each table's new rows, the index of the old row that each continues, or None.
Origins = Mapping[str, Sequence[int | None]]

_COMMENT = re.compile(r"#[^\r\n]*")


def written(brain: Brain, command: str) -> TableBrain:
    """The brain as read from its text."""
    refusal = NpcsmithError(
        f"`{command}` works on transition tables, and this brain has formulas. "
        + "Tune those with `npcsmith refit`. " * brain.imitates
        + "Learn a table with --model dn."
    )
    return as_written(brain, TableBrain, refusal)[0]


def rewritten(old: TableBrain, new: TableBrain, origins: Origins) -> TableBrain:
    """`new`, with the text of `old` wherever the two agree. Comments go with their rows."""
    source = old.source
    assert source is not None
    newline = line_end(source)
    splices = [
        Splice(span, re.sub(r"\r?\n", newline, text))
        for span, text in _splices(source, old, new, origins)
    ]
    misfit = NpcsmithError(
        f"{source.path}: the changes do not fit into this file as it is laid out, so it is "
        "left as it is. Write each table as `npcsmith learn` does, under [table.NAME] with "
        'rows = [ { ... }, ... ], and call no new value "any".'
    )
    try:
        result = require(with_splices(source, splices), TableBrain, misfit)
    except NpcsmithError:
        raise misfit from None
    if result.tables != new.tables:
        raise misfit
    return result


def _splices(
    source: Source, old: TableBrain, new: TableBrain, origins: Origins
) -> Iterator[_Change]:
    for name, each in new.inputs.items():
        added = each.values[len(old.inputs[name].values) :]
        yield from _appended(source, ("inputs", name, "values"), added)
    for name, table in new.tables.items():
        before, key = old.tables[name], ("table", name)
        yield from _appended(source, (*key, "actions"), table.actions[len(before.actions) :])
        for word in ("start", "fallback"):
            if getattr(table, word) != getattr(before, word):
                yield source.places[*key, word].value, string_text(getattr(table, word))
        if table.rows != before.rows:
            yield _rows(source, old, new, name, origins[name])
        if table.lessons == before.lessons:
            continue
        if ("lessons", name) not in source.places:
            section = "\n".join(["", *lessons_section(new, name), ""])
            yield (len(source.text), len(source.text)), section
            continue
        if table.lessons.columns != before.lessons.columns:
            yield source.places["lessons", name, "columns"].value, names_text(table.lessons.columns)
        span, _, gaps = _items(source, ("lessons", name, "counts"))
        notes = "".join(f"\n  {note}" for gap in gaps for note in _COMMENT.findall(gap))
        yield span, "[" + notes + counts_text(new, table.lessons)[1:]


def _appended(source: Source, key: Key, names: Sequence[str]) -> Iterator[_Change]:
    if names:
        end = _items(source, key)[1][-1][1]
        yield (end, end), "".join(f", {string_text(name)}" for name in names)


def _items(source: Source, key: Key) -> tuple[Span, list[Span], list[str]]:
    """A list's place, each item's, and the commas, space and comments around the items."""
    start, end = source.places[key].value
    spans: list[Span] = []
    while (*key, len(spans)) in source.places:
        spans.append(source.places[*key, len(spans)].value)
    edges = pairwise([(start, start + 1), *spans, (end - 1, end)])
    return (start, end), spans, [source.text[left[1] : right[0]] for left, right in edges]


def _rows(
    source: Source, old: TableBrain, new: TableBrain, name: str, origins: Sequence[int | None]
) -> _Change:
    whole, spans, gaps = _items(source, ("table", name, "rows"))
    # What follows a row on its line, and the lines above the next one.
    tails, leads = [], []
    for gap in gaps:
        tail, found, lead = re.sub(r"(#[^\n]*)|,", r"\1", gap.replace("\r", "")).partition("\n")
        tails.append(tail if "#" in tail else "")
        leads.append(found + lead)
    # A deleted row leaves its comments to the next row that stays.
    kept = set(origins)
    for index in range(len(spans)):
        if index not in kept:
            notes = _COMMENT.findall(leads[index] + "\n" + tails[index + 1])
            left = "".join(f"\n  {note}" for note in notes)
            leads[index + 1] = left + (leads[index + 1] or "\n" * bool(left))
    text = ["[", tails[0]]
    for row, fresh, origin in zip(
        new.tables[name].rows, row_texts(new, name), origins, strict=True
    ):
        if origin is None:
            text.append(f"\n  {fresh},")
            continue
        is_same = row == old.tables[name].rows[origin]
        own = source.text[slice(*spans[origin])] if is_same else fresh
        text += [leads[origin] or "\n  ", own, ",", tails[origin + 1]]
    return whole, "".join([*text, leads[-1] or "\n", "]"])
