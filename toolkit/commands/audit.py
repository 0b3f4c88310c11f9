from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import list_options, log_options, logs_argument
from .terminal import heading, percent, plain, print_table

if TYPE_CHECKING:
    from ..pipeline import Lag


@click.command()
@logs_argument
@log_options
@list_options
def audit(logs: tuple[Path, ...], lag: Lag, **options: Any) -> None:
    """Describe a log, and say what in it may mislead."""
    from ..analysis.describing import action_counts, column_lines, resting_places
    from ..logs.audit.shapes import ADVICE
    from ..logs.finding import summarise
    from ..logs.lists import ListOptions
    from ..logs.study import study
    from ..logs.wording import counted, shown
    from ..pipeline import find_lag, lag_note

    given = {name: options.pop(name) for name in ("lists", "pick", "per")}
    shape = ListOptions.of(given["lists"], given["pick"], given["per"])
    found = study(logs, lag=0 if lag == "auto" else lag, shape=shape, **options)
    if lag == "auto" and (late := find_lag(found)):
        found = found.at_lag(late)
        click.echo(lag_note(late, found.lag_clock) + "\n")
    log = found.log
    heading(f"{counted(len(log), 'row')} in {counted(int(log.starts.sum()), 'episode')}")
    others = {options[use]: use for use in ("episode", "reward")}
    others |= {found.clock.name: "clock"} if found.clock else {}
    lines = column_lines(found, found.shape, others)
    print_table([("column", "use", "type", "range", "gaps"), *lines], left=4)
    if found.clock:
        click.echo(plain(f"\n{shown(found.clock.name)} is the clock for timers, and not an input."))
    for name in found.actions:
        click.echo()
        heading(f"Actions in {name}")
        counts = action_counts(log.columns[name])
        print_table([(label, f"{n:,}", percent(n / len(log))) for label, n in counts])
    for name in found.amounts:
        click.echo()
        heading(f"{name} is continuous: `learn` gives it one formula for a number")
        print_table([(label, percent(share)) for label, share in resting_places(log.columns[name])])
    click.echo()
    heading("Findings" if found.findings else "No findings.")
    for line in summarise(found.findings):
        click.echo(f"- {line}")
    picks = {
        each.column: each.fix.removeprefix(ADVICE)
        for each in found.findings
        if each.kind == "shape"
    }
    options |= {
        "list": given["lists"] if shape.per else found.shape.lists,
        "pick": given["pick"],
        "per": given["per"],
    }
    if picks:
        options["action"] = [name for name in found.outputs if name not in picks]
    command = _learn_command(logs, lag, options, *picks.values())
    click.echo("\n" + plain(f"To learn from it: {command}"))


def _learn_command(logs: tuple[Path, ...], lag: Lag, options: dict[str, Any], *more: str) -> str:
    """With the options that `audit` was given."""
    from ..logs.wording import flag

    words = ["npcsmith learn", *(flag("", str(path)).strip() for path in logs)]
    for name, given in {**options, "lag": None if lag == "auto" else lag}.items():
        each = [",".join(given)] if name == "columns" and given else given
        values = each if isinstance(each, tuple | list) else [each]
        words += [flag(f"--{name}", str(value)) for value in values if value is not None]
    return " ".join([*words, *more, "-o npc.toml"])
