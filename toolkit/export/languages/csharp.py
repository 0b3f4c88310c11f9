"""C# 7.2 and later. Options are enums, records are structs, and whatever is keyed is an array.

A game's own global `Math` or `Path` wins over a `using`, so the library's types are named in full.
"""

from collections.abc import Iterable
from typing import Any, ClassVar

from ...formula.printing import Binding, Printed
from ...program.expressions import SELF, Constant, Item, Member, Variable, type_of
from ...program.program import Program
from ...program.statements import Each, Function, Invoke, Reach, Refuse
from ...program.types import (
    ANY_ACTION,
    LESSONS,
    Array,
    ByOutput,
    Items,
    Keyed,
    Mask,
    Options,
    Record,
    Type,
)
from ..expressions import FIRST_HELPERS, LIBRARY
from ..names import camel_case, pascal_case
from ..statements import Lines
from .numbered import Numbered

_BUILTINS = "Array Decide Finite Is Main Math MethodImpl MethodImplOptions Reset ScoreOf System"
_KEYWORDS = """
    abstract as base bool break byte case catch char checked class const continue decimal default
    delegate do double else enum event explicit extern false finally fixed float for foreach goto
    if implicit in int interface internal is lock long namespace new null object operator out
    override params private protected public readonly ref return sbyte sealed short sizeof
    stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe
    ushort using virtual void volatile while
    Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString
"""
# Mono, which Unity runs on, inlines next to nothing unless it is asked to.
INLINE = "[MethodImpl(MethodImplOptions.AggressiveInlining)]"


