"""Picking a size, by how brains that are fitted to part of the rows do on the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Reals
from ..lesson import TradeOff
from .breeding import Candidate
from .examples import Examples

# How many standard errors a bigger brain must lead by.
DOUBT = 1.0
# And by how many on the rows that it was fitted to.
PROOF = 3.0


class Result(NamedTuple):
    """A brain on some examples: its choices, and the rows of each that they get right."""

    choices: Ints
    hits: Floats


class Trial:
    """Brains of several sizes, tried on the same rows. Each example counts for its `stakes`
    times its action's `worth`."""

    def __init__(
        self, brains: Sequence[Candidate], examples: Examples, stakes: Reals, worth: Floats
    ) -> None:
        chosen = examples.loss.targets[:, 0]
        amounts = stakes * worth[chosen]
        self.rows = float(amounts.sum())
        self.luck = examples.luck * worth[chosen]
        self.results: dict[int, Result] = {}
        for each in brains:
            choices = (examples.scores(each.fit.weights) + np.log(worth)[:, None]).argmax(axis=0)
            self.results[each.size] = Result(choices, amounts * (choices == chosen))

    def up_to(self, size: int) -> Result:
        return self.results[max(each for each in self.results if each <= size)]


def choose(trials: Sequence[Trial], training: Trial, smallest: bool) -> tuple[TradeOff, ...]:
    """Among the sizes in `training`, the largest or the `smallest` that keeps up with the best."""
    trials, sizes = trials or [training], list(training.results)
    rows = sum(trial.rows for trial in trials)
    accuracy = {s: float(sum(t.up_to(s).hits.sum() for t in trials) / rows) for s in sizes}
    size = best = max(sizes, key=lambda each: accuracy[each])
    if smallest:
        size = next(each for each in sizes if _keeps_up(each, best, trials, DOUBT))
        # Trials search briefly, so the front may do the same job with fewer terms, or a far
        # better one with more.
        safe = max(each for each in sizes if _keeps_up(each, best, trials, 2 * DOUBT))
        size = min(
            each
            for each in sizes
            if _keeps_up(each, size, [training], DOUBT) and _keeps_up(each, safe, [training], PROOF)
        )
    else:
        size = max(each for each in sizes if _keeps_up(each, size, trials, 3 * DOUBT))
    if size == best:
        reason = "the most accurate"
    elif not smallest:
        reason = f"the largest allowed, and within chance of size {best}"
    elif size > best:
        reason = f"within chance of size {best} here, and clearly better on the whole log"
    elif _keeps_up(size, best, trials, DOUBT):
        reason = f"the smallest that is within chance of size {best}"
    else:
        reason = f"the full search did better than this estimate, and size {best} adds little"
    return tuple(TradeOff(s, accuracy[s], s == size, reason * (s == size)) for s in sizes)


def _keeps_up(size: int, rival_size: int, trials: Sequence[Trial], doubt: float) -> bool:
    behind = variance = 0.0
    for trial in trials:
        own, rival = trial.up_to(size), trial.up_to(rival_size)
        behind += rival.hits.sum() - own.hits.sum()
        # Only the rows that exactly one of the two gets right tell them apart.
        variance += ((own.hits + rival.hits) * trial.luck)[own.choices != rival.choices].sum()
    return bool(behind <= doubt * np.sqrt(variance))
