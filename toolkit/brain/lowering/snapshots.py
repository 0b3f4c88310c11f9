"""`snapshot` and `resume`: all that an NPC remembers, as one flat array of numbers.

It begins with a version and a fingerprint, and is the same in every language.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...formula.parser import MAX_NUMBER
from ...formula.tree import Formula, Number, call
from ...program.expressions import (
    FALSE,
    NO_ONE,
    Cast,
    Literal,
    Member,
    Variable,
    any_of,
    count,
    item,
    member,
    negation,
    own,
    setting,
    type_of,
)
from ...program.program import Program, fingerprint
from ...program.statements import (
    Block,
    For,
    Function,
    If,
    Let,
    Reach,
    Refuse,
    Return,
    Set,
    Statement,
    when,
)
from ...program.types import (
    COUNT,
    FLAG,
    NUMBER,
    PICK,
    PLACE,
    Array,
    ByOutput,
    Field,
    Keyed,
    Options,
    Record,
    Type,
)
from ..params.lowering import WITHIN

_VERSION = setting("snapshot version", 1, "of the layout that `snapshot` writes")
_HEADER = 2
_I = Variable("i", type=PLACE)
_REFUSAL = Refuse("This snapshot is damaged, or from another brain or version.")
_LARGEST_DOUBLE, _LARGEST_PLACE = 1e308, 1e9


def with_snapshots(program: Program) -> Program:
    parts = _cells(program)
    length = _HEADER + sum(map(_length, parts))
    saved = Variable("saved", type=Array(NUMBER, count(length)))
    # New numbers in the formulas leave this as it is, so a saved game outlives a patch.
    layout = [(each.name, _length(each), _values(each)) for each in parts]
    actions = {name: list(each.words) for name, each in program.outputs.items()}
    hashed = int(fingerprint([program.name, actions, layout])[:8], 16)
    header = _VERSION, setting("snapshot id", hashed, "a hash of the name, actions and memory")

    def copying(step: Callable[[Formula, Formula], Block]) -> Block:
        body = list[Statement]()
        for part, cells in parts.items():
            at = cells.start
            if isinstance(part.type, Array):
                steps = step(item(part, _I), item(saved, call("+", _I, count(at))))
                body.append(For(_I, part.type.length, steps))
            else:
                body += step(part, item(saved, count(at)))
        return body

    taking = [
        Let(saved, Cast("numbers", type=saved.type, args=(count(length),))),
        *(Set(item(saved, count(at)), x) for at, x in enumerate(header)),
        *copying(lambda part, cell: [Set(cell, _as_number(part))]),
        Return(saved),
    ]
    is_foreign = any_of(
        call("!=", call("size", saved), count(length)),
        *(call("!=", item(saved, count(at)), x) for at, x in enumerate(header)),
    )
    is_damaged = negation(call("<", call("abs", item(saved, _I)), _LARGEST_DOUBLE))
    damage = If(is_damaged, [_REFUSAL], remark="NaN or an infinity")
    resuming = [
        If(is_foreign, [_REFUSAL]),
        *([For(_I, count(length), [damage])] if parts else ()),
        *copying(_restoring),
        *_forgetting(program),
    ]
    held = "All that the NPC remembers" if parts else "Only a header, as this NPC has no memory"
    about = f"{held}, for a saved game or a rollback."
    snapshot = Function("snapshot", [], taking, saved.type, Reach.GAME, about, "npc")
    about = "Go on from a snapshot. One that is refused changes nothing."
    resume = Function("resume", [saved], resuming, None, Reach.GAME, about, "npc", reports=True)
    methods = [*program.more_methods, snapshot, resume]
    return replace(program, more_methods=methods, snapshot=snapshot)


def carried(old: Program, saved: Sequence[float], new: Program, fresh: list[float]) -> list[float]:
    """An edited brain's `fresh` snapshot, with all that it shares with the old one's but knobs.

    A timer is named after its test, so one whose name differs only in numbers is the same.
    """
    left, wanted = _cells(old), _cells(new)
    for named in (str, lambda name: re.sub(r"_?\d+", "", name)):
        for part in [each for each in wanted if each.field.role != "knob"]:
            alike = (x for x in left if named(x.name) == named(part.name) and _fits(x, part))
            if (source := next(alike, None)) is None:
                continue
            was, now = _values(source), _values(part)
            for to, at in zip(wanted.pop(part), left.pop(source), strict=True):
                if was == now:
                    fresh[to] = saved[at]
                elif was[int(saved[at])] in now:
                    fresh[to] = float(now.index(was[int(saved[at])]))
    return fresh


def _fits(old: Member, new: Member) -> bool:
    was, now = _values(old), _values(new)
    is_alike = was == now or (isinstance(was, tuple) and isinstance(now, tuple))
    return is_alike and (old.field.role, _length(old)) == (new.field.role, _length(new))


def _cells(program: Program) -> dict[Member, range]:
    """Each part that is remembered, and its place in a snapshot."""
    found, at = {}, _HEADER
    for part in _parts(own(each) for each in program.fields if _is_remembered(each)):
        found[part] = range(at, at := at + _length(part))
    return found


def _is_remembered(each: Field) -> bool:
    """Scores are worked out afresh in each decision, and lessons have a save of their own."""
    is_scores = isinstance(each.type, Keyed | ByOutput)
    return each.is_lasting or (each.per_episode and not (is_scores or each.is_lesson))


def _parts(places: Iterable[Member]) -> Iterator[Member]:
    """With each record's fields in its place."""
    for each in places:
        if isinstance(each.type, Record):
            yield from _parts(member(each, field) for field in each.type.fields)
        else:
            yield each


def _length(part: Member) -> int:
    match part.type:
        case Array(_, Literal(value=int(length))):
            return length
    return 1


def _values(part: Member) -> Sequence[Any]:
    """What gives a part's numbers their meaning."""
    kind = part.type.item if isinstance(part.type, Array) else part.type
    return kind.numbered if isinstance(kind, Options) else str(kind)


def _as_number(part: Formula) -> Formula:
    kind = type_of(part)
    if isinstance(kind, Options):
        return call("number_of", part)
    if kind is PICK:
        return call("if", call("someone", part), call("place_of", part), -1)
    if isinstance(part, Member) and part.field.role == "knob":
        # The game may have set it to NaN.
        return WITHIN(part, Number(-MAX_NUMBER), Number(MAX_NUMBER))
    return call("if", part, 1, 0) if kind is FLAG else part


def _restoring(part: Formula, cell: Formula) -> Block:
    def whole(highest: float) -> tuple[Formula]:
        return (call("whole", WITHIN(cell, Number(0.0), Number(highest))),)

    kind = type_of(part)
    if isinstance(kind, Options):
        return [Set(part, Cast("option_at", type=kind, args=whole(len(kind.numbered) - 1.0)))]
    if kind is PICK:
        someone = Cast("pick_at", type=PICK, args=whole(_LARGEST_PLACE))
        return when(call("<", cell, 0), [Set(part, NO_ONE)], [Set(part, someone)])
    return [Set(part, call("!=", cell, 0) if kind is FLAG else cell)]


def _forgetting(program: Program) -> Iterator[Set | For]:
    """An NPC that learns must not credit feedback to steps that it has gone back on."""
    zeros: dict[Type, Formula] = {NUMBER: Number(0.0), COUNT: count(0), FLAG: FALSE}
    for each in (own(each) for each in program.fields if each.per_episode and each.is_lesson):
        if isinstance(each.type, Array):
            yield For(_I, each.type.length, [Set(item(each, _I), Number(0.0))])
        else:
            yield Set(each, zeros[each.type])
