"""The first step of `learn`: logs to a checked table, with the settings to learn from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..brain.recording import Recording
from ..errors import OptionError
from ..formula.tree import reads
from ..learners.aims.angles import stated_angles
from ..logs.lists import NO_LISTS, ListOptions
from ..logs.sources import Paths
from ..logs.study import study
from ..progress import Progress
from .clock import with_time
from .features import check_timers, parse_feature
from .lag import Lag, check_lag
from .models import Learner, check_outputs
from .moves import move_columns
from .split import HOLDOUT, Split


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `npcsmith learn`, but for the model and its own."""

    logs: Paths
    action: Sequence[str]
    analog: Sequence[str] = ()
    angle: Sequence[str] = ()
    shape: ListOptions = NO_LISTS
    name: str = "npc"
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    features: Mapping[str, str] = field(default_factory=dict)
    recording: Recording = field(default_factory=Recording)
    lag: Lag = "auto"
    move: Sequence[str] = ()
    stateless: bool = False
    holdout: float = HOLDOUT
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.holdout < 1:
            raise OptionError(
                f"--holdout is {self.holdout}. Give a share from 0 to below 1, such as 0.2."
            )
        if self.seed < 0:
            raise OptionError(f"--seed is {self.seed}. Give a whole number, 0 or more.")
        check_lag(self.lag, self.recording.clock)


def read(request: Request, learner: Learner, progress: Progress) -> Split:
    """Read and audit the logs. Every row is for training, and none has a lag yet."""
    formulas = {title: parse_feature(title, text) for title, text in request.features.items()}
    ignored = tuple(request.ignore) if learner.model.startswith("icn") else ()
    recording = replace(request.recording, lag=0, ignore=ignored)
    angles = stated_angles(request.angle)
    progress("Reading", 0.0)
    found = study(
        request.logs,
        action=request.action,
        analog=[*request.analog, *angles],
        shape=request.shape,
        ignore=request.ignore,
        keep=request.keep,
        needed=[name for formula in formulas.values() for name in reads(formula)],
        grades=learner.model == "icn",
        **recording.options,
    )
    check_outputs(found, found.shape, learner.model)
    check_timers(formulas, found, request.stateless, learner.options)
    return Split(
        found=found,
        train=np.arange(len(found.log)),
        formulas=formulas,
        recording=replace(
            with_time(recording, found, formulas), per=found.shape.per, episode=found.episode
        ),
        name=request.name,
        keep=request.keep,
        angles=angles,
        move=move_columns(request.move, found, learner.model),
        given_lag=None if request.lag == "auto" else request.lag,
        stateless=request.stateless,
        seed=request.seed,
        progress=progress,
    )
