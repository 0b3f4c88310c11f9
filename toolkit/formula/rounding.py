"""Numbers that a person would write."""

import math


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}") + 0.0


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits from low to high; of several, the most central."""
    if low <= 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(top + 1, max(top - 17, -300), -1):
        for step in (1.0, 0.5):
            count = round(middle / (step * 10.0**power)) * step
            if low <= (candidate := float(f"{count:.1f}e{power}")) <= high:
                return candidate
    return middle


def cut_between(below: float, above: float) -> float:
    """The roundest threshold that parts two neighbouring values.

    It keeps clear of both, so that it parts them alike when a game passes 32-bit floats.
    """
    margin = (above - below) / 10
    cut = roundest(below + margin, above - margin)
    # No float lies between the very nearest neighbours.
    return cut if below < cut <= above else above
