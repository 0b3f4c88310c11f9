import os
import shutil
import stat
from dataclasses import replace
from pathlib import Path

import pytest

import npcsmith
from support.places import DATASETS, ROOT
from support.samples import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("fighter", "pet"):
        shutil.copy(ROOT / "generated" / name / f"{name}.toml", tmp_path)
    Path("logs").mkdir()
    rows = (DATASETS / "arena_veteran.csv").read_text().splitlines()[:300]
    Path("logs/a.csv").write_text("\n".join(rows) + "\n")


@pytest.mark.parametrize(
    "command",
    [
        "report fighter.toml logs -o logs/a.csv",
        "report fighter.toml logs -o pet.toml",
        "refit fighter.toml logs -o logs/a.csv",
        "learn logs --action action --force -o logs/a.csv",
        "export fighter.toml --to python -o logs/a.csv",
        "recorder fighter.toml --to lua -o pet.toml",
        "simplify fighter.toml -o logs/a.csv",
    ],
)
def test_a_log_or_a_brain_is_no_place_for_a_result(command):
    victim = Path(command.split()[-1])
    before = victim.read_bytes()
    run(*command.split(), status=2)
    assert victim.read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [
        "export pet.toml --to csv -o mine.csv",
        "export pet.toml --to dot -o mine.dot",
        *(f"export fighter.toml --to {to} -o mine" for to in ("python", "csharp", "lua")),
        *(f"recorder fighter.toml --to {to} -o mine" for to in ("python", "csharp", "lua")),
        "report fighter.toml logs -o mine.html",
        "compare logs logs --action action -o mine.html",
        "play fighter.toml --game arena --games 1 --replay mine.svg",
    ],
)
def test_the_designers_file_is_kept_and_a_generated_one_is_just_replaced(command):
    output = Path(command.split()[-1])
    output.write_text("my own work")
    assert f"kept as {output}.1.bak" in run(*command.split()).stdout
    assert Path(f"{output}.1.bak").read_text() == "my own work"
    output.write_bytes(b"\xef\xbb\xbf" + output.read_bytes().replace(b"\n", b"\r\n") + b"\n")
    assert ("kept as" in run(*command.split()).stdout) == (output.suffix == ".csv")


@pytest.mark.parametrize("command", ["export", "recorder"])
@pytest.mark.parametrize("to", ["python", "csharp", "lua"])
@pytest.mark.parametrize(
    "edit", [lambda code: code.replace(b"(", b"( ", 1), lambda code: code + b"x"]
)
def test_generated_code_that_was_edited_is_kept(command, to, edit):
    run(command, "fighter.toml", "--to", to, "-o", "code")
    Path("code").write_bytes(edited := edit(Path("code").read_bytes()))
    assert "kept as" in run(command, "fighter.toml", "--to", to, "-o", "code").stdout
    assert Path("code.1.bak").read_bytes() == edited


def test_one_language_is_not_written_under_anothers_name():
    assert "in .lua" in run("export", "fighter.toml", "--to", "lua", "-o", "B.cs", status=2).stderr


def test_a_read_only_file_stays_as_it_is():
    Path("locked.lua").write_text("checked in")
    Path("locked.lua").chmod(stat.S_IREAD)
    refusal = run("export", "fighter.toml", "--to", "lua", "-o", "locked.lua", status=1)
    assert "read-only" in refusal.stderr and Path("locked.lua").read_text() == "checked in"


@pytest.mark.parametrize(("output", "said"), [("logs", "is a folder"), ("x" * 300, "cannot write")])
def test_an_impossible_path_is_explained(output, said):
    assert said in run("export", "fighter.toml", "--to", "lua", "-o", output, status=1).stderr


def test_a_sheet_without_stamps_says_what_it_undoes():
    lines = run("export", "pet.toml", "--to", "csv").stdout.splitlines()
    Path("rows.csv").write_text("\n".join(line.rpartition(",")[0] for line in lines))
    row = '{ when = { touch = "smack" }, next = "run", pinned = true },'
    text = Path("pet.toml").read_text().replace("rows = [\n", f"rows = [\n  {row}\n", 1)
    Path("pet.toml").write_text(text)
    assert "Row 1 of body was pinned" in run("import", "pet.toml", "rows.csv").stderr
    assert Path("pet.toml.1.bak").read_text() == text


def test_a_pattern_finds_logs_without_a_shell_and_they_are_guarded_too():
    assert run("predict", "fighter.toml", "logs/*.csv").stdout.count("\n") == 300
    run("refit", "fighter.toml", "logs/*.csv", "-o", "logs/a.csv", status=2)


def test_a_report_keeps_the_warnings_and_drops_the_folders(tmp_path):
    log = tmp_path / "logs" / "a.csv"
    log.write_text("Tuesday's play\n" + log.read_text().replace("crouch", "squat"))
    run("report", "fighter.toml", log)
    page = Path("report.html").read_text(encoding="utf-8")
    assert "does not list" in page and "a.csv" in page and tmp_path.name not in page


def test_against_shows_a_changed_control_beside_a_changed_formula():
    text = Path("fighter.toml").read_text()
    edited = text.replace('move_forward = "0"', 'move_forward = "1"')
    Path("new.toml").write_text(edited + "[controls.action]\nmargin = 0.75\n")
    printed = run("check", "new.toml", "--against", "fighter.toml").stdout
    assert "margin = 0.75" in printed and printed.count("move_forward") == 1


def test_a_dry_run_needs_no_writable_brain():
    Path("fighter.toml").chmod(stat.S_IREAD)
    assert "unchanged" in run("refit", "fighter.toml", "logs", "--dry-run").stdout
    assert "read-only" in run("refit", "fighter.toml", "logs", status=1).stderr


def test_teaching_says_when_players_saves_stop_loading():
    rows = (DATASETS / "pet.csv").read_text().splitlines()[:400]
    Path("same.csv").write_text("\n".join(rows) + "\n")
    Path("new.csv").write_text("\n".join(rows).replace(",smack,", ",tickle,") + "\n")
    assert "saves" not in run("teach", "pet.toml", "same.csv", "--dry-run").stderr
    assert "saves" in run("teach", "pet.toml", "new.csv", "--dry-run").stderr


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_stays_a_pipe():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    run("export", "fighter.toml", "--to", "lua", "-o", "pipe")
    assert b"return Brain" in os.read(reader, 60_000) and Path("pipe").is_fifo()
    os.close(reader)


@pytest.mark.parametrize(
    "command",
    [
        "refit fighter.toml absent.csv",
        "simplify absent.toml",
        "teach pet.toml absent.csv",
        "import pet.toml absent.csv",
    ],
)
@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_an_output_of_another_kind_is_refused_before_anything_is_read(command, flags):
    refusal = run(*command.split(), "-o", "brain.lua", *flags, status=2)
    assert "End the name in .toml" in refusal.stderr and not refusal.stdout


def test_the_librarys_report_keeps_an_edited_page_and_just_replaces_its_own():
    brain, page = npcsmith.load("fighter.toml"), Path("page.html")
    npcsmith.report(replace(brain, name="other"), "logs", page)
    text = npcsmith.report(brain, "logs", page)
    page.write_bytes(edited := page.read_bytes().replace(b"</h1>", b"</h1>Ask about blocking."))
    npcsmith.report(brain, "logs", page)
    assert page.read_bytes() == text.encode()
    assert [path.read_bytes() for path in Path().glob("*.bak")] == [edited]
