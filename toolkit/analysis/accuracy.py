"""How well a brain's choices match a log."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..brain.amounts.circle import Circle, near
from ..brain.model import Brain, Figure, running_free
from ..errors import NpcsmithError
from ..logs.actions import amounts_in
from ..logs.labels import match_actions
from ..logs.limits import MAX_ACTIONS
from ..logs.log import Column, Log
from ..logs.timing import changes
from .candidates import PickScore


@dataclass(frozen=True)
class DecisionScore:
    """One action column's results. Shares run from 0 to 1.

    `confusion[logged][chosen]` counts rows. `actions` lists the brain's actions and then any that
    only the log has. `baseline` always takes the log's commonest action, `repeat_baseline` the
    action of the row before. `change_accuracy` counts only rows where the logged action changes.
    """

    actions: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]
    accuracy: float
    baseline: float
    recall: dict[str, float]
    repeat_baseline: float | None
    change_accuracy: float | None

    @property
    def logged_mix(self) -> dict[str, float]:
        return self._mix(axis=1)

    @property
    def chosen_mix(self) -> dict[str, float]:
        return self._mix(axis=0)

    def _mix(self, axis: int) -> dict[str, float]:
        counts = np.sum(self.confusion, axis=axis)
        return dict(zip(self.actions, (counts / counts.sum()).tolist(), strict=True))


@dataclass(frozen=True)
class AmountScore:
    """One number's results. `r2` is the share of the player's variation that the NPC matches: 1 for
    all, and 0 for no better than the player's mean. `mae` is its mean error, in the game's units,
    and `baseline_mae` that of the player's mean. An angle's errors go the short way round."""

    r2: float
    mae: float
    baseline_mae: float

    @staticmethod
    def of(logged: Floats, given: Floats, circle: Circle | None = None) -> "AmountScore":
        mean = np.full(len(logged), mean_of(logged, circle))
        errors, spread = (near(each, logged, circle) - logged for each in (given, mean))
        missed = errors @ errors / (spread @ spread) if np.ptp(logged) else errors.any()
        return AmountScore(1 - float(missed), *(float(np.abs(x).mean()) for x in (errors, spread)))


@dataclass(frozen=True)
class Score:
    """A brain's results on some logs: `decisions` for its choices, `amounts` and `picks`.

    `accuracy` is the mean over choices and picks. A brain that has none gives its mean `r2` there.
    """

    rows: int
    size: int
    decisions: dict[str, DecisionScore]
    figures: tuple[Figure, ...] = ()
    amounts: dict[str, AmountScore] = field(default_factory=dict)
    picks: dict[str, PickScore] = field(default_factory=dict)

    @property
    def _matches(self) -> list[DecisionScore | PickScore]:
        return [*self.decisions.values(), *self.picks.values()]

    @property
    def accuracy(self) -> float:
        shares = [each.accuracy for each in self._matches]
        return float(np.mean(shares or [each.r2 for each in self.amounts.values()]))

    @property
    def baseline(self) -> float:
        return float(np.mean([each.baseline for each in self._matches] or 0.0))


def mean_of(values: Floats, circle: Circle | None) -> float:
    return float(circle.wrapped(circle.mean(values)) if circle else values.mean())


def figure_text(figure: Figure) -> str:
    is_count = abs(figure.value) >= 1000
    return format(figure.value, ".1%" if figure.is_share else ",.0f" if is_count else ".4g")


def score(brain: Brain, log: Log, partly: bool = False) -> Score:
    """If the log may hold the outputs only `partly`, it must still hold one."""
    chosen = brain.choose_as_logged(log)
    is_partial = partly and not log.columns.keys().isdisjoint(brain.outputs)
    absent = brain.outputs.keys() - log.columns.keys() if is_partial else set()
    decisions = {
        name: _score_decision(log.column(name), actions, chosen[name], log.starts)
        for name, actions in brain.decisions.items()
        if name not in absent
    }
    amounts = {
        name: AmountScore.of(amounts_in(log, name), given, brain.analog[name].circle)
        for name, given in brain.gauge(log).items()
        if name not in absent
    }
    picks = {
        name: PickScore.of(log, brain.crowd.picks[name], slots)
        for name, slots in brain.picked(log).items()
        if name not in absent and brain.is_logged(name, log)
    }
    result = Score(len(log), brain.size, decisions, tuple(brain.figures(log)), amounts, picks)
    if decisions and brain.remembers and brain.imitates and not result.figures:
        return replace(result, figures=(running_free(result.accuracy),))
    return result


def with_baseline_from(taught: Log, result: Score) -> Score:
    """The baseline takes the action that is commonest in `taught`, so it has no hindsight."""
    decisions = dict(result.decisions)
    for name, each in result.decisions.items():
        logged, actions = logged_actions(taught.column(name), each.actions)
        commonest = actions[np.bincount(logged).argmax()]
        decisions[name] = replace(each, baseline=each.logged_mix.get(commonest, 0.0))
    return replace(result, decisions=decisions)


def logged_actions(column: Column, actions: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    """Each row's index into the brain's actions followed by those that only the log has."""
    logged = match_actions(column, actions).copy()
    unknown = logged < 0
    strangers, codes = np.unique(column.values[unknown], return_inverse=True)
    if len(strangers) > MAX_ACTIONS:
        raise NpcsmithError(
            f"Column `{column.name}` holds {len(strangers):,} actions that the brain does not "
            "have. Check that this log is from the same game."
        )
    logged[unknown] = len(actions) + codes
    return logged, actions + tuple(column.labels[code] for code in strangers)


def _score_decision(
    column: Column, actions: tuple[str, ...], chosen: Ints, starts: Bools
) -> DecisionScore:
    logged, actions = logged_actions(column, actions)
    count = len(actions)
    confusion = np.bincount(logged * count + chosen, minlength=count**2).reshape(count, count)
    totals = confusion.sum(axis=1)
    follows = ~starts
    changed = changes(logged, starts)
    return DecisionScore(
        actions=actions,
        confusion=tuple(map(tuple, confusion.tolist())),
        accuracy=float(np.trace(confusion) / len(logged)),
        baseline=float(totals.max() / len(logged)),
        recall={a: float(confusion[i, i] / totals[i]) for i, a in enumerate(actions) if totals[i]},
        repeat_baseline=float(1 - changed.sum() / follows.sum()) if follows.any() else None,
        change_accuracy=float((logged == chosen)[changed].mean()) if changed.any() else None,
    )
