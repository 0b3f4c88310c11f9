"""Arguments and options that several commands share."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import reduce, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from ..errors import OptionError
from ..files import check_writable, exists

if TYPE_CHECKING:
    from ..brain.model import Brain

Command = TypeVar("Command", bound=Callable[..., Any])

# Files are opened by the library, which gives a missing one exit status 1 and a plain message.
FILE = click.Path(path_type=Path, readable=False)

brain_argument = click.argument("brain_path", metavar="BRAIN", type=FILE)
logs_argument = click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=FILE)
optional_logs = click.argument("logs", metavar="[LOG]...", nargs=-1, type=FILE)
pin_option = click.option(
    "--pin",
    metavar="NAME",
    multiple=True,
    help="An action or feature to leave as written. Repeatable. In a formula, write pin(...).",
)
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="The same seed gives the same result."
)


class Tuning(NamedTuple):
    """--variant and --set, as a function to pass a brain to."""

    variant: str | None
    values: dict[str, float]

    def __call__(self, brain: "Brain") -> "Brain":
        return brain.tuned(self.variant, self.values)

    def knobs(self, brain: "Brain") -> dict[str, float]:
        """Those that it sets."""
        return {**brain.full_variants.get(self.variant or "", {}), **self.values}


def tuning_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as `tuned`, a Tuning."""

    @click.option("--variant", metavar="NAME", help="Set the brain's knobs as this variant does.")
    @click.option(
        "--set",
        "values",
        metavar="KNOB=NUMBER",
        multiple=True,
        callback=_read_knobs,
        help="Set one knob, after any --variant. Repeatable.",
    )
    @wraps(command)
    def run(variant: str | None, values: dict[str, float], **options: Any) -> None:
        command(tuned=Tuning(variant, values), **options)

    return run


def _read_knobs(ctx: click.Context, param: click.Parameter, pairs: Sequence[str]) -> Any:
    values = {}
    for pair in pairs:
        name, _, number = pair.rpartition("=")
        if name in values:
            raise click.BadParameter(f"`{name}` is given twice. Keep one.")
        with suppress(ValueError):
            values[name] = float(number)
        if not name or name not in values:
            raise click.BadParameter(f"`{pair}`: write KNOB=NUMBER, as in nerve=0.5.")
    return values


def split_names(ctx: click.Context, param: click.Parameter, text: str | None) -> Any:
    return None if text is None else tuple(name.strip() for name in text.split(","))


def _read_lag(ctx: click.Context, param: click.Parameter, text: str) -> Any:
    try:
        lag = "auto" if text == "auto" else float(text)
    except ValueError:
        lag = math.nan
    if isinstance(lag, str) or (math.isfinite(lag) and ctx.params["clock"] and lag % 1):
        return lag
    if lag % 1:
        raise click.BadParameter(f"`{text}` is not a whole number of rows, or auto.")
    return int(lag)


def logs_and_pairs(
    command: str, arguments: Sequence[str], row: int | None
) -> tuple[list[str], list[str]]:
    """Part [NAME=VALUE | LOG]... into the two. A file's name may hold a = too."""
    logs = [each for each in arguments if "=" not in each or exists(each)]
    if row is not None and not logs:
        raise OptionError(f"--row needs a log, as in: npcsmith {command} BRAIN --row 120 LOG")
    return logs, [each for each in arguments if each not in logs]


def column_option(flag: str, words: str) -> Callable[[Command], Command]:
    return click.option(flag, metavar="COL", multiple=True, help=words)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


# How to read a log, for a command that does not pair states with actions.
state_options = _together(
    column_option(
        "--action", "The column with what the player did. Repeat it, or use a glob, for several."
    ),
    column_option(
        "--analog", "An action column that is an amount, although it has few values. Repeatable."
    ),
    click.option(
        "--angle",
        metavar="COL[=UNIT]",
        multiple=True,
        help="An action that is an angle, in degrees or radians; COL=no if it is none. Repeatable.",
    ),
    column_option("--ignore", "Not an input. Repeatable; takes globs."),
    column_option("--keep", "An input, although it looks like a counter or an id. Repeatable."),
    click.option("--episode", metavar="COL", help="The column that tells games apart."),
    click.option("--reward", metavar="COL", help="The column with each action's feedback."),
    click.option(
        "--columns",
        metavar="A,B,C",
        callback=split_names,
        help="The column names of a log that has no header.",
    ),
    click.option(
        "--encoding", metavar="NAME", help="The code page of logs that are not in Unicode."
    ),
)
log_options = _together(
    state_options,
    click.option(
        "--clock",
        metavar="COL",
        is_eager=True,
        help="The column with the game's time. Timers and the lag then count in its units.",
    ),
    click.option(
        "--list",
        "lists",
        metavar="NAME",
        multiple=True,
        help="Gather columns such as NAME1_hp and NAME2_hp into a list. Repeatable.",
    ),
    click.option(
        "--pick",
        metavar="COL=LIST",
        multiple=True,
        help="The column with the slot that the player picked. With --per, just COL.",
    ),
    click.option(
        "--per", metavar="COL", help="Each row is a candidate; this column numbers the decisions."
    ),
    click.option(
        "--lag",
        metavar="N|auto",
        callback=_read_lag,
        default="auto",
        help="Pair each action with the state N rows (or --clock units) earlier.  [default: auto]",
    ),
)


def refuse_to_overwrite(output: Path, sources: Iterable[Path]) -> None:
    """A command's result never replaces a file that the command reads."""
    from ..logs.sources import find_files

    check_writable(output)
    read = find_files([str(source) for source in sources], []) if exists(output) else []
    if any(map(output.samefile, filter(exists, read))):
        raise OptionError(f"-o {output} is a file that this command reads. Choose another.")
