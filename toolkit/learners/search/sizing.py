"""Choosing among the best brains of each size, for an output whose top score is what counts."""

from collections.abc import Callable

import numpy as np

from ...fit.calibration import ALIKE_SHARE, AS_GOOD_ERRORS, BREVITY, LOOSE_BREVITY
from ...fit.player import PlayerLoss
from .breeder import Candidate
from .examples import FittedTerms
from .search import Search


def preferred(
    search: Search, is_sized: bool, streakiness: Callable[[FittedTerms], float] = lambda _: 1.0
) -> list[Candidate]:
    """The brains of the front, the best first. If the designer gave a size, that is the likeliest.

    Otherwise it is the smallest that decides as well as the best for its length. A game sees only
    the top score, so a term that only foretells slips is dead weight.
    """
    examples = search.examples
    brevity = 0.0 if is_sized else LOOSE_BREVITY if examples.is_loose else BREVITY
    ranked = sorted(search.front, key=lambda each: np.log(each.cost + 1) + brevity * each.size)
    if is_sized:
        return ranked
    best = ranked[0]
    loss, dispersion = (
        examples.loss.like(best.fit.loss),
        examples.dispersion * streakiness(best.fit),
    )
    assert isinstance(loss, PlayerLoss)
    own = loss.winners(examples.scores(best.fit.weights))

    def keeps_up(rival: Candidate) -> bool:
        other = loss.winners(examples.scores(rival.fit.weights))
        differ = loss.stakes * (own != other)
        if examples.is_loose:
            return bool(differ.sum() < ALIKE_SHARE * loss.stakes.sum())
        right, also_right = own == loss.chosen, other == loss.chosen
        # McNemar's test.
        variance = differ @ (right | also_right) * dispersion
        return bool(differ @ right - differ @ also_right <= AS_GOOD_ERRORS * np.sqrt(variance))

    return [next(each for each in search.front if each is best or keeps_up(each)), *ranked]
