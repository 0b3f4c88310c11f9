import random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.inputs import Input
from npcsmith.brain.scores.model import ScoreBrain
from npcsmith.formula.parser import parse
from npcsmith.formula.tree import Name, Text, call, total, weighted
from support.runtimes import RESET, RUNTIMES, decisions
from support.samples import INPUTS, random_formula, random_state, write_log

everywhere = pytest.mark.parametrize("runtime", RUNTIMES)

AWKWARD = [
    *("end", "class", "2nd gear", "TRACK_-45", "TRACK_45", "p1.hp", "体力", "Speed", "speed"),
    *('say "hi"', "it's", "two\nlines", "back\\slash", "tick`s", "*/ --]] '''", "a\u2028b\x00"),
    *("s", "self", "state", "min", "Math", "fall", "decide", "Reset", "memory", "ToString", "l"),
    *("None", "true", "", " ", "😀", "ｓｐｅｅｄ", "größe", "best", "scores", "{{ x }}", "new"),  # noqa: RUF001
    *("Brain", "State", "__init__", "Other", "npc_brain", "NpcAction", "<b>&", "x" * 300),
]


def reopened(**parts):
    return parse_brain(brain_text(ScoreBrain(**{"name": "npc", "inputs": INPUTS, **parts})))


def scoring(**scores):
    return {"action": {action: parse(text) for action, text in scores.items()}}


@everywhere
@pytest.mark.parametrize("seed", range(3))
def test_random_formulas(runtime, seed):
    rng = random.Random(seed)
    features = {"near": random_formula(rng, 1), "threat": random_formula(rng, 3)}
    names = ("hp", "gap", "angry", *features)
    scores = {
        f"choice{index}": {action: random_formula(rng, 3, names) for action in "abc"}
        for index in range(25)
    }
    brain = reopened(features=features, scores=scores)
    states = [random_state(rng) for _ in range(60)]
    assert decisions(brain, runtime, states) == decisions(brain, "library", states)


@pytest.mark.parametrize("runtime", ["library", *RUNTIMES])
def test_ties_gaps_and_strangers(runtime):
    brain = reopened(
        scores=scoring(
            first="0", tied="0*hp", hurt="hp < 50", high="hp > 99", air="stance == 'air'"
        )
    )
    cases = [
        ({"hp": 70, "stance": "stand"}, "first"),
        ({"hp": 10, "stance": "air"}, "hurt"),
        ({"hp": 70, "stance": "swim"}, "first"),
        ({"hp": -5000, "stance": None}, "hurt"),
        ({"hp": None, "stance": "air"}, "air"),
        ({"hp": float("nan"), "stance": "stand"}, "first"),
        ({"hp": float("inf"), "stance": "stand"}, "high"),
        ({"hp": -float("inf"), "stance": "stand"}, "hurt"),
    ]
    assert decisions(brain, runtime, [state for state, _ in cases]) == [a for _, a in cases]


@pytest.mark.parametrize("runtime", ["library", *RUNTIMES])
def test_undefined_arithmetic_has_one_meaning(runtime):
    endless = "hp" + "*1e30" * 11
    truths = [
        *("1/2 == 0.5", "hp/gap == 0", "1/0 == 0", "exp(800) == exp(60)", "sqrt(-4) == 0"),
        *("log(0) == log(-1)", "1 - -4 == 5", "-(-hp) == hp", "not gap", "angry + angry == 2"),
        *("turn_deg(350, 10) == 20", "turn_deg(730, -5) == -15", "turn_deg(0, 180) == -180"),
        *("atan2_deg(-gap, -hp) == 180", "atan2_deg(-hp, gap) == -90", "atan2(-gap, -gap) == 0"),
        *(f"sin({endless}) == sin(1e9)", f"abs(cos({endless})) < 1", f"turn_rad(0, {endless}) > 3"),
        *("1e10*1e10 == 1e20", "rise(hp, 5, 5) == 0", "logistic(-1e9, 0, 1) < 1e-20"),
    ]
    scores = {truth: {"no": parse("0.5"), "yes": parse(truth)} for truth in truths}
    [answers] = decisions(reopened(scores=scores), runtime, [{"hp": 9, "gap": 0, "angry": True}])
    assert answers == dict.fromkeys(truths, "yes")


@pytest.mark.parametrize("runtime", ["library", "whole logs", *RUNTIMES])
def test_an_overflow_has_one_meaning(tmp_path, runtime):
    endless = "*".join(["hp"] * 11)
    truths = [
        *("max(0.5, g - g) == 0.5", "min(g - g, 0.5) == 0", f"{endless}*gap == 0", "g/g == 1"),
        *("g + g == g", "-2*g == -g", "hypot(g, g) == g", "g/1e-20 == g", "rise(g, -g, g) == 1"),
        *("g > 1e30*1e30", "turn_deg(g, g) == 0", "sin(g*g - g) == 0", "grown - grown == 0"),
    ]
    brain = reopened(
        features={"g": parse(endless)},
        memory={"grown": parse("grown*hp + hp")},
        scores={truth: {"no": parse("0.5"), "yes": parse(truth)} for truth in truths},
    )
    states = [{"hp": 1e30, "gap": 0}] * 14
    if runtime == "whole logs":
        columns = npcsmith.predict(brain, write_log(tmp_path / "log.csv", states))
        assert columns == {truth: ["yes"] * len(states) for truth in truths}
    else:
        assert decisions(brain, runtime, states) == [dict.fromkeys(truths, "yes")] * len(states)


