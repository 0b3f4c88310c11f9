"""Printing how well a brain matches a log."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .terminal import heading, percent, print_table

if TYPE_CHECKING:
    from ..analysis.accuracy import Score


def print_score(result: Score, rows_are: str = "rows") -> None:
    from ..analysis.accuracy import figure_text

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
        facts = [("Picking at random, or always nobody", pick.baseline)]
        if pick.logged_nobody or pick.chosen_nobody:
            facts.append(("The player picks nobody", pick.logged_nobody))
            facts.append(("The NPC picks nobody", pick.chosen_nobody))
        print_table([(label, percent(share)) for label, share in facts])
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


def print_amount_changes(before: Score, after: Score) -> None:
    for name in (name for name in after.picks if name in before.picks):
        shares = " -> ".join(percent(each.picks[name].accuracy) for each in (before, after))
        heading(f"{name}: accuracy {shares} on {after.rows:,} rows")
        click.echo()
    for name in (name for name in after.amounts if name in before.amounts):
        old, new = before.amounts[name], after.amounts[name]
        heading(
            f"{name}: R2 {old.r2:.3f} -> {new.r2:.3f}, mean error {old.mae:.3g} -> {new.mae:.3g} "
            f"on {after.rows:,} rows"
        )
        click.echo()


def print_change(decision: str, before: Score, after: Score) -> None:
    old, new = before.decisions[decision], after.decisions[decision]
    points = 100 * (new.accuracy - old.accuracy)
    heading(
        f"{decision}: accuracy {percent(old.accuracy)} -> {percent(new.accuracy)} "
        f"({points:+.1f} points) on {after.rows:,} rows"
    )
    mixes = new.logged_mix, old.chosen_mix, new.chosen_mix
    actions = dict.fromkeys((*new.actions, *old.actions))
    rows = [(a, *(percent(mix.get(a, 0.0)) for mix in mixes)) for a in actions]
    print_table([("action", "player", "NPC before", "NPC after"), *rows])
    click.echo()
