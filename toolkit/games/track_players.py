"""The track's scripted racer, and the unsteady hands that record its log."""

from collections import deque
from math import sqrt
from random import Random

from .game import Choice, Player, Rules, State
from .track import AMOUNTS, PICTURE_SIZE, Road

LATE = 2
WOBBLE = 0.05
LAPSE_STEPS = 3


def racer(state: State) -> Choice:
    """Follows the bend, heads for the middle, and slows for the sharper of the next two bends."""
    speed, offset, angle, bend, ahead = (
        float(state[name]) for name in ("speed", "offset", "angle", "bend", "bend_ahead")
    )
    safe = min(38.0, 88 / sqrt(max(abs(bend), abs(ahead), 1.0)))
    return _within_travel(
        {
            "steer": 0.044 * bend + 0.06 * angle - 0.13 * offset,
            "throttle": 0.5 + 0.25 * (safe - speed),
            "brake": 0.2 * (speed - safe - 2),
        }
    )


def _within_travel(amounts: Choice) -> Choice:
    return {n: round(min(max(amounts[n], low), high), 3) for n, (low, high) in AMOUNTS.items()}


def unsteady_hands(seed: int, slips: float) -> Player:
    """The racer, `LATE` steps late and with a wobble on each control that is in use. On a share
    `slips` of steps a lapse begins. With no slips it is the script itself."""
    rng = Random(f"hands {seed}")
    seen: deque[State] = deque(maxlen=1 + LATE)
    lapse: list[Choice] = []

    def player(state: State) -> Choice:
        seen.append(state)
        if not lapse and rng.random() < slips:
            lapse.extend([{n: rng.uniform(*ends) for n, ends in AMOUNTS.items()}] * LAPSE_STEPS)
        if lapse:
            return _within_travel(lapse.pop())
        return _within_travel({n: x and rng.gauss(x, WOBBLE) for n, x in racer(seen[0]).items()})

    return player if slips else racer


RULES = Rules(
    start=Road,
    actions={},
    amounts=AMOUNTS,
    players={"racer": unsteady_hands},
    slips=0.01,
    picture_size=PICTURE_SIZE,
)
