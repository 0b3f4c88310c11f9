"""Running an NPC that remembers through a whole log, without a Python loop over its rows."""

from collections.abc import Callable, Mapping

import numpy as np

from ..arrays import Bools, Floats, Ints, run_lengths
from ..formula.evaluation import Values, take

Carried = dict[str, Floats]
Step = Callable[[Values, Carried, int], tuple[dict[str, Ints], Carried]]

# Whole-log sweeps go on while each leaves at most this share of the last one's rows unsettled.
_SETTLING = 0.85
# One step of all episodes side by side costs about as much as this many rows taken one at a time.
_ROWS_PER_STEP = 40


def replay(
    step: Step, inputs: Values, at_start: Mapping[str, float], starts: Bools, must: bool = True
) -> tuple[dict[str, Ints], Carried] | None:
    """Each row's choices, and what was carried into each row.

    Every row first assumes a fresh NPC. A row is run again whenever the row before hands on
    something else than it assumed. If that does not settle, episodes advance side by side.
    Unless it `must` finish, it gives None where taking one row at a time would be quicker.
    """
    count = len(starts)
    carried = {name: np.full(count, value) for name, value in at_start.items()}
    choices, handed = step(inputs, carried, count)
    goes_on = np.append(~starts[1:], False)

    def hand_on(rows: Ints, handed: Carried) -> Ints:
        """Pass what these rows carry to the next ones, and return those that it changes."""
        keep = goes_on[rows]
        following = rows[keep] + 1
        changed = np.zeros(len(following), dtype=bool)
        for name, values in [(name, values[keep]) for name, values in handed.items()]:
            changed |= carried[name][following] != values
            carried[name][following] = values
        return np.compress(changed, following)

    def run(rows: Ints) -> Ints:
        before = {name: values[rows] for name, values in carried.items()}
        chosen, handed = step(take(inputs, rows), before, len(rows))
        for name, values in chosen.items():
            choices[name][rows] = values
        return hand_on(rows, handed)

    stale = hand_on(np.arange(count), handed)
    while len(stale):
        before, stale = len(stale), run(stale)
        if len(stale) > _SETTLING * before:
            break
    longest = run_lengths(starts).max(initial=0)
    if len(stale) and not must and longest * _ROWS_PER_STEP > count:
        return None
    is_stale = np.zeros(count, dtype=bool)
    is_stale[stale] = True
    rows = stale[np.unique(np.cumsum(starts)[stale], return_index=True)[1]]
    while len(rows):
        if is_stale[rows].any():
            is_stale[run(rows[is_stale[rows]])] = True
        rows = rows[goes_on[rows]] + 1
    return choices, carried
