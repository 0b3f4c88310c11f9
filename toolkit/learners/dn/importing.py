"""Reading a brain's rows back from a spreadsheet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from ...brain.model import Brain
from ...brain.table.cells import CONDITION, meant, truth
from ...brain.table.model import TableBrain
from ...brain.table.parts import ANY, STAY, TRUTHS, Row, Table
from ...brain.table.rewriting import rewritten, written
from ...brain.text.sheet_stamps import STAMP, newer_in_brain
from ...errors import NpcsmithError, suggest
from ...files import PathLike
from ...logs.formats.opening import split_cells
from ...logs.spelling import is_number
from ...logs.wording import shown

_HEADINGS = ("table", "row", "state", "next", "taught", "agreed", "contested", "pinned", STAMP)
# Stands for any column of the designer's own, which is passed over.
_NOTES = "notes"


def import_rows(brain: Brain, path: PathLike) -> Brain:
    old = written(brain, "import")
    lines = split_cells(str(path))
    if len(lines) < 2:
        raise NpcsmithError(f"{path}: the sheet has no rows. Make one with `export --to csv`.")
    sheet = _Sheet(old, str(path), *lines[0])
    for line, cells in lines[1:]:
        sheet.read(line, cells)
    sheet.refuse_if_wrong()
    tables, origins = dict(old.tables), {}
    for name, entries in sheet.entries.items():
        before = old.tables[name].rows
        origins[name] = _origins(before, entries)
        rows = [
            row if origin is None else _continued(before[origin], row, "pinned" in sheet.headings)
            for (_, row), origin in zip(entries, origins[name], strict=True)
        ]
        tables[name] = replace(sheet.tables[name], rows=tuple(rows))
    for name in newer_in_brain(old.tables, tables, sheet.stamps, str(path)):
        tables[name] = old.tables[name]
    return rewritten(old, replace(old, tables=tables), origins)


def _origins(old: Sequence[Row], entries: Sequence[tuple[str, Row]]) -> list[int | None]:
    """The old row that each one continues: that with its conditions, or else with its number."""
    waiting: dict[frozenset[tuple[str, str]], list[int]] = {}
    for index, row in enumerate(old):
        waiting.setdefault(frozenset(row.when.items()), []).append(index)
    origins: list[int | None] = []
    for _, row in entries:
        same = waiting.get(frozenset(row.when.items()))
        origins.append(same.pop(0) if same else None)
    left = {str(index + 1): index for indices in waiting.values() for index in indices}
    return [
        left.pop(number, None) if origin is None else origin
        for (number, _), origin in zip(entries, origins, strict=True)
    ]


def _continued(old: Row, new: Row, sheet_has_pins: bool) -> Row:
    """Keep a row's record of lessons only while the row says what it said."""
    row = old if (old.when, old.next) == (new.when, new.next) else new
    return replace(row, pinned=new.pinned if sheet_has_pins else old.pinned)


