"""The Interpretable Compositional Network as published, evolved on the rank loss.

Chen, Richoux, Torres and Inoue, "Interpretable Utility-based Models Applied to the FightingICE
Platform", IEEE Conference on Games 2021.
"""

import random
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from deap import tools
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...brain.scores.model import ScoreBrain
from ...formula.evaluation import evaluate, take
from ...formula.rounding import significant
from ...formula.simplify import simplify
from ...formula.tree import Call, Formula, Number, rewrite, total, weighted
from ..seeding import seeded
from ..training import Learned, TrainingSet
from .units import Layer, transformation_layer

COMBINATIONS: dict[str, Any] = {"sum": np.add, "mean": np.add, "max": np.maximum, "min": np.minimum}
COEFFICIENTS = (0.25, 0.5, 1.0, 2.0, 5.0)

ISLANDS = 8
POPULATION = 8
GENERATIONS = 120
# The layer's outputs are held in memory, so a long log is sampled down to this many of them.
MAX_CELLS = 2_000_000
_TIE = np.float32(1e-5)


class ActionNetwork(NamedTuple):
    """One action's binary weights: the units that are on, one combination, one coefficient."""

    units: frozenset[int]
    combination: str
    coefficient: float


class Team(NamedTuple):
    """A network for each action. They evolve together, as only their order counts.

    `fitness` is the negated loss, as a plain number, which DEAP compares far faster than its own.
    """

    networks: tuple[ActionNetwork, ...]
    fitness: float


