"""Exporting a brain that scores its actions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ..brain.scores import ScoreBrain
from ..errors import OptionError
from ..logs.labels import identifier_words
from .controls import Choosing, Uses, choosing, reserved_names, without_idle_controls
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
    controls: Choosing | None

    @property
    def functions(self) -> list[Function]:
        conditions = [*self.controls.when, *self.controls.urgent] if self.controls else []
        return [*self.actions, *conditions]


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
    brain = without_idle_controls(brain)
    reserved = [*reserved, *reserved_names(brain)]
    program = Program(brain, TARGETS[to], reserved, brain.memory)
    decisions = [_decision(program, brain, name) for name in brain.scores]
    program.references |= {decision.name: decision.chosen for decision in decisions}
    memory = [
        program.function(name, program.memory[name], formula, name in brain.conditions)
        for name, formula in brain.memory.items()
    ]
    uses = Uses.of(list(brain.controls.values()))
    return program, {"decisions": decisions, "memory": memory, "uses": uses}


def _decision(program: Program, brain: ScoreBrain, name: str) -> Decision:
    target, field = program.target, program.decision_fields[name]
    actions = []
    words = identifier_words(brain.decisions[name])
    for action, formula in brain.scores[name].items():
        title = f"{name} {words[action]}" if program.several else words[action]
        function = program.function(action, program.functions.claim(title, "action"), formula)
        actions.append(replace(function, title=title))
    if not program.several:
        chosen = "action"
    elif target.text_is_enum:
        chosen = f"actions.{field}"
    else:
        chosen = f"actions[{target.string(name)}]"
    controls = choosing(program, brain, name) if name in brain.controls else None
    return Decision(name, field, program.action_enums[name], chosen, actions, controls)
