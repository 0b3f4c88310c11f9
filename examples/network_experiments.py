"""One experiment for each module of a network, on simulated worlds. Each takes a seed.

Animals play through the exported Python. `benchmarks/networks.py` runs these on many seeds, and
the tests on one or two. To run one yourself: python examples/network_experiments.py shelter
"""

import argparse
import csv
import io
import sys
import tempfile
import types
import warnings
from dataclasses import replace
from functools import partial
from itertools import product
from math import dist
from pathlib import Path
from pprint import pprint
from random import Random
from statistics import fmean

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.formula.tree import Number
from npcsmith.games import garden_players
from npcsmith.games.game import run
from npcsmith.games.garden import Garden
from npcsmith.games.garden_view import DIRECTIONS
from npcsmith.learners.modular.planning import plan

LOGGED_GAMES = 45
BLIND = ["*_up", "*_down", "*_left", "*_right"]


def learn(log, seed, **options):
    """A brain from a CSV text or a list of rows."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        path = Path(folder, "log.csv")
        path.write_text(log if isinstance(log, str) else as_csv(log), encoding="utf-8")
        named = {"model": "modular", "reward": "reward", "episode": "episode", "holdout": 0}
        return npcsmith.learn(path, "action", seed=seed, **named, **options)


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def exported(brain, teachable=False, **settings):
    """The exported class, with these [network] settings."""
    brain = replace(brain, network=replace(brain.network, **settings))
    module = sys.modules["trial"] = types.ModuleType("trial")
    exec(npcsmith.export(brain, "python", teachable=teachable), module.__dict__)
    return module.Brain


def garden_log(animal, seed):
    return garden_players.garden_log(animal, range(1000 * seed, 1000 * seed + LOGGED_GAMES))


def new_gardens(animal, seed, games):
    """Gardens that no log was recorded in."""
    return {n: Garden(n, animal) for n in range(1000 * seed + 500, 1000 * seed + 500 + games)}


def averaged(outcomes):
    return {key: fmean(each[key] for each in outcomes) for key in outcomes[0]}


def scripted(animal, seed, games, slips):
    player = partial(garden_players.slipping, getattr(garden_players, animal))
    gardens = new_gardens(animal, seed, games)
    return averaged([run(garden, player(n, slips)).outcome for n, garden in gardens.items()])


def live(npc, animal, seed, games):
    """A game's mean outcome. A teachable NPC learns as it goes."""
    outcomes = []
    for garden in new_gardens(animal, seed, games).values():
        npc.reset()
        while not garden.over:
            garden.act({"action": npc.decide(garden.state())})
            if hasattr(npc, "learn"):
                npc.learn(garden.rewards[-1])
        outcomes.append(garden.outcome())
    return averaged(outcomes)


def without_prospects(brain):
    features = {n: Number(0.0) if n.endswith("_prospect") else f for n, f in brain.features.items()}
    return replace(brain, features=features)


def rabbits(seed, games=8):
    log = garden_log("rabbit", seed)
    full = learn(log, seed, memory=2)
    npcs = {
        "no view, no memory": exported(learn(log, seed, ignore=BLIND)),
        "memory only": exported(learn(log, seed, ignore=BLIND, memory=2)),
        "view only": exported(learn(log, seed)),
        "view and memory": exported(full),
        "view and memory, prospects removed": exported(without_prospects(full)),
        "view and memory, curiosity 0.5": exported(full, curiosity=0.5),
        "view and memory, learning on in the game": exported(full, teachable=True),
    }
    return {
        "random": scripted("rabbit", seed, games, slips=1),
        "scripted": scripted("rabbit", seed, games, slips=0),
        **{name: live(npc(), "rabbit", seed, games) for name, npc in npcs.items()},
    }


def foxes(seed, games=8):
    brain = learn(garden_log("fox", seed), seed, memory=2)
    return {
        "random": scripted("fox", seed, games, slips=1),
        "scripted": scripted("fox", seed, games, slips=0),
        "view and memory": live(exported(brain)(), "fox", seed, games),
    }


def garden_look_ahead(seed, games=4):
    brain = learn(garden_log("rabbit", seed), seed, look_ahead=1)
    return {
        f"view only, look-ahead {steps}": live(
            exported(brain, look_ahead=steps)(), "rabbit", seed, games
        )
        for steps in (0, 1)
    }


def rut(seed):
    """An animal knows that clover is pleasant. It has never tried berries, which are better."""
    random = Random(f"rut {seed}")
    tastes = {"clover": random.uniform(0.1, 0.4), "bark": -0.3, "berries": random.uniform(0.5, 1)}
    brain = parse_brain(
        f"format = 1\n[scores.food]\nclover = {tastes['clover']}\nbark = 0\nberries = 0\n[network]"
    )
    results = {}
    for curiosity in (0, 0.5):
        npc, meals = exported(brain, teachable=True, curiosity=curiosity)(), []
        for _ in range(100):
            meals.append(npc.decide({}))
            npc.learn(random.gauss(tastes[meals[-1]], 0.05))
        results[f"curiosity {curiosity}"] = {
            "berries in the last 50 meals": meals[50:].count("berries")
        }
    return results


