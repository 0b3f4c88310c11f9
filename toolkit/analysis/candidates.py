"""A brain's picks beside the player's, and the reasons for one of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..brain.model import Brain, Value
from ..brain.params.model import setting_words
from ..brain.picks.model import Pick
from ..brain.picks.scene import Scene
from ..formula.evaluation import evaluate, take
from ..formula.lists import bare_reads
from ..formula.printing import formula_text, number_text
from ..formula.tree import Name, operands
from ..logs.lists import ABSENT, NOBODY, gather
from ..logs.log import Log
from ..logs.wording import percent
from .terms import term_values


@dataclass(frozen=True)
class PickScore:
    """One pick's results, as shares of the decisions. `baseline` picks at random, or else always
    nobody if that does better."""

    accuracy: float
    baseline: float
    logged_nobody: float
    chosen_nobody: float

    @property
    def facts(self) -> list[tuple[str, str]]:
        """What helps to judge the accuracy, in words."""
        shares = {"Picking at random, or always nobody": self.baseline}
        if self.logged_nobody or self.chosen_nobody:
            shares["The player picks nobody"] = self.logged_nobody
            shares["The NPC picks nobody"] = self.chosen_nobody
        return [(label, percent(share)) for label, share in shares.items()]

    @staticmethod
    def of(log: Log, pick: Pick, slots: Ints) -> "PickScore":
        people = gather(log, pick.among)
        named = people.named_by(log.column(pick.name))
        rows = np.flatnonzero(named != ABSENT) if (named != ABSENT).any() else np.arange(len(log))
        logged = np.append(people.slots, [ABSENT, NOBODY])[named][rows]
        lengths = np.diff(people.firsts)[rows]
        nobody = float((logged == NOBODY).mean())
        luck = np.where(logged == NOBODY, lengths == 0, 1 / np.maximum(lengths, 1)).mean()
        matches, idle = slots[rows] == logged, slots[rows] == NOBODY
        return PickScore(
            float(matches.mean()), max(nobody, float(luck)), nobody, float(idle.mean())
        )


class Rating(NamedTuple):
    """`failed` has the parts of the pick's `when` that are false for this candidate."""

    slot: int
    fields: dict[str, Value]
    score: float
    failed: list[str]
    is_picked: bool
    terms: list[tuple[str, float]]

    @property
    def passes(self) -> bool:
        return not self.failed


def rater(brain: Brain, scene: Scene, pick: Pick) -> Callable[[int], list[Rating]]:
    """Gives every candidate on a row."""
    people, formulas = scene.lists[pick.among], list(pick.formulas.values())
    read = [x.name for x in bare_reads(formulas) if x.name in brain.crowd.fields]
    every = scene.for_each(pick.among, [*formulas, *map(Name, read)])
    tests = () if pick.when is None else operands(pick.when, "and")

    def rating(at: int, row: int) -> Rating:
        values = take(every, np.array([at]))
        return Rating(
            int(people.slots[at]),
            {name: brain.value_at(name, values, 0) for name in read},
            float(evaluate(pick.score, values, 1)[0]),
            [formula_text(each) for each in tests if not evaluate(each, values, 1)[0]],
            bool(scene.picked(pick)[row] == at),
            term_values(pick.score, values),
        )

    return lambda row: [rating(at, row) for at in range(*people.firsts[row : row + 2])]


def pick_lines(pick: Pick) -> list[tuple[str, str]]:
    """Its entries in the brain file, for a person to read."""
    lines = [(str(key[-1]), formula_text(each)) for key, each in pick.formulas.items()]
    return lines + [(word, setting_words(each)) for word, each in pick.settings.items()]


def tier_line(table: Mapping[str, float]) -> str:
    ranked = sorted(table, key=lambda value: -table[value])
    return ", ".join(f"{value or '(empty)'} {number_text(table[value])}" for value in ranked)
