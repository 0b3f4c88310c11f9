"""Giving a brain the knobs that make it as weak as a person."""

import numpy as np

from ..analysis.made_up_states import MadeUpStates
from ..brain.amounts.model import Amount
from ..brain.model import Brain
from ..brain.params.file import NOTE as KNOBS_NOTE
from ..brain.params.model import Setting
from ..brain.text.source import Key
from ..brain.weakness.file import NOTE
from ..brain.weakness.model import MAX_REACTION
from ..errors import NpcsmithError
from ..formula.rounding import significant
from ..formula.tree import Param
from .entries import entry, put
from .text_edits import loaded, written

# The weakest that the knobs go: half a second at 60 decisions a second, and random half the time.
_LONGEST_REACTION, _USUAL_STEP, _MOST_SLIPS = 30, 1 / 60, 0.5
_STATES = 2000


def with_weakness(brain: Brain) -> Brain:
    """The brain with a knob for its reaction, its slips and each amount's wobble.

    It decides as before: a new knob is at 0, or at the number that the designer had written there.
    """
    if brain.kind != "scores":
        raise NpcsmithError(
            f"A {brain.kind} has no [weakness], so it cannot be made slower or clumsier. "
            "Learn a brain of formulas, by leaving out --model."
        )
    scored, source = written(brain, "tune")
    now = scored.weakness
    step = 1 if brain.clock is None else brain.recording.step or _USUAL_STEP
    longest = max(significant(_LONGEST_REACTION * step, 2), 2 * float(now.reaction))
    longest = min(longest, MAX_REACTION) if brain.clock is None else longest
    wanted: dict[Key, tuple[Setting, float]] = {("reaction",): (now.reaction, longest)}
    if brain.outputs.keys() - brain.analog.keys():
        wanted["slips",] = now.slips, max(_MOST_SLIPS, min(2 * float(now.slips), 1))
    for name, amount in brain.analog.items():
        wobble = now.wobble.get(name, 0.0)
        wanted["wobble", name] = wobble, max(_widest_wobble(brain, amount), 2 * float(wobble))
    wanted = {key: each for key, each in wanted.items() if not isinstance(each[0], Param)}
    is_shared = type(entry(source, ("weakness", "wobble"))) in (int, float)
    source = put(source, ("weakness", "wobble"), {}, NOTE) if is_shared else source
    taken = {*brain.params, *brain.settable, *brain.crowd.inputs, *brain.outputs}
    taken |= source.switched_off.keys()
    for key, (value, most) in wanted.items():
        name = "_".join(map(str, reversed(key)))
        while name in taken:
            name += "_knob"
        taken.add(name)
        source = put(source, ("params", name), {"value": value, "min": 0, "max": most}, KNOBS_NOTE)
        source = put(source, ("weakness", *key), name, NOTE)
    return loaded(source)


def _widest_wobble(brain: Brain, amount: Amount) -> float:
    """Half of the amount's range, or else of the values that it mostly takes.

    An angle is off by at most an eighth of a turn.
    """
    if amount.circle:
        return significant(amount.circle.size / 8, 2)
    ends = amount.limits or np.quantile(
        amount.goals(MadeUpStates(brain).states(_STATES), _STATES), [0.05, 0.95]
    )
    return significant(float(ends[1] - ends[0]) / 2, 1) or 1.0
