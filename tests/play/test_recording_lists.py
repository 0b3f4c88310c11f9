"""A recorder takes lists as an export does, and its log needs no reshaping."""

import json
import sys
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.brain.log_reading import read_play
from npcsmith.export import CODE
from npcsmith.games.game import Episode, log_text
from npcsmith.logs.lists import ListOptions, gather
from npcsmith.logs.study import study
from support.programs import (
    compile_typescript,
    load_lua,
    load_python,
    need,
    need_module,
    output_of,
    run_cpp,
    run_csharp,
    run_godot,
    write_files,
)
from support.runtimes import decisions
from support.samples import run, words, write_log

SHAPE = "--columns", "mana", "--list", "foe=hp,warded:bool,kind:text", "--pick", "target=foe"
BRAIN = """\
format = 1
[inputs]
mana = {}
[lists.foe]
hp = {}
warded = { type = "bool" }
kind = { values = ["rat", 'a, "b"|c'] }
[picks.target]
from = "foe"
score = "50*(foe.kind == 'rat') - foe.hp"
when = "not foe.warded and mana > 2"
"""
DRIVERS = {
    "gdscript": """extends SceneTree
func _init():
    quit()
    var recorder = load("recorder.gd").new(".")
    for step in JSON.parse_string(FileAccess.get_file_as_string("steps.json")):
        recorder.observe(step[0])
        recorder.act(step[1])
    recorder.close()
""",
    "typescript": """
import { appendFileSync, readFileSync } from "node:fs";
import { Recorder } from "./recorder.js";
const recorder = new Recorder((text) => appendFileSync("play-1.csv", text));
for (const step of JSON.parse(readFileSync("steps.json"))) {
  recorder.observe(step[0]), recorder.act(step[1]);
}
recorder.close();
""",
}


def record(to, source, folder, steps):
    """A step is a state, and the pick's index from 0 or else -1."""

    def calls(observe, add, act):
        for state, pick in steps:
            yield f"r.{observe}({state['mana']});"
            yield from (f"r.{add}({json.dumps([*x.values()])[1:-1]});" for x in state["foe"])
            yield f"r.{act}({pick});"

    place = json.dumps(str(folder))
    write_files(folder, {"steps.json": json.dumps(steps)})
    if to == "csharp":
        steps_text = "".join(calls("Observe", "AddFoe", "Act"))
        body = f"using (var r = new PlayRecorder({place})) {{ {steps_text} }}"
        run_csharp(source, f"class Program {{ static void Main() {{ {body} }} }}")
    elif to == "cpp":
        body = f"play::Recorder r({place}); {''.join(calls('observe', 'add_foe', 'act'))}"
        main = f'#include "driver.h"\n#include "recorder.h"\nint main() {{ {body} }}'
        run_cpp(main, {"recorder.h": source})
    elif to == "gdscript":
        write_files(folder, {"recorder.gd": source, "main.gd": DRIVERS[to]})
        run_godot(folder, "--script", "main.gd")
    elif to == "typescript":
        compile_typescript(folder, {"recorder.ts": source})
        output_of(need("node", "Node.js"), "--input-type=module", stdin=DRIVERS[to], folder=folder)
    elif to == "lua":
        lua, module = load_lua(source, "lua51")
        recorder = module.new(str(folder))
        for state, pick in steps:
            recorder.observe(recorder, lua.table_from(state, recursive=True))
            recorder.act(recorder, None if pick < 0 else pick + 1)
        recorder.close(recorder)
    else:
        recorder = load_python(source).Recorder(folder)
        for state, pick in steps:
            recorder.observe(state)
            recorder.act(None if pick < 0 else pick)
        recorder.close()


@pytest.mark.parametrize("to", CODE)
def test_a_list_and_its_pick_are_read_back(tmp_path, to):
    (tmp_path / "npc.toml").write_text(BRAIN)
    brain, rng, steps = npcsmith.load(tmp_path / "npc.toml"), Random(0), []
    for _ in range(40):
        foes = [
            {
                "hp": rng.randint(1, 99),
                "warded": rng.random() < 0.3,
                "kind": rng.choice(["rat", 'a, "b"|c']),
            }
            for _ in range(rng.randrange(15))
        ]
        pick = brain.npc().decide(state := {"mana": rng.randrange(10), "foe": foes})
        steps.append((state, -1 if pick is None else pick))
    record(to, run("recorder", "--to", to, *SHAPE).stdout, tmp_path, steps)
    log = tmp_path / "play-1.csv"
    assert npcsmith.check(brain, log).accuracy == 1
    assert lists_in(log) == [state["foe"] for state, _ in steps]


