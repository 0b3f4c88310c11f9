"""What the templates need to know about a brain's controls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..brain.controls import STIR, Controls
from ..brain.scores import ScoreBrain
from ..formula.tree import Formula
from .program import Function, Program


@dataclass(frozen=True)
class Uses:
    """Which controls any decision has. The export holds code for these alone."""

    any: bool
    when: bool
    mask: bool
    margin: bool
    hold: bool
    cooldown: bool
    urgent: bool
    weighted: bool
    fallback: bool
    sticky: bool

    @staticmethod
    def of(controls: Sequence[Controls]) -> "Uses":
        return Uses(
            any=bool(controls),
            when=any(each.when for each in controls),
            mask=any(each.mask for each in controls),
            margin=any(each.margin for each in controls),
            hold=any(each.hold for each in controls),
            cooldown=any(each.cooldown for each in controls),
            urgent=any(each.urgent for each in controls),
            weighted=any(each.temperature for each in controls),
            fallback=any(each.can_rule_out for each in controls),
            sticky=any(each.is_sticky for each in controls),
        )


@dataclass(frozen=True)
class Choosing:
    """One decision's controls. `stir` renews the random number if an earlier decision used it."""

    stated: Controls
    when: list[Function]
    urgent: list[Function]
    fallback: str
    stir: float | None


def without_idle_controls(brain: ScoreBrain) -> ScoreBrain:
    """A control that can have no effect would be exported as code that nothing reads."""
    live = {name: each.without_idle() for name, each in brain.controls.items()}
    live = {name: each for name, each in live.items() if each != Controls()}
    return brain if live == brain.controls else replace(brain, controls=live)


def reserved_names(brain: ScoreBrain) -> list[str]:
    return ["Chooser", "chooser", "choosers", "allowed", "random"] if brain.controls else []


def choosing(program: Program, brain: ScoreBrain, decision: str) -> Choosing:
    controls, actions = brain.controls[decision], brain.decisions[decision]

    def functions(title: str, conditions: Mapping[str, Formula]) -> list[Function]:
        found = []
        for action, condition in conditions.items():
            name = title.format(f"{decision} {action}" if program.several else action)
            identifier = program.functions.claim(name, "condition")
            function = program.function(action, identifier, condition, as_condition=True)
            found.append(replace(function, title=name))
        return found

    weighted = [n for n in brain.scores if brain.controls.get(n, Controls()).temperature]
    return Choosing(
        stated=controls,
        when=functions("may {}", controls.when),
        urgent=functions("{} is urgent", controls.urgent),
        fallback=actions[0] if controls.fallback is None else controls.fallback,
        stir=STIR if decision in weighted[1:] else None,
    )
