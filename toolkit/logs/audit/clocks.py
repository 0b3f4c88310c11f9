"""The column that tells the game's time: a running clock, or the length of each frame."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, commonest
from ..finding import Finding
from ..log import Column, Log
from ..names import words as words_in
from ..timing import elapsed, run_starts, runs_back, usual_length, usual_step
from ..wording import flag, shown
from .bookkeeping import is_named

_TIMES = re.compile(
    r"time|timestamp|stamp|ts|t|clock|elapsed|seconds|secs?|millis|m?sec|ms|(real|game|sim)time"
)
_DELTAS = re.compile(r"dt|deltatime|timedelta|frametime|frametimes|deltat")
_SPANS = re.compile(r"delta|frame|step|timestep|tick")
_QUALIFIERS = re.compile(r"recorded|unscaled|smooth|physics|process|world|duration|length")
_RATES = re.compile(r"fps|framerate")
_OF_THE_GAME = {"game", "gametime", "sim", "simtime", "level", "fixed", "physics", "world"}
_OF_THE_WALL = {"wall", "real", "realtime", "unix", "utc", "epoch", "timestamp", "unscaled"}
_UNITS = {"ms": 1e-3, "msec": 1e-3, "millis": 1e-3, "us": 1e-6, "ns": 1e-9}
# Rows a second. Past these, a clock was read by a game that ran faster than anybody plays.
_FASTEST, _FASTEST_BY_THE_WALL = 500, 250
# The median log ratio of like frames. A person's turns give 0.5 or more.
_IRREGULAR = 0.4


class GameClock(NamedTuple):
    """`step` is the usual time from one row to the next."""

    name: str
    is_delta: bool
    step: float


def frame_measures(log: Log, names: Sequence[str]) -> dict[str, Finding]:
    """The columns that tell how fast the computer ran, which no player goes by."""
    return {
        name: Finding(
            "counter",
            name,
            f"{shown(name)} measures the frame rate, so it is not an input.",
            f"To use it anyway: {flag('--keep', name)}.",
        )
        for name in names
        if is_delta(log.columns[name]) or _RATES.fullmatch("".join(words_in(name)))
    }


def is_delta(column: Column) -> bool:
    """Whether it holds the time since the row before. A bare `delta` may be a distance."""
    words = words_in(column.name)
    if column.kind != "number" or not (
        is_named(words, _SPANS, _TIMES, _QUALIFIERS)
        or is_named(words, _DELTAS, _TIMES, _SPANS, _QUALIFIERS)
        or words == ("elapsed",)
    ):
        return False
    # A game's first frame often has no sensible length.
    spans = column.values[(column.values >= 0) & (column.values < np.inf)]
    if len(spans) < 0.95 * len(column.values):
        return False
    steps = np.diff(spans)
    if not spans.any() or np.count_nonzero(steps > 0) > 3 * np.count_nonzero(steps < 0) + 10:
        return False
    if any(map(_DELTAS.fullmatch, words)) or (
        "delta" in words and any(map(_TIMES.fullmatch, words))
    ):
        return True
    # Frames keep to one length for long, and then jitter about it. A distance drifts.
    spans = np.log(spans[spans > 0])
    near, far = (np.median(np.abs(spans - np.roll(spans, apart))) for apart in (1, 25))
    is_timelike = any(map(_TIMES.fullmatch, words)) or np.median(spans) < np.log(0.2)
    return bool(is_timelike and far < 0.3 and far <= 2 * near)


def named_clock(log: Log, name: str) -> GameClock:
    """The one that the designer gave."""
    if is_delta(column := log.column(name)):
        return GameClock(name, True, usual_length(_finite(column).clip(0)))
    return GameClock(name, False, usual_step(log, name))


def find_clock(
    log: Log, names: Sequence[str], actions: Sequence[str]
) -> tuple[GameClock | None, dict[str, Finding]]:
    """The likeliest of these columns to hold the game's own time, or else why each does not."""
    refusals = {}
    for column, by_frame in sorted(_candidates(log, names), key=lambda each: _rank(*each)):
        name, within = column.name, ~log.starts
        now = elapsed(_finite(column), log.starts, by_frame)
        steps = np.diff(now, prepend=0.0)[within]
        if not steps.any() or (steps == 1).all():
            continue
        clock = GameClock(name, by_frame, usual_length(steps))
        if not (fault := _fault(log, clock, now, steps, actions)):
            return clock, {}
        fix = f"If it is the game's own time: {flag('--clock', name)}."
        if not np.isfinite(column.values).all():
            fix = "Log the game's time on every row."
        refusals[name] = Finding(
            "counter",
            name,
            f"{shown(name)} {fault}, so timers count rows, and it is not an input.",
            f"{fix} To use it as an input: {flag('--keep', name)}.",
        )
    return None, refusals


