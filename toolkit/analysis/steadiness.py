"""The margin and hold with which a brain changes action as often as the logged player."""

from bisect import bisect_left
from functools import cache

import numpy as np

from ..arrays import Bools, Floats, Ints, run_lengths
from ..brain.controls.model import best
from ..brain.model import Brain
from ..brain.scores.choice import ScoredChoice
from ..brain.text.toml import key_text
from ..formula.printing import number_text
from ..logs.labels import match_actions
from ..logs.log import Log
from ..logs.timing import changes, comes_back, in_clock_units, run_starts, stretches, usual_length
from .conduct import share_of_steps

_ROWS = 8_000
_MARGINS = [0.0, *(round(n * 10.0**e, 3) for e in range(-2, 3) for n in (1, 1.5, 2, 3, 4, 5, 7))]
# A hold should not outlast more than this share of the player's actions.
_BRIEFEST = 0.1
# A brain that changes action at most this many times as often as the player needs no help.
_NEAR = 1.1
# An NPC corrects at once, and so stays near its thresholds far longer than a person does.
_IN_PLAY = "If it flickers in play, give it a margin or a hold."


def suggest(brain: Brain, log: Log) -> str | None:
    """A note on each decision, or None if the brain has no scores or the log no order in time."""
    if not (choices := brain.outputs_of(ScoredChoice)):
        return None
    sample = log.take(stretches(len(log), _ROWS))
    values, notes = brain.values(sample), []
    steps = np.diff(brain.timeline(sample).now)[~sample.starts[1:]]
    step = usual_length(steps) if steps.any() else 1
    for name, choice in choices.items():
        logged = match_actions(sample.column(name), choice.actions)
        if _in_time_order(logged, sample.starts):
            scores = choice.rate(values, len(sample))
            notes.append(_note(name, scores, logged, sample.starts, step))
    restless = [note for is_restless, note in notes if is_restless]
    if notes and not restless and len(brain.decisions) > 1:
        return f"On the log, the NPC changes action no more often than the player. {_IN_PLAY}"
    return " ".join(restless or [note for _, note in notes]) or None


def switching(actions: Ints, starts: Bools) -> float:
    return share_of_steps(changes(actions, starts), starts)


def _in_time_order(logged: Ints, starts: Bools) -> bool:
    """In a sorted log no action comes back, and in a shuffled one no action lasts."""
    by_chance = 1 - np.sum((np.unique(logged, return_counts=True)[1] / len(logged)) ** 2)
    return comes_back(logged, starts) and bool(switching(logged, starts) < 0.85 * by_chance)


def _note(name: str, scores: Floats, logged: Ints, starts: Bools, step: float) -> tuple[bool, str]:
    """Whether the NPC changes this decision more often than the player, and what to say."""
    player, npc = switching(logged, starts), switching(best(scores), starts)
    shares = f"{player:.1%} of steps and the NPC on {npc:.1%}"
    found = f"On the log, the player changes `{name}` on {shares}"
    if not npc:
        return False, f"{found}."
    if npc <= _NEAR * player:
        return False, f"{found}. {_IN_PLAY}"
    lengths = run_lengths(run_starts(logged, starts))[:-1]
    longest_hold = int(np.quantile(lengths, _BRIEFEST, method="lower"))

    @cache
    def steadied(margin: float, hold: int) -> float:
        return switching(_choices(scores, starts, margin, hold), starts)

    hold = longest_hold
    while hold > 1 and steadied(0.0, hold) < player / _NEAR:
        hold = hold * 2 // 3
    at = bisect_left(_MARGINS, True, key=lambda margin: steadied(margin, hold) <= player)
    margin = min(_MARGINS[max(at - 1, 0) : at + 1], key=lambda m: abs(steadied(m, hold) - player))
    lines = [f"margin = {number_text(margin)}"] if margin else []
    lines += [f"hold = {number_text(in_clock_units(hold, step))}"] if hold > 1 else []
    if not lines or abs(steadied(margin, hold) - player) >= npc - player:
        return True, f"{found}, and no margin or hold brings them closer."
    return True, (
        f"{found}. For about {steadied(margin, hold):.1%}, add {' and '.join(lines)} "
        f"under [controls.{key_text(name)}]."
    )


def _choices(scores: Floats, starts: Bools, margin: float, hold: int) -> Ints:
    """The action on each row, under these controls."""
    found, current, held = [], 0, 0
    rows = zip(scores.T.tolist(), best(scores).tolist(), starts.tolist(), strict=True)
    for row, leader, is_first in rows:
        if is_first or (held >= hold and row[current] + margin < row[leader]):
            current, held = leader, 0
        held += 1
        found.append(current)
    return np.array(found)
