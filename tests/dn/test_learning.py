import json
from itertools import product
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text
from npcsmith.games import pet
from support.machines import answer, learned, random_machine, walks, wrong_transitions
from support.places import DATASETS
from support.samples import run, write_log


def rows_of(brain):
    return [row for table in brain.tables.values() for row in table.rows]


@pytest.mark.parametrize("seed", range(25))
def test_a_consistent_log_is_reproduced_however_short(tmp_path, seed):
    random = Random(seed)
    machine = random_machine(random, random.randint(2, 25), random.randint(2, 6))
    rows = walks(machine, random, random.randint(1, 4), len(machine))
    for row in rows:
        row["input"] = row["input"].removeprefix("in" * (seed % 2))
    brain = learned(tmp_path, rows)
    assert npcsmith.predict(brain, tmp_path / "taught.csv")["state"] == [r["state"] for r in rows]


@pytest.mark.parametrize("held", [1, 5])
def test_a_consistent_log_is_reproduced_without_a_state_however_many_rows_that_takes(
    tmp_path, held
):
    random = Random(0)
    rule = [
        {"u": u, "v": v, "action": random.choice("pqrstu")}
        for u in "abcdefghij"
        for v in "klmnovwxyz"
    ]
    log = write_log(
        tmp_path / "log.csv", [x for x in random.choices(rule, k=900) for _ in range(held)]
    )
    brain = npcsmith.learn(log, "action", model="dn", stateless=True, holdout=0, lag=0)
    assert npcsmith.check(brain, log).accuracy == 1 and not brain.remembers


@pytest.mark.parametrize(("episodes", "steps"), [(400, 60), (1, 24_000)])
def test_a_large_machine_comes_back_whole_from_wrong_steps(tmp_path, episodes, steps):
    machine = random_machine(Random(1), 57, 7)
    brain = learned(tmp_path, walks(machine, Random(2), episodes, steps, wrong=0.2))
    assert wrong_transitions(brain, machine) == []
    assert episodes == 1 or brain.tables["state"].start == "s0"


def test_the_hold_out_takes_no_rare_transition_from_the_written_table(tmp_path):
    machine = random_machine(Random(3), 6, 3)
    rows = walks(machine, Random(4), 1, 3000)
    for at in range(100, 3000, 100):
        rows[at]["input"] = f"rare{at}"
    brain = learned(tmp_path, rows)
    assert npcsmith.check(brain, tmp_path / "taught.csv").accuracy == 1
    arguments = ["--action", "state", "--model", "dn", "-o", tmp_path / "b.toml"]
    assert "99.7% on 600 held-out" in run("learn", tmp_path / "taught.csv", *arguments).stdout


def test_a_first_step_like_no_other_gets_a_start_state_of_its_own(tmp_path):
    machine = {(s, i): "s1" if i == "a" else "s2" for s in ("s1", "s2") for i in "ab"}
    machine |= {("s0", "a"): "s2", ("s0", "b"): "s1"}
    rows = walks(machine, Random(0), 40, 10)
    brain = learned(tmp_path, rows)
    assert brain.tables["state"].start == "(start)"
    assert npcsmith.predict(brain, tmp_path / "taught.csv")["state"] == [r["state"] for r in rows]


def test_tit_for_tat_with_an_empty_first_cell(tmp_path):
    random, rows = Random(0), []
    for episode in range(200):
        for theirs in ["", *(random.choice(["coop", "defect"]) for _ in range(5))]:
            rows.append({"episode": episode, "theirs": theirs, "state": theirs or "coop"})
    brain = learned(tmp_path, rows)
    assert len(rows_of(brain)) == 1
    assert [brain.npc().decide({"theirs": each}) for each in (None, "defect")] == ["coop", "defect"]


def test_a_row_for_any_state_replaces_one_in_each(tmp_path):
    machine = random_machine(Random(5), 12, 3)
    machine |= {(f"s{state}", "reset"): "s0" for state in range(12)}
    brain = learned(tmp_path, walks(machine, Random(6), 20, 200))
    assert wrong_transitions(brain, machine) == []
    assert sum(row.when.get("input") == "reset" for row in rows_of(brain)) <= 1


@pytest.mark.parametrize("wrong", [0, 0.1])
def test_switches_that_matter_only_together_are_kept_and_noise_is_dropped(tmp_path, wrong):
    random, rows = Random(0), []
    for _ in range(3000):
        a, b, c, noise = (random.random() < 0.5 for _ in range(4))
        state = "on" if a ^ b ^ c ^ (random.random() < wrong) else "off"
        rows.append({"a": a, "b": b, "c": c, "noise": noise, "x": random.random(), "state": state})
    assert learned(tmp_path, rows).senses == ("a", "b", "c")


