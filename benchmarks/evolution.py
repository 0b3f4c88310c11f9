"""What evolution adds to the greedy search: python benchmarks/evolution.py LOGS

Each log is learned from its first four fifths with seeds 0 to 2, with and without the evolving
stage, and judged on the last fifth.
"""

import time
import warnings
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click
import pandas as pd
from measuring import print_table

import npcsmith
from npcsmith.learners.search.search import Search

SEEDS = range(3)
DATASETS = Path(__file__).parents[1] / "datasets"
# The files of each log, its output, and the columns that are left out.
LOGS = {
    "FightingICE defensive": ("fightingice/defensive.csv", "action", ["fold"]),
    "FightingICE hybrid": ("fightingice/hybrid.csv", "action", ["fold"]),
    "Simulated track, throttle": ("track_racer.csv", "throttle", ["episode", "steer", "brake"]),
    "Simulated track, brake": ("track_racer.csv", "brake", ["episode", "steer", "throttle"]),
    "TORCS steering": (
        "torcs/*.csv",
        "target_steer",
        ["timestamp", "target_accel", "target_brake", "target_gear"],
    ),
}


def measured(train, test, output):
    """The mean accuracy or R² in percent, size and CPU seconds."""
    runs = []
    for seed in SEEDS:
        before = time.process_time()
        brain = npcsmith.learn(train, output, holdout=0, lag=0, stateless=True, seed=seed)
        seconds = time.process_time() - before
        runs.append((100 * npcsmith.check(brain, test).accuracy, brain.size, seconds))
    return [fmean(each) for each in zip(*runs, strict=True)]


def row(name, logs, folder):
    files, output, left_out = LOGS[name]
    log = pd.concat(map(pd.read_csv, sorted([*logs.glob(files), *DATASETS.glob(files)]))).drop(
        columns=left_out
    )
    train, test, cut = folder / "train.csv", folder / "test.csv", len(log) * 4 // 5
    log[:cut].to_csv(train, index=False)
    log[cut:].to_csv(test, index=False)
    found = []
    for stage in patch.object(Search, "evolve", lambda *_: iter(())), nullcontext():
        with stage, warnings.catch_warnings(action="ignore"):
            found.append(measured(train, test, output))
    return [
        name,
        *(f"{greedy:.1f} / {evolved:.1f}" for greedy, evolved in zip(*found, strict=True)),
    ]


@click.command(help=__doc__)
@click.argument("logs", type=click.Path(exists=True, path_type=Path))
def main(logs):
    with TemporaryDirectory() as folder:
        rows = (row(name, logs, Path(folder)) for name in LOGS)
        print_table(["Log", "Accuracy or R² (%), without / with", "Size", "CPU s"], rows)


if __name__ == "__main__":
    main()
