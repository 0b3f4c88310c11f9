"""The castle's scripted sentry, and the late hands that record a script's log."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from random import Random

from .castle import ACTIONS, FULL_HP, PICTURE_SIZE, Castle
from .game import Choice, Player, Rules, State

LATE = 3
CLOSE = 5
# In steps. No column of the log holds any of them.
WIND_UP, STRIKE, SEARCH, COVER = 8, 3, 45, 25


def sentry() -> Callable[[State], str]:
    """Chases a thief in sight and searches for a lost one. A stone sends it to cover for a while,
    unless it has begun a blow."""
    mode, age, unseen, hp = "patrol", -1, inf, float(FULL_HP)

    def script(state: State) -> str:
        nonlocal mode, age, unseen, hp
        hurt, hp = float(state["hp"]) < hp, float(state["hp"])
        unseen = 0 if state["sees_thief"] else unseen + 1
        age += 1
        if mode == "wind_up":
            wanted = "strike" if age >= WIND_UP else mode
        elif (mode == "strike" and age < STRIKE) or (mode == "take_cover" and age < COVER):
            wanted = mode
        elif hurt and mode not in ("strike", "take_cover"):
            wanted = "take_cover"
        elif state["sees_thief"]:
            wanted = "wind_up" if mode == "chase" and float(state["distance"]) < CLOSE else "chase"
        else:
            wanted = "search" if unseen < SEARCH else "patrol"
        if wanted != mode:
            mode, age = wanted, 0
        return mode

    return script


def late_hands(
    new_script: Callable[[], Callable[[State], str]],
    actions: Sequence[str],
    seed: int,
    slips: float,
) -> Player:
    """A player who sees each state `LATE` steps late, and acts at random on a share `slips` of
    steps. With no slips it is the script itself, and on time."""
    script, random = new_script(), Random(f"hands {seed}").random
    seen: deque[State] = deque(maxlen=1 + LATE * (slips > 0))

    def player(state: State) -> Choice:
        seen.append(state)
        meant = script(seen[0])
        wrong = [action for action in actions if action != meant]
        return {"action": wrong[int(random() * len(wrong))] if random() < slips else meant}

    return player


RULES = Rules(
    start=Castle,
    actions={"action": ACTIONS},
    players={"sentry": partial(late_hands, sentry, ACTIONS)},
    slips=0.01,
    picture_size=PICTURE_SIZE,
)
