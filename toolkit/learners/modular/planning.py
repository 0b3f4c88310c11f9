"""Imagining what comes next, and working back from a goal to the actions that reach it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...brain.controls.model import best
from ...brain.inputs import Input
from ...brain.model import Brain, Value, require
from ...brain.network.model import NetworkBrain
from ...errors import NpcsmithError, OptionError, suggest
from ...formula.evaluation import Values, Words, take
from ...logs.log import HUGE, Log

MAX_STEPS = 50
MOST_COMBINATIONS = 256
# Two numbers count as the same if they differ by less than this share of the input's range.
CLOSE = 0.05
_BEAM = 500
_MOST_STARTS = 5000


@dataclass(frozen=True)
class PlanStep:
    """An imagined state, and the action taken in it. The step that reaches a goal takes none.

    With several columns, `action` has one for each by name, and `rating` is the sum of theirs.
    """

    state: dict[str, Value]
    action: str | dict[str, str] | None
    rating: float | None


class Forecast(NamedTuple):
    """Root mean square errors, in shares of each input's range, some steps ahead."""

    steps: int
    error: float
    unchanged_error: float


def plan(
    brain: Brain, state: Mapping[str, Any], goal: Mapping[str, Any] | None = None, steps: int = 5
) -> list[PlanStep]:
    """The steps that a network imagines from `state` on, starting with that state itself.

    With a `goal`, which gives some of the inputs, they are the shortest way found to it within
    `steps` actions, and the list is empty if none was found.
    """
    mind = imagining(brain, steps)
    _check_state(mind, state, goal)
    values: Values = mind.with_features(mind.state_values(state), 1)
    route = None if goal is None else _route(mind, values, state, goal, steps)
    if goal is not None and route is None:
        return []
    found = []
    for index in range(steps + 1 if route is None else len(route)):
        scores = {name: mind.rate(name, values, 1) for name in mind.decisions}
        taken = {name: best(each) for name, each in scores.items()}
        if route is not None:
            taken = _taken(mind, np.array([route[index]]))
        actions = {name: mind.decisions[name][each[0]] for name, each in taken.items()}
        rating = sum(float(scores[name][each[0], 0]) for name, each in taken.items())
        action = actions if len(actions) > 1 else actions.popitem()[1]
        found.append(PlanStep(_state(mind, values), action, rating))
        values = mind.imagine(values, taken)
    return found if route is None else [*found, PlanStep(_state(mind, values), None, None)]


