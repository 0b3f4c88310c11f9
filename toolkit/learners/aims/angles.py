"""Which amounts go round, over what range, and which inputs only echo them."""

from collections.abc import Iterator, Sequence
from math import tau

import numpy as np

from ...arrays import Bools, Floats
from ...brain.amounts.circle import UNITS, Circle
from ...errors import OptionError, suggest
from ...fit.calibration import AT_AN_END, ECHO_SPREAD
from ...formula.tree import reads
from ...logs.names import MOTION_WORDS, SELF_WORDS, words_of
from ..geometry.lines import HEADING_WORDS, Vectors, headings
from ..training import TrainingSet

NO_ANGLE = "no"
_OWN_WORDS = {*HEADING_WORDS, *SELF_WORDS, "gun", "turret", "weapon"} - {"bearing"}
_POINTER_WORDS = {"mouse", "cursor", "crosshair", "reticle", "pointer"}


def stated_angles(texts: Sequence[str]) -> dict[str, str]:
    """From --angle: each column's unit, NO_ANGLE, or "" if its values are to tell."""
    found = {}
    for text in texts:
        name, _, unit = text.rpartition("=") if "=" in text else (text, "", "")
        if unit and unit not in (known := [*UNITS, NO_ANGLE]):
            raise OptionError(f"--angle {text}: `{unit}` is no unit. {suggest(unit, known)}")
        found[name] = unit
    return found


def possible_circles(values: Floats, stated: str | None) -> list[Circle]:
    """The ways in which a column could be an angle, the likelier first."""
    low, high = float(values.min()), float(values.max())
    units = ["radians"] if max(-low, high) < 2.05 * tau else ["degrees", "radians"]
    if stated is not None:
        units = [] if stated == NO_ANGLE else [stated] if stated else units
    elif min((values == low).mean(), (values == high).mean()) > AT_AN_END:
        return []
    found = []
    for unit in (each for each in units if stated is not None or high - low > UNITS[each] / 12):
        size, hair = UNITS[unit], UNITS[unit] / 1000
        # An arc that fits both usual ranges keeps clear of either seam.
        quarters = (-2, -1, -3, -4) if low < -hair else (0, 1) if high > size / 2 else (-1,)
        starts = [*(each * size / 4 for each in quarters), round(low, 2)]
        fitting = (x for x in starts if x - hair <= low and high <= x + size + hair)
        start = next(fitting, -size / 2)
        found.append(Circle(unit, start))
    return found


def fills(values: Floats, circle: Circle) -> bool:
    return bool(0.9 < np.ptp(values) / circle.size < 1.01)


def goes_round(name: str, values: Floats, starts: Bools, circle: Circle) -> bool:
    """Whether a column fills its circle, and is named like an angle or keeps crossing the seam."""
    moves = np.abs(np.diff(values))[~starts[1:]] / circle.size
    crossings, leaps = (moves > 0.9).sum(), (np.abs(moves - 0.7) < 0.1).sum()
    is_named = not HEADING_WORDS.isdisjoint(words_of([name]).get(name, ()))
    return fills(values, circle) and bool(is_named or crossings > 3 + leaps)


def echoes(training: TrainingSet, aims: Vectors) -> Iterator[str]:
    """The inputs that follow an angle, where a cause would go before it, and the mouse's place."""
    numbers = {n: each for n, each in training.offered_inputs.items() if each.kind == "number"}
    yield from (n for n, words in words_of(numbers).items() if _POINTER_WORDS & {*words})
    for facing in (each for each in headings(numbers) if MOTION_WORDS.isdisjoint(each.words)):
        heading = facing.directions(training.values, len(aims))
        likeness = {
            later: max(
                abs((np.roll(x, -later) * aims.conj()).mean()) for x in (heading, heading.conj())
            )
            for later in (0, -1, 1, -3, 3, -8, 8)
        }
        best = max(likeness, key=likeness.__getitem__)
        # Angles that hardly move are alike by chance.
        bar = 1 - ECHO_SPREAD * (1 - abs(aims.mean()))
        # Logged after the action, it is the aim itself. Only its name tells it from a bearing.
        is_own = likeness[0] > 0.999 and {*facing.words} <= _OWN_WORDS
        if is_own or (best > 0 and likeness[best] > bar):
            yield from reads(facing.angle)
