"""Typed GDScript for Godot 4. Options are strings, and every container is made once and reused."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from ...formula.functions import TINY
from ...formula.layout import flat
from ...formula.printing import Binding, Printed, applied
from ...formula.tree import Formula
from ...program.expressions import SELF, Item, Member, Variable, Whole, item, own, type_of
from ...program.program import Program, start_of
from ...program.statements import Each, For, Function, Invoke, Let, Reach, Refuse, leaves_in
from ...program.types import (
    COUNT,
    FLAG,
    NPC,
    NUMBER,
    PICK,
    PLACE,
    Array,
    ByOutput,
    Field,
    Items,
    Mask,
    Options,
    Record,
    Type,
)
from ..expressions import LIBRARY, Spelling
from ..statements import Lines
from .indented import Indented

_SCALARS: dict[Type, str] = {
    NUMBER: "float",
    FLAG: "bool",
    COUNT: "int",
    PLACE: "int",
    PICK: "int",
    NPC: "RefCounted",
}
_KEYWORDS = """
    and as assert await bool break breakpoint class class_name const continue elif else enum
    extends false float for func if in int is match namespace not null or pass preload return self
    signal static super trait true var void when while yield
"""
# Godot's global functions, and then the members of every object. To hide one draws a warning.
_GODOTS = """
    abs absf absi acos acosh angle_difference asin asinh atan atan2 atanh bezier_derivative
    bezier_interpolate bytes_to_var ceil ceilf ceili char clamp clampf clampi convert cos cosh
    cubic_interpolate db_to_linear deg_to_rad ease error_string exp floor floorf floori fmod fposmod
    get_stack hash inverse_lerp is_equal_approx is_finite is_inf is_instance_of is_instance_valid
    is_nan is_same is_zero_approx len lerp lerp_angle lerpf linear_to_db load log max maxf maxi min
    minf mini move_toward nearest_po2 ord pingpong posmod pow print print_debug print_rich
    print_stack printerr printraw prints printt push_error push_warning rad_to_deg randf
    randf_range randfn randi randi_range randomize range remap rotate_toward round roundf roundi
    seed sign signf signi sin sinh smoothstep snapped snappedf snappedi sqrt step_decimals str
    str_to_var tan tanh type_convert type_exists type_string typeof var_to_bytes var_to_str weakref
    wrap wrapf wrapi
    call call_deferred callv cancel_free connect disconnect emit_signal free get get_class get_meta
    get_script has_meta has_method has_signal init init_ref is_class is_connected new notification
    reference remove_meta script script_changed set set_deferred set_meta set_script to_string tr
    tr_n unreference
"""
_OWN = """
    axis filled finite flag lesson_in lines parsed refuse split text whole
    situation imagined_situation
"""
# The NPC's public members, and the snippets' variables, which a formula's name would clash with.
_KEPT = """
    decide memory reset scores s state action actions
    value missing lowest highest key saved words word numbers number shapes shape limits item items
    levels taught line lines at i age lessons vector letter length message is_ours is_gap
