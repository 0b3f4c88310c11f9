"""Developmental Networks: the paper's Figure 5, real machines, public logs, speed and memory.

    python benchmarks/tables.py [--machines FOLDER] [--logs FOLDER] [--figure figure5.svg]

--machines holds Mealy machines in DOT, as AALpy writes them. --logs holds prisoners_dilemma/ and
pacman/. Every log that this script makes is simulated.
"""

import argparse
import csv
import re
import runpy
import tempfile
import warnings
from pathlib import Path
from random import Random

import measuring
import numpy as np

import npcsmith
from npcsmith.learners.dn.network import READOUTS, DevelopmentalNetwork

SENSORY = (4, 3, 2, 3, 3, 3, 3, 2, 2, 5)  # 30 concepts
MOTOR = (10, 10, 10, 10, 10, 10, 10, 9, 9, 9, 9)  # 106 concepts
EPOCHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)

PEER = """
import sys, pandas
from sklearn.tree import DecisionTreeClassifier
log, actions = pandas.read_csv(sys.argv[1]), sys.argv[2:]
log = log.apply(lambda column: pandas.factorize(column)[0] if column.dtype.kind in "OT" else column)
inputs = log.drop(columns=actions).join(log[actions].shift(fill_value=0))
for action in actions:
    DecisionTreeClassifier(max_leaf_nodes=400).fit(inputs, log[action])
"""

ONE_AT_A_TIME = f"""
from random import Random
from npcsmith.learners.dn.network import DevelopmentalNetwork
x, z = ({{f"{{i}}": range(n) for i, n in enumerate(area)}} for area in ({SENSORY}, {MOTOR}))
network, random = DevelopmentalNetwork(x, z), Random(0)
for _ in range(100_000):
    network.teach(*({{k: int(random.random() * len(v)) for k, v in a.items()}} for a in (x, z)))
print(len(network))
"""


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def slipped(random, right, states, share):
    if random.random() >= share:
        return right
    return random.choice([state for state in states if state != right])


def precision(network, machine):
    right = 0
    for (state, symbol), following in machine.items():
        network.reset({"state": state})
        right += network.step({"input": symbol})["state"] == following
    return right / len(machine)


def figure_5(picture):
    """An epoch teaches each of the 60 transitions once. The mean of 30 random machines."""
    curves = {}
    for right in (0.6, 0.7, 0.8, 0.9):
        runs = []
        for seed in range(30):
            random = Random(seed)
            machine = {(q, s): random.randrange(12) for q in range(12) for s in range(5)}
            network = DevelopmentalNetwork({"input": range(5)}, {"state": range(12)})
            runs.append([])
            for _ in range(EPOCHS[-1]):
                for (state, symbol), following in machine.items():
                    network.reset({"state": state})
                    shown = slipped(random, following, range(12), 1 - right)
                    network.teach({"input": symbol}, {"state": shown})
                runs[-1].append(precision(network, machine))
        curves[right] = np.array(runs)
    rows = []
    for right, runs in curves.items():
        settled = [max(np.flatnonzero(run < 1), default=-1) + 2 for run in runs]
        means = (f"{runs[:, epoch - 1].mean():.1%}" for epoch in EPOCHS)
        rows.append([f"{right:.0%}", *means, f"{np.median(settled):g}", max(settled)])
    header = ["Taught right", *(f"epoch {n}" for n in EPOCHS), "100% from (median)", "(worst)"]
    measuring.print_table(header, rows)
    if picture:
        draw({right: runs.mean(axis=0) for right, runs in curves.items()}, picture)


def draw(curves, path):
    def x(epoch):
        return 60 + 15 * (epoch - 1)

    def y(share):
        return round(280 - 500 * (share - 0.5), 1)

    parts = ['<rect width="560" height="330" fill="#fff"/>']
    for share in (0.5, 0.6, 0.7, 0.8, 0.9, 1):
        parts.append(f'<path d="M60 {y(share)}H525" stroke="#ddd"/>')
        parts.append(f'<text x="20" y="{y(share) + 4}">{share:.0%}</text>')
    parts += [f'<text x="{x(n) - 5}" y="298">{n}</text>' for n in (1, 5, 10, 15, 20, 25, 30)]
    parts.append('<text x="60" y="18">Transitions right</text><text x="270" y="320">Epochs</text>')
    styles = zip(
        ("#d55e00", "#e69f00", "#009e73", "#0072b2"), ("2 3", "6 3", "12 3", "0"), strict=True
    )
    for at, ((right, curve), (colour, dash)) in enumerate(zip(curves.items(), styles, strict=True)):
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dash}"'
        points = " ".join(f"{x(n)},{y(share)}" for n, share in enumerate(curve, start=1))
        parts.append(
            f'<polyline points="{points}" {pen}/><path d="M360 {250 - 20 * at}h36" {pen}/>'
        )
        parts.append(f'<text x="404" y="{254 - 20 * at}">taught right {right:.0%}</text>')
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 560 330" font-size="12" '
    path.write_text(f'{opening}font-family="sans-serif">\n' + "\n".join(parts) + "\n</svg>\n")


def read_machine(path):
    text = path.read_text()
    edges = re.findall(r'(\w+) -> (\w+)\s+\[label="([^/"]+)/', text)
    return {(a, symbol): b for a, b, symbol in edges}, re.search(r"__start0 -> (\w+)", text)[1]


