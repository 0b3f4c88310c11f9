"""A program's names and expressions as code. Each language overrides what it spells differently."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from ..formula.functions import PRIMITIVES
from ..formula.layout import TIMES, Chain, Line, flat
from ..formula.printing import Binding, Printed, Printer, applied, number_text
from ..formula.tree import Call, Formula, Number
from ..program.expressions import (
    NO_ONE,
    SELF,
    Cast,
    Constant,
    Item,
    Literal,
    Member,
    Variable,
    type_of,
)
from ..program.program import Program
from ..program.statements import Function, Invoke, Reach
from ..program.types import (
    ANY_ACTION,
    COUNT,
    FLAG,
    NUMBER,
    Array,
    Field,
    Items,
    Options,
    Type,
    axis_of,
)
from .names import Names, pascal_case, snake_case, words

# A designer's name gives way to these, and games call it by the longer one. So the list is closed:
# a newer helper gives way to the designer's name instead.
FIRST_HELPERS = [
    "rise",
    "fall",
    "band",
    "logistic",
    "decay",
    "log rise",
    "min",
    "max",
    "abs",
    "clamp",
    "hypot",
    "hypot3",
    "sqrt",
    "exp",
    "log",
    "tanh",
    "pin",
    "divide",
    "finite",
    "flag",
    "text",
    "is",
    "best",
    "read",
]

# The primitives that every language's own library has.
LIBRARY = [name.removeprefix("raw_") for name in PRIMITIVES if name.startswith("raw_")]

# Unless a language tells them apart.
_SAME_AS = {"word": "text", "size": "length"}

# Text with its arguments as {0} and {1}, and how tightly it binds.
Spelling = tuple[str, Binding]


def literal(value: float) -> str:
    """Always a floating-point literal, so that no target divides or wraps it as an integer."""
    text = number_text(value)
    return text if "." in text or "e" in text else f"{text}.0"


def _grouped(function: str, args: Sequence[Formula], size: int) -> tuple[Formula, ...]:
    groups = [tuple(args[at : at + size]) for at in range(0, len(args), size)]
    return tuple(Call(function, group) if len(group) > 1 else group[0] for group in groups)


class CodePrinter(Printer, ABC):
    """`uses` gathers the operations that were printed, so that the frame can add their snippets."""

    times, over = TIMES, " / "

    language: ClassVar[str]
    comment: ClassVar[str]
    style, local_style = staticmethod(snake_case), staticmethod(snake_case)
    ascii_identifiers: ClassVar[bool] = False
    keywords: ClassVar[frozenset[str]]
    # What the frame, the snippets and the language itself have named already.
    builtins: ClassVar[frozenset[str]]
    # The names that a designer's formula cannot have.
    kept: ClassVar[frozenset[str]]
    # Operators and library functions that are not spelt as the formula language spells them.
    spellings: ClassVar[Mapping[str, str]]
    # A language adds the rest, and replaces those that it spells otherwise.
    operations: ClassVar[dict[str, Spelling]] = {
        **dict.fromkeys(("items", "pick_at", "place_of"), ("{0}", Binding.ATOM)),
        "someone": ("{0} >= 0", Binding.COMPARISON),
        "remainder": ("{0} % {1}", Binding.PRODUCT),
    }
    most_arguments: ClassVar[int]
    # A longer sum or product is printed in groups.
    most_terms: ClassVar[int] = 10**9
    no_one: ClassVar[str] = "-1"
    zeros: ClassVar[Mapping[Type, str]] = {NUMBER: "0.0", FLAG: "false", COUNT: "0"}
    # Between the parts of a namespace, if the language has namespaces.
    namespace_mark: ClassVar[str] = ""
    situation_in_read: ClassVar[str] = "s"
    # Where what is keyed has no order, a function that serves every choice is told the actions.
    passes_actions: ClassVar[bool] = False
    # Whether the game may pass a vector in place of its parts.
    takes_vectors: ClassVar[bool] = True
    # The helper that refuses a key that is not there, if the language itself would read it.
    key_check = ""
    first_place: ClassVar[int] = 0
    fields_meet_functions: ClassVar[bool] = False
    formulas_meet_methods: ClassVar[bool] = True
    # Between two parts of a file.
    blank_lines: ClassVar[int] = 1

    def __init__(self, program: Program, namespace: str = "") -> None:
        self.program, self.namespace = program, namespace
        self.uses: set[str] = set()
        self.prefix = Names(pascal_case, False, ()).claim(program.name, "npc")
        self.identifiers: dict[Function | Constant | Field, str] = {}
        self.fields: dict[Field, str] = {}
        self.locals: dict[Variable, str] = {}
        self.lists: dict[Options, str] = {}

    @classmethod
    def names(cls, reserved: Iterable[str] = ()) -> Names:
        return Names(cls.style, cls.ascii_identifiers, {*cls.keywords, *reserved})

    @classmethod
    def local_names(cls, reserved: Iterable[str] = ()) -> Names:
        return Names(cls.local_style, cls.ascii_identifiers, {*cls.keywords, *reserved})

    @classmethod
    def string(cls, text: str) -> str:
        """A literal on one line, which makes it safe in a line comment too."""
        letters = (
            "\\" + x if x in '"\\' else x if x.isprintable() else cls.escape(x) for x in text
        )
        return f'"{"".join(letters)}"'

    @classmethod
    def entry(cls, owner: str, name: str) -> str:
        """What a mapping has under a name."""
        return f"{owner}[{cls.string(name)}]"

    @staticmethod
    @abstractmethod
    def escape(letter: str) -> str: ...

    @classmethod
    def polished(cls, source: str) -> str:
        """The last touch to a whole file."""
        return source

    @classmethod
    def is_namespace(cls, text: str) -> bool:
        parts = text.split(cls.namespace_mark)
        return all(each.isidentifier() and each not in cls.keywords for each in parts)

    @classmethod
    def default_namespace(cls, name: str) -> str:
        return ""

    @classmethod
    def aside(cls, name: str, identifier: str) -> str:
        """The designer's name, for a comment, where its identifier no longer spells it."""
        spelt = re.sub(r"[_ ]", "", name).lower() == "".join(words(identifier, False)).lower()
        return "" if spelt else cls.string(name)

    def claim_names(self, taken: Iterable[str] = ()) -> None:
        """The designer's formulas choose first, and what the program adds makes do."""
        program, taken = self.program, set(taken)
        theirs = self.names({*taken, *self.kept, *self.reserved()})
        self.identifiers |= {f: theirs.claim(f.name, f.role) for f in program.formulas}
        ours = self.names({*taken, *self.builtins, *self.identifiers.values()})
        in_the_way = {*self.identifiers.values()} if self.formulas_meet_methods else set()
        for each in (program.reset, *program.functions):
            if each.reach == Reach.GAME or each is program.read:
                name = self.style(each.name.split())
                gives_way = each.role == "npc" and name in in_the_way
                self.identifiers[each] = ours.claim(f"{each.name} npc", "") if gives_way else name
            elif each.reach != Reach.FORMULA:
                self.identifiers[each] = ours.claim(each.name, each.role)
        self.identifiers |= {c: ours.claim(c.name, "setting") for c in program.all_constants}
        fields = self.local_names(self.identifiers.values() if self.fields_meet_functions else ())
        for field in sorted(program.fields, key=lambda each: bool(each.role)):
            self.identifiers[field] = fields.claim(field.name, field.role or "field")

    def record_fields(self, taken: Iterable[str]) -> dict[Field, str]:
        """Identifiers for every record's fields. The situation shares the state's."""
        program, found = self.program, {}
        records = (program.memory, program.params, program.actions, *program.candidates)
        others = (each.fields for each in records if each)
        for fields in [dict.fromkeys([*program.state.fields, *program.situation.fields]), *others]:
            scope = self.names(taken)
            for each in fields:
                found[each] = (
                    scope.claim(each.name, each.role) if each.role else self.style([each.name])
                )
        return found

    def about(self, field: Field) -> str:
        """For a comment beside a record's field."""
        return ", ".join(filter(None, [self.aside(field.name, self.fields[field]), field.note]))

    def reserved(self) -> set[str]:
        return {self.style(name.split()) for name in self.program.reserved}

    def enter(self, function: Function) -> None:
        """Name a function's variables, clear of all else that it reads."""
        taken = [self.identifiers[each] for each in function.calls]
        taken += [self.identifiers[x] for x in function.leaves if isinstance(x, Constant)]
        scope = self.local_names([*taken, *self.hidden(function), *self.builtins])
        variables = (x for x in (*function.parameters, *function.leaves) if isinstance(x, Variable))
        self.locals = {
            x: scope.claim(x.name, "value") for x in dict.fromkeys(variables) if x != SELF
        }
        if function is self.program.read:
            self.locals[self.program.s] = self.situation_in_read
        self.locals[SELF] = self.operator("self")

    def hidden(self, function: Function) -> Iterable[str]:
        """The NPC's members that a local of the same name would hide."""
        return ()

    def print(self, formula: Formula) -> Printed:
        match formula:
            case Number(lowest) if lowest == -math.inf:
                self.uses.add("infinity")
                return [self.operator("lowest")], Binding.SIGN
            case Literal() if formula == NO_ONE:
                text = self.no_one
            case Literal(type=Options() as options, value=value):
                text = self.option(options, str(value))
            case Literal(value=value):
                text = self.operator(str(value).lower())
            case Constant():
                text = self.constant(formula)
            case Variable():
                text = self.locals[formula]
            case Member(maybe=True) if (printed := self.maybe(formula)) is not None:
                return printed
            case Member():
                text = self.member(formula)
            case Item():
                text = self.item(formula)
            case Invoke():
                return self.invoke(formula)
            case Cast(name=name, args=args):
                return self.operation(name, args, formula.type)
            case Call("if", (test, yes, no)):
                then = self.amount(yes, Binding.OR)
                return self.conditional(self.condition(test, Binding.AND), then, self.amount(no))
            case Call("+" | "*" as sign, args) if len(args) > self.most_terms:
                return self.print(Call(sign, _grouped(sign, args, self.most_terms)))
            case _:
                return super().print(formula)
        return [text], Binding.ATOM

    def value(self, formula: Formula, kind: Type | None = None) -> Line:
        """Where the program wants this type. True and false count as 1 and 0."""
        return self.amount(formula) if kind is NUMBER else self.print(formula)[0]

    def text(self, formula: Formula, needed: int = Binding.CONDITIONAL) -> str:
        return flat(self.condition(formula, needed))

    def amount(self, formula: Formula, needed: int = Binding.CONDITIONAL) -> Line:
        if type_of(formula) is FLAG and "is" in self.spellings:
            self.uses.add("is")
            return applied(self.spellings["is"], [self.print(formula)[0]])[0]
        return super().amount(formula, needed)

    def number(self, value: float) -> str:
        return literal(value)

    def operator(self, sign: str) -> str:
        return self.spellings.get(sign, sign)

    def comparison(self, sign: str, left: Formula, right: Formula) -> Printed:
        a, b = self.amount(left, Binding.SUM), self.amount(right, Binding.SUM)
        return [Chain([a, [f"{self.operator(sign)} ", *b]])], Binding.COMPARISON

    def denial(self, condition: Formula) -> Printed:
        word = self.spellings.get("not", "not ")
        return [word, *self.condition(condition, Binding.ATOM)], Binding.NOT

    def function(self, name: str, args: Sequence[Formula]) -> Printed:
        if len(args) > (most := self.most_arguments) and name in ("min", "max"):
            args = _grouped(name, args, -(-len(args) // most))
        return self.operation(name, args, NUMBER)

    def operation(self, name: str, args: Sequence[Formula], kind: Type) -> Printed:
        self.uses.add(name)
        if name not in self.operations:
            if name in _SAME_AS:
                return self.operation(_SAME_AS[name], args, kind)
            reads_state = name in ("finite", "flag", "text")
            values = [self.value(arg, None if reads_state else NUMBER) for arg in args]
            if reads_state and self.takes_vectors:
                values[0] = self.required(args[0], self.axis(args[0]) or values[0])
            return applied(self.operator(name), values)
        text, binding = self.operations[name]
        facts = self.facts(type_of(args[0]) if kind is NUMBER else kind, text)
        # An argument that the spelling encloses needs no brackets of its own.
        enclosed = re.findall(r"(?:\(|, ){(\d)}(?=[,)])", text)
        texts = [
            self.text(arg, Binding.CONDITIONAL if str(at) in enclosed else Binding.ATOM)
            for at, arg in enumerate(args)
        ]
        if name == "items":
            texts[0] = flat(self.required(args[0], [texts[0]]))
        return [text.format(*texts, **facts)], binding

    def required(self, given: Formula, value: Line) -> Line:
        """Where a misspelt key would read as a gap, this makes it an error."""
        match given:
            case Member(maybe=False, field=Field(role="input")) if self.key_check:
                self.uses.add("given")
                return [self.checked(given, flat(value))]
        return value

    def checked(self, given: Member, value: str) -> str:
        return f"{self.key_check}({value}, {self.string(given.name)})"

    def axis(self, given: Formula) -> Line:
        """The game's value of an input, if that is part of a vector."""
        if not (isinstance(given, Member) and given.field.vector):
            return []
        self.uses.add("axis")
        more = f", {self.operator('true')}" * (given.maybe and not self.key_check)
        return [self.axis_call(self.text(given.owner), given.name, given.field.vector, more)]

    @classmethod
    def axis_call(cls, owner: str, name: str, vector: str, more: str = "") -> str:
        names, at = ", ".join(map(cls.string, (name, vector))), axis_of(name) + cls.first_place
        return f"{cls.spellings.get('axis', 'axis')}({owner}, {names}, {at}{more})"

    def facts(self, kind: Type, spelling: str) -> dict[str, object]:
        """What a spelling may say about the options, or the array, that it works on."""
        if isinstance(kind, Options):
            values = self.list_of(kind) if "{values}" in spelling else ""
            return {"values": values, "count": len(kind.words), "type": self.type(kind)}
        if isinstance(kind, Items):
            return {"type": self.type(kind.item)}
        return {"count": self.text(kind.length)} if isinstance(kind, Array) else {}

    def list_of(self, options: Options) -> str:
        """The name of a list of the options by their numbers, which the frame then declares."""
        if options is ANY_ACTION:
            return "actions"
        if options not in self.lists:
            is_only = options.role == "action" and self.program.actions is None
            scope = Names(snake_case, True, {*self.keywords, *self.lists.values(), "actions"})
            self.lists[options] = "actions" if is_only else scope.claim(options.name, options.role)
        return self.list_name(self.lists[options])

    def list_name(self, name: str) -> str:
        return name.upper() + "_VALUES" * (name != "actions")

    def arguments(self, call: Invoke) -> list[Line]:
        pairs = zip(call.args, call.function.parameters, strict=True)
        found = [self.value(arg, parameter.type) for arg, parameter in pairs]
        if self.passes_actions and call.function.returns is ANY_ACTION:
            assert isinstance(call.type, Options)
            found.insert(0, [self.list_of(call.type)])
        return found

    def called(self, name: str, args: Sequence[Line]) -> Printed:
        if not args or all(len(flat(arg)) <= 4 for arg in args):
            return [f"{name}({', '.join(map(flat, args))})"], Binding.ATOM
        return applied(name, args)

    def chained(self, *parts: Line) -> Printed:
        """A conditional, which binds no tighter than anything else."""
        return [Chain(list(parts))], Binding.CONDITIONAL

    def option(self, options: Options, value: str) -> str:
        return self.string(value)

    def constant(self, constant: Constant) -> str:
        return self.identifiers[constant].upper()

    def maybe(self, member: Member) -> Printed | None:
        """A member that may be absent, if the language reads that in a way of its own."""
        return None

    def type(self, kind: Type) -> str:
        return ""

    @abstractmethod
    def member(self, member: Member) -> str: ...

    def item(self, item: Item) -> str:
        return f"{self.text(item.owner)}[{self.text(item.index)}]"

    def invoke(self, call: Invoke) -> Printed:
        return self.called(self.identifiers[call.function], self.arguments(call))

    @abstractmethod
    def conditional(self, test: Line, yes: Line, no: Line) -> Printed: ...
