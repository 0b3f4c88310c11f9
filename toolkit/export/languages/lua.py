"""Lua 5.1 to 5.4, LuaJIT and Luau. Options are strings, and every table is made once and reused.

A chunk has at most 200 locals, so only the helpers are local: all else hangs on `Brain`.
"""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from ...formula.layout import Line, flat
from ...formula.printing import Binding, Printed
from ...formula.tree import COMPARISONS, Call, Formula, is_call
from ...program.expressions import Constant, Item, Literal, Member, Variable, Whole, own, type_of
from ...program.program import Program, start_of
from ...program.statements import Each, For, Function, Invoke, Reach, Refuse, Return
from ...program.types import (
    ANY_ACTION,
    COUNT,
    LESSONS,
    NPC,
    ByOutput,
    Field,
    Options,
    Record,
    Type,
    is_mask,
)
from ..expressions import LIBRARY
from ..statements import Language, Lines

# A function may read only 60 locals from outside it.
_MOST_LOCALS = 20
_KEYWORDS = """
    and break continue do else elseif end false for function goto if in local nil not or repeat
    return then true until while
"""
_BUILTINS = """
    math self error tostring finite flag text is number_of filled arc_tangent new_lessons lead_in
    lesson_in axis look_up part given known_keys
"""


class Lua(Language):
    language, comment, indent, margin = "lua", "--", "  ", 1
    most_arguments, ascii_identifiers, adds_in_place = 6, True, False
    assigns_together, reuses_records, passes_actions = True, True, True
    # Luau needs a register for each term, and has 255.
    most_terms, first_place = 50, 1
    keywords, builtins = frozenset(_KEYWORDS.split()), frozenset(_BUILTINS.split())
    kept = frozenset(["actions", "decide", "memory", "new", "read", "reset", "scores", "situation"])
    spellings: ClassVar = {f"raw_{name}": f"math.{name}" for name in LIBRARY} | {
        **{name: f"math.{name}" for name in ("min", "max", "abs")},
        **{"!=": "~=", "lowest": "-math.huge", "is": "is", "raw_atan2": "arc_tangent"},
    }
    tier_form = ("{name} = {{", "[{key}] = {number},", "}")
    zeros: ClassVar = {**Language.zeros, LESSONS: "new_lessons()"}
    no_one, key_check = "nil", "given"
    operations: ClassVar = Language.operations | {
        "someone": ("{0} ~= nil", Binding.COMPARISON),
        "length": ("#{0}", Binding.ATOM),
        "items": ("{0} or {{}}", Binding.OR),
        "worth": ("{0}[{1}] or 0.0", Binding.OR),
        "whole": ("math.floor({0})", Binding.ATOM),
        "numbers": ("{{}}", Binding.ATOM),
        "pick_at": ("{0} + 1", Binding.SUM),
        "place_of": ("{0} - 1", Binding.SUM),
        "bit": ("{0} and 1 or 0", Binding.OR),
        "allows": ("not {0} or {0}[{1}]", Binding.OR),
        "not_an_npc": ("getmetatable({0}) ~= Brain", Binding.COMPARISON),
        "not_an_action": ("number_of({0}, {values}, {count}) == {count}", Binding.COMPARISON),
        "first": ("actions[1]", Binding.ATOM),
        "number_of": ("number_of({0}, {values}, 0)", Binding.ATOM),
        "option_at": ("{values}[{0} + 1]", Binding.ATOM),
        "lead": ("lead_in({0}, {1})", Binding.ATOM),
        "lesson": ("lesson_in({0}, {1}, {count})", Binding.ATOM),
    }

    def __init__(self, program: Program, namespace: str = "") -> None:
        super().__init__(program, namespace)
        self.claim_names()
        self.has_local_constants = len(program.constants) <= _MOST_LOCALS
        self.constant_form = "local " * self.has_local_constants + "{name} = {value}"

    @staticmethod
    def escape(letter: str) -> str:
        return "".join(f"\\{byte:03}" for byte in letter.encode())

    def key(self, name: str) -> str:
        """As it stands in a constructor."""
        plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name not in self.keywords
        return name if plain else f"[{self.string(name)}]"

    def at(self, owner: Formula, name: str) -> str:
        key = self.key(name)
        return self.text(owner) + "." * (not key.startswith("[")) + key

    def field_name(self, kind: Type, field: Field) -> str:
        if kind is NPC:
            return self.identifiers[field]
        # The situation's own `memory` must not hide a name of the designer's.
        is_ours = kind in (self.program.situation, self.program.memory) and bool(field.role)
        return field.name + "_" * (is_ours and field.name.rstrip("_") == "memory")

    def member(self, member: Member) -> str:
        return self.at(member.owner, self.field_name(type_of(member.owner), member.field))

    def maybe(self, member: Member) -> Printed | None:
        found = f"{self.text(member.owner)} and {self.member(member)}"
        return ([found], Binding.AND) if is_mask(member.type) else None

    def checked(self, given: Member, value: str) -> str:
        lookup = super().checked(given, self.text(given.owner))
        return f"{value} or {lookup}" if given.field.vector else lookup

    def item(self, item: Item) -> str:
        match item.index:
            case Literal(value=str(name)):
                return self.at(item.owner, name)
            case Literal(value=int(place)):
                index = str(place + 1)
            case Call("+", (first, Literal(value=int(more)))) if type_of(first) is COUNT:
                index = f"{self.text(first)} + {more + 1}"
            case _:
                index = self.text(item.index) + " + 1" * (type_of(item.index) is COUNT)
        return f"{self.text(item.owner)}[{index}]"

    def constant(self, constant: Constant) -> str:
        is_local = self.has_local_constants and constant in self.program.constants
        return "Brain." * (not is_local) + super().constant(constant)

    def list_name(self, name: str) -> str:
        return "ACTIONS" if name == "actions" else f"VALUES.{name}"

    def function_name(self, function: Function) -> str:
        name = "_" * (function.reach == Reach.BRAIN) + self.identifiers[function]
        is_local = function.reach == Reach.HELPER or function is self.program.read
        return name if is_local else f"Brain{':' if function.is_method else '.'}{name}"

    def invoke(self, call: Invoke) -> Printed:
        function, args = call.function, self.arguments(call)
        if function is self.program.read:
            args.insert(0, [f"self.{self.situation_for(call)}"])
        return self.called(self.function_name(function).replace("Brain:", "self:"), args)

    def conditional(self, test: Line, yes: Line, no: Line) -> Printed:
        return self.chained([*test, " and ", *yes], ["or ", *no])

    def denial(self, condition: Formula) -> Printed:
        if is_call(condition, *COMPARISONS):
            self.uses.add("denied_comparison")
        return super().denial(condition)

    def assignment(self, target: Formula, value: Formula) -> Lines:
        if isinstance(value, Whole) and self.within is self.program.reset:
            return self.made(f"{self.text(target)} = ", value)
        return super().assignment(target, value)

    def made(self, lead: str, value: Formula) -> Lines:
        """A new table, or a plain value."""
        kind = type_of(value)
        if not isinstance(value, Whole):
            return [lead + self.text(value)]
        if isinstance(kind, ByOutput) or kind is self.program.memory or value.entries:
            assert isinstance(kind, ByOutput | Record)
            parts = {f: (value.entries or {}).get(f) or start_of(f) for f in kind.fields}
            items = [self.made(f"{self.key(self.field_name(kind, f))} = ", parts[f]) for f in parts]
            return self.bracketed_list(lead + "{", items, "}", " ")
        kind, shape = self.levels(kind)
        zero = self.blank(kind)
        self.uses.update(["filled"] * bool(shape))
        return [lead + (f"filled({zero}, {', '.join(shape)})" if shape else zero)]

    def declared(self, local: Variable) -> str:
        return f"local {self.locals[local]}"

    def branches(self, tests: Sequence[tuple[Line, Lines]], otherwise: Lines) -> Lines:
        (test, then), *more = tests
        statement, _, remark = then[0].strip().partition(" -- ")
        line = f"if {flat(test)} then {statement} end{f' -- {remark}' * bool(remark)}"
        if not (more or otherwise or then[1:]) and '"' not in remark and self.fits(line):
            return [line]
        found = []
        for at, (test, then) in enumerate(tests):
            found += [*self.wrapped("elseif " if at else "if ", test, " then"), *then]
        return [*found, *(["else", *otherwise] if otherwise else ()), "end"]

    def counted(self, loop: For, body: Lines) -> Lines:
        ends = [str(loop.skip + 1), self.text(loop.length)]
        places = ", ".join([*reversed(ends), "-1"] if loop.backwards else ends)
        return [
            f"for {self.locals[loop.place] if loop.reads_place else '_'} = {places} do",
            *body,
            "end",
        ]

    def each(self, loop: Each) -> Lines:
        assert isinstance(loop.option.type, Options)
        values, option = self.list_of(loop.option.type), self.locals[loop.option]
        return [
            f"for i = 1, #{values} do",
            f"  local {option} = {values}[i]",
            *self.looked_up(loop),
            "end",
        ]

    def refusal(self, refusal: Refuse) -> Lines:
        culprit = f" .. tostring({self.text(refusal.culprit)})" if refusal.culprit else ""
        return [f"error({self.string(refusal.message)}{culprit}, 2)"]

    def define(self, function: Function, body: Lines) -> Lines:
        name, is_read = self.function_name(function), function is self.program.read
        if function.branchless is not None:
            # LuaJIT compiles a trace for each path, and gives up where there are too many.
            body = self.nested([Return(function.branchless)])
        parameters = [
            self.locals[p] if p in function.variables else "_" for p in function.parameters
        ]
        parameters[:0] = ["s"] if is_read else ["actions"] * (function.returns is ANY_ACTION)
        defaults = [
            f"{self.locals[p]} = {self.locals[p]} or {self.text(p.default)}"
            for p in function.parameters
            if p.default
        ]
        notes = [function.note] if is_read else self.notes(function)
        if function.returns is self.program.actions is not None:
            notes.append("The table that this returns is reused by the next decision.")
        if function.is_method and not any(re.search(r"\bself\b", line) for line in body):
            name, parameters = name.replace(":", "."), ["_", *parameters]
        head = (
            f"{'local ' * (not name.startswith('Brain'))}function {name}({', '.join(parameters)})"
        )
        return [
            *(f"-- {note}" for note in notes),
            *self.remarked([head], self.title(function)),
            *self.indented(defaults),
            *body,
            *["  return s"] * is_read,
            "end",
        ]

    def declarations(self) -> dict[str, Any]:
        program, self.depth = self.program, 1
        fields = [
            f"self.{n} = {'{ memory = {} }' if program.memory else '{}'}" for n in self.situations
        ]
        for each in (each for each in program.fields if not each.per_episode):
            fields += self.remarked(
                self.made(f"{self.text(own(each))} = ", start_of(each)), each.note
            )
        constants, lists = self.constants(), []
        for options, name in self.lists.items():
            values = [["false" if v is None else self.string(v)] for v in options.numbered]
            lead = "local ACTIONS" if name == "actions" else name
            found = self.bracketed_list(f"{lead} = {{", values, "}", " ")
            constants += found if name == "actions" else ()
            lists += [found] * (name != "actions")
        if lists:
            constants += self.bracketed_list("local VALUES = {", lists, "}", " ")
        given = (x for each in (program.state, *program.candidates) for x in each.fields)
        keys = dict.fromkeys(key for x in given for key in (x.name, x.vector or x.name))
        known = [[f"{self.key(each)} = true"] for each in keys]
        known_keys = self.bracketed_list("local KNOWN_KEYS = {", known, "}", " ")
        return {"fields": fields, "constants": constants, "known_keys": known_keys}
