"""Starting the designer's game, keeping its last output, and ending all that it started."""

import os
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress

from ..errors import NpcsmithError, OptionError
from ..logs.wording import plain, shown

_KEPT_BYTES, _KEPT_LINES = 4000, 15
# How long a game has to end by itself, before it is killed.
_GRACE = 0.3


class Launched:
    """A running command. No shell reads it."""

    def __init__(self, command: str, variables: Mapping[str, str]) -> None:
        try:
            words = shlex.split(command, posix=sys.platform != "win32")
        except ValueError as error:
            raise OptionError(f"--run {shown(command)}: {error}.") from None
        if not words:
            raise OptionError('--run needs the command that starts your game, as in "love .".')
        try:
            self._process = subprocess.Popen(
                # Windows leaves it to each program to split its command line.
                command if sys.platform == "win32" else words,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                # Python would hold back the last output of a game that hangs.
                env={**os.environ, "PYTHONUNBUFFERED": "1", **variables},
                start_new_session=True,
            )
        except OSError as error:
            raise NpcsmithError(
                f"--run cannot start {shown(words[0])}: {error.strerror}. Give the program's path, "
                "in quotes if it has spaces. No shell reads the command, so `cd` and `&&` do not "
                "work."
            ) from None
        self._output, self._is_over = b"", False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stream:
            while more := os.read(stream.fileno(), 65536):
                self._output = (self._output + more)[-_KEPT_BYTES:]

    def status(self, wait: float = 0.0) -> int | None:
        """None while it runs. A launcher that has left the game running counts as running."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(wait)
        if self._process.returncode is not None:
            self._reader.join(wait)
        is_handed_on = self._process.returncode == 0 and self._reader.is_alive()
        return None if is_handed_on else self._process.returncode

    def last_output(self) -> str:
        lines = self._output.decode(errors="replace").expandtabs(4).rstrip().splitlines()
        said = "".join(f"\n  {plain(line)}" for line in lines[-_KEPT_LINES:])
        return f"Its last output was:{said}" if said else "It printed nothing."

    def end(self) -> None:
        if self._is_over:
            return
        self._is_over, pid = True, self._process.pid
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        else:
            try:
                with suppress(OSError):
                    os.killpg(pid, signal.SIGTERM)
                self.status(_GRACE)
            finally:
                with suppress(OSError):
                    os.killpg(pid, signal.SIGKILL)
        self._process.wait()
        self._reader.join(_GRACE)
