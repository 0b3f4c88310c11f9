"""A garden on a grid that wraps round, in which the player is a rabbit or a fox."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

from .game import Choice, Sprite, State
from .garden_view import DIRECTIONS, directional_view

Square = tuple[int, int]

ACTIONS = ("eat", *DIRECTIONS)
SIDE = 12
SIGHT = 3.5
STEPS = 200
PLANTS = {"grass": 14, "mushroom": 10, "tree": 6}
PREY = 5
# The share of steps on which the other animals move, and how far a fox can smell a rabbit.
FOX_PACE, RABBIT_PACE, SCENT = 0.4, 0.3, 4
# A mushroom is the tastiest plant. The sickness comes a step later.
REWARDS = {
    **{"grass": 0.5, "mushroom": 0.6, "rabbit": 1.0},
    **{"nothing": -0.1, "sickness": -1.5, "caught": -2.0},
}

# What each animal notices on its own square, and what it sees around it.
_UNDERFOOT = {"rabbit": ("grass", "mushroom", "tree"), "fox": ("grass", "tree", "rabbit")}
_IN_VIEW = {"rabbit": ("grass", "tree", "fox"), "fox": ("grass", "rabbit")}
_COLOURS = {"grass": "#3fb950", "mushroom": "#bc8cff", "tree": "#7d5a3c"}
_COLOURS |= {"rabbit": "#4493f8", "fox": "#f0883e"}
PIXELS = 30


class Garden:
    """Whatever is eaten comes back elsewhere. A rabbit under a tree is safe."""

    def __init__(self, seed: int, animal: str = "rabbit") -> None:
        self._random = Random(f"garden {seed}").random
        self._animal = animal
        self._things: dict[str, list[Square]] = {"rabbit": [], "fox": []}
        others = {"fox": 1} if animal == "rabbit" else {"rabbit": PREY}
        for kind, count in (PLANTS | others).items():
            self._things[kind] = []
            for _ in range(count):
                self._things[kind].append(self._free_square())
        self._me = self._free_square()
        self._sick = False
        self._events: Counter[str] = Counter()
        self.rewards: list[float] = []

    @property
    def over(self) -> bool:
        return len(self.rewards) >= STEPS

    def state(self) -> State:
        state: dict[str, float] = {k: self._me in self._things[k] for k in _UNDERFOOT[self._animal]}
        for kind in _IN_VIEW[self._animal]:
            view = directional_view([_offset(self._me, at) for at in self._things[kind]], SIGHT)
            state |= {f"{kind}_{way}": round(value, 2) or 0 for way, value in view.items()}
        return state

    def act(self, choice: Choice) -> None:
        events = ["sickness"] * self._sick
        if choice["action"] == "eat":
            events.append(self._eat())
        else:
            self._me = _moved(self._me, DIRECTIONS[choice["action"]])
        self._sick = "mushroom" in events
        if self._animal == "fox":
            self._things["rabbit"] = [
                self._wander(at, RABBIT_PACE) for at in self._things["rabbit"]
            ]
        elif self._hunt():
            events.append("caught")
            self._me = self._free_square()
        self._events.update(events)
        self.rewards.append(round(sum(REWARDS[event] for event in events), 2))

    def outcome(self) -> Mapping[str, float]:
        counted = {"grass eaten": "grass", "mushrooms eaten": "mushroom", "times caught": "caught"}
        if self._animal == "fox":
            counted = {"rabbits eaten": "rabbit"}
        return {"reward": sum(self.rewards), **{k: self._events[e] for k, e in counted.items()}}

    def picture(self) -> Sequence[Sprite]:
        placed = [(kind, at) for kind in _COLOURS for at in self._things[kind]]
        size, sprites = PIXELS - 6, []
        for kind, (x, y) in [*placed, (self._animal, self._me)]:
            place = x * PIXELS + 3, y * PIXELS + 3, size, size
            sprites.append(Sprite("box" if kind in PLANTS else "disc", _COLOURS[kind], *place))
        return sprites

    def _eat(self) -> str:
        for food in ("grass", "mushroom") if self._animal == "rabbit" else ("rabbit",):
            places = self._things[food]
            if self._me in places and self._me not in self._things["tree"]:
                places[places.index(self._me)] = self._free_square()
                return food
        return "nothing"

    def _hunt(self) -> bool:
        """Move the fox, and say whether it has the rabbit."""
        fox = self._things["fox"][0]
        x, y = _offset(fox, self._me)
        exposed = self._me not in self._things["tree"]
        if not exposed or abs(x) + abs(y) > SCENT:
            fox = self._wander(fox, FOX_PACE)
        elif fox != self._me and self._random() < FOX_PACE:
            fox = _moved(fox, (x // abs(x), 0) if abs(x) > abs(y) else (0, y // abs(y)))
        self._things["fox"][0] = fox
        return exposed and fox == self._me

    def _wander(self, at: Square, pace: float) -> Square:
        dice = self._random() / pace
        return _moved(at, DIRECTIONS[ACTIONS[1 + int(dice * 4)]]) if dice < 1 else at

    def _free_square(self) -> Square:
        while True:
            square = divmod(int(self._random() * SIDE * SIDE), SIDE)
            if not any(square in places for places in self._things.values()):
                return square


def _offset(start: Square, end: Square) -> Square:
    half = SIDE // 2
    return (end[0] - start[0] + half) % SIDE - half, (end[1] - start[1] + half) % SIDE - half


def _moved(at: Square, step: Square) -> Square:
    return (at[0] + step[0]) % SIDE, (at[1] + step[1]) % SIDE
