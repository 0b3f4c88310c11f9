"""Exporting a network: its scores, and only as much more as its settings need."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..brain.network.model import FADING, NEAR_ZERO, NetworkBrain
from ..brain.network.npc import REFUSALS, SAVE_MARK, SAVE_VERSION, fingerprint
from ..brain.network.states import Change
from ..formula.tree import Name, call, reads
from .program import Field, Program
from .scores import prepare
from .targets import TARGETS

# What the network templates declare beside the designer's functions.
_OWN = (
    "add bonuses, ages, beats, blank, culture info, curiosity, dot, empathy, expect, fading, "
    "familiar, fingerprint, foresee, format exception, full reward, imagine, learn, learn from, "
    "learning rate, look ahead, near zero, number styles, openness, rate, restore, row, save, "
    "sense, sense count, step, string builder, string split options, study, whole"
)


@dataclass(frozen=True)
class Imagined:
    """An input a step later: as `body` or, for text that may change, the best of `rivals`."""

    field: Field
    body: list[str]
    rivals: Mapping[str, list[str]]


def render(brain: NetworkBrain, to: str, teachable: bool) -> str:
    network = replace(brain.network, before={})
    if not network.look_ahead:
        network = replace(network, after={})
    if not teachable:
        network = replace(network, senses=(), feedback={})
    needed = replace(brain, network=network)
    if not (teachable or network.look_ahead or network.curiosity):
        program, context = prepare(needed, to)
        return program.render("scores", **context)
    own = [TARGETS[to].style(name.split()) for name in _OWN.split(",")] if to in TARGETS else []
    program, context = prepare(needed, to, own)
    if teachable or network.look_ahead:
        context["keeps_action"] = True
    return program.render(
        "network",
        **context,
        network=network,
        near_zero=NEAR_ZERO,
        teaching=_teaching(program, needed) if teachable else None,
        imagined=_imagined(program, needed) if network.look_ahead else None,
        rounds=any(name in network.whole for each in network.after.values() for name in each),
    )


def _teaching(program: Program, brain: NetworkBrain) -> dict[str, Any]:
    code, network = program.printer.code, brain.network
    return {
        "senses": [" ".join(code(Name(name))) for name in network.senses],
        "expected": {a: [code(each) for each in network.feedback_of(a)] for a in brain.actions},
        "reads_state": any(map(reads, sum(network.feedback.values(), ()))),
        "fading": FADING,
        "mark": SAVE_MARK,
        "version": SAVE_VERSION,
        "fingerprint": fingerprint(brain),
        "refusals": REFUSALS,
    }


def _imagined(program: Program, brain: NetworkBrain) -> dict[str, list[Imagined]]:
    code = program.printer.code

    def later(field: Field, change: Change | None) -> Imagined:
        each = field.input
        if change is None:
            return Imagined(field, [program.references[each.name]], {})
        if isinstance(change, Mapping):
            if len(change) == 1:
                return Imagined(field, [program.text_value(each.name, *change)], {})
            return Imagined(field, [], {value: code(f) for value, f in change.items()})
        if each.kind == "bool":
            return Imagined(field, code(call(">", change, 0.5), as_condition=True), {})
        body = code(call("clamp", change, each.min, each.max))
        if each.name in brain.network.whole:
            body[0] = f"{program.target.style(['whole'])}({body[0]}"
            body[-1] += ")"
        return Imagined(field, body, {})

    return {
        action: [
            later(field, brain.network.after.get(action, {}).get(field.input.name))
            for field in program.inputs
            if field.used
        ]
        for action in brain.actions
    }
