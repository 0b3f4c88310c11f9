"""A log of movement as the search sees it: each decision, with an example for each direction."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, latest
from ...fit.picks import Picks
from ...formula.printing import formula_key
from ...formula.tree import PRIVATE, Formula, Name, call
from ...logs.labels import match_actions
from ..columns.readings import Readings
from ..picks.list_columns import capped
from ..player.hands import hands_of
from ..player.lag import best_lag, longest_lag, seen_rows
from ..search.examples import Examples
from .columns import Candidates
from .layout import Layout

# The search sees at most about this many examples.
_EXAMPLES = 32_000
# Rows on which a key stays down say little, so only this many are kept for each change.
_REPEATS = 2
# What a lag must add to a chi-squared statistic: this much, and this share of it.
_LAG_PRICE, _LAG_SHARE = 8.0, 0.03
# As shares of the usual progress: more is going on, and less is being held up.
_GOES_ON, _HELD_UP = 0.7, 0.25
# The steps into a wall that show it for one, or that chance alone would have taken.
_TELLING = 5
_AHEAD = Name("ahead")


class Decisions(NamedTuple):
    """Some rows, with the action on each and the one before, or -1. `options` may be taken."""

    rows: Ints
    chosen: Ints
    before: Ints
    options: Ints
    is_thinned: bool


class MoveTable:
    """What the player meant on each row, and the candidate columns.

    Each of `pulls` has a row for each of the `actions`, and `gates` are the same for all of those.
    """

    def __init__(self, candidates: Candidates, layout: Layout, lag: int | None) -> None:
        self.candidates, self.training = candidates, candidates.training
        log, directions = self.training.log, layout.movement.directions
        column = log.column(layout.column) if layout.column else None
        self.actions = list(dict.fromkeys([*directions, *(column.labels if column else ())]))
        self.others = {
            f"{PRIVATE}{x}": at for at, x in enumerate(self.actions) if x not in directions
        }
        self.chosen = match_actions(column, self.actions) if column else layout.movement.logged(log)
        self.ways = np.zeros((len(self.actions), 2))
        self.ways[: len(directions)] = [*candidates.move.expansion.ways.values()]
        self.still = next((at for at, way in enumerate(directions.values()) if not any(way)), None)
        # A brief press of another action counts for more, as in any choice.
        self.emphasis = hands_of(self.training, self.chosen, len(self.actions)).parity
        self.emphasis[: len(directions)] = 1

        about = [candidates.about(each) for each in candidates.things()]
        own, near = [*candidates.own()], [each for _, gates in about for each in gates]
        found = candidates.evaluated([*own, *near, *(x for pulls, _ in about for x in pulls)])
        taken = np.where(self.ways[self.chosen].any(axis=1), self.chosen, -1)
        self.gates = candidates.state(taken) | dict(capped(x, found.pop(x)[0]) for x in near)
        unlike = {
            hash((x + 0.0).tobytes()): f
            for f, x in reversed(found.items())
            if np.ptp(x, axis=0).any()
        }
        padding = (0, len(self.others)), (0, 0)
        self.pulls = {each: np.pad(found[each], padding) for each in reversed(unlike.values())}

        # People idle when a game starts, and an NPC that learned that would never leave.
        is_moving = self.chosen != self.still
        self._is_meant = is_moving[latest(is_moving | log.starts)]
        own = [each for each in own if each in self.pulls]
        progress = None if layout.steps is None else self._progress(layout.steps)
        # Each flag that bars a direction, with the value at which it does.
        self.bars = dict(self._bars(own, progress))
        self.moving = self.decisions(stands=False)
        # People know where the walls are, but see others late. The more telling lag is the log's.
        groups = own, [each for each in self.pulls if each not in own]
        lags = [self._likeliest_lag(each) if lag is None else (0.0, lag) for each in groups]
        self._lags = {x: late for group, (_, late) in zip(groups, lags, strict=True) for x in group}
        self.lag = max(lags)[1]

    def _progress(self, steps: Floats) -> Floats:
        """How far each row's key took the player. Where no key means going on, it is taken so."""
        is_rest = self.chosen == self.still
        kept_on = self.chosen[latest(~is_rest | self.training.log.starts)]
        progress, rests = (self.ways[kept_on].T * steps).sum(axis=0), is_rest & self._is_meant
        if rests.any() and progress[rests].mean() > _GOES_ON * progress[~is_rest].mean():
            self.chosen = kept_on
        return np.asarray(progress)

    def _bars(
        self, own: Sequence[Formula], progress: Floats | None
    ) -> Iterator[tuple[Formula, int]]:
        """Find the flags that nobody gets past, and pass over keys pressed into them."""
        # A slanting step may slide along a wall.
        straight = np.count_nonzero(self.ways, axis=1) == 1
        moves = straight[self.chosen]
        for flag, value in product(own, (0, 1)):
            is_set = self.pulls[flag] == value
            if not np.isin(self.pulls[flag][straight], (0, 1)).all():
                continue
            tried = moves & is_set[self.chosen, np.arange(len(moves))]
            is_held_up = not tried.any() or (
                progress is not None and progress[tried].mean() < _HELD_UP * progress[moves].mean()
            )
            if is_held_up and max(tried.sum(), is_set[straight].sum() / straight.sum()) >= _TELLING:
                self._is_meant &= ~tried
                yield flag, value

    def decisions(self, stands: bool) -> Decisions:
        """Unless the player `stands` on purpose, the rows of standing still are passed over."""
        options = np.array([at for at in range(len(self.actions)) if stands or at != self.still])
        rows = np.flatnonzero(self._is_meant & np.isin(self.chosen, options))
        chosen, episodes = self.chosen[rows], self.training.log.episodes[rows]
        follows = (np.diff(episodes, prepend=-1) == 0) & self.training.is_in_time_order
        before = np.where(follows, np.roll(chosen, 1), -1)
        repeats = chosen == before
        share = min(1.0, float(_REPEATS * np.sum(~repeats) / max(repeats.sum(), 1)))
        chances = np.where(repeats, share, 1.0)
        chances *= _EXAMPLES / max(chances.sum() * len(options), _EXAMPLES)
        kept = np.random.default_rng(self.training.seed).random(len(rows)) < chances
        return Decisions(rows[kept], chosen[kept], before[kept], options, share < 1)

    def _likeliest_lag(self, pulls: Collection[Formula]) -> tuple[float, int]:
        """How well these pulls tell the direction at a change, by a score test, and at what lag."""
        rows, chosen, before, options, _ = self.moving
        rows, taken = rows[chosen != before], np.searchsorted(options, chosen[chosen != before])

        def evidence(lag: int) -> float:
            seen = seen_rows(self.training.log, rows, lag)
            columns = np.array([self.pulls[each][:, seen][options] for each in pulls])
            columns -= columns.mean(axis=1, keepdims=True)
            slopes = columns[:, taken, np.arange(len(rows))].sum(axis=1)
            flat = columns.reshape(len(columns), -1)
            found = slopes @ np.linalg.lstsq(flat @ flat.T, slopes, rcond=1e-9)[0]
            return float(found) * len(options)

        if not pulls:
            return 0.0, 0
        longest = longest_lag(self.training.log) * self.training.is_in_time_order
        lag = best_lag(lambda each: -evidence(each), longest, _LAG_PRICE, _LAG_SHARE)
        return evidence(lag), lag

    def examples(self, some: Decisions) -> tuple[Readings, Examples]:
        rows, count = some.rows, len(some.options)
        seen = {lag: seen_rows(self.training.log, rows, lag) for lag in {*self._lags.values()}}
        turning = {x: each[:, seen[self._lags[x]]] for x, each in self.pulls.items()}
        scope = self.candidates.around.scope
        if "ahead" in scope and not self.training.stateless:
            ahead = self.ways @ self.ways[some.before].T * (some.before >= 0)
            turning |= {_AHEAD: ahead, call("<", _AHEAD, -0.9): np.where(ahead < -0.9, 1.0, 0.0)}
        for name, at in {**self.others, "still": self.still}.items():
            turning[Name(name)] = (np.arange(len(self.actions)) == at)[:, None] + 0.0 * rows
        columns = {x: each[some.options].T.ravel() for x, each in turning.items()}
        late = seen_rows(self.training.log, rows, self.lag)
        columns |= {x: np.repeat(each[late], count) for x, each in self.gates.items()}
        columns = {x: each for x, each in columns.items() if np.ptp(each)}
        readings = Readings(replace(self.training, offered=()), max_size=1).with_in_place(columns)
        lines = [formula_key(each) for each in turning if each in columns]
        readings.kinds |= dict.fromkeys(lines, "number")

        taken, was = ((x[:, None] == some.options).ravel() for x in (some.chosen, some.before))
        most = 0.9 * self.training.is_in_time_order
        loss = Picks.of(
            np.repeat(rows, count), taken, was, takes_any=True, holds=most / 3, most_holds=most
        )
        loss = replace(loss, sample_weight=np.repeat(self.emphasis[some.chosen], count))
        return readings, replace(readings.rows(loss, np.arange(len(loss)), None), straight=lines)
