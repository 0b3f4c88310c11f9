from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import list_options, log_options, logs_argument
from .terminal import heading, percent, plain, print_table

if TYPE_CHECKING:
    from ..learning import Lag
    from ..logs.log import Column
    from ..logs.study import Study


@click.command()
@logs_argument
@log_options
@list_options
def audit(logs: tuple[Path, ...], lag: Lag, **options: Any) -> None:
    """Describe a log, and say what in it may mislead."""
    from ..learning import at_found_lag, find_lag, lag_note
    from ..logs.audit.shapes import ADVICE
    from ..logs.finding import summarise
    from ..logs.lists import ROW, ListOptions
    from ..logs.study import study
    from ..logs.wording import counted

    given = {name: options.pop(name) for name in ("lists", "pick", "per")}
    shape = ListOptions.of(given["lists"], given["pick"], given["per"])
    found = study(logs, lag=0 if lag == "auto" else lag, shape=shape, **options)
    if lag == "auto" and (late := find_lag(found, clock=options["clock"])):
        found = at_found_lag(found, late)
        click.echo(lag_note(late, options["clock"]) + "\n")
    log = found.log
    heading(f"{counted(len(log), 'row')} in {counted(int(log.starts.sum()), 'episode')}")
    uses = _uses(found, options["episode"], options["reward"]) | {options["clock"]: "clock"}
    uses |= {n: "pick" if n in shape.picks else "list" for n in shape.columns(log.columns)}
    columns = (each for each in log.columns.values() if not each.name.endswith(ROW))
    rows = [(c.name, uses[c.name], str(c.kind), *_contents(c)) for c in columns]
    rows += [(name, "ignored", "", "", "") for name in log.unread]
    print_table([("column", "use", "type", "range", "gaps"), *rows], left=4)
    for name in found.actions:
        click.echo()
        _print_mix(log.columns[name])
    for name in found.amounts:
        click.echo()
        _print_amount(log.columns[name])
    click.echo()
    heading("Findings" if found.findings else "No findings.")
    for line in summarise(found.findings):
        click.echo(f"- {line}")
    picks = {
        each.column: each.fix.removeprefix(ADVICE)
        for each in found.findings
        if each.kind == "shape"
    }
    options |= {"list": given["lists"], "pick": given["pick"], "per": given["per"]}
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


def _print_amount(amount: Column) -> None:
    from ..fit.gauging import Gauge

    values = amount.values
    low, high, dead, *_ = Gauge.of(values).travel
    heading(f"{amount.name} is continuous: `learn` gives it one formula for a number")
    shares = [(f"at its least, {low:g}", values <= low), (f"at its most, {high:g}", values >= high)]
    shares += [("in a dead zone, at 0", values == 0)] * bool(dead)
    print_table([(label, percent(rows.mean())) for label, rows in shares])


def _uses(found: Study, episode: str | None, reward: str | None) -> dict[str | None, str]:
    uses: dict[str | None, str] = dict.fromkeys(found.log.columns, "left out")
    uses.update(dict.fromkeys(found.inputs, "input"))
    uses.update(dict.fromkeys(found.actions, "action"))
    uses.update(dict.fromkeys(found.amounts, "amount"))
    return uses | {episode: "episode", reward: "reward"}


def _contents(column: Column) -> tuple[str, str]:
    """The column's range, and its number of gaps."""
    import numpy as np

    values = column.values
    if column.kind == "text":
        labels = [label for label in column.labels if label]
        gaps = (values == column.labels.index("")).sum() if "" in column.labels else 0
        spelt = ", ".join(labels[:50])
        short = spelt if len(spelt) <= 40 else f"{spelt[:24]}... ({len(labels):,} in all)"
        return short, f"{gaps:,}"
    gaps = np.isnan(values).sum()
    finite = values[np.isfinite(values)]
    if not len(finite):
        return "", f"{gaps:,}"
    if column.kind == "bool":
        return f"{percent(finite.mean())} true", f"{gaps:,}"
    return f"{finite.min():.7g} to {finite.max():.7g}", f"{gaps:,}"


def _print_mix(action: Column) -> None:
    import numpy as np

    counts = np.bincount(action.values).tolist()
    mix = sorted(zip(action.labels, counts, strict=True), key=lambda each: -each[1])
    heading(f"Actions in {action.name}")
    print_table([(label, f"{n:,}", percent(n / len(action.values))) for label, n in mix])
