"""Running a brain: as a program for one NPC, or on all rows of a log at once."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from ..arrays import Floats, Ints
from ..errors import NpcsmithError
from ..formula.evaluation import Values, Words
from ..formula.timers import Moments
from ..logs.labels import match_actions
from ..logs.log import Log
from ..program.program import Program
from ..program.runner import Runner
from .contents import Contents
from .definitions import with_features
from .history import through_time, timeline, with_past
from .lowering.draft import Draft
from .lowering.situation import Sources
from .modes.lowering import lower_modes
from .npc import Npc
from .picks.scene import Scene

Value = float | bool | str
SomeBrain = TypeVar("SomeBrain", bound="Brain")


class Figure(NamedTuple):
    """A measure that only one kind of brain has. `key` names it in JSON."""

    key: str
    label: str
    value: float
    is_share: bool = True


def running_free(accuracy: float) -> Figure:
    return Figure("free_running", "Accuracy running free, on its own earlier choices", accuracy)


@dataclass(frozen=True, kw_only=True)
class Brain(Contents):
    """An NPC's logic, as one brain file holds it. It never changes: an edit gives a new one."""

    # Its name in messages.
    kind: ClassVar[str]
    # Whether its aim is to choose as the logged player does.
    imitates: ClassVar[bool] = True

    @abstractmethod
    def lower(self, draft: Draft) -> None:
        """Add what the outputs do at each step."""

    def program(self, teachable: bool = False, sources: Sources | None = None) -> Program:
        """What every export prints, and what the library's NPC runs."""
        kinds = {name: each.type for name, each in self.outputs.items()}
        draft = Draft(sources or self.sources, kinds, self.output_columns, teachable)
        if self.modes:
            lower_modes(draft, self.ways)
        self.lower(draft)
        if self.variants:
            draft.add_variants(self.full_variants)
        return draft.program(self.name)

    @property
    def sources(self) -> Sources:
        return Sources(
            inputs=self.inputs,
            params=self.params,
            features={**self.plain_features, **self.features} if self.crowd else self.features,
            crowd=self.crowd,
            memory=self.memory,
            used=self.used,
            conditions=self.conditions,
            read_by=self.reads(),
            clock=self.clock,
            has_timers=bool(self.timers) or any(x.remembers for x in self.crowd.picks.values()),
        )

    def npc(self) -> Npc:
        """A new character with this brain."""
        return Npc(self._runner)

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self.program(teachable=True))

    @abstractmethod
    def choose(self, log: Log) -> dict[str, Ints]:
        """Each decision's action on each row, as an NPC that lives through each episode chooses."""

    def logged(self, log: Log) -> dict[str, Ints]:
        """Each column's action on each row, or -1 for one that the brain does not have."""
        return {name: match_actions(log.column(name), x) for name, x in self.decisions.items()}

    def gauge(self, log: Log) -> dict[str, Floats]:
        """What `choose` is for choices: each amount on each row."""
        return {}

    def with_past(self, log: Log) -> tuple[Log, Ints]:
        """The rows that an NPC must live through to decide on these, and their places there."""
        return with_past(log) if self.remembers else (log, np.arange(len(log)))

    @property
    def without_lists(self) -> Self:
        """Its choices and amounts alone, for states in which all that lists tell is given."""
        return self

    def timeline(self, log: Log) -> Moments:
        return timeline(log, None if self.clock is None else self.inputs[self.clock])

    def settled_values(self, log: Log) -> dict[str, Floats | Words]:
        """The used inputs on each row, and the features and timers that follow from them alone."""
        features = {n: f for n, f in self.used_features.items() if n not in self.fed_back}
        timers = [each for name, each in self.timers.items() if name not in self.fed_back]
        given = self.scene(log).values if self.crowd else self.input_values(log)
        return through_time(given, features, self.timeline(log), timers)

    def scene(self, log: Log) -> Scene:
        features = {n: each for n, each in self.plain_features.items() if n in self.used}
        scene = Scene(self.crowd, log, self.timeline(log), self.input_values(log), features)
        scene.work_out([*self.used_features.values(), *self.own_formulas])
        return scene

    def picked(self, log: Log) -> dict[str, Ints]:
        """What `choose` is for choices: the slot that each pick takes on each row, or NOBODY."""
        if not self.crowd.outputs:
            return {}
        whole, rows = self.with_past(log)
        scene = self.scene(whole)
        return {n: scene.slots(x, scene.picked(x))[rows] for n, x in self.crowd.outputs.items()}

    def is_logged(self, pick: str, log: Log) -> bool:
        """Whether a log should hold a pick. It may leave out one that serves other formulas."""
        is_read = any(
            self.crowd.of_picked[n][0].name == pick for n in self.used & self.crowd.of_picked.keys()
        )
        return pick in self.crowd.outputs and (pick in log.columns or not is_read)

    def readable(self) -> Self:
        """A brain that works out the same, in the form that reads best."""
        return self

    @abstractmethod
    def values(self, log: Log) -> dict[str, Floats | Words]:
        """Every used input, memory, feature and timer on each row, as the NPC sees it."""

    def choose_as_logged(self, log: Log) -> dict[str, Ints]:
        """The choices that accuracy is measured on."""
        return self.choose(log)

    def figures(self, log: Log) -> list[Figure]:
        return []

    def input_values(self, log: Log) -> dict[str, Floats | Words]:
        """The used inputs on each row, with gaps and infinities filled in."""
        return {name: each.read(log) for name, each in self.used_inputs.items()}

    def state_values(self, state: Mapping[str, Any]) -> dict[str, Floats | Words]:
        """The used inputs in one state, as columns of one row."""
        return {name: each.read_state(state) for name, each in self.used_inputs.items()}

    def value_at(self, name: str, values: Values, row: int) -> Value:
        column = values[name]
        if isinstance(column, Words):
            return column.labels[int(column.codes[row])]
        return bool(column[row]) if name in self.conditions else float(column[row])

    def with_features(self, values: Values, rows: int) -> dict[str, Floats | Words]:
        return with_features(values, self.used_features, rows)


def require(brain: Brain, kind: type[SomeBrain], refusal: NpcsmithError) -> SomeBrain:
    """The brain, for a job that only one kind can do."""
    if not isinstance(brain, kind):
        raise refusal
    return brain
