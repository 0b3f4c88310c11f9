"""The sections of a brain file that hold transition tables."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ...errors import suggest
from ...formula.parser import MAX_NUMBER
from ..shared_parts import read_shared
from ..text.reader import Reader
from ..text.source import Key
from ..text.toml import key_text, names_text, section, string_text
from .model import TableBrain
from .parts import ANY, START, STAY, Bands, Lessons, Row, Table
from .text import bands_entry, lessons_section, row_texts

KEYS = ("bands", "table", "lessons")
MAX_BANDS = 256

_ROW_KEYS = ("state", "when", "next", "taught", "agreed", "contested", "pinned")
_MAX_COUNT = 10**15

_ABOUT_BANDS = """\
# A number is read as a named band. Between the names stand the cut points.
# A value at a cut belongs to the band above it."""
_ABOUT_ROWS = """
# The NPC's state is the action that it chose last, and `start` when an episode begins.
# The first row whose `state` and `when` match gives the `next` action. What `when` leaves out
# may have any value. If no row matches, the NPC takes `fallback`; "(stay)" repeats its action.
# A row decided `taught` lessons in the logs, and `agreed` of them chose its `next`.
# `contested` names an action that many of the others chose: look at those rows first.
# Add `pinned = true` to a row, and no later teaching will change it."""
_ABOUT_LESSONS = """
# Nothing below affects a decision. It counts each action taught in each situation, so that
# `npcsmith teach` can weigh new logs against the old ones without reading those again."""


def write(brain: TableBrain) -> list[str]:
    bands = [bands_entry(*each) for each in brain.bands.items() if each[0] in brain.used]
    lines = section("bands", bands, _ABOUT_BANDS)
    lines += _ABOUT_ROWS.split("\n")
    if len(brain.tables) > 1:
        lines.append("# Another action column in `when` means its previous action.")
    for name, table in brain.tables.items():
        lines += [
            f"[table.{key_text(name)}]",
            f"actions = {names_text(table.actions)}",
            f"start = {string_text(table.start)}",
            f"fallback = {string_text(table.fallback)}",
            "rows = [",
            *(f"  {text}," for text in row_texts(brain, name)),
            "]",
            "",
        ]
    if taught := [name for name, table in brain.tables.items() if table.lessons.counts]:
        lines += _ABOUT_LESSONS.split("\n")[1:]
    return [*lines, *(line for name in taught for line in [*lessons_section(brain, name), ""])]


def read(reader: Reader) -> TableBrain:
    stated = {name: reader.raw(("table", name, "actions")) for name in reader.table(("table",))}
    shared = read_shared(reader, {n: map(str, a) for n, a in stated.items() if isinstance(a, list)})
    tables = {}
    for name, entry in reader.table(("table",)).items():
        if not isinstance(entry, dict):
            message = "Name the action column in the heading, as in [table.action]."
            reader.complain(("table", name), message)
        elif name in shared["inputs"] or name in shared["features"]:
            reader.complain(("table", name), f"`{name}` names an input or feature too. Rename one.")
        else:
            tables[name] = _heading(reader, ("table", name))
    if not reader.raw(("table",)):
        reader.complain(
            ("table",), "The brain has no table. Add [table.action] with its `actions`."
        )
    brain = TableBrain(**shared, tables=tables)
    brain = replace(brain, bands={n: _bands(reader, brain, n) for n in reader.table(("bands",))})
    reader.table(("lessons",), tables)
    whole = {
        name: replace(table, rows=_rows(reader, brain, name), lessons=_lessons(reader, name))
        for name, table in tables.items()
    }
    return replace(brain, tables=whole)


def _heading(reader: Reader, key: Key) -> Table:
    reader.table(key, ("actions", "start", "fallback", "rows"))
    actions = reader.texts((*key, "actions")) or ()
    if not actions:
        reader.complain(key, 'List the actions, as in actions = ["sit", "run"].')
        return Table(actions, START, STAY, ())
    start = _one_of(reader, (*key, "start"), (*actions, START))
    fallback = _one_of(reader, (*key, "fallback"), (*actions, STAY))
    if reader.raw((*key, "start")) is None:
        reader.complain(key, f"Give the first state, as in start = {string_text(actions[0])}.")
    if reader.raw((*key, "fallback")) is None:
        reader.complain(key, f'Say what to do when no row matches, as in fallback = "{STAY}".')
    if reader.raw((*key, "rows")) is None:
        reader.complain(key, "The table has no `rows`. Add them, or rows = [] for none.")
    return Table(actions, START if start is None else start, fallback or STAY, ())


def _one_of(reader: Reader, key: Key, actions: Sequence[str]) -> str | None:
    value = reader.get(key, str)
    if value is None or value in actions:
        return value
    fix = f"{suggest(value, actions)} A new one must be added to `actions` first."
    reader.complain(key, f"`{value}` is not among this table's actions. {fix}")
    return None


