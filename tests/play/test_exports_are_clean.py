"""Exports pass the linters that a game's own code would have to pass.

C# is compiled with warnings as errors wherever a test runs it.
"""

import random
import subprocess
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.export import CODE
from support.brains import KINDS
from support.controls import WORDS, controlled_brain
from support.crowds import crowded_brain
from support.moves import GRID, SHOOTER
from support.programs import (
    CPP_FLAGS,
    compile_typescript,
    need,
    need_module,
    output_of,
    run_csharp,
    run_godot,
    write_files,
)

PLAIN = """format = 1
name = "npc"
[inputs]
hp = { min = 0, max = 100 }
angry = { type = "bool" }
stance = { values = ["air", "stand"] }
[scores.action]
wait = "0"
"""
BODIES = [
    "",
    "jump = \"stance == 'air'\"",
    'flee = "fall(hp, 10, 40) - 2*angry + hp/(hp + 1) + max(angry, 0.5, hp < 3)"',
    'hide = "0 and hp"\nrun = "(not (not hp)) + (not (hp and 1)) + (not (hp < 3)) - -(-hp)"',
    "[controls.action]\nwhen.wait = false\nurgent.wait = true\nhold = 2",
    '[memory]\nsteps = "1"',
    # TypeScript knows the outcome of these tests, and Godot has functions of these names.
    "load = \"(stance == 'air' and stance == 'stand') + (hp == 1 and hp != 2) + (1 == 2)\"",
    'move_toward = "hp"\nfree = "1"\nconnect = "2"\nnear = "3"\n__proto__ = "4"\ncheck = "5"',
    # These were free names before there were snapshots.
    'resume = "hp"\nsnapshot = "1"\nsaved = "2"\nslot = "3"\nset_seed = "4"\nrandom = "5"\n'
    "[weakness]\nreaction = 2\nslips = 0.1",
]


@pytest.fixture(scope="module")
def brains():
    rng = random.Random(0)
    kinds = [WORDS, *([word] for word in WORDS), *(rng.sample(WORDS, 3) for _ in range(8))]
    return [
        *(make(seed) for make in KINDS.values() for seed in range(3)),
        *(parse_brain(PLAIN + body) for body in BODIES),
        *map(crowded_brain, range(5)),
        *map(parse_brain, (SHOOTER, GRID)),
        *(controlled_brain(rng, {"action": words}) for words in kinds),
        *(controlled_brain(rng, {"move": a, "aim": ["hold"], "say": []}) for a in kinds[:9]),
    ]


