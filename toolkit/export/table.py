"""Exporting a transition table: as code that walks it, as a sheet, or as a diagram."""

from dataclasses import dataclass

from ..aligning import padded
from ..brain.table.model import TableBrain
from ..brain.table.npc import (
    MAX_COUNT,
    SAVE_TITLE,
    SAVE_VERSION,
    fingerprint,
    lesson_columns,
    saved_values,
)
from ..brain.table.parts import START, Row
from ..brain.table.text import record_words
from ..errors import OptionError
from .program import Program
from .table_dot import dot
from .table_sheet import sheet
from .targets import TARGETS

# A function with more rows than this would strain LuaJIT's constants or a C# compiler.
_ROWS_PER_PART = 500

_RESERVED = {
    "python": "lesson_key parse_lessons value",
    "lua": "teach save restore now last lessons",
    "csharp": "Any Stay Column Table Tables Row Join Observe Teach Save Restore Lesson Lessons "
    "SaveTitle SaveVersion Fingerprint MaxCount Sizes KeyOf Number Damaged "
    "Convert CultureInfo NumberStyles StringBuilder StringSplitOptions",
}


@dataclass(frozen=True)
class Column:
    """`reading` is the code that senses it; for an action column there is none."""

    name: str
    identifier: str
    reading: str
    # Each value as code, in the order of the codes in a save.
    values: list[str]


@dataclass(frozen=True)
class Banding:
    identifier: str
    type: str
    number: str
    # Each band as code, with the cut above it.
    steps: list[tuple[str, float]]
    top: str
    members: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    """One table. Each row is its aligned cells and a remark; big tables come in parts."""

    column: Column
    identifier: str
    columns: list[Column]
    lesson_columns: list[Column]
    heading: str
    parts: list[list[tuple[str, str]]]
    start: str
    fallback: str
    actions: list[str]
    start_constant: str


def render(brain: TableBrain, to: str, teachable: bool) -> str:
    if to in TARGETS:
        return _Export(brain, to, teachable).text()
    if teachable:
        raise OptionError(f"--teachable is for {', '.join(TARGETS)}. Leave it out.")
    return sheet(brain) if to == "csv" else dot(brain)


class _Export:
    def __init__(self, brain: TableBrain, to: str, teachable: bool) -> None:
        self.brain, self.teachable, self.target = brain, teachable, TARGETS[to]
        self.program = Program(brain, self.target, _RESERVED[to].split())
        self.is_typed = self.target.text_is_enum
        self.any, self.stay = ("Any", "Stay") if self.is_typed else ("ANY", "STAY")
        self.starts = {
            name: self.program.functions.claim(f"{name} start", "state")
            for name, table in brain.tables.items()
            if self.is_typed and table.has_own_start
        }
        self.bands = {name: self._banding(name) for name in brain.senses if name in brain.bands}
        scope = self.target.names(["Column"])
        self.columns = {
            name: self._column(name, scope.claim(name, "column"))
            for name in (*brain.tables, *brain.senses)
        }

    def text(self) -> str:
        return self.program.render(
            "table",
            tables=[self._sheet(name) for name in self.brain.tables],
            columns=list(self.columns.values()),
            senses=[self.columns[name] for name in self.brain.senses],
            bandings=list(self.bands.values()),
            teachable=self.teachable,
            save={
                "title": SAVE_TITLE,
                "version": SAVE_VERSION,
                "fingerprint": fingerprint(self.brain),
                "most": MAX_COUNT,
            },
        )

    def _banding(self, name: str) -> Banding:
        program, bands, scope = self.program, self.brain.bands[name], self.target.names()
        kind = program.types.claim(f"{program.prefix} {name} band", "kind")
        members = {band: scope.claim(band or "empty", "band") for band in bands.names}
        codes = [
            f"{kind}.{member}" if self.is_typed else self.target.string(band)
            for band, member in members.items()
        ]
        identifier = program.functions.claim(f"{name} band", "input")
        steps = list(zip(codes, bands.cuts, strict=False))
        return Banding(identifier, kind, program.references[name], steps, codes[-1], members)

    def _column(self, name: str, identifier: str) -> Column:
        reading = "" if name in self.brain.tables else self.program.references[name]
        if name in self.bands:
            reading = self.program.call(self.bands[name].identifier)
        if self.is_typed and reading:
            reading = f"{reading} ? 1 : 0" if self.brain.is_truth(name) else f"(int){reading}"
        values = [
            self.any if v is None else self._value(name, v) for v in saved_values(self.brain, name)
        ]
        return Column(name, identifier, reading, values)

    def _value(self, name: str, value: str) -> str:
        if self.brain.is_truth(name):
            return self._truth(value == "true")
        if not self.is_typed:
            return self.target.string(value)
        if name in self.bands:
            return f"{self.bands[name].type}.{self.bands[name].members[value]}"
        if name in self.brain.tables and value not in self.brain.tables[name].actions:
            return self.starts.get(name, str(self.brain.codes[name][START]))
        return self.program.text_value(name, value)

    def _truth(self, value: bool) -> str:
        return str(value) if self.target.name == "python" else str(value).lower()

    def _sheet(self, name: str) -> Sheet:
        table, columns = self.brain.tables[name], self.brain.columns[name]
        rows = list(table.rows)
        if table.stays and table.has_own_start:
            # The walk may then take staying literally.
            rows.append(Row({name: START}, table.actions[0]))
        titles = ["state", *(self._title(column) for column in columns[1:]), "next"]
        lines = [[f"{title}," for title in [*titles, *["pinned"] * self.teachable]]]
        for row in rows:
            cells = [self._value(c, row.when[c]) if c in row.when else self.any for c in columns]
            cells += [self._value(name, row.next), *[self._truth(row.pinned)] * self.teachable]
            lines.append([f"{cell}," for cell in cells])
        heading, *texts = (" ".join(line).rstrip()[:-1] for line in padded(lines))
        remarked = list(zip(texts, map(record_words, rows), strict=True))
        return Sheet(
            column=self.columns[name],
            identifier=self.program.functions.claim(f"{name} rows", "table"),
            columns=[self.columns[column] for column in columns],
            lesson_columns=[self.columns[c] for c in lesson_columns(self.brain, name)],
            heading=heading,
            parts=[
                remarked[at : at + _ROWS_PER_PART]
                for at in range(0, len(rows) or 1, _ROWS_PER_PART)
            ],
            start=self._value(name, table.start),
            fallback=self.stay if table.stays else self._value(name, table.fallback),
            actions=[self._value(name, action) for action in table.actions],
            start_constant=self.starts.get(name, ""),
        )

    def _title(self, column: str) -> str:
        """Quoted where a bare name could end the comment that it stands in."""
        name = column if column.isidentifier() else self.target.string(column)
        return f"last {name}" if column in self.brain.tables else name
