"""What a network has beside its scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...formula.tree import Formula, Number
from .states import Changes, Move

# Curiosity's bonus is whole at a score of 0, and gone this far from it.
NEAR_ZERO = 0.1
# What is left of a step's part in learning, each time it grows a step older.
FADING = 0.8


@dataclass(frozen=True, kw_only=True)
class Network:
    """The [network] section.

    `feedback` holds, for each action, its predicted part in the feedback now and at each later
    step. `after` and `before` hold the inputs that each action changes. `senses` name what the
    NPC learns from in the game. With several columns, the parts of the actions taken add up.
    """

    full_reward: float = 1.0
    mean_reward: float = 0.0
    curiosity: float = 0.0
    look_ahead: int = 0
    learning_rate: float = 0.02
    empathy: float = 5.0
    senses: tuple[str, ...] = ()
    whole: tuple[str, ...] = ()
    feedback: Mapping[Move, tuple[Formula, ...]] = field(default_factory=dict)
    after: Mapping[Move, Changes] = field(default_factory=dict)
    before: Mapping[Move, Changes] = field(default_factory=dict)

    @property
    def ages(self) -> int:
        """The steps that one feedback is put down to: the present one and those remembered."""
        return max([1, *map(len, self.feedback.values())])

    @property
    def changes(self) -> list[Changes]:
        return [*self.after.values(), *self.before.values()]

    def feedback_of(self, move: Move) -> tuple[Formula, ...]:
        written = self.feedback.get(move, ())
        return written + (Number(0.0),) * (self.ages - len(written))
