"""Makes the same calls on a brain's export in each real runtime."""

import json
import math
import struct
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

import npcsmith
from npcsmith.export.languages import LANGUAGES
from npcsmith.export.languages.lua import Lua
from npcsmith.program.types import Options

from .programs import (
    DRIVERS,
    compile_typescript,
    load_lua,
    load_python,
    need,
    output_of,
    run_cpp,
    run_csharp,
    run_godot,
    run_luau,
    write_files,
)

LUAS = ("lua51", "lua54", "luajit21")
# Where a state is a struct, with enums for text.
TYPED = ("csharp", "cpp")
RUNTIMES = ("python", *TYPED, *LUAS, "luau", "gdscript", "typescript")

# In a list of states, this starts a new episode.
RESET = "reset"
# This hands the play to the other of two NPCs, by a snapshot.
HAND_OVER = "hand over"


class Step(NamedTuple):
    """In a list of states, one with the arguments that controls take. `allowed` is by decision."""

    state: dict
    random: float | None = None
    allowed: dict | None = None


class Turn(NamedTuple):
    """In a list of states, this sets a knob."""

    knob: str
    value: float


class Variant(NamedTuple):
    """In a list of states, this switches to a variant."""

    name: str


class Seed(NamedTuple):
    """In a list of states, this seeds the NPC's own random numbers."""

    seed: int


def target_of(runtime):
    return "lua" if runtime.startswith("lua") else runtime


def with_hand_overs(steps, rng):
    return [x for each in steps for x in (*[HAND_OVER] * (rng.random() < 0.15), each)]


def nearly(results):
    """For a comparison in which numbers need to agree only to 1e-9."""

    def near(x):
        if isinstance(x, dict):
            return {name: near(each) for name, each in x.items()}
        return pytest.approx(x, rel=1e-9, abs=1e-9) if isinstance(x, float) else x

    return [near(each) for each in results]


def decisions(brain, runtime, states):
    """The action for each state, from the brain's export or, for "library", from npcsmith."""

    script, who = [], 0
    for each in states:
        if each == HAND_OVER:
            who = 1 - who
            script.append((who, "take_over"))
        elif method := {Turn: "turn", Variant: "use_variant", Seed: "set_seed"}.get(type(each)):
            script.append((who, method, *each))
        else:
            script.append((who, "reset") if each == RESET else (who, "decide", each))
    return results(brain, runtime, script, teachable=False)


def _knobs(brain, to):
    """Each knob's name in a language's code."""
    if to in ("library", "lua") or not brain.params:
        return {name: name for name in brain.params}
    code = LANGUAGES[to](brain.program())
    return {each.name: code.fields[each] for each in code.program.params.fields}


def results(brain, runtime, script, teachable=True):
    """Two NPCs follow a script of (0 or 1, method, arguments...). `learn_from` gets the other.

    Gives what each call returned, if anything, or why it was refused.
    """
    runtime, *flags = runtime.split()  # for the C++ compiler
    to = target_of(runtime)
    source = runtime != "library" and npcsmith.export(brain, to, teachable=teachable)
    knobs = _knobs(brain, to)
    script = [(*x[:2], knobs[x[2]], x[3]) if x[1] == "turn" else x for x in script]
    if runtime in TYPED:
        lines = "".join(_line(brain, *call) for call in script)
        if to == "csharp":
            printed = run_csharp(source, (DRIVERS / "Driver.cs").read_text("utf-8"), stdin=lines)
        else:
            printed = _in_cpp(brain, source, lines, teachable, flags)
        return [_counted(brain, to, _read_line(brain, line)) for line in printed.splitlines()]
    script = _without_nil(script) if to == "lua" else script
    calls = [(who, method, *_arguments(brain, method, given)) for who, method, *given in script]
    run = {"gdscript": _in_godot, "typescript": _in_node, "luau": _in_luau}.get(runtime)
    found = run(source, calls) if run else _in_process(brain, runtime, source, calls)
    return [_counted(brain, to, each) for each in found if each is not None]


def _without_nil(value):
    """A gap as NaN, since Lua takes nil beside a key that is not read for a misspelling."""
    if isinstance(value, dict):
        return {k: math.nan if v is None else _without_nil(v) for k, v in value.items()}
    if isinstance(value, Step):
        return value._replace(state=_without_nil(value.state))
    return [*map(_without_nil, value)] if isinstance(value, list | tuple) else value


