"""What the link costs, and what a second core gains: python benchmarks/linking.py [link] [jobs]

Run it alone, since both are wall times. Languages whose runtime is absent are left out.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, closing
from pathlib import Path
from statistics import median

from measuring import npcsmith as command
from measuring import print_table

import npcsmith
from npcsmith.simulate.cast import Cast
from npcsmith.simulate.linked import LinkedGame

HERE = Path(__file__).resolve().parent
FIGHTER = HERE.parent / "generated/fighter/fighter.toml"
STEPS, ROUNDS = 2000, 15
PYTHON = f'"{sys.executable}" game.py'
GAMES = {
    "python": ("fighter.py", sys.executable, f"{PYTHON} bare"),
    "gdscript": ("fighter.gd", "godot", "godot --headless --script game.gd"),
    "lua": ("fighter.lua", "love", "love ."),
    "csharp": ("fighter.cs", "mcs", "mono Game.exe"),
}


def bare_round_trips(peer):
    """One byte in and eight out, on a blocking socket, with nothing done in between."""
    timeout = peer.gettimeout()
    peer.settimeout(None)
    for _ in range(STEPS):
        peer.sendall(b"12345678")
        peer.recv(1)
    peer.sendall(b"12345678")
    peer.settimeout(timeout)


def link_costs(brain):
    for language, (name, program, start) in GAMES.items():
        if not shutil.which(program):
            continue
        npcsmith.export(brain, language, name, link=True)
        if language == "csharp":
            subprocess.run(["mcs", "-langversion:7.2", "-optimize", "Game.cs", name], check=True)
        linked, bare = [], []
        with closing(LinkedGame(start, 30, 2 * STEPS).open(brain)) as session:
            for seed in range(ROUNDS):
                started = time.perf_counter()
                session.play(seed, Cast(brain, seed))
                played = time.perf_counter()
                bare_round_trips(session._link._peer)
                linked.append((played - started) / STEPS * 1e6)
                bare.append((time.perf_counter() - played) / STEPS * 1e6)
        ratio = median(a / b for a, b in zip(linked, bare, strict=True))
        yield language, f"{median(linked):.1f}", f"{median(bare):.1f}", f"{ratio:.2f}"


def job_gains(brain):
    npcsmith.export(brain, "python", "fighter.py", link=True)
    play = "play", FIGHTER, "--run", PYTHON, "--games", 300, "--json", "--jobs"
    one, two = command(*play, 1), command(*play, 2)
    assert one.printed == two.printed
    yield f"{one.seconds:.1f}", f"{two.seconds:.1f}", f"{one.seconds / two.seconds:.2f}"


def main(parts):
    brain = npcsmith.load(FIGHTER)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(HERE / "linked", folder, dirs_exist_ok=True)
        Path("project.godot").touch()
        Path("main.lua").touch()
        if "link" in parts:
            header = ["Language", "Linked decision (µs)", "Bare round trip (µs)", "Ratio"]
            print_table(header, link_costs(brain))
        if "jobs" in parts:
            print_table(["One job (s)", "Two jobs (s)", "Ratio"], job_gains(brain))


if __name__ == "__main__":
    main(sys.argv[1:] or ["link", "jobs"])
