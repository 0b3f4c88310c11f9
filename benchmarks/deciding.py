"""The cost of one decision in each export: python benchmarks/deciding.py

A brain of size 24 decides on the states of a simulated arena log, beside m2cgen's export of a
scikit-learn tree with 24 splits (m2cgen has no Lua). It needs luajit, and the runtimes that
.ci/runtimes installs. Each figure is the best of five, in CPU time.
"""

import csv
import io
import json
import os
import runpy
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import m2cgen
from measuring import print_table
from sklearn.tree import DecisionTreeClassifier

import npcsmith
from npcsmith.export import CODE
from npcsmith.games.arena import STANCES
from npcsmith.games.bundled import arena_log

# Written for this benchmark in the learner's style, so that its size stays at exactly 24.
BRAIN = """
format = 1
name = "fighter"
[inputs]
my_hp = { min = 0, max = 400 }
opp_hp = { min = 0, max = 400 }
my_x = { min = 20, max = 940 }
opp_x = { min = 20, max = 940 }
opp_attacking = { type = "bool" }
opp_stance = { values = ["stand", "crouch", "air"] }
[features]
distance = "abs(my_x - opp_x)"
hp_lead = "my_hp - opp_hp"
[scores.action]
move_forward = '''
    band(my_x, 24.5, 930)*(2.5*(distance > 150.5) + 1.8) + 1.4*rise(hp_lead, -70, -20)
    - 0.6*opp_attacking + 0.002*my_hp - 3.1'''
punch = '''
    (distance < 150.5)*(2.9*band(my_x, 100, 799) + 1.4) + 0.018*hp_lead
    - 0.4*(opp_stance == 'air') + 0.8*fall(opp_hp, 50, 200) - 1.7'''
move_backward = '''
    1.2*fall(hp_lead, -60, 10) - 0.9*opp_attacking + 0.7*(not band(opp_x, 90, 870))
    + 0.5*rise(distance, 100, 300) - 0.3*(my_hp > 350.5)'''
block = '''
    opp_attacking*(3.1 - 1.5*(hp_lead > -42.5)) + 0.6*fall(distance, 120, 260)
    + 0.4*(my_hp < 200.5) - 0.2*(opp_stance == 'crouch') - 2.1'''
"""
CONTROLS = """
[controls.action]
select = "weighted"
margin = 0.5
hold = 2
cooldown.punch = 1
when.punch = "distance < 200"
urgent.block = "opp_attacking"
"""
NUMBERS = ("my_hp", "opp_hp", "my_x", "opp_x", "opp_attacking")
VALUES = tuple(dict.fromkeys(STANCES))

