"""Every name and keyword that the release's manual gives for Python."""

from pathlib import Path

import pytest

import npcsmith

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore")]

DUEL = {"distance": 100, "opp_attacking": False, "stamina": 4}
FORAGE = {"x": 3, "hunger": 0.5, "food": False, "ground": "grass"}


@pytest.mark.parametrize(
    "options",
    [
        {"max_size": 6, "time": 30, "balance": True, "features": {"hurt": "hp < 30"}},
        {"model": "icn-classic", "keep": ["frame"], "lag": 1},
        {"model": "dn", "neurons": 50, "readout": "normalised", "min_support": 1, "max_rows": 9},
        {"model": "modular", "memory": 1, "look_ahead": 0, "full_reward": 1, "distill": False},
    ],
)
def test_learn(options):
    brain = npcsmith.learn(
        logs=[Path("play.csv")],
        action="action",
        name="mine",
        ignore=["shout"],
        episode="round",
        reward="reward",
        holdout=0.25,
        seed=1,
        **options,
    )
    assert isinstance(brain, npcsmith.Brain)
    assert brain.name == "mine"
    assert isinstance(brain.size, int)
    assert sorted(brain.decisions["action"]) == ["chase", "flee", "patrol"]


def test_learn_takes_several_actions_and_a_log_without_a_header_and_warns():
    columns = ["altitude", "tilt", "move", "fire", "boost"]
    with pytest.warns(Warning):
        brain = npcsmith.learn("pilot.csv", ["move", "fire"], model="dn", columns=columns)
    assert list(brain.decisions) == ["move", "fire"]


def test_load_and_save():
    brain = npcsmith.load(path="sentry.toml")
    with pytest.raises(npcsmith.NpcsmithError):
        npcsmith.save(brain, "guard.toml")
    npcsmith.save(brain=brain, path=Path("guard.toml"), force=True)
    assert npcsmith.load("guard.toml").name == "sentry"
    with pytest.raises(npcsmith.NpcsmithError):
        npcsmith.load("play.csv")


def test_check_and_predict():
    brain = npcsmith.load("duelist.toml")
    score = npcsmith.check(brain=brain, logs="duelist.csv")
    assert isinstance(score, npcsmith.Score)
    assert (score.accuracy, score.baseline, score.rows, score.size) == (0.15, 0.25, 40, 7)
    decision = score.decisions["action"]
    assert (decision.accuracy, decision.baseline, decision.recall["block"]) == (0.15, 0.25, 0.3)
    assert list(decision.actions) == ["walk", "punch", "block", "taunt", "idle"]
    assert list(decision.confusion[0]) == [0, 4, 3, 2, 0]
    assert (decision.repeat_baseline, decision.change_accuracy) == pytest.approx((4 / 13, 1 / 9))
    assert len(npcsmith.predict(brain=brain, logs=["duelist.csv"])["action"]) == 40


def test_export_and_report():
    brain = npcsmith.load("guard.toml")
    for to in "python", "csharp", "lua", "csv", "dot":
        assert "patrol" in npcsmith.export(brain, to).lower()
    text = npcsmith.export(brain=brain, to="lua", path="guard.lua", teachable=True)
    assert Path("guard.lua").read_text("utf-8") == text
    page = npcsmith.report(brain=brain, logs="guard.csv", path="guard.html")
    assert Path("guard.html").read_text("utf-8") == page
    assert "<html" in npcsmith.report(brain, "guard.csv")


def test_explain_refit_and_simplify():
    brain = npcsmith.load("duelist.toml")
    why = npcsmith.explain(brain=brain, state=DUEL)["action"]
    assert (why.winner, why.margin, why.scores["walk"]) == ("punch", 1.5, 0.5)
    assert why.flips[0].name in DUEL and why.flips[0].action != "punch"
    assert why.flips[0].old != why.flips[0].new
    short = npcsmith.simplify(brain=brain)
    assert npcsmith.predict(short, "duelist.csv") == npcsmith.predict(brain, "duelist.csv")
    tuned = npcsmith.refit(brain=brain, logs="duelist.csv", pin=["punch"], grow=1)
    assert npcsmith.explain(tuned, DUEL)["action"].scores["punch"] == 2


def test_teach_and_import_sheet():
    brain = npcsmith.load("guard.toml")
    taught = npcsmith.teach(brain=brain, logs="play.csv")
    assert taught.npc().decide({"sees": "foe", "alarm": True, "hp": 5}) == "flee"
    sheet = Path("guard_rows.csv")
    sheet.write_text(sheet.read_text().replace("foe,any,any,flee", "foe,any,any,chase"))
    edited = npcsmith.import_sheet(brain=brain, path=sheet)
    state = {"sees": "foe", "alarm": False, "hp": 50}
    assert (brain.npc().decide(state), edited.npc().decide(state)) == ("flee", "chase")


def test_developmental_network():
    network = npcsmith.DevelopmentalNetwork(
        sensory={"command": ["sit", "come"]},
        motor={"body": ["stand", "sit", "run"]},
        start={"body": "stand"},
        neurons=5,
        readout="count",
    )
    network.teach({"command": "sit"}, {"body": "sit"})
    network.teach(senses={"command": "come"}, action={"body": "run"})
    network.reset()
    assert network.step({"command": "sit"}) == {"body": "sit"}
    network.reset(state={"body": "sit"})
    assert network.step(senses={"command": "come"}) == {"body": "run"}


def test_plan():
    brain = npcsmith.load("forager.toml")
    steps = npcsmith.plan(brain=brain, state=FORAGE, goal={"x": 5}, steps=4)
    assert [step.action for step in steps] == ["right", "right", None]
    assert [step.state["x"] for step in steps] == [3, 4, 5]
    assert isinstance(npcsmith.plan(brain, FORAGE)[0].rating, float)


def test_npc():
    npc = npcsmith.load("duelist.toml").npc()
    assert isinstance(npc, npcsmith.Npc)
    assert npc.decide(state=DUEL, random=0.5, allowed={"walk"}) == "walk"
    npc.reset()
    assert npc.decide(DUEL, 0.5) == "punch"


def test_a_tables_npc():
    npc, calm = npcsmith.load("guard.toml").npc(), {"sees": "nobody", "alarm": False, "hp": 50}
    assert isinstance(npc, npcsmith.Npc)
    for extra in {"random": 0.5}, {"allowed": {"flee"}}:
        with pytest.raises(npcsmith.NpcsmithError):
            npc.decide(calm, **extra)
    npc.teach(calm, "chase")
    with pytest.raises(npcsmith.NpcsmithError):
        npc.restore(npc.save()[:-5])
    npc.reset()
    assert npc.decide(calm) == "chase"


def test_a_networks_npc():
    brain = npcsmith.load("forager.toml")
    npc, near, first = brain.npc(), brain.npc(), brain.npc().decide(FORAGE)
    for _ in range(20):
        npc.reset()
        npc.learn(-2 if npc.decide(FORAGE) == first else 0)
        near.learn_from(npc, distance=1.0)
    with pytest.raises(npcsmith.NpcsmithError):
        near.restore(npc.save()[:-5])
    assert near.decide(FORAGE) != first
