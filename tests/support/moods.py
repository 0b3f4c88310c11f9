"""Brains that keep time, and logs of their play."""

from dataclasses import replace
from random import Random

from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.inputs import Input
from npcsmith.brain.modes.model import Mode, Transition
from npcsmith.brain.scores.model import ScoreBrain
from npcsmith.formula.parser import parse
from npcsmith.formula.printing import formula_text

from .controls import ACTIONS, WORDS, random_controls
from .samples import INPUTS, write_log

OGRE = """\
format = 1
log = { episode = "episode" }

[inputs]
distance = { min = 0, max = 20 }
hurt = { type = "bool" }

[modes.roam]
scores.action = { walk = "0", growl = "9 - distance" }
go = [
  # It hates to be hit.
  { to = "wind_up", when = "since(hurt) < 3" },
  { to = "wind_up", when = "distance < 4" },  # within reach
]

[modes.wind_up]
action = "wind_up"
go = [{ to = "slam", after = 6 }]

[modes.slam]
action = "slam"
go = [{ to = "roam", after = 3 }]
"""


def ogre_log(path, brain=None, games=10, steps=150, seed=0):
    """The ogre's own play against a player who wanders about and sometimes lands a blow."""
    brain, rng, rows = brain or parse_brain(OGRE), Random(seed), []
    for game in range(games):
        npc, distance = brain.npc(), 15.0
        for _ in range(steps):
            distance = round(min(20, max(0, distance + rng.uniform(-3, 3))), 1)
            state = {"distance": distance, "hurt": rng.random() < 0.02}
            rows.append({"episode": game, **state, "action": npc.decide(state)})
    return write_log(path, rows)


def _test(rng, depth):
    if depth == 0:
        return rng.choice(["angry", "hp > 70", "gap < -5", "stance == 'air'", "close", "not angry"])
    inner, wait = _test(rng, rng.randrange(depth)), rng.choice([0.6, 1.6, 3.1])
    return rng.choice(
        [
            f"since({inner}) < {wait}",
            f"held({inner}) > {wait}",
            f"ever(({inner}) and hp < 20)",
            f"change({rng.choice(['hp', 'gap', 'hp*gap', 'lost'])}) > 1.3",
            f"last(action) {rng.choice(['==', '!='])} '{rng.choice(ACTIONS)}'",
            f"lasted(action) > {wait}",
            f"({inner}) and ({_test(rng, depth - 1)})",
        ]
    )


def timed_brain(seed, has_modes):
    """One or two decisions that read timers. Odd seeds have a clock, and most have controls."""
    rng = Random(seed)
    columns = ["action", "2nd hand"][: 1 + (seed % 3 == 2)]

    def scores(actions):
        term = ["gap/4", "hp/70", "lost/9", "count/5", "0"]
        return {a: parse(f"2*({_test(rng, 2)}) + {rng.choice(term)}") for a in actions}

    def ways(names, least):
        waits = [(0,), (0,), (1,), (2,), (3.5,), *[(0, 3), (1, 4)] * (seed % 4 > 1)]
        return tuple(
            Transition(rng.choice(names), rng.choice([None, *[parse(_test(rng, 2))] * 3]), *wait)
            for wait in rng.sample(waits, rng.randint(least, least + 2))
        )

    def mode(names):
        go = ways(names, 1)
        kinds = [scores(rng.sample(ACTIONS, 2)), {rng.choice(ACTIONS): parse("0")}]
        return Mode({c: rng.choice(kinds) for c in columns if rng.random() < 0.8}, go)

    names = ["calm", "end", "2nd wind", "Calm"] * has_modes
    brain = ScoreBrain(
        name="npc",
        inputs={**INPUTS, "time": Input("time")} if seed % 2 else INPUTS,
        features={"close": parse("abs(gap) < 2"), "lost": parse("min(since(close), 9)")},
        memory={"count": parse(f"(count + 1)*({formula_text(parse(_test(rng, 1)))})")},
        scores={name: scores(ACTIONS) for name in columns},
        controls={c: random_controls(rng, rng.sample(WORDS, rng.randrange(5))) for c in columns},
        modes={name: mode(names) for name in names},
        transitions=ways(names, 0) if has_modes else (),
    )
    clock = "time" if seed % 2 else None
    return parse_brain(brain_text(replace(brain, recording=replace(brain.recording, clock=clock))))
