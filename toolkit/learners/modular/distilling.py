"""`--distill`: short formulas that choose as the network does."""

from dataclasses import replace

import numpy as np

from ...brain.model import Brain
from ...brain.scores import ScoreBrain
from ...formula.tree import Number
from ...logs.holdout import hold_out
from ...logs.log import Column
from ..icn.learner import learn
from ..lesson import Learned, Lesson


def distilled(learned: Learned, lesson: Lesson, begun: float = 0.0) -> Learned:
    """`begun` is the share of the whole job that is done already."""
    network, decision = learned.brain, lesson.actions[0]
    actions, choices = network.decisions[decision], network.choose(lesson.log)[decision]
    names = np.array(actions)[choices]
    columns = {**lesson.log.columns, decision: Column.of(decision, names)}
    log = replace(lesson.log, columns=columns)
    train, held = hold_out(log, [decision], 0.2, lesson.seed)
    short: Brain
    if len(columns[decision].labels) == 1:
        short = ScoreBrain(**lesson.shared(), scores={decision: {str(names[0]): Number(0.0)}})
    else:

        def progress(task: str, done: float) -> None:
            lesson.progress(task, begun + (1 - begun) * done)

        short = learn(replace(lesson, log=log.take(train), progress=progress)).brain
    rows = held if len(held) else train
    theirs = np.array(short.decisions[decision])[short.choose(log.take(rows))[decision]]
    note = (
        f"The formulas (size {short.size}) choose as the network (size {network.size}) does on "
        f"{np.mean(theirs == names[rows]):.1%} of {len(rows):,} "
        f"{'held-out' if len(held) else 'training'} states."
    )
    return Learned(short, (note,), learned.warnings)
