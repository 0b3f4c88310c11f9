"""How likely some events are, if they come at a rate of their own in each group of rows."""

import math
from typing import Any

import numpy as np


def chance_gain(columns: int, rows: int) -> float:
    """In nats, about what the best of all useless terms on these columns gains by chance."""
    return 0.8 * math.log((columns + 1) * min(rows, 2000))


def entropy(hits: Any, rows: Any) -> Any:
    """The negative log likelihood of `hits` events among `rows`, at the rate that fits best."""
    return sum(
        -x * np.log(np.maximum(x, 1e-9) / np.maximum(rows, 1e-9)) for x in (hits, rows - hits)
    )


def split_gains(hits: Any, rows: Any) -> Any:
    """The nats that a second rate saves, for a cut after each of these groups."""
    hits, rows = np.cumsum(hits), np.cumsum(rows)
    whole = entropy(hits[-1], rows[-1])
    return whole - entropy(hits, rows) - entropy(hits[-1] - hits, rows[-1] - rows)
