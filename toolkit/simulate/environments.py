"""Letting a brain play in a Gymnasium environment."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium

from ..brain.inputs import Input
from ..brain.model import Brain
from ..errors import NpcsmithError
from ..games.game import State
from .cast import Cast, Played
from .wiring import action_maker, input_names, observed


class Environment(NamedTuple):
    """A place to play: `ID` or `module:ID`. The module may be in the current folder."""

    name: str
    most_steps: int
    observations: Sequence[str] | None = None
    actions: Sequence[Sequence[str]] = ()
    action_columns: Sequence[str] | None = None

    @property
    def title(self) -> str:
        return f"of {self.name}"

    def open(self, brain: Brain) -> "EnvironmentSession":
        return EnvironmentSession(self, brain)


class EnvironmentSession:
    """An environment may name its own `observation_names` and `action_names`."""

    def __init__(self, place: Environment, brain: Brain) -> None:
        self._place = place
        with ExitStack() as stack:
            sys.path.insert(0, folder := str(Path.cwd()))
            stack.callback(sys.path.remove, folder)
            with _blamed_on(place.name):
                made = stack.enter_context(gymnasium.make(place.name, disable_env_checker=True))
            self._environment, game = made, made.unwrapped
            observations = place.observations or getattr(game, "observation_names", None)
            actions = place.actions or [x for x in [getattr(game, "action_names", None)] if x]
            self._names = input_names(brain, made.observation_space, observations)
            self._action = action_maker(brain, made.action_space, actions, place.action_columns)
            self._stack = stack.pop_all()

    def play(self, seed: int, cast: Cast) -> Played:
        decide, space = cast.actor().decide, self._environment.observation_space

        def act(seen: Any) -> Any:
            return self._action(decide(dict(zip(self._names, observed(space, seen), strict=True))))

        return cast.played(*self._run(seed, act))

    def play_at_random(self, seed: int) -> float:
        space = self._environment.action_space
        space.seed(seed)
        return self._run(seed, lambda _: space.sample())[0]["return"]

    def close(self) -> None:
        self._stack.close()

    def _run(self, seed: int, act: Callable[[Any], Any]) -> tuple[dict[str, float], bool]:
        """The outcome, and whether the game was cut short."""
        with _blamed_on(self._place.name):
            (seen, _), total = self._environment.reset(seed=seed), 0.0
            for steps in count(1):
                seen, reward, terminated, truncated, _ = self._environment.step(act(seen))
                total += float(reward)
                if terminated or truncated or steps == self._place.most_steps:
                    break
        return {"return": total, "steps": steps}, not (terminated or truncated)


def misfits(brain: Brain, openings: Sequence[State]) -> list[str]:
    """Inputs that start most games far outside their logged range, as if they were swapped."""

    def is_far(each: Input, value: Any) -> bool:
        return bool(abs(float(value) - (each.min + each.max) / 2) > each.max - each.min)

    return [
        name
        for name, each in brain.used_inputs.items()
        if each.kind == "number"
        and name in openings[0]
        and 2 * sum(is_far(each, state[name]) for state in openings) > len(openings)
    ]


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    """The environment is the user's own code, and may raise anything."""
    try:
        yield
    except NpcsmithError:
        raise
    except Exception as error:
        raise NpcsmithError(f"--env {name}: {type(error).__name__}: {error}") from error
