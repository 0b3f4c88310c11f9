"""Learning the scores of one decision: search, choose a size, and write the formulas."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Floats, Ints
from ...formula.tree import Formula, Number
from ...logs.wording import shown
from ...progress import quietly
from ..columns.readings import Readings
from ..player.hands import Hands, hands_of
from ..search.breeder import Candidate
from ..search.clock import Clock
from ..search.examples import Examples
from ..search.polish import polished
from ..search.search import GENERATIONS, Search
from ..search.sizing import preferred
from ..search.terms import Term, sole
from ..training import Habits, TradeOff
from .rehearsal import Rehearsal
from .remarks import fault_warning, habit_notes

DEFAULT_SIZE = 24
# A brain has room for terms for only so many, and each action slows every step of the search.
MOST_ACTIONS = 32
SEARCH_STATES = 16_000
FINAL_STATES = 60_000
# An exact rule is kept if it costs at most this share of a loose one: no streak gains so much.
_RIVAL = 0.82
# The emphasis at which presses cost enough accuracy to need a word.
_TELLING = 2.5
# How far an action without a formula stays below the winner.
_BEHIND = 3


@dataclass
class LearnedScores:
    """`stuck` says why no NPC could be left to make this decision, if that is so."""

    formulas: dict[str, Formula] = field(default_factory=dict)
    cooldowns: dict[str, int] = field(default_factory=dict)
    habits: Habits = field(default_factory=Habits)
    stuck: str = ""
    trade_offs: tuple[TradeOff, ...] = ()
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def learn_decision(
    readings: Readings,
    decision: str,
    clock: Clock,
    max_size: int | None,
    balance: bool = False,
    offsets: Floats | None = None,
    actions: Sequence[int] | None = None,
) -> LearnedScores:
    """Formulas for `actions` (by default all), on top of any fixed `offsets`."""
    column = readings.training.log.column(decision)
    most = max(MOST_ACTIONS, max_size or 0) if offsets is None else len(column.labels)
    counts = np.bincount(column.values, minlength=len(column.labels))
    common = np.sort(np.argsort(-counts, kind="stable")[:most])
    learner = _DecisionLearner(readings, decision, clock, balance, offsets, actions, common)
    return learner.learn(max_size)


def threshold_accuracy(readings: Readings, decision: str) -> float:
    """The share of rows that a quick search for thresholds gets right, with no habits but slips."""
    column, clock = readings.training.log.column(decision), Clock(None, quietly)
    if len(column.labels) > MOST_ACTIONS:
        return 0.0
    every = np.arange(len(column.labels))
    learner = _DecisionLearner(readings, decision, clock, False, None, None, every)
    learner.hands = Hands.steady(len(every), column.values)
    search = learner.new_search(DEFAULT_SIZE)
    clock.run(search.from_steps(), 0, 1)
    rehearsal = Rehearsal(readings, learner.hands.loss, learner.hands.idling, None)
    return rehearsal.accuracy(search.front[-1].fit.weights)


class _DecisionLearner:
    """It leaves out the rows of all but the `common` actions, which keeps the odds among those."""

    def __init__(
        self,
        readings: Readings,
        decision: str,
        clock: Clock,
        balance: bool,
        offsets: Floats | None,
        actions: Sequence[int] | None,
        common: Ints,
    ) -> None:
        self.readings, self.decision, self.clock, self.offsets = readings, decision, clock, offsets
        logged, labels = readings.training.log.column(decision).values, readings.labels(decision)
        self.labels, self.kept = tuple(labels[each] for each in common), np.isin(logged, common)
        chosen, count = np.searchsorted(common, logged) * self.kept, len(common)
        self.actions = range(count) if actions is None else actions
        self.counts = np.bincount(chosen[self.kept], minlength=count)
        # Terms that are added to a designer's scores are fitted as `refit` fits those.
        self.hands = Hands.steady(count, chosen)
        if offsets is None:
            self.hands = hands_of(readings.training, chosen, count, balance)
        loss = self.hands.loss
        self.hands = replace(
            self.hands, loss=replace(loss, sample_weight=loss.sample_weight * self.kept)
        )
        # `magnified` is how far the emphasis on timed presses magnifies their luck too.
        self.is_loose, self.magnified = False, 1.0
        habits = () if balance else (self.hands.pressed, self.hands.unmeant)
        named = (tuple(self.labels[action] for action in each) for each in habits)
        self.learned = LearnedScores(habits=Habits(*named))

    def learn(self, max_size: int | None) -> LearnedScores:
        training, clock, learned = self.readings.training, self.clock, self.learned
        options = sum(len(self.readings.labels(each)) for each in training.actions)
        # A loose player's lines are cheap, so the columns share one brain's size.
        share = (len(self.labels) - 1) / max(options - len(training.actions), 1)
        limits = max_size or DEFAULT_SIZE, max_size or int(DEFAULT_SIZE * max(share, 1 / 3))
        search, rehearsal = self._explored(limits, 0.0, 0.45)
        if learned.habits.taps and clock.has_time:
            emphasis = rehearsal.emphasis(
                (search.front[-1] if self.is_loose else search.frugal).fit
            )
            if (1.2 * emphasis < self.hands.loss.emphasis).any():
                self.hands = self.hands.with_emphasis(emphasis)
                self.magnified = float(np.sqrt(emphasis.max()))
                search, rehearsal = self._explored(limits, 0.45, 0.15)
        if clock.has_time and not training.is_trial:
            # Dozens of moves or buttons would take minutes, so they get a shorter search.
            generations = max(1, round(GENERATIONS * min(1.0, 12 / options)))
            clock.run(search.evolve(generations), 0.6, 0.35)
        chosen = self._chosen(search, rehearsal, is_sized=bool(max_size))
        self._write(chosen)
        # A loose player's rate varies with the need, and a cooldown would cap it.
        if self.offsets is None and not (training.stateless or self.is_loose):
            waits = rehearsal.cooldowns(chosen.fit.weights)
            learned.cooldowns = {self.labels[a]: rows for a, rows in waits.items()}
        if chosen.size:
            used, weight = rehearsal.used(chosen.fit.weights), self.hands.loss.emphasis
            taps = [
                self.labels[each]
                for each in sorted(used)
                if learned.habits.taps and weight[each] > _TELLING
            ]
            learned.notes += habit_notes(
                self.decision, self.hands, chosen.fit.loss, self.is_loose, taps, learned.cooldowns
            )
        return learned

    def _explored(
        self, limits: tuple[int, int], at: float, share: float
    ) -> tuple[Search, Rehearsal]:
        """Look for an exact rule, and start again if the player turns out to be loose. Each has
        its limit of size."""
        self.is_loose = False
        search = self.new_search(limits[0])
        rehearsal = Rehearsal(self.readings, self.hands.loss, self.hands.idling, self.offsets)
        self.clock.run(search.explore(), at, 0.8 * share)
        if rehearsal.is_loose(search.frugal.fit):
            self.is_loose, known = True, search.front
            loose = self.new_search(limits[1])
            self.clock.run(loose.restart(known), at + 0.8 * share, 0.2 * share)
            self.is_loose = known[-1].cost > _RIVAL * loose.front[-1].cost
            search = loose if self.is_loose else search
        return search, rehearsal

    def _examples(self, most: int) -> Examples:
        rows = np.flatnonzero(self.hands.loss.sample_weight)
        examples = self.readings.examples(self.hands.loss, rows, most, self.offsets)
        dispersion = examples.dispersion * (1 if self.is_loose else self.magnified)
        return replace(examples, is_loose=self.is_loose, dispersion=dispersion)

    def new_search(self, limit: int) -> Search:
        count = len(self.labels)
        constants = np.log(self.hands.loss.counts + 0.5) * (self.offsets is None)
        constants -= constants.mean()
        start = {Term(sole(a, count), ()): float(constants[a]) for a in self.actions}
        # Of two actions, a term for one is a term against the other, so the rarer gets them all.
        growing = [min(self.actions, key=lambda a: self.counts[a])] if count == 2 else self.actions
        owners = [sole(action, count) for action in growing]
        return Search(self.readings, self._examples(SEARCH_STATES), owners, limit, start)

    def _chosen(self, search: Search, rehearsal: Rehearsal, is_sized: bool) -> Candidate:
        """The cheapest brain that starts, stops, and gives up no action for brevity's sake."""
        front = search.front
        ranked = preferred(search, is_sized, rehearsal.streakiness)
        # An exact rule's largest brain may take an action only where the player happened to lapse.
        needed = rehearsal.used((front[-1] if self.is_loose else search.frugal).fit.weights)
        whole = next(each for each in ranked if rehearsal.used(each.fit.weights) >= needed)
        chosen = next(
            each
            for each in (whole, *ranked)
            if self.offsets is not None or not rehearsal.faults(each.fit.weights)
        )
        reason = "the likeliest" if chosen is front[-1] else "more would explain too little"
        if chosen is not whole:
            reason = f"size {whole.size} would get stuck"
        if whole.size and not chosen.size:
            fault = rehearsal.faults(whole.fit.weights)[0]
            reads = dict.fromkeys(curve.name for term in whole.fit.weights for curve in term.path)
            self.learned.stuck = fault_warning(self.decision, fault, self.labels, [*reads])
        share = float(self.kept.mean())
        self.learned.trade_offs = tuple(
            TradeOff(
                each.size,
                share * rehearsal.accuracy(each.fit.weights),
                each is chosen,
                reason * (each is chosen),
            )
            for each in front
        )
        return chosen

    def _write(self, chosen: Candidate) -> None:
        examples = self._examples(FINAL_STATES)
        formulas, fit = polished(self.readings, examples, chosen.fit, self.labels, self.actions)
        names = [self.labels[each] for each in self.actions]
        self.learned.formulas = dict(zip(names, formulas, strict=True))
        if not self.kept.all():
            self._add_rare_actions(float(fit.scores.max(axis=0).min()))

    def _add_rare_actions(self, least_top_score: float) -> None:
        learned, every = self.learned, self.readings.labels(self.decision)
        losing, share = Number(float(np.floor(least_top_score)) - _BEHIND), float(self.kept.mean())
        learned.formulas = {action: learned.formulas.get(action, losing) for action in every}
        learned.warnings.append(
            f"{shown(self.decision)} has {len(every)} actions. Formulas were learned for the "
            f"{len(self.labels)} commonest, which cover {share:.0%} of the rows; the rest get a "
            "low score. If they are combinations, log each part in a column of its own. Otherwise "
            "raise --max-size, or try --model dn."
        )