@pytest.mark.parametrize("wrong", [0, 0.1])
def test_cut_points_are_found(tmp_path, wrong):
    random, rows = Random(0), []
    for _ in range(6000):
        distance = round(random.uniform(0, 900), 2)
        state = "hit" if distance < 150 else "near" if distance < 420 else "wait"
        state = random.choice(["hit", "near", "wait"]) if random.random() < wrong else state
        rows.append({"distance": distance, "state": state})
    bands = learned(tmp_path, rows).bands["distance"]
    assert bands.names == ("low", "mid", "high")
    assert bands.cuts == pytest.approx((150, 420), abs=1)


def test_the_bundled_pet_comes_back_as_its_owner_meant_it():
    log = str(DATASETS / "pet.csv")
    brain = npcsmith.learn(log, list(pet.ACTIONS), model="dn", episode="episode")
    assert "weather" not in brain.used
    assert brain.bands["hunger"].cuts == (29.5, 69.5)
    assert brain.tables["body"].start == "sleep"
    random, npc, last = Random(0), brain.npc(), pet.AT_DAWN
    for _ in range(500):
        touch = random.choice(["none", "stroke", "smack"])
        state = {
            "command": random.choice(["none", "come", "sit", "bed"]),
            "touch": touch,
            "owner_near": touch != "none" or random.random() < 0.5,
            "food": random.random() < 0.3,
            "hunger": random.randrange(100),
        }
        last = pet.intended(state, last)
        assert npc.decide(state) == last


def test_options_keep_a_table_short(tmp_path):
    rows = walks(random_machine(Random(1), 12, 5), Random(2), 10, 100, wrong=0.2)
    assert len(rows_of(learned(tmp_path, rows))) > 30
    assert len(rows_of(learned(tmp_path, rows, max_rows=9))) == 9
    assert min(row.taught for row in rows_of(learned(tmp_path, rows, min_support=25))) >= 25
    capped = learned(tmp_path, rows, neurons=1)
    assert (
        len({answer(capped, f"s{s}", input=f"in{i}") for s, i in product(range(12), range(5))}) == 1
    )


def test_a_contested_row_is_marked(tmp_path):
    random, rows = Random(0), []
    for _ in range(4000):
        sees = random.choice(["a", "b", "c", "foe"])
        state = random.choice(["fight"] * 3 + ["flee"] * 2) if sees == "foe" else "walk"
        rows.append({"sees": sees, "state": state})
    brain = learned(tmp_path, rows)
    assert [(r.next, r.contested) for r in rows_of(brain) if r.contested] == [("fight", "flee")]
    assert 'contested = "flee"' in brain_text(brain)


def test_held_keys_do_not_give_a_table_that_only_repeats(tmp_path):
    """The player heads for the goal, but takes a few frames to notice that it has moved."""
    random, rows, goal, state = Random(0), [], "left", "left"
    for _ in range(30_000):
        goal = random.choice(["left", "right", "up"]) if random.random() < 0.01 else goal
        state = goal if random.random() < 0.3 else state
        rows.append({"goal": goal, "state": state})
    log = write_log(tmp_path / "frames.csv", rows)
    brain = tmp_path / "b.toml"
    run("learn", log, "--action", "state", "--model", "dn", "-o", brain)
    figures = {f.key: f.value for f in npcsmith.check(npcsmith.load(brain), log).figures}
    result = json.loads(run("check", brain, log, "--json").stdout)
    assert result["accuracy"] > 0.95
    assert figures["free_running"] > 0.8


def test_accuracy_uses_the_logged_state_and_predict_runs_free(tmp_path):
    brain = learned(tmp_path, [{"tick": n % 7 > 3, "state": "ab"[n % 2]} for n in range(200)])
    log = write_log(tmp_path / "slip.csv", [{"state": state} for state in "abbababa"])
    score = npcsmith.check(brain, log)
    assert score.accuracy == 7 / 8
    assert {f.key: f.value for f in score.figures}["free_running"] == 2 / 8
    assert npcsmith.predict(brain, log) == {"state": list("abababab")}


def test_a_held_key_gets_no_state_beside_a_column_that_needs_one(tmp_path):
    random, rows, goal, key = Random(0), [], "left", "left"
    for step in range(6000):
        goal = random.choice(["left", "right", "up"]) if random.random() < 0.02 else goal
        key = goal if random.random() < 0.1 else key
        rows.append({"goal": goal, "key": key, "foot": "abc"[step % 3]})
    npc = learned(tmp_path, rows, ["key", "foot"], lag=0, holdout=0).npc()
    goals = ["left", "up", "right"]
    wanted = [{"key": goal, "foot": foot} for goal, foot in zip(goals, "abc", strict=True)]
    assert [npc.decide({"goal": goal}) for goal in goals] == wanted
