"""Which action columns can be learned, and what their empty cells mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import default_rng

from ..arrays import Floats
from ..errors import NpcsmithError
from .finding import Finding
from .labels import empty_action, is_button, is_released, merge_spellings
from .limits import MAX_ACTIONS
from .log import HUGE, Column, Log
from .spelling import GAPS, read_number
from .timing import stretches
from .wording import counted, listed, shown

# So many different numbers may still be as many actions.
_FEW = 16
_SAMPLE = 4000


def settle_actions(log: Log, names: Sequence[str]) -> tuple[Log, tuple[str, ...], list[Finding]]:
    """The log with its action columns tidied, those that hold a choice, and what was done."""
    columns = dict(log.columns)
    findings = list[Finding]()
    for name in names:
        column = columns[name]
        if column.kind != "text":
            columns[name] = replace(column, values=amounts_in(log, name))
            findings += empty_amounts(column)
            continue
        _check_discrete(column, log.source)
        if empty := int(np.take([not label for label in column.labels], column.values).sum()):
            meant = empty_action(column.labels)
            column = replace(column, labels=tuple(label or meant for label in column.labels))
            what = f"which is read as the action {shown(meant)}"
            findings.append(_empty(name, f"is empty on {counted(empty, 'row')}, {what}", "action"))
        columns[name] = merge_spellings(column)
    usable = tuple(name for name in names if np.ptp(columns[name].values))
    if names and not usable:
        empties = "".join(f"{each.message} " for each in findings)
        raise NpcsmithError(
            f"{log.source}: {empties}{shown(names[0])} holds a single action, "
            f"{shown(columns[names[0]].as_text().labels[0])}"
            f"{', and no other action column changes either' if names[1:] else ''}, so there is "
            "no choice to learn. Record play with two actions or more, or check --action."
        )
    findings += [_unused(columns[name]) for name in names if name not in usable]
    return replace(log, columns=columns), usable, findings


def empty_amounts(column: Column) -> Iterator[Finding]:
    if gaps := int(np.count_nonzero(~(np.abs(column.values) <= HUGE))):
        what = f"has no finite value on {counted(gaps, 'row')}, read as 0"
        yield _empty(column.name, what, "amount")


def _empty(name: str, what: str, noun: str) -> Finding:
    fix = f"If the {noun} there is unknown, delete those rows."
    return Finding("empty-action", name, f"{shown(name)} {what}.", fix)


def _unused(column: Column) -> Finding:
    only = column.as_text().labels[0]
    never = column.kind == "text" and is_button(column.labels) and is_released(only)
    state = "is never pressed" if never else f"is always {shown(only)}"
    return Finding(
        "unused-action",
        column.name,
        f"{shown(column.name)} {state}, so it is left out of the brain.",
        "Record play that uses it if the NPC should.",
    )


def amounts_in(log: Log, name: str) -> Floats:
    """A control of which nothing was logged is at rest."""
    column = log.column(name)
    if column.kind == "text":
        words = [each for each in column.labels[:1000] if each and read_number(each) is None]
        raise NpcsmithError(
            f"{log.source}: {shown(name)} should hold numbers, but holds text, such as "
            f"{listed((words or column.labels)[:3])}. Mend those cells, or name another column."
        )
    return np.where(np.abs(column.values) <= HUGE, column.values, 0.0)


def is_continuous(spellings: Iterable[str]) -> bool:
    """Whether an action column that is spelt in these ways measures something."""
    labels = [label for label in dict.fromkeys(spellings) if label.lower() not in GAPS]
    numbers = [read_number(label.replace(",", ".")) for label in labels[:1000]]
    # Whole numbers from zero up may be the ids of moves.
    measured = any(n and (n % 1 > 0 or n < -1) for n in numbers) or len(labels) > MAX_ACTIONS
    return len(labels) > _FEW and None not in numbers and measured


def graded_actions(log: Log, names: Sequence[str], inputs: Sequence[str]) -> dict[str, Column]:
    """As numbers, the action columns whose many whole numbers are places on a scale, not ids."""
    found = {}
    for column in map(log.column, names):
        read = [np.nan if x.lower() in GAPS else read_number(x) for x in column.labels]
        if len(read) > _FEW and None not in read:
            values = np.array(read)[column.values]
            if _is_on_a_scale(values, log, inputs):
                found[column.name] = Column(column.name, "number", values)
    return found


def _is_on_a_scale(values: Floats, log: Log, inputs: Sequence[str]) -> bool:
    """They fill a coarse grid, or move by small steps, or follow the inputs in a line."""
    rows = stretches(len(values), _SAMPLE)
    rows = rows[np.abs(values[rows]) < 2**53]
    values = values[rows]
    if len(levels := np.unique(values)) <= _FEW:
        return False
    grid = np.gcd.reduce(np.diff(levels).astype(np.int64))
    if grid > 1 and len(levels) > 0.7 * (np.ptp(levels) / grid + 1):
        return True
    ranks = np.searchsorted(levels, values)
    steps, leaps = (
        np.abs(ranks - x) for x in (np.roll(ranks, 1), default_rng(0).permutation(ranks))
    )
    if np.count_nonzero(steps) >= 50 and steps[steps > 0].mean() < 0.3 * leaps[leaps > 0].mean():
        return True
    columns = [each.values[rows] for each in map(log.column, inputs) if each.kind == "number"]
    lines = np.nan_to_num([np.ones(len(rows)), *columns[: len(rows) // 20]], posinf=0, neginf=0).T
    lines /= np.abs(lines).max(axis=0).clip(1e-300)
    return bool((values - lines @ np.linalg.lstsq(lines, values)[0]).var() < 0.2 * values.var())


def _check_discrete(column: Column, source: str) -> None:
    labels = [label for label in column.labels if label]
    if len(labels) > MAX_ACTIONS:
        raise NpcsmithError(
            f"{source}: {shown(column.name)} holds {len(labels):,} different actions and the limit "
            f"is {MAX_ACTIONS}. Check --action, or split the column into several decisions."
        )
