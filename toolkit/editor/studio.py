"""All that the page may ask for. Each request is a method, with plain data in and out."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

from ..analysis.breaches import QUICK, THOROUGH, Hunter
from ..analysis.cautions import cautions
from ..brain.file import brain_text
from ..brain.model import Brain
from ..brain.text.source import Key
from ..errors import NpcsmithError
from ..export.sealing import replace_generated
from ..files import exists
from ..rewrite.merge import changed_lines, merged
from ..simulate.playground import end_all_games
from . import exports, jobs, outline, timeline
from .changes import applied, reordered
from .document import Document
from .drafts import Box, TypedText
from .figures import Json, are_paired_alike, figures, greatest, moved
from .formulas import BrainView
from .live import Live, needed
from .moment import moment
from .outcomes import Outcomes
from .playback import Gameplay, Playback
from .sections import section
from .teaching import Offer

REQUESTS = {
    *("status", "reread", "brain", "section", "curve", "cautions", "breaches", "figures"),
    *("change", "attempt", "typing", "apply", "insist", "undo", "redo", "save", "settle"),
    *("timeline", "seek", "moment", "start", "stop", "accept", "export", "write"),
    *("now", "watch", "pause", "launch", "outcomes"),
}
# The curves stand over this many moments, spread through the logs.
_DRAWN_ROWS = 8000


class StaleError(NpcsmithError):
    """A request speaks of a text that has changed since."""


def _acting(method: Callable[..., Path | None]) -> Callable[..., Json]:
    """A request that changes things. It holds the lock, and answers with the status.

    The method returns the backup that it has kept, if any.
    """

    @wraps(method)
    def request(studio: "Studio", *args: Any, **options: Any) -> Json:
        with studio._document.lock:
            backup = method(studio, *args, **options)
            return studio.status() | ({"backup": backup.name} if backup else {})

    return request


class Studio:
    def __init__(self, path: Path, logs: Sequence[Path], outcomes: Outcomes | None = None) -> None:
        self._document, self._logs = Document(path), Gameplay(logs)
        self._outcomes = outcomes
        self._live: Live | None = None
        self._job: jobs.Job | None = None
        self._view: BrainView | None = None
        self._hunter = Hunter(self._document.brain)
        self.log_warnings: Sequence[str] = ()
        # The page says why a log does not suit the unsaved work, and lets that be mended.
        with suppress(*[NpcsmithError] * self._document.is_restored):
            if logs:
                self.log_warnings = self._gameplay.whole(self._document.brain).log.warnings

    def go_live(self, command: str | None) -> None:
        """Start the game, or else wait for one."""
        self._live = Live(self._document.brain, self._document.path, command)

    def close(self) -> None:
        self.stop()
        end_all_games()
        if self._live:
            self._live.watch.close()

    def status(self) -> Json:
        document = self._document
        with document.lock:
            document.look()
            disk = document.on_disk
            if self._live:
                self._live.watch.use(document.brain)
            return {
                "revision": document.revision,
                "file": document.path.name,
                "logs": [each.name for each in self._logs.paths],
                "isLogStale": self._logs.is_stale,
                "live": self._live and self._live.status(),
                "canPlay": self._outcomes is not None,
                "isEdited": document.is_edited,
                "isTyping": document.is_typing,
                "typed": document.typed,
                "isRestored": document.is_restored and document.is_edited,
                "undo": document.past[-1].label if document.past else None,
                "redo": document.future[-1].label if document.future else None,
                "warning": document.unsaved.warning,
                "onDisk": disk
                and {
                    "mistake": disk.mistake,
                    "isGone": not exists(document.path),
                    "lines": changed_lines(brain_text(document.saved), disk.text or ""),
                    "canMerge": bool(disk.brain and document.both()),
                },
                "job": self._job and self._job.state,
            }

    def reread(self) -> Json:
        """The logs. If they cannot be read, the old rows stay."""
        fresh = Gameplay(self._logs.paths)
        fresh.whole(self._document.brain)
        return self._with_rows(fresh)

    def now(self, revision: int, bins: int) -> Json:
        """The live game's latest moments. With no `bins` there is no timeline."""
        return self._game.now(self._view_of(self._brain(revision)), bins)

    @_acting
    def watch(self, npc: int) -> None:
        self._game.watch.history.watched = npc

    @_acting
    def pause(self, is_paused: bool) -> None:
        """While it is paused, the live game's moments so far take the place of the logs."""
        self._game.pause(is_paused, self._logs.paths)
        self._with_rows(self._logs)

    def launch(self) -> Json:
        self._game.watch.launch()
        return self.status()

    def outcomes(self, revision: int, proposal: int | None = None) -> Json:
        outcomes = needed(self._outcomes, "--run or --fast-run")
        return outcomes.compared(*self._sides(revision, None, proposal))

    def brain(self) -> Json:
        with self._document.lock:
            brain, document = self._document.brain, self._document
            return {
                **self._drafts(),
                "text": document.text.replace("\r\n", "\n"),
                "lines": changed_lines(brain_text(document.saved), document.text),
                "outline": outline.outline(brain),
                "names": outline.names(brain),
                "jobs": jobs.offered(brain),
                "targets": exports.targets(brain),
                "variants": list(brain.variants),
                "canTeach": brain.kind in ("table", "network"),
            }

    def section(self, revision: int, key: Key, opened: Mapping[str, bool], page: int) -> Json:
        with self._document.lock:
            brain, drafts, ids = self._brain(revision), self._drafts(), self._document.row_ids
        return section(self._view_of(brain), tuple(key), opened, page, ids) | drafts

    def curve(self, revision: int, key: Key, place: Key, index: int, value: float) -> Json:
        term, chart = map(int, place)
        curves = self._view_of(self._brain(revision)).curves(tuple(key))
        return curves[term][chart].traced(index, value)

    def cautions(self, revision: int) -> list[Json]:
        brain = self._brain(revision)
        result = None
        with suppress(NpcsmithError):
            result = self._gameplay.played(brain).score
        return [vars(each) for each in cautions(brain, result)[:30]]

    def breaches(self, revision: int, change: Json | None = None) -> list[Json]:
        """The hunt is briefer while a change is only being tried."""
        found = self._hunter.hunt(self._brain(revision, change), QUICK if change else THOROUGH)
        return [{"message": each.problem.message, "lines": each.lines} for each in found]

    def figures(
        self, revision: int, exact: bool, change: Json | None = None, proposal: int | None = None
    ) -> Json:
        before, after = self._sides(revision, change, proposal)
        samples = [self._gameplay.whole(each) for each in (before, after)]
        total = len(samples[1].log)
        most = total if exact else self._gameplay.quick_rows(after)
        old, new = (sample.thinned(most) for sample in samples)
        return figures(old.played(before), new.played(after), total, samples[0].if_played(before))

    def attempt(self, revision: int, change: Json) -> Json:
        """Only find the mistakes."""
        self._brain(revision, change)
        return {}

    @_acting
    def change(self, revision: int, change: Json) -> None:
        self._brain(revision)
        source, is_number = self._document.source, change["edit"] == "number"
        spent = [Box("number", tuple(change["key"]), change["index"])] if is_number else []
        edited, label = applied(source, change)
        self._document.commit(edited.text, label, reordered(source, change), spent)

    @_acting
    def typing(self, box: str, draft: dict[str, str] | None) -> Path | None:
        if draft is None:
            return self._document.discard(Box.named(box))
        self._document.type(Box.named(box), TypedText(**draft))
        return None

    @_acting
    def apply(self, box: str) -> None:
        self._document.apply(Box.named(box))

    @_acting
    def insist(self, box: str) -> Path | None:
        return self._document.insist(Box.named(box))

    @_acting
    def undo(self) -> Path | None:
        return self._document.undo()

    @_acting
    def redo(self) -> None:
        self._document.redo()

    @_acting
    def save(self) -> Path | None:
        return self._document.save()

    @_acting
    def settle(self, choice: str) -> Path | None:
        document = self._document
        ways = {
            "mine": document.keep_mine,
            "theirs": document.take_theirs,
            "both": document.take_both,
        }
        return ways[choice]()

    def timeline(self, revision: int, start: int, end: int, bins: int) -> Json:
        played = self._gameplay.played(self._brain(revision))
        return timeline.lanes(played, self._saved_beside(played), start, end, bins)

    def seek(self, revision: int, at: int, way: int, what: str) -> Json:
        played = self._gameplay.played(self._brain(revision))
        marks = timeline.disagreements(played)
        if what == "change":
            if (saved := self._saved_beside(played)) is None:
                raise NpcsmithError(
                    "Your edits read the log in another way, so no moments compare."
                )
            marks = timeline.any_of(map(greatest, moved(saved, played).values()), played)
        return {"at": timeline.next_mark(marks, at, way)}

    def moment(self, revision: int, at: int, what_if: Mapping[str, str]) -> Json:
        played = self._gameplay.played(self._brain(revision))
        return moment(played, at, what_if, self._saved_beside(played))

    @_acting
    def start(self, revision: int, job: str, **details: Any) -> None:
        self.stop()
        brains = self._brain(revision), self._document.saved
        new = jobs.Job(job, *brains, self._gameplay, self._outcomes, self._live)
        new.start(details)
        self._job = new

    @_acting
    def stop(self) -> None:
        """Cancel the job, or reject what it proposed."""
        if self._job:
            self._job.is_cancelled = True
        self._job = None

    @_acting
    def accept(self, proposal: int) -> None:
        if job := self._job:
            text = merged(brain_text(job.brain), self._document.text, self._proposal(proposal).text)
            if text is None:
                raise NpcsmithError("The same lines have changed meanwhile. Run this again.")
            self._document.commit(text, job.kind.label)
            self.stop()

    def export(self, revision: int, **options: Any) -> Json:
        """With all that is typed."""
        with self._document.lock:
            self._brain(revision)
            brain = self._document.with_drafts()
        return exports.preview(brain, self._document.path, exports.Wanted(**options))

    @_acting
    def write(self, revision: int, **options: Any) -> Path | None:
        """The brain is saved too, so that no export says what the file does not."""
        (document := self._document).look(surely=True)
        self._brain(revision)
        brain, wanted = document.with_drafts(), exports.Wanted(**options)
        path, text = exports.ready(brain, document.path, self._logs.files, wanted)
        if document.is_edited or document.is_typing or document.on_disk:
            document.save()
        return replace_generated(path, text)

    @property
    def _game(self) -> Live:
        return needed(self._live, "--live or --run")

    @property
    def _gameplay(self) -> Gameplay:
        return (self._live and self._live.paused) or self._logs

    @_acting
    def _with_rows(self, logs: Gameplay) -> None:
        self._logs, self._view = logs, None
        self._document.revision += 1

    def _sides(
        self, revision: int, change: Json | None, proposal: int | None
    ) -> tuple[Brain, Brain]:
        """An edit is weighed against the saved file, and a proposal against the present text."""
        brain = self._brain(revision, change)
        if proposal is None:
            return self._document.saved, brain
        return brain, self._document.parsed(self._proposal(proposal).text)

    def _drafts(self) -> Json:
        document = self._document
        drafts = {box.name: draft._asdict() for box, draft in document.drafts.items()}
        return {"revision": document.revision, "typed": document.typed, "drafts": drafts}

    def _brain(self, revision: int, change: Json | None = None) -> Brain:
        """With a change that is only tried, which may be a draft."""
        with (document := self._document).lock:
            if revision != document.revision:
                raise StaleError("The brain changed meanwhile, so that was not done. Try again.")
            if change is None:
                return document.brain
            if change["edit"] == "draft":
                box, draft = Box.named(change["box"]), TypedText(**change["draft"])
                edited = document.with_draft(box, draft)[0]
            else:
                edited = applied(document.source, change)[0]
        return document.parsed(edited.text)

    def _proposal(self, index: int) -> Offer:
        job = self._job
        if job is None or not 0 <= index < len(job.proposals):
            raise StaleError("That proposal is gone. Run the job again.")
        return job.proposals[index]

    def _saved_beside(self, played: Playback) -> Playback | None:
        """The saved brain's play, if its moments are the same."""
        with suppress(NpcsmithError):
            saved = self._gameplay.played(self._document.saved)
            return saved if are_paired_alike(saved, played) else None
        return None

    def _view_of(self, brain: Brain) -> BrainView:
        view = self._view
        if view is None or view.brain is not brain:
            played = None
            # The figures say why a log does not suit the brain. The curves do without it.
            with suppress(NpcsmithError):
                played = self._gameplay.whole(brain).thinned(_DRAWN_ROWS).played(brain)
            self._view = view = BrainView(brain, played, view)
        return view