def lists_in(logs):
    found = study(logs, action=[], shape=ListOptions.of([], ["target=foe"], None))
    people = gather(found.log, "foe")
    columns = {
        name: np.take(each.labels, each.values) if each.kind == "text" else each.values
        for name, each in people.fields.items()
    }
    assert not found.log.warnings
    everyone = [{name: each[at] for name, each in columns.items()} for at in range(len(people))]
    return [everyone[a:b] for a, b in pairwise(people.firsts)]


def test_any_lists_in_several_files_come_back_whole(tmp_path):
    rng, wanted = Random(0), []
    source = run("recorder", "--to", "python", *SHAPE).stdout

    def foe():
        kind = "k" + "".join(rng.choices('a,|"1 é;', k=rng.randrange(6))).strip()
        return {"hp": round(rng.uniform(-9, 9), 3), "warded": rng.random() < 0.5, "kind": kind}

    for most, rows in (0, 5), (3, 900), (256, 3), (12, 40):
        wanted += (lists := [[foe() for _ in range(rng.randint(0, most))] for _ in range(rows)])
        record("python", source, tmp_path, [({"mana": 1, "foe": each}, -1) for each in lists])
    assert lists_in(sorted(tmp_path.glob("*.csv"))) == wanted


@pytest.mark.parametrize("to", CODE)
def test_slots_keeps_the_first_of_a_list(tmp_path, to):
    foes = [{"hp": hp, "warded": False, "kind": "rat"} for hp in range(1, 6)]
    steps = [({"mana": 9, "foe": foes[:count]}, 0) for count in (5, 1)]
    record(to, run("recorder", "--to", to, *SHAPE, "--slots", 3).stdout, tmp_path, steps)
    assert lists_in(tmp_path / "play-1.csv") == [foes[:3], foes[:1]]


def crowds(rng, count):
    return [
        {"mana": rng.randrange(9), "foe": [{"hp": rng.randint(1, 99)} for _ in range(size)]}
        for size in rng.choices(range(16), k=count)
    ]


def fleeing(state):
    return "flee" if len(state["foe"]) > 10 else "stay"


@pytest.mark.parametrize("written_by", ["recorder", "json", "slots"])
def test_the_command_that_audit_prints_gives_a_brain_for_the_same_state(
    tmp_path, monkeypatch, written_by
):
    monkeypatch.chdir(tmp_path)
    played, unseen = crowds(Random(0), 400), crowds(Random(1), 50)
    if written_by == "recorder":
        source = run("recorder", "--to", "python", "--columns", "mana", "--list", "foe=hp").stdout
        with closing(load_python(source).Recorder(".")) as recorder:
            for state in played:
                recorder.observe(state)
                recorder.act(fleeing(state))
        log, plain = recorder.path, npcsmith.learn(recorder.path, "action", episode="episode")
        assert decisions(plain, "python", unseen) == [*map(fleeing, unseen)]
    elif written_by == "json":
        log = Path("play.jsonl")
        log.write_text("\n".join(json.dumps({**x, "action": fleeing(x)}) for x in played))
    else:
        blank = {f"foe{slot}_hp": "" for slot in range(15)}
        slots = [{f"foe{n}_hp": x["hp"] for n, x in enumerate(s["foe"])} for s in played]
        rows = [{**blank, **x, "action": fleeing(s)} for s, x in zip(played, slots, strict=True)]
        log = write_log(Path("play.csv"), rows)
    command = run("audit", log, "--action", "action").stdout.rpartition("npcsmith ")[2]
    assert "--list foe" in command
    run(*command.split())
    assert decisions(npcsmith.load("npc.toml"), "python", unseen) == [*map(fleeing, unseen)]


def test_numbered_inputs_that_are_always_there_are_no_list(tmp_path):
    rows = [{"p1_hp": n % 7, "p2_hp": n % 5, "action": "ab"[n % 3 > 0]} for n in range(99)]
    log = write_log(tmp_path / "play.csv", rows)
    assert "--list" not in run("audit", log, "--action", "action").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("foe[0..].hp,action\n1,a\n" + "1|" * 256 + "1,b\n", "line 3: the list `foe` has 257"),
        ("foe[0..].hp,foe1_hp,action\n1|2,3,a\n4,5,b\n", "needs the name `foe1_hp`"),
    ],
    ids=["too long", "name taken"],
)
def test_a_list_that_cannot_be_read_is_explained(tmp_path, text, message):
    (log := tmp_path / "play.csv").write_text(text)
    assert message in words(run("audit", log, "--action", "action", status=1))


