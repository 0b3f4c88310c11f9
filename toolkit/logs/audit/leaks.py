"""Leaks: columns that the game sets after the choice.

A column that foretells the action is either its cause or its effect. It is taken for an effect
only where other columns offer a cause, and the player's departures from that cause show in it too.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from ...arrays import Ints, commonest
from ..finding import Finding
from ..log import HUGE, Column, Log
from ..names import words as words_in
from ..timing import changes, run_starts
from ..wording import flag, listed, percent, shown
from .bookkeeping import is_named
from .suspects import Suspect, comes_next, find_suspects, sample
from .tree import TreeFit, explain

_SAMPLE = 8000
# Shares of an action that other columns explain: enough to doubt a column, to do without one that
# names each of several actions, and to do without any.
_TRACE, _SOME, _MOST = 0.015, 0.1, 0.5

_OUTCOMES = re.compile(
    r"rewards?|rew|returns|dones?|terminated|truncated|terminals?|terminations?|truncations?|"
    r"gameover"
)
_OUTCOME_FILLERS = re.compile(r"is|cum|cumulative|sum|step|next|env|flag")
_EFFECTS = re.compile(r"anim|animation|animator|clip|sprite|pose|pressed|button|btn|input")
_SPEEDS = re.compile(r"velocity|vel|speed|v[xyz]?")
_OTHERS = re.compile(r"opp|opponent|enemy|foe|rival|target|boss|other|their|ally|last|prev\w*")
_LATER = {"next", "new", "after"}


@dataclass(frozen=True)
class Leaks:
    """The columns to leave out, and those that stay although they are in doubt.

    `late` ones are part of the game's state, logged after the action: honest a row earlier.
    """

    sure: dict[str, Finding] = field(default_factory=dict)
    doubts: dict[str, Finding] = field(default_factory=dict)
    late: set[str] = field(default_factory=set)


def find_leaks(
    log: Log, actions: Sequence[str], inputs: Sequence[str], kept: Collection[str] = ()
) -> Leaks:
    """`kept` inputs are above suspicion."""
    leaks = Leaks()
    if not (len(log) and actions):
        return leaks
    chosen = {name: log.column(name).as_choice() for name in actions}
    trial = _Trial(log, *sample(len(log), _SAMPLE))
    for name in _outcomes(trial, [*chosen.values()], inputs):
        if name not in kept:
            what = f"{shown(name)} is an outcome of the action, so it is not an input."
            leaks.sure[name] = Finding("outcome", name, what, _restore(name))
    inputs = [name for name in inputs if name not in leaks.sure]
    suspects = find_suspects([*chosen.values()], [log.column(name) for name in inputs])
    suspects = [each for each in suspects if each.column not in kept]
    suspects.sort(key=lambda each: (not each.is_spiky, each.mistakes))
    # A rougher leak hides the slips from a finer one, so those in doubt are tried again after it.
    again = (each for each in suspects[::-1] if leaks.sure and each.column in leaks.doubts)
    for each in chain(suspects, again):
        if each.column in leaks.sure:
            continue
        # One leak must not pass for the cause of another.
        alike = {x.column for x in suspects if x.is_set and x.mistakes < 2 * each.mistakes + 5}
        others = [name for name in inputs if name not in {each.column, *alike, *leaks.sure}]
        is_late = any(x.kind == "leak" for x in leaks.sure.values())
        is_sure, is_doubted = _judge(trial, each, chosen[each.action], others, is_late)
        if is_sure:
            leaks.doubts.pop(each.column, None)
            leaks.sure[each.column] = _finding(each, len(chosen) > 1, is_sure)
            if not each.beside and trial.moves_by_itself(each.column, chosen[each.action]):
                leaks.late.add(each.column)
        elif is_doubted:
            leaks.doubts.setdefault(each.column, _finding(each, len(chosen) > 1, is_sure))
    return leaks


@dataclass(frozen=True)
class _Trial:
    """The rows on which explanations are tried."""

    log: Log
    rows: Ints
    halves: Ints

    def explain(self, names: Sequence[str], action: Column, code: int) -> TreeFit:
        columns = [self.log.column(name) for name in names]
        return explain(columns, self.rows, action.values[self.rows] == code, self.halves)

    def is_echo(self, found: TreeFit, action: Column, code: int) -> bool:
        """Whether it only trails the action, as the speed that is left from the last step does."""
        turns = changes(action.values == code, self.log.starts)[self.rows]
        begun, ended = (found.chances[turns & each] for each in (found.taken, ~found.taken))
        return bool(min(len(begun), len(ended)) >= 10 and begun.mean() < ended.mean() - 0.25)

    def moves_by_itself(self, name: str, action: Column) -> bool:
        """Whether a number goes on changing, and smoothly, while the action stays the same."""
        rows = self.rows[~run_starts(action.values, self.log.starts)[self.rows]]
        if (column := self.log.column(name)).kind != "number" or len(rows) < 50:
            return False
        now, before = (np.nan_to_num(column.values[x]).clip(-HUGE, HUGE) for x in (rows, rows - 1))
        codes = action.values[rows]
        spread = now - (np.bincount(codes, now) / np.bincount(codes).clip(1))[codes]
        return bool((now != before).mean() > 0.5 and (now - before).var() < spread.var() / 2)

    def is_kick(self, name: str, action: Column) -> bool:
        """Whether the player's own speed has one value, not 0, on the rows of a rarer action."""
        if (column := self.log.column(name)).kind != "number" or not _is_own(name, _SPEEDS):
            return False
        speeds, codes = column.values[self.rows], action.values[self.rows]
        rarer = (speeds[codes == code] for code in commonest(codes, 5)[1:])
        return any((each == np.median(each)).mean() > 0.95 and np.median(each) for each in rarer)

    def is_faultless_apart_from(self, names: Sequence[str], action: Column, code: int) -> bool:
        """Whether the player chooses among the other actions without a slip."""
        rest = action.values[self.rows] != code
        counts = np.bincount(action.values[self.rows][rest])
        if counts.sum() - counts.max(initial=0) < 50:
            return False
        apart = replace(self, rows=self.rows[rest], halves=self.halves[rest])
        found = apart.explain(names, action, int(counts.argmax()))
        sure = np.abs(found.chances - 0.5) > 0.45
        return bool(sure.mean() > 0.8 and (found.taken == (found.chances > 0.5))[sure].all())


