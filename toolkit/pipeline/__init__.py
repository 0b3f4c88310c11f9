"""From log files to a brain: read, hold out, call the learner, and score what it wrote."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from ..brain.model import Brain
from ..brain.recording import Recording
from ..logs.finding import Finding, summarise
from ..logs.lists import ListOptions
from ..logs.sources import Paths
from .lag import Lag, find_lag, lag_note
from .models import Learner
from .reading import Request
from .split import HOLDOUT
from .steps import Outcome, run

__all__ = ["Lag", "Learner", "Outcome", "Request", "find_lag", "lag_note", "learn", "run"]


def learn(
    logs: Paths,
    action: str | Sequence[str] = (),
    *,
    analog: str | Sequence[str] = (),
    angle: str | Sequence[str] = (),
    lists: str | Sequence[str] = (),
    pick: str | Sequence[str] = (),
    per: str | None = None,
    model: str = "icn",
    name: str = "npc",
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    features: Mapping[str, str] | None = None,
    episode: str | None = None,
    reward: str | None = None,
    lag: Lag = "auto",
    move: str | Sequence[str] = (),
    columns: Sequence[str] | None = None,
    encoding: str | None = None,
    clock: str | None = None,
    stateless: bool = False,
    holdout: float = HOLDOUT,
    seed: int = 0,
    **options: Any,
) -> Brain:
    """Learn a brain from logs. What may mislead in them comes as warnings.

    The arguments are the options of `npcsmith learn`. `options` are the model's own, such as
    `max_size` for `icn`.
    """

    def warn(findings: Sequence[Finding]) -> None:
        for line in summarise(findings):
            warnings.warn(line, stacklevel=4)

    request = Request(
        logs=logs,
        action=_sequence(action),
        analog=_sequence(analog),
        angle=_sequence(angle),
        shape=ListOptions.of(_sequence(lists), _sequence(pick), per),
        name=name,
        ignore=_sequence(ignore),
        keep=_sequence(keep),
        features=features or {},
        recording=Recording(
            episode,
            reward,
            columns=None if columns is None else tuple(columns),
            encoding=encoding,
            clock=clock,
        ),
        lag=lag,
        move=_sequence(move),
        stateless=stateless,
        holdout=holdout,
        seed=seed,
    )
    outcome = run(request, Learner(model, options), warn)
    for warning in outcome.learned.warnings:
        warnings.warn(warning, stacklevel=2)
    return outcome.learned.brain


def _sequence(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
