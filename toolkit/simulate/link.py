"""npcsmith's end of the link: lines of JSON come in, and doubles go out. See docs/link.md."""

import json
import secrets
import selectors
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..errors import NpcsmithError

MAX_BYTES = 1_000_000
_MOST_STRANGERS = 32
_GLANCE = 0.2
# Godot leaves control characters in text as they are.
_parse = json.JSONDecoder(strict=False).raw_decode

# It is told how many seconds a wait has lasted, and raises to end it.
Patience = Callable[[float], None]


class LinkError(Exception):
    """What the game did wrong, as a sentence."""


class Closed(LinkError):
    def __init__(self) -> None:
        super().__init__("The game closed the link.")


# What reading a message of the wrong shape may raise.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
FAULTS = (LinkError, NpcsmithError, *_MALFORMED)


def fault_in_words(error: Exception) -> str:
    if isinstance(error, LinkError | NpcsmithError):
        return str(error)
    return f"The game sent a message that the link does not know: {error!r:.100}."


class Connection:
    """One game's connection, once it has given the key."""

    def __init__(self, peer: socket.socket) -> None:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        peer.settimeout(_GLANCE)
        self._peer, self._unread = peer, b""

    def receive(self, patience: Patience) -> dict[str, Any]:
        started = time.monotonic()
        while b"\n" not in self._unread and len(self._unread) <= MAX_BYTES:
            try:
                more = self._peer.recv(65536)
            except TimeoutError:
                patience(time.monotonic() - started)
                continue
            except OSError:
                more = b""
            if not more:
                raise Closed
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        if len(line) > MAX_BYTES:
            raise LinkError(
                f"The game sent a message of over {MAX_BYTES:,} bytes. Pass less in the state."
            )
        try:
            message = _parse(line.decode(errors="replace"))[0]
        except (ValueError, RecursionError):
            message = None
        if not isinstance(message, dict):
            raise LinkError(f"The game sent a line that is no JSON object: {line[:60]!r}.")
        return message

    def send(self, answer: bytes) -> None:
        try:
            self._peer.sendall(answer)
        except OSError:
            raise Closed from None

    def wait_without_limit(self) -> None:
        """From now on `receive` asks no `patience`, and only `hang_up` ends its wait.

        A socket with a time limit polls before each read and write. Each poll gives Python's lock
        to any busy thread, and the game waits until it is given back.
        """
        self._peer.settimeout(None)

    def hang_up(self) -> None:
        """For another thread to call."""
        with suppress(OSError):
            self._peer.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._peer.close()


class Listener:
    """A port on this machine alone. Only a program that was given `address` can connect."""

    def __init__(self) -> None:
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setblocking(False)
        key = secrets.token_hex(16)
        self._first_line = f"{key}\n".encode()
        self.address = f"{self._socket.getsockname()[1]}:{key}"

    def accept(self, patience: Patience) -> Connection:
        """The first to give the key. Any other is dropped without an answer."""
        started = time.monotonic()
        heard: dict[socket.socket, bytes] = {}
        with selectors.DefaultSelector() as selector:

            def drop(peer: socket.socket) -> None:
                selector.unregister(peer)
                del heard[peer]
                peer.close()

            selector.register(self._socket, selectors.EVENT_READ)
            try:
                while True:
                    ready = {key.fileobj for key, _ in selector.select(_GLANCE)}
                    for peer in [each for each in heard if each in ready]:
                        heard[peer] += (more := self._more(peer, len(heard[peer])))
                        if secrets.compare_digest(heard[peer], self._first_line):
                            del heard[peer]
                            return Connection(peer)
                        if not more or b"\n" in more or len(heard[peer]) == len(self._first_line):
                            drop(peer)
                    with suppress(OSError):
                        peer = self._socket.accept()[0]
                        selector.register(peer, selectors.EVENT_READ)
                        heard[peer] = b""
                    if len(heard) > _MOST_STRANGERS:
                        drop(next(iter(heard)))
                    patience(time.monotonic() - started)
            finally:
                for peer in heard:
                    peer.close()

    def _more(self, peer: socket.socket, so_far: int) -> bytes:
        try:
            return peer.recv(len(self._first_line) - so_far)
        except OSError:
            return b""

    def close(self) -> None:
        self._socket.close()
