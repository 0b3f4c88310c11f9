"""The formula learners' accuracy and speed, beside scikit-learn and imodels.

python benchmarks/learning.py LOGS [accuracy|speed]

LOGS holds the public logs that docs/benchmarks.md lists.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fightingice
import measuring
import numpy as np
import pandas as pd
from fightingice import Model, brain_model
from imodels import FIGSClassifier
from measuring import print_table
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

import npcsmith
from npcsmith.formula.printing import formula_text
from npcsmith.learners import icn as learner
from npcsmith.learners.classic import learner as classic

SIZE = 24
SEEDS = range(5)
PEERS: dict[str, tuple[Callable[[], Any], int]] = {
    "Commonest action": (DummyClassifier, 0),
    "Tree, 24 splits": (
        lambda: DecisionTreeClassifier(max_leaf_nodes=SIZE + 1, random_state=0),
        SIZE,
    ),
    "FIGS, 24 rules": (lambda: FIGSClassifier(max_rules=SIZE), SIZE),
    "HistGradientBoosting": (lambda: HistGradientBoostingClassifier(random_state=0), 0),
}

BOOSTING_SCRIPT = """
import sys, pandas
from sklearn.ensemble import HistGradientBoostingClassifier
log = pandas.read_csv(sys.argv[1])
HistGradientBoostingClassifier().fit(log.drop(columns="action"), log["action"])
"""


def peer_model(make: Callable[[], Any], size: int) -> Model:
    def model(train: Any, test: Any, inputs: Any) -> tuple[float, int]:
        x, unseen = (
            np.transpose([log.column(i.name).values for i in inputs]) for log in (train, test)
        )
        chosen = make().fit(x, train.column("action").values).predict(unseen)
        return float(np.mean(chosen == test.column("action").values)), size

    return model


def paper_experiment(logs: Path) -> None:
    models = {
        "`icn`, `--max-size 24`": brain_model(learner.learn, max_size=SIZE),
        "`icn-classic`": brain_model(classic.learn),
        **{name: peer_model(*peer) for name, peer in PEERS.items()},
    }
    fightingice.compare(logs / "fightingice" / "spaces", models)


def raw_fight(logs: Path, behaviour: str) -> pd.DataFrame:
    columns = fightingice.raw_play(logs / "fightingice" / "spaces", behaviour)[0]
    return pd.DataFrame(columns).drop(columns=["can_hit", "my_speed"])


def extracted_features(logs: Path, folder: Path) -> None:
    rows = []
    for behaviour in fightingice.BEHAVIOURS:
        raw_fight(logs, behaviour).to_csv(folder / "raw.csv", index=False)
        features = npcsmith.learn(folder / "raw.csv", "action").features
        rows.append(
            (behaviour, ", ".join(f"`{n} = {formula_text(f)}`" for n, f in features.items()))
        )
    print_table(("Raw FightingICE columns", "Features found"), rows)


def other_logs(logs: Path, folder: Path) -> None:
    """Trained on the first four fifths of the rows, with default options; tested on the rest."""
    files = {
        # The last frames of the Pac-Man log look like a bot's.
        "pacman": [pd.read_csv(logs / "pacman" / "gameplay_data.csv", nrows=108_374)],
        "kart": [
            pd.read_csv(path).drop(columns="time") for path in sorted(logs.glob("kart/*.csv"))
        ],
        "lander": [pd.read_csv(logs / "lander" / "training_keyboard.csv").drop(columns="reward")],
    }
    rows = []
    for name, parts in files.items():
        log = pd.concat([part.assign(episode=index) for index, part in enumerate(parts)])
        train, test = log[: len(log) * 4 // 5], log[len(log) * 4 // 5 :]
        train.to_csv(folder / "train.csv", index=False)
        test.to_csv(folder / "test.csv", index=False)
        brains = [
            npcsmith.learn(folder / "train.csv", "action", episode="episode", holdout=0, seed=seed)
            for seed in SEEDS
        ]
        own = [100 * npcsmith.check(brain, folder / "test.csv").accuracy for brain in brains]
        x, unseen = (part.drop(columns=["action", "episode"]).to_numpy() for part in (train, test))
        y = pd.factorize(log["action"])[0]
        peers = [
            make().fit(x, y[: len(x)]).predict(unseen) == y[len(x) :] for make, _ in PEERS.values()
        ]
        spread = f"{np.mean(own):.1f} ({min(own):.1f} to {max(own):.1f})"
        size = f"{np.mean([brain.size for brain in brains]):.0f}"
        rows.append(
            (name, f"{own[0]:.1f}", spread, size, *(f"{100 * p.mean():.1f}" for p in peers))
        )
    print_table(("Log", "`icn`", f"`icn`, {len(SEEDS)} seeds", "Size", *PEERS), rows)


def simulated_log(rows: int, columns: int) -> pd.DataFrame:
    """Four actions from a noisy rule on six columns, with no two rows alike."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 100, (rows, columns - 1)).round(2)
    scores = [
        4 * (x[:, 0] < 30) * (x[:, 1] > 40),
        x[:, 2] / 20 - 2 + 2 * (x[:, 3] > 70),
        3 * (abs(x[:, 4] - 50) < 15) - x[:, 5] / 40,
        0 * x[:, 0] + 1,
    ]
    chosen = (np.array(scores) + rng.gumbel(size=(4, rows))).argmax(axis=0)
    log = pd.DataFrame(x, columns=[f"sensor{index}" for index in range(columns - 1)])
    return log.assign(action=np.array(["flee", "chase", "hide", "wait"])[chosen])


def speed(logs: Path, folder: Path) -> None:
    cases = {
        "FightingICE hybrid, 7,000 rows": lambda: (
            raw_fight(logs, "hybrid").sample(7000, random_state=0).sort_index()
        ),
        "Simulated, 100,000 rows by 12": lambda: simulated_log(100_000, 12),
        "Simulated, 1,000,000 rows by 12": lambda: simulated_log(1_000_000, 12),
        "Simulated, 20,000 rows by 200": lambda: simulated_log(20_000, 200),
    }
    rows, path = [], folder / "log.csv"
    learn = ("learn", "-o", folder / "brain.toml", "--force")
    for name, make in cases.items():
        (log := make()).to_csv(path, index=False)
        repeats = 3 if len(log) < 10_000 else 1
        own = measuring.npcsmith(*learn, path, "--action", "action", repeats=repeats)
        peer = measuring.python("-c", BOOSTING_SCRIPT, path, repeats=repeats)
        costs = [f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in (own, peer)]
        rows.append((name, *costs, f"{own.seconds / peer.seconds:.1f}"))
    buttons = [
        f"--action=p1{b}"
        for b in ["Up", "Down", "Left", "Right", "Select", "Start", "Y", "B", "X", "A", "L", "R"]
    ]
    own = measuring.npcsmith(*learn, logs / "street_fighter" / "ChunLi", *buttons)
    rows.append(
        ("Street Fighter, 12 buttons", f"{own.seconds:.1f} s, {own.megabytes:.0f} MB", "", "")
    )
    print_table(("Log", "`npcsmith learn`", "HistGradientBoosting script", "Time ratio"), rows)
    started = [measuring.npcsmith("--help", repeats=9), measuring.python("-c", "pass", repeats=9)]
    print_table(("`npcsmith --help`", "Python alone"), [[f"{c.seconds:.2f} s" for c in started]])


def main(logs: Path, parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if "accuracy" in parts:
            paper_experiment(logs)
            extracted_features(logs, Path(folder))
            other_logs(logs, Path(folder))
        if "speed" in parts:
            speed(logs, Path(folder))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or ["accuracy", "speed"])
