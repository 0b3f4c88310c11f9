"""Brains with controls, and steps to run them on."""

from itertools import accumulate

from npcsmith.brain.controls.model import Controls
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.scores.model import ScoreBrain
from npcsmith.formula.parser import parse
from npcsmith.formula.tree import Name, Text, call

from .knobs import some_turns
from .runtimes import RESET, Seed, Step, takes_random_first
from .samples import INPUTS, random_formula, random_state

ACTIONS = ("punch", "end", "2nd gear", "random")
WORDS = ("when", "mask", "margin", "hold", "cooldown", "urgent", "temperature", "fallback")
WORDS += ("delay", "slips")


def random_controls(rng, words):
    def some():
        return rng.sample(ACTIONS, rng.randint(1, len(ACTIONS)))

    every = {
        "when": {action: random_formula(rng, 1) for action in some()},
        "mask": True,
        "margin": rng.choice([0.25, 1.0, 3.0]),
        "hold": {action: rng.randint(2, 4) for action in some()},
        "cooldown": {action: rng.randint(1, 5) for action in some()},
        "urgent": {action: random_formula(rng, 1) for action in some()},
        "temperature": rng.choice([0.01, 1.0, 5.0]),
        "fallback": rng.choice(ACTIONS),
        "delay": rng.randint(1, 3),
        "slips": rng.choice([0.1, 0.3, 1.0]),
    }
    return Controls(**{word: every[word] for word in words})


def random_score(rng):
    """Many of them tie, and a few would overflow."""
    plain = ["0", "1", "angry", "2*(hp > 50)", "gap/4", "-gap/4", "hp/30", "again", "huge*gap"]
    return parse(rng.choice(plain)) if rng.random() < 0.8 else random_formula(rng, 2)


def controlled_brain(rng, words_by_decision):
    """A brain, as read from its file, with these kinds of control on each decision."""
    first = next(iter(words_by_decision))
    brain = ScoreBrain(
        name="npc",
        inputs=INPUTS,
        features={"big": parse("1e30*1e30*hp"), "huge": parse("big*big*big*big*big")},
        memory={"again": call("==", Name(first), Text(ACTIONS[0]))},
        scores={name: {a: random_score(rng) for a in ACTIONS} for name in words_by_decision},
        controls={name: random_controls(rng, words) for name, words in words_by_decision.items()},
    )
    return parse_brain(brain_text(brain))


def ticking(rng):
    """Uneven times, some of them equal, which are exact in every runtime."""
    return accumulate(iter(lambda: rng.choice([0, 0.25, 0.5, 0.5, 1, 3]), None), initial=7.0)


def timed(brain, state, times):
    return {**state, brain.clock: next(times)} if brain.clock else state


def random_steps(rng, brain, count):
    masked = [name for name, controls in getattr(brain, "controls", {}).items() if controls.mask]
    steps, times = [], ticking(rng)
    for _ in range(count):
        allowed = {n: rng.sample(ACTIONS, rng.randint(0, 4)) for n in masked if rng.random() < 0.5}
        random = rng.choice([0.0, 1.0, *[rng.random(), None] * 10])
        random = random if takes_random_first(brain) else None
        steps += [Seed(rng.randrange(-(2**40), 2**40))] * (
            brain.needs_random and rng.random() < 0.02
        )
        steps += [RESET] * (rng.random() < 0.04) + some_turns(brain, rng)
        steps.append(Step(timed(brain, random_state(rng), times), random, allowed or None))
    return steps
