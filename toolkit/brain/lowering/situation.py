"""The situation `s` that formulas read: the game's inputs, memory, and the costly features."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...formula.overflow import extents_of
from ...formula.timers import is_timer, timer_name
from ...formula.tree import Call, Formula, Name, Number, Param, Text, call, minus, reads
from ...program.expressions import (
    TRUE,
    Cast,
    Member,
    Variable,
    Whole,
    member,
    negation,
    own,
    type_of,
)
from ...program.statements import Function, Reach, Return, Set
from ...program.types import FLAG, NUMBER, Field, Record, Type
from ..inputs import Input
from ..params.lowering import Knobs
from ..params.model import Params, Setting
from ..picks.lowering import Lists, list_fields
from ..picks.model import Crowd
from .formulas import condition, expression
from .inputs import input_field, reading
from .timers import Timers, free_name

# A feature that costs more reads than this, and is read twice, is worked out once per decision.
_CHEAP = 4
# So is one that nests this deep, through the features that it calls, to spare the stack.
_DEEP = 200


@dataclass(frozen=True, kw_only=True)
class Sources:
    """All that a brain's formulas may read. `read_by` lists each name as often as it is read
    outside the features. `given` names an input that stands for a whole part of a formula."""

    inputs: Mapping[str, Input]
    params: Params
    features: Mapping[str, Formula]
    memory: Mapping[str, Formula]
    used: Collection[str]
    conditions: Collection[str]
    read_by: Sequence[str]
    clock: str | None
    has_timers: bool
    crowd: Crowd
    given: Mapping[Formula, str] = field(default_factory=dict)
    # Whether gaps and infinities have been dealt with, so that inputs are taken as they come.
    is_mended: bool = False


class Situation:
    """`chosen` holds each action that has just been chosen, which only memory may read."""

    def __init__(self, sources: Sources, chosen: Mapping[str, Formula]) -> None:
        def kind(name: str) -> Type:
            return FLAG if name in sources.conditions else NUMBER

        self.sources, self.has_clock = sources, sources.clock is not None
        self.extents = extents_of(sources.features, sources.memory)
        self.inputs = {name: input_field(each, name) for name, each in sources.inputs.items()}
        lists = list_fields(sources.crowd)
        state = Record(
            "state", [*self.inputs.values(), *lists.values()], "What the game passes in.", True
        )
        self.state = Variable("state", type=state, note="The game as it is now.")
        self.used = {name: each for name, each in self.inputs.items() if name in sources.used}
        self._remembered = {name: Field(name, kind(name), role="memory") for name in sources.memory}
        kept = [*self._remembered.values()]
        self.memory = Record("memory", kept, "What the NPC carries from one decision to the next.")
        self.remembers = bool(kept) or sources.has_timers
        self.kept = Field("memory", self.memory, per_episode=True, public=True)
        features = {name: each for name, each in sources.features.items() if name in sources.used}
        stored = {
            n: Field(n, kind(n), role="input") for n in _worth_storing(features, sources.read_by)
        }
        self.knobs = knobs = Knobs(sources.params)
        self._fields = fields = [
            *self.used.values(),
            *lists.values(),
            *knobs.seen.values(),
            *[self.kept] * self.remembers,
            *stored.values(),
        ]
        note = "The game's inputs, as the logic reads them."
        self.s = s = Variable("s", type=Record("situation", fields, note))

        self._meanings: dict[str, Formula] = dict(chosen)
        self._meanings |= {name: member(s, each) for name, each in (self.used | lists).items()}
        self._meanings |= {each.name: member(member(s, self.kept), each) for each in kept}
        clock = (lambda: self._now) if self.has_clock else None
        self.timers = Timers(kept, member(s, self.kept), chosen, clock)
        self.formulas: list[Function] = []
        body = [Set(member(s, f), self._reading(sources.inputs[n])) for n, f in self.used.items()]
        for each in lists.values():
            body.append(
                Set(
                    member(s, each), Cast("items", type=each.type, args=(member(self.state, each),))
                )
            )
        body += knobs.readings(s)
        self._body, self.lists = body, Lists(sources.crowd, self)
        memory = Variable("memory", type=self.memory)
        body += [Set(member(s, self.kept), memory)] * self.remembers
        for name, formula in features.items():
            value = self.formula(name, formula, "feature", kind(name) is FLAG, name not in stored)
            self._meanings[name] = member(s, stored[name]) if name in stored else value
            body += [Set(self._meanings[name], value)] * (name in stored)
        offered = [self.state, *[memory] * self.remembers, *[knobs.given] * bool(knobs.seen)]
        self.read = Function("read", offered, body, s.type, Reach.FORMULA, note, inline=True)

    def own_time(
        self, kept: Callable[[str], Member], stored: Callable[[Formula], Member]
    ) -> tuple[Member, dict[Member, Formula]]:
        """A time that never falls, `stored` for this step; and what each `kept` number becomes."""
        name = self.sources.clock
        assert name is not None
        clock = self._meanings[name]
        if self.sources.inputs[name].is_delta:
            so_far = kept("time so far")
            now = stored(call("+", so_far, call("max", clock, 0)))
            return now, {so_far: now}
        lost, last = kept("time lost to restarts"), kept("last reading")
        total = call("+", lost, call("max", minus(last, clock), 0))
        return stored(call("+", clock, total)), {lost: total, last: clock}

    @cached_property
    def _now(self) -> Formula:
        now, updates = self.own_time(
            lambda title: self.timers.field(title, NUMBER), lambda time: self.kept_as("now", time)
        )
        self.timers.updates |= {each.field: value for each, value in updates.items()}
        return now

    def of(self, state: Formula) -> Formula:
        kept = [self.kept] * self.remembers + [self.knobs.kept] * bool(self.knobs.seen)
        return self.read(state, *map(own, kept))

    def number(self, setting: Setting) -> Formula:
        return self.value(setting) if isinstance(setting, Param) else Number(float(setting))

    def value(self, formula: Formula, as_condition: bool = False) -> Formula:
        return (condition if as_condition else expression)(formula, self.meaning, self.extents)

    def formula(
        self, name: str, formula: Formula, role: str, is_test: bool = False, inline: bool = False
    ) -> Formula:
        """A call of a new function, which has the designer's name and which the game may call."""
        return self._function(name, self.value(formula, is_test), role, is_test, inline)

    def remembering(self) -> list[Set]:
        """Every field of the memory takes its next value at once."""
        entries = {
            f: self.value(self.sources.memory[n], f.type is FLAG)
            for n, f in self._remembered.items()
        }
        if self.remembers and not self.memory.fields:
            # Its timers stand only where nothing reads them, and a record needs some field.
            entries = {self.timers.has_stepped.field: TRUE}
        whole = Whole("", type=self.memory, entries=entries | self.timers.updates)
        return [Set(own(self.kept), whole)] * bool(whole.entries)

    def _function(
        self, name: str, value: Formula, role: str, is_test: bool, inline: bool
    ) -> Formula:
        returns = FLAG if is_test else NUMBER
        self.formulas.append(
            Function(name, [self.s], [Return(value)], returns, Reach.FORMULA, "", role, inline)
        )
        return self.formulas[-1]()

    def kept_as(self, name: str, value: Formula) -> Member:
        """Worked out once for each decision, after all that has been kept so far."""
        self._fields.append(Field(free_name(name, self._fields), type_of(value), role="input"))
        kept = member(self.s, self._fields[-1])
        self._body.append(Set(kept, value))
        return kept

    def meaning(self, node: Formula) -> Formula | None:
        if isinstance(node, Variable):
            return node
        if self.sources.given and node in self.sources.given:
            return self._meanings[self.sources.given[node]]
        if (known := self.lists.meaning(node)) is not None:
            return known
        match node:
            case Param(name):
                return member(self.s, self.knobs.seen[name])
            case Name(name):
                return self._meanings[name]
            case Call("==" | "!=" as sign, (Call("last", (Name(column),)), Text(action))) | Call(
                "==" | "!=" as sign, (Text(action), Call("last", (Name(column),)))
            ):
                was = self.timers.was(column, action)
                return was if sign == "==" else negation(was)
        if not is_timer(node):
            return None
        if (name := timer_name(node)) not in self._meanings:
            value = self.timers.value(node, self.value)
            self._meanings[name] = self._function(
                name, value, "timer", node.function == "ever", True
            )
        return self._meanings[name]

    def _reading(self, each: Input) -> Formula:
        field = self.inputs[each.name]
        if self.sources.is_mended:
            return member(self.state, field)
        return reading(each, self.state, field)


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