def _counted(brain, to, result):
    """With each pick counted from 0, and -1 for nobody."""
    first = int(to == "lua")
    if isinstance(result, dict):
        picks = {name: result.get(name) for name in brain.crowd.outputs}
        return result | {name: -1 if x is None else int(x) - first for name, x in picks.items()}
    return int(result) - first if brain.crowd.outputs else result


def _as_step(state):
    return state if isinstance(state, Step) else Step(state)


def _arguments(brain, method, given):
    """As the languages without structs take them. A mask is a set."""
    if method != "decide":
        return given
    state, random, allowed = _as_step(*given)
    if allowed is None:
        return [state, *[random] * (random is not None)]
    sets = {name: set(each) for name, each in allowed.items()}
    chance = [-1.0 if random is None else random] * takes_random_first(brain)
    return [state, *chance, sets if len(brain.output_columns) > 1 else sets.popitem()[1]]


def takes_random_first(brain):
    """Where a brain's controls need no random number, a mask goes before it."""
    is_controlled = any(each.needs_random for each in brain.outputs.values())
    return is_controlled or (brain.needs_random and not _masked(brain))


def _in_process(brain, runtime, source, calls):
    lua = None
    if runtime in LUAS:
        lua, module = load_lua(source, runtime)
    make = module.new if lua else load_python(source).Brain if source else brain.npc
    npcs = [make(), make()]

    def as_lua(value):
        if isinstance(value, set):
            return lua.table_from(dict.fromkeys(value, True))
        if isinstance(value, list):
            return lua.table_from([as_lua(each) for each in value])
        if isinstance(value, dict):
            return lua.table_from({key: as_lua(each) for key, each in value.items()})
        return value

    for who, method, *given in calls:
        named = {}
        if method == "turn":
            setattr(npcs[who].params, *given)
            continue
        if method == "take_over":
            other = npcs[1 - who]
            method, given = "resume", [other.snapshot(*[other] * bool(lua))]
        if lua:
            given = [as_lua(each) for each in given]
        elif method == "decide" and isinstance(given[-1], set | dict) and given[1:]:
            named["allowed"] = given.pop()
        given = [*[npcs[who]] * bool(lua), *[npcs[1 - who]] * (method == "learn_from"), *given]
        try:
            result = getattr(npcs[who], method)(*given, **named)
        except Exception as error:
            if method not in ("restore", "resume"):
                raise
            result = str(error).splitlines()[0]
        if result is None and method == "decide":
            result = 0 if lua else -1
        if method == "snapshot":
            result = " ".join(f"{x:.17g}" for x in (result.values() if lua else result))
        yield result if isinstance(result, str | float | int | None) else dict(result)


def _json(value):
    """Numbers go as their bytes: JSON has no NaN, and Godot would misread a last digit."""

    def plain(x):
        if isinstance(x, float):
            return {"$number": struct.pack("<d", x).hex()}
        if isinstance(x, dict):
            return {key: plain(each) for key, each in x.items()}
        if isinstance(x, set):
            return {"$set": sorted(x)}
        return [plain(each) for each in x] if isinstance(x, list | tuple) else x

    return json.dumps(plain(value))


def _in_node(source, calls):
    with tempfile.TemporaryDirectory() as folder:
        compile_typescript(folder, {"npc.ts": source})
        command = need("node", "Node.js"), DRIVERS / "driver.mjs", Path(folder, "npc.js")
        return json.loads(output_of(*command, stdin=_json(calls)))


def _in_godot(source, calls):
    """Godot's strings hold U+FFFD for a zero."""
    with tempfile.TemporaryDirectory() as folder:
        text = _json(calls).replace("\\u0000", "\\ufffd")
        write_files(folder, {"npc.gd": source, "calls.json": text})
        run_godot(folder, "--script", DRIVERS / "driver.gd")
        text = Path(folder, "results.json").read_text(encoding="utf-8")
        return json.loads(text.replace("\ufffd", "\\u0000"))


def lua_literal(x):
    if isinstance(x, set):
        return lua_literal(dict.fromkeys(x, True))
    if isinstance(x, dict):
        return "{" + ", ".join(f"[{Lua.string(k)}] = {lua_literal(v)}" for k, v in x.items()) + "}"
    if isinstance(x, list | tuple):
        return "{" + ", ".join(map(lua_literal, x)) + "}"
    if isinstance(x, str):
        return Lua.string(x)
    odd = {"null": "nil", "NaN": "0/0", "Infinity": "1/0", "-Infinity": "-1/0"}
    return odd.get(json.dumps(x), json.dumps(x))


