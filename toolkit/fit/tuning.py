"""Tuning all the numbers in one decision's formulas: leap, descend, and round."""

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from .descent import Descent
from .objective import Fit
from .rounding import rounded
from .starts import leaps, revived, scattered
from .thresholds import best_cut, zoom

_SCOUTING_ROWS = 1200
_SWEEPS = 4
_SWEEP_WORK = 60
_RESTART_ROWS = 2000
_RESTARTS = 6
# Fresh starts times the numbers to place. A large brain comes from a learner, not from a guess.
_RESTART_WORK = 24


def tune(start: Fit, keep_scale: bool, temperature: float = 0.0) -> Fit:
    """Find the best short numbers. With `keep_scale` the scores stay about as far apart.

    With a `temperature`, actions are drawn from the scores, so those must hold the slips too.
    """
    with np.errstate(all="ignore"):
        search = _Climber(replace(start, loss=start.loss.strict) if temperature else start)
        fit = search.explore()
        if not start.loss.is_relative:
            return rounded(fit, search.descent)
        if temperature:
            return rounded(search.at_sharpness(fit, 1 / temperature), search.descent)
        return rounded(search.rescaled(fit, start.spread, keep_scale), search.descent)


def polish(start: Fit, is_shrunk: bool = False) -> Fit:
    """Find the best short numbers near a learner's own, which are about right already.

    Numbers that were shrunk towards 0 on purpose are only rounded.
    """
    with np.errstate(all="ignore"):
        descent, fit = Descent(start, start.sharpness), start
        for at, parameter in enumerate(start.parameters.tunable):
            fit = best_cut(fit, at) if parameter.role == "cut" else fit
        blank = replace(fit, sharpness=0.0)
        return rounded(fit, descent, blank.neglogp / 500, 0 if is_shrunk else 3)


