"""Runs exported code in its real runtime."""

import os
import shutil
import subprocess
import sys
import tempfile
import types
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest

import npcsmith

LUAS = ("lua51", "lua54", "luajit21")
RUNTIMES = ("python", "csharp", *LUAS)

# In a list of states, this starts a new episode.
RESET = "reset"


class Step(NamedTuple):
    """In a list of states, one with the arguments that controls take. `allowed` is by decision."""

    state: dict
    random: float | None = None
    allowed: dict | None = None


def need(program, package):
    """A program's path. Without it a test skips on a user's machine, and fails in CI."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program} ({package})")
    return path


def target_of(runtime):
    return "lua" if runtime in LUAS else runtime


def load_python(source):
    module = sys.modules["exported"] = types.ModuleType("exported")
    exec(compile(source, "exported.py", "exec"), module.__dict__)
    return module


def load_lua(source, runtime):
    """The Lua runtime, and the module that the source returns in it."""
    load = import_module if os.environ.get("CI") else pytest.importorskip
    lua = load(f"lupa.{runtime}").LuaRuntime()
    return lua, lua.execute(source)


def run_csharp(*sources, stdin="", env=None):
    """Compile with warnings as errors, run, and return what was printed."""
    compiler, mono = need("mcs", "mono-mcs"), need("mono", "mono-mcs")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"source{index}.cs") for index in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.write_text(source, encoding="utf-8")
        program = Path(folder, "test.exe")
        # 1718 is "x compared with itself", which random formulas do on purpose.
        flags = ["-langversion:7.2", "-warn:4", "-warnaserror", "-nowarn:1718", f"-out:{program}"]
        for command in [compiler, *flags, *paths], [mono, program]:
            done = subprocess.run(
                command, input=stdin, capture_output=True, encoding="utf-8", env=env
            )
            assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def decisions(brain, runtime, states):
    """The action for each state, from the brain's export or, for "library", from npcsmith."""
    if runtime == "csharp":
        return _csharp_decisions(brain, states)
    if runtime in LUAS:
        lua, module = load_lua(npcsmith.export(brain, "lua"), runtime)
        npc = module.new()

        def decide(state, *random, allowed=None):
            if allowed is not None:
                random += (lua.table_from(allowed, recursive=True),)
            action = npc.decide(npc, lua.table_from(state), *random)
            return action if isinstance(action, str) else dict(action)

        return _steps(brain, states, decide, lambda: npc.reset(npc))
    if runtime == "python":
        npc = load_python(npcsmith.export(brain, "python")).Brain()
    else:
        npc = brain.npc()
    return _steps(brain, states, npc.decide, npc.reset)


def _as_step(state):
    return state if isinstance(state, Step) else Step(state)


def _steps(brain, states, decide, reset):
    actions = []
    for step in map(_as_step, states):
        if step.state == RESET:
            reset()
            continue
        more = {}
        if step.allowed is not None:
            sets = {name: dict.fromkeys(each, True) for name, each in step.allowed.items()}
            more["allowed"] = sets if len(brain.decisions) > 1 else sets.popitem()[1]
        actions.append(decide(step.state, *[step.random] * (step.random is not None), **more))
    return actions


def csharp_cells(brain, state):
    """A state as one number per input, which `CSHARP_READER` turns into the state struct."""
    cells = []
    for name, each in brain.inputs.items():
        value = state.get(name)
        if each.kind == "text":
            value = value if isinstance(value, str) else ""
            cells.append(each.values.index(value) + 1 if value in each.values else 0)
        else:
            cells.append(float("nan") if value is None else float(value))
    return " ".join(str(cell).replace("nan", "NaN").replace("inf", "Infinity") for cell in cells)


CSHARP_READER = """
using System;
using System.Globalization;

public static class Cells
{
    public static object Read(Type type, string[] cells)
    {
        var state = Activator.CreateInstance(type);
        var fields = type.GetFields();
        for (var i = 0; i < fields.Length; i++)
        {
            var number = double.Parse(cells[i], CultureInfo.InvariantCulture);
            var kind = fields[i].FieldType;
            fields[i].SetValue(state, kind.IsEnum ? Enum.ToObject(kind, (int)number)
                : kind == typeof(bool) ? (object)(Math.Abs(number) > 0) : number);
        }
        return state;
    }
}
"""

_CSHARP_MAIN = """
using System;
using System.Globalization;
using System.Linq;

public static class Driver
{
    public static void Main()
    {
        var type = typeof(Driver).Assembly.GetTypes().Single(t => t.GetMethod("Decide") != null);
        var decide = type.GetMethods().Where(m => m.Name == "Decide")
            .OrderBy(m => m.GetParameters().Length).First();
        var npc = Activator.CreateInstance(type);
        for (string line; (line = Console.ReadLine()) != null;)
        {
            if (line == "reset")
            {
                type.GetMethod("Reset").Invoke(npc, null);
                continue;
            }
            var arguments = decide.GetParameters().Select(p => p.DefaultValue).ToArray();
            var state = decide.GetParameters()[0].ParameterType;
            var parts = line.Split('|');
            arguments[0] = Cells.Read(state.GetElementType() ?? state, parts[0].Split(' '));
            for (var i = 1; i < parts.Length; i++)
            {
                if (decide.GetParameters()[i].ParameterType == typeof(double))
                    arguments[i] = double.Parse(parts[i], CultureInfo.InvariantCulture);
                else if (parts[i] != "")
                    arguments[i] = parts[i].Select(digit => digit == '1').ToArray();
            }
            var result = decide.Invoke(npc, arguments);
            var actions = result is Enum ? new[] { result }
                : result.GetType().GetFields().Select(f => f.GetValue(result));
            Console.WriteLine(string.Join(" ", actions.Select(Convert.ToInt32)));
        }
    }
}
"""


def _csharp_line(brain, step):
    parts = [csharp_cells(brain, step.state), *[repr(step.random)] * (step.random is not None)]
    if step.allowed is not None:
        for name in (name for name, controls in brain.controls.items() if controls.mask):
            actions = brain.decisions[name] if name in step.allowed else ()
            parts.append("".join(str(int(each in step.allowed[name])) for each in actions))
    return "|".join(parts)


def _csharp_decisions(brain, states):
    lines = [RESET if state == RESET else _csharp_line(brain, _as_step(state)) for state in states]
    source = npcsmith.export(brain, "csharp")
    printed = run_csharp(source, CSHARP_READER, _CSHARP_MAIN, stdin="\n".join(lines) + "\n")
    rows = [map(int, line.split()) for line in printed.splitlines()]
    return [brain.spelt(dict(zip(brain.decisions, row, strict=True))) for row in rows]
