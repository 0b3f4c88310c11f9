"""A short run of the one search, which tells what scores could do and which timers they need."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from heapq import nlargest
from operator import itemgetter

import numpy as np

from ...arrays import Ints
from ...fit.calibration import BREVITY, MEMORY_GAIN, ROLLOUT_HOLDS
from ...formula.tree import PRIVATE, Formula, Name, reads
from ..columns.readings import Readings
from ..player.hands import holding
from ..search.breeder import Candidate
from ..search.search import Search
from ..search.terms import Term
from .checks import Check, formula_of, holds, is_timed
from .episodes import Episodes
from .rollout import Rollout
from .timers import best_check, binned, candidates, check_after

# These bound the time.
_STATES, _SIZE, _TURNS, _OFFERED, _BINS = 3000, 18, 4, 3, 16


class Sketch:
    """Scores for the acts, up to a size `limit`, that read the sights and any `offered` checks.

    The search goes on from the weights in `start`. `checks` are those that it took, and `acts` the
    winners on every row.
    """

    def __init__(
        self,
        episodes: Episodes,
        offered: Mapping[Name, Check] = {},
        start: Mapping[Term, float] = {},
        limit: int = _SIZE,
    ) -> None:
        self.episodes, count = episodes, len(episodes.acts)
        self._rows = np.flatnonzero(episodes.counted & (episodes.shown < count))
        columns = {each: episodes.column(each) for each in episodes.sights}
        # A wait of no length is a plain test, which would pass for memory.
        offered = {n: x for n, x in offered.items() if is_timed(formula_of(episodes, x))}
        columns |= {name: holds(episodes, each).astype(float) for name, each in offered.items()}
        varied = {each: x for each, x in columns.items() if np.ptp(x[self._rows])}
        readings = Readings(replace(episodes.training, offered=())).with_in_place(varied)
        loss = holding(episodes.shown % count, count, episodes.time.starts, ROLLOUT_HOLDS)
        examples = readings.examples(loss, self._rows, _STATES)
        search = Search(readings, examples, limit=limit)
        self._blank = search.best[0].fit.weights
        kept = {t: w for t, w in start.items() if all(c.name in readings.kinds for c in t.path)}
        best = _grown(search, search.rate(self._blank | kept, examples.loss.strict))
        self._fit, self._all = best.fit, readings.rows(loss, np.arange(len(episodes)), None)
        self._keys = {formula: key for key, formula in readings.in_place.items()}
        read = {readings.in_place[curve.name] for term in best.fit.weights for curve in term.path}
        self.checks = {name: each for name, each in offered.items() if name in read}
        self.size = best.size + sum(each.size for each in self.checks.values())
        self.acts: Ints = self._all.scores(best.fit.weights).argmax(axis=0)

    def with_timers(self, rollout: Rollout, rival: float) -> "Sketch":
        """Offer the timers that promise most, for as long as each turn saves enough, and is on
        course to cost less than the `rival`."""
        episodes, rows = rollout.episodes, self._rows[:: 1 + len(self._rows) // _STATES]
        timers = {each: binned(episodes, each, _BINS, rows) for each in candidates(episodes)}
        best, least = self, rollout.rated(self.acts, self.size)
        for turn in range(_TURNS):
            fresh = enumerate(dict.fromkeys(best._promising(timers, rows)))
            named = {Name(f"{PRIVATE}{turn}.{at}"): check for at, check in fresh}
            wider = Sketch(episodes, best.checks | named)
            rating = rollout.rated(wider.acts, wider.size)
            for _ in range(2 if rating < least else 0):
                if (moved := wider._sharpened()) != wider.checks:
                    wider = Sketch(episodes, moved, wider._fit.weights)
                    rating = rollout.rated(wider.acts, wider.size)
            best, gain = wider if rating < least else best, least.cost - rating.cost
            if gain <= max(MEMORY_GAIN * least.doubt, (least.cost - rival) / _TURNS):
                break
            least = rating
        return best

    def without_timers(self) -> "Sketch":
        return Sketch(self.episodes, start=self._fit.weights)

    def _promising(self, timers: Mapping[Formula, Ints], rows: Ints) -> Iterator[Check]:
        """The checks that win a score test, against these scores and against constant ones.

        The scores may have found long ways round what one timer would say at once.
        """
        for weights in self._fit.weights, self._blank:
            slopes = self._all.judge(weights, self._fit.loss.strict).neg_gradient
            slopes -= slopes[:, self._rows].mean(axis=1, keepdims=True)
            slopes *= self.episodes.counted / (slopes[:, self._rows].std(axis=1)[:, None] + 0.01)
            rated, sampled = [], slopes[:, rows]
            for timer, bins in timers.items():
                below = np.cumsum(np.bincount(bins))[:-1]
                sums = np.cumsum([np.bincount(bins, each)[:-1] for each in sampled], axis=1)
                if (gains := (sums**2).sum(axis=0) / (below * (len(rows) - below) + 1)).any():
                    rated.append((gains.max(), timer, edge := gains.argmax(), sums[:, edge]))
            # Timers on one input say much the same, and would crowd out the others.
            rated.sort(key=itemgetter(0))
            best_of_each = {frozenset(reads(each[1])): each for each in rated}
            for _, timer, edge, step in nlargest(_OFFERED, best_of_each.values(), itemgetter(0)):
                check = check_after(self.episodes, timer, rows[timers[timer] > edge])
                yield best_check(self.episodes, check, step @ slopes)

    def _sharpened(self) -> dict[Name, Check]:
        """Each check with its numbers moved to where these scores are right most often."""
        episodes = self.episodes

        def right_if(name: Name, answer: float) -> Ints:
            values = {**self._all.values, self._keys[name]: np.full(len(episodes), answer)}
            scores = replace(self._all, values=values).scores(self._fit.weights)
            return np.asarray(1 * episodes.counted * (scores.argmax(axis=0) == episodes.shown))

        return {
            name: best_check(episodes, check, 1.0 * (right_if(name, 1) - right_if(name, 0)))
            for name, check in self.checks.items()
        }


def _grown(search: Search, current: Candidate) -> Candidate:
    """Add terms for as long as they pay, and then drop those that no longer do."""
    search.parsimony, stalls = BREVITY, 0
    while stalls < 2 and current.size < search.limit:
        grown = search.grown(current, thorough=True)
        pays = search.penalised_cost(grown) < search.penalised_cost(current)
        current, stalls = grown, 0 if pays else stalls + 1
    return search.thinned(search.tuned(search.with_slips(search.tuned(current))))
