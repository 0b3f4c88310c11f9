"""How many lessons a rule must put right to be worth a row."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints

# Far below one lesson, so that a row is kept for a single lesson but not for a tie.
_FREE = 1e-4


class Price(NamedTuple):
    """The lessons that a rule must put right, if it was clearly taught and if it was not."""

    clear: float
    doubtful: float

    @property
    def is_for_a_machine(self) -> bool:
        return self.clear == self.doubtful

    def of(self, votes: Floats) -> float:
        if self.is_for_a_machine:
            return self.clear
        second, top = np.sort(np.append(votes, 0))[-2:]
        by_chance = 2.5 * math.sqrt(top + second)
        return self.clear if top >= 2.5 * (second + 1) else max(self.doubtful, by_chance)


def price_of_a_row(counts: Floats | Ints, rows: int) -> Price:
    """Work out what a rule must put right to be worth a row.

    `counts` has each context's lessons, and `rows` is about how many rows they will need.

    A teacher who slips evenly follows a machine, and every transition is worth its row. Where
    some contexts are much less consistent than others, the inputs do not tell the whole story.
    Most small majorities are then chance, and a row must do more.
    """
    totals, kinds = counts.sum(axis=1), counts.shape[1]
    wrong = totals - counts.max(axis=1)
    # The first lesson of a context always agrees with itself.
    slips = wrong.sum() / max((totals - 1).clip(0).sum(), 1)
    if slips < 1e-9:
        return Price(_FREE, _FREE)
    misfit, variance = (wrong - slips * totals) ** 2, abs(slips * (1 - slips)) * totals + 1e-9
    is_uneven = misfit.sum() > 3 * variance.sum() and np.mean(misfit / variance) > 1.3
    if is_uneven or slips > 0.9 * (1 - 1 / kinds):
        doubtful = max(3.0, math.sqrt(totals.sum()) / 8)
        return Price(2.0, doubtful)
    # The log odds against one particular exception, over those that each lesson gives for it.
    against = math.log((kinds - 1) * max(len(counts) / (rows + 1) - 1, 1))
    lessons = against / math.log((1 - slips) * (kinds - 1) / slips)
    return Price(*[math.floor(lessons) + _FREE] * 2)
