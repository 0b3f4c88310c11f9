"""Learning the scores of one decision: search, choose a size, and write the formulas."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Floats, Ints
from ...fit.calibration import EXACT_COST, NOTABLE_EMPHASIS, NOTABLE_HOLDS, RELEASED_SHARE
from ...fit.choices import Choices
from ...fit.objective import Fit
from ...formula.tree import Formula, Number
from ...logs.labels import is_released, is_switch
from ...logs.wording import shown
from ..columns.readings import Readings
from ..player.hands import Hands, hands_of
from ..search.breeder import Candidate
from ..search.clock import Clock
from ..search.examples import Examples
from ..search.polish import polished
from ..search.search import DEFAULT_SIZE, GENERATIONS, Search
from ..search.sizing import preferred
from ..search.terms import Term, sole
from ..training import Habits, TradeOff
from .rehearsal import Rehearsal
from .remarks import fault_warning, habit_notes

# A brain has room for terms for only so many, and each action slows every step of the search.
MOST_ACTIONS = 32
SEARCH_STATES = 16_000
# A crowd has many measures to try. Between changes of a key that is held so long, rows are near
# copies, so a sample that keeps the changes adds no chance.
_CROWD_STATES, _LONG_HOLDS = 3_000, 0.7
FINAL_STATES = 60_000
# The emphasis at which presses cost enough accuracy to need a word.
_WORTH_A_NOTE = 2.5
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
        hands = hands_of(readings.training, chosen, count)
        if is_switch(self.labels):
            # To let go of a held button for a moment is a rest, and no press.
            is_up = [*map(is_released, self.labels)]
            hands = replace(hands, parity=np.where(is_up, 1.0, hands.parity))
        weights = hands.loss.sample_weight * self.kept
        self.hands = hands = replace(hands, loss=replace(hands.loss, sample_weight=weights))
        habits = (tuple(self.labels[a] for a in each) for each in (hands.pressed, hands.unmeant))
        self.learned = LearnedScores(habits=Habits() if balance else Habits(*habits))
        if balance:
            rows = hands.loss.counts
            even = rows.max() / np.where(rows > 0, rows, rows.max())
            self.hands = replace(hands, parity=np.ones(count)).with_emphasis(even)

    def learn(self, max_size: int | None) -> LearnedScores:
        training, clock, learned = self.readings.training, self.clock, self.learned
        hands, search = self._explored(max_size)
        if clock.has_time and not training.is_trial:
            # Dozens of moves or buttons would take minutes, so they get a shorter search.
            generations = max(1, round(GENERATIONS * min(1.0, 12 / training.action_count)))
            clock.run(search.evolve(generations), 0.6, 0.35)
        rehearsal = Rehearsal(self.readings, hands, self.offsets)
        # What is added to a designer's scores must earn its place, whatever room there is.
        chosen = self._chosen(search, rehearsal, is_sized=bool(max_size) and self.offsets is None)
        if (restraint := rehearsal.restraint(chosen.fit.weights)).min() < 1:
            hands = hands.with_emphasis(restraint)
        self._write(hands, chosen)
        # A loose player's rate varies with the need, and a cooldown would cap it.
        if self.offsets is None and not (training.stateless or hands.is_loose):
            waits = rehearsal.cooldowns(chosen.fit.weights)
            learned.cooldowns = {self.labels[a]: rows for a, rows in waits.items()}
        if chosen.size:
            emphasis, used = hands.loss.emphasis, rehearsal.used(chosen.fit.weights)
            taps = [a for a in sorted(used) if emphasis and emphasis[a] > _WORTH_A_NOTE]
            named = [self.labels[action] for action in taps if action in hands.pressed]
            learned.notes += habit_notes(
                self.decision, hands, chosen.fit.loss, named, learned.cooldowns
            )
        return learned

    def _explored(self, max_size: int | None) -> tuple[Hands, Search]:
        """Look for an exact rule. What that leaves unexplained shows whether the player is loose,
        and how much weight the presses need. If so, the search starts again from its brains."""
        hands, clock = self.hands, self.clock
        search = self._search(hands, max_size)
        clock.run(search.explore(), 0, 0.4)
        known = search.front
        at_parity = hands.with_emphasis(hands.parity) if hands.pressed else hands
        rehearsal = Rehearsal(self.readings, at_parity, self.offsets)
        if rehearsal.is_loose(search.cautious.fit):
            hands, search = self._loosened(hands, search, max_size, 0.4)
        fit = (search.front[-1] if hands.is_loose else search.cautious).fit
        emphasis = rehearsal.emphasis(fit, hands.is_loose) if hands.pressed else hands.parity
        if emphasis.max() <= NOTABLE_EMPHASIS:
            return hands, search
        weighted = replace(hands.with_emphasis(emphasis), is_loose=False)
        search = self._search(weighted, max_size)
        clock.run(search.restart(known), 0.45, 0.05)
        if hands.is_loose:
            return self._loosened(weighted, search, max_size, 0.5)
        clock.run(search.explore(), 0.5, 0.1)
        return weighted, search

    def _loosened(
        self, hands: Hands, exact: Search, max_size: int | None, done: float
    ) -> tuple[Hands, Search]:
        """Search again as for a loose player, and keep that unless thresholds do much better."""
        loose = replace(hands, is_loose=True)
        search = self._search(loose, max_size)
        self.clock.run(search.restart(exact.front), done, 0.05)
        best = search.front[-1]
        if best.is_smooth and exact.front[-1].cost > EXACT_COST * best.cost:
            return loose, search
        return hands, exact

    def _examples(self, hands: Hands, most: int) -> Examples:
        rows = np.flatnonzero(hands.loss.sample_weight)
        examples = self.readings.examples(hands.loss, rows, most, self.offsets)
        # Emphasis magnifies the luck of a few presses too, however light they stay in all.
        luck = 1 if hands.is_loose else max(hands.loss.emphasis, default=1) / 2
        dispersion = max(examples.dispersion, luck)
        return replace(examples, is_loose=hands.is_loose, dispersion=dispersion)

    def _search(self, hands: Hands, max_size: int | None) -> Search:
        count, training = len(self.labels), self.readings.training
        constants = np.log(hands.loss.counts + 0.5) * (self.offsets is None)
        constants -= constants.mean()
        start = {Term(sole(a, count), ()): float(constants[a]) for a in self.actions}
        # Of two actions, a term for one is a term against the other, so the rarer gets them all.
        growing = [min(self.actions, key=lambda a: self.counts[a])] if count == 2 else self.actions
        owners = [sole(action, count) for action in growing]
        # A loose player's lines are cheap, so the columns share one brain's size.
        share = (count - 1) / max(training.action_count - len(training.actions), 1)
        limit = max_size or int(DEFAULT_SIZE * (max(share, 1 / 3) if hands.is_loose else 1))
        examples = self._examples(hands, SEARCH_STATES)
        if training.measures and hands.loss.most_holds > _LONG_HOLDS:
            fewer = examples.sample(_CROWD_STATES, np.random.default_rng(training.seed))
            examples = replace(fewer, dispersion=examples.dispersion)
        return Search(self.readings, examples, owners, limit, start)

    def _chosen(self, search: Search, rehearsal: Rehearsal, is_sized: bool) -> Candidate:
        """The cheapest brain that starts, stops, and gives up no action for brevity's sake."""
        front = search.front
        ranked = preferred(search, is_sized, rehearsal.streakiness)
        # An exact rule's largest brain may take an action only where the player happened to lapse.
        needed = rehearsal.used(
            (front[-1] if search.examples.is_loose else search.cautious).fit.weights
        )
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

    def _write(self, hands: Hands, chosen: Candidate) -> None:
        assert isinstance(chosen.fit.loss, Choices)
        readings, sums = self.readings, self.readings.sums
        # A loose player's thresholds are blurred already, and a script foresees nothing.
        may_foresee = not hands.is_loose and chosen.fit.loss.holds > NOTABLE_HOLDS
        keys = self.hands.steering(readings.training) if may_foresee else []
        while True:
            timed = hands.with_releases_foreseen(readings.training, keys) if keys else hands
            examples, readings.sums = self._examples(timed, FINAL_STATES), dict(sums)
            formulas, fit = polished(readings, examples, chosen.fit, self.labels, self.actions)
            # A release that the game calls for cannot be foreseen. That key would now stay down.
            if not (stuck := [key for key in keys if _stays_down(key, fit)]):
                break
            keys = [key for key in keys if key not in stuck]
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


def _stays_down(key: int, fit: Fit) -> bool:
    """Whether a brain still takes an action at nearly all of the player's releases."""
    loss = fit.loss
    assert isinstance(loss, Choices)
    releases = loss.sample_weight * (loss.before == key) * (loss.chosen != key)
    return bool(releases @ (loss.winners(fit.scores) != key) < RELEASED_SHARE * releases.sum())
