from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .conduct_view import action_title, conduct_json, print_conduct, print_mix_distance
from .options import FILE, state_options
from .saving import check_output, deliver
from .terminal import heading, percent, plain, print_table, warn_of_each

if TYPE_CHECKING:
    from ..analysis.comparing import Contrast, Side

_MOST_PLACES = 10


@click.command()
@click.argument("player_log", type=FILE)
@click.argument("npc_log", type=FILE)
@state_options
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("-o", "--output", metavar="PAGE.html", type=FILE, help="Also draw it on a page.")
def compare(
    player_log: Path, npc_log: Path, as_json: bool, output: Path | None, **options: Any
) -> None:
    """Compare a recording of the NPC with one of the player."""
    from ..analysis import comparing
    from ..report.comparison import comparison_page

    check_output(output, (player_log, npc_log), ".html")
    found = comparing.compare(player_log, npc_log, **options)
    warn_of_each(found.warnings)
    if as_json:
        click.echo(json.dumps(_as_json(found)))
    else:
        _print_comparison(found)
    if output is not None:
        deliver(comparison_page(found), output, " Open it in a browser.", err=as_json)


def _print_comparison(found: Contrast) -> None:
    from ..analysis.comparing import FROZEN_STEPS

    player, npc, sides = found.player.conduct, found.npc.conduct, found.sides
    heading(
        f"{len(found.player.log):,} steps of the player beside {len(found.npc.log):,} of the NPC"
    )
    frozen = [
        f"frozen for {FROZEN_STEPS} steps or more",
        *(percent(s.frozen) for s in sides.values()),
    ]
    print_conduct({title: side.conduct for title, side in sides.items()}, [frozen])
    print_mix_distance(npc, player)
    if player.mix:
        _print_lasting(found)
    _print_strays(found)


def _print_lasting(found: Contrast) -> None:
    player, npc = found.player.conduct, found.npc.conduct
    click.echo()
    heading("How long each action lasts, in steps")
    rows = [["", "player's mean", "NPC's mean", "player's longest", "NPC's longest"]]
    for name, actions in player.lasting.items():
        for action, taught in actions.items():
            both = taught, npc.lasting[name][action]
            means = [f"{each.mean:,.1f}" if each.runs else "-" for each in both]
            longest = [f"{each.longest:,}" if each.runs else "-" for each in both]
            rows.append([action_title(player, name, action), *means, *longest])
    print_table(rows)
    click.echo(
        f"\nOn {percent(found.overstays)} of its steps, the NPC is stuck on an action for longer "
        "than the player ever was.\n"
    )


def _print_strays(found: Contrast) -> None:
    if not found.inputs:
        heading("The logs share no column of state, so they do not show where the NPC went.")
        return
    if not found.strays:
        heading("The NPC goes nowhere that the player never did.")
        return
    heading(f"On {percent(found.strayed)} of its steps, the NPC is where the player never was")
    print_table([(percent(s.share), plain(s.where)) for s in found.strays[:_MOST_PLACES]], 0, 1)
    if more := found.strays[_MOST_PLACES:]:
        click.echo(f"  and {len(more):,} more, which --json lists")


def _as_json(found: Contrast) -> dict[str, Any]:
    from ..analysis.conduct import mix_distance

    return {
        "player": _side_json(found.player),
        "npc": _side_json(found.npc),
        "mix_distance": mix_distance(found.player.conduct, found.npc.conduct),
        "overstays": found.overstays,
        "strayed": found.strayed,
        "strays": [
            {"columns": s.columns, "where": s.where, "share": s.share} for s in found.strays
        ],
        "warnings": found.warnings,
    }


def _side_json(side: Side) -> dict[str, Any]:
    return {
        "rows": len(side.log),
        "episodes": int(side.log.starts.sum()),
        **conduct_json(side.conduct),
        "frozen": side.frozen,
    }
