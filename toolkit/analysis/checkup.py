"""Everything that `check` finds out about a brain that loads."""

from collections.abc import Sequence
from dataclasses import dataclass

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
    cautions: list[Problem]
    log_warnings: tuple[str, ...] = ()
    score: Score | None = None
    old: Brain | None = None
    edits: Sequence[Edit] = ()
    comparison: Comparison | None = None
    breaches: Sequence[Breach] = ()


def examine(brain: Brain, logs: Sequence[PathLike], old: Brain | None) -> Checkup:
    changed = edits(old, brain) if old else []
    hunter = Hunter(brain, logs)
    found = hunter.hunt(brain)
    if not logs:
        return Checkup(brain, cautions(brain), old=old, edits=changed, breaches=found)
    log = read_play(brain, logs)
    result = score(brain, log, partly=True)
    comparison = compare(old, brain, logs) if old else None
    warnings = (*log.warnings, *unknown_actions(brain, result), *hunter.warnings)
    return Checkup(
        brain, cautions(brain, result), warnings, result, old, changed, comparison, found
    )
