"""--variant and --set act as if the file had those values."""

from pathlib import Path

import pytest

from support.knobs import GUARD
from support.samples import run, write_log

RACER = """format = 1
params.nerve = { value = 0.5, min = 0, max = 1 }
params.patience = { value = 2, min = 0, max = 6 }
variants.easy = { nerve = 0.1, patience = 5 }
amounts = { steer = "0.1*patience", throttle = "nerve", brake = "0" }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_log(Path("log.csv"), [{"hp": n, "distance": n % 9, "action": "wait"} for n in range(99)])
    Path("old.toml").write_text(GUARD)


@pytest.mark.parametrize(
    "line",
    [
        "check npc.toml log.csv",
        "diff old.toml npc.toml log.csv",
        "explain npc.toml hp=60 distance=9",
        "export npc.toml --to lua",
        "play npc.toml --game track --games 1",
        "predict npc.toml log.csv",
        "report npc.toml log.csv -o page.html",
        "show npc.toml",
    ],
)
def test_a_command_sees_the_values(line):
    def result(text, *options):
        Path("npc.toml").write_text(text)
        printed = run(*line.split(), *options).stdout
        return Path("page.html").read_text(encoding="utf-8") if "report" in line else printed

    text = RACER if "play" in line else GUARD.replace("nerve = 1\n", "nerve = 1\npatience = 0\n")
    edited = text.replace("value = 0.5", "value = 0.1").replace("value = 2", "value = 3")
    assert (
        result(text, "--variant", "easy", "--set", "patience=3") == result(edited) != result(text)
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--variant esy", "Did you mean `easy`"),
        ("--set nerv=1", "Did you mean `nerve`"),
        ("--set nerve=2", "from 0 to 1"),
        ("--set nerve", "KNOB=NUMBER"),
        ("--set nerve=high", "KNOB=NUMBER"),
        ("--set nerve=0 --set nerve=1", "twice"),
        ("nerve=1", "--set"),
    ],
)
def test_a_wrong_value_is_explained(arguments, message):
    assert message in run("explain", "old.toml", *arguments.split(), status=2).stderr


def test_show_lists_each_knob_beside_its_variants():
    lines = [line.split() for line in run("show", "old.toml").stdout.splitlines()]
    assert lines[1] == ["knob", "value", "range", "easy", "hard"]
    assert lines[3] == ["patience", "2", "0", "to", "6", "5", "2"]