class _Sheet:
    """Reads a sheet's lines. It notes each mistake and reads on, so that one run reports all."""

    def __init__(self, brain: TableBrain, source: str, line: int, header: list[str]) -> None:
        self.brain, self.source, self.line = brain, source, line
        self.problems: list[str] = []
        self.tables: dict[str, Table] = dict(brain.tables)
        self.entries: dict[str, list[tuple[str, Row]]] = {}
        self.stamps: set[str] = set()
        known = [*_HEADINGS, *(CONDITION + name for name in brain.vocabulary)]
        self.headings = [meant(text, known) or "" for text in header]
        near = [name.casefold() for name in (*known, *brain.inputs, *brain.features)]
        for at, (text, heading) in enumerate(zip(header, self.headings, strict=True)):
            folded = text.casefold()
            if text and not heading:
                if not folded.startswith(CONDITION) and not get_close_matches(
                    folded, near, 1, 0.75
                ):
                    self.headings[at] = _NOTES
                    continue
                self.complain(f"the brain has no column {shown(text)}. {suggest(text, known)}")
            elif heading and self.headings.count(heading) > 1:
                self.complain(f"two columns are headed {shown(text)}. Delete one.")
        for needed in ["state", "next", "table"] if len(brain.tables) > 1 else ["state", "next"]:
            if needed not in self.headings:
                self.complain(f"there is no column `{needed}`. Start from `export --to csv`.")
        self.refuse_if_wrong()

    def complain(self, message: str) -> None:
        self.problems.append(f"{self.source}, line {self.line}: {message}")

    def refuse_if_wrong(self) -> None:
        if problems := list(dict.fromkeys(self.problems)):
            more = [f"... and {len(problems) - 20:,} more."] if problems[20:] else []
            raise NpcsmithError("\n".join([*problems[:20], *more]))

    def read(self, line: int, texts: list[str]) -> None:
        self.line = line
        headings = [*self.headings, *[""] * len(texts)]
        cells = {heading: text for heading, text in zip(headings, texts, strict=False) if text}
        cells.pop(_NOTES, None)
        self.stamps.add(cells.pop(STAMP, ""))
        if not cells:
            return
        if "" in cells:
            self.complain(f"{shown(cells[''])} stands under no heading. Move it or delete it.")
        name: str | None = next(iter(self.tables))
        if "table" in cells or len(self.tables) > 1:
            name = self.value(cells, "table", list(self.tables))
        if name is None:
            return
        table, number = self.tables[name], cells.get("row", "").casefold()
        entries = self.entries.setdefault(name, [])
        if number == "start":
            # A sheet from before stamps has the table's count of lessons here.
            taught, now = cells.get("taught", ""), table.lessons.total
            if taught.isdecimal() and float(taught) < now:
                self.complain(
                    f"{shown(name)} has been taught since this sheet was made, and importing it "
                    "would lose that. Export a new sheet and copy your edits into it, or empty "
                    "`taught` on this line to replace the newer rows."
                )
            self.tables[name] = replace(table, start=self.value(cells, "next", table.states) or "")
        elif number == "fallback":
            fallback = self.value(cells, "next", (*table.actions, STAY))
            self.tables[name] = replace(table, fallback=fallback or "")
        elif number and not is_number(number):
            self.complain(f"`row` is {shown(number)}. Write a number, start, fallback or nothing.")
        elif not any(heading == "state" or heading.startswith(CONDITION) for heading in cells):
            # Such a line would match everything, and is more likely a start or a fallback.
            self.complain(
                "`state` is empty. Write a state or any, or else start or fallback in `row`."
            )
        else:
            action = self.value(cells, "next", table.actions) or ""
            pinned = "pinned" in cells and self.truth(cells, "pinned") == "true"
            entries.append((number, Row(self.conditions(name, cells), action, pinned=pinned)))

    def conditions(self, table: str, cells: Mapping[str, str]) -> dict[str, str]:
        when = {}
        columns = {"state": table} | {CONDITION + name: name for name in self.brain.vocabulary}
        for heading, column in columns.items():
            if cells.get(heading, ANY).casefold() == ANY:
                continue
            if column in when:
                self.complain(f"{shown(heading)} is this table's `state`. Fill only one of them.")
            elif self.brain.is_truth(column):
                when[column] = self.truth(cells, heading)
            else:
                when[column] = self.value(cells, heading, self.brain.vocabulary[column]) or ""
        return when

    def truth(self, cells: Mapping[str, str], heading: str) -> str:
        if (value := truth(cells[heading])) is None:
            self.complain(f"{shown(heading)} is {shown(cells[heading])}. Write yes or no.")
        return TRUTHS[bool(value)]

    def value(self, cells: Mapping[str, str], heading: str, values: Sequence[str]) -> str | None:
        if heading not in cells:
            self.complain(f"{shown(heading)} is empty. {suggest('', values)}")
            return None
        text = cells[heading]
        if (value := meant(text, values)) is None:
            fix = f"{suggest(text, values)} A new value must be listed in the brain file first."
            if "?" in text and not "".join(values).isascii():
                fix = "Letters may have been lost in saving. Save the sheet as CSV UTF-8."
            self.complain(f"{shown(heading)} cannot be {shown(text)}. {fix}")
        return value
