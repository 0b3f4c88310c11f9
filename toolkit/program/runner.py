"""Running a program in the library, as closures. No text is ever compiled.

No function recurses, so each variable, constant and field of the NPC or its situation has a slot of
its own. Other records and whatever is keyed are dicts, arrays are lists, and options are text.
"""

import math
import operator
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from ..errors import NpcsmithError
from ..formula.tree import Call, Formula, Number, operands
from .closures import (
    Closure,
    Operand,
    Slots,
    applied,
    branching,
    chained,
    closure,
    either,
    in_turn,
    junction,
    looping,
    restoring,
    stored,
    summed,
    unless_same,
)
from .expressions import (
    NO_ONE,
    SELF,
    Cast,
    Constant,
    Item,
    Literal,
    Member,
    Variable,
    Whole,
    tier_list,
    type_of,
)
from .program import Program, start_of
from .statements import (
    Block,
    Do,
    Each,
    For,
    Function,
    If,
    Invoke,
    Let,
    Reach,
    Refuse,
    Return,
    Set,
    Statement,
    Together,
)
from .states import READERS, or_from_vector
from .types import FLAG, LESSONS, NPC, NUMBER, Array, ByOutput, Field, Keyed, Options, Record, Type

Locals = dict[Formula, int]

ARGUMENTS = {
    "decide": ("state", "random", "allowed"),
    "teach": ("state", "action", "actions"),
    "use variant": ("variant",),
    "set seed": ("seed",),
    "resume": ("saved",),
    "learn": ("feedback",),
    "learn from": ("other", "distance"),
}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{"+": operator.add, "*": operator.mul, "/": operator.truediv},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne},
}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{"neg": operator.neg, "not": operator.not_, "min": min, "max": max, "abs": abs, "bit": int},
    **{"remainder": operator.mod, "whole": int, "place_of": float},
    "allows": lambda mask, action: mask is None or action in mask,
    "not_an_npc": lambda value: not isinstance(value, dict),
    "someone": lambda pick: pick is not None,
    **{"length": len, "size": len, "pick_at": int},
    "numbers": lambda length: [0.0] * length,
    "first": lambda keyed: next(iter(keyed)),
    "lead": lambda lessons, key: lessons.get(tuple(key), (-1,))[0],
}


