"""Released brains and saves give the release's decisions, in the library and in every export."""

import json
import sys
import types
from functools import cache
from pathlib import Path

import pytest

import npcsmith

HERE = Path(__file__).parent
RUNS = {path.stem: json.loads(path.read_bytes()) for path in sorted(HERE.glob("recorded/*.json"))}
RUNTIMES = ["library", "python", "csharp", "lua51", "lua54", "luajit21"]
SAVERS = ["library", "python", "csharp", "lua"]
TABLES = [name for name, run in RUNS.items() if "lessons" in run]


@cache
def exported(name, to, teachable):
    return npcsmith.export(npcsmith.load(HERE / f"brains/{name}.toml"), to, teachable=teachable)


def script(name, case):
    """The calls that a game makes on a new NPC, each a method's name and its arguments."""
    run = RUNS[name]
    calls = [["decide", *step] if step else ["reset"] for step in run["steps"]]
    if case == "taught":
        return [*(["teach", *lesson] for lesson in run["lessons"]), ["reset"], *calls]
    if case == "saved again":
        return [["restore", run["saves"]["library"]], ["resave"], *calls]
    return [["restore", run["saves"][case]], *calls] if case in SAVERS else calls


def cases(name):
    """What an NPC starts from. Runtimes that saved the same text make one case."""
    savers = {text: saver for saver, text in RUNS[name].get("saves", {}).items()}
    taught = [*savers.values(), "saved again", "untaught"] if savers else []
    return ["plain", *taught, *["taught"] * (name in TABLES)]


def play(run, calls, new, call, pack=lambda value: value, mask=set, scored=True):
    """A line for each decision: an action for each column, then every score."""
    columns, npc, lines = list(run["actions"]), new(), []

    def by_column(value):
        return value if len(columns) > 1 else {columns[0]: value}

    def as_passed(values):
        return pack(values) if len(columns) > 1 else values[columns[0]]

    for method, *given in calls:
        if method in ("decide", "teach"):
            given[0] = pack(dict(zip(run["inputs"], given[0], strict=True)))
        if method == "decide":
            state, random, allowed = given
            allowed = allowed and as_passed({c: mask(each) for c, each in allowed.items()})
            chosen = by_column(call(npc, method, state, *[random] * (random is not None), allowed))
            lines.append([chosen[column] for column in columns])
            if scored and "scores" in run:
                scores = by_column(npc.scores)
                lines[-1] += [scores[c][action] for c in columns for action in run["actions"][c]]
        elif method == "teach":
            call(npc, method, given[0], as_passed(dict(zip(columns, given[1], strict=True))), None)
        elif method == "resave":
            saved, npc = call(npc, "save", None), new()
            call(npc, "restore", saved, None)
        else:
            call(npc, method, *given, None)
    return lines


def call_python(npc, method, *arguments):
    *arguments, allowed = arguments
    return getattr(npc, method)(*arguments, **{} if allowed is None else {"allowed": allowed})


def play_library(name, calls, teachable):
    brain = npcsmith.load(HERE / f"brains/{name}.toml")
    return play(RUNS[name], calls, brain.npc, call_python, scored=False)


def play_python(name, calls, teachable):
    module = sys.modules["released"] = types.ModuleType("released")
    exec(compile(exported(name, "python", teachable), name, "exec"), module.__dict__)
    return play(RUNS[name], calls, module.Brain, call_python)


def play_lua(name, calls, teachable, lua):
    def call(npc, method, *arguments):
        return npc[method](npc, *arguments)

    def mask(actions):
        return lua.table_from(dict.fromkeys(actions, True))

    new = lua.execute(exported(name, "lua", teachable)).new
    return play(RUNS[name], calls, new, call, lua.table_from, mask)


