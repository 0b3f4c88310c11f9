"""A choice among directions, which one formula scores."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...arrays import Floats
from ...formula.evaluation import Values, evaluate
from ...formula.printing import formula_key
from ...formula.timers import LOOKED_UP
from ...formula.tree import Call, Formula, Name, Text, call, is_call, operands, reads, walk
from ...program.types import FLAG, NUMBER, Type
from ..controls.model import Controls
from ..lowering.draft import Draft
from ..outputs import FormulaKey
from ..scores.choice import ScoredChoice, Scores
from .expansion import ARITHMETIC, Expansion
from .lowering import lower_move
from .movement import Movement
from .surroundings import Surroundings


@dataclass(frozen=True, eq=False)
class Move(ScoredChoice):
    """`scores` holds the one score as each direction has it, and then any other actions' own."""

    movement: Movement
    expansion: Expansion

    @classmethod
    def of(cls, name: str, around: Surroundings, others: Scores, controls: Controls) -> Self:
        expansion = Expansion(name, around)
        scores = {**expansion.scores(around.movement.score), **others}
        return cls(name, tuple(scores), scores, controls, around.movement, expansion)

    @property
    def score_key(self) -> FormulaKey:
        return "moves", self.name, "score"

    @property
    def others(self) -> Scores:
        return {a: each for a, each in self.scores.items() if a not in self.movement.directions}

    @property
    def formulas(self) -> dict[FormulaKey, Formula]:
        others = ((("scores", self.name, action), each) for action, each in self.others.items())
        return dict([(self.score_key, self.movement.score), *others])

    @property
    def expanded(self) -> dict[FormulaKey, Formula]:
        best = call("max", *(self.scores[name] for name in self.movement.directions))
        return self.formulas | {self.score_key: best}

    @property
    def given(self) -> dict[str, Type]:
        kind = FLAG if len(self.movement.columns) == 4 else NUMBER
        return dict.fromkeys(self.movement.axes, kind) or super().given

    @property
    def flags(self) -> list[str]:
        around = self.expansion.surroundings
        flags = {Name(name) for name, each in around.inputs.items() if each.kind == "bool"}
        flags.add(Name("still"))
        own = (name for name in reads(self.movement.score) if name in around.scope)
        nearest = [formula_key(x) for x in walk(self.movement.score) if is_call(x, "nearest")]
        return nearest + [name for name in own if flags.issuperset(self.expansion.meanings(name))]

    def held(self, direction: str) -> dict[str, float | bool]:
        """What each of its several columns holds for a direction."""
        way = self.movement.directions[direction]
        found = {name: sign * way[axis] + 0.0 for name, (axis, sign) in self.movement.axes.items()}
        return {name: x > 0 if len(found) == 4 else x for name, x in found.items()}

    def terms(self, values: Values, rows: int) -> dict[Formula, Floats]:
        """Each term of the score as it is written, with a row of its values for each direction."""
        return {x: self.by_direction(x, values, rows) for x in operands(self.movement.score, "+")}

    def by_direction(self, part: Formula, values: Values, rows: int) -> Floats:
        return np.array([evaluate(x, values, rows) for x in self.expansion.scores(part).values()])

    def long_form(self, values: Values, rows: int) -> tuple[Formula, dict[str, Floats]]:
        """The score as a formula of columns that have an entry for each direction of each row."""
        around, columns = self.expansion.surroundings, {}
        own = [name for name in around.own if around.scope.get(name, ()) is None]

        def column(node: Formula) -> Name:
            columns[name := formula_key(node)] = self.by_direction(node, values, rows).T.ravel()
            return Name(name)

        def lifted(node: Formula, is_factor: bool) -> Formula:
            if not (isinstance(node, Call) and reads(node)):
                return column(node) if isinstance(node, Name) else node
            if node.function in LOOKED_UP or any(isinstance(x, Text) for x in node.args):
                return column(node)
            is_open = is_factor and node.function in ARITHMETIC
            found = replace(node, args=tuple(lifted(each, is_open) for each in node.args))
            names = [Name(x) for x in reads(node) if x in own and is_factor and not is_open]
            # A direction that lacks its own column gets 0 for the whole factor.
            return call("*", found, column(call("==", names[0], names[0]))) if names else found

        return lifted(self.expansion.summed(self.movement.score), True), columns

    def lower(self, draft: Draft) -> None:
        lower_move(draft, self.name, self.scores, self.controls, self.expansion)
