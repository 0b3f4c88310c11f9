"""How well an NPC plays: 0 is random play, and 100 is the teacher that it learned from.

Each figure is the mean over three logs of 20 games. A log gets a plain `learn`, and the Python
export plays 50 new games. A sloppy teacher acts on the state of two steps ago, and on 3% of
steps begins three steps of one random action. Where actions are numbers, its axes also wobble with
a deviation of 0.1, within their travel.
"""

import csv
import os
import runpy
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
import gymnasium
import numpy as np
from measuring import npcsmith, print_table
from skill_games import GAMES, AnalogGame, Game

from npcsmith import load

TAUGHT, PLAYED = 20, 50
TEACHERS = ("steady", "sloppy")

Player = Callable[[Sequence[float]], int]
# A fresh player for the game with this seed.
Entrant = Callable[[int], Player]
Step = tuple[int, list[float], int, float]


def any_action(game: Game, rng):
    if isinstance(game, AnalogGame):
        return rng.uniform(*np.transpose([*game.axes.values()]))
    return int(rng.integers(len(game.actions)))


def teacher(game: Game, manner: str) -> Entrant:
    is_analog = isinstance(game, AnalogGame)

    def steady(_: int) -> Player:
        return game.new_teacher() if is_analog else game.teacher

    def sloppy(seed: int) -> Player:
        rng, seen, slip = np.random.default_rng([seed, 1]), deque(maxlen=3), []
        script = steady(seed)

        def player(state):
            seen.append(state)
            if not slip and rng.random() < 0.03:
                slip.extend([any_action(game, rng)] * 3)
            meant = script(seen[0])
            action = slip.pop() if slip else meant
            if is_analog:
                action = np.clip(rng.normal(action, 0.1), *np.transpose([*game.axes.values()]))
            return action

        return player

    return sloppy if manner == "sloppy" else steady


def at_random(game: Game) -> Entrant:
    def entrant(seed: int) -> Player:
        rng = np.random.default_rng([seed, 2])
        return lambda _: any_action(game, rng)

    return entrant


def exported(game: Game, code: Path) -> Entrant:
    brain = runpy.run_path(str(code))["Brain"]

    def entrant(_: int) -> Player:
        npc = brain()

        def player(state):
            given = npc.decide(dict(zip(game.inputs, state, strict=True)))
            if isinstance(game, AnalogGame):
                return np.array([given[axis] for axis in game.axes])
            return game.actions.index(given)

        return player

    return entrant


def peers(game: Game, steps: list[Step]) -> Iterator[Entrant]:
    """A tree of 24 splits for each column, then an MLP."""
    from sklearn.multioutput import MultiOutputRegressor
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    _, states, actions, _ = zip(*steps, strict=True)
    is_analog = isinstance(game, AnalogGame)
    tree = (DecisionTreeRegressor if is_analog else DecisionTreeClassifier)(
        max_leaf_nodes=25, random_state=0
    )
    mlp = MLPRegressor if is_analog else MLPClassifier
    for model in (
        MultiOutputRegressor(tree) if is_analog else tree,
        make_pipeline(StandardScaler(), mlp((64, 64), max_iter=500, random_state=0)),
    ):
        model.fit(np.array(states), actions)
        yield lambda _, model=model: lambda state: model.predict(np.array([state]))[0]


def play(game: Game, entrant: Entrant, seeds: range) -> Iterator[Step]:
    with gymnasium.make(game.env) as env:
        for episode, seed in enumerate(seeds):
            player, (seen, _), over = entrant(seed), env.reset(seed=seed), False
            while not over:
                state = seen.tolist()
                action = player(state)
                seen, reward, *endings, _ = env.step(action)
                over = any(endings)
                yield episode, state, action, float(reward)


def mean_return(game: Game, entrant: Entrant, seeds: range) -> float:
    return sum(reward for *_, reward in play(game, entrant, seeds)) / len(seeds)


def columns_of(game: Game) -> list[str]:
    return list(game.axes) if isinstance(game, AnalogGame) else ["action"]


def write_log(game: Game, steps: list[Step], path: Path) -> None:
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["episode", *game.inputs, *columns_of(game)])
        for episode, state, action, _ in steps:
            done = [f"{x:.6g}" for x in action] if np.ndim(action) else [game.actions[action]]
            rows.writerow([episode, *(f"{value:.6g}" for value in state), *done])


def learn(log: Path, columns: list[str], lag: str | None) -> tuple[Path, float]:
    """The brain that a plain `learn` writes beside the log, and the CPU seconds that it took."""
    brain, before = log.with_suffix(".toml"), os.times()
    brain.unlink(missing_ok=True)
    fixed = () if lag is None else ("--lag", lag)
    actions = [word for column in columns for word in ("--action", column)]
    npcsmith("learn", log, *actions, "--episode", "episode", "-o", brain, *fixed)
    return brain, sum(os.times()[2:4]) - sum(before[2:4])


def measure(
    name: str, manner: str, logs: range, folder: Path, lag: str | None, with_peers: bool
) -> list[str]:
    game, returns, sizes, lags, seconds = GAMES[name], [], [], [], []
    for number in logs:
        first = 1000 * number
        steps = list(play(game, teacher(game, manner), range(first, first + TAUGHT)))
        log = folder / f"{name}_{manner}_{number}.csv"
        write_log(game, steps, log)
        path, cost = learn(log, columns_of(game), lag)
        npcsmith("export", path, "--to", "python", "-o", path.with_suffix(".py"))
        entrants = [at_random(game), teacher(game, manner), exported(game, path.with_suffix(".py"))]
        entrants += peers(game, steps) if with_peers else []
        new = range(first + 500, first + 500 + PLAYED)
        returns.append([mean_return(game, each, new) for each in entrants])
        brain = load(path)
        sizes.append(brain.size)
        lags.append(brain.recording.lag)
        seconds.append(cost)
    floor, taught, *others = np.transpose(returns)
    skills = [100 * (each - floor) / (taught - floor) for each in others]
    return [
        *(name, manner, f"{floor.mean():.1f}", f"{taught.mean():.1f}"),
        *(f"{each.mean():.0f}" for each in skills),
        *(" / ".join(f"{value:.0f}" for value in each) for each in (skills[0], sizes, lags)),
        f"{np.mean(seconds):.1f}",
    ]


@click.command(help=__doc__)
@click.option("--game", "games", type=click.Choice(list(GAMES)), multiple=True, default=list(GAMES))
@click.option("--teacher", "manners", type=click.Choice(TEACHERS), multiple=True, default=TEACHERS)
@click.option("--offset", default=0, help="The first log's number. Develop on 10 and above.")
@click.option("--logs", default=3, help="How many logs for each game and teacher.")
@click.option("--peers/--no-peers", "with_peers", default=True)
@click.option("--lag", help="Passed on to `learn`.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for the logs and brains.")
def main(games, manners, offset, logs, with_peers, lag, keep):
    header = ["Game", "Teacher", "Random return", "Teacher's return", "Skill"]
    header += ["Tree, 24 splits", "MLP"] * with_peers
    header += ["Skill by log", "Size", "Lag", "CPU s to learn"]
    with tempfile.TemporaryDirectory() as scratch:
        folder, numbers = keep or Path(scratch), range(offset, offset + logs)
        folder.mkdir(parents=True, exist_ok=True)
        rows = (measure(g, m, numbers, folder, lag, with_peers) for g in games for m in manners)
        print_table(header, rows)


if __name__ == "__main__":
    main()
