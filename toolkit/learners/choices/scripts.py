"""Telling a script that acts at once from a player who is late."""

import numpy as np

from ...fit.calibration import FIRST_TERMS, KEEPS_UP
from ...fit.choices import Choices
from ...logs.timing import changes
from ..columns.readings import Readings
from ..search.search import Search
from ..seeding import seeded
from ..training import TrainingSet
from .learner import MOST_ACTIONS, SEARCH_STATES

# This bounds the time, whatever the log's width.
_DECISIONS = 3


def is_scripted(training: TrainingSet) -> bool:
    """Whether thresholds on the present state time nearly every change of action.

    The quick models that find a lag can take a script's products, or its rhythm, for one.
    """
    log, readings = training.log, Readings(training)
    counts = {name: changes(log.column(name).values, log.starts).sum() for name in training.actions}
    for name in sorted(counts, key=counts.__getitem__, reverse=True)[:_DECISIONS]:
        if (count := len(readings.labels(name))) > MOST_ACTIONS:
            return False
        loss = Choices.of(count, log.column(name).values)
        examples = readings.examples(loss, np.arange(len(log)), SEARCH_STATES)
        with seeded(training.seed):
            search = Search(readings, examples)
            for step, _ in enumerate(search.from_steps(), 1):
                # A person's log is soon given up: a few terms explain most of a script.
                if step == FIRST_TERMS and 2 * search.front[-1].cost > search.front[0].cost:
                    return False
        chosen = examples.scores(search.front[-1].fit.weights).argmax(axis=0)
        wrong = examples.loss.sample_weight @ (chosen != examples.loss.targets[:, 0])
        if wrong > KEEPS_UP * counts[name]:
            return False
    return bool(counts)
