"""A pick's formulas, from the one search.

The search finds a score. A test in it that nobody ever gets past becomes the pick's `when`, and a
text whose values all matter becomes a tier list. After each stage of the search, those are
brought up to date, and it goes on with them held still.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, commonest
from ...fit.calibration import RIDGE, STRICT_SHARE
from ...fit.loss import Loss
from ...fit.picks import MARGIN, PASSES, SCORE, Picks, PicksValue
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
    limit = max_size or DEFAULT_SIZE
    search, judged = rules.search(sample, limit), None
    stages = _STAGES[:-1] if is_brief else _STAGES
    for turn, stage in enumerate(stages):
        # A stage is repeated only under new rules.
        if judged and stage is stages[turn - 1]:
            continue
        is_in_time = clock.run(stage(search), turn / len(stages), 1 / len(stages))
        if (best := preferred(search, bool(max_size))[0]) is not judged:
            more, fit = rules.extended(sample, best.fit, texts, search.term_price)
            judged = best
            if more is not rules and more.size <= limit:
                rules, search, judged = more, more.search(sample, limit), None
                known = search.pruned_back(search.rate(fit.weights, fit.loss))
                clock.run(chain(known, _all_lines(search)), (turn + 1) / len(stages), 0)
        if not is_in_time:
            break
    return rules.written(examples, preferred(search, bool(max_size))[0].fit)


def _all_lines(search: Search) -> Iterator[float]:
    return search.restart([])


_STAGES = (_all_lines, Search.from_steps, Search.from_steps, Search.from_lines, Search.evolve)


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
            if len(self.readings.labels(name)) > _FEW_VALUES:
                tiered, fit, cost = rules._with_tier(examples, best, name)
                # Each test for one value that goes saves its price, and is one less to read.
                saved = 2 * (len(best.weights) - len(fit.weights)) - 1
                # A list that is there already is only fitted anew.
                cost = fit.neglogp if name in self.tiers else cost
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
        """Try a rule in place of each of the score's curves, and doing without a rule, a tier list
        or `above`."""
        loss = self._loss(examples, best.loss)
        value = self.applied(examples).judge(best.weights, loss)
        assert isinstance(value, PicksValue)
        for curve in dict.fromkeys(term.path[-1] for term in best.weights if term.path):
            usual, tests = self._tests_for(curve, examples, value)
            for test in tests:
                rules = replace(self, tests=(*self.tests, test))
                fit = rules.fit(examples, assuming(best.weights, usual), loss)
                yield fit.neglogp + SHAPES[test.shape].penalty, rules, fit
        fewer = [replace(self, tests=tuple(x for x in self.tests if x != t)) for t in self.tests]
        fewer += [self._without_tier(name) for name in self.tiers]
        for rules in fewer if self.must_pick else [*fewer, replace(self, must_pick=True)]:
            fit = rules.fit(examples, best.weights, loss)
            yield fit.neglogp, rules, fit

    def _tests_for(
        self, curve: Curve, examples: Examples, value: PicksValue
    ) -> tuple[Curve, list[Curve]]:
        """A curve turned the way that the picks mostly are, and the rules that may replace it."""
        is_picked, ways = value.loss.targets.is_picked, filter(None, (curve, curve.opposite))
        share, usual = max((examples.column((each,))[is_picked].mean(), each) for each in ways)
        tests = [usual] if SHAPES[usual.shape].is_test else []
        if tests and share < 1 - value.loss.most_slips / 2:
            return usual, []
        if usual.shape in ("above", "below") or self.readings.kinds[curve.name] != "number":
            return usual, tests
        return usual, [*_bounds(curve.name, examples.values[curve.name], value), *tests]

    def _without_tier(self, name: str) -> "_Rules":
        return replace(self, tiers={n: x for n, x in self.tiers.items() if n != name})

    def _with_tier(
        self, examples: Examples, best: FittedTerms, name: str
    ) -> tuple["_Rules", FittedTerms, float]:
        """Fit a number for each of a text's values, in place of the terms that test it.

        The cost that comes back is the negative log evidence, by Laplace's approximation.
        """
        weights = {t: w for t, w in best.weights.items() if all(c.name != name for c in t.path)}
        codes = examples.values[name].astype(np.intp)
        common, table = commonest(codes, _TIER_VALUES), np.zeros(len(self.readings.labels(name)))
        columns, signs = examples.design(weights)
        columns = np.vstack([columns, (codes == common[:, None]) * np.float32(_TIER_SCALE)])
        signs = np.vstack([signs, [LEVEL_TERM.owner] * len(common)], dtype=np.float32)
        start = np.append([*weights.values()], self.tiers.get(name, table)[common] / _TIER_SCALE)
        loss, others = self._loss(examples, best.loss), self._without_tier(name).applied(examples)
        found, own = solve(loss, columns, signs, others.offsets, start, 0.05), len(weights)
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


def _bounds(name: str, values: Floats, value: PicksValue) -> Iterator[Curve]:
    """The tightest thresholds that let through all whom the player picked, slips aside."""
    loss = value.loss
    meant = values[loss.targets.is_picked & (value.trusted > loss.decision_weight / 2)[loss.groups]]
    if len(meant) and values.min() < meant.min():
        yield Curve(name, "above", np.nextafter(meant.min(), -np.inf))
    if len(meant) and values.max() > meant.max():
        yield Curve(name, "below", np.nextafter(meant.max(), np.inf))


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
