"""Lines that level off, as when a player aims for a tilt but never for more than so much.

What levels off may be a sum of two inputs. A ramp's ends and its mix are found by giving the
ramp's sloping part weights of its own, and reading a better ramp off them (Gauss-Newton).
"""

from collections.abc import Sequence

import numpy as np

from .curves import Curve
from .examples import Examples, FittedTerms
from .terms import Term, Weights, recurved


def levelled(
    examples: Examples, weights: Weights, line: Term, end: float, stretch: float
) -> tuple[Weights, Term]:
    """A ramp in place of a line, from `end` to as far on the other side of the middle."""
    name, _, origin, spread, *_ = line.path[-1]
    values = examples.values[name]
    middle = 0.0 if values.min() < 0 < values.max() else float(np.median(values))
    reach = stretch * max(abs(end - middle), spread / 2)
    ramp = Curve(name, "rise", middle - reach, middle + reach)
    changed, slope = recurved(weights, line, ramp), weights[line] / spread
    changed[line.parent.then(ramp)] = 2 * reach * slope
    changed[line.parent] = changed.get(line.parent, 0.0) + slope * (ramp.a - origin)
    return changed, line.parent.then(ramp)


def resloped(
    examples: Examples, fitted: FittedTerms, term: Term, lines: Sequence[Curve]
) -> tuple[Weights, Term]:
    """A better ramp for `term`. Its second input, if any, is one of `lines`."""
    ramp = term.path[-1]
    part = term.parent.then(ramp._replace(shape="inside"))
    extra = [part, *(part.then(line) for line in lines)]
    weights = examples.fit(fitted.weights | dict.fromkeys(extra, 0.0), fitted.loss).weights
    height, gradient = weights[term], weights[term] / (ramp.b - ramp.a)
    slopes = {line.name: weights[part.then(line)] / line.b for line in lines}
    level = weights[part] - gradient * ramp.a - sum(slopes[line.name] * line.a for line in lines)
    slope = gradient + slopes.pop(ramp.name)
    if slope * height <= 0:
        return fitted.weights, term
    other = next(iter(slopes), "")
    mix = (gradient * ramp.mix + slopes.get(other, 0.0)) / slope
    better = Curve(ramp.name, "rise", -level / slope, (height - level) / slope, other, mix)
    kept = {each: weights[each] for each in fitted.weights}
    return recurved(kept, term, better), term.parent.then(better)
