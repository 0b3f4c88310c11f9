"""A brain's tables, or its modes, as one CSV sheet, which `npcsmith import` reads back."""

from collections.abc import Sequence

from ..brain.modes.model import SHEET_HEADINGS, Ways, mode_words
from ..brain.table.cells import CONDITION, cell
from ..brain.table.model import TableBrain
from ..brain.table.parts import ANY, Row
from ..brain.text.sheet_stamps import STAMP, stamps
from ..files import csv_text
from ..formula.printing import formula_text
from ..formula.tree import Param


def sheet(brain: TableBrain) -> str:
    several = len(brain.tables) > 1
    columns = [name for name in brain.vocabulary if several or name not in brain.tables]

    def condition(row: Row, column: str) -> str:
        if column not in row.when:
            return ANY
        value = row.when[column]
        return {"true": "yes", "false": "no"}[value] if brain.is_truth(column) else cell(value)

    lines: list[Sequence[object]] = []
    conditions = [CONDITION + name for name in columns]
    record = ["taught", "agreed", "contested", "pinned"]
    lines.append([*["table"] * several, "row", "state", *conditions, "next", *record, STAMP])
    stamp = stamps(brain.tables)
    for name, table in brain.tables.items():
        title, blanks = [cell(name)] * several, [""] * (1 + len(columns))
        unrecorded = [*[""] * len(record), stamp[name]]
        lines.append([*title, "start", *blanks, cell(table.start), *unrecorded])
        for number, row in enumerate(table.rows, start=1):
            asked = ["" if column == name else condition(row, column) for column in columns]
            counts = [row.taught, row.agreed] if row.taught else ["", ""]
            marks = ["" if row.contested is None else cell(row.contested), "yes" * row.pinned]
            cells = [condition(row, name), *asked, cell(row.next), *counts, *marks]
            lines.append([*title, number, *cells, stamp[name]])
        lines.append([*title, "fallback", *blanks, cell(table.fallback), *unrecorded])
    return _marked(csv_text(lines))


def mode_sheet(ways: Ways) -> str:
    """A mode that is never left has a line too, which shows `import` that it was not forgotten."""
    lines: list[Sequence[object]] = [(*SHEET_HEADINGS, STAMP)]
    named = {mode_words(name): go for name, go in ways.items()}
    stamp = stamps(named)
    for name, go in named.items():
        lines.extend([[cell(name), "", "", "", stamp[name]]] * (not go))
        for each in go:
            when = "" if each.when is None else cell(formula_text(each.when))
            after = cell(each.wait_words) if isinstance(each.after, Param) else each.wait_words
            lines.append([cell(name), cell(each.to), after, when, stamp[name]])
    return _marked(csv_text(lines))


def _marked(text: str) -> str:
    # Without a byte order mark, Excel reads UTF-8 as the system's code page.
    return "\ufeff" * (not text.isascii()) + text
