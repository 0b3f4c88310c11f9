"""The game's values as a network takes them: from -1 to 1, with 0 for "not there"."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats
from ...formula.evaluation import Words
from ...formula.rounding import roundest, significant
from ...formula.tree import Formula, Name, call, total, weighted
from ...logs.log import HUGE
from ..conditions import text_tests
from ..training import TrainingSet

# The commonest values of a text input get a signal each.
MOST_VALUES = 24


def signals_of(training: TrainingSet, new_name: Callable[[str], str]) -> dict[str, Formula]:
    """The network's inputs by name. One whose formula is more than its name defines a feature."""
    signals: dict[str, Formula] = {}
    for name in training.offered:
        column = training.values[name]
        if isinstance(column, Words):
            signals |= {new_name(title): each for title, each in _text(name, column)}
        elif (formula := _number(name, column)) is not None:
            signals[name if formula == Name(name) else new_name(f"{name}_level")] = formula
    return signals


def _text(name: str, column: Words) -> list[tuple[str, Formula]]:
    tests = {column.labels[at]: x for at, x in text_tests(name, column, MOST_VALUES).items()}
    named = [(f"{name}_{value or 'empty'}", tests[value]) for value in sorted(tests)]
    if len(named) == 2:
        (title, first), (_, second) = named
        return [(title, total([first, weighted(-1, second)]))]
    return named if len(named) > 2 else []


def _number(name: str, column: Floats) -> Formula | None:
    column = column[np.abs(column) <= HUGE]
    if not len(column) or column.min() == column.max():
        return None
    low, high = float(column.min()), float(column.max())
    # A few far-off readings must not squeeze all the others into a corner.
    first, last = np.quantile(column, [0.01, 0.99]).tolist()
    if last > first:
        low, high = max(low, first - (last - first)), min(high, last + (last - first))
    span = high - low
    if column.min() >= -1 and column.max() <= 1 and span >= 0.5:
        return Name(name)
    if low < -span / 4 and high > span / 4:
        reach = max(-low, high)
        return call("clamp", call("/", Name(name), roundest(reach, reach * 1.1)), -1, 1)
    return call(
        "rise", Name(name), roundest(low - span / 20, low), roundest(high, high + span / 20)
    )


def usual_full_reward(rewards: Floats) -> float:
    """The size of reward that counts as feedback of 1. Larger ones count as no more.

    It is the largest, unless that dwarfs the usual ones. Zero and a cost that most steps pay say
    nothing about what is usual.
    """
    sizes = np.abs(rewards[(rewards != 0) & (rewards != _on_most_rows(rewards))])
    usual = 4 * np.quantile(sizes, 0.9, method="lower") if len(sizes) else np.inf
    return significant(max(float(min(np.abs(rewards).max(), usual)), 1e-30), 3)


def _on_most_rows(rewards: Floats) -> float:
    middle = float(np.median(rewards))
    return middle if np.mean(rewards == middle) > 0.5 and np.abs(rewards).max() > abs(middle) else 0
