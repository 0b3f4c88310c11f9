"""Lists, picks and tier lists, as the loops that a programmer would write. None allocates."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from ...formula.lists import bare_reads, is_over_list
from ...formula.overflow import Extents
from ...formula.printing import formula_key
from ...formula.timers import NEVER
from ...formula.tree import Call, Formula, Name, Number, Text, call, is_call, minus, reads, rewrite
from ...program.expressions import (
    NO_ONE,
    TRUE,
    Constant,
    Item,
    Member,
    Variable,
    all_of,
    negation,
    option,
    type_of,
)
from ...program.statements import (
    Block,
    For,
    Function,
    If,
    Let,
    Return,
    Set,
    Statement,
    Together,
    add_to,
    leaves_in,
    when,
)
from ...program.types import NUMBER, PICK, Field, Items, Keyed, Options, Record, Type
from ..inputs import Input
from ..lowering.formulas import Meaning, condition, expression
from ..lowering.inputs import input_field, reading
from ..lowering.timers import Timers
from ..params.model import Setting
from .model import Crowd, Pick

_INDEX, _WINNER = (Variable(name, type=PICK) for name in ("index", "winner"))
_TOP, _SCORE, _FOUND = (Variable(name, type=NUMBER) for name in ("top", "score", "found"))


class Host(Protocol):
    """The situation, which keeps what is worked out once for each decision."""

    s: Variable
    timers: Timers
    extents: Extents

    def meaning(self, node: Formula) -> Formula | None: ...

    def number(self, setting: Setting) -> Formula: ...

    def kept_as(self, name: str, value: Formula) -> Member: ...


def list_fields(crowd: Crowd) -> dict[str, Field]:
    """What the state gains."""
    found = {}
    for name, fields in crowd.lists.items():
        parts = [input_field(each, short) for short, each in fields.items()]
        record = Record(name, parts, "One candidate in a list.", is_mapping=True)
        found[name] = Field(name, Items(record), role="input")
    return found


class Lists:
    def __init__(self, crowd: Crowd, host: Host) -> None:
        self._crowd, self._host = crowd, host
        self._known: dict[object, Formula] = {}
        self._searches: dict[tuple[str, str | None], Function] = {}

    def meaning(self, node: Formula) -> Formula | None:
        """Of whatever reads a list as a whole, a pick, or a tier list."""
        of_picked = self._crowd.of_picked
        match node:
            case Call("==" | "!=" as sign, (Name(name), Text(v)) | (Text(v), Name(name))) if (
                name in of_picked
            ):
                someone, word = self._of_picked(name)
                options = type_of(word)
                assert isinstance(options, Options)
                is_it = all_of(someone, call("==", word, option(options, v)))
                return is_it if sign == "==" else negation(is_it)
            case Name(name) if name in of_picked:
                return self._once(name, lambda: self._picked_value(name))
            case Call("tier"):
                return self._tier(node, self._host.meaning)
        return self._once(node, lambda: self._over_list(node)) if is_over_list(node) else None

    def picked(self, pick: Pick) -> Formula:
        return self._once(("pick", pick.name), lambda: self._picking(pick))

    def length(self, pick: Pick) -> Formula:
        return call("length", self._list(pick.among)[0])

    def identity(self, pick: Pick) -> Formula:
        """What the one picked is known by later: its `id`, or else its place. NEVER for nobody."""
        if pick.id:
            return self._picked_value(pick.name + pick.id.removeprefix(pick.among), NEVER)
        index = self.picked(pick)
        return call("if", call("someone", index), call("place_of", index), NEVER)

    def finding(self, pick: Pick, field: str | None) -> Function:
        """A search among those who pass `when`, by a field or else by place."""
        wanted, otherwise = Variable("wanted", type=NUMBER), Variable("otherwise", type=PICK)
        test = pick.when or Number(1.0)

        def body(meaning: Meaning) -> Block:
            mark = expression(Name(field), meaning) if field else call("place_of", _INDEX)
            passes = condition(test, meaning, self._host.extents)
            return when(all_of(call("==", mark, wanted), passes), [Return(_INDEX)])

        if (pick.name, field) not in self._searches:
            loop = self.loop(pick.among, [test, *map(Name, filter(None, [field]))], body)
            self._searches[pick.name, field] = Function(
                f"{pick.name} {'with id' if field else 'at place'}",
                [self._host.s, wanted, otherwise],
                [loop, Return(otherwise)] if pick.when != Number(0.0) else [Return(otherwise)],
                PICK,
                role="list",
            )
        return self._searches[pick.name, field]

    def _once(self, key: object, make: Callable[[], Formula]) -> Formula:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    def _list(self, name: str) -> tuple[Formula, Record]:
        items = self._host.meaning(Name(name))
        assert isinstance(items, Member) and isinstance(items.type, Items)
        return items, items.type.item

    def _read(self, among: str, candidate: Formula, each: Input) -> Formula:
        short = each.name.removeprefix(f"{among}.")
        return reading(
            each, candidate, next(f for f in self._list(among)[1].fields if f.name == short)
        )

    def _of_picked(self, name: str) -> tuple[Formula, Formula]:
        """Whether someone is picked, and then this field of theirs."""
        pick, each = self._crowd.of_picked[name]
        (items, record), index = self._list(pick.among), self.picked(pick)
        candidate = Item("", type=record, owner=items, index=index)
        return call("someone", index), TRUE if each is None else self._read(
            pick.among, candidate, each
        )

    def _picked_value(self, name: str, otherwise: float | None = None) -> Formula:
        someone, value = self._of_picked(name)
        if (each := self._crowd.of_picked[name][1]) is None or each.kind == "bool":
            return all_of(someone, value)
        value = call("if", someone, value, otherwise or each.missing or 0.0)
        return value if otherwise else self._host.kept_as(name, value)

    def _tier(self, tier: Call, meaning: Meaning) -> Formula:
        (name,), word = reads(tier), expression(tier.args[0], meaning)
        options = type_of(word)
        assert isinstance(options, Options)
        kind, table = Keyed(options, NUMBER), self._crowd.tiers[name]
        numbers = call("tiers", *(table.get(value, 0.0) for value in options.words))
        note = "What each value is worth."
        return call("worth", Constant(f"{name} tiers", type=kind, value=numbers, note=note), word)

    def loop(
        self, among: str, formulas: Iterable[Formula], body: Callable[[Meaning], Block]
    ) -> Statement:
        """Each field that the formulas read is read once, at the top."""
        (items, record), fields = self._list(among), self._crowd.lists[among]
        candidate, names = Variable(among, type=record), {x.name for x in bare_reads(formulas)}
        values = {
            x.name: self._read(among, candidate, x) for x in fields.values() if x.name in names
        }
        own: dict[str, Formula] = {
            name: Variable(name, type=type_of(value)) for name, value in values.items()
        }

        def meaning(node: Formula) -> Formula | None:
            if isinstance(node, Name) and node.name in (among, *own):
                return own.get(node.name, TRUE)
            if isinstance(node, Call) and node.function == "tier":
                return self._tier(node, meaning)
            return self._host.meaning(node)

        steps = body(meaning)
        used = set(leaves_in(steps))
        lets = [Let(own[name], value) for name, value in values.items() if own[name] in used]
        taken = Let(candidate, Item("", type=record, owner=items, index=_INDEX))
        return For(_INDEX, call("length", items), [*[taken] * bool(lets), *lets, *steps])

    def _function(self, name: str, body: Block, returns: Type) -> Formula:
        return Function(name, [self._host.s], body, returns, role="list")()

    def _over_list(self, over: Call) -> Formula:
        (among,), (first, *tests) = self._crowd.lists_in(over.args), over.args
        start = {"least": NEVER, "greatest": -NEVER}.get(over.function, 0.0)

        def body(meaning: Meaning) -> Block:
            if over.function == "count":
                return when(
                    condition(first, meaning, self._host.extents), [add_to(_FOUND, Number(1.0))]
                )
            sign = "<" if over.function == "least" else ">"
            value = expression(first, meaning, self._host.extents)
            if over.function == "sum":
                return [add_to(_FOUND, value)]
            is_plain = isinstance(value, Variable) and value.type is NUMBER
            held = value if is_plain else Variable("value", type=NUMBER)
            steps = [
                *[Let(held, value)] * (not is_plain),
                If(call(sign, held, _FOUND), [Set(_FOUND, held)]),
            ]
            return when(
                all_of(*(condition(each, meaning, self._host.extents) for each in tests)), steps
            )

        def distance(node: Formula) -> Formula:
            return Name(f"{among}.distance") if is_call(node, "hypot", "hypot3") else node

        name = formula_key(rewrite(over, distance))[:40]
        steps = [Let(_FOUND, Number(start)), self.loop(among, over.args, body), Return(_FOUND)]
        return self._host.kept_as(name, self._function(f"find {name}", steps, NUMBER))

    def _picking(self, pick: Pick) -> Formula:
        timers, title = self._host.timers, pick.name
        hold, margin = map(self._host.number, (pick.hold, pick.margin))
        last = began = None
        if pick.remembers:
            kind, start = (NUMBER, Number(NEVER)) if pick.id else (PICK, NO_ONE)
            last = timers.field(f"last {title}", kind, start)
            began = timers.field(f"{title} began", NUMBER) if pick.hold else None

        def body(meaning: Meaning) -> Block:
            score = expression(pick.score, meaning, self._host.extents)
            steps: list[Statement] = []
            if last is not None:
                is_last = call(
                    "==", expression(Name(pick.id), meaning) if pick.id else _INDEX, last
                )
                if began is not None:
                    is_held = call("<", minus(timers.now, began), hold)
                    steps.append(
                        If(
                            all_of(is_last, is_held),
                            [Return(_INDEX)],
                            remark="its hold is not over",
                        )
                    )
                score = call("+", score, call("if", is_last, margin, 0)) if pick.margin else score
            wins = Together([Set(_WINNER, _INDEX), Set(_TOP, _SCORE)])
            steps += [Let(_SCORE, score), If(call(">", _SCORE, _TOP), [wins])]
            return when(
                TRUE if pick.when is None else condition(pick.when, meaning, self._host.extents),
                steps,
            )

        read: Sequence[Formula] = [*pick.formulas.values(), *map(Name, filter(None, [pick.id]))]
        floor = self._host.number(-math.inf if pick.above is None else pick.above)
        steps = [
            Let(_WINNER, NO_ONE),
            Let(_TOP, floor),
            self.loop(pick.among, read, body),
            Return(_WINNER),
        ]
        self._known["pick", title] = index = self._host.kept_as(
            title, self._function(f"pick {title}", steps, PICK)
        )
        if last is not None:
            who = self.identity(pick) if pick.id else index
            timers.updates[last.field] = who
            if began is not None:
                timers.updates[began.field] = call("if", call("==", who, last), began, timers.now)
        return index
