"""Game code written against the release's exports and recorders still runs."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import npcsmith

CLIENTS = Path(__file__).parent / "clients"


def generate(command, to, suffix):
    for name in "sentry", "duelist", "pilot", "awkward":
        command(f"export {name}.toml --to {to} -o {name}.{suffix}")
    for name in "guard", "puppet", "forager":
        command(f"export {name}.toml --to {to} --teachable -o {name}.{suffix}")
    columns = "--columns hp,on_ground:bool,stance:text --action move --action reward:number"
    command(f"recorder --to {to} {columns} -o recorder.{suffix}")
    command(f"recorder forager.toml --to {to} -o forager_recorder.{suffix}")


def assert_recorded():
    for name in "play-1.csv", "play-2.csv":
        rows = list(csv.DictReader(Path("played", name).read_text("utf-8").splitlines()))
        assert [(float(row["hp"]), float(row["reward"])) for row in rows] == [(1.5, 0.25), (2, -1)]
        assert [row["stance"] for row in rows] == ["low, wide", "air"]
        assert [row["move"] for row in rows] == ["jump", "wait"]
        assert rows[0]["on_ground"] != rows[1]["on_ground"]
        assert rows[0]["episode"] != rows[1]["episode"]
    assert len(npcsmith.predict(npcsmith.load("forager.toml"), "foraged")["action"]) == 1


def test_python(command):
    generate(command, "python", "py")
    shutil.copy(CLIENTS / "game.py", ".")
    done = subprocess.run([sys.executable, "-S", "game.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert_recorded()


@pytest.mark.parametrize("version", ["lua51", "lua54", "luajit21"])
def test_lua(command, new_lua, version):
    generate(command, "lua", "lua")
    for name in "played", "foraged":
        Path(name).mkdir()
    lua = new_lua(version)
    lua.execute('package.path = "./?.lua"')
    lua.execute((CLIENTS / "game.lua").read_text("utf-8"))
    assert_recorded()


def test_csharp(command, run_csharp, folder):
    generate(command, "csharp", "cs")
    shutil.copy(CLIENTS / "Game.cs", ".")
    run_csharp(folder)
    assert_recorded()
