"""A score as a flat list of terms, each of which a designer can read alone."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..formula.evaluation import Values, evaluate
from ..formula.functions import TINY
from ..formula.printing import formula_text
from ..formula.tree import Call, Formula, Number, is_call, weighted

# Past this many factors a bracket is left whole, so that the list stays as short as the formula.
_MAX_FACTORS = 8


class Addend(NamedTuple):
    weight: float
    factors: tuple[Formula, ...]
    pinned: bool = False

    @property
    def formula(self) -> Formula:
        return weighted(float(f"{self.weight:.12g}"), *self.factors)

    def with_factors(self, factors: Iterable[Formula]) -> "Addend":
        """With these in place of its own. Numbers among them go into the weight."""
        return reduce(_times, factors, self._replace(factors=()))

    def on(self, values: Values, rows: int) -> Floats:
        return evaluate(weighted(self.weight, *self.factors), values, rows)


def terms(score: Formula) -> list[Addend]:
    """The terms that add up to the score: `a*(2 + 3*b)` has `2*a` and `3*a*b`."""
    return list(_expand(Addend(1.0, ()), score))


def term_values(score: Formula, state: Values) -> list[tuple[str, float]]:
    """Each term as text, with its part of the score in one state."""
    return [(formula_text(term.formula), float(term.on(state, 1)[0])) for term in terms(score)]


def by_influence(score: Formula, values: Values, rows: int) -> list[tuple[Addend, float]]:
    """Each term with how far it typically moves the score on these rows, most first."""
    with np.errstate(all="ignore"):
        spreads = [(term, float(term.on(values, rows).std())) for term in terms(score)]
    found = [
        (term, spread if term.factors and spread < np.inf else 0.0) for term, spread in spreads
    ]
    return sorted(found, key=lambda each: (not each[0].factors, -each[1]))


def _expand(outer: Addend, formula: Formula) -> Iterator[Addend]:
    if isinstance(formula, Call) and formula.function == "+":
        for part in formula.args:
            yield from _expand(outer, part)
        return
    term = _times(outer, formula)
    new = range(len(outer.factors), len(term.factors))
    sums = [index for index in new if _is_open_sum(term.factors[index])]
    if isinstance(formula, Call) and formula.function == "pin":
        yield from _expand(outer._replace(pinned=True), formula.args[0])
    elif len(sums) == 1 and len(term.factors) <= _MAX_FACTORS:
        others = term.factors[: sums[0]] + term.factors[sums[0] + 1 :]
        yield from _expand(term._replace(factors=others), term.factors[sums[0]])
    else:
        yield term


def _is_open_sum(formula: Formula) -> bool:
    """`(my_hp - opp_hp)` and `(hp - 50)` read as one amount, so only weighted sums are opened."""
    return (
        isinstance(formula, Call)
        and formula.function == "+"
        and any(_is_built(arg) for arg in formula.args)
    )


def _is_built(formula: Formula) -> bool:
    if is_call(formula, "neg") and isinstance(formula, Call):
        return _is_built(formula.args[0])
    return isinstance(formula, Call)


def _times(term: Addend, formula: Formula) -> Addend:
    match formula:
        case Number(value):
            return term._replace(weight=term.weight * value)
        case Call("neg", (inner,)):
            return _times(term._replace(weight=-term.weight), inner)
        case Call("pin", (inner,)):
            return _times(term._replace(pinned=True), inner)
        case Call("/", (top, Number(divisor))) if abs(divisor) >= TINY:
            return _times(term._replace(weight=term.weight / divisor), top)
        case Call("*", factors):
            for factor in factors:
                term = _times(term, factor)
            return term
    return term._replace(factors=(*term.factors, formula))
