"""A brain's picks beside the player's, and the reasons for one of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..brain.model import Brain, Value
from ..brain.params import setting_words
from ..brain.picks import Pick
from ..formula.lists import bare_reads
from ..formula.printing import formula_text, number_text
from ..logs.lists import ABSENT, NOBODY, gather
from ..logs.log import Log
from .terms import terms


@dataclass(frozen=True)
class PickScore:
    """One pick's results, as shares of the decisions. `baseline` picks at random, or else always
    nobody if that does better."""

    accuracy: float
    baseline: float
    logged_nobody: float
    chosen_nobody: float

    @staticmethod
    def of(log: Log, pick: Pick, slots: Ints) -> "PickScore":
        people = gather(log, pick.among)
        named = people.named_by(log.column(pick.name))
        rows = np.flatnonzero(named != ABSENT) if (named != ABSENT).any() else np.arange(len(log))
        logged, lengths = (
            np.append(people.slots, [ABSENT, NOBODY])[named][rows],
            np.diff(people.firsts)[rows],
        )
        nobody = float((logged == NOBODY).mean())
        luck = np.where(logged == NOBODY, lengths == 0, 1 / np.maximum(lengths, 1)).mean()
        matches, idle = slots[rows] == logged, slots[rows] == NOBODY
        return PickScore(
            float(matches.mean()), max(nobody, float(luck)), nobody, float(idle.mean())
        )


class Rating(NamedTuple):
    slot: int
    fields: dict[str, Value]
    score: float
    passes: bool
    is_picked: bool
    terms: list[tuple[str, float]]


def ratings(brain: Brain, log: Log, row: int) -> dict[str, list[Rating]]:
    """For each pick, every candidate on one row."""
    scene, found = brain.scene(log), {}
    for name, pick in brain.crowd.picks.items():
        people, (scores, passes) = scene.lists[pick.among], scene.rated(pick)
        read = [x for x in bare_reads(pick.formulas.values()) if x.name in brain.crowd.fields]
        values = scene.for_each(pick.among, read)
        every = scene.for_each(pick.among, [pick.score])
        parts = [(formula_text(x.formula), x.on(every, len(people))) for x in terms(pick.score)]
        found[name] = [
            Rating(
                int(people.slots[at]),
                {each.name: brain.value_at(each.name, values, at) for each in read},
                float(scores[at]),
                bool(passes[at]),
                scene.picked(pick)[row] == at,
                [(text, float(part[at])) for text, part in parts],
            )
            for at in range(people.firsts[row], people.firsts[row + 1])
        ]
    return found


def pick_lines(pick: Pick) -> list[tuple[str, str]]:
    """Its entries in the brain file, for a person to read."""
    lines = [(str(key[-1]), formula_text(each)) for key, each in pick.formulas.items()]
    return lines + [(word, setting_words(each)) for word, each in pick.settings.items()]


def tier_line(table: Mapping[str, float]) -> str:
    ranked = sorted(table, key=lambda value: -table[value])
    return ", ".join(f"{value or '(empty)'} {number_text(table[value])}" for value in ranked)
