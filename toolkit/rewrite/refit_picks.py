"""Tuning the numbers in a pick, and in a move, which is a pick among directions."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from ..arrays import commonest
from ..brain.moves.model import Move
from ..brain.picks.model import Pick
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key
from ..fit.descent import Descent
from ..fit.objective import Fit
from ..fit.parameters import Entry, Parameters
from ..fit.picks import Picks
from ..fit.rounding import rounded
from ..fit.thresholds import best_cut
from ..formula.evaluation import Values, Words, take
from ..formula.lists import list_calls
from ..formula.timers import as_names, direct_reads, timer_name
from ..formula.tree import Call, Formula, Name, Param, Text, call, reads, substituted, walk
from ..logs.labels import match_actions
from ..logs.lists import ABSENT
from ..logs.log import Log
from ..progress import Meter
from .text_edits import with_numbers, written

_CANDIDATES, _MOVE_ROWS = 60_000, 8_000
_TIER_VALUES = 128


def repicked(
    brain: ScoreBrain, log: Log, name: str, pinned: Collection[Key], meter: Meter
) -> ScoreBrain:
    """Its score, tier lists, `above` and the limits in `when`. Features stay as they are."""
    brain = written(brain, "refit")[0]
    pick, scene = brain.crowd.picks[name], brain.scene(log)
    people = scene.lists[pick.among]
    logged = people.named_by(log.column(name))
    stride = 1 + len(people) // _CANDIDATES
    kept = np.flatnonzero((logged[people.rows] != ABSENT) & (people.rows % stride == 0))
    if not len(kept):
        return brain
    tiers = _own_tiers(brain, pick, pinned)
    read = [*pick.formulas.values(), *(each.args[0] for each in tiers)]
    values = take(scene.for_each(pick.among, read), kept)
    is_picked = logged[people.rows[kept]] == kept
    loss = Picks.of(people.rows[kept], is_picked, takes_any=pick.above is None)
    sums = {timer_name(each): _spelt_out(brain, each, values) for each in tiers}
    whole = call("+", substituted(as_names(pick.score), sums), call("neg", _floor(pick, pinned)))
    key, test = ("picks", name, "score"), as_names(pick.when or call("pin", 1))
    return _tuned(brain, _parameters(brain, key, whole, test, pinned), values, loss, meter)


def resteered(
    brain: ScoreBrain, log: Log, name: str, pinned: Collection[Key], meter: Meter
) -> ScoreBrain:
    """Features stay as they are, and so do the numbers inside a sum over a list."""
    brain = written(brain, "refit")[0]
    move = brain.outputs_of(Move)[name]
    ways = len(move.movement.directions)
    logged = match_actions(log.column(name), move.actions[:ways])
    rows = np.flatnonzero(logged >= 0)[:: 1 + len(log) // _MOVE_ROWS]
    if not len(rows):
        return brain
    score, values = move.long_form(take(brain.values(log), rows), len(rows))
    is_taken = (logged[rows, None] == np.arange(ways)).ravel()
    loss = Picks.of(np.repeat(rows, ways), is_taken, takes_any=True)
    parameters = _parameters(brain, move.score_key, score, call("pin", 1), pinned)
    return _tuned(brain, parameters, values, loss, meter, rounds=1)


def _parameters(
    brain: ScoreBrain, key: Key, score: Formula, test: Formula, pinned: Collection[Key]
) -> Parameters:
    """Those of the three formulas that a pick's loss takes. The margin is not tuned."""
    formulas = {
        key: score,
        (*key[:2], "margin"): call("pin", 0),
        (*key[:2], "when"): call("neg", call("not", test)),
    }
    return Parameters(formulas, {}, pinned, brain.source)


def _tuned(
    brain: ScoreBrain,
    parameters: Parameters,
    values: Values,
    loss: Picks,
    meter: Meter,
    rounds: int = 2,
) -> ScoreBrain:
    if not parameters.tunable:
        return brain
    with np.errstate(all="ignore"):
        fit = Fit.start(parameters, values, loss, meter)
        descent = Descent(fit, 1.0)
        for _ in meter.through(range(rounds)):
            for at, parameter in enumerate(parameters.tunable):
                fit = best_cut(fit, at, 1.0) if parameter.role == "cut" else fit
            fit = descent.settle(fit, descent.weights + descent.curves, 20, sharpen=True)
        fit = rounded(_anchored(fit, descent), descent)
    return with_numbers(written(brain, "refit")[1], parameters.tunable, fit.numbers)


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


def _anchored(fit: Fit, descent: Descent) -> Fit:
    """Where a tier list and `above` can shift together, one of their numbers is held as written:
    the one that moved about as far as most."""
    entries = [at for at, each in enumerate(fit.parameters.tunable) if each.span == (0, 0)]
    drifts = fit.numbers - descent.written
    for anchor in sorted(entries, key=drifts.item)[len(entries) // 2 :][:1]:
        shifted = fit.moved({at: fit.numbers[at] - drifts[anchor] for at in entries})
        if shifted.neglogp <= fit.neglogp + fit.slack and anchor in descent.weights:
            descent.weights.remove(anchor)
            return shifted.moved({anchor: descent.written[anchor]})
    return fit