"""
# A call of a script's function costs as much as ten operators, so these curves are written out.
_WRITTEN_OUT: dict[str, Spelling] = {
    "rise": ("clampf(inverse_lerp({1}, {2}, {0}), 0.0, 1.0)", Binding.ATOM),
    "fall": ("clampf(inverse_lerp({2}, {1}, {0}), 0.0, 1.0)", Binding.ATOM),
    "clamp": ("clampf({0}, {1}, {2})", Binding.ATOM),
    "band": ("{1} <= {0} and {0} <= {2}", Binding.AND),
    "hypot": ("sqrt({0} * {0} + {1} * {1})", Binding.ATOM),
    "divide": (f"0.0 if absf({{1}}) < {TINY} else {{0}} / {{1}}", Binding.CONDITIONAL),
}


class GDScript(Indented):
    language, margin = "gdscript", 1
    ascii_identifiers, most_arguments, most_terms = True, 2, 100
    reuses_records, fields_meet_functions = True, True
    keywords = frozenset([*_KEYWORDS.split(), *_GODOTS.split()])
    builtins, kept = frozenset(_OWN.split()), frozenset(_KEPT.split())
    spellings: ClassVar = {f"raw_{name}": name for name in LIBRARY} | {
        **{name: f"{name}f" for name in ("min", "max", "abs")},
        **{"raw_floor": "floorf", "is": "float", "lowest": "-INF"},
        **{"finite": "_finite", "flag": "_flag", "text": "_text", "axis": "_axis"},
    }
    constant_form, no_mask = "const {name} := {value}", "null"
    tier_form = ("const {name} := {{", "{key}: {number},", "}")
    operations: ClassVar = Indented.operations | {
        "length": ("{0}.size()", Binding.ATOM),
        "worth": ("float({0}.get({1}, 0.0))", Binding.ATOM),
        "remainder": ("fmod({0}, {1})", Binding.ATOM),
        "whole": ("int({0})", Binding.ATOM),
        "numbers": ("range({0})", Binding.ATOM),
        "place_of": ("float({0})", Binding.ATOM),
        "bit": ("int({0})", Binding.ATOM),
        "allows": ("{0} == null or {1} in {0}", Binding.OR),
        "not_an_npc": ("not is_instance_of({0}, get_script())", Binding.NOT),
        "not_an_action": ("{0} not in {values}.slice(0, {count})", Binding.COMPARISON),
        "first": ("{0}.keys()[0]", Binding.ATOM),
        "number_of": ("maxi({values}.find({0}), 0)", Binding.ATOM),
        "option_at": ("{values}[{0}]", Binding.ATOM),
        "lead": ("{0}.get({1}, [-1])[0]", Binding.ATOM),
        "lesson": ("_lesson_in({0}, {1}, {count})", Binding.ATOM),
    }

    def __init__(self, program: Program, namespace: str = "") -> None:
        super().__init__(program, namespace)
        self.claim_names()
        self.fields = self.record_fields(["memory"])
        # For the same reason, a feature that several formulas read is kept in the situation.
        calls = Counter(
            x.function
            for each in program.formulas
            for x in each.leaves
            if isinstance(x, Invoke) and each.role != "feature"
        )
        scope = self.names([*self.fields.values(), "memory"])
        features = (each for each in program.formulas if each.role == "feature" and calls[each] > 1)
        self.kept_features = {each: scope.claim(each.name, "feature") for each in features}
        self.invoked: set[Function] = set()

    @staticmethod
    def escape(letter: str) -> str:
        """Godot's strings cannot hold a zero, and have U+FFFD wherever one is read."""
        code = ord(letter) or 0xFFFD
        return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:06x}"

    @classmethod
    def polished(cls, source: str) -> str:
        """With tabs, and with leave from gdlint for what the size of a brain forces."""
        source = re.sub(r"(?m)^ +", lambda found: "\t" * -(-len(found[0]) // 4), source)
        lines, functions = source.split("\n"), re.split(r"(?m)^(?:static )?func ", source)[1:]
        exceeded = {
            "max-file-lines": len(lines) > 995,
            "max-line-length": max(map(len, lines)) > cls.width,
            "max-public-methods": sum(not each.startswith("_") for each in functions) > 20,
            "max-returns": any(each.count("\treturn") > 6 for each in functions),
        }
        rules = ", ".join(rule for rule in exceeded if exceeded[rule])
        return f"# gdlint: disable={rules}\n" * bool(rules) + source

    def hidden(self, function: Function) -> Iterable[str]:
        program = self.program
        public = [self.identifiers[each] for each in program.fields if each.public]
        public += [self.identifiers[each] for each in (*program.formulas, *program.more_methods)]
        return [*public, "decide", "reset", "save", "restore"]

    def type(self, kind: Type) -> str:
        match kind:
            case Options():
                return "String"
            case Record(name, is_mapping=False):
                # An inner class may not have the name of any `class_name` in the project.
                return f"_{name.capitalize()}"
            case Array() | Items():
                return "Array"
            case Mask():
                return "Variant"
        return _SCALARS.get(kind, "Dictionary")

    def blank(self, kind: Type) -> str:
        match kind:
            case Record(is_mapping=False):
                return f"{self.type(kind)}.new()"
            case Items():
                return "[]"
        inner, levels = self.levels(kind)
        self.uses.update(["filled"] * bool(levels))
        if levels:
            return f"_filled({self.blank(inner)}, [{', '.join(levels)}])"
        return super().blank(kind)

    def member(self, member: Member) -> str:
        owner, kind, field = self.text(member.owner), type_of(member.owner), member.field
        if kind is NPC:
            name = "_" * (not field.public) + self.identifiers[field]
            return name if member.owner == SELF else f"{owner}.{name}"
        return self.part_of(owner, kind, field)

    def maybe(self, member: Member) -> Printed:
        return [f"{self.text(member.owner)}.get({self.string(member.name)})"], Binding.ATOM

    def function_name(self, function: Function) -> str:
        is_public = function.reach in (Reach.GAME, Reach.FORMULA)
        return "_" * (not is_public or function is self.program.read) + self.identifiers[function]

    def invoke(self, call: Invoke) -> Printed:
        function, args = call.function, self.arguments(call)
        is_read = self.within is self.program.read or self.within.role == "feature"
        if function in self.kept_features and not is_read:
            return [f"{flat(args[0])}.{self.kept_features[function]}"], Binding.ATOM
        is_short = all(re.fullmatch(r"[-\w.]+", flat(each)) for each in args)
        if function.reach == Reach.HELPER and function.name in _WRITTEN_OUT and is_short:
            text, binding = _WRITTEN_OUT[function.name]
            text = text.format(*map(flat, args))
            name, _, inner = text.removesuffix(")").partition("(")
            return applied(name, [[inner]]) if binding == Binding.ATOM else ([text], binding)
        self.invoked.add(function)
        if call.function is self.program.read:
            args.insert(0, [f"_{self.situation_for(call)}"])
        return self.called(self.function_name(call.function), args)

    def is_called(self, helper: Function) -> bool:
        return helper in self.invoked

    def operation(self, name: str, args: Sequence[Formula], kind: Type) -> Printed:
        line, binding = super().operation(name, args, kind)
        if name in ("min", "max") and type_of(args[0]) is COUNT:
            line = [f"{name}i(", *line[1:]]
        return line, binding

    def copy(self, value: Formula) -> str:
        return f"{self.text(value)}.duplicate()"

    def declared(self, local: Variable) -> str:
        return f"var {self.locals[local]}: {self.type(local.type)}"

    def assignment(self, target: Formula, value: Formula) -> Lines:
        if isinstance(value, Whole) and value.entries is None:
            return self.started(f"{self.text(target)} = ", value)
        return super().assignment(target, value)

    def started(self, lead: str, value: Formula) -> Lines:
        """A dictionary for each output must be there before it is filled."""
        if isinstance(kind := type_of(value), ByOutput):
            value = Whole("", type=kind, entries={each: start_of(each) for each in kind.fields})
        return self.anew(lead, value, kind)

    def counted(self, loop: For, body: Lines) -> Lines:
        match loop.body:
            case [Let(Variable(type=Record()) as one, Item(owner=items)), *rest]:
                if loop.place not in leaves_in(rest) and isinstance(type_of(items), Items):
                    head = f"for {self.locals[one]}: Dictionary in {self.text(items)}:"
                    return [head, *self.nested(rest)]
        length = self.text(loop.length)
        places = f"range({loop.skip}, {length})" if loop.skip else length
        places = f"range({length} - 1, {loop.skip - 1}, -1)" if loop.backwards else places
        return [f"for {'_' * (not loop.reads_place)}{self.locals[loop.place]} in {places}:", *body]

    def each(self, loop: Each) -> Lines:
        head = f"for {self.locals[loop.option]}: String in {self.text(loop.keyed)}:"
        if [*leaves_in(loop.body)].count(loop.item) < 2:
            return [head, *self.looked_up(loop)]
        return [head, *self.nested([Let(loop.item, item(loop.keyed, loop.option)), *loop.body])]

    def refusal(self, refusal: Refuse) -> Lines:
        parts = [self.string(refusal.message), *map(self.text, filter(None, [refusal.culprit]))]
        return [
            f"push_error({', '.join(parts)})",
            "return" + " ERR_INVALID_DATA" * self.within.reports,
        ]

    def define(self, function: Function, body: Lines) -> Lines:
        is_read = function is self.program.read
        parameters = [["s: _Situation"]] * is_read
        for each in function.parameters:
            name = "_" * (each not in function.variables) + self.locals[each]
            default = " = {}" if isinstance(each.type, ByOutput) else self.default(function, each)
            parameters.append([f"{name}: {self.type(each.type)}{default}"])
        returns = "Error" if function.reports else self.returns(function)
        body = [*body, "    return OK"] if function.reports else body
        lead = f"{'static ' * (not function.is_method)}func {self.function_name(function)}("
        head = self.bracketed_list(lead, parameters, f") -> {returns}:")
        if is_read:
            kept = self.kept_features.items()
            calls = (f"s.{name} = {self.function_name(each)}(s)" for each, name in kept)
            body = [*body, *self.indented([*calls, "return s"])]
        if function.reach == Reach.HELPER and function.name == "best":
            scores = self.locals[function.parameters[0]]
            why = "# The engine's own search is faster, but a NaN in first place would win it."
            quick = why, f"var most: float = {scores}.values().max()", "if not is_nan(most):"
            body = [*self.indented([*quick, f"    return {scores}.find_key(most)"]), *body]
        mark = "##" if function.reach == Reach.GAME else "#"
        return [
            *(f"{mark} {note}" for note in self.notes(function)),
            *self.remarked(head, self.title(function)),
            *(body or ["    pass"]),
        ]

    def variable(self, name: str, field: Field, is_set_later: bool = False) -> Lines:
        lead = f"var {name}: {self.type(field.type)}"
        if field.type in (self.program.memory, self.program.params):
            return self.remarked([f"{lead} = {self.blank(field.type)}"], field.note)
        found = [lead] if is_set_later else self.started(f"{lead} = ", start_of(field))
        return self.remarked(found, field.note)

    def declarations(self) -> dict[str, Any]:
        program, self.depth = self.program, 0
        fields = [
            line
            for each in program.fields
            for line in self.variable(self.text(own(each)), each, each.per_episode)
        ]
        fields += [f"var _{name} := _Situation.new()" for name in self.situations]
        classes = {
            record: [x for f in record.fields for x in self.variable(self.fields[f], f)]
            for record in filter(None, [program.memory, program.params, program.situation])
        }
        classes[program.situation] += [
            f"var {name}: {self.type(each.returns or NUMBER)}"
            for each, name in self.kept_features.items()
        ]
        constants = self.constants() + self.option_lists("const {} := [")
        return {"fields": fields, "constants": constants, "classes": classes}
