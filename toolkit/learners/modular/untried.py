"""Where a log hardly tried an action, so that the network's rating there is a guess."""

import numpy as np
from numpy.typing import NDArray

from ...arrays import Bools, Floats
from ...brain.network.model import NetworkBrain
from ...fit.calibration import EXPECTED_TRIES, FEWEST_TRIES, MOST_TRIES
from ...formula.evaluation import Words
from ...formula.rounding import cut_between
from ...formula.tree import Formula, Name, Number, call, weighted
from ...logs.wording import listed
from ..conditions import all_of, any_of, denied, flag_tests
from ..training import TrainingSet
from .builder import NetworkBuilder
from .encoding import MOST_VALUES

# Rows as bits, 64 to a number.
Bits = NDArray[np.uint64]

_MOST_SITUATIONS, _MOST_TESTS, _CUTS = 4, 3, 20


def without_wild_guesses(
    brain: NetworkBrain, builder: NetworkBuilder, rewards: Floats
) -> tuple[NetworkBrain, list[str]]:
    """The brain with a penalty wherever an action is untried, and a note that says so."""
    log = builder.training.log
    situations = Situations(builder.training)
    # A try whose reward is not known shows nothing.
    taken, is_known = brain.rows_of(brain.logged(log)), ~np.isnan(rewards)
    guesses = {move: situations.untried(rows & is_known) for move, rows in taken.items()}
    untried = {move: condition for move, condition in guesses.items() if condition is not None}
    if not untried:
        return brain, []
    # Enough to put the best guess below the worst rating, with prospects (at most 5 times it).
    ratings = brain.ratings(brain.values(log), len(log)).values()
    penalty = float(np.ceil(5 * sum(map(np.ptp, ratings)))) + 1
    terms = {a: weighted(-penalty, builder.named(a, "untried", f)) for a, f in untried.items()}
    note = (
        f"In some situations the log hardly tried {listed(list(map(brain.title, untried)))}, "
        "so the NPC avoids that there. The features that end in _untried say where."
    )
    return builder.with_terms(brain, terms), [note]


class Situations:
    """Simple tests on the log's rows, and the situations that a few of them describe."""

    def __init__(self, training: TrainingSet) -> None:
        self._tests: list[Formula] = []
        passes = []
        for name in training.offered:
            for test, rows in _tests_on(name, training):
                self._tests += [test, denied(test)]
                passes += [_bits(rows), _bits(~rows)]
        self._passes = np.array(passes)

    def untried(self, tried: Bools) -> Formula | None:
        """The condition under which an action, taken on the `tried` rows, was hardly tried."""
        if tried.sum() < FEWEST_TRIES:
            return Number(1.0)
        found: list[Formula] = []
        rest, taken = _bits(np.ones(len(tried), dtype=bool)), _bits(tried)
        while self._tests and len(found) < _MOST_SITUATIONS:
            chosen = self._widest(rest, taken, float(tried.mean()))
            if not chosen:
                break
            found.append(all_of(self._tests[each] for each in chosen))
            rest &= ~np.bitwise_and.reduce(self._passes[chosen])
        return any_of(found) if found else None

    def _widest(self, rows: Bits, taken: Bits, share: float) -> list[int]:
        """Narrow the rows toward fewer tries, test by test, and keep the widest untried lot."""
        best, most = [], 0.0
        beam: list[list[int]] = [[]]
        for _ in range(_MOST_TESTS):
            leads = []
            for path in beam:
                inside = self._passes & np.bitwise_and.reduce([rows, *self._passes[path]])
                expected = np.bitwise_count(inside).sum(axis=1) * share
                tries = np.bitwise_count(inside & taken).sum(axis=1)
                untried = (expected >= EXPECTED_TRIES) & (
                    tries <= np.minimum(expected / 20, MOST_TRIES)
                )
                # Each try counts against a situation, so that its edge keeps off tried ground.
                width = np.where(untried, expected - 10 * tries, 0)
                if width.max() > 1.2 * most:
                    best, most = [*path, int(width.argmax())], float(width.max())
                shortfall = (expected - tries) / np.sqrt(expected + 1) * ~untried
                leads += [(shortfall[i], [*path, int(i)]) for i in np.argsort(-shortfall)[:6]]
            beam = [path for _, path in sorted(leads, reverse=True)[:6]]
        return best


def _bits(rows: Bools) -> Bits:
    return np.packbits(np.pad(rows, (0, -len(rows) % 64))).view(np.uint64)


def _tests_on(name: str, training: TrainingSet) -> list[tuple[Formula, Bools]]:
    """List the tests on one input, each with the rows that pass it."""
    column = training.values[name]
    if isinstance(column, Words) or name in training.conditions:
        return flag_tests(training, name, MOST_VALUES)
    distinct = np.unique(column[np.isfinite(column)])
    if len(distinct) < 2:
        return []
    marks = np.quantile(column[np.isfinite(column)], np.arange(1, _CUTS) / _CUTS, method="lower")
    places = np.searchsorted(distinct, marks) if len(distinct) > _CUTS else np.arange(len(distinct))
    places = np.unique(np.minimum(places, len(distinct) - 2))
    cuts = [cut_between(float(distinct[at]), float(distinct[at + 1])) for at in places]
    return [(call("<", Name(name), cut), column < cut) for cut in cuts]
