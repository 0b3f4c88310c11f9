"""Everything that `check` finds out about a brain that loads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..brain.log_reading import read_play
from ..brain.model import Brain
from ..brain.text.source import Problem
from ..files import PathLike
from .accuracy import Score, score
from .breaches import Breach, Hunter
from .cautions import cautions, unknown_actions
from .differences import Comparison, Edit, compare, edits


@dataclass(frozen=True)
class Checkup:
    """`score` needs logs, `edits` an older brain, and `comparison` both."""

    brain: Brain
    cautions: Sequence[Problem] = ()
    log_warnings: tuple[str, ...] = ()
    score: Score | None = None
    old: Brain | None = None
    edits: Sequence[Edit] = ()
    comparison: Comparison | None = None
    breaches: Sequence[Breach] = ()


def measure(brain: Brain, logs: Sequence[PathLike], old: Brain | None) -> Checkup:
    """Its score on the logs, and how it differs from an older brain. No faults are looked for."""
    found = Checkup(brain, old=old, edits=edits(old, brain) if old else [])
    if not logs:
        return found
    comparison = compare(old, brain, logs) if old else None
    log = comparison.log if comparison else read_play(brain, logs)
    result = score(brain, log, partly=True)
    warnings = (*log.warnings, *unknown_actions(brain, result))
    return replace(found, log_warnings=warnings, score=result, comparison=comparison)


def examine(brain: Brain, logs: Sequence[PathLike], old: Brain | None) -> Checkup:
    found, hunter = measure(brain, logs, old), Hunter(brain, logs)
    return replace(
        found,
        cautions=cautions(brain, found.score),
        log_warnings=(*found.log_warnings, *hunter.warnings),
        breaches=hunter.hunt(brain),
    )
