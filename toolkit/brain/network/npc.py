"""A character that goes on learning in the game, as a teachable export does."""

from ...errors import NpcsmithError
from ..npc import Npc
from .saves import REFUSALS, restored, saved


class NetworkNpc(Npc):
    def learn(self, feedback: float) -> None:
        """Learn from what followed the last decision, in the units of the log's reward."""
        self._call("learn", float(feedback))

    def learn_from(self, other: "NetworkNpc", distance: float = 0.0) -> None:
        """Learn what `other` has just learned, if that was strong enough to carry this far."""
        if not isinstance(other, NetworkNpc) or other._saving != self._saving:
            raise NpcsmithError(REFUSALS["stranger"])
        self._call("learn from", other._fields, distance)

    def save(self) -> str:
        """All that was learned, as one line of text that every export can restore."""
        return saved([number for row in self._rows for number in row], self._saving)

    def restore(self, saved: str) -> None:
        """Take up what `save` returned. A refused save changes nothing."""
        numbers = iter(restored(saved, self._saving, sum(map(len, self._rows))))
        for row in self._rows:
            row[:] = [next(numbers) for _ in row]

    @property
    def _rows(self) -> list[list[float]]:
        ages = self._fields["weights"] + self._fields["familiar"]
        return [row for age in ages for row in (age if isinstance(age, list) else age.values())]
