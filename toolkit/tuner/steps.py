"""How far each number in a formula can sensibly move.

A step is measured by what it does to its formula on states like those of play. So a weight on
pixels and one on radians move alike, and so do two terms that rise and fall together.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.made_up_states import MadeUpStates
from ..arrays import Floats
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..formula.evaluation import Words, evaluate
from ..formula.functions import PRIMITIVES
from ..formula.timers import as_names
from ..formula.tree import Call, Formula, Number, Span, call, reads, walk
from ..games.game import State
from ..logs.log import HUGE, Column
from .sums import kind_of

# Rows of a sample, and the share that is made up: an NPC that never acts sees next to nothing.
_ROWS, _MADE_UP = 1000, 0.3
# A step in an amount, a feature or a threshold, as a share of the spread of its values.
_INNER_STEP = 0.3
# These pass their first argument on, and their limits are the designer's to set.
_LIMITS = ("clamp", "dead_zone", "cut_off", "tanh", "abs")
_RIDGE = 0.1


class Slope(NamedTuple):
    """What a number does to the sum that it stands in, in steps, on each row."""

    number: Number
    sum: Span
    column: Floats


class Sample(dict[str, Floats | Words]):
    """Values for any name in a brain: as they were in play, and otherwise made up."""

    def __init__(self, brain: ScoreBrain, states: Sequence[State], rng: np.random.Generator):
        self._brain, self._made_up, self._states = brain, MadeUpStates(brain), states
        self._rows = rng.integers(max(len(states), 1), size=_ROWS)

    def __missing__(self, name: str) -> Floats | Words:
        if name in self._brain.features:
            return self.setdefault(name, self.of(self._brain.features[name]))
        drawn, each = self._made_up.draw(name, _ROWS), self._brain.inputs.get(name)
        if each and self._states and not isinstance(drawn, Words):
            given = [state.get(name) for state in self._states]
            cells = np.array([x if isinstance(x, int | float) else np.nan for x in given], float)
            seen = np.asarray(each.filled(Column(name, "number", cells)))[self._rows]
            is_seen = (np.abs(seen) < HUGE) & ~np.isnan(cells).all()
            has_range = each.kind == "bool" or each.max - each.min < HUGE or not np.ptp(seen)
            drawn = np.where(
                is_seen & (np.arange(_ROWS) >= has_range * _MADE_UP * _ROWS), seen, drawn
            )
        return self.setdefault(name, drawn)

    def of(self, formula: Formula) -> Floats:
        return evaluate(as_names(formula), self, _ROWS)

    def step(self, brain: ScoreBrain, key: Key) -> float:
        """How far one step moves a formula's value: about as far as states do."""
        kind = kind_of(brain, key)
        if kind == "scores":
            rivals = np.array([self.of(f) for k, f in brain.formulas.items() if k[:-1] == key[:-1]])
            return float((rivals - rivals.mean(axis=0)).std()) or 1.0
        if kind == "angle" and (circle := brain.analog[str(key[-1])].circle):
            return circle.size / 72
        share = 1 if kind in ("picks", "moves") else _INNER_STEP
        return share * _spread(self.of(brain.formulas[key])) or 1.0

    def slopes(self, node: Formula, column: Floats | float, within: Span) -> Iterator[Slope]:
        """Those of the numbers in a node, which itself has this slope `within` a sum."""
        if isinstance(node, Number):
            yield Slope(node, within, np.broadcast_to(column, _ROWS))
        if not isinstance(node, Call) or node.function in ("pin", "==", "!="):
            return
        for at, arg in enumerate(node.args):
            others = node.args[:at] + node.args[at + 1 :]
            if not any(isinstance(each, Number) for each in walk(arg)):
                continue
            if node.function in ("+", "neg"):
                yield from self.slopes(arg, column if others else -column, within)
            elif node.function == "*":
                yield from self.slopes(arg, column * self.of(call("*", *others)), within)
            elif node.function == "/":
                top = 1.0 if at == 0 else -self.of(node)
                yield from self.slopes(
                    arg, PRIMITIVES["/"](column * top, self.of(node.args[1])), within
                )
            elif node.function in _LIMITS:
                yield from self.slopes(arg, column, within) if at == 0 else ()
            elif step := self._inner_step(node, arg):
                yield from self.slopes(arg, 1 / step, arg.span)

    def _inner_step(self, node: Call, arg: Formula) -> float:
        """For an argument of a test or a curve. The 0 in max(x, 0) is part of the shape."""
        subject = arg if reads(arg) else next(filter(reads, node.args), arg)
        spread = _INNER_STEP * _spread(self.of(subject))
        if not isinstance(arg, Number):
            return spread
        is_shape = arg.value == 0 and node.function in ("min", "max")
        return 0.0 if is_shape else float(np.clip(abs(arg.value) / 2, spread / 6, spread))


def covariance(columns: Sequence[Floats]) -> Floats:
    """Of random changes to the numbers of one sum that, all together, move it by one step."""
    rows = np.array(columns)
    sizes = np.sqrt((rows**2).mean(axis=1))
    rows /= sizes[:, None]
    # The sum's own constant is free to make up for the other terms. Any further one is held.
    variances = rows.var(axis=1)
    variances[np.flatnonzero(variances < 1e-9)[:-1]] = 1
    gram = rows @ rows.T / _ROWS + np.diag(_RIDGE * variances + 1e-4)
    return np.asarray(np.linalg.inv(gram) / np.outer(sizes, sizes) / len(rows))


def _spread(values: Floats) -> float:
    return float(values.std() if np.ptp(values) else abs(values[0]))
