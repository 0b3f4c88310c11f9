"""Writing changed tables into a brain file's text, and leaving every other letter as it is."""

from collections.abc import Iterator, Mapping, Sequence

from ...errors import NpcsmithError
from ...formula.tree import Span
from ..model import Brain, require
from ..text.source import Key, Source
from ..text.splice import COMMENT, as_written, fitted, list_items, relisted
from ..text.toml import names_text, string_text
from .model import TableBrain
from .parts import Lessons
from .text import counts_text, lessons_section, provenance_texts, row_texts

_Change = tuple[Span, str]
# For each table's new rows, the index of the old row that each continues, or None.
Origins = Mapping[str, Sequence[int | None]]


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
    splices = list(_splices(source, old, new, origins))
    misfit = NpcsmithError(
        f"{source.path}: the changes do not fit into this file as it is laid out, so it is "
        "left as it is. Write each table as `npcsmith learn` does, under [table.NAME] with "
        'rows = [ { ... }, ... ], and call no new value "any".'
    )
    result = require(fitted(source, splices, misfit), TableBrain, misfit)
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
        yield from _provenance(source, name, before.lessons, table.lessons)
        span, _, gaps = list_items(source, ("lessons", name, "counts"))
        notes = "".join(f"\n  {note}" for gap in gaps for note in COMMENT.findall(gap))
        yield span, "[" + notes + counts_text(new, table.lessons)[1:]


def _provenance(source: Source, name: str, old: Lessons, new: Lessons) -> Iterator[_Change]:
    start, added = source.places["lessons", name, "counts"].key[0], ""
    for word, text in provenance_texts(new).items():
        if getattr(new, word) == getattr(old, word):
            continue
        if place := source.places.get(("lessons", name, word)):
            yield place.value, text
        else:
            added += f"{word} = {text}\n"
    yield (start, start), added


def _appended(source: Source, key: Key, names: Sequence[str]) -> Iterator[_Change]:
    if names:
        end = list_items(source, key)[1][-1][1]
        yield (end, end), "".join(f", {string_text(name)}" for name in names)


def _rows(
    source: Source, old: TableBrain, new: TableBrain, name: str, origins: Sequence[int | None]
) -> _Change:
    before, rows = old.tables[name].rows, new.tables[name].rows
    items = [
        (origin, None if origin is not None and row == before[origin] else fresh)
        for row, fresh, origin in zip(rows, row_texts(new, name), origins, strict=True)
    ]
    return relisted(source, ("table", name, "rows"), items)
