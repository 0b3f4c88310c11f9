"""Each step of saving a brain is made to fail in turn."""

import errno
import sys
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from npcsmith.commands import main
from support.samples import run, write_log

FORMULAS = """format = 1
[inputs]
hp = { min = 0, max = 9 }
[scores.action]
flee = "(hp < 2) + (hp < 2)"
stay = "0.5"
"""
STEPS = {"mkdir", "open", "write", "flush", "fsync", "__exit__", "chmod", "replace", "unlink"}


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def run_until(command, step, fault):
    """The result, and the folder at the moment of the fault: what a killed process would leave."""
    steps, left = count(), []

    def watch(frame, event, function):
        if event != "c_call" or function.__name__ not in STEPS:
            return
        while frame and frame.f_code.co_name != "_write_whole":
            frame = frame.f_back
        if frame and next(steps) == step:
            if function.__name__ == "write":
                function(b"half")
                function.__self__.flush()
            left.append(folder())
            raise fault

    sys.setprofile(watch)
    try:
        return CliRunner().invoke(main, command.split(), catch_exceptions=False), left
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize(
    "fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")]
)
@pytest.mark.parametrize(
    "command",
    [
        "learn new.csv --action action --model dn --force -o table.toml",
        "teach table.toml new.csv",
        "import table.toml sheet.csv",
        "simplify formulas.toml",
    ],
)
def test_the_old_brain_or_the_new_one_is_left_whole(tmp_path, monkeypatch, command, fault):
    monkeypatch.chdir(tmp_path)
    for name, cut, rows in ("old.csv", 2, 20), ("new.csv", 6, 60):
        play = [{"hp": n % 10, "action": "flee" if n % 10 < cut else "stay"} for n in range(rows)]
        write_log(Path(name), play)
    Path("formulas.toml").write_text(FORMULAS)
    run("learn", "old.csv", "--action", "action", "--model", "dn", "-o", "table.toml")
    sheet = run("export", "table.toml", "--to", "csv").stdout
    Path("sheet.csv").write_text(sheet.replace("flee", "stay"), encoding="utf-8")
    brain, before = next(word for word in command.split() if ".toml" in word), folder()
    run(*command.split())
    old, new, seen = before[brain], Path(brain).read_bytes(), set()
    assert old != new
    for step in count():
        for name in folder().keys() - before.keys():
            Path(name).unlink()
        Path(brain).write_bytes(old)
        result, left = run_until(command, step, fault)
        if not left:
            break
        for files in left[0], folder():
            backups = {content for name, content in files.items() if name.endswith(".bak")}
            assert (files[brain], backups) in [(old, set()), (old, {old}), (new, {old})]
            seen.add(files[brain])
        assert folder().keys() <= {*before, f"{brain}.1.bak"}
        assert result.exit_code == 1 or Path(brain).read_bytes() == new
    assert seen == {old, new}
