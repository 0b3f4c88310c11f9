"""Learning from corrections: a refit to them, beside the NPC's own choices at other moments."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..analysis.tracks import lead_up
from ..arrays import Bools
from ..brain.file import brain_text, parse_brain
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..errors import NpcsmithError, OptionError
from ..games.game import Episode
from ..logs.wording import counted, percent
from ..progress import Meter, Progress
from ..rewrite.refit_scope import Scope
from ..rewrite.suggested_edits import mends
from ..simulate.cast import Cast
from ..simulate.history import Decision
from .playback import Gameplay, written_log
from .timeline import next_mark

# A person takes over a little after the NPC has begun to go wrong. These decisions teach nothing.
_DOUBTFUL = 30
_MOST_USUAL, _MOST_OFFERED = 6000, 3
# The share of moments that a unit of size must win.
_PRICE = 0.002
_GROWTH = 6


class Offer(NamedTuple):
    """A change for the designer to accept or reject: in words, as the file's text, and notes."""

    words: str
    text: str
    notes: Sequence[str] = ()


def lessons_learned(
    brain: Brain, takeovers: list[Episode], decisions: Sequence[Decision], progress: Progress
) -> list[Offer]:
    """Ways to follow the corrections, the best first. Each changes one output, since a person who
    takes over to steer has the trigger too, and may not mean what they do with it."""
    if brain.recording.per or brain.recording.columns or not brain.imitates:
        raise NpcsmithError(
            "Corrections cannot teach a network, or a brain with `per` or `columns` under [log]."
        )
    is_own = np.ones(sum(len(each.states) for each in takeovers), dtype=bool)
    if has_past := _has_long_memory(brain):
        lives = list(_with_lead_up(decisions))
        takeovers = [_replayed(brain, each) for each in lives]
        is_own = np.array([bool(each.correction) for life in lives for each in life])
    if not takeovers:
        raise NpcsmithError(
            "Take over in the game first."
            + " An NPC with modes or timers learns only from corrections on the timeline."
            * has_past
        )
    usual = [_replayed(brain, each) for each in _left_alone(decisions)]
    # The corrections weigh as much as all else, however few they are.
    repeats = max(1, round(sum(len(each.states) for each in usual) / len(is_own)))
    logs = {"all": takeovers * repeats + usual, "corrections": takeovers, "usual": usual}
    with tempfile.TemporaryDirectory() as folder:
        plays = (Gameplay([written_log(brain, x, Path(folder, name))]) for name, x in logs.items())
        teacher = _Teacher(brain, is_own, Meter(progress), *islice(plays, 3 if usual else 2))
        tracks = teacher.corrected.played(brain).tracks
        names = [name for name, each in tracks.items() if each.disagreements().any()]
        found = [each for name in teacher.meter.through(names) for each in teacher.offers(name)]
    return [offer for _, offer in sorted(found, key=lambda each: -each[0])]


