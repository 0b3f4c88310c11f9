"""Learning the formula of one number, with the search that a choice's scores get."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats
from ...fit.amounts import Amounts, AmountsValue
from ...fit.calibration import ERROR_SHARE, FEWEST_LAPSES, FINEST_WOBBLE, MOST_LAPSES, TRAVEL_SHARE
from ...fit.gauge import Gauge, fenced
from ...formula.simplify import simplify
from ...formula.tree import Formula, Name, call
from ...logs.holdout import folds
from ...logs.timing import paired_rows
from ...logs.wording import shown
from ..columns.readings import Readings
from ..player.hands import idling
from ..search.clock import Clock
from ..search.compose import compose
from ..search.examples import Examples, FittedTerms
from ..search.polish import facing_up, rounded
from ..search.search import DEFAULT_SIZE, Search
from ..search.terms import Term
from ..training import TradeOff
from .gates import in_use

# A number says more than a choice does, so fewer rows serve.
SEARCH_STATES, FINAL_STATES = 6_000, 20_000
FOLDS = 4
# Fewer rows than this are too few to keep some back: the price of each term decides alone.
MIN_VALIDATED_ROWS = 400
_ECHO_ROWS = 3
_BENDS = 2
_OWNER = (1,)


@dataclass
class LearnedAmount:
    formula: Formula
    trade_offs: tuple[TradeOff, ...]
    notes: list[str]
    warnings: list[str]


def learn_amount(
    readings: Readings, name: str, clock: Clock, max_size: int | None
) -> LearnedAmount:
    return _AmountLearner(readings, name, clock, max_size).learn()


class _AmountLearner:
    def __init__(self, readings: Readings, name: str, clock: Clock, max_size: int | None) -> None:
        self.readings = readings.with_in_place(dict.fromkeys(_sizes(readings)))
        self.name, self.clock = name, clock
        self.log = readings.training.log
        logged = fenced(self.log.column(name).values)
        self.is_sized, limit = max_size is not None, max_size or DEFAULT_SIZE
        begun = ~idling(readings.training, name)
        self.tests, self.rows = in_use(readings.training, logged, begun, limit // 2)
        self.limit = limit - len(self.tests)
        self.gauge = Gauge.of(logged[self.rows])
        self.loss = self.gauge.loss(logged)

    def learn(self) -> LearnedAmount:
        search = self._explored(0.0)
        if self.clock.has_time and not _lapses_are_blind(search.examples, search.front[-1].fit):
            self.loss = self.loss.strict
            search = self._explored(0.25)
        if self.clock.has_time and not self.readings.training.is_trial:
            self.clock.run(search.evolve(), 0.5, 0.45)
        steps = self._trade_offs(search, not self.is_sized)
        chosen = search.best[next(step.size for step in steps if step.chosen) - len(self.tests)]
        formula, loss = self._written(chosen.fit)
        notes = []
        if chosen.size and loss.lapses >= 2 * FEWEST_LAPSES:
            notes.append(
                f"For {shown(self.name)}, {'at least' if loss.lapses >= MOST_LAPSES else 'about'} "
                f"{loss.lapses:.0%} of the rows look like lapses: nothing in the log accounts for "
                "them. The NPC does not copy them."
            )
        warnings = [
            f"For {shown(self.name)}, the brain leans on {shown(echo)}, which seems to follow from "
            "what the player did. The NPC may only go on as it is going. Log what the player "
            "reacts to, or leave out the columns behind it with --ignore."
            for echo in self._echoes(chosen.fit)
        ]
        return LearnedAmount(formula, steps, notes, warnings)

    def _echoes(self, fitted: FittedTerms) -> list[str]:
        """The input whose later values tell best what the player does now, if they tell more."""
        rows = paired_rows(self.log, _ECHO_ROWS)[0]
        rows = rows[self.rows[rows]]
        rows = rows[:: len(rows) // SEARCH_STATES + 1]
        now, later = (
            self.readings.rows(self.loss.on(rows), rows + ahead, None) for ahead in (0, _ECHO_ROWS)
        )

        def error(*moved: str) -> float:
            mixed = replace(now, values={**now.values, **{n: later.values[n] for n in moved}})
            return float(np.square(_given(mixed, fitted) - now.loss.targets).sum())

        names = list(dict.fromkeys(curve.name for term in fitted.weights for curve in term.path))
        return [min(names, key=error)] if error(*names) < 0.85 * error() else []

    def _examples(self, most: int, rows: Bools | None = None) -> Examples:
        kept = np.flatnonzero(self.rows if rows is None else self.rows & rows)
        examples = self.readings.examples(self.loss, kept, most)
        # Each example counts once, so the search's tolerances mean the same on any length of log.
        sample_weight = examples.loss.sample_weight / np.float32(examples.dispersion)
        return replace(
            examples, loss=replace(examples.loss, sample_weight=sample_weight), dispersion=1.0
        )

    def _explored(self, done: float) -> Search:
        start = {Term(_OWNER, ()): float(self.loss.targets[self.rows].mean())}
        search = Search(self.readings, self._examples(SEARCH_STATES), [_OWNER], self.limit, start)
        if self.clock.run(search.explore(), done, 0.25) and self.loss.lapses:
            _try_steep_lines(search)
        return search

    def _trade_offs(self, search: Search, smallest: bool) -> tuple[TradeOff, ...]:
        """Rate each size by fitting its weights to half of the rows and trying them on the rest."""
        front = search.front
        parts = [(search.examples, search.examples)]
        if len(self.log) >= MIN_VALIDATED_ROWS and len(front) > 1 and self.clock.has_time:
            fold = folds(self.log, [self.name], FOLDS, self.readings.training.seed)
            halves = (fold % 2 == 0, fold % 2 == 1)
            if all((each & self.rows).any() for each in halves):
                first, second = (self._examples(SEARCH_STATES, each) for each in halves)
                parts = [(first, second), (second, first)]
        errors, squares, spread = np.zeros(len(front)), np.zeros(len(front)), 0.0
        for taught, tried in parts:
            logged, sample_weight = tried.loss.targets, tried.loss.sample_weight
            spread += float(sample_weight @ np.square(logged - self.loss.targets[self.rows].mean()))
            for at, (weights, loss, *_) in enumerate(each.fit for each in front):
                misses = _given(tried, taught.fit(weights, taught.loss.like(loss))) - logged
                squares[at] += sample_weight @ np.square(misses)
                # Lapses swell every size's squares alike, and would hide what a term is worth.
                errors[at] += sample_weight @ (np.abs(misses) if self.loss.lapses else misses**2)
        errors /= sum(float(tried.loss.sample_weight.sum()) for _, tried in parts) or 1.0
        errors = errors if self.loss.lapses else np.sqrt(errors)
        best = int(errors.argmin())
        price = max(
            ERROR_SHARE * errors[best], TRAVEL_SHARE * float(np.ptp(self.loss.targets[self.rows]))
        )
        at = int(np.argmin(errors + smallest * price * np.array([x.size for x in front])))
        reason = "more would hardly cut the error"
        reason = "the least error" if at == best else reason
        return tuple(
            TradeOff(
                each.size + len(self.tests),
                float(1 - squares[i] / (spread or 1)),
                i == at,
                reason * (i == at),
            )
            for i, each in enumerate(front)
        )

    def _written(self, chosen: FittedTerms) -> tuple[Formula, Amounts]:
        examples, scale = self._examples(FINAL_STATES), self.gauge.scale
        fitted = examples.fit(chosen.weights, examples.loss.like(chosen.loss))
        weights = {term: weight / scale for term, weight in facing_up(fitted.weights).items()}
        aim = compose(self.readings, examples, weights, _OWNER)
        (aim,), _, fit = rounded(self.readings, examples, fitted.loss, [aim], scale)
        assert isinstance(fit.loss, Amounts)
        whole = self.gauge.written(aim, fit.loss.travel, self.tests)
        return simplify(whole, conditions=self.readings.training.conditions), fit.loss


def _sizes(readings: Readings) -> Iterator[Formula]:
    """Each signed input without its sign: a pedal answers to a bend, whichever way it goes."""
    for name, each in readings.training.inputs.items():
        is_even = each.kind == "number" and 0 < -each.min < 3 * each.max < -9 * each.min
        if is_even and name in readings.kinds and f"abs({name})" not in readings.kinds:
            yield call("abs", Name(name))


def _try_steep_lines(search: Search) -> None:
    """Search again from lines fitted with a small wobble, which makes lapses stand out.

    Lapses flatten a first fit of a control that is mostly at an end, and then hide in its wobble.
    """
    blank = search.best[0].fit
    lines = dict.fromkeys(search.proposer.smooth_terms(blank, [_OWNER]), 0.0)
    flat = search.rate(lines | blank.weights, blank.loss.strict).fit
    assert isinstance(flat.loss, Amounts)
    small = max(flat.loss.wobble / 4, FINEST_WOBBLE)
    steep = search.examples.fit(
        flat.weights, replace(flat.loss, wobble=small, most_wobble=small, lapses=0.1)
    )
    assert isinstance(steep.loss, Amounts)
    freed = replace(steep.loss, most_wobble=flat.loss.most_wobble)
    current = search.thinned(search.rate(steep.weights, freed))
    for _ in range(_BENDS):
        current = search.thinned(search.tuned(search.bent(search.grown(current))))
    while current.size:
        current = search.tuned(search.pruned(current))


def _given(examples: Examples, fitted: FittedTerms) -> Floats:
    assert isinstance(fitted.loss, Amounts)
    return np.asarray(fitted.loss.travel.given(examples.scores(fitted.weights)[0]), dtype=float)


def _lapses_are_blind(examples: Examples, fitted: FittedTerms) -> bool:
    """Whether the odd rows are true lapses, which owe nothing to the state.

    If heeding them foretells the player much better, they were a person's boldest moves, and the
    NPC needs those too.
    """
    strict = examples.fit(fitted.weights, fitted.loss.strict)
    sample_weight, logged = examples.loss.sample_weight, examples.loss.targets
    loss_value, steady = examples.judge(fitted.weights, fitted.loss), _given(examples, fitted)
    assert isinstance(loss_value, AmountsValue)
    odd = sample_weight - loss_value.trusted
    blind = steady + (odd @ logged - odd.sum() * steady) / sample_weight.sum()
    forgiving, heeding = (
        sample_weight @ (x - logged) ** 2 for x in (blind, _given(examples, strict))
    )
    return bool(heeding > 0.96 * forgiving)