def assert_passes(*command, folder):
    done = subprocess.run([*command, "."], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def everything(brains, to, namespace=""):
    """By file name: each brain's export, and its teachable one if it has that."""
    jobs = [(b, False) for b in brains] + [(b, True) for b in brains if b.kind != "scores"]
    return {
        f"npc{at}{CODE[to]}": npcsmith.export(b, to, teachable=t, namespace=namespace.format(at))
        for at, (b, t) in enumerate(jobs)
    }


@pytest.mark.parametrize(
    "command",
    [
        "ruff check --isolated --target-version py39 --select ARG,B,E4,E7,E9,F,I,RET,SIM1,UP,W",
        "mypy --strict",
    ],
)
def test_python(brains, tmp_path, command):
    pytest.importorskip(command.split()[0])
    write_files(tmp_path, everything(brains, "python"))
    assert_passes(sys.executable, "-m", *command.split(), folder=tmp_path)


def test_lua(brains, tmp_path):
    names = [f"a_long_name_of_an_input_{number}" for number in range(5)]
    wide = parse_brain(
        "format = 1\n[inputs]\n"
        + "".join(f'{name} = {{ type = "bool" }}\n' for name in names)
        + '[table.action]\nactions = ["a", "b"]\nstart = "a"\nfallback = "a"\n'
        + f'rows = [{{ when = {{ {" = true, ".join(names)} = true }}, next = "b" }}]'
    )
    write_files(tmp_path, everything([*brains, wide], "lua"))
    assert_passes(need("luacheck", "lua-check"), "--std", "min", "-q", folder=tmp_path)


def test_csharp(brains):
    spaces = everything(brains, "csharp", "N{}.Npcs").values()
    main = 'class Program { static void Main() => System.Console.Write("ran"); }'
    assert run_csharp(*spaces, main) == "ran"


def test_csharp_with_nullable_references_on(brains, tmp_path):
    dotnet = need("dotnet", "the .NET SDK")
    version, _, sdks = output_of(dotnet, "--list-sdks").splitlines()[-1].partition(" ")
    sdk = Path(sdks.strip("[]"))
    library = max(sdk.parent.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*"))
    names = write_files(tmp_path, everything(brains, "csharp", "N{}"))
    flags = ["-nullable:enable", "-warn:9999", "-warnaserror", "-nowarn:1718", "-target:library"]
    flags += [f"-r:{library / 'System'}.{each}.dll" for each in ("Runtime", "Collections")]
    output_of(dotnet, sdk / version / "Roslyn/bincore/csc.dll", *flags, *names, folder=tmp_path)


def test_cpp(brains, tmp_path):
    names = write_files(tmp_path, everything(brains, "cpp", "game::n{}"))
    main = "".join(f'#include "{name}"\n' for name in names * 2)
    command = need("g++", "g++"), *CPP_FLAGS.split(), "-fsyntax-only", "-x", "c++", "-"
    output_of(*command, stdin=main, folder=tmp_path)


def test_typescript(brains, tmp_path):
    compile_typescript(tmp_path, everything(brains, "typescript"))


def test_gdscript(brains, tmp_path):
    need_module("gdtoolkit", "gdtoolkit")
    names = write_files(tmp_path, everything(brains, "gdscript"))
    # Random formulas compare a thing with itself on purpose.
    write_files(tmp_path, {"gdlintrc": "disable: [comparison-with-itself]"})
    assert_passes(sys.executable, "-m", "gdtoolkit.linter", folder=tmp_path)
    loads = "".join(f'\tprint(load("{name}").can_instantiate())\n' for name in names)
    write_files(tmp_path, {"main.gd": f"extends SceneTree\nfunc _init():\n\tquit()\n{loads}"})
    assert run_godot(tmp_path, "--script", "main.gd").split() == ["true"] * len(names)


def test_python_loads_from_a_path(tmp_path):
    path = tmp_path / "npc.py"
    npcsmith.export(parse_brain(PLAIN + '[memory]\nsteps = "steps + 1"'), "python", path)
    spec = spec_from_file_location("not_in_sys_modules", path)
    spec.loader.exec_module(module := module_from_spec(spec))
    assert module.Brain().decide({}) == "wait"


def test_a_long_product_is_broken_between_its_factors():
    tests = "*".join(["(stance == 'air')", "(stance != 'stand')", "(hp < 3)", "(hp > 1)", "angry"])
    source = npcsmith.export(parse_brain(f'{PLAIN}jump = "{tests}"'), "csharp")
    assert "Is(\n" not in source and " * Is(s.Hp < 3.0)" in source


def test_an_export_says_how_to_test_a_button():
    buttons = parse_brain(PLAIN + "[scores.jump]\nFalse = 0\nTrue = 1")
    for to in ("python", "lua"):
        assert 'with == "True"' in npcsmith.export(buttons, to)
        assert "button" not in npcsmith.export(parse_brain(PLAIN), to)


@pytest.mark.parametrize(("to", "no_one"), [("python", "None"), ("lua", "nil"), ("gdscript", "-1")])
def test_an_untyped_export_lists_what_decide_takes_and_gives(to, no_one):
    def header(brain):
        return npcsmith.export(brain, to).partition("SNAPSHOT")[0]

    plain = header(parse_brain(PLAIN + BODIES[2] + "\n" + BODIES[1]))
    assert '"hp": a number, 0 to 100' in plain and '"angry": a boolean' in plain
    assert '"stance": text, such as "air", "stand"' in plain
    assert 'The result is one of "wait", "flee", "jump"' in plain
    assert '"enemy": a list' in (lists := header(parse_brain(SHOOTER))) and '  "move_x": a' in lists
    assert f"or {no_one} for no one" in header(crowded_brain(0))


@pytest.mark.parametrize("to", CODE)
def test_a_snapshots_id_is_named_once(to):
    brain = parse_brain(PLAIN)
    number = str(int(brain.npc().snapshot()[1]))
    (line,) = (each for each in npcsmith.export(brain, to).splitlines() if number in each)
    assert "a hash of" in line


def test_a_plain_export_has_no_word_of_controls():
    for to in ("python", "csharp", "lua"):
        source = npcsmith.export(parse_brain(PLAIN + BODIES[2]), to).lower()
        assert not [word for word in ("chooser", "allowed", "random") if word in source]
