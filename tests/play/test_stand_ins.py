"""Each language's stand-in, in its real runtime, with npcsmith at the other end of the link."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.simulate import linked
from npcsmith.simulate.cast import Cast, Keep
from npcsmith.simulate.link import Listener
from npcsmith.simulate.stand_ins import Answers, correction_in
from support import runtimes
from support.brains import KINDS
from support.controls import random_steps
from support.crowds import crowded_brain, crowded_state
from support.moves import SHOOTER, shooter_state
from support.programs import DRIVERS, need, output_of, write_files
from support.runtimes import RESET, Seed, Step, Turn, Variant, lua_literal, nearly, results
from support.samples import run

every_language = pytest.mark.parametrize("runtime", ["python", "csharp", "gdscript", "luau"])
METHODS = {Turn: "turn", Variant: "use_variant", Seed: "set_seed"}
# The C# driver can neither print a seed nor pass a dictionary.
CSHARP_CALLS = """public void Start() => NextGame();
public void Finish() => EndGame(new System.Collections.Hashtable { ["won"] = true });
public void CorrectToDefaults() => Correct(default);
public int NextGame()"""
LOVE_CONF = """function love.conf(settings)
  for name in pairs(settings.modules) do settings.modules[name] = false end
end
function love.errorhandler(message) print(message) os.exit(1) end
"""
WALKER = """format = 1
[inputs]
x = {}
[scores.action]
left = "x"
right = "5"
"""
CHOOSER = """format = 1
[lists.foe]
hp = {}
[picks.target]
from = "foe"
score = "foe.hp"
[scores.stance]
crouch = "0"
stand = "1"
[amounts]
pace = "3"
"""
CHOSEN = {"target": 0, "stance": "crouch", "pace": 0.0}
READER = """format = 1
[inputs]
pos_x = { of = "pos" }
pos_y = { of = "pos" }
kind = { values = ["1", "true", 'a"b'] }
up = { type = "bool" }
gap = { min = 0, max = 9, missing = 7 }
[lists.foe]
hp = {}
[amounts]
sum = '''pos_x + 10*pos_y + gap + sum(foe.hp)
    + 100*(kind == '1') + 200*(kind == 'true') + 400*(kind == 'a"b') + 800*up'''
"""


def in_love(source, calls):
    """In the place of Luau, which has no sockets."""
    driver = (DRIVERS / "driver.lua").read_text("utf-8").replace("table.unpack", "unpack")
    main = f"local Brain = (function()\n{source}\nend)()\n{driver}"
    main += f"print(perform({lua_literal(calls)}))\nos.exit(0)"
    with tempfile.TemporaryDirectory() as folder:
        write_files(folder, {"conf.lua": LOVE_CONF, "main.lua": main})
        home = {"XDG_DATA_HOME": str(Path(folder, "home"))}
        return json.loads(output_of(need("love", "love"), folder, env=home))


def script_of(steps, who=0):
    def call(each):
        if type(each) in METHODS:
            return who, METHODS[type(each)], *each
        return (who, "reset") if each == RESET else (who, "decide", each)

    return [call(each) for each in steps]


def with_stand_in(monkeypatch, brain, runtime, script):
    """What `results` gives for the script as one game, played by the stand-in."""
    export = npcsmith.export

    def stand_in(brain, to, teachable):
        return export(brain, to, link=True).replace(
            "public int NextGame()", CSHARP_CALLS * (to == "csharp")
        )

    with monkeypatch.context() as patch:
        patch.setattr(npcsmith, "export", stand_in)
        patch.setattr(runtimes, "_in_luau", in_love)
        if runtime == "csharp":
            return results(brain, runtime, [(0, "start"), *script, (0, "finish")])
        return results(brain, runtime, [(0, "next_game"), *script, (1, "end_game", {"won": 1})])[1:]


class Driven:
    """Stands for the game's process. The drivers start the runtime, from a thread."""

    def __init__(self, monkeypatch, *arguments):
        self.monkeypatch, self.arguments = monkeypatch, arguments
        monkeypatch.setattr(linked, "Launched", self.launch)

    def launch(self, command, variables):
        self.monkeypatch.setenv(*variables.popitem())
        self.run = ThreadPoolExecutor().submit(with_stand_in, self.monkeypatch, *self.arguments)
        return self

    def status(self, seconds=0):
        if wait([self.run], seconds).done:
            self.run.result()
            return 0

    def last_output(self):
        return ""

    def end(self):
        pass


