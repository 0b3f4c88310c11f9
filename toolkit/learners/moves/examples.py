"""A log of movement as the search sees it: each decision, with an example for each direction."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, latest
from ...fit.calibration import GOING_ON, HELD_UP, REPEATS_KEPT, WALL_STEPS
from ...fit.picks import PASSES, Picks
from ...formula.printing import formula_key
from ...formula.tree import PRIVATE, Formula, Name
from ...logs.labels import match_actions
from ..columns.readings import Readings
from ..picks.formulas import pick_search
from ..player.hands import hands_of
from ..player.lag import best_lag, longest_lag, seen_rows
from ..search.search import Search
from .columns import MoveColumns
from .layout import Layout

# The search sees at most about this many examples.
_EXAMPLES = 32_000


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
    `walls` are the flags that bar a direction, each with the value at which it does. People know
    where those are, and see the rest `lag` rows late.
    """

    def __init__(self, columns: MoveColumns, layout: Layout, lag: int | None) -> None:
        self.columns, self.training = columns, columns.training
        log, directions = self.training.log, layout.movement.directions
        column = log.column(layout.column) if layout.column else None
        self.actions = list(dict.fromkeys([*directions, *(column.labels if column else ())]))
        self.others = {
            f"{PRIVATE}{x}": at for at, x in enumerate(self.actions) if x not in directions
        }
        self.chosen = match_actions(column, self.actions) if column else layout.movement.logged(log)
        self.ways = np.zeros((len(self.actions), 2))
        self.ways[: len(directions)] = [*columns.move.expansion.ways.values()]
        self.still = next((at for at, way in enumerate(directions.values()) if not any(way)), None)
        # A brief press of another action counts for more, as in any choice.
        self.emphasis = hands_of(self.training, self.chosen, len(self.actions)).parity
        self.emphasis[: len(directions)] = 1

        own = [*columns.own()]
        is_way = np.abs(self.ways).sum(axis=1) > 0
        pulls, self.gates = columns.pulls_and_gates(own)
        self.pulls = {n: np.pad(x, ((0, len(self.others)), (0, 0))) for n, x in pulls.items()}

        # People idle when a game starts, and an NPC that learned that would never leave.
        is_moving = self.chosen != self.still
        self._is_meant = is_moving[latest(is_moving | log.starts)]
        progress = None if layout.steps is None else self._progress(layout.steps)
        self.walls = dict(self._walls([each for each in own if each in self.pulls], progress))
        self._is_barred = np.zeros((len(self.actions), len(log)), dtype=bool)
        for flag, value in self.walls.items():
            self._is_barred |= (self.pulls.pop(flag) == value) & is_way[:, None]
        self._is_meant &= ~self._is_barred[self.chosen, np.arange(len(log))]
        self.moving = self.decisions(stands=False)

        self.lag = self.logged_lag = lag or 0
        if lag is None and self.pulls and self.training.is_in_time_order:
            seen = self.pulls.values()
            self.lag = best_lag(lambda late: self._cost(seen, late), longest_lag(log))
            # A brain file has one lag, so it is that of whichever tells more.
            walls = self._cost([1.0 * self._is_barred], 0)
            self.logged_lag = self.lag if self._cost(seen, self.lag) < walls else 0

    def _progress(self, steps: Floats) -> Floats:
        """How far each row's key took the player. Where no key means going on, it is taken so."""
        is_rest = self.chosen == self.still
        kept_on = self.chosen[latest(~is_rest | self.training.log.starts)]
        progress, rests = (self.ways[kept_on].T * steps).sum(axis=0), is_rest & self._is_meant
        if rests.any() and progress[rests].mean() > GOING_ON * progress[~is_rest].mean():
            self.chosen = kept_on
        return np.asarray(progress)

    def _walls(
        self, own: Collection[Formula], progress: Floats | None
    ) -> Iterator[tuple[Formula, int]]:
        """Find the flags that nobody gets past."""
        # A slanting step may slide along a wall.
        straight = np.count_nonzero(self.ways, axis=1) == 1
        moves = straight[self.chosen]
        flags = [each for each in own if np.isin(self.pulls[each][straight], (0, 1)).all()]
        for flag, value in product(flags, (0, 1)):
            is_set = self.pulls[flag] == value
            tried = moves & is_set[self.chosen, np.arange(len(moves))]
            is_held_up = not tried.any() or (
                progress is not None and progress[tried].mean() < HELD_UP * progress[moves].mean()
            )
            by_chance = is_set[straight].sum() / straight.sum()
            if is_held_up and max(tried.sum(), by_chance) >= WALL_STEPS:
                yield flag, value

    def decisions(self, stands: bool) -> Decisions:
        """Unless the player `stands` on purpose, the rows of standing still are passed over."""
        options = np.array([at for at in range(len(self.actions)) if stands or at != self.still])
        rows = np.flatnonzero(self._is_meant & np.isin(self.chosen, options))
        chosen, episodes = self.chosen[rows], self.training.log.episodes[rows]
        follows = (np.diff(episodes, prepend=-1) == 0) & self.training.is_in_time_order
        before = np.where(follows, np.roll(chosen, 1), -1)
        repeats = chosen == before
        share = min(1.0, float(REPEATS_KEPT * np.sum(~repeats) / max(repeats.sum(), 1)))
        chances = np.where(repeats, share, 1.0)
        chances *= _EXAMPLES / max(chances.sum() * len(options), _EXAMPLES)
        kept = np.random.default_rng(self.training.seed).random(len(rows)) < chances
        return Decisions(rows[kept], chosen[kept], before[kept], options, share < 1)

    def _cost(self, pulls: Collection[Floats], lag: int) -> float:
        """The loss of the new directions at the changes, after one Newton step on some pulls."""
        rows, chosen, before, options, _ = self.moving
        seen = seen_rows(self.training.log, rows[chosen != before], lag)
        taken = np.searchsorted(options, chosen[chosen != before])
        columns = np.array([each[:, seen][options] for each in pulls])
        columns -= columns.mean(axis=1, keepdims=True)
        slopes = columns[:, taken, np.arange(len(seen))].sum(axis=1)
        flat = columns.reshape(len(columns), -1)
        weights = np.linalg.lstsq(flat @ flat.T / len(options), slopes, rcond=1e-9)[0]
        return float(len(seen) * np.log(len(options)) - slopes @ weights / 2)

    def search(self, some: Decisions, limit: int) -> Search:
        """Set up the search on these decisions."""
        rows, count = some.rows, len(some.options)
        seen = seen_rows(self.training.log, rows, self.lag)
        turning = {formula: each[:, seen] for formula, each in self.pulls.items()}
        if "ahead" in self.columns.around.scope and not self.training.stateless:
            turning[Name("ahead")] = self.ways @ self.ways[some.before].T * (some.before >= 0)
        for name, at in {**self.others, "still": self.still}.items():
            turning[Name(name)] = (np.arange(len(self.actions)) == at)[:, None] + 0.0 * rows
        columns = {x: each[some.options].T.ravel() for x, each in turning.items()}
        columns |= {x: np.repeat(each[seen], count) for x, each in self.gates.items()}
        columns = {x: each for x, each in columns.items() if np.ptp(each)}
        readings = Readings(replace(self.training, offered=()), max_size=1).with_in_place(columns)
        lines = [formula_key(each) for each in turning if each in columns]
        readings.kinds |= dict.fromkeys(lines, "number")

        taken, was = ((x[:, None] == some.options).ravel() for x in (some.chosen, some.before))
        most = 0.9 * self.training.is_in_time_order
        loss = Picks.of(
            np.repeat(rows, count), taken, was, must_pick=True, holds=most / 3, most_holds=most
        )
        loss = replace(loss, sample_weight=np.repeat(self.emphasis[some.chosen], count))
        examples = readings.rows(loss, np.arange(len(loss)), None)
        examples.offsets[PASSES] -= self._is_barred[:, rows][some.options].T.ravel()
        examples = replace(examples, straight=lines, is_loose=True)
        # Leaving out repeats shifts the odds of one. A margin, never written, makes up for it.
        return pick_search(readings, examples, limit, has_margin=some.is_thinned)
