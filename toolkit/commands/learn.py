from __future__ import annotations

from dataclasses import fields
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import NpcsmithError, OptionError
from ..files import keep_backup
from ..logs.finding import summarise
from ..logs.wording import listed
from .options import FILE, log_options, logs_argument, seed_option
from .saving import check_output
from .terminal import heading, percent, plain, print_table, progress_bar, warn, warn_of_each

if TYPE_CHECKING:
    from ..brain.model import Brain
    from ..pipeline import Outcome

_COUNT = click.IntRange(min=1)


@click.command()
@logs_argument
@log_options
@click.option("-o", "--output", type=FILE, required=True, help="The brain file to write.")
@click.option(
    "--model",
    type=click.Choice(["icn", "icn-classic", "dn", "modular"]),
    default="icn",
    help="icn: formulas (default). icn-classic: the paper's. dn: a table. modular: from reward.",
)
@click.option(
    "--feature",
    "features",
    metavar="NAME=FORMULA",
    multiple=True,
    help="A value worked out from the columns, for the learner to use. Repeatable.",
)
@click.option(
    "--holdout",
    metavar="FRACTION",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.2,
    show_default=True,
    help="The share of rows on which to measure accuracy. 0 skips that, and is quicker.",
)
@click.option(
    "--move",
    metavar="COL",
    multiple=True,
    help="A column of directions, or each axis or button of a move; `none` for no move.",
)
@click.option("--stateless", is_flag=True, help="A brain with no timers, modes or other memory.")
@seed_option
@click.option("--force", is_flag=True, help="Replace an existing brain file, keeping a backup.")
@click.option("--max-size", metavar="N", type=_COUNT, help="icn: the best brain up to this size.")
@click.option(
    "--time",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    help="icn: stop searching after this long.",
)
@click.option("--balance", is_flag=True, default=None, help="icn: let rare actions count as much.")
@click.option("--neurons", metavar="N", type=_COUNT, help="dn: the most neurons to grow.")
@click.option(
    "--readout",
    type=click.Choice(["count", "normalised"]),
    help="dn: how contradicting lessons are settled.  [default: count]",
)
@click.option("--min-support", metavar="N", type=_COUNT, help="dn: drop rows taught less often.")
@click.option("--max-rows", metavar="N", type=_COUNT, help="dn: the most rows in the table.")
@click.option(
    "--memory", metavar="N", type=click.IntRange(min=0), help="modular: earlier steps to remember."
)
@click.option(
    "--look-ahead",
    metavar="N",
    type=click.IntRange(min=0),
    help="modular: also learn what each action leads to, and imagine N steps (0: only for `plan`).",
)
@click.option(
    "--full-reward",
    metavar="SIZE",
    type=click.FloatRange(0, min_open=True),
    help="modular: larger rewards count as no more than this.",
)
@click.option(
    "--distill", is_flag=True, default=None, help="modular: replace the network by short formulas."
)
def learn(output: Path, model: str, force: bool, **options: Any) -> None:
    """Learn a brain from gameplay logs."""
    from ..brain.file import refuse_to_replace, save
    from ..brain.recording import Recording
    from ..logs.lists import ListOptions
    from ..pipeline import Learner, Request, run

    check_output(output, options["logs"], ".toml")
    if not force:
        refuse_to_replace(output)
    shape = ListOptions.of(*map(options.pop, ("lists", "pick", "per")))
    how = {n: options.pop(n) for n in ("episode", "reward", "columns", "encoding", "clock")}
    options["features"] = _named_formulas(options["features"])
    shared = {each.name: options.pop(each.name) for each in fields(Request) if each.name in options}
    learner = Learner(model, {name: each for name, each in options.items() if each is not None})
    request = Request(name=output.stem, shape=shape, recording=Recording(**how), **shared)
    earlier = _earlier(output)
    with progress_bar() as progress:
        outcome = run(request, learner, lambda x: warn_of_each(summarise(x)), progress, earlier)
    if force and output.is_file():
        warn(f"the previous brain is kept as {keep_backup(output)}", "Note")
    save(outcome.learned.brain, output, force=force)
    _print_outcome(outcome)
    click.echo(f"Wrote {output} (size {outcome.score.size}, from {outcome.trained_rows:,} rows).")


def _earlier(path: Path) -> Brain | None:
    """The brain that is about to be replaced, whose order of actions a game may rely on."""
    from ..brain.file import load
    from ..rewrite.hand_edits import hand_edits

    try:
        brain = load(path) if path.is_file() else None
    except NpcsmithError:
        warn(f"{path} cannot be read, so actions may get other numbers than they had in it.")
        return None
    if brain and (edits := hand_edits(brain)):
        keepers = {"scores": f"refit {path} LOG --grow 4", "table": f"teach {path} LOG"}
        keep = keepers.get(brain.kind)
        advice = f" To learn more and keep them, run: npcsmith {keep}" if keep else ""
        warn(plain(f"learning again drops the edits in {path}: {listed(edits, 20)}.{advice}"))
    return brain


def _named_formulas(features: tuple[str, ...]) -> dict[str, str]:
    formulas = {}
    for feature in features:
        name, _, text = (part.strip() for part in feature.partition("="))
        if not name or not text or name in formulas:
            raise OptionError(
                f"--feature {feature}: write a new name and a formula, "
                'as in --feature "distance=abs(my_x - opp_x)".'
            )
        formulas[name] = text
    return formulas


def _print_outcome(outcome: Outcome) -> None:
    from .accuracy_view import print_score

    for decision, steps in outcome.learned.trade_offs.items():
        heading(f"{decision}: what each size buys on the training rows")
        records = [0.0, *accumulate((step.accuracy for step in steps), max)]
        best = max(steps, key=lambda step: step.accuracy)
        shown = [
            step
            for step, record in zip(steps, records, strict=False)
            if step.accuracy > record + 0.001 or step.chosen or step in (best, steps[-1])
        ]
        is_amount = decision in outcome.score.amounts
        text = "{:.3f}".format if is_amount else percent
        rows = [(str(s.size), text(s.accuracy), f"<- chosen: {s.reason}" * s.chosen) for s in shown]
        print_table([("size", "R2" if is_amount else "accuracy", ""), *rows], left=0)
        click.echo()
    print_score(outcome.score, "held-out rows" if outcome.held_out else "training rows")
    if outcome.held_out:
        click.echo("These figures are of a second brain, which was learned without those rows.")
    for note in outcome.learned.notes:
        click.echo(plain(note))
    for warning in outcome.learned.warnings:
        warn(plain(warning))
