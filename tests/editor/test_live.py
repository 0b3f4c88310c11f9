"""The editor beside a running game: a stand-in in this process, and the Godot sample."""

import json
import re
import shutil
import sys
import time
from pathlib import Path
from random import Random

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.editor.outcomes import Outcomes
from npcsmith.simulate import history
from npcsmith.simulate.corrections import Corrections
from npcsmith.simulate.linked import LinkedGame
from npcsmith.simulate.watching import Watch
from support.brains import KINDS
from support.controls import random_steps
from support.crowds import crowded_brain, crowded_state
from support.editor import Client, Editor
from support.moves import SHOOTER, shooter_state
from support.places import ROOT
from support.programs import need
from support.runtimes import Step
from support.samples import run

GUARD = """format = 1
[inputs]
noise = { min = 0, max = 10 }
# light = { min = 0, max = 1 }
[modes.calm]
scores.action = { rest = "1" }
go = [{ to = "alert", when = "noise > 5" }]
[modes.alert]
scores.action = { search = "1", shout = "2*(since(noise > 5) > 3)" }
go = [{ to = "calm", after = 20 }]
"""
JUMPER = """format = 1
[inputs]
x = { min = 0, max = 1 }
[scores.action]
wait = "0.5"
jump = "x > 0.9"
"""
JUMPING = """from random import Random
from npc import Brain
npc = Brain()
while True:
    dice = Random(npc.next_game())
    xs = [dice.random() for _ in range(30)]
    npc.end_game({"right": sum((npc.decide({"x": x}) == "jump") == (x > 0.6) for x in xs)})
"""
PICKER = """format = 1
[inputs]
gap = { min = -400, max = 400 }
rotten = { type = "bool" }
[scores.action]
wait = "0.5"
left = "gap < -350"
right = "gap > 350"
"""


def until(test):
    """The server notes a decision just after it has answered."""
    for _ in range(3000):
        if found := test():
            return found
        time.sleep(0.01)
    raise TimeoutError


class Game(Client):
    """The editor's server with --live, and a stand-in that finds it by itself."""

    def __init__(self, text):
        Path("npc.toml").write_text(text, encoding="utf-8")
        super().__init__(Path("npc.toml"))
        self.studio.go_live(None)
        self.connect()

    def connect(self):
        until(Path(".npcsmith-link").exists)
        exec(npcsmith.export(npcsmith.load(self.path), "python", link=True), made := {})
        self.Brain, self.link = made["Brain"], made["NpcsmithLink"]
        self.npc = self.Brain()
        self.npc.next_game()

    def hears(self, *noises):
        return [self.npc.decide({"noise": each}) for each in noises]

    def rewrite(self, old, new):
        text = self.post("brain").json["text"]
        assert old in text
        draft = {"text": text.replace(old, new), "base": text, "label": "File"}
        self.post("typing", box='["file", [], 0]', draft=draft)
        return self.post("apply", box='["file", [], 0]')

    def now(self, count):
        until(lambda: self.studio._game.watch.history.count == count)
        return self.ask("now", bins=480)

    @property
    def live(self):
        return self.post("status").json["live"]


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    opened = []
    yield lambda text: opened.append(Game(text)) or opened[-1]
    for each in opened:
        if each.link.connection:
            each.link.connection.close()
        each.studio.close()
    assert not Path(".npcsmith-link").exists()


def test_an_edit_acts_on_the_next_decision_and_keeps_the_mode_and_timers(game):
    guard = game(GUARD)
    assert guard.hears(0, 9, 0, 0) == ["rest", "search", "search", "search"]
    assert guard.rewrite("since(noise > 5) > 3", "since(noise > 7.5) > 4").status_code == 200
    assert guard.hears(0, 0, 0) == ["search", "search", "shout"]
    guard.rewrite("after = 20", "after = 7")
    assert guard.hears(0, 0) == ["shout", "rest"]
    assert guard.now(9)["doing"] == "calm · rest"


def test_an_edited_npc_keeps_a_mode_that_has_moved_and_a_timer_beside_a_new_one():
    old = parse_brain(GUARD).npc()
    for noise in 9, 0, 0, 0:
        old.decide({"noise": noise})
    text = GUARD.replace("[modes.alert]", '[modes.shy]\nscores.action.rest = "1"\n[modes.alert]')
    new = parse_brain(text.replace('search = "1"', 'search = "1 + ever(noise > 9.5)"')).npc()
    new._inherit(old)
    assert (new.decide({"noise": 0}), new.current_mode()) == ("shout", "alert")


