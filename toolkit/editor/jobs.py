"""Long jobs. Each runs in a thread, can be cancelled, and ends in changes to accept or reject."""

import logging
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..analysis.tracks import lead_up
from ..brain.file import brain_text
from ..brain.model import Brain
from ..errors import NpcsmithError
from ..logs.wording import counted
from ..rewrite.merge import changed_lines
from ..rewrite.suggested_edits import mends
from .changes import number_in
from .figures import Json
from .live import Live, needed
from .moment import supposing
from .outcomes import Outcomes
from .playback import Gameplay
from .teaching import Offer, lessons_learned


class _CancelledError(Exception):
    pass


@dataclass
class Job:
    """`saved` is the brain that the file holds. `state` has `proposals` once the job has ended."""

    name: str
    brain: Brain
    saved: Brain
    gameplay: Gameplay
    outcomes: Outcomes | None
    live: Live | None
    is_cancelled: bool = False

    def start(self, details: Mapping[str, Any]) -> None:
        self.kind, self.proposals = _KINDS[self.name], list[Offer]()
        self.state: Json = {"title": self.kind.title, "task": "Starting", "done": 0.0}
        threading.Thread(target=self._run, args=[details], daemon=True).start()

    def refit(self) -> list[Offer]:
        from ..rewrite.refit import run

        self.gameplay.whole(self.brain)
        result = run(self.brain, self.gameplay.paths, (), 0, self._progress)
        return [Offer("Numbers tuned to the logs", brain_text(result.brain), result.warnings)]

    def simplify(self) -> list[Offer]:
        from ..rewrite.simplify import simplify

        short, size = simplify(self.brain, progress=self._progress), self.brain.size
        gain = f"from size {size} to {short.size}" if short.size < size else "in less text"
        return [Offer(f"The same values, {gain}", brain_text(short))]

    def distil(self) -> list[Offer]:
        from ..pipeline.distil import distil

        found = distil(self.brain, self.gameplay.whole(self.brain).log, self._progress)
        notes = (
            *found.notes,
            "This replaces the whole file, with its comments, controls and knobs. "
            "Saving keeps the network as a backup.",
        )
        return [Offer("Formulas in place of the network", brain_text(found.brain), notes)]

    def mend(self, at: int, output: str, wanted: str, what_if: Mapping[str, str]) -> list[Offer]:
        # A copy, since two threads must not play one log at once.
        log = replace(self.gameplay.whole(self.brain).log)
        episode = supposing(lead_up(log, at), what_if)
        wish = number_in(wanted) if output in self.brain.analog else wanted
        found = mends(self.brain, episode, log, output, wish, self._progress)
        return [
            Offer(words, text, [f"Changes {counted(n, 'moment')}."]) for words, text, n in found
        ]

    def play(self) -> list[Offer]:
        self._games.measure([self.saved, self.brain], self._progress)
        return []

    def tune(self, **aim: str) -> list[Offer]:
        tuned = self._games.tuned(self.brain, self.gameplay.paths, self._progress, **aim)
        return [Offer("Tuned by playing", brain_text(tuned))]

    def teach(self) -> list[Offer]:
        watch = needed(self.live, "--live or --run").watch
        takeovers, decisions = watch.corrections.takeovers(), watch.history.latest()[1]
        return lessons_learned(self.brain, takeovers, decisions, self._progress)

    @property
    def _games(self) -> Outcomes:
        return needed(self.outcomes, "--run or --fast-run")

    def _progress(self, task: str, done: float) -> None:
        if self.is_cancelled:
            raise _CancelledError
        self.state = self.state | {"task": task, "done": done}

    def _run(self, details: Mapping[str, Any]) -> None:
        old, message = brain_text(self.brain), self.kind.nothing_found
        try:
            self.proposals = [x for x in getattr(self, self.name)(**details) if x.text != old]
        except _CancelledError:
            return
        except NpcsmithError as error:
            message = str(error)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self.kind.title)
            message = "That went wrong inside npcsmith, and nothing was changed."
        shown = [
            {"words": each.words, "notes": each.notes, "lines": changed_lines(old, each.text)[:400]}
            for each in self.proposals
        ]
        self.state = self.state | {"proposals": shown, "message": "" if shown else message}


class _Kind(NamedTuple):
    """`label` is what Undo calls the change."""

    title: str
    label: str
    nothing_found: str


# Each is a method of Job.
_KINDS = {
    "refit": _Kind("Refit", "the refit", "Found no numbers that beat the present ones."),
    "simplify": _Kind("Simplify", "simplifying", "Found no shorter form of any formula."),
    "distil": _Kind("Distil", "distilling", "Found no formulas."),
    "play": _Kind("Play", "", ""),
    "tune": _Kind("Tune", "the tuning", "Nothing clearly beat the brain. Try more games."),
    "teach": _Kind(
        "Learn from my corrections",
        "learning from corrections",
        "Found no change that follows them better. Does the state show what you went by?",
    ),
    "mend": _Kind(
        "The smallest edits",
        "the proposed edit",
        "No one number does that, and nor does a special case. A control may be in the way: "
        "see the moment's story.",
    ),
}


def offered(brain: Brain) -> list[Json]:
    """Those for the whole brain."""
    names = {"network": ["distil", "simplify"], "table": []}.get(brain.kind, ["refit", "simplify"])
    return [{"job": x, "title": _KINDS[x].title, "needsLog": x != "simplify"} for x in names]
