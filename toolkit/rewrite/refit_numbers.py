"""Tuning the numbers of one output. Each kind brings its rows and its loss to the one tuner."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from statistics import median_low

import numpy as np

from ..arrays import Bools, Floats, Ints, commonest
from ..brain.amounts.model import unwrapped
from ..brain.moves.model import Move
from ..brain.picks.model import Pick
from ..brain.scores.choice import ScoredChoice
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..errors import NpcsmithError
from ..fit.gauge import Gauge
from ..fit.loss import Loss
from ..fit.objective import Fit
from ..fit.parameters import Entry, Parameters
from ..fit.picks import Picks
from ..fit.tuning import tune
from ..formula.evaluation import Values, Words, take
from ..formula.lists import list_calls
from ..formula.rounding import significant
from ..formula.timers import as_names, direct_reads, timer_name
from ..formula.tree import PRIVATE, Call, Formula, Name, Param, Text, call, reads, substituted, walk
from ..learners.player.hands import holding
from ..logs.labels import match_actions
from ..logs.lists import ABSENT
from ..logs.log import Log
from ..progress import Meter
from .meant import Meant
from .text_edits import source_of, with_numbers

MAX_NUMBERS = 400
# More than these hardly move a rounded number. Accuracy is still measured on all rows.
_ROWS, _MOVE_ROWS, _CANDIDATES = 30_000, 8_000, 60_000
_TIER_VALUES = 128


@dataclass(frozen=True)
class NumberTuner:
    """Each method gives the brain with other numbers. Timers and memory stay as they are."""

    log: Log
    pinned: Collection[Key]
    meter: Meter
    meant: Callable[[str], Meant]

    def choice(self, brain: ScoreBrain, name: str) -> ScoreBrain:
        """Each set of scores, on the rows where it counts."""
        meant, weights, holds = self.meant(name)
        for mode in self.meter.through(brain.scored[name].score_sets):
            choice, values = brain.scored[name], brain.values(self.log)
            actions, chosen = taught(choice, mode, meant, values)
            formulas, rows = choice.score_sets[mode], _some((chosen >= 0) & (weights > 0), _ROWS)
            if len(actions) > 1 and len(rows):
                scores = {(*choice.key(mode), each): as_names(formulas[each]) for each in actions}
                loss = holding(chosen, len(actions), meant.starts, holds).on(rows, weights[rows])
                start = self._start(brain, name, scores, take(values, rows), loss, brain.features)
                brain = _tuned(brain, start, len(actions) < len(formulas), temperature(brain, name))
        return brain

    def amount(self, brain: ScoreBrain, name: str, mode: str | None, goals: Floats) -> ScoreBrain:
        """Its limits and its dead zone stay as written. `goals` is NaN where it is unknown."""
        amount, values, count = brain.analog[name], brain.values(self.log), len(self.log)
        aim, around = unwrapped(amount.by_mode[mode])
        is_known = ~np.isnan(goals) & ~amount.is_held(values, count)
        is_known &= self.meant(name).weights > 0
        if not len(rows := _some(amount.in_force(mode, values, count) & is_known, _ROWS)):
            return brain
        if circle := amount.circle:
            # A bearing leaps at its seam, where the turn to it from the logged angle does not.
            aim = call(circle.turn_function, Name(PRIVATE), aim)
            values, goals = {**values, PRIVATE: goals}, np.zeros(count)
        gauge = Gauge.of_turn(circle.size) if circle else Gauge.as_written(goals[rows], around)
        formulas, loss = {amount.key(mode): as_names(aim)}, gauge.loss(goals[rows])
        start = self._start(brain, name, formulas, take(values, rows), loss, brain.features)
        return _tuned(brain, replace(start, sharpness=gauge.scale))

    def pick(self, brain: ScoreBrain, name: str) -> ScoreBrain:
        """Its score, tier lists, `above` and the limits in `when`. Features stay as they are."""
        pick, scene = brain.crowd.picks[name], brain.scene(self.log)
        people = scene.lists[pick.among]
        logged = people.named_by(self.log.column(name))[people.rows]
        stride = 1 + len(people) // _CANDIDATES
        if not len(kept := np.flatnonzero((logged != ABSENT) & (people.rows % stride == 0))):
            return brain
        tiers = _own_tiers(brain, pick, self.pinned)
        read = [*pick.formulas.values(), *(each.args[0] for each in tiers)]
        values = take(scene.for_each(pick.among, read), kept)
        loss = Picks.of(people.rows[kept], logged[kept] == kept, must_pick=pick.above is None)
        sums = {timer_name(each): _spelt_out(brain, each, values) for each in tiers}
        floor = call("neg", _floor(pick, self.pinned))
        score = call("+", substituted(as_names(pick.score), sums), floor)
        formulas = _of_candidates(("picks", name, "score"), score, pick.when)
        return _tuned(brain, self._start(brain, name, formulas, values, loss, {}))

    def move(self, brain: ScoreBrain, name: str) -> ScoreBrain:
        """It is a pick among directions. Features stay, as do numbers inside a sum over a list."""
        move = brain.outputs_of(Move)[name]
        ways = len(move.movement.directions)
        logged = match_actions(self.log.column(name), move.actions[:ways])
        is_meant = (logged >= 0) & (self.meant(name).weights > 0)
        if not len(rows := _some(is_meant, _MOVE_ROWS)):
            return brain
        score, values = move.long_form(take(brain.values(self.log), rows), len(rows))
        is_taken = (logged[rows, None] == np.arange(ways)).ravel()
        loss = Picks.of(np.repeat(rows, ways), is_taken, must_pick=True)
        formulas = _of_candidates(move.score_key, score, None)
        return _tuned(brain, self._start(brain, name, formulas, values, loss, {}))

    def _start(
        self,
        brain: ScoreBrain,
        name: str,
        formulas: Mapping[Key, Formula],
        values: Values,
        loss: Loss,
        features: Mapping[str, Formula],
    ) -> Fit:
        source, features = source_of(brain), {n: as_names(each) for n, each in features.items()}
        parameters = Parameters(formulas, features, self.pinned, source)
        if len(parameters.tunable) > MAX_NUMBERS:
            raise NpcsmithError(
                f"{source.path}: `{name}` has {len(parameters.tunable):,} numbers, and `refit` "
                f"tunes at most {MAX_NUMBERS} at once. Hold some actions still with `refit --pin`."
            )
        return Fit.start(parameters, values, loss, self.meter)


def taught(
    choice: ScoredChoice, mode: str | None, log: Log, values: Values
) -> tuple[tuple[str, ...], Ints]:
    """The actions of one set of scores that are logged where it decides, and each row's, or -1.

    An action that no row has must take no part, or the others would be raised to drown it.
    """
    actions, counts = [*choice.score_sets[mode]], choice.deciding(mode, values, len(log))
    logged = np.where(counts, match_actions(log.column(choice.name), actions), -1)
    seen = np.unique(logged[logged >= 0])
    return tuple(actions[x] for x in seen), np.where(logged < 0, -1, np.searchsorted(seen, logged))


def temperature(brain: ScoreBrain, decision: str) -> float:
    return float(brain.scored[decision].controls.temperature)


def _tuned(brain: ScoreBrain, start: Fit, keep_scale: bool = True, heat: float = 0.0) -> ScoreBrain:
    if not (parameters := start.parameters.tunable):
        return brain
    fit = tune(start, keep_scale, heat)
    # A tier list and `above` may shift together at no cost. Most then go back to where they were.
    drifts = fit.numbers - start.numbers
    if entries := [at for at, each in enumerate(parameters) if each.span == (0, 0) and drifts[at]]:
        drift = median_low(drifts[entries])
        back = fit.moved({at: significant(fit.numbers[at] - drift, 12) for at in entries})
        fit = back if back.neglogp <= fit.neglogp + fit.slack else fit
    return with_numbers(source_of(brain), parameters, fit.numbers)


def _some(counts: Bools, most: int) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(np.flatnonzero(counts))[:most])


def _of_candidates(key: Key, score: Formula, test: Formula | None) -> dict[Key, Formula]:
    """The three formulas that a pick's loss takes. The margin is not tuned."""
    passes = call("neg", call("not", as_names(test or call("pin", 1))))
    return {key: score, (*key[:2], "margin"): call("pin", 0), (*key[:2], "when"): passes}


