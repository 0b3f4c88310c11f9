"""Networks with one hidden layer, several of which train side by side."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BATCH = 128


@dataclass
class Nets:
    """Each array's first axis picks a network. The last input is always 1.

    Outputs read the neurons, and the inputs directly, so a network may have no neuron at all.
    `wires` and `taps` are 1 where `hidden` and `output` may have a weight.
    """

    hidden: Array  # input x neuron
    output: Array  # (input, then neuron) x output
    wires: Array
    taps: Array

    def layer(self, inputs: Array) -> Array:
        """What the outputs read: the inputs and the neurons, for each network and row."""
        neurons = np.tanh(inputs @ self.hidden)
        spread = np.broadcast_to(inputs, (len(neurons), *inputs.shape))
        return np.concatenate([spread, neurons], axis=2)

    def gradients(self, inputs: Array, targets: Array, counts: Array) -> tuple[Array, Array]:
        """The slopes of half the mean over rows of each squared error times its `counts`."""
        layer = self.layer(inputs)
        errors = (layer @ self.output - targets) * (counts / len(inputs))
        width = inputs.shape[1]
        blame = errors @ self.output[:, width:].mT * (1 - layer[:, :, width:] ** 2)
        return inputs.T @ blame * self.wires, layer.mT @ errors * self.taps


@dataclass(frozen=True)
class TrainingRows:
    """A row for each step. Only the outputs of the action taken are known, as far as `counts`.

    With `in_turn`, target k is the feedback k steps later, and the next row is the next step.
    `echo` rows hold as much evidence as one that is independent of its neighbours.
    """

    inputs: Array
    actions: Array
    action_count: int
    targets: Array
    counts: Array
    in_turn: bool = False
    echo: int = 1


def train(
    nets: Nets, examples: TrainingRows, steps: int, rng: np.random.Generator, thrift: float = 0.0
) -> None:
    """Adam, slowing to a halt. `thrift` draws weights that do little toward zero."""
    weights = nets.hidden, nets.output
    drifts = [np.zeros_like(each) for each in weights]
    spreads = [np.zeros_like(each) for each in weights]
    shape, slots = (BATCH, examples.action_count, examples.targets.shape[1]), np.arange(BATCH)
    for step in range(1, steps + 1):
        rows = rng.integers(len(examples.inputs), size=BATCH)
        targets, counts = np.zeros((2, *shape), dtype=nets.output.dtype)
        targets[slots, examples.actions[rows]] = examples.targets[rows]
        counts[slots, examples.actions[rows]] = examples.counts[rows]
        slopes = nets.gradients(
            examples.inputs[rows], targets.reshape(BATCH, -1), counts.reshape(BATCH, -1)
        )
        rate = 0.06 * min(1, 2 * (1 - (step - 1) / steps)) * (1 - 0.99**step) ** 0.5
        for weight, slope, drift, spread in zip(weights, slopes, drifts, spreads, strict=True):
            if thrift:
                slope += thrift * np.sign(weight)
            drift += 0.1 * (slope - drift)
            spread += 0.01 * (slope * slope - spread)
            weight -= rate / (1 - 0.9**step) * drift / (np.sqrt(spread) + 1e-6)
