"""Stopping a search in good order, when its time is up or the designer presses Ctrl-C."""

import math
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from ...progress import Progress

STOPPED_EARLY = "The search was stopped early. This is the best brain so far."


class Clock:
    """Shares the time out among decisions, and reports progress through them."""

    def __init__(self, seconds: float | None, report: Progress) -> None:
        self._finish = monotonic() + (math.inf if seconds is None else seconds)
        self._deadline = self._finish
        self._report = report
        self._turn = ("", 0, 1)
        self.cut_short = False

    def start_turn(self, task: str, index: int, turns: int) -> None:
        self._turn = (task, index, turns)
        now = monotonic()
        self._deadline = now + (self._finish - now) / (turns - index)

    @property
    def has_time(self) -> bool:
        in_time = monotonic() < self._deadline
        self.cut_short |= not in_time
        return in_time

    def run(self, steps: Iterator[float], start: float, share: float) -> bool:
        """Take steps that yield how far they are. Returns whether they ran to their end."""
        task, index, turns = self._turn
        for done in steps:
            self._report(task, (index + start + share * done) / turns)
            if not self.has_time:
                return False
        return True

    @contextmanager
    def stopping_on_interrupt(self) -> Iterator[None]:
        """Let the first Ctrl-C end the search. A second one ends the program as usual."""

        def stop(number: int, frame: object) -> None:
            signal.signal(signal.SIGINT, usual)
            self._deadline = 0.0
            # Decisions that have not had their turn share one more second.
            self._finish = min(self._finish, monotonic() + 1)

        usual = signal.getsignal(signal.SIGINT)
        if threading.current_thread() is not threading.main_thread() or not callable(usual):
            yield
            return
        signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)
