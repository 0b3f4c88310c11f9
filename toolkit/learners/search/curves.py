"""The transformation layer: the response curves that the search may put on an input."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ...formula.checking import is_condition
from ...formula.evaluation import evaluate
from ...formula.parser import parse
from ...formula.tree import Formula


@dataclass(frozen=True)
class Shape:
    """A formula in the input `x` and the parameters `a` and `b`.

    `opposite` is the shape that equals 1 minus this one. `effort` is the fit, in nats, that it
    must gain over the plainest shapes to be worth reading. Only `bounded` shapes gate others.
    """

    text: str
    opposite: str | None = None
    effort: float = 0.0
    bounded: bool = True

    @cached_property
    def formula(self) -> Formula:
        return parse(self.text)

    @property
    def is_placed(self) -> bool:
        """Whether it has a place on its input's axis that the search moves."""
        return self.text not in ("x", "not x", "x == a", "x != a", "(x - a)/b", "abs(x)/b")

    @property
    def is_test(self) -> bool:
        return self.text == "x" or is_condition(self.formula)

    def at(self, x: Any, a: Any, b: Any) -> Any:
        """The shape's values. The three arguments broadcast."""
        return evaluate(self.formula, {"x": x, "a": a, "b": b}, 0)


SHAPES = {
    "true": Shape("x", "false"),
    "false": Shape("not x", "true"),
    "is": Shape("x == a", "is_not"),
    "is_not": Shape("x != a", "is"),
    "below": Shape("x < a", "above"),
    "above": Shape("x > a", "below"),
    "inside": Shape("band(x, a, b)", "outside", 3.0),
    "outside": Shape("not band(x, a, b)", "inside", 3.0),
    "rise": Shape("rise(x, a, b)", "fall", 3.0),
    "fall": Shape("fall(x, a, b)", "rise", 3.0),
    "s_up": Shape("logistic(x, a, b)", "s_down", 4.5),
    "s_down": Shape("logistic(x, a, -b)", "s_up", 4.5),
    "decay": Shape("decay(x, a, b)", None, 4.5),
    "log": Shape("log_rise(x, a, b)", None, 4.5, bounded=False),
    "line": Shape("(x - a)/b", bounded=False),
    "size": Shape("abs(x)/b", None, 2.0, bounded=False),
}
# Their `b` is the input's spread, which is folded into the weight when they are written.
STRAIGHT = ("line", "size")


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
