"""Learning the formula of one number, with the search that a choice's scores get."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...fit.amounts import Amounts, AmountsValue
from ...fit.calibration import FEWEST_LAPSES, FINEST_WOBBLE, HEEDED_ERROR, MOST_LAPSES, TRAVEL_SHARE
from ...fit.gauge import Gauge, fenced
from ...fit.loss import Loss
from ...formula.simplify import simplify
from ...formula.tree import Formula, Name, call, size, substituted
from ...logs.timing import paired_rows
from ...logs.wording import shown
from ..columns.readings import Readings
from ..player.hands import idling
from ..search.breeder import Candidate
from ..search.clock import Clock
from ..search.compose import compose
from ..search.examples import Examples, FittedTerms
from ..search.polish import facing_up, rounded
from ..search.search import DEFAULT_SIZE, Search
from ..search.terms import Term, Weights
from ..training import TradeOff, TrainingSet
from .gates import in_use

# A number says more than a choice does, so fewer rows serve.
SEARCH_STATES, FINAL_STATES = 6_000, 20_000
_SKETCH_STATES, _SKETCH_SIZE = 1_000, 12
_ECHO_ROWS = 3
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
    return _AmountLearner(readings, name, max_size).learn(clock)


def sketch(training: TrainingSet) -> tuple[Formula, int]:
    """A quick formula for the one amount, in the training set's names, and its count of reads."""
    return _AmountLearner(Readings(training), training.amounts[0], _SKETCH_SIZE).sketch()


