"""Picking a size, by how searches on part of the rows do on the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..lesson import TradeOff
from .examples import Examples
from .fitting import scores_of
from .search import Candidate

# How many standard errors a bigger brain must lead by.
DOUBT = 1.0


class Result(NamedTuple):
    """A brain on some states: its choices, and the rows of each state that they get right."""

    choices: Ints
    hits: Floats


class Trial:
    """A front of brains, each tried on the same rows."""

    def __init__(self, front: Sequence[Candidate], examples: Examples) -> None:
        self.rows = float(examples.totals.sum(dtype=float))
        self.luck = examples.luck
        self._results = {each.size: _result(each, examples) for each in front}

    def up_to(self, size: int) -> Result:
        return self._results[max(each for each in self._results if each <= size)]


def choose(
    front: Sequence[Candidate], trials: Sequence[Trial], training: Trial, smallest: bool
) -> tuple[Candidate, tuple[TradeOff, ...]]:
    """The best of `front`; with `smallest`, the smallest that is as accurate within noise."""
    trials = trials or [training]
    sizes = [candidate.size for candidate in front]
    rows = sum(trial.rows for trial in trials)
    accuracy = {s: float(sum(t.up_to(s).hits.sum() for t in trials) / rows) for s in sizes}
    size = max(sizes, key=lambda each: accuracy[each])
    if smallest:
        # Trials search briefly, so the front may well do the same job with fewer terms.
        for judges in trials, [training]:
            size = next(each for each in sizes if _keeps_up(each, size, judges, DOUBT))
    else:
        size = max(each for each in sizes if _keeps_up(each, size, trials, 3 * DOUBT))
    steps = tuple(TradeOff(each, accuracy[each], each == size) for each in sizes)
    return front[sizes.index(size)], steps


def _result(candidate: Candidate, examples: Examples) -> Result:
    scores = scores_of(examples, candidate.fit.weights)
    choices = scores.argmax(axis=0)
    hits = examples.counts[choices, np.arange(len(examples))].astype(float)
    return Result(choices, hits)


def _keeps_up(size: int, rival_size: int, trials: Sequence[Trial], doubt: float) -> bool:
    behind = variance = 0.0
    for trial in trials:
        own, rival = trial.up_to(size), trial.up_to(rival_size)
        behind += rival.hits.sum() - own.hits.sum()
        # Only the rows that exactly one of the two gets right tell them apart.
        variance += (own.hits + rival.hits)[own.choices != rival.choices].sum() * trial.luck
    return bool(behind <= doubt * np.sqrt(variance))
