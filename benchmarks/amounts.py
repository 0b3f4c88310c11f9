"""Learning numbers from a person's driving, beside peers and beside learning a choice.

python benchmarks/amounts.py TORCS

TORCS holds lap01.csv to lap10.csv: the ten quick laps in `gym_torcs/dataset_laps` of
github.com/Nick0471/Progetto-DYNEM-. The last two are held out.
"""

import csv
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from measuring import print_table
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

import npcsmith

COLUMNS = ("target_steer", "target_accel", "target_brake")
IGNORED = ("target_*", "timestamp")
SIZE = 24


def table(laps: list[Path]) -> np.ndarray:
    return np.concatenate([np.genfromtxt(lap, delimiter=",", names=True) for lap in laps])


def inputs(rows: np.ndarray) -> np.ndarray:
    names = [name for name in rows.dtype.names if not name.startswith(("target_", "timestamp"))]
    return np.column_stack([rows[name] for name in names])


def learned(logs: list[Path], column: str, **options) -> tuple[npcsmith.Brain, float]:
    start = time.process_time()
    brain = npcsmith.learn(logs, column, ignore=IGNORED, holdout=0, **options)
    return brain, time.process_time() - start


def fits(taught: list[Path], held: list[Path], column: str) -> list[str]:
    """Every model pairs each action with the state on its own row."""
    seen, unseen = table(taught), table(held)
    peers = (
        LinearRegression(),
        DecisionTreeRegressor(max_leaf_nodes=SIZE + 1, random_state=0),
        HistGradientBoostingRegressor(random_state=0),
    )
    found = [p.fit(inputs(seen), seen[column]).score(inputs(unseen), unseen[column]) for p in peers]
    brains = [learned(taught, column, lag=0, max_size=size)[0] for size in (SIZE, None)]
    own = [f"{npcsmith.check(b, held).amounts[column].r2:.3f} ({b.size})" for b in brains]
    return [column, *(f"{each:.3f}" for each in found), *own]


def times(taught: list[Path], column: str) -> list[str]:
    """The choice is the same column, cut into three levels."""
    cuts = np.quantile(table(taught)[column], [0, 1]) @ [[2 / 3, 1 / 3], [1 / 3, 2 / 3]]
    with tempfile.TemporaryDirectory() as folder:
        for lap in taught:
            header, *rows = csv.reader(lap.read_text().splitlines())
            at = header.index(column)
            for row in rows:
                row[at] = ("low", "middling", "high")[np.searchsorted(cuts, float(row[at]))]
            Path(folder, lap.name).write_text("\n".join(map(",".join, [header, *rows])))
        seconds = [learned(logs, column)[1] for logs in (taught, [Path(folder)])]
    return [column, *(f"{each:.1f}" for each in seconds)]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    *first, ninth, tenth = sorted(Path(sys.argv[1]).glob("lap*.csv"))
    header = ["R²", "Least squares", f"Tree, {SIZE} splits", "Gradient boosting"]
    header += [f"`--max-size {SIZE}` (size)", "Default (size)"]
    print_table(header, (fits(first, [ninth, tenth], each) for each in COLUMNS))
    header = ["CPU s to learn", "As a number", "As a choice of three"]
    print_table(header, (times(first, each) for each in COLUMNS))