def _bands(reader: Reader, brain: TableBrain, name: str) -> Bands:
    key = ("bands", name)
    numbers = [n for n in (*brain.inputs, *brain.features) if n not in brain.vocabulary]
    if name not in numbers:
        fix = suggest(name, numbers)
        reader.complain(key, f"Only a number input or feature has bands, not `{name}`. {fix}")
    entry = reader.raw(key)
    entry = entry if isinstance(entry, list) else []
    names = tuple(each for each in entry[::2] if isinstance(each, str))
    cuts = [each for each in entry[1::2] if _is_cut(each)]
    if not cuts or len(names) != len(cuts) + 1 or len(entry) != 2 * len(cuts) + 1:
        reader.complain(key, 'Put a cut point between each two names, as in ["low", 30, "high"].')
    elif any(low >= high for low, high in pairwise(cuts)):
        reader.complain(key, f"The cut points of `{name}` must rise from left to right.")
    elif len(set(names)) < len(names):
        reader.complain(key, f"Two bands of `{name}` have the same name. Rename one.")
    elif len(names) > MAX_BANDS:
        reader.complain(key, f"A number has at most {MAX_BANDS} bands. Join some.")
    return Bands(names, tuple(map(float, cuts)))


def _rows(reader: Reader, brain: TableBrain, decision: str) -> tuple[Row, ...]:
    key = ("table", decision, "rows")
    count = len(reader.get(key, list) or ()) if brain.tables[decision].actions else 0
    return tuple(_row(reader, brain, decision, (*key, index)) for index in range(count))


def _row(reader: Reader, brain: TableBrain, decision: str, key: Key) -> Row:
    table = brain.tables[decision]
    if not isinstance(reader.raw(key), dict):
        reader.complain(key, 'Write a row as { state = "sit", when = { ... }, next = "run" }.')
        return Row({}, "")
    entry, when = reader.table(key, _ROW_KEYS), {}
    if entry.get("state") != ANY or ANY in table.actions:
        state = _one_of(reader, (*key, "state"), table.states)
        when = {} if state is None else {decision: state}
    for column, value in reader.table((*key, "when")).items():
        word = _word(value)
        if column == decision or column not in brain.codes:
            reader.complain((*key, "when", column), _not_a_column(brain, decision, column))
        elif word is not None and word in brain.codes[column]:
            when[column] = word
        elif word != ANY:
            fix = "Write true or false." if brain.is_truth(column) else ""
            fix = fix or (word is None and 'Write one value, in "quotes".') or ""
            fix = fix or suggest(str(value), brain.vocabulary[column])
            reader.complain((*key, "when", column), f"`{column}` is never `{value}`. {fix}")
    if "next" not in entry:
        reader.complain(key, "This row has no `next`. Say which action it leads to.")
    taught = min(reader.count((*key, "taught")) or 0, _MAX_COUNT)
    return Row(
        when,
        _one_of(reader, (*key, "next"), table.actions) or "",
        taught,
        min(reader.count((*key, "agreed")) or 0, taught),
        reader.get((*key, "contested"), str),
        bool(reader.get((*key, "pinned"), bool)),
    )


def _word(value: Any) -> str | None:
    return str(value).lower() if isinstance(value, bool) else value if type(value) is str else None


def _not_a_column(brain: TableBrain, decision: str, name: str) -> str:
    if name == decision:
        return f"The last `{name}` is this row's state. Write it as state = ..."
    if name in brain.inputs or name in brain.features:
        example = f'{key_text(name)} = ["low", 30, "high"]'
        return f"`{name}` is a number. Name its ranges under [bands], as in {example}."
    known = [each for each in brain.vocabulary if each != decision]
    return f"`{name}` is not under [inputs] or [features]. {suggest(name, known)}"


def _lessons(reader: Reader, decision: str) -> Lessons:
    """Names are not checked here, so that an edit above never has to be repeated below."""
    key = ("lessons", decision)
    given = reader.table(key, ("columns", "counts", "logs", "cuts")).keys()
    if not given >= {"columns", "counts"} and reader.raw(key) is not None:
        reader.complain(key, "Lessons need `columns` and `counts`. Mend the section or delete it.")
    columns, counts = reader.texts((*key, "columns")) or (), {}
    for index, entry in enumerate(reader.get((*key, "counts"), list) or ()):
        *values, votes = entry if isinstance(entry, list) and entry else [None]
        context = tuple(word for word in map(_word, values) if word is not None)
        if (
            len(context) == len(values) == len(columns)
            and isinstance(votes, dict)
            and all(type(count) is int and 0 <= count <= _MAX_COUNT for count in votes.values())
        ):
            counts[context] = votes
        else:
            message = "This entry needs a value for each of `columns`, then { action = count }."
            reader.complain((*key, "counts", index), f"{message} Mend it or delete it.")
    cuts = {}
    for name, points in reader.table((*key, "cuts")).items():
        if isinstance(points, list) and all(map(_is_cut, points)):
            cuts[name] = tuple(sorted(map(float, points)))
        else:
            reader.complain(
                (*key, "cuts", name), "This needs a list of numbers. Mend or delete it."
            )
    return Lessons(columns, counts, reader.texts((*key, "logs")) or (), cuts)


def _is_cut(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= MAX_NUMBER