def cases():
    for kind, seed in ("amounts", 11), ("scores", 6), ("table", 1):
        brain = KINDS[kind](seed)
        yield brain, [random_steps(Random(who), brain, 60) for who in (0, 1)]
    yield crowded_brain(1), [[crowded_state(rng) for _ in range(60)] for rng in map(Random, "ab")]

    buttons = parse_brain(SHOOTER.replace('"move_x", "move_y"', '"left", "right", "up", "down"'))
    yield buttons, [[shooter_state(rng) for _ in range(60)] for rng in map(Random, "ab")]


@every_language
@pytest.mark.parametrize(("brain", "steps"), list(cases()))
def test_a_linked_game_and_the_plain_export_decide_alike(monkeypatch, runtime, brain, steps):
    seeds = [[Seed(who + 5)] * brain.needs_random for who in (0, 1)]
    turns = zip(*(script_of(seeds[who] + steps[who], who) for who in (0, 1)), strict=False)
    script = [call for pair in turns for call in pair]
    script.insert(50, (1, "take_over"))
    game = Driven(monkeypatch, brain, runtime, script)
    with closing(linked.LinkedGame("game", 60, 1000).open(brain)) as session:
        played = session.play(7, Cast(brain, 7, Keep.CHOICES))
    plain = results(brain, runtime.replace("luau", "luajit21"), script, teachable=False)
    assert game.run.result() == nearly(plain)
    assert sum(len(each.choices) for each in played.episodes) == len(plain) > 80
    assert played.outcome == {"won": 1}


@every_language
def test_npcsmith_decides_until_it_stops_and_the_game_goes_on(monkeypatch, runtime):
    theirs, ours = parse_brain(WALKER), parse_brain(WALKER.replace('"x"', '"x + 10"'))
    game = Driven(monkeypatch, theirs, runtime, script_of([Step({"x": 1.0})] * 6))
    with pytest.raises(npcsmith.NpcsmithError, match="had not ended after 2 calls"):
        linked.LinkedGame("game", 60, 2).open(ours).play(7, Cast(ours, 7))
    assert game.run.result() == ["left"] * 3 + ["right"] * 3


@every_language
def test_with_nobody_listening_it_decides_by_itself(monkeypatch, runtime):
    with closing(Listener()) as gone:
        monkeypatch.setenv("NPCSMITH_LINK", gone.address)
    script = script_of([Step({"x": 1.0}), Step({"x": 9.0})])
    assert with_stand_in(monkeypatch, parse_brain(WALKER), runtime, script) == ["right", "left"]


@pytest.mark.parametrize(
    ("game", "program", "arguments"),
    [("odd_states.gd", "godot", "--headless --script odd_states.gd"), ("conf.lua", "love", ".")],
)
def test_an_engines_own_values_read_as_in_the_export(
    tmp_path, monkeypatch, game, program, arguments
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    ending = Path(game).suffix
    source = (Path(__file__).parent / f"scripted/odd_states{ending}").read_text("utf-8")
    write_files(".", {game: source, "npc.toml": READER, "project.godot": "", "main.lua": ""})
    run("export", "npc.toml", "--link", "-o", f"npc{ending}")
    command = f'"{need(program, program)}" {arguments}'
    found = json.loads(run("play", "npc.toml", "--run", command, "--games", 1, "--json").stdout)
    assert found["outcomes"]["alike"]["mean"] == 3 and found["conduct"]["amounts"]["sum"]["change"]


@every_language
@pytest.mark.parametrize(
    ("text", "state", "done"),
    [(WALKER, {"x": 1.0}, {"action": "left"}), (CHOOSER, {"foe": [{"hp": 1.0}]}, CHOSEN)],
    ids=["one output", "several"],
)
def test_a_correction_arrives_as_it_was_given(monkeypatch, runtime, text, state, done):
    brain, heard = parse_brain(text), []
    given = done.get("action") or done | {"target": int(runtime == "luau")}
    correction = (0, "correct_to_defaults") if runtime == "csharp" else (0, "correct", given)
    monkeypatch.setattr(Answers, "tell", lambda _, call: heard.append(correction_in(call, brain)))
    game = Driven(monkeypatch, brain, runtime, [(0, "decide", Step(state)), correction])
    with closing(linked.LinkedGame("game", 60, 1000).open(brain)) as session:
        session.play(7, Cast(brain, 7))
    assert game.run.result() and heard == [done]
