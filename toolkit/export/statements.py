"""A program's statements and functions as code, and the file around them."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

from ..formula.layout import Line, lines
from ..formula.tree import Call, Formula, split_sign
from ..program.expressions import SELF, Member, Variable, Whole, item, member, tier_list, type_of
from ..program.program import Program
from ..program.statements import (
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
from ..program.types import NUMBER, Array, Field, Keyed, Options, Record, Type, is_mask
from .expressions import CodePrinter
from .rendering import render_template

Lines = list[str]


class Language(CodePrinter):
    """A printer that knows statements and no game logic."""

    indent: ClassVar[str] = "    "
    width = 100
    ending: ClassVar[str] = ""
    before_remark: ClassVar[str] = " "
    # How deep a method's statements stand.
    margin: ClassVar[int] = 2
    adds_in_place: ClassVar[bool] = True
    assigns_together: ClassVar[bool] = False
    # Records are references, made once. So a copy is made field by field.
    reuses_records: ClassVar[bool] = False
    constant_form: str
    # What a mask is if the game leaves it out.
    no_mask: ClassVar[str] = ""
    # A tier list's first line, one of its entries, and its last line.
    tier_form: ClassVar[tuple[str, str, str]]
    # Whether its first entry is for any other value.
    numbers_options: ClassVar[bool] = False

    def __init__(self, program: Program, namespace: str = "") -> None:
        super().__init__(program, namespace)
        self.situations: dict[str, None] = {}

    def source(self, template: str = "brain", **more: Any) -> str:
        """Everything is printed first, so that the frame knows what the code uses."""
        program = self.program
        self.depth = self.margin - 1
        groups = {
            "read": [program.read],
            "formulas": program.formulas,
            "methods": program.methods,
            "statics": program.statics(Reach.BRAIN),
        }
        parts = {
            name: ["\n".join(self.definition(f)) for f in each] for name, each in groups.items()
        }
        # Callers first, since a language may have written a call out.
        helpers = filter(self.is_called, reversed(program.statics(Reach.HELPER)))
        parts["helpers"] = ["\n".join(self.definition(each)) for each in helpers][::-1]
        takes = [each.name for each in program.decide.parameters]
        self.locals, self.within = {SELF: self.operator("self")}, program.reset
        context = {**parts, **self.declarations(), "takes": takes, "uses": self.uses}
        context["save"] = program.saving
        context |= {"reads_axes": "axis" in self.uses, "trims": "word" not in self.uses}
        context["constants"] = [*context["constants"], *self.tier_lists()]
        printed = [*(text for each in parts.values() for text in each), *context["constants"]]
        context["widest"] = max(len(x.encode()) for text in printed for x in text.split("\n"))
        return render_template(type(self), template, program=program, code=self, **context, **more)

    def is_called(self, helper: Function) -> bool:
        return True

    @abstractmethod
    def declarations(self) -> dict[str, Any]:
        """Types, constants and fields, for the frame."""

    def constants(self) -> Lines:
        return [
            line
            for x in self.program.constants
            for line in self.defined(x.type, self.constant(x), self.text(x.value), x.note)
        ]

    def defined(self, kind: Type, name: str, value: str, note: str) -> Lines:
        line = self.constant_form.format(type=self.type(kind), name=name, value=value)
        return self.remarked([line], note)

    def tier_lists(self) -> Lines:
        head, entry, tail = self.tier_form
        found: Lines = []
        for each in (each for each in self.program.all_constants if isinstance(each.type, Keyed)):
            has_other = isinstance(each.type, Keyed) and each.type.options.has_other
            keys = {self.string(value): number for value, number in tier_list(each).items()}
            keys = {"any other": 0.0, **keys} if self.numbers_options and has_other else keys
            entries = [entry.format(key=key, number=self.number(n)) for key, n in keys.items()]
            found += [f"{self.comment} {each.note}", head.format(name=self.constant(each))]
            found += [*self.indented(entries), tail]
        return found

    def definition(self, function: Function) -> Lines:
        self.enter(function)
        self.within, self.changed = function, set(_assigned(function.body))
        return self.define(function, self.nested(function.body))

    @abstractmethod
    def define(self, function: Function, body: Lines) -> Lines: ...

    def title(self, function: Function) -> str:
        """The designer's own spelling of a formula's name, if the code has lost it."""
        is_theirs = function.reach == Reach.FORMULA and function is not self.program.read
        return self.aside(function.name, self.identifiers[function]) if is_theirs else ""

    def default(self, function: Function, each: Variable) -> str:
        """What follows a parameter that the game may leave out."""
        is_mask_given = function.reach == Reach.GAME and is_mask(each.type)
        value = self.no_mask if is_mask_given else each.default and self.text(each.default)
        return f" = {value}" if value else ""

    def returns(self, function: Function) -> str:
        return "void" if function.returns is None else self.type(function.returns)

    def notes(self, function: Function) -> Lines:
        """What to say of a function, and of the arguments that follow the state."""
        notes = [function.note] * bool(function.note and function is not self.program.read)
        return notes + [f"`{x.name}`: {x.note}" for x in function.parameters[1:] if x.note]

    def situation_for(self, read: Invoke) -> str:
        """Where records are reused: which one this reading of a state fills."""
        name = "situation" if isinstance(read.args[0], Variable) else "imagined_situation"
        self.situations[name] = None
        return name

    def levels(self, kind: Type) -> tuple[Type, list[str]]:
        """What nested arrays hold, and each level's length, or the list of its keys."""
        found: list[str] = []
        while isinstance(kind, Array) or (found and isinstance(kind, Keyed)):
            found.append(
                self.text(kind.length) if isinstance(kind, Array) else self.list_of(kind.options)
            )
            kind = kind.item
        return kind, found

    def nested(self, block: Block) -> Lines:
        self.depth += 1
        found = [
            line for each in block for line in self.remarked(self.statement(each), each.remark)
        ]
        self.depth -= 1
        return self.indented(found)

    def indented(self, found: Iterable[str]) -> Lines:
        return [self.indent + line if line else "" for line in found]

    def remarked(self, found: Lines, remark: str) -> Lines:
        if not (remark and found):
            return found
        line = f"{found[0]}{self.before_remark}{self.comment} {remark}"
        return [line, *found[1:]] if self.fits(line) else [f"{self.comment} {remark}", *found]

    def fits(self, line: str) -> bool:
        return len(line) <= self.room

    @property
    def room(self) -> int:
        return self.width - self.depth * len(self.indent)

    def statement(self, statement: Statement) -> Lines:
        match statement:
            case Let(Variable() as local, value):
                return self.wrapped(f"{self.declared(local)} = ", self.value(value, local.type))
            case Set(target, Call("+", (first, more))) if first == target and self.adds_in_place:
                minus, amount = split_sign(more)
                lead = f"{self.text(target)} {'-=' if minus else '+='} "
                return self.wrapped(lead, self.value(amount, NUMBER))
            case Set(target, value):
                return self.assignment(target, value)
            case Together(steps):
                return self.together(steps)
            case Do(value):
                return self.wrapped("", self.value(value))
            case Return(value):
                return self.wrapped("return ", self.result(value))
            case If():
                branches, rest = statement.branches
                tests = [(self.condition(test), self.nested(then)) for test, then in branches]
                return self.branches(tests, self.nested(rest))
            case For():
                return self.counted(statement, self.nested(statement.body))
            case Each():
                return self.each(statement)
        assert isinstance(statement, Refuse)
        return self.refusal(statement)

    def wrapped(self, lead: str, value: Line, tail: str | None = None) -> Lines:
        """One statement, on as many lines as it needs."""
        tail = self.ending if tail is None else tail
        found = lines(value, self.room - min(len(lead), 24) - len(tail))
        if len(found) > 1 and not _is_enclosed(found):
            return self.continued(lead, found, tail)
        found[0] = lead + found[0]
        found[-1] += tail
        return found

    def continued(self, lead: str, found: Lines, tail: str) -> Lines:
        first, *middle, last = found
        return [lead + first, *(f"    {line}" for line in middle), f"    {last}{tail}"]

    def declared(self, local: Variable) -> str:
        return self.locals[local]

    def result(self, value: Formula) -> Line:
        is_kept = isinstance(value, Member) and value.type is self.program.actions
        return [self.copy(value)] if is_kept else self.value(value, self.within.returns)

    def copy(self, value: Formula) -> str:
        """The NPC's own record of its actions, for another to keep."""
        return self.text(value)

    def assignment(self, target: Formula, value: Formula) -> Lines:
        """A whole is filled in place, so that nothing is allocated."""
        kind = type_of(value)
        if (
            self.reuses_records
            and isinstance(kind, Record)
            and isinstance(value, Member | Variable)
        ):
            value = Whole("", type=kind, entries={f: member(value, f) for f in kind.fields})
        if not isinstance(value, Whole) or value.entries is None:
            return self.wrapped(f"{self.text(target)} = ", self.value(value, type_of(target)))
        return [
            line
            for key, part in value.entries.items()
            for line in self.assignment(
                member(target, key) if isinstance(key, Field) else item(target, key), part
            )
        ]

    def anew(self, lead: str, value: Formula, kind: Type) -> Lines:
        """A whole as a literal, so that a game may keep the last one. It has no `ending`."""
        if not isinstance(value, Whole):
            is_kept = kind is self.program.actions and isinstance(value, Member)
            return self.wrapped(
                lead, [self.copy(value)] if is_kept else self.value(value, kind), ""
            )
        if value.entries is None:
            return [lead + self.blank(kind)]
        self.depth += 1
        items = [
            self.anew(
                "" if isinstance(kind, Array) else self.label(kind, key),
                part,
                kind.item if isinstance(kind, Array | Keyed) else key.type,
            )
            for key, part in value.entries.items()
        ]
        self.depth -= 1
        start, end, gap = self.brackets(kind)
        return self.bracketed_list(lead + start, items, end, gap)

    def blank(self, kind: Type) -> str:
        return (
            self.string(next(iter(kind.words)))
            if isinstance(kind, Options)
            else self.zeros.get(kind, "{}")
        )

    def label(self, kind: Type, key: Any) -> str:
        """What stands before a part of a literal. The key is a field or an option."""
        return f"{self.string(key.name) if isinstance(key, Field) else self.text(key)}: "

    def brackets(self, kind: Type) -> tuple[str, str, str]:
        """Around a literal, and the space inside them."""
        return ("[", "]", "") if isinstance(kind, Array) else ("{", "}", "")

    def together(self, steps: Sequence[Set]) -> Lines:
        if not self.assigns_together:
            return [line for step in steps for line in self.statement(step)]
        first, *rest = (step.target for step in steps)
        lead = self.text(first)
        if isinstance(steps[0], Let) and isinstance(first, Variable):
            lead = self.declared(first)
        values = ", ".join(self.text(step.value) for step in steps)
        line = f"{', '.join([lead, *map(self.text, rest)])} = {values}"
        return [line] if self.fits(line) else [x for step in steps for x in self.statement(step)]

    @abstractmethod
    def branches(self, tests: Sequence[tuple[Line, Lines]], otherwise: Lines) -> Lines: ...

    @abstractmethod
    def counted(self, loop: For, body: Lines) -> Lines: ...

    @abstractmethod
    def each(self, loop: Each) -> Lines: ...

    def looked_up(self, loop: Each) -> Lines:
        """The body of a loop over options alone, which looks up each one's item."""
        self.locals[loop.item] = self.text(item(loop.keyed, loop.option))
        return self.nested(loop.body)

    @abstractmethod
    def refusal(self, refusal: Refuse) -> Lines: ...

    def bracketed_list(
        self, lead: str, items: Sequence[Lines], tail: str, gap: str = "", last_comma: bool = True
    ) -> Lines:
        """Items between brackets: on one line if they fit, and else on a line each."""
        line = f"{lead}{gap}{', '.join(each[0] for each in items)}{gap}{tail}"
        if all(len(each) == 1 for each in items) and self.fits(f"{line},"):
            return [line if items else lead + tail]
        body = [line for *first, last in items for line in (*first, f"{last},")]
        if not last_comma:
            return [lead, *self.indented([*body[:-1], body[-1][:-1] + tail])]
        return [lead, *self.indented(body), tail]


def _assigned(block: Block) -> Iterator[Formula]:
    """Whatever is assigned after its first value."""
    for each in block:
        if isinstance(each, Set) and not isinstance(each, Let):
            yield each.target
        for inner in vars(each).values():
            if isinstance(inner, list | tuple):
                yield from _assigned(inner)


def _is_enclosed(body: Lines) -> bool:
    """Whether an expression's only line breaks are inside one pair of its own brackets."""
    inside = all(line.startswith(" ") for line in body[1:-1])
    return inside and body[0].endswith("(") and body[-1].startswith(")")
