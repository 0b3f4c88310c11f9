"""What every headless game offers, and the loop that lets a player play one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from ..files import csv_text

# A number, a truth, a text, or a list with the fields of each candidate.
State = Mapping[str, Any]
# An action or a number for each action column.
Choice = Mapping[str, Any]
# Plays one game, and may remember what it has seen in it.
Player = Callable[[State], Choice]


class Sprite(NamedTuple):
    """Part of a picture, placed by its top left corner."""

    kind: Literal["box", "disc"]
    colour: str
    x: float
    y: float
    width: float
    height: float


class Game(Protocol):
    """One seeded game."""

    @property
    def over(self) -> bool: ...

    def state(self) -> State:
        """What the player sees before it acts."""

    def act(self, choice: Choice) -> None: ...

    def outcome(self) -> Mapping[str, float]:
        """Named results, which are averaged over games."""

    def picture(self) -> Sequence[Sprite]:
        """The same number and kinds of shape at every step: a hidden one has no width."""


@dataclass(frozen=True)
class Rules:
    """A kind of game and its scripted players."""

    start: Callable[[int], Game]
    actions: Mapping[str, Sequence[str]]
    # Each is called with a seed and the share of decisions that are slips.
    players: Mapping[str, Callable[[int, float], Player]]
    # The share of slips in the bundled logs.
    slips: float
    picture_size: tuple[int, int]
    # The columns that are numbers, each with its least and greatest.
    amounts: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    # The columns that are picks, each with its list.
    picks: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Episode:
    states: list[State]
    choices: list[Choice]
    outcome: Mapping[str, float]


def run(game: Game, player: Player) -> Episode:
    states, choices = [], []
    while not game.over:
        states.append(game.state())
        choices.append(player(states[-1]))
        game.act(choices[-1])
    return Episode(states, choices, game.outcome())


def log_text(episodes: Iterable[Episode]) -> str:
    """A CSV log in which each row holds an action and the state seen before it."""
    rows = [
        {"episode": number, **dict(_cells(state)), **choice}
        for number, episode in enumerate(episodes, start=1)
        for state, choice in zip(episode.states, episode.choices, strict=True)
    ]
    every = dict.fromkeys(name for row in rows for name in row)
    # Only a list that stays empty needs a column under its own name.
    lists = {name for name in every if any(each.startswith(f"{name}0_") for each in every)}
    names = [n for n in every if n not in lists or any(row.get(n) is not None for row in rows)]
    return csv_text([names, *(map(row.get, names) for row in rows)])


def _cells(state: State, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A list has a group of columns for each slot, counted from 0, and a vector one a part."""
    for name, value in state.items():
        if isinstance(value, list | dict) and not value:
            yield prefix + name, None
        elif isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}_")
        elif isinstance(value, list) and not all(isinstance(each, dict) for each in value):
            parts = "xyzw" if len(value) <= 4 else map(str, range(len(value)))
            yield from _cells(dict(zip(parts, value, strict=False)), f"{prefix}{name}_")
        elif isinstance(value, list):
            for slot, each in enumerate(value):
                yield from _cells(each, f"{prefix}{name}{slot}_")
        else:
            yield prefix + name, int(value) if isinstance(value, bool) else value
