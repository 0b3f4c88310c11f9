"""A pick's formulas, from the one search.

The search finds a score. A test in it that nobody ever gets past becomes the pick's `when`, and a
text whose values all matter becomes a tier list. The search then goes on with those held still.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, commonest
from ...fit.calibration import RIDGE, STRICT_SHARE
from ...fit.loss import Loss
from ...fit.picks import MARGIN, PASSES, SCORE, Picks
from ...fit.weights import solve
from ...formula.printing import formula_key
from ...formula.simplify import simplify
from ...formula.tree import PRIVATE, Formula, Name, Number, call, operands, substituted, total
from ..columns.readings import Readings
from ..conditions import all_of
from ..search.clock import Clock
from ..search.compose import compose, curve_formula
from ..search.curves import SHAPES, STRAIGHT, Curve
from ..search.examples import Examples, FittedTerms
from ..search.polish import facing_up, rounded
from ..search.search import Search
from ..search.sizing import preferred
from ..search.terms import Term, Weights, assuming, leaves, sole

DEFAULT_SIZE = 16
_SEARCH_CANDIDATES = 12_000
_ROUNDS = 3
# A text with more values than the first may become a tier list, of up to the second.
_FEW_VALUES, _TIER_VALUES = 3, 400
# Scales a tier's columns so that the pull towards zero expects odds within a factor of three.
_TIER_SCALE = RIDGE**0.5
# The constant of the score, and the margin for whoever was picked last.
LEVEL_TERM, MARGIN_TERM = (Term(sole(output, 3), ()) for output in (SCORE, MARGIN))


class PickFormulas(NamedTuple):
    score: Formula
    when: Formula | None
    above: float | None
    tiers: dict[str, dict[str, float]]
    margin: float


def pick_search(readings: Readings, examples: Examples, limit: int, has_margin: bool) -> Search:
    """A search for one score that all candidates share."""
    start = dict.fromkeys([LEVEL_TERM, MARGIN_TERM] if has_margin else [LEVEL_TERM], 0.0)
    return Search(readings, examples, [LEVEL_TERM.owner], limit, start)


def learn_formulas(
    readings: Readings,
    examples: Examples,
    clock: Clock,
    max_size: int | None,
    texts: Collection[str] = (),
    is_brief: bool = False,
) -> PickFormulas:
    """Learn a pick from examples whose loss is `Picks`. `texts` may become tier lists.

    The margin is the one that makes the log likeliest, and has not been tried running free.
    """
    sample = examples.sample(_SEARCH_CANDIDATES, np.random.default_rng(0))
    assert isinstance(sample.loss, Picks)
    rules = _Rules(readings, must_pick=bool((sample.loss.chosen >= 0).all()))
    best, limit = None, max_size or DEFAULT_SIZE
    for turn in range(_ROUNDS):
        search = rules.search(sample, limit)
        price = search.term_price
        if best is not None:
            clock.run(search.pruned_back(search.rate(best.weights, best.loss)), turn / 6, 0)
        if not clock.run(search.from_steps(), turn / 6, 1 / 6) or turn == _ROUNDS - 1:
            break
        best = preferred(search, bool(max_size))[0].fit
        more, best = rules.extended(sample, best, texts, price)
        if more is rules or more.size > limit:
            break
        rules = more
    if clock.run(search.from_lines(), 1 / 2, 1 / 4) and not is_brief:
        clock.run(search.evolve(), 3 / 4, 1 / 4)
    rules, best = rules.extended(sample, preferred(search, bool(max_size))[0].fit, (), price)
    return rules.written(examples, best)


@dataclass(frozen=True)
class _Rules:
    """What stands outside the search: the tests of `when`, tier lists by their codes, and
    whether whoever passes is good enough to be picked."""

    readings: Readings
    tests: tuple[Curve, ...] = ()
    tiers: dict[str, Floats] = field(default_factory=dict)
    must_pick: bool = False

    @property
    def size(self) -> int:
        return self.readings.size([each.name for each in self.tests]) + len(self.tiers)

    def applied(self, examples: Examples) -> Examples:
        offsets = np.zeros_like(examples.offsets)
        offsets[PASSES] = examples.column(self.tests) - 1
        for name, table in self.tiers.items():
            offsets[SCORE] += table[examples.values[name].astype(np.intp)]
        return replace(examples, offsets=offsets, loss=self._loss(examples, examples.loss))

    def _loss(self, examples: Examples, like: Loss) -> Picks:
        loss = examples.loss.like(like)
        assert isinstance(loss, Picks)
        return replace(loss, must_pick=self.must_pick)

    def fit(self, examples: Examples, weights: Weights, like: Loss) -> FittedTerms:
        return self.applied(examples).fit(weights, self._loss(examples, like))

    def search(self, examples: Examples, limit: int) -> Search:
        assert isinstance(examples.loss, Picks)
        remembers = bool(examples.loss.targets.was_picked.any())
        return pick_search(self.readings, self.applied(examples), limit - self.size, remembers)

    def extended(
        self, examples: Examples, best: FittedTerms, texts: Collection[str], price: float
    ) -> tuple["_Rules", FittedTerms]:
        """Take over from a score each tier list and test that does as well. `price` is a term's."""
        rules = self
        for name in texts:
            if name not in self.tiers and len(self.readings.labels(name)) > _FEW_VALUES:
                tiered, fit, cost = rules._with_tier(examples, best, name)
                # Each test for one value that goes saves its price, and is one less to read.
                saved = 2 * (len(best.weights) - len(fit.weights)) - 1
                if cost < best.neglogp + price * saved:
                    rules, best = tiered, fit
        while tries := [*rules._variations(examples, best)]:
            _, other, fit = min(tries, key=lambda each: each[0])
            if fit.neglogp > best.neglogp + price / 2:
                break
            rules, best = other, fit
        return rules, best

    def _variations(
        self, examples: Examples, best: FittedTerms
    ) -> Iterator[tuple[float, "_Rules", FittedTerms]]:
        """Try each of the score's tests as a rule, and doing without a rule or `above`."""
        loss = self._loss(examples, best.loss)
        curves = dict.fromkeys(term.path[-1] for term in best.weights if term.path)
        for test in (x for c in curves if SHAPES[c.shape].is_test for x in (c, c.opposite) if x):
            if examples.column((test,))[loss.targets.is_picked].mean() > 1 - loss.most_slips / 2:
                for rule in (*_sides(test), test):
                    rules = replace(self, tests=(*self.tests, rule))
                    fit = rules.fit(examples, assuming(best.weights, test), loss)
                    yield fit.neglogp + SHAPES[rule.shape].penalty, rules, fit
        fewer = [replace(self, tests=tuple(x for x in self.tests if x != t)) for t in self.tests]
        for rules in fewer if self.must_pick else [*fewer, replace(self, must_pick=True)]:
            fit = rules.fit(examples, best.weights, loss)
            yield fit.neglogp, rules, fit

    def _with_tier(
        self, examples: Examples, best: FittedTerms, name: str
    ) -> tuple["_Rules", FittedTerms, float]:
        """Fit a number for each of a text's values, in place of the terms that test it.

        The cost that comes back is the negative log evidence, by Laplace's approximation.
        """
        weights = {t: w for t, w in best.weights.items() if all(c.name != name for c in t.path)}
        others = replace(self, tiers={n: x for n, x in self.tiers.items() if n != name})
        codes = examples.values[name].astype(np.intp)
        common, table = commonest(codes, _TIER_VALUES), np.zeros(len(self.readings.labels(name)))
        columns, signs = examples.design(weights)
        columns = np.vstack([columns, (codes == common[:, None]) * np.float32(_TIER_SCALE)])
        signs = np.vstack([signs, [LEVEL_TERM.owner] * len(common)], dtype=np.float32)
        start = np.append([*weights.values()], self.tiers.get(name, table)[common] / _TIER_SCALE)
        loss, offsets = self._loss(examples, best.loss), others.applied(examples).offsets
        found, own = solve(loss, columns, signs, offsets, start, 0.05), len(weights)
        table[common] = found.weights[own:] * _TIER_SCALE
        doubts = np.linalg.eigvalsh(found.curvature[own:, own:] / RIDGE).clip(1)
        rules = replace(self, tiers={**self.tiers, name: table})
        fitted = dict(zip(weights, found.weights.tolist(), strict=False))
        fit = rules.fit(examples, fitted, found.loss_value.loss)
        return rules, fit, found.cost + float(np.log(doubts).sum()) / 2

    def written(self, examples: Examples, best: FittedTerms) -> PickFormulas:
        rules, readings = self, self.readings
        for name in self.tiers:
            rules, best, _ = rules._with_tier(examples, best, name)
        examples, best = rules.applied(examples), rules.fit(examples, best.weights, best.loss)
        weights = facing_up(best.weights)
        # The game sees only who is best, so the weight of a lone term tells it nothing.
        is_lone = not self.tiers and len(leaves(weights)) == 1
        unit = _unit(examples, best._replace(weights=weights), is_lone)
        weights = {term: weight / unit for term, weight in weights.items()}
        level, margin = weights.pop(LEVEL_TERM), weights.pop(MARGIN_TERM, 0.0)

        tiers, given = {}, {}
        for name, table in rules.tiers.items():
            decimals = 1 - int(np.floor(np.log10(np.abs(table).max() / unit + 1e-9)))
            table = (table / unit).round(decimals) + 0.0
            codes = examples.values[name].astype(np.intp)
            given[call("tier", Name(name))] = table[codes]
            seen = commonest(codes, _TIER_VALUES).tolist()
            listed = [(readings.labels(name)[code], table.item(code)) for code in seen]
            tiers[name] = dict(sorted(listed, key=lambda each: -each[1]))
        names = {formula_key(each): each for each in given}
        terms = [
            *map(Name, names),
            *operands(compose(readings, examples, weights, LEVEL_TERM.owner), "+"),
        ]
        tests = [curve_formula(readings, examples, each) for each in self.tests]
        when = {PRIVATE: all_of(tests)} if tests else {}
        scores = [
            total([*terms, Number(0.0 if self.must_pick else level)]),
            call("pin", margin),
            call("+", Name(PRIVATE), call("pin", -1)) if tests else call("pin", 0),
        ]
        columns = dict(zip(names, given.values(), strict=True))
        done = rounded(readings, examples, best.loss, scores, unit, when, columns)
        terms = [*operands(substituted(done.scores[SCORE], names), "+")]
        above = 0.0 - sum(each.value for each in terms if isinstance(each, Number))
        score = total(each for each in terms if not isinstance(each, Number))
        score = simplify(score, conditions=readings.training.conditions)
        return PickFormulas(
            score, done.features.get(PRIVATE), None if self.must_pick else above, tiers, margin
        )


def _sides(test: Curve) -> list[Curve]:
    """The two thresholds that a band is made of. One may be all that matters."""
    if test.shape not in ("inside", "outside"):
        return []
    shapes = ("above", "below") if test.shape == "inside" else ("below", "above")
    return [Curve(test.name, *each) for each in zip(shapes, (test.a, test.b), strict=True)]


def _unit(examples: Examples, best: FittedTerms, is_lone: bool) -> float:
    """What the scores are divided by: a strict rule or a lone term has its chief input's units."""
    loss = examples.loss.like(best.loss)
    assert isinstance(loss, Picks)
    weights: Weights = {term: weight for term, weight in best.weights.items() if term.path}
    misses = examples.judge(best.weights, loss).misses
    if not (is_lone or (weights and misses <= (1 - STRICT_SHARE) * loss.stakes.sum())):
        return 1.0
    chief = max(weights, key=lambda each: abs(weights[each]) * examples.column(each.path).std())
    scales = [curve.b for curve in chief.path if curve.shape in STRAIGHT]
    return abs(weights[chief]) / float(np.prod(scales)) or 1.0
