"""How many rows pass between what the player sees and what the player does.

One small model of the player is fitted at each likely lag, and the likelihoods are compared.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ..arrays import Floats, Ints, Singles
from ..formula.evaluation import evaluate
from ..logs.log import Log
from ..logs.timing import changes, comes_back
from .habits import Track, fit_habits
from .icn.extraction import propose_features
from .lesson import Lesson
from .reflexes import tree_misses
from .seeding import seeded
from .sketching import closest_weights, standardised, telling

MAX_LAG = 30
# Enough rows to show a lag. The time grows with the rows that it is given.
LAG_ROWS = 8_000
# On fewer rows the model can fit anything, at some lag.
_FEWEST = 150
# In nats. Of two lags about as likely, take the one that suits a brain without memory.
_WRONG_ROW = 0.1
# The share of the amounts' error that a lag must take away.
_CLOSER = 0.05

# These bound the time, whatever the log's width.
_DECISIONS = 3
_ACTIONS = 6
_TREE_LINES = 8


def reaction_lag(lesson: Lesson, remembers: bool = False) -> int:
    """The lag that these rows clearly show, or else 0.

    For a learner that `remembers` its last action, a lag must explain more than that action does.
    """
    log = lesson.log
    logged = [log.column(name).as_choice().values for name in (*lesson.actions, *lesson.amounts)]
    logged = [each for each in logged if comes_back(each, log.starts)]
    logged.sort(key=lambda each: -changes(each, log.starts).sum())
    longest = longest_lag(log)
    columns = list(_columns(lesson)) if logged and longest and len(log) >= _FEWEST else []
    if not columns:
        return 0
    now = np.flatnonzero(~log.starts)
    firsts = np.flatnonzero(log.starts)[log.episodes[now]]
    # Every lag is judged on the same actions. Until an episode is old enough, its start is seen.
    seen = np.maximum(now - np.arange(longest + 1)[:, None], firsts)
    tracks = [Track.of(_by_frequency(each), log.starts) for each in logged[:_DECISIONS]]
    with seeded(lesson.seed):
        lag = _likeliest(np.array(columns), tracks, seen, remembers)
    if lag or lesson.actions:
        return lag
    amounts = np.array([log.column(name).values[now] for name in lesson.amounts[:_DECISIONS]])
    return _closest(np.array(columns), amounts, seen)


def _closest(columns: Singles, amounts: Floats, seen: Ints) -> int:
    """For amounts that move too slowly for their rough levels to show a lag."""
    amounts = amounts - amounts.mean(axis=1, keepdims=True)
    targets = (amounts / amounts.std(axis=1, keepdims=True).clip(1e-300)).astype(np.float32)
    rows = columns.shape[1]
    basis = np.vstack([np.ones((1, rows)), *telling(columns, _led_to(targets, seen, rows))])

    def error(lag: int) -> float:
        """The log of the least absolute error, which lapses hardly move, summed over columns."""
        states, found = basis[:, seen[lag]], 0.0
        for target in targets:
            # A line that cannot stop at the control's ends fits a little better at some lag.
            ends = float(target.min()), float(target.max())
            aims = closest_weights(states, target, 6, ends) @ states
            found += float(np.log(np.abs(target - aims.clip(*ends)).mean() + 1e-3))
        return found

    errors = [error(0)]
    while len(errors) < len(seen) and (later := error(len(errors))) < errors[-1]:
        errors.append(later)
    return len(errors) - 1 if errors[-1] < errors[0] - _CLOSER else 0


def longest_lag(log: Log) -> int:
    """In rows. A lag must leave most of an episode."""
    return min(MAX_LAG, int(np.median(np.bincount(log.episodes)[log.episodes])) // 3)


def _columns(lesson: Lesson) -> Iterator[Singles]:
    """What the player may have seen, in standard units."""
    values = lesson.values
    proposed = propose_features(lesson.offered_inputs, values, lesson).values()
    extracted = [evaluate(formula, values, len(lesson.log)) for formula in proposed]
    return standardised([*(values[name] for name in lesson.offered), *extracted])


def _by_frequency(logged: Ints) -> Ints:
    """0 for the commonest action, and so on. The rarest share the last number."""
    ranks = np.argsort(np.argsort(-np.bincount(logged), kind="stable"))
    return np.asarray(np.minimum(ranks[logged], _ACTIONS - 1))


def _likeliest(columns: Singles, tracks: list[Track], seen: Ints, remembers: bool) -> int:
    taken = np.vstack([track.taken for track in tracks])
    before = np.vstack([track.before for track in tracks])
    actions, news = (
        _led_to(each, seen, columns.shape[1]) for each in (taken, _less(taken, before))
    )
    lines, bends = telling(columns, actions)
    basis = np.vstack([lines, bends])

    @cache
    def fitted(lag: int, hold: float = 0.5) -> Floats:
        known = np.vstack([lines[:, seen[lag]], *[before] * remembers])
        fits = [fit_habits(track, known, bends[:, seen[lag]], hold) for track in tracks]
        return np.asarray(np.sum(fits, axis=0))

    tried = {0, 1, min(2, len(seen) - 1), _guess(basis, actions), _guess(basis, news)}
    nearby = tried
    while nearby:
        best = min(sorted(tried), key=lambda lag: fitted(lag) @ (1, _WRONG_ROW))
        nearby = {max(best - 1, 0), min(best + 1, len(seen) - 1)} - tried
        tried = tried | nearby
    blind = sum(int(np.count_nonzero(track.actions)) for track in tracks)
    if not _is_clear(fitted(best), fitted(0), blind):
        return 0

    def misses(lag: int) -> int:
        return sum(tree_misses(lines[:_TREE_LINES, seen[lag]], track.actions) for track in tracks)

    # The model has no products, so it can take a script's plain rules for a late reaction.
    if (prompt := misses(0)) < 0.01 * seen.shape[1] and 2 * prompt < misses(best):
        return 0
    # A fit can settle on an echo of the last action, where long holds explain the log better.
    return best if fitted(best)[0] < fitted(0, 0.9)[0] else 0


def _is_clear(late: Floats, prompt: Floats, blind: int) -> bool:
    """Each fit is its cost in nats and its wrong rows; `blind` rows are wrong with no inputs.

    A model that misses the player's rule can gain a little at any lag. So a small gain counts only
    if the model is nearly right, or if a brain without memory would gain too.
    """
    gain = prompt[0] - late[0]
    sound = late[1] < max(0.25 * blind, 0.9 * prompt[1])
    return bool(gain > max(5.0, (0.02 if sound else 0.25) * prompt[0]))


def _less(taken: Singles, before: Singles) -> Singles:
    """What the action before does not foretell."""
    taken, before = (each - each.mean(axis=1, keepdims=True) for each in (taken, before))
    carried = (taken * before).sum(axis=1) / (before * before).sum(axis=1).clip(1e-9)
    return np.asarray(taken - carried[:, None] * before)


def _led_to(targets: Singles, seen: Ints, rows: int) -> Singles:
    """For each lag, the targets moved back to the rows that would have caused them."""
    moved = np.zeros((len(seen), len(targets), rows), dtype=np.float32)
    centred = targets - targets.mean(axis=1, keepdims=True)
    for lag, states in enumerate(seen):
        moved[lag][:, states] = centred
    return moved


def _guess(basis: Singles, targets: Singles) -> int:
    """The best lag by least squares, which tries them all for the price of one."""
    cross = targets @ basis.T
    inverse = np.linalg.inv((basis @ basis.T).astype(float) + np.eye(len(basis)))
    return int(((cross @ inverse) * cross).sum(axis=(1, 2)).argmax())
