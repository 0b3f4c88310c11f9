"""What a designer should know about a brain that has just been learned."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from ..brain.model import Brain
from ..logs.log import Log
from ..logs.wording import listed, percent, shown
from .accuracy import Score

_OPENING_ROWS = 3_000


def shortcomings(
    brain: Brain,
    log: Log,
    result: Score,
    model: str,
    options: Mapping[str, Any],
    habits: Mapping[str, tuple[Collection[str], Collection[str]]],
) -> Iterator[str]:
    """`habits` has each decision's taps, and the actions that the player hardly means."""
    # A network is right to shun an action that does not pay, and to disagree with the player.
    if model == "modular":
        return
    for name in (name for name, each in result.amounts.items() if each.r2 < 0.05):
        yield (
            f"For {shown(name)}, the brain does little better than always giving the mean. "
            "Log what the player reacts to, or record more play."
        )
    # A brain that remembers plays a log row by row, and its opening mostly shows every action.
    played = brain.choose(log.take(np.arange(min(len(log), _OPENING_ROWS))))
    for name, actions in brain.decisions.items():
        if {*actions} - {*np.take(actions, played[name]), *habits.get(name, ((), ()))[1]}:
            played = brain.choose(log)
            break
    for decision, chosen in played.items():
        actions, found = brain.decisions[decision], result.decisions[decision]
        counts = np.bincount(chosen, minlength=len(actions))
        brief, unmeant = habits.get(decision, ((), ()))
        idle = [a for a, count in zip(actions, counts, strict=True) if not (count or a in unmeant)]
        if idle and model == "dn":
            yield (
                f"Left to itself, the table for {shown(decision)} never picks {listed(idle)}. "
                "If that turns on a value such as a distance, offer it with --feature. "
                "Otherwise check the table's `start`, or add a row that leads there."
            )
        elif idle and all(action in brief for action in idle):
            yield (
                f"For {shown(decision)}, the brain never picks {listed(idle)}: the inputs do not "
                "show the moment for so brief a press. Unless it is a slip, log what sets it off. "
                "--balance may bring it in, but far too often."
            )
        elif idle:
            advice = "Try --balance" if model == "icn" else "Try --model icn"
            advice = "Record more of it" if options.get("balance") else advice
            if (found.repeat_baseline or 0) > found.accuracy:
                advice += ", or --model dn if it depends on the last action"
            yield f"For {shown(decision)}, the brain never picks {listed(idle)}. {advice}."
        # A brain with a single action can only draw level, and has had its warning.
        level = found.accuracy == found.baseline and len(idle) < len(actions) - 1
        # A tap that comes a moment early or late is a wrong row, but no worse play.
        mistimed = sum(found.chosen_mix[action] for action in brief)
        mistimed += sum(found.logged_mix[action] for action in unmeant)
        if found.accuracy + mistimed < found.baseline - 1e-9 or (level and not mistimed):
            advice = "Log what the player reacts to, or record more play"
            advice = "--balance gives up accuracy" if options.get("balance") else advice
            yield (
                f"For {shown(decision)}, the brain does no better than always taking the commonest "
                f"action: {percent(found.accuracy)} against {percent(found.baseline)}. {advice}."
            )
