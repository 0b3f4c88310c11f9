"""The output layer, solved exactly, with only the weights that the log gives evidence for."""

from typing import NamedTuple

import numpy as np

from ...fit.calibration import AMPLE_ROWS, LEAST_NOISE, OUTPUT_PRICE
from .net import Array, TrainingRows

_MOST_TERMS = 16
_MOST_ECHO = 5
_RIDGE = 1e-3
_MOST_TURNS = 12


class Outputs(NamedTuple):
    """Output `weights` by action, target and signal, and their `cost`, of which less is better."""

    weights: Array
    cost: float


def fit_outputs(signals: Array, examples: TrainingRows) -> Outputs:
    """Fit each action's outputs to `signals`: a row per example, with a last column of 1."""
    layer = _Layer(signals, examples)
    if examples.in_turn:
        weights, errors = _share_out(layer, examples)
    else:
        weights, errors = layer.fit(examples.targets, examples.counts[:, 0])
    rows = np.count_nonzero(examples.counts[:, 0])
    misfit = np.log(errors / max(rows, 1) + LEAST_NOISE).sum() * rows / layer.dilution
    return Outputs(weights, misfit + OUTPUT_PRICE * np.count_nonzero(weights[:, :, :-1]))


def echo_in(examples: TrainingRows) -> int:
    """How many rows in a row make the same error. Frames of one moment are not separate proof."""
    layer, counts = _Layer(examples.inputs, examples), examples.counts[:, 0]
    weights = layer.fit(examples.targets[:, :1], counts)[0][:, 0]
    errors = (examples.targets[:, 0] - layer.predict(weights)) * (counts > 0)
    alike = float(errors[1:] @ errors[:-1] / (errors @ errors + _RIDGE))
    return int(np.clip((1 + alike) / (1 - alike), 1, _MOST_ECHO))


class _Layer:
    """The outputs of all action columns, whose parts add up."""

    def __init__(self, signals: Array, examples: TrainingRows) -> None:
        self.dilution = max(examples.echo, len(signals) / AMPLE_ROWS)
        self._sizes, self._undivided = examples.sizes, examples.undivided
        self._columns = [
            _Column(signals, taken, size, self.dilution)
            for taken, size in zip(examples.actions.T, examples.sizes, strict=True)
        ]

    def fit(self, targets: Array, counts: Array, constant: bool = True) -> tuple[Array, Array]:
        """Backfitting: each column in turn is fitted to what the others leave unexplained.

        A target starts with the column that explains it best, and mostly stays there.
        """
        given = np.full(targets.shape[1], constant)
        alone = [column.fit(targets, counts, given) for column in self._columns]
        if len(alone) == 1:
            return alone[0]
        misses = np.array([errors for _, errors in alone])
        is_tied = np.zeros(targets.shape[1], dtype=bool)
        for group in self._undivided:
            misses[:, group], is_tied[group] = misses[:, group].sum(axis=1, keepdims=True), True
        leads = misses.argmin(axis=0) == np.arange(len(alone))[:, None]
        weights = [each * own[:, None] for (each, _), own in zip(alone, leads, strict=True)]
        left = targets - sum(map(_Column.predict, self._columns, weights))
        errors = (counts > 0) @ left**2
        for _ in range(_MOST_TURNS):
            for at, column in enumerate(self._columns):
                left += column.predict(weights[at])
                fitted, _ = column.fit(left, counts, given & leads[at])
                weights[at] = fitted * (leads[at] | ~is_tied)[:, None]
                left -= column.predict(weights[at])
            before, errors = errors, (counts > 0) @ left**2
            if (before - errors < errors / len(left) + LEAST_NOISE).all():
                break
        for target in np.flatnonzero(~is_tied):
            _level([each[:, target, -1] for each in weights], int(leads[:, target].argmax()))
        return np.concatenate(weights), errors

    def predict(self, weights: Array) -> Array:
        """One target on every row, from each action's weights for it."""
        parts = np.split(weights[:, None], np.cumsum(self._sizes)[:-1])
        return np.asarray(sum(map(_Column.predict, self._columns, parts)))[:, 0]


