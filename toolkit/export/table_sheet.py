"""A brain's tables, or its modes, as one CSV sheet, which `npcsmith import` reads back."""

import csv
import io

from ..brain.modes import SHEET_HEADINGS, Modes
from ..brain.table.cells import CONDITION, cell
from ..brain.table.model import TableBrain
from ..brain.table.parts import ANY, Row
from ..formula.printing import formula_text, number_text


def sheet(brain: TableBrain) -> str:
    several = len(brain.tables) > 1
    columns = [name for name in brain.vocabulary if several or name not in brain.tables]

    def condition(row: Row, column: str) -> str:
        if column not in row.when:
            return ANY
        value = row.when[column]
        return {"true": "yes", "false": "no"}[value] if brain.is_truth(column) else cell(value)

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    conditions = [CONDITION + name for name in columns]
    record = ["taught", "agreed", "contested", "pinned"]
    writer.writerow([*["table"] * several, "row", "state", *conditions, "next", *record])
    for name, table in brain.tables.items():
        title, blanks = [cell(name)] * several, [""] * (1 + len(columns))
        # By this, `import` knows a sheet that is older than the last `teach`.
        total = table.lessons.total
        writer.writerow([*title, "start", *blanks, cell(table.start), total, "", "", ""])
        for number, row in enumerate(table.rows, start=1):
            asked = ["" if column == name else condition(row, column) for column in columns]
            counts = [row.taught, row.agreed] if row.taught else ["", ""]
            marks = ["" if row.contested is None else cell(row.contested), "yes" * row.pinned]
            cells = [condition(row, name), *asked, cell(row.next), *counts, *marks]
            writer.writerow([*title, number, *cells])
        writer.writerow([*title, "fallback", *blanks, cell(table.fallback), *[""] * len(record)])
    return _marked(text)


def mode_sheet(modes: Modes) -> str:
    """A mode that is never left has a line too, which shows `import` that it was not forgotten."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(SHEET_HEADINGS)
    for name, mode in modes.items():
        writer.writerows([[cell(name), "", "", ""]] * (not mode.go))
        for each in mode.go:
            when = "" if each.when is None else cell(formula_text(each.when))
            writer.writerow(
                [cell(name), cell(each.to), number_text(each.after) if each.after else "", when]
            )
    return _marked(text)


def _marked(text: io.StringIO) -> str:
    # Without a byte order mark, Excel reads UTF-8 as the system's code page.
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()
