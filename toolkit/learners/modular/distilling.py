"""`--distill`: short formulas that choose as the network does."""

from dataclasses import replace

import numpy as np

from ...brain.model import Brain
from ...brain.scores.model import ScoreBrain
from ...formula.tree import Number
from ...logs.holdout import hold_out
from ...logs.log import Column, Log
from ..icn import learn
from ..training import Learned, TrainingSet
from .net import Array


def distilled(learned: Learned, training: TrainingSet, begun: float = 0.0) -> Learned:
    """Learn formulas from a network's choices. `begun` is the share of the job done already."""
    network = learned.brain
    names = _chosen(network, training.log)
    columns = {name: Column.of(name, each) for name, each in names.items()}
    log = replace(training.log, columns={**training.log.columns, **columns})
    train, held = hold_out(log, training.actions, 0.2, training.seed)
    scores = {name: {each.labels[0]: Number(0.0)} for name, each in columns.items()}
    short = ScoreBrain(**training.shared(), scores=scores)
    if varied := tuple(name for name, each in columns.items() if each.labels[1:]):

        def progress(task: str, done: float) -> None:
            training.progress(task, begun + (1 - begun) * done)

        found = learn(
            replace(training, log=log.take(train), actions=varied, progress=progress)
        ).brain
        assert isinstance(found, ScoreBrain)
        short = replace(found, scores={**scores, **found.scores})
    rows = held if len(held) else train
    theirs = _chosen(short, log.take(rows))
    agreed = np.all([theirs[name] == each[rows] for name, each in names.items()], axis=0)
    note = (
        f"The formulas (size {short.size}) choose as the network (size {network.size}) does on "
        f"{agreed.mean():.1%} of {len(rows):,} "
        f"{'held-out' if len(held) else 'training'} states."
    )
    return Learned(short, (note,), learned.warnings)


def _chosen(brain: Brain, log: Log) -> dict[str, Array]:
    return {name: np.array(brain.decisions[name])[x] for name, x in brain.choose(log).items()}