class _Column:
    def __init__(self, signals: Array, taken: Array, size: int, dilution: float) -> None:
        self._rows = [np.flatnonzero(taken == action) for action in range(size)]
        self._signals = [signals[rows].astype(float) for rows in self._rows]
        self._grams = np.array([each.T @ each for each in self._signals])
        self._dilution = dilution

    def fit(self, targets: Array, counts: Array, constant: Array) -> tuple[Array, Array]:
        """The weights, and each target's squared error. Fainter `counts` ask for more evidence."""
        known = counts > 0
        goals = [targets[rows].astype(float) * known[rows, None] for rows in self._rows]
        gaps = [each[~known[rows]] for each, rows in zip(self._signals, self._rows, strict=True)]
        weights, errors = _stepwise(
            self._grams - np.array([gap.T @ gap for gap in gaps]),
            np.array([goal.T @ each for goal, each in zip(goals, self._signals, strict=True)]),
            np.array([(goal**2).sum(axis=0) for goal in goals]),
            OUTPUT_PRICE * self._dilution / (float(counts.max()) or 1.0),
            constant,
        )
        return weights, errors.sum(axis=0)

    def predict(self, weights: Array) -> Array:
        """Each target on every row."""
        predicted = np.zeros((sum(map(len, self._rows)), weights.shape[1]))
        for rows, signals, own in zip(self._rows, self._signals, weights, strict=True):
            predicted[rows] = signals @ own.T
        return predicted


def _level(constants: list[Array], lead: int) -> None:
    """Shift constants between columns, which changes no sum, to make them as small as can be."""
    for other in constants[:lead] + constants[lead + 1 :]:
        shift = np.quantile([*other, *-constants[lead]], 0.5, method="lower")
        other -= shift
        constants[lead] += shift


def _share_out(layer: _Layer, examples: TrainingRows) -> tuple[Array, Array]:
    """Share each step's feedback between its own action and earlier ones (time-delayed learning).

    Each age is fitted in turn to what the others leave unexplained.
    """
    rows, ages = examples.targets.shape
    left = examples.targets[:, 0] * (examples.counts[:, 0] > 0).astype(float)
    parts, weights = np.zeros((ages, rows)), {}
    for age in [*range(ages)] * (2 if ages > 1 else 1):
        counts = examples.counts[:, age]
        wanted = np.roll(left, -age) + parts[age]
        weights[age] = layer.fit(wanted[:, None], counts, constant=not age)[0][:, 0]
        part = layer.predict(weights[age]) * (counts > 0)
        left += np.roll(parts[age] - part, age)
        parts[age] = part
    return np.stack(list(weights.values()), axis=1), np.array([left @ left])


def _stepwise(
    grams: Array, moments: Array, squares: Array, needed: float, constant: Array
) -> tuple[Array, Array]:
    """Stepwise least squares for every action and target at once: weights, and the error left.

    Goodnight's sweep operator takes a signal into a fit, or out again, in one rank-one update.
    For a target without `constant`, the constant too must earn its place.
    """
    actions, targets, size = moments.shape
    fits = np.arange(actions * targets)
    table = np.zeros((len(fits), size + 1, size + 1))
    table[:, :size, :size] = np.repeat(grams + _RIDGE * np.eye(size), targets, axis=0)
    table[:, size, :size] = table[:, :size, size] = moments.reshape(-1, size)
    table[:, size, size] = squares.ravel()
    rows = np.repeat(grams[:, -1, -1], targets)
    inside = np.zeros((len(fits), size), dtype=bool)
    diagonal = np.arange(size)
    # A signal that others all but repeat would need huge weights that cancel.
    distinct = 1e-3 * table[:, diagonal, diagonal] + 2 * _RIDGE

    def sweep(which: Array, signal: Array) -> None:
        column = table[which, :, signal]
        pivot = table[which, signal, signal]
        table[which] -= column[:, :, None] * (column / pivot[:, None])[:, None, :]
        table[which, :, signal] = table[which, signal, :] = column / np.abs(pivot)[:, None]
        table[which, signal, signal] = -1 / pivot
        inside[which, signal] ^= True

    is_given = np.tile(constant, actions)
    sweep(fits[is_given], np.full(is_given.sum(), size - 1))
    for _ in range(3 * _MOST_TERMS):
        terms = inside.sum(axis=1)
        noise = table[:, size, size] / np.maximum(rows - terms, 1) + LEAST_NOISE
        pivots = np.abs(table[:, diagonal, diagonal])
        worth = table[:, size, :size] ** 2 / pivots / noise[:, None] - needed
        has_room = ((terms <= _MOST_TERMS) & (3 * terms < rows))[:, None] & (pivots > distinct)
        # Dropping a weight that has become idle comes before adding another.
        gain = np.where(inside, -1e9 * (worth + 0.1 * needed), np.where(has_room, worth, 0))
        gain[:, -1] *= ~is_given
        which = np.flatnonzero(gain.max(axis=1) > 0)
        if not len(which):
            break
        sweep(which, gain[which].argmax(axis=1))
    weights = np.where(inside, table[:, size, :size], 0.0)
    left = np.maximum(table[:, size, size], 0)
    return weights.reshape(moments.shape), left.reshape(actions, targets)
