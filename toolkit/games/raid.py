"""A cleric behind a party, against monsters who keep coming. It picks whom to heal and to smite."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

from .game import Choice, Player, Rules, Sprite, State

ACTIONS = ("heal", "smite", "rest")
PICKS = {"patient": "ally", "target": "enemy"}
STEPS, HEAL_COST, REACH = 120, 20, 24
# The harm that each kind does, which no column shows.
HARM = {"rat": 3, "wolf": 6, "ogre": 9, "shaman": 12}
_ROW = 24


@dataclass
class Combatant:
    """A `warded` ally cannot be healed, and a warded enemy cannot be hurt."""

    hp: int
    distance: float
    kind: str = ""
    warded: bool = False


class Raid:
    """`size` is the most allies, and the most enemies."""

    def __init__(self, seed: int, size: int = 4) -> None:
        self._rng, self._size = Random(f"raid {seed}"), size
        self._step = self._slain = self._fallen = 0
        self._mana = 60
        self._allies = [self._newcomer() for _ in range(size)]
        self._enemies: list[Combatant] = []

    @property
    def over(self) -> bool:
        return self._step >= STEPS

    def state(self) -> State:
        def seen(each: Combatant) -> dict[str, Any]:
            return {"hp": each.hp, "distance": round(each.distance, 1), "warded": each.warded}

        return {
            "mana": self._mana,
            "ally": [seen(each) for each in self._allies],
            "enemy": [{**seen(each), "kind": each.kind} for each in self._enemies],
        }

    def act(self, choice: Choice) -> None:
        rng, action = self._rng, choice["action"]
        if action == "heal" and choice["patient"] is not None and self._mana >= HEAL_COST:
            patient, self._mana = self._allies[choice["patient"]], self._mana - HEAL_COST
            patient.hp = min(100, patient.hp + 45 * (not patient.warded))
        elif action == "smite" and choice["target"] is not None:
            target = self._enemies[choice["target"]]
            target.hp -= rng.randint(15, 35) * (not target.warded and target.distance <= REACH)
        self._mana = min(100, self._mana + (9 if action == "rest" else 3))
        for enemy in self._enemies if self._allies else ():
            rng.choice(self._allies).hp -= rng.randint(0, HARM[enemy.kind])
        for each in (*self._allies, *self._enemies):
            each.distance = min(30.0, max(1.0, each.distance + rng.uniform(-4, 4)))
            each.warded = rng.random() < (0.6 if each.warded else 0.1)
        self._slain += sum(each.hp <= 0 for each in self._enemies)
        self._fallen += sum(each.hp <= 0 for each in self._allies)
        for side, kinds in ((self._allies, [""]), (self._enemies, list(HARM))):
            side[:] = [each for each in side if each.hp > 0]
            if len(side) < self._size and rng.random() < self._size / 12:
                side.insert(rng.randint(0, len(side)), self._newcomer(rng.choice(kinds)))
        self._step += 1

    def outcome(self) -> Mapping[str, float]:
        return {"monsters slain": self._slain, "allies fallen": self._fallen}

    def picture(self) -> Sequence[Sprite]:
        """A bar of health for each, allies on the left."""
        bars = [Sprite("box", "#4a78c2", 10, 6, 2.2 * self._mana, 8)]
        for side, left, colour in ((self._allies, 10, "#3f9d63"), (self._enemies, 130, "#c2554a")):
            widths = [*(each.hp for each in side), *[0] * self._size][: self._size]
            bars += [
                Sprite("box", colour, left, _ROW * (1 + at), w, 14) for at, w in enumerate(widths)
            ]
        return bars

    def _newcomer(self, kind: str = "") -> Combatant:
        return Combatant(self._rng.randint(50, 100), self._rng.uniform(1, 30), kind)


def cleric(seed: int, slips: float) -> Player:
    """Heals the weakest near ally once they are in danger, and else smites the worst threat."""
    rng = Random(f"cleric {seed}")

    def best(people: Sequence[State], score: Callable[[State], float | None]) -> int | None:
        if people and rng.random() < slips:
            return rng.randrange(len(people))
        known = {at: x for at, x in enumerate(map(score, people)) if x is not None}
        return max(known, key=known.__getitem__, default=None)

    def need(ally: State) -> float | None:
        return None if ally["warded"] else -ally["hp"] - 1.5 * ally["distance"]

    def threat(foe: State) -> float | None:
        is_safe = foe["warded"] or foe["distance"] > REACH
        return None if is_safe else 6 * HARM[foe["kind"]] - foe["hp"]

    def player(state: State) -> Choice:
        allies, can_heal = state["ally"], state["mana"] >= HEAL_COST
        patient = best(allies, lambda ally: need(ally) if can_heal else None)
        target = best(state["enemy"], threat)
        is_urgent = patient is not None and allies[patient]["hp"] < 40
        action = "heal" if is_urgent else "rest" if target is None else "smite"
        action = rng.choice(ACTIONS) if rng.random() < slips else action
        return {"patient": patient, "target": target, "action": action}

    return player


RULES = Rules(
    start=Raid,
    actions={"action": ACTIONS},
    players={"cleric": cleric},
    slips=0.03,
    picture_size=(240, 5 * _ROW),
    picks=PICKS,
)
# The same with twice as many on each side as any log of it holds.
CROWDED = replace(RULES, start=partial(Raid, size=8))
