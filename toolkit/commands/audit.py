from pathlib import Path
from typing import Any

import click

from ..logs.finding import summarise
from ..logs.wording import counted, flag, shown
from .options import log_options, logs_argument
from .terminal import heading, percent, plain, print_table


@click.command()
@logs_argument
@log_options
def audit(logs: tuple[Path, ...], **options: Any) -> None:
    """Describe a log, and say what in it may mislead."""
    from ..analysis.conduct import circles_in
    from ..analysis.describing import action_counts, column_lines, resting_places
    from ..learners.aims.angles import stated_angles
    from ..logs.audit.shapes import ADVICE
    from ..logs.lists import ListOptions
    from ..logs.study import study
    from ..pipeline import find_lag, lag_note

    how = dict(options)
    shape = ListOptions.of(*map(how.pop, ("lists", "pick", "per")))
    lag, angles = how.pop("lag"), stated_angles(how.pop("angle"))
    how["analog"] += tuple(angles)
    found = study(logs, lag=0 if lag == "auto" else lag, shape=shape, **how)
    if lag == "auto" and (late := find_lag(found)):
        found = found.at_lag(late)
        click.echo(lag_note(late, found.lag_clock) + "\n")
    log = found.log
    heading(f"{counted(len(log), 'row')} in {counted(int(log.starts.sum()), 'episode')}")
    lines = column_lines(found, {found.episode: "episode", options["reward"]: "reward"})
    print_table([("column", "use", "type", "range", "gaps"), *lines], left=4)
    if found.clock:
        click.echo(f"\n{shown(found.clock.name)} is the clock for timers, and not an input.")
    for name in found.actions:
        click.echo()
        heading(f"Actions in {name}")
        counts = action_counts(log.columns[name])
        print_table([(label, f"{n:,}", percent(n / len(log))) for label, n in counts])
    for name, circle in circles_in(log, found.amounts, angles).items():
        click.echo()
        if circle:
            heading(f"{name} is an angle in {circle.unit}: its errors go the short way round")
            continue
        heading(f"{name} is continuous: `learn` gives it one formula for a number")
        print_table([(label, percent(share)) for label, share in resting_places(log.columns[name])])
    click.echo()
    heading("Findings" if found.findings else "No findings.")
    for line in summarise(found.findings):
        click.echo(f"- {line}")
    picks = {x.column: x.fix.removeprefix(ADVICE) for x in found.findings if x.kind == "shape"}
    if picks:
        options["action"] = [name for name in found.outputs if name not in picks]
    if not shape.per:
        options["lists"] = found.shape.lists
    click.echo("\n" + plain(f"To learn from it: {_learn_command(logs, options, *picks.values())}"))


def _learn_command(logs: tuple[Path, ...], options: dict[str, Any], *more: str) -> str:
    """With the options that `audit` was given."""
    words = ["npcsmith learn", *(flag("", str(path)).strip() for path in logs)]
    for option in (each for each in audit.params if each.name in options):
        given = options[str(option.name)]
        given = ",".join(given) if option.name == "columns" and given else given
        values = given if isinstance(given, tuple | list) else [given]
        words += [flag(option.opts[0], str(x)) for x in values if x not in (None, option.default)]
    return " ".join([*words, *more, "-o npc.toml"])
