"""The ICN paper's five-fold experiment, from its authors' `spaces` folder.

python benchmarks/fightingice.py SPACES

The data is human play recorded by Chen, Richoux, Torres and Inoue
(github.com/Scdevcty/LearningUtilityFunctions).
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import print_table

from npcsmith.analysis.accuracy import score
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.brain.inputs import Input
from npcsmith.brain.survey import survey
from npcsmith.learners.classic import learner as classic
from npcsmith.learners.training import Learned, TrainingSet
from npcsmith.logs.log import Log

BEHAVIOURS = {"aggressive": 20, "defensive": 60, "hybrid": 78}
RAW = ["my_hp", "opp_hp", "my_x", "opp_x", "my_speed", "opp_speed", "opp_attacking", "can_hit"]

# The paper's inputs, with the ranges that it scales them by.
SIX_INPUTS = (
    Input("hp_diff", min=-400, max=400),
    Input("distance", min=0, max=920),
    Input("speed_diff", min=-25, max=25),
    Input("opp_attacking", "bool"),
    Input("in_range", "bool"),
    Input("at_border", "bool"),
)
FIVE_INPUTS = tuple(each for each in SIX_INPUTS if each.name != "speed_diff")

# A model's test accuracy and size, from the training and test logs and the inputs to read.
Model = Callable[[Log, Log, tuple[Input, ...]], tuple[float, int]]


def _blocks(path: Path) -> list[np.ndarray]:
    """Each action's rows. The first line counts the actions and gives each one's last row."""
    last_rows = np.loadtxt(path, max_rows=1, dtype=int)[1:]
    return np.split(np.loadtxt(path, skiprows=1), last_rows[:-1] + 1)


def raw_play(spaces: Path, behaviour: str) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Every row and its test fold. File k lacks every fifth row of each action, from row k."""
    files = [
        _blocks(spaces / f"TOVOR_{BEHAVIOURS[behaviour]}_training_{k}.txt") for k in range(1, 6)
    ]
    blocks, folds, actions = [], [], []
    for action, parts in enumerate(zip(*files, strict=True)):
        fold = np.arange(sum(map(len, parts)) // 4) % 5
        rows = np.empty((len(fold), len(RAW)))
        rows[fold != 0], rows[fold != 1] = parts[0], parts[1]
        assert all((rows[fold != k] == part).all() for k, part in enumerate(parts))
        blocks.append(rows)
        folds.append(fold)
        actions += [f"action{action}"] * len(fold)
    columns = dict(zip(RAW, np.vstack(blocks).T, strict=True))
    return {**columns, "action": np.array(actions)}, np.concatenate(folds)


def paper_folds(spaces: Path, behaviour: str) -> Iterator[tuple[Log, Log]]:
    raw, fold = raw_play(spaces, behaviour)
    distance = np.abs(raw["my_x"] - raw["opp_x"])
    log = Log.of(
        {
            "hp_diff": raw["my_hp"] - raw["opp_hp"],
            "distance": distance,
            "speed_diff": raw["my_speed"] - raw["opp_speed"],
            "opp_attacking": raw["opp_attacking"] > 0,
            "in_range": distance <= 245,
            "at_border": (raw["my_x"] < 30) | (raw["my_x"] > 930),
            "action": raw["action"],
        }
    )
    for k in range(5):
        train = log.take(np.flatnonzero(fold != k))
        # One episode, as the training file would be read.
        yield replace(train, episodes=0 * train.episodes), log.take(np.flatnonzero(fold == k))


def brain_model(learner: Callable[..., Learned], seed: int = 0, **options: int) -> Model:
    def model(train: Log, test: Log, inputs: tuple[Input, ...]) -> tuple[float, int]:
        named = {each.name: each for each in inputs}
        lesson = TrainingSet(
            name="npc", log=train, actions=("action",), inputs=named, offered=(*named,)
        )
        brain = parse_brain(brain_text(learner(replace(lesson, seed=seed), **options).brain))
        return score(brain, test).accuracy, brain.size

    return model


def with_logged_ranges(model: Model) -> Model:
    """Inputs scaled by the range of the training rows, as the `learn` command does."""
    return lambda train, test, inputs: model(
        train, test, tuple(survey(train.column(each.name)) for each in inputs)
    )


def five_seeds(spaces: Path) -> None:
    """`icn-classic` on six inputs. One seed's figure can be a point off the mean."""
    rows = []
    for ranges, scaled in ("The paper's", lambda model: model), ("The log's", with_logged_ranges):
        models = [scaled(brain_model(classic.learn, seed)) for seed in range(5)]
        cells = []
        for behaviour in BEHAVIOURS:
            folds = list(paper_folds(spaces, behaviour))
            means = [100 * np.mean([m(*fold, SIX_INPUTS)[0] for fold in folds]) for m in models]
            cells.append(f"{np.mean(means):.1f} ({min(means):.1f} to {max(means):.1f})")
        rows.append((ranges, *cells))
    print_table(("Ranges", *BEHAVIOURS), rows)


def cross_validate(spaces: Path, model: Model, inputs: tuple[Input, ...]) -> list[str]:
    """Mean accuracy, size and CPU seconds per fit, each as aggressive / defensive / hybrid."""
    means = []
    for behaviour in BEHAVIOURS:
        results = []
        for train, test in paper_folds(spaces, behaviour):
            start = time.process_time()
            results.append((*model(train, test, inputs), time.process_time() - start))
        means.append(np.mean(results, axis=0) * (100, 1, 1))
    columns = zip(np.transpose(means), (".1f", ".0f", ".2f"), strict=True)
    return [" / ".join(format(value, style) for value in column) for column, style in columns]


def compare(spaces: Path, models: dict[str, Model]) -> None:
    rows = []
    for name, model in models.items():
        accuracy, size, seconds = cross_validate(spaces, model, SIX_INPUTS)
        honest = cross_validate(spaces, model, FIVE_INPUTS)[0]
        rows.append((name, accuracy, honest, size if size != "0 / 0 / 0" else "", seconds))
    print_table(
        ("Model", "Six inputs (%)", "Without `speed_diff` (%)", "Size", "CPU s per fit"), rows
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    compare(Path(sys.argv[1]), {"`icn-classic`": brain_model(classic.learn)})
    five_seeds(Path(sys.argv[1]))