def _candidates(log: Log, names: Sequence[str]) -> Iterator[tuple[Column, bool]]:
    for column in map(log.column, names):
        if is_delta(column):
            yield column, True
        elif column.kind == "number" and is_named(words_in(column.name), _TIMES, _QUALIFIERS):
            known = np.isfinite(column.values)
            if known.any() and not len(runs_back(column.values[known], log.starts[known])):
                yield column, False


def _finite(column: Column) -> Floats:
    return np.where(np.isfinite(column.values), column.values, 0.0)


def _is_wall(column: Column) -> bool:
    return not _OF_THE_WALL.isdisjoint(words_in(column.name)) or np.nanmin(column.values) > 1e9


def _rank(column: Column, by_frame: bool) -> tuple[bool, ...]:
    words = words_in(column.name)
    is_own = "recorded" in words or not _OF_THE_GAME.isdisjoint(words)
    return _is_wall(column), not is_own, not by_frame, "lap" in words


def _fault(log: Log, clock: GameClock, now: Floats, steps: Floats, actions: Sequence[str]) -> str:
    column, words = log.column(clock.name), words_in(clock.name)
    if not (clock.is_delta or np.isfinite(column.values).all()):
        return "is empty on some rows"
    is_wall = _is_wall(column)
    is_own = not is_wall and (clock.is_delta or not _OF_THE_GAME.isdisjoint(words))
    # Unix time is a little over 1e9 seconds.
    unix = 1e-3 ** int(max(np.log10(max(np.nanmin(column.values), 1)) - 8, 0) // 3)
    seconds = clock.step * next((_UNITS[word] for word in words if word in _UNITS), unix)
    if not is_own and seconds * (_FASTEST_BY_THE_WALL if is_wall else _FASTEST) < 1:
        return "seems to be the computer's time, in a game that ran faster than real time"
    if np.count_nonzero(steps) < len(steps) / 2:
        return "stands still on most rows"
    by_clock, by_rows = _durations_agree(log, now / clock.step, actions)
    if by_rows and not by_clock:
        return "does not keep step with the game, whose actions last a set number of rows"
    ratios = np.abs(np.diff(np.log(steps[steps > 0])))
    if not (is_own or by_clock or "recorded" in words) and np.median([0, *ratios]) > _IRREGULAR:
        return "moves by fits and starts, as when a game waits for the player"
    return ""


def _durations_agree(log: Log, now: Floats, actions: Sequence[str]) -> tuple[bool, bool]:
    """Whether some action clearly lasts a set time, and whether some lasts a set number of rows.

    `now` is in usual steps. At a steady frame rate the two cannot be told apart.
    """
    by_clock = by_rows = False
    for name in actions[:4]:
        codes = log.column(name).as_choice().values
        edges = np.flatnonzero(run_starts(codes, log.starts))
        rows, times = np.diff(edges), np.diff(now[edges])
        is_whole: Bools = ~log.starts[edges[1:]] & (rows > 5)
        for code in commonest(codes, 8):
            own = is_whole & (codes[edges[:-1]] == code)
            timed, counted = _most_alike(times[own]), _most_alike(rows[own] * 1.0)
            by_clock |= timed > counted + 2 * (counted + 1) ** 0.5
            by_rows |= counted > timed + 2 * (timed + 1) ** 0.5
    return by_clock, by_rows


def _most_alike(lengths: Floats) -> int:
    """The most that lie within a step or so of one length."""
    ordered = np.sort(lengths)
    alike = np.searchsorted(ordered, ordered + 2.5) - np.arange(len(ordered))
    return int(alike.max(initial=0))
