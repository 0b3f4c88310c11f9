"""What a person did in an NPC's place, kept as a folder of logs with one for each takeover."""

import csv
import io
import threading
import time
from collections.abc import Hashable
from itertools import count
from pathlib import Path

from ..files import exists, read_bytes, write_bytes
from ..games.game import Episode, State, log_text
from .history import Decision

# A longer takeover goes on in another file, so that a crash loses little.
_LONGEST = 3600


class Corrections:
    """`episode` is the column that the brain tells episodes by."""

    def __init__(self, brain_path: Path, episode: str | None) -> None:
        self.folder = brain_path.with_name(f"{brain_path.stem}-corrections")
        self._episode = {episode: 1} if episode else {}
        self._under_way: dict[Hashable, list[Decision]] = {}
        self._lock = threading.Lock()
        self.count = sum(len(each.states) for each in self.takeovers())

    def add(self, npc: Hashable, decision: Decision) -> None:
        with self._lock:
            takeover = self._under_way.setdefault(npc, [])
            takeover.append(decision)
            self.count += 1
        if len(takeover) == _LONGEST:
            self.end(npc)

    def is_held(self, npc: Hashable) -> bool:
        return npc in self._under_way

    def end(self, npc: Hashable) -> None:
        """Write this NPC's takeover, if one is under way."""
        with self._lock:
            if takeover := self._under_way.get(npc):
                states: list[State] = [{**self._episode, **each.state} for each in takeover]
                text = log_text([Episode(states, [each.done for each in takeover], {})])
                paths = (self.folder / time.strftime(f"%Y%m%d-%H%M%S-{n}.csv") for n in count(1))
                write_bytes(next(x for x in paths if not exists(x)), text.encode(errors="replace"))
                del self._under_way[npc]

    def close(self) -> None:
        for npc in list(self._under_way):
            self.end(npc)

    def takeovers(self) -> list[Episode]:
        """All so far, as the folder's text. Each state holds the action too."""
        self.close()
        found = []
        for path in sorted(self.folder.glob("*.csv")):
            text = read_bytes(path).decode("utf-8-sig", errors="replace")
            rows = [
                {name: cell for name, cell in row.items() if name and name != "episode"}
                for row in csv.DictReader(io.StringIO(text, newline=""))
            ]
            found.append(Episode(list(rows), [{}] * len(rows), {}))
        return found
