"""Seeded random brains of every kind."""

from dataclasses import replace
from random import Random

from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.network.model import NetworkBrain
from npcsmith.brain.network.settings import Network
from npcsmith.brain.table.model import TableBrain
from npcsmith.brain.table.parts import Bands, Row, Table
from npcsmith.formula.parser import parse
from npcsmith.formula.tree import call

from .controls import ACTIONS, WORDS, controlled_brain, random_controls
from .moods import timed_brain
from .samples import INPUTS, random_formula


def some_controls(rng):
    return rng.sample(WORDS, rng.randint(0, len(WORDS)))


def random_scores(seed):
    rng = Random(seed)
    columns = ["action", "2nd hand", "look"][: 1 + seed % 3]
    return controlled_brain(rng, {name: some_controls(rng) for name in columns})


def random_network(seed):
    rng = Random(seed)

    def neuron():
        """Without ties, which a last digit would settle differently in each runtime."""
        slope = parse(f"{rng.uniform(-1, 1)}*tanh(gap/9) + {rng.uniform(-1, 1)}*tanh(hp/90)")
        return call("+", call("*", 0.1, call("tanh", random_formula(rng, 1))), slope, rng.random())

    def changes():
        every = {name: call("*", 9, neuron()) for name in ("hp", "gap")}
        every |= {"angry": neuron(), "stance": {v: neuron() for v in INPUTS["stance"].values}}
        return {name: every[name] for name in rng.sample(list(every), 3)}

    network = Network(
        curiosity=rng.choice([0, 0.3]),
        look_ahead=rng.randrange(3),
        whole=("hp",),
        after={action: changes() for action in ACTIONS},
    )
    brain = NetworkBrain(
        name="npc",
        inputs=INPUTS,
        scores={"action": {action: neuron() for action in ACTIONS}},
        controls={"action": random_controls(rng, some_controls(rng))},
        network=network,
    )
    return parse_brain(brain_text(brain))


def random_tables(seed, zones=("body", "face")):
    random = Random(seed)
    empty = {
        zone: Table(("a", "b", "c"), random.choice(["b", "(start)"]), "a", ()) for zone in zones
    }
    brain = TableBrain(
        name="npc",
        inputs=INPUTS,
        features={"close": parse("abs(gap) < 2"), "value": parse("hp/gap")},
        bands={
            "hp": Bands(("low", "mid", "high"), (0, 50)),
            "value": Bands(("no", "yes"), (1.5,)),
        },
        tables=empty,
    )

    def row():
        columns = random.sample(list(brain.vocabulary), random.randint(2, 3))
        when = {column: random.choice(brain.vocabulary[column]) for column in columns}
        return Row(when, random.choice("abc"), pinned=random.random() < 0.3)

    tables = {
        zone: replace(table, fallback=["(stay)", "c"][at % 2], rows=tuple(row() for _ in range(12)))
        for at, (zone, table) in enumerate(empty.items())
    }
    return parse_brain(brain_text(replace(brain, tables=tables)))


KINDS = {
    "scores": random_scores,
    "timers": lambda seed: timed_brain(seed, has_modes=False),
    "modes": lambda seed: timed_brain(seed, has_modes=True),
    "network": random_network,
    "table": lambda seed: random_tables(seed, ("body", "face")[: 1 + seed % 2]),
}
