"""What `tune` makes of a learned brain, beside CMA-ES on a linear policy with as many games.

LOGS is the folder of the public logs. The peer starts from logistic regression on the same log, at
the same lag and with all actions weighted alike, and gives 16 candidates the same 4 games. In
`never acts`, a brain that only coasts has no log, and the peer starts from zeros.
"""

import contextlib
import csv
import io
import tempfile
import time
from itertools import count
from pathlib import Path

import click
import gymnasium
import numpy as np
from deap import cma
from gymnasium.spaces import Box, MultiDiscrete
from measuring import print_table
from people_games import PEOPLE, Played
from sklearn.linear_model import LogisticRegression

import npcsmith
from npcsmith.commands import main as command_line

NEVER = "never acts"
LANDERS = ["lander_a", "lander_b", "lander_c", "moon", NEVER]
TEST_GAMES = range(1000, 1100)


class Timed(gymnasium.Env):
    """A logged game, with the log's columns. It adds up the CPU time that it takes."""

    seconds = 0.0

    def __init__(self, game: Played, actions: dict[str, tuple[str, ...]]):
        self.game, self.actions, self.inner = game, actions, game.make()
        self.observation_names = game.inputs
        self.observation_space = Box(-np.inf, np.inf, (len(game.inputs),), float)
        self.action_space = MultiDiscrete([len(each) for each in actions.values()])

    def reset(self, *, seed=None, options=None):
        start = time.process_time()
        return self._finished(start, *self.inner.reset(seed=seed))

    def step(self, action):
        start = time.process_time()
        chosen = {n: each[at] for (n, each), at in zip(self.actions.items(), action, strict=True)}
        return self._finished(start, *self.inner.step(self.game.press(chosen)))

    def _finished(self, start, seen, *rest):
        result = np.array(self.game.observe(seen.tolist())), *rest
        Timed.seconds += time.process_time() - start
        return result


class Weights(list):
    fitness = 0.0


def mean_return(env: Timed, new_policy, seeds) -> float:
    earned = 0.0
    for seed in seeds:
        policy, (seen, _), is_over = new_policy(), env.reset(seed=seed), False
        while not is_over:
            seen, reward, *endings, _ = env.step(policy(seen))
            earned, is_over = earned + float(reward), any(endings)
    return earned / len(seeds)


def brain_return(env: Timed, brain) -> float:
    def new_policy():
        decide = brain.npc().decide

        def policy(seen):
            chosen = decide(dict(zip(env.game.inputs, seen.tolist(), strict=True)))
            chosen = chosen if isinstance(chosen, dict) else dict.fromkeys(env.actions, chosen)
            return [each.index(chosen[name]) for name, each in env.actions.items()]

        return policy

    return mean_return(env, new_policy, TEST_GAMES)


def peer_return(env: Timed, rows: list[dict], lag: int | None, budget: int, seed: int) -> float:
    states = np.array([[row[name] for name in env.game.inputs] for row in rows], float)
    centre, spread, blocks = states.mean(axis=0), states.std(axis=0), []
    for name, actions in env.actions.items():
        blocks.append(block := np.zeros((len(actions), len(centre) + 1)))
        if lag is not None:
            taken = [actions.index(row[name]) for row in rows[lag:]]
            model = LogisticRegression(max_iter=1000, class_weight="balanced")
            model.fit((states[: len(taken)] - centre) / spread, taken)
            block[-len(model.coef_) :] = np.column_stack([model.coef_, model.intercept_])
    cuts = np.cumsum([len(each) for each in blocks])[:-1]

    def linear(weights):
        parts = np.split(np.reshape(weights, (-1, len(centre) + 1)), cuts)
        parts = [(x[:, :-1] / spread, x[:, -1] - x[:, :-1] @ (centre / spread)) for x in parts]
        return lambda: lambda seen: [(slopes @ seen + base).argmax() for slopes, base in parts]

    np.random.seed(seed)
    strategy = cma.Strategy(np.vstack(blocks).ravel(), 0.5, lambda_=16)
    for first, _ in zip(count((seed + 1) * 10**6, 4), range(budget // 64)):
        for each in (population := strategy.generate(Weights)):
            each.fitness = mean_return(env, linear(each), range(first, first + 4))
        strategy.update(population)
    return mean_return(env, linear(strategy.centroid), TEST_GAMES)


def line(name: str, logs: Path, folder: Path, budget: int, seed: int, with_peer: bool) -> list:
    game, path = PEOPLE["lander_a" if name == NEVER else name], folder / f"{name}.toml"
    with (logs / game.file).open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    episode = "episode" if "episode" in rows[0] else None
    brain = npcsmith.learn(logs / game.file, action=game.actions, episode=episode, seed=seed)
    npcsmith.save(brain, path)
    if name == NEVER:
        scores = "".join(f'{a} = "{int(a == "coast")}"\n' for a in brain.decisions["action"])
        path.write_text(f"{path.read_text().split('[scores.')[0]}[scores.action]\n{scores}")
    start = npcsmith.load(path)
    env, env_id = Timed(game, start.decisions), f"{name.replace(' ', '')}-v0"
    gymnasium.register(env_id, lambda: Timed(game, start.decisions))
    options = [x for each in start.decisions.values() for x in ("--actions", ",".join(each))]
    options += ["--env", env_id, "--maximize", "return", "--budget", budget, "--seed", seed]
    Timed.seconds, began = 0.0, time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        command_line([*map(str, ["tune", path, *options, "--jobs", 1])], standalone_mode=False)
    seconds, tuned = time.process_time() - began, npcsmith.load(path)
    cost = f"{seconds:.0f}", f"{1 - Timed.seconds / seconds:.0%}"
    returns = [brain_return(env, each) for each in (start, tuned)]
    lag = None if name == NEVER else int(start.recording.lag)
    returns += [peer_return(env, rows, lag, budget, seed)] if with_peer else []
    return [name, f"{start.size} -> {tuned.size}", *cost, *(f"{each:.0f}" for each in returns)]


@click.command(help=__doc__)
@click.argument("logs", type=click.Path(exists=True, path_type=Path))
@click.option("--log", "names", type=click.Choice([*PEOPLE, NEVER]), multiple=True, default=LANDERS)
@click.option("--budget", default=2000)
@click.option("--seed", default=0)
@click.option("--peer/--no-peer", "with_peer", default=True)
def main(logs, names, budget, seed, with_peer):
    header = ["Log", "Size", "CPU seconds", "Outside the game", "Learned", "Tuned"]
    with tempfile.TemporaryDirectory() as scratch:
        lines = (line(name, logs, Path(scratch), budget, seed, with_peer) for name in names)
        print_table(header + ["CMA-ES, linear"] * with_peer, lines)


if __name__ == "__main__":
    main()
