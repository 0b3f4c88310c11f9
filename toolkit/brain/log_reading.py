"""Reading logs the way a brain needs them."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from ..errors import NpcsmithError, suggest
from ..logs.log import Column, Log
from ..logs.reading import build_log
from ..logs.sheet import read_sheet
from ..logs.sources import Paths
from ..logs.timing import lagged
from ..logs.wording import counted, listed, shown
from .inputs import Input
from .model import Brain


def read_states(brain: Brain, logs: Paths, more: Collection[str] = ()) -> Log:
    """Every row, with the columns that the brain reads and any of `more` that the log has."""
    sheet, episode = read_sheet(logs, brain.recording.columns), brain.recording.episode
    if episode is not None and episode not in sheet.names:
        sheet.warnings.append(
            f"{sheet.source}: there is no column {shown(episode)}, which the brain names under "
            "[log], so each file counts as one episode."
        )
        episode = None
    inputs = [each for name, each in brain.inputs.items() if name in brain.used]
    for name in (each.name for each in inputs if each.name not in sheet.names):
        others = [each for each in sheet.names if each not in brain.inputs]
        raise NpcsmithError(
            f"{sheet.source}: there is no column {shown(name)}, which the brain reads. "
            + (suggest(name, others) if others else "Record it, or edit the brain.")
        )
    texts = [name for name, each in brain.inputs.items() if each.kind == "text"]
    log = build_log(sheet, brain.decisions, episode, {*brain.used, *more}, verbatim=texts)
    misfits = [
        f"{log.source}: {misfit}"
        for each in inputs
        for misfit in _misfits(each, log.column(each.name))
    ]
    return replace(log, warnings=(*log.warnings, *misfits))


def read_play(brain: Brain, logs: Paths, more: Collection[str] = ()) -> Log:
    """States paired with the logged actions and rewards, as they were when the brain learned."""
    how = brain.recording
    outcomes = [*brain.decisions, *([how.reward] if how.reward else [])]
    log = read_states(brain, logs, {*outcomes, *more})
    return lagged(log, [name for name in outcomes if name in log.columns], how.lag)


def _misfits(expected: Input, column: Column) -> Iterator[str]:
    """Cells that have a meaning, but probably not the one that the designer has in mind."""
    name = shown(expected.name)
    if column.kind == "text":
        strangers = [label for label in column.labels if label not in expected.values]
        if strangers and expected.kind == "text":
            yield (
                f"{name} holds {listed(strangers)}, which the brain does not list under [inputs]. "
                + suggest(strangers[0], expected.values)
            )
    elif expected.kind == "bool" and column.kind == "number":
        yield f"{name} holds numbers, but the brain reads it as a boolean: all but 0 are true."
    elif not expected.has_gaps and (gaps := int(np.isnan(column.values).sum())):
        meaning = "false" if expected.kind == "bool" else "0. Set its `missing` to change that"
        yield f"{name} is empty on {counted(gaps, 'row')}, which the brain reads as {meaning}."