def forecasts(brain: Brain, log: Log, steps: int) -> list[Forecast]:
    """How well the states of a log are foreseen from earlier ones, given the logged actions."""
    mind = imagining(brain, steps)
    truth = mind.values(log)
    logged = mind.logged(log)
    goes_on = np.append(~log.starts[1:], False) & (np.min([*logged.values()], axis=0) >= 0)
    starts = np.arange(0, len(log), -(-len(log) // _MOST_STARTS))
    names = mind.used_inputs
    values, found = take(truth, starts), []
    for step in range(steps):
        kept = np.flatnonzero(goes_on[starts + step])
        if not len(kept):
            break
        starts = starts[kept]
        values = mind.imagine(take(values, kept), {n: x[starts + step] for n, x in logged.items()})
        real = take(truth, starts + step + 1)
        errors = [_gaps(mind, each, real, names) for each in (values, take(truth, starts))]
        found.append(Forecast(step + 1, *(float(np.sqrt((e**2).mean())) for e in errors)))
    return found


def imagining(brain: Brain, steps: int) -> NetworkBrain:
    refusal = NpcsmithError(
        f"The brain `{brain.name}` cannot imagine what an action leads to. "
        "Learn it with --model modular and --look-ahead N; 0 will do."
    )
    brain = require(brain, NetworkBrain, refusal)
    if not any(brain.network.after.values()):
        raise refusal
    if not 1 <= steps <= MAX_STEPS:
        raise OptionError(f"--steps is {steps}. Give a number from 1 to {MAX_STEPS}.")
    return brain


def _check_state(
    mind: NetworkBrain, state: Mapping[str, Any], goal: Mapping[str, Any] | None
) -> None:
    names = mind.used_inputs
    for name in [*(each for each in state if each in mind.features), *(goal or ())]:
        if name not in names:
            raise OptionError(f"`{name}` is not an input that is imagined. {suggest(name, names)}")
    if absent := [name for name in names if name not in state and not mind.inputs[name].has_gaps]:
        raise OptionError(
            f"The start also needs a value for {', '.join(f'`{n}`' for n in absent)}."
        )
    if goal is not None and not goal:
        raise OptionError("A goal needs at least one input.")
    for name, value in (goal or {}).items():
        if (values := mind.inputs[name].values) and value not in values:
            raise OptionError(f"`{name}` has no value '{value}'. {suggest(str(value), values)}")


def _route(
    mind: NetworkBrain, start: Values, state: Mapping[str, Any], goal: Mapping[str, Any], steps: int
) -> list[int] | None:
    """Step back from the goal until a way leads to the start and also works forward."""
    names = mind.used_inputs
    end = mind.with_features(mind.state_values({**state, **goal}), 1)
    front: Values = end
    routes = np.zeros((1, 0), dtype=np.intp)
    count, seen = prod(map(len, mind.decisions.values())), {_cells(mind, end, names)[0].tobytes()}
    if count > MOST_COMBINATIONS and len(mind.decisions) > 1:
        raise NpcsmithError(
            f"The actions of `{mind.name}` combine in {count:,} ways, and a goal is sought among "
            f"at most {MOST_COMBINATIONS}. Learn a brain from fewer action columns."
        )
    for depth in range(steps + 1):
        arrived = _forward(mind, start, routes)
        works = _same(mind, front, start, goal) & _same(mind, arrived, end, goal)
        if works.any():
            misses = _gaps(mind, arrived, end, goal).sum(axis=0)
            return [int(a) for a in routes[np.where(works, misses, np.inf).argmin()]]
        if depth == steps:
            break
        parents, actions = np.divmod(np.arange(len(routes) * count), count)
        taken = _taken(mind, actions)
        earlier = mind.imagine(take(front, parents), taken, backward=True)
        # Of two ways back to one state, keep the one that the forward network bears out.
        doubt = _gaps(mind, mind.imagine(earlier, taken), take(front, parents), names).sum(axis=0)
        far = _gaps(mind, earlier, start, goal).sum(axis=0)
        cells = _cells(mind, earlier, names)
        kept: list[int] = []
        for row in np.argsort(far + 10 * doubt, kind="stable"):
            cell = cells[row].tobytes()
            if cell not in seen and len(kept) < _BEAM:
                kept.append(row)
                seen |= {cell} if doubt[row] < CLOSE else set()
        if not kept:
            break
        rows = np.array(kept)
        front, routes = take(earlier, rows), np.column_stack([actions, routes[parents]])[rows]
    return None


def _taken(mind: NetworkBrain, combinations: Ints) -> dict[str, Ints]:
    """Decode numbered combinations into an action for each column."""
    shape = [len(each) for each in mind.decisions.values()]
    return dict(zip(mind.decisions, np.unravel_index(combinations, shape), strict=True))


def _forward(mind: NetworkBrain, start: Values, routes: Ints) -> Values:
    values = take(start, np.zeros(len(routes), dtype=np.intp))
    for actions in routes.T:
        values = mind.imagine(values, _taken(mind, actions))
    return values


def _span(each: Input) -> float:
    known = each.kind == "number" and -HUGE < each.min < each.max < HUGE
    return each.max - each.min if known else 1.0


def _grain(mind: NetworkBrain, name: str) -> float:
    """The least difference in an input that counts, as a share of its range."""
    return 0.5 / _span(mind.inputs[name]) if name in mind.network.whole else CLOSE


def _shares(each: Input, column: Floats | Words) -> Floats:
    """A number in shares of its range; text as the place of its value."""
    if not isinstance(column, Words):
        return column / _span(each)
    places = [each.values.index(v) if v in each.values else -1 for v in column.labels]
    return np.array(places, dtype=float)[column.codes]


def _gaps(mind: NetworkBrain, a: Values, b: Values, names: Collection[str]) -> Floats:
    """For each input and row, how far apart two states are, up to 1."""
    gaps = [_shares(mind.inputs[n], a[n]) - _shares(mind.inputs[n], b[n]) for n in names]
    return np.minimum(np.abs(gaps), 1.0)


def _same(mind: NetworkBrain, a: Values, b: Values, names: Collection[str]) -> Bools:
    grains = np.array([[_grain(mind, name)] for name in names])
    return np.asarray((_gaps(mind, a, b, names) < grains).all(axis=0))


def _cells(mind: NetworkBrain, values: Values, names: Collection[str]) -> Ints:
    """A row for each state, equal for states that are as good as the same."""
    scaled = [_shares(mind.inputs[name], values[name]) / _grain(mind, name) for name in names]
    return np.array(np.rint(np.clip(scaled, -1e15, 1e15)).T, dtype=np.intp)


def _state(mind: NetworkBrain, values: Values) -> dict[str, Value]:
    return {name: mind.value_at(name, values, 0) for name in mind.inputs if name in values}
