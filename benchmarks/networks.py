"""Does each module of a network do its job? Means over seeds, with 95% intervals.

python benchmarks/networks.py [--seeds 20] [--lander FOLDER] [PART...]

FOLDER holds training_keyboard.csv and test_keyboard.csv of Sanyukta26/LunarLander-Proj1.
The modules were developed on seeds below 200, so the results start at seed 200.
"""

import argparse
import sys
import tempfile
import warnings
from pathlib import Path

import measuring
import numpy as np
from scipy import stats
from sklearn.neural_network import MLPRegressor

import npcsmith
from npcsmith.formula.tree import is_call
from npcsmith.games.garden_players import garden_log
from npcsmith.logs.holdout import hold_out
from npcsmith.logs.log import Log

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
import network_experiments as experiments

FIRST_SEED = 200


def interval(values, places=1):
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{np.mean(values):.{places}f} ± {margin:.{places}f}"


def tabulate(title, results, places=1):
    measures = list(next(iter(results[0].values())))
    rows = [
        [name, *(interval([each[name][m] for each in results], places) for m in measures)]
        for name in results[0]
    ]
    measuring.print_table([title, *measures], rows)


def garden(title, trial, seeds):
    results = [trial(seed) for seed in seeds]
    for each in results:
        low, high = each["random"]["reward"], each["scripted"]["reward"]
        for outcome in each.values():
            outcome["gap closed, %"] = 100 * (outcome["reward"] - low) / (high - low)
    tabulate(title, results)
    worst = min(each["view and memory"]["gap closed, %"] for each in results)
    print(f"With view and memory, the worst seed closes {worst:.0f}% of the gap.\n")


def lander(folder, seeds):
    paths = [folder / f"{part}_keyboard.csv" for part in ("training", "test")]
    train, test = (np.genfromtxt(path, delimiter=",", skip_header=1) for path in paths)
    middle, spread = train[:, :-2].mean(axis=0), train[:, :-2].std(axis=0)
    known, new = (
        np.column_stack([(rows[:, :-2] - middle) / spread, np.eye(4)[rows[:, -1].astype(int)]])
        for rows in (train, test)
    )
    whole, results, sizes = Log.of({"reward": train[:, -2]}), [], []
    for seed in seeds:
        options = {"model": "modular", "reward": "reward", "seed": seed}
        brain = npcsmith.learn(paths[0], "action", **options)
        figures = {each.key: each.value for each in npcsmith.check(brain, paths[1]).figures}
        rows = hold_out(whole, (), 0.2, seed)[0]
        sizes.append(sum(is_call(each, "tanh") for each in brain.features.values()))
        errors = {"the mean": figures["mean_reward_error"], "npcsmith": figures["reward_error"]}
        limit = brain.network.full_reward
        for name, rewards in {
            "scikit-learn's MLP, as many neurons": train[rows, -2],
            "the same, on npcsmith's capped rewards": train[rows, -2].clip(-limit, limit),
        }.items():
            peer = MLPRegressor(
                hidden_layer_sizes=(max(sizes[-1], 1),),
                activation="tanh",
                solver="lbfgs",
                random_state=seed,
            )
            guesses = peer.fit(known[rows], rewards / rewards.std()).predict(new) * rewards.std()
            errors[name] = np.abs(guesses - test[:, -2]).mean()
        results.append({name: {"mean absolute error": error} for name, error in errors.items()})
    tabulate("Lander test file, predicted by", results, places=3)
    worst = max(each["npcsmith"]["mean absolute error"] for each in results)
    print(f"Hidden neurons: {min(sizes)} to {max(sizes)}. npcsmith's worst seed: {worst:.3f}.\n")


def speed():
    with tempfile.TemporaryDirectory() as folder:
        log, rows = Path(folder, "log.csv"), []
        log.write_text(garden_log("rabbit", range(500)), encoding="utf-8")
        named = "--model modular --action action --reward reward --episode episode --holdout 0"
        for options in ("", "--memory 2", "--memory 2 --look-ahead 2"):
            brain = Path(folder, f"{len(rows)}.toml")
            cost = measuring.npcsmith("learn", log, *f"{named} {options}".split(), "-o", brain)
            rows.append(
                [f"npcsmith learn {options}", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"]
            )
        peer = (
            "import sys, pandas as pd; from sklearn.neural_network import MLPRegressor as M;"
            "d = pd.get_dummies(pd.read_csv(sys.argv[1]).drop(columns='episode'));"
            "y = d.pop('reward');"
            "M(hidden_layer_sizes=(8,), activation='tanh', random_state=0).fit(d, y)"
        )
        cost = measuring.python("-c", peer, log)
        rows.append(
            ["one scikit-learn MLP, 8 neurons", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"]
        )
    measuring.print_table(["100,000 garden rows", "seconds", "MB"], rows)


def main():
    def simple(title, trial):
        return lambda: tabulate(title, [trial(seed) for seed in seeds])

    parts = {
        "rabbits": lambda: garden("Rabbit, per game of 200 steps", experiments.rabbits, seeds),
        "foxes": lambda: garden("Fox, per game of 200 steps", experiments.foxes, seeds),
        "curiosity": simple("In a rut", experiments.rut),
        "empathy": simple("Eight newborn rabbits", experiments.warren),
        "shelter": simple("A fox closes in", experiments.shelter),
        "look-ahead": simple("Rabbit, per game of 200 steps", experiments.garden_look_ahead),
        "routes": simple("Backward planning", experiments.routes),
        "lander": lambda: arguments.lander and lander(arguments.lander, seeds),
        "speed": speed,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Any of {', '.join(parts)}.")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--lander", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + arguments.seeds)
    warnings.simplefilter("ignore")
    for name in arguments.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