def test_only_what_can_overflow_is_guarded():
    def is_guarded(score):
        brain = reopened(memory={"sum": parse("sum + hp")}, scores=scoring(a="0", b=score))
        return "levelled" in npcsmith.export(brain, "python")

    assert not is_guarded("3*sum*hp/gap + hypot(hp, gap)*exp(hp)*change(hp)")
    assert not is_guarded("*".join(["rise(hp, 0, gap)"] * 20))
    assert is_guarded("*".join(["hp"] * 11))


@pytest.mark.parametrize("ends", ["-2, 4", "4, -2", "1, 1", "-2, hp", "0, 1e-40"])
def test_csharp_takes_its_shortcut_for_a_ramp_only_where_it_holds(ends):
    scores = {
        f"{curve} {mark}": {"no": parse(str(mark)), "yes": parse(f"{curve}(gap, {ends})")}
        for curve in ("rise", "fall", "clamp")
        for mark in (-2, -0.1, 0, 0.49, 0.5, 0.99, 1, 4)
    }
    brain = reopened(scores=scores)
    states = [{"gap": gap, "hp": hp} for gap in (-9, -2, -1.9, 1, 3.9, 4, 9) for hp in (-5, -2, 4)]
    assert decisions(brain, "csharp", states) == decisions(brain, "library", states)
    assert ("Divide" in npcsmith.export(brain, "csharp")) == (ends != "-2, 4")


@everywhere
@pytest.mark.parametrize("name", ["npc", "2nd \"boss\"\n'''", "体力"])
def test_any_name_for_an_input_a_value_or_an_action(runtime, name):
    inputs = {each: Input(each, min=0, max=1) for each in AWKWARD}
    inputs["kind"] = Input("kind", "text", values=tuple(AWKWARD))
    scores = {a: total([Name(a), call("==", Name("kind"), Text(a))]) for a in AWKWARD}
    brain = reopened(name=name, inputs=inputs, scores={"choice": scores})
    quiet = dict.fromkeys(AWKWARD, 0)
    states = [{**quiet, each: 1, "kind": "?"} for each in AWKWARD]
    states += [{**quiet, "kind": each} for each in AWKWARD]
    assert decisions(brain, runtime, states) == AWKWARD * 2


@everywhere
@pytest.mark.parametrize("role", ["features", "memory", "decisions"])
def test_any_name_for_a_feature_a_memory_or_a_decision(runtime, role):
    formulas = {each: parse(f"gap + gap - gap + gap - gap > {i}") for i, each in enumerate(AWKWARD)}
    if role == "decisions":
        brain = reopened(scores={k: {"0": parse("0.5"), "1": f} for k, f in formulas.items()})
    else:
        scores = {a: weighted(i + 1, Name(a), Name(a)) for i, a in enumerate(AWKWARD)}
        brain = reopened(scores={"choice": scores}, **{role: formulas})
    states = [{"gap": index + 0.5} for index in range(len(AWKWARD))]
    assert decisions(brain, runtime, states) == decisions(brain, "library", states)


@everywhere
def test_long_formulas_and_deep_features(runtime):
    features = {"f0": parse("gap")}
    features |= {f"f{i}": parse(f"f{i - 1} + f{i - 1} - f{i - 1}") for i in range(1, 90)}
    long = " + ".join(f"(hp > {index / 9})" for index in range(900))
    widest = f"max({', '.join(f'hp - {index}' for index in range(400))})"
    brain = reopened(features=features, scores=scoring(a=long, b=f"9*{widest} + f89"))
    states = [{"hp": 50, "gap": -5}, {"hp": 50, "gap": 5}]
    assert decisions(brain, runtime, states) == ["a", "b"]


@pytest.mark.parametrize("runtime", ["library", *RUNTIMES])
def test_memory_lasts_until_reset(runtime):
    brain = reopened(
        memory={"hurt": parse("hurt or hp < 30"), "runs": parse("runs + (action == 'flee')")},
        scores=scoring(fight="0.5", flee="hurt", hide="2*(runs >= 2)"),
    )
    states = [{"hp": 90}, {"hp": 10}, {"hp": 90}, {"hp": 90}, {"hp": 90}, RESET, {"hp": 90}]
    assert decisions(brain, runtime, states) == ["fight", "fight", "flee", "flee", "hide", "fight"]


@pytest.mark.parametrize("seed", range(6))
def test_predict_on_a_log_matches_stepping(tmp_path, seed):
    rng = random.Random(seed)
    names = ("hp", "gap", "angry", "mood", "steps")
    memory = {"mood": call("tanh", random_formula(rng, 2, names)), "steps": parse("steps + 1")}
    scores = {action: random_formula(rng, 2, names) for action in "abc"}
    brain = reopened(memory=memory, scores={"action": scores})
    episodes = [[random_state(rng) for _ in range(length)] for length in (150, 30, 90)]
    for state in (state for states in episodes for state in states):
        state["angry"] = state["angry"] in (1, True)
    logs = [write_log(tmp_path / f"{i}.csv", states) for i, states in enumerate(episodes)]
    steps = [step for states in episodes for step in (RESET, *states)]
    assert npcsmith.predict(brain, logs)["action"] == decisions(brain, "python", steps)
