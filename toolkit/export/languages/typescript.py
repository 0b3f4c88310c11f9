"""An ES module for `tsc --strict`. Options are unions of strings, and wholes are made anew."""

import re
from typing import Any, ClassVar

from ...formula.layout import Chain
from ...formula.printing import Binding, Printed
from ...formula.tree import Call, Formula
from ...program.expressions import Constant, Item, Member, Variable, Whole, type_of
from ...program.program import Program, start_of
from ...program.statements import Each, Function, Invoke, Reach, Refuse
from ...program.types import (
    ANY_ACTION,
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
from ..expressions import LIBRARY
from ..names import Names, camel_case, pascal_case, snake_case, words
from ..statements import Lines
from .braced import Braced
from .narrowing import doubtful_tests

_SCALARS = {NUMBER: "number", FLAG: "boolean", COUNT: "number", PLACE: "number", NPC: "Brain"}
_SCALARS[PICK] = "number"
_SCALARS[LESSONS] = "Map<string, number[]>"
_KEYWORDS = """
    arguments await break case catch class const constructor continue debugger default delete do
    else enum eval export extends false finally for function if implements import in instanceof
    interface let new null package private protected public return static super switch this throw
    true try typeof undefined var void while with yield
"""
_TYPES = """
    Actions Allowed Array Brain Error Given Infinity Map Math Memory Number Object Option Readonly
    ReadonlySet Record Scores Situation State String Vector ArrayLike
"""
_OWN = "axis each finite flag lessonIn part rows text"


class TypeScript(Braced):
    language, counter, indent, margin = "typescript", "let", "  ", 1
    style = local_style = staticmethod(camel_case)
    ascii_identifiers, most_arguments, formulas_meet_methods = True, 250, False
    situation_in_read, passes_actions, fields_meet_functions = "this", True, True
    keywords, builtins = frozenset(_KEYWORDS.split()), frozenset(_OWN.split())
    kept = builtins | {"s", "state", "action", "actions", "memory", "scores", "then"}
    zeros: ClassVar = {NUMBER: "0", FLAG: "false", COUNT: "0", LESSONS: "new Map()"}
    spellings: ClassVar = {f"raw_{name}": f"Math.{name}" for name in LIBRARY} | {
        **{name: f"Math.{name}" for name in ("min", "max", "abs")},
        **{"and": "&&", "or": "||", "not": "!", "==": "===", "!=": "!=="},
        **{"self": "this", "is": "Number", "lowest": "-Infinity"},
    }
    constant_form = "const {name} = {value};"
    tier_form = ("const {name} = new Map<string, number>([", "[{key}, {number}],", "]);")
    operations: ClassVar = Braced.operations | {
        "length": ("{0}.length", Binding.ATOM),
        "worth": ("{0}.get({1}) ?? 0", Binding.CONDITIONAL),
        "whole": ("Math.floor({0})", Binding.ATOM),
        "numbers": ("new Array<number>({0})", Binding.ATOM),
        "bit": ("Number({0})", Binding.ATOM),
        "allows": ("!{0} || {0}.has({1})", Binding.OR),
        "not_an_npc": ("!({0} instanceof Brain)", Binding.NOT),
        "not_an_action": ("!{values}.slice(0, {count}).includes({0})", Binding.NOT),
        "first": ("actions[0]!", Binding.ATOM),
        "number_of": ("Math.max({values}.indexOf({0}), 0)", Binding.ATOM),
        "option_at": ("{values}[{0}]!", Binding.ATOM),
        "lead": ('{0}.get({1}.join(" "))?.[0] ?? -1', Binding.CONDITIONAL),
        "lesson": ("lessonIn({0}, {1}, {count})", Binding.ATOM),
    }

    def __init__(self, program: Program, namespace: str = "") -> None:
        super().__init__(program, namespace)
        self.claim_names()
        self.key_check = self.names(self.identifiers.values()).claim("required", "input")
        self.fields = self.record_fields(["memory"])
        types = Names(pascal_case, True, [*_TYPES.split(), *["Params"] * bool(program.params)])
        self.unions = {x: types.claim(x.name, "kind") for x in program.options if not x.has_other}
        self.interfaces = {x: types.claim(x.name, "item") for x in program.candidates}
        self.starts: dict[Options, str] = {}
        self.doubtful: set[Formula] = set()

    @staticmethod
    def escape(letter: str) -> str:
        return f"\\u{{{ord(letter):x}}}"

    @classmethod
    def key(cls, name: str) -> str:
        """In a literal, a plain __proto__ would set the prototype."""
        if name == "__proto__":
            return f"[{cls.string(name)}]"
        return name if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) else cls.string(name)

    @classmethod
    def entry(cls, owner: str, name: str, mark: str = "") -> str:
        if cls.key(name) == name:
            return f"{owner}{mark or '.'}{name}"
        return f"{owner}{mark}[{cls.string(name)}]"

    def number(self, value: float) -> str:
        return super().number(value).removesuffix(".0")

    def type(self, kind: Type) -> str:
        match kind:
            case Options():
                return "Option" if kind is ANY_ACTION else self.unions.get(kind, "string")
            case Record(name):
                return self.interfaces.get(kind, name.capitalize())
            case Items(one):
                return f"readonly {self.type(one)}[]"
            case ByOutput():
                return "Allowed" if is_mask(kind) else "Scores"
            case Keyed(options, item):
                return f"Record<{self.type(options)}, {self.type(item)}>"
            case Array(item):
                return f"{self.type(item)}[]"
            case Mask(options):
                return f"ReadonlySet<{self.type(options)}>"
        return _SCALARS[kind]

    def blank(self, kind: Type) -> str:
        match kind:
            case Options(words=values):
                return self.string(next(iter(values)))
            case Array(item, length):
                return f"Array.from({{ length: {self.text(length)} }}, () => {self.blank(item)})"
            case Keyed(options, Array() as item):
                self.uses.add("each")
                return f"each({self.list_of(options)}, () => {self.blank(item)})"
        return self.zeros.get(kind, f"{{}} as {self.type(kind)}")

    def constant(self, constant: Constant) -> str:
        return snake_case(words(self.identifiers[constant], True)).upper()

    def option(self, options: Options, value: str) -> str:
        if value in options.words or options.has_other:
            return self.string(value)
        return self.starts.setdefault(options, f"{self.unions[options].upper()}_BEFORE_ANY")

    def member(self, member: Member) -> str:
        owner, kind = self.text(member.owner), type_of(member.owner)
        if kind is NPC:
            return f"{owner}.{self.identifiers[member.field]}"
        if is_object(kind):
            return f"{owner}.{self.fields[member.field]}"
        return self.entry(owner, member.name, "?." * is_mask(member.type))

    def item(self, item: Item) -> str:
        """With noUncheckedIndexedAccess, the compiler must be told that an array has the item."""
        return super().item(item) + "!" * isinstance(type_of(item.owner), Array | Items)

    def invoke(self, call: Invoke) -> Printed:
        name = "this." * call.function.is_method + self.identifiers[call.function]
        is_read = call.function is self.program.read
        return self.called("new Situation" if is_read else name, self.arguments(call))

    def comparison(self, sign: str, left: Formula, right: Formula) -> Printed:
        if Call(sign, (left, right)) not in self.doubtful:
            return super().comparison(sign, left, right)
        wide = "string" if isinstance(type_of(left), Options) else "number"
        a, b = self.amount(left, Binding.SIGN), self.amount(right, Binding.SUM)
        items = [["(", *a, f" as {wide})"], [f"{self.operator(sign)} ", *b]]
        return [Chain(items)], Binding.COMPARISON

    def copy(self, value: Formula) -> str:
        return f"{{ ...{self.text(value)} }}"

    def declared(self, local: Variable) -> str:
        if local not in self.changed:
            return f"const {self.locals[local]}"
        is_option = isinstance(local.type, Options)
        return f"let {self.locals[local]}" + f": {self.type(local.type)}" * is_option

    def assignment(self, target: Formula, value: Formula) -> Lines:
        *first, last = self.anew(
            f"{self.text(target).removesuffix('!')} = ", value, type_of(target)
        )
        return [*first, f"{last};"]

    def anew(self, lead: str, value: Formula, kind: Type) -> Lines:
        if isinstance(value, Whole) and value.entries is None and kind is self.program.memory:
            value = Whole("", type=kind, entries={each: start_of(each) for each in kind.fields})
        return super().anew(lead, value, kind)

    def label(self, kind: Type, key: Any) -> str:
        if is_object(kind):
            return f"{self.fields[key]}: "
        return f"{self.key(key.name if isinstance(key, Field) else key.value)}: "

    def brackets(self, kind: Type) -> tuple[str, str, str]:
        return ("[", "]", "") if isinstance(kind, Array) else ("{", "}", " ")

    def each(self, loop: Each) -> Lines:
        assert isinstance(loop.option.type, Options)
        head = f"for (const {self.locals[loop.option]} of {self.list_of(loop.option.type)})"
        return self.braced([head], self.looked_up(loop))

    def refusal(self, refusal: Refuse) -> Lines:
        culprit = f" + {self.text(refusal.culprit)}" if refusal.culprit else ""
        return [f"throw new Error({self.string(refusal.message)}{culprit});"]

    def definition(self, function: Function) -> Lines:
        self.depth = int(function.is_method or function is self.program.read)
        self.doubtful = doubtful_tests(function.body)
        return super().definition(function)

    def define(self, function: Function, body: Lines) -> Lines:
        is_generic, is_games = function.returns is ANY_ACTION, function.reach == Reach.GAME
        parameters = [["actions: readonly Option[]"]] * is_generic
        for each in function.parameters:
            name = "_" * (each not in function.variables) + self.locals[each]
            name += "?" * (is_games and is_mask(each.type))
            kind = self.type(each.type) + " | undefined" * (is_mask(each.type) and not is_games)
            parameters.append([name + (self.default(function, each) or f": {kind}")])
        name = self.identifiers[function] + "<Option extends string>" * is_generic
        tail = f"): {self.returns(function)}"
        if function is self.program.read:
            name, tail = "constructor", ")"
        elif function.is_method:
            name = "private " * (not is_games) + name
        else:
            name = f"{'export ' * (function.reach == Reach.FORMULA)}function {name}"
        head = self.bracketed_list(f"{name}(", parameters, tail)
        notes = self.notes(function)
        doc = [f"/** {note} */" for note in notes]
        doc = ["/**", *(f" * {note}" for note in notes), " */"] if notes[1:] else doc
        return [*doc, *self.remarked(self.braced(head, body), self.title(function))]

    def declarations(self) -> dict[str, Any]:
        program, self.depth = self.program, 1
        fields = []
        for each in program.fields:
            lead = "private " * (not each.public) + self.identifiers[each]
            kind = self.type(each.type)
            if each.per_episode:
                found = [f"{lead}!: {kind}"]
            else:
                found = self.anew(f"{lead}: {kind} = ", start_of(each), each.type)
            fields += self.remarked([*found[:-1], f"{found[-1]};"], each.note)
        self.depth = 0
        constants = self.constants()
        for options in self.lists:
            values = [["null" if v is None else self.option(options, v)] for v in options.numbered]
            item = "(string | null)" if options.has_other else self.type(options)
            lead = f"const {self.list_of(options)}: readonly {item}[] = ["
            constants += self.bracketed_list(lead, values, "];")
        constants[:0] = [
            f"const {name} = {self.string(str(x.start))} as {self.type(x)};"
            for x, name in self.starts.items()
        ]
        kinds = [x.type for x in program.decide.parameters] + [x.type for x in program.fields]
        leaves = (x for each in program.functions for x in each.leaves)
        given = (x for x in leaves if isinstance(x, Member) and not x.maybe)
        return {
            "fields": fields,
            "constants": constants,
            "unions": [self.union(options, name) for options, name in self.unions.items()],
            "by_output": [each for each in kinds if isinstance(each, ByOutput)],
            "required": {x.field for x in given if not x.field.vector},
        }

    def union(self, options: Options, name: str) -> str:
        values = [self.string(each) for each in options.words]
        line = f"export type {name} = {' | '.join(values)};"
        return line if self.fits(line) else "\n  | ".join([f"export type {name} =", *values]) + ";"
