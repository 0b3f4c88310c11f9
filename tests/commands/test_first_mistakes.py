"""What a newcomer gets wrong between the recorder and `learn`."""

import runpy
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

import npcsmith
from support.samples import run, words

BOTH = "--action", "move", "--action", "steer"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record(rows: int, round_rows: int = 100, columns: str = "gap") -> None:
    options = "--list", "eel=dx", "--action", "move,steer:number", "-o", "recorder.py"
    run("recorder", "--columns", columns, *options)
    dice = Random(rows)
    with closing(runpy.run_path("recorder.py")["Recorder"]("logs")) as recorder:
        for n in range(1, rows + 1):
            eels = [{"dx": 10 * at} for at in range(dice.randrange(4))]
            state = {"gap": dice.random(), "air": dice.random(), "recorded_time": n / 60}
            recorder.observe({**state, "eel": eels})
            recorder.act("dive" if state["gap"] < 0.5 else "rise", dice.random())
            if n % round_rows == 0:
                recorder.new_episode()


def audit(*options: str, status: int = 0) -> str:
    return words(run("audit", "logs", "--lag", 0, *options, status=status))


def test_audit_shows_a_list_by_its_fields_and_the_clock_on_its_own_line():
    record(300)
    said = audit(*BOTH)
    assert "eel.dx list number 0 to 20 0 " in said and "eel0" not in said
    assert " `recorded_time` is the clock" in said and "No findings" in said


def test_a_recorders_episodes_need_no_option():
    record(300)
    said = audit(*BOTH)
    assert "300 rows in 3 episodes" in said and " episode episode " in said
    assert "in 1 episode" in audit(*BOTH, "--keep", "episode")
    Path("npc.toml").write_text(
        'format = 1\n[inputs]\ngap = { min = 0, max = 1 }\n[scores.move]\nrise = "0"\n'
        'dive = "held(gap >= 0) < 1"\nidle = "0.5"'
    )
    moves = npcsmith.predict(npcsmith.load("npc.toml"), "logs")["move"]
    assert [row for row, move in enumerate(moves) if move == "dive"] == [0, 100, 200]


def test_a_recorded_control_that_is_not_named_is_pointed_out():
    record(300)
    record(200, columns="gap,air")
    said = audit("--action", "move")
    assert "add --action steer" in said and "--action air" not in said
    for settled in ("--action", "--ignore", "--keep"):
        assert "was recorded as" not in audit("--action", "move", settled, "steer")


@pytest.mark.parametrize(
    ("rows", "round_rows", "warns"), [(6000, 9999, True), (6000, 3000, False), (300, 9999, False)]
)
def test_a_long_recording_without_new_episode_is_pointed_out(rows, round_rows, warns):
    record(rows, round_rows)
    assert ("new_episode" in audit(*BOTH)) == warns


def test_a_recording_without_rows_names_the_calls():
    record(0)
    assert "calls observe and then act" in audit(*BOTH, status=1)


@pytest.mark.parametrize(
    ("given", "fix"), [("move,steer", "repeat the option"), ("steer:number", "write `steer`")]
)
def test_actions_that_are_spelt_as_for_the_recorder_get_the_fix(given, fix):
    record(50)
    assert fix in audit("--action", given, status=1)


def test_a_brain_is_not_written_under_the_name_of_code():
    record(50)
    assert "End the name in .toml" in words(run("learn", "logs", *BOTH, "-o", "npc.gd", status=2))
    assert not Path("npc.gd").exists()
