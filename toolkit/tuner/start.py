"""What tuning starts from."""

from collections.abc import Sequence
from pathlib import Path

from ..analysis.breaches import Hunter
from ..brain.log_reading import read_play
from ..brain.model import Brain
from ..brain.scores.model import ScoreBrain
from ..errors import NpcsmithError
from ..logs.log import Log
from ..rewrite.text_edits import switched_on, written


def starting_point(start: Brain, logs: Sequence[Path]) -> tuple[ScoreBrain, Log | None, Hunter]:
    """A brain of formulas that keeps its expectations, the log to stay like, and their guard."""
    if not start.imitates:
        raise NpcsmithError("`tune` works on formulas. Learn a brain of them, without --model.")
    brain, source = written(start, "tune")
    log = read_play(whole := switched_on(source)[0], logs, whole.inputs) if logs else None
    hunter = Hunter(brain, logs)
    if (broken := hunter.broken(brain)) is not None:
        raise NpcsmithError(
            f"{source.path} breaks `{broken}` already. Mend that first: `npcsmith check` shows how."
        )
    return brain, log, hunter
