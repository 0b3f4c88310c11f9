"""Distilling an existing network into formulas, as `learn --distill` does."""

from dataclasses import replace

from ..brain.model import Brain, require
from ..brain.network.model import NetworkBrain
from ..errors import OptionError
from ..learners.modular.distilling import distilled
from ..learners.training import Learned, TrainingSet
from ..logs.log import Log
from ..progress import Progress, quietly
from .finish import as_written


def distil(brain: Brain, play: Log, progress: Progress = quietly) -> Learned:
    network = require(brain, NetworkBrain, OptionError("Only a network can be distilled."))
    training = TrainingSet(
        name=network.name,
        log=play,
        actions=tuple(network.decisions),
        inputs=network.used_inputs,
        offered=tuple(network.used_inputs),
        recording=network.recording,
        progress=progress,
    )
    short = distilled(Learned(network), training)
    return replace(short, brain=as_written(short.brain, play.source))
