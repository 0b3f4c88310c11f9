"""Transition tables: each row is a test, and the first that holds gives the next action."""

from collections.abc import Mapping, Sequence

from ...formula.tree import Formula, Name, call
from ...program.expressions import TRUE, Variable, all_of, negation, option, own, type_of
from ...program.statements import Function, If, Let, Reach, Return, Set, Statement
from ...program.types import FLAG, NUMBER, Field, Options
from ..lowering.draft import Draft
from .parts import START, Bands, Row, Table

# A function with more rows would strain a compiler, and a chain of more parts the stack.
_ROWS_PER_PART, _MOST_PARTS = 500, 50


class Rows:
    """Every table's rows, as code. `pinned` tells a teachable NPC that a pinned row decided."""

    def __init__(self, draft: Draft, tables: Mapping[str, Table], bands: Mapping[str, Bands]):
        self.draft, self.tables = draft, tables
        starts = {name: option(draft.options[name], each.start) for name, each in tables.items()}
        note = "the state is the action chosen last"
        self.last = own(
            Field("last", draft.actions, note, start=draft.together(starts), per_episode=True)
        )
        self.pinned = own(Field("pinned", FLAG))
        self._bands = {name: self._banding(name, each) for name, each in bands.items()}
        draft.afterwards.append(Set(self.last, draft.result))

    def column(self, name: str) -> Formula:
        if name in self.tables:
            return self.draft.part(self.last, name)
        return self._bands.get(name) or self.draft.situation.value(Name(name))

    def next(self, name: str) -> Formula:
        """The action that a table gives."""
        table, options = self.tables[name], self.draft.options[name]
        rows = list(table.rows)
        if table.stays and table.has_own_start:
            # To stay may then be taken literally.
            rows.append(Row({name: START}, table.actions[0]))
        # No row below one that asks nothing is ever reached.
        rows = rows[: next((at + 1 for at, row in enumerate(rows) if not row.when), None)]
        found = self.column(name) if table.stays else option(options, table.fallback)
        size = max(_ROWS_PER_PART, len(rows) // _MOST_PARTS)
        title = self.draft.title(name, "action", "next")
        for at in reversed(range(0, len(rows), size)):
            body = self._tests(options, rows[at : at + size], found)
            part = f"{title} from row {at + 1}" if at else title
            note = "" if at else "The first row that matches wins."
            found = Function(part, [self.draft.s], body, options, note=note)()
        return found

    def _tests(self, options: Options, rows: Sequence[Row], otherwise: Formula) -> list[Statement]:
        asked = {name for row in rows for name in row.when}
        bands = {n: Variable(n, type=type_of(b)) for n, b in self._bands.items() if n in asked}
        columns = {name: bands.get(name) or self.column(name) for name in asked}
        body: list[Statement] = [Let(band, self._bands[name]) for name, band in bands.items()]
        for row in rows:
            then: list[Statement] = [Set(self.pinned, TRUE)] * (row.pinned and self.draft.teachable)
            then.append(Return(option(options, row.next), remark=row.record))
            if not row.when:
                return body + then
            body.append(If(all_of(*(_is(columns[n], v) for n, v in row.when.items())), then))
        return [*body, Return(otherwise)]

    def _banding(self, name: str, bands: Bands) -> Formula:
        options = Options(f"{name} band", {band: band for band in bands.names}, "band")
        value, situation = Variable("value", type=NUMBER), self.draft.situation
        steps = zip(bands.names, bands.cuts, strict=False)
        body = [
            Let(value, situation.value(Name(name))),
            *(If(call("<", value, cut), [Return(option(options, band))]) for band, cut in steps),
            Return(option(options, bands.names[-1])),
        ]
        function = Function(options.name, [situation.s], body, options, Reach.FORMULA, role="input")
        situation.formulas.append(function)
        self.draft.more_options.append(options)
        return function()


def _is(column: Formula, value: str) -> Formula:
    if isinstance(options := type_of(column), Options):
        return call("==", column, option(options, value))
    return column if value == "true" else negation(column)
