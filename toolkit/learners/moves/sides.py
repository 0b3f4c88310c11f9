"""Which direction each own column belongs to, where the names of the actions do not tell.

`wall_up` may lie where y grows or where it falls, and `ray3` anywhere.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ...arrays import Floats, Ints
from ...brain.moves.movement import Movement, Vector, side_in, unit
from ...logs.log import Log
from ...logs.names import words

# Where right and down may lie. The first four are usual: right lies where an axis grows.
_TURNS = np.array([np.diag([1, 1]), np.diag([1, -1]), [[0, 1], [1, 0]], [[0, -1], [1, 0]]])
_TURNS = np.concatenate([_TURNS, -_TURNS])
# A wall that is shunned looks like one behind that is sought, so only its name can tell them apart.
_SHUNNED = {"wall", "walls", "danger", "blocked", "block", "obstacle", "solid", "collision"}
_SOUGHT = {"legal", "open", "free", "can", "clear", "valid", "ray", "dist", "distance", "sensor"}

Family = Mapping[str, Vector]


def with_sides(
    movement: Movement, log: Log, inputs: Sequence[str], chosen: Ints, steps: Floats | None
) -> Movement:
    """Turn the own columns so that they best tell which direction is `chosen`."""
    named, numbered = _families(inputs)
    ways = np.array([*map(unit, movement.directions.values()), (0, 0)])[chosen].T
    has_moved = True if steps is None else (ways * steps).sum(axis=0) > 0.4

    def shunning(columns: Mapping[str, str], sign: int) -> float:
        """How much more seldom than by chance a step goes where `sign` times the value is least."""
        order = [at for at, name in enumerate(movement.directions) if name in columns]
        rows = np.flatnonzero(np.isin(chosen, order) & has_moved)
        if len(order) < 4 or not len(rows):
            return 0.0
        values = sign * _numbers(log, list(columns.values()))[:, rows]
        is_least = values == values.min()
        taken = is_least[np.searchsorted(order, chosen[rows]), np.arange(len(rows))]
        return float(np.log((is_least.mean(axis=0).sum() + 3) / (taken.sum() + 3)))

    def best(
        families: Mapping[str, Family], is_ring: bool
    ) -> tuple[int, dict[str, dict[str, str]]]:
        tries = [{n: _placed(x, turn, movement) for n, x in families.items()} for turn in _TURNS]
        gains = np.zeros(len(tries))
        for name in families:
            parts = {*words(name)}
            sign = 1 if parts & _SOUGHT else -1 if parts & _SHUNNED else int(is_ring)
            for at, each in enumerate(tries if sign else tries[:4]):
                gains[at] += max(shunning(each[name], x) for x in ([sign] if sign else [1, -1]))
        at = int(gains.argmax())
        return at, tries[at]

    own: dict[str, dict[str, str]] = {}
    if named and not movement.is_named:
        turn, placed = best(named, is_ring=False)
        if turn == 1 and not movement.columns:
            movement = replace(movement, y_up=True)
        elif turn != movement.y_up:
            own |= placed
    moving = {name for name, way in movement.directions.items() if any(way)}
    for name, family in numbered.items():
        # Columns that are numbered just as the actions are belong to those.
        if not moving <= {words(column)[-1] for column in family}:
            own |= best({name: family}, is_ring=True)[1]
    return replace(movement, own={name: each for name, each in own.items() if len(each) > 3})


def _families(inputs: Sequence[str]) -> tuple[dict[str, Family], dict[str, Family]]:
    """Columns that differ only in a side, or in a number, which is then taken to go round."""
    named: dict[str, dict[str, Vector]] = defaultdict(dict)
    rings: dict[str, dict[int, str]] = defaultdict(dict)
    for column in inputs:
        (side, rest), parts = side_in(column), words(column)
        if any(side) and rest:
            named["_".join(rest)][column] = unit(side)
        elif parts[1:] and parts[-1].isdecimal():
            rings["_".join(parts[:-1])][int(parts[-1])] = column
    numbered: dict[str, Family] = {}
    for name, ring in rings.items():
        if len(ring) in (4, 8, 16) and name not in inputs:
            angles = np.linspace(0, 2 * np.pi, len(ring), endpoint=False)
            numbered[name] = {
                ring[n]: (np.cos(a), np.sin(a)) for n, a in zip(sorted(ring), angles, strict=True)
            }
    return {name: each for name, each in named.items() if name not in inputs}, numbered


def _placed(family: Family, turn: Floats, movement: Movement) -> dict[str, str]:
    pairs = product(movement.directions.items(), family.items())
    return {name: column for (name, way), (column, side) in pairs if turn @ side @ unit(way) > 0.99}


def _numbers(log: Log, names: Sequence[str]) -> Floats:
    """Of a text, whether it has one certain value. Of a distance, whether it is about to shrink,
    as one does that lies ahead."""
    columns = [log.column(name) for name in names]
    first = columns[0].labels[:1]
    values = [np.isin(x.labels, first)[x.values] if x.labels else x.values for x in columns]
    found: Floats = np.nan_to_num(np.array(values, dtype=float)).clip(-1e30, 1e30)
    return found if len(np.unique(found)) < 3 else -np.sign(np.diff(found, append=found[:, -1:]))
