"""The loss of some formulas at one setting of their parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, Reals
from ..formula.evaluation import Values, evaluate, take
from ..formula.parser import MAX_NUMBER
from ..formula.tree import Formula
from ..progress import Meter
from .loss import Loss, LossValue
from .parameters import Parameters, parameter_name

_LIMIT = 1e15


@dataclass(frozen=True)
class Fit:
    """Formulas with one value for each parameter, evaluated on a log's rows.

    `columns` holds each part's formula on each row, before its weight. The loss sees the scores
    times `sharpness`. `meter` hears of every evaluation of a formula or of the loss.
    """

    parameters: Parameters
    loss: Loss
    values: Values
    columns: Floats
    numbers: Floats
    meter: Meter
    sharpness: float = 1.0

    @staticmethod
    def start(
        parameters: Parameters, values: Values, loss: Loss, meter: Meter | None = None
    ) -> "Fit":
        numbers = np.array([parameter.written for parameter in parameters.tunable])
        fit = Fit(parameters, loss, values, np.empty(0), numbers, meter or Meter())
        return replace(
            fit, columns=np.array([fit.value(part.formula) for part in parameters.parts])
        )

    def on(self, rows: Ints) -> "Fit":
        columns = np.take(self.columns, rows, axis=1)
        return replace(
            self, loss=self.loss.on(rows), values=take(self.values, rows), columns=columns
        )

    @cached_property
    def _scope(self) -> dict[str, Any]:
        return {
            **self.values,
            **{parameter_name(at): n for at, n in enumerate(self.numbers.tolist())},
        }

    def value(self, formula: Formula, scope: Values | None = None) -> Floats:
        self.meter.report()
        value = evaluate(formula, scope or self._scope, len(self.loss))
        return (
            value if np.abs(value).max() <= _LIMIT else np.nan_to_num(value).clip(-_LIMIT, _LIMIT)
        )

    def effects(self, changes: Mapping[int, float]) -> tuple[dict[str, Floats], dict[int, Floats]]:
        """The features and the columns that these changes alter."""
        names: dict[str, Any] = {parameter_name(at): value for at, value in changes.items()}
        scope, features = self._scope | names, {}
        moved = {name for at in changes for name in self.parameters.moved_features[at]}
        for name in filter(moved.__contains__, self.parameters.features):
            scope[name] = features[name] = self.value(self.parameters.features[name], scope)
        touched = sorted({part for at in changes for part in self.parameters.moved_parts[at]})
        return features, {
            at: self.value(self.parameters.parts[at].formula, scope) for at in touched
        }

    def moved(self, changes: Mapping[int, float]) -> "Fit":
        numbers = self.numbers.copy()
        numbers[list(changes)] = list(changes.values())
        shapes = {
            at: n for at, n in changes.items() if self.parameters.tunable[at].role != "weight"
        }
        if not shapes:
            return replace(self, numbers=numbers)
        features, altered = self.effects(shapes)
        columns = self.columns.copy()
        for at, column in altered.items():
            columns[at] = column
        return replace(self, values={**self.values, **features}, columns=columns, numbers=numbers)

    def moved_if_valid(self, changes: Mapping[int, float]) -> "Fit":
        """Make the changes, unless they would turn a curve round or overflow."""
        moved = self.moved(changes)
        return moved if moved.neglogp < np.inf else self

    def neglogps_if(self, at: int, value: float) -> Reals:
        """Each row's loss with one number of a term's shape changed. Cheaper than `moved`."""
        scores = self.scores.copy()
        for part, column in self.effects({at: value})[1].items():
            action = self.parameters.parts[part].action
            scores[action] += self.mixing[action, part] * (column - self.columns[part])
        return self.loss.judge(scores * self.sharpness).neglogps

    @cached_property
    def mixing(self) -> Floats:
        """What each column is multiplied by in each action's score."""
        mixing = np.zeros((self.parameters.actions, len(self.parameters.parts)))
        for at, (action, weight, _) in enumerate(self.parameters.parts):
            mixing[action, at] = 1.0 if weight is None else self.numbers[weight]
        return mixing

    @cached_property
    def scores(self) -> Floats:
        return self.mixing @ self.columns

    @property
    def spread(self) -> float:
        """How far apart the scores typically are."""
        return self.loss.spread(self.scores) or 1.0

    @cached_property
    def loss_value(self) -> LossValue:
        self.meter.report()
        return self.loss.judge(self.scores * self.sharpness)

    @property
    def slack(self) -> float:
        """A difference in loss that chance alone could make."""
        return 1 + 2e-4 * self.neglogp

    @cached_property
    def neglogp(self) -> float:
        """The total loss, or infinity if a curve has turned round: a `fall` must go on falling."""
        tunable, numbers = self.parameters.tunable, self.numbers
        kept = [
            (tunable[b].written - tunable[a].written, numbers[b] - numbers[a])
            for a, b in self.parameters.pairs
        ]
        kept += [(x.written, numbers[at]) for at, x in enumerate(tunable) if x.role == "width"]
        if any(old * new <= 0 and old for old, new in kept) or np.abs(numbers).max() > MAX_NUMBER:
            return np.inf
        return np.inf if np.isnan(self.loss_value.total) else self.loss_value.total
