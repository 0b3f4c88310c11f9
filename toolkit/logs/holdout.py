"""Setting rows aside for testing.

Neighbouring frames are near copies, so rows are dealt out in stretches: whole episodes when there
are enough of them, else runs of rows.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, run_lengths
from ..errors import OptionError
from .log import Log
from .timing import is_sorted

_RUNS = 50
_DEALS = 12


def hold_out(log: Log, actions: Sequence[str], fraction: float, seed: int = 0) -> tuple[Ints, Ints]:
    """The rows to train on and the rows held out. An action on two rows or more is in both."""
    if not 0 <= fraction < 1:
        raise OptionError(f"--holdout must be at least 0 and less than 1, not {fraction}. Try 0.2.")
    if not fraction or len(log) < 2:
        return np.arange(len(log)), np.arange(0)
    shares, random = np.array([1 - fraction, fraction]), np.random.default_rng(abs(seed))
    codes = [log.column(name).as_choice().values for name in actions]
    rarity = np.full(len(log), len(log))
    for each in codes:
        np.minimum(rarity, np.bincount(each)[each], out=rarity)
    starts = np.flatnonzero(log.starts)
    parts, error = _deal(starts, rarity, shares, random)
    if codes and is_sorted(codes[0]):
        parts = _deal_sorted(run_lengths(np.diff(codes[0], prepend=-1) != 0), shares, random)
        starts = np.flatnonzero(np.diff(parts, prepend=-1) | np.diff(codes[0], prepend=-1))
    elif error > 0.5 or len(log) < 2 * len(starts):
        starts = _runs(len(log), codes, float(shares.min()))
        parts, _ = _deal(starts, rarity, shares, random)
    _spread_actions(parts, starts, codes, shares)
    if parts.min() == parts.max():
        parts[:-1], parts[-1] = 0, 1
    return np.flatnonzero(parts == 0), np.flatnonzero(parts == 1)


def _deal_sorted(blocks: Ints, shares: Floats, random: np.random.Generator) -> Ints:
    """The same stretches of every block go to one part, since they were played at about the same
    time. Otherwise training would see a moment's punches while testing saw only its steps."""
    count = int(max(_RUNS / 2.5, 2 / shares.min()))
    parts, _ = _deal(np.arange(count), np.ones(count, dtype=np.intp), shares, random)
    return np.concatenate([parts[np.arange(length) * count // length] for length in blocks])


def _runs(rows: int, codes: list[Ints], share: float) -> Ints:
    """Even runs, also cut at the ends of any long stretch of one action, as in a sorted file."""
    count = int(min(rows, max(_RUNS, 4 / share)))
    cuts = [np.arange(count) * rows // count]
    for each in codes[:1]:
        edges = np.flatnonzero(np.diff(each, prepend=-1, append=-1))
        long = np.diff(edges) > 2 * rows / count
        cuts += [edges[:-1][long], edges[1:][long]]
    starts = np.unique(np.concatenate(cuts))
    return starts[starts < rows]


def _deal(
    starts: Ints, rarity: Ints, shares: Floats, random: np.random.Generator
) -> tuple[Ints, float]:
    """Each row's part, and by how much the worst part misses its share.

    Stretches are lined up by their rarest action and dealt in turn, so each part gets its share
    of every action. Stretches differ in length, so the most even of a few deals is kept.
    """
    sizes = np.diff(starts, append=len(rarity))
    rarest = np.minimum.reduceat(rarity, starts)
    turns = np.arange(len(starts))
    best, least = turns, np.inf
    for _ in range(_DEALS):
        order = np.lexsort((random.random(len(starts)), rarest))
        wheel = (turns * shares[-1] + random.random()) % 1
        dealt = np.empty_like(turns)
        dealt[order] = wheel >= shares[0]
        got = np.bincount(dealt, sizes, len(shares)) / len(rarity)
        if (error := np.abs(got - shares).max() / shares.min()) < least:
            best, least = dealt, error
        if least < 0.05:
            break
    return np.repeat(best, sizes), float(least)


def _spread_actions(parts: Ints, starts: Ints, codes: list[Ints], shares: Floats) -> None:
    """Move play until no action that occurs twice is in one part only."""
    ends = np.append(starts[1:], len(parts))
    tallies = [np.zeros((each.max() + 1, len(shares)), dtype=np.intp) for each in codes]
    for each, tally in zip(codes, tallies, strict=True):
        np.add.at(tally, (each, parts), 1)

    def move(rows: Ints, to: Ints) -> None:
        for each, tally in zip(codes, tallies, strict=True):
            np.subtract.at(tally, (each[rows], parts[rows]), 1)
            np.add.at(tally, (each[rows], to), 1)
        parts[rows] = to

    def stranded() -> int:
        """The actions that occur twice, all in one part. One that training lacks counts double."""
        tally = np.concatenate(tallies)
        is_alone = (tally.sum(axis=1) > 1) & (np.count_nonzero(tally, axis=1) == 1)
        return int(is_alone.sum() + (tally[is_alone, 0] == 0).sum())

    for each, tally in zip(codes, tallies, strict=True):
        for code in np.flatnonzero((tally > 0).sum(axis=1) == 1):
            if np.count_nonzero(tally[code]) != 1:
                continue
            rows = np.flatnonzero(each == code)
            to = 0 if parts[rows[0]] else 1
            if len(rows) == 1:
                if to == 0:
                    move(rows, np.zeros_like(rows))
                continue
            homes = np.unique(np.searchsorted(starts, rows, side="right") - 1)
            homes = homes[np.argsort((ends - starts)[homes], kind="stable")]
            # Whole stretches first; failing that, the end of the action's own rows.
            has_room = len(homes) > 1 and tally[:, to].sum() < 1.5 * shares[to] * len(parts)
            choices = [np.arange(starts[i], ends[i]) for i in homes[:5] if has_room]
            share = min(max(1, round(len(rows) * shares[to])), len(rows) - 1)
            before = stranded()
            for choice in [*choices, rows[-share:], rows[:1]]:
                was = parts[choice]
                move(choice, np.full_like(choice, to))
                if stranded() < before and np.count_nonzero(tally[code]) > 1:
                    break
                move(choice, was)
