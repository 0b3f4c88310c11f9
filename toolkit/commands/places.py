"""The options that say where a brain plays, and on how many cores."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import wraps
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ..errors import NpcsmithError, OptionError
from .options import split_names

if TYPE_CHECKING:
    from ..brain.model import Brain
    from ..simulate.playground import Place, Playground

_MOST_STEPS, _MOST_CALLS, _TIMEOUT = 10_000, 200_000, 30
_OWN_OPTIONS = {
    "run": ("timeout", "max_steps"),
    "game": ("player",),
    "env": ("observations", "actions", "action_columns", "max_steps"),
}
_OPTIONS = [
    click.option(
        "--run", metavar="COMMAND", help="Your own game, with a brain exported with --link in it."
    ),
    click.option(
        "--timeout",
        metavar="SECONDS",
        type=click.FloatRange(0, min_open=True),
        help=f"--run: how long the game may be silent.  [default: {_TIMEOUT}]",
    ),
    click.option(
        "--game",
        type=click.Choice(["arena", "castle", "garden", "raid", "track"]),
        help="A bundled game.",
    ),
    click.option(
        "--player",
        metavar="NAME",
        help="--game: the scripted player whose part it takes.  [default: the one most like it]",
    ),
    click.option("--env", metavar="ID", help="A Gymnasium environment, or your own as module:ID."),
    click.option(
        "--observations",
        metavar="A,B,C",
        callback=split_names,
        help="--env: a name for each observed value.  [default: the log's columns, in order]",
    ),
    click.option(
        "--actions",
        metavar="A,B,C",
        multiple=True,
        help="--env: the names of actions 0, 1, 2 and so on. Repeat it for several action columns.",
    ),
    click.option(
        "--action-columns",
        metavar="A,B",
        callback=split_names,
        help="--env: the brain's action columns, in the environment's order.",
    ),
    click.option(
        "--max-steps",
        metavar="N",
        type=click.IntRange(min=1),
        help=f"The longest game.  [default: {_MOST_STEPS} with --env, {_MOST_CALLS} with --run]",
    ),
    click.option(
        "--jobs",
        metavar="N",
        type=click.IntRange(1, 256),
        help="Play this many games at once.  [default: one for each core]",
    ),
    click.option("--cluster", metavar="ADDRESS", help="Play the games on this Dask cluster."),
]


class Where(NamedTuple):
    """What the options say. `option` is the one that names the place, without its dashes."""

    option: str
    place: Place
    jobs: int | None
    cluster: str | None

    @contextmanager
    def open(self, brain: Brain) -> Iterator[Playground]:
        from ..simulate.playground import Playground

        with orderly_endings(), Playground(self.place, brain, self.jobs, self.cluster) as opened:
            yield opened


@contextmanager
def orderly_endings() -> Iterator[None]:
    """A closed terminal or a kill acts as Ctrl+C does, so that it leaves no game running."""
    from ..simulate.playground import ENDINGS

    with ExitStack() as stack:
        for each in ENDINGS:
            if signal.getsignal(each) == signal.SIG_DFL:
                signal.signal(each, signal.default_int_handler)
                stack.callback(signal.signal, each, signal.SIG_DFL)
        yield


def place_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them all as `where`, a Where."""

    @wraps(command)
    def run(jobs: int | None, cluster: str | None, **options: Any) -> None:
        if jobs and cluster:
            raise OptionError("--jobs does not go with --cluster, which uses all its workers.")
        names = {name for place, own in _OWN_OPTIONS.items() for name in (place, *own)}
        given = {name: value for name in sorted(names) if (value := options.pop(name))}
        option = _chosen(given)
        command(where=Where(option, place_of(given), jobs, cluster), **options)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run


def _chosen(given: Mapping[str, Any]) -> str:
    places = [place for place in _OWN_OPTIONS if place in given]
    if len(places) != 1:
        raise OptionError(
            "Give either --run, for your own game, or --env, for Gymnasium, or --game, for a "
            "bundled game."
        )
    for name in (name for name in given if name not in (*places, *_OWN_OPTIONS[places[0]])):
        raise OptionError(f"--{name.replace('_', '-')} does not go with --{places[0]}.")
    return places[0]


def place_of(given: Mapping[str, Any]) -> Place:
    if "run" in given:
        from ..simulate.linked import LinkedGame

        limits = given.get("timeout", _TIMEOUT), given.get("max_steps", _MOST_CALLS)
        return LinkedGame(given["run"], *limits)
    if "game" in given:
        from ..simulate.playing import BundledGame

        return BundledGame(given["game"], given.get("player"))
    if find_spec("gymnasium") is None:
        raise NpcsmithError('--env needs Gymnasium. Install it: pip install "npcsmith[gym]"')
    from ..simulate.environments import Environment

    return Environment(
        given["env"],
        given.get("max_steps", _MOST_STEPS),
        given.get("observations"),
        [[name.strip() for name in each.split(",")] for each in given.get("actions", ())],
        given.get("action_columns"),
    )
