"""A choice in which a formula scores each action, and the highest wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...formula.evaluation import Values, evaluate
from ...formula.timers import direct_reads
from ...formula.tree import Formula, Number
from ..controls.file import control_lines, idle_controls
from ..controls.lowering import chosen
from ..controls.model import Controls, best
from ..lowering.draft import Draft
from ..outputs import Choice, FormulaKey
from ..text.source import Problem
from .lowering import rated

Scores = Mapping[str, Formula]


@dataclass(frozen=True, eq=False)
class ScoredChoice(Choice):
    """In each method, `values` holds inputs, memory and features on `rows` rows."""

    scores: Scores
    controls: Controls

    @property
    def deciders(self) -> set[str]:
        formulas = (*self.expanded.values(), *self.controls.when.values())
        return {name for formula in formulas for name in direct_reads(formula)}

    @property
    def needs(self) -> set[str]:
        """The names that `rate` and `leaders` look up in `values`."""
        return self.deciders

    @property
    def formulas(self) -> dict[FormulaKey, Formula]:
        sets = self.score_sets.items()
        return {(*self.key(mode), a): each for mode, scores in sets for a, each in scores.items()}

    @property
    def score_sets(self) -> dict[str | None, Scores]:
        """Its scores as the file groups them: by mode, or under None for those outside any."""
        return {None: self.scores}

    def key(self, mode: str | None) -> FormulaKey:
        return "scores", self.name

    def in_force(self, mode: str | None, values: Values, rows: int) -> Bools:
        """The rows on which one of `score_sets` counts."""
        return np.ones(rows, dtype=bool)

    def deciding(self, mode: str | None, values: Values, rows: int) -> Bools:
        """Those, less the rows on which a `when` control overrules the scores."""
        counts = self.in_force(mode, values, rows)
        if not self.controls.when:
            return counts
        return np.asarray(counts & (self.leaders(values, rows) == best(self.rate(values, rows))))

    def scores_in(self, values: Values) -> Scores:
        """The scores that count in one state."""
        return self.scores

    @property
    def remembers(self) -> bool:
        return self.controls.is_sticky or bool(self.controls.cooldown)

    @property
    def guards(self) -> Sequence[Formula]:
        return self.controls.formulas

    @property
    def needs_random(self) -> bool:
        return self.controls.needs_random

    @property
    def control_lines(self) -> list[str]:
        return control_lines(self.controls, self.actions)

    def cautions(self) -> list[Problem]:
        return list(idle_controls(self.name, self.controls))

    def lower(self, draft: Draft) -> None:
        scores = draft.score(self.name, rated(draft, self.name, self.scores))
        draft.choose(self.name, chosen(draft, self.name, self.controls, scores))

    def ratings(self, values: Values, rows: int) -> Floats:
        """A row of scores for each action, from the formulas alone."""
        return np.array([evaluate(each, values, rows) for each in self.scores.values()])

    def bonuses(self, values: Values, rows: int) -> dict[str, Floats]:
        """What else is added to each action's score, by name."""
        return {}

    def rate(self, values: Values, rows: int) -> Floats:
        return sum(self.bonuses(values, rows).values(), self.ratings(values, rows))

    def ruled_out(self, values: Values, rows: int) -> Bools:
        """For each action and row, whether its `when` control is false."""
        tests = (self.controls.when.get(action, Number(1.0)) for action in self.actions)
        return np.array([evaluate(test, values, rows) == 0 for test in tests])

    def leaders(self, values: Values, rows: int) -> Ints:
        """The best action that is not ruled out. Controls that depend on the past play no part."""
        scores = self.rate(values, rows)
        if not self.controls.when:
            return best(scores)
        closed = self.ruled_out(values, rows)
        fallback = self.actions.index(self.controls.fallback or self.actions[0])
        return np.where(closed.all(axis=0), fallback, best(np.where(closed, -np.inf, scores)))
