"""Telling a lapse of the hand from a brief act that was meant, such as a single shot."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from ...arrays import Bools, Ints, latest
from ...fit.calibration import LONGEST_LAPSE
from ..player.hands import Runs


def without_lapses(
    shown: Ints, starts: Bools, kinds: int, taps: Collection[int] = ()
) -> tuple[Ints, Bools]:
    """The act that was meant on each row, and where that is sure. Act `kinds` is never meant.

    `taps` are known to be meant, when they break into the act that they most often do.
    """
    meant, sure = shown.copy(), np.ones(len(shown), dtype=bool)
    rows = np.bincount(shown, minlength=kinds + 1)

    def overrule(first: int, end: int, act: int) -> None:
        meant[first:end], sure[first:end] = act, False

    brief = _brief_runs(meant, starts)
    breaks = Counter((a, b) for _, _, a, b, c in brief if a == c and b < kinds)
    usual = _usual(breaks, rows, kinds)
    usual |= {max(((a, tap) for a in range(kinds)), key=breaks.__getitem__) for tap in taps}
    for first, end, before, act, after in brief:
        if before == after == meant[first - 1] and (before, act) not in usual:
            overrule(first, end, before)
    # Lapses seldom fall just between two acts, so a few alike are a habit.
    brief = _brief_runs(meant, starts)
    habits = Counter((a, b, c) for _, _, a, b, c in brief)
    for first, end, before, act, after in brief:
        if (before, act) not in usual and habits[before, act, after] < 3:
            overrule(first, end, after if before < 0 else meant[first - 1])
            sure[end : end + 1] = False
    unknown = (meant == kinds) | (meant < 0)
    meant[unknown] = 0
    known = latest(starts | ~unknown)
    return meant[known], sure & ~unknown


def _brief_runs(acts: Ints, starts: Bools) -> list[list[int]]:
    """List brief runs: first row, end, and the acts before, in and after each; -1 for none."""
    runs = Runs.of(acts, starts)
    table = [runs.firsts, runs.firsts + runs.lengths, runs.before, runs.actions, runs.after]
    is_brief = (runs.lengths <= LONGEST_LAPSE) & (runs.before + runs.after > -2)
    return list(np.column_stack(table)[is_brief].tolist())


def _usual(breaks: Counter[tuple[int, int]], rows: Ints, kinds: int) -> set[tuple[int, int]]:
    """The pairs in which one act breaks into another far more often than lapses do elsewhere."""
    pairs = [(a, b) for a in range(kinds) for b in range(kinds) if a != b]
    rates = np.array([breaks[pair] / rows[pair[0]] for pair in pairs])
    order = np.argsort(rates)
    usual = set()
    for at, pair in enumerate(pairs):
        others = order[order != at]
        weights = np.cumsum([rows[pairs[other][0]] for other in others])
        # Most pairs are lapses, so a low quantile of the others' rates is that of a lapse.
        expected = rows[pair[0]] * rates[others[np.searchsorted(weights, weights[-1] / 3)]]
        # Twice as many, with three standard errors to spare.
        if breaks[pair] > 2 * expected + 3 * expected**0.5 + 3:
            usual.add(pair)
    return usual