@pytest.mark.parametrize(
    ("new", "said"),
    [
        ('rest = "1 +"', ""),
        ('nap = "1"', "no action `nap`"),
        ('rest = "light", shout = "1"', "light"),
    ],
)
def test_a_mistake_never_reaches_the_game(game, new, said):
    guard = game(GUARD)
    guard.rewrite("# light", "light")
    guard.rewrite('rest = "1"', 'rest = "1", search = "2"')
    assert guard.hears(0) == ["search"]
    guard.rewrite('rest = "1", search = "2"', new)
    assert guard.hears(0, 0) == ["search", "search"]
    assert said in guard.live["misfit"] and guard.live["isLinked"]
    guard.post("undo")
    guard.hears(0)
    assert not guard.live["misfit"]


def test_the_designer_chooses_an_npc_and_looks_back_on_a_bounded_past(game, monkeypatch):
    monkeypatch.setattr(history, "MOST_KEPT", 30)
    guard = game(GUARD)
    other = guard.Brain()
    for turn in range(80):
        if turn == 40:
            assert (guard.now(40)["npcs"], guard.now(40)["doing"]) == ([1, 2], "calm · rest")
            guard.post("watch", npc=2)
        guard.hears(1)
        other.decide({"noise": 6 + turn / 100})
    guard.ask("section", key=["modes", "calm"], opened={}, page=0)
    assert guard.now(80)["spots"][0][1:] == ["noise", 6.79]
    assert guard.post("pause", is_paused=True).json["live"]["paused"] == {
        "skipped": 50,
        "total": 30,
    }
    moment = guard.ask("moment", at=3, what_if={})
    assert (moment["row"], moment["inputs"][0]["value"]) == (54, "6.53")
    for _ in range(300):
        guard.hears(1)
    assert guard.ask("now", bins=0)["npcs"] == [1]
    assert guard.ask("now", bins=0)["watched"] == 1


def test_a_game_may_misbehave_and_another_take_its_place(game):
    guard = game(GUARD)
    guard.rewrite('rest = "1"', 'rest = "1", search = "2"')
    guard.link.connection.sendall(b"nonsense\n")
    assert guard.hears(0) == ["rest"]
    assert "no JSON object" in until(lambda: guard.live["fault"])
    guard.connect()
    assert guard.hears(0) == ["search"] and not guard.live["fault"]


def test_corrections_are_marked_kept_as_a_log_and_learned_from(game):
    live, dice = game(JUMPER), Random(0)
    for x in [dice.random() * 0.5 for _ in range(200)]:
        live.npc.decide({"x": x})
    for turn in range(40):
        assert live.npc.decide({"x": 0.7 + turn / 400}) == "wait"
        if turn != 20:
            live.npc.correct("jump")
    live.npc.decide({"x": 0})
    lanes = {each["title"]: each for each in live.now(241)["timeline"]["lanes"]}
    assert lanes["You took over"]["shares"] == [0] * 200 + [1] * 20 + [0] + [1] * 19 + [0]
    proposal = live.proposals("teach")[0]
    assert proposal["notes"] == [
        "Does 100.0% of what you did at 39 moments, up from 0.0%.",
        "Changes 0.0% of what it did at the 171 you left alone.",
    ]
    live.post("accept", proposal=0)
    assert [live.npc.decide({"x": x}) for x in (0.4, 0.75, 0.85)] == ["wait", "jump", "jump"]
    assert len(list(Path("npc-corrections").iterdir())) == 2
    assert json.loads(run("check", "npc.toml", "npc-corrections", "--json").stdout)["rows"] == 39


def test_an_npc_that_remembers_is_corrected_in_the_mode_that_it_was_in(game):
    guard = game(GUARD.replace("> 3)", "> 12)") + '[log]\nepisode = "episode"\n')
    for _ in range(6):
        guard.npc.reset()
        guard.hears(0, 0, 9, *[0] * 5)
        for _ in range(10):
            guard.hears(0)
            guard.npc.correct("shout")
    guard.hears(0)
    guard.now(109)
    assert "100.0% of what you did at 60 moments" in guard.proposals("teach")[0]["notes"][0]
    guard.post("accept", proposal=0)
    guard.npc.reset()
    assert guard.hears(0, 9, *[0] * 7) == ["rest", *["search"] * 6, "shout", "shout"]


def test_one_takeover_teaches_a_shooter_output_by_output_although_a_list_stays_empty(game):
    live = game(SHOOTER)
    for turn in range(200):
        state = shooter_state(Random(turn)) | {"pickup": [], "hp": 80 if turn < 140 else 10}
        did = live.npc.decide(state)
        if turn >= 140:
            live.npc.correct(did | {"fire": "shoot"})
    live.npc.decide(state | {"hp": 80})
    assert live.now(201).get("fault") is None
    proposal = live.proposals("teach")[0]
    assert proposal["words"].startswith("fire: ")
    assert proposal["notes"] == [
        "Does 100.0% of what you did at 60 moments, up from 0.0%.",
        "Changes 0.0% of what it did at the 111 you left alone.",
    ]


