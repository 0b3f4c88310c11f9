"""Printing how well a brain matches a log."""

from collections.abc import Mapping

import click

from ..analysis.accuracy import Score, figure_text
from ..analysis.differences import Flips
from ..analysis.states import spelt
from ..logs.wording import counted
from .terminal import heading, percent, print_table


def print_score(result: Score, rows_are: str = "rows") -> None:
    # For a brain that remembers, this is the one figure that its own last action cannot flatter.
    first = [each for each in result.figures if each.key == "free_running"]
    for figure in first:
        heading(f"{figure.label}: {figure_text(figure)}")
        click.echo()
    for name, each in result.decisions.items():
        heading(f"{name}: accuracy {percent(each.accuracy)} on {result.rows:,} {rows_are}")
        facts = [("Always taking the commonest action", each.baseline)]
        if each.repeat_baseline is not None and each.change_accuracy is not None:
            facts.append(("Always repeating the last action", each.repeat_baseline))
            facts.append(("Accuracy when the action changes", each.change_accuracy))
        print_table([(label, percent(share)) for label, share in facts])
        logged, chosen = each.logged_mix, each.chosen_mix
        recall = {action: percent(share) for action, share in each.recall.items()}
        rows = [(a, percent(logged[a]), percent(chosen[a]), recall.get(a, "-")) for a in logged]
        click.echo()
        print_table([("action", "player", "NPC", "recall"), *rows])
        click.echo()
    for name, amount in result.amounts.items():
        heading(f"{name}: R2 {amount.r2:.3f} on {result.rows:,} {rows_are} (1 is a perfect match)")
        errors = ("Mean error", amount.mae), ("Always giving the mean", amount.baseline_mae)
        print_table([(label, f"{error:.3g}") for label, error in errors])
        click.echo()
    for name, pick in result.picks.items():
        heading(f"{name}: accuracy {percent(pick.accuracy)} on {result.rows:,} {rows_are}")
        print_table(pick.facts)
        click.echo()
    for figure in (each for each in result.figures if each not in first):
        click.echo(f"{figure.label}: {figure_text(figure)}")
    if len(result.decisions) > 1:
        click.echo(
            f"Mean accuracy {percent(result.accuracy)}; "
            f"always taking the commonest action {percent(result.baseline)}"
        )


def print_confusion(result: Score) -> None:
    for name, each in result.decisions.items():
        heading(f"{name}: rows by the player's action (down) and the NPC's (across)")
        # Long names would push the table past the terminal's edge, so columns are then numbered.
        numbered = sum(len(action) + 2 for action in each.actions) > 70
        marks = [str(at + 1) if numbered else action for at, action in enumerate(each.actions)]
        rows = [
            (f"{mark} {action}" if numbered else action, *(f"{n:,}" if n else "." for n in counts))
            for mark, action, counts in zip(marks, each.actions, each.confusion, strict=True)
        ]
        print_table([("", *marks), *rows])
        click.echo()


def print_changes(before: Score, after: Score, flips: Mapping[str, Flips] | None = None) -> None:
    """For each output that both have."""
    rows = f"on {after.rows:,} rows"
    for name in (name for name in after.decisions if name in before.decisions):
        old, new = before.decisions[name], after.decisions[name]
        shares = f"{percent(old.accuracy)} -> {percent(new.accuracy)}"
        points = 100 * (new.accuracy - old.accuracy)
        heading(f"{name}: accuracy {shares} ({points:+.1f} points) {rows}")
        mixes = new.logged_mix, old.chosen_mix, new.chosen_mix
        actions = dict.fromkeys((*new.actions, *old.actions))
        lines = [(a, *(percent(mix.get(a, 0.0)) for mix in mixes)) for a in actions]
        print_table([("action", "player", "NPC before", "NPC after"), *lines])
        click.echo()
        if flips and name in flips:
            _print_flips(flips[name])
    for name in (name for name in after.picks if name in before.picks):
        shares = " -> ".join(percent(each.picks[name].accuracy) for each in (before, after))
        heading(f"{name}: accuracy {shares} {rows}")
        click.echo()
    for name in (name for name in after.amounts if name in before.amounts):
        was, now = before.amounts[name], after.amounts[name]
        errors = f"mean error {was.mae:.3g} -> {now.mae:.3g}"
        heading(f"{name}: R2 {was.r2:.3f} -> {now.r2:.3f}, {errors} {rows}")
        click.echo()


def _print_flips(flips: Flips) -> None:
    if not flips.rows:
        click.echo("  No row flipped.\n")
        return
    click.echo(
        f"  {counted(flips.rows, 'row')} flipped: {flips.mended:,} to the player's action, "
        f"{flips.broken:,} away from it. For example:"
    )
    rows = [
        (str(each.row), each.old, each.new, each.logged, *map(spelt, each.state.values()))
        for each in flips.examples
    ]
    print_table([("row", "before", "after", "player", *flips.examples[0].state), *rows], left=4)
    click.echo()
