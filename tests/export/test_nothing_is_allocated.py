"""A decision, a knob, a variant and a C# snapshot allocate nothing, where that can be counted."""

import npcsmith
from npcsmith.brain.file import parse_brain
from support.knobs import GUARD
from support.programs import load_lua, run_cpp, run_csharp

BRAIN = GUARD.replace('wait = "0"', 'wait = "since(hp < 50) > patience"')
BRAIN += 'delay = "patience"\nslips = 0.2\nselect = "weighted"\nhold = 2\n'
BRAIN += '[weakness]\nreaction = "patience"\nslips = 0.1\n'
MOVE = '[moves.walk]\ncolumns = ["h", "v"]\nscore = "toward(hp - 50, 1) + around(1, hp) + ahead"\n'

# Each prints what 1,000 steps allocate, and then what one small object does.
CSHARP = """using System;
static class Program {
    static object kept;
    static long Cost(Action job) {
        job();
        var before = GC.GetAllocatedBytesForCurrentThread();
        job();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
    static void Main() {
        var npc = new GuardBrain();
        var saved = npc.Snapshot();
        Console.WriteLine(Cost(() => {
            for (var i = 0; i < 1000; i++) {
                npc.UseVariant((GuardVariant)(i / 50 % 2));
                npc.Params.Nerve = i % 7 / 7.0;
                var state = new GuardState { Hp = i % 100, Distance = i % 9 };
                npc.Decide(in state, i % 97 / 97.0);
                npc.Resume(npc.Snapshot(saved));
            }
        }));
        Console.WriteLine(Cost(() => kept = new object()));
        GC.KeepAlive(kept);
    }
}"""
CPP = """#include "driver.h"
#include "npc.h"
static int count = 0;
void* operator new(std::size_t size) { count++; return std::malloc(size); }
int main() {
    guard::Brain npc;
    for (int i = 0; i < 1000; i++) {
        npc.use_variant(static_cast<guard::Variant>(i / 50 % 2));
        npc.params.nerve = i % 7 / 7.0;
        npc.decide(guard::State{i % 100 * 1.0, i % 9 * 1.0}, i % 97 / 97.0);
    }
    std::printf("%d ", count);
    std::string kept(100, 'x');
    std::printf("%d", count);
}"""
LUA = """local npc, state = (...).new(), {}
local function cost(job)
  job()
  local before = collectgarbage("count")
  job()
  return collectgarbage("count") - before
end
collectgarbage("stop")
return cost(function()
  for i = 1, 1000 do
    npc:use_variant(i % 100 < 50 and "easy" or "hard")
    npc.params.nerve = i % 7 / 7
    state.hp, state.distance = i % 100, i % 9
    npc:decide(state, i % 97 / 97)
  end
end), cost(function() return {} end)"""


def exported(to):
    # With several outputs, Lua gives the game a new table.
    return npcsmith.export(parse_brain(BRAIN + MOVE * (to != "lua")), to)


def test_in_csharp():
    steps, an_object = map(int, run_csharp(exported("csharp"), CSHARP).split())
    assert 0 == steps < an_object


def test_in_cpp():
    steps, an_object = map(int, run_cpp(CPP, {"npc.h": exported("cpp")}).split())
    assert 0 == steps < an_object


def test_in_lua():
    lua, module = load_lua(exported("lua"), "lua54")
    steps, an_object = lua.execute(LUA, module)
    assert 0 == steps < an_object
