"""Repeatable runs for every learner."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Repeatable evolution: DEAP draws on the global generator, and threads reorder sums."""
    saved = random.getstate()
    random.seed(seed)
    try:
        with threadpool_limits(1):
            yield
    finally:
        random.setstate(saved)