class _Climber:
    """A local search over a fit's numbers, with leaps and restarts to escape a poor start."""

    def __init__(self, start: Fit) -> None:
        self.forgiving, start = start.loss, replace(start, loss=start.loss.strict)
        self.tunable = start.parameters.tunable
        self.shapes = [
            at for at, parameter in enumerate(self.tunable) if parameter.role != "weight"
        ]
        tries = [1.0, *(each / start.spread for each in (0.3, 0.6, 1.2, 2.4, 5, 10))]
        sharpness = min(tries, key=lambda each: replace(start, sharpness=each).neglogp)
        floor = 1.0 if sharpness >= 0.5 else sharpness
        floor = floor if start.loss.is_relative else start.sharpness
        self.start = replace(revived(start), sharpness=floor)
        self.descent = Descent(self.start, floor)
        self.rng = np.random.default_rng(0)

    def explore(self) -> Fit:
        """Climb from the numbers as written. A fresh start must do clearly better to be taken."""
        rows = self.sample(self.start, _RESTART_ROWS)
        fit, few = self.climb(self.start, 0.5), self.start.on(rows)
        restarts = min(_RESTARTS, _RESTART_WORK // len(self.shapes)) if self.shapes else 0
        for number in fit.meter.through(range(restarts), 0.9):
            other = self.climb(scattered(few, self.rng, first=not number))
            if other.neglogp < fit.on(rows).neglogp * 0.99 - 4 * other.slack:
                whole = self.start.moved(dict(enumerate(other.numbers)))
                whole = replace(whole, sharpness=other.sharpness)
                fit = min(fit, self.polished(whole, 12, True), key=lambda each: each.neglogp)
        return fit

    def sample(self, fit: Fit, count: int) -> Ints:
        groups = fit.loss.groups
        return np.flatnonzero(np.isin(groups, self.rng.permutation(groups[-1] + 1)[:count]))

    def climb(self, fit: Fit, share: float = 1.0) -> Fit:
        blank = fit.moved(dict.fromkeys(self.descent.weights, 0.0))
        fit = min(fit, blank, key=lambda each: each.neglogp)
        fit = self.polished(self.descent.settle(fit, self.descent.weights, 12, sharpen=True), 2)
        sweeps = min(_SWEEPS, 1 + _SWEEP_WORK // (len(self.shapes) + 1))
        for _ in fit.meter.through(range(sweeps), share):
            before, rows = fit, self.sample(fit, _SCOUTING_ROWS)
            scout = fit.on(rows)
            for at in fit.meter.through(self.shapes):
                if (leapt := self.leap(fit, scout, at)) is not fit:
                    fit, scout = leapt, leapt.on(rows)
            if fit is not before:
                fit = self.polished(fit, 2)
            if before.neglogp - fit.neglogp < 0.01 * fit.neglogp:
                break
        # Slips come last: until the rule is about right, its misses would pass for them.
        return self.polished(fit, 12, with_slips=True)

    def polished(self, fit: Fit, rounds: int, with_slips: bool = False) -> Fit:
        descent = self.descent
        if with_slips:
            fit = replace(fit, loss=fit.loss.like(self.forgiving))
        for _ in range(rounds):
            before = fit.neglogp
            fit = replace(fit, loss=fit.loss_value.with_noise_fitted().with_noise_fitted().loss)
            for at in self.shapes:
                fit = self.placed(fit, at)
            fit = descent.settle(fit, descent.weights + descent.curves, 4, sharpen=True)
            if before - fit.neglogp < fit.slack:
                break
        return fit

    def placed(self, fit: Fit, at: int) -> Fit:
        parameter = self.tunable[at]
        if parameter.role == "cut":
            return best_cut(fit, at)
        if not parameter.jumps:
            return fit
        if parameter.role == "place" and parameter.subject is not None:
            return zoom(fit, at, float(fit.value(parameter.subject).std()) / 2)
        return zoom(fit, at, abs(fit.numbers[at]) / 2 or 1.0)

    def leap(self, fit: Fit, scout: Fit, at: int) -> Fit:
        """Move one number far if that pays once the weights beside it are fitted again."""
        parameters, settle = fit.parameters, self.descent.settle
        touched = [parameters.parts[each] for each in parameters.moved_parts[at]]
        actions = {part.action for part in touched}
        near = [p.weight for p in parameters.parts if p.action in actions and p.weight is not None]
        without = scout.moved({p.weight: 0.0 for p in touched if p.weight is not None})
        without = settle(without, near, 2)
        moves = (without.moved(move) for move in leaps(scout, at))
        tries = [settle(e, near, 1) for e in (without, *(m for m in moves if m.neglogp < np.inf))]
        best = min(tries, key=lambda each: each.neglogp)
        if best.neglogp > tries[0].neglogp - 1:
            return fit
        moved = np.flatnonzero(best.numbers != scout.numbers).tolist()
        free = near + [each for each in moved if each in self.descent.curves]
        best = settle(self.placed(best, at), free, 4)
        if best.neglogp > settle(scout, near, 2).neglogp - 1:
            return fit
        leapt = settle(
            self.placed(fit.moved({k: best.numbers[k] for k in {at, *moved, *near}}), at), free, 4
        )
        return leapt if leapt.neglogp < fit.neglogp - 4 * fit.slack else fit

    def rescaled(self, fit: Fit, spread: float, keep_scale: bool) -> Fit:
        """Scale the scores to log-odds or to the designer's own scale, unless a pin sets it."""
        in_odds = fit.spread * fit.sharpness
        options = [in_odds / spread]
        if (in_odds < 3 * spread and spread < 3 * in_odds) or (in_odds < 10 and not keep_scale):
            options.insert(0, 1.0)
        for sharpness in options:
            trial = self.at_sharpness(fit, sharpness)
            if trial.neglogp <= fit.neglogp + 2 * fit.slack:
                return trial
        return fit

    def at_sharpness(self, fit: Fit, sharpness: float) -> Fit:
        weights = self.descent.weights
        scaled = {at: fit.numbers[at] * fit.sharpness / sharpness for at in weights}
        return self.descent.settle(replace(fit.moved(scaled), sharpness=sharpness), weights, 4)
