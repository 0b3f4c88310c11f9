"""What a brain's networks share: their inputs, their names, and the way they become formulas."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...brain.network.model import NetworkBrain
from ...errors import NpcsmithError
from ...formula.rounding import significant
from ...formula.simplify import simplify
from ...formula.tree import Formula, Name, Number, call, operands, total, weighted
from ..lesson import Lesson
from .encoding import signal_values, signals_of
from .evolution import evolve
from .net import Array, TrainingRows
from .pruning import echo_in

MOST_SIGNALS = 200


class NetworkBuilder:
    """`features` gathers the learner's own. `networks` is how many will be fitted."""

    def __init__(self, lesson: Lesson, networks: int) -> None:
        self.lesson = lesson
        self.done, self._share = 0.0, 1 / networks
        self._taken = {*lesson.log.columns, *lesson.log.unread, *lesson.features}
        self.signals = signals_of(lesson, self._new_name)
        if len(self.signals) > MOST_SIGNALS:
            raise NpcsmithError(
                f"{lesson.log.source}: a network takes at most {MOST_SIGNALS} inputs, counting "
                f"each text value, and this log has {len(self.signals)}. "
                "Leave some columns out with --ignore."
            )
        self.inputs = signal_values(self.signals, lesson).astype(np.float32)
        self.features = {s.name: s.formula for s in self.signals if s.formula != Name(s.name)}
        self.neurons: list[str] = []

    def examples(self, targets: Floats, rows: Ints, actions: Ints) -> TrainingRows:
        """A row of `targets` and an action for each of these rows of the log."""
        count = len(self.lesson.log.column(self.lesson.actions[0]).labels)
        return TrainingRows(self.inputs[rows], actions, count, targets, np.ones_like(targets))

    def fit(
        self, examples: TrainingRows, title: str, neurons: int, task: str
    ) -> list[list[Formula]]:
        """For each action, a formula for each target. Its neurons join `features`."""
        targets = examples.targets
        spreads = targets.std(axis=0)
        if examples.in_turn:
            spreads[:] = spreads[0]
        spreads = np.where(spreads > 1e-9 * np.abs(targets).max(axis=0), spreads, 1.0)
        scaled = replace(examples, targets=(targets / spreads).astype(np.float32))
        if examples.in_turn:
            scaled = replace(scaled, echo=echo_in(scaled))

        def progress(done: float) -> None:
            self.lesson.progress(task, self.done + self._share * done)

        fitted = evolve(scaled, neurons, self.lesson.seed, progress)
        self.done += self._share
        inputs = [signal.name for signal in self.signals]
        alive = np.asarray(fitted.hidden.any(axis=0))
        names = [self._new_name(f"{title}_{n + 1}") for n in range(alive.sum())]
        self.neurons += names
        for name, weights in zip(names, fitted.hidden.T[alive], strict=True):
            self.features[name] = call("tanh", _weighted_sum(weights, inputs, 1.0))
        read = np.array([*[True] * len(inputs), *alive, True])
        return [
            [
                _weighted_sum(weights[read] * spread, [*inputs, *names], spread)
                for weights, spread in zip(outputs, spreads, strict=True)
            ]
            for outputs in fitted.outputs
        ]

    def named(self, action: str, ending: str, formula: Formula) -> Formula:
        """The formula as a feature that is named after an action."""
        name = self._new_name(f"{'' if action[:1].isalpha() else 'action_'}{action}_{ending}")
        self.features[name] = formula
        return Name(name)

    def with_terms(self, brain: NetworkBrain, terms: Mapping[str, Formula]) -> NetworkBrain:
        """The brain with every feature so far, and with these terms added to its scores."""
        scores = {
            action: simplify(total([*operands(score, "+"), terms.get(action, Number(0.0))]))
            for action, score in brain.scores[brain.decision].items()
        }
        features = {**self.lesson.features, **self.features}
        return replace(brain, features=features, scores={brain.decision: scores})

    def _new_name(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def _weighted_sum(weights: Array, names: Sequence[str], spread: float) -> Formula:
    """The strongest term first and the constant last, to about a hundredth of `spread`."""
    places = 2 - int(np.floor(np.log10(spread)))
    short = [significant(round(float(weight), places), 8) for weight in weights]
    order = sorted(range(len(names)), key=lambda index: -abs(short[index]))
    return total([*(weighted(short[i], Name(names[i])) for i in order), Number(short[-1])])
