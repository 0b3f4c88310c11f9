"""Exporting a brain that scores its actions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..brain.scores import ScoreBrain
from ..errors import OptionError
from .program import Enum, Function, Program
from .targets import TARGETS


@dataclass(frozen=True)
class Decision:
    """`chosen` is the variable that holds the decision's action."""

    name: str
    field: str
    enum: Enum
    chosen: str
    actions: list[Function]


def render(brain: ScoreBrain, to: str, teachable: bool) -> str:
    if teachable:
        raise OptionError(
            "Formulas do not learn in the game. Leave out --teachable, "
            "or learn with --model dn or --model modular."
        )
    program, context = prepare(brain, to)
    return program.render("scores", **context)


def prepare(
    brain: ScoreBrain, to: str, reserved: Iterable[str] = ()
) -> tuple[Program, dict[str, Any]]:
    """All that the `scores` template needs, for it and for templates that extend it."""
    if to not in TARGETS:
        raise OptionError(
            f"--to {to} is for transition tables, and this brain has formulas. "
            f"Choose from {', '.join(TARGETS)}."
        )
    program = Program(brain, TARGETS[to], reserved, brain.memory)
    decisions = [_decision(program, brain, name) for name in brain.scores]
    program.references |= {decision.name: decision.chosen for decision in decisions}
    memory = [
        program.function(name, program.memory[name], formula, name in brain.conditions)
        for name, formula in brain.memory.items()
    ]
    return program, {"decisions": decisions, "memory": memory}


def _decision(program: Program, brain: ScoreBrain, name: str) -> Decision:
    target, field = program.target, program.decision_fields[name]
    actions = []
    for action, formula in brain.scores[name].items():
        title = f"{name} {action}" if program.several else action
        actions.append(program.function(action, program.functions.claim(title, "action"), formula))
    if not program.several:
        chosen = "action"
    elif target.text_is_enum:
        chosen = f"actions.{field}"
    else:
        chosen = f"actions[{target.string(name)}]"
    return Decision(name, field, program.action_enums[name], chosen, actions)
