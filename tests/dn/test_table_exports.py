from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.inputs import Input
from npcsmith.brain.table.model import TableBrain
from npcsmith.brain.table.parts import Bands, Row, Table
from support.brains import random_tables
from support.machines import guard
from support.programs import load_lua, run_csharp
from support.runtimes import LUAS, RUNTIMES, decisions, results
from support.samples import INPUTS, random_state

everywhere = pytest.mark.parametrize("runtime", RUNTIMES)

NAMES = [
    "end",
    "class",
    "2nd gear",
    "体力",
    'a"b\\',
    "two\nlines",
    "Any",
    "any",
    "Row",
    "Column",
    "now",
    "last",
    "Tables",
    "Lesson",
]


def reopened(**parts):
    return parse_brain(brain_text(TableBrain(**{"name": "npc", "inputs": INPUTS, **parts})))


@everywhere
def test_any_name_is_safe(runtime):
    inputs = {name: Input(name, "text", values=tuple(NAMES)) for name in NAMES[::2]}
    inputs["save"] = Input("save", min=0, max=20)
    bands = {"save": Bands(tuple(NAMES), tuple(range(1, len(NAMES))))}
    tables = {
        zone: Table(
            tuple(NAMES), "(start)", "(stay)", tuple(Row({column: n, "save": n}, n) for n in NAMES)
        )
        for zone, column in zip(NAMES[1::2], NAMES[::2], strict=True)
    }
    brain = reopened(inputs=inputs, bands=bands, tables=tables)
    script = [("decide", {**dict.fromkeys(inputs, n), "save": at}) for at, n in enumerate(NAMES)]
    assert played(brain, runtime, script) == [dict.fromkeys(tables, name) for name in NAMES]


@everywhere
def test_a_table_without_rows_or_inputs(runtime):
    brain = reopened(inputs={}, tables={"action": Table(("a", "b"), "b", "(stay)", ())})
    assert decisions(brain, runtime, [{}, {}]) == ["b", "b"]


@everywhere
def test_a_big_table_loads(runtime):
    """LuaJIT allows 65,536 constants in a function. C# is slow to compile, so it gets fewer."""
    count = 270 if runtime == "luajit21" else 40
    names = tuple(f"v{n}" for n in range(count))
    rows = tuple(
        Row({"action": state, "key": key}, names[(i * j + 1) % count])
        for i, state in enumerate(names)
        for j, key in enumerate(names)
    )
    inputs, table = {"key": Input("key", "text", values=names)}, Table(names, names[-1], "v0", rows)
    brain = TableBrain(name="big", inputs=inputs, tables={"action": table})
    assert decisions(brain, runtime, [{"key": names[-1]}, {"key": "v3"}]) == ["v2", "v7"]


def played(brain, runtime, script):
    return results(brain, runtime, [(0, *call) for call in script])


@everywhere
@pytest.mark.parametrize("zones", [("body",), ("body", "face")])
def test_teachable_exports_match_the_library_and_share_its_saves(runtime, zones):
    brain, random = random_tables(7, zones), Random(7)
    states = [random_state(random) for _ in range(12)]

    def calls():
        for _ in range(250):
            shown = {zone: random.choice("abc") for zone in zones}
            shown = shown if zones[1:] else shown["body"]
            state = random.choice(states)
            yield random.choice([("teach", state, shown), ("decide", state)] * 5 + [("reset",)])

    save = played(brain, "library", [*calls(), ("save",)])[-1]
    script = [*calls(), ("save",), ("restore", save), *calls(), ("save",)]
    assert played(brain, runtime, script) == played(brain, "library", script)


FOE, HURT = ({"sees": "foe", "alarm": False, "hp": hp} for hp in (90, 5))


@pytest.mark.parametrize("runtime", ["library", *RUNTIMES])
def test_a_lesson_counts_at_once_but_not_against_a_pin_and_bad_saves_change_nothing(runtime):
    lessons = [("teach", FOE, "patrol"), ("teach", HURT, "chase"), ("reset",)]
    save = played(guard(), "library", [*lessons, ("save",)])[0]
    others = played(guard('"guard"', '"cook"'), "library", [("save",)])[0]
    bad = {
        save.replace("lessons 1", "lessons 2"): "newer version",
        others: "another brain",
        save[:-8]: "damaged",
        save[:-7] + " end": "damaged",
        save.replace("\n0 0", "\n0 9"): "damaged",
        save.replace("\n0 0", "\n0 -0"): "damaged",
        save.replace("\n0 0", "\n7 0"): "damaged",
        "os.exit()": "damaged",
        "": "damaged",
    }
    script = [*lessons, *(("restore", each) for each in bad), ("decide", FOE), ("decide", HURT)]
    *refusals, taught, pinned = played(guard(), runtime, script)
    assert all(why in said for why, said in zip(bad.values(), refusals, strict=True))
    assert (taught, pinned) == ("patrol", "flee")


def test_a_save_of_version_1_stays_readable_after_rows_and_cuts_are_edited():
    save = "npcsmith-lessons 1 27b223ca568a\n0 0 3 0 1 2 0 0 1\nend\n"
    npc = guard("30", "35").npc()
    npc.restore(save)
    assert npc.decide(FOE) == "flee"


@pytest.mark.parametrize("runtime", LUAS)
def test_a_lua_decision_allocates_nothing(runtime):
    lua, module = load_lua(npcsmith.export(random_tables(1), "lua", teachable=True), runtime)
    grown = lua.execute(
        """
        if jit then jit.off() end
        local npc, state = (...).new(), { hp = 3, gap = 1, angry = true, stance = "air" }
        npc:teach(state, { body = "a", face = "b" })
        collectgarbage("stop")
        local function grown()
          local before = collectgarbage("count")
          for _ = 1, 1000 do npc:decide(state) end
          return collectgarbage("count") - before
        end
        grown() -- fills the tables that are reused
        return grown()
        """,
        module,
    )
    assert grown == 0


def test_a_csharp_decision_allocates_nothing():
    main = """
    public static class Meter
    {
        public static void Main()
        {
            var npc = new NpcBrain();
            var state = default(NpcState);
            npc.Teach(in state, npc.Decide(in state));
            var before = System.GC.GetAllocatedBytesForCurrentThread();
            for (var i = 0; i < 100000; i++) npc.Decide(in state);
            System.Console.Write(System.GC.GetAllocatedBytesForCurrentThread() - before);
        }
    }
    """
    assert run_csharp(npcsmith.export(random_tables(1), "csharp", teachable=True), main) == "0"
