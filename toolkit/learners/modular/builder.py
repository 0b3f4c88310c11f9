"""What a brain's networks share: their inputs, their names, and the way they become formulas."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...brain.network.model import NetworkBrain
from ...brain.network.states import Move
from ...errors import NpcsmithError
from ...formula.evaluation import evaluate
from ...formula.rounding import significant
from ...formula.simplify import simplify
from ...formula.tree import Formula, Name, Number, call, operands, total, weighted
from ..columns.naming import free_name
from ..training import TrainingSet
from .encoding import signals_of
from .evolution import evolve
from .net import Array, TrainingRows
from .pruning import echo_in

MOST_SIGNALS = 200


class NetworkBuilder:
    """Fits a brain's `networks` one by one, and gathers the `features` that they define."""

    def __init__(self, training: TrainingSet, networks: int) -> None:
        self.training = training
        self.done, self._share = 0.0, 1 / networks
        self._taken = training.taken_names
        self.signals = signals_of(training, self._new_name)
        if len(self.signals) > MOST_SIGNALS:
            raise NpcsmithError(
                f"{training.log.source}: a network takes at most {MOST_SIGNALS} inputs, counting "
                f"each text value, and this log has {len(self.signals)}. "
                "Leave some columns out with --ignore."
            )
        # A column for each signal, and a last one of ones.
        self.inputs = np.ones((len(training.log), len(self.signals) + 1), dtype=np.float32)
        for at, formula in enumerate(self.signals.values()):
            self.inputs[:, at] = np.nan_to_num(
                evaluate(formula, training.values, len(training.log))
            )
        self.features = {name: each for name, each in self.signals.items() if each != Name(name)}
        self.neurons: list[str] = []
        columns = [training.log.column(name) for name in training.actions]
        self.moves = [(each.name, action) for each in columns for action in each.labels]
        self._sizes = tuple(len(each.labels) for each in columns)
        self._actions = np.column_stack([each.values for each in columns])

    def examples(self, targets: Floats, steps: Ints, later: int = 0) -> TrainingRows:
        """Make training rows from these steps' `targets` and actions, and the inputs `later`."""
        inputs, actions = self.inputs[steps + later], self._actions[steps]
        return TrainingRows(inputs, actions, self._sizes, targets, np.ones_like(targets))

    def fit(
        self, examples: TrainingRows, title: str, neurons: int, task: str
    ) -> dict[Move, list[Formula]]:
        """Fit a network, as a formula for each action and target. Its neurons join `features`."""
        targets = examples.targets
        spreads = targets.std(axis=0)
        if examples.in_turn:
            spreads[:] = spreads[0]
        spreads = np.where(spreads > 1e-9 * np.abs(targets).max(axis=0), spreads, 1.0)
        scaled = replace(examples, targets=(targets / spreads).astype(np.float32))
        if examples.in_turn:
            scaled = replace(scaled, echo=echo_in(scaled))

        def progress(done: float) -> None:
            self.training.progress(task, self.done + self._share * done)

        fitted = evolve(scaled, neurons, self.training.seed, progress)
        self.done += self._share
        inputs = list(self.signals)
        alive = np.asarray(fitted.hidden.any(axis=0))
        names = [self._new_name(f"{title}_{n + 1}") for n in range(alive.sum())]
        self.neurons += names
        for name, weights in zip(names, fitted.hidden.T[alive], strict=True):
            self.features[name] = call("tanh", _weighted_sum(weights, inputs, 1.0))
        read = np.array([*[True] * len(inputs), *alive, True])
        return {
            move: [
                _weighted_sum(weights[read] * spread, [*inputs, *names], spread)
                for weights, spread in zip(outputs, spreads, strict=True)
            ]
            for move, outputs in zip(self.moves, fitted.outputs, strict=True)
        }

    def named(self, move: Move, ending: str, formula: Formula) -> Formula:
        """The formula as a feature that is named after an action."""
        action = "_".join(move if len(self._sizes) > 1 else move[1:])
        name = self._new_name(f"{'' if action[:1].isalpha() else 'action_'}{action}_{ending}")
        self.features[name] = formula
        return Name(name)

    def with_terms(self, brain: NetworkBrain, terms: Mapping[Move, Formula]) -> NetworkBrain:
        """The brain with every feature so far, and with these terms added to its scores."""
        scores = {
            name: {
                action: simplify(total([*operands(f, "+"), terms.get((name, action), Number(0.0))]))
                for action, f in each.items()
            }
            for name, each in brain.scores.items()
        }
        return replace(brain, features={**self.training.features, **self.features}, scores=scores)

    def _new_name(self, name: str) -> str:
        name = free_name(name, self._taken)
        self._taken.add(name)
        return name


def _weighted_sum(weights: Array, names: Sequence[str], spread: float) -> Formula:
    """Write a sum to about a hundredth of `spread`: strongest term first, constant last."""
    places = 2 - int(np.floor(np.log10(spread)))
    short = [significant(round(float(weight), places), 8) for weight in weights]
    order = sorted(range(len(names)), key=lambda index: -abs(short[index]))
    return total([*(weighted(short[i], Name(names[i])) for i in order), Number(short[-1])])
