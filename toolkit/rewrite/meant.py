"""What the player meant by a logged output, allowing for the habits that `learn` sees through.

Fitted to the rows before the player sets off, an NPC would wait there for ever.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Reals
from ..brain.scores.model import ScoreBrain
from ..fit.calibration import RELEASED_SHARE
from ..learners.player.hands import hands_of, idling
from ..learners.training import TrainingSet
from ..logs.actions import amounts_in
from ..logs.labels import match_actions
from ..logs.log import Column, Log


class Meant(NamedTuple):
    """A log with the output as it was meant, and how much each row says about it.

    The hand may only have held its last key on up to the share `most_holds` of the rows.
    """

    log: Log
    weights: Reals
    most_holds: float = 0.0


def meant(brain: ScoreBrain, log: Log, name: str) -> Meant:
    column, is_amount = log.column(name), name in brain.analog
    column = Column(name, "number", amounts_in(log, name)) if is_amount else column.as_text()
    inputs = {n: each for n, each in brain.inputs.items() if n in log.columns}
    training = TrainingSet(
        name=brain.name,
        log=replace(log, columns={**log.columns, name: column}),
        actions=(name,) * (not is_amount),
        amounts=(name,) * is_amount,
        inputs=inputs,
        offered=tuple(inputs),
        recording=brain.recording,
    )
    if is_amount:
        return Meant(log, 1.0 * ~idling(training, name))
    hands = hands_of(training, column.values, len(column.labels))

    def goes_on(key: int) -> bool:
        """Whether the brain keeps a key down past the logged release, as a learned one does if the
        player allowed for their lag. Fitted to the rows as logged, it would stop short."""
        later = hands.with_releases_foreseen(training, [key]).loss.chosen != column.values
        own = match_actions(column, brain.decisions[name])[column.values == key][0]
        return bool(np.sum(brain.choose(log)[name][later] == own) > RELEASED_SHARE * later.sum())

    if name in brain.decisions and (keys := [*filter(goes_on, hands.steering(training))]):
        hands = hands.with_releases_foreseen(training, keys).with_emphasis(hands.parity)
        log = replace(log, columns={**log.columns, name: replace(column, values=hands.loss.chosen)})
    return Meant(log, hands.loss.sample_weight, hands.loss.most_holds)
