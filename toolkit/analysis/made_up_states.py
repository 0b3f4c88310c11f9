"""Made-up states, for questions about a brain that no log is at hand to answer."""

import numpy as np

from ..arrays import Floats
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..formula.bounds import bounds
from ..formula.evaluation import Words
from ..formula.lists import OF_DIRECTIONS
from ..formula.printing import formula_key
from ..formula.tree import Number, Param, is_call, reads, walk
from ..logs.log import HUGE


def known_ranges(brain: Brain) -> dict[str, tuple[float, float]]:
    """Limits for each number that hold while the inputs stay in their stated ranges."""
    ranges = dict.fromkeys(brain.conditions, (0.0, 1.0))
    for name, each in {**brain.crowd.inputs, **brain.inputs}.items():
        if each.kind == "number":
            gap = [] if each.missing is None else [each.missing]
            ranges[name] = min([each.min, *gap]), max([each.max, *gap])
    for name, (_, field) in brain.crowd.of_picked.items():
        if field and field.missing is None:
            ranges[name] = min(ranges.get(name, (0, 0))[0], 0), max(ranges.get(name, (0, 0))[1], 0)
    for name, formula in brain.definitions.items():
        ranges[name] = bounds(formula, ranges)
    for move in brain.outputs_of(Move).values():
        for node in (x for x in walk(move.movement.score) if is_call(x, *OF_DIRECTIONS)):
            ranges[formula_key(node)] = -1.0 * is_call(node, "toward", "away"), 1.0
        for name in (x for x in reads(move.movement.score) if x not in ranges):
            ends = [bounds(x, ranges) for x in move.expansion.meanings(name)]
            ranges[name] = min(low for low, _ in ends), max(high for _, high in ends)
    return ranges


class MadeUpStates:
    """Where each name's values lie: its stated range, or else around the brain's own numbers."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.rng = np.random.default_rng(0)
        formulas = [*brain.formulas.values(), *brain.guards]
        nodes = [node for formula in formulas for node in walk(formula)]
        numbers = [node.value for node in nodes if isinstance(node, Number | Param)]
        self.marks: Floats = np.unique([0.0, *numbers, *(-number for number in numbers)])
        self.ranges = known_ranges(brain)
        # A sum of directions has no limit, but is seldom longer than one of them.
        self.ranges |= {n: (-1.0, 1.0) for n, each in brain.hidden.items() if is_call(each, "sum")}
        self.free = [name for name in (*brain.inputs, *brain.memory) if name in brain.used]
        self.free += [*brain.from_lists, *brain.timers, *([brain.mode_name] if brain.modes else [])]

    def range(self, name: str) -> tuple[float, float]:
        low, high = self.ranges.get(name, (-HUGE, HUGE))
        reach = 2 * max(1.0, float(self.marks[-1]))
        low = low if low > -HUGE else min(high, 0.0) - reach
        return low, high if high < HUGE else max(low, 0.0) + reach

    def draw(self, name: str, rows: int, awkward: bool = False) -> Floats | Words:
        """Even values. `awkward` ones also land on ends, whole numbers and the brain's numbers."""
        if labels := self.brain.labels(name):
            return Words(self.rng.integers(0, len(labels), rows), labels)
        if name in self.brain.conditions:
            return self.rng.integers(0, 2, rows).astype(float)
        low, high = self.range(name)
        even = self.rng.uniform(low, high, rows)
        if not awkward:
            return even
        marks = self.rng.choice(
            [low, high, *self.marks[self.marks.clip(low, high) == self.marks]], rows
        )
        near = marks + self.rng.normal(size=rows) * (high - low) / 1000
        kinds = self.rng.integers(0, 5, rows)
        values: Floats = np.choose(kinds, [even, even, even.round(), marks, near]).clip(low, high)
        return values

    def states(self, rows: int, awkward: bool = False) -> dict[str, Floats | Words]:
        drawn = {name: self.draw(name, rows, awkward) for name in self.free}
        return self.brain.with_features(drawn, rows)
