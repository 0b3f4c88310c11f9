import pytest

import npcsmith
from npcsmith.export import CODE
from support.samples import run

BRAIN = 'format = 1\n[inputs]\nhp = {}\n[scores.action]\nwait = "0"\nflee = "30 - hp"\n'


@pytest.fixture
def brain(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "guard.toml").write_text(BRAIN)
    return tmp_path / "guard.toml"


@pytest.mark.parametrize(("to", "suffix"), [*CODE.items(), ("lua", ".luau"), ("cpp", ".HPP")])
def test_the_ending_names_the_language(brain, to, suffix):
    run("export", brain, "-o", path := brain.with_suffix(suffix))
    assert path.read_text() == npcsmith.export(npcsmith.load(brain), to)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "gdscript (.gd)"),
        (["-o", "guard.java"], "Name the language with --to"),
        (["--to", "lua", "-o", "guard.gd"], "End the name in .lua"),
        (["-o", "guard.gd", "--namespace", "Game"], "is for csharp and cpp"),
        (["-o", "guard.cs", "--namespace", "My Game"], "like Game.Npcs"),
        (["-o", "guard.cs", "--namespace", "Game.class"], "like Game.Npcs"),
        (["-o", "guard.h", "--namespace", "Game.Npcs"], "like Game::Npcs"),
        (["--to", "lua", "--check"], "--check needs"),
    ],
)
def test_a_wrong_call_is_refused_before_the_brain_is_read(brain, arguments, said):
    assert said in run("export", "absent.toml", *arguments, status=2).stderr


def test_check_tells_a_stale_file_and_writes_nothing(brain):
    path = brain.with_suffix(".ts")
    assert "out of date" in run("export", brain, "-o", path, "--check", status=1).stderr
    assert not path.exists()
    run("export", brain, "-o", path)
    path.write_bytes(on_windows := path.read_bytes().replace(b"\n", b"\r\n"))
    assert "up to date" in run("export", brain, "-o", path, "--check").stdout
    brain.write_text(BRAIN.replace("30", "40"))
    run("export", brain, "-o", path, "--check", status=1)
    assert path.read_bytes() == on_windows
    assert sorted(brain.parent.iterdir()) == [brain, path]
