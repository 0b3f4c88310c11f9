"""The transformation layer: the response curves that the search may put on an input."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...formula.checking import is_condition
from ...formula.evaluation import evaluate
from ...formula.parser import parse
from ...formula.rounding import roundest
from ...formula.tree import Formula
from .bins import Bins

# The values of `a` and of `b` for some curves of one shape. They broadcast.
Trials = tuple[Floats, Any]


@dataclass(frozen=True)
class Shape:
    """A formula in the input `x` and the parameters `a` and `b`.

    `opposite` is the shape that equals 1 minus this one. `penalty` is the fit, in nats, that it
    must gain over the plainest shapes to be worth reading. `trials` gives the curves that are
    tried on a number, and a shape without any is reached as an opposite, or serves flags and text.
    If it `is_placed`, the search then moves `a` along the input's axis, and scales `b`, which is
    a positive width but for bands and ramps.
    """

    text: str
    opposite: str | None = None
    penalty: float = 0.0
    trials: Callable[[Bins], Trials] | None = None
    is_placed: bool = True

    @cached_property
    def formula(self) -> Formula:
        return parse(self.text)

    @property
    def is_test(self) -> bool:
        return self.text == "x" or is_condition(self.formula)

    def at(self, x: Any, a: Any, b: Any) -> Any:
        """The shape's values. The three arguments broadcast."""
        return evaluate(self.formula, {"x": x, "a": a, "b": b}, 0)


def _cuts(bins: Bins) -> Trials:
    return (bins.cuts if len(bins.cuts) else bins.values[:1]), 0.0


def _bands(bins: Bins) -> Trials:
    first, second = np.nonzero(bins.allows_band(bins.cuts[:, None], bins.cuts))
    return bins.cuts[first], bins.cuts[second]


def _ramps(bins: Bins) -> Trials:
    knots = np.concatenate([[bins.values.min()], bins.cuts[1::2], [bins.values.max()]])
    start, finish = np.nonzero(knots - knots[:, None] > bins.narrowest)
    return knots[start], knots[finish]


def _middles(bins: Bins) -> Trials:
    """A few places, each with a wide and a narrow scale."""
    places = np.repeat(bins.cuts[2::3], 2)
    return places, np.resize(bins.values.std() / np.array([2, 6]), len(places))


def _from_the_least(parts: list[int], bins: Bins) -> Trials:
    return np.full(len(parts), bins.values.min()), np.ptp(bins.values) / np.array(parts)


def _straight(shape: str, bins: Bins) -> Trials:
    curves = [each for each in smooth_curves("", bins.values) if each.shape == shape]
    return np.array([each.a for each in curves]), bins.values.std()


# The first with trials must be the plain threshold, which is what terms are split by.
SHAPES = {
    "true": Shape("x", "false", is_placed=False),
    "false": Shape("not x", "true", is_placed=False),
    "is": Shape("x == a", "is_not", is_placed=False),
    "is_not": Shape("x != a", "is", is_placed=False),
    "below": Shape("x < a", "above", 0.0, _cuts),
    "above": Shape("x > a", "below"),
    "line": Shape("(x - a)/b", None, 0.0, partial(_straight, "line"), is_placed=False),
    "abs": Shape("abs(x)/b", None, 2.0, partial(_straight, "abs"), is_placed=False),
    "inside": Shape("band(x, a, b)", "outside", 3.0, _bands),
    "outside": Shape("not band(x, a, b)", "inside", 3.0),
    "rise": Shape("rise(x, a, b)", "fall", 3.0, _ramps),
    "fall": Shape("fall(x, a, b)", "rise", 3.0),
    "s_up": Shape("logistic(x, a, b)", "s_down", 4.5, _middles),
    "s_down": Shape("logistic(x, a, -b)", "s_up", 4.5),
    "decay": Shape("decay(x, a, b)", None, 4.5, partial(_from_the_least, [2, 5, 12, 30])),
    "log": Shape("log_rise(x, a, b)", None, 4.5, partial(_from_the_least, [4, 10, 24, 60])),
}
# Their `b` is the input's spread, which is folded into the weight when they are written.
STRAIGHT = ("line", "abs")


class Curve(NamedTuple):
    """A shape on one input or feature. For text, `a` is the value's code.

    With an `other`, the shape is put on the sum of the input and `mix` times that one.
    """

    name: str
    shape: str
    a: float = 0.0
    b: float = 0.0
    other: str = ""
    mix: float = 0.0

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.name, self.other) if self.other else (self.name,)

    @property
    def opposite(self) -> "Curve | None":
        shape = SHAPES[self.shape].opposite
        return None if shape is None else self._replace(shape=shape)


def smooth_curves(name: str, values: Floats) -> list[Curve]:
    """The curves that keep their slope however far play strays from the log."""
    mean, spread = float(values.mean()), float(values.std())
    # A line is written from zero, unless its input lives far from there.
    origin = roundest(mean - spread, mean + spread) if abs(mean) > 4 * spread else 0.0
    sides = np.maximum(values, 0).sum(), np.maximum(-values, 0).sum()
    shapes = [("line", origin), *[("abs", 0.0)] * int(min(sides) > 0.1 * max(sides))]
    return [Curve(name, shape, a, spread) for shape, a in shapes]
