"""Brains with knobs and variants."""

import math
from contextlib import suppress
from dataclasses import replace
from random import Random

from npcsmith import NpcsmithError
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.params.file import param_lines
from npcsmith.brain.weakness.model import Weakness
from npcsmith.formula.parser import parse
from npcsmith.formula.tree import Number, walk
from npcsmith.rewrite.knobs import promote

from .runtimes import Turn, Variant

GUARD = """\
format = 1
name = "guard"

[inputs]
hp = { min = 0, max = 100 }
distance = { min = 0, max = 20 }

[params]
nerve = { value = 0.5, min = 0, max = 1 }  # how long it stands its ground
patience = { value = 2, min = 0, max = 6 }

[variants.easy]
nerve = 0.1
patience = 5

[variants.hard]
nerve = 1

[scores.action]
wait = "0"
strike = "3*(distance < 4) - 1"
flee = "5*(hp < 80 - 60*nerve) - 1"

[controls.action]
cooldown.strike = "patience"
"""
# Each is taken in some language, or by the code around it.
AWKWARD = ("params", "variant", "2nd wind", "within", "memory", "end", "self", "value", "Hp", "é")
_SETTINGS = ("margin", "hold", "cooldown", "temperature", "smoothing", "rate", "after", "above")
_SETTINGS += ("delay", "slips")


def _is_setting(key):
    return (key[0] == "weakness" and len(key) > 1) or not {*key[2:]}.isdisjoint(_SETTINGS)


def weakened(brain, rng):
    """With some of a person's failings."""
    failings = {"reaction": rng.choice([0, 1, 3, 3]), "slips": 0, "wobble": {}}
    if brain.outputs.keys() - brain.analog.keys():
        failings["slips"] = rng.choice([0, 0.3, 0.3])
    failings["wobble"] = {name: 0.4 for name in brain.analog if rng.random() < 0.8}
    return parse_brain(brain_text(replace(brain, weakness=Weakness(**failings))))


def written_numbers(brain):
    """The key and span of each number in a formula, and then of each in a control."""
    source, inside, plain = brain.source, [], []
    for key in source.places:
        if key in brain.formulas or ({"when", "urgent"} & {*key[2:3]} and key[3:]):
            nodes = walk(parse(source.typed(key).replace("True", "true").replace("False", "false")))
            inside += [(key, each.span) for each in nodes if isinstance(each, Number)]
        elif _is_setting(key) and source.typed(key)[0] in "-0123456789":
            plain.append((key, None))
    return inside, plain


def knobbed(brain, rng):
    """With knobs in place of some of its numbers, and two variants."""
    for at, name in enumerate(rng.sample(AWKWARD, 6)):
        inside, plain = written_numbers(brain)
        if places := plain if plain and at % 2 else inside:
            # A few places take no knob, such as the list after `in`.
            with suppress(NpcsmithError):
                brain = parse_brain(promote(brain, *rng.choice(places), name))

    def some():
        names = rng.sample(list(brain.params), rng.randint(1, len(brain.params)))
        return {name: some_value(brain.params[name], rng) for name in names}

    variants = {"easy": some(), "2nd try": some()}
    return parse_brain("\n".join([brain.source.text, *param_lines({}, variants)]))


def with_knobs(make):
    """Half of the seeds give a brain with knobs, and some give formulas a [weakness]."""

    def made(seed):
        brain = make(seed)
        if brain.kind == "scores" and seed % 5 in (1, 2, 3):
            brain = weakened(brain, Random(seed))
        return knobbed(brain, Random(seed)) if seed % 4 > 1 else brain

    return made


def some_turns(brain, rng):
    """Now and then the game switches variant or sets a knob, also to a value outside its range."""
    if not brain.params or rng.random() > 0.2:
        return []
    knob = rng.choice(list(brain.params.values()))
    wild = rng.choice([knob.minimum - 1, knob.maximum + 1, math.inf, math.nan])
    turns = [Turn(knob.name, each) for each in (some_value(knob, rng), wild)]
    return [rng.choice([*turns, Variant(rng.choice(list(brain.variants)))])]


def some_value(knob, rng):
    return rng.choice([knob.minimum, knob.maximum, *[rng.uniform(knob.minimum, knob.maximum)] * 3])
