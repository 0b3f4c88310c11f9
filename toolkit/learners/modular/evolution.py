"""Choosing a network's inputs and its number of neurons with DEAP, and pruning the winner."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from deap import base, tools

from ...fit.calibration import INPUT_PRICE, L1_PENALTY, WIRE_PRICE
from ..seeding import seeded
from .net import Array, Nets, TrainingRows, train
from .pruning import fit_outputs

POPULATION = 6
GENERATIONS = 4
_STEPS = 200
_LAST_STEPS = 1000
_SEARCH_ROWS = 10_000


class Fitted(NamedTuple):
    """Trained weights: `hidden` by input and neuron, `outputs` by action, target and signal.

    The last input is the constant 1. The signals are the other inputs, the neurons, and 1.
    """

    hidden: Array
    outputs: Array


class Cost(base.Fitness):  # type: ignore[misc]
    weights = (-1.0,)


class Design:
    """Which inputs are read, and by how many neurons. A child starts from its parent's weights."""

    def __init__(self, reads: list[bool], neurons: int, hidden: Array, output: Array) -> None:
        self.reads, self.neurons, self.hidden, self.output = reads, neurons, hidden, output
        self.fitness = Cost()


def evolve(
    examples: TrainingRows, most_neurons: int, seed: int, progress: Callable[[float], None]
) -> Fitted:
    """The smallest network that explains the examples. Their last input is the constant 1."""
    rng = np.random.default_rng(seed)
    sample = _sample(examples, rng)
    width = examples.inputs.shape[1]
    outputs = sum(examples.sizes) * examples.targets.shape[1]

    def founder(neurons: int) -> Design:
        output = np.zeros((width + most_neurons, outputs), dtype=np.float32)
        return Design([True] * (width - 1), neurons, _fresh(sample, most_neurons, rng), output)

    with seeded(seed):
        children = [founder(round(n)) for n in np.linspace(0, most_neurons, POPULATION)]
        population: list[Design] = []
        for generation in range(GENERATIONS):
            _train(children, examples, _STEPS, rng)
            for child in children:
                child.fitness.values = (_prune(child, sample)[1],)
            population = tools.selBest(population + children, POPULATION)
            parents = tools.selTournament(population, POPULATION, 2)
            children = [_child(each, random.choice(population), sample, rng) for each in parents]
            progress((generation + 1) / (GENERATIONS + 1))
        # A design with more neurons learns more slowly, so the best of each size trains on.
        finalists = list({each.neurons: each for each in reversed(population)}.values())[-3:]
        if any(each.neurons for each in finalists):
            _train(finalists, examples, _LAST_STEPS, rng)
        winner = min(finalists, key=lambda each: _prune(each, sample)[1])
        _cut_wires(winner, sample, examples, rng)
        return _prune(winner, examples)[0]


def _sample(examples: TrainingRows, rng: np.random.Generator) -> TrainingRows:
    """Runs of rows, to judge designs quickly on a long log."""
    count, run = len(examples.inputs), 100
    if count <= _SEARCH_ROWS:
        return examples
    starts = np.sort(rng.choice(count // run, _SEARCH_ROWS // run, replace=False)) * run
    rows = (starts[:, None] + np.arange(run)).ravel()
    counts = examples.counts[rows]
    if examples.in_turn:
        counts = counts * ((rows % run)[:, None] + np.arange(counts.shape[1]) < run)
    picked = {name: getattr(examples, name)[rows] for name in ("inputs", "actions", "targets")}
    return replace(examples, **picked, counts=counts)


def _fresh(examples: TrainingRows, neurons: int, rng: np.random.Generator) -> Array:
    """Random neurons, each of which turns at a state from the log."""
    inputs = examples.inputs
    spread = np.maximum(inputs.std(axis=0), 0.25)[:, None] * np.sqrt(inputs.shape[1])
    hidden = rng.normal(size=(inputs.shape[1], neurons)) * 1.5 / spread
    hidden[-1] -= (inputs[rng.integers(len(inputs), size=neurons)] * hidden.T).sum(axis=1)
    return np.asarray(hidden, dtype=np.float32)


def _child(
    mother: Design, father: Design, sample: TrainingRows, rng: np.random.Generator
) -> Design:
    reads = list(mother.reads)
    if reads:
        tools.cxUniform(reads, list(father.reads), 0.2)
        tools.mutFlipBit(reads, 0.5 / len(reads))
    most = mother.hidden.shape[1]
    neurons = min(max(mother.neurons + random.choice((-1, 0, 1, 2)), 0), most)
    hidden = np.where(mother.hidden.any(axis=0), mother.hidden, _fresh(sample, most, rng))
    return Design(reads, neurons, hidden, mother.output)


def _train(
    designs: Sequence[Design],
    examples: TrainingRows,
    steps: int,
    rng: np.random.Generator,
    pruned: bool = False,
) -> None:
    reads = np.array([[*each.reads, True] for each in designs])
    alive = np.array([np.arange(each.hidden.shape[1]) < each.neurons for each in designs])
    hidden = np.array([each.hidden for each in designs])
    wires = reads[:, :, None] & alive[:, None, :] & ((hidden != 0) | (not pruned))
    taps = np.concatenate([reads, alive], axis=1)[:, :, None]
    nets = Nets(hidden * wires, np.array([each.output for each in designs]) * taps, wires, taps)
    train(nets, examples, steps, rng, 0.0 if pruned else L1_PENALTY)
    for each, trained, output in zip(designs, nets.hidden, nets.output, strict=True):
        each.hidden, each.output = trained, output


def _prune(design: Design, examples: TrainingRows, faint: float = 0.02) -> tuple[Fitted, float]:
    """The design without faint wires and idle outputs, and its cost."""
    inputs = examples.inputs
    hidden = design.hidden[:, : design.neurons].copy()
    weak = np.abs(hidden[:-1]) * inputs[:, :-1].std(axis=0)[:, None] < faint
    hidden[-1] += inputs[:, :-1].mean(axis=0) @ (hidden[:-1] * weak)
    hidden[:-1] *= ~weak
    read = np.array([*design.reads, *[True] * (design.neurons + 1)])
    signals = np.hstack([inputs[:, :-1], np.tanh(inputs @ hidden), inputs[:, -1:]])
    fit = fit_outputs(signals[:, read], examples)
    outputs = np.zeros((*fit.weights.shape[:2], len(read)))
    outputs[:, :, read] = fit.weights
    tapped = np.asarray(outputs.any(axis=(0, 1)))
    hidden *= tapped[len(design.reads) : -1]
    used = tapped[: len(design.reads)] | hidden[:-1].any(axis=1)
    size = WIRE_PRICE * np.count_nonzero(hidden) + INPUT_PRICE * used.sum()
    return Fitted(hidden, outputs), fit.cost + size + 0.1 * design.neurons


def _cut_wires(
    design: Design, sample: TrainingRows, examples: TrainingRows, rng: np.random.Generator
) -> None:
    """Cut as many of the faintest wires as pays, and let the others make up for them."""
    tries = [_prune(design, sample, faint) for faint in (0.02, 0.05, 0.1, 0.2, 0.3)]
    fitted, cost = min(tries, key=lambda each: each[1])
    kept = np.zeros_like(design.hidden)
    kept[:, : design.neurons] = fitted.hidden
    design.hidden = kept
    if kept.any():
        _train([design], examples, _LAST_STEPS // 2, rng, pruned=True)
        if _prune(design, sample)[1] > cost:
            design.hidden = kept
