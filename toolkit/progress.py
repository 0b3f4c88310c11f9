"""Telling a caller how far a long job is. The caller cancels the job by raising."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

# What is being done, and the share of the whole job that is done.
Progress = Callable[[str, float], None]

Step = TypeVar("Step")


def quietly(task: str, done: float) -> None:
    """The Progress that shows nothing."""


class Meter:
    """Works the share out from loops within loops. It never falls."""

    def __init__(self, progress: Progress = quietly, task: str = "") -> None:
        self.task = task
        self._progress = progress
        self._done, self._end = 0.0, 1.0

    def through(self, steps: Collection[Step], share: float = 1.0) -> Iterator[Step]:
        """Split this share of what is left of the present step evenly among `steps`."""
        start, end = self._done, self._end
        each = share * (end - start) / max(len(steps), 1)
        for at, step in enumerate(steps):
            self._end = min(start + each * (at + 1), end)
            self.report()
            try:
                yield step
            finally:
                self._done, self._end = min(start + each * (at + 1), end), end

    def report(self, within: float = 0.0) -> None:
        """`within` is how much of what is left of the present step is done."""
        self._progress(self.task, self._done + within * (self._end - self._done))
