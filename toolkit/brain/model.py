"""What every kind of brain has: a name, inputs, features, and decisions to make."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from ..arrays import Floats, Ints
from ..formula.checking import is_condition
from ..formula.evaluation import Values, Words, evaluate
from ..formula.tree import Formula, reads, size
from ..logs.log import Log
from .inputs import Input
from .source import Problem, Source

Value = float | bool | str
Allowed = Collection[str] | Mapping[str, Collection[str]]


@dataclass(frozen=True)
class Recording:
    """How the logs were read when the brain was learned, so that later commands read them alike."""

    episode: str | None = None
    reward: str | None = None
    lag: int = 0
    columns: tuple[str, ...] | None = None


class Figure(NamedTuple):
    """A measure that only one kind of brain has. `key` names it in JSON."""

    key: str
    label: str
    value: float
    is_share: bool = True


class Npc(ABC):
    """One character, with whatever it remembers. It acts as the exported code does."""

    @abstractmethod
    def decide(
        self,
        state: Mapping[str, Any],
        random: float | None = None,
        *,
        allowed: Allowed | None = None,
    ) -> str | dict[str, str]:
        """The action for this state; with several decisions, one action for each, by name.

        `random`, from 0 to 1, feeds weighted selection. With `mask = true`, `allowed` names the
        actions that the game allows now; with several decisions, those of each, by name.
        A table takes neither.
        """

    @abstractmethod
    def reset(self) -> None:
        """Start a new episode."""


@dataclass(frozen=True, kw_only=True)
class Brain(ABC):
    """The contents of a brain file. Each feature stands after the features that it reads."""

    kind: ClassVar[str]

    name: str
    inputs: Mapping[str, Input]
    features: Mapping[str, Formula] = field(default_factory=dict)
    recording: Recording = Recording()
    # The text as the designer wrote it. `replace` drops it, so it never outlives a change.
    source: Source | None = field(default=None, init=False, compare=False, repr=False)

    @property
    @abstractmethod
    def decisions(self) -> dict[str, tuple[str, ...]]:
        """Each action column's name and its actions."""

    @abstractmethod
    def reads(self) -> list[str]:
        """Each name that the brain reads outside its features, as often as it reads it."""

    @abstractmethod
    def choose(self, log: Log) -> dict[str, Ints]:
        """Each decision's action on each row, as an NPC that lives through each episode chooses."""

    @abstractmethod
    def npc(self) -> Npc:
        """A new character with this brain."""

    def choose_as_logged(self, log: Log) -> dict[str, Ints]:
        """The choices that accuracy is measured on."""
        return self.choose(log)

    def figures(self, log: Log) -> list[Figure]:
        return []

    def cautions(self) -> list[Problem]:
        """What is legal in this kind of brain but probably not meant."""
        return []

    @property
    def size(self) -> int:
        """Reading effort: how many times the brain reads an input or a feature."""
        return len(self.reads()) + sum(map(size, self.features.values()))

    @cached_property
    def used(self) -> frozenset[str]:
        """Every name that a decision depends on, directly or through features."""
        return frozenset(reached(self.reads(), self.features))

    @cached_property
    def conditions(self) -> frozenset[str]:
        """The names that are only ever true or false."""
        return frozenset(conditions_among(self.inputs, self.features))

    def input_values(self, log: Log) -> dict[str, Floats | Words]:
        """The used inputs on each row, with gaps and infinities filled in."""
        return {name: each.read(log) for name, each in self.inputs.items() if name in self.used}

    def state_values(self, state: Mapping[str, Any]) -> dict[str, Floats | Words]:
        """The used inputs in one state, as columns of one row."""
        return {name: i.read_state(state) for name, i in self.inputs.items() if name in self.used}

    def value_at(self, name: str, values: Values, row: int) -> Value:
        column = values[name]
        if isinstance(column, Words):
            return column.labels[int(column.codes[row])]
        return bool(column[row]) if name in self.conditions else float(column[row])

    def spelt(self, choices: Mapping[str, int]) -> str | dict[str, str]:
        """One step's choices as `Npc.decide` returns them."""
        actions = {name: names[choices[name]] for name, names in self.decisions.items()}
        return actions if len(actions) > 1 else actions.popitem()[1]

    def with_features(self, values: Values, rows: int) -> dict[str, Floats | Words]:
        used = {name: formula for name, formula in self.features.items() if name in self.used}
        return with_features(values, used, rows)


def reached(names: Iterable[str], features: Mapping[str, Formula]) -> set[str]:
    found = set(names)
    for name in reversed(list(features)):
        if name in found:
            found.update(reads(features[name]))
    return found


def conditions_among(
    inputs: Mapping[str, Input], features: Mapping[str, Formula], others: Iterable[str] = ()
) -> set[str]:
    found = {*others, *(name for name, each in inputs.items() if each.kind == "bool")}
    for name, formula in features.items():
        if is_condition(formula, found):
            found.add(name)
    return found


def with_features(
    values: Values, features: Mapping[str, Formula], rows: int
) -> dict[str, Floats | Words]:
    known = dict(values)
    for name, formula in features.items():
        known[name] = evaluate(formula, known, rows)
    return known
