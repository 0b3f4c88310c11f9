"""Deciding for a game that a person watches, with a brain that may be edited at any time."""

import os
import secrets
import struct
import threading
from contextlib import closing, suppress
from pathlib import Path

from ..brain.model import Brain
from ..errors import NpcsmithError
from ..export.link import LINK_FILE
from .cast import Cast
from .corrections import Corrections
from .history import History
from .launching import Launched
from .link import FAULTS, Closed, Connection, LinkError, Listener, fault_in_words
from .stand_ins import Answers, Message, correction_in, outcomes_in

# On Windows a paused game can keep the thread waiting, although the link is hung up.
_LAST_WAIT = 5.0


class _StoppedError(Exception):
    pass


class Watch:
    """A thread that serves one game after another, with no limit on time.

    Without a `command` it waits for a game that is started in this folder. `fault` says why the
    last one ended, and `misfit` why the game is not given the latest brain.
    """

    def __init__(self, brain: Brain, command: str | None, corrections: Corrections) -> None:
        self.command, self.history, self.corrections = command, History(), corrections
        self.is_linked, self.fault, self.misfit = False, "", ""
        self.outcomes: dict[str, float] = {}
        self._latest = self._tried = brain
        self._answers: Answers
        self._game: Launched | None = None
        self._link: Connection | None = None
        self._lock, self._is_stopped = threading.RLock(), False
        self._thread: threading.Thread | None = None
        self.launch()

    @property
    def is_over(self) -> bool:
        """Whether it has stopped listening, as it does once the command's game has gone."""
        return not (self._thread and self._thread.is_alive())

    def use(self, brain: Brain) -> None:
        """From the next decision on. It is lowered here, so that the game does not wait."""
        if brain is not self._latest:
            with suppress(NpcsmithError):  # the next decision makes that the `misfit`
                brain.npc()
            self._latest = brain

    def launch(self) -> None:
        with self._lock:
            self.close()
            listener = self._listen()
            self.fault, self._is_stopped = "", False
            self._thread = threading.Thread(target=self._run, args=[listener], daemon=True)
            self._thread.start()

    def close(self) -> None:
        with self._lock:
            self._is_stopped = True
            if self._link:
                self._link.hang_up()
            if self._thread:
                self._thread.join(_LAST_WAIT)
            if self._game:
                self._game.end()
            self.corrections.close()

    def _listen(self) -> Listener:
        listener = Listener()
        try:
            if self.command is not None:
                self._game = Launched(self.command, {"NPCSMITH_LINK": listener.address})
            else:
                _announce(listener.address)
        except BaseException:
            listener.close()
            raise
        return listener

    def _run(self, listener: Listener) -> None:
        with suppress(_StoppedError):
            while True:
                try:
                    with closing(self._accept(listener)) as link, closing(self.corrections):
                        self._serve(link)
                except Closed:
                    if self._is_stopped:
                        return
                    status = self._game and self._game.status(1)
                    self.fault = self._game.last_output() if self._game and status else ""
                except FAULTS as error:
                    self.fault = fault_in_words(error)
                finally:
                    self.is_linked = False
                if self._game:
                    if self._game.status() is not None:
                        self._game.end()  # hours later, its process id may be another's
                    return
                listener = self._listen()

    def _accept(self, listener: Listener) -> Connection:
        """A second game finds nobody listening, and plays alone."""
        try:
            return listener.accept(self._patience)
        finally:
            listener.close()
            with suppress(OSError):
                if Path(LINK_FILE).read_bytes() == listener.address.encode():
                    Path(LINK_FILE).unlink()

    def _patience(self, waited: float) -> None:
        if self._is_stopped:
            raise _StoppedError
        if self._game and not self.is_linked and self._game.status() is not None:
            raise LinkError(f"The game ended before it connected. {self._game.last_output()}")

    def _serve(self, link: Connection) -> None:
        self._greeting, self._link = link.receive(self._patience), link
        link.wait_without_limit()
        self._tried, self.fault, self.misfit, self.is_linked = self._latest, "", "", True
        self._answers = Answers(self._greeting, Cast(self._tried, 0))
        while not self._is_stopped:
            call = link.receive(self._patience)
            if call["call"] == "decide":
                link.send(self._decide(call))
                actor = self._answers.cast.actor(npc := call.get("npc"))
                if (last := self.history.last(npc)) and not last.correction:
                    self.corrections.end(npc)
                self.history.add(npc, *actor.last, actor.npc.current_mode())
            elif call["call"] == "correct":
                self._correct(call)
            elif call["call"] == "next_game":
                cast = Cast(self._answers.cast.brain, seed := secrets.randbelow(2**24))
                self._answers = Answers(self._greeting, cast)
                self.history.restart()
                link.send(struct.pack("<d", seed))
            elif call["call"] == "end_game":
                self.corrections.close()
                self.outcomes = outcomes_in(call)
            else:
                self._answers.tell(call)
                if call["call"] in ("reset", "resume"):
                    self.corrections.end(call.get("npc"))
                    self.history.restart(call.get("npc"))
        raise _StoppedError

    def _decide(self, call: Message) -> bytes:
        """An edit that does not suit the game's export or state leaves the old brain playing."""
        if (latest := self._latest) is not self._tried:
            self._tried = latest
            try:
                edited = Answers(self._greeting, self._answers.cast.with_brain(latest))
                answer = edited.decide(call)
            except FAULTS as error:
                self.misfit = fault_in_words(error)
            else:
                self._answers, self.misfit = edited, ""
                return answer
        return self._answers.decide(call)

    def _correct(self, call: Message) -> None:
        """The NPC that is taken over becomes the one that is watched."""
        history, npc = self.history, call.get("npc")
        if (last := history.last(npc)) is None:
            raise LinkError("The game called correct before decide. Call it just after.")
        is_new = last.correction is None
        last.correction = {**last.done, **correction_in(call, self._answers.cast.brain)}
        if is_new:
            self.corrections.add(npc, last)
        if not self.corrections.is_held(history.watched):
            history.watched = npc


def _announce(address: str) -> None:
    """In a file that only this user can read, since it holds the key."""
    try:
        Path(LINK_FILE).unlink(missing_ok=True)
        with open(LINK_FILE, "xb", opener=lambda path, how: os.open(path, how, 0o600)) as file:
            file.write(address.encode())
    except OSError as error:
        raise NpcsmithError(
            f"--live cannot write {LINK_FILE} here ({error.strerror}). Run it in the game's folder."
        ) from None
