"""Describing a log's columns as a brain's inputs."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..formula.rounding import roundest, significant
from ..logs.log import HUGE, Column
from .inputs import Input


def survey(column: Column, actions: Ints) -> Input:
    """A column's input, with its range. `actions` are the rows' action codes."""
    if column.kind == "text":
        seen = np.flatnonzero(np.bincount(column.values))
        return Input(column.name, "text", values=tuple(sorted(column.labels[i] for i in seen)))
    if column.kind == "bool":
        return Input(column.name, "bool")
    cells = column.values
    known = np.abs(cells) <= HUGE
    if not known.any():
        return Input(column.name, min=-1.0, max=1.0, missing=0.0)
    low, high = float(cells[known].min()), float(cells[known].max())
    span = high - low or abs(high) or 1.0
    # Just past each end, so that a curve can tell a gap or an infinity from every real value.
    below = roundest(low - span / 5, low - span / 20)
    above = roundest(high + span / 20, high + span / 5)
    gaps = np.isnan(cells)
    missing = _stand_in(cells, known, gaps, actions, below, above) if gaps.any() else None
    return Input(
        column.name,
        min=below if (cells < -HUGE).any() else _outward(low, -span),
        max=above if (cells > HUGE).any() else _outward(high, span),
        missing=missing,
    )


def _outward(end: float, span: float) -> float:
    """A short number at or just past the end of a range."""
    return end if end.is_integer() else roundest(*sorted((end, end + span / 200)))


def _stand_in(
    cells: Floats, known: Bools, gaps: Bools, actions: Ints, below: float, above: float
) -> float:
    """Where gaps fit in: "no enemy in sight" acts like far away, a dropped reading like any row."""
    first, middle, last = np.quantile(cells[known], [0.2, 0.5, 0.8])

    def likelihood(rows: Bools) -> float:
        counts = np.bincount(actions[rows], minlength=actions.max() + 1) + 0.5
        return float(np.log(counts / counts.sum())[actions[gaps]].sum())

    # An end must be clearly the better match, or a few chance gaps would become outliers.
    fits = {
        below: likelihood(known & (cells <= first)),
        above: likelihood(known & (cells >= last)),
        significant(float(middle), 3): likelihood(known) + 3,
    }
    return max(fits, key=lambda value: fits[value])
