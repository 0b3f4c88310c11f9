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
from ..modes.lowering import action_by_mode, scores_by_mode
from ..modes.model import only_action
from ..modes.output import Modal
from ..outputs import Choice, FormulaKey
from ..text.source import Problem
from .lowering import rated

Scores = Mapping[str, Formula]


@dataclass(frozen=True, eq=False)
class ScoredChoice(Choice, Modal[Scores]):
    """`scores` serve the modes that have none of their own.

    In each method, `values` holds inputs, memory and features on `rows` rows.
    """

    section = "scores"

    scores: Scores
    controls: Controls

    @property
    def deciders(self) -> set[str]:
        formulas = (*self.expanded.values(), *self.controls.when.values())
        names = {name for formula in formulas for name in direct_reads(formula)}
        return names | {self.mode} if self.own else names

    @property
    def needs(self) -> set[str]:
        """The names that `rate` and `leaders` look up in `values`."""
        return self.deciders

    @property
    def formulas(self) -> dict[FormulaKey, Formula]:
        sets = self.score_sets.items()
        return {(*self.key(mode), a): each for mode, scores in sets for a, each in scores.items()}

    @property
    def by_mode(self) -> dict[str | None, Scores]:
        """Each set of scores that is ever in force."""
        is_idle = self.own and len(self.own) == len(self.modes)
        found: dict[str | None, Scores] = {} if is_idle else {None: self.scores}
        found.update(self.own.items())
        return found

    @property
    def score_sets(self) -> dict[str | None, Scores]:
        """Its scores as the file groups them: by mode, or under None for those outside any."""
        sets: dict[str | None, Scores] = {None: self.scores} if self.scores else {}
        return sets | {name: each for name, each in self.own.items() if only_action(each) is None}

    @property
    def fixed_actions(self) -> dict[str, str]:
        """Each mode's only action, if no mode has scores to choose by."""
        found = {name: only_action(self.own.get(name, self.scores)) for name in self.modes}
        fixed = {name: action for name, action in found.items() if action is not None}
        return fixed if self.own and fixed == found else {}

    def deciding(self, mode: str | None, values: Values, rows: int) -> Bools:
        """Those, less the rows on which a `when` control overrules the scores."""
        counts = self.in_force(mode, values, rows)
        if not self.controls.when:
            return counts
        return np.asarray(counts & (self.leaders(values, rows) == best(self.rate(values, rows))))

    def scores_in(self, values: Values) -> Scores:
        """The scores that count in one state."""
        return next(x for mode, x in self.by_mode.items() if self.in_force(mode, values, 1)[0])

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
        return list(idle_controls(self.name, self.controls, bool(self.fixed_actions)))

    def lower(self, draft: Draft) -> None:
        if self.fixed_actions and self.controls == Controls():
            draft.choose(self.name, action_by_mode(draft, self.name, self.fixed_actions))
            return
        if self.own:
            scores = scores_by_mode(draft, self.name, self.own, self.scores)
        else:
            scores = draft.score(self.name, rated(draft, self.name, self.scores))
        limited = [a for a in self.actions if any(a not in each for each in self.by_mode.values())]
        draft.choose(self.name, chosen(draft, self.name, self.controls, scores, limited))

    def ratings(self, values: Values, rows: int) -> Floats:
        """A row of scores for each action, from the formulas alone; -inf if its mode lacks it."""
        found = np.full((len(self.actions), rows), -np.inf)
        for mode, scores in self.by_mode.items():
            counts = self.in_force(mode, values, rows)
            for action, formula in scores.items() if counts.any() else ():
                at = self.actions.index(action)
                np.copyto(found[at], evaluate(formula, values, rows), where=counts)
        return found

    def bonuses(self, values: Values, rows: int) -> dict[str, Floats]:
        """What else is added to each action's score, by name."""
        return {}

    def rate(self, values: Values, rows: int) -> Floats:
        return sum(self.bonuses(values, rows).values(), self.ratings(values, rows))

    def allowed(self, values: Values, rows: int) -> Bools:
        """For each action and row, whether its `when` control holds."""
        tests = (self.controls.when.get(action, Number(1.0)) for action in self.actions)
        return np.array([evaluate(test, values, rows) != 0 for test in tests])

    def ruled_out(self, values: Values, rows: int) -> Bools:
        """The actions that are not allowed, or that the row's mode lacks."""
        closed = ~self.allowed(values, rows)
        for mode, scores in self.by_mode.items():
            closed[[a not in scores for a in self.actions]] |= self.in_force(mode, values, rows)
        return closed

    def leaders(self, values: Values, rows: int) -> Ints:
        """The best action that is not ruled out. Controls that depend on the past play no part."""
        scores = self.rate(values, rows)
        if not self.controls.when:
            return best(scores)
        closed = self.ruled_out(values, rows)
        fallback = self.actions.index(self.controls.fallback or self.actions[0])
        return np.where(closed.all(axis=0), fallback, best(np.where(closed, -np.inf, scores)))

    def drawn(self, values: Values, random: Floats) -> Ints:
        """The same with chance, given a random number for each row."""
        rows, controls = len(random), self.controls
        meant, is_open = self.leaders(values, rows), ~self.ruled_out(values, rows)
        found = controls.by_chance(meant, self.rate(values, rows), is_open, random)
        for action, test in controls.urgent.items():
            breaks_in = (meant == self.actions.index(action)) & (evaluate(test, values, rows) != 0)
            found = np.where(breaks_in, meant, found)
        return found
