"""Learning the scores of one decision: search, choose a size, and write the formulas."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...fit.choices import MOST_SLIPS, Choices
from ...formula.simplify import simplify
from ...formula.tree import Formula, Number, operands, total
from ...logs.holdout import folds
from ...logs.timing import run_starts
from ...logs.wording import shown
from ..lesson import TradeOff
from .breeding import Candidate
from .choosing import Trial, choose
from .clock import Clock
from .examples import Examples
from .polishing import polished
from .readings import Readings
from .search import Search
from .taps import boost, brief_actions
from .terms import Term, sole
from .timeline import Timeline

DEFAULT_SIZE = 24
# A brain has room for terms for only so many, and each action slows every step of the search.
MOST_ACTIONS = 32
SEARCH_STATES = 16_000
FINAL_STATES = 60_000
GENERATIONS = 10
FOLDS = 4
# Fewer rows than this are too few to keep some back: the charge for each term decides alone.
MIN_VALIDATED_ROWS = 400
# How far an action without a formula stays below the winner.
_BEHIND = 3


@dataclass
class LearnedScores:
    formulas: dict[str, Formula] = field(default_factory=dict)
    cooldowns: dict[str, int] = field(default_factory=dict)
    taps: tuple[str, ...] = ()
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
    column = readings.lesson.log.column(decision)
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
        self.log = readings.lesson.log
        logged, labels = self.log.column(decision).values, readings.labels(decision)
        self.labels, self.kept = tuple(labels[each] for each in common), np.isin(logged, common)
        chosen = np.searchsorted(common, logged) * self.kept
        self.actions = range(len(self.labels)) if actions is None else actions
        self.counts = np.bincount(chosen[self.kept], minlength=len(self.labels))
        self.loss = Choices.of(len(self.labels), chosen)
        if balance:
            self.loss = replace(self.loss, amounts=self.counts.mean() / self.counts[chosen])
        self.loss = replace(self.loss, amounts=self.loss.amounts * self.kept)
        brief = [] if balance or offsets is not None else brief_actions(logged, len(labels))
        self.taps = [at for at, action in enumerate(common) if action in brief]
        self.worth = np.ones(len(self.labels))
        self.learned = LearnedScores(taps=tuple(self.labels[each] for each in self.taps))

    def learn(self, max_size: int | None) -> LearnedScores:
        search = self._explored(max_size or DEFAULT_SIZE, 0.0)
        timeline = Timeline(self.readings, self.loss, self.offsets)
        echo = timeline.echo(search.front[-1].fit.weights) if self.offsets is None else None
        if echo and self.clock.has_time:
            search = self._without_echo(search, echo)
            timeline = Timeline(self.readings, self.loss, self.offsets)
        streak = timeline.streak(search.front[-1].fit)
        # A threshold can be placed around one streak of mistakes, so it must gain more than that.
        search.charge_thresholds(2 * streak)
        search.is_smooth |= search.front[-1].is_smooth and _slips_explain(search)
        if not search.is_smooth:
            search.charge_thresholds(1)
            if not _slips_explain(search):
                self.loss = self.loss.strict
                search.stop_forgiving()
        self.worth = self._worth(search)
        trials = self._evolved(search)
        training = self._trial(search, search.front, search.examples)
        training.luck += 0 if search.is_smooth else streak - 1
        self.learned.trade_offs = choose(trials, training, max_size is None)
        if self.worth.max() > 1 or self.loss.holds:
            self.learned.notes.append(
                f"The size table for {shown(self.decision)} weighs moments of decision, not rows."
            )
        chosen = search.best[next(step.size for step in self.learned.trade_offs if step.chosen)]
        if echo := timeline.echo(chosen.fit.weights):
            self.learned.warnings.append(
                f"For {shown(self.decision)}, the brain leans on {shown(echo)}, which seems to "
                "follow from the player's last action. The NPC may never start to move, or never "
                f"stop. Log what the player reacts to, or try --ignore {echo}."
            )
        self._write(self._examples(FINAL_STATES), chosen)
        return self.learned

    def _examples(self, most: int, rows: Bools | None = None) -> Examples:
        kept = np.flatnonzero(self.kept if rows is None else self.kept & rows)
        return self.readings.examples(self.loss, kept, most, self.offsets)

    def _search(self, limit: int, examples: Examples) -> Search:
        count = len(self.labels)
        constants = np.log(self.loss.counts + 0.5) * (self.offsets is None)
        constants -= constants.mean()
        start = {Term(sole(a, count), ()): float(constants[a]) for a in self.actions}
        # Of two actions, a term for one is a term against the other, so the rarer gets them all.
        growing = [min(self.actions, key=lambda a: self.counts[a])] if count == 2 else self.actions
        owners = [sole(action, count) for action in growing]
        return Search(self.readings, examples, owners, limit, start)

    def _explored(self, limit: int, done: float) -> Search:
        search = self._search(limit, self._examples(SEARCH_STATES))
        self.clock.run(search.explore(), done, 0.3 - done * 2 / 3)
        return search

    def _without_echo(self, echoing: Search, echo: str) -> Search:
        """Search again, with held keys explaining what the echo did."""
        plain, chosen = self.loss, self.loss.chosen
        repeats = ~run_starts(self.log.column(self.decision).values, self.log.starts)
        self.loss = replace(plain, targets=np.column_stack([chosen, repeats]), holds=0.5)
        search = self._explored(echoing.limit, 0.3)
        if not search.front[-1].size:
            self.loss = plain
            return echoing
        self.learned.notes.append(
            f"{shown(echo)} echoes the player's last {shown(self.decision)}, so the brain was "
            "fitted to the moments at which the player decides anew. A brain that followed the "
            "echo would match more rows, and play worse."
        )
        return search

    def _worth(self, search: Search) -> Floats:
        """A missed tap must count for more than one row, or no size would seem to buy anything."""
        worth, (weights, loss, *_) = np.ones(len(self.labels)), search.front[-1].fit
        top = search.examples.judge(weights, loss)
        for action in self.taps:
            if raised := boost(top, top.scores, action):
                rarity = len(self.log) / self.counts[action]
                worth[action] = min(rarity, 2 * np.exp(min(raised.score, 20)))
        return worth

    def _evolved(self, search: Search) -> list[Trial]:
        """Evolve the front, and find out how it does on rows that it has not seen."""
        lesson, clock, trials = self.readings.lesson, self.clock, []
        # Dozens of moves or buttons would take minutes, so they get a shorter search.
        leisure = min(1.0, 12 / sum(len(self.readings.labels(each)) for each in lesson.actions))
        parts: list[Bools] = []
        if len(self.log) >= MIN_VALIDATED_ROWS and len(search.front) > 1:
            fold = folds(self.log, [self.decision], FOLDS, lesson.seed)
            used = np.unique(fold[self.kept])[: max(1, round(FOLDS * leisure))]
            parts = [fold == index for index in used]
        most = SEARCH_STATES * max(2, len(parts)) // 5
        # Thresholds can be placed to fit luck, so the whole search for them is rehearsed.
        for turn, part in enumerate([] if search.is_smooth else parts):
            if clock.has_time:
                rehearsal = self._search(search.limit, self._examples(most, ~part))
                if clock.run(rehearsal.from_steps(2), 0.4 + 0.3 * turn / FOLDS, 0.3 / FOLDS):
                    trials.append(
                        self._trial(search, rehearsal.front, self._examples(FINAL_STATES, part))
                    )
                    search.adopt(rehearsal.front)
        if clock.has_time:
            clock.run(search.evolve(max(1, round(GENERATIONS * leisure))), 0.7, 0.25)
        for part in parts if search.is_smooth else []:
            if clock.has_time:
                rehearsal = self._search(search.limit, self._examples(most, ~part))
                rehearsal.adopt(search.front)
                trials.append(
                    self._trial(search, [*rehearsal.best.values()], self._examples(most, part))
                )
        return trials

    def _trial(self, search: Search, brains: Sequence[Candidate], examples: Examples) -> Trial:
        stakes = examples.loss.like(search.front[-1].fit.loss).stakes
        return Trial(brains, examples, stakes, self.worth)

    def _write(self, examples: Examples, chosen: Candidate) -> None:
        learned, about = self.learned, f"For {shown(self.decision)}"
        formulas, fit = polished(self.readings, examples, chosen.fit, self.labels, self.actions)
        learned.formulas = {self.labels[a]: f for a, f in zip(self.actions, formulas, strict=True)}
        verdict = fit.loss.on(slice(None), examples.loss.amounts).judge(fit.verdict.scores)
        for action in self.taps:
            if raised := boost(verdict, fit.scores, action):
                name = self.labels[action]
                terms = (*operands(learned.formulas[name], "+"), Number(raised.score))
                learned.formulas[name] = simplify(total(terms))
                if raised.cooldown:
                    learned.cooldowns[name] = raised.cooldown
                learned.notes.append(
                    f"{about}, {shown(name)} is a rare tap. Its score was raised by "
                    f"{raised.score:g}{' and given a cooldown' * bool(raised.cooldown)}, so that "
                    "the NPC takes it about as often as the player. That costs some accuracy."
                )
        if not self.kept.all():
            self._add_rare_actions(float(fit.scores.max(axis=0).min()))
        player = chosen.fit.loss
        assert isinstance(player, Choices)
        if chosen.size and (slips := player.wrong_keys) >= 0.005:
            amount = "at least" if player.slips >= MOST_SLIPS else "about"
            learned.notes.append(
                f"{about}, {amount} {slips:.0%} of the player's choices look like slips: nothing "
                "in the log accounts for them. The NPC does not copy them."
            )

    def _add_rare_actions(self, least_top_score: float) -> None:
        learned, every = self.learned, self.readings.labels(self.decision)
        losing, share = Number(float(np.floor(least_top_score)) - _BEHIND), float(self.kept.mean())
        learned.formulas = {action: learned.formulas.get(action, losing) for action in every}
        learned.trade_offs = tuple(
            each._replace(accuracy=each.accuracy * share) for each in learned.trade_offs
        )
        learned.warnings.append(
            f"{shown(self.decision)} has {len(every)} actions. Formulas were learned for the "
            f"{len(self.labels)} commonest, which cover {share:.0%} of the rows; the rest get a "
            "low score. If they are combinations, log each part in a column of its own. Otherwise "
            "raise --max-size, or try --model dn."
        )


def _slips_explain(search: Search) -> bool:
    """Whether the player follows a rule but for slips. A player with moods does not, and to call
    the other mood slips would hide what little the log shows of it."""
    _, loss, _, misses, _ = search.front[-1].fit
    assert isinstance(loss, Choices)
    unexplained = misses / loss.stakes.sum() - loss.wrong_keys
    return bool(loss.slips < 0.8 * MOST_SLIPS and unexplained < 0.05)
