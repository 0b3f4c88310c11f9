"""The directional view: many objects in sight, as one number for each direction."""

from collections.abc import Iterable
from math import hypot

DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def directional_view(offsets: Iterable[tuple[float, float]], radius: float) -> dict[str, float]:
    """Each direction's share of the objects in view, times 1 - (their mean distance)^2.

    `offsets` place objects of one kind as seen from the animal, with y growing downward. Distance
    is 1 at `radius`. An object on a diagonal counts half to each side.
    """
    counts, distances = dict.fromkeys(DIRECTIONS, 0.0), dict.fromkeys(DIRECTIONS, 0.0)
    for x, y in offsets:
        distance = hypot(x, y) / radius
        if 0 < distance < 1:
            level = 1.0 if abs(x) > abs(y) else 0.5 if abs(x) == abs(y) else 0.0
            across, along = "right" if x > 0 else "left", "down" if y > 0 else "up"
            counts[across] += level
            counts[along] += 1 - level
            distances[across] += level * distance
            distances[along] += (1 - level) * distance
    in_view = sum(counts.values())
    return {
        way: count and count / in_view * (1 - (distances[way] / count) ** 2)
        for way, count in counts.items()
    }
