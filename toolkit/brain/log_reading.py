"""Reading logs the way a brain needs them."""

from collections.abc import Collection

from ..logs.log import Log
from ..logs.reading import read_log
from ..logs.sources import Paths
from ..logs.timing import lagged
from .model import Brain


def read_states(brain: Brain, logs: Paths, more: Collection[str] = ()) -> Log:
    """Every row, with the columns that the brain reads and any of `more` that the log has."""
    how = brain.recording
    return read_log(
        logs,
        as_text=list(brain.decisions),
        episode=how.episode,
        columns=how.columns,
        only={*brain.used, *more},
        verbatim=[name for name, each in brain.inputs.items() if each.kind == "text"],
    )


def read_play(brain: Brain, logs: Paths, more: Collection[str] = ()) -> Log:
    """States paired with the logged actions and rewards, as they were when the brain learned."""
    how = brain.recording
    outcomes = [*brain.decisions, *([how.reward] if how.reward else [])]
    log = read_states(brain, logs, {*outcomes, *more})
    return lagged(log, [name for name in outcomes if name in log.columns], how.lag)
