"""Printing how players behave, side by side."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from .terminal import percent, print_table

if TYPE_CHECKING:
    from ..analysis.conduct import Conduct


def action_title(conduct: Conduct, column: str, action: str) -> str:
    return f"{column}: {action}" if len(conduct.mix) > 1 or action.isdigit() else action


def print_conduct(conducts: Mapping[str, Conduct], more: Iterable[Sequence[str]] = ()) -> None:
    npc, every = conducts["NPC"], conducts.values()
    rows = [["", *conducts]]
    rows += [[name, *(f"{each.outcome[name]:,.1f}" for each in every)] for name in npc.outcome]
    rows += [
        [action_title(npc, name, action), *(percent(each.mix[name][action]) for each in every)]
        for name, mix in npc.mix.items()
        for action in mix
    ]
    rows += [
        [f"{name}: {label}", *(f"{each.amounts[name][at]:.3g}" for each in every)]
        for name in npc.amounts
        for at, label in enumerate(("mean", "deviation", "change in a step"))
    ]
    if npc.mix:
        rows.append(["steps that change action", *(percent(each.switching) for each in every)])
    rows.append(["longest stuck on one (steps)", *(f"{each.stuck:,}" for each in every)])
    print_table([*rows, *more])


def conduct_json(conduct: Conduct) -> dict[str, Any]:
    return {
        "mix": conduct.mix,
        "lasting": {
            name: {action: each._asdict() for action, each in actions.items()}
            for name, actions in conduct.lasting.items()
        },
        "amounts": {name: each._asdict() for name, each in conduct.amounts.items()},
        "switching": conduct.switching,
        "stuck": conduct.stuck,
    }


def print_mix_distance(npc: Conduct, player: Conduct) -> None:
    from ..analysis.conduct import mix_distance

    distance = percent(mix_distance(npc, player))
    differs = f"\nThe NPC's mix of actions differs from the player's by {distance}."
    click.echo(differs if npc.mix else "")