@dataclass
class _Teacher:
    """`is_own` marks the rows of `corrected` that are the person's. `both` has `usual` too."""

    brain: Brain
    is_own: Bools
    meter: Meter
    both: Gameplay
    corrected: Gameplay
    usual: Gameplay | None = None

    def offers(self, name: str) -> list[tuple[float, Offer]]:
        """The best for one output, each with its merit."""
        brain, found = self.brain, dict[str, tuple[float, Offer]]()
        self.meter.task, most = f"Learning {name}", max(_MOST_OFFERED // len(brain.outputs), 1)
        was, before = self._follows(brain, name), _agrees(brain, self.both, name).mean()
        for search in (self._refits, self._edits):
            for words, new in search(name) if len(found) < most else ():
                follows = self._follows(new, name)
                gain = _agrees(new, self.both, name).mean() - before
                # A move gets no new terms, so it can only change at all moments at once.
                if follows > was and (gain > 0 or name in brain.outputs_of(Move)):
                    words = f"{name}: {words}" if len(brain.outputs) > 1 else words
                    offer = Offer(words, brain_text(new), [*self._notes(new, name, follows, was)])
                    found.setdefault(offer.text, (gain - _PRICE * new.size, offer))
        return sorted(found.values(), key=lambda each: -each[0])[:most]

    def _follows(self, brain: Brain, name: str) -> float:
        is_own = self.is_own[self.corrected.played(brain).rows - 1]
        return float(_agrees(brain, self.corrected, name)[is_own].sum() / max(is_own.sum(), 1))

    def _notes(self, new: Brain, name: str, follows: float, was: float) -> Iterator[str]:
        moments = counted(int(self.is_own.sum()), "moment")
        yield f"Does {percent(follows)} of what you did at {moments}, up from {percent(was)}."
        if self.usual:
            kept = _agrees(new, self.usual, name)
            changed = percent(1 - kept.mean())
            yield f"Changes {changed} of what it did at the {len(kept):,} you left alone."

    def _refits(self, name: str) -> Iterator[tuple[str, Brain]]:
        from ..rewrite.refit import run

        brain, meter = self.brain, self.meter
        refits = [
            ("Other numbers", self.both, 0),
            ("Other numbers, and new terms", self.both, _GROWTH),
        ]
        if name in brain.outputs_of(Move):
            refits[1] = "Numbers fitted to your corrections alone", self.corrected, 0
        scope = Scope(only=[name] if len(brain.outputs) > 1 else [])
        for words, play, grow in meter.through(refits if brain.kind == "scores" else [], 0.7):
            with suppress(OptionError):  # not every brain can grow
                yield words, run(brain, play.paths, (), grow, self._progress, scope).brain

    def _edits(self, name: str) -> Iterator[tuple[str, Brain]]:
        """What Find edits offers where the latest stretch that differs from its play begins."""
        brain, played = self.brain, self.corrected.played(self.brain)
        track, log = played.tracks[name], self.both.whole(brain).log
        at = next_mark(track.disagreements(), 0, -1) or 0
        wish = track.spelt(track.player[at]) if track.labels else float(track.player[at])
        with suppress(NpcsmithError):  # as for an action that the brain lacks
            for each in mends(brain, lead_up(played.log, at), log, name, wish, self._progress):
                yield each.words, parse_brain(each.text)

    def _progress(self, task: str, done: float) -> None:
        self.meter.report(done)


def _agrees(brain: Brain, play: Gameplay, name: str) -> Bools:
    return ~play.played(brain).tracks[name].disagreements()


def _has_long_memory(brain: Brain) -> bool:
    is_brief = all(each.function in ("last", "change") for each in brain.timers.values())
    return bool(brain.modes or brain.memory) or not is_brief


def _with_lead_up(decisions: Sequence[Decision]) -> Iterator[list[Decision]]:
    """Each life up to its last correction, since modes and timers turn on all that came before."""
    for life in (list(each) for _, each in groupby(decisions, lambda x: x.life)):
        if corrected := [at for at, each in enumerate(life) if each.correction]:
            yield life[: corrected[-1] + 1]


def _left_alone(decisions: Sequence[Decision]) -> list[list[Decision]]:
    """The latest stretches in which nobody took over."""
    runs = [list(x) for _, x in groupby(decisions, lambda x: (x.life, bool(x.correction)))]
    found, rows = [], 0
    for run, after in reversed(list(zip(runs, [*runs[1:], None], strict=False))):
        kept = run[:-_DOUBTFUL] if after and after[0].correction else run
        if kept and not run[0].correction and rows < _MOST_USUAL:
            found.append(kept[: _MOST_USUAL - rows])
            rows += len(kept)
    return found


def _replayed(brain: Brain, decisions: Sequence[Decision]) -> Episode:
    """With the present brain's choices where there is no correction, as late as its player's."""
    how, actor = brain.recording, Cast(brain.at_best, 0).actor()
    states = [each.state for each in decisions]
    own = [actor.decide(each) for each in states]
    late = round(how.lag if how.lag_clock is None else how.lag / how.step if how.step else 0)
    choices = [x.correction or own[max(at - late, 0)] for at, x in enumerate(decisions)]
    return Episode(states, choices, {})
