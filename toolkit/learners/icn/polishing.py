"""Numbers that a person would write, wherever they cost next to nothing."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...formula.rounding import cut_between, roundest, significant
from .curves import Curve
from .examples import Examples
from .fitting import fit, misses_of, scores_of, softmax
from .search import MISS
from .terms import Term, Weights, flipped, leaves, recurved
from .tuning import Tuner

# What one rounding may cost, in nats.
SLACK = 3.0
_TUNING_BINS = 4000

_CUTS = {"below": "a", "above": "a", "inside": "ab", "outside": "ab"}
_SPANS = ("rise", "fall")
_SCALED = ("s_up", "s_down", "decay", "log", "line")


def polished(examples: Examples, weights: Weights, anchor: bool = True) -> Weights:
    """With `anchor`, one action's constant becomes 0, since only differences count."""
    polisher = _Polisher(examples)
    tuner = Tuner(examples, _TUNING_BINS)
    fitted = fit(examples, weights)
    for _ in range(2):
        tuned = fit(examples, tuner.tuned(fitted.weights, fitted.weights))
        fitted = min(fitted, tuned, key=lambda each: each.loss + MISS * each.misses)
    weights = _facing_up(fitted.weights)
    for term in sorted(weights, key=lambda term: -len(term.path)):
        if term.path and term in weights:
            weights = polisher.rounded_curve(weights, term)
    weights = polisher.without_idle_weights(weights)
    return polisher.rounded_weights(_anchored(weights) if anchor else weights)


def _facing_up(weights: Weights) -> Weights:
    """A threshold or ramp at the top level faces the way that speaks for its action. Any other
    faces the way that leaves its branch the smaller weight, which can then often go."""
    for leaf in leaves(weights):
        curve, weight, beside = leaf.path[-1], weights[leaf], weights[leaf.parent]
        if curve.opposite is None:
            continue
        if len(leaf.path) > 1 and min(abs(beside), abs(beside + weight)) < min(
            0.4, abs(weight) / 4
        ):
            turn = abs(beside + weight) < abs(beside)
        elif curve.shape in ("false", "is_not", "outside", "s_down"):
            turn = True
        else:
            turn = weight < 0 and curve.shape in ("below", "above", *_SPANS)
        if turn:
            weights = flipped(weights, leaf)
    return weights


def _anchored(weights: Weights) -> Weights:
    constants = [term for term in weights if not term.path]
    plainest = min(
        constants, key=lambda c: (sum(t.action == c.action for t in weights), -weights[c])
    )
    return {term: w - (0 if term.path else weights[plainest]) for term, w in weights.items()}


class _Polisher:
    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self.slack = max(SLACK * examples.luck, float(examples.totals.sum()) / 10_000)

    def cost(self, weights: Weights) -> float:
        chances, loss = softmax(self.examples, scores_of(self.examples, weights))
        return loss + MISS * misses_of(self.examples, chances)

    def rounded_curve(self, weights: Weights, term: Term) -> Weights:
        levels = np.unique(self.examples.values[term.path[-1].name])
        for parameter in "ab":
            options = list(dict.fromkeys(_rounder(term.path[-1], parameter, levels)))
            allowed = self.cost(weights) + self.slack if options else 0
            for value in options:
                curve = term.path[-1]
                curve = curve._replace(a=value) if parameter == "a" else curve._replace(b=value)
                changed = recurved(weights, term, curve)
                if curve.shape == "line":
                    shift = (curve.a - term.path[-1].a) / curve.b
                    changed[term.parent] += weights[term] * shift
                if value == options[-1] or self.cost(changed) <= allowed:
                    weights, term = changed, term.parent.then(curve)
                    break
        return weights

    def without_idle_weights(self, weights: Weights) -> Weights:
        """A gate that only matters together with what it holds needs no weight of its own."""
        ends = set(leaves(weights))
        fitted = fit(self.examples, weights, tolerance=0.01)
        for term in (term for term in weights if term.path and term not in ends):
            if abs(fitted.weights[term]) < 1:
                trial = fit(self.examples, {t: w for t, w in fitted.weights.items() if t != term})
                if self.cost(trial.weights) <= self.cost(fitted.weights) + self.slack:
                    fitted = trial
        kept = fit(self.examples, fitted.weights, tolerance=0.01).weights
        return {term: kept.get(term, 0.0) for term in weights}

    def rounded_weights(self, weights: Weights) -> Weights:
        for term in sorted(weights, key=lambda term: -len(term.path)):
            # A line's weight is written per game unit, so that is the number to round.
            unit = term.path[-1].b if term.path and term.path[-1].shape == "line" else None
            exact, allowed = weights[term], self.cost(weights) + self.slack / 6
            for digits in (2, 3):
                short = significant(exact / (unit or 1), digits) * (unit or 1)
                weights = {**weights, term: short if unit else round(short, digits - 1) + 0.0}
                if self.cost(weights) <= allowed:
                    break
        return weights


def _rounder(curve: Curve, parameter: str, levels: Floats) -> Iterator[float]:
    """Values to try for a parameter, roundest first. The last one changes next to nothing."""
    value = curve.a if parameter == "a" else curve.b
    if parameter in _CUTS.get(curve.shape, ""):
        span = curve.b - curve.a if curve.b > curve.a and len(_CUTS[curve.shape]) > 1 else np.inf
        reach = min(span / 3, np.ptp(levels) / 20)
        for guess in (roundest(value - reach / 4**i, value + reach / 4**i) for i in range(4)):
            yield from _cut_near(guess, levels, value)
        yield next(_cut_near(value, levels, value), value)
    elif curve.shape in _SPANS or (
        curve.shape in _SCALED and (curve.shape, parameter) != ("line", "b")
    ):
        reach = (curve.b - curve.a if curve.shape in _SPANS else curve.b) / 4
        yield from (roundest(value - reach / 3**i, value + reach / 3**i) for i in range(4))


def _cut_near(guess: float, levels: Floats, towards: float) -> Iterator[float]:
    """The roundest cut that parts the values as `guess` does."""
    at = int(np.searchsorted(levels, guess, side="right" if towards > guess else "left"))
    if 0 < at < len(levels):
        below, above = levels[at - 1 : at + 1].tolist()
        clear = min(guess - below, above - guess) > 1e-6 * abs(guess) and guess != towards
        yield guess if clear else cut_between(below, above)
