"""Columns that describe the recording, not the game: constants, counters, timestamps and ids.

A clock and a position along a track can hold the very same numbers, so names count too.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Bools
from ..finding import Finding, FindingKind
from ..limits import MAX_TEXT_VALUES
from ..log import Column, Log
from ..names import AXES, MOTION_WORDS, Phrase
from ..names import words as words_in
from ..wording import flag, shown

_CLOCKS = re.compile(
    r"frames?|ticks?|time|timestamp|stamp|datetime|date|ts|t|steps?|timestep|clock|elapsed|index|"
    r"idx|realtime|seq|sequence|sample|unnamed|seconds|secs?|millis|ms|frameno|framecount|gametime"
)
_EPISODES = re.compile(r"episode|ep|session|match|game|run|trial|recording|replay")
_FILLERS = re.compile(
    r"id|no|nr|num|number|count|counter|current|total|global|real|fixed|unix|utc|epoch|wall|sim|"
    r"server|since|start|startup|level|load|in|s|us|ns|\d+|cur|this|lap|race"
)
_IDS = {"id", "uid", "uuid", "guid"}
_PEOPLE = re.compile(
    r"(player|user|nick|participant|subject|tester|account|steam)(id|name)?|who|name"
)
_TOKEN = re.compile(r"(?=.*\d)[\da-f-]{8,}|", re.IGNORECASE)
# These may climb as evenly as a clock does, and still be what the player reacts to.
_CLIMBERS = {
    *AXES,
    *MOTION_WORDS,
    "pos",
    "position",
    "distance",
    "dist",
    "progress",
    "track",
    "score",
}
_MOMENT = re.compile(
    r"\d{1,4}[-/. ](\d\d?|[A-Z][a-z]{2,8})[-/. ]\d{2,4}([ T_].*)?|"
    r"\d\d?:\d\d(:\d\d)?([.,:]\d+)?( [AP]M)?"
)


def bookkeeping(log: Log, names: Sequence[str]) -> dict[str, Finding]:
    """The columns to leave out of the inputs, each with the reason."""
    within = ~log.starts[1:]
    findings = {}
    for name in names:
        column, words = log.columns[name], words_in(name)
        kind: FindingKind
        fix = f"To use it anyway: {flag('--keep', name)}."
        if _is_constant(column):
            kind, what = "constant", "never changes"
        elif _is_clock(column, words, within):
            kind, what = "counter", "looks like a frame counter or a timestamp"
            if _tells_the_time(column, within):
                fix = f"To count timers and the lag in its units: {flag('--clock', name)}. {fix}"
        elif _is_id(column, words):
            kind, what = "id", "looks like an id"
            if any(map(_EPISODES.fullmatch, words)):
                fix = f"If it marks the episodes: {flag('--episode', name)}. {fix}"
        else:
            continue
        if column.kind == "text" and len(column.labels) > MAX_TEXT_VALUES:
            fix = "If the player reacts to it, log it as a number, or as several in a column each."
        findings[name] = Finding(kind, name, f"{shown(name)} {what}, so it is not an input.", fix)
    return findings


def possible_clocks(log: Log, names: Sequence[str]) -> Iterator[Finding]:
    """Inputs that climb steadily and start again. A lap's clock does, but so does a fuse."""
    for name in names:
        values = log.columns[name].values
        if log.columns[name].kind != "number" or not _CLIMBERS.isdisjoint(words_in(name)):
            continue
        values = values[np.isfinite(values)]
        steps = np.diff(values)
        rises, restarts = steps[steps > 0], values[1:][steps < 0]
        if not len(restarts) or len(rises) < max(len(steps) / 10, 25 * len(restarts)):
            continue
        small, large = np.quantile(rises, [0.1, 0.9])
        if large < 4 * small and np.median(restarts) <= values.min() + np.ptp(values) / 20:
            yield Finding(
                "counter",
                name,
                f"{shown(name)} climbs steadily and starts again, as a lap's clock does.",
                "An NPC that reads it may act by the clock, not by what it sees. Unless the player "
                f"goes by it, use {flag('--ignore', name)}.",
            )


