"""C++17 in one header, without exceptions or RTTI. A decision never touches the heap."""

from typing import ClassVar

from ...formula.printing import Binding, Printed
from ...formula.tree import Formula, is_call
from ...program.expressions import SELF, Constant, Variable
from ...program.program import Program
from ...program.statements import Each, Function, If, Reach, Refuse, Statement
from ...program.types import (
    ANY_ACTION,
    FLAG,
    NPC,
    NUMBER,
    Array,
    Items,
    Keyed,
    Mask,
    Options,
    Record,
    Type,
)
from ..expressions import LIBRARY
from ..names import Names, pascal_case
from ..statements import Lines
from .numbered import Numbered

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class compl concept const const_cast consteval constexpr constinit continue co_await
    co_return co_yield decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast std struct switch template this
    thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
    volatile wchar_t while xor xor_eq
"""
# Of the C library, compilers, Windows and Unreal.
_MACROS = """
    alloca assert errno linux major minor offsetof stderr stdin stdout unix
    cdecl far hyper interface max min near pascal small check checkf ensure verify
"""
_OWN = "decide finite greater is lesser read refuse reset score_of"
# A namespace cannot share its name with a function of the C library.
_GLOBALS = """
    abort access alarm clock close div exit exp floor free gamma index link log main nice open pause
    pipe pow raise rand random read remove round signal sleep system time wait write