def _in_luau(source, calls):
    driver = (DRIVERS / "driver.lua").read_text(encoding="utf-8")
    run_luau(f"local Brain = (function()\n{source}\nend)()\n{driver}")
    # This build has only 17 MB of memory.
    for at in range(0, len(calls), 200):
        yield from json.loads(run_luau(f"return perform({lua_literal(calls[at : at + 200])})"))


def _number(value):
    return json.dumps(math.nan if value is None else float(value))


def _cells(brain, state):
    """A number for each field of the state's struct."""
    yield from _fields(brain.inputs, state)
    for name, fields in brain.crowd.lists.items():
        yield str(len(state[name]))
        yield from (cell for each in state[name] for cell in _fields(fields, each))


def _fields(inputs, state):
    for name, each in inputs.items():
        value = state.get(name)
        if each.kind == "text":
            value = value if isinstance(value, str) else ""
            value = each.values.index(value) + 1 if value in each.values else 0
        yield _number(abs(value or 0) > 0 if each.kind == "bool" else value)


def _masked(brain):
    return [name for name, each in getattr(brain, "controls", {}).items() if each.mask]


def _line(brain, who, method, *given):
    if method == "decide":
        state, random, allowed = _as_step(*given)
        words = [" ".join(_cells(brain, state))]
        for name in _masked(brain):
            actions = brain.decisions[name] if name in (allowed or {}) else ()
            words.append("".join(str(int(each in allowed[name])) for each in actions))
        if brain.needs_random:
            at = 1 if takes_random_first(brain) else len(words)
            words.insert(at, _number(-1 if random is None else random))
    elif method == "teach":
        state, shown = given
        shown = shown if isinstance(shown, dict) else dict.fromkeys(brain.decisions, shown)
        codes = (str(brain.decisions[name].index(shown[name])) for name in brain.decisions)
        words = [" ".join(_cells(brain, state)), " ".join(codes)]
    elif method == "resume":
        words = [" ".join(map(_number, *given))]
    elif method == "use_variant":
        words = [str(list(brain.variants).index(*given))]
    else:
        words = [x.replace("\n", " ") if isinstance(x, str) else _number(x) for x in given]
    return "|".join([str(who), method, *words]) + "\n"


def _read_line(brain, line):
    if line.startswith("text "):
        return line.removeprefix("text ").replace("|", "\n")
    found = {
        name: brain.decisions[name][int(cell)] if isinstance(kind, Options) else float(cell)
        for (name, kind), cell in zip(brain.output_columns.items(), line.split(), strict=True)
    }
    return found if len(found) > 1 else found.popitem()[1]


def _in_cpp(brain, source, lines, teachable, flags):
    """C++ has no reflection, so the driver is told the shape of each call."""
    actions = [f"a{at}" for at in range(len(brain.output_columns))]
    more = ["std::stod(word())"] * brain.needs_random + ["Mask{}"] * len(_masked(brain))
    more = more if takes_random_first(brain) else more[::-1]
    counts = (range(len(fields)) for fields in brain.crowd.lists.values())
    lists = [f"Cells<{', '.join(map(str, each))}>{{}}" for each in counts]
    defines = {
        "NAMESPACE": source.rpartition("} // namespace ")[2].split()[0],
        "STATE": ", ".join(["Cell{}"] * len(brain.inputs) + lists),
        "READ_MORE": "".join(f"const auto more{at} = {x};" for at, x in enumerate(more)),
        "MORE": "".join(f", more{at}" for at in range(len(more))),
        "RESULT": f"[{', '.join(actions)}]" if actions[1:] else "a0",
        "PRINT": "".join(
            f'std::printf("%.17g ", static_cast<double>({each}));' for each in actions
        ),
        "SHOWN": f"{{{', '.join(['Cell{}'] * len(actions))}}}" if actions[1:] else "Cell{}",
        "TURN": "".join(
            f'if (knob == "{x}") npc.params.{x} = value;' for x in _knobs(brain, "cpp").values()
        ),
        "USE_VARIANT": "npc.use_variant(Cell{})" * bool(brain.variants),
        "SET_SEED": "npc.set_seed(std::stod(word()))" * brain.needs_random,
        f"IS_{brain.kind.upper() if teachable else 'PLAIN'}": "",
    }
    head = '#include "driver.h"\n#include "npc.h"\n'
    head += "".join(f"#define {name} {text}\n" for name, text in defines.items())
    driver = (DRIVERS / "driver.cpp").read_text(encoding="utf-8")
    return run_cpp(head + driver, {"npc.h": source}, lines, flags)
