"""The situation `s` that formulas read: the game's inputs, memory, and the costly features."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from ...formula.parser import MAX_NUMBER
from ...formula.printing import number_text
from ...formula.tree import Call, Formula, Name, call, reads
from ...program.expressions import Cast, Variable, member, own
from ...program.statements import Function, Reach, Return, Set
from ...program.types import FLAG, NUMBER, Field, Options, Record, Type
from ..inputs import Input
from .formulas import condition, expression

# A feature that costs more reads than this, and is read twice, is worked out once per decision.
_CHEAP = 4
# So is one that nests this deep, through the features that it calls, to spare the stack.
_DEEP = 200


class Situation:
    """`read_by` lists each name as often as the brain reads it outside its features."""

    def __init__(
        self,
        inputs: Mapping[str, Input],
        features: Mapping[str, Formula],
        remembered: Iterable[str],
        used: Collection[str],
        conditions: Collection[str],
        read_by: Sequence[str],
    ) -> None:
        def kind(name: str) -> Type:
            return FLAG if name in conditions else NUMBER

        self.inputs = {name: _field(each) for name, each in inputs.items()}
        state = Record("state", [*self.inputs.values()], "What the game passes in.", True)
        self.state = Variable("state", type=state, note="The game as it is now.")
        self.used = {name: each for name, each in self.inputs.items() if name in used}
        self.memory = Record(
            "memory",
            [Field(name, kind(name), role="memory") for name in remembered],
            "What the NPC carries from one decision to the next.",
        )
        self.kept = Field("memory", self.memory, per_episode=True, public=True)
        features = {name: each for name, each in features.items() if name in used}
        stored = {n: Field(n, kind(n), role="input") for n in _worth_storing(features, read_by)}
        remembers = bool(self.memory.fields)
        fields = [*self.used.values(), *[self.kept] * remembers, *stored.values()]
        note = "The game's inputs, as the logic reads them."
        self.s = s = Variable("s", type=Record("situation", fields, note))

        self.meanings: dict[str, Formula] = {n: member(s, f) for n, f in self.used.items()}
        self.meanings |= {f.name: member(member(s, self.kept), f) for f in self.memory.fields}
        self.formulas: list[Function] = []
        body = [Set(member(s, f), self._reading(inputs[n])) for n, f in self.used.items()]
        memory = Variable("memory", type=self.memory)
        body += [Set(member(s, self.kept), memory)] * remembers
        for name, formula in features.items():
            value = self.formula(name, formula, "feature", name in conditions, name not in stored)
            self.meanings[name] = member(s, stored[name]) if name in stored else value
            body += [Set(self.meanings[name], value)] * (name in stored)
        offered = [self.state, *[memory] * remembers]
        self.read = Function("read", offered, body, s.type, Reach.FORMULA, note, inline=True)

    def of(self, state: Formula) -> Formula:
        return self.read(state, *[own(self.kept)] * bool(self.memory.fields))

    def value(self, formula: Formula, as_condition: bool = False) -> Formula:
        return (condition if as_condition else expression)(formula, self.meanings.__getitem__)

    def formula(
        self, name: str, formula: Formula, role: str, is_test: bool = False, inline: bool = False
    ) -> Formula:
        """A call of a new function, which has the designer's name and which the game may call."""
        body, returns = [Return(self.value(formula, is_test))], FLAG if is_test else NUMBER
        self.formulas.append(
            Function(name, [self.s], body, returns, Reach.FORMULA, "", role, inline)
        )
        return self.formulas[-1]()

    def _reading(self, each: Input) -> Formula:
        given = member(self.state, self.inputs[each.name], maybe=each.has_gaps)
        if each.kind == "number":
            return call("finite", given, each.min, each.max, *filter(None, [each.missing]))
        if each.kind == "bool":
            return call("flag", given)
        return Cast("text" if each.may_not_be_text else "word", type=given.type, args=(given,))


def _field(each: Input) -> Field:
    if each.kind == "text":
        options = Options(each.name, {v: v for v in each.values}, "value", has_other=True)
        return Field(each.name, options, role="input")
    known = each.kind == "number" and each.min > -MAX_NUMBER and each.max < MAX_NUMBER
    notes = [f"{number_text(each.min)} to {number_text(each.max)}"] * known
    notes += ["NaN if there is none"] * (each.missing is not None)
    return Field(each.name, FLAG if each.kind == "bool" else NUMBER, ", ".join(notes), "input")


def _worth_storing(features: Mapping[str, Formula], read_by: Sequence[str]) -> list[str]:
    uses = Counter([*read_by, *(name for each in features.values() for name in reads(each))])
    cost: dict[str, int] = {}
    depths: dict[str, int] = {}

    def depth(formula: Formula) -> int:
        if isinstance(formula, Call):
            return 2 + max(map(depth, formula.args))
        return depths.get(formula.name, 0) if isinstance(formula, Name) else 0

    stored = []
    for name, formula in features.items():
        cost[name] = sum(cost.get(read, 1) for read in reads(formula))
        depths[name] = depth(formula)
        if (cost[name] > _CHEAP and uses[name] > 1) or depths[name] > _DEEP:
            stored.append(name)
            cost[name], depths[name] = 1, 0
    return stored
