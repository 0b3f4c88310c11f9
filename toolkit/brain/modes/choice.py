"""A choice whose actions and scores depend on the NPC's mode."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...formula.evaluation import Values, evaluate
from ..controls.lowering import chosen
from ..controls.model import Controls
from ..lowering.draft import Draft
from ..outputs import FormulaKey
from ..scores.choice import ScoredChoice, Scores
from ..text.source import Problem
from .lowering import action_by_mode, scores_by_mode
from .model import mode_codes, only_action, rows_in_force


@dataclass(frozen=True, eq=False)
class ModalChoice(ScoredChoice):
    """`scores` serve the modes that have none of their `own`. `mode` is its name in `values`."""

    modes: tuple[str, ...]
    own: Mapping[str, Scores]
    mode: str

    @property
    def by_mode(self) -> dict[str, Scores]:
        return {name: self.own.get(name, self.scores) for name in self.modes}

    @property
    def score_sets(self) -> dict[str | None, Scores]:
        sets: dict[str | None, Scores] = {None: self.scores} if self.scores else {}
        return sets | {name: each for name, each in self.own.items() if only_action(each) is None}

    def in_force(self, mode: str | None, values: Values, rows: int) -> Bools:
        return rows_in_force(mode, self.modes, self.own, self._modes(values, rows))

    def scores_in(self, values: Values) -> Scores:
        return self.by_mode[self.modes[self._modes(values, 1)[0]]]

    @property
    def deciders(self) -> set[str]:
        return {*super().deciders, self.mode}

    def key(self, mode: str | None) -> FormulaKey:
        return super().key(mode) if mode is None else ("modes", mode, "scores", self.name)

    def ratings(self, values: Values, rows: int) -> Floats:
        found, modes = np.full((len(self.actions), rows), -np.inf), self._modes(values, rows)
        for code, scores in enumerate(self.by_mode.values()):
            for action, formula in scores.items() if (modes == code).any() else ():
                at = self.actions.index(action)
                found[at] = np.where(modes == code, evaluate(formula, values, rows), found[at])
        return found

    def ruled_out(self, values: Values, rows: int) -> Bools:
        absent = [[a not in scores for scores in self.by_mode.values()] for a in self.actions]
        return np.asarray(
            super().ruled_out(values, rows) | np.array(absent)[:, self._modes(values, rows)]
        )

    def cautions(self) -> list[Problem]:
        is_fixed = all(only_action(scores) is not None for scores in self.by_mode.values())
        advice = {
            "delay": "Write a `reaction` under [weakness].",
            "slips": "Move it under [weakness].",
        }
        return super().cautions() + [
            Problem(
                ("controls", self.name, word),
                f"`{word}` does nothing here: each mode has only one action. {advice[word]}",
            )
            for word in advice
            if is_fixed and getattr(self.controls, word)
        ]

    def lower(self, draft: Draft) -> None:
        actions = {name: only_action(scores) for name, scores in self.by_mode.items()}
        fixed = {name: action for name, action in actions.items() if action is not None}
        if fixed == actions and self.controls == Controls():
            draft.choose(self.name, action_by_mode(draft, self.name, fixed))
            return
        scores = scores_by_mode(draft, self.name, self.own, self.scores)
        limited = [a for a in self.actions if any(a not in each for each in self.by_mode.values())]
        draft.choose(self.name, chosen(draft, self.name, self.controls, scores, limited))

    def _modes(self, values: Values, rows: int) -> Ints:
        return mode_codes(self.modes, values.get(self.mode), rows)
