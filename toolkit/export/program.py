"""What every export shares: names for the brain's parts, its inputs, features and helpers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..brain.inputs import Input
from ..brain.model import Brain
from ..formula.checking import is_condition
from ..formula.functions import FUNCTIONS
from ..formula.printing import number_text
from ..formula.tree import Formula, reads
from ..logs.labels import identifier_words, is_released, is_switch
from ..logs.log import HUGE
from .names import Names, pascal_case
from .printer import CodePrinter, literal
from .rendering import render_template
from .targets import Target

# A feature that costs more reads than this, and is read twice, is worked out once per decision.
_CHEAP = 4


@dataclass(frozen=True)
class Enum:
    """A text input's values or a decision's actions, each with its identifier."""

    type: str
    members: Mapping[str, str]
    other: str


@dataclass(frozen=True)
class Field:
    """An input. `limits` are the arguments with which `finite` mends a gap or an infinity."""

    input: Input
    identifier: str
    used: bool
    limits: str
    range: str


@dataclass(frozen=True)
class Function:
    name: str
    identifier: str
    body: list[str]
    is_condition: bool
    reads_state: bool
    parameters: tuple[str, ...] = ()
    meaning: str = ""
    # What the identifier was made from, where that is more than `name`.
    title: str = ""


class Program:
    """Print every formula through this first; `render` then knows which helpers are needed.

    `reserved` holds the names that a kind's own templates use, and `remembered` its memory.
    """

    def __init__(
        self,
        brain: Brain,
        target: Target,
        reserved: Iterable[str] = (),
        remembered: Iterable[str] = (),
    ) -> None:
        self.brain = brain
        self.target = target
        self.helpers: set[str] = set()
        self.prefix = Names(pascal_case, False, ()).claim(brain.name, "npc")
        own = ["Brain", "State", "Situation", "Memory", "Actions"]
        reserved = {*reserved, *target.builtins, *(self.prefix + each for each in own)}
        self.types = Names(pascal_case, False, reserved)
        self.action_enums = {
            name: self._enum(
                name if self.several else "action", identifier_words(actions), "action"
            )
            for name, actions in brain.decisions.items()
        }
        texts = {name: each.values for name, each in brain.inputs.items() if each.kind == "text"}
        self.enums = {
            name: self._enum(name, {v: v for v in values}, "value")
            for name, values in texts.items()
        }
        enums = [each.type for each in (*self.action_enums.values(), *self.enums.values())]
        self.functions = target.names({*reserved, *enums})
        self._members = {"memory", "Memory", *enums, *(self.prefix + each for each in own)}

        fields = self.fields_of([*brain.inputs, *brain.features], "input")
        self.inputs = [self._field(each, fields[name]) for name, each in brain.inputs.items()]
        self.memory = self.fields_of(remembered, "memory")
        self.decision_fields = self.fields_of(brain.decisions, "action")
        self.stored = {name: fields[name] for name in _worth_storing(brain)}
        used = [name for name in brain.features if name in brain.used]
        identifiers = {name: self.functions.claim(name, "feature") for name in used}
        self.references = {name: target.member("s", fields[name]) for name in brain.inputs}
        self.references |= {name: self.call(each) for name, each in identifiers.items()}
        self.references |= {name: target.member("s", each) for name, each in self.stored.items()}
        memory = "s.Memory" if target.text_is_enum else "s.memory"
        self.references |= {name: target.member(memory, each) for name, each in self.memory.items()}
        self.printer = CodePrinter(
            target, self.helpers, self.references.__getitem__, self.text_value, brain.conditions
        )
        self.features = [
            self.function(name, identifiers[name], brain.features[name], name in brain.conditions)
            for name in used
        ]

    @property
    def several(self) -> bool:
        return len(self.brain.decisions) > 1

    @property
    def pressed(self) -> str | None:
        """How the first button among the decisions spells "pressed", if there is one."""
        buttons = filter(is_switch, self.brain.decisions.values())
        return next((a for actions in buttons for a in actions if not is_released(a)), None)

    def fields_of(self, names: Iterable[str], role: str) -> dict[str, str]:
        """Identifiers for the fields of one record."""
        if self.target.fields_are_keys:
            # The situation's own `memory` field must not hide a name of the designer's.
            return {name: name + "_" * (name.rstrip("_") == "memory") for name in names}
        scope = self.target.names(self._members)
        return {name: scope.claim(name, role) for name in names}

    def call(self, identifier: str) -> str:
        """A call of one of the brain's functions on the situation `s`."""
        return f"Brain.{identifier}(s)" if self.target.fields_are_keys else f"{identifier}(s)"

    def text_value(self, name: str, value: str) -> str:
        """A text input's value or a decision's action, as code."""
        if not self.target.text_is_enum:
            return self.target.string(value)
        enum = self.enums.get(name) or self.action_enums[name]
        return f"{enum.type}.{enum.members[value]}"

    def function(
        self, name: str, identifier: str, formula: Formula, as_condition: bool = False
    ) -> Function:
        body = self.printer.code(formula, as_condition)
        return Function(
            name, identifier, body, as_condition, bool(reads(self.printer.plain(formula)))
        )

    def render(self, template: str, **context: Any) -> str:
        for each in (field.input for field in self.inputs if field.used):
            if each.kind != "text" or each.may_not_be_text:
                self.helpers.add({"number": "finite", "bool": "flag", "text": "text"}[each.kind])
        curves = self._curves()
        return render_template(self.target, template, program=self, curves=curves, **context)

    def _curves(self) -> list[Function]:
        """The helpers that the function table defines, each after those that it calls."""
        done: dict[str, Function] = {}

        def define(name: str) -> None:
            entry = FUNCTIONS.get(name)
            if name in done or entry is None or entry.body is None:
                return
            called: set[str] = set()
            yes_no = is_condition(entry.body)
            if name in self.target.shortcuts and f"general {name}" not in self.helpers:
                body = [self.target.shortcuts[name]]
            else:
                printer = CodePrinter(self.target, called, str, self.text_value)
                body = printer.code(entry.body, yes_no)
            self.helpers.update(called)
            for other in sorted(called):
                define(other)
            identifier = self.target.style(name.split("_"))
            done[name] = Function(
                name, identifier, body, yes_no, False, entry.parameters, entry.meaning
            )

        for name in sorted(self.helpers):
            define(name)
        return list(done.values())

    def _enum(self, name: str, words: Mapping[str, str], role: str) -> Enum:
        scope = self.target.names()
        members = {value: scope.claim(word or "empty", role) for value, word in words.items()}
        return Enum(
            self.types.claim(f"{self.prefix} {name}", "kind"), members, scope.claim("other", role)
        )

    def _field(self, each: Input, identifier: str) -> Field:
        limits = [each.min, each.max, *([each.missing] if each.missing else [])]
        known = each.kind == "number" and each.min > -HUGE and each.max < HUGE
        notes = [f"{number_text(each.min)} to {number_text(each.max)}"] * known
        if each.missing is not None:
            notes.append("NaN if there is none")
        return Field(
            each,
            identifier,
            used=each.name in self.brain.used,
            limits=", ".join(map(literal, limits)),
            range=", ".join(notes),
        )


def _worth_storing(brain: Brain) -> list[str]:
    features = {name: each for name, each in brain.features.items() if name in brain.used}
    uses = Counter([*brain.reads(), *(name for each in features.values() for name in reads(each))])
    cost: dict[str, int] = {}
    stored = []
    for name, formula in features.items():
        cost[name] = sum(cost.get(read, 1) for read in reads(formula))
        if cost[name] > _CHEAP and uses[name] > 1:
            stored.append(name)
            cost[name] = 1
    return stored
