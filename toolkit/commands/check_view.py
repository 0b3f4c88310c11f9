"""Printing what `check` found, for a person or as JSON."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import click

from ..analysis.checkup import Checkup
from ..analysis.differences import Edit, other_lines
from ..brain.text.source import BrainError, Problem, Source
from ..errors import NpcsmithError
from ..logs.wording import counted
from .accuracy_view import print_changes, print_confusion, print_score
from .terminal import heading, plain, warn_of_each

_LINES_SHOWN = 20


def print_checkup(checkup: Checkup, old_name: str) -> None:
    source, result = checkup.brain.source, checkup.score
    assert source is not None
    warn_of_each([*checkup.log_warnings, *map(source.describe, checkup.cautions)])
    if result:
        print_score(result)
        print_confusion(result)
    print_differences(checkup, f"Against {old_name}")
    warnings = f", with {counted(len(checkup.cautions), 'warning')}" if checkup.cautions else ""
    for each in checkup.breaches:
        click.echo(source.describe(each.problem))
        click.echo("".join(f"    {plain(line)}\n" for line in each.lines))
    if not checkup.breaches:
        rules = counted(len(checkup.brain.expect), "expectation")
        kept = f" No breach was found of its {rules}." if checkup.brain.expect else ""
        click.echo(plain(f"{source.path} is valid (size {checkup.brain.size}){warnings}.{kept}"))


def print_differences(checkup: Checkup, title: str) -> None:
    if checkup.old:
        heading(title)
        print_edits(checkup.edits)
        lines = other_lines(checkup.old, checkup.brain, checkup.edits)
        for line in lines[:_LINES_SHOWN]:
            click.echo(f"  {plain(line)}")
        if lines[_LINES_SHOWN:]:
            click.echo(f"  ... and {len(lines) - _LINES_SHOWN:,} more lines")
        if not (lines or checkup.edits):
            click.echo("  The two files are the same.")
        if checkup.old.size != checkup.brain.size:
            click.echo(f"  Size {checkup.old.size} -> {checkup.brain.size}")
        click.echo()
    if checkup.score and checkup.comparison:
        print_changes(checkup.comparison.before, checkup.score, checkup.comparison.flips)


def print_edits(edits: Iterable[Edit]) -> None:
    for key, old, new in edits:
        place = (str(part + 1 if isinstance(part, int) else part) for part in key[:-1])
        click.echo(plain(f"  {key[-1]}  [{'.'.join(place)}]"))
        labels = ("before", "after ") if old and new else ("removed", "added")
        for label, text, colour in zip(labels, (old, new), ("yellow", "cyan"), strict=True):
            if text:
                click.echo(f"    {click.style(label, fg=colour)}  {plain(text)}")


def _located(source: Source, problem: Problem) -> dict[str, Any]:
    return {"line": source.line_of(problem), "message": problem.message}


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def failure_json(error: NpcsmithError) -> dict[str, Any]:
    errors = [{"line": None, "message": str(error)}]
    if isinstance(error, BrainError):
        errors = [_located(error.source, problem) for problem in error.problems[:1000]]
    return {"accuracy": None, "size": None, "errors": errors, "warnings": []}


def checkup_json(checkup: Checkup) -> dict[str, Any]:
    source, result = checkup.brain.source, checkup.score
    assert source is not None
    warnings = [{"line": None, "message": warning} for warning in checkup.log_warnings]
    found: dict[str, Any] = {
        "accuracy": result.accuracy if result else None,
        "size": checkup.brain.size,
        "errors": [_located(source, each.problem) for each in checkup.breaches],
        "warnings": [*warnings, *(_located(source, each) for each in checkup.cautions)],
    }
    if result:
        found |= {"baseline": result.baseline, "rows": result.rows}
        found |= {figure.key: _finite(figure.value) for figure in result.figures}
        outputs: dict[str, Any] = {**result.decisions, **result.amounts, **result.picks}
        found["decisions"] = {name: asdict(each) for name, each in outputs.items()}
    if checkup.brain.expect:
        found["breaches"] = [asdict(each) for each in checkup.breaches]
    if checkup.old:
        comparison = checkup.comparison
        found["against"] = {
            "accuracy": comparison.before.accuracy if comparison else None,
            "size": checkup.old.size,
            "flipped": {n: each.rows for n, each in comparison.flips.items()} if comparison else {},
        }
    return found
