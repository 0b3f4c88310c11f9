"""Long jobs. Each runs in a thread, can be cancelled, and ends in changes to accept or reject."""

import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ..analysis.tracks import lead_up
from ..brain.file import brain_text
from ..brain.model import Brain
from ..errors import NpcsmithError
from ..logs.wording import counted
from ..progress import Progress
from ..rewrite.merge import changed_lines
from ..rewrite.suggested_edits import mends
from ..simulate.watching import Watch
from .changes import number_in
from .figures import Json
from .moment import supposing
from .outcomes import Outcomes
from .playback import Gameplay
from .teaching import lessons_learned


class Offer(NamedTuple):
    words: str
    text: str
    notes: tuple[str, ...] = ()


class _CancelledError(Exception):
    pass


def _refit(brain: Brain, gameplay: Gameplay, progress: Progress) -> list[Offer]:
    from ..rewrite.refit import run

    gameplay.whole(brain)
    result = run(brain, gameplay.paths, (), 0, progress)
    return [Offer("Numbers tuned to the logs", brain_text(result.brain), result.warnings)]


def _simplify(brain: Brain, gameplay: Gameplay, progress: Progress) -> list[Offer]:
    from ..rewrite.simplify import simplify

    short = simplify(brain, progress=progress)
    gain = f"from size {brain.size} to {short.size}" if short.size < brain.size else "in less text"
    return [Offer(f"The same values, {gain}", brain_text(short))]


def _distil(brain: Brain, gameplay: Gameplay, progress: Progress) -> list[Offer]:
    from ..pipeline.distil import distil

    found = distil(brain, gameplay.whole(brain).log, progress)
    warning = (
        "This replaces the whole file, with its comments, controls and knobs. "
        "Saving keeps the network as a backup."
    )
    return [
        Offer("Formulas in place of the network", brain_text(found.brain), (*found.notes, warning))
    ]


def _mend(
    brain: Brain,
    gameplay: Gameplay,
    progress: Progress,
    at: int,
    output: str,
    wanted: str,
    what_if: Mapping[str, str],
) -> list[Offer]:
    # A copy, since two threads must not play one log at once.
    log = replace(gameplay.whole(brain).log)
    wish = number_in(wanted) if output in brain.analog else wanted
    found = mends(brain, supposing(lead_up(log, at), what_if), log, output, wish, progress)
    return [Offer(x.words, x.text, (f"Changes {counted(x.moments, 'moment')}.",)) for x in found]


def _play(
    brain: Brain, gameplay: Gameplay, progress: Progress, outcomes: Outcomes, saved: Brain
) -> list[Offer]:
    outcomes.measure([saved, brain], progress)
    return []


def _tune(
    brain: Brain, gameplay: Gameplay, progress: Progress, outcomes: Outcomes, **aim: str
) -> list[Offer]:
    tuned = outcomes.tuned(brain, gameplay.paths, progress, **aim)
    return [Offer("Tuned by playing", brain_text(tuned))]


def _teach(brain: Brain, gameplay: Gameplay, progress: Progress, watch: Watch) -> list[Offer]:
    takeovers, decisions = watch.corrections.takeovers(), watch.history.latest()[1]
    return [Offer(*each) for each in lessons_learned(brain, takeovers, decisions, progress)]


class _Kind(NamedTuple):
    title: str
    label: str
    nothing_found: str
    work: Callable[..., list[Offer]]


_KINDS = {
    "refit": _Kind("Refit", "the refit", "Found no numbers that beat the present ones.", _refit),
    "simplify": _Kind(
        "Simplify", "simplifying", "Found no shorter form of any formula.", _simplify
    ),
    "distil": _Kind("Distil", "distilling", "Found no formulas.", _distil),
    "play": _Kind("Play", "", "", _play),
    "tune": _Kind("Tune", "the tuning", "Nothing clearly beat the brain. Try more games.", _tune),
    "teach": _Kind(
        "Learn from my corrections",
        "learning from corrections",
        "Found no change that follows them better. Does the state show what you went by?",
        _teach,
    ),
    "mend": _Kind(
        "The smallest edits",
        "the proposed edit",
        "No one number does that, and nor does a special case. A control may be in the way: "
        "see the moment's story.",
        _mend,
    ),
}


def offered(brain: Brain) -> list[Json]:
    """Those for the whole brain."""
    names = {"network": ["distil", "simplify"], "table": []}.get(brain.kind, ["refit", "simplify"])
    return [{"job": x, "title": _KINDS[x].title, "needsLog": x != "simplify"} for x in names]


class Job:
    def __init__(
        self, name: str, brain: Brain, gameplay: Gameplay, details: Mapping[str, Any]
    ) -> None:
        self.brain, self._kind = brain, _KINDS[name]
        self.label = self._kind.label
        self.proposals: list[Offer] = []
        self._cancelled = threading.Event()
        self._state: Json = {"title": self._kind.title, "task": "Starting", "done": 0.0}
        threading.Thread(target=self._run, args=(gameplay, details), daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()

    def state(self) -> Json:
        """It has `proposals` once it has ended."""
        return self._state

    def _progress(self, task: str, done: float) -> None:
        if self._cancelled.is_set():
            raise _CancelledError
        self._state = self._state | {"task": task, "done": done}

    def _run(self, gameplay: Gameplay, details: Mapping[str, Any]) -> None:
        old, message = brain_text(self.brain), self._kind.nothing_found
        try:
            found = self._kind.work(self.brain, gameplay, self._progress, **details)
            self.proposals = [each for each in found if each.text != old]
        except _CancelledError:
            return
        except NpcsmithError as error:
            message = str(error)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self._kind.title)
            message = "That went wrong inside npcsmith, and nothing was changed."
        shown = [
            {"words": each.words, "notes": each.notes, "lines": changed_lines(old, each.text)[:400]}
            for each in self.proposals
        ]
        self._state = self._state | {"proposals": shown, "message": "" if shown else message}