NEWBORN = """
format = 1
[inputs]
grass = { type = "bool" }
mushroom = { type = "bool" }
[scores.action]
eat = "0"
pass = "0"
[network]
full_reward = 1.5
senses = ["grass", "mushroom"]
feedback.eat = ["0", "0"]
"""


def warren(seed, size=8, steps=150):
    """Newborn rabbits, scattered over a field, each find a plant at every step."""
    results = {}
    for empathy in (0, 5, 50):
        random = Random(f"warren {seed}")
        newborn = exported(parse_brain(NEWBORN), teachable=True, empathy=empathy)
        homes = {newborn(): (random.uniform(0, 8), random.uniform(0, 8)) for _ in range(size)}
        sick, meals = set(), []
        for _, (npc, home) in product(range(steps), homes.items()):
            plant = "mushroom" if random.random() < 0.1 else "grass"
            ate = npc.decide({"grass": plant == "grass", "mushroom": plant == "mushroom"}) == "eat"
            npc.learn(ate * (0.5 if plant == "grass" else 0.6) - 1.5 * (npc in sick))
            sick = sick | {npc} if ate and plant == "mushroom" else sick - {npc}
            meals += [plant] * ate
            for other, theirs in homes.items():
                other.learn_from(npc, dist(home, theirs))
        results[f"empathy {empathy}"] = {
            f"{p} meals": meals.count(p) for p in ("mushroom", "grass")
        }
    return results


def stalk(random, choose):
    """A fox closes in a square a step. The grass is three hops from the tree: rows of one hunt."""
    rows, hops = [], 0
    for fox in range(random.randint(5, 9), 0, -1):
        state = {"hops_from_tree": hops, "fox_distance": fox}
        action = choose(state)
        hops = 3 if action == "graze" else max(hops - 1, 0)
        reward = -1 if fox == 1 and hops else 0.1 * (action == "graze")
        rows.append({**state, "action": action, "reward": reward})
    return rows


def shelter(seed, hunts=50):
    random = Random(f"shelter {seed}")

    def dither(state):
        return "graze" if random.random() < 0.3 else "hide"

    log = [{"episode": n, **row} for n in range(300) for row in stalk(random, dither)]
    brain, results = learn(log, seed, look_ahead=3), {}
    for steps in (0, 3):
        npc = exported(brain, look_ahead=steps)()
        played = [stalk(random, npc.decide) for _ in range(hunts)]
        # From here, a rabbit that goes out to graze cannot get back in time.
        closing = [npc.decide({"hops_from_tree": 0, "fox_distance": fox}) for fox in (2, 3)]
        results[f"look-ahead {steps}"] = {
            "stays under the tree, %": 50 * closing.count("hide"),
            "caught, % of hunts": 100 * fmean(rows[-1]["reward"] < 0 for rows in played),
            "meals a hunt": fmean(sum(r["reward"] > 0 for r in rows) for rows in played),
        }
    return results


LAWN = frozenset(product(range(6), repeat=2))
HEDGED = LAWN - {(2, 1), (2, 2), (2, 3)}


def hop(squares, at, action):
    to = (at[0] + DIRECTIONS[action][0], at[1] + DIRECTIONS[action][1])
    return to if to in squares else at


def lawn_log(squares, random, walks=100):
    rows = []
    for episode in range(walks):
        at = random.choice(sorted(squares))
        for action in random.choices(list(DIRECTIONS), k=30):
            row = {"episode": episode, "x": at[0], "y": at[1], "action": action}
            at = hop(squares, at, action)
            rows.append({**row, "reward": int(at == (5, 5))})
    return rows


def routes(seed, goals=25):
    """Goals one to five hops away, as many of each. A plan counts if the real hops get there."""
    random, results = Random(f"routes {seed}"), {}
    for name, squares in ("6 x 6 lawn", LAWN), ("with a hedge", HEDGED):
        brain, reached = learn(lawn_log(squares, random), seed, look_ahead=0), []
        for number in range(goals):
            at = random.choice(sorted(squares))
            within = ring = {at}
            for _ in range(1 + number % 5):
                ring = {hop(squares, each, way) for each in ring for way in DIRECTIONS} - within
                within = within | ring
            goal = random.choice(sorted(ring))
            for step in plan(brain, {"x": at[0], "y": at[1]}, {"x": goal[0], "y": goal[1]})[:-1]:
                at = hop(squares, at, step.action)
            reached.append(at == goal)
        results[name] = {"goals reached, %": 100 * fmean(reached)}
    return results


if __name__ == "__main__":
    experiments = {f.__name__: f for f in (rabbits, foxes, rut, warren, shelter, routes)}
    parser = argparse.ArgumentParser(description="Run one experiment on a simulated world.")
    parser.add_argument("experiment", choices=experiments)
    pprint(experiments[parser.parse_args().experiment](0), sort_dicts=False)
