"""What a log holds, column by column."""

from collections.abc import Mapping

import numpy as np

from ..fit.gauge import Gauge
from ..logs.lists import ROW, gather
from ..logs.log import Column
from ..logs.study import Study
from ..logs.wording import percent


def column_lines(found: Study, others: Mapping[str | None, str]) -> list[tuple[str, ...]]:
    """The name, use, type, range and gaps of each column, and of each field of a list.

    `others` are the uses that options gave.
    """
    log, shape = found.log, found.shape
    uses: dict[str | None, str] = dict.fromkeys(log.columns, "left out")
    for use, names in ("input", found.inputs), ("action", found.actions), ("amount", found.amounts):
        uses.update(dict.fromkeys(names, use))
    uses |= others
    uses |= {found.clock.name: "clock"} if found.clock else {}
    fields = [each for name in shape.lists for each in gather(log, name).fields.values()]
    uses |= dict.fromkeys([shape.per, *(each.name for each in fields)], "list")
    uses |= dict.fromkeys(shape.picks, "pick")
    slots = {*shape.columns(log.columns)} - {*shape.picks, shape.per}
    columns = [*(each for each in log.columns.values() if each.name not in slots), *fields]
    columns = [each for each in columns if not each.name.endswith(ROW)]
    read = [(each.name, uses[each.name], str(each.kind), *_contents(each)) for each in columns]
    return [*read, *((name, others.get(name, "ignored"), "", "", "") for name in log.unread)]


def action_counts(action: Column) -> list[tuple[str, int]]:
    """The commonest first."""
    counts = np.bincount(action.values).tolist()
    return sorted(zip(action.labels, counts, strict=True), key=lambda each: -each[1])


def resting_places(amount: Column) -> list[tuple[str, float]]:
    """Its two ends and any dead zone, each with its share of the rows."""
    values = amount.values
    low, high, dead, *_ = Gauge.of(values).travel
    places = [(f"at its least, {low:g}", values <= low), (f"at its most, {high:g}", values >= high)]
    places += [("in a dead zone, at 0", values == 0)] if dead else []
    return [(label, float(rows.mean())) for label, rows in places]


def _contents(column: Column) -> tuple[str, str]:
    """The column's range, and its number of gaps."""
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
