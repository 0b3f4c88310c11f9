"""`play --run`, with a small game in Python that misbehaves on request."""

import json
import signal
import socket
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.simulate.link import Listener
from npcsmith.simulate.outcomes import estimate
from support.places import DOCS
from support.samples import run, words

BRAIN = """format = 1
[inputs]
pos_x = { of = "pos", min = 0, max = 1 }
gait = { type = "text", values = ["Gait.WALK", "Gait.RUN"] }
[params]
edge = { value = 0.5, min = 0, max = 1 }
[variants.easy]
edge = 0.1
[variants.hard]
edge = 0.9
[scores.action]
jump = "pos_x < edge and gait == 'Gait.RUN'"
wait = "0.5"
"""
GAME = """
import enum, os, random, subprocess, sys, time
from npc import Brain, NpcsmithLink

def happens(event):
    return event in sys.argv

def note(pid):
    with open("pids", "a") as file:
        print(pid, file=file)

note(os.getpid())
if happens("helper"):
    note(subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"]).pid)
print("loading \\x1b[2J")
if happens("quit"): sys.exit()
if happens("absent"): time.sleep(60)
Gait, npcs = enum.Enum("Gait", "WALK RUN"), [Brain(), Brain()]
squad = {"size": 2}
squad["leader"] = squad
if happens("easy"): npcs[0].use_variant("easy")
while True:
    dice = random.Random(npcs[0].next_game() * (not happens("unseeded")))
    jumps = 0
    if happens("joins"): npcs[0].decide({"pos": (1, 0), "gait": None}), npcs[1].next_game()
    while happens("endless"): npcs[0].decide({"pos": (0, 0), "gait": None})
    for _ in range(0 if happens("idle") else 50):
        state = {"pos": (dice.random(), 2), "gait": Gait.RUN, "squad": squad}
        jumps += npcs[0].decide(state) == "jump"
        npcs[1].decide({**state, "gait": Gait.WALK, "map": "x" * 2_000_000 * happens("huge")})
    if happens("crash"): raise KeyError("the floor is missing")
    if happens("hang"): time.sleep(60)
    if happens("noise"): NpcsmithLink.connection.sendall(sys.argv[-1].encode() + b"\\n")
    if happens("unended"): continue
    npcs[0].end_game({"jumps": "many" if happens("text") else jumps, "won": jumps > 25})
    if happens("once"): break
    if happens("slow"): time.sleep(0.2)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("npc.toml").write_text(BRAIN)
    Path("my game.py").write_text(GAME)
    Path("pids").touch()
    run("export", "npc.toml", "--link", "-o", "npc.py")
    yield
    deadline = time.monotonic() + 10  # a killed process takes a moment to go
    for pid in pids():
        with suppress(psutil.NoSuchProcess):
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, "a game was left running"
                time.sleep(0.02)


def pids():
    return [int(each) for each in Path("pids").read_text().split()]


def command(events=""):
    return f'"{sys.executable}" -S "my game.py" {events}'


def play(events="", *options, status=0):
    arguments = "--run", command(events), "--games", 4, "--jobs", 1, *options
    return run("play", "npc.toml", *arguments, status=status)


def jumps(*arguments):
    return json.loads(play(*arguments, "--json").stdout)["outcomes"]["jumps"]["mean"]


def test_outcomes_conduct_and_log():
    found = json.loads(play("helper", "--json", "--log", "npc.csv").stdout)
    each = [game["outcomes"]["jumps"] for game in found["games"]]
    assert found["outcomes"]["jumps"] == estimate(each)._asdict() and len(set(each)) > 1
    assert found["conduct"]["mix"]["action"]["jump"] == sum(each) / 400
    assert Path("npc.csv").read_text().splitlines()[-1].startswith("8,")
    assert npcsmith.check(npcsmith.load("npc.toml"), "npc.csv").accuracy == 1
    mean, _, low, high, _ = estimate(each)
    assert f"jumps {mean:.1f} {low:.1f} to {high:.1f}" in words(play())


def test_an_npc_that_joins_late_may_ask_for_the_seed():
    assert jumps("joins") == jumps("")


def test_a_game_that_ignores_the_seed_is_pointed_out():
    assert "All 4 games went exactly alike" in words(play("unseeded"))
    assert "alike" not in words(play())


def test_the_same_games_on_two_cores_and_in_a_game_that_quits_after_each():
    alone = play("", "--json").stdout
    assert play("once", "--json").stdout == alone and len(pids()) == 5
    assert play("helper slow", "--json", "--jobs", 2).stdout == alone


def test_the_file_decides_and_the_command_line_wins_over_the_game():
    assert jumps("easy") < 10 < jumps("") < 35 < jumps("easy", "--variant", "hard")
    Path("npc.toml").write_text(BRAIN.replace("edge = 0.1", "edge = 1"))
    assert jumps("easy") == 50


@pytest.mark.parametrize(
    ("events", "said"),
    [
        ("quit", "exited with status 0 before it connected. It must call next_game()"),
        ("helper absent", "had not connected after 1 s"),
        ("helper crash", "status 1 too early"),
        ("crash", "KeyError: 'the floor is missing'"),
        ("hang", "seed 1000000: The game said nothing for 1 s"),
        ("endless", "had not ended after 300 calls"),
        ("unended", "must call end_game first"),
        ("huge", "over 1,000,000 bytes"),
        ("text", "`jumps` is `many`"),
        ("noise GET", "no JSON object"),
        ("noise " + "[" * 5000, "no JSON object"),
        ('noise "{}"', "does not know"),
        ('noise "{\\"call\\": \\"decide\\", \\"state\\": 3}"', "does not know"),
        ('noise "{\\"call\\": \\"decide\\", \\"state\\": {}}"', "has no `pos_x`"),
        ('noise "{\\"call\\": \\"open\\"}"', "no such call"),
    ],
    ids=lambda each: each[:20],
)
def test_a_fault_is_named_with_the_last_output(events, said):
    limits = "--timeout", 1 if "1 s" in said else 30, "--max-steps", 300
    printed = play(events, *limits, status=1).stderr
    assert said in printed and "Its last output was:\n  loading \\x1b[2J" in printed


def test_what_cannot_be_played_is_refused():
    assert "No NPC decided" in play("idle", status=1).stderr
    assert "No shell" in run("play", "npc.toml", "--run", "absent && a > b", status=1).stderr
    assert not Path("b").exists()
    Path("npc.toml").write_text(BRAIN + 'duck = "0"')
    assert "export has no action `duck`" in play(status=1).stderr
    assert "speak the link" in run("export", "npc.toml", "--link", "-o", "a.h", status=2).stderr
    assert "socket" not in npcsmith.export(parse_brain(BRAIN), "python")


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize(("jobs", "ending"), [(1, "SIGTERM"), (2, "SIGKILL")])
def test_no_game_is_left_when_npcsmith_is_ended(jobs, ending):
    arguments = "play", "npc.toml", "--run", command("hang"), "--jobs", str(jobs)
    with subprocess.Popen([sys.executable, "-m", "npcsmith", *arguments], stderr=-1) as process:
        while len(pids()) < jobs and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(getattr(signal, ending))
        # The workers hold this pipe until they have ended their games.
        assert b"Traceback" not in process.stderr.read()


def test_a_game_can_speak_the_link_from_its_page():
    lines = (DOCS / "link.md").read_text("utf-8").split("```json\n")[1].split("```")[0]
    Path("my game.py").write_text(f"""if True:
        import os, socket, struct
        port, key = os.environ["NPCSMITH_LINK"].split(":")
        link = socket.create_connection(("127.0.0.1", port))
        link.sendall((key + "\\n" + {lines!r}).encode())
        open("answers", "w").write(str(struct.unpack("<2d", link.makefile("rb").read(16))))""")
    assert "won 1.00 -" in words(play("", "--games", 1))
    assert Path("answers").read_text() == "(1000000.0, 1.0)"


def test_only_the_key_opens_the_link():
    with closing(Listener()) as listener, ThreadPoolExecutor() as pool:
        port, key = listener.address.split(":")
        assert listener._socket.getsockname()[0] == "127.0.0.1"
        accepted = pool.submit(listener.accept, lambda waited: waited < 30 or pytest.fail())
        silent, *strangers, game = (socket.create_connection(("127.0.0.1", port)) for _ in "1234")
        for each, sent in zip(
            strangers, (f"POST / HTTP/1.1\r\n\r\n{key}\n", "0" * 99), strict=True
        ):
            each.sendall(sent.encode())
            with each, suppress(ConnectionResetError):
                assert each.recv(1) == b""
        game.sendall(f'{key}\n{{"call": "next_game"}}\n'.encode())
        with closing(accepted.result()) as link, silent, game:
            assert link.receive(print) == {"call": "next_game"} and silent.recv(1) == b""
            link.send(struct.pack("<d", 5))
            assert game.recv(8) == struct.pack("<d", 5)


@pytest.mark.parametrize(
    ("values", "interval"),
    [([1] * 10, (0.722, 1)), ([0, 1] * 10, (0.299, 0.701)), ([2, 4, 6, 8, 10], (2.07, 9.93))],
)
def test_intervals_are_those_of_the_tables(values, interval):
    assert estimate(values)[2:4] == pytest.approx(interval, rel=0.005)
