"""Where an NPC went that the player never did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Bools, Floats, Ints
from ..logs.log import HUGE, Column, Log
from ..logs.wording import listed, shown
from .words import short

# A value counts as new when it is this share of the player's range past the end of it.
_MARGIN = 0.05
_CELLS = 12
_PAIRED_COLUMNS = 16
_MOST_PAIRS = 3
_LEAST_SHARE, _LEAST_PAIR_SHARE = 0.001, 0.01


@dataclass(frozen=True)
class Stray:
    """One unknown place: past the player's range in a column, or in a blank between two."""

    columns: tuple[str, ...]
    where: str
    rows: Bools

    @property
    def share(self) -> float:
        return float(self.rows.mean())


def strays(player: Log, npc: Log, inputs: Sequence[str]) -> list[Stray]:
    """Commonest first. A pair of columns counts only rows that no other place has."""
    found = [each for name in inputs for each in _alone(player.column(name), npc.column(name))]
    found = [each for each in found if each.share >= _LEAST_SHARE]
    known = np.zeros(len(npc), dtype=bool)
    for each in found:
        known |= each.rows
    numbers = [name for name in inputs if player.column(name).kind == "number"]
    cells = {name: _cells(player.column(name), npc.column(name)) for name in numbers}
    # Those in which the two differ most.
    numbers.sort(key=lambda name: -_difference(*cells[name]))
    paired = [name for name in cells if name in numbers[:_PAIRED_COLUMNS]]
    blanks = {(a, b): _in_blank(cells[a], cells[b]) for a, b in combinations(paired, 2)}
    for _ in range(_MOST_PAIRS if blanks else 0):
        pair = max(blanks, key=lambda each: np.count_nonzero(blanks[each] & ~known))
        if (rows := blanks[pair] & ~known).mean() >= _LEAST_PAIR_SHARE:
            found.append(Stray(pair, _spot(npc, pair, [cells[n][1] for n in pair], rows), rows))
            known |= rows
    return sorted(found, key=lambda each: -each.share)


def _range(column: Column) -> tuple[float, float]:
    finite = column.values[np.abs(column.values) <= HUGE]
    return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)


def _alone(taught: Column, played: Column) -> Iterator[Stray]:
    def stray(where: str, rows: Bools) -> Stray:
        return Stray((taught.name,), f"{shown(taught.name)} {where}", rows)

    if taught.kind == "text":
        new = [code for code, label in enumerate(played.labels) if label not in taught.labels]
        labels = listed(played.labels[code] or "empty" for code in new)
        yield stray(f"is {labels}", np.isin(played.values, new))
        return
    (low, high), values = _range(taught), played.values
    least, most = _range(played)
    margin = _MARGIN * (high - low)
    if not (taught.values < -HUGE).any():
        where = f"is under {short(low)}, the player's least (down to {short(least)})"
        yield stray(where, values < low - margin)
    if not (taught.values > HUGE).any():
        where = f"is over {short(high)}, the player's most (up to {short(most)})"
        yield stray(where, values > high + margin)
    if not np.isnan(taught.values).any():
        yield stray("is empty", np.isnan(values))


def _cells(taught: Column, played: Column) -> tuple[Ints, Ints]:
    """Each row's cell along the player's range. A gap has the cell two past the last."""
    low, high = _range(taught)

    def cells(values: Floats) -> Ints:
        places = (values.clip(low, high) - low) / (high - low or 1.0) * _CELLS
        return np.asarray(np.nan_to_num(places.clip(0, _CELLS - 1), nan=_CELLS + 1), np.uint8)

    return cells(taught.values), cells(played.values)


def _difference(taught: Ints, played: Ints) -> float:
    shares = [np.bincount(each, minlength=_CELLS + 2) / len(each) for each in (taught, played)]
    return float(np.abs(shares[0] - shares[1]).sum())


def _in_blank(across: tuple[Ints, Ints], up: tuple[Ints, Ints]) -> Bools:
    """The NPC's rows whose cell the player never entered, nor any of the eight around it."""
    visited = np.zeros((_CELLS + 4, _CELLS + 4), dtype=bool)
    visited[across[0] + 1, up[0] + 1] = True
    near = np.asarray(sliding_window_view(visited, (3, 3)).any(axis=(2, 3)))
    return np.asarray(~near[across[1], up[1]])


def _spot(npc: Log, pair: tuple[str, str], cells: list[Ints], rows: Bools) -> str:
    places = cells[0].astype(np.intp) * (_CELLS + 2) + cells[1]
    busiest = rows & (places == np.bincount(places[rows]).argmax())
    middles = [
        float(np.median(npc.column(name).values[busiest].clip(-HUGE, HUGE))) for name in pair
    ]
    a, b = ("empty" if np.isnan(each) else short(each, 3) for each in middles)
    return f"{shown(pair[0])} and {shown(pair[1])} are a new pairing, most often near {a} and {b}"
