"""Python 3.9 and later. Options are strings, and whatever is keyed is a dict."""

import builtins
import keyword
from typing import Any, ClassVar

from ...formula.printing import Binding, Printed
from ...formula.tree import Formula
from ...logs.spelling import GAPS
from ...program.expressions import Item, Member, Whole, own, type_of
from ...program.program import Program, start_of
from ...program.statements import Each, For, Function, Invoke, Let, Reach, Refuse, leaves_in
from ...program.types import (
    COUNT,
    FLAG,
    LESSONS,
    NPC,
    NUMBER,
    PICK,
    PLACE,
    Array,
    ByOutput,
    Field,
    Items,
    Keyed,
    Mask,
    Options,
    Record,
    Type,
    is_mask,
    is_object,
)
from ..expressions import FIRST_HELPERS, LIBRARY
from ..statements import Lines
from .indented import Indented

_SCALARS = {NUMBER: "float", FLAG: "bool", COUNT: "int", PLACE: "int", NPC: "Brain"}
_SCALARS[PICK] = "int | None"
_SCALARS[LESSONS] = "dict[tuple[int, ...], list[int]]"


class Python(Indented):
    language, assigns_together = "python", True
    situation_in_read, formulas_meet_methods = "self", False
    width, most_arguments = 88, 250
    # Linters reject `l` as a name.
    keywords = frozenset([*keyword.kwlist, "l"])
    builtins = frozenset([*dir(builtins), "annotations", "math", "self", "finite", "flag", "text"])
    kept = builtins | {"dataclass", "s", "state", "action", "actions"}
    kept |= {each.replace(" ", "_") for each in FIRST_HELPERS}
    spellings: ClassVar = {f"raw_{name}": f"math.{name}" for name in LIBRARY} | {
        "axis": "_axis",
        "true": "True",
        "false": "False",
        "lowest": "-math.inf",
    }
    constant_form = "{name} = {value}"
    tier_form = ("{name} = {{", "{key}: {number},", "}")
    no_one = nothing = no_mask = "None"
    zeros: ClassVar = {NUMBER: "0.0", FLAG: "False", COUNT: "0", PICK: "None"}
    operations: ClassVar = Indented.operations | {
        "someone": ("{0} is not None", Binding.COMPARISON),
        "length": ("len({0})", Binding.ATOM),
        "items": ("{0} or ()", Binding.OR),
        "worth": ("{0}.get({1}, 0.0)", Binding.ATOM),
        "whole": ("int({0})", Binding.ATOM),
        "numbers": ("[0.0] * {0}", Binding.PRODUCT),
        "place_of": ("float({0})", Binding.ATOM),
        "bit": ("int({0})", Binding.ATOM),
        "allows": ("{0} is None or {1} in {0}", Binding.OR),
        "not_an_npc": ("not isinstance({0}, Brain)", Binding.NOT),
        "not_an_action": ("{0} not in {values}[:{count}]", Binding.COMPARISON),
        "first": ("next(iter({0}))", Binding.ATOM),
        "number_of": ("_number_of({0}, {values})", Binding.ATOM),
        "option_at": ("{values}[{0}]", Binding.ATOM),
        "lead": ("{0}.get(tuple({1}), [-1])[0]", Binding.ATOM),
        "lesson": ("{0}.setdefault(tuple({1}), [0] * {count})", Binding.ATOM),
    }

    def __init__(self, program: Program, namespace: str = "") -> None:
        super().__init__(program, namespace)
        self.claim_names()
        self.fields = self.record_fields(["memory", "self"])

    @staticmethod
    def escape(letter: str) -> str:
        return letter.encode("unicode_escape").decode()

    def type(self, kind: Type, as_given: bool = False) -> str:
        table = "Mapping" if as_given else "dict"
        match kind:
            case Options():
                return "str"
            case Record(is_mapping=True, fields=fields):
                is_text = kind is not self.program.state and all(
                    isinstance(f.type, Options) for f in fields
                )
                return f"{table}[str, {'str' if is_text else 'Any'}]"
            case Items():
                return "Sequence[Mapping[str, Any]]"
            case Record():
                return "State" if kind is self.program.situation else kind.name.capitalize()
            case ByOutput() if is_mask(kind):
                return "Mapping[str, Container[str]] | None"
            case ByOutput(fields):
                return f"dict[str, {self.type(fields[0].type)}]"
            case Keyed(_, item):
                return f"{table}[str, {self.type(item)}]"
            case Array(item):
                return f"list[{self.type(item)}]"
            case Mask():
                return "Container[str] | None"
        return _SCALARS[kind]

    def blank(self, kind: Type) -> str:
        match kind:
            case Record(is_mapping=False):
                return f"{self.type(kind)}()"
            case Array(Array() | Keyed() as item, length):
                return f"[{self.blank(item)} for _ in range({self.text(length)})]"
            case Array(item, length):
                return f"[{self.blank(item)}] * {self.text(length)}"
            case Keyed(options, Array() as item):
                return f"{{key: {self.blank(item)} for key in {self.list_of(options)}}}"
        return super().blank(kind)

    def member(self, member: Member) -> str:
        owner, kind, field = self.text(member.owner), type_of(member.owner), member.field
        if kind is NPC:
            return f"{owner}.{'_' * (not field.public)}{self.identifiers[field]}"
        return self.part_of(owner, kind, field)

    def maybe(self, member: Member) -> Printed:
        owner = self.text(member.owner)
        found = f"{owner}.get({self.string(member.name)})"
        if is_mask(member.type):
            return self.conditional([owner], [found], ["None"])
        return [found], Binding.ATOM

    def invoke(self, call: Invoke) -> Printed:
        function = call.function
        name = "State" if function is self.program.read else self.identifiers[function]
        return self.called("self._" * function.is_method + name, self.arguments(call))

    def copy(self, value: Formula) -> str:
        return f"dict({self.text(value)})"

    def assignment(self, target: Formula, value: Formula) -> Lines:
        kind, lead = type_of(target), self.text(target)
        is_empty = isinstance(value, Whole) and not value.entries and self.blank(kind) == "{}"
        if is_empty or (self.within is self.program.read and isinstance(kind, Options | Items)):
            lead += f": {self.type(kind)}"
        return self.anew(f"{lead} = ", value, kind)

    def anew(self, lead: str, value: Formula, kind: Type) -> Lines:
        found = super().anew(lead, value, kind)
        if isinstance(value, Whole) and value.entries is None and isinstance(kind, Array):
            blank = self.blank(kind)
            if not self.fits(lead + blank) and blank.endswith("]"):
                return [f"{lead}[", f"    {blank[1:-1]}", "]"]
        return found

    def label(self, kind: Type, key: Any) -> str:
        return f"{self.fields[key]}=" if is_object(kind) else super().label(kind, key)

    def brackets(self, kind: Type) -> tuple[str, str, str]:
        return (f"{self.type(kind)}(", ")", "") if is_object(kind) else super().brackets(kind)

    def counted(self, loop: For, body: Lines) -> Lines:
        match loop.body:
            case [Let(one, Item(owner=owner)), *rest] if isinstance(type_of(owner), Items):
                names, items = self.text(one), self.text(owner)
                if loop.place in leaves_in(rest):
                    names, items = f"{self.text(loop.place)}, {names}", f"enumerate({items})"
                return [f"for {names} in {items}:", *self.nested(rest)]
        places = f"range({f'{loop.skip}, ' * bool(loop.skip)}{self.text(loop.length)})"
        places = f"reversed({places})" if loop.backwards else places
        return [f"for {self.locals[loop.place] if loop.reads_place else '_'} in {places}:", *body]

    def each(self, loop: Each) -> Lines:
        reads_item, body = loop.item in leaves_in(loop.body), self.nested(loop.body)
        option, item, keyed = map(self.text, (loop.option, loop.item, loop.keyed))
        pairs = f"{option}, {item} in {keyed}.items()" if reads_item else f"{option} in {keyed}"
        return [f"for {pairs}:", *body]

    def refusal(self, refusal: Refuse) -> Lines:
        message, culprit = self.string(refusal.message), refusal.culprit
        if culprit is None:
            error = "ValueError" if self.within.reports else "TypeError"
            return self.bracketed_list(f"raise {error}(", [[message]], ")")
        return self.bracketed_list(
            "raise ValueError(", [[f"{message} + repr({self.text(culprit)})"]], ")"
        )

    def definition(self, function: Function) -> Lines:
        self.depth = int(function.is_method or function is self.program.read)
        return super().definition(function)

    def define(self, function: Function, body: Lines) -> Lines:
        is_read = function is self.program.read
        name = (
            "_" * (function.is_method and function.reach != Reach.GAME) + self.identifiers[function]
        )
        parameters = ["self"] * (function.is_method or is_read)
        for each in function.parameters:
            is_games = function.reach == Reach.GAME
            local = self.locals[each] if is_games or each in function.variables else "_"
            parameters += ["*"] * (is_games and is_mask(each.type))
            parameters.append(
                f"{local}: {self.type(each.type, True)}{self.default(function, each)}"
            )
        returns = "None" if function.returns is None or is_read else self.type(function.returns)
        lead = f"def {'__init__' if is_read else name}("
        head = self.bracketed_list(lead, [[each] for each in parameters], f") -> {returns}:")
        notes = self.notes(function)
        doc = [f'"""{notes[0]}"""'] if len(notes) == 1 else []
        if len(notes) > 1:
            doc = [f'"""{notes[0]}', "", *notes[1:], '"""']
        return [
            *self.remarked(head, self.title(function)),
            *self.indented(doc),
            *(body or ["    pass"] * (not doc)),
        ]

    def made(self, field: Field) -> Formula:
        """The knobs' class has their values already."""
        return Whole("", type=field.type) if field.type is self.program.params else start_of(field)

    def declarations(self) -> dict[str, Any]:
        program, self.depth = self.program, 2
        lasting = [each for each in program.fields if not each.per_episode]
        fields = [
            line
            for each in lasting
            for line in self.remarked(self.assignment(own(each), self.made(each)), each.note)
        ]
        self.depth = 1
        remembered = program.memory.fields if program.memory else ()
        memory = [
            [f"{self.fields[f]}: {self.type(f.type)} = {self.blank(f.type)}"] for f in remembered
        ]
        remember = self.bracketed_list("def __init__(", [["self"], *memory], ") -> None:")
        remember += [f"    self.{self.fields[f]} = {self.fields[f]}" for f in remembered]
        knobs = program.params.fields if program.params else ()
        slots = self.bracketed_list(
            "__slots__ = [", [[self.string(self.fields[f])] for f in knobs], "]"
        )
        self.depth = 0
        constants = self.constants() + self.option_lists("{} = [")
        if "finite" in self.uses:
            gaps = [[self.string(each)] for each in GAPS]
            constants += self.bracketed_list("GAPS = (", gaps, ")")
        needs_math = any(each.startswith("raw_") for each in self.uses)
        return {
            "fields": fields,
            "remember": remember,
            "slots": slots,
            "constants": constants,
            "needs_math": needs_math or "infinity" in self.uses,
        }