class CSharp(Numbered):
    language, counter, scope_mark, joint = "csharp", "var", ".", ""
    namespace_mark, brace_has_own_line, most_arguments = ".", True, 2
    style, local_style = staticmethod(pascal_case), staticmethod(camel_case)
    keywords = frozenset(_KEYWORDS.split())
    builtins = frozenset(_BUILTINS.split())
    kept = builtins | {pascal_case(name.split()) for name in FIRST_HELPERS}
    spellings: ClassVar = {
        f"raw_{name}": f"System.Math.{name.capitalize()}" for name in LIBRARY
    } | {
        **{name: f"System.Math.{name.capitalize()}" for name in ("min", "max", "abs")},
        **{"and": "&&", "or": "||", "not": "!", "self": "this", "is": "Is", "finite": "Finite"},
        "lowest": "double.NegativeInfinity",
    }
    constant_form, no_mask = "private const {type} {name} = {value};", "null"
    tier_form = ("private static readonly double[] {name} = {{", "{number}, // {key}", "};")
    operations: ClassVar = Numbered.operations | {
        "length": ("{0}.Count", Binding.ATOM),
        "items": ("{0} ?? System.Array.Empty<{type}>()", Binding.CONDITIONAL),
        "worth": ("{0}[(int){1}]", Binding.ATOM),
        "whole": ("(int){0}", Binding.SIGN),
        "size": ("{0}?.Length", Binding.ATOM),
        "numbers": ("reuse?.Length == {0} ? reuse : new double[{0}]", Binding.CONDITIONAL),
        "allows": ("{0} == null || {0}[(int){1}]", Binding.OR),
        "not_an_npc": ("{0} == null", Binding.COMPARISON),
        "not_an_action": ("(uint){0} >= {count}", Binding.COMPARISON),
        "first": ("0", Binding.ATOM),
        "number_of": ("(int){0}", Binding.SIGN),
        "option_at": ("({type}){0}", Binding.SIGN),
        "lead": ("{0}.Lead({1})", Binding.ATOM),
        "lesson": ("{0}.Lesson({1})", Binding.ATOM),
    }

    def __init__(self, program: Program, namespace: str = "") -> None:
        super().__init__(program, namespace)
        self.width -= len(self.indent) * bool(namespace)
        self.name_types(self.prefix, {*self.kept, *self.reserved()})

    @staticmethod
    def escape(letter: str) -> str:
        return f"\\u{ord(letter):04x}" if letter <= "\uffff" else f"\\U{ord(letter):08x}"

    def reserved(self) -> set[str]:
        """Arguments are in camelCase here, so they are in no formula's way."""
        return super().reserved() - {"Allowed", "Choosers", "Random"}

    def hidden(self, function: Function) -> Iterable[str]:
        members = (x for x in function.leaves if isinstance(x, Member) and x.owner == SELF)
        return [self.identifiers[each.field] for each in members]

    def type(self, kind: Type) -> str:
        match kind:
            case Options():
                return self.enums.get(kind, "int")
            case Record():
                return self.struct(kind)
            case Array() | Keyed():
                item, lengths = self.shape(kind)
                return f"{item}[{',' * (len(lengths) - 1)}]"
            case Items(one):
                return f"IReadOnlyList<{self.type(one)}>"
            case Mask() | ByOutput():
                return "bool[]"
        return self.scalars.get(kind, f"{self.prefix}Brain")

    def shape(self, kind: Type) -> tuple[str, list[str]]:
        """Arrays of arrays are one array with several indices."""
        lengths: list[str] = []
        while isinstance(kind, Array | Keyed):
            length = self.text(kind.length) if isinstance(kind, Array) else len(kind.options.words)
            lengths, kind = [*lengths, str(length)], kind.item
        return self.type(kind), lengths

    def constant(self, constant: Constant) -> str:
        return self.identifiers[constant]

    def item(self, item: Item) -> str:
        is_enum = isinstance(kind := type_of(item.index), Options) and kind is not ANY_ACTION
        index = "(int)" * is_enum + self.text(item.index)
        owner = self.text(item.owner)
        return f"{owner[:-1]}, {index}]" if isinstance(item.owner, Item) else f"{owner}[{index}]"

    def invoke(self, call: Invoke) -> Printed:
        args = self.arguments(call)
        # Without `in`, Mono's compiler copies the struct. It matters least where it is inlined.
        if not call.function.inline or call.function is self.program.read:
            is_struct = [isinstance(type_of(arg), Record) for arg in call.args]
            args = [["in "] * by_ref + arg for arg, by_ref in zip(args, is_struct, strict=True)]
        line, binding = self.called(self.identifiers[call.function], args)
        if call.function.returns is ANY_ACTION:
            return [f"({self.type(call.type)})", *line], Binding.SIGN
        return line, binding

    def declared(self, local: Variable) -> str:
        return f"var {self.locals[local]}"

    def cleared(self, name: str, kind: Type) -> str:
        if isinstance(kind, Array | Keyed):
            return f"System.Array.Clear({name}, 0, {name}.Length);"
        return f"{name} = {self.zeros.get(kind, f'default({self.type(kind)})')};"

    def each(self, loop: Each) -> Lines:
        option, keyed, kind = self.locals[loop.option], self.text(loop.keyed), loop.option.type
        at = option if kind is ANY_ACTION else "i"
        firsts = [f"var {option} = ({self.type(kind)})i;"] * (at != option)
        head = f"for (var {at} = 0; {at} < {keyed}.Length; {at}++)"
        return [head, "{", *self.indented(firsts), *self.looked_up(loop), "}"]

    def refusal(self, refusal: Refuse) -> Lines:
        culprit = f" + {self.text(refusal.culprit)}" if refusal.culprit else ""
        kind = "Format" if self.within.reports else "Argument"
        return [f"throw new System.{kind}Exception({self.string(refusal.message)}{culprit});"]

    def define(self, function: Function, body: Lines) -> Lines:
        is_read, is_games = function is self.program.read, function.reach == Reach.GAME
        parameters, notes = [], []
        for each in function.parameters:
            kind, name = each.type, self.locals[each]
            # What a game passes for a choice is small, and its calls do not say `in`.
            by_ref = isinstance(kind, Record) and kind is not self.program.actions
            for end in self.apart(kind):
                parameters.append(f"{'in ' * by_ref}{self.type(kind)} {name}{end}")
                parameters[-1] += self.default(function, each)
                notes += [f'/// <param name="{name}{end}">{each.note}</param>'] * bool(each.note)
        if function is self.program.snapshot:
            parameters.append("double[] reuse = null")
            notes = ['/// <param name="reuse">An earlier one to fill, with no allocation.</param>']
        if is_games and (notes[1:] or function is self.program.snapshot):
            notes.insert(0, f"/// <summary>{function.note}</summary>")
        else:
            note = f"/// <summary>{function.note}</summary>" if is_games else f"// {function.note}"
            notes = [note] * bool(function.note and not is_read)
        if is_read:
            start = f"default({self.type(self.program.situation)})" if self.is_extended else "state"
            body = [f"    var s = {start};", *body, "    return s;"]
        is_public = function.reach in (Reach.GAME, Reach.FORMULA) and not is_read
        returns = self.returns(function)
        access = ("public" if is_public else "private") + " static" * (not function.is_method)
        head = f"{access} {returns} {self.identifiers[function]}({', '.join(parameters)})"
        titled = self.remarked([head], self.title(function))
        return [*notes, *[INLINE] * function.inline, *titled, "{", *body, "}"]

    def declarations(self) -> dict[str, Any]:
        return super().declarations() | {"inline": INLINE}

    def field(self, name: str, kind: Type) -> str:
        if isinstance(kind, Array | Keyed):
            item, lengths = self.shape(kind)
            return f"private readonly {self.type(kind)} {name} = new {item}[{', '.join(lengths)}];"
        return f"private {self.type(kind)} {name}{' = new Lessons()' * (kind is LESSONS)};"
