"""Exports pass the linters that a game's own code would have to pass.

C# is compiled with warnings as errors wherever a test runs it.
"""

import random
import subprocess
import sys

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from support.brains import KINDS
from support.controls import WORDS, controlled_brain
from support.programs import need, run_csharp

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
]


@pytest.fixture(scope="module")
def brains():
    rng = random.Random(0)
    kinds = [WORDS, *([word] for word in WORDS), *(rng.sample(WORDS, 3) for _ in range(8))]
    return [
        *(make(seed) for make in KINDS.values() for seed in range(3)),
        *(parse_brain(PLAIN + body) for body in BODIES),
        *(controlled_brain(rng, {"action": words}) for words in kinds),
        *(controlled_brain(rng, {"move": a, "aim": ["hold"], "say": []}) for a in kinds[:9]),
    ]


def assert_passes(*command, folder):
    done = subprocess.run([*command, "."], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def export_all(brains, to, suffix, folder):
    for index, brain in enumerate(brains):
        npcsmith.export(brain, to, folder / f"npc{index}{suffix}")


@pytest.mark.parametrize(
    "command",
    [
        "ruff check --isolated --target-version py39 --select ARG,B,E4,E7,E9,F,I,RET,SIM1,UP,W",
        "mypy --strict",
    ],
)
def test_python(brains, tmp_path, command):
    pytest.importorskip(command.split()[0])
    export_all(brains, "python", ".py", tmp_path)
    assert_passes(sys.executable, "-m", *command.split(), folder=tmp_path)


def test_lua(brains, tmp_path):
    names = [f"a_long_name_of_an_input_{number}" for number in range(5)]
    wide = parse_brain(
        "format = 1\n[inputs]\n"
        + "".join(f'{name} = {{ type = "bool" }}\n' for name in names)
        + '[table.action]\nactions = ["a", "b"]\nstart = "a"\nfallback = "a"\n'
        + f'rows = [{{ when = {{ {" = true, ".join(names)} = true }}, next = "b" }}]'
    )
    export_all([*brains, wide], "lua", ".lua", tmp_path)
    assert_passes(need("luacheck", "lua-check"), "--std", "min", "-q", folder=tmp_path)


def test_csharp(brains):
    sources = (npcsmith.export(brain, "csharp") for brain in brains)
    spaces = [f"namespace N{index} {{\n{source}}}" for index, source in enumerate(sources)]
    main = 'class Program { static void Main() => System.Console.Write("ran"); }'
    assert run_csharp(*spaces, main) == "ran"


def test_a_long_product_is_broken_between_its_factors():
    tests = "*".join(["(stance == 'air')", "(stance != 'stand')", "(hp < 3)", "(hp > 1)", "angry"])
    source = npcsmith.export(parse_brain(f'{PLAIN}jump = "{tests}"'), "csharp")
    assert "Is(\n" not in source and " * Is(s.Hp < 3.0)" in source


def test_an_export_says_how_to_test_a_button():
    buttons = parse_brain(PLAIN + "[scores.jump]\nFalse = 0\nTrue = 1")
    for to in ("python", "lua"):
        assert 'with == "True"' in npcsmith.export(buttons, to)
        assert "button" not in npcsmith.export(parse_brain(PLAIN), to)


def test_a_plain_export_has_no_word_of_controls():
    for to in ("python", "csharp", "lua"):
        source = npcsmith.export(parse_brain(PLAIN + BODIES[2]), to).lower()
        assert not [word for word in ("chooser", "allowed", "random") if word in source]