CSHARP = """
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;

public static class Bench
{
    public static void Main(string[] args)
    {
        var rows = File.ReadAllLines(args[0])
            .Select(line => line.Split(' ').Select(double.Parse).ToArray()).ToArray();
        var states = rows.Select(r => new FighterState { MyHp = r[0], OppHp = r[1], MyX = r[2],
            OppX = r[3], OppAttacking = r[4] > 0, OppStance = (FighterOppStance)(r[5] + 1) }
            ).ToArray();
        var npc = new FighterBrain();
        double best = double.MaxValue, bytes = 0, calls = 300.0 * rows.Length;
        long sum = 0;
        for (var run = 0; run < 5; run++)
        {
            var start = Process.GetCurrentProcess().TotalProcessorTime;
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var pass = 0; pass < 300; pass++)
                for (var i = 0; i < rows.Length; i++) sum += CALL;
            bytes = (GC.GetAllocatedBytesForCurrentThread() - before) / calls;
            var spent = Process.GetCurrentProcess().TotalProcessorTime - start;
            best = Math.Min(best, spent.TotalMilliseconds * 1e6 / calls);
        }
        Console.Write(FormattableString.Invariant($"{best} {bytes} {sum}"));
    }

    private static int Top(double[] shares)
    {
        var top = 0;
        for (var i = 1; i < shares.Length; i++) if (shares[i] > shares[top]) top = i;
        return top;
    }
}
"""
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
<LangVersion>7.2</LangVersion><TreatWarningsAsErrors>true</TreatWarningsAsErrors>
<UseAppHost>false</UseAppHost><InvariantGlobalization>true</InvariantGlobalization>
</PropertyGroup></Project>"""
LUA = """
local npc, states, stances = dofile("npc.lua").new(), {}, { "stand", "crouch", "air" }
for line in io.lines("rows.txt") do
  local r = {}
  for cell in line:gmatch("%S+") do r[#r + 1] = tonumber(cell) end
  states[#states + 1] = { my_hp = r[1], opp_hp = r[2], my_x = r[3], opp_x = r[4],
    opp_attacking = r[5] > 0, opp_stance = stances[r[6] + 1] }
end
local best, bytes, sum, calls = math.huge, math.huge, 0, 60 * #states
collectgarbage("stop")
for _ = 1, 5 do
  local start, before = os.clock(), collectgarbage("count")
  for _ = 1, 60 do
    for i = 1, #states do sum = sum + #npc:decide(states[i], i % 97 / 97) end
  end
  -- The least of five runs: the JIT compiler's own traces count as memory in the first ones.
  bytes = math.min(bytes, (collectgarbage("count") - before) * 1024 / calls)
  best = math.min(best, (os.clock() - start) * 1e9 / calls)
end
io.write(best, " ", bytes, " ", sum)
"""
CPP = """
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <vector>
#include "npc.h"

int main() {
    std::vector<fighter::State> states;
    std::ifstream rows("rows.txt");
    fighter::State s;
    int stance;
    while (rows >> s.my_hp >> s.opp_hp >> s.my_x >> s.opp_x >> s.opp_attacking >> stance) {
        s.opp_stance = static_cast<fighter::OppStance>(stance + 1);
        states.push_back(s);
    }
    fighter::Brain npc;
    double best = HUGE_VAL;
    volatile int last = 0;
    for (int run = 0; run < 5; run++) {
        const auto start = std::clock();
        for (int pass = 0; pass < 300; pass++)
            for (std::size_t i = 0; i < states.size(); i++) last = (int)npc.decide(states[i]DICE);
        best = std::min(best, 1e9 * (std::clock() - start) / CLOCKS_PER_SEC / 300 / states.size());
    }
    std::printf("%f %d", best, last);
}
"""
NODE = """
import { readFileSync } from "node:fs";
import { Brain } from "./npc.mjs";
const npc = new Brain(), states = JSON.parse(readFileSync("states.json"));
let best = Infinity, sum = 0;
for (let run = 0; run < 5; run++) {
  const start = process.cpuUsage();
  for (let pass = 0; pass < 100; pass++)
    for (let i = 0; i < states.length; i++) sum += npc.decide(states[i], i % 97 / 97).length;
  const { user, system } = process.cpuUsage(start);
  best = Math.min(best, (user + system) * 1000 / 100 / states.length);
}
console.log(best, sum);
"""
GODOT = """extends SceneTree
func _init():
    quit()
    var npc := preload("npc.gd").new()
    var states: Array = JSON.parse_string(FileAccess.get_file_as_string("states.json"))
    for run in int(OS.get_cmdline_user_args()[0]):
        for i in states.size():
            npc.decide(states[i]DICE)
"""


def call(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done.stdout


def cost(printed):
    nanoseconds, allocated, _ = map(float, printed.split())
    return f"{nanoseconds:,.0f} ns, {allocated:.0f} B"


def time_csharp(folder, expression):
    (folder / "bench.cs").write_text(CSHARP.replace("CALL", expression))
    flags = "-optimize", "-langversion:7.2", "-out:bench.exe"
    call(folder, "mcs", *flags, "bench.cs", "npc.cs", "tree.cs")
    costs = [cost(call(folder, "mono", "bench.exe", "rows.txt"))]
    costs.append(time_roslyn_on_mono(folder))
    (folder / "bench.csproj").write_text(PROJECT)
    # With a folder as its only source, the build asks no registry for anything.
    options = "-c", "Release", "-o", "net", "--source", ".", "--disable-build-servers"
    call(folder, "dotnet", "build", *options)
    return [*costs, cost(call(folder, "dotnet", "net/bench.dll", "rows.txt"))]


def time_roslyn_on_mono(folder):
    """Unity's pairing. Unlike mcs, Roslyn passes an `in` struct without copying it."""
    version, _, sdks = call(folder, "dotnet", "--list-sdks").splitlines()[-1].partition(" ")
    compiler = Path(sdks.strip("[]"), version, "Roslyn/bincore/csc.dll")
    libraries = Path(shutil.which("mono")).resolve().parents[1] / "lib/mono/4.5"
    references = [f"-r:{libraries / name}.dll" for name in ("mscorlib", "System", "System.Core")]
    sources = "bench.cs", "npc.cs", "tree.cs"
    call(folder, "dotnet", compiler, "-optimize", "-out:roslyn.exe", *references, *sources)
    return cost(call(folder, "mono", "roslyn.exe", "rows.txt"))


def time_others(folder, dice, rows):
    """C++, TypeScript in Node, and GDScript in the editor's build of Godot, which is the slower."""
    for name, text in ("bench.cpp", CPP), ("bench.mjs", NODE), ("bench.gd", GODOT):
        (folder / name).write_text(text.replace("DICE", ", i % 97 / 97.0" * dice))
    call(folder, "g++", "-std=c++17", "-O2", "bench.cpp", "-o", "bench")
    call(folder, "tsc", "--target", "es2020", "npc.mts")
    found = [float(call(folder, *x).split()[0]) for x in (["./bench"], ["node", "bench.mjs"])]

    def in_godot(passes):
        """It has no clock for CPU time, so a run is timed whole, less one that decides nothing."""
        start = sum(os.times()[2:4])
        call(folder, "godot", "--headless", "--script", "bench.gd", "--", str(passes))
        return sum(os.times()[2:4]) - start

    idle, busy = (min(in_godot(passes) for _ in range(5)) for passes in (0, 15))
    return [f"{each:,.0f} ns" for each in (*found, (busy - idle) * 1e9 / (15 * rows))]


def time_python(decide, calls):
    runs = []
    for _ in range(5):
        start = time.process_time()
        for arguments in calls * 5:
            decide(*arguments)
        runs.append(time.process_time() - start)
    return f"{min(runs) * 1e9 / (5 * len(calls)):,.0f} ns"


def time_brain(text, folder, states):
    (folder / "npc.toml").write_text(text)
    brain = npcsmith.load(folder / "npc.toml")
    for to, suffix in (CODE | {"typescript": ".mts"}).items():
        npcsmith.export(brain, to, folder / f"npc{suffix}")
    dice = brain.needs_random
    calls = [(state, i % 97 / 97) if dice else (state,) for i, state in enumerate(states)]
    return [
        brain.size,
        *time_csharp(folder, f"(int)npc.Decide(in states[i]{', i % 97 / 97.0' * dice})"),
        cost(call(folder, "luajit", "-e", LUA)),
        *time_others(folder, dice, len(states)),
        time_python(runpy.run_path(str(folder / "npc.py"))["Brain"]().decide, calls),
        time_python(brain.npc().decide, calls),
    ]


def main(folder):
    logged = list(csv.DictReader(io.StringIO(arena_log("hybrid"))))
    states = [
        {name: float(row[name]) for name in NUMBERS}
        | {"opp_attacking": row["opp_attacking"] == "1", "opp_stance": row["opp_stance"]}
        for row in logged
    ]
    rows = [[*(int(row[n]) for n in NUMBERS), VALUES.index(row["opp_stance"])] for row in logged]
    (folder / "rows.txt").write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    (folder / "states.json").write_text(json.dumps(states))
    tree = DecisionTreeClassifier(max_leaf_nodes=25, random_state=0)
    tree.fit(rows, [row["action"] for row in logged])
    (folder / "tree.cs").write_text(m2cgen.export_to_c_sharp(tree))
    (folder / "tree.py").write_text(m2cgen.export_to_python(tree))
    score = runpy.run_path(str(folder / "tree.py"))["score"]

    def tree_decides(row):
        shares = score(row)
        return shares.index(max(shares))

    table = [
        ["npcsmith", *time_brain(BRAIN, folder, states)],
        ["npcsmith with six controls", *time_brain(BRAIN + CONTROLS, folder, states)],
        [
            "m2cgen tree",
            tree.get_n_leaves() - 1,
            *time_csharp(folder, "Top(ML.Model.Score(rows[i]))"),
            *[""] * 4,
            time_python(tree_decides, [([*map(float, row)],) for row in rows]),
            "",
        ],
    ]
    runtimes = (
        "C#, mcs on Mono",
        "C#, Roslyn on Mono",
        "C#, .NET",
        "LuaJIT",
        "C++, g++ -O2",
        "TypeScript, Node",
        "GDScript",
        "Python",
        "`Brain.npc()`",
    )
    names, *rows = zip(*table, strict=True)
    titles = ["Size", *runtimes]
    print_table(["", *names], [[title, *row] for title, row in zip(titles, rows, strict=True)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