"""


class Cpp(Numbered):
    language, counter, scope_mark, joint = "cpp", "int", "::", "_"
    ascii_identifiers, most_arguments = True, 2
    keywords = frozenset([*_KEYWORDS.split(), *_MACROS.split()])
    builtins = frozenset(_OWN.split())
    kept = builtins | {"s", "state", "action", "i"}
    namespace_mark, private_mark = "::", "_"
    spellings: ClassVar = {f"raw_{name}": f"std::{name}" for name in LIBRARY} | {
        **{"min": "lesser", "max": "greater", "abs": "std::abs", "is": "is"},
        **{"and": "&&", "or": "||", "not": "!", "self": "*this", "lowest": "-HUGE_VAL"},
    }
    constant_form, no_mask = "static constexpr {type} {name} = {value};", "nullptr"
    tier_form = ("static constexpr double {name}[] = {{", "{number}, // {key}", "};")
    operations: ClassVar = Numbered.operations | {
        "length": ("{0}.count", Binding.ATOM),
        "worth": ("{0}[static_cast<int>({1})]", Binding.ATOM),
        "remainder": ("std::fmod({0}, {1})", Binding.ATOM),
        "whole": ("static_cast<int>({0})", Binding.ATOM),
        "size": ("{0}.size()", Binding.ATOM),
        "numbers": ("{{}}", Binding.ATOM),
        "allows": ("!{0} || (*{0})[{1}]", Binding.OR),
        "not_an_action": ("static_cast<unsigned>({0}) >= {count}", Binding.COMPARISON),
        "first": ("Option{{}}", Binding.ATOM),
        "number_of": ("static_cast<int>({0})", Binding.ATOM),
        "option_at": ("static_cast<{type}>({0})", Binding.ATOM),
        "lead": ("{0}.lead({1})", Binding.ATOM),
        "lesson": ("{0}.lesson({1})", Binding.ATOM),
    }

    def __init__(self, program: Program, namespace: str = "") -> None:
        super().__init__(program, namespace or self.default_namespace(program.name))
        self.name_types("", ["Each", "Item", "Key", "Lessons", "List", "Option"])
        theirs = [*self.enums.values(), *self.structs.values()]
        self.snapshot_type = Names(pascal_case, True, theirs).claim("snapshot", "npc")

    @classmethod
    def default_namespace(cls, name: str) -> str:
        return cls.names(_GLOBALS.split()).claim(name, "npc")

    @staticmethod
    def escape(letter: str) -> str:
        return "".join(f"\\{byte:03o}" for byte in letter.encode())

    @classmethod
    def string(cls, text: str) -> str:
        """Two question marks would begin a trigraph."""
        return super().string(text).replace("??", "?\\?").replace("??", "?\\?")

    def type(self, kind: Type) -> str:
        match kind:
            case Options():
                return self.enums.get(kind, "Option")
            case Record():
                return self.struct(kind)
            case Array() if self.program.snapshot and kind is self.program.snapshot.returns:
                return self.snapshot_type
            case Array(item, length) if (size := self.text(length)) != "0":
                return f"std::array<{self.type(item)}, {size}>"
            case Array(item):
                return f"std::vector<{self.type(item)}>"
            case Items(one):
                return f"List<{self.type(one)}>"
            case Keyed(options, item):
                self.uses.add("keyed")
                return f"Each<{self.type(options)}, {self.type(item)}>"
            case Mask(options):
                return f"const {self.type(Keyed(options, FLAG))}*"
        return self.scalars.get(kind, "Brain")

    def constant(self, constant: Constant) -> str:
        return "k" + pascal_case(self.identifiers[constant].split("_"))

    def option(self, options: Options, value: str) -> str:
        if value not in options.words:
            self.starts.setdefault(options, f"k{self.enums[options]}_Start")
        return super().option(options, value)

    def comparison(self, sign: str, left: Formula, right: Formula) -> Printed:
        if right == SELF:
            return [f"&{self.text(left)} {sign} this"], Binding.COMPARISON
        return super().comparison(sign, left, right)

    def statement(self, statement: Statement) -> Lines:
        """The compiler has already made sure of an NPC's type."""
        is_idle = isinstance(statement, If) and is_call(statement.condition, "not_an_npc")
        return [] if is_idle else super().statement(statement)

    def declared(self, local: Variable) -> str:
        const = "const " * (local not in self.changed and not isinstance(local.type, Array))
        return f"{const}{self.type(local.type)} {self.locals[local]}"

    def cleared(self, name: str, kind: Type) -> str:
        return f"{name} = {self.zeros.get(kind, '{}')};"

    def each(self, loop: Each) -> Lines:
        option, kind = self.locals[loop.option], self.type(loop.option.type)
        first = self.indented([f"const auto {option} = static_cast<{kind}>(i);"])
        head = f"for (int i = 0; i < kCount<{kind}>; i++)"
        return self.braced([head], [*first, *self.looked_up(loop)])

    def refusal(self, refusal: Refuse) -> Lines:
        if self.within.reports:
            return ["return false;"]
        self.uses.add("refusal")
        return [f"assert(!{self.string(refusal.message + 'of this number')});", "return;"]

    def parameter(self, function: Function, each: Variable, kind: Type, ending: str) -> str:
        name = self.locals[each] + ending if each in function.variables else ""
        if isinstance(kind, Array):
            return f"{'const ' * function.reports}{self.type(kind)}& {name}"
        if isinstance(kind, Record | Keyed) or kind is NPC:
            return f"const {self.type(kind)}& {name}".rstrip()
        # Whatever the pragma says, clang's fast math holds that no double passed by value is NaN.
        may_be_nan = function.reach == Reach.GAME or (function.name, name) == ("within", "x")
        spelt = self.type(kind)
        if kind is NUMBER and may_be_nan and each not in self.changed:
            spelt = "const double&"
        return f"{spelt} {name}".rstrip() + self.default(function, each)

    def define(self, function: Function, body: Lines) -> Lines:
        parameters = [
            [self.parameter(function, each, kind, ending)]
            for each in function.parameters
            for ending, kind in self.apart(each.type).items()
        ]
        if function is self.program.read:
            start = "Situation s;" if self.is_extended else "State s = state;"
            parameters[0] = parameters[0] if self.is_extended else ["const State& state"]
            body = [*self.indented([start]), *body, *self.indented(["return s;"])]
        returns = "bool" if function.reports else self.returns(function)
        body = [*body, "    return true;"] if function.reports else body
        lead = f"{'static ' * (not function.is_method)}{returns} {self.identifiers[function]}("
        is_getter = function.reach == Reach.GAME and function.returns and not parameters
        head = self.bracketed_list(lead, parameters, ")" + " const" * bool(is_getter), "", False)
        mark = "///" if function.reach == Reach.GAME else "//"
        return [
            *(f"{mark} {note}" for note in self.notes(function)),
            *["template <typename Option>"] * (function.returns is ANY_ACTION),
            *self.remarked(self.braced(head, body), self.title(function)),
        ]

    def field(self, name: str, kind: Type) -> str:
        return f"{self.type(kind)} {name}{{}};"