def test_the_game_is_ended_although_a_takeover_cannot_be_saved(tmp_path):
    (tmp_path / "npc-corrections").write_text("a file in the folder's place")
    command = f'"{sys.executable}" -c "import time; time.sleep(20)"'
    watch = Watch(parse_brain(GUARD), command, Corrections(tmp_path / "npc.toml", None))
    watch.corrections.add(1, history.Decision(0, "{}", {"action": "wait"}, None, 1))
    with pytest.raises(npcsmith.NpcsmithError, match="cannot write"):
        watch.close()
    assert watch._game.status() is not None


def test_a_correction_that_is_no_action_is_told(game):
    live = game(JUMPER)
    live.npc.decide({"x": 0})
    live.npc.correct({"move": "jump"})
    assert "correct was given `jump` for `move`" in until(lambda: live.live["fault"])


def every_kind():
    for kind, seed in ("amounts", 11), ("scores", 6), ("table", 1), ("network", 0):
        brain = KINDS[kind](seed)
        steps = random_steps(Random(0), brain, 40)
        yield brain, [each.state for each in steps if isinstance(each, Step)]
    yield crowded_brain(1), [crowded_state(Random(each)) for each in range(40)]
    yield parse_brain(SHOOTER), [shooter_state(Random(each)) for each in range(40)]


@pytest.mark.parametrize(("brain", "states"), list(every_kind()))
def test_every_kind_of_brain_is_followed_explained_and_edited_unharmed(game, brain, states):
    live, alone = game(brain_text(brain)), brain.npc()
    if brain.needs_random:
        alone.set_seed(3), live.npc.set_seed(3)
    for at, state in enumerate(states):
        if at == 20:
            live.rewrite("format = 1", "format = 1 # edited")
        assert live.npc.decide(state) == pytest.approx(alone.decide(state))
    for group in live.post("brain").json["outline"]:
        for item in group["items"]:
            live.ask("section", key=item["key"], opened={}, page=0)
    now = live.now(len(states))
    assert now.get("fault") is None and now["timeline"]["total"] == len(states)
    live.post("pause", is_paused=True)
    assert live.ask("moment", at=9, what_if={})["outputs"]
    assert live.ask("figures", exact=True)["total"] == len(states)


def test_play_and_tune_show_outcomes_before_and_after(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("npc.toml").write_text(JUMPER)
    Path("game.py").write_text(JUMPING)
    npcsmith.export(npcsmith.load("npc.toml"), "python", "npc.py", link=True)
    place = LinkedGame(f'"{sys.executable}" -S game.py', 30, 1000)
    page = Client(Path("npc.toml"), outcomes=Outcomes(place, 1))
    assert page.ask("outcomes")["games"] == 0
    assert page.proposals("play") == []
    (saved,) = page.ask("outcomes")["pairs"]
    assert 19 < float(saved["after"]) < 23
    assert len(page.proposals("tune", outcome="right", way="Raise", budget="240")) == 1
    page.post("accept", proposal=0)
    (tuned,) = page.ask("outcomes")["pairs"]
    assert tuned["before"] == saved["after"] and float(tuned["after"]) > 24


def test_a_dragged_threshold_changes_the_npc_in_the_running_godot_sample(browser, tmp_path):
    made = shutil.ignore_patterns("picker.*", "recorder.*", "*.csv", ".godot")
    folder = shutil.copytree(ROOT / "examples/godot", tmp_path / "godot", ignore=made)
    (path := folder / "picker.toml").write_text(PICKER)
    npcsmith.export(npcsmith.load(path), "gdscript", folder / "picker.gd", link=True)
    command = f'"{need("godot", "godot")}" --headless --path .'
    page = browser.new_page(viewport={"width": 1366, "height": 700})
    editor = Editor(page, path, ["--run", command])
    try:
        doing, expect = page.locator(".doing"), editor.expect
        expect(doing).to_have_text("wait")
        expect(editor.card("left").locator(".now")).to_be_visible()
        editor.drag(editor.card("left").locator(".handle.along-x"), 280)
        expect(doing).to_have_text("left")
        editor.click("Timeline")
        lane = page.locator(".lane").filter(has_text="In the game")
        expect(lane).to_have_text(re.compile("left$"))
        page.locator(".overlay").click(position={"x": 2, "y": 45})
        expect(page.locator(".moment")).to_be_visible()
        editor.press("Home")
        expect(page.locator(".moment .player")).to_have_text("wait")
        expect(page.locator(".moment .npc")).to_have_text("left")
    finally:
        page.close()
        editor.server.terminate()
        editor.server.communicate()
    assert editor.faults == []
