"""A person's failings, which act on all that a brain has decided before the game sees it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...formula.tree import Param
from ..params.model import Setting, extremes

# The most decisions that an NPC can lag behind, if it counts them and if it has a clock.
MAX_REACTION, MAX_CLOCKED_REACTION = 1000, 127
# Two readings of a clock that differ by less than this are one time, rounded in two ways.
ROUNDING = 1e-6


@dataclass(frozen=True)
class Weakness:
    """Each is off at 0. `reaction` counts decisions, or the clock's units.

    `slips` is the share of the time that a choice or a pick is a random one, and `wobble` holds
    each amount's greatest error. Both draw their luck afresh after each reaction time.
    """

    reaction: Setting = 0.0
    slips: Setting = 0.0
    wobble: Mapping[str, Setting] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.reaction or self.needs_random)

    @property
    def needs_random(self) -> bool:
        return bool(self.slips or self.wobble)

    @property
    def knobs(self) -> list[Param]:
        settings = (self.reaction, self.slips, *self.wobble.values())
        return list(dict.fromkeys(each for each in settings if isinstance(each, Param)))

    def longest_lag(self, has_clock: bool) -> int:
        """In decisions, whatever the knobs are set to."""
        return MAX_CLOCKED_REACTION if has_clock else math.ceil(extremes(self.reaction)[1])
