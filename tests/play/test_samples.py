"""Follows each sample's guide in the real engine, with scripted hands on the keys."""

import json
import re
import shlex
import shutil
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import npcsmith
from npcsmith.simulate.corrections import Corrections
from npcsmith.simulate.watching import Watch
from support.places import DOCS, ROOT
from support.programs import need, need_module, output_of, run_godot
from support.samples import read_times, run

HANDS = Path(__file__).parent / "scripted"
PICKER = """format = 1
[inputs]
gap = { min = -400, max = 400 }
rotten = { type = "bool" }
[scores.action]
wait = "0.5"
left = "rotten*band(gap, 0, 70) + (not rotten)*(gap < -10)"
right = "rotten*band(gap, -70, 0) + (not rotten)*(gap > 10)"
"""


def in_godot(script):
    return run_godot(Path.cwd(), "--fixed-fps", "60", "--script", HANDS / "hands.gd")


def in_love(script):
    original = (ROOT / "examples/love/conf.lua").read_text()
    Path("conf.lua").write_text(original + (HANDS / "hands.lua").read_text())
    env = {"SDL_VIDEODRIVER": "dummy", "XDG_DATA_HOME": str(Path.cwd())}
    printed = output_of(need("love", "love"), ".", env=env)
    shutil.copytree("love/orchard/logs", "logs", dirs_exist_ok=True)
    return printed


def in_pygame(script):
    need_module("pygame.math", "pygame-ce")
    env = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "PYTHONPATH": "."}
    env["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    return output_of(sys.executable, HANDS / "hands.py", f"{script}.py", env=env)


def agreement(printed):
    steps = [line.split() for line in printed.splitlines()]
    assert len(steps) >= 6700 and {taken for _, taken in steps} == {"left", "wait", "right"}
    return sum(meant == taken for meant, taken in steps) / len(steps)


def blocks_of(page):
    return re.findall(r"```\w+\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def commands(blocks, containing):
    """The arguments of each of npcsmith's commands that has this text."""
    text = "".join(blocks).replace('"python ', f"\"'{Path(sys.executable).as_posix()}' ")
    lines = re.findall(r"(?m)^npcsmith (.*)", text)
    return [shlex.split(line) for line in lines if containing in line]


@pytest.fixture
def blocks(engine, tmp_path, monkeypatch):
    """The guide's commands and scripts, in a copy of its sample."""
    made = shutil.ignore_patterns("picker.*", "recorder.*", "*.csv", ".godot")
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / engine, tmp_path / engine, ignore=made))
    return blocks_of("tutorial.md" if engine == "pygame" else f"engines/{engine}.md")


@pytest.mark.parametrize(
    ("engine", "play"), [("godot", in_godot), ("love", in_love), ("pygame", in_pygame)]
)
def test_play_record_learn_and_watch(engine, play, blocks):
    record, player, learn, npc, *_ = blocks
    for lines, script, shown, least in (record, "player", player, 1), (learn, "npc", npc, 0.95):
        assert [path.read_text() for path in Path().glob(f"{script}.*")] == [shown]
        for command in commands([lines], ""):
            run(*command)
        assert agreement(play(script)) >= least
    (log,) = Path("logs").glob("*.csv")
    assert np.diff(read_times(log)) == pytest.approx(1 / 60, abs=2e-6)


def follow_the_rest_of_the_tutorial(game):
    tutorial = blocks_of("tutorial.md")
    Path("picker.toml").write_text(PICKER + next(each for each in tutorial if "[expect]" in each))
    run("play", "picker.toml", "--run", game, "--games", 2, "--jobs", 1, "--log", "logs/play.csv")
    for command in commands(tutorial, "show ") + commands(tutorial, "picker.toml logs"):
        if command[0] != "edit":
            run(*command)
    for command, budget in zip(commands(tutorial, "tune "), (50, 90), strict=True):
        run(*command, "--run", game, "--budget", budget, "--jobs", 1)
    for command in commands(tutorial[-3:], ""):
        run(*command)
    assert list(npcsmith.load("picker.toml").variants) == ["easy", "normal", "hard"]


@pytest.mark.parametrize("engine", ["godot", "love", "pygame"])
def test_link_and_tune(engine, blocks, tmp_path, monkeypatch):
    need_module("pygame.math", "pygame-ce") if engine == "pygame" else need(engine, engine)
    Path("picker.toml").write_text(PICKER)
    (linked,) = Path().glob("linked.*")
    assert linked.read_text() in blocks
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    (link,), (play,) = commands(blocks, "--link"), commands(blocks, "play picker")
    run(*link)
    found = json.loads(run(*play, "--games", 4, "--jobs", 1, "--json").stdout)
    assert found["outcomes"]["won"]["mean"] == 1
    if engine == "love":  # the quickest
        follow_the_rest_of_the_tutorial(game=play[-1])


@pytest.mark.parametrize("engine", ["godot", "love", "pygame"])
def test_a_key_takes_over_until_half_a_second_after(engine, blocks, tmp_path, monkeypatch):
    need_module("pygame.math", "pygame-ce") if engine == "pygame" else need(engine, engine)
    env = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "PYTHONPATH": "."}
    for name, value in (env | {"XDG_DATA_HOME": str(tmp_path / "home")}).items():
        monkeypatch.setenv(name, value)
    Path("picker.toml").write_text(PICKER)
    run(*commands(blocks, "--link")[0])
    if engine == "love":
        Path("conf.lua").write_text(
            Path("conf.lua").read_text() + (HANDS / "takeover.lua").read_text()
        )
    command = {
        "godot": ["godot", "--headless", "--fixed-fps", "60", "--script", HANDS / "takeover.gd"],
        "love": ["love", ".", "live"],
        "pygame": [sys.executable, HANDS / "takeover.py"],
    }[engine]
    corrections = Corrections(Path("picker.toml"), None)
    # As with --live, the game finds the link by itself.
    with closing(Watch(npcsmith.load("picker.toml"), None, corrections)) as watch:
        output_of(*command)
        while watch.is_linked:
            time.sleep(0.01)
    assert watch.fault == ""
    (takeover,) = corrections.takeovers()
    assert [row["action"] for row in takeover.states] == ["left"] * 10 + ["wait"] * 29
