"""What every kind of brain has, and which of its parts depend on which. Nothing here runs it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

from ..formula.checking import is_condition
from ..formula.lists import list_calls
from ..formula.timers import (
    NO_ACTION_YET,
    OF_ACTIONS,
    direct_reads,
    timer_name,
    timers_in,
)
from ..formula.tree import Call, Formula, reads, size
from ..program.types import FLAG, Type
from .amounts.model import Amount
from .definitions import behind, conditions_among, reached
from .inputs import Input
from .modes.model import Modes, Transition, Ways, has_random_waits, transition_guards, ways_of
from .outputs import Choice, FormulaKey, Output
from .params.model import Params, Variants, chosen_values, in_full, retyped, turned
from .picks.model import Crowd
from .recording import Recording
from .text.source import Problem, Source
from .weakness.model import Weakness

SomeOutput = TypeVar("SomeOutput", bound=Output)


@dataclass(frozen=True, kw_only=True)
class Contents(ABC):
    """The contents of a brain file. Each feature stands after the features that it reads.

    Each name in `memory` starts an episode at 0. After every decision all of them take their
    formula's value at once; those formulas may also read the actions that were just chosen.
    """

    name: str
    inputs: Mapping[str, Input]
    params: Params = field(default_factory=dict)
    variants: Variants = field(default_factory=dict)
    features: Mapping[str, Formula] = field(default_factory=dict)
    memory: Mapping[str, Formula] = field(default_factory=dict)
    modes: Modes = field(default_factory=dict)
    # The ways out of every mode.
    transitions: tuple[Transition, ...] = ()
    crowd: Crowd = field(default_factory=Crowd)
    weakness: Weakness = field(default_factory=Weakness)
    # What must always hold. It plays no part in a decision.
    expect: Mapping[str, Formula] = field(default_factory=dict)
    # Names to work out on a log although no decision depends on them.
    watched: frozenset[str] = frozenset()
    recording: Recording = field(default_factory=Recording)
    # The text as the designer wrote it. `replace` drops it, so it never outlives a change.
    source: Source | None = field(default=None, init=False, compare=False, repr=False)

    @cached_property
    @abstractmethod
    def outputs(self) -> Mapping[str, Output]:
        """All that the brain hands to the game, by name."""

    def outputs_of(self, kind: type[SomeOutput]) -> dict[str, SomeOutput]:
        return {name: each for name, each in self.outputs.items() if isinstance(each, kind)}

    @property
    def _parts(self) -> list[Output]:
        """The outputs, and the picks that only serve them."""
        return [*{**self.outputs, **self.crowd.picks}.values()]

    @property
    def output_names(self) -> tuple[str, ...]:
        return tuple(self.outputs)

    @cached_property
    def output_columns(self) -> dict[str, Type]:
        """All that the game is given. A move may have several columns."""
        found = {n: kind for each in self.outputs.values() for n, kind in each.given.items()}
        return found | {name: FLAG for name in self.recording.booleans if name in found}

    @cached_property
    def choices(self) -> Mapping[str, Choice]:
        return {name: each for name, each in self.outputs.items() if isinstance(each, Choice)}

    @cached_property
    def analog(self) -> Mapping[str, Amount]:
        return self.outputs_of(Amount)

    @property
    def decisions(self) -> dict[str, tuple[str, ...]]:
        """Each action column's name and its actions."""
        return {name: choice.actions for name, choice in self.choices.items()}

    @property
    def ways(self) -> Ways:
        return ways_of(self.modes, self.transitions)

    @property
    def way_guards(self) -> dict[FormulaKey, Formula]:
        """The `when` of each transition that has one."""
        return dict(transition_guards(self.modes, self.transitions))

    @property
    def draws(self) -> int:
        """How many of its parts take a random number at each decision."""
        parts: list[Output | Weakness] = [*self.outputs.values(), self.weakness]
        return has_random_waits(self.ways) + sum(each.needs_random for each in parts)

    @property
    def needs_random(self) -> bool:
        return self.draws > 0

    @cached_property
    def at_best(self) -> Self:
        """Without its [weakness]: the game gets what the NPC means to do."""
        return replace(self, weakness=Weakness()) if self.weakness else self

    @cached_property
    def guarded_picks(self) -> set[str]:
        """The picks that a choice's control reads, as in when.heal = "patient"."""
        picked = self.crowd.of_picked
        guards = (guard for each in self.choices.values() for guard in each.guards)
        return {picked[n][0].name for n in behind(guards, self.features) if n in picked}

    @property
    def formulas(self) -> dict[FormulaKey, Formula]:
        """Every formula but the guards in controls."""
        found: dict[FormulaKey, Formula] = {}
        for section, formulas in (("features", self.features), ("memory", self.memory)):
            found |= {(section, name): formula for name, formula in formulas.items()}
        for output in self._parts:
            found |= output.formulas
        return found | self.way_guards

    @property
    def guards(self) -> list[Formula]:
        return [guard for output in self.outputs.values() for guard in output.guards]

    @property
    def own_formulas(self) -> list[Formula]:
        """Every formula outside the features."""
        own = [each for output in self._parts for each in output.expanded.values()]
        moves = self.way_guards.values()
        return [*own, *self.guards, *moves, *self.memory.values()]

    @property
    def reads_outside_formulas(self) -> list[str]:
        return []

    def reads(self) -> list[str]:
        """Each name that the brain reads outside its features, as often as it reads it."""
        return [
            *(n for each in self.own_formulas for n in reads(each)),
            *self.reads_outside_formulas,
        ]

    @property
    def size(self) -> int:
        """Reading effort: how many times the brain reads an input or a feature."""
        formulas = (*self.formulas.values(), *self.guards)
        return sum(map(size, formulas)) + len(self.reads_outside_formulas)

    @cached_property
    def used(self) -> frozenset[str]:
        """Every name that a decision depends on, directly or through features."""
        names = [*self.reads(), *self.watched, *filter(None, [self.clock])]
        return frozenset(reached(names, self.features))

    @cached_property
    def needed(self) -> frozenset[str]:
        """Those, and the names that its expectations read."""
        return self.used | behind(self.expect.values(), self.features)

    @cached_property
    def used_inputs(self) -> Mapping[str, Input]:
        return {name: each for name, each in self.inputs.items() if name in self.used}

    @cached_property
    def used_features(self) -> Mapping[str, Formula]:
        return {name: each for name, each in self.features.items() if name in self.used}

    @cached_property
    def used_fields(self) -> set[str]:
        picked = (self.crowd.of_picked[n][1] for n in self.used if n in self.crowd.of_picked)
        marks = (each.id for each in self.crowd.picks.values())
        return {*self.used, *(each.name for each in picked if each), *filter(None, marks)}

    @cached_property
    def conditions(self) -> frozenset[str]:
        """The names that are only ever true or false."""
        known = conditions_among(self.inputs, self.features)
        flags = {name for name, formula in self.memory.items() if is_condition(formula, known)}
        flags |= {name for name, each in self.crowd.inputs.items() if each.kind == "bool"}
        flags |= {name for name, timer in self.timers.items() if is_condition(timer)}
        flags |= {name for each in self.outputs.values() for name in each.flags}
        return frozenset(conditions_among(self.inputs, self.features, flags))

    @property
    def clock(self) -> str | None:
        return self.recording.clock

    @cached_property
    def timers(self) -> dict[str, Call]:
        """By name, each after those inside it."""
        formulas = [*self.used_features.values(), *self.own_formulas]
        return {timer_name(each): each for each in timers_in(formulas)}

    @cached_property
    def definitions(self) -> dict[str, Formula]:
        """Features and timers, each after those that it reads."""
        found: dict[str, Formula] = {}
        for name, formula in self.features.items():
            found |= {timer_name(each): each for each in timers_in([formula])} | {name: formula}
        return found | self.timers

    @property
    def remembers(self) -> bool:
        """Whether a choice can turn on earlier steps."""
        keeps_state = bool(self.memory or self.modes or self.timers or self.weakness.reaction)
        return keeps_state or any(each.remembers for each in self._parts)

    @cached_property
    def fed_back(self) -> frozenset[str]:
        """The memory, features and timers that depend on what the NPC itself has done."""
        found = set(self.memory)
        named: list[tuple[str | None, Formula]] = [*self.used_features.items()]
        for name, formula in (*named, *((None, each) for each in self.own_formulas)):
            for timer in timers_in([formula]):
                if timer.function in OF_ACTIONS or not found.isdisjoint(
                    direct_reads(timer.args[0])
                ):
                    found.add(timer_name(timer))
            if name is not None and not found.isdisjoint(direct_reads(formula)):
                found.add(name)
        return frozenset(found)

    @cached_property
    def plain_features(self) -> dict[str, Formula]:
        """Those that read no list and nothing of the NPC's own past."""
        others = {*self.crowd.inputs, *self.memory, *self.output_names}
        found = {}
        for name, formula in self.features.items():
            if others.isdisjoint(reads(formula)):
                found[name] = formula
            else:
                others.add(name)
        return found

    @cached_property
    def from_lists(self) -> list[str]:
        """What formulas other than picks read of lists, picks and tier lists, by name."""
        picks = [f for each in self.crowd.picks.values() for f in each.formulas.values()]
        own = (f for f in self.own_formulas if not any(f is each for each in picks))
        formulas = [*self.used_features.values(), *own]
        names = {*self.crowd.of_picked, *map(timer_name, list_calls(formulas))}
        formulas += [each.args[0] for each in self.timers.values()]
        return list(dict.fromkeys(n for f in formulas for n in direct_reads(f) if n in names))

    @property
    def mode_name(self) -> str:
        """What the present mode is called among the names of a state."""
        name = "mode"
        while name in (*self.inputs, *self.features, *self.memory, *self.output_names):
            name += "_"
        return name

    def labels(self, name: str) -> tuple[str, ...]:
        """The values of a name that is text: an input, the mode, or an action chosen last."""
        if name in self.inputs:
            return self.inputs[name].values
        if name in self.crowd.inputs:
            return self.crowd.inputs[name].values
        if name in self.timers and self.timers[name].function == "last":
            actions = self.decisions.get(reads(self.timers[name])[0])
            return (NO_ACTION_YET, *actions) if actions else ()
        return tuple(self.modes) if name == self.mode_name else ()

    @property
    def settable(self) -> list[str]:
        """The names that a designer may give a value, to ask about one state."""
        return [
            *self.inputs,
            *self.features,
            *self.memory,
            *self.timers,
            *self.from_lists,
            *[self.mode_name] * bool(self.modes),
        ]

    @property
    def hidden(self) -> Mapping[str, Formula]:
        """The features that mean nothing in the game."""
        return {}

    @property
    def senses(self) -> tuple[str, ...]:
        """What an NPC learns from in the game, and so what players' saves are tied to."""
        return ()

    def cautions(self) -> list[Problem]:
        """What is legal in this kind of brain but probably not meant."""
        return [problem for output in self.outputs.values() for problem in output.cautions()]

    @cached_property
    def full_variants(self) -> Variants:
        return in_full(self.params, self.variants)

    def tuned(
        self, variant: str | None = None, values: Mapping[str, float] | None = None, **more: float
    ) -> Self:
        """The brain with its knobs as a variant sets them, and then as given by name.

        Its text has the new values too. Raises OptionError for a wrong name or value.
        """
        chosen = chosen_values(self.params, self.full_variants, variant, {**(values or {}), **more})
        if not chosen:
            return self
        brain: Self = turned(self, chosen)
        object.__setattr__(brain, "source", self.source and retyped(self.source, chosen))
        # Tuning does not change what a variant means.
        object.__setattr__(brain, "full_variants", self.full_variants)
        return brain