def test_a_candidate_may_hold_a_vector_from_the_recorder_to_every_export(tmp_path):
    rng = Random(0)

    def step():
        foes = [{"pos": [rng.randint(-99, 99), rng.randint(-99, 99)]} for _ in range(3)]
        places = [each["pos"][1] for each in foes]
        return {"foe": foes}, places.index(max(places))

    source = run("recorder", "--to", "python", "--list", "foe=pos", "--pick", "target").stdout
    record("python", source, tmp_path, [step() for _ in range(300)])
    run("learn", tmp_path / "play-1.csv", "--pick", "target=foe", "-o", tmp_path / "npc.toml")
    brain, steps = npcsmith.load(tmp_path / "npc.toml"), [step() for _ in range(20)]
    states, picks = map(list, zip(*steps, strict=True))
    for runtime in ("library", "python", "lua51", "gdscript", "typescript"):
        assert decisions(brain, runtime, states) == picks, runtime

    record(
        "python", run("recorder", tmp_path / "npc.toml", "--to", "python").stdout, tmp_path, steps
    )
    assert npcsmith.check(brain, tmp_path / "npc-1.csv").accuracy == 1
    compile_typescript(
        tmp_path, {"r.ts": run("recorder", tmp_path / "npc.toml", "--to", "typescript").stdout}
    )


def test_recorders_of_lists_pass_their_linters(tmp_path):
    """With the names of their own parts for lists and fields."""
    shape = (
        "--list",
        "text=observed,slots,each:bool",
        "--list",
        "2nd foe=end",
        "--pick",
        "slot=text",
    )
    for suffix in CODE.values():
        run("recorder", *shape, "-o", tmp_path / f"recorder{suffix}")
    need_module("ruff", "ruff"), need_module("gdtoolkit", "gdtoolkit")
    for linter in ["ruff", "check"], ["gdtoolkit.linter"]:
        output_of(sys.executable, "-m", *linter, ".", folder=tmp_path)
    output_of(need("luacheck", "lua-check"), ".", folder=tmp_path)
    texts = {path.suffix: path.read_text("utf-8") for path in tmp_path.glob("recorder.*")}
    compile_typescript(tmp_path, {"recorder.ts": texts[".ts"]})
    run_csharp(texts[".cs"], "class Program { static void Main() {} }")
    run_cpp('#include "driver.h"\n#include "r.h"\nint main() {}', {"r.h": texts[".h"]})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--list", "foe"], "give a name and fields"),
        (["--list", "foe=hp,hp"], "two columns called `foe0_hp`"),
        (["--columns", "hp", "--pick", "target=foe"], "Name the fields of `foe`"),
    ],
)
def test_a_bad_list_is_explained(arguments, message):
    assert message in words(run("recorder", "--to", "lua", *arguments, status=2))


@pytest.mark.parametrize("nobody", [[], {}])
def test_a_played_log_can_be_checked_although_a_list_stays_empty(tmp_path, nobody):
    brain = parse_brain(
        'format = 1\n[lists.foe]\nhp = {}\nkind = { values = ["orc"] }\n'
        """[picks.target]\nfrom = "foe"\nscore = "(foe.kind == 'orc') - foe.hp"\n"""
        '[scores.action]\nrest = "0.5"\nfight = "count(foe)"\n'
    )
    calm = {"foe": nobody}, {"action": "rest", "target": None}
    fight = {"foe": [{"hp": 3, "kind": "orc"}]}, {"action": "fight", "target": 0}
    for name, steps in {"calm": [calm, calm], "mixed": [calm, fight]}.items():
        (tmp_path / f"{name}.csv").write_text(log_text([Episode(*zip(*steps, strict=True), {})]))
    assert "foe," not in (tmp_path / "mixed.csv").read_text()
    for log in tmp_path / "calm.csv", tmp_path:
        assert npcsmith.check(brain, log).accuracy == 1
        assert not read_play(brain, log).warnings
    assert npcsmith.refit(brain, tmp_path, grow=1) == brain
