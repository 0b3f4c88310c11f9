"""Picks: agreement in play, people's choices beside three peers, and the cost of a pick.

    python benchmarks/picking.py [FOLDER]

FOLDER holds choices/spire.csv and choices/electricity.csv. The raid's logs are simulated.
"""

import sys
import tempfile
import timeit
import warnings
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.games import raid
from npcsmith.games.bundled import recorded
from npcsmith.simulate import playing

# The decision, the row taken, the column whose multiples of 5 are held out, and the inputs.
PEOPLE = {
    "spire": ("decision", "chosen", "run", ["floor", "card", "upgraded"]),
    "electricity": ("chid", "choice", "id", ["pf", "cl", "loc", "wk", "tod", "seas"]),
}
SCORE = "-{0}hp - 2*{0}gap + 30*({0}armour < 5) + fall({0}threat, 2, 8)"
FIELDS = "hp = {}\ngap = {}\narmour = {}\nthreat = {}\n"


def in_play(folder):
    print("log  size  agreement  among twice as many  forbidden picks")
    for number in range(3):
        log = folder / f"raid{number}.csv"
        log.write_text(
            recorded(raid.RULES, "cleric", range(100 * number + 101, 100 * number + 121))
        )
        picks = [f"{name}={among}" for name, among in raid.PICKS.items()]
        brain = npcsmith.learn(log, "action", pick=picks, episode="episode")
        shares, forbidden = [], 0
        for rules in raid.RULES, raid.CROWDED:
            seeds = playing.new_seeds(number, 50)
            games = playing.play_games(rules, lambda n, b=brain: playing.npc_player(b, n), seeds)
            shares.append(playing.agreement(rules, "cleric", games))
            steps = (step for each in games for step in zip(each.states, each.choices, strict=True))
            forbidden += sum(is_forbidden(*step) for step in steps)
        print(f"{number:3} {brain.size:5} {shares[0]:10.1%} {shares[1]:20.1%} {forbidden:16}")


def is_forbidden(state, choice):
    ally, enemy = (
        None if choice[name] is None else state[among][choice[name]]
        for name, among in raid.PICKS.items()
    )
    cannot_heal = ally and (ally["warded"] or state["mana"] < raid.HEAL_COST)
    return bool(cannot_heal or (enemy and (enemy["warded"] or enemy["distance"] > raid.REACH)))


def conditional_logit(x, taken, groups):
    def cost(weights):
        odds = np.exp(x @ weights)
        chances = odds / np.bincount(groups, odds)[groups]
        slope = x.T @ (chances - taken) + weights
        return weights @ weights / 2 - np.log(chances[taken == 1]).sum(), slope

    return minimize(cost, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x


def on_people(logs, folder):
    print("\nlog          npcsmith (size)  conditional logit  tree, 24 splits  gradient boosting")
    for name, (per, pick, split, inputs) in PEOPLE.items():
        rows = pd.read_csv(logs / "choices" / f"{name}.csv", keep_default_na=False)
        held, x = (rows[split] % 5 == 0).to_numpy(), pd.get_dummies(rows[inputs]).to_numpy(float)
        taken, paths = rows[pick].to_numpy(), [folder / "train.csv", folder / "test.csv"]
        for path, part in zip(paths, (~held, held), strict=True):
            rows.loc[part, [per, pick, *inputs]].to_csv(path, index=False)
        brain = npcsmith.learn(paths[0], per=per, pick=pick, holdout=0)
        weights = conditional_logit(x[~held], taken[~held], pd.factorize(rows[per][~held])[0])
        trees = (
            DecisionTreeClassifier(max_leaf_nodes=25, random_state=0),
            HistGradientBoostingClassifier(random_state=0),
        )
        scores = [each.fit(x[~held], taken[~held]).predict_proba(x[held])[:, 1] for each in trees]
        shares = []
        for each in (x[held] @ weights, *scores):
            test = rows[held].assign(score=each)
            tops = test[test.score == test.groupby(per).score.transform("max")]
            shares.append(tops.groupby(per)[pick].mean().mean())
        ours = npcsmith.check(brain, paths[1]).accuracy
        print(f"{name:12} {ours:10.1%} ({brain.size:2})", *(f"{each:17.1%}" for each in shares))


def cost():
    """Both brains read four inputs in one formula. The plain one has two actions."""
    head = "format = 1\n"
    plain = f'{head}[inputs]\n{FIELDS}[scores.action]\nwait = "0"\nact = "{SCORE.format("")}"'
    pick = f'{head}[lists.e]\n{FIELDS}[picks.target]\nfrom = "e"\nscore = "{SCORE.format("e.")}"'
    rng = Random(0)
    crowd = [{name: rng.uniform(0, 10) for name in FIELDS.split()[::3]} for _ in range(16)]
    seconds = []
    for text, states in (plain, crowd), (pick, [{"e": crowd}]):
        module = {}
        exec(npcsmith.export(parse_brain(text), "python"), module)
        decide = module["Brain"]().decide
        runs = timeit.repeat(lambda d=decide, s=states: [*map(d, s)], number=2000, repeat=7)
        seconds.append(min(runs) / 2000)
    print(f"\nPython export: 16 plain decisions {seconds[0] * 1e6:.1f} us, ", end="")
    print(f"a pick among 16 {seconds[1] * 1e6:.1f} us")


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    with tempfile.TemporaryDirectory() as scratch:
        in_play(Path(scratch))
        for each in sys.argv[1:]:
            on_people(Path(each), Path(scratch))
    cost()
