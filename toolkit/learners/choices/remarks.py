"""What the learner tells the designer about the player's habits, and about a stuck brain."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...fit.calibration import NOTABLE_HOLDS
from ...fit.choices import Choices
from ...fit.loss import Loss
from ...logs.wording import counted, listed, shown
from ..player.hands import Hands
from .rehearsal import Fault


def habit_notes(
    decision: str,
    hands: Hands,
    player: Loss,
    taps: Sequence[str],
    cooldowns: Mapping[str, int],
) -> Iterator[str]:
    """`player` is the model as it was fitted."""
    assert isinstance(player, Choices)
    about, loss = f"For {shown(decision)},", hands.loss
    if idle := int(hands.idling.sum()):
        yield (
            f"{about} the player idles when a game begins ({counted(idle, 'row')} in all). "
            "The NPC sets off at once."
        )
    if hands.is_loose and player.holds > NOTABLE_HOLDS:
        rows = len(loss) / np.count_nonzero(loss.chosen != loss.before)
        yield (
            f"{about} the player keeps to one action for {rows:.0f} rows on average, often after "
            "its moment has passed. The NPC decides afresh each time."
        )
    if taps:
        yield (
            f"{about} the player takes {listed(taps)} in short presses. The NPC presses as soon "
            "as one is due, so it may match fewer rows than the commonest action does. An NPC that "
            "matched more would hardly act."
        )
    for action in cooldowns:
        yield f"{about} the player taps {shown(action)} on and on, so it has a cooldown."
    if not hands.is_loose and (slips := player.wrong_keys) >= 0.005:
        amount = "at least" if player.slips >= player.most_slips else "about"
        yield (
            f"{about} {amount} {slips:.0%} of the player's choices look like slips: nothing in the "
            "log accounts for them. The NPC does not copy them."
        )


def fault_warning(decision: str, fault: Fault, labels: Sequence[str], reads: Sequence[str]) -> str:
    action = shown(labels[fault.action])
    trouble = {
        "start": f"keep to {action} when a game begins, and never set off",
        "stop": f"never stop {action} once it had begun",
    }
    return (
        f"For {shown(decision)}, the NPC would {trouble[fault.kind]}: the log explains the player "
        f"only by {listed(reads)}, which seems to follow from the action. Log what the player "
        "reacts to, such as where the goal or the foe is."
    )
