"""The best place for a number that a test depends on, where no slope can show the way."""

from collections.abc import Callable

import numpy as np

from ..formula.rounding import cut_between, roundest
from ..formula.tree import reads
from .objective import Fit
from .parameters import parameter_name


def best_cut(fit: Fit, at: int, slack: float = 0.0) -> Fit:
    """Try a threshold between every two neighbouring values, and take a round one among the best.

    A loss within `slack` of the least is as good. The number as written is given twice that.
    """
    parameter = fit.parameters.tunable[at]
    assert parameter.subject is not None
    seen, groups = np.unique(fit.value(parameter.subject), return_inverse=True)
    margin = (seen[-1] - seen[0]) / 10 or 1.0
    edges = np.concatenate([[seen[0] - margin], seen, [seen[-1] + margin]])
    if fit.loss.is_separable:
        # Each row is on one side of the cut or the other, so two runs give the loss of every cut.
        under, over = (fit.neglogps_if(at, end) for end in (np.inf, -np.inf))
        losses = np.append(0.0, np.bincount(groups, under - over).cumsum())
    else:
        cuts = (edges[1:] / 2 + edges[:-1] / 2).tolist()
        start = int(np.searchsorted(seen, fit.numbers[at]))
        tried = pattern_search(lambda place: fit.moved({at: cuts[place]}).neglogp, start, len(cuts))
        places, costs = np.array(sorted(tried.items())).T
        losses = np.interp(range(len(cuts)), places, costs.clip(max=1e30))
    losses -= losses.min()

    def loss_at(value: float) -> float:
        return float(
            losses[np.searchsorted(seen, value, "right" if parameter.inclusive else "left")]
        )

    if fit.parameters.source and loss_at(parameter.written) <= 2 * slack + 1e-9:
        value = parameter.written
    elif not slack and loss_at(fit.numbers[at]) <= 1e-9:
        return fit
    else:
        worse, best = np.flatnonzero(losses > slack + 1e-9), losses.argmin()
        low = float(edges[worse[worse < best].max(initial=-1) + 1])
        high = float(edges[worse[worse > best].min(initial=len(losses))])
        if (seen == seen.round()).all() and low.is_integer() and high.is_integer():
            # Whole numbers are exact in a game's floats too, so a cut may stand on one.
            value = roundest(low, high - 1) if parameter.inclusive else roundest(low + 1, high)
        elif (value := cut_between(low, high)) in seen:
            value = cut_between(value, float(edges[edges > value][0]))
    return fit if value == fit.numbers[at] else fit.moved_if_valid({at: value})


def pattern_search(
    cost: Callable[[int], float], start: int, count: int, reach: float = 0.25
) -> dict[int, float]:
    """Go downhill from `start` among `count` places, by ever shorter strides. Returns each cost
    that was tried, in that order. The first stride is the share `reach` of the places."""
    costs: dict[int, float] = {}
    at, stride = min(start, count - 1), int(count * reach) or 1
    while stride:
        tries = np.clip(at + stride * np.array([0, -1, 1, -2, 2]), 0, count - 1).tolist()
        for place in (each for each in tries if each not in costs):
            costs[place] = cost(place)
        best = min(tries, key=costs.__getitem__)
        # Halved strides may fall short, so single steps go on for as long as they gain.
        at, stride = best, stride // 2 or int(best != at)
    return costs


def zoom(fit: Fit, at: int, reach: float) -> Fit:
    """Close in on the best value of a number inside a test, such as the 0.3 in hp < 0.3*max_hp."""
    # In abs(x - 450) > 350 neither number can improve alone, so the threshold follows each try.
    subjects = ((cut, k.subject) for cut, k in enumerate(fit.parameters.tunable) if k.role == "cut")
    cuts = [cut for cut, subject in subjects if subject and parameter_name(at) in reads(subject)]
    for _ in range(7):
        centre = fit.numbers[at]
        tries = [fit.moved({at: centre + reach * step}) for step in (-1, -0.4, 0.4, 1)]
        tries = [best_cut(each, cuts[0]) for each in tries] if cuts else tries
        fit = min(fit, *tries, key=lambda each: each.neglogp)
        reach *= 0.4
    return fit
