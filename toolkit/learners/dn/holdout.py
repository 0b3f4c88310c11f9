"""Keeping the hold-out from taking a transition's only lessons."""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Ints
from ...brain.table.matching import distinct
from ...logs.log import Log
from .bands import Scale
from .senses import choose_senses

# With this many lessons left, those held out would hardly ever change the majority.
_ENOUGH = 15


def spare_rare_transitions(
    log: Log, actions: Sequence[str], inputs: Sequence[str], train: Ints, held: Ints
) -> tuple[Ints, Ints]:
    """Give training the held-out rows of each transition that it has seen only rarely.

    This is for logs of a machine, which are long enough to show every state with every
    combination of their discrete inputs. A held-out row's own action plays no part.
    """
    symbols = {}
    for column in map(log.column, inputs if len(held) else ()):
        if column.kind == "text":
            symbols[column.name] = column.values
        elif (scale := Scale(column.values)).may_be_ids:
            symbols[column.name] = scale.ranks
    combinations = math.prod(int(codes.max()) + 1 for codes in symbols.values())
    taught = {name: codes[train] for name, codes in symbols.items()}
    rare = np.zeros(len(held), dtype=bool)
    for name in actions if symbols else ():
        column, states = log.column(name), log.previous(name) + 1
        if combinations * len(column.labels) <= 2 * len(log):
            chosen = choose_senses(states[train], column.values[train], taught, {})
            contexts, which = distinct([states, *(symbols[each] for each in chosen)], len(log))
            rare |= np.bincount(which[train], minlength=len(contexts))[which[held]] < _ENOUGH
    # What is left of a mostly rare hold-out is no fair sample to score on.
    if 2 * rare.sum() > len(held):
        rare[:] = True
    return np.union1d(train, held[rare]), held[~rare]