def walks(machine, start, random, episodes, steps, wrong):
    """A wrong step is really taken, so the walk goes on from the wrong state."""
    states, symbols = (sorted({key[at] for key in machine}) for at in (0, 1))
    for episode in range(episodes):
        state = start
        for _ in range(steps):
            symbol = random.choice(symbols)
            state = slipped(random, machine[state, symbol], states, wrong)
            yield episode, symbol, state


def transitions_right(brain, machine):
    codes, table = brain.codes, brain.tables["state"]
    return sum(
        table.actions[brain.answer("state", [codes["state"][state], codes["input"][symbol]])[1]]
        == to
        for (state, symbol), to in machine.items()
    )


def machines(folder, scratch):
    rows = []
    for path in sorted(folder.glob("*.dot")):
        machine, start = read_machine(path)
        taught = walks(machine, start, Random(1), 1000, 50, 0.2)
        log = write(scratch / "walks.csv", ["episode", "input", "state"], taught)
        for readout in READOUTS:
            brain = npcsmith.learn(log, "state", model="dn", episode="episode", readout=readout)
            npcsmith.export(brain, "python", scratch / "machine.py")
            npc, wrong = runpy.run_path(str(scratch / "machine.py"))["Brain"](), 0
            for at, (_, symbol, state) in enumerate(walks(machine, start, Random(2), 100, 50, 0)):
                if at % 50 == 0:
                    npc.reset()
                wrong += npc.decide({"input": symbol}) != state
            right = f"{transitions_right(brain, machine)} of {len(machine)}"
            table = brain.tables["state"]
            rows.append([path.stem, len(table.actions), readout, right, len(table.rows), wrong])
    header = ["Machine", "States", "Read-out", "Transitions right", "Rows"]
    measuring.print_table([*header, "Wrong steps in 5,000 running free (Python export)"], rows)


def public_logs(folder, scratch):
    rows = []
    for name, file, options in [
        ("prisoners_dilemma", "games.csv", ["--episode", "game"]),
        ("pacman", "gameplay_data.csv", []),
    ]:
        output = ["-o", scratch / f"{name}.toml"]
        arguments = [folder / name / file, "--model", "dn", "--action", "action", *options, *output]
        printed = measuring.npcsmith("learn", *arguments).printed
        labels = ["Rows in the table", "accuracy", "commonest action", "repeating the last action"]
        labels += ["when the action changes", "on its own earlier choices"]
        rows.append([name, *(re.search(rf"{each}:? +([\d.]+%?)", printed)[1] for each in labels)])
    header = ["Log", "Rows", "Held-out accuracy", "Commonest action", "Repeat last"]
    measuring.print_table([*header, "When the action changes", "Running free"], rows)


def teacher_log(path, sensory, motor, steps):
    """Each motor zone follows its own state and up to two senses, and slips on 10% of steps."""
    random = np.random.default_rng(0)
    senses = [random.integers(size, size=steps) for size in sensory]
    columns = {f"x{at}": [f"c{code}" for code in codes.tolist()] for at, codes in enumerate(senses)}
    for zone, size in enumerate(motor):
        a, b = zone % len(sensory), (zone + 3) % len(sensory)
        machine = random.integers(size, size=(size, sensory[a], sensory[b])).tolist()
        slips = np.where(random.random(steps) < 0.1, random.integers(1, size, size=steps), 0)
        state, shown = 0, []
        for first, second, slip in zip(
            senses[a].tolist(), senses[b].tolist(), slips.tolist(), strict=True
        ):
            state = (machine[state][first][second] + slip) % size
            shown.append(f"m{state}")
        columns[f"z{zone}"] = shown
    if len(motor) == 1:
        columns |= {f"n{at}": random.uniform(0, 100, steps).round(2).tolist() for at in range(3)}
    return write(path, list(columns), zip(*columns.values(), strict=True))


def speed(scratch):
    rows = []
    for title, sensory, motor, steps in [
        ("Paper's scale, 100,000 steps", SENSORY, MOTOR, 100_000),
        ("1,000,000 rows: 4 text inputs, 3 numbers, 12 actions", (5, 3, 2, 4), (12,), 1_000_000),
    ]:
        log, actions = teacher_log(scratch / "big.csv", sensory, motor, steps), "z*"
        arguments = [log, "--model", "dn", "--action", actions, "-o", scratch / f"{steps}.toml"]
        ours = measuring.npcsmith("learn", *arguments)
        peer = measuring.python("-c", PEER, log, *(f"z{zone}" for zone in range(len(motor))))
        accuracy = re.findall(r"accuracy ([\d.]+%)", ours.printed)[-1]
        rows.append([title, "npcsmith learn", *spent(ours), f"{accuracy} held out (ceiling 90%)"])
        rows.append([title, "pandas and a scikit-learn tree", *spent(peer), ""])
    cost = measuring.python("-c", ONE_AT_A_TIME)
    title = "Paper's scale, 100,000 random steps"
    rows.append([title, "`teach`, one at a time", *spent(cost), f"{int(cost.printed):,} neurons"])
    measuring.print_table(["Job", "Whole command", "Seconds", "Peak MB", "Result"], rows)


def spent(cost):
    return f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for option in ("--machines", "--logs", "--figure"):
        parser.add_argument(option, type=Path)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        figure_5(options.figure)
        if options.machines:
            machines(options.machines, Path(scratch))
        if options.logs:
            public_logs(options.logs, Path(scratch))
        speed(Path(scratch))


if __name__ == "__main__":
    main()
