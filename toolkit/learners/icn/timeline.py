"""What only the order of the rows can tell about a brain: streaks of mistakes, and echoes."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...fit.choices import Choices
from ...logs.timing import changes, comes_back, stretches
from .examples import FittedTerms
from .readings import Readings
from .terms import Weights

_ROWS = 30_000
_BLOCK = 32


class Timeline:
    """Stretches of one decision's rows, as they were logged."""

    def __init__(self, readings: Readings, loss: Choices, offsets: Floats | None) -> None:
        rows = stretches(len(loss), _ROWS)
        rows = rows[loss.amounts[rows] > 0]
        starts = readings.lesson.log.starts[rows] | (np.diff(rows, prepend=0) != 1)
        self.examples = readings.rows(loss.on(rows), rows, offsets)
        self._chosen = loss.chosen[rows]
        self._in_order = comes_back(self._chosen, starts)
        self._changes = np.flatnonzero(changes(self._chosen, starts)[:-1] & self._in_order)

    def streak(self, fitted: FittedTerms) -> float:
        """How many rows a mistake typically lasts. They are no more evidence than one row is."""
        blocks = len(self.examples) // _BLOCK
        if not self._in_order or blocks < 4:
            return 1.0
        pulls = self.examples.judge(fitted.weights, fitted.loss).pulls[:, : blocks * _BLOCK]
        sums = pulls.reshape(len(pulls), blocks, _BLOCK).sum(axis=2)
        return max(1.0, float(np.square(sums).sum() / (np.square(pulls).sum() + 1)))

    def echo(self, weights: Weights) -> str | None:
        """The input through which the brain follows the player's last action, if it does.

        When the player changes action, such a brain stays with the old one until that input moves.
        """
        rows, examples = self._changes, self.examples
        now = {name: values[rows] for name, values in examples.values.items()}
        moments = replace(examples, loss=examples.loss.on(rows), offsets=examples.offsets[:, rows])

        def picks(moved: str | None) -> Ints:
            later = {} if moved is None else {moved: examples.values[moved][rows + 1]}
            return np.asarray(replace(moments, values=now | later).scores(weights).argmax(axis=0))

        # A brain that is merely unsure where to change is late half of the time.
        late = np.count_nonzero(picks(None) == self._chosen[rows - 1])
        if late < 0.6 * len(rows) + np.sqrt(len(rows)) + 1:
            return None
        names = dict.fromkeys(
            name for term in weights for curve in term.path for name in curve.reads
        )
        return max(names, key=lambda n: np.sum(picks(n) == self._chosen[rows]), default=None)
