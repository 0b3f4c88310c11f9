"""The state in which an episode begins, which no log records."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...arrays import Bools, Ints
from ...brain.table.matching import distinct, tally
from ...brain.table.model import TableBrain
from ...brain.table.parts import START
from ...logs.log import Log


def settle_starts(
    brain: TableBrain,
    log: Log,
    seen: Mapping[str, Ints],
    columns: Mapping[str, Sequence[str]],
    stateless: Collection[str],
) -> dict[str, str]:
    """Find each table's start state, and write it into the first rows of `seen`."""
    actions, first = brain.logged(log), log.previous(next(iter(columns))) < 0
    kinds, starts = {name: len(each) for name, each in brain.decisions.items()}, {}
    for name, count in kinds.items():
        senses = [seen[each] for each in columns[name] if each not in actions]
        states = np.where(first, count, seen[name])
        starts[name] = 0 if name in stateless else _likeliest(states, senses, actions[name], count)
        seen[name][first] = starts[name]
    for name in (each for each in kinds if each not in stateless):
        context = [seen[each] for each in columns[name]]
        if not _explains_first_rows(context, actions[name], kinds[name], first):
            starts[name] = seen[name][first] = brain.codes[name][START]
    return {name: brain.tables[name].states[code] for name, code in starts.items()}


def _likeliest(states: Ints, senses: Sequence[Ints], actions: Ints, kinds: int) -> int:
    """The state whose transitions best explain the first rows, whose state is `kinds`.

    Of equally good ones, that from which the most states can be reached, and then that which
    episodes most often open with.
    """
    situations, which = distinct(senses, len(states))
    contexts, context_of = distinct([states, which], len(states))
    votes = tally(context_of, len(contexts), actions, kinds)
    is_first = contexts[:, 0] == kinds
    first_votes = np.zeros((len(situations), kinds))
    first_votes[contexts[is_first, 1]] = votes[is_first]
    (state, situation), votes = contexts[~is_first].T, votes[~is_first]
    # Lessons that a state's own majority agrees with count for it, and the others against it.
    agreed = first_votes[situation, votes.argmax(axis=1)]
    fit = np.bincount(state, 2 * agreed - first_votes.sum(axis=1)[situation], kinds)
    reach = np.eye(kinds, dtype=np.float32)
    reach[state, votes.argmax(axis=1)] = 1
    for _ in range(kinds.bit_length()):
        reach = np.minimum(reach @ reach, 1)
    return int(np.lexsort((-first_votes.sum(axis=0), -reach.sum(axis=1), -fit))[0])


def _explains_first_rows(columns: Sequence[Ints], actions: Ints, kinds: int, first: Bools) -> bool:
    """Whether first rows break the table no more often than the teacher's slips account for."""
    contexts, which = distinct(columns, len(actions))
    early = tally(which[first], len(contexts), actions[first], kinds)
    later = tally(which[~first], len(contexts), actions[~first], kinds)
    apart = early.max(axis=1) + later.max(axis=1)
    lost = int((apart - (early + later).max(axis=1)).sum())
    slips = 1 - later.max(axis=1).sum() / max(later.sum(), 1)
    # A slip costs a lesson only where it outvotes the other first rows, which takes a thin context.
    exposed = np.minimum(early.sum(axis=1), 2).sum() * slips
    return bool(lost <= exposed + 3 * math.sqrt(exposed))
