"""A log parted into training and held-out rows, and the training sets that it gives."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Ints
from ..brain.recording import Recording
from ..brain.survey import gap_tests, survey
from ..formula.tree import Formula, reads
from ..learners.aims.model import Aims
from ..learners.memory.episodes import Episodes, episodes_of, opening_rows
from ..learners.picks.summaries import Summaries
from ..learners.training import TrainingSet
from ..logs.study import Study
from ..logs.timing import paired_rows
from ..progress import Progress, quietly
from .features import check_features

HOLDOUT = 0.2


@dataclass(frozen=True, kw_only=True)
class Split:
    """A log with its training rows marked, and the settings to learn from it.

    `found` pairs each action with the state `recording.lag` earlier.

    `summaries` is what the lists offer, once the picks have been learned. The player picks and
    aims `pick_lag` late.
    """

    found: Study
    train: Ints
    formulas: Mapping[str, Formula]
    recording: Recording
    name: str = "npc"
    keep: Sequence[str] = ()
    # What the designer has said of each angle.
    angles: Mapping[str, str] = field(default_factory=dict)
    # The columns that may be one move, or None for any; and the lag, if the designer gave one.
    move: Sequence[str] | None = None
    given_lag: float | None = None
    stateless: bool = False
    # False if the choices are known to need no timers or modes; and the amounts that need none.
    may_remember: bool = True
    plain_amounts: Collection[str] = ()
    is_trial: bool = False
    seed: int = 0
    progress: Progress = quietly
    summaries: Summaries | None = None
    pick_lag: float = 0
    aims: Aims = field(default_factory=Aims)

    @property
    def held(self) -> Ints:
        return np.setdiff1d(np.arange(len(self.found.log)), self.train, assume_unique=True)

    @property
    def bare(self) -> "Split":
        """The same split with the picks as they were logged, and nothing learned of them."""
        return replace(self, summaries=None)

    def training(self, rows: Ints | None = None) -> TrainingSet:
        """Build a training set from these rows, by default the training rows."""
        found, formulas, clock = self.found, self.formulas, self.recording.clock
        log = found.log.take(self.train if rows is None else rows)
        needed = [each for formula in formulas.values() for each in reads(formula)]
        readable = {*found.inputs, *needed, clock} - {*found.outputs}
        inputs = {n: survey(column) for n, column in log.columns.items() if n in readable}
        if found.clock and found.clock.is_delta and clock:
            inputs[clock] = replace(inputs[clock], is_delta=True)
        check_features(formulas, inputs, {name: log.column(name).labels for name in found.outputs})
        offered = [inputs[each] for each in found.inputs]
        features = {**formulas, **gap_tests(offered, {*log.columns, *log.unread, *formulas})}
        training = TrainingSet(
            name=self.name,
            log=log,
            actions=found.actions,
            amounts=found.amounts,
            inputs=inputs,
            features=features,
            offered=(*features, *found.inputs),
            recording=self.recording,
            stateless=self.stateless,
            is_trial=self.is_trial,
            seed=self.seed,
            progress=self.progress,
        )
        training = self.aims.without_echoes(training)
        training = training if self.summaries is None else self.summaries.shown_in(training)
        return self.aims.shown_in(training)

    def opening(self) -> tuple[TrainingSet, Bools]:
        """Some episodes from their first rows on, and which of those rows are for training."""
        rows = opening_rows(self.found.log.starts, self.train)
        return self.training(rows), np.isin(rows, self.train)

    @cached_property
    def episodes(self) -> Episodes | None:
        """The choices in those episodes, if they can show timers or modes."""
        training, taught = self.opening()
        return episodes_of(replace(training, amounts=()), taught) if training.actions else None

    def at_lag(self, lag: float) -> "Split":
        """Apply a lag to a split that has none.

        Each action stays held out, or stays in training.
        """
        if not lag:
            return self
        found = self.found.at_lag(lag)
        acted = paired_rows(self.found.log, lag, self.recording.lag_clock)[1]
        train = np.flatnonzero(np.isin(acted, self.train))
        return replace(self, found=found, train=train, recording=replace(self.recording, lag=lag))