def _judge(
    trial: _Trial, suspect: Suspect, action: Column, others: Sequence[str], is_late: bool
) -> tuple[bool, bool]:
    """Whether a suspect is surely a leak, and whether it may be one.

    `is_late` says that another column has shown that rows are written after the choice.
    """
    if suspect.is_next or trial.is_kick(suspect.column, action):
        return True, True
    is_named_so = _is_own(suspect.column, _EFFECTS, _doing(suspect.given_away))
    is_marked = is_named_so or suspect.is_spiky or (is_late and suspect.is_side_effect)
    is_doubted = is_named_so or suspect.beside is not None
    codes = [action.labels.index(label) for label in suspect.given_away]
    for code in sorted(codes, key=lambda code: -np.count_nonzero(action.values == code))[:4]:
        found = trial.explain(others, action, code)
        if found.share < _TRACE:
            continue
        if is_marked:
            return True, True
        if trial.is_echo(found, action, code):
            continue
        enough = _SOME if len(codes) == len(action.labels) > 2 else _MOST
        knows_slips = suspect.is_set and found.has_slips and found.share >= enough
        if knows_slips and not trial.is_faultless_apart_from(others, action, code):
            return True, True
        is_doubted |= suspect.is_set or found.has_slips
    return False, is_doubted


def _outcomes(trial: _Trial, actions: Sequence[Column], inputs: Sequence[str]) -> Iterator[str]:
    """The reward, the end of the game and the next state, as reinforcement learning logs them."""
    by_words = {words_in(name): trial.log.column(name) for name in inputs}
    named = [n for n in inputs if is_named(words_in(n), _OUTCOMES, _OUTCOME_FILLERS)]
    others = [name for name in inputs if name not in named]
    usual = [(each, int(commonest(each.values, 1)[0])) for each in actions[:4]]
    for name in named:
        # A quest's reward may be just what the player goes by.
        if not any(
            (share := trial.explain([name], *each).share) > _MOST / 2
            and trial.explain(others, *each).share < min(share / 2, _MOST)
            for each in usual
        ):
            yield name
    for words, later in by_words.items():
        now = by_words.get(tuple(word for word in words if word not in _LATER), later)
        if now is not later and now.kind == later.kind != "text":
            a, b = np.nan_to_num([later.values[:_SAMPLE], now.values[:_SAMPLE]]).clip(-HUGE, HUGE)
            # The next piece of a puzzle is on show, and owes nothing to the present one.
            if comes_next(a, b) and np.abs(a - b).mean() < 0.7 * np.abs(a - b[::-1]).mean():
                yield later.name


def _is_own(name: str, *kinds: re.Pattern[str]) -> bool:
    """Whether a column is named as one of these kinds, and not as another character's."""
    words = words_in(name)
    is_mine = not any(map(_OTHERS.fullmatch, words))
    return is_mine and any(kind.fullmatch(word) for kind in kinds for word in words)


def _doing(actions: Sequence[str]) -> re.Pattern[str]:
    """Matches `jumping` for the action `jump`."""
    stems = [word.removesuffix("e") for action in actions for word in words_in(action)]
    return re.compile("|".join(f"{stem}.?ing" for stem in stems))


def logged_late(name: str) -> Finding:
    what = f"{shown(name)} is logged after the action has changed it, so it is read a row earlier."
    return Finding("late", name, what, "Record the state before the action, if you can.")


def _restore(name: str) -> str:
    return f"If the player really sees it before choosing: {flag('--keep', name)}."


def _finding(suspect: Suspect, several: bool, is_sure: bool) -> Finding:
    name = suspect.column
    what = shown(suspect.action) if several else listed(suspect.given_away)
    how = f"beside {shown(suspect.beside)}" if suspect.beside else "alone"
    tells = f"{how}, it tells when the player chose {what} on {percent(suspect.accuracy)} of rows"
    if is_sure:
        message = f"{shown(name)} gives the action away, so it is not an input: {tells}."
        fix = f"The game seems to set it after the choice. {_restore(name)}"
        return Finding("leak", name, message, fix)
    return Finding(
        "leak",
        name,
        f"{shown(name)} may give the action away: {tells}.",
        "If the game sets it after the choice, the NPC will score well here and fail in the game: "
        f"use {flag('--ignore', name)}. {_restore(name)}",
    )
