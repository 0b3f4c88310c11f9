"""What ten times the rows, columns, episodes, features or actions cost each command.

    python benchmarks/growth.py [rows columns episodes features actions] [--only WORD]

The logs are simulated. Each figure is one fresh process, with its start; time is CPU time. The goal
is at most twelve times the time and memory.
"""

import argparse
import tempfile
from contextlib import chdir
from pathlib import Path
from subprocess import CalledProcessError
from typing import NamedTuple

import numpy as np
from measuring import npcsmith, print_table


class Size(NamedTuple):
    rows: int = 5_000
    columns: int = 6
    episodes: int = 10
    features: int = 2
    actions: int = 4


GROWTH = {
    "rows": (Size(rows=100_000), Size(rows=1_000_000)),
    "columns": (Size(columns=20), Size(columns=200)),
    "episodes": (Size(rows=2_500, episodes=500), Size(rows=25_000, episodes=5_000)),
    "features": (Size(features=100), Size(features=1_000)),
    "actions": (Size(rows=10_000, actions=25), Size(rows=10_000, actions=256)),
}
ABOUT = "log.csv --action action --episode episode --reward reward"
# In order: the later ones read the brains that the earlier ones learn.
COMMANDS = {
    "audit": f"audit {ABOUT}",
    "compare": f"compare log.csv {ABOUT}",
    "learn": f"learn {ABOUT} -o learned.toml",
    "check": "check written.toml log.csv",
    "predict": "predict written.toml log.csv",
    "explain": "explain written.toml log.csv --row 100",
    "diff": "diff written.toml changed.toml log.csv",
    "report": "report written.toml log.csv",
    "refit": "refit pinned.toml log.csv --dry-run",
    "table: learn": f"learn {ABOUT} --model dn -o table.toml",
    "table: teach": "teach table.toml log.csv --dry-run",
    "table: report": "report table.toml log.csv",
    "network: learn": f"learn {ABOUT} --model modular -o network.toml",
    "network: report": "report network.toml log.csv",
    "planner: learn": f"learn {ABOUT} --model modular --look-ahead 0 -o planner.toml",
    "planner: plan": "plan planner.toml log.csv --row 100",
}


def write_log(path: Path, size: Size) -> None:
    """The player picks by the cell of a grid that x0 and x1 fall in, and slips on 5% of rows."""
    draw = np.random.default_rng(0)
    inputs = draw.uniform(0, 100, (size.rows, size.columns)).round(1)
    side = round(size.actions**0.5)
    best = (inputs[:, :2] * side // 100.1).astype(int) @ [side, 1]
    slips = draw.random(size.rows) < 0.05
    actions = np.where(slips, draw.integers(size.actions, size=size.rows), best)
    episodes = np.arange(size.rows) * size.episodes // size.rows
    names = ["episode", *(f"x{n}" for n in range(size.columns)), "action", "reward"]
    cells = ["%d", *["%.1f"] * size.columns, "a%d", "%d"]
    table = np.column_stack([episodes, inputs, actions, np.where(actions == best, 1, -1)])
    np.savetxt(path, table, cells, ",", header=",".join(names), comments="")


def features(size: Size) -> dict[str, str]:
    """Each column is read by one at least."""
    count = max(size.features, size.columns, size.actions)
    return {
        f"f{n}": f"rise(x{n % size.columns}, {10 + 40 * n / count:.2f}, 90)" for n in range(count)
    }


def written_brain(size: Size, weight: float, free: float = 1) -> str:
    """All but the share `free` of its features and terms are pinned."""
    every = features(size)
    forms = {name: "{}" if n < free * len(every) else "pin({})" for n, name in enumerate(every)}
    lines = ["format = 1", "[log]", 'episode = "episode"', "[inputs]"]
    lines += [f"x{n} = {{ min = 0, max = 100 }}" for n in range(size.columns)]
    lines += ["[features]", *(f'{name} = "{forms[name].format(every[name])}"' for name in every)]
    lines.append("[scores.action]")
    for n in range(size.actions):
        names = [*every][n :: size.actions]
        terms = [forms[name].format(f"{weight + n % 2}*{name}") for name in names]
        lines.append(f'a{n} = "{" + ".join(terms)}"')
    return "\n".join(lines) + "\n"


def prepare(folder: Path, size: Size) -> None:
    folder.mkdir()
    write_log(folder / "log.csv", size)
    (folder / "written.toml").write_text(written_brain(size, 2), "utf-8")
    (folder / "changed.toml").write_text(written_brain(size, 3), "utf-8")
    # `refit` has a limit on the numbers that it tunes at once.
    (folder / "pinned.toml").write_text(written_brain(size, 2, free=0.1), "utf-8")


def measure(name: str, folder: Path, size: Size) -> tuple[float, float]:
    words = COMMANDS[name].split()
    if words[0] == "learn" and size.features > size.columns:
        words += [f"--feature={key}={text}" for key, text in features(size).items()]
    with chdir(folder):
        cost = npcsmith(*words)
    return cost.cpu_seconds, cost.megabytes


def compared(name: str, logs: dict[Path, Size]) -> list[str]:
    try:
        (time, memory), (more_time, more_memory) = (measure(name, *each) for each in logs.items())
    except CalledProcessError:  # its message has been printed
        return [name, "refused", "", "", ""]
    return [
        name,
        f"{time:.1f} to {more_time:.1f}",
        f"{more_time / time:.1f}",
        f"{memory:.0f} to {more_memory:.0f}",
        f"{more_memory / memory:.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", nargs="*", help=", ".join(GROWTH))
    parser.add_argument("--only", default="", help="Only the commands with this in their name.")
    options = parser.parse_args()
    for what in options.what or GROWTH:
        with tempfile.TemporaryDirectory() as name:
            logs = {Path(name, str(n)): size for n, size in enumerate(GROWTH[what])}
            for folder, size in logs.items():
                prepare(folder, size)
            title = " to ".join(f"{getattr(size, what):,}" for size in logs.values())
            print_table(
                [f"{title} {what}", "CPU seconds", "Times", "Peak MB", "Times"],
                (compared(command, logs) for command in COMMANDS if options.only in command),
            )


if __name__ == "__main__":
    main()
