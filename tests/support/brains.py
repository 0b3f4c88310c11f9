"""Seeded random brains of every kind."""

from dataclasses import replace
from functools import cache
from random import Random

from npcsmith.brain.amounts.circle import Circle
from npcsmith.brain.amounts.model import Easing
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.modes.model import Mode, Transition
from npcsmith.brain.network.model import NetworkBrain
from npcsmith.brain.network.settings import Network
from npcsmith.brain.table.model import TableBrain
from npcsmith.brain.table.parts import Bands, Row, Table
from npcsmith.formula.parser import parse
from npcsmith.formula.tree import call

from .controls import ACTIONS, WORDS, controlled_brain, random_controls
from .knobs import with_knobs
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

    def changes(column):
        every = {name: call("*", 9, neuron()) for name in ("hp", "gap")} | {"angry": neuron()}
        if column == "action":
            every["stance"] = {value: neuron() for value in INPUTS["stance"].values}
        return {name: every[name] for name in rng.sample(list(every), len(every) - 1)}

    columns = ["action", "2nd hand", "look"][: 1 + seed % 3]
    network = Network(
        curiosity=rng.choice([0, 0.3]),
        look_ahead=rng.randrange(3),
        whole=("hp",),
        after={(name, action): changes(name) for name in columns for action in ACTIONS},
    )
    brain = NetworkBrain(
        name="npc",
        inputs=INPUTS,
        scores={name: {action: neuron() for action in ACTIONS} for name in columns},
        controls={name: random_controls(rng, some_controls(rng)) for name in columns},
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


def random_amounts(seed):
    """Numbers alone or beside choices, with and without modes, a clock and controls."""
    rng, base = Random(seed), timed_brain(seed, has_modes=seed % 4 > 1)
    names = ["steer", "2nd pedal"][: 1 + (seed % 5 > 2)]

    def amount():
        terms = ["clamp(gap/4, -1, 1)", "0.5*last(steer)", "kept/3", "rise(hp, 10, 70)", "angry"]
        terms += ["min(held(last(steer) > 0.123), 3)", "tanh(gap*hp/90)", "0.25"]
        return parse(" + ".join(rng.sample(terms, rng.randint(1, 3))))

    def easing():
        when = parse("angry or gap > 0") if seed % 4 == 1 else None
        circle = Circle("radians", 0.0) if seed % 2 else None
        return Easing(rng.choice([0, 0.4, 3]), rng.choice([0, 0.3]), when, circle)

    brain = replace(
        base,
        inputs={**INPUTS, **base.inputs},
        amounts={name: amount() for name in names},
        easing={name: easing() for name in names},
        memory={**base.memory, "kept": parse("clamp(steer, -2, 2)")},
        modes={
            name: replace(mode, amounts={n: amount() for n in names if rng.random() < 0.5})
            for name, mode in base.modes.items()
        },
    )
    if seed % 3 == 0:
        turns = {"a": "b", "b": "a"} if base.modes else {}
        go = {name: (Transition(to, parse("angry"), 2),) for name, to in turns.items()}
        modes = {name: Mode({}, each, {"steer": amount()}) for name, each in go.items()}
        memory = {"kept": brain.memory["kept"]}
        brain = replace(brain, scores={}, controls={}, memory=memory, modes=modes, transitions=())
    return parse_brain(brain_text(brain))


WITHOUT_KNOBS = {
    "amounts": random_amounts,
    "scores": random_scores,
    "timers": lambda seed: timed_brain(seed, has_modes=False),
    "modes": lambda seed: timed_brain(seed, has_modes=True),
    "network": random_network,
    "table": lambda seed: random_tables(seed, ("body", "face")[: 1 + seed % 2]),
}
KINDS = {kind: cache(with_knobs(make)) for kind, make in WITHOUT_KNOBS.items()}
