"""Brains played on the designer's logs, with as little as possible read or played twice."""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ..analysis.accuracy import Score, score
from ..analysis.playthrough import Playthrough
from ..analysis.tracks import OutputTrack, tracks
from ..arrays import Ints
from ..brain.file import brain_text
from ..brain.log_reading import read_numbered_play
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..errors import NpcsmithError
from ..files import stamp
from ..games.game import Episode, State, log_text
from ..logs.log import Column, Log
from ..logs.sources import find_files
from ..logs.timing import stretches

# An estimate takes as many rows as can be played in about this time.
_QUICK_SECONDS = 0.04
_FEWEST_ROWS = 2000
_KEPT = 3


class LogSample:
    """A log, or stretches of one. `rows` has each moment's row in the files, and `places` its
    place in the whole."""

    # What the timeline calls the logged side and the brain's.
    sides = "Player", "NPC"
    # More that is known of each moment of a live game.
    noted: Sequence[Column] = ()

    def __init__(self, log: Log, rows: Ints, places: Ints | None = None) -> None:
        self.log, self.rows, self.places = log, rows, places
        # The library remembers one play for each log, so two threads must not play it at once.
        self.lock = threading.RLock()
        self._played: dict[str, Playback] = {}
        self._samples: dict[int, LogSample] = {}

    def played(self, brain: Brain) -> "Playback":
        text = brain_text(brain)
        if (known := self._played.get(text)) is None:
            with self.lock:
                known = self._played.get(text) or Playback(brain, self)
        others = [each for each in self._played.items() if each[0] != text]
        self._played = dict([*others[1 - _KEPT :], (text, known)])
        return known

    def if_played(self, brain: Brain) -> "Playback | None":
        return self._played.get(brain_text(brain))

    def thinned(self, most: int) -> "LogSample":
        if most >= len(self.log):
            return self
        if most not in self._samples:
            places = stretches(len(self.log), most)
            log = replace(self.log.take(places), origin=None)
            self._samples[most] = LogSample(log, self.rows[places], places)
        return self._samples[most]


class Playback(Playthrough):
    """One brain on one log or sample."""

    def __init__(self, brain: Brain, sample: LogSample) -> None:
        super().__init__(brain, sample.log, sample.rows)
        self.sample, self.lock = sample, sample.lock
        self.tracks: dict[str, OutputTrack] = tracks(brain, sample.log)
        self.score: Score = score(brain, sample.log, partly=True)

    @property
    def answers(self) -> Mapping[str, NDArray[Any]]:
        logged = {name: track.npc for name, track in self.tracks.items()}
        is_whole = logged.keys() >= {*self.brain.decisions, *self.brain.analog}
        return logged if is_whole else {**super().answers, **logged}


class Gameplay:
    """The logs. They are read again only for a brain that reads them in another way."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        self._lock = threading.Lock()
        self._read: list[tuple[Brain, LogSample]] = []
        self._quick: dict[object, int] = {}
        found = find_files([str(each) for each in paths], []) if paths else ()
        self.files = {Path(each): stamp(Path(each)) for each in found}

    @property
    def is_stale(self) -> bool:
        return any(stamp(path) != known for path, known in self.files.items())

    def whole(self, brain: Brain) -> LogSample:
        with self._lock:
            for reader, known in self._read:
                if _reads_alike(brain, reader) and {*brain.used_inputs} <= {*known.log.columns}:
                    return known
            sample = self._read_for(brain)
            self._read = [(brain, sample), *self._read[:1]]
            return sample

    def played(self, brain: Brain) -> Playback:
        return self.whole(brain).played(brain)

    def _read_for(self, brain: Brain) -> LogSample:
        if not self.paths:
            raise NpcsmithError("This needs a log. Start again with: npcsmith edit BRAIN LOG")
        return LogSample(*read_numbered_play(brain, self.paths, brain.inputs))

    def quick_rows(self, brain: Brain) -> int:
        """How many rows an estimate takes. It stays the same while numbers are dragged."""
        kind = brain.kind, brain.remembers, bool(brain.fed_back)
        if kind not in self._quick:
            whole, rows = self.whole(brain), _FEWEST_ROWS
            while rows < len(whole.log):
                sample, began = whole.thinned(rows), time.thread_time()
                sample.played(brain)
                room = _QUICK_SECONDS / max(time.thread_time() - began, 0.002)
                if room < 2:
                    break
                rows *= 2 if room < 8 else 4
            self._quick[kind] = rows if 2 * rows < len(whole.log) else len(whole.log)
        return self._quick[kind]


def written_log(brain: Brain, episodes: Sequence[Episode], path: Path) -> Path:
    """Write what a game showed, as a log that this brain can read."""
    how, numbered = brain.recording, []
    for at, each in enumerate(episodes):
        states: list[State] = [{**state, how.episode or "episode": at} for state in each.states]
        numbered.append(Episode(states, each.choices, {}))
    path.write_bytes(log_text(numbered).encode(how.encoding or "utf-8", "replace"))
    return path


def _reads_alike(brain: Brain, reader: Brain) -> bool:
    def inputs(each: Brain) -> set[object]:
        return {(x.name, x.kind, x.values, x.was, x.has_gaps) for x in each.inputs.values()}

    def rest(each: Brain) -> object:
        how, crowd = each.recording, each.crowd
        actions = each.decisions if how.was else set(each.decisions)
        ways = [(x.movement.axes, x.movement.directions) for x in each.outputs_of(Move).values()]
        return how, each.output_names, actions, ways, crowd.lists, crowd.shape(how.per)

    return inputs(brain) <= inputs(reader) and rest(brain) == rest(reader)
