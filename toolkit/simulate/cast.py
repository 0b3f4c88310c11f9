"""The NPCs of one game, and the record of what they did."""

from collections.abc import Hashable, Mapping
from enum import IntEnum
from itertools import count
from random import Random
from typing import Any, NamedTuple

from ..brain.inputs import Input
from ..brain.model import Brain
from ..errors import NpcsmithError
from ..games.game import Choice, Episode, State

MAX_NPCS = 10_000


class Keep(IntEnum):
    """How much of a game is kept. Each holds those before it, and CHOICES the first state too."""

    OUTCOME = 0
    CHOICES = 1
    STATES = 2


class Played(NamedTuple):
    """One game. It has an episode for each life of each NPC, unless only the outcome was kept."""

    outcome: Mapping[str, float]
    episodes: list[Episode]
    cut_short: bool = False


def simulated_clock(brain: Brain) -> Input | None:
    """The clock, if the brain says how long a step is, so that a game need not tell the time."""
    return brain.inputs[brain.clock] if brain.clock and brain.recording.step else None


def needed_inputs(brain: Brain) -> list[str]:
    return [name for name, x in brain.used_inputs.items() if x != simulated_clock(brain)]


class Cast:
    """All NPCs in one game. They share a brain, and each is made when it is first named.

    `knobs` holds values for some of its knobs, which count whatever a linked game sets.
    """

    def __init__(
        self, brain: Brain, seed: int, keep: Keep = Keep.OUTCOME, knobs: Mapping[str, float] = {}
    ) -> None:
        self.brain, self.keep, self.knobs = brain, keep, knobs
        self.seeds = Random(f"npc {seed}")
        self.actors: dict[Hashable, Actor] = {}
        self.episodes: list[Episode] = []

    def actor(self, name: Hashable = None) -> "Actor":
        if name not in self.actors:
            if len(self.actors) == MAX_NPCS:
                raise NpcsmithError(
                    f"A game may have {MAX_NPCS:,} NPCs. Reset them, and reuse them."
                )
            self.actors[name] = Actor(self)
        return self.actors[name]

    def with_brain(self, brain: Brain) -> "Cast":
        """The same NPCs with an edited brain. Each keeps its mode, timers and memory."""
        cast = Cast(brain, 0, self.keep, self.knobs)
        cast.seeds = self.seeds
        for name, old in self.actors.items():
            cast.actor(name).inherit(old)
        return cast

    def played(self, outcome: Mapping[str, float], cut_short: bool = False) -> Played:
        episodes = [Episode(each.states, each.choices, outcome) for each in self.episodes]
        return Played(outcome, episodes, cut_short)


class Actor:
    """One NPC. It has a seed of its own, and is told the time if the game has none."""

    def __init__(self, cast: Cast) -> None:
        self._cast, self.npc = cast, cast.brain.npc()
        self.npc.set_seed(cast.seeds.getrandbits(32))
        vars(self.npc.params).update(cast.knobs)
        self._clock = simulated_clock(cast.brain)
        self._first_column = next(iter(cast.brain.output_columns))
        self._steps = count()
        self._episode: Episode | None = None
        # What it last saw, the time included, and what it chose.
        self.last: tuple[State, Choice] = {}, {}

    def decide(self, state: State, random: float | None = None, allowed: Any = None) -> Choice:
        cast, seen = self._cast, state
        if self._clock and self._clock.name not in state:
            frames = 1 if self._clock.is_delta else next(self._steps)
            seen = {**state, self._clock.name: frames * (cast.brain.recording.step or 0)}
        chosen = self.npc.decide(seen, random, allowed=allowed)
        choice = chosen if isinstance(chosen, dict) else {self._first_column: chosen}
        self.last = seen, choice
        if cast.keep:
            self._record(state, choice)
        return choice

    def inherit(self, old: "Actor") -> None:
        self.npc._inherit(old.npc)
        self._steps = old._steps

    def reset(self) -> None:
        self.npc.reset()
        self._steps, self._episode = count(), None

    def _record(self, state: State, choice: Choice) -> None:
        if self._episode is None:
            self._episode = Episode([], [], {})
            self._cast.episodes.append(self._episode)
        states, choices = self._episode.states, self._episode.choices
        if self._cast.keep == Keep.STATES or not choices:
            states.append(state)
        # A long game then holds, and sends between processes, each held choice only once.
        choices.append(choices[-1] if choices and choices[-1] == choice else choice)
