"""A running game in the editor. Its latest decisions are read as any other log."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ..analysis.tracks import NOBODY
from ..analysis.words import short
from ..brain.log_reading import read_numbered_play
from ..brain.model import Brain
from ..errors import NpcsmithError
from ..logs.log import Column, coded
from ..simulate.corrections import Corrections
from ..simulate.history import Decision, episodes_of
from ..simulate.watching import Watch
from . import timeline
from .figures import Json
from .formulas import BrainView
from .playback import Gameplay, LogSample, Playback, written_log

# The timeline follows this many decisions. A brain that remembers is played through more.
_FOLLOWED, _LEAD_UP = 480, 1000
_MOST_NPCS = 200

Game = TypeVar("Game")


def needed(game: Game | None, options: str) -> Game:
    if game is None:
        raise NpcsmithError(f"This needs a game. Start again with {options}.")
    return game


class LivePlay(Gameplay):
    """Decisions from the game, after `skipped` others. `paths` stay the logs', for Refit."""

    def __init__(self, skipped: int, decisions: list[Decision], paths: Sequence[Path] = ()) -> None:
        super().__init__(())
        self.skipped, self.decisions, self.paths = skipped, decisions, paths

    def _read_for(self, brain: Brain) -> LogSample:
        as_played = replace(
            brain.recording,
            episode="episode",
            lag=0,
            columns=None,
            encoding=None,
            per=None,
            skip_waits=False,
        )
        brain = replace(brain, recording=as_played)
        with tempfile.TemporaryDirectory() as folder:
            path = written_log(brain, episodes_of(self.decisions), Path(folder, "the game"))
            try:
                log, rows = read_numbered_play(brain, path, brain.inputs)
            except NpcsmithError as error:
                raise NpcsmithError(str(error).replace(str(path), "The game")) from None
        sample = LogSample(log, rows + self.skipped)
        sample.sides, modes = ("In the game", "Replayed"), [x.mode or "" for x in self.decisions]
        sample.noted = [coded(modes, "Mode")] if any(modes) else []
        if any(taken := [bool(each.correction) for each in self.decisions]):
            sample.noted = [*sample.noted, Column.of("You took over", taken)]
        return sample


class Live:
    def __init__(self, brain: Brain, path: Path, command: str | None) -> None:
        self.watch = Watch(brain, command, Corrections(path, brain.recording.episode))
        self.paused: LivePlay | None = None
        self._latest = LivePlay(0, [])

    def status(self) -> Json:
        watch, paused = self.watch, self.paused
        return {
            "isLinked": watch.is_linked,
            "isOver": watch.is_over,
            "fault": watch.fault,
            "misfit": watch.misfit,
            "paused": paused and {"skipped": paused.skipped, "total": len(paused.decisions)},
        }

    def pause(self, is_paused: bool, logs: Sequence[Path]) -> None:
        if is_paused and not self.watch.history.count:
            raise NpcsmithError("No NPC has decided anything yet.")
        self.paused = LivePlay(*self.watch.history.latest(), logs) if is_paused else None

    def now(self, view: BrainView, bins: int) -> Json:
        history = self.watch.history
        npcs = history.npcs()
        last = npcs.get(history.watched)
        found: Json = {
            "npcs": list(npcs)[:_MOST_NPCS],
            "watched": history.watched,
            "doing": last and _in_words(last),
            "outcomes": [(name, short(each, 4)) for name, each in self.watch.outcomes.items()],
            "corrected": self.watch.corrections.count,
            "spots": [],
        }
        if not history.count:
            return found
        try:
            played = self._played(view.brain, _FOLLOWED if bins else 1)
        except NpcsmithError as error:
            return found | {"fault": str(error)}
        if bins:
            total = len(played.log)
            found["timeline"] = timeline.lanes(played, None, total - _FOLLOWED, total, bins)
        return found | {"skipped": played.rows[0] - 1, "spots": list(view.spots(played))}

    def _played(self, brain: Brain, shown: int) -> Playback:
        skipped, decisions = self.watch.history.latest(shown + _LEAD_UP * brain.remembers)
        play = self._latest
        if (play.skipped, len(play.decisions)) != (skipped, len(decisions)):
            self._latest = play = LivePlay(skipped, decisions)
        return play.played(brain)


def _in_words(decision: Decision) -> str:
    def said(value: object) -> str:
        return short(value, 3) if isinstance(value, float) else str(value).lower()

    words = [
        value if isinstance(value, str) else f"{name} {NOBODY if value is None else said(value)}"
        for name, value in decision.done.items()
    ]
    who = "You" if decision.correction else decision.mode
    return " · ".join([who, *words] if who else words)