def _floor(pick: Pick, pinned: Collection[Key]) -> Formula:
    """`above`, which as a term of the score sharpens with the rest."""
    key = ("picks", pick.name, "above")
    if pick.above is None or isinstance(pick.above, Param) or key in pinned:
        return call("pin", float(pick.above or 0))
    return Entry(pick.above, key=key)


def _spelt_out(brain: ScoreBrain, tier: Call, values: Values) -> Formula:
    """As a sum, with a term for each of the commonest values and one for all others."""
    (text,) = reads(tier)
    table, column = brain.crowd.tiers[text], values[text]
    assert isinstance(column, Words)
    seen = [column.labels[code] for code in commonest(column.codes, _TIER_VALUES)]
    tests = {v: call("==", Name(text), Text(v)) for v in seen if v in table}
    others = call("*", as_names(tier), call("not", call("or", call("pin", 0), *tests.values())))
    terms = (call("*", Entry(table[v], key=("tiers", text, v)), test) for v, test in tests.items())
    return call("+", others, *terms)


def _own_tiers(brain: ScoreBrain, pick: Pick, pinned: Collection[Key]) -> list[Call]:
    """The tier lists that are read in this score, and nowhere else."""
    uses = Counter(node for each in brain.formulas.values() for node in walk(each))
    direct = set(direct_reads(pick.score))
    tiers = (each for each in list_calls([pick.score]) if timer_name(each) in direct)
    tiers = (each for each in tiers if each.function == "tier")
    return [each for each in tiers if uses[each] == 1 and ("tiers", *reads(each)) not in pinned]
