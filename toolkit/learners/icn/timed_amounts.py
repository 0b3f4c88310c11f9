"""An amount that turns on how long ago a flag was set, such as easing off after a bump.

Only flags are timed. The change in a number mostly tells what the player has just done.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...brain.definitions import with_features
from ...brain.history import as_logged
from ...formula.evaluation import evaluate
from ...formula.rounding import significant
from ...formula.timers import NEVER
from ...formula.tree import Formula, Name, call, reads
from ..lesson import Lesson
from .amounts import LearnedAmount, learn_amount
from .clock import Clock
from .naming import title, words_of
from .readings import Readings

_MOST_FLAGS, _MOST_TIMERS = 16, 3
_BINS = 12
# The share of the error that a timer must promise, and then take away.
_GAIN = 0.15


def learn_timed_amount(
    readings: Readings, name: str, clock: Clock, max_size: int | None
) -> tuple[LearnedAmount, dict[str, Formula]]:
    """The formula, and the new features that it reads."""
    lesson, plain = readings.lesson, learn_amount(readings, name, clock, max_size)
    found = plain, readings.used_features([plain.formula])
    if lesson.stateless or not clock.has_time or not (timers := dict(_timers(readings))):
        return found
    errors = _errors(lesson, name, *found)
    is_close = np.abs(errors).mean() < 0.02 * lesson.log.column(name).values.std()
    values = as_logged(
        lesson.inputs, {**lesson.features, **timers}, lesson.log, lesson.recording.clock
    )
    gains = {each: _explained(errors, np.asarray(values[each])) for each in timers}
    best = [n for n in sorted(gains, key=lambda n: -gains[n])[:_MOST_TIMERS] if gains[n] > _GAIN]
    if is_close or not best:
        return found
    offered = {each: _capped(timers[each], np.asarray(values[each])) for each in best}
    wider = replace(
        lesson, features={**lesson.features, **offered}, offered=(*lesson.offered, *offered)
    )
    richer = Readings(wider)
    timed = learn_amount(richer, name, clock, max_size)
    own = richer.used_features([timed.formula])
    if np.abs(_errors(wider, name, timed, own)).mean() > (1 - _GAIN) * np.abs(errors).mean():
        return found
    return timed, {each: offered[each] for each in offered if each in reads(timed.formula)} | own


def _timers(readings: Readings) -> Iterator[tuple[str, Formula]]:
    lesson = readings.lesson
    taken = {*lesson.log.columns, *lesson.log.unread, *readings.features}
    flags = [each for each in lesson.offered if readings.kinds.get(each) == "bool"]
    for flag, words in words_of(flags[:_MOST_FLAGS]).items():
        for timer in ("since", "held", "ever"):
            if title(timer, words) not in taken:
                yield title(timer, words), call(timer, Name(flag))


def _errors(lesson: Lesson, name: str, found: LearnedAmount, own: dict[str, Formula]) -> Floats:
    rows = len(lesson.log)
    given = evaluate(found.formula, with_features(lesson.values, own, rows), rows)
    return np.asarray(lesson.log.column(name).values - given)


def _explained(errors: Floats, timer: Floats) -> float:
    """The share of the errors' square that the timer tells, alone or by scaling them."""
    cuts = np.unique(np.quantile(np.unique(timer), np.linspace(0, 1, _BINS) ** 2, method="lower"))
    bins = np.searchsorted(cuts, timer)
    counts = np.bincount(bins).clip(1)
    shares = []
    for each in (errors - errors.mean(), np.abs(errors) - np.abs(errors).mean()):
        shares.append((np.bincount(bins, each) ** 2 / counts).sum() / (each @ each or 1.0))
    return float(max(shares))


def _capped(timer: Formula, values: Floats) -> Formula:
    """`since` is huge until its flag has been set."""
    if values.max() < NEVER:
        return timer
    return call(
        "min", timer, significant(float(np.quantile(values[values < NEVER], 0.95)), 1) or 1.0
    )
