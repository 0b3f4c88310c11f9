from pathlib import Path

import click

from ..errors import OptionError
from ..export import CODE, check_options
from ..logs.limits import MAX_CANDIDATES
from .options import FILE, split_names
from .saving import check_output, deliver, namespace_option, target_of
from .terminal import warn


@click.command()
@click.argument("brain_path", metavar="[BRAIN]", type=FILE, required=False)
@click.option("--to", type=click.Choice(list(CODE)), help="[default: by the ending of -o]")
@click.option(
    "--columns",
    metavar="A,B:bool,C:text",
    callback=split_names,
    help="The state to record, if there is no brain yet. A column is a number unless marked.",
)
@click.option(
    "--action",
    metavar="COL",
    multiple=True,
    help="With --columns: a control, as text unless marked. Repeatable.  [default: action]",
)
@click.option(
    "--list",
    "lists",
    metavar="NAME=A,B:bool",
    multiple=True,
    help="A list of candidates, such as enemies, and the fields of each.",
)
@click.option(
    "--pick", "picks", metavar="COL=LIST", multiple=True, help="Whom the player picks from a list."
)
@click.option(
    "--slots",
    type=click.IntRange(1, MAX_CANDIDATES),
    metavar="N",
    help="Record only the first N of a list.  [default: all]",
)
@click.option("-o", "--output", type=FILE, help="The file to write.  [default: stdout]")
@namespace_option
def recorder(
    brain_path: Path | None,
    to: str | None,
    columns: tuple[str, ...] | None,
    action: tuple[str, ...],
    lists: tuple[str, ...],
    picks: tuple[str, ...],
    slots: int | None,
    output: Path | None,
    namespace: str,
) -> None:
    """Write a logger for your game, from a list of columns or a brain."""
    from ..brain.file import load
    from ..export.recorder import layout_from, layout_of, render

    to = target_of(to, output, CODE)
    check_options(to, namespace)
    check_output(output, [brain_path] if brain_path else [], CODE[to])
    if brain_path is None and (columns is not None or lists):
        actions = [name.strip() for each in action for name in each.split(",")]
        layout = layout_from(columns or (), actions or ["action"] * (not picks), lists, picks)
    elif brain_path is not None and columns is None and not (action or lists or picks):
        brain = load(brain_path)
        layout = layout_of(brain)
        if brain.recording.lag or brain.recording.columns:
            warn(
                "The recorder's logs have a header, and hold the state before the action. Before "
                f"you check them, remove `columns` from [log] in {brain_path}, and `lag` too "
                "unless it is the player's reaction time."
            )
    else:
        raise OptionError(
            "Give either a brain file, or the columns, as in "
            "--columns hp,distance,on_ground:bool,stance:text --action move."
        )
    deliver(render(layout, to, namespace, slots), output)
