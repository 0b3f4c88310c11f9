"""Finding the columns that move the player, and which way each of their actions points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...brain.moves.file import MAX_DIRECTIONS
from ...brain.moves.movement import Movement, Vector, pushed, side_in, usual_directions
from ...brain.moves.surroundings import AXIS_PAIRS, Site, sites
from ...fit.calibration import DRIVEN_SHARE, POINTING
from ...formula.rounding import significant
from ...formula.tree import Name, Number
from ...logs.labels import is_switch, match_actions
from ...logs.log import Column, Log
from ...logs.names import MOTION_WORDS, SELF_WORDS, words
from ...logs.spelling import read_number
from ..geometry.lines import HEADING_WORDS
from .sides import with_sides

_SELF = {"", *SELF_WORDS, "hero", "head"}
_NO_PLACE = {*MOTION_WORDS, *HEADING_WORDS, "move", "last"}
_RESTS = {"stop", "still", "none", "idle", "stay", "wait", "noop", "nothing", "stand"}
# A position answers its keys this many rows later. It may also be logged after the step.
_DELAYS = (0, 1, 2, 4, 8, -1)
_MOST_SITES = 40
# An axis with more levels than this is a stick.
_KEY_LEVELS = 7


class Layout(NamedTuple):
    """A move without its score. `column` is None if it has several.

    `steps` is the way that each row's key took the player, at most 1 long, if the log tells. A
    position that `is_ahead` of its row was logged after that step.
    """

    column: str | None
    movement: Movement
    steps: Floats | None
    is_ahead: bool


class _Motion(NamedTuple):
    """Two columns that are a place or an offset, and its step after each row, of length 1 or 0."""

    site: Site
    names: tuple[str, str]
    steps: Floats


def find_layout(log: Log, outputs: Sequence[str], inputs: Sequence[str]) -> Layout | None:
    """The move among these outputs, as positions and offsets show it, or else as names do."""
    motions = list(islice(_motions(log, inputs), _MOST_SITES))
    choices = [x for x in map(log.column, outputs) if 3 < len(x.labels) <= MAX_DIRECTIONS]
    keys = {name: x for name in outputs if (x := _signal(log, name)) is not None}
    has_position = any(x.site.thing in _SELF and not x.site.is_offset for x in motions)
    # Several keys or axes are tried first, as None, and then each column of actions.
    for column in [None, *choices] if len(keys) > 1 else choices:
        signals = np.eye(len(column.labels))[:, column.values] if column else [*keys.values()]
        if driven := _driven(np.asarray(signals), motions):
            fit, frame = _frame(log, driven, motions)
        elif has_position:
            continue
        else:
            sides = [side_in(each)[0] for each in (column.labels if column else keys)]
            fit, frame = _Fit(0.0, np.array(sides, dtype=float), None), Movement(Number(0.0), {})
        if found := _of_column(column, fit, frame) if column else _of_keys(log, keys, fit, frame):
            chosen = match_actions(column, [*found.directions]) if column else found.logged(log)
            found = with_sides(found, log, inputs, chosen, fit.steps)
            return Layout(column.name if column else None, found, fit.steps, fit.delay < 0)
    return None


def _motions(log: Log, inputs: Sequence[str]) -> Iterator[_Motion]:
    numbers = [name for name in inputs if log.column(name).kind == "number"]
    for site, columns in (x for x in sites(numbers).items() if is_place(x[0].thing)):
        for x, y in (pair for pair in AXIS_PAIRS if {*pair} <= columns.keys()):
            places = np.nan_to_num([log.column(columns[axis]).values for axis in (x, y)]).clip(
                -1e30, 1e30
            )
            steps = np.diff(places, append=places[:, -1:]) * ~np.roll(log.starts, -1)
            yield _Motion(site, (columns[x], columns[y]), steps / np.hypot(*steps).clip(1e-300))


def is_place(thing: str) -> bool:
    return _NO_PLACE.isdisjoint(words(thing))


def _signal(log: Log, name: str) -> Floats | None:
    """A button as 0 and 1, or an axis as -1 to 1. None for any other column."""
    column = log.column(name)
    if column.kind == "text" and None in map(read_number, column.labels):
        return pushed(log, name) if is_switch(column.labels) else None
    values = pushed(log, name)
    is_key = is_switch(column.labels) or values.min() < 0 < values.max()
    return np.asarray(values / np.abs(values).max()) if is_key else None


class _Fit(NamedTuple):
    """The share of the steps that some signals explain, and the step that each signal gives."""

    share: float
    ways: Floats
    steps: Floats | None
    delay: int = 0


def _driven(signals: Floats, motions: Sequence[_Motion]) -> list[tuple[_Fit, _Motion]]:
    """The motions that follow the signals, the closest first."""
    tries = ([_fit(signals, each.steps, delay) for delay in _DELAYS] for each in motions)
    fits = zip((max(each, key=lambda fit: fit.share) for each in tries), motions, strict=True)
    found = sorted((x for x in fits if x[0].share > DRIVEN_SHARE), key=lambda x: -x[0].share)
    # What only jumps now and then, as food does once it is eaten, is not driven by keys.
    counts = [each.steps.any(axis=0).sum() for _, each in found]
    return [each for each, count in zip(found, counts, strict=True) if count > max(counts) / 3]


def _fit(signals: Floats, steps: Floats, delay: int) -> _Fit:
    """Regress the steps of `delay` rows later on the signals."""
    steps = np.roll(steps, -delay, axis=1)
    moved = steps.any(axis=0)
    given, taken = signals[:, moved], steps[:, moved]
    # An action on which the player seldom moves points nowhere.
    rates = np.abs(given).sum(axis=1) / np.abs(signals).sum(axis=1).clip(1)
    ways = np.linalg.solve(given @ given.T + np.eye(len(given)), given @ taken.T)
    spread = (taken**2).sum() - (taken.sum(axis=1) ** 2).sum() / max(moved.sum(), 1)
    share = 1 - (((taken - ways.T @ given) ** 2).sum() + 10) / (spread + 10)
    return _Fit(float(share), ways * (rates > 0.25 * rates.max())[:, None], steps, delay)


def _frame(
    log: Log, driven: Sequence[tuple[_Fit, _Motion]], motions: Sequence[_Motion]
) -> tuple[_Fit, Movement]:
    """How the player moves, where their position is, and the offsets that no name gives away."""
    plain = [(fit, each) for fit, each in driven if not each.site.is_offset]
    own = next((x for x in plain if x[1].site.thing in _SELF), plain[0] if plain else None)
    if own and own[1].site.thing not in _SELF:
        # Offsets take both signs, and all of them change with the player's step.
        is_signed = all(np.nanmin(log.column(name).values) < 0 for name in own[1].names)
        own = None if is_signed and len(driven) == len(motions) else own
    fit = own[0] if own else driven[0][0]
    if own is None:
        steps = [other.steps for other, _ in driven if other.steps is not None]
        fit = fit._replace(ways=-fit.ways, steps=-np.mean(steps, axis=0))
    offsets = {
        each.site.thing or "goal": (Name(each.names[0]), Name(each.names[1]))
        for other, each in driven
        # A bare dx that has only three values is the player's own step.
        if not (each.site.is_offset and each.site.thing)
        and np.vdot(other.ways, fit.ways) < 0
        and len(np.unique(log.column(each.names[0]).values)) > 3
    }
    position = own[1].names if own else ()
    return fit, Movement(Number(0.0), {}, position=position, offset=offsets)


def _snapped(way: Floats, count: int) -> Vector:
    """The nearest of 4 or 8 ways, or (0, 0)."""
    angle = np.round(np.arctan2(way[1], way[0]) / (2 * np.pi) * count) * 2 * np.pi / count
    x, y = np.round([np.cos(angle), np.sin(angle)]) * (np.hypot(*way) > POINTING) + 0.0
    return float(x), float(y)


def _is_y_up(ways: Mapping[str, Vector]) -> bool:
    return sum(side_in(name)[0][1] * y for name, (_, y) in ways.items()) < 0


def _of_column(column: Column, fit: _Fit, frame: Movement) -> Movement | None:
    """Of the actions that point nowhere, one is standing still and the rest are no directions."""
    count = 8 if (np.hypot(*fit.ways.T) > POINTING).sum() > 7 else 4
    counts = dict(zip(column.labels, np.bincount(column.values).tolist(), strict=True))
    ways = {name: _snapped(way, count) for name, way in zip(column.labels, fit.ways, strict=True)}
    # If two seem to point the same way, the rarer is something else that is done on the move.
    owners = {ways[name]: name for name in sorted(ways, key=counts.__getitem__) if any(ways[name])}
    if not {(1, 0), (0, 1), (-1, 0), (0, -1)} <= owners.keys():
        return None
    idle = [name for name in ways if name not in owners.values()]
    rests = [name for name in idle if not _RESTS.isdisjoint(words(name))]
    rests = rests or sorted(
        (x for x in idle if read_number(x) is not None), key=lambda x: -counts[x]
    )
    directions = dict.fromkeys(rests[:1], (0.0, 0.0)) | {n: ways[n] for n in ways if n not in idle}
    return replace(frame, directions=directions, y_up=_is_y_up(directions))


def _of_keys(log: Log, keys: Mapping[str, Floats], fit: _Fit, frame: Movement) -> Movement | None:
    """Two axes, or else four buttons."""
    order = sorted(zip(keys, fit.ways, strict=True), key=lambda each: np.hypot(*each[1]))
    ways = {name: _snapped(way, 4) for name, way in order}
    axes = {
        abs(x): f"-{n}" if x + y < 0 else n
        for n, (x, y) in ways.items()
        if keys[n].min() < 0 and (x or y)
    }
    buttons = {way: name for name, way in ways.items() if keys[name].min() >= 0 and any(way)}
    if len(axes) == 2:
        found = replace(frame, columns=(axes[1], axes[0]))
    elif len(buttons) == 4:
        up = 1 if (y_up := _is_y_up({name: way for way, name in buttons.items()})) else -1
        columns = (buttons[-1, 0], buttons[1, 0], buttons[0, up], buttons[0, -up])
        found = replace(frame, columns=columns, y_up=y_up)
    else:
        return None
    return replace(found, directions=_as_logged(log, found))


def _as_logged(log: Log, movement: Movement) -> dict[str, Vector]:
    """The usual directions at the log's lengths, and without diagonals if it has none."""
    held = np.abs(movement.held(log))
    is_stick, is_slant = len(np.unique(held.round(3))) > _KEY_LEVELS, held.all(axis=0)
    straight = significant(float(held.max()), 2 if is_stick else 4)
    slant = (
        straight
        if is_stick or not is_slant.any()
        else significant(float(np.median(held[:, is_slant])), 4)
    )
    usual = usual_directions(is_stick, movement.y_up)
    scales = {name: slant if all(way) else straight for name, way in usual.items()}
    return {
        name: (x * scales[name], y * scales[name])
        for name, (x, y) in usual.items()
        if is_slant.mean() > 0.02 or not (x and y)
    }
