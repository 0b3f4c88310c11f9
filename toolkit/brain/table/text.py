"""Rows, bands and lessons as they are written in a brain file."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ...aligning import padded
from ...formula.printing import number_text
from ..text.toml import filled, key_text, names_text, string_text
from .model import TableBrain
from .parts import ANY, TRUTHS, UNKNOWN, Bands, Lessons, Row, Table, rival_of


def value_text(brain: TableBrain, column: str, value: str) -> str:
    return value if brain.is_truth(column) and value in TRUTHS else string_text(value)


def row_texts(brain: TableBrain, decision: str) -> list[str]:
    """Each row as an inline table, aligned with the others."""
    rows = brain.tables[decision].rows
    cells = padded([_cells(brain, decision, row) for row in rows])
    return ["{ " + " ".join(filter(None, line)).rstrip(" ,") + " }" for line in cells]


def _cells(brain: TableBrain, decision: str, row: Row) -> list[str]:
    # Where an action is really called "any", a row for any state leaves the key out.
    state = row.when.get(decision, None if ANY in brain.codes[decision] else ANY)
    when = ", ".join(
        f"{key_text(column)} = {value_text(brain, column, row.when[column])}"
        for column in brain.columns[decision][1:]
        if column in row.when
    )
    marks = [f"contested = {string_text(row.contested)},"] if row.contested is not None else []
    return [
        "" if state is None else f"state = {string_text(state)},",
        f"when = {{ {when} }}," if when else "",
        f"next = {string_text(row.next)},",
        f"taught = {row.taught}," if row.taught else "",
        f"agreed = {row.agreed}," if row.taught else "",
        " ".join([*marks, *["pinned = true"] * row.pinned]),
    ]


def bands_entry(name: str, bands: Bands) -> str:
    steps = zip(map(number_text, bands.cuts), map(string_text, bands.names[1:]), strict=True)
    return f"{key_text(name)} = [{', '.join([string_text(bands.names[0]), *chain(*steps)])}]"


def counts_text(brain: TableBrain, lessons: Lessons) -> str:
    def entry(context: Sequence[str], votes: Iterable[tuple[str, int]]) -> str:
        values = [value_text(brain, *pair) for pair in zip(lessons.columns, context, strict=True)]
        taught = ", ".join(f"{key_text(action)} = {count}" for action, count in votes)
        return f"[{', '.join(values)}, {{ {taught} }}]"

    entries = (entry(context, votes.items()) for context, votes in lessons.counts.items())
    return "\n".join(["[", *filled(entries), "]"])


def provenance_texts(lessons: Lessons) -> dict[str, str]:
    cuts = (f"{key_text(n)} = [{', '.join(map(number_text, x))}]" for n, x in lessons.cuts.items())
    return {"logs": names_text(lessons.logs), "cuts": f"{{ {', '.join(cuts)} }}"}


def lessons_section(brain: TableBrain, decision: str) -> list[str]:
    lessons = brain.tables[decision].lessons
    return [
        f"[lessons.{key_text(decision)}]",
        f"columns = {names_text(lessons.columns)}",
        *(
            f"{key} = {text}"
            for key, text in provenance_texts(lessons).items()
            if getattr(lessons, key)
        ),
        f"counts = {counts_text(brain, lessons)}",
    ]


def condition_words(brain: TableBrain, decision: str, row: Row) -> list[str]:
    """A row's conditions, apart from its state, for a person to read."""
    return [
        value_words(brain, column, row.when[column])
        for column in brain.columns[decision][1:]
        if column in row.when
    ]


def value_words(brain: TableBrain, column: str, value: str) -> str:
    if brain.is_truth(column):
        return column if value == "true" else f"not {column}"
    return f"{column} {'was' if column in brain.tables else '='} {value or '(empty)'}"


def row_words(brain: TableBrain, decision: str, row: Row) -> str:
    state = f"from {row.when.get(decision, 'any state')}"
    return f"{', '.join([state, *condition_words(brain, decision, row)])} -> {row.next}"


def fallback_words(table: Table) -> str:
    return "the NPC repeats its last action" if table.stays else f"the action is {table.fallback}"


def grid(brain: TableBrain, decision: str) -> list[list[str]]:
    """A heading and the rows, as cells for a person to read."""
    columns = brain.columns[decision]
    titles = [f"last {name}" if name in brain.tables else name for name in columns[1:]]
    lines = [["row", "state", *titles, "next", "taught", "agreed", ""]]
    for number, row in enumerate(brain.tables[decision].rows, start=1):
        asked = [row.when.get(column, ANY) or "(empty)" for column in columns]
        counts = [f"{row.taught:,}", f"{row.agreed / row.taught:.0%}"] if row.taught else ["", ""]
        marks = [f"contested by {row.contested}"] * (row.contested is not None)
        lines.append(
            [str(number), *asked, row.next, *counts, ", ".join(marks + ["pinned"] * row.pinned)]
        )
    return lines


def close_calls(brain: TableBrain, decision: str) -> list[tuple[str, str]]:
    """Well-taught contexts whose lessons disagree, which a merged row or the fallback may hide."""
    lessons, calls = brain.tables[decision].lessons, []
    for context, votes in lessons.counts.items():
        top = max(votes, key=votes.__getitem__, default="")
        rival = rival_of(votes, top)
        if rival is not None and votes[rival] >= 10:
            pairs = zip(lessons.columns, context, strict=True)
            words = ", ".join(value_words(brain, *pair) for pair in pairs if pair[1] != UNKNOWN)
            calls.append((-votes[rival], words, f"{top} {votes[top]:,}, {rival} {votes[rival]:,}"))
    return [(words, tally) for _, words, tally in sorted(calls)[:5]]
