"""What every learner is given, and what it hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..arrays import Floats
from ..brain.definitions import conditions_among
from ..brain.history import as_logged
from ..brain.inputs import Input
from ..brain.model import Brain
from ..brain.recording import Recording
from ..brain.shared_parts import SharedParts
from ..formula.evaluation import Words
from ..formula.tree import Formula
from ..logs.log import Log
from ..logs.timing import is_in_time_order, usual_step
from ..progress import Progress, quietly


@dataclass(frozen=True, kw_only=True)
class TrainingSet:
    """The training rows. `offered` names the inputs and features that a learner may read."""

    name: str
    log: Log
    actions: tuple[str, ...]
    # The columns that are numbers. `actions` are the choices.
    amounts: tuple[str, ...] = ()
    inputs: Mapping[str, Input]
    features: Mapping[str, Formula] = field(default_factory=dict)
    offered: tuple[str, ...]
    recording: Recording = field(default_factory=Recording)
    stateless: bool = False
    # Whether the brain is only to be measured, so that a shorter search will do.
    is_trial: bool = False
    # The inputs that are measures of a list with positions, and are not paired with others. Each
    # has what its formula adds to the size, beyond the plain distance to the nearest.
    measures: Mapping[str, int] = field(default_factory=dict)
    # The whole size of each input that will be written as a feature, which `--max-size` counts.
    whole_sizes: Mapping[str, int] = field(default_factory=dict)
    seed: int = 0
    progress: Progress = quietly

    @property
    def offered_inputs(self) -> dict[str, Input]:
        return {name: each for name, each in self.inputs.items() if name in self.offered}

    @property
    def taken_names(self) -> set[str]:
        """Return the names that a new feature must not have."""
        return {*self.log.columns, *self.log.unread, *self.features}

    @property
    def action_count(self) -> int:
        """Count the actions of all decisions."""
        return sum(len(self.log.column(name).labels) for name in self.actions)

    @property
    def lag_in_rows(self) -> int:
        lag, clock = self.recording.lag, self.recording.lag_clock
        return round(lag / usual_step(self.log, clock)) if lag else 0

    @cached_property
    def values(self) -> dict[str, Floats | Words]:
        """Every input and feature on each row, exactly as a brain will read it."""
        return as_logged(self.inputs, self.features, self.log, self.recording.clock)

    @cached_property
    def conditions(self) -> set[str]:
        return conditions_among(self.inputs, self.features)

    @cached_property
    def is_in_time_order(self) -> bool:
        return is_in_time_order(self.log, (*self.actions, *self.amounts))

    def shared(self, features: Mapping[str, Formula] | None = None) -> SharedParts:
        """The arguments that every kind of brain takes, with the learner's own features."""
        return SharedParts(
            name=self.name,
            inputs=self.inputs,
            params={},
            variants={},
            features={**self.features, **(features or {})},
            recording=self.recording,
        )


class TradeOff(NamedTuple):
    """The best brain of one size, and how it does on the training rows."""

    size: int
    accuracy: float
    chosen: bool
    reason: str = ""


class Habits(NamedTuple):
    """One decision's actions that the player takes in short presses, or hardly means."""

    taps: tuple[str, ...] = ()
    unmeant: tuple[str, ...] = ()


@dataclass(frozen=True)
class Learned:
    brain: Brain
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    trade_offs: Mapping[str, tuple[TradeOff, ...]] = field(default_factory=dict)
    # Whether time ran out, or the designer pressed Ctrl-C.
    cut_short: bool = False
    habits: Mapping[str, Habits] = field(default_factory=dict)
    # Why this brain could not be left to play, if that is so.
    stuck: str = ""
    # The amounts that have several formulas, or a timer.
    by_regime: tuple[str, ...] = ()
