"""Learning from corrections: a refit to them, beside the NPC's own choices at other moments."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path

import numpy as np

from ..analysis.tracks import lead_up
from ..arrays import Bools
from ..brain.file import brain_text, parse_brain
from ..brain.model import Brain
from ..errors import NpcsmithError, OptionError
from ..games.game import Episode, log_text
from ..logs.wording import counted, percent
from ..progress import Progress
from ..rewrite.suggested_edits import mends
from ..simulate.cast import Cast
from ..simulate.history import Decision
from .playback import Gameplay
from .timeline import next_mark

# A person takes over a little after the NPC has begun to go wrong. These decisions teach nothing.
_DOUBTFUL = 30
_MOST_USUAL, _MOST_OFFERED = 6000, 3
# The share of moments that a unit of size must win.
_PRICE = 0.002
_GROWTH = {0: "Other numbers", 6: "Other numbers, and new terms"}


def lessons_learned(
    brain: Brain, takeovers: list[Episode], decisions: Sequence[Decision], progress: Progress
) -> list[tuple[str, str, tuple[str, ...]]]:
    """Ways to follow the corrections, the best first: each in words, as text, and with notes."""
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
    others = sum(len(each.states) for each in usual)
    # The corrections weigh as much as all else, however few they are.
    repeats = max(1, round(others / len(is_own)))
    with tempfile.TemporaryDirectory() as folder:
        logs = {"all": takeovers * repeats + usual, "taught": takeovers, "usual": usual}
        both, corrected, *rest = (
            Gameplay([_saved(brain, x, Path(folder, name))]) for name, x in logs.items() if x
        )
        found, was = [], _agreement(brain, corrected, is_own)
        for words, new in chain(
            _refits(brain, both, progress), _edits(brain, corrected, both, progress)
        ):
            gain = _agreement(new, both) - _agreement(brain, both)
            follows = _agreement(new, corrected, is_own)
            notes = [
                f"Does {percent(follows)} of what you did at "
                f"{counted(int(is_own.sum()), 'moment')}, up from {percent(was)}."
            ]
            for each in rest:
                changed = percent(1 - _agreement(new, each))
                notes.append(f"Changes {changed} of what it did at the {others:,} you left alone.")
            if gain > 0 and follows > was:
                found.append((gain - _PRICE * new.size, (words, brain_text(new), tuple(notes))))
    ranked = [each for _, each in sorted(found, key=lambda each: -each[0])]
    return list({each[1]: each for each in ranked}.values())[:_MOST_OFFERED]


def _has_long_memory(brain: Brain) -> bool:
    is_brief = all(each.function in ("last", "change") for each in brain.timers.values())
    return bool(brain.modes or brain.memory) or not is_brief


def _agreement(brain: Brain, play: Gameplay, counts: Bools | None = None) -> float:
    """The share of outputs and moments at which it does as logged. `counts` is by row."""
    played = play.whole(brain).played(brain)
    wrong = np.array([each.disagreements() for each in played.tracks.values()])
    kept = wrong if counts is None else wrong[:, counts[played.rows - 1]]
    return float(1 - kept.sum() / max(kept.size, 1))


def _refits(brain: Brain, both: Gameplay, progress: Progress) -> Iterator[tuple[str, Brain]]:
    from ..rewrite.refit import run

    for grow, words in _GROWTH.items() if brain.kind == "scores" else ():
        with suppress(OptionError):  # not every brain can grow
            yield words, run(brain, both.paths, (), grow, progress).brain


def _edits(
    brain: Brain, corrected: Gameplay, both: Gameplay, progress: Progress
) -> Iterator[tuple[str, Brain]]:
    """What Find edits offers where the latest stretch that differs from the NPC's play begins."""
    played = corrected.whole(brain).played(brain)
    for name, track in played.tracks.items():
        if (at := next_mark(track.disagreements(), 0, -1)) is not None:
            wish = track.spelt(track.player[at]) if track.labels else float(track.player[at])
            with suppress(NpcsmithError):  # as for an action that the brain lacks
                log = both.whole(brain).log
                for each in mends(brain, lead_up(played.log, at), log, name, wish, progress):
                    yield each.words, parse_brain(each.text)
            return


def _saved(brain: Brain, episodes: Sequence[Episode], path: Path) -> Path:
    column = brain.recording.episode or "episode"
    numbered = [
        Episode([{**x, column: at} for x in each.states], each.choices, {})
        for at, each in enumerate(episodes)
    ]
    path.write_bytes(log_text(numbered).encode(brain.recording.encoding or "utf-8", "replace"))
    return path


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
