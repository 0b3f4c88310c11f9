"""From the chosen structure to formulas, in numbers that a person would write."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...brain.definitions import with_features
from ...brain.text.source import Key
from ...fit.objective import Fit
from ...fit.parameters import Parameters
from ...fit.tuning import polish
from ...formula.simplify import simplify
from ...formula.tree import PRIVATE, Call, Formula, Name, operands, rewrite, total, weighted
from ..columns.readings import Readings
from .compose import compose
from .examples import Examples, FittedTerms
from .terms import Weights, flipped, is_shared, leaves, sole, tidied

# Past this, scores gain digits and say no more.
_USUAL_LEAD = 10.0


def polished(
    readings: Readings,
    examples: Examples,
    chosen: FittedTerms,
    labels: Sequence[str],
    actions: Sequence[int],
) -> tuple[list[Formula], Fit]:
    """Write a formula in round numbers for each of `actions`. Also returns their fit."""
    fitted = examples.fit(chosen.weights, examples.loss.like(chosen.loss))
    # Scores that cover the slips too are true log-odds. They are taken if they decide alike.
    plain = examples.fit(fitted.weights, fitted.loss.strict)
    picks = [examples.scores(each.weights).argmax(axis=0) for each in (fitted, plain)]
    if np.average(picks[0] != picks[1], weights=examples.loss.sample_weight) < 0.0002:
        fitted = plain
    weights, sharpness, count = tidied(facing_up(fitted.weights)), 1.0, len(labels)
    values = dict(readings.readable(examples.values))
    fixed: list[list[Formula]] = [[] for _ in examples.offsets]
    if examples.offsets.any():
        values |= {f"{PRIVATE}offset{at}": each for at, each in enumerate(examples.offsets)}
        fixed = [[Name(f"{PRIVATE}offset{at}")] for at in range(len(fixed))]
    else:
        sharpness = _sharpness(examples, fitted)
        weights = {term: weight / sharpness for term, weight in _anchored(weights).items()}
    parts = [[compose(readings, examples, weights, sole(at, count))] for at in range(count)]
    sums: dict[str, Formula] = {}
    for owner in filter(is_shared, dict.fromkeys(term.owner for term in weights)):
        name = readings.name_for_sum(labels, owner, sums)
        sums[name] = compose(readings, examples, weights, owner)
        for at in np.flatnonzero(owner):
            parts[at].insert(0, weighted(owner[at], Name(name)))
    scores: dict[Key, Formula] = {
        (at,): total(term for part in (*parts[at], *fixed[at]) for term in operands(part, "+"))
        for at in range(count)
    }
    pinned: list[Key] = [(at,) for at in range(count) if at not in actions]
    parameters = Parameters(scores, sums, pinned)
    values = with_features(values, sums, len(examples))
    # Rounding may cost what chance could, which dispersion magnifies.
    loss = replace(fitted.loss, sample_weight=fitted.loss.sample_weight / examples.dispersion)
    fit = polish(
        replace(Fit.start(parameters, values, loss), sharpness=sharpness), examples.is_loose
    )

    def unmarked(node: Formula) -> Formula:
        match node:
            case Call("pin", (inner,)):
                return inner
            case Call("+", terms):
                return total(term for term in terms if [term] not in fixed)
        return total([]) if [node] in fixed else node

    def written(formula: Formula) -> Formula:
        formula = rewrite(parameters.filled(formula, fit.numbers), unmarked)
        return simplify(formula, conditions=readings.training.conditions)

    readings.sums |= {name: written(each) for name, each in parameters.features.items()}
    return [written(parameters.scores[at]) for at in actions], fit


def _sharpness(examples: Examples, fitted: FittedTerms) -> float:
    """How much to shrink the scores, so that drawing by them strays as often as the player did."""
    scores, loss = examples.scores(fitted.weights), fitted.loss
    lags = scores - scores.max(axis=0)
    strays = np.average(lags.argmax(axis=0) != loss.targets[:, 0], weights=loss.stakes)
    lead = float(np.median(-np.sort(lags, axis=0)[-2:][0]))
    sharpness = max(1.0, lead / _USUAL_LEAD)
    for _ in range(70):
        top = 1 / np.exp(np.maximum(lags / (1.1 * sharpness), -25)).sum(axis=0)
        if 1 - np.average(top, weights=loss.stakes) > strays or not lags.any():
            break
        sharpness *= 1.1
    return sharpness


def facing_up(weights: Weights) -> Weights:
    """Turn curves over so that they read well, which changes no score.

    A threshold or ramp at the top level faces the way that speaks for its action. Any other faces
    the way that leaves its branch the smaller weight, which can then often go.
    """
    for leaf in leaves(weights):
        curve, weight, beside = leaf.path[-1], weights[leaf], weights.get(leaf.parent, 0.0)
        if curve.opposite is None:
            continue
        if len(leaf.path) > 1 and min(abs(beside), abs(beside + weight)) < min(
            0.4, abs(weight) / 4
        ):
            turn = abs(beside + weight) < abs(beside)
        elif curve.shape in ("false", "is_not", "outside", "s_down"):
            turn = True
        else:
            turn = weight < 0 and curve.shape in ("below", "above", "rise", "fall")
        if turn:
            weights = flipped(weights, leaf)
    return weights


def _anchored(weights: Weights) -> Weights:
    constants = [term for term in weights if not term.path]
    plainest = min(
        constants, key=lambda c: (sum(t.owner[c.owner.index(1)] != 0 for t in weights), -weights[c])
    )
    return {term: w - (0 if term.path else weights[plainest]) for term, w in weights.items()}
