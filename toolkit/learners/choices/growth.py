"""Adding terms around formulas that must stay as they are."""

from collections.abc import Collection
from typing import NamedTuple

from ...arrays import Floats
from ...formula.tree import Formula, Number
from ..columns.readings import Readings
from ..icn import MAX_SIZE
from ..search.clock import Clock
from ..seeding import seeded
from ..training import TrainingSet
from .learner import learn_decision


class Growth(NamedTuple):
    """What to add to each action's formula, and the new features that it reads."""

    terms: dict[str, Formula]
    features: dict[str, Formula]


def grow(
    training: TrainingSet, decision: str, offsets: Floats, free: Collection[str], extra_size: int
) -> Growth:
    """Learn terms for the `free` actions, on top of `offsets`: the scores by action and row."""
    actions = [at for at, label in enumerate(training.log.column(decision).labels) if label in free]
    readings = Readings(training, extra_size)
    clock = Clock(None, training.progress)
    clock.start_turn(f"Growing {decision}", 0, 1)
    with seeded(training.seed):
        terms = learn_decision(
            readings, decision, clock, min(extra_size, MAX_SIZE), offsets=offsets, actions=actions
        ).formulas
    terms = {action: formula for action, formula in terms.items() if formula != Number(0.0)}
    return Growth(terms, readings.used_features(terms.values()))
