"""The garden's scripted animals, and its log of random play."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from random import Random

from .game import Choice, Player, Rules, State, log_text, run
from .garden import ACTIONS, PIXELS, SIDE, Garden
from .garden_view import DIRECTIONS

_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
# A fox that looks this strong in the view is within two squares.
_CLOSE = 0.6


def rabbit(state: State) -> str:
    """Eat grass unless a fox is about to pounce; else make for grass, away from the fox."""
    fox = {way: float(state[f"fox_{way}"]) for way in DIRECTIONS}
    if state["grass"] and max(fox.values()) < 0.9:
        return "eat"
    scared = sum(fox.values()) > _CLOSE

    def appeal(way: str) -> float:
        return float(state[f"grass_{way}"]) + scared * (fox[_OPPOSITE[way]] - 3 * fox[way])

    return max(DIRECTIONS, key=appeal)


def fox(state: State) -> str:
    if state["rabbit"] and not state["tree"]:
        return "eat"
    return max(DIRECTIONS, key=lambda way: float(state[f"rabbit_{way}"]))


def slipping(script: Callable[[State], str], seed: int, slips: float) -> Player:
    """The script, but for a share of steps on which it acts at random."""
    random = Random(f"animal {seed}").random

    def player(state: State) -> Choice:
        slipped = random() < slips
        return {"action": ACTIONS[int(random() * len(ACTIONS))] if slipped else script(state)}

    return player


def at_random(seed: int, slips: float = 0.0) -> Player:
    return slipping(lambda state: "eat", seed, 1.0)


def garden_log(animal: str = "rabbit", seeds: Iterable[int] = range(1, 46)) -> str:
    """Random play, a game for each seed, with the reward that followed each action."""
    episodes = []
    for seed in seeds:
        garden = Garden(seed, animal)
        played = run(garden, at_random(seed))
        pairs = zip(played.choices, garden.rewards, strict=True)
        episodes.append(replace(played, choices=[{**c, "reward": f"{r:g}"} for c, r in pairs]))
    return log_text(episodes)


RULES = Rules(
    start=Garden,
    actions={"action": ACTIONS},
    players={"rabbit": partial(slipping, rabbit), "random": at_random},
    slips=0.0,
    picture_size=(SIDE * PIXELS, SIDE * PIXELS),
)
FOX_RULES = replace(
    RULES,
    start=partial(Garden, animal="fox"),
    players={"fox": partial(slipping, fox), "random": at_random},
)
