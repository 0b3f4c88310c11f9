"""What C# and C++ have in common. Options are enums, and records are structs that are copied."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from ...formula.printing import Binding
from ...formula.tree import Formula
from ...program.expressions import SELF, Member, Whole, member, type_of
from ...program.types import (
    COUNT,
    FLAG,
    LESSONS,
    NPC,
    NUMBER,
    PICK,
    PLACE,
    ByOutput,
    Field,
    Keyed,
    Options,
    Record,
    Type,
)
from ..names import Names, pascal_case
from ..statements import Lines
from .braced import Braced

_OWN_TYPES = ("Brain", "State", "Situation", "Memory", "Actions")


class Numbered(Braced):
    """Unless the situation `is_extended` beyond the state, one struct serves as both."""

    # Between an enum and its member, and before an output's name at the end of another name.
    scope_mark: ClassVar[str]
    joint: ClassVar[str]
    scalars: ClassVar[dict[Type, str]] = {
        **dict.fromkeys((COUNT, PLACE, PICK), "int"),
        **{NUMBER: "double", FLAG: "bool", LESSONS: "Lessons"},
    }
    # After the name of a field that the game cannot reach.
    private_mark: ClassVar[str] = ""
    operations: ClassVar = Braced.operations | {
        **dict.fromkeys(("flag", "text"), ("{0}", Binding.ATOM)),
        "bit": ("{0} ? 1 : 0", Binding.CONDITIONAL),
    }
    numbers_options = True
    takes_vectors = False

    def name_types(self, prefix: str, taken: Iterable[str]) -> None:
        program, ascii_only = self.program, self.ascii_identifiers
        own = {prefix + each for each in (*_OWN_TYPES, *["Params"] * bool(program.params))}
        types = Names(pascal_case, ascii_only, {*own, *taken})
        self.type_prefix = prefix
        self.enums = {x: types.claim(f"{prefix} {x.name}", "kind") for x in program.options}
        self.structs = {x: types.claim(f"{prefix} {x.name}", "item") for x in program.candidates}
        own |= {*self.structs.values()}
        self.members: dict[Options, dict[str | None, str]] = {}
        for options in program.options:
            scope = Names(pascal_case, ascii_only, self.keywords)
            names: dict[str | None, str] = {
                v: scope.claim(word or "empty", options.role) for v, word in options.words.items()
            }
            self.members[options] = {None: scope.claim("other", options.role), **names}
        self.starts: dict[Options, str] = {}
        self.claim_names([*own, *self.enums.values()])
        self.fields = self.record_fields([self.style(["memory"]), *own, *self.enums.values()])
        outputs = program.actions.fields if program.actions else ()
        self.outputs = {each.name: self.joint + self.fields[each] for each in outputs}
        scope = self.names(self.fields[each] for each in outputs)
        for name in (each for each in program.outputs if each not in self.outputs):
            self.outputs[name] = self.joint + scope.claim(name, "action")
        self.is_extended = not set(program.situation.fields) <= set(program.state.fields)

    def struct(self, record: Record) -> str:
        if record in self.structs:
            return self.structs[record]
        is_state = record is self.program.situation and not self.is_extended
        return self.type_prefix + ("State" if is_state else record.name.capitalize())

    @property
    def records(self) -> list[Record]:
        program = self.program
        records = [program.state, program.actions, program.memory, program.params]
        records += [program.situation] * self.is_extended
        return program.candidates + [each for each in records if each]

    def apart(self, kind: Type) -> dict[str, Type]:
        """What is by output is a variable for each, with these endings to its name."""
        if isinstance(kind, ByOutput):
            return {self.outputs[each.name]: each.type for each in kind.fields}
        return {"": kind}

    def option(self, options: Options, value: str) -> str:
        if value in options.words:
            return f"{self.enums[options]}{self.scope_mark}{self.members[options][value]}"
        return self.starts.setdefault(options, f"{self.enums[options]}_Start")

    def member(self, member: Member) -> str:
        kind = type_of(member.owner)
        if kind is NPC:
            return self.own(member)
        if isinstance(kind, ByOutput) and isinstance(member.owner, Member):
            return self.own(member.owner, self.outputs[member.name])
        if isinstance(kind, ByOutput):
            return self.text(member.owner) + self.outputs[member.name]
        return f"{self.text(member.owner)}.{self.fields[member.field]}"

    def own(self, member: Member, ending: str = "") -> str:
        """A field of this NPC, or of another."""
        owner = "" if member.owner == SELF else f"{self.text(member.owner)}."
        return owner + self.field_name(member.field, ending)

    def field_name(self, field: Field, ending: str) -> str:
        if field.type is self.program.params:
            return self.style([field.name])
        return self.identifiers[field] + ending + self.private_mark

    def assignment(self, target: Formula, value: Formula) -> Lines:
        kind = type_of(target)
        if isinstance(value, Whole) and value.entries is None:
            if not isinstance(kind, ByOutput):
                return [self.cleared(self.text(target), kind)]
            blanks = ((member(target, f), Whole("", type=f.type)) for f in kind.fields)
            return [line for each in blanks for line in self.assignment(*each)]
        is_copied = self.within is self.program.read and not self.is_extended and kind is not NUMBER
        return [] if is_copied else super().assignment(target, value)

    def declarations(self) -> dict[str, Any]:
        program, self.depth = self.program, 1
        constants, members, scores = self.constants(), [], {}
        for options, name in self.starts.items():
            number = self.operations["option_at"][0].format(
                len(options.words), type=self.type(options)
            )
            constants += self.defined(options, name, number, "before any action")
        for field in (each for each in program.fields if each.type is not program.params):
            for ending, kind in self.apart(field.type).items():
                name = self.field_name(field, ending)
                members += self.remarked([self.field(name, kind)], field.note)
                if field.public and isinstance(kind, Keyed):
                    scores[name] = self.type(kind.options)
        return {"constants": constants, "members": members, "scores": scores}

    @abstractmethod
    def field(self, name: str, kind: Type) -> str: ...

    @abstractmethod
    def cleared(self, name: str, kind: Type) -> str: ...
