"""Every command, flag, exit status and `--json` key of the release."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import npcsmith

PLAY = "play.csv --action action --episode round --reward reward"
FORAGE = "x=3 hunger=0.5 food=false ground=grass"


@pytest.mark.parametrize(
    "options",
    [
        "--ignore sh* --max-size 6 --time 30 --balance --feature hurt=hp<30 --model icn",
        "--model dn --action shout --neurons 50 --readout count --min-support 1 --max-rows 9",
        "--model dn --readout normalised --keep frame --lag 1 --holdout 0 --seed 3",
        "--model modular --memory 1 --look-ahead 0 --full-reward 1 --distill",
    ],
)
def test_learn(command, options):
    command(f"learn {PLAY} {options} --output sentry.toml --force")
    assert sorted(npcsmith.load("sentry.toml").decisions["action"]) == ["chase", "flee", "patrol"]
    assert Path("sentry.toml.1.bak").exists()


def test_a_log_without_a_header(command):
    given = "pilot.csv --columns altitude,tilt,move,fire,boost --action move"
    assert "altitude" in command(f"audit {given}")
    command(f"learn {given} --model dn -o new.toml")
    assert json.loads(command("check new.toml pilot.csv --json"))["rows"] == 40


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("--version", "."),
        ("--help", "learn"),
        ("learn -h", "--action"),
        (f"audit {PLAY} --ignore shout --keep frame --lag 1", "sees"),
        ("show sentry.toml", "flee"),
        ("show sentry.toml --latex", "\\"),
        ("show guard.toml", "chase"),
        ("show forager.toml", "eat"),
        ("check future.toml", "future"),
        ("explain duelist.toml distance=100 opp_attacking=false stamina=4", "punch"),
        ("explain duelist.toml --row 3 duelist.csv stamina=1", "walk"),
        ("explain guard.toml sees=foe alarm=no hp=50 action=patrol", "chase"),
        (f"plan forager.toml {FORAGE} --goal x=5 --steps 4", "right"),
        ("plan walker.toml --row 3 walk.csv", "hunger"),
        ("export sentry.toml --to python", "decide"),
        ("export guard.toml --to dot", "digraph"),
        ("recorder --to lua --columns a:number,b:bool,c:text", "observe"),
        ("play rabbit.toml --game garden --games 1 --player rabbit", "eat"),
    ],
)
def test_a_command_prints_its_result(command, line, printed):
    assert printed in command(line)


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("report sentry.toml sentry.csv", "report.html"),
        ("report forager.toml forager.csv -o page.html", "page.html"),
        ("report guard.toml guard.csv --output page.html", "page.html"),
        ("export guard.toml --to csv --output rows.csv", "rows.csv"),
        ("refit duelist.toml duelist.csv --grow 1 -o grown.toml", "grown.toml"),
        ("recorder sentry.toml --to python --output recorder.py", "recorder.py"),
        ("play fighter.toml --game arena --games 1 --seed 2 --log games.csv", "games.csv"),
        ("play fighter.toml --game arena --games 1 --player veteran --replay a.svg", "a.svg"),
        ("demo --output shown", "shown"),
    ],
)
def test_a_command_writes_its_file(command, line, written):
    command(line)
    assert Path(written).exists()


@pytest.mark.parametrize(
    "line",
    [
        "refit duelist.toml duelist.csv --pin punch",
        "simplify duelist.toml",
        "teach guard.toml play.csv",
        "import guard.toml guard_rows.csv",
    ],
)
def test_an_edit_goes_nowhere_elsewhere_or_in_place_with_a_backup(command, line):
    for name, old, new in [
        ("duelist.toml", "stamina/8", "stamina/8 + stamina/8 + stamina - stamina"),
        ("guard_rows.csv", "foe,any,any,flee", "foe,any,any,chase"),
    ]:
        Path(name).write_text(Path(name).read_text().replace(old, new))
    brain = Path(line.split()[1])
    before = brain.read_bytes()
    command(f"{line} --dry-run")
    command(f"{line} -o a.toml")
    command(f"{line} --output b.toml")
    assert brain.read_bytes() == before != Path("a.toml").read_bytes()
    command(line)
    assert Path(f"{brain}.1.bak").read_bytes() == before != brain.read_bytes()


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("check duelist.toml duelist.csv --min-accuracy 0.1", 0),
        ("check duelist.toml duelist.csv --min-accuracy 0.2", 1),
        ("check nothing.toml", 1),
        ("check duelist.toml play.csv", 1),
        (f"plan forager.toml {FORAGE} --goal x=6 --steps 1", 1),
        ("export duelist.toml --to nothing", 2),
        ("nothing", 2),
    ],
)
def test_exit_status(command, line, status):
    command(line, status)


def test_predict_prints_csv(command):
    lines = command("predict pilot.toml pilot.csv").splitlines()
    chosen = npcsmith.predict(npcsmith.load("pilot.toml"), "pilot.csv")
    assert lines == ["move,fire,boost", *map(",".join, zip(*chosen.values(), strict=True))]


def test_json_of_a_check(command):
    found = json.loads(command("check duelist.toml duelist.csv --against duelist.toml --json"))
    expected = {"accuracy": 0.15, "baseline": 0.25, "rows": 40, "size": 7, "errors": []}
    assert found.items() >= expected.items()
    against = {"accuracy": 0.15, "size": 7, "flipped": {"action": 0}}
    assert found["against"].items() >= against.items()
    decision = found["decisions"]["action"]
    assert decision["actions"] == ["walk", "punch", "block", "taunt", "idle"]
    assert (decision["confusion"][0], decision["recall"]["block"]) == ([0, 4, 3, 2, 0], 0.3)
    shares = [decision[k] for k in ("accuracy", "baseline", "repeat_baseline", "change_accuracy")]
    assert shares == pytest.approx([0.15, 0.25, 4 / 13, 1 / 9])


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("guard", {"accuracy": 0.3, "free_running": 0.3, "table_rows": 6}),
        ("forager", {"accuracy": 0.25, "reward_error": 0.600258, "mean_reward_error": 0.4125}),
    ],
)
def test_json_of_tables_and_networks(command, name, figures):
    found = json.loads(command(f"check {name}.toml {name}.csv --json"))
    assert {key: found[key] for key in figures} == pytest.approx(figures, abs=1e-5)


def test_json_of_warnings_and_errors(command):
    start = 'format = 1\n[inputs]\nhp = { min = 0, max = 9 }\n[scores.action]\na = "0"\n'
    Path("doubtful.toml").write_text(start + 'b = "hp > 50"\n')
    found = json.loads(command("check doubtful.toml --json"))
    assert (found["accuracy"], found["size"], found["errors"]) == (None, 1, [])
    assert any(each["line"] == 6 and each["message"] for each in found["warnings"])
    Path("broken.toml").write_text(start + 'b = "hp +"\n')
    found = json.loads(command("check broken.toml --json", 1))
    assert (found["accuracy"], found["size"], found["warnings"]) == (None, None, [])
    assert found["errors"][0]["line"] == 6 and found["errors"][0]["message"]


def test_watch_reports_and_stays(folder):
    line = [sys.executable, "-m", "npcsmith", "check", "duelist.toml", "--watch", "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["size"] == 7
            assert watcher.poll() is None
        finally:
            watcher.kill()
