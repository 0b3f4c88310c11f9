"""One play of a brain through a log, from which every explanation of its moments is read."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..brain.model import Brain
from ..brain.picks.scene import Scene
from ..formula.evaluation import Values
from ..logs.log import Log
from .candidates import Rating, rater

Result = TypeVar("Result")


class Playthrough:
    """Each part is worked out when it is first needed, under `lock`.

    `rows` has each moment's row in the files. The first is 1.
    """

    lock: AbstractContextManager[object] = nullcontext()

    def __init__(self, brain: Brain, log: Log, rows: Ints | None = None) -> None:
        self.brain, self.log = brain, log
        self.rows = np.arange(1, len(log) + 1) if rows is None else rows
        self._worked_out: dict[str, Any] = {}

    @property
    def values(self) -> Values:
        return self.once("values", lambda: self.brain.values(self.log))

    @property
    def scene(self) -> Scene:
        return self.once("scene", lambda: self.brain.scene(self.log))

    @property
    def now(self) -> Floats:
        return self.once("now", lambda: self.brain.timeline(self.log).now)

    @property
    def answers(self) -> Mapping[str, NDArray[Any]]:
        """Each choice and each amount, at every moment."""
        brain, log = self.brain, self.log
        return self.once("answers", lambda: {**brain.choose(log), **brain.gauge(log)})

    @property
    def at_best(self) -> "Playthrough":
        """The same play without the brain's [weakness]."""
        best = self.brain.at_best
        return self.once("at best", lambda: Playthrough(best, self.log, self.rows))

    def ratings(self, name: str, at: int) -> list[Rating]:
        """The candidates of a pick at one moment."""
        pick = self.brain.crowd.picks[name]
        return self.once(f"rater of {name}", lambda: rater(self.brain, self.scene, pick))(at)

    def once(self, name: str, work: Callable[[], Result]) -> Result:
        if name not in self._worked_out:
            with self.lock:
                self._worked_out[name] = work()
        result: Result = self._worked_out[name]
        return result
