import csv
import random
import subprocess
import sys

import pytest

from npcsmith.export.recorder import BUFFER_ROWS
from support.programs import load_lua, load_python, need, run_csharp
from support.runtimes import LUAS, target_of
from support.samples import run

everywhere = pytest.mark.parametrize("runtime", ["python", "csharp", *LUAS])

COLUMNS = "hp,class:bool,größe 1:text"
NAMES = ("hp", "class", "größe 1")
STANCES = ("stand", 'a, "b"\nc', "体力")

CSHARP_DRIVER = """
using System;
using System.Globalization;

public static class Driver
{
    public static void Main()
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        Console.Write(1.5);
        var stances = new[] { "stand", "a, \\"b\\"\\nc", "体力" };
        var recorder = new PlayRecorder(Console.ReadLine());
        for (string line; (line = Console.ReadLine()) != null;)
        {
            var c = line.Split(' ');
            if (line == "new_episode") recorder.NewEpisode();
            else if (line == "close") recorder.Dispose();
            else
            {
                var hp = double.Parse(c[0], CultureInfo.InvariantCulture);
                recorder.Observe(hp, c[1] == "True", stances[int.Parse(c[2])]);
                recorder.Act(c[3]);
            }
        }
    }
}
"""


def source_for(to, *more):
    return run("recorder", "--to", to, "--columns", COLUMNS, *more).stdout


def session(episodes, rows):
    rng, steps = random.Random(0), []
    for _ in range(episodes):
        for _ in range(rows):
            hp, flag = round(rng.uniform(-1500, 1500), 3), rng.random() < 0.5
            flees = (hp < 0 and flag) != (rng.random() < 0.15)
            steps.append((hp, flag, rng.randrange(3), "flee" if flees else "fight"))
        steps.append("new_episode")
    return steps[:-1]


def record(runtime, folder, steps):
    """Returns whatever must stay alive, so that nothing is flushed by being collected."""
    source = source_for(target_of(runtime))
    if runtime == "csharp":
        lines = [step if isinstance(step, str) else " ".join(map(str, step)) for step in steps]
        assert run_csharp(source, CSHARP_DRIVER, stdin="\n".join([str(folder), *lines])) == "1,5"
        return None
    if runtime == "python":
        recorder, state, own = load_python(source).Recorder(folder), {}, ()
    else:
        lua, module = load_lua(source, runtime)
        recorder, state = module.new(str(folder)), lua.table()
        own = (recorder,)
    for step in steps:
        if isinstance(step, str):
            getattr(recorder, step)(*own)
            continue
        for name, value in zip(NAMES, [*step[:2], STANCES[step[2]]], strict=True):
            state[name] = value
        recorder.observe(*own, state)
        state["hp"] = 99999
        recorder.act(*own, step[3])
    return recorder


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@everywhere
def test_learn_reads_the_log_without_a_warning(tmp_path, runtime):
    """C# runs under a German locale, and the others change the state before they act."""
    steps = session(6, 70)
    record(runtime, tmp_path, [*steps, "close", "close"])
    log = tmp_path / "play-1.csv"
    read = [
        (float(r["hp"]), r["class"].lower() == "true", STANCES.index(r["größe 1"]), r["action"])
        for r in rows_of(log)
    ]
    assert read == [step for step in steps if step != "new_episode"]
    assert [row["episode"] for row in rows_of(log)] == [n for n in "123456" for _ in range(70)]
    if runtime in ("csharp", "python", "luajit21"):
        options = "--action", "action", "--episode", "episode"
        assert run("learn", log, *options, "-o", tmp_path / "npc.toml").stderr == ""


@everywhere
def test_a_crash_loses_only_the_last_buffer_and_no_earlier_log(tmp_path, runtime):
    earlier = tmp_path / "play-1.csv"
    earlier.write_text("precious")
    _never_closed = record(runtime, tmp_path, session(1, 2 * BUFFER_ROWS + 30))
    assert len(rows_of(tmp_path / "play-2.csv")) == 2 * BUFFER_ROWS
    assert earlier.read_text() == "precious"


def test_lua_writes_to_a_function_and_mends_a_decimal_comma():
    lua, module = load_lua(source_for("lua"), "lua51")
    script = """
        local Recorder, pieces, format = ..., {}, string.format
        io = nil
        string.format = function(...) return (format(...):gsub("%.", ",")) end
        local recorder = Recorder.new(function(text) pieces[#pieces + 1] = text end)
        recorder:observe({ hp = -1.5e-7, class = 0 / 0 })
        recorder:act("wait")
        local acts_unobserved = pcall(recorder.act, recorder, "wait")
        recorder:close()
        return table.concat(pieces), acts_unobserved
    """
    text = "episode,hp,class,größe 1,action\n1,-1.5e-07,,,wait\n"
    assert lua.execute(script, module) == (text, False)


def test_a_brain_gives_its_columns(tmp_path):
    brain = tmp_path / "pet.toml"
    brain.write_text(
        'format = 1\n[log]\nepisode = "day"\nreward = "joy"\n[inputs]\nhp = {}\n'
        '[scores.move]\nsit = "hp"\nrun = "0"\n[scores.self]\nbark = "0"\n'
    )
    recorder = load_python(run("recorder", brain, "--to", "python").stdout).Recorder(tmp_path)
    recorder.observe({"hp": 3, "other": 4})
    recorder.act("sit", "bark", 0.5)
    with pytest.raises(RuntimeError, match="observe"):
        recorder.act("sit", "bark", 0.5)
    recorder.close()
    assert recorder.path.read_text() == "day,hp,move,self,joy\n1,3,sit,bark,0.5\n"
    assert "100.0%" in run("check", brain, recorder.path).stdout
    main = "class Program { static void Main() {} }"
    run_csharp(run("recorder", brain, "--to", "csharp").stdout, main)


def test_recorders_pass_their_linters(tmp_path):
    actions = [word for name in ("end", "cell", "jump:bool", "len") for word in ("--action", name)]
    source_for("lua", *actions, "-o", tmp_path / "recorder.lua")
    source_for("python", *actions, "-o", tmp_path / "recorder.py")
    pytest.importorskip("ruff")
    for command in [sys.executable, "-m", "ruff", "check"], [need("luacheck", "lua-check")]:
        done = subprocess.run([*command, "."], cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either a brain file, or the columns"),
        (["a.toml", "--columns", "hp"], "either a brain file, or the columns"),
        (["--columns", "hp,hp"], "two columns called `hp`"),
        (["--columns", "hp:txet"], "Did you mean `text`?"),
        (["--columns", "hp,,x"], "has no name"),
        (["--columns", "action"], "no part of the state"),
        (["--columns", "hp", "-o", "log.csv"], "End the name in .lua"),
    ],
)
def test_a_bad_call_is_explained(arguments, message):
    assert message in run("recorder", "--to", "lua", *arguments, status=2).stderr