class _AmountLearner:
    def __init__(self, readings: Readings, name: str, max_size: int | None) -> None:
        self.readings = readings.with_in_place(dict.fromkeys(_sizes(readings)))
        self.name, self.log = name, readings.training.log
        logged = fenced(self.log.column(name).values)
        self.is_sized, limit = max_size is not None, max_size or DEFAULT_SIZE
        self.idle = idling(readings.training, name)
        self.tests, self.rows = in_use(readings.training, logged, ~self.idle, limit // 2)
        self.limit = limit - len(self.tests)
        self.gauge = Gauge.of(logged[self.rows])
        self.loss = self.gauge.loss(logged)

    def sketch(self) -> tuple[Formula, int]:
        search = self._search(_SKETCH_STATES)
        fitted = _outline(search).fit
        whole = self._within_travel(self._aim(search.examples, fitted), fitted.loss)
        return substituted(whole, self.readings.extracted), size(whole)

    def learn(self, clock: Clock) -> LearnedAmount:
        outline = _outline(self._search(_SKETCH_STATES)).fit
        self.rows[self._at_rest_by_rule(outline)] = True
        search = self._explored(clock, 0.0, outline.weights, outline.loss)
        if clock.has_time and not _lapses_are_blind(search.examples, search.front[-1].fit):
            self.loss = self.loss.strict
            search = self._explored(clock, 0.25, outline.weights, outline.loss.strict)
        if clock.has_time and not self.readings.training.is_trial:
            clock.run(search.evolve(), 0.5, 0.45)
        chosen, steps = self._chosen(search)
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

    def _at_rest_by_rule(self, outline: FittedTerms) -> Ints:
        """The idle rows that the outline foretells. They may be all that shows how games start."""
        assert isinstance(outline.loss, Amounts)
        rows = np.flatnonzero(self.idle)
        rows = rows[:: len(rows) // FINAL_STATES + 1]
        idle = self.readings.rows(self.loss.on(rows), rows, None)
        misses = np.abs(_given(idle, outline) - idle.loss.targets)
        return np.extract(misses < outline.loss.wobble, rows)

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

    def _examples(self, most: int) -> Examples:
        examples = self.readings.examples(self.loss, np.flatnonzero(self.rows), most)
        # Each example counts once, so the search's tolerances mean the same on any length of log.
        sample_weight = examples.loss.sample_weight / np.float32(examples.dispersion)
        return replace(
            examples, loss=replace(examples.loss, sample_weight=sample_weight), dispersion=1.0
        )

    def _search(self, most: int) -> Search:
        start = {Term(_OWNER, ()): float(self.loss.targets[self.rows].mean())}
        return Search(self.readings, self._examples(most), [_OWNER], self.limit, start)

    def _explored(self, clock: Clock, done: float, outline: Weights, loss: Loss) -> Search:
        """Search from nothing, and then from an outline with its own loss."""
        search = self._search(SEARCH_STATES)
        if clock.run(search.explore(), done, 0.2):
            start = search.tuned(search.rate(outline, search.examples.loss.like(loss)))
            clock.run(search.pruned_back(start), done + 0.2, 0.05)
        return search

    def _chosen(self, search: Search) -> tuple[Candidate, tuple[TradeOff, ...]]:
        """Choose a size by the error that a game would feel, and rate every size.

        The likelihood would not do: it rewards each halving of an error that is slight already.
        """
        front, loss = search.front, search.examples.loss
        shares = loss.sample_weight / loss.sample_weight.sum()
        misses = np.array([_given(search.examples, each.fit) - loss.targets for each in front])
        squares, spread = misses**2 @ shares, (loss.targets - loss.targets @ shares) ** 2 @ shares
        # Lapses swell every size's squares alike, and would hide what a term is worth.
        errors = np.abs(misses) @ shares if self.loss.lapses else np.sqrt(squares)
        price = 0.0 if self.is_sized else TRAVEL_SHARE * np.ptp(loss.targets)
        at = int(np.argmin(errors + price * np.array([each.size for each in front])))
        reason = "the least error" if at == errors.argmin() else "more would hardly cut the error"
        return front[at], tuple(
            TradeOff(
                each.size + len(self.tests),
                float(1 - squares[i] / (spread or 1)),
                i == at,
                reason * (i == at),
            )
            for i, each in enumerate(front)
        )

    def _written(self, chosen: FittedTerms) -> tuple[Formula, Amounts]:
        examples = self._examples(FINAL_STATES)
        fitted = examples.fit(chosen.weights, examples.loss.like(chosen.loss))
        aim = self._aim(examples, fitted)
        (aim,), _, fit = rounded(self.readings, examples, fitted.loss, [aim], self.gauge.scale)
        assert isinstance(fit.loss, Amounts)
        whole = self._within_travel(aim, fit.loss)
        return simplify(whole, conditions=self.readings.training.conditions), fit.loss

    def _aim(self, examples: Examples, fitted: FittedTerms) -> Formula:
        weights = {term: w / self.gauge.scale for term, w in facing_up(fitted.weights).items()}
        return compose(self.readings, examples, weights, _OWNER)

    def _within_travel(self, aim: Formula, loss: Loss) -> Formula:
        assert isinstance(loss, Amounts)
        return self.gauge.written(aim, loss.travel, self.tests)


def _sizes(readings: Readings) -> Iterator[Formula]:
    """Each signed input without its sign: a pedal answers to a bend, whichever way it goes."""
    for name, each in readings.training.inputs.items():
        is_even = each.kind == "number" and 0 < -each.min < 3 * each.max < -9 * each.min
        if is_even and name in readings.kinds and f"abs({name})" not in readings.kinds:
            yield call("abs", Name(name))


def _outline(search: Search) -> Candidate:
    """A short search: every line at once, one bend, and a few more terms.

    Lapses flatten a first fit of a control that is mostly at an end, and then hide in its wobble.
    So the lines are fitted again with a small wobble, which makes lapses stand out.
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
    # The rows past a bend would pass for lapses too.
    bent = search.with_slips(search.bent(search.without_slips(current)))
    current = min(current, bent, key=search.penalised_cost)
    return min(current, search.explaining_slips(current), key=search.penalised_cost)


def _given(examples: Examples, fitted: FittedTerms) -> Floats:
    assert isinstance(fitted.loss, Amounts)
    return np.asarray(fitted.loss.travel.given(examples.scores(fitted.weights)[0]), dtype=float)


def _lapses_are_blind(examples: Examples, fitted: FittedTerms) -> bool:
    """Whether the odd rows are true lapses, which owe nothing to the state.

    If heeding them foretells the player better, they were a person's boldest moves, and the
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
    return bool(heeding > HEEDED_ERROR * forgiving)
