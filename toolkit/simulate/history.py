"""The latest decisions of the NPC that is watched in a running game."""

import json
import threading
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import count, groupby, islice

from ..games.game import Choice, Episode, State

MOST_KEPT = 18_000
_MOST_BYTES = 30_000_000
# An NPC is gone once the others have had about this many turns without it.
_TURNS = 120


@dataclass(slots=True)
class Decision:
    """`life` changes whenever the NPC starts afresh. The state is JSON, whose size is known."""

    life: int
    packed: str
    choice: Choice
    mode: str | None
    call: int
    correction: Choice | None = None

    @property
    def done(self) -> Choice:
        return self.correction or self.choice

    @property
    def state(self) -> State:
        state: State = json.loads(self.packed)
        return state


class History:
    """One thread adds to it, and any may read it. `count` is of all that were ever kept."""

    def __init__(self) -> None:
        self.watched: Hashable = None
        self.count = 0
        self._lock, self._bytes, self._calls = threading.Lock(), 0, 0
        self._kept = deque[Decision]()
        self._last: dict[Hashable, Decision] = {}
        self._life: dict[Hashable, int] = defaultdict(count().__next__)

    def add(self, npc: Hashable, state: State, choice: Choice, mode: str | None) -> None:
        with self._lock:
            self._calls += 1
            new = Decision(self._life[npc], json.dumps(state), choice, mode, self._calls)
            self._last[npc] = new
            if self._is_gone(self.watched):
                self.watched = npc
            if npc == self.watched:
                self._kept.append(new)
                self.count, self._bytes = self.count + 1, self._bytes + len(new.packed)
                while len(self._kept) > MOST_KEPT or self._bytes > _MOST_BYTES:
                    self._bytes -= len(self._kept.popleft().packed)

    def last(self, npc: Hashable) -> Decision | None:
        return self._last.get(npc)

    def restart(self, *npcs: Hashable) -> None:
        """These NPCs begin a new life. With none, a new game begins."""
        with self._lock:
            for npc in npcs or list(self._life):
                self._life.pop(npc, None)
            if not npcs:
                self._last.clear()
                self._calls = 0

    def latest(self, most: int = MOST_KEPT) -> tuple[int, list[Decision]]:
        """How many came before them, and the decisions in their order."""
        with self._lock:
            found = list(islice(reversed(self._kept), most))[::-1]
            return self.count - len(found), found

    def npcs(self) -> dict[Hashable, Decision]:
        """Those that are still deciding, each with its last decision."""
        with self._lock:
            return {npc: each for npc, each in self._last.items() if not self._is_gone(npc)}

    def _is_gone(self, npc: Hashable) -> bool:
        """By turns and not by seconds, since a game may be paused."""
        if npc in self._last:
            return self._calls - self._last[npc].call > _TURNS * len(self._last)
        return npc is None or self._calls > 2 * len(self._last)


def episodes_of(decisions: Iterable[Decision]) -> list[Episode]:
    lives = (list(life) for _, life in groupby(decisions, lambda each: each.life))
    return [Episode([x.state for x in life], [x.done for x in life], {}) for life in lives]
