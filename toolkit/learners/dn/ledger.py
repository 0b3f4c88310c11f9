"""Weighing a table's recorded lessons, and the designer's edits, against those of a new log."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...brain.table.matching import distinct
from .records import summed
from .row_cost import Price


class Ledger(NamedTuple):
    """Old and new lessons by context. A code past a column's last is an unrecorded value."""

    contexts: Ints
    old: Floats
    new: Floats

    def of(self, rows: Ints) -> "Ledger":
        return Ledger(self.contexts[rows], self.old[rows], self.new[rows])


class Standing(NamedTuple):
    """The `votes` to follow in each context, and the contexts in which a hand edit still stands."""

    votes: Floats
    edited: Bools
    is_undone: bool


def lined_up(known: Ints, old: Ints, fresh: Ints, new: Ints, sizes: Ints) -> Ledger:
    """Every context taught then or now.

    Old lessons that lack a column are shared out among the contexts that they may have been.
    """
    contexts, which = distinct(list(np.vstack([fresh, known]).T), len(fresh) + len(known))
    now = summed(which[: len(fresh)], len(contexts), new).astype(float)
    then = summed(which[len(fresh) :], len(contexts), old).astype(float)
    lacking = contexts >= sizes
    whole = np.flatnonzero(~lacking.any(axis=1))
    taught = (now + then)[whole].sum(axis=1)
    for lacked in np.unique(lacking[lacking.any(axis=1)], axis=0):
        vague = np.flatnonzero((lacking == lacked).all(axis=1))
        both = contexts[np.append(whole, vague)] * ~lacked
        kinds, kind = distinct(list(both.T), len(both))
        targets, sources = kind[: len(whole)], kind[len(whole) :]
        met, pool = np.bincount(targets, taught, len(kinds)), np.zeros((len(kinds), old.shape[1]))
        pool[sources] = then[vague]
        then[whole] += pool[targets] * (taught / met[targets])[:, None]
        then[vague[met[sources] > 0]] = 0
    return Ledger(contexts, then, now).of(np.flatnonzero((now + then).any(axis=1)))


def standing(lessons: Ledger, current: Ints, price: Price, is_a_row: bool) -> Standing:
    """The lessons of one row, or of the fallback, counted for the table as it stands.

    Where it goes against the old ones, the designer has edited it, and the edit takes over their
    weight. It stands or falls as a whole, since scraps of it would be nobody's rule.
    """
    _, old, new = lessons
    rows, top = np.arange(len(old)), old.argmax(axis=1)
    lead = old[rows, top] - old[rows, current]
    edited = lead > [price.of(each) for each in old]
    sums = old.sum(axis=0)
    if is_a_row and sums.max() - sums[current[0]] > price.of(sums):
        top = np.where(edited, top, sums.argmax())
        lead, edited = old[rows, top] - old[rows, current], np.ones_like(edited)
    against = new[rows, top] - new[rows, current]
    is_undone = bool(edited.any() and against[edited].sum() > lead[edited].sum())
    votes = old + new
    # Where nothing is taught now, the table's own action counts as taught, so nothing changes.
    kept = np.where(edited, not is_undone, ~new.any(axis=1))
    at, top, current = rows[kept], top[kept], current[kept]
    votes[at, top] = 0
    votes[at, current] = old[at].max(axis=1) + new[at, current]
    return Standing(votes, edited & (not is_undone), is_undone)


def worth_keeping(lessons: Ledger, current: Ints, edited: Bools) -> Floats:
    """The new lessons, less those that would wear down the lead that an edit has taken over."""
    _, old, new = lessons
    rows, kept = np.arange(len(old)), new.copy()
    lead = old.max(axis=1) - old[rows, current]
    wearing = edited & (new[rows, current] < 2 * lead)
    kept[rows[wearing], current[wearing]] = 0
    return kept
