"""Scripted players for the arena, with slips. The first three are those of Chen et al. (2021)."""

from collections.abc import Callable
from functools import partial
from random import Random

from .arena import ACTIONS, PICTURE_SIZE, REACH, Arena
from .game import Choice, Player, Rules, State

Script = Callable[[State], str]

BEHIND = 50
CAREFUL_BELOW = 300
# The chance that a lapse of attention goes on for another step.
LAPSE_GOES_ON = 0.6


def aggressive(state: State) -> str:
    in_reach = abs(float(state["my_x"]) - float(state["opp_x"])) <= REACH
    return "punch" if in_reach else "move_forward"


def defensive(state: State) -> str:
    return "block" if state["opp_attacking"] else "move_backward"


def hybrid() -> Script:
    """Aggressive until it first falls behind, then defensive for the rest of the game."""
    fell_behind = False

    def script(state: State) -> str:
        nonlocal fell_behind
        fell_behind |= float(state["opp_hp"]) - float(state["my_hp"]) >= BEHIND
        return defensive(state) if fell_behind else aggressive(state)

    return script


def veteran(state: State) -> str:
    """Needs no memory, so a learner can find all of its rule."""
    distance = abs(float(state["my_x"]) - float(state["opp_x"]))
    if state["opp_attacking"] and float(state["my_hp"]) < CAREFUL_BELOW:
        return "block"
    if state["opp_stance"] == "air":
        return "move_backward"
    return "punch" if distance <= REACH else "move_forward"


def slipping(new_script: Callable[[], Script], seed: int, slips: float) -> Player:
    """A player who departs from a script in a share `slips` of its decisions, in short lapses.

    In a lapse it reacts late, by keeping to its last action, or else presses a wrong button.
    """
    script, random = new_script(), Random(f"player {seed}").random
    lapse_starts = (1 - LAPSE_GOES_ON) * slips / (1 - slips)
    lapsing, action = False, ""

    def player(state: State) -> Choice:
        nonlocal lapsing, action
        meant = script(state)
        lapsing = random() < (LAPSE_GOES_ON if lapsing else lapse_starts)
        if not lapsing:
            action = meant
        elif action in ("", meant):
            wrong = [other for other in ACTIONS if other != meant]
            action = wrong[int(random() * len(wrong))]
        return {"action": action}

    return player


RULES = Rules(
    start=Arena,
    actions={"action": ACTIONS},
    players={
        "aggressive": partial(slipping, lambda: aggressive),
        "defensive": partial(slipping, lambda: defensive),
        "hybrid": partial(slipping, hybrid),
        "veteran": partial(slipping, lambda: veteran),
    },
    slips=0.15,
    picture_size=PICTURE_SIZE,
)
