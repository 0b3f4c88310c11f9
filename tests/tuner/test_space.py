"""A candidate is the template with other knobs. The file that is written must be that candidate."""

from random import Random

import numpy as np
import pytest

from npcsmith.analysis.changes import changes_in_words
from npcsmith.brain.file import parse_brain, reread
from npcsmith.formula.tree import is_call, walk
from npcsmith.tuner.space import Space, rewritten, tunable
from support.brains import KINDS
from support.controls import ticking, timed
from support.crowds import crowded_brain, crowded_state
from support.moves import SHOOTER, shooter_state
from support.runtimes import nearly
from support.samples import random_state

BRAINS = {kind: (KINDS[kind], random_state) for kind in ("scores", "amounts", "timers", "modes")}
BRAINS["picks"] = crowded_brain, crowded_state
BRAINS["moves"] = lambda seed: parse_brain(SHOOTER), shooter_state
HEAD = "format = 1\n[inputs]\nhp = { min = 0, max = 100 }\ngap = { min = -1, max = 1 }\n"


def space_of(brain, offered=("hp", "gap"), states=()):
    offered = [name for name in offered if name in brain.inputs]
    return Space(brain, brain, tunable(brain, ()), states, offered, np.random.default_rng(0))


def one_step(space, seed):
    noise = np.random.default_rng(seed).normal(size=len(space.values))
    return space.values + np.linalg.cholesky(space.spread) @ noise


def pins(brain):
    return [x for formula in brain.formulas.values() for x in walk(formula) if is_call(x, "pin")]


@pytest.mark.parametrize("kind", BRAINS)
@pytest.mark.parametrize("seed", range(5))
def test_the_written_brain_decides_as_its_candidate_did(kind, seed):
    make, new_state = BRAINS[kind]
    brain, rng, times = reread(make(seed)), Random(seed), ticking(Random(seed))
    states = [timed(brain, new_state(rng), times) for _ in range(40)]
    space = space_of(brain, states=states)
    assert not space.entries(space.values)
    numbers = space.rounded(one_step(space, seed), 1, 1, brain.size + 2)
    tuned = rewritten(brain, space.entries(numbers))
    npc, candidate = tuned.npc(), parse_brain(space.template).npc()
    for name, value in space.knobs(numbers).items():
        setattr(candidate.params, name, value)
    assert [*map(npc.decide, states)] == nearly(map(candidate.decide, states))
    assert tuned.size <= brain.size + 2
    assert (pins(tuned), tuned.params, tuned.variants) == (
        pins(brain),
        brain.params,
        brain.variants,
    )
    assert all(line.endswith(".") for line in changes_in_words(brain, tuned))


def test_a_step_is_measured_by_what_it_does():
    space = space_of(parse_brain(f'{HEAD}[amounts]\nturn = "0.01*hp + 2*gap"'))
    hp, gap, _ = np.sqrt(np.diag(space.spread))
    assert gap / hp == pytest.approx(50, rel=0.1)


def test_limits_and_what_only_a_pin_reads_stay():
    text = f'{HEAD}[features]\nlow = "hp < 30"\n[amounts]\nturn = "clamp(gap + pin(2*low), -1, 1)"'
    space = space_of(parse_brain(text), ())
    assert [*space.entries(space.values + 1).values()] == ["clamp(2*gap + pin(2*low) + 1, -1, 1)"]


def test_numbers_without_quotes_are_tuned():
    text = f'{HEAD}[features]\nlimit = 30\n[scores.action]\nrest = 1\nflee = "2*(hp < limit)"'
    space = space_of(brain := parse_brain(text), ())
    tuned = rewritten(brain, space.entries(space.values + 5))
    assert [tuned.npc().decide({"hp": hp}) for hp in (34, 36)] == ["flee", "rest"]
    assert parse_brain(space.template).npc().decide({"hp": 31}) == "rest"


def test_changes_are_put_in_words():
    old, new = (
        parse_brain(f'{HEAD}[scores.action]\nrest = "0"\nflee = "{each}"')
        for each in ("3*(hp < 30) + gap - 1", "5*(hp < 40) - 0.1*hp + 1")
    )
    assert [*changes_in_words(old, new)] == [
        "action flee leans more on hp < 40; moves hp < 30 to hp < 40; drops gap; starts higher; "
        "now falls with hp."
    ]
