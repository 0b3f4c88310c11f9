"""From the chosen structure to formulas, in numbers that a person would write."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...brain.definitions import with_features
from ...brain.text.source import Key
from ...fit.loss import Loss
from ...fit.objective import Fit
from ...fit.parameters import Parameters
from ...fit.player import PlayerLoss
from ...fit.tuning import polish
from ...formula.simplify import simplify
from ...formula.tree import (
    PRIVATE,
    Call,
    Formula,
    Name,
    Number,
    is_call,
    operands,
    rewrite,
    substituted,
    total,
    weighted,
)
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
    # Holds and weights settle slowly, so the search's rough fit still shows where it started.
    fitted = examples.fit(chosen.weights, examples.loss.like(chosen.loss), tolerance=0.01)
    # Scores that cover the slips too are true log-odds. They are taken if they decide alike.
    plain = examples.fit(fitted.weights, fitted.loss.strict)
    picks = [examples.scores(each.weights).argmax(axis=0) for each in (fitted, plain)]
    if np.average(picks[0] != picks[1], weights=examples.loss.sample_weight) < 0.0002:
        fitted = plain
    weights, sharpness, count = tidied(facing_up(fitted.weights)), 1.0, len(labels)
    given: dict[str, Floats] = {}
    fixed: list[list[Formula]] = [[] for _ in examples.offsets]
    if examples.offsets.any():
        given = {f"{PRIVATE}offset{at}": x.astype(float) for at, x in enumerate(examples.offsets)}
        fixed = [[Name(name)] for name in given]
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
    scores = [
        total(term for part in (*parts[at], *fixed[at]) for term in operands(part, "+"))
        for at in range(count)
    ]
    pinned = [at for at in range(count) if at not in actions]
    done = rounded(readings, examples, fitted.loss, scores, sharpness, sums, given, pinned)

    def written(formula: Formula) -> Formula:
        own = (term for term in operands(formula, "+") if [term] not in fixed)
        return simplify(total(own), conditions=readings.training.conditions)

    readings.sums |= {name: written(each) for name, each in done.features.items()}
    return [written(done.scores[at]) for at in actions], done.fit


class Rounded(NamedTuple):
    scores: list[Formula]
    features: dict[str, Formula]
    fit: Fit


def rounded(
    readings: Readings,
    examples: Examples,
    loss: Loss,
    scores: Sequence[Formula],
    sharpness: float,
    features: Mapping[str, Formula] | None = None,
    given: Mapping[str, Floats] | None = None,
    pinned: Collection[int] = (),
) -> Rounded:
    """Round the numbers in a formula for each of the loss's outputs, and in their `features`.

    The loss sees them times `sharpness`. They may read the `given` columns too.
    """
    keyed: dict[Key, Formula] = {(at,): each for at, each in enumerate(scores)}
    parameters = Parameters(keyed, features or {}, [(at,) for at in pinned])
    values = {**readings.readable(examples.values), **(given or {})}
    values = with_features(values, features or {}, len(examples))
    # Rounding may cost what chance could, which dispersion magnifies.
    loss = replace(loss, sample_weight=loss.sample_weight / examples.dispersion)
    fit = replace(Fit.start(parameters, values, loss), sharpness=sharpness)
    fit = polish(fit, examples.is_loose) if parameters.tunable else fit

    def plain(node: Formula) -> Formula:
        """Without pins, and without a threshold that rounding has moved past every row."""
        if is_call(node, "<", ">", "band") and len(np.unique(truths := fit.value(node))) == 1:
            return Number(float(truths[0]))
        return node.args[0] if isinstance(node, Call) and node.function == "pin" else node

    def written(formula: Formula) -> Formula:
        formula = rewrite(parameters.filled(formula, fit.numbers), plain)
        return substituted(formula, readings.in_place)

    named = {name: written(each) for name, each in parameters.features.items()}
    return Rounded([*map(written, parameters.scores)], named, fit)


def _sharpness(examples: Examples, fitted: FittedTerms) -> float:
    """How much to shrink the scores, so that drawing by them strays as often as the player did."""
    scores, loss = examples.scores(fitted.weights), fitted.loss
    assert isinstance(loss, PlayerLoss)
    lags = scores - scores.max(axis=0)
    strays = np.average(lags.argmax(axis=0) != loss.chosen, weights=loss.stakes)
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
