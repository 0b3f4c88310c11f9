"""Why the NPC did what it did on one row of a log, where the rows before it matter."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints
from ..brain.model import Brain
from ..brain.scored_choice import ScoredChoice
from ..formula.evaluation import Values, Words, evaluate, take
from ..logs.log import Log
from .states import spelt
from .words import short


def timer_readings(brain: Brain, log: Log, at: int) -> str:
    values = brain.values(log)
    return "  ".join(f"{name}={spelt(brain.value_at(name, values, at))}" for name in brain.timers)


def story(brain: Brain, log: Log, at: int, skipped: int = 0) -> Iterator[str]:
    """A sentence on its mode, and one on each control that overruled the scores.

    `skipped` rows of the file stand before the log.
    """
    first = int(np.flatnonzero(log.starts[: at + 1])[-1])
    rows = np.arange(first, at + 1)
    values, now = take(brain.values(log), rows), brain.timeline(log).now[rows]
    if brain.modes:
        yield _of_mode(brain, values, now, skipped + first)
    for name, choice in brain.outputs_of(ScoredChoice).items():
        chosen = brain.choose(log)[name][rows]
        leader = int(choice.leaders(take(values, rows[-1:] - first), 1)[0])
        if chosen[-1] != leader:
            why = _overruled(choice, chosen, leader, now)
            actions = choice.actions
            yield f"In play its {name} is {actions[chosen[-1]]}, not {actions[leader]}: {why}."
    for name in (name for name, each in brain.analog.items() if each.easing):
        yield f"In play its {name} has come to {short(float(brain.gauge(log)[name][at]), 4)}."


def _run_start(codes: Ints) -> int:
    return int(np.flatnonzero(np.append(True, codes[1:] != codes[:-1]))[-1])


def _of_mode(brain: Brain, values: Values, now: Floats, first: int) -> str:
    modes = values[brain.mode_name]
    assert isinstance(modes, Words)
    began, name = _run_start(modes.codes), modes.labels[modes.codes[-1]]
    if not began and not modes.codes[0]:
        return f"It has been in mode {name} since the episode began, on row {first + 1}."
    left = modes.labels[modes.codes[began - 1] if began else 0]
    ways = [each for each in brain.modes[left].go if each.to == name]
    state = take(values, np.array([began]))
    lasted = now[began] - now[_run_start(modes.codes[:began]) if began else 0]
    holding = [each for each in ways if each.when is None or evaluate(each.when, state, 1)[0]]
    way = min(holding or ways, key=lambda each: float(each.after) > lasted)
    return (
        f"It has been in mode {name} for {short(float(now[-1] - now[began]))}: "
        f"on row {first + began + 1} it left {left} {way.words}."
    )


def _overruled(choice: ScoredChoice, chosen: Ints, leader: int, now: Floats) -> str:
    controls, actions = choice.controls, choice.actions
    hold = float(controls.hold.get(actions[chosen[-1]], 0))
    lasted = now[-1] - now[_run_start(chosen)]
    if 0 < lasted < hold:
        return f"its hold is {short(hold)}, and it began {short(float(lasted))} ago"
    wait, used = float(controls.cooldown.get(actions[leader], 0)), now[:-1][chosen[:-1] == leader]
    if len(used) and now[-1] - used[-1] <= wait:
        return (
            f"the cooldown is {short(wait)}, and it was used {short(float(now[-1] - used[-1]))} ago"
        )
    stayed = len(chosen) > 1 and chosen[-1] == chosen[-2]
    delay, margin = float(controls.delay), float(controls.margin)
    reasons = {
        f"it takes {short(delay)} to react": stayed and delay,
        f"a new action must win by more than the margin of {short(margin)}": stayed and margin,
        "the action is drawn at random, by its score": controls.temperature,
        "it slipped": float(controls.slips),
    }
    return ", or ".join(reason for reason, applies in reasons.items() if applies)
