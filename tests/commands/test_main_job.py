import csv
import json
import subprocess
import sys

import numpy as np
import pytest

import npcsmith
from support.lessons import write_columns
from support.runtimes import RUNTIMES, decisions
from support.samples import run


def fights(rows=600):
    rng = np.random.default_rng(0)
    me, foe = rng.integers(0, 900, (2, rows))
    stance = rng.choice(["air", "stand"], rows)
    action = np.select([stance == "air", abs(me - foe) < 200], [2, 1], 0)
    return {"me": me, "foe": foe, "stance": stance, "action": action}


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_columns(tmp_path / "log.csv", fights()).name


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder, run("demo", "-o", folder)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_the_demo_exports_agree_with_predict_on_every_row(demo, runtime):
    brain, log = demo[0] / "fighter.toml", demo[0] / "simulated_play.csv"
    rows = csv.DictReader(log.read_text().splitlines())
    states = [{k: float(v) if v.isdigit() else v for k, v in row.items()} for row in rows]
    predicted = run("predict", brain, log).stdout.splitlines()
    assert ["action", *decisions(npcsmith.load(brain), runtime, states)] == predicted


def test_the_demo_runs_again_and_keeps_edits(demo):
    folder, first = demo
    assert "simulated" in first.stdout and "commonest action" in first.stdout
    assert {path.suffix for path in folder.iterdir()} == {".toml", ".csv", ".py", ".cs", ".lua"}
    edited = (folder / "fighter.toml").read_bytes() + b"# mine\n"
    (folder / "fighter.toml").write_bytes(edited)
    run("demo", "-o", folder)
    assert (folder / "fighter.toml").read_bytes() == edited


@pytest.mark.parametrize("model", ["icn", "icn-classic"])
def test_learn_check_predict(log, model):
    options = ["--action", "action", "--feature", "gap=abs(me - foe)", "--ignore", "me"]
    learned = run("learn", log, *options, "--model", model, "-o", "npc.toml").stdout
    assert "held-out rows" in learned and "recall" in learned
    checked = json.loads(run("check", "npc.toml", log, "--json").stdout)
    predicted = run("predict", "npc.toml", log).stdout.split()[1:]
    assert checked["accuracy"] == np.mean(fights()["action"].astype(str) == predicted) > 0.9
    assert checked["size"] == npcsmith.load("npc.toml").size


def test_buttons_are_decisions_of_one_brain(tmp_path):
    columns = fights()
    buttons = {"p1Up": columns["stance"] == "air", "p1Left": columns["me"] > 450}
    log = write_columns(tmp_path / "log.csv", {**columns, **buttons, "p1Start": [False] * 600})
    brain = tmp_path / "npc.toml"
    result = run("learn", log, "--action", "p1*", "--ignore", "action", "-o", brain)
    assert "`p1Start`" in result.stderr
    assert run("predict", brain, log).stdout.splitlines()[0] == "p1Up,p1Left"
    for runtime in RUNTIMES:
        chosen = decisions(npcsmith.load(brain), runtime, [{"stance": "air", "me": 9}])
        assert chosen == [{"p1Up": True, "p1Left": False}]


def test_lag_is_remembered_by_check(tmp_path):
    columns = fights()
    columns["action"] = np.roll(columns["stance"], 2)
    log, brain = write_columns(tmp_path / "log.csv", columns), tmp_path / "npc.toml"
    run("learn", log, "--action", "action", "--lag", 2, "-o", brain)
    assert npcsmith.check(npcsmith.load(brain), log).accuracy == 1


def test_learn_refuses_before_reading_and_force_keeps_a_backup(log, tmp_path):
    (tmp_path / "npc.toml").write_text("my edits")
    refusal = run("learn", "absent.csv", "--action", "action", "-o", "npc.toml", status=1)
    assert "--force" in refusal.stderr
    run("learn", log, "--action", "action", "-o", "npc.toml", "--force")
    assert (tmp_path / "npc.toml.1.bak").read_text() == "my edits"


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ("absent.csv --action action", 1, "absent.csv"),
        ("log.csv --action acton", 1, "Did you mean `action`?"),
        ("empty.csv --action action", 1, "empty.csv"),
        ("single.csv --action action", 1, "`wait`"),
        ("log.csv --action action --feature gap=mee-foe", 1, "Did you mean `me`?"),
        ("log.csv --action action --feature gap=me**2", 2, "no power operator"),
        ("log.csv --action action --feature gap", 2, "name and a formula"),
        ("log.csv --action action --feature me=foe", 1, "a column has that name"),
        ("log.csv --action action --feature cheat=action", 1, "is the action"),
        ("log.csv --action action --neurons 5", 2, "--neurons does not apply to --model icn"),
        ("log.csv --action action --holdout 1", 2, "--holdout"),
        ("log.csv --action action --force -o log.csv", 2, "this command reads"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(log, tmp_path, options, status, said):
    (tmp_path / "empty.csv").write_text("hp,action\n")
    (tmp_path / "single.csv").write_text("hp,action\n5,wait\n9,wait\n")
    assert said in run("learn", "-o", "npc.toml", *options.split(), status=status).stderr
    assert not (tmp_path / "npc.toml").exists()


def test_export_never_replaces_a_brain(demo):
    brain = demo[0] / "fighter.toml"
    for output in brain, demo[0] / "other.toml":
        assert "-o" in run("export", brain, "--to", "lua", "-o", output, status=2).stderr


def test_help_loads_no_heavy_library():
    script = (
        "import sys; from npcsmith.commands import main; main(['--help'], standalone_mode=False);"
        "sys.exit(sorted({'numpy', 'sympy', 'deap', 'jinja2', 'rich'} & {*sys.modules}) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
