"""Tuning the numbers in a pick: the limits in its `when`, and then its score."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..brain.scores import ScoreBrain
from ..brain.source import Key
from ..fit.descent import Descent
from ..fit.dials import Panel
from ..fit.objective import Fit
from ..fit.picks import Picks, best_limit
from ..fit.shortening import rounded
from ..formula.evaluation import evaluate, take
from ..formula.timers import as_names
from ..formula.tree import Number, call
from ..logs.lists import ABSENT
from ..logs.log import Log
from ..progress import Meter
from .text_edits import with_numbers, written

_CANDIDATES = 60_000


def repicked(
    brain: ScoreBrain, log: Log, name: str, pinned: Collection[Key], meter: Meter
) -> ScoreBrain:
    """Features, tier lists and `above` stay as they are."""
    brain, source = written(brain, "refit")
    pick, scene = brain.crowd.picks[name], brain.scene(log)
    people = scene.lists[pick.among]
    logged = people.named_by(log.column(name))
    stride = 1 + len(people) // _CANDIDATES
    kept = np.flatnonzero((logged[people.rows] != ABSENT) & (people.rows % stride == 0))
    if not len(kept):
        return brain
    values = take(scene.for_each(pick.among, list(pick.formulas.values())), kept)
    loss = Picks.of(people.rows[kept], logged[people.rows[kept]] == kept)
    formulas = pick.formulas
    if pick.above is not None:
        # Inside the score, it sharpens with the rest.
        formulas["picks", name, "score"] = call("+", pick.score, call("pin", -float(pick.above)))
    score, when = (
        Panel(
            {key: as_names(formulas.get(key, Number(1.0)))},
            {},
            {*pinned} | ({key} - pick.formulas.keys()),
            source,
        )
        for key in (("picks", name, "score"), ("picks", name, "when"))
    )
    limits = np.array([dial.written for dial in when.dials])

    def ruled(changes: dict[int, float]) -> Picks:
        numbers = np.array([changes.get(at, each) for at, each in enumerate(limits)])
        passes = evaluate(when.filled(when.scores[0], numbers), values, len(kept)) != 0
        return loss.ruled(passes, None if pick.above is None else 0.0)

    with np.errstate(all="ignore"):
        fit = Fit.start(score, values, ruled({}), meter)
        for _ in meter.through(range(2)):
            for at, dial in enumerate(when.dials):
                if dial.role == "cut" and dial.subject is not None:
                    levels = np.unique(
                        evaluate(when.filled(dial.subject, limits), values, len(kept))
                    )

                    def cost(value: float, at: int = at, fit: Fit = fit) -> float:
                        return replace(fit, loss=ruled({at: value})).verdict.total

                    if cost(found := best_limit(levels, cost, limits[at])) < cost(limits[at]) - 2:
                        limits[at] = found
            fit = replace(fit, loss=ruled({}))
            if score.dials:
                descent = Descent(fit, 1.0)
                fit = descent.settle(fit, descent.weights + descent.curves, 20, sharpen=True)
        fit = rounded(fit, descent) if score.dials else fit
    return with_numbers(source, score.dials + when.dials, [*fit.numbers, *limits])