def learn(training: TrainingSet) -> Learned:
    layer = transformation_layer(training)
    count = min(len(training.log), max(2000, MAX_CELLS // max(1, len(layer.units))))
    rows = np.random.default_rng(training.seed).permutation(len(training.log))[:count]
    values = take(training.values, rows)
    outputs = np.array([evaluate(unit, values, count) for unit in layer.units], dtype=np.float32)
    scores = {}
    for index, decision in enumerate(training.actions):

        def progress(done: float, before: int = index) -> None:
            training.progress("Evolving networks", (before + done) / len(training.actions))

        column = training.log.column(decision)
        team = (ActionNetwork(frozenset(), "sum", 1.0),) * len(column.labels)
        if layer.units:
            with seeded(training.seed):
                loss = RankLoss(outputs, column.values[rows], len(column.labels))
                team = _evolve(loss, len(layer.units), len(column.labels), progress).networks
        scores[decision] = {
            action: _tidy(network_formula(network, layer), layer, training)
            for action, network in zip(column.labels, team, strict=True)
        }
    return Learned(ScoreBrain(**training.shared(), scores=scores))


class RankLoss:
    """The paper's loss.

    It counts, over all rows, the other actions that score at least as high as the logged one, and
    adds the share of units that are on.
    """

    def __init__(self, outputs: NDArray[np.float32], logged: Ints, actions: int) -> None:
        order = np.argsort(logged, kind="stable")
        self.outputs = list(np.ascontiguousarray(outputs[:, order]))
        self.means = outputs.mean(axis=1, dtype=float)
        edges = np.searchsorted(logged[order], np.arange(actions + 1))
        self.own_rows = [slice(start, end) for start, end in pairwise(edges.tolist())]
        self.scores = lru_cache(maxsize=(32 + actions) * POPULATION)(self._scores)
        self.of = lru_cache(maxsize=None)(self._of)

    def _scores(self, network: ActionNetwork) -> Any:
        if not network.units:
            return np.zeros_like(self.outputs[0])
        first, *rest = sorted(network.units)
        combine = COMBINATIONS[network.combination]
        result = self.outputs[first].copy()
        for unit in rest:
            combine(result, self.outputs[unit], out=result)
        result *= network.coefficient / (len(network.units) if network.combination == "mean" else 1)
        return result

    def _of(self, team: tuple[ActionNetwork, ...]) -> float:
        scores = [self.scores(network) for network in team]
        own = np.concatenate([each[rows] for each, rows in zip(scores, self.own_rows, strict=True)])
        # The allowance keeps rounding in 32-bit sums from settling what is really a tie.
        own -= _TIE
        outranked, active = -len(own), 0
        for network, each in zip(team, scores, strict=True):
            outranked += int(np.count_nonzero(each >= own))
            active += len(network.units)
        return float(outranked + active / (len(team) * len(self.outputs)))


def _evolve(loss: RankLoss, units: int, actions: int, progress: Callable[[float], None]) -> Team:
    def rated(networks: list[ActionNetwork]) -> Team:
        return Team(tuple(networks), -loss.of(tuple(networks)))

    def bred(population: list[Team], generations: int) -> list[Team]:
        for _ in range(generations):
            parents = [list(t.networks) for t in tools.selTournament(population, POPULATION, 2)]
            for mother, father in zip(parents[::2], parents[1::2], strict=True):
                if random.random() < 0.2:
                    tools.cxUniform(mother, father, 0.5)
            children = [rated(_mutated(networks, loss.means)) for networks in parents]
            distinct = {team.networks: team for team in population + children}
            population = tools.selBest(list(distinct.values()), POPULATION)
        return population

    def island(number: int) -> list[Team]:
        """Start a population in which one action has a min or a max: sums would outrun it."""
        kinds = [random.choice(("sum", "mean")) for _ in range(actions)]
        kinds[number // 2 % actions] = ("min", "max")[number % 2]
        teams = [rated([_random(units, kind) for kind in kinds]) for _ in range(4 * POPULATION)]
        return list(tools.selBest(teams, POPULATION))

    islands = [island(number) for number in range(ISLANDS)]
    # One population soon settles on a poor formula, so several race and the worse half drops out.
    while islands:
        progress(1 - len(islands) / ISLANDS)
        generations = GENERATIONS * min(actions, 3) // len(islands)
        islands = sorted((bred(each, generations) for each in islands), key=lambda p: p[0].fitness)
        champion, islands = islands[-1][0], islands[(len(islands) + 1) // 2 :]
    return champion


def _random(units: int, combination: str) -> ActionNetwork:
    count = min(units, 2 if combination in ("min", "max") else random.randint(2, 8))
    chosen = frozenset(random.sample(range(units), count))
    return ActionNetwork(chosen, combination, random.choice(COEFFICIENTS))


def _mutated(networks: list[ActionNetwork], means: Floats) -> list[ActionNetwork]:
    units, before = len(means), list(networks)
    while True:
        action, dice = random.randrange(len(networks)), random.random()
        active, combination, coefficient = networks[action]
        if dice < 0.02:
            combination = random.choice(list(COMBINATIONS))
        elif dice < 0.2:
            coefficient = random.choice(COEFFICIENTS)
        elif dice < 0.35 and active:
            # Nearby units of the same sign are other curves on the same input.
            old = random.choice(sorted(active))
            new = min(units - 1, max(0, old + random.choice((-6, -4, -2, 2, 4, 6))))
            active = (active - {old, new ^ 1}) | {new}
        else:
            unit = random.randrange(units)
            # A unit and its opposite cancel, so switching one on switches the other off.
            active = (active ^ {unit}) - {unit ^ 1}
        networks[action] = ActionNetwork(active, combination, coefficient)
        if random.random() < 0.45:
            break
    if {combination, before[action].combination} <= {"sum", "mean"} and random.random() < 0.6:
        networks[action] = _levelled(networks[action], before[action], means)
    return networks


def _levelled(new: ActionNetwork, old: ActionNetwork, means: Floats) -> ActionNetwork:
    """Flip one more unit, to bring the mean score back to about where it was.

    No unit is centred, so a change of slope alone would move every border between actions.
    """
    level = old.coefficient * sum(means[unit] for unit in old.units)
    level /= max(1, len(old.units)) if old.combination == "mean" else 1
    on = np.zeros(len(means), dtype=bool)
    on[list(new.units)] = True
    opposed = on[np.arange(len(means)) ^ 1]
    levels = new.coefficient * (means[on].sum() + np.where(on, -means, means * (1 + opposed)))
    if new.combination == "mean":
        levels /= np.maximum(1, len(new.units) + np.where(on, -1, 1 - opposed))
    unit = int(random.choice(np.argsort(np.abs(levels - level))[:3]))
    return new._replace(units=(new.units ^ {unit}) - {unit ^ 1})


def network_formula(network: ActionNetwork, layer: Layer) -> Formula:
    units = [layer.units[unit] for unit in sorted(network.units)]
    if network.combination in ("max", "min") and len(units) > 1:
        return weighted(network.coefficient, Call(network.combination, tuple(units)))
    divisor = max(1, len(units)) if network.combination == "mean" else 1
    return weighted(network.coefficient / divisor, total(units))


def _tidy(formula: Formula, layer: Layer, training: TrainingSet) -> Formula:
    def short(node: Formula) -> Formula:
        long = isinstance(node, Number) and significant(node.value, 12) != node.value
        return Number(significant(node.value, 5)) if isinstance(node, Number) and long else node

    return rewrite(simplify(formula, layer.ranges, training.conditions), short)