class Runner:
    """One program, ready to run for any number of NPCs."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._blank: Slots = []
        self._constants: dict[tuple[type, object], int] = {}
        self._seen = {each: self._new_slot() for each in program.situation.fields}
        self._situation = slice(0, len(self._seen))
        self._own = {each: self._new_slot() for each in program.fields}
        # The fields that every brain of a kind names alike.
        self.named = {each.name: slot for each, slot in self._own.items() if not each.role}
        self._functions: dict[Function, tuple[Locals, Closure]] = {}
        for function in (*program.functions, program.reset):
            scope: Locals = {each: self._new_slot() for each in function.parameters}
            self._functions[function] = scope, self._block(function.body, scope)
        self._methods = {
            f.name: _method(
                [(scope[p], ARGUMENTS[f.name].index(p.name)) for p in f.parameters], run
            )
            for f, (scope, run) in self._functions.items()
            if f.reach == Reach.GAME
        }
        self._begin = in_turn(
            [stored(s, self._value(start_of(f), {})) for f, s in self._own.items()]
        )

    def new_npc(self) -> Slots:
        npc = list(self._blank)
        self._begin(npc)
        return npc

    def method(self, name: str) -> Callable[..., Any]:
        """It takes an NPC, and then the arguments that the method has of those in `ARGUMENTS`."""
        return self._methods[name]

    def view(self, npc: Slots) -> dict[str, Any]:
        """An NPC as another one reads it, whose brain may lay its slots out differently."""
        return {"self": npc, **{name: npc[slot] for name, slot in self.named.items()}}

    def __reduce__(self) -> tuple[type["Runner"], tuple[Program]]:
        """Closures cannot be pickled, so a copy builds its own."""
        return Runner, (self.program,)

    def _new_slot(self, value: object = None) -> int:
        self._blank.append(value)
        return len(self._blank) - 1

    def _constant(self, value: object) -> int:
        if (key := (type(value), value)) not in self._constants:
            self._constants[key] = self._new_slot(value)
        return self._constants[key]

    def _local(self, variable: Variable, scope: Locals) -> int:
        if variable not in scope:
            scope[variable] = self._new_slot()
        return scope[variable]

    def _block(self, block: Block, scope: Locals) -> Closure:
        steps = (
            x for each in block for x in (each.steps if isinstance(each, Together) else [each])
        )
        found = []
        for reads_knobs, group in groupby(steps, self._reads_knob):
            run = [self._statement(each, scope) for each in group]
            found += [self._knobs_read(in_turn(run), scope)] if reads_knobs else run
        return in_turn(found)

    def _reads_knob(self, step: Statement) -> bool:
        target = step.target if isinstance(step, Set) else None
        is_seen = isinstance(target, Member) and target.owner == self.program.s
        return is_seen and isinstance(target, Member) and target.field.role == "knob"

    def _knobs_read(self, steps: Closure, scope: Locals) -> Closure:
        """Knobs seldom change, and `tune` makes one of every number."""
        slots = [slot for each, slot in self._seen.items() if each.role == "knob"]
        given = scope[self.program.read.parameters[-1]]
        return unless_same(given, slice(slots[0], slots[-1] + 1), self._new_slot(), steps)

    def _statement(self, statement: Statement, scope: Locals) -> Closure:
        match statement:
            case Let(target, Invoke(function=read) as value) if target == self.program.s:
                # The caller has no situation yet, so there is none to put back.
                return self._call(read, value.args, scope)
            case Set(target, value):
                return self._assignment(target, self._copy(value, scope), scope)
            case Do(Invoke(function=function, args=args)) if function is self.program.read:
                return self._call(function, args, scope)
            case Do(value) | Return(value):
                return closure(self._copy(value, scope))
            case If():
                branches, rest = statement.branches
                tests = [
                    (closure(self._value(c, scope)), self._block(b, scope)) for c, b in branches
                ]
                return branching(tests, self._block(rest, scope) if rest else self._constant(None))
            case For(place, length, body, skip, backwards):
                step, at = -1 if backwards else 1, self._local(place, scope)
                places = applied(
                    lambda n: enumerate(range(skip, n)[::step]), [self._value(length, scope)]
                )
                return looping(places, self._new_slot(), at, self._block(body, scope))
            case Each(option, item, keyed, body):
                pairs = applied(dict.items, [self._value(keyed, scope)])
                slots = self._local(option, scope), self._local(item, scope)
                return looping(pairs, *slots, self._block(body, scope))
        assert isinstance(statement, Refuse)

        def refuse(m: Slots) -> None:
            raise NpcsmithError(statement.message)

        return refuse

    def _assignment(self, target: Formula, value: Operand, scope: Locals) -> Closure:
        if isinstance(slot := self._value(target, scope), int):
            return stored(slot, value)
        assert isinstance(target, Item | Member)
        return applied(operator.setitem, [*self._place(target, scope), value])

    def _copy(self, value: Formula, scope: Locals) -> Operand:
        found = self._value(value, scope)
        is_shared = isinstance(value, Member) and isinstance(value.type, Record)
        return applied(dict, [found]) if is_shared else found

    def _place(self, node: Item | Member, scope: Locals) -> list[Operand]:
        owner = self._value(node.owner, scope)
        if isinstance(node, Item):
            return [owner, self._value(node.index, scope)]
        return [owner, self._constant(node.name)]

    def _value(self, node: Formula, scope: Locals) -> Operand:
        match node:
            case Literal() if node == NO_ONE:
                return self._constant(None)
            case Number(value) | Literal(value=value):
                return self._constant(value)
            case Constant(value=known):
                return self._value(known, scope)
            case Variable() if node == self.program.s:
                return operator.itemgetter(self._situation)
            case Variable():
                return self.view if node == SELF else self._local(node, scope)
            case Member(owner=owner, field=field) if owner in (SELF, self.program.s):
                return (self._own if owner == SELF else self._seen)[field]
            case Member(maybe=True):
                return applied(lambda owner, key: (owner or {}).get(key), self._place(node, scope))
            case Member() | Item():
                return applied(operator.getitem, self._place(node, scope))
            case Whole():
                return self._whole(node, scope)
            case Invoke():
                return self._invocation(node, scope)
            case Cast(name=name, args=args) | Call(name, args):
                return self._operation(name, args, type_of(node), scope)
        raise AssertionError(node)

    def _whole(self, node: Whole, scope: Locals) -> Closure:
        kind = node.type
        if node.entries is None:
            return lambda m: _blank(kind)
        parts = [
            (key.name if isinstance(key, Field) else key.value, closure(self._value(value, scope)))
            for key, value in node.entries.items()
        ]
        if isinstance(kind, Array):
            return lambda m: [get(m) for _, get in parts]
        return lambda m: {key: get(m) for key, get in parts}

    def _invocation(self, node: Invoke, scope: Locals) -> Closure:
        function, s = node.function, self.program.s
        run = self._call(function, node.args, scope)
        if function is self.program.read:
            return restoring(self._situation, in_turn([run, closure(self._value(s, scope))]))
        is_elsewhere = s in function.parameters and s not in node.args
        return restoring(self._situation, run) if is_elsewhere else run

    def _call(self, function: Function, args: Sequence[Formula], scope: Locals) -> Closure:
        (inner, run), s = self._functions[function], self.program.s
        pairs = zip(function.parameters, args, strict=True)
        passed: dict[Formula, Operand] = {p: self._value(a, scope) for p, a in pairs if a != s}
        if function.reach == Reach.HELPER:
            # A copy for each call, which reads in place whatever is in a slot already.
            inner = {p: a if isinstance(a, int) else self._new_slot() for p, a in passed.items()}
            run = self._block(function.body, inner)
        moved = [(p, arg) for p, arg in passed.items() if arg != inner[p]]
        return in_turn(
            [*(stored(self._situation if p == s else inner[p], a) for p, a in moved), run]
        )

    def _sum(self, terms: Sequence[Formula], scope: Locals) -> Closure:
        """Most of a brain is weighted sums, so their terms cost no call each."""
        steps, products = [], []

        def slot(node: Formula) -> int:
            # Python counts true as 1 by itself.
            is_bit = isinstance(node, Cast) and node.name == "bit"
            value = self._value(node.args[0] if isinstance(node, Cast) and is_bit else node, scope)
            if not isinstance(value, int):
                steps.append(stored(kept := self._new_slot(), value))
                return kept
            return value

        for term in terms:
            (body,) = operands(term, "neg")
            pair = operands(body, "*") if len(operands(body, "*")) == 2 else (body, Number(1.0))
            products.append((slot(pair[0]), slot(pair[1]), 1.0 if body is term else -1.0))
        return in_turn([*steps, summed(products)])

    def _operation(self, name: str, args: Sequence[Formula], kind: Type, scope: Locals) -> Operand:
        if name in READERS:
            given, *limits = args
            assert isinstance(given, Member)
            numbers = [each.value for each in limits if isinstance(each, Number)]
            read = READERS[name](given.name, given.maybe, *numbers)
            read = or_from_vector(read, given.field) if given.field.vector else read
            return applied(read, [self._value(given.owner, scope)])
        if name == "worth":
            assert isinstance(args[0], Constant)
            table = tier_list(args[0])
            return applied(lambda value: table.get(value, 0.0), [self._value(args[1], scope)])
        if name == "+" and kind is NUMBER and len(args) > 2:
            return self._sum(args, scope)
        parts = [self._value(arg, scope) for arg in args]
        if name in ("and", "or"):
            return junction(name == "or", parts)
        if name == "if":
            return either(closure(parts[0]), *parts[1:])
        if name == "!=" and type_of(args[0]) is NPC:
            return applied(lambda a, b: a["self"] is not b["self"], parts)
        if name in _OPERATORS:
            return chained(_OPERATORS[name], parts)
        return applied(_OPERATIONS.get(name) or _typed(name, type_of(args[0]), kind), parts)


def _method(places: Sequence[tuple[int, int]], run: Closure) -> Callable[..., Any]:
    def call(npc: Slots, *args: Any) -> Any:
        for slot, at in places:
            npc[slot] = args[at]
        return run(npc)

    return call


def _blank(kind: Type) -> Any:
    match kind:
        case Record() | ByOutput():
            return {each.name: _blank(each.type) for each in kind.fields}
        case Array(item, Constant(value=Literal(value=size)) | Literal(value=size)):
            return [_blank(item) for _ in range(int(size))]
        case Keyed(options, item):
            return {value: _blank(item) for value in options.words}
        case Options():
            return kind.numbered[0]
    return {} if kind is LESSONS else 0.0 if kind is NUMBER else False if kind is FLAG else 0


def _typed(name: str, given: Type, result: Type) -> Callable[..., Any]:
    """An operation that depends on its types, or else a primitive."""
    match name, given, result:
        case "not_an_action", Options(words=actions), _:
            return lambda value: value not in actions
        case "number_of", Options(numbered=values), _:
            numbers = {value: number for number, value in enumerate(values)}
            return lambda value: numbers.get(value, 0)
        case "option_at", _, Options(numbered=values):
            return values.__getitem__
        case "lesson", _, _:
            return lambda lessons, key: lessons.setdefault(tuple(key), _blank(result))
    primitive: Callable[..., Any] = getattr(math, name.removeprefix("raw_"))
    return primitive
