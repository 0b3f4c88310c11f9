"""A simulated owner who teaches a dog, and shows each part of it the wrong thing now and then."""

from random import Random
from typing import TypeVar

from .game import Choice, Episode, State, log_text

T = TypeVar("T")

ACTIONS = {
    "body": ("stand", "sit", "run", "eat", "sleep"),
    "face": ("calm", "happy", "pleading", "scared"),
    "tail": ("still", "wag", "tucked"),
}
AT_DAWN = {"body": "sleep", "face": "calm", "tail": "still"}
SLIPS = 0.08


def intended(state: State, last: Choice) -> dict[str, str]:
    """What the owner means to teach."""
    hunger, touch, command = float(state["hunger"]), state["touch"], state["command"]
    if last["body"] == "sleep" and touch == "none" and command != "come":
        body = "sleep"
    elif state["food"] and hunger >= 30:
        body = "eat"
    elif command != "none":
        body = {"come": "run", "sit": "sit", "bed": "sleep"}[str(command)]
    else:
        body = "sit" if last["body"] == "sit" else "stand"
    if touch == "none":
        face = "pleading" if hunger >= 70 else "calm"
    else:
        face = "happy" if touch == "stroke" else "scared"
    if touch == "smack" or (last["tail"] == "tucked" and touch != "stroke"):
        tail = "tucked"
    else:
        tail = "wag" if state["owner_near"] else "still"
    return {"body": body, "face": face, "tail": tail}


def _day(random: Random, steps: int) -> Episode:
    def pick(*options: T) -> T:
        return options[int(random.random() * len(options))]

    last: Choice = AT_DAWN
    hunger, near, weather = pick(10, 25, 40), True, pick("sun", "rain", "wind")
    states: list[State] = []
    choices: list[Choice] = []
    for _ in range(steps):
        near = near != (random.random() < 0.2)
        state: State = {
            "command": pick("none", "none", "none", "come", "sit", "bed"),
            "touch": pick("none", "none", "stroke", "stroke", "smack") if near else "none",
            "owner_near": near,
            "food": random.random() < 0.15,
            "hunger": hunger,
            "weather": weather,
        }
        last = {
            zone: pick(*(a for a in ACTIONS[zone] if a != meant))
            if random.random() < SLIPS
            else meant
            for zone, meant in intended(state, last).items()
        }
        hunger = (
            max(hunger - 40, 0) if last["body"] == "eat" else min(hunger + pick(2, 3, 5, 8), 100)
        )
        states.append(state)
        choices.append(last)
    return Episode(states, choices, {})


def pet_log(seed: int = 1, days: int = 60) -> str:
    random = Random(seed)
    return log_text(_day(random, 100) for _ in range(days))