def csharp_statements(run, calls):
    """The same calls in C#, by the names that the release gave to types, fields and members."""
    names, columns = run["csharp"], list(run["actions"])
    prefix = names["prefix"]

    def value(name, given):
        if name in names["values"]:
            return names["values"][name].get(str(given), names["unlisted"][name])
        if name in names["flags"]:
            return json.dumps(bool(given))
        spelt = {None: "double.NaN", float("inf"): "1 / 0.0", float("-inf"): "-1 / 0.0"}
        return spelt.get(given, repr(given))

    def member(column, action):
        return names["actions"][column][run["actions"][column].index(action)]

    yield f"var npc = new {prefix}Brain(); {prefix}State s;"
    for method, *given in calls:
        if method in ("decide", "teach"):
            pairs = zip(names["fields"], run["inputs"], given[0], strict=True)
            fields = ", ".join(f"{field} = {value(name, each)}" for field, name, each in pairs)
            yield f"s = new {prefix}State {{ {fields} }};"
        if method == "decide":
            arguments = ["in s", *[repr(given[1])] * (given[1] is not None)]
            for column, allowed in (given[2] or {}).items():
                flags = json.dumps([action in allowed for action in run["actions"][column]])
                arguments.append(f"new[] {{ {flags[1:-1]} }}")
            shown = [f"(int)a.{field}" for field in names["columns"]] or ["(int)a"]
            if "scores" in run:
                shown += [f"npc.ScoreOf({each})" for c in columns for each in names["actions"][c]]
            yield f"{{ var a = npc.Decide({', '.join(arguments)}); Show({', '.join(shown)}); }}"
        elif method == "teach":
            shown = [member(*pair) for pair in zip(columns, given[1], strict=True)]
            fields = ", ".join(map("{} = {}".format, names["columns"], shown))
            action = f"new {prefix}Actions {{ {fields} }}" if fields else shown[0]
            yield f"npc.Teach(in s, {action});"
        elif method == "resave":
            yield f"{{ var t = npc.Save(); npc = new {prefix}Brain(); npc.Restore(t); }}"
        else:
            yield f"npc.{method.title()}({', '.join(map(json.dumps, given))});"


CSHARP = """using System; using System.Globalization; using System.Linq;
static class Program {
    static void Show(params double[] all) => Console.Write(
        string.Join(" ", all.Select(x => x.ToString("R", CultureInfo.InvariantCulture))) + ";");
    %s
    static void Main() { %s }
}"""


@pytest.fixture(scope="module")
def csharp_lines(run_csharp, tmp_path_factory):
    found = {}
    for teachable in False, True:
        folder = tmp_path_factory.mktemp("csharp")
        jobs = [(n, case) for n in RUNS for case in cases(n) if (case != "plain") == teachable]
        for name, _ in jobs:
            (folder / f"{name}.cs").write_text(exported(name, "csharp", teachable), "utf-8")
        bodies = ["\n".join(csharp_statements(RUNS[n], script(n, case))) for n, case in jobs]
        methods = "\n".join(f"static void Run{i}() {{ {body} }}" for i, body in enumerate(bodies))
        main = "".join(f"Run{i}(); Console.WriteLine();" for i in range(len(jobs)))
        (folder / "Program.cs").write_text(CSHARP % (methods, main), "utf-8")
        for job, printed in zip(jobs, run_csharp(folder).splitlines(), strict=True):
            actions = list(RUNS[job[0]]["actions"].values())
            rows = [[float(word) for word in line.split()] for line in printed.split(";")[:-1]]
            found[job] = [
                [each[int(row[i])] for i, each in enumerate(actions)] + row[len(actions) :]
                for row in rows
            ]
    return found


@pytest.mark.parametrize("runtime", RUNTIMES)
@pytest.mark.parametrize("name", RUNS)
def test_the_decisions_are_the_releases(name, runtime, request):
    run = RUNS[name]
    width = len(run["actions"])
    for case in cases(name):
        arguments = name, script(name, case), case != "plain"
        if runtime == "csharp":
            lines = request.getfixturevalue("csharp_lines")[name, case]
        elif runtime.startswith("lua"):
            lines = play_lua(*arguments, request.getfixturevalue("new_lua")(runtime))
        else:
            lines = (play_library if runtime == "library" else play_python)(*arguments)
        fresh = case in ("plain", "untaught")
        assert [line[:width] for line in lines] == run["fresh" if fresh else "restored"], case
        if fresh and runtime != "library":
            for line, scores in zip(lines, run.get("scores", []), strict=False):
                assert line[width:] == pytest.approx(scores, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("name", RUNS)
def test_a_brain_opens_whole_and_is_saved_as_it_was(name, tmp_path):
    path = HERE / f"brains/{name}.toml"
    brain = npcsmith.load(path)
    assert {column: [*each] for column, each in brain.decisions.items()} == RUNS[name]["actions"]
    assert brain.size == RUNS[name]["size"]
    npcsmith.save(brain, tmp_path / "copy.toml")
    assert (tmp_path / "copy.toml").read_text("utf-8") == path.read_text("utf-8")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", RUNS)
def test_the_predictions_for_a_log_are_the_releases(name):
    brain = npcsmith.load(HERE / f"brains/{name}.toml")
    assert npcsmith.predict(brain, HERE / f"logs/{name}.csv") == RUNS[name]["predicted"]
