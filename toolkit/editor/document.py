"""The brain that is being edited: its history, its file, and the work that is not saved yet."""

import threading
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..brain.file import brain_text, load, parse_brain
from ..brain.model import Brain
from ..brain.text.source import BrainError, Key, Source, TomlError
from ..errors import NpcsmithError
from ..files import exists, keep_backup, read_bytes, stamp, write_bytes
from ..logs.decoding import decode
from ..rewrite.merge import merged
from ..rewrite.rows import old_places, row_lists
from .drafts import Box, Orders, TypedText, followed
from .unsaved import UnsavedFile, Work


class Version(NamedTuple):
    """`label` names the edit that led away from this text.

    If that edit took in another program's save, `theirs` is what the program wrote.
    """

    text: str
    label: str
    theirs: str | None = None


class OnDisk(NamedTuple):
    """A file that is not the one that was saved. It has a `brain`, or else a `mistake`."""

    text: str | None
    brain: Brain | None = None
    mistake: str = ""


class Document:
    """`brain` always comes from text that loads, and `saved` is what the file last held.

    Hold `lock` for every call. `revision` grows whenever either of the two changes, and `typed`
    whenever the `drafts` do. A method that returns a path has kept a backup there.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.lock, self.revision, self.typed = path, threading.RLock(), 0, 0
        self.unsaved = UnsavedFile(path)
        work = self.unsaved.read()
        self.is_restored = work is not None
        self.saved, self.brain, self.drafts = work or Work(brain := load(path), brain, {})
        self.past = [Version(brain_text(self.saved), "the edits from last time")] * self.is_edited
        self.future: list[Version] = []
        self.on_disk: OnDisk | None = None
        # A row keeps its number wherever it moves.
        self._numbers = count()
        self.row_ids: dict[Key, list[int]] = {
            key: [next(self._numbers) for _ in rows] for key, rows in row_lists(self.source)
        }
        self._stamp: object = None
        # Text that is saved again goes back in the very bytes that it came in.
        self._bytes: dict[str, bytes] = {}
        self._backups: dict[str, Path] = {}
        self._just_applied: dict[Box, TypedText] = {}
        self.look(surely=True)

    @property
    def source(self) -> Source:
        assert self.brain.source is not None
        return self.brain.source

    @property
    def text(self) -> str:
        return brain_text(self.brain)

    @property
    def is_edited(self) -> bool:
        return self.text != brain_text(self.saved)

    @property
    def is_typing(self) -> bool:
        return any(each.is_typed for each in self.drafts.values())

    def parsed(self, text: str) -> Brain:
        return self.brain if text == self.text else parse_brain(text, str(self.path))

    def commit(
        self, text: str, label: str, orders: Orders | None = None, spent: Iterable[Box] = ()
    ) -> None:
        """Raises NpcsmithError, and changes nothing, if the text holds a mistake.

        `orders` tell rows apart that read alike. The drafts in the `spent` boxes are dropped.
        """
        brain = self.parsed(text)
        done = {box: self.drafts.pop(box) for box in spent if box in self.drafts}
        if brain is not self.brain:
            self.past.append(Version(self.text, label))
            self.future.clear()
        if brain is not self.brain or done or orders:
            self._become(brain, orders)
            self._just_applied = done

    def undo(self) -> Path | None:
        theirs = self.past[-1].theirs if self.past else None
        backup = None if theirs is None else self._keep(theirs)
        self._step(self.past, self.future)
        return backup

    def redo(self) -> None:
        self._step(self.future, self.past)

    def type(self, box: Box, draft: TypedText) -> None:
        self.drafts[box] = self._continued(box, draft)
        self._keep_unsaved()

    def discard(self, box: Box) -> Path | None:
        """A text that gives way to a newer change is kept."""
        draft, backup = self.drafts.get(box), None
        is_text = box.kind in ("file", "formula", "field")
        if draft and draft.is_typed and is_text and box.is_overtaken(self.source, draft):
            text = draft.text
            with suppress(NpcsmithError):
                text = box.filled(self.source, text)[0].text
            backup = self._keep(text)
        self.drafts.pop(box, None)
        self._keep_unsaved()
        return backup

    def insist(self, box: Box) -> Path | None:
        """Let a draft win the lines that have changed under it. The other lines merge."""
        draft = self.drafts.get(box)
        if draft is None or not box.is_overtaken(self.source, draft):
            return None
        text, backup = box.caught_up(self.source, draft, insist=True), self._keep(self.text)
        self.drafts[box] = TypedText(text, box.holds(self.source), draft.label)
        self._become(self.brain)
        return backup

    def with_draft(self, box: Box, draft: TypedText) -> tuple[Source, str]:
        """The file as it would be, and what to call the edit."""
        return box.filled(self.source, box.caught_up(self.source, self._continued(box, draft)))

    def apply(self, box: Box) -> None:
        if draft := self.drafts.get(box):
            edited, label = self.with_draft(box, draft) if draft.is_typed else (self.source, "")
            self.commit(edited.text, label, spent=[box])

    def with_drafts(self) -> Brain:
        """The brain with all that is typed. One draft may need another in order to load."""
        brain, source, fault = self.brain, self.source, ""
        for box in sorted(self.drafts, key=lambda each: each.turn):
            if not (draft := self.drafts[box]).is_typed:
                continue
            try:
                source = box.filled(source, box.caught_up(source, draft))[0]
                brain, fault = self.parsed(source.text), ""
            except BrainError as error:
                fault = fault or f"{draft.label}: {error.problems[0].message}"
            except NpcsmithError as error:
                fault = f"{draft.label}: {error.cause if isinstance(error, TomlError) else error}"
                break
        if fault:
            raise NpcsmithError(f"{fault} Mend what you typed, or discard it under File.")
        return brain

    def look(self, surely: bool = False) -> None:
        """Take in a change to the file, unless there are edits here too."""
        if self.unsaved.has_vanished:
            self._keep_unsaved()
        before, self._stamp = self._stamp, stamp(self.path)
        if before == self._stamp and not surely:
            return
        text = None
        try:
            text = decode(content := read_bytes(self.path), str(self.path))
            self._bytes[text] = content
            self.on_disk = None
            if text == brain_text(self.saved):
                return
            brain = self.parsed(text)
        except NpcsmithError as error:
            self.on_disk = OnDisk(text, mistake=str(error))
            return
        if self.is_edited and text != self.text:
            self.on_disk = OnDisk(text, brain)
        else:
            self._adopt(brain, text, "the change to the file")

    def save(self) -> Path | None:
        """With all that is typed. A brain of another kind that it replaces is kept."""
        self.look(surely=True)
        if self.on_disk is not None and exists(self.path):
            raise NpcsmithError(
                f"{self.path} was changed in another program, so it is left alone. "
                "Choose what to keep."
            )
        return self._write()

    def keep_mine(self) -> Path | None:
        self.look(surely=True)
        return self._write()

    def take_theirs(self) -> Path | None:
        if (theirs := self._theirs()) is None:
            return None
        backup = self._keep(self.text)
        self._adopt(theirs, brain_text(theirs), "taking the file's version")
        return backup

    def both(self) -> str | None:
        """The changes here and those to the file, if they make a brain together."""
        with suppress(NpcsmithError):
            if theirs := self._theirs():
                text = merged(brain_text(self.saved), self.text, brain_text(theirs))
                return text and brain_text(self.parsed(text))
        return None

    def take_both(self) -> None:
        if theirs := self._theirs():
            if (text := self.both()) is None:
                raise NpcsmithError("The two versions change the same lines. Keep one of them.")
            self._adopt(theirs, text, "the merge")

    def _theirs(self) -> Brain | None:
        """None once that is settled."""
        self.look()
        if self.on_disk and self.on_disk.brain is None:
            raise NpcsmithError(f"{self.path} holds no other version that loads.")
        return self.on_disk.brain if self.on_disk else None

    def _continued(self, box: Box, draft: TypedText) -> TypedText:
        """Typing may go on before the page has heard that its text was applied."""
        done = self._just_applied.get(box)
        is_late = done and done.base == draft.base and box.is_overtaken(self.source, draft)
        return draft._replace(base=done.text) if done and is_late else draft

    def _keep(self, text: str) -> Path:
        content = self._bytes.get(text, text.encode())
        known = self._backups.get(text)
        if not (known and exists(known) and read_bytes(known) == content):
            self._backups[text] = keep_backup(self.path, content)
        return self._backups[text]

    def _adopt(self, saved: Brain, text: str, label: str) -> None:
        brain = self.parsed(text)
        if brain is not self.brain:
            self.past.append(Version(self.text, label, brain_text(saved)))
            self.future.clear()
        self.saved, self.on_disk = saved, None
        self._become(brain)

    def _write(self) -> Path | None:
        spent = [box for box, draft in self.drafts.items() if draft.is_typed]
        self.commit(brain_text(self.with_drafts()), "the typed text", spent=spent)
        is_passed_over = self.on_disk is not None or self.brain.kind != self.saved.kind
        backup = keep_backup(self.path) if is_passed_over and exists(self.path) else None
        old = self._bytes.get(brain_text(self.saved), b"")
        content = BOM_UTF8 * old.startswith(BOM_UTF8) + self.text.encode()
        write_bytes(self.path, self._bytes.setdefault(self.text, content))
        self._adopt(self.brain, self.text, "")
        return backup

    def _step(self, source: list[Version], target: list[Version]) -> None:
        if source:
            version = source.pop()
            target.append(version._replace(text=self.text))
            self._become(self.parsed(version.text))

    def _become(self, brain: Brain, orders: Orders | None = None) -> None:
        old, before = self.source, dict(row_lists(self.source))
        if brain is not self.brain:
            self.brain, self._just_applied = brain, {}
        after: dict[Key, list[object]] = {key: [] for key in before} | dict(row_lists(self.source))
        guessed = {key: old_places(before.get(key, []), rows) for key, rows in after.items()}
        orders = {**guessed, **(orders or {})}
        self.row_ids = {
            key: [next(self._numbers) if at is None else self.row_ids[key][at] for at in order]
            for key, order in orders.items()
        }
        self.drafts = followed(self.drafts, old, self.source, orders)
        self.revision += 1
        self._keep_unsaved()

    def _keep_unsaved(self) -> None:
        self.typed += 1
        self.unsaved.write(Work(self.saved, self.brain, self.drafts))
