"""What in a log will mislead a learner, or the designer who reads its score."""

from collections.abc import Sequence

import numpy as np

from .finding import Finding
from .log import Column, Log
from .wording import listed, shown

_FEW_ROWS = 20


def audit_log(log: Log, actions: Sequence[str], inputs: Sequence[str]) -> tuple[Finding, ...]:
    return tuple(finding for name in actions if (finding := _rare(log.column(name))))


def _rare(action: Column) -> Finding | None:
    counts = np.bincount(action.values, minlength=len(action.labels))
    rare = [label for label, n in zip(action.labels, counts, strict=True) if 0 < n < _FEW_ROWS]
    if not rare:
        return None
    message = f"In {shown(action.name)}, {listed(rare)} are too rare to learn."
    return Finding("rare-action", action.name, message, "Record more of them.")
