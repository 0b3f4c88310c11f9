"""The state that a network imagines on the other side of an action."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from ...arrays import Bools, Floats
from ...formula.evaluation import Values, Words, evaluate, take
from ...formula.tree import Formula
from ..controls.model import best
from ..inputs import Input

# An input's new value. A text input has a formula for each value, and the highest wins.
Change = Formula | Mapping[str, Formula]
Changes = Mapping[str, Change]
# An action column, and one of its actions.
Move = tuple[str, str]


def changed_by_several(tables: Mapping[Move, Changes]) -> list[str]:
    """The inputs that actions of more than one column change. Those changes add up."""
    pairs = dict.fromkeys((name, column) for (column, _), each in tables.items() for name in each)
    return [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]


def formulas_in(changes: Changes) -> list[Formula]:
    return [
        formula
        for change in changes.values()
        for formula in (change.values() if isinstance(change, Mapping) else [change])
    ]


def changed(
    inputs: Mapping[str, Input],
    whole: Collection[str],
    tables: Mapping[Move, Changes],
    values: Values,
    taken: Mapping[Move, Bools],
) -> dict[str, Floats | Words]:
    """The inputs once each action has made its changes, on the rows where it is `taken`."""
    result = {name: _copy(each, values[name]) for name, each in inputs.items()}
    shared = changed_by_several(tables)
    for move, table in tables.items():
        rows = np.flatnonzero(taken[move])
        if not len(rows):
            continue
        theirs = take(values, rows)
        for name, change in table.items():
            column = result[name]
            if isinstance(change, Mapping):
                assert isinstance(column, Words)
                winners = best(np.array([evaluate(f, theirs, len(rows)) for f in change.values()]))
                column.codes[rows] = np.array([column.labels.index(v) for v in change])[winners]
                continue
            assert not isinstance(column, Words)
            guess = evaluate(change, theirs, len(rows))
            if name in shared:
                column[rows] += guess - np.asarray(theirs[name])
            else:
                column[rows] = settled(inputs[name], name in whole, guess)
    return result | {n: settled(inputs[n], n in whole, np.asarray(result[n])) for n in shared}


def settled(each: Input, whole: bool, guess: Floats) -> Floats:
    """A guess as a value that the input can have."""
    if each.kind == "bool":
        return (guess > 0.5).astype(float)
    guess = np.fmin(np.fmax(guess, each.min), each.max)
    return np.floor(guess + 0.5) if whole else guess


def _copy(each: Input, column: Floats | Words) -> Floats | Words:
    """Text is renumbered so that the input's own values come first, whatever the log held."""
    if not isinstance(column, Words):
        return column.copy()
    labels = dict.fromkeys((*each.values, *column.labels))
    places = {label: place for place, label in enumerate(labels)}
    return Words(np.array([places[label] for label in column.labels])[column.codes], tuple(labels))
