"""The one loop that lets brains play: in this process, on every core, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, Protocol, Self, TypeVar
from uuid import uuid4

from ..brain.model import Brain
from ..errors import NpcsmithError
from .cast import Cast, Keep, Played

Item = TypeVar("Item")
Result = TypeVar("Result")

# The signals by which a program is told to end, other than Ctrl+C.
ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
# Without `jobs`, play this long alone first: a short run is over before workers could start.
_SECONDS_ALONE = 1.5
# More batches even out games of unequal length. Fewer send and lower each brain less often.
_BATCHES_A_JOB = 8


class Session(Protocol):
    """A running copy of a game, which plays one game at a time."""

    def play(self, seed: int, cast: Cast) -> Played: ...

    def close(self) -> None: ...


class Place(Protocol):
    """Where to play. It is plain data, so that it can be sent to a worker."""

    @property
    def title(self) -> str:
        """What follows "20 new games"."""

    def open(self, brain: Brain) -> Session:
        """A session for this brain, and for any other with the same outputs."""


class _Booking(NamedTuple):
    """All that a worker needs to open a session, and to find it again."""

    key: str
    place: Place
    brain: Brain


# This process's open sessions, by booking and thread. Dask runs tasks in several threads.
_sessions: dict[tuple[str, int], Session] = {}
# Held while one opens or closes, so that a worker that is leaving misses none.
_changing = threading.RLock()


class Playground:
    """Plays games in a place, and keeps its sessions open until the `with` block ends.

    Results depend on the brains and seeds alone, never on `jobs` or `cluster`.
    """

    def __init__(
        self, place: Place, brain: Brain, jobs: int | None = None, cluster: str | None = None
    ) -> None:
        self.place, self._booking = place, _Booking(uuid4().hex, place, brain)
        self._jobs, self._cluster = jobs or _cores(), cluster
        self._time_alone = 0.0 if jobs or cluster else _SECONDS_ALONE
        self._executor: Executor | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._stack.callback(_close, self._booking.key)
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def play(
        self,
        games: Sequence[tuple[Brain, int]],
        keep: Keep = Keep.OUTCOME,
        knobs: Mapping[str, float] = {},
    ) -> Iterator[Played]:
        """Each (brain, seed) game, in order. It is quickest with a brain's games side by side."""
        return self.each(partial(_play, keep, knobs), games)

    def each(self, task: Callable[[Any, Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """`task(session, item)` for each item, in order. All three must pickle."""
        done = 0
        while done < len(items) and self._plays_alone(len(items) - done):
            started = time.monotonic()
            results = _run(self._booking, task, [items[done]])
            self._time_alone -= time.monotonic() - started
            done += 1
            yield from results
        if rest := items[done:]:
            executor = self._executor or self._start_workers()
            size = -(-len(rest) // (self._jobs * _BATCHES_A_JOB))
            batches = [rest[at : at + size] for at in range(0, len(rest), size)]
            for results in executor.map(partial(_run, self._booking, task), batches):
                yield from results

    def _plays_alone(self, games: int) -> bool:
        if self._executor or self._cluster:
            return False
        return self._jobs == 1 or games == 1 or self._time_alone > 0

    def _start_workers(self) -> Executor:
        _close(self._booking.key)
        if self._cluster:
            dask = _dask(self._cluster, self._booking.key)
            self._executor, self._jobs = self._stack.enter_context(dask)
        else:
            self._executor = self._stack.enter_context(_processes(self._jobs))
        return self._executor


def _play(
    keep: Keep, knobs: Mapping[str, float], session: Session, game: tuple[Brain, int]
) -> Played:
    brain, seed = game
    return session.play(seed, Cast(brain, seed, keep, knobs))


def _run(
    booking: _Booking, task: Callable[[Any, Item], Result], items: Sequence[Item]
) -> list[Result]:
    key = booking.key, threading.get_ident()
    with _changing:
        if key not in _sessions:
            _sessions[key] = booking.place.open(booking.brain)
        session = _sessions[key]
    try:
        return [task(session, each) for each in items]
    except BaseException:
        # It stopped in the middle of a game, so the next one starts afresh.
        _close(*key)
        raise


def _close(*start: object) -> None:
    """Close the sessions whose keys start so."""
    with _changing:
        for key in [each for each in _sessions if each[: len(start)] == start]:
            _sessions.pop(key).close()


def end_all_games() -> None:
    """For a program that is leaving while another of its threads plays."""
    _close()


def _cores() -> int:
    """In a container, this process may be allowed only a few of the machine's."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    """Workers that are spawned, as Windows and macOS need, and that end with this process."""
    context = multiprocessing.get_context("spawn")
    (lifeline, held), (everyone, own) = context.Pipe(duplex=False), context.Pipe(duplex=False)
    # Windows can wait for at most 61 processes.
    jobs = min(jobs, 61) if os.name == "nt" else jobs
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (lifeline, everyone, own))
    with pool, held, own:
        try:
            yield pool
        except BrokenExecutor:
            raise NpcsmithError(
                "A process that played games has died. The game may have crashed it, or memory "
                "has run out. To find out, try `play --jobs 1`."
            ) from None


def _start_worker(lifeline: Connection, everyone: Connection, own: Connection) -> None:
    """Nothing is sent through these pipes: each only tells when all have let go of its other end.

    Once one worker exits, the pool kills the rest. So each first waits for all to end their games.
    """

    def until_closed(pipe: Connection) -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()

    def leave(is_orderly: bool) -> None:
        if is_orderly:
            until_closed(lifeline)
        with _changing:
            try:
                _close()
                own.close()
                if is_orderly:
                    until_closed(everyone)
            finally:
                os._exit(0)

    def on_signal(number: int, frame: object) -> None:
        """The others reach npcsmith too, which decides. A game would inherit a SIG_IGN."""
        if number == signal.SIGTERM:
            threading.Thread(target=leave, args=(False,)).start()

    for each in (signal.SIGINT, *ENDINGS):
        signal.signal(each, on_signal)
    # It is no daemon, which the worker's exit would cut off.
    threading.Thread(target=leave, args=(True,)).start()


@contextmanager
def _dask(address: str, booking: str) -> Iterator[tuple[Executor, int]]:
    """A cluster's executor, and how many games it plays at once."""
    if find_spec("distributed") is None:
        raise NpcsmithError('--cluster needs Dask. Install it: pip install "npcsmith[cluster]"')
    dask: Any = import_module("distributed")
    try:
        dask.comm.get_address_host_port(address)
        client = dask.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NpcsmithError(
            f"--cluster {address}: {error}. Give the address that `dask scheduler` prints."
        ) from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise NpcsmithError(
                f"--cluster {address} has no workers. Start one with `dask worker`."
            )
        try:
            client.run(_close, booking)
            yield client.get_executor(pure=False), threads
        except (ImportError, CancelledError, dask.KilledWorker, dask.comm.CommClosedError) as error:
            raise NpcsmithError(
                f"--cluster {address} failed: {error!r}. Its workers must stay up, and each needs "
                "this version of npcsmith."
            ) from None
        finally:
            with suppress(Exception):
                client.run(_close, booking, on_error="ignore")
