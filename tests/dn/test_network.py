from random import Random

import numpy as np
import pytest

from npcsmith import DevelopmentalNetwork, NpcsmithError
from support.machines import random_machine


def small(states="abc", symbols="xyz", **options):
    return DevelopmentalNetwork({"input": list(symbols)}, {"state": list(states)}, **options)


def teach(network, state, symbol, following, times=1):
    for _ in range(times):
        network.reset({"state": state})
        network.teach({"input": symbol}, {"state": following})


def step(network, state, symbol):
    network.reset({"state": state})
    return network.step({"input": symbol})["state"]


@pytest.mark.parametrize("readout", ["count", "normalised"])
@pytest.mark.parametrize("seed", range(15))
def test_one_consistent_pass_learns_any_automaton(seed, readout):
    random = Random(seed)
    machine = random_machine(random, random.randint(2, 30), random.randint(1, 8))
    network = small(*(sorted({key[at] for key in machine}) for at in (0, 1)), readout=readout)
    for (state, symbol), following in random.sample(list(machine.items()), len(machine)):
        teach(network, state, symbol, following)
    assert len(network) == len(machine)
    assert {key: step(network, *key) for key in machine} == machine


def test_lemma_1_the_higher_z_normalised_frequency_wins():
    """a -x-> b is taught more often than a -x-> c, but b is mostly reached in another way."""
    answers = {}
    for readout in ("count", "normalised"):
        network = small(readout=readout)
        teach(network, "a", "x", "b", 3)
        teach(network, "a", "x", "c", 2)
        teach(network, "c", "y", "b", 10)
        answers[readout] = step(network, "a", "x")
    assert answers == {"count": "b", "normalised": "c"}


@pytest.mark.parametrize("seed", range(5))
def test_lemma_1_holds_after_every_lesson(seed):
    """Against Z weights that are kept by the paper's own recursion, equation (3)."""
    random, network = Random(seed), small(readout="normalised")
    contexts = [(state, symbol) for state in "abc" for symbol in "xyz"]
    weights, ages = np.zeros((3, len(contexts))), [0, 0, 0]
    for _ in range(200):
        y, z = random.randrange(len(contexts)), random.choice([0, 0, 0, 1, 1, 2])
        teach(network, *contexts[y], "abc"[z])
        ages[z] += 1
        weights[z] += (np.eye(len(contexts))[y] - weights[z]) / ages[z]
        responses = weights[:, y] / np.maximum(np.linalg.norm(weights, axis=1), 1e-12)
        assert responses["abc".index(step(network, *contexts[y]))] == pytest.approx(responses.max())


def test_the_motor_state_is_fed_back_until_reset():
    network = small(start={"state": "c"})
    for following in "abc":
        network.teach({"input": "x"}, {"state": following})
    assert [network.step({"input": "x"})["state"] for _ in range(4)] == list("abca")
    network.reset()
    assert network.step({"input": "x"}) == {"state": "a"}


def test_the_state_counts_as_much_as_all_senses_together():
    network = DevelopmentalNetwork(dict.fromkeys("pqr", (0, 1)), {"state": "abc"})
    for state, senses, following in ("a", (0, 0, 0), "b"), ("b", (1, 1, 0), "c"):
        network.reset({"state": state})
        network.teach(dict(zip("pqr", senses, strict=True)), {"state": following})
    network.reset({"state": "a"})
    # Two of four zones match the first neuron and three the second, but the first has the state.
    assert network.step({"p": 1, "q": 1, "r": 0}) == {"state": "b"}


def test_when_full_the_nearest_neuron_learns_and_moves():
    network = small(neurons=2)
    teach(network, "a", "x", "b")
    teach(network, "b", "y", "a")
    teach(network, "c", "y", "c", 3)
    assert len(network) == 2
    assert [step(network, "a", "x"), step(network, "b", "y")] == ["b", "c"]
    # Nothing but the second neuron's new weights speaks for it here.
    assert step(network, "c", "z") == "c"


@pytest.mark.parametrize("neurons", [None, 1, 7, 30])
@pytest.mark.parametrize("readout", ["count", "normalised"])
def test_a_whole_log_at_once_equals_a_step_at_a_time(neurons, readout):
    random = np.random.default_rng(neurons or 0)
    zones = {"p": range(3), "q": range(4)}, {"u": range(3), "v": range(2)}
    slow, fast = (DevelopmentalNetwork(*zones, neurons=neurons, readout=readout) for _ in "12")
    senses, actions = random.integers((3, 4), size=(150, 2)), random.integers((3, 2), size=(150, 2))
    for (p, q), (u, v) in zip(senses, actions, strict=True):
        slow.teach({"p": p, "q": q}, {"u": u, "v": v})
    contexts = np.column_stack([senses, np.vstack([[0, 0], actions[:-1]])])
    fast._teach_all(contexts[:60], actions[:60])
    fast._teach_all(contexts[60:], actions[60:])
    every = np.array(list(np.ndindex(3, 4, 3, 2)))
    assert len(fast) == len(slow)
    assert np.array_equal(np.hstack(fast._responses(every)), np.hstack(slow._responses(every)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: small(readout="normalized"), "Did you mean `normalised`"),
        (lambda: small(neurons=0), "1 or more"),
        (lambda: small(states=""), "needs a concept"),
        (lambda: small().teach({"input": "w"}, {"state": "a"}), "no concept `w`"),
        (lambda: small().step({}), "`input` is missing"),
    ],
)
def test_a_wrong_call_is_explained(call, message):
    with pytest.raises(NpcsmithError, match=message):
        call()
