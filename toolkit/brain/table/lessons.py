"""Tables that a player goes on teaching: a pinned row comes first, then lessons, then the table.

A lesson is the action that leads in one situation, and then how often each action was shown there.
"""

from collections.abc import Mapping, Sequence

from ...formula.tree import Formula, call
from ...program.expressions import (
    FALSE,
    Cast,
    Variable,
    array_of,
    count,
    item,
    own,
    setting,
    type_of,
)
from ...program.statements import Do, Function, If, Let, Reach, Refuse, Return, Set, Statement
from ...program.types import COUNT, FLAG, LESSONS, Array, Field
from .lowering import Rows
from .saves import MAX_COUNT

_LESSONS = own(Field("lessons", LESSONS))
_MOST = setting("max count", count(MAX_COUNT), "a count stops here")


def lower_teaching(rows: Rows, taught_by: Mapping[str, Sequence[str]]) -> None:
    """`taught_by` holds the columns that tell each table's situations apart."""
    draft = rows.draft
    draft.note = "One NPC. A pinned row comes first, then what it was taught, then the table."
    draft.reserved += ["teach", "save", "restore"]
    shown = Variable("actions" if draft.several else "action", type=draft.actions)
    checks: list[Statement] = []
    lessons: list[Statement] = []
    for index, (name, columns) in enumerate(taught_by.items()):
        codes = [count(index), *(_code(rows.column(column)) for column in columns)]
        whole = array_of(COUNT, codes)
        key = own(Field(draft.title(name, "key"), whole.type, role="table"))
        note = "Which lesson this situation belongs to."
        title = draft.title(name, "key", "find")
        find = Do(Function(title, [draft.s], [Set(key, whole)], note=note)())
        draft.choose(name, _recall(rows, name, find, key))
        given = draft.part(shown, name, maybe=True)
        refusal = Refuse(f"`{name}` has no action ", given)
        checks.append(If(call("not_an_action", given), [refusal]))
        row = Array(COUNT, count(1 + len(draft.options[name].words)))
        lesson = Cast("lesson", type=row, args=(_LESSONS, key))
        lessons += [find, Do(_COUNT_IN(lesson, _code(draft.part(shown, name))))]
    now_last = Set(rows.last, draft.together({name: draft.part(shown, name) for name in taught_by}))
    note = "Take this step as the player shows it, in place of a decision."
    parameters = [draft.situation.state, shown]
    draft.methods.append(
        draft.method("teach", parameters, [*checks, *lessons, now_last], note=note)
    )


def _code(column: Formula) -> Formula:
    return call("bit" if type_of(column) is FLAG else "number_of", column)


def _recall(rows: Rows, name: str, find: Statement, key: Formula) -> Formula:
    draft = rows.draft
    options = draft.options[name]
    action, lead = Variable("action", type=options), Variable("lead", type=COUNT)
    untaught = rows.next(name)
    body: list[Statement] = [
        find,
        Let(lead, call("lead", _LESSONS, key)),
        If(call(">=", lead, count(0)), [Return(Cast("option_at", type=options, args=(lead,)))]),
    ]
    if any(row.pinned for row in rows.tables[name].rows):
        pins = [Set(rows.pinned, FALSE), Let(action, untaught), If(rows.pinned, [Return(action)])]
        body, untaught = [*pins, *body], action
    title = draft.title(name, "action", "recall")
    return Function(title, [draft.s], [*body, Return(untaught)], options)()


def _counting() -> Function:
    lesson, code = Variable("lesson", type=Array(COUNT, count(0))), Variable("action", type=COUNT)
    lead = item(lesson, count(0))
    shown, leading = (item(lesson, call("+", each, count(1))) for each in (code, lead))
    body = [
        Set(shown, call("min", call("+", shown, count(1)), _MOST)),
        If(call(">=", shown, leading), [Set(lead, code)]),
    ]
    note = "The most taught action leads; of two, the later."
    return Function("count lesson", [lesson, code], body, reach=Reach.HELPER, note=note)


_COUNT_IN = _counting()
