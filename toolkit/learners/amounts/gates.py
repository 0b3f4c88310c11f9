"""Conditions under which the player lets go of a control, as of the wheel while in the air.

They multiply the whole formula. Found a term at a time, each would have to cancel every other.
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Floats
from ...fit.calibration import GATE_RARITY, GATE_ROWS
from ...fit.gauge import wobble_of
from ...formula.tree import Formula
from ..conditions import denied, flag_tests
from ..training import TrainingSet

_MOST = 3
_TEXT_VALUES = 12


def in_use(
    training: TrainingSet, logged: Floats, rows: Bools, most: int = _MOST
) -> tuple[list[Formula], Bools]:
    """Up to `most` tests that all hold while the control is in use, and the `rows` that pass."""
    is_used = np.abs(logged) > min(2.5 * wobble_of(logged), np.ptp(logged) / 8)
    tests: list[Formula] = []

    def spared(holds: Bools) -> float:
        kept, dropped = is_used[rows & holds], is_used[rows & ~holds]
        expected = len(dropped) * kept.mean() if len(kept) >= GATE_ROWS else 0.0
        return float(expected) if dropped.sum() < GATE_RARITY * expected else 0.0

    while len(tests) < min(most, _MOST):
        best = max(_tests(training), key=lambda each: spared(each[1]), default=None)
        if best is None or spared(best[1]) < GATE_ROWS:
            break
        tests.append(best[0])
        rows = rows & best[1]
    return tests, rows


def _tests(training: TrainingSet) -> Iterator[tuple[Formula, Bools]]:
    for name in training.offered:
        for test, rows in flag_tests(training, name, _TEXT_VALUES):
            yield test, rows
            yield denied(test), ~rows
