"""Letting a brain play in the designer's own game, which npcsmith starts and ends."""

import struct
from contextlib import suppress
from typing import NamedTuple

from ..brain.model import Brain
from ..errors import NpcsmithError
from ..logs.wording import shown
from .cast import Cast, Played
from .launching import Launched
from .link import FAULTS, Closed, Connection, LinkError, Listener, fault_in_words
from .stand_ins import Answers, outcomes_in

# How long a game that has closed the link, or ended its last game, has to finish what it does.
_LAST_WORDS = 2.0


class LinkedGame(NamedTuple):
    """A place to play. A game may be silent for `timeout` seconds, and make `most_calls` calls."""

    command: str
    timeout: float
    most_calls: int

    @property
    def title(self) -> str:
        return f"of {shown(self.command)}"

    def open(self, brain: Brain) -> "LinkedSession":
        return LinkedSession(self)


class LinkedSession:
    """One copy of the game. If it quits after a game, it is started again for the next."""

    def __init__(self, place: LinkedGame) -> None:
        self._place = place
        self._link: Connection | None = None
        self._is_between_games = False
        self._launch()

    def play(self, seed: int, cast: Cast) -> Played:
        try:
            link = self._next_game()
            answers = Answers(self._greeting, cast)
            link.send(struct.pack("<d", seed))
            return cast.played(self._answer(link, answers))
        except Closed as error:
            status = self._game.status(_LAST_WORDS)
            fault = str(error) if status is None else self._ended(status)
        except FAULTS as error:
            fault = fault_in_words(error)
        self.close()
        when = f", in the game with seed {seed}" * bool(self._link)
        command = shown(self._place.command)
        raise NpcsmithError(f"--run {command}{when}: {fault}\n{self._game.last_output()}")

    def close(self) -> None:
        """The game ends first: it would play on by itself if the link closed."""
        try:
            if self._link and self._is_between_games:
                self._is_between_games = False
                with suppress(*FAULTS):
                    self._link.receive(_briefly)
        finally:
            self._game.end()
            self._listener.close()
            if self._link:
                self._link.close()

    def _launch(self) -> None:
        self._listener, self._link = Listener(), None
        try:
            self._game = Launched(self._place.command, {"NPCSMITH_LINK": self._listener.address})
        except BaseException:
            self._listener.close()
            raise

    def _next_game(self) -> Connection:
        has_played, self._is_between_games = self._is_between_games, False
        if self._link is None:
            self._link = self._listener.accept(self._patience)
            self._listener.close()
            self._greeting = self._link.receive(self._patience)
        try:
            for _ in range(self._place.most_calls):
                if (call := self._link.receive(self._patience)["call"]) != "reset":
                    break
        except Closed:
            if not has_played or self._game.status(_LAST_WORDS) != 0:
                raise
            self.close()
            self._launch()
            return self._next_game()
        if call != "next_game":
            raise LinkError(f"The game called {shown(str(call))} before next_game.")
        return self._link

    def _answer(self, link: Connection, answers: Answers) -> dict[str, float]:
        for _ in range(self._place.most_calls + 1):
            call = link.receive(self._patience)
            if call["call"] == "decide":
                link.send(answers.decide(call))
            elif call["call"] == "end_game":
                outcomes = outcomes_in(call)
                self._is_between_games = True
                return outcomes
            else:
                answers.tell(call)
        raise LinkError(
            f"The game had not ended after {self._place.most_calls:,} calls. Call end_game at a "
            "time limit too. `play` and `tune` allow more with --max-steps."
        )

    def _patience(self, waited: float) -> None:
        if (status := self._game.status()) is not None:
            # A game that has connected may have left messages, and closes the link after them.
            raise Closed if self._link else LinkError(self._ended(status))
        if waited > self._place.timeout:
            fault = "said nothing for" if self._link else "had not connected after"
            raise LinkError(
                f"The game {fault} {self._place.timeout:g} s. {self._advice()}"
                "If it needs longer, `play` and `tune` take --timeout."
            )

    def _ended(self, status: int) -> str:
        how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        when = "too early" if self._link else "before it connected"
        return f"The game {how} {when}. {self._advice() * (status == 0)}".rstrip()

    def _advice(self) -> str:
        if self._link:
            return "It must call end_game after each game, and then next_game. "
        return "It must call next_game() on a brain that was exported with --link. "


def _briefly(waited: float) -> None:
    if waited > _LAST_WORDS:
        raise Closed
