"""Runners of their own, so that no change to the other tests' helpers reaches these tests."""

import os
import runpy
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with a copy of every frozen brain and log."""
    for part in "brains", "logs":
        shutil.copytree(HERE / part, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(folder, monkeypatch, capsys):
    """Runs a command line in that folder, requires its exit status, and returns its stdout."""

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["npcsmith", *line.split()])
        ended = 0
        try:
            runpy.run_module("npcsmith", run_name="__main__")
        except SystemExit as stop:
            ended = stop.code or 0
        printed = capsys.readouterr()
        assert ended == status, printed.err
        return printed.out

    return run


@pytest.fixture(scope="session")
def run_csharp():
    """Compiles a folder's C# files, runs them there, and returns what they printed."""
    if not (shutil.which("mcs") and shutil.which("mono")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Mono (mono-mcs)")

    def run(folder):
        sources = sorted(path.name for path in folder.glob("*.cs"))
        for command in ["mcs", "-langversion:7.2", "-out:a.exe", *sources], ["mono", "a.exe"]:
            done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def new_lua():
    """Starts a Lua of the given version."""
    load = import_module if os.environ.get("CI") else pytest.importorskip
    return lambda version: load(f"lupa.{version}").LuaRuntime()
