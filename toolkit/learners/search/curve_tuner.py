"""Moving a curve's thresholds and ends to where they fit best."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np

from ...fit.loss import Loss, LossValue
from .bins import Bins
from .curves import SHAPES, Curve
from .examples import Examples
from .terms import Term, Weights, recurved

_BINS = 256
_NUDGES = np.array(list(product([0, -0.3, -0.1, -0.03, 0.03, 0.1, 0.3], repeat=2))).T


class CurveTuner:
    """Moves the thresholds and ends of curves, on bins of each input."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self._bins: dict[str, Bins] = {}

    def tuned(self, weights: Weights, terms: Iterable[Term], loss: Loss) -> Weights:
        """Tune each of these terms' last curves in turn, with every weight held still."""
        loss_value = None
        # Deepest first, so that a change never renames a term that is still to come.
        for term in sorted(terms, key=lambda term: -len(term.path)):
            if not term.path or not SHAPES[term.path[-1].shape].is_placed or term not in weights:
                continue
            if term.path[-1].other:
                continue
            loss_value = loss_value or loss.judge(self.examples.scores(weights))
            curve = self._best(term.path[-1], *self._losses(weights, term, loss_value))
            if curve != term.path[-1]:
                weights, loss_value = recurved(weights, term, curve), None
        return weights

    def _losses(self, weights: Weights, term: Term, loss_value: LossValue) -> tuple[Bins, Any, Any]:
        """For each bin, the loss if the curve's value there were c, as linear*c + square*c*c."""
        examples, depth, curve = self.examples, len(term.path), term.path[-1]
        stake = np.zeros(len(examples), dtype=np.float32)
        for each, weight in weights.items():
            if each.descends_from(term):
                stake += np.float32(weight) * examples.column(term.path[:-1] + each.path[depth:])
        now = examples.column((curve,))
        signs = np.array(term.owner, dtype=np.float32)
        base, *others = (loss_value.neglogps_if(signs, stake * (c - now)) for c in (0, 0.5, 1))
        if curve.name not in self._bins:
            self._bins[curve.name] = examples.bins(curve.name, _BINS)
        bins = self._bins[curve.name]
        at_half, at_one = (np.bincount(bins.codes, each - base) for each in others)
        # The parabola through the losses at 0, a half and 1.
        return bins, 4 * at_half - at_one, 2 * at_one - 4 * at_half

    def _best(self, curve: Curve, bins: Bins, linear: Any, square: Any) -> Curve:
        if not len(bins.cuts):
            return curve

        def losses(shape: str, a: Any, b: Any) -> Any:
            values = SHAPES[shape].at(bins.centres, a, b)
            return values @ linear + values**2 @ square + SHAPES[shape].penalty

        # The present curve keeps its place unless another is clearly better.
        options = {curve: float(losses(curve.shape, curve.a, curve.b)) - self.examples.dispersion}
        running = np.cumsum(linear + square)
        whole, before = running[-1], running[:-1]
        for shape, loss in ("below", before), ("above", whole - before):
            options.setdefault(
                Curve(curve.name, shape, float(bins.cuts[loss.argmin()])), loss.min()
            )
        if curve.shape in ("inside", "outside", "below", "above") and len(before) > 1:
            for shape, sign in ("inside", 1), ("outside", -1):
                spans = sign * before[1:] - np.maximum.accumulate(sign * before[:-1])
                end = int(spans.argmin()) + 1
                low, high = bins.cuts[[(sign * before[:end]).argmax(), end]].tolist()
                loss = spans.min() + (whole if sign < 0 else 0) + SHAPES[shape].penalty
                if bins.allows_band(np.float64(low), high):
                    options.setdefault(Curve(curve.name, shape, low, high), loss)
        elif curve.shape not in ("below", "above"):
            a, b = _nearby(curve, bins)
            loss = losses(curve.shape, a[:, None], b[:, None])
            at = loss.argmin()
            options.setdefault(Curve(curve.name, curve.shape, float(a[at]), float(b[at])), loss[at])
        return min(options, key=lambda option: options[option])


def _nearby(curve: Curve, bins: Bins) -> tuple[Any, Any]:
    if curve.shape in ("rise", "fall"):
        low, high = min(bins.centres[0], curve.a), max(bins.centres[-1], curve.b)
        a, b = (np.array([[curve.a], [curve.b]]) + _NUDGES * (curve.b - curve.a)).clip(low, high)
        return a, np.maximum(b, a + bins.narrowest)
    scales = np.maximum(curve.b * np.exp(_NUDGES[1]), bins.narrowest)
    return curve.a + 2 * curve.b * _NUDGES[0], scales
