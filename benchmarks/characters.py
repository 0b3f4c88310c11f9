"""Scripted characters that remember, each in a small game, for benchmarks/moods.py."""

from collections import deque
from dataclasses import replace
from functools import partial
from itertools import count
from math import inf
from random import Random
from typing import NamedTuple

from npcsmith.games import castle_players
from npcsmith.games.castle_players import late_hands
from npcsmith.games.game import Rules


class Character(NamedTuple):
    """`timers` are the script's own, in steps."""

    rules: Rules
    timers: tuple[int, ...]


class Small:
    """A game of 500 steps, whose state is the attributes that `shown` names."""

    shown: tuple[str, ...]

    def __init__(self, seed):
        self.random, self.steps = Random(f"{type(self).__name__} {seed}"), 0
        self.begin(self.random)

    @property
    def over(self):
        return self.steps >= 500

    def state(self):
        values = {name: getattr(self, name) for name in self.shown}
        return {n: round(v, 2) if isinstance(v, float) else v for n, v in values.items()}

    def act(self, choice):
        self.steps += 1
        self.advance(choice["action"], self.random)

    def outcome(self):
        return {}


class Outpost(Small):
    shown = ("range", "armour", "target", "wind")

    def begin(self, random):
        self.range, self.closing = random.uniform(30, 80), 0.0
        self.armour, self.target, self.wind = 200, "scout", 0.0

    def advance(self, action, random):
        if random.random() < 0.05:
            self.closing = random.uniform(-1.2, 1.2)
        self.range = min(max(self.range + self.closing + 0.3 * (action == "duck"), 5.0), 80.0)
        self.wind = 0.95 * self.wind + random.gauss(0, 1)
        if action == "fire" and random.random() < 0.12:
            self.range, self.target = random.uniform(40, 80), random.choice(["scout", "tank"])
        if self.range < 60 and random.random() < 0.007:
            self.armour -= random.randint(3, 9)


def gunner():
    """No modes, but rules in order of priority: it ducks for 30 steps after each hit, locks on
    to a target that stays in range for 12, and then fires single shots 15 steps apart."""
    unhurt, unfired, in_range, armour = inf, inf, 0, 200

    def script(state):
        nonlocal unhurt, unfired, in_range, armour
        unhurt, armour = 0 if state["armour"] < armour else unhurt + 1, state["armour"]
        in_range = in_range + 1 if state["range"] < 45 else 0
        unfired += 1
        if unhurt < 30:
            return "duck"
        if in_range > 12 and unfired >= 15:
            unfired = 0
            return "fire"
        return "aim" if in_range else "scan"

    return script


class Pasture(Small):
    shown = ("x", "wolf_distance", "whistle", "grass")

    def begin(self, random):
        self.x, self.wolf_distance, self.prowl = random.uniform(10, 30), 50.0, 0.0
        self.whistle, self.grass = False, random.uniform(0, 1)

    def advance(self, action, random):
        self.x += {"east": 1, "west": -1}.get(action, 0) * random.uniform(0.6, 1.2)
        if random.random() < 0.06:
            self.prowl = random.uniform(-1.5, 1.0)
        scared = 0.9 * (action == "bark")
        self.wolf_distance = min(max(self.wolf_distance + self.prowl + scared, 2.0), 60.0)
        self.whistle = random.random() < 0.005
        self.grass = min(max(self.grass + random.gauss(0, 0.03), 0.0), 1.0)


def sheepdog():
    """A round with hidden modes: it sits at each end, for 20 steps in the east and 35 in the west.
    It barks from when a wolf is near until it is far, and a whistle makes it lie down for 16."""
    mode, age = "east", -1

    def script(state):
        nonlocal mode, age
        age += 1
        ways = {
            "east": ("sit east", state["x"] > 40),
            "sit east": ("west", age >= 20),
            "west": ("sit west", state["x"] < 0),
            "sit west": ("east", age >= 35),
            "bark": ("west", state["wolf_distance"] > 30),
            "lie": ("east", age >= 16),
        }
        wanted, is_time = ways[mode]
        if mode not in ("bark", "lie") and state["wolf_distance"] < 12:
            wanted, is_time = "bark", True
        elif mode in ("east", "west") and state["whistle"]:
            wanted, is_time = "lie", True
        if is_time:
            mode, age = wanted, 0
        return mode.split()[0]

    return script


def uneven_hands(reactions, new_script, actions, seed, slips):
    """A player who makes each of the script's changes after a reaction time of its own, and never
    out of turn. With no slips it is the script itself, and on time."""
    script, random, due, held = new_script(), Random(f"hands {seed}"), deque(), None
    steps = count()

    def player(state):
        nonlocal held
        now, meant = next(steps), script(state)
        if meant != (due[-1][1] if due else held):
            due.append((now + random.choice(reactions) * bool(slips and held), meant))
        if due and due[0][0] <= now:
            held = due.popleft()[1]
        wrong = [action for action in actions if action != held]
        return {"action": random.choice(wrong) if random.random() < slips else held}

    return player


def reacting(character, reactions):
    """The same character, played by someone whose reaction time is any of these."""
    ((name, hands),) = character.rules.players.items()
    players = {name: partial(uneven_hands, reactions, *hands.args)}
    return character._replace(rules=replace(character.rules, players=players))


def character(game, script, actions, timers):
    players = {script.__name__: partial(late_hands, script, actions)}
    return Character(Rules(game, {"action": actions}, players, 0.01, (0, 0)), timers)


_SENTRY = (
    castle_players.WIND_UP,
    castle_players.STRIKE,
    castle_players.SEARCH,
    castle_players.COVER,
)
CHARACTERS = {
    "sentry": Character(castle_players.RULES, _SENTRY),
    "gunner": character(Outpost, gunner, ("scan", "aim", "fire", "duck"), (30, 12, 15)),
    "sheepdog": character(Pasture, sheepdog, ("east", "west", "sit", "bark", "lie"), (20, 35, 16)),
}