def is_named_like_an_episode(name: str) -> bool:
    return is_named(words_in(name), _EPISODES)


def is_named(words: Phrase, pattern: re.Pattern[str], *fillers: re.Pattern[str]) -> bool:
    """`game_time_ms` is a clock, but `time_since_hit` is part of the game."""
    allowed = pattern, _FILLERS, _EPISODES, *fillers
    return any(map(pattern.fullmatch, words)) and all(
        any(each.fullmatch(word) for each in allowed) for word in words
    )


def _is_constant(column: Column) -> bool:
    values = np.nan_to_num(column.values) if column.kind == "bool" else column.values
    return bool((values == values[0]).all() or np.isnan(values).all())


def _is_clock(column: Column, words: Phrase, within: Bools) -> bool:
    if column.kind == "text":
        labels = [label for label in column.labels[:50] if label]
        return all(map(_MOMENT.fullmatch, labels))
    if column.kind == "bool":
        return False
    with np.errstate(invalid="ignore"):
        steps = np.diff(column.values)
    steps = steps[np.isfinite(steps) & (within if within.mean() > 0.5 else True)]
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    if not rises:
        return False
    if is_named(words, _CLOCKS):
        is_item = column.name.rpartition(".")[2].isdecimal()  # `frame.3` is part of a state
        return bool(rises >= 3 * falls or (_is_mostly_unique(column) and not is_item))
    if rises >= 50 * falls and np.nanmin(column.values) > 1e9:
        return True  # Unix time
    step = np.median(steps)
    even = np.count_nonzero(np.abs(steps - step) < 0.02 * step) >= max(0.98 * len(steps), 20)
    # A timer of the game's own starts again every few rows.
    long = np.nanmax(column.values) >= np.nanmin(column.values) + step * min(len(steps) / 2, 100)
    return bool(even and long and _CLIMBERS.isdisjoint(words))


def _tells_the_time(column: Column, within: Bools) -> bool:
    """A count of rows would add nothing."""
    steps = np.diff(np.nan_to_num(column.values))[within]
    is_whole = column.kind == "number" and np.isfinite(column.values).all()
    return bool(is_whole and (steps >= 0).mean() > 0.98 and (steps[steps >= 0] != 1).any())


def _different(column: Column) -> int:
    ordered = np.sort(column.values)
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _is_mostly_unique(column: Column) -> bool:
    return _different(column) > max(20, len(column.values) / 2)


def _is_id(column: Column, words: Phrase) -> bool:
    """An id is new on most rows, or never comes back. A move's or a weapon's id does come back."""
    episode = is_named(words, _EPISODES)
    named = episode or not _IDS.isdisjoint(words[-1:]) or words[-1:] in (("playerid",), ("userid",))
    if column.kind != "text" and not (named and (column.values == column.values.round()).all()):
        return False
    different = _different(column)
    if (column.kind == "text" and all(map(_TOKEN.fullmatch, column.labels))) or (
        is_named(words, _PEOPLE) and (named or different > 2)
    ):
        return True
    runs = 1 + int(np.count_nonzero(column.values[1:] != column.values[:-1]))
    if episode and column.kind == "number":
        # Episodes may be numbered afresh in each file.
        before, after = column.values[:-1], column.values[1:]
        return bool(runs == different or np.count_nonzero(after == before + 1) > 0.7 * runs)
    if runs == different:
        return named or different > 20
    return _is_mostly_unique(column) or (
        different >= 6 and runs > 4 * different and _passes(column)
    )


def _passes(column: Column) -> bool:
    """Whether each value keeps to a short stretch of the log, as players who take turns do."""
    _, first, counts = np.unique(column.values, return_index=True, return_counts=True)
    after = np.unique(column.values[::-1], return_index=True)[1]
    rows = len(column.values)
    return bool(np.average(rows - after - first, weights=counts) < 0.4 * rows)
